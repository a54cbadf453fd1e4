//! Rows that are a label and a value: the header, the user, the short form of the position, the system fields.

use super::prose::StatedStop;
use super::rows::Row;
use super::{messages, names};

pub(super) const CATEGORY: &[&str] = &["Category", "Kategorie", "Categoria", "Categoría", "Catégorie"];
pub(super) const ERROR: &[&str] = &[
    "Runtime Errors",
    "Runtime Error",
    "ABAP runtime errors",
    "Laufzeitfehler",
    "Erro tpo.exec.",
    "Err.tmpo.ejec.",
    "Erreur d'exécution",
    "Erreur d’exécution",
];
pub(super) const EXCEPTION: &[&str] = &["Except.", "Exception", "Ausnahme", "Exceção", "Excepción", "Excep."];
pub(super) const PROGRAM: &[&str] = &[
    "ABAP Program",
    "ABAP: Program",
    "Program",
    "ABAP: Programm",
    "ABAP-Programm",
    "Programm",
    "ABAP: programa",
    "Programa ABAP",
    "Programme ABAP",
];
pub(super) const OBJECT: &[&str] = &["Development Object", "Entwicklungsobjekt"];
pub(super) const RELEASE: &[&str] = &["SAP Release", "SAP-Release", "Release SAP"];
pub(super) const SHORT_TEXT: &[&str] = &["Short Text", "Kurztext"];
pub(super) const USER: &[&str] = &["User", "Benutzer", "Anwender", "Usuario", "Usuário", "Utilisateur"];

/// The first value under one of these labels that `accept` takes. That keeps out sentences which merely start with
/// the label's word. A copy from a table can have the value on the next row.
pub(super) fn find<'a, T>(
    rows: impl Iterator<Item = &'a Row<'a>>,
    labels: &[&str],
    accept: impl Fn(&str) -> Option<T>,
) -> Option<T> {
    let mut rows = rows.filter(|row| !row.is_blank()).map(Row::trimmed).peekable();
    while let Some(row) = rows.next() {
        let below = || rows.peek().copied().filter(|next| !next.contains(char::is_lowercase));
        let is_label = labels.iter().any(|label| bare(label).eq_ignore_ascii_case(bare(row)));
        let beside = labels.iter().find_map(|label| accept(value_after(label, row)?));
        if let Some(found) = beside.or(is_label.then(below).flatten().and_then(&accept)) {
            return Some(found);
        }
    }
    None
}

/// What the header of the long text says.
#[derive(Default)]
pub(super) struct Header {
    pub category: Option<String>,
    pub error: Option<String>,
    pub exception: Option<String>,
    pub program: Option<String>,
}

/// Reads the header whatever its labels: the category, the error, perhaps an exception and a program, and last the time.
pub(super) fn header_by_layout<'a>(rows: impl Iterator<Item = &'a Row<'a>>) -> Option<Header> {
    let rows: Vec<&str> = rows.filter(|row| !row.is_blank() && !row.is_boxed).map(Row::trimmed).collect();
    let is_time = |row: &&str| {
        pattern!(r"^\D+[0-9]{2,4}[./-][0-9]{2}[./-][0-9]{2,4} +[0-9:]{8}( [AP]M)?( *\(\S+\))?$").is_match(row)
    };
    let end = rows.iter().position(is_time)?;
    let values: Vec<&str> = rows[end.saturating_sub(5)..end].iter().map(|row| header_value(row)).collect();
    let at = values.iter().position(|value| names::identifier(value).is_some())?;
    let error = names::identifier(values[at]).filter(|name| {
        messages::is_runtime_error(name)
            || (at == 1 && !values[0].is_empty() && name.contains('_') && !name.contains("CX_"))
    })?;
    let exception = values.get(at + 1).and_then(|value| names::identifier(value)).filter(|name| name.contains("CX_"));
    // The last row before the time is the application component, if there is one for the program too.
    let after = &values[at + 1 + usize::from(exception.is_some())..];
    let program = after.first().filter(|_| after.len() > 1).and_then(|value| names::program(value));
    let category = at.checked_sub(1).and_then(|above| text(values[above]));
    Some(Header { category, error: Some(error), exception, program })
}

/// A label fills 23 columns, and can fill them all. Where blanks were collapsed, only a name can be told from it.
fn header_value(row: &str) -> &str {
    // In some languages a category ends in this word.
    let is_name = |word: &&str| *word != "ABAP" && names::name(word).is_some();
    let after_gap = row.split_once("  ").or_else(|| row.split_once('\t')).map(|(_, value)| value.trim());
    let after_label =
        || row.char_indices().nth(23).filter(|(at, _)| row[..*at].ends_with(|c: char| c == '.' || c.is_lowercase()));
    after_gap
        .or_else(|| after_label().map(|(at, _)| &row[at..]).filter(is_name))
        .or_else(|| row.rsplit_once(' ').map(|(_, value)| value).filter(is_name))
        .unwrap_or_default()
}

