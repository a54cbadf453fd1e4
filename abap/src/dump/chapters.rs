//! Sorts rows into chapters: by title where it is known, otherwise by what the chapter holds.

use super::rows::Row;
use super::{fields, variables};

pub(super) struct Chapters<'a>(Vec<(Chapter, Vec<Row<'a>>)>);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Chapter {
    /// Rows under no title: the header of the long text, and what people write around a paste.
    Loose,
    Header,
    ShortText,
    WhatHappened,
    Analysis,
    User,
    Exceptions,
    Termination,
    Trigger,
    Source,
    SystemFields,
    Stack,
    Variables,
    /// A box whose title is not in the table.
    Unknown,
    Unread,
}

/// English and German, compared by their letters alone.
const TITLES: &[(Chapter, &[&str])] = &[
    (Chapter::Header, &["Header Information", "Kopfinformationen"]),
    (Chapter::ShortText, &["Short Text", "ShrtText", "Kurztext"]),
    (Chapter::WhatHappened, &["What happened?", "Was ist passiert?"]),
    (Chapter::Analysis, &["Error analysis", "Fehleranalyse"]),
    (Chapter::User, &["User and Transaction", "Benutzer und Transaktion", "Anwender und Transaktion"]),
    (Chapter::Exceptions, &["Chain of Exception Objects", "Kette der Ausnahmeobjekte"]),
    (Chapter::Termination, &["Information on where terminated", "Informationen zur Abbruchstelle"]),
    (Chapter::Trigger, &["Trigger Location of Runtime Error", "Auslösestelle des Laufzeitfehlers"]),
    (Chapter::Source, &["Source Code Extract", "Quelltextauszug", "Ausschnitt Quelltext"]),
    (Chapter::SystemFields, &["Contents of system fields", "Inhalt der Systemfelder"]),
    (Chapter::Stack, &["Active Calls/Events", "Aktive Aufrufe/Ereignisse", "Call stack"]),
    (Chapter::Variables, &["Selected Variables", "Chosen Variables", "Ausgewählte Variablen"]),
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
            "Trigger Location of Exception",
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
        ],
    ),
];

const LONGEST_TITLE_ROW: usize = 60;

impl<'a> Chapters<'a> {
    /// Stops where a second dump begins, so that two are never mixed.
    pub fn sort(rows: impl Iterator<Item = Row<'a>>) -> Self {
        let mut closed = Vec::new();
        let (mut chapter, mut content) = (Chapter::Loose, Vec::new());
        let (mut first_error, mut has_stopped) = (None, false);
        for row in rows {
            if let Some(error) =
                fields::error_in_header(&row).filter(|_| chapter != Chapter::Variables || row.indent() == 0)
            {
                if first_error.as_ref().is_some_and(|first| *first != error || has_stopped) {
                    break;
                }
                first_error = Some(error);
            }
            let is_fence = !row.is_boxed && row.trimmed().starts_with("```");
            let next = if is_fence {
                (!content.is_empty()).then_some(Chapter::Loose)
            } else {
                let opens_unknown_box = row.is_boxed && row.opens_box;
                title(&row, chapter).or(opens_unknown_box.then_some(Chapter::Unknown))
            };
            if let Some(next) = next {
                closed.push((std::mem::replace(&mut chapter, next), std::mem::take(&mut content)));
            } else if !(is_fence || chapter == Chapter::Unread || (content.is_empty() && row.is_blank())) {
                has_stopped |= matches!(chapter, Chapter::Termination | Chapter::Stack);
                content.push(row);
            }
        }
        closed.push((chapter, content));
        // A table of contents repeats every title with nothing under it.
        closed.retain(|(_, rows)| !rows.is_empty());
        for (chapter, rows) in closed.iter_mut().filter(|(chapter, _)| *chapter == Chapter::Unknown) {
            *chapter = recognise(rows);
        }
        Self(closed)
    }

    /// The rows of the first chapter of this kind.
    pub fn first(&self, wanted: Chapter) -> &[Row<'a>] {
        self.0.iter().find(|(chapter, _)| *chapter == wanted).map_or(&[], |(_, rows)| rows)
    }

    /// The rows of all chapters of these kinds, kind by kind.
    pub fn rows(&self, wanted: &[Chapter]) -> impl Iterator<Item = &Row<'a>> + Clone {
        let of_kind = |kind| self.0.iter().filter(move |(chapter, _)| chapter == kind);
        wanted.iter().flat_map(of_kind).flat_map(|(_, rows)| rows)
    }
}

fn title(row: &Row, current: Chapter) -> Option<Chapter> {
    let text = row.trimmed();
    let could_be_variable = current == Chapter::Variables && (row.indent() >= 4 || !text.contains(char::is_lowercase));
    let could_be_code =
        text.starts_with('"') || text.ends_with('.') || (current == Chapter::Source && text.starts_with("* "));
    if text.is_empty() || text.len() > LONGEST_TITLE_ROW || (row.is_boxed && row.indent() > 0) {
        return None;
    }
    if could_be_variable || could_be_code || text.starts_with('(') || text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    // A block selection often misses the first column.
    let is_it = |title: &&str| letters(title).eq(letters(text)) || letters(title).skip(1).eq(letters(text));
    TITLES.iter().find(|(_, titles)| titles.iter().any(is_it)).map(|(chapter, _)| *chapter)
}

fn letters(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase())
}

/// The chapters that are tables look the same in every language.
fn recognise(rows: &[Row]) -> Chapter {
    let has = |is_typical: fn(&Row) -> bool| rows.iter().any(is_typical);
    if has(|row| row.text.starts_with(">>>>>|")) {
        Chapter::Source
    } else if has(|row| row.text.starts_with("SY-SUBRC|")) {
        Chapter::SystemFields
    } else if has(|row| variables::frame_heading(row).is_some()) {
        Chapter::Variables
    } else {
        Chapter::Unknown
    }
}
