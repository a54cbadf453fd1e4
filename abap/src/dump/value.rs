//! Decodes the rows under a variable's name.
//!
//! The first row is the value as text. Nibble rows follow, with one column for each character or byte: four rows for
//! characters, two for anything else. The last row repeats the memory in hex. Their shape is the only hint at the type.

use std::fmt;

use super::{Frame, Value, Variable};

/// SAP prints no more of a structure than this many characters.
const STRUCTURE_LIMIT: usize = 255;

/// Rows of this length may have been cut by SAP.
const CUT_FROM: usize = 90;

/// Adds the variable that these rows show to its frame. A name with no rows is left out.
pub(super) fn add(frame: &mut Frame, name: &str, rows: &[&str]) {
    let value = match rows.first().and_then(|first| table_lines(first)) {
        Some(lines) if !has_character_rows(rows) => {
            if let Some(id) = table_id(rows[0]) {
                frame.table_ids.entry(name.to_owned()).or_insert(id);
            }
            Value::Table { lines, rows: table_rows(&rows[1..]) }
        }
        _ => match decode_flat(rows) {
            Some(value) => value,
            None => return,
        },
    };
    if let (Value::Number(_), Some(hex)) = (&value, bytes(rows)) {
        frame.hex.entry(name.to_owned()).or_insert(hex);
    }
    frame.variables.push(Variable { name: name.to_owned(), value });
}

/// Whether a whole value begins with the first of these rows.
pub(super) fn begins(rows: &[&str]) -> bool {
    rows.first().is_some_and(|first| table_lines(first).is_some() || *first == "???") || height(rows).is_some()
}

/// How many of these rows make the value that begins with the first: its text, its nibble rows and its memory.
fn height(rows: &[&str]) -> Option<usize> {
    let (text, first) = (rows.first()?, rows.get(1)?);
    let is_whole = |&nibbles: &usize| {
        let Some([columns @ .., memory]) = rows.get(1..nibbles + 2) else { return false };
        let may_be_cut = memory.len() >= CUT_FROM && !(is_hex(text) && text.len() == first.len());
        columns.iter().all(|row| is_hex(row) && row.len() == first.len())
            && is_hex(memory)
            && (memory.len() == nibbles * first.len() || may_be_cut)
    };
    [4, 2].into_iter().find(is_whole).map(|nibbles| nibbles + 2)
}

/// The bytes of a value that is not characters, from its two nibble rows.
fn bytes(rows: &[&str]) -> Option<String> {
    let ([high, low] | [high, low, _]) = text_and_hex(rows).1 else { return None };
    let (high, low) = (high.trim_start(), low.trim_start());
    (high.len() == low.len()).then(|| high.chars().zip(low.chars()).flat_map(<[char; 2]>::from).collect())
}

/// Whether the text ends before these rows show what kind of value they are.
pub(super) fn may_be_cut_off(rows: &[&str]) -> bool {
    let (text, hex) = text_and_hex(rows);
    let names_its_kind = text.starts_with(['{', '<', '?']) || table_lines(text).is_some();
    let is_complete = match hex {
        [first, _, memory] => memory.len() > first.len(),
        [first, _, _, fourth, ..] => fourth.len() == first.len(),
        _ => false,
    };
    !names_its_kind && !is_complete
}

pub(super) fn is_hex(row: &str) -> bool {
    !row.is_empty() && row.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F'))
}

fn decode_flat(rows: &[&str]) -> Option<Value> {
    if rows.is_empty() {
        return None;
    }
    let (text, hex) = text_and_hex(rows);
    Some(if hex.len() >= 4 {
        let decoded = characters(hex).filter(|decoded| decoded.chars().count() >= text.chars().count());
        Value::Text(decoded.as_deref().unwrap_or(text).trim_end_matches(' ').to_owned())
    } else if text == "<empty string>" {
        Value::Text(String::new())
    } else if text.starts_with("???") && hex.is_empty() {
        Value::NotAssigned
    } else if pattern!(r"^(FREED[A-Z ]*:)?\{[A-Z]:(initial\}$|[0-9]+\*[^;]*$)").is_match(text) {
        Value::Reference(text.to_owned())
    } else if let Some(inner) = text.strip_prefix('{').filter(|inner| inner.contains([';', '}'])) {
        structure(inner)
    } else if hex.is_empty() {
        Value::Text(text.to_owned())
    } else {
        Value::Number(text.trim().to_owned())
    })
}

