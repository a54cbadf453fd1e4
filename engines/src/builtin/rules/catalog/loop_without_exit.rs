//! A `DO` loop fetches one object in each pass and has no end, so it dumps when there are no more.

use abap::semantics::Place;
use abap::syntax::{Kind, Slot};

use crate::builtin::rules::reading::expressions::{Assignment, calls_method};
use crate::builtin::rules::reading::failed::initial_references;
use crate::builtin::rules::reading::flow::last_write;
use crate::builtin::rules::repair::{Basis, Repairs};
use crate::builtin::rules::rewrite::{Rewrite, if_block};
use crate::builtin::rules::site::FaultSite;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let [reference] = initial_references(site)[..] else { return Ok(Vec::new()) };
    let fetches = |place: &Place| Assignment::of(place.statement()).is_some_and(|own| calls_method(own.value));
    let Some(fetch) = last_write(site, site.place, reference).filter(fetches) else { return Ok(Vec::new()) };
    let is_endless = |head: &&Place| {
        let ends = |place: &Place| {
            place.kind == Kind::Return || (place.kind == Kind::Exit && place.loops().first() == Some(*head))
        };
        head.kind == Kind::Do && head.get(Slot::Times).is_none() && !head.extent().iter().any(ends)
    };
    let conditions = fetch.conditions();
    let Some(head) = conditions.last().filter(is_endless).filter(|head| head.extent().contains(&site.place)) else {
        return Ok(Vec::new());
    };

    let (name, condition) = (site.title(reference), site.code("$ IS NOT BOUND", &[&site.written(reference)]));
    Ok(vec![Rewrite::of(site).after(fetch, &if_block(site, &condition, &[site.code("EXIT.", &[])]))?.correction(
        format!(
            "The loop in {} has no end. When \"{}\" gives no more, it uses {name} all the same.",
            site.name(),
            fetch.text()
        ),
        format!("The loop now ends when {name} is initial, and {} goes on below it.", site.name()),
        Basis::code(format!(
            "\"{}\" has no other end, and what follows it says how {} finishes",
            head.text(),
            site.name()
        )),
    )])
}
