//! Writes a value from a dump as ABAP. Its text goes nowhere but into literals.

use abap::dump::Value;

use crate::builtin::rules::types::Shape;
use crate::builtin::rules::values::{Field, fields};

pub(super) struct Literal {
    /// The right side of an assignment. Rows go on lines of their own.
    pub text: String,
    /// False if rows or components had to be left out.
    pub is_whole: bool,
}

/// ABAP allows 255 characters in a literal and in a line, and a doubled quote takes two.
const LONGEST_PIECE: usize = 60;

/// `None` if the dump does not show enough.
pub(super) fn literal(value: &Value, shape: &Shape) -> Option<Literal> {
    let whole = |text| Literal { text, is_whole: true };
    match (value, shape) {
        (Value::Number(number), Shape::Unknown) => elementary(number, &Shape::Number).map(whole),
        (Value::Text(text) | Value::Number(text), _) => elementary(text, shape).map(whole),
        (Value::Structure { components, complete: true }, Shape::Structure(_)) => {
            row(components, shape).map(|row| Literal { text: format!("VALUE #({} )", row.text), ..row })
        }
        (Value::Table { lines: 0, .. }, _) => Some(whole("VALUE #( )".into())),
        (Value::Table { lines, rows }, Shape::Table(shape)) if !rows.is_empty() => {
            let rows: Vec<Literal> = rows.iter().map(|cells| row(cells, shape)).collect::<Option<_>>()?;
            let text: String = rows.iter().map(|row| format!("\n      ({} )", row.text)).collect();
            let is_whole = rows.len() == *lines && rows.iter().all(|row| row.is_whole);
            Some(Literal { text: format!("VALUE #({text} )"), is_whole })
        }
        _ => None,
    }
}

/// ABAP converts a text to any elementary type, but a number lands at the right end of a text field. So only an
/// integer for a numeric type loses its quotes.
pub(super) fn elementary(text: &str, shape: &Shape) -> Option<String> {
    match shape {
        Shape::Number => {
            let text = text.trim();
            let number = text.strip_suffix('-').map_or(text.to_owned(), |digits| format!("-{digits}"));
            number.parse::<f64>().ok()?;
            number.parse::<i32>().map(|integer| integer.to_string()).ok().or_else(|| quoted(&number, '\''))
        }
        Shape::String => quoted(text, '`'),
        Shape::Characters | Shape::Unknown => quoted(text, '\''),
        Shape::Unwritable | Shape::Structure(_) | Shape::Table(_) => None,
    }
}

fn quoted(text: &str, quote: char) -> Option<String> {
    // No literal can hold a line break, and some editors take these two for one.
    if text.chars().any(|c| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')) {
        return None;
    }
    let piece = |characters: &[char], quote: char| {
        format!("{quote}{}{quote}", String::from_iter(characters).replace(quote, &format!("{quote}{quote}")))
    };
    let characters: Vec<char> = text.chars().collect();
    if characters.len() <= LONGEST_PIECE {
        return Some(piece(&characters, quote));
    }
    // Only between back quotes does a piece keep the blanks at its end.
    Some(characters.chunks(LONGEST_PIECE).map(|part| piece(part, '`')).collect::<Vec<_>>().join("\n        && "))
}

fn row(cells: &[String], shape: &Shape) -> Option<Literal> {
    let mut row = Literal { text: String::new(), is_whole: true };
    for Field { path, shape, text } in fields(cells, shape)? {
        let is_deep = text.starts_with('{') || text.starts_with("Table");
        if matches!(shape, Shape::Unwritable | Shape::Table(_)) || (*shape == Shape::Unknown && is_deep) {
            (!path.is_empty()).then_some(())?;
            row.is_whole &= text.contains("initial");
            continue;
        }
        let value = elementary(&text, shape)?;
        let entry = match shape {
            _ if !path.is_empty() && text.is_empty() => continue,
            _ if !path.is_empty() => format!("{} = {value}", path.to_lowercase()),
            Shape::String => value,
            // A row by itself is not converted as a component is.
            _ => format!("CONV #( {value} )"),
        };
        let line_length = row.text.rsplit('\n').next().map_or(0, str::len);
        row.text += if line_length > 0 && line_length + entry.len() > 90 { "\n        " } else { " " };
        row.text += &entry;
    }
    Some(row)
}
