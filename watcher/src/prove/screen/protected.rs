//! Statements by which a developer stops a program on purpose. They stay, with their conditions and the values that
//! those read. Only the stop that is the dump may get other values, unless an authority check decides about it.

use std::collections::BTreeSet;

use abap::Object;
use abap::semantics::{Place, Stop, Variable, VariableKind};
use abap::syntax::{ExprKind, Kind, Slot, Statement};

use super::{Edited, ScreenedFix, Screening, normal, quote, surplus};

struct Protected<'p> {
    place: Place<'p>,
    /// All that decides whether it runs, the statement itself, and what evaluates an authority check.
    parts: Vec<Place<'p>>,
}

pub(super) fn check(edited: &Edited, dumped: Option<&Stop>, screening: &mut Screening) {
    let (name, mut after) = (edited.name, protected_in(&edited.new));
    let dumped = dumped.filter(|stop| edited.old.first().and_then(|place| place.procedure()) == Some(stop.procedure));
    let before = protected_in(&edited.old);
    let is_dump = |one: &Protected| dumped.is_some_and(|stop| stop.place.is_none_or(|place| place == one.place));
    if dumped.is_some() && !before.iter().any(is_dump) {
        screening.refuse(format!("{name} ended the program on purpose, at a statement that cannot be told"));
    }
    for old in &before {
        let stop = quote(old.place);
        let Some(at) = after.iter().position(|new| normal(&new.parts) == normal(&old.parts)) else {
            screening.refuse(format!("in {name}, the fix removes {stop} or changes its conditions"));
            continue;
        };
        let new = after.remove(at);
        let has_new_exit =
            !surplus(&exits(&edited.new, new.place), &exits(&edited.old, old.place), String::clone).is_empty();
        if is_dump(old) && old.depends_on_authority() {
            screening.refuse(format!(
                "{name} ended the program on purpose after an authority check, so it may not be edited"
            ));
        } else if is_dump(old) {
            if has_new_exit {
                screening.warn(format!("{name} has a new exit above {stop}, so some inputs no longer come to it."));
            }
            screening.edited_stop = Some(stop);
        } else if old.values() != new.values() || old.outcome(&edited.old) != new.outcome(&edited.new) {
            screening.refuse(format!("in {name}, the fix changes a value that decides about {stop}"));
        } else if has_new_exit {
            screening.warn(format!("{name} has a new exit above {stop}, which may now be skipped."));
        }
    }
}

/// An attribute or a global variable may be set in one procedure and checked in another.
pub(super) fn check_shared_values(fix: ScreenedFix, object: &Object, edited: &[Edited], screening: &mut Screening) {
    let is_shared = |variable: &Variable| !matches!(variable.kind(), VariableKind::Local | VariableKind::Parameter(_));
    let changed = edited.iter().flat_map(|one| [one.added(), one.removed()]).flatten();
    let written: BTreeSet<&str> =
        changed.flat_map(|place| place.written_variables()).filter(is_shared).map(|variable| variable.name()).collect();
    if written.is_empty() {
        return;
    }
    for procedure in fix.new.procedures_in(object) {
        for one in protected_in(&procedure.body()) {
            let read = one.deciding().flat_map(|place| place.read_variables()).filter(is_shared);
            for variable in read.filter(|variable| written.contains(variable.name())) {
                let what = format!(
                    "changes {}, which decides about {} in {}",
                    variable.name(),
                    quote(one.place),
                    procedure.name()
                );
                match one.depends_on_authority() {
                    true => screening.refuse(format!("the fix {what}")),
                    false => screening.warn(format!("The fix {what}.")),
                }
            }
        }
    }
}

