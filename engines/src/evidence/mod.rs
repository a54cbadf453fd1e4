//! Gathers what a developer would look at first, so that a model can usually answer in one call.
//!
//! The parts share [`USUAL_BYTES`]. Only long methods on the stack go beyond that, and each part has a limit of its own,
//! however large the dump and the classes are.

pub(crate) mod dump;
pub(crate) mod excerpt;
pub(crate) mod text;

use std::collections::BTreeSet;

use abap::dump::Dump;
use abap::{Include, Method, Object, ObjectKind, ObjectName, Outline, Sources, Stop};

use self::excerpt::Excerpt;
use self::text::{clipped, fenced, first_lines};
use crate::tools::Tools;
use crate::{Briefing, Interrupted, Workbench};

/// With the playbook, the tools and JSON's escapes, this makes a request of just under 30 kB.
const USUAL_BYTES: usize = 20_000;
const FIRST_SUSPECT_BYTES: usize = 12_000;
const OTHER_OBJECT_BYTES: usize = 2_500;
const OTHER_OBJECTS: usize = 3;
const INTERFACE_BYTES: usize = 2_000;
const TESTS_BYTES: usize = 3_500;
const CHANGE_BYTES: usize = 2_000;

/// The case as a model gets it.
pub(crate) async fn gather(workbench: &dyn Workbench, tools: &mut Tools) -> Result<String, Interrupted> {
    let briefing = workbench.briefing();
    let mut text = introduction(briefing) + &rejections(workbench.rejections()) + &dump::condensed(briefing);
    let mut objects = objects(briefing).into_iter();
    if let Some(first) = objects.next()
        && let Some(sources) = tools.read(workbench, &first).await?
    {
        let outline = Outline::of(&sources);
        let methods = methods_on_stack(&briefing.dump, &first, &sources, &outline);
        let whole_bytes = share(&text, FIRST_SUSPECT_BYTES);
        let code = whole(&first, &sources, whole_bytes);
        text += "\n# Source\n";
        text += &code.unwrap_or_else(|| excerpt(&first, &sources, &outline, &methods, FIRST_SUSPECT_BYTES));
        text += &interface(workbench, tools, &methods).await?;
        if first.kind == ObjectKind::Class {
            text += &format!(
                "\n# Existing tests\n{}",
                tests(&first, &sources, &outline, &methods, share(&text, TESTS_BYTES))
            );
        }
        let change = last_change(workbench, &first, &sources, share(&text, CHANGE_BYTES)).await?;
        text += &format!("\n# Last change\n{change}");
    }
    for object in objects.take(OTHER_OBJECTS) {
        let Some(sources) = tools.read(workbench, &object).await? else { continue };
        let code = code(&briefing.dump, &object, &sources, share(&text, OTHER_OBJECT_BYTES));
        text += &format!("\n# Also involved\n{code}");
    }
    Ok(text)
}

/// What the dump's frames run of this object, as it is now.
pub(crate) fn source(dump: &Dump, object: &Object, sources: &Sources) -> String {
    code(dump, object, sources, FIRST_SUSPECT_BYTES)
}

/// The difference between the active main source and the newest revision that is not the same.
pub(crate) async fn last_change(
    workbench: &dyn Workbench,
    object: &Object,
    sources: &Sources,
    most_bytes: usize,
) -> Result<String, Interrupted> {
    let now = sources.get(Include::Main);
    let Some(before) = workbench.revisions(object).await?.into_iter().find(|revision| revision.source != *now) else {
        return Ok(format!("No earlier revision of {object} is known.\n"));
    };
    let (before, now) = (format!("{}\n", before.source), format!("{now}\n"));
    let diff = similar::TextDiff::from_lines(&before, &now).unified_diff().context_radius(2).to_string();
    Ok(fenced(&first_lines(diff.lines(), most_bytes)))
}

/// The next part gets most of the room that is left, and never less than a third of its limit.
fn share(so_far: &str, limit: usize) -> usize {
    (USUAL_BYTES.saturating_sub(so_far.len()) * 3 / 5).clamp(limit / 3, limit)
}

fn introduction(briefing: &Briefing) -> String {
    let suspects = briefing.suspects.iter().map(|suspect| {
        let kind = suspect.object.kind.in_words();
        let changed = if suspect.changed_since_dump { ", changed after the dump" } else { "" };
        format!("- {} ({kind}{changed})", suspect.object)
    });
    format!(
        "# The case\nName of the new test class: {}\nObjects that you may change, likeliest first:\n{}\n",
        briefing.test_class,
        first_lines(suspects, 800)
    )
}

fn rejections(notes: &[String]) -> String {
    let latest = notes.iter().rev().take(3).map(|note| fenced(&clipped(note, 1000)));
    latest
        .map(|note| format!("The developer turned an earlier fix down. Do better, and heed their note:\n{note}"))
        .collect()
}

