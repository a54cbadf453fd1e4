//! Sorts rows into chapters: by title where it is known, otherwise by what the chapter holds.

use super::rows::Row;
use super::{fields, titles, variables};

pub(super) struct Chapters<'a>(Vec<(Chapter, Vec<Row<'a>>)>);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Chapter {
    /// Rows under no title: the header of the long text, and what people write around a paste.
    Loose,
    Header,
    ShortText,
    WhatHappened,
    Analysis,
    User,
    Exceptions,
    Termination,
    Trigger,
    /// Where an exception was raised. If nothing else tells, that is where the program stopped.
    ExceptionTrigger,
    Source,
    SystemFields,
    Stack,
    Variables,
    /// These can begin with any frame.
    UntitledVariables,
    /// A box whose title is not in the table.
    Unknown,
    Unread,
}

impl Chapter {
    pub fn has_variables(self) -> bool {
        matches!(self, Self::Variables | Self::UntitledVariables)
    }
}

const LONGEST_TITLE_ROW: usize = 60;

impl<'a> Chapters<'a> {
    /// Stops where a second dump begins, so that two are never mixed.
    pub fn sort(rows: impl Iterator<Item = Row<'a>>) -> Self {
        let mut closed = Vec::new();
        let (mut chapter, mut content) = (Chapter::Loose, Vec::new());
        let (mut first_error, mut has_stopped) = (None, false);
        for row in rows {
            if let Some(error) = fields::error_in_header(&row).filter(|_| !chapter.has_variables() || row.indent() == 0)
            {
                if first_error.as_ref().is_some_and(|first| *first != error || has_stopped) {
                    break;
                }
                first_error = Some(error);
            }
            let is_fence = !row.is_boxed && row.trimmed().starts_with("```");
            let next = if is_fence {
                (!content.is_empty()).then_some(Chapter::Loose)
            } else {
                let opens_unknown_box = row.is_boxed && row.opens_box;
                title(&row, chapter).or(opens_unknown_box.then_some(Chapter::Unknown))
            };
            // Pastes come without a title, or with one that is not known. This row is part of what it opens.
            if next.is_none() && !chapter.has_variables() && variables::frame_heading(&row).is_some() {
                closed
                    .push((std::mem::replace(&mut chapter, Chapter::UntitledVariables), std::mem::take(&mut content)));
            }
            if let Some(next) = next {
                closed.push((std::mem::replace(&mut chapter, next), std::mem::take(&mut content)));
            } else if !(is_fence || (content.is_empty() && row.is_blank())) {
                has_stopped |= matches!(chapter, Chapter::Termination | Chapter::Stack);
                content.push(row);
            }
        }
        closed.push((chapter, content));
        // A table of contents repeats every title with nothing under it.
        closed.retain(|(_, rows)| !rows.is_empty());
        for (chapter, rows) in closed.iter_mut().filter(|(chapter, _)| *chapter == Chapter::Unknown) {
            *chapter = recognise(rows);
        }
        Self(closed).with_opening_boxes()
    }

    /// In a language whose titles are not known, the order tells: under the header come the short text and what
    /// happened. The analysis has no fixed place.
    fn with_opening_boxes(mut self) -> Self {
        if let [(Chapter::Loose, header), (first @ Chapter::Unknown, _), (second @ Chapter::Unknown, _), ..] =
            &mut self.0[..]
            && fields::header_by_layout(header.iter()).is_some()
        {
            (*first, *second) = (Chapter::ShortText, Chapter::WhatHappened);
        }
        self
    }

    /// The rows of the first chapter of this kind.
    pub fn first(&self, wanted: Chapter) -> &[Row<'a>] {
        self.0.iter().find(|(chapter, _)| *chapter == wanted).map_or(&[], |(_, rows)| rows)
    }

    pub fn each(&self) -> impl Iterator<Item = (Chapter, &[Row<'a>])> {
        self.0.iter().map(|(chapter, rows)| (*chapter, &rows[..]))
    }

    /// The rows of all chapters of these kinds, kind by kind.
    pub fn rows(&self, wanted: &[Chapter]) -> impl Iterator<Item = &Row<'a>> + Clone {
        let of_kind = |kind| self.0.iter().filter(move |(chapter, _)| chapter == kind);
        wanted.iter().flat_map(of_kind).flat_map(|(_, rows)| rows)
    }
}

fn title(row: &Row, current: Chapter) -> Option<Chapter> {
    let text = row.trimmed();
    let could_be_variable = current.has_variables() && (row.indent() >= 4 || !text.contains(char::is_lowercase));
    let could_be_code =
        text.starts_with('"') || text.ends_with('.') || (current == Chapter::Source && text.starts_with("* "));
    if text.is_empty() || text.len() > LONGEST_TITLE_ROW || (row.is_boxed && row.indent() > 0) {
        return None;
    }
    if could_be_variable || could_be_code || text.starts_with('(') || text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    titles::chapter(text)
}

/// The chapters that are tables look the same in every language, and names are not translated.
fn recognise(rows: &[Row]) -> Chapter {
    let has = |is_typical: fn(&Row) -> bool| rows.iter().any(is_typical);
    if has(|row| row.text.starts_with(">>>>>|")) {
        Chapter::Source
    } else if has(|row| row.text.starts_with("SY-SUBRC|")) {
        Chapter::SystemFields
    } else if has(|row| pattern!(r"^1 +(/\w+/)?[YZ]?CX_\w+$").is_match(row.trimmed())) {
        Chapter::Exceptions
    } else if fields::user_after_client(rows).is_some() {
        Chapter::User
    } else {
        Chapter::Unknown
    }
}