/// A blank text row does not survive every paste. Then the rows are one short, and the longer last row shows it.
fn text_and_hex<'a>(rows: &'a [&'a str]) -> (&'a str, &'a [&'a str]) {
    let leading_hex = |rows: &'a [&'a str]| &rows[..rows.iter().take_while(|row| is_hex(row.trim_start())).count()];
    match (leading_hex(rows), rows) {
        (hex @ [first, second, .., memory], _)
            if hex.len() % 2 == 1 && first.len() == second.len() && memory.len() > first.len() =>
        {
            ("", hex)
        }
        (_, [text, rest @ ..]) => (text, leading_hex(rest)),
        (_, []) => ("", &[]),
    }
}

fn has_character_rows(rows: &[&str]) -> bool {
    text_and_hex(rows).1.len() >= 4
}

/// The hex rows are exact, while the text row loses blanks and shows `#` for what the code page lacks.
fn characters(hex: &[&str]) -> Option<String> {
    let [high, low, upper @ ..] = hex else { return None };
    let low_bytes: Vec<u8> = high.chars().zip(low.chars()).map(byte).collect::<Option<_>>()?;
    // Release 7.54 cuts the memory row after 23 characters, so it is used only where the nibble rows will not do.
    if upper.iter().take(2).all(|row| row.bytes().all(|digit| digit == b'0')) {
        return Some(low_bytes.into_iter().map(char::from).collect());
    }
    let memory = hex::decode(upper.get(2)?).ok()?;
    let units: Vec<u16> = memory.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
    let agrees = units.iter().map(|unit| unit.to_le_bytes()[0]).eq(low_bytes);
    agrees.then(|| String::from_utf16_lossy(&units))
}

fn byte((high, low): (char, char)) -> Option<u8> {
    u8::try_from(high.to_digit(16)? << 4 | low.to_digit(16)?).ok()
}

/// `inner` follows the opening brace. A nested structure or reference stays one component.
fn structure(inner: &str) -> Value {
    let is_balanced = inner.matches('{').count() + 1 == inner.matches('}').count();
    let closed = inner.strip_suffix('}').filter(|_| is_balanced || inner.chars().count() + 1 < STRUCTURE_LIMIT);
    let mut depth = 0_usize;
    let is_separator = |c| {
        match c {
            '{' if is_balanced => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ';' && depth == 0
    };
    let components = closed.unwrap_or(inner).splitn(STRUCTURE_LIMIT, is_separator);
    let components = components.map(|text| text.trim_end().to_owned()).collect();
    Value::Structure { components, complete: closed.is_some() }
}

/// From `Table[initial]` or `Table IT_11[4x28]`, which is 4 lines of 28 bytes.
fn table_lines(row: &str) -> Option<usize> {
    let table = pattern!(r"^Table\s*(?:\[initial\]|\S*\[([0-9]+)x[0-9]+\])").captures(row)?;
    table.get(1).map_or(Some(0), |lines| lines.as_str().parse().ok())
}

/// The 11 of `Table IT_11[4x28]`.
pub(super) fn table_id(row: &str) -> Option<u64> {
    pattern!(r"^Table\s*IT_([0-9]+)\[").captures(row)?[1].parse().ok()
}

/// The table's path and the kernel's own fields come first. Blank rows part the lines only if there are several, so a
/// line is known by its hex rows.
fn table_rows(mut rows: &[&str]) -> Vec<Vec<String>> {
    let mut lines = Vec::new();
    while let [text, rest @ ..] = rows {
        let is_structure = text.starts_with('{') && !text.contains(r"}\");
        let Some(height) = height(rows).or(is_structure.then_some(1)) else {
            rows = rest;
            continue;
        };
        // A paste can lose the blank row of a blank text.
        let is_kernel_field = pattern!(r"^\w+ +  = ").is_match(text);
        lines.extend(table_line(&rows[usize::from(is_kernel_field)..height]));
        rows = &rows[height..];
    }
    lines
}

/// The components of one line of a table.
pub(super) fn table_line(rows: &[&str]) -> Option<Vec<String>> {
    Some(match decode_flat(rows)? {
        Value::Structure { components, .. } => components,
        // In hex, as SAP prints raw bytes inside a structure.
        Value::Number(text) if !pattern!(r"^-?[0-9][0-9.,]*([eE][-+]?[0-9]+)?-?$").is_match(&text) => {
            vec![bytes(rows)?]
        }
        single => vec![single.to_string()],
    })
}

/// A text or number as it is, anything else close to how the dump prints it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) | Self::Number(text) | Self::Reference(text) => f.pad(text),
            Self::Structure { components, complete } => {
                write!(f, "{{{}{}", components.join(";"), if *complete { "}" } else { "…" })
            }
            Self::Table { lines: 0, .. } => f.pad("Table[initial]"),
            Self::Table { lines: 1, .. } => f.pad("Table[1 line]"),
            Self::Table { lines, .. } => write!(f, "Table[{lines} lines]"),
            Self::NotAssigned => f.pad("???"),
        }
    }
}
