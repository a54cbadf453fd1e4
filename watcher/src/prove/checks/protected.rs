//! Statements by which a developer stops a program on purpose. They stay, with their conditions.

use abap::dump::Dump;
use abap::{Blocks, Outline, Statement, Stop};

use super::additions::written_by;
use super::{Change, Draft, Screening, normal, quote, surplus};

struct Protected<'a> {
    statement: &'a Statement,
    at: usize,
    /// The statement, all that decides whether it runs, and what evaluates its result.
    parts: Vec<&'a Statement>,
}

pub(super) fn check(change: &Change, screening: &mut Screening) {
    let (name, mut after) = (change.name, protected_in(change.new));
    for old in protected_in(change.old) {
        let Some(place) = after.iter().position(|new| normal(new.parts.clone()) == normal(old.parts.clone())) else {
            screening.refuse(format!("in {name}, the fix removes {} or changes its conditions", quote(old.statement)));
            continue;
        };
        let new = after.remove(place);
        let (old_above, new_above) = (&change.old[..old.at], &change.new[..new.at]);
        let (old_exits, new_exits) = (exits(change.old, old.at), exits(change.new, new.at));
        if !surplus(&new_exits, &old_exits, String::clone).is_empty() {
            screening.warn(format!("{name} has a new exit above {}, which may now be skipped.", quote(old.statement)));
        }
        let is_tested = |variable: &str| old.parts.iter().any(|part| part.mentions(variable));
        if surplus(new_above, old_above, Statement::normal).into_iter().any(|added| written_by(added).any(is_tested)) {
            screening.warn(format!("In {name}, the fix changes a value that decides about {}.", quote(old.statement)));
        }
    }
}

/// When a protected statement is the dump, it did its job. The fault is in the data or in a caller.
pub(super) fn check_deliberate_dump(
    draft: &Draft,
    dump: &Dump,
    old: &Outline,
    new: &Outline,
    screening: &mut Screening,
) {
    if !dump.stopped_in(draft.target) || !dump.is_deliberate() {
        return;
    }
    // A dump's name for an event block is not always the one in the source.
    let found = Stop::find(dump, draft.original, old).map(|stop| stop.method.name.as_str());
    let Some(procedure) = found.or(dump.procedure.as_deref()) else { return };
    if super::changes(old, new).iter().any(|change| change.name == procedure) {
        screening.refuse(format!("{procedure} ended the program on purpose, so it may not be edited. A caller may be"));
    }
}

fn protected_in(body: &[Statement]) -> Vec<Protected<'_>> {
    let blocks = Blocks::of(body);
    let protected = (0..body.len()).filter(|&at| is_protected(&body[at])).map(|at| {
        let conditions = blocks.conditions(at);
        // `IF sy-subrc <> 0` asks about the statement before it.
        let asked_about =
            conditions.iter().chain([&at]).filter(|&&head| body[head].has("SY-SUBRC")).filter_map(|&head| {
                let start = blocks.iter().find(|block| block.heads.contains(&head)).map_or(head, |block| block.start());
                start.checked_sub(1)
            });
        let is_evaluated = body[at].starts_with("AUTHORITY-CHECK") && at + 1 < body.len();
        let evaluation = if is_evaluated { blocks.extent(at + 1) } else { 0..0 };
        let parts = asked_about.chain(conditions.iter().copied()).chain([at]).chain(evaluation);
        Protected { statement: &body[at], at, parts: parts.map(|part| &body[part]).collect() }
    });
    protected.collect()
}

fn is_protected(statement: &Statement) -> bool {
    statement.starts_with_any(&["RAISE SHORTDUMP", "ASSERT", "AUTHORITY-CHECK"])
        || statement.has("THROW SHORTDUMP")
        || may_abort(statement)
}

/// A message of type X or A, or of a type that only the running program knows.
fn may_abort(statement: &Statement) -> bool {
    if !statement.starts_with("MESSAGE") || statement.has("INTO") {
        return false;
    }
    match statement.after("TYPE").and_then(|at| statement.tokens.get(at)) {
        Some(kind) => {
            kind.constant().is_none_or(|kind| kind.eq_ignore_ascii_case("X") || kind.eq_ignore_ascii_case("A"))
        }
        None => statement.word(1).is_some_and(|message| message.starts_with(['X', 'A'])),
    }
}

/// Each way to leave before the statement at `end`, with its conditions.
fn exits(body: &[Statement], end: usize) -> Vec<String> {
    let blocks = Blocks::of(body);
    let leaves = |statement: &Statement| {
        statement.starts_with_any(&["RETURN", "EXIT", "CHECK", "CONTINUE", "LEAVE", "RAISE", "MESSAGE"])
            || statement.has("THROW")
    };
    let with_conditions = |at| normal(blocks.conditions(at).into_iter().chain([at]).map(|part| &body[part])).join(". ");
    (0..end).filter(|&at| leaves(&body[at])).map(with_conditions).collect()
}
