//! Text from a dump, a source or a model, made safe to show.

use std::borrow::Cow;

/// Whether a terminal or a page would act on this character instead of showing it.
pub fn is_hidden(c: char) -> bool {
    let changes_direction = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    (c.is_control() && c != '\n' && c != '\t') || changes_direction || matches!(c, '\u{2028}' | '\u{2029}')
}

/// The text with each hidden character spelt out.
pub fn plain(text: &str) -> String {
    text.chars().map(|c| if is_hidden(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// At most this many bytes, with an ellipsis where it was cut.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    match text.len() <= most {
        true => text.into(),
        false => format!("{}…", &text[..text.floor_char_boundary(most - '…'.len_utf8())]).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_shown_and_not_obeyed() {
        assert_eq!(plain("a\x1b[2J\r\u{202E}ü\n"), "a\\u{1b}[2J\\r\\u{202e}ü\n");
    }

    #[test]
    fn text_is_cut_between_characters() {
        assert_eq!(shorten("日本語のテキスト", 10), "日本…");
        assert_eq!(shorten("short", 10), "short");
    }
}
