//! The chain of exception objects: a numbered row for each object, then a row for each attribute.

use super::ExceptionObject;
use super::rows::Row;

pub(super) fn read(rows: &[Row]) -> Vec<ExceptionObject> {
    let margin = rows.first().map_or(0, Row::indent);
    let mut chain: Vec<ExceptionObject> = Vec::new();
    for row in rows.iter().filter(|row| !row.is_blank()) {
        let text = row.trimmed();
        let is_continuation = row.indent() > margin + "Level".len();
        if let Some(level) = pattern!(r"^[0-9]+\s*([A-Z/][A-Z0-9_/]+)$").captures(text).filter(|_| !is_continuation) {
            chain.push(ExceptionObject { class: level[1].to_owned(), attributes: Vec::new() });
        } else if let Some(object) = chain.last_mut() {
            match object.attributes.last_mut() {
                Some((_, value)) if is_continuation => value.extend([if value.is_empty() { "" } else { " " }, text]),
                _ => object.attributes.push(attribute(text)),
            }
        }
    }
    chain
}

/// SAP's own labels are in brackets and can hold blanks.
pub(super) fn attribute(row: &str) -> (String, String) {
    let name_end = if row.starts_with('(') { row.find(')').map(|bracket| bracket + 1) } else { row.find(' ') };
    let (name, value) = row.split_at(name_end.unwrap_or(row.len()));
    (name.to_owned(), value.trim().to_owned())
}
