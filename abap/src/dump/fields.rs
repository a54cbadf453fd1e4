//! Rows that are a label and a value: the header, the user, the short form of the position, the system fields.

use super::names;
use super::rows::Row;

pub(super) const CATEGORY: &[&str] = &["Category", "Kategorie", "Categoria"];
pub(super) const ERROR: &[&str] =
    &["Runtime Errors", "Runtime Error", "ABAP runtime errors", "Laufzeitfehler", "Erro tpo.exec."];
pub(super) const EXCEPTION: &[&str] = &["Except.", "Exception", "Ausnahme", "Exceção"];
pub(super) const PROGRAM: &[&str] =
    &["ABAP Program", "ABAP: Program", "Program", "ABAP: Programm", "ABAP-Programm", "Programm", "ABAP: programa"];
pub(super) const OBJECT: &[&str] = &["Development Object", "Entwicklungsobjekt"];
pub(super) const SHORT_TEXT: &[&str] = &["Short Text", "Kurztext"];
pub(super) const USER: &[&str] = &["User", "Benutzer", "Anwender"];
pub(super) const INCLUDE: &[&str] = &["Include"];
pub(super) const LINE: &[&str] = &["Row", "Line", "Zeile"];
pub(super) const PROCEDURE: &[&str] = &["Module Name", "Modulname"];

/// The first value under one of these labels that `accept` takes. That keeps out sentences which merely start with
/// the label's word.
pub(super) fn find<'a, T>(
    mut rows: impl Iterator<Item = &'a Row<'a>>,
    labels: &[&str],
    accept: impl Fn(&str) -> Option<T>,
) -> Option<T> {
    rows.find_map(|row| labels.iter().find_map(|label| accept(value_after(label, row.trimmed())?)))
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
    let (_, rest) = after(label).or_else(|| after(&label[1..]))?;
    let value = rest.trim_start_matches([' ', '\t', ':', '.', '*', '|']);
    (value.len() < rest.len()).then_some(value)
}

fn unquoted(value: &str) -> &str {
    value.trim_matches(['"', '\'', '`', '*', '|', ' '])
}
