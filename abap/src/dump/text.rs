//! Reads a dump that is running text, from the whole long text down to a few pasted rows.

use std::collections::BTreeMap;

use super::chapters::Chapter::{self, *};
use super::chapters::Chapters;
use super::prose::{self, Sentences, Stop};
use super::rows::{self, Row};
use super::{Dump, Frame, exceptions, extract, fields, names, stack, variables};

const HEADER: &[Chapter] = &[Header, Loose];

/// `None` if nothing in the text is particular to a dump.
pub(super) fn read(text: &str) -> Option<Dump> {
    let chapters = Chapters::sort(rows::read(text));
    let header = || chapters.rows(HEADER);
    let sentences = Sentences::of(chapters.rows(&[Termination, WhatHappened, Analysis, ShortText, Loose, Unknown]));
    let loose = chapters.rows(&[Loose]).flat_map(|row| [row.trimmed(), " "]).collect::<String>();

    let stated = stated_stop(&chapters, &sentences);
    let (stack, stack_depth) = frames(&chapters, &stated);
    let stop = complete(stated, stack.first().filter(|_| stack_depth.is_some()));
    let exceptions = exceptions::read(chapters.first(Exceptions));

    let mut dump = Dump {
        runtime_error: fields::find(header(), fields::ERROR, fields::identifier)
            .or_else(|| prose::reported_error(&loose)),
        exception: sentences.exception().or_else(|| exceptions.first().map(|outermost| outermost.class.clone())),
        category: fields::find(header(), fields::CATEGORY, fields::text),
        short_text: short_text(&chapters),
        program: stop.program,
        include: stop.include,
        line: stop.line,
        procedure: stop.procedure,
        main_program: sentences.main_program(),
        development_object: fields::find(header(), fields::OBJECT, fields::text),
        user: fields::find(chapters.rows(&[User, Header, Loose]), fields::USER, fields::user),
        error_analysis: prose::join(chapters.first(Analysis)),
        exceptions,
        source: extract::read(chapters.first(Source), stop.line),
        system_fields: chapters.first(SystemFields).iter().filter_map(|row| fields::system_field(&row.text)).collect(),
        stack_depth,
        stack,
    };
    if !is_evidently_a_dump(&dump, &chapters) {
        return None;
    }
    // Any text about ABAP can hold such words, so they count only now.
    dump.runtime_error = dump.runtime_error.or_else(|| prose::mentioned_error(&loose));
    dump.exception = fields::find(header(), fields::EXCEPTION, fields::identifier).or(dump.exception);
    dump.program = dump
        .program
        .or_else(|| fields::find(header(), fields::PROGRAM, fields::program))
        .or_else(|| sentences.running_program());
    Some(dump)
}

fn is_evidently_a_dump(dump: &Dump, chapters: &Chapters) -> bool {
    let has_chapter = |chapter| !chapters.first(chapter).is_empty();
    dump.runtime_error.is_some()
        || dump.exception.is_some()
        || dump.program.is_some()
        || dump.line.is_some()
        || dump.source.iter().any(|line| line.stop)
        || dump.stack.iter().any(|frame| frame.kind.is_some() || frame.line.is_some())
        // Bug report templates ask "What happened?" too.
        || (has_chapter(WhatHappened) && (has_chapter(ShortText) || has_chapter(Analysis)))
}

/// The position from the termination sentence, or from the labelled rows of the short form.
fn stated_stop(chapters: &Chapters, sentences: &Sentences) -> Stop {
    let (stop, trigger) = (sentences.stop(), || chapters.first(Trigger).iter());
    Stop {
        program: stop.program.or_else(|| fields::find(trigger(), fields::PROGRAM, names::program)),
        procedure: stop.procedure.or_else(|| fields::find(trigger(), fields::PROCEDURE, names::name)),
        include: stop.include.or_else(|| fields::find(trigger(), fields::INCLUDE, names::program)),
        line: stop.line.or_else(|| fields::find(trigger(), fields::LINE, names::line)),
    }
}

/// Fills the gaps from the top frame, unless that is elsewhere, as when a program could not be generated.
fn complete(stop: Stop, top: Option<&Frame>) -> Stop {
    let Some(top) = top.filter(|top| agree(&stop.program, &top.program) && agree(&stop.include, &top.include)) else {
        return stop;
    };
    Stop {
        program: stop.program.or_else(|| top.program.clone()),
        procedure: stop.procedure.or_else(|| top.procedure.clone()),
        include: stop.include.or_else(|| top.include.clone()),
        line: stop.line.or(top.line),
    }
}

/// The frames with their variables, and the number of the top frame if the first one is known to be it.
fn frames(chapters: &Chapters, stop: &Stop) -> (Vec<Frame>, Option<u32>) {
    let titled = stack::read(chapters.first(Stack));
    let is_titled = !titled.is_empty();
    let other_rows = || chapters.rows(&[Unknown, Loose, Termination, Analysis]);
    let listed = if is_titled { titled } else { stack::find(other_rows()) };
    let sections = variables::read(chapters.first(Variables));
    let first_section = sections.first().map(|section| section.number);

    let mut by_number: BTreeMap<u32, Frame> = listed.into_iter().map(|frame| (frame.number, frame)).collect();
    for section in sections {
        let frame = by_number.entry(section.number).or_insert(Frame { number: section.number, ..Frame::default() });
        frame.kind = frame.kind.take().or(section.kind);
        frame.class = frame.class.take().or(section.class);
        frame.procedure = frame.procedure.take().or(section.procedure);
        frame.variables.extend(section.variables);
        frame.hex.extend(section.hex);
        frame.table_ids.extend(section.table_ids);
    }
    let mut frames: Vec<Frame> = by_number.into_values().rev().collect();

    // Rows without their title can be an excerpt from further down, and a paste can lose the rows under the title.
    let is_top = |first: &&Frame| match (&stop.procedure, &first.procedure) {
        _ if is_titled => agree(&stop.procedure, &first.procedure) || agree(&stop.line, &first.line),
        (Some(stated), Some(listed)) => stated == listed,
        _ => first_section == Some(first.number) || stack::is_introduced(other_rows()),
    };
    let depth = frames.first().filter(is_top).map(|top| top.number);
    if let Some(first) = frames.first_mut().filter(|_| depth.is_none()) {
        // They would pass for the variables of the frame that stopped.
        first.forget_variables();
    }
    (frames, depth)
}

fn short_text(chapters: &Chapters) -> Option<String> {
    let first_paragraph = chapters.first(ShortText).split(Row::is_blank).next();
    let chapter = first_paragraph.and_then(prose::join).map(|text| text.replace('\n', " "));
    chapter.or_else(|| fields::find(chapters.rows(HEADER), fields::SHORT_TEXT, fields::text))
}

/// What only one side knows is no contradiction.
fn agree<T: PartialEq>(one: &Option<T>, other: &Option<T>) -> bool {
    one.is_none() || other.is_none() || one == other
}
