//! Changes to one text, collected first and made at once.

use std::ops::Range;

#[derive(Default)]
pub(super) struct Splices(Vec<(Range<usize>, String)>);

/// SAP takes lines of 255 characters.
const LONGEST_LINE: usize = 240;

impl Splices {
    /// Insertions at one place keep their order.
    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.0.push((at..at, text.into()));
    }

    /// Whatever else is changed within these bytes is dropped. Of two changes to the same bytes, the first counts.
    pub fn replace(&mut self, bytes: Range<usize>, text: impl Into<String>) {
        self.0.push((bytes, text.into()));
    }

    pub fn sorted(mut self) -> Self {
        self.0.sort_by_key(|(bytes, _)| (bytes.start, !bytes.is_empty(), std::cmp::Reverse(bytes.end)));
        self
    }

    /// That part of the source with its changes. They must be sorted. Lines keep their numbers wherever they fit.
    pub fn apply(&self, source: &str, part: Range<usize>) -> String {
        let (mut text, mut copied) = (String::new(), part.start);
        let first = self.0.partition_point(|(bytes, _)| bytes.start < part.start);
        for (bytes, new) in self.0[first..].iter().take_while(|(bytes, _)| bytes.start < part.end) {
            if bytes.start < copied {
                continue;
            }
            text += &source[copied..bytes.start];
            copied = bytes.end;
            let before = text.len() - text.rfind('\n').map_or(0, |end| end + 1);
            let after = source[copied..].find('\n').unwrap_or(source.len() - copied);
            let is_too_long =
                new.len() > bytes.len() + 20 && new.contains(' ') && before + new.len() + after > LONGEST_LINE;
            let edge = if is_too_long { "\n " } else { "" };
            text.extend([edge, new, edge]);
        }
        text + source.get(copied..part.end).unwrap_or_default()
    }
}
