//! Titles and labels follow the logon language. Layout and names do not.

use abap::dump::Dump;

use crate::*;

/// Each row: English, Spanish, French, and a language of which the reader knows no word.
const WORDS: [[&str; 4]; 17] = [
    ["Category               ", "Categoría              ", "Catégorie              ", "Luokka                 "],
    ["Runtime Errors         ", "Err.tmpo.ejec.         ", "Erreur exéc.           ", "Ajonaikainen virhe nimi"],
    ["Except.                ", "Excep.                 ", "Exception              ", "Poikkeus               "],
    ["Date and Time          ", "Fecha y hora           ", "Date et heure          ", "Päivä ja aika          "],
    ["|Short Text", "|Texto breve", "|Texte synthétique", "|Lyhyt teksti"],
    ["|What happened?", "|¿Qué ha sucedido?", "|Que s'est-il passé ?", "|Mitä tapahtui?"],
    ["|Error analysis", "|Anál.errores", "|Analyse des erreurs", "|Virheanalyysi"],
    ["|User and Transaction", "|Usuario y transacción", "|Utilisateur et transaction", "|Käyttäjä ja tapahtuma"],
    ["User...", "Usuario...", "Utilisateur...", "Käyttäjä..."],
    ["|Chain of Exception Objects", "|Cadena de objetos", "|Chaîne d'objets", "|Poikkeusketju"],
    ["|Information on where terminated", "|Info posición de cancelación", "|Infos arrêt", "|Keskeytyskohta"],
    ["|Source Code Extract", "|Detalle código fuente", "|Extrait source", "|Lähdekoodi"],
    ["|Contents of system fields", "|Contenido campos sistema", "|Zones système", "|Järjestelmäkentät"],
    ["|Active Calls/Events", "|Llamadas/Eventos activos", "|Appels actifs", "|Aktiiviset kutsut"],
    ["|Selected Variables", "|Variables seleccionadas", "|Variables choisies", "|Valitut muuttujat"],
    ["|No.", "|Nº ", "|N° ", "|Nro"],
    [" Ty. ", " Cl. ", " Type ", " Tyyppi "],
];

#[test]
fn a_boxed_dump_reads_the_same_in_any_language() {
    for language in 1..3 {
        assert_eq!(read(&translated(language)), read(LONG_TEXT), "language {language}");
    }
    assert_eq!(read(&translated(3)), Dump { error_analysis: None, ..read(LONG_TEXT) });
}

#[test]
fn without_boxes_any_language_keeps_position_source_and_values() {
    let whole = read(LONG_TEXT);
    for language in 1..4 {
        let dump = read(&each_line(&translated(language), |line| line.trim_matches(['|', '-']).to_owned()));
        assert_stops_in_the_method(&dump);
        assert_eq!((&dump.exception, &dump.system_fields), (&whole.exception, &whole.system_fields));
        assert_eq!(dump.source.iter().find(|line| line.stop), whole.source.iter().find(|line| line.stop));
        assert_eq!(dump.variables()[..4], whole.variables()[..4]);
    }
}

#[test]
fn a_header_alone_gives_its_names_in_any_script() {
    for header in [
        "运行时错误             TIME_OUT\nABAP 程序              ZLIST\n",
        "Erreur d’exécution : TIME_OUT\nProgramme ABAP : ZLIST\n",
        "Categoria Erro ABAP\nErr.exec. TIME_OUT\nProg. ZLIST\nComponente Nenhum\nData 03/04/2025 08:00:01 AM\n",
    ] {
        let dump = read(header);
        assert_eq!([dump.runtime_error, dump.program], ["TIME_OUT", "ZLIST"].map(|it| Some(it.into())), "{header}");
    }
}

fn translated(language: usize) -> String {
    WORDS.iter().fold(LONG_TEXT.to_owned(), |text, words| {
        assert!(text.contains(words[0]), "{}", words[0]);
        text.replace(words[0], words[language])
    })
}