impl<'p> Protected<'p> {
    /// The parts whose values count. Those of a message are only its text.
    fn deciding(&self) -> impl Iterator<Item = Place<'p>> {
        let reads_itself = !matches!(self.place.kind, Kind::Message | Kind::RaiseShortdump);
        self.place.conditions().into_iter().chain(reads_itself.then_some(self.place))
    }

    /// The statements of the procedure from which its conditions have their values, each with its own conditions.
    fn values(&self) -> Vec<Vec<String>> {
        // `MESSAGE … TYPE sy-msgty` passes on what a call said. That call stays, and its input may be corrected.
        let follows_all =
            self.place.kind != Kind::Message || self.place.get(Slot::Type).is_some_and(|it| it.constant().is_some());
        let (mut sources, mut open): (Vec<Place>, Vec<Place>) = (Vec::new(), self.deciding().collect());
        while let Some(reader) = open.pop() {
            let of_variables = reader.read_variables().into_iter().flat_map(|variable| {
                let declared = Some(variable.place()).filter(|_| variable.value().is_some());
                reader.definitions(variable).into_iter().chain(declared)
            });
            let of_subrc = if reader.reads_subrc() { reader.subrc_source() } else { Vec::new() };
            for source in of_variables.chain(of_subrc).collect::<Vec<_>>() {
                if !sources.contains(&source) {
                    sources.push(source);
                    open.extend([source].into_iter().chain(source.conditions()).filter(|_| follows_all));
                }
            }
        }
        sources.sort_by_key(|source| (source.include(), source.index()));
        sources.into_iter().map(with_conditions).collect()
    }

    /// Each write to a variable in which the evaluation of an authority check keeps its result.
    fn outcome(&self, body: &[Place<'p>]) -> Vec<Vec<String>> {
        let evaluation = self.parts.iter().skip_while(|part| **part != self.place).skip(1);
        let kept: Vec<Variable> = evaluation.flat_map(|part| part.written_variables()).collect();
        let writers =
            body.iter().filter(|place| place.written_variables().iter().any(|written| kept.contains(written)));
        writers.copied().map(with_conditions).collect()
    }

    fn depends_on_authority(&self) -> bool {
        let asked = self.deciding().filter(|place| place.reads_subrc()).flat_map(|place| place.subrc_source());
        asked.chain([self.place]).any(|place| place.kind == Kind::AuthorityCheck)
            || self.values().iter().flatten().any(|statement| statement.starts_with("AUTHORITY-CHECK"))
    }
}

fn protected_in<'p>(body: &[Place<'p>]) -> Vec<Protected<'p>> {
    let is_protected = |place: &&Place| stops(place) || place.expansion().iter().any(stops);
    let protected = body.iter().filter(is_protected).map(|&place| {
        let asking = body.iter().filter(|other| {
            place.kind == Kind::AuthorityCheck && other.reads_subrc() && other.subrc_source().contains(&place)
        });
        // Only the branch for a refusal is part of the check. The other one is the procedure's ordinary work.
        let evaluation =
            asking.flat_map(|other| other.extent().into_iter().filter(|part| !is_permitted_by(*other, *part)));
        Protected { place, parts: place.conditions().into_iter().chain([place]).chain(evaluation).collect() }
    });
    protected.collect()
}

/// Whether `part` lies in the first branch of `IF sy-subrc = 0`.
fn is_permitted_by(head: Place, part: Place) -> bool {
    let is_success =
        ["IF SY-SUBRC = 0", "IF SY-SUBRC EQ 0", "IF SY-SUBRC IS INITIAL"].contains(&head.normal().as_str());
    let first = head.tree().opened_by(head.index()).and_then(|block| block.branches().next());
    let sets_flag = part.kind == Kind::Assign && part.reads().iter().all(|read| read.root() == Some("ABAP_TRUE"));
    is_success && !sets_flag && first.is_some_and(|(_, branch)| branch.contains(&part.index()))
}

fn stops(statement: &Statement) -> bool {
    match statement.kind {
        Kind::Assert | Kind::RaiseShortdump | Kind::AuthorityCheck => true,
        // A message of type X or A, or of a type that only the running program knows.
        Kind::Message if statement.get(Slot::Into).is_none() => statement
            .get(Slot::Type)
            .is_some_and(|kind| kind.constant().is_none_or(|kind| ["X", "A"].contains(&&*kind.to_uppercase()))),
        _ => has_part(statement, |word| word.contains("SHORTDUMP")),
    }
}

pub(super) fn has_part(statement: &Statement, fits: impl Fn(&str) -> bool) -> bool {
    let mut all = statement.expressions();
    all.any(|expr| matches!(&expr.kind, ExprKind::Construct(it) if it.parts.iter().any(|part| fits(part.word))))
}

/// Each way to leave before this statement, with its conditions.
fn exits(body: &[Place], end: Place) -> Vec<String> {
    use Kind::*;
    let leaves = |place: &&Place| {
        matches!(place.kind, Return | Exit | Check | Continue | Leave | Raise | RaiseException | Message)
            || has_part(place, |word| word.contains("THROW"))
    };
    body.iter()
        .take_while(|place| **place != end)
        .filter(leaves)
        .map(|place| with_conditions(*place).join(". "))
        .collect()
}

fn with_conditions(place: Place) -> Vec<String> {
    normal(&[place.conditions(), vec![place]].concat())
}
