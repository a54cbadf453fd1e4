//! A fix may not swallow errors: no catch-all, no empty handler, and no code moved under an old one.

use std::ops::Range;

use abap::semantics::{Place, VariableKind};
use abap::syntax::{Kind, Slot, Statement};

use super::{Edited, Screening, quote, surplus};

/// Every exception class stems from one of these, or ends up wrapped in the last.
const CATCH_ALL: [&str; 5] = ["CX_ROOT", "CX_STATIC_CHECK", "CX_DYNAMIC_CHECK", "CX_NO_CHECK", "CX_SY_NO_HANDLER"];

struct Handler<'p> {
    head: Place<'p>,
    is_empty: bool,
    /// The statements whose exceptions it catches.
    guarded: Range<usize>,
}

pub(super) fn check(edited: &Edited, screening: &mut Screening) {
    let name = edited.name;
    let (old, new) = (handlers(&edited.old), handlers(&edited.new));
    for &Handler { head, is_empty, .. } in surplus(&new, &old, |it| format!("{} {}", it.head.normal(), it.is_empty)) {
        if catches_all(&head) {
            screening.refuse(format!("in {name}, the fix adds a catch-all: {}", quote(head)));
        } else if is_empty {
            screening.refuse(format!("in {name}, the fix adds a handler that does nothing: {}", quote(head)));
        } else {
            screening
                .warn(format!("{name} gets a new handler, {}. Check that it does not hide the cause.", quote(head)));
        }
    }

    let count = |body: &[Place]| body.iter().filter(|place| takes_any_classic_exception(place)).count();
    if count(&edited.new) > count(&edited.old) {
        screening.refuse(format!("in {name}, the fix adds a catch-all: EXCEPTIONS with OTHERS or ERROR_MESSAGE"));
    }
    let ignored = |body: &[Place]| ignored_exceptions(body).len();
    if let Some(call) = ignored_exceptions(&edited.new).pop().filter(|_| ignored(&edited.new) > ignored(&edited.old)) {
        screening.refuse(format!("in {name}, the fix adds EXCEPTIONS and does nothing with sy-subrc: {}", quote(call)));
    }

    let ((old_inside, old_outside), (new_inside, new_outside)) = (sides(&edited.old, &old), sides(&edited.new, &new));
    let grew_inside = !surplus(&new_inside, &old_inside, String::clone).is_empty();
    let shrank_outside = !surplus(&old_outside, &new_outside, String::clone).is_empty();
    if grew_inside && shrank_outside && old.iter().any(Handler::swallows) {
        screening
            .refuse(format!("in {name}, the fix moves code under a handler that catches everything or does nothing"));
    }
}

pub(super) fn catches_all(statement: &Statement) -> bool {
    let mut classes = statement.all(Slot::Class).filter_map(|class| class.name());
    statement.kind == Kind::CatchSystem || (statement.kind == Kind::Catch && classes.any(|it| CATCH_ALL.contains(&it)))
}

fn takes_any_classic_exception(statement: &Statement) -> bool {
    statement.calls().iter().flat_map(|call| call.exceptions()).any(|name| ["OTHERS", "ERROR_MESSAGE"].contains(&name))
}

/// The calls that take a classic exception, after which nothing asks what became of them.
fn ignored_exceptions<'p>(body: &[Place<'p>]) -> Vec<Place<'p>> {
    let asked: Vec<Place> = body.iter().filter(|place| place.reads_subrc()).flat_map(|it| it.subrc_source()).collect();
    let takes = |place: &&Place| place.calls().iter().any(|call| call.exceptions().next().is_some());
    body.iter().filter(takes).filter(|place| !asked.contains(place)).copied().collect()
}

fn handlers<'p>(body: &[Place<'p>]) -> Vec<Handler<'p>> {
    let handler = |head: &Place<'p>| {
        let (tree, at) = (head.tree(), head.index());
        let block = if head.kind == Kind::Catch { tree.around(at).next() } else { tree.opened_by(at) }?;
        let (_, guarded) = block.branches().next()?;
        let (_, branch) = block.branches().find(|(start, _)| *start == at)?;
        let is_empty = !body.iter().any(|place| branch.contains(&place.index()) && acts(*place, at..branch.end, body));
        Some(Handler { head: *head, is_empty, guarded })
    };
    body.iter().filter(|place| matches!(place.kind, Kind::Catch | Kind::CatchSystem)).filter_map(handler).collect()
}

/// Whether the statement makes a difference to anything outside its handler.
fn acts<'p>(place: Place<'p>, handler: Range<usize>, body: &[Place<'p>]) -> bool {
    use Kind::*;
    let is_to_itself = place.kind == Assign && place.get(Slot::Target) == place.get(Slot::Source);
    let is_noticed = |variable: &abap::semantics::Variable<'p>| {
        let mut outside = body.iter().filter(|other| !handler.contains(&other.index()));
        variable.kind() != VariableKind::Local
            || variable.is_field_symbol()
            || outside.any(|other| other.read_variables().contains(variable))
    };
    match place.kind {
        Raise | RaiseException | RaiseShortdump | Return | Exit | Continue | Call | CallFunction | Perform => true,
        Message if place.get(Slot::Into).is_none() => true,
        _ => !is_to_itself && place.written_variables().iter().any(is_noticed),
    }
}

/// The statements under a handler that swallows errors, and all others.
fn sides(body: &[Place], handlers: &[Handler]) -> (Vec<String>, Vec<String>) {
    let is_swallowed = |place: &&Place| handlers.iter().any(|it| it.swallows() && it.guarded.contains(&place.index()));
    let (inside, outside): (Vec<Place>, Vec<Place>) = body.iter().partition(is_swallowed);
    (super::normal(&inside), super::normal(&outside))
}

impl Handler<'_> {
    fn swallows(&self) -> bool {
        self.is_empty || catches_all(&self.head)
    }
}
