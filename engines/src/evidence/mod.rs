//! Gathers what a developer would look at first, so that a model can usually answer in one call.
//!
//! Each part has a limit, however large the dump and the classes are. With the playbook and the tools they come to less
//! than 40 kB.

mod code;
pub(crate) mod dump;
mod excerpt;
pub(crate) mod reading;
mod source;
pub(crate) mod text;
mod types;

use abap::semantics::{Program, Slice, Stop, trace};
use abap::{Include, Object, ObjectKind, Release, Sources};

use self::text::{clipped, fenced, first_lines, size};
use crate::tools::Tools;
use crate::{Briefing, Interrupted, Workbench};

/// The source gets what the other parts leave of this.
const CASE_BYTES: usize = 28_000;
const MOST_SOURCE_BYTES: usize = 17_000;
const CHANGED_SOURCE_BYTES: usize = 9_000;
const TESTS_BYTES: usize = 3_000;
const SLICE_BYTES: usize = 1_200;
const CHANGE_BYTES: usize = 1_500;
const NOTE_BYTES: usize = 600;
const MOST_SUSPECTS: usize = 4;

/// The case as a model gets it.
pub(crate) async fn gather(workbench: &dyn Workbench, tools: &mut Tools) -> Result<String, Interrupted> {
    let (briefing, program) = (workbench.briefing(), workbench.program().await?);
    let mut suspects = Vec::new();
    for suspect in briefing.suspects.iter().take(MOST_SUSPECTS) {
        suspects.extend(tools.read(workbench, &suspect.object).await?.map(|sources| (&suspect.object, sources)));
    }
    let (stack, slice) = (own_stack(&program, briefing), trace(&program, &briefing.dump));
    let mut before =
        introduction(briefing) + &rejections(workbench.rejections()) + &dump::condensed(briefing, &program);
    before.extend(slice.as_ref().map(|slice| section("Where the bad value may come from", way_back(slice))));
    let mut after = String::new();
    if let Some((object, sources)) = suspects.first() {
        if object.kind == ObjectKind::Class {
            after += &section("Existing tests", source::of_tests(&program, object, &stack, TESTS_BYTES));
        }
        after += &section("Last change", last_change(workbench, object, sources, CHANGE_BYTES).await?);
    }
    let bytes = CASE_BYTES.saturating_sub(size(&before) + size(&after) + types::MOST_BYTES).min(MOST_SOURCE_BYTES);
    let excerpt = source::of_case(&stack, slice.as_ref(), &suspects, bytes);
    for object in excerpt.objects() {
        program.sources(object).into_iter().for_each(|sources| tools.remember(object, sources));
    }
    let types = types::describe(&program, &briefing.dump, &stack, &excerpt);
    Ok([before, section("Source", excerpt.render()), section("Types", types), after].concat())
}

/// What the dump's frames run of this object, as it is now.
pub(crate) fn changed_source(briefing: &Briefing, object: &Object, sources: Sources) -> String {
    let program = Program::of(object, &sources);
    source::of_case(&own_stack(&program, briefing), None, &[(object, sources)], CHANGED_SOURCE_BYTES).render()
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

/// The frames in the customer's code, innermost first. A procedure that calls itself counts once.
fn own_stack<'p>(program: &'p Program, briefing: &Briefing) -> Vec<Stop<'p>> {
    let all = program.stop(&briefing.dump).into_iter().chain(program.stack(&briefing.dump).into_iter().flatten());
    let mut listed = std::collections::HashSet::new();
    all.filter(|stop| !stop.procedure.is_standard() && listed.insert(stop.procedure)).collect()
}

/// The slice comes from reading the code, not from running it, so a model must still judge it.
fn way_back(slice: &Slice) -> String {
    let steps = slice.steps.iter().map(|step| {
        let procedure = step.place.procedure().map_or(step.place.object().to_string(), |procedure| procedure.title());
        clipped(&format!("{procedure}: `{}` {}", step.place.text(), step.why), 240)
    });
    fenced(&format!("{}\n{}", clipped(&slice.cause, 600), first_lines(steps, SLICE_BYTES)))
}

fn section(title: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("\n# {title}\n{body}") }
}

fn introduction(briefing: &Briefing) -> String {
    let suspects = briefing.suspects.iter().map(|suspect| {
        let kind = suspect.object.kind.in_words();
        let changed = if suspect.changed_since_dump { ", changed after the dump" } else { "" };
        format!("- {} ({kind}{changed})", suspect.object)
    });
    format!(
        "# The case\n{}Name of the new test class: {}\nObjects in the allowed packages that the dump points at, likeliest \
         first:\n{}\n",
        briefing.dump.release.map(about_release).unwrap_or_default(),
        briefing.test_class,
        first_lines(suspects, 500)
    )
}

fn about_release(release: Release) -> String {
    match &release.lacks()[..] {
        [] => format!("SAP release: {release}\n"),
        newer => {
            format!("SAP release: {release}. Fix and tests must keep to it. It does not have: {}.\n", newer.join(", "))
        }
    }
}

/// The latest note is the one that counts most.
fn rejections(notes: &[String]) -> String {
    let latest =
        notes.iter().rev().zip([2 * NOTE_BYTES, NOTE_BYTES]).map(|(note, bytes)| fenced(&clipped(note, bytes)));
    latest.map(|note| format!("The developer answered an earlier draft with this note. Heed it:\n{note}")).collect()
}
