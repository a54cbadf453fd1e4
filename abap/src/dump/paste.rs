//! Undoes what mail, browsers and a cut do to a text, before any form is read from it.

/// The text with LF line ends, plain blanks and no quotation marks of a reply.
pub(super) fn tidy(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    if !is_quoted(&text) {
        return text;
    }
    let lines = text.split_inclusive('\n');
    lines.map(|line| line.strip_prefix("> ").or_else(|| line.strip_prefix('>')).unwrap_or(line)).collect()
}

/// For a text in boxes, whose rows end in a bar or in padding. A name in a row that was cut would pass for whole.
pub(super) fn without_cut_row(text: &str) -> &str {
    let last_row = text.rfind('\n').map_or(0, |newline| newline + 1);
    let is_whole = text.ends_with(['|', '.', '"']) || (text.ends_with(' ') && !text[last_row..].starts_with('|'));
    if is_whole { text } else { &text[..last_row] }
}

/// The source extract marks its stop line with `>` too, so a few such lines prove nothing.
fn is_quoted(text: &str) -> bool {
    let votes = text.lines().filter(|line| !line.is_empty());
    votes.map(|line| if line.starts_with("> ") || line == ">" { 1 } else { -1 }).sum::<i64>() > 0
}
