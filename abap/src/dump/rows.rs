//! Takes the wrapping off a text: rules, outer bars, backslash wraps, and what trackers put around a paste.

use std::borrow::Cow;

use super::paste;

/// One row as SAP meant it. Its width says nothing, because ADT and forums lose blanks.
pub(super) struct Row<'a> {
    /// With its indentation, without trailing blanks.
    pub text: Cow<'a, str>,
    pub is_boxed: bool,
    /// Whether two rules precede it: the end of one box and the start of the next.
    pub opens_box: bool,
}

/// A row that lost its left bar to a block selection still reaches about this far.
const NEARLY_FULL_WIDTH: usize = 95;

pub(super) fn read(text: &str) -> impl Iterator<Item = Row<'_>> {
    // Without boxes, a bar at the start of a line belongs to a string template.
    let has_boxes = text.contains(">>>>>|") || text.lines().any(looks_like_a_box);
    let unbox = move |line| if has_boxes { between_bars(line) } else { None };
    let text = if has_boxes { paste::without_cut_row(without_code_tags(text)) } else { text };
    let mut lines = text.lines().map(without_code_tags).peekable();
    let mut rules = 0;
    std::iter::from_fn(move || {
        while lines.next_if(|line| is_rule(line)).is_some() {
            rules += 1;
        }
        let line = lines.next()?;
        let opens_box = !line.trim().is_empty() && std::mem::take(&mut rules) >= 2;
        let Some(mut piece) = unbox(line) else {
            return Some(Row { text: line.trim_end().into(), is_boxed: false, opens_box });
        };
        let mut joined = String::new();
        while let Some(start) = piece.strip_suffix('\\') {
            while lines.next_if(|line| line.trim().is_empty()).is_some() {}
            let Some(rest) = lines.next_if(|line| !is_rule(line) && unbox(line).is_some()).and_then(unbox) else {
                break;
            };
            joined.push_str(start);
            piece = rest;
        }
        let text =
            if joined.is_empty() { piece.trim_end().into() } else { (joined + piece).trim_end().to_owned().into() };
        Some(Row { text, is_boxed: true, opens_box })
    })
}

impl Row<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    pub fn indent(&self) -> usize {
        self.text.bytes().take_while(|&byte| byte == b' ').count()
    }

    pub fn trimmed(&self) -> &str {
        self.text.trim_start()
    }
}

fn looks_like_a_box(line: &str) -> bool {
    let line = line.trim_end();
    (line.len() >= 20 && is_rule(line)) || (line.starts_with('|') && line.ends_with(" |"))
}

fn is_rule(line: &str) -> bool {
    let line = line.trim();
    line.bytes().all(|byte| byte == b'-' || byte == b'|') && line.contains('-')
}

/// Only the outer bars go: source code and values hold bars too.
fn between_bars(line: &str) -> Option<&str> {
    match line.trim().strip_prefix('|') {
        Some(inner) => Some(inner.strip_suffix('|').unwrap_or(inner)),
        None => line.trim_end().strip_suffix('|').filter(|inner| inner.len() >= NEARLY_FULL_WIDTH),
    }
}

fn without_code_tags(line: &str) -> &str {
    let line = ["<pre>", "<code>", "{code}", "{noformat}"]
        .iter()
        .fold(line, |line, tag| line.strip_prefix(tag).unwrap_or(line));
    ["</pre>", "</code>", "{code}", "{noformat}"].iter().fold(line, |line, tag| line.strip_suffix(tag).unwrap_or(line))
}
