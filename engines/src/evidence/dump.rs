//! Condenses a dump of any size to what explains it.

use std::collections::HashSet;

use abap::dump::{Dump, Frame, Value, Variable};
use abap::statements;

use super::text::{clipped, fenced, first_lines, quoted};
use crate::Briefing;

const SYSTEM_FIELDS: [&str; 5] = ["SY-SUBRC", "SY-TABIX", "SY-INDEX", "SY-DBCNT", "SY-MSG"];
const LINES_AROUND_STOP: usize = 6;
const TOP_FRAMES: usize = 10;
const CALLING_FRAMES: usize = 3;

/// How much of each value is shown.
#[derive(Clone, Copy)]
struct Detail {
    value_bytes: usize,
    table_bytes: usize,
}

const BRIEF: Detail = Detail { value_bytes: 260, table_bytes: 700 };
const FULL: Detail = Detail { value_bytes: 2000, table_bytes: 4000 };

/// Stays below about 14 kB.
pub(super) fn condensed(briefing: &Briefing) -> String {
    let dump = &briefing.dump;
    let mut text = format!("# The dump\n{}", fenced(&header(dump)));
    let mut section = |title: &str, body: String| {
        if !body.is_empty() {
            text += &format!("{title}:\n{}", fenced(&body));
        }
    };
    section("Where it stopped (>), in the dump's own extract", extract(dump));

    let is_suspect = |frame: &Frame| {
        frame.object().is_some_and(|object| briefing.suspects.iter().any(|suspect| suspect.object == object))
    };
    let frames = dump.stack.iter().enumerate().filter(|(at, frame)| *at < TOP_FRAMES || is_suspect(frame));
    section("Call stack, innermost first", first_lines(frames.map(|(_, frame)| frame_line(frame)), 1600));

    section("Variables where it stopped", first_lines(lines(by_relevance(briefing), BRIEF), 4500));
    let callers = dump.stack.iter().skip(usize::from(!dump.variables().is_empty()));
    for frame in callers.filter(|frame| !frame.variables.is_empty() && is_suspect(frame)).take(CALLING_FRAMES) {
        section(&format!("Variables of frame {}", frame.number), first_lines(lines(&frame.variables, BRIEF), 1000));
    }
    text
}

/// The variables of one frame at greater length, all or those whose name contains `name`.
pub(crate) fn variables(frame: &Frame, name: &str, most_bytes: usize) -> String {
    let name = name.to_uppercase();
    let chosen = frame.variables.iter().filter(|variable| variable.name.contains(&name));
    let detail = if name.is_empty() { BRIEF } else { FULL };
    fenced(&format!("{}\n{}", frame_line(frame), first_lines(lines(chosen, detail), most_bytes)))
}

fn header(dump: &Dump) -> String {
    let facts = [
        ("Runtime error", dump.runtime_error.clone(), 60),
        ("Exception", dump.exception.clone(), 60),
        ("Place", Some(dump.place()), 160),
        ("Short text", dump.short_text.clone(), 300),
        ("Error analysis", dump.error_analysis.clone(), 1200),
        ("The dump lacks", Some(dump.missing().join(", ")).filter(|missing| !missing.is_empty()), 200),
    ];
    let facts = facts.into_iter().filter_map(|(name, text, most)| Some(format!("{name}: {}\n", quoted(&text?, most))));
    let pair = |(name, value): &(String, String)| format!("{} = {}", clipped(name, 60), quoted(value, 200));
    let exceptions = dump.exceptions.iter().flat_map(|exception| {
        let attributes = exception.attributes.iter().filter(|(_, value)| !value.trim().is_empty());
        [format!("Exception object {}", exception.class)]
            .into_iter()
            .chain(attributes.map(|a| format!("  {}", pair(a))))
    });
    let telling = dump
        .system_fields
        .iter()
        .filter(|(name, value)| SYSTEM_FIELDS.iter().any(|field| name.starts_with(field)) && !value.trim().is_empty());
    facts.chain([first_lines(exceptions, 1300), first_lines(telling.map(pair), 500)]).collect()
}

fn extract(dump: &Dump) -> String {
    let stop = dump.source.iter().position(|line| line.stop).unwrap_or(0);
    let near = dump.source.iter().skip(stop.saturating_sub(LINES_AROUND_STOP)).take(2 * LINES_AROUND_STOP + 1);
    near.map(|line| format!("{} {}\n", if line.stop { '>' } else { ' ' }, clipped(&line.text, 120))).collect()
}

fn frame_line(frame: &Frame) -> String {
    let owner = frame.global_class().map(|class| class.to_string()).or(frame.program.clone()).unwrap_or_default();
    let local = frame.class.as_ref().filter(|class| **class != owner).map(|class| format!("{class}=>"));
    let procedure = frame.procedure.as_deref().unwrap_or_default();
    let line = frame.line.map(|line| format!(", line {line}")).unwrap_or_default();
    clipped(&format!("{} {owner} {}{procedure}{line}", frame.number, local.unwrap_or_default()), 160)
}

/// First what the failing statement uses or what names a suspect, then what the code around it uses, then the rest.
fn by_relevance(briefing: &Briefing) -> Vec<&Variable> {
    let dump = &briefing.dump;
    let read = |skip: usize| {
        statements(&dump.source.iter().skip(skip).map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n"))
    };
    let (failing, around) = (read(dump.source.iter().position(|line| line.stop).unwrap_or(0)), read(0));
    let mut variables: Vec<&Variable> = dump.variables().iter().collect();
    variables.sort_by_cached_key(|variable| {
        let name = variable.name.trim_start_matches("ME->").split(['-', '[']).next().unwrap_or_default();
        let value = variable.value.to_string();
        let names_suspect = briefing.suspects.iter().any(|suspect| value.contains(suspect.object.name.as_str()));
        let fails = failing.first().is_some_and(|statement| statement.mentions(name));
        (!fails, !names_suspect, !around.iter().any(|statement| statement.mentions(name)))
    });
    variables
}

fn lines<'a>(variables: impl IntoIterator<Item = &'a Variable>, detail: Detail) -> Vec<String> {
    let mut shown = HashSet::new();
    // Names such as `%_DUMMY$$` are the kernel's own.
    let own = variables.into_iter().filter(|variable| !variable.name.starts_with("%_"));
    let lines = own.map(|variable| format!("{} = {}", clipped(&variable.name, 80), value(&variable.value, detail)));
    lines.filter(|line| shown.insert(line.clone())).collect()
}

fn value(value: &Value, detail: Detail) -> String {
    let text = |text: &str| quoted(text, detail.value_bytes);
    match value {
        Value::Text(own) => text(own),
        Value::Number(digits) if digits.chars().all(|c| c.is_ascii_graphic()) => clipped(digits, detail.value_bytes),
        Value::Number(other) => text(other),
        Value::Reference(target) => format!("reference {}", text(target)),
        Value::Structure { .. } => format!("structure {}", text(&value.to_string())),
        Value::NotAssigned => "not assigned".into(),
        Value::Table { lines, rows } => {
            let rows = rows.iter().map(|row| format!("  {}", text(&row.join(";"))));
            format!("table, lines: {lines}\n{}", first_lines(rows, detail.table_bytes)).trim_end().to_owned()
        }
    }
}
