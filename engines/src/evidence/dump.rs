//! Condenses a dump of any size to what explains it.

use std::collections::HashSet;

use abap::dump::{Dump, Frame, Value, Variable};
use abap::semantics::{Builtin, Procedure, Program, Type};
use abap::syntax::{Statement, Tree};

use super::text::{clipped, fenced, first_lines, quoted};
use super::types::component_names;
use crate::Briefing;

const SYSTEM_FIELDS: [&str; 5] = ["SY-SUBRC", "SY-TABIX", "SY-INDEX", "SY-DBCNT", "SY-MSG"];
/// What the kernel lists in any frame.
const NOISE: [&str; 7] = ["SY", "SYST", "SY-REPID", "SYST-REPID", "SPACE", "SCREEN", "ABAP_TRUE"];
const LINES_AROUND_STOP: usize = 6;
const TOP_FRAMES: usize = 10;
const CALLING_FRAMES: usize = 3;

/// How much of each value is shown.
#[derive(Clone, Copy)]
struct Verbosity {
    value_bytes: usize,
    table_bytes: usize,
}

const BRIEF: Verbosity = Verbosity { value_bytes: 300, table_bytes: 700 };
const FULL: Verbosity = Verbosity { value_bytes: 2000, table_bytes: 4000 };

/// Stays below about 11 kB.
pub(super) fn condensed(briefing: &Briefing, program: &Program) -> String {
    let dump = &briefing.dump;
    let mut text = format!("# The dump\n{}", fenced(&header(dump)));
    let mut section = |title: &str, body: String| {
        if !body.is_empty() {
            text += &format!("{title}:\n{}", fenced(&body));
        }
    };
    // Where the source is at hand and still the same, one line says which statement is meant.
    let is_shown = program.stop(dump).is_some_and(|stop| !stop.differs && !stop.procedure.is_standard());
    let around = if is_shown { 0 } else { LINES_AROUND_STOP };
    section("Where it stopped (>), in the dump's own extract", first_lines(extract(dump, around), 1000));

    let is_suspect = |frame: &Frame| {
        frame.object().is_some_and(|object| briefing.suspects.iter().any(|suspect| suspect.object == object))
    };
    let frames = dump.stack.iter().enumerate().filter(|(at, frame)| *at < TOP_FRAMES || is_suspect(frame));
    section("Call stack, innermost first", first_lines(frames.map(|(_, frame)| frame_line(frame)), 1000));

    if let Some(top) = dump.stack.first() {
        section("Variables where it stopped", first_lines(lines(program, top, by_relevance(briefing), BRIEF), 3600));
    }
    let callers = dump.stack.iter().skip(usize::from(!dump.variables().is_empty()));
    for frame in callers.filter(|frame| !frame.variables.is_empty() && is_suspect(frame)).take(CALLING_FRAMES) {
        let lines = lines(program, frame, &frame.variables, BRIEF);
        section(&format!("Variables of frame {}", frame.number), first_lines(lines, 700));
    }
    text
}

/// The variables of one frame at greater length, all or those whose name contains `name`.
pub(crate) fn variables(program: &Program, frame: &Frame, name: &str, most_bytes: usize) -> String {
    let name = name.to_uppercase();
    let chosen = frame.variables.iter().filter(|variable| variable.name.contains(&name));
    let detail = if name.is_empty() { BRIEF } else { FULL };
    fenced(&format!("{}\n{}", frame_line(frame), first_lines(lines(program, frame, chosen, detail), most_bytes)))
}

fn header(dump: &Dump) -> String {
    let facts = [
        ("Runtime error", dump.runtime_error.clone(), 60),
        ("Exception", dump.exception.clone(), 60),
        ("Place", Some(dump.place()), 160),
        ("Short text", dump.short_text.clone(), 200),
        ("Error analysis", dump.error_analysis.clone().filter(|text| Some(text) != dump.short_text.as_ref()), 900),
        ("The dump lacks", Some(dump.missing().join(", ")).filter(|missing| !missing.is_empty()), 200),
    ];
    let facts = facts.into_iter().filter_map(|(name, text, most)| Some(format!("{name}: {}", quoted(&text?, most))));
    let pair = |(name, value): &(String, String)| format!("{} = {}", clipped(name, 60), quoted(value, 200));
    let exceptions = dump.exceptions.iter().flat_map(|exception| {
        let attributes = exception.attributes.iter().filter(|(_, value)| !value.trim().is_empty());
        [format!("Exception object {}", exception.class)]
            .into_iter()
            .chain(attributes.map(|a| format!("  {}", pair(a))))
    });
    let telling = dump.system_fields.iter().filter(|(name, value)| {
        SYSTEM_FIELDS.iter().any(|field| name.starts_with(field)) && !value.trim_matches([' ', '0']).is_empty()
    });
    [first_lines(facts, 1900), first_lines(exceptions, 1000), first_lines(telling.map(pair), 400)].concat()
}

