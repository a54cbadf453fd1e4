//! The chapter of variables: for each frame a heading and its name, then each variable's name and indented rows.

use super::rows::Row;
use super::value::{self, is_hex};
use super::{Frame, names, stack};

const VALUE_INDENT: usize = 4;

/// The frames with what this chapter knows of them: number, kind, name and variables.
pub(super) fn read(rows: &[Row]) -> Vec<Frame> {
    let mut frames = Vec::new();
    let mut sections = rows.chunk_by(|_, next| frame_heading(next).is_none()).peekable();
    while let Some(section) = sections.next() {
        let Some(mut frame) = frame_heading(&section[0]) else { continue };
        // Inside a box a blank row is a blank value. Outside, it is as likely to be double spacing.
        let mut rows = section[1..].iter().filter(|row| row.is_boxed || !row.is_blank());
        if let Some(name) = rows.next().and_then(|row| pattern!(r"^(?:Name|\S+\s)\s*(\S+)$").captures(row.trimmed())) {
            (frame.class, frame.procedure) = names::class_and_procedure(&name[1]);
        }
        let mut entries = entries(rows, section[0].indent());
        if sections.peek().is_none() {
            entries.pop_if(|(_, rows)| value::may_be_cut_off(rows));
        }
        // Without boxes, the title of a chapter that is not known looks like a name.
        let is_title = |name: &str| pattern!(r"^\p{L}\p{Ll}+ \p{L}").is_match(name);
        entries
            .iter()
            .take_while(|(name, _)| !is_title(name))
            .for_each(|(name, rows)| value::add(&mut frame, name, rows));
        frames.push(frame);
    }
    frames
}

/// A row such as `No.      19 Ty.          METHOD`, in any language.
pub(super) fn frame_heading(row: &Row) -> Option<Frame> {
    if row.indent() >= VALUE_INDENT || !row.trimmed().starts_with(char::is_alphabetic) {
        return None;
    }
    let heading =
        pattern!(r"^[^\s0-9]{1,6}\s*([0-9]+)\s*[^\s0-9]{1,6}?\s*(METHOD|FORM|FUNCTION|EVENT|MODULE *\([A-Z]+\))$");
    let (_, [number, kind]) = heading.captures(row.trimmed())?.extract();
    Some(Frame { number: names::line(number)?, kind: Some(stack::kind(kind)), ..Frame::default() })
}

/// Each name with the rows under it, less their indentation.
fn entries<'a>(rows: impl Iterator<Item = &'a Row<'a>>, margin: usize) -> Vec<(&'a str, Vec<&'a str>)> {
    let mut entries: Vec<(&str, Vec<&str>)> = Vec::new();
    let rows: Vec<&Row> = rows.collect();
    let texts: Vec<&str> = rows.iter().map(|row| row.trimmed()).collect();
    let keeps_indents = rows.iter().any(|row| row.indent() > margin);
    for (index, row) in rows.iter().enumerate() {
        let is_indented = row.is_blank() || row.indent() > margin;
        let continues = |above: &[&str]| match above {
            [] => !is_next_name(texts[index], &texts[index + 1..], keeps_indents),
            _ => lost_its_indent(texts[index], above),
        };
        match entries.last_mut() {
            Some((_, rows)) if is_indented || continues(rows) => {
                rows.push(&row.text[row.indent().min(margin + VALUE_INDENT)..]);
            }
            _ if is_indented => {}
            _ => entries.push((row.trimmed(), Vec::new())),
        }
    }
    entries
}

/// Whether a row at the margin, right under a name, is another name. SAP prints some names with no value.
fn is_next_name(row: &str, below: &[&str], keeps_indents: bool) -> bool {
    let could_be_name = !row.starts_with(['{', '?']) && !row.contains(|c: char| c.is_lowercase() || c == ' ');
    could_be_name && (value::begins(below) || (keeps_indents && !below.first().is_some_and(|next| is_hex(next))))
}

/// Whether a row at the margin is the next row of an unfinished value. Names such as `A` or `FACE` are hex too.
fn lost_its_indent(row: &str, above: &[&str]) -> bool {
    match above {
        [] => true,
        [text] => is_hex(row) && !text.starts_with("Table"),
        [_, first, .., last] if first.len() != last.len() => false,
        [_, first, ..] => {
            above.len() < 6 && is_hex(first) && is_hex(row) && [1, 2, 4].contains(&(row.len() / first.len()))
        }
    }
}
