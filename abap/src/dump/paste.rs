//! Undoes what mail, browsers and a cut do to a text, before any form is read from it.

/// Real dumps have about 7,000. Every line costs memory of its own, however short it is.
const MOST_LINES: usize = 400_000;
/// More than a source extract can have in a row, even when double-spaced.
const MOST_BLANK_LINES: usize = 200;

/// The text with LF line ends, plain blanks and no quotation marks of a reply. `None` if it has too many lines.
pub(super) fn tidy(text: &str) -> Option<String> {
    let text = text.trim_start_matches('\u{feff}');
    let (mut tidied, mut lines, mut blank_lines) = (String::new(), 0, 0);
    let plain = |c| if matches!(c, '\u{a0}' | '\u{202f}') { ' ' } else { c };
    let (is_quoted, mut follows_return) = (is_quoted(text), false);
    for line in text.split_inclusive(['\r', '\n']) {
        if std::mem::replace(&mut follows_return, line.ends_with('\r')) && line == "\n" {
            continue;
        }
        let mut words = line.trim_end_matches(['\r', '\n']);
        let has_end = words.len() < line.len();
        if is_quoted {
            words = ["> ", ">\u{a0}", ">"].iter().find_map(|mark| words.strip_prefix(mark)).unwrap_or(words);
        }
        blank_lines = if words.trim().is_empty() { blank_lines + 1 } else { 0 };
        if blank_lines > MOST_BLANK_LINES {
            continue;
        }
        lines += 1;
        if lines > MOST_LINES {
            return None;
        }
        tidied.extend(words.chars().map(plain).chain(has_end.then_some('\n')));
    }
    Some(tidied)
}

/// For a text in boxes, whose rows end in a bar or in padding. A name in a row that was cut would pass for whole.
pub(super) fn without_cut_row(text: &str) -> &str {
    let last_row = text.rfind('\n').map_or(0, |newline| newline + 1);
    let is_whole = text.ends_with(['|', '.', '"']) || (text.ends_with(' ') && !text[last_row..].starts_with('|'));
    if is_whole { text } else { &text[..last_row] }
}

/// The source extract marks its stop line with `>` too, so a few such lines prove nothing.
fn is_quoted(text: &str) -> bool {
    let votes = text.split(['\r', '\n']).filter(|line| !line.is_empty());
    votes
        .map(|line| if line.starts_with("> ") || line.starts_with(">\u{a0}") || line == ">" { 1 } else { -1 })
        .sum::<i64>()
        > 0
}
