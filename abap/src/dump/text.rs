//! Reads a dump that is running text, from the whole long text down to a few pasted rows.

use std::collections::BTreeMap;

use super::chapters::Chapter::{self, *};
use super::chapters::Chapters;
use super::prose::{self, Sentences, StatedStop};
use super::rows::{self, Row};
use super::{Dump, Frame, SourceLine, SyntaxError, exceptions, extract, fields, messages, stack, variables};

const HEADER: &[Chapter] = &[Header, Loose];
/// Without boxes, the rows under a title that is not known fall to the chapter before it.
const OPEN_ENDED: &[Chapter] =
    &[Unknown, Loose, Termination, Analysis, WhatHappened, ShortText, User, Exceptions, Source, SystemFields, Unread];

/// `None` if nothing in the text is particular to a dump.
pub(super) fn read(text: &str) -> Option<Dump> {
    let chapters = Chapters::sort(rows::read(text));
    let header = || chapters.rows(HEADER);
    let sentences =
        Sentences::of(chapters.rows(&[Termination, WhatHappened, Analysis, ShortText, Loose, Unknown, User]));
    let loose = chapters.rows(&[Loose]).filter(|row| !row.is_blank()).flat_map(|row| [row.trimmed(), "\n"]);
    let loose: String = loose.collect();
    let (report, by_layout) = (messages::report(&loose), fields::header_by_layout(header()).unwrap_or_default());

    let stated = stated_stop(&chapters, &sentences);
    let (stack, stack_depth) = frames(&chapters, &stated);
    let stop = complete(stated, stack.first().filter(|_| stack_depth.is_some()));
    let exceptions = exceptions::read(chapters.first(Exceptions));

    let mut dump = Dump {
        runtime_error: fields::find(header(), fields::ERROR, fields::identifier).or(by_layout.error).or(report.error),
        exception: sentences.exception().or_else(|| exceptions.first().map(|outermost| outermost.class.clone())),
        category: fields::find(header(), fields::CATEGORY, fields::text).or(by_layout.category),
        short_text: short_text(&chapters).or(report.short_text.clone()),
        program: stop.program,
        include: stop.include,
        line: stop.line,
        procedure: stop.procedure,
        main_program: sentences.main_program(),
        development_object: fields::find(header(), fields::OBJECT, fields::text),
        user: fields::find(chapters.rows(&[User, Header, Loose]), fields::USER, fields::user)
            .or_else(|| fields::user_after_client(chapters.first(User))),
        release: fields::find(chapters.rows(&[Unread, Unknown, Loose]), fields::RELEASE, |value| value.parse().ok()),
        error_analysis: prose::join(chapters.first(Analysis)),
        syntax_error: [WhatHappened, Analysis]
            .into_iter()
            .find_map(|own| SyntaxError::read(&prose::join(chapters.first(own))?)),
        exceptions,
        source: source(&chapters, stop.line),
        system_fields: system_fields(&chapters),
        stack_depth,
        stack,
    };
    let (running, recognised) = (sentences.running_program(), messages::recognised_error(&loose));
    if !is_evidently_a_dump(&dump, &chapters)
        && running.is_none()
        && recognised.is_none()
        && report.short_text.is_none()
    {
        return None;
    }
    // Any text about ABAP can hold such words, so they count only now.
    dump.runtime_error = dump.runtime_error.or_else(|| messages::mentioned_error(&loose)).or(recognised);
    // Elsewhere such a sentence could be part of a message, whose text must not pass for a compiler's.
    dump.syntax_error =
        dump.syntax_error.filter(|_| dump.runtime_error.as_deref().is_none_or(|error| error == "SYNTAX_ERROR"));
    dump.exception = fields::find(header(), fields::EXCEPTION, fields::identifier)
        .or(by_layout.exception)
        .or(dump.exception)
        .or_else(|| messages::recognised_exception(&loose));
    dump.program = dump
        .program
        .or_else(|| fields::find(header(), fields::PROGRAM, fields::program))
        .or(by_layout.program)
        .or(running)
        .or(report.program)
        .or_else(|| fields::program_by_label(header(), dump.runtime_error.as_deref()));
    let is_unplaced = dump.program.is_none() && dump.line.is_none();
    let error = dump.runtime_error.as_deref().filter(|_| is_unplaced);
    if let Some(stop) = error.and_then(|error| messages::mentioned_stop(&loose, error)) {
        (dump.program, dump.include, dump.line) = (stop.program, stop.include, stop.line);
    }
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
        || [ShortText, WhatHappened, Analysis].into_iter().filter(|chapter| has_chapter(*chapter)).count() > 1
}

