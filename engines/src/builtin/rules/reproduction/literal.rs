//! Writes a value from a dump as ABAP.

use abap::dump::Value;

use crate::builtin::rules::types::Shape;

/// ABAP allows 255 characters in a literal and in a line, and a doubled quote takes two.
const LONGEST_PIECE: usize = 80;

/// The right side of an assignment, or `None` if the dump does not show enough. Rows go on lines of their own.
pub(super) fn literal(value: &Value, shape: &Shape) -> Option<String> {
    match (value, shape) {
        (Value::Text(text), Shape::Opaque) => text_literal(text),
        (Value::Number(number), Shape::Opaque) => scalar(number),
        (Value::Structure { components, complete: true }, Shape::Structure(_)) => {
            Some(format!("VALUE #({} )", row(components, shape)?))
        }
        (Value::Table { lines: 0, .. }, _) => Some("VALUE #( )".into()),
        (Value::Table { rows, .. }, Shape::Table(shape)) if !rows.is_empty() => {
            let rows: Option<String> =
                rows.iter().map(|cells| Some(format!("\n      ({} )", row(cells, shape)?))).collect();
            Some(format!("VALUE #({} )", rows?))
        }
        _ => None,
    }
}

/// A value whose type is unknown. ABAP converts a text to any elementary type, so only plain integers lose the quotes.
pub(super) fn scalar(text: &str) -> Option<String> {
    let number = text.trim().strip_suffix('-').map_or(text.trim().to_owned(), |digits| format!("-{digits}"));
    let is_integer = number.parse::<i32>().is_ok_and(|integer| integer.to_string() == number);
    if is_integer && !text.starts_with(' ') { Some(number) } else { text_literal(text) }
}

fn text_literal(text: &str) -> Option<String> {
    if text.chars().any(char::is_control) {
        return None;
    }
    let characters: Vec<char> = text.chars().collect();
    if characters.len() <= LONGEST_PIECE {
        return Some(format!("'{}'", text.replace('\'', "''")));
    }
    let pieces =
        characters.chunks(LONGEST_PIECE).map(|piece| format!("`{}`", String::from_iter(piece).replace('`', "``")));
    Some(pieces.collect::<Vec<_>>().join("\n        && "))
}

/// A dump lists the components of nested structures in one flat row.
fn row(cells: &[String], shape: &Shape) -> Option<String> {
    let mut fields = Vec::new();
    flatten(String::new(), shape, &mut fields);
    if fields.len() != cells.len() {
        return None;
    }
    let mut text = String::new();
    for ((name, shape), cell) in fields.iter().zip(cells) {
        if **shape == Shape::Opaque && (!cell.is_empty() || name.is_empty()) {
            let line_length = text.rsplit('\n').next().map_or(0, str::len);
            text += if line_length > LONGEST_PIECE { "\n        " } else { " " };
            let value = scalar(cell)?;
            text += &if name.is_empty() { value } else { format!("{name} = {value}") };
        }
    }
    Some(text)
}

fn flatten<'a>(path: String, shape: &'a Shape, fields: &mut Vec<(String, &'a Shape)>) {
    let Shape::Structure(components) = shape else { return fields.push((path, shape)) };
    for (name, component) in components {
        let separator = if path.is_empty() { "" } else { "-" };
        flatten(format!("{path}{separator}{}", name.to_lowercase()), component, fields);
    }
}
