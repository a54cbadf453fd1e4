//! Writes an elementary value as ABAP. A text from a dump or a trial goes nowhere but into a literal.

use abap::semantics::Builtin;

use super::memory::is_number;

/// ABAP allows 255 characters in a literal and in a line, and a doubled quote takes two.
const LONGEST_PIECE: usize = 60;

/// `kind` is `None` for a type that could not be read. ABAP converts a text to any elementary type, but a number lands
/// at the right end of a text field. So only an integer for a numeric type loses its quotes.
pub(super) fn literal(text: &str, kind: Option<Builtin>) -> Option<String> {
    match kind {
        Some(kind) if kind.is_numeric() => {
            let text = Some(text.trim()).filter(|text| is_number(text))?;
            let number = text.strip_suffix('-').map_or(text.to_owned(), |digits| format!("-{digits}"));
            number.parse::<i32>().map(|integer| integer.to_string()).ok().or_else(|| quoted(&number, '\''))
        }
        Some(Builtin::X | Builtin::Xstring) => {
            quoted(&text.to_uppercase(), '\'').filter(|_| text.bytes().all(|byte| byte.is_ascii_hexdigit()))
        }
        Some(Builtin::String) => quoted(text, '`'),
        _ => quoted(text, '\''),
    }
}

fn quoted(text: &str, quote: char) -> Option<String> {
    let piece = |characters: &[char], quote: char| {
        format!("{quote}{}{quote}", String::from_iter(characters).replace(quote, &format!("{quote}{quote}")))
    };
    // No literal can hold a line break, and some editors take the last two for one.
    let is_special = |c: &char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    let characters: Vec<char> = text.chars().collect();
    if characters.len() <= LONGEST_PIECE && !characters.iter().any(is_special) {
        return Some(piece(&characters, quote));
    }
    let runs = characters.chunk_by(|a, b| !is_special(a) && !is_special(b));
    let pieces = runs.flat_map(|run| run.chunks(LONGEST_PIECE)).map(|part| match part {
        ['\n'] => Some(r"|\n|".to_owned()),
        ['\r'] => Some(r"|\r|".to_owned()),
        ['\t'] => Some(r"|\t|".to_owned()),
        [other] if is_special(other) => None,
        // Only between back quotes does a piece keep the blanks at its end.
        _ => Some(piece(part, '`')),
    });
    Some(pieces.collect::<Option<Vec<_>>>()?.join("\n  && "))
}
