//! ADT's `/unformatted` table. Its rows are `|label|ID|value`, and the two-letter id is the same in every language.

use super::{Dump, ExceptionObject, Frame, Value, exceptions, fields, names, paste, stack, value};

/// The runtime error is in one of this many first rows.
const ERROR_WITHIN: usize = 3;

/// `None` unless the table starts with a runtime error or holds a stack entry. Other tables can have a column of two
/// letters as well.
pub(super) fn read(text: &str) -> Option<Dump> {
    let mut rows: Vec<(&str, &str)> = paste::without_cut_row(text).lines().filter_map(id_and_value).collect();
    // A later runtime error opens a second dump.
    if let Some(second) = rows.iter().skip(ERROR_WITHIN).position(|(id, _)| *id == "FC") {
        rows.truncate(ERROR_WITHIN + second);
    }
    let all = |wanted| rows.iter().filter(move |(id, _)| *id == wanted).map(|(_, value)| *value);
    let first = |id| all(id).next();
    let runtime_error = first("FC").and_then(names::identifier);
    let mut stack: Vec<Frame> = rows.chunk_by(|_, (id, _)| *id != "ES").filter_map(frame).collect();
    if runtime_error.is_none() && stack.is_empty() {
        return None;
    }
    // Without a row of the header, the text may begin anywhere in the stack.
    let has_top = ["FC", "AP", "AI", "AL"].into_iter().any(|id| first(id).is_some());
    if let Some(frame) = stack.first_mut().filter(|_| !has_top) {
        frame.forget_variables();
    }
    Some(Dump {
        runtime_error,
        exception: first("XC").and_then(names::identifier),
        program: first("AP").and_then(names::name),
        include: first("AI").and_then(names::name),
        line: first("AL").and_then(names::line),
        procedure: first("EV").and_then(|name| names::class_and_procedure(name).1),
        main_program: first("AM").and_then(names::name),
        user: first("US").and_then(user),
        exceptions: chain(all("XA")),
        system_fields: all("SY").filter_map(fields::system_field).collect(),
        stack_depth: stack.first().filter(|_| has_top).map(|top| top.number),
        stack,
        ..Dump::default()
    })
}

fn id_and_value(line: &str) -> Option<(&str, &str)> {
    let (_label, rest) = line.trim_start().strip_prefix('|')?.split_once('|')?;
    let (id, value) = rest.split_once('|')?;
    let value = value.trim_end();
    (id.len() == 2).then_some((id, value.strip_suffix(" |").unwrap_or(value).trim_end()))
}

/// The client takes three characters, the user the next twelve.
fn user(value: &str) -> Option<String> {
    let padded: String = value.chars().skip(3).take(12).collect();
    names::name(padded.split(' ').next()?)
}

/// A stack entry and the variable rows that follow it.
fn frame(rows: &[(&str, &str)]) -> Option<Frame> {
    let [("ES", entry), rest @ ..] = rows else { return None };
    let columns =
        pattern!(r"^\s*([0-9]+)(\S+)\s+(\S+)\s+([0-9]+)(METHOD|FORM|FUNCTION|EVENT|MODULE *\([A-Z]+\))\s*(\S*)");
    let (_, [number, program, include, line, kind, name]) = columns.captures(entry)?.extract();
    let (class, procedure) = names::class_and_procedure(name);
    let mut frame = Frame {
        number: names::line(number)?,
        kind: Some(stack::kind(kind)),
        program: names::name(program),
        include: names::name(include),
        line: names::line(line),
        class,
        procedure,
        ..Frame::default()
    };
    rest.chunk_by(|_, (id, _)| *id != "N0").for_each(|rows| add_variable(&mut frame, rows));
    Some(frame)
}

/// The value rows are those of the long text, less the memory row. The control block ends a variable.
fn add_variable(frame: &mut Frame, rows: &[(&str, &str)]) {
    let [("N0", name), rest @ ..] = rows else { return };
    let Some(end) = rest.iter().position(|(id, _)| *id == "Z0") else { return };
    let shown: Vec<_> = rest[..end].iter().filter(|(id, _)| matches!(*id, "V0" | "X0" | "TH")).collect();
    let groups = shown.chunk_by(|_, (id, _)| *id != "V0");
    let mut groups = groups.map(|group| group.iter().map(|(_, text)| *text).collect::<Vec<_>>());
    let Some(first) = groups.next() else { return };
    value::add(frame, name.trim(), &first);
    if let Some(Value::Table { rows, .. }) = frame.variables.last_mut().map(|variable| &mut variable.value) {
        rows.extend(groups.filter_map(|line| value::table_line(&line)));
    }
}

fn chain<'a>(rows: impl Iterator<Item = &'a str>) -> Vec<ExceptionObject> {
    let mut chain: Vec<ExceptionObject> = Vec::new();
    for (name, value) in rows.map(exceptions::attribute) {
        let label = match name.as_str() {
            "&YC" => {
                chain.push(ExceptionObject { class: value, attributes: Vec::new() });
                continue;
            }
            "&YP" => "(Program)",
            "&YI" => "(Include)",
            "&YL" => "(Row)",
            own => own,
        };
        if let Some(object) = chain.last_mut() {
            object.attributes.push((label.to_owned(), value));
        }
    }
    chain
}