fn extract(dump: &Dump, around: usize) -> impl Iterator<Item = String> {
    let stop = dump.source.iter().position(|line| line.stop).unwrap_or(0);
    let near = dump.source.iter().take(stop + around + 1).skip(stop.saturating_sub(around));
    near.map(|line| format!("{} {}", if line.stop { '>' } else { ' ' }, clipped(&line.text, 120)))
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
        Tree::parse(&dump.source.iter().skip(skip).map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n"))
    };
    let (from_stop, around) = (read(dump.source.iter().position(|line| line.stop).unwrap_or(0)), read(0));
    let roots = |statements: &[Statement]| -> HashSet<String> {
        statements.iter().flat_map(Statement::expressions).filter_map(|expr| expr.root()).map(str::to_owned).collect()
    };
    let (failing, around) = (roots(from_stop.statements().get(..1).unwrap_or_default()), roots(around.statements()));
    let mut variables: Vec<&Variable> = dump.variables().iter().collect();
    variables.sort_by_cached_key(|variable| {
        let name = variable.name.trim_start_matches("ME->").split(['-', '[']).next().unwrap_or_default();
        let value = variable.value.to_string();
        let names_suspect = briefing.suspects.iter().any(|suspect| value.contains(suspect.object.name.as_str()));
        (!failing.contains(name), !names_suspect, !around.contains(name))
    });
    variables
}

fn lines<'a>(
    program: &Program,
    frame: &Frame,
    variables: impl IntoIterator<Item = &'a Variable>,
    detail: Verbosity,
) -> Vec<String> {
    let procedure = program.frame(frame).map(|stop| stop.procedure);
    // Names such as `%_DUMMY$$` and `<%_L006>` are the kernel's own.
    let own = variables.into_iter().filter(|own| !own.name.contains("%_") && !NOISE.contains(&own.name.as_str()));
    let line = |Variable { name, value }: &Variable| {
        let ty = procedure.and_then(|procedure| type_of(procedure, name));
        let shown = match frame.hex.get(name).filter(|_| is_raw(value, ty.as_ref())) {
            Some(hex) => {
                let text = quoted(&value.to_string(), detail.value_bytes);
                format!("hex {}, as text {text}", clipped(hex, 2 * detail.value_bytes))
            }
            None => in_words(value, &ty.map(|ty| component_names(&ty)).unwrap_or_default(), detail),
        };
        format!("{} = {shown}", clipped(name, 80))
    };
    let mut shown = HashSet::new();
    own.map(line).filter(|line| shown.insert(line.clone())).collect()
}

/// `name` is as a dump prints it, such as `ME->MS_HEAD-ITEMS[]`.
fn type_of(procedure: Procedure, name: &str) -> Option<Type> {
    let mut path = name.trim_start_matches("ME->").trim_end_matches("[]").split('-');
    let root = procedure.variable(path.next()?)?.ty();
    path.try_fold(root, |ty, component| ty.component(component).cloned())
}

/// A dump prints numbers and bytes alike.
fn is_raw(value: &Value, ty: Option<&Type>) -> bool {
    match ty.and_then(Type::builtin) {
        Some(builtin) => matches!(builtin, Builtin::X | Builtin::Xstring),
        None => !value.to_string().chars().all(|c| c.is_ascii_digit() || ".,-+E: ".contains(c)),
    }
}

fn in_words(value: &Value, components: &[String], detail: Verbosity) -> String {
    let text = |text: &str| quoted(text, detail.value_bytes);
    let of = match components {
        [] => String::new(),
        names => format!(" of {}", clipped(&names.join(";"), detail.value_bytes)),
    };
    match value {
        Value::Text(own) => text(own),
        Value::Number(digits) if digits.chars().all(|c| c.is_ascii_graphic()) => clipped(digits, detail.value_bytes),
        Value::Number(other) => text(other),
        Value::Reference(target) => format!("reference {}", text(target)),
        Value::Structure { .. } => format!("structure{of} {}", text(&value.to_string())),
        Value::NotAssigned => "not assigned".into(),
        Value::Table { lines: 0, .. } => "empty table".into(),
        Value::Table { lines, rows } => {
            let rows = rows.iter().map(|row| format!("  {}", text(&row.join(";"))));
            format!("table{of}, lines: {lines}\n{}", first_lines(rows, detail.table_bytes)).trim_end().to_owned()
        }
    }
}
