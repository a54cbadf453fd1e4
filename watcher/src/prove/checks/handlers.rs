//! A fix may not swallow errors: no catch-all, no empty handler, and no code moved under an old one.

use std::ops::Range;

use abap::{Blocks, Statement};

use super::{Change, Screening, quote, surplus};

/// Every exception class stems from one of these, or ends up wrapped in the last.
const CATCH_ALL: [&str; 5] = ["CX_ROOT", "CX_STATIC_CHECK", "CX_DYNAMIC_CHECK", "CX_NO_CHECK", "CX_SY_NO_HANDLER"];

struct Handler<'a> {
    head: &'a Statement,
    is_empty: bool,
    /// The statements whose exceptions it catches.
    guarded: Range<usize>,
}

pub(super) fn check(change: &Change, screening: &mut Screening) {
    let name = change.name;
    let (old, new) = (handlers(change.old), handlers(change.new));
    for Handler { head, is_empty, .. } in
        surplus(&new, &old, |handler| format!("{} {}", handler.head.normal(), handler.is_empty))
    {
        if catches_all(head) {
            screening.refuse(format!("in {name}, the fix adds a catch-all: {}", quote(head)));
        } else if *is_empty {
            screening.refuse(format!("in {name}, the fix adds a handler that does nothing: {}", quote(head)));
        } else {
            screening
                .warn(format!("{name} gets a new handler, {}. Check that it does not hide the cause.", quote(head)));
        }
    }

    let count = |body: &[Statement]| body.iter().filter(|statement| takes_any_classic_exception(statement)).count();
    if count(change.new) > count(change.old) {
        screening.refuse(format!("in {name}, the fix adds a catch-all: EXCEPTIONS with OTHERS or ERROR_MESSAGE"));
    }

    let ((old_inside, old_outside), (new_inside, new_outside)) = (sides(change.old, &old), sides(change.new, &new));
    let grew_inside = !surplus(&new_inside, &old_inside, String::clone).is_empty();
    let shrank_outside = !surplus(&old_outside, &new_outside, String::clone).is_empty();
    if grew_inside && shrank_outside && old.iter().any(Handler::swallows) {
        screening
            .refuse(format!("in {name}, the fix moves code under a handler that catches everything or does nothing"));
    }
}

pub(super) fn catches_all(statement: &Statement) -> bool {
    statement.starts_with("CATCH SYSTEM-EXCEPTIONS")
        || (statement.starts_with("CATCH") && CATCH_ALL.iter().any(|class| statement.has(class)))
}

fn takes_any_classic_exception(statement: &Statement) -> bool {
    statement.has("EXCEPTIONS") && (statement.has("OTHERS =") || statement.has("ERROR_MESSAGE ="))
}

fn handlers(body: &[Statement]) -> Vec<Handler<'_>> {
    let mut handlers = Vec::new();
    for block in Blocks::of(body).iter() {
        let Some((_, guarded)) = block.branches().next() else { continue };
        for (head, branch) in block.branches().filter(|&(head, _)| body[head].starts_with("CATCH")) {
            let is_empty = !branch.clone().any(|at| acts(body, at, &branch, &body[head]));
            handlers.push(Handler { head: &body[head], is_empty, guarded: guarded.clone() });
        }
    }
    handlers
}

/// Whether the statement makes a difference to anything outside its handler.
fn acts(body: &[Statement], at: usize, handler: &Range<usize>, head: &Statement) -> bool {
    let statement = &body[at];
    let is_read_elsewhere = |name: &str| {
        let mut others = body.iter().enumerate().filter(|(other, _)| !handler.contains(other)).map(|(_, other)| other);
        let is_local = body.iter().any(|any| any.declared_names().contains(&name));
        !is_local
            || others.any(|other| other != head && other.mentions(name) && !other.declared_names().contains(&name))
    };
    if let Some(operator) = statement.assignment() {
        let is_to_itself =
            statement.normal_of(0..operator) == statement.normal_of(operator + 1..statement.tokens.len());
        return !is_to_itself && super::additions::written_by(statement).any(is_read_elsewhere);
    }
    if statement.starts_with_any(&["CLEAR", "FREE"]) {
        return super::additions::written_by(statement).any(is_read_elsewhere);
    }
    let is_message = statement.starts_with("MESSAGE") && !statement.has("INTO");
    let leaves = statement.starts_with_any(&["RAISE", "RETURN", "EXIT", "CONTINUE"]);
    is_message
        || leaves
        || statement.is_call()
        || statement.starts_with_any(&["APPEND", "INSERT", "DELETE", "MODIFY", "CALL", "ADD", "MOVE"])
}

/// The statements under a handler that swallows errors, and all others.
fn sides(body: &[Statement], handlers: &[Handler]) -> (Vec<String>, Vec<String>) {
    let is_swallowed = |at: &usize| handlers.iter().any(|handler| handler.swallows() && handler.guarded.contains(at));
    let (inside, outside): (Vec<usize>, Vec<usize>) = (0..body.len()).partition(is_swallowed);
    let normal = |places: Vec<usize>| places.into_iter().map(|at| body[at].normal()).collect();
    (normal(inside), normal(outside))
}

impl Handler<'_> {
    fn swallows(&self) -> bool {
        self.is_empty || catches_all(self.head)
    }
}
