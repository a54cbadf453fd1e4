//! What a draft may add: statements that compute in memory or read. Anything that is not on the list is refused.

use abap::semantics::{Effect, Place};
use abap::syntax::{Callee, Expr, ExprKind, Kind, Slot, Statement};

use super::{Edited, Screening, normal, quote};

pub(super) fn check(edited: &Edited, screening: &mut Screening) {
    let (name, removed) = (edited.name, edited.removed());
    for place in edited.added() {
        if let Some(objection) = objection_to(place).or_else(|| is_dynamic(&place).then(|| dynamic(place))) {
            screening.refuse(format!("in {name}, the fix adds or edits {objection}"));
            continue;
        }
        // The parameters of a call that was there before may be corrected.
        let was_called = |callee| removed.iter().any(|old| callees(old).any(|known| known == callee));
        let Some(reached) = place.effect().filter(|_| !callees(&place).all(was_called)) else { continue };
        let is_only_possible = matches!(reached.effect, Effect::Standard | Effect::Unknown);
        match place.kind {
            Kind::RaiseException if is_only_possible => {}
            Kind::CallFunction | Kind::Perform => screening.refuse(adds_call(name, place, &reached)),
            _ if !is_only_possible => screening.refuse(adds_call(name, place, &reached)),
            _ => screening.warn(format!("In {name}, the fix adds {}, which reaches {reached}.", quote(place))),
        }
    }
    for place in removed {
        if let Some(effect) = certain_effect(place) {
            screening.refuse(format!("in {name}, the fix removes or edits {effect}: {}", quote(place)));
        }
    }
    if conditions_of_effects(&edited.old) != conditions_of_effects(&edited.new) {
        screening
            .warn(format!("In {name}, a database write or a call to the outside now runs under other conditions."));
    }
}

fn adds_call(procedure: &str, place: Place, reached: &impl std::fmt::Display) -> String {
    format!("in {procedure}, the fix adds a call that reaches {reached}: {}", quote(place))
}

/// What is wrong with a new statement in a fix or a test, in words that fit after "adds".
pub(super) fn objection_to(place: Place) -> Option<String> {
    if let Some(effect) = certain_effect(place) {
        let is_ambiguous = matches!(place.kind, Kind::Modify | Kind::Delete | Kind::Insert);
        let hint = if is_ambiguous { " (for an internal table, write it with TABLE, INDEX or WHERE)" } else { "" };
        Some(format!("{effect}: {}{hint}", quote(place)))
    } else if !may_be_added(&place) || !place.expansion().is_empty() {
        Some(format!("a kind of statement that a draft may not add: {}", quote(place)))
    } else if exposes_system_field(&place) {
        Some(format!("a change to a system field: {}", quote(place)))
    } else {
        None
    }
}

fn certain_effect(place: Place) -> Option<Effect> {
    place.own_effect().filter(|effect| !matches!(effect, Effect::Standard | Effect::Unknown))
}

fn may_be_added(statement: &Statement) -> bool {
    use Kind::*;
    match statement.kind {
        Data => {
            ["DATA", "CLASS-DATA", "STATICS", "CONSTANTS", "FIELD-SYMBOLS"].iter().any(|it| statement.has_addition(it))
        }
        Types | IncludeType | Methods | Interfaces | Aliases | Section => true,
        If | ElseIf | Else | EndIf | Case | When | EndCase | Do | EndDo | While | EndWhile | Loop | EndLoop => true,
        At | EndAt | Try | Catch | Cleanup | EndTry | Check | Exit | Continue | Return => true,
        Raise | RaiseException | RaiseShortdump | Assert | Message | AuthorityCheck => true,
        Assign | MoveCorresponding | Calculate | Clear | AssignField | Unassign | GetReference | CreateData => true,
        Call | CallFunction | Perform | CreateObject | SetHandler => true,
        ReadTable | Append | Insert | Modify | Delete | Collect | Sort | Describe => true,
        Concatenate | Split | Find | Replace | Shift | Condense | Translate | Convert | Write => true,
        // One that changes data has an effect.
        Select | EndSelect | Eml => true,
        Other => ["GET TIME", "GET BIT", "SET BIT"].iter().any(|words| statement.has_addition(words)),
        _ => false,
    }
}

/// Whether it writes a field such as `sy-subrc`, or hands out a way to do so.
fn exposes_system_field(statement: &Statement) -> bool {
    let written = statement.writes().into_iter().map(|(target, _)| target);
    let pointed_at =
        statement.get(Slot::Source).filter(|_| matches!(statement.kind, Kind::AssignField | Kind::GetReference));
    let referred =
        statement.expressions().filter(|expr| matches!(&expr.kind, ExprKind::Construct(it) if it.operator == "REF"));
    // A subroutine can write to any of its arguments.
    let passed = statement.calls().into_iter().filter(|call| matches!(call.callee, Callee::Form { .. }));
    let passed = passed.flat_map(|call| &call.arguments).map(|argument| &argument.value);
    let mut exposed = written.chain(pointed_at).chain(referred.flat_map(Expr::children)).chain(passed);
    exposed.any(|expr| matches!(expr.root(), Some("SY" | "SYST")))
}

/// A name that only the running program knows could lead anywhere, and no approver can judge that.
fn is_dynamic(statement: &Statement) -> bool {
    statement.expressions().any(|expr| matches!(expr.kind, ExprKind::Dynamic(_)))
        || callees(statement).any(|callee| matches!(callee, Callee::Dynamic(_)))
}

fn dynamic(place: Place) -> String {
    format!("a dynamic call or name: {}", quote(place))
}

fn callees(statement: &Statement) -> impl Iterator<Item = &Callee> {
    statement.calls().into_iter().filter(|call| !call.is_builtin()).map(|call| &call.callee)
}

fn conditions_of_effects(body: &[Place]) -> Vec<Vec<String>> {
    body.iter().filter(|place| certain_effect(**place).is_some()).map(|place| normal(&place.conditions())).collect()
}
