//! The titles of a dump's chapters.
//!
//! They follow the logon language, while the sentences under them come in English or German. The French titles, and
//! the Portuguese and Italian ones, have not been checked against a real dump. Layout stands in for a title that is not
//! listed.

use super::chapters::Chapter;

const TITLES: &[(Chapter, &[&str])] = &[
    (Chapter::Header, &["Header Information", "Kopfinformationen"]),
    (
        Chapter::ShortText,
        &[
            "Short Text",
            "ShrtText",
            "Kurztext",
            "Texto breve",
            "TxtBreve",
            "Texte synthétique",
            "Désignation",
            "Testo breve",
        ],
    ),
    (
        Chapter::WhatHappened,
        &[
            "What happened?",
            "Was ist passiert?",
            "¿Qué ha sucedido?",
            "O que aconteceu?",
            "Que s'est-il passé ?",
            "Cos'è successo?",
        ],
    ),
    (
        Chapter::Analysis,
        &[
            "Error analysis",
            "Fehleranalyse",
            "Anál.errores",
            "Análisis de errores",
            "Análise do erro",
            "Análise de erro",
            "Analyse des erreurs",
            "Analyse d'erreur",
            "Analisi errori",
        ],
    ),
    (
        Chapter::User,
        &[
            "User and Transaction",
            "Benutzer und Transaktion",
            "Anwender und Transaktion",
            "Usuario y transacción",
            "Usuário e transação",
            "Utilisateur et transaction",
            "Utente e transazione",
        ],
    ),
    (Chapter::Exceptions, &["Chain of Exception Objects", "Kette der Ausnahmeobjekte"]),
    (
        Chapter::Termination,
        &[
            "Information on where terminated",
            "Informationen zur Abbruchstelle",
            "Info posición de cancelación",
            "Infos p/ponto de cancelamento",
            "Informations sur le point d'interruption",
        ],
    ),
    (Chapter::Trigger, &["Trigger Location of Runtime Error", "Auslösestelle des Laufzeitfehlers"]),
    (Chapter::ExceptionTrigger, &["Trigger Location of Exception", "Auslösestelle der Ausnahme"]),
    (
        Chapter::Source,
        &[
            "Source Code Extract",
            "Quelltextauszug",
            "Ausschnitt Quelltext",
            "Detalle código fuente",
            "Segmento texto fonte",
            "Extrait du code source",
        ],
    ),
    (
        Chapter::SystemFields,
        &[
            "Contents of system fields",
            "Inhalt der Systemfelder",
            "Contenido campos sistema",
            "Conteúdo campos sistema",
            "Contenu des zones système",
        ],
    ),
    (
        Chapter::Stack,
        &[
            "Active Calls/Events",
            "Aktive Aufrufe/Ereignisse",
            "Call stack",
            "Llamadas/Eventos activos",
            "Chamadas/eventos ativos",
            "Appels/événements actifs",
        ],
    ),
    (
        Chapter::Variables,
        &[
            "Selected Variables",
            "Chosen Variables",
            "Ausgewählte Variablen",
            "Variables seleccionadas",
            "Variáveis selecionadas",
            "Variables sélectionnées",
        ],
    ),
    (
        Chapter::Unread,
        &[
            "What can you do?",
            "What can I do?",
            "Was können Sie tun?",
            "How to correct the error",
            "Hinweise zur Fehlerbehebung",
            "Missing Handling of System Exception",
            "Missing Handling of Application Exception",
            "Missing RAISING Clause in Interface",
            "System environment",
            "Systemumgebung",
            "Server-Side Connection Information",
            "Information About Memory Usage",
            "Lock Shared Objects",
            "Shared Objects Locks",
            "Application Calls",
            "Application Information",
            "Internal notes",
            "Interne Hinweise",
            "Active Calls in SAP Kernel",
            "Aktive Aufrufe im SAP-Kern",
            "List of ABAP programs affected",
            "Liste der betroffenen ABAP-Programme",
            "Directory of Application Tables",
            "Verzeichnis der Anwendungstabellen",
            "ABAP Control Blocks (CONT)",
            "Fehlende Behandlung einer Systemausnahme",
            "Fehlende RAISING-Klausel in Schnittstelle",
            "¿Qué puede hacer?",
            "Notas para corregir errores",
            "Entorno sistema",
            "Notas internas",
            "O que pode ser feito?",
            "Notas p/eliminação de erros",
            "Ambiente de sistema",
            "Que pouvez-vous faire ?",
            "Environnement système",
            "Remarques internes",
        ],
    ),
];

/// Titles are compared by their letters alone. A block selection often misses the first column.
pub(super) fn chapter(row: &str) -> Option<Chapter> {
    let is_it = |title: &&str| letters(title).eq(letters(row)) || letters(title).skip(1).eq(letters(row));
    TITLES.iter().find(|(_, titles)| titles.iter().any(is_it)).map(|(chapter, _)| *chapter)
}

fn letters(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase())
}
