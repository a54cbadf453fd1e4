//! Source as numbered, coloured lines: a change with its surroundings, or a whole text.

use std::time::Duration;

use serde::Serialize;
use similar::{Algorithm, ChangeTag, TextDiff};

use crate::highlight::{Language, Piece};
use crate::{ExtractLine, FileDiff};

/// How many unchanged lines stand around a changed or failing one.
const CONTEXT: usize = 3;

#[derive(Debug, Default, Serialize)]
pub struct Listing<'a> {
    file: &'a str,
    added: usize,
    removed: usize,
    lines: Vec<Line<'a>>,
}

#[derive(Debug, Default, Serialize)]
struct Line<'a> {
    kind: Kind,
    /// In the old text. An added line has none.
    number: Option<usize>,
    failing: bool,
    /// Whether the failing statement ends here.
    flagged: bool,
    pieces: Vec<Piece<'a>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    #[default]
    Kept,
    Added,
    Removed,
    /// Unchanged lines that are left out.
    Gap,
}

impl<'a> Listing<'a> {
    /// The failing statement is shown even where the change is far from it.
    pub fn of_change(change: &'a FileDiff) -> Self {
        let (old, new): (Vec<&str>, Vec<&str>) = (change.old.lines().collect(), change.new.lines().collect());
        // Past the time limit the diff is longer than need be, and still right.
        let diff =
            TextDiff::configure().algorithm(Algorithm::Myers).timeout(Duration::from_secs(1)).diff_slices(&old, &new);
        let all: Vec<_> =
            diff.iter_all_changes().map(|line| (line.tag(), line.old_index(), line.new_index())).collect();
        let is_failing =
            |at: Option<usize>| at.zip(change.failing.as_ref()).is_some_and(|(at, lines)| lines.contains(&(at + 1)));

        let mut listing = Self { file: &change.file, ..Self::default() };
        let mut last_shown = None;
        for (place, &(tag, in_old, in_new)) in all.iter().enumerate() {
            let around = &all[place.saturating_sub(CONTEXT)..all.len().min(place + CONTEXT + 1)];
            if !around.iter().any(|&(tag, in_old, _)| tag != ChangeTag::Equal || is_failing(in_old)) {
                continue;
            }
            if last_shown.replace(place).is_some_and(|last| last + 1 < place) {
                listing.lines.push(Line { kind: Kind::Gap, ..Line::default() });
            }
            let kind = match tag {
                ChangeTag::Equal => Kind::Kept,
                ChangeTag::Insert => Kind::Added,
                ChangeTag::Delete => Kind::Removed,
            };
            listing.added += usize::from(kind == Kind::Added);
            listing.removed += usize::from(kind == Kind::Removed);
            let text = in_old.map(|at| old[at]).or(in_new.map(|at| new[at])).unwrap_or_default();
            let (number, failing) = (in_old.map(|at| at + 1), is_failing(in_old));
            let pieces = Language::of_file(&change.file).pieces(text);
            listing.lines.push(Line { kind, number, failing, flagged: failing && !is_failing(number), pieces });
        }
        listing
    }

    pub fn of_text(file: &'a str, text: &'a str) -> Self {
        let language = Language::of_file(file);
        let line = |(number, text)| Line { number: Some(number), pieces: language.pieces(text), ..Line::default() };
        Self { file, lines: (1..).zip(text.lines()).map(line).collect(), ..Self::default() }
    }

    pub fn of_extract(extract: &'a [ExtractLine]) -> Self {
        let line = |&ExtractLine { number, ref text, failing }| Line {
            kind: Kind::Kept,
            number: Some(number),
            failing,
            flagged: failing,
            pieces: Language::Abap.pieces(text),
        };
        Self { lines: extract.iter().map(line).collect(), ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_shown_with_the_failing_statement_however_far_that_is() {
        let old: String = (1..=30).map(|number| format!("line{number}\n")).collect();
        let new = old.replace("line2\n", "guard\n");
        let change = FileDiff { file: "a.clas.abap".into(), old, new, failing: Some(20..=21) };
        let listing = Listing::of_change(&change);
        let sketch = listing.lines.iter().map(|line| match (line.kind, line.number) {
            (Kind::Gap, _) => "…".to_owned(),
            (Kind::Removed, Some(number)) => format!("-{number}"),
            (_, Some(number)) => {
                format!("{number}{}", "!".repeat(usize::from(line.failing) + usize::from(line.flagged)))
            }
            (_, None) => format!("+{}", line.pieces[0].text),
        });
        assert_eq!(sketch.collect::<Vec<_>>().join(" "), "1 -2 +guard 3 4 5 … 17 18 19 20! 21!! 22 23 24");
        assert_eq!((listing.added, listing.removed), (1, 1));
    }
}
