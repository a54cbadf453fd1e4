//! Replacing parts of a text.

use std::ops::Range;

/// A part of a text, and what takes its place.
pub type Splice = (Range<usize>, String);

/// The parts must not overlap. Insertions at one place keep their order.
pub fn apply(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(part, _)| part.start);
    let (mut result, mut done) = (String::new(), 0);
    for (part, new) in splices {
        result.extend([&text[done..part.start], &new]);
        done = part.end;
    }
    result + &text[done..]
}

/// Widens a part by the indentation before it and by the comment and line break after it, where nothing else is there.
pub fn whole_lines(text: &str, part: Range<usize>) -> Range<usize> {
    let before = text[..part.start].trim_end_matches([' ', '\t']);
    let after = text[part.end..].split_inclusive('\n').next().unwrap_or_default();
    let stands_alone = (before.is_empty() || before.ends_with('\n'))
        && (after.trim().is_empty() || after.trim_start().starts_with('"'));
    if stands_alone { before.len()..part.end + after.len() } else { part }
}