/// The suspects, then the customer's other objects on the stack.
fn objects(briefing: &Briefing) -> Vec<Object> {
    let on_stack = briefing.dump.stack.iter().filter_map(|frame| frame.object());
    let callers = on_stack.filter(|object| object.name.as_str().starts_with(['Z', 'Y']));
    let mut listed = BTreeSet::new();
    let all = briefing.suspects.iter().map(|suspect| suspect.object.clone()).chain(callers);
    all.filter(|object| listed.insert(object.clone())).collect()
}

/// Innermost first, each with the line that its frame was at.
fn methods_on_stack<'a>(
    dump: &Dump,
    object: &Object,
    sources: &Sources,
    outline: &'a Outline,
) -> Vec<(&'a Method, Option<u32>)> {
    let mut methods = Vec::new();
    if dump.stopped_in(object)
        && let Some(stop) = Stop::find(dump, sources, outline)
    {
        methods.push((stop.method, stop.statement.map(|at| *stop.method.body[at].lines.start())));
    }
    for frame in dump.stack.iter().filter(|frame| frame.object().as_ref() == Some(object)) {
        let Some(name) = &frame.procedure else { continue };
        let own_class = frame.class.as_deref().and_then(|class| outline.method(class, name));
        let Some(method) = own_class.or_else(|| outline.methods.iter().find(|method| method.name == *name)) else {
            continue;
        };
        // In a global class the dump counts lines from the start of the method.
        let offset =
            if method.include == Include::Main && !object.is_procedural() { method.lines.start() - 1 } else { 0 };
        if !methods.iter().any(|(listed, _)| std::ptr::eq(*listed, method)) {
            methods.push((method, frame.line.map(|line| line.saturating_add(offset))));
        }
    }
    methods
}

fn code(dump: &Dump, object: &Object, sources: &Sources, most_bytes: usize) -> String {
    whole(object, sources, most_bytes).unwrap_or_else(|| {
        let outline = Outline::of(sources);
        excerpt(object, sources, &outline, &methods_on_stack(dump, object, sources, &outline), most_bytes)
    })
}

/// Everything but the tests, if that fits.
fn whole(object: &Object, sources: &Sources, most_bytes: usize) -> Option<String> {
    let mut includes = sources.iter().map(|(include, _)| include).filter(|include| *include != Include::TestClasses);
    let mut whole = Excerpt::new(object, sources, most_bytes);
    includes.all(|include| whole.add_include(include)).then(|| whole.render())
}

fn excerpt(
    object: &Object,
    sources: &Sources,
    outline: &Outline,
    methods: &[(&Method, Option<u32>)],
    most_bytes: usize,
) -> String {
    let mut excerpt = Excerpt::new(object, sources, most_bytes);
    if methods.is_empty() {
        excerpt.add_from(Include::Main, 1);
    }
    excerpt.add_methods(outline, methods);
    excerpt.render()
}

/// The signature and the doc comment of `ZIF_A~RUN` stand in the interface.
async fn interface(
    workbench: &dyn Workbench,
    tools: &mut Tools,
    methods: &[(&Method, Option<u32>)],
) -> Result<String, Interrupted> {
    let implemented = methods.iter().find_map(|(method, _)| {
        let (interface, name) = method.name.split_once('~')?;
        Some((Object { kind: ObjectKind::Interface, name: ObjectName::new(interface).ok()? }, name))
    });
    let Some((interface, method)) = implemented else { return Ok(String::new()) };
    let Some(sources) = tools.read(workbench, &interface).await? else { return Ok(String::new()) };
    let outline = Outline::of(&sources);
    let mut excerpt = Excerpt::new(&interface, &sources, INTERFACE_BYTES);
    excerpt.add_declarations(&outline.definitions.iter().collect::<Vec<_>>(), &BTreeSet::from([method]));
    Ok(excerpt.render())
}

/// All tests or, if that is too much, those that call a method on the stack.
fn tests(
    object: &Object,
    sources: &Sources,
    outline: &Outline,
    methods: &[(&Method, Option<u32>)],
    most_bytes: usize,
) -> String {
    if sources.get(Include::TestClasses).is_empty() {
        return "There are none.\n".into();
    }
    let mut excerpt = Excerpt::new(object, sources, most_bytes);
    if !excerpt.add_include(Include::TestClasses) {
        let calls_one = |test: &Method| {
            test.body.iter().any(|statement| methods.iter().any(|(method, _)| statement.mentions(&method.name)))
        };
        let tests = outline.methods.iter().filter(|test| test.include == Include::TestClasses && calls_one(test));
        let tests: Vec<_> = tests.map(|test| (test, None)).take(3).collect();
        if tests.is_empty() {
            excerpt.add_from(Include::TestClasses, 1);
        }
        excerpt.add_methods(outline, &tests);
    }
    excerpt.render()
}