/// The position from the termination sentence, or from the labelled rows of the short form.
fn stated_stop(chapters: &Chapters, sentences: &Sentences) -> StatedStop {
    let stop = sentences.stop();
    let untitled: &[Chapter] = &[Loose, ShortText, WhatHappened, Analysis, Unknown];
    let trigger =
        [&[Trigger], &[ExceptionTrigger], untitled].into_iter().find_map(|kinds| fields::trigger(chapters.rows(kinds)));
    let Some(trigger) =
        trigger.filter(|trigger| agree(&stop.include, &trigger.include) && agree(&stop.line, &trigger.line))
    else {
        return stop;
    };
    StatedStop {
        program: stop.program.or(trigger.program),
        procedure: stop.procedure.or(trigger.procedure),
        include: trigger.include,
        line: trigger.line,
    }
}

fn source(chapters: &Chapters, stop_line: Option<u32>) -> Vec<SourceLine> {
    let titled = extract::read(chapters.first(Source), stop_line);
    let others =
        chapters.each().filter(|(chapter, _)| !chapter.has_variables()).map(|(_, rows)| extract::find(rows, stop_line));
    std::iter::once(titled).chain(others).find(|lines| !lines.is_empty()).unwrap_or_default()
}

/// Without a title they follow the source extract, and begin with `SY-SUBRC`.
fn system_fields(chapters: &Chapters) -> Vec<(String, String)> {
    let field = |row: &Row| fields::system_field(&row.text);
    let titled: Vec<_> = chapters.first(SystemFields).iter().filter_map(field).collect();
    if !titled.is_empty() {
        return titled;
    }
    let is_first = |row: &&Row| pattern!(r"^SY-SUBRC[|\s]*[0-9]+$").is_match(row.trimmed());
    let rows = chapters.rows(OPEN_ENDED).filter(|row| !row.is_blank());
    rows.skip_while(|row| !is_first(row)).map_while(field).collect()
}

/// Fills the gaps from the top frame, unless that is elsewhere, as when a program could not be generated.
fn complete(stop: StatedStop, top: Option<&Frame>) -> StatedStop {
    // For a call from outside, the sentence names the program that was called and the line of the one that calls.
    let is_same_line = |top: &Frame| stop.line.is_some() && stop.line == top.line;
    let is_there =
        |top: &&Frame| agree(&stop.include, &top.include) && (agree(&stop.program, &top.program) || is_same_line(top));
    let Some(top) = top.filter(is_there) else {
        return stop;
    };
    StatedStop {
        program: stop.program.or_else(|| top.program.clone()),
        procedure: stop.procedure.or_else(|| top.procedure.clone()),
        include: stop.include.or_else(|| top.include.clone()),
        line: stop.line.or(top.line),
    }
}

/// The frames with their variables, and the number of the top frame if the first one is known to be it.
fn frames(chapters: &Chapters, stop: &StatedStop) -> (Vec<Frame>, Option<u32>) {
    let titled = stack::read(chapters.first(Stack));
    let is_titled = !titled.is_empty();
    let other_rows = || chapters.rows(OPEN_ENDED);
    let listed = if is_titled { titled } else { stack::find(other_rows()) };
    let mut sections = variables::read(chapters.first(Variables));
    let first_section = sections.first().map(|section| section.number);
    if sections.is_empty() {
        sections = variables::read(chapters.first(UntitledVariables));
    }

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
