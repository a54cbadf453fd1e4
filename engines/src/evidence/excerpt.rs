//! Lines chosen from the sources of a few objects, up to a size.
//!
//! Lines are shown exactly as they are and without numbers, because an edit must quote them.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use abap::{Include, Object};

use super::text::{fenced, size};

pub(super) struct Excerpt<'a> {
    /// In the order in which they got their first line.
    parts: Vec<ExcerptPart<'a>>,
    pub bytes_left: usize,
}

/// One include of one object.
#[derive(Clone, Copy)]
pub(super) struct IncludeText<'a> {
    pub object: &'a Object,
    pub include: Include,
    pub source: &'a str,
}

struct ExcerptPart<'a> {
    text: IncludeText<'a>,
    lines: Vec<&'a str>,
    chosen: BTreeSet<u32>,
}

const LONGEST_COMMENT: u32 = 25;
/// What the heading and the fences of a part take.
const HEADING_BYTES: usize = 110;
/// What the notice of a gap takes. A gap that takes less is filled instead.
const GAP_BYTES: usize = 32;

impl<'a> Excerpt<'a> {
    pub fn new(most_bytes: usize) -> Self {
        Self { parts: Vec::new(), bytes_left: most_bytes }
    }

    /// Adds all of these lines or, if they do not fit, none.
    pub fn add(&mut self, text: IncludeText<'a>, lines: RangeInclusive<u32>) -> bool {
        let bytes_left = self.bytes_left;
        let part = self.part(text);
        let last = (*lines.end()).min(part.lines.len() as u32);
        let new: Vec<u32> = ((*lines.start()).max(1)..=last).filter(|number| !part.chosen.contains(number)).collect();
        let (Some(first), Some(last)) = (new.first(), new.last()) else { return true };
        let touches = part.chosen.range(first - 1..=last + 1).next().is_some();
        let framing = usize::from(part.chosen.is_empty()) * HEADING_BYTES + usize::from(!touches) * GAP_BYTES;
        let Some(left) = bytes_left.checked_sub(framing + part.size(new.iter().copied())) else { return false };
        part.chosen.extend(new);
        self.bytes_left = left;
        true
    }

    /// Like [`Self::add`], and with the comment above the lines if that fits too.
    pub fn add_commented(&mut self, text: IncludeText<'a>, lines: RangeInclusive<u32>) -> bool {
        let part = self.part(text);
        let is_comment = |line: &str| line.starts_with('*') || line.trim_start().starts_with('"');
        let above = (lines.start().saturating_sub(LONGEST_COMMENT).max(1)..*lines.start()).rev();
        let first = above.take_while(|&number| part.line(number).is_some_and(is_comment)).last();
        self.add(text, first.unwrap_or(*lines.start())..=*lines.end()) || self.add(text, lines)
    }

    /// Adds as many of these lines as fit, from the first on. Gives the first that did not.
    pub fn add_from(&mut self, text: IncludeText<'a>, lines: RangeInclusive<u32>) -> Option<u32> {
        let last = (*lines.end()).min(self.part(text).lines.len() as u32);
        (*lines.start()..=last).find(|&number| !self.add(text, number..=number))
    }

    /// Adds the lines if they fit. Otherwise it adds the first, and as many as fit around `middle`.
    pub fn add_around(&mut self, text: IncludeText<'a>, lines: RangeInclusive<u32>, middle: u32) {
        let (first, last) = (*lines.start(), *lines.end());
        if self.add_commented(text, lines) {
            return;
        }
        let middle = middle.clamp(first, last);
        if self.add(text, middle..=middle) && self.add(text, first..=first) {
            // What leads up to a failure says more than what follows it.
            let around = |reach: u32| middle.saturating_sub(3 * reach).max(first)..=(middle + reach).min(last);
            (1..=last - first).all(|reach| self.add(text, around(reach)));
        }
    }

    /// Lets `add` use no more than `most_bytes` of what is left.
    pub fn within<T>(&mut self, most_bytes: usize, add: impl FnOnce(&mut Self) -> T) -> T {
        let reserve = self.bytes_left.saturating_sub(most_bytes);
        self.bytes_left -= reserve;
        let result = add(self);
        self.bytes_left += reserve;
        result
    }

    pub fn shows(&self, text: IncludeText, line: u32) -> bool {
        self.parts.iter().any(|part| part.is(text) && part.chosen.contains(&line))
    }

    pub fn objects(&self) -> impl Iterator<Item = &'a Object> {
        self.parts.iter().filter(|part| !part.chosen.is_empty()).map(|part| part.text.object)
    }

    /// One block for each include, with a notice for each gap in it.
    pub fn render(&self) -> String {
        self.parts.iter().filter_map(ExcerptPart::render).collect()
    }

    fn part(&mut self, text: IncludeText<'a>) -> &mut ExcerptPart<'a> {
        let at = self.parts.iter().position(|part| part.is(text)).unwrap_or_else(|| {
            self.parts.push(ExcerptPart { text, lines: text.source.lines().collect(), chosen: BTreeSet::new() });
            self.parts.len() - 1
        });
        &mut self.parts[at]
    }
}

impl<'a> ExcerptPart<'a> {
    fn is(&self, text: IncludeText) -> bool {
        (self.text.object, self.text.include) == (text.object, text.include)
    }

    fn line(&self, number: u32) -> Option<&'a str> {
        self.lines.get((number as usize).checked_sub(1)?).copied()
    }

    fn size(&self, numbers: impl Iterator<Item = u32>) -> usize {
        numbers.filter_map(|number| self.line(number)).map(|line| size(line) + size("\n")).sum()
    }

    fn render(&self) -> Option<String> {
        let (first, last) = (*self.chosen.first()?, *self.chosen.last()?);
        let (mut shown, mut next) = (String::new(), first);
        for &number in &self.chosen {
            if self.size(next..number) > GAP_BYTES {
                shown += &format!("[lines {next}-{} left out]\n", number - 1);
                next = number;
            }
            shown.extend((next..=number).filter_map(|number| self.line(number)).flat_map(|line| [line, "\n"]));
            next = number + 1;
        }
        let IncludeText { object, include, .. } = self.text;
        Some(format!("{object}, {include}, lines {first}-{last} of {}:\n{}", self.lines.len(), fenced(&shown)))
    }
}