/// The header's row for the program, in any language: its label has the word ABAP, as that of an old error has.
pub(super) fn program_by_label<'a>(rows: impl Iterator<Item = &'a Row<'a>>, error: Option<&str>) -> Option<String> {
    let labelled = rows.filter(|row| !row.is_boxed).filter_map(|row| row.trimmed().split_once("  "));
    let values = labelled.filter(|(label, _)| label.contains("ABAP") && label.split(' ').count() <= 2);
    values.filter_map(|(_, value)| program(value)).find(|name| name.is_ascii() && Some(name.as_str()) != error)
}

/// The chapter about the user opens with the client and the user, each after a row of dots.
pub(super) fn user_after_client(rows: &[Row]) -> Option<String> {
    let value = |row: &Row| Some(unquoted(row.text.rsplit_once("...")?.1).to_owned());
    let client = value(rows.first()?)?;
    names::name(&value(rows.get(1)?)?).filter(|_| client.len() == 3 && client.parse::<u16>().is_ok())
}

/// The short form of the position: the program, `Include`, the line, and perhaps the procedure's kind and name. Of
/// several such blocks the last is the stop; those before it name callers.
pub(super) fn trigger<'a>(rows: impl Iterator<Item = &'a Row<'a>>) -> Option<StatedStop> {
    let rows: Vec<&str> = rows.filter(|row| !row.is_blank()).map(Row::trimmed).collect();
    let value = |at: usize| {
        // A blank can be the thousands mark.
        let row = pattern!(r"^(.*?)\s([0-9]{1,3}(?: [0-9]{3})+|\S+)$");
        let (_, [label, value]) = row.captures(rows.get(at)?)?.extract();
        (names::has_words(label) && label.split_whitespace().count() <= 3).then(|| unquoted(value))
    };
    (0..rows.len()).rev().find_map(|at| {
        let has_kind = rows.get(at + 2).is_some_and(|row| pattern!(r"\s\W?\([A-Z() ]+\)\W?$").is_match(row));
        let include = program(value_after("Include", rows[at]).or_else(|| has_kind.then(|| value(at))?)?)?;
        let line = names::line(value(at + 1)?)?;
        let labelled = rows.get(at + 2).and_then(|row| value_after("Module Name", row));
        Some(StatedStop {
            program: at.checked_sub(1).and_then(value).and_then(names::program),
            procedure: if has_kind { value(at + 3) } else { labelled }.and_then(names::name),
            include: Some(include),
            line: Some(line),
        })
    })
}

/// The runtime error, if this row is the header's row for it.
pub(super) fn error_in_header(row: &Row) -> Option<String> {
    find([row].into_iter().filter(|row| !row.is_boxed), ERROR, identifier)
}

pub(super) fn identifier(value: &str) -> Option<String> {
    names::identifier(unquoted(value))
}

pub(super) fn program(value: &str) -> Option<String> {
    names::program(unquoted(value))
}

/// The summary adds the full name in brackets.
pub(super) fn user(value: &str) -> Option<String> {
    names::name(unquoted(value.split(" (").next()?))
}

pub(super) fn text(value: &str) -> Option<String> {
    value.contains(char::is_alphanumeric).then(|| value.to_owned())
}

/// Every system field has a name of eight characters. The value can follow with nothing between.
pub(super) fn system_field(row: &str) -> Option<(String, String)> {
    let (_, [name, value]) = pattern!(r"^\s*(SY-[A-Z0-9]{5})(.*)").captures(row)?.extract();
    Some((name.to_owned(), value.strip_prefix('|').unwrap_or(value.trim_start()).trim_end().to_owned()))
}

fn value_after<'a>(label: &str, row: &'a str) -> Option<&'a str> {
    let row = row.trim_start_matches(['*', '-', ' ']);
    let after = |label: &str| row.split_at_checked(label.len()).filter(|(start, _)| start.eq_ignore_ascii_case(label));
    // A block selection often misses the first column.
    let (_, rest) = after(label).or_else(|| after(label.get(1..)?))?;
    let value = rest.trim_start_matches([' ', '\t', ':', '.', '*', '|']);
    (value.len() < rest.len()).then_some(value)
}

fn bare(label: &str) -> &str {
    label.trim_matches(['*', '#', ':', '.', ' '])
}

fn unquoted(value: &str) -> &str {
    value.trim_matches(['"', '\'', '`', '*', '|', ' '])
}
