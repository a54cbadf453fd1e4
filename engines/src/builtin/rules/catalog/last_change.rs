//! The last change touched the code that dumped. A trial of the code before it shows whether it brought the dump.

use abap::Include;
use abap::semantics::{Procedure, Program};

use crate::builtin::rules::reading::flow::selected_table;
use crate::builtin::rules::repair::{Approach, Basis, Intended, Repair, Repairs};
use crate::builtin::rules::rewrite::with_main_source;
use crate::builtin::rules::site::FaultSite;
use crate::{ExpectedFrom, explain};

pub(super) fn check(site: &FaultSite) -> Repairs {
    Ok(Vec::from_iter(revert(site)))
}

fn revert(site: &FaultSite) -> Option<Repair> {
    let object = site.place.object();
    let sources = site.program.sources(object)?;
    let current = sources.get(Include::Main);
    let previous = site.revisions.iter().find(|revision| revision.source != *current)?;
    let mut old_sources = sources.clone();
    old_sources.set(Include::Main, previous.source.clone());
    let old = Program::of(object, &old_sources);
    let old_procedures = old.procedures_in(object);
    let old_one = |new: &Procedure| old_procedures.iter().copied().find(|own| own.title() == new.title());

    let is_running = |own: &Procedure| {
        own.name().ends_with("CONSTRUCTOR")
            || site.dump.stack.iter().any(|frame| frame.procedure.as_deref() == Some(own.name()))
    };
    let running: Vec<Procedure> = site.program.procedures_in(object).into_iter().filter(is_running).collect();
    let mut changed: Vec<Procedure> = running
        .iter()
        .flat_map(|own| own.reachable())
        .chain(running.clone())
        .filter(|own| own.object() == object && own.include() == Include::Main)
        .collect();
    changed.sort_by_key(|own| std::cmp::Reverse(*own.lines().start()));
    changed.dedup();
    changed.retain(|own| old_one(own).is_none_or(|was| code(was) != code(*own)));
    let before: Vec<Procedure> = changed.iter().filter_map(old_one).collect();
    // Code that has begun to read a table needs rows there, and going back would only hide that they are missing.
    let read_before: Vec<&str> = before.iter().flat_map(|own| own.body()).filter_map(selected_table).collect();
    if changed.is_empty()
        || !changed
            .iter()
            .flat_map(|own| own.body())
            .filter_map(selected_table)
            .all(|table| read_before.contains(&table))
    {
        return None;
    }
    let (was, now): (Vec<String>, Vec<String>) =
        (before.iter().flat_map(|own| code(*own)).collect(), changed.iter().flat_map(|own| code(*own)).collect());
    let (lost, gained) =
        (was.iter().filter(|own| !now.contains(own)).count(), now.iter().filter(|own| !was.contains(own)).count());

    let declared = members(site.program, object);
    changed.retain(|own| old_one(own).is_some());
    let (reverted, scope) =
        if changed.is_empty() || !members(&old, object).iter().all(|member| declared.contains(member)) {
            (previous.source.to_string(), format!("all of {}", object.name))
        } else {
            let range = |own: &Procedure| *own.lines().start() as usize - 1..*own.lines().end() as usize;
            let (old_lines, mut lines): (Vec<&str>, Vec<&str>) =
                (previous.source.as_str().lines().collect(), current.as_str().lines().collect());
            for own in &changed {
                lines.get(range(own))?;
                lines.splice(range(own), old_lines.get(range(&old_one(own)?))?.iter().copied());
            }
            (lines.join("\n"), changed.iter().rev().map(|own| own.name()).collect::<Vec<_>>().join(", "))
        };
    // A change that mostly adds is a new feature. Taking that back repairs nothing that was lost.
    let basis = match lost > 0 && gained <= lost {
        true => Basis::Source(ExpectedFrom::PreviousVersion(format!("{scope} gave that before its last change"))),
        false => Basis::Open(format!(
            "Can the last change to {scope} be given up? It added something, and that would go too."
        )),
    };
    Some(Repair {
        approach: Approach::Revert,
        cause: format!(
            "{} The last change to {scope} brought this: the code before it does not dump.",
            explain(site.dump)
        ),
        change: format!(
            "This puts {scope} back to the revision before the last change. Whatever else that change did there is taken back too, so ask its author."
        ),
        objects: vec![with_main_source(object, sources, &reverted)],
        procedure: site.name().to_owned(),
        intended: Intended::Calculated,
        skips_row: false,
        basis,
    })
}

fn code(procedure: Procedure) -> Vec<String> {
    procedure.body().iter().map(|place| place.normal()).collect()
}

fn members(program: &Program, object: &abap::Object) -> Vec<String> {
    program.classes_in(object).iter().flat_map(|class| class.members()).map(|(_, member)| member.normal()).collect()
}
