//! A check lets the statement run exactly when what it needs is missing.

use abap::semantics::Place;
use abap::syntax::{Comparison, Expr, ExprKind, Kind, Slot};

use crate::builtin::rules::guard::{presence, return_code};
use crate::builtin::rules::reading::failed::failing_operands;
use crate::builtin::rules::reading::flow::{always_precedes, branches, raised};
use crate::builtin::rules::reading::lookup::Lookup;
use crate::builtin::rules::repair::{Basis, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::FaultSite;
use crate::explain;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let lookup = Lookup::only_failed(site);
    let own = failing_operands(site)
        .into_iter()
        .filter(|(place, _)| *place == site.place && lookup.as_ref().is_none_or(|own| own.line.is_none()));
    let subjects: Vec<&Expr> =
        own.map(|(_, operand)| operand).chain(lookup.as_ref().and_then(|own| own.line)).collect();
    let says_present = |head: Place, condition: &Expr| {
        let follows_lookup =
            lookup.as_ref().is_some_and(|own| own.place.extent().last().and_then(|end| end.next()) == Some(head));
        let (condition, is_negated) =
            if let ExprKind::Not(inner) = &condition.kind { (inner.ungrouped(), true) } else { (condition, false) };
        let says = subjects
            .iter()
            .find_map(|subject| presence(condition, subject))
            .or(return_code(condition).filter(|_| follows_lookup));
        Some(says? != is_negated)
    };
    let mut heads = site
        .before(site.place)
        .iter()
        .rev()
        .filter(|head| matches!(head.kind, Kind::If | Kind::Check) && always_precedes(**head, site.place));
    let found = heads.find_map(|&head| {
        let condition = head.statement().get(Slot::Condition)?.ungrouped();
        (says_present(head, condition)? != runs_if_true(site, head)?).then_some((head, condition))
    });
    let Some((head, condition)) = found.filter(|_| !site.changed_since_dump) else { return Ok(Vec::new()) };
    let opposite = opposite(site, condition);
    // After `IF found. … RETURN. ENDIF.` the rest is for the miss, and may simply use the wrong thing.
    let uses_it_too = branches(head)
        .iter()
        .filter(|(_, inside)| !inside.contains(&site.place))
        .flat_map(|(_, inside)| inside)
        .any(|place| place.expressions().any(|own| subjects.contains(&own)));
    let reason = format!("as it stood, \"{}\" could only run when it was sure to dump", site.place.text());
    Ok(vec![Rewrite::of(site).replace(condition.span.clone(), &opposite).correction(
        format!("{} \"{}\" is the wrong way round.", explain(site.dump), head.text()),
        format!("The check now reads \"{opposite}\", so its branches change places for every input."),
        Basis::code_or(
            Some(reason).filter(|_| !uses_it_too),
            format!("Is \"{}\" the wrong way round, or does one branch use the wrong thing?", head.text()),
        ),
    )])
}

/// Whether the site runs when the condition is true, or when it is false. `None` if it runs either way.
fn runs_if_true(site: &FaultSite, head: Place) -> Option<bool> {
    let branches = branches(head);
    let leaves =
        |place: &Place| matches!(place.kind, Kind::Return | Kind::Continue | Kind::Exit) || raised(*place).is_some();
    match branches.iter().position(|(_, inside)| inside.contains(&site.place)) {
        _ if head.kind == Kind::Check => Some(true),
        Some(branch) => Some(branch == 0),
        None => (branches.len() == 1 && branches[0].1.last().is_some_and(leaves)).then_some(false),
    }
}

fn opposite(site: &FaultSite, condition: &Expr) -> String {
    match &condition.kind {
        ExprKind::Not(inner) => site.written(inner),
        ExprKind::Is { operand, predicate, negated } => {
            let predicate = format!("{predicate:?}").to_uppercase();
            site.code(&format!("$ IS {}{predicate}", if *negated { "" } else { "NOT " }), &[&site.written(operand)])
        }
        ExprKind::Compare(Comparison::Equal, left, right) if right.constant() == Some("0") => {
            format!("{} <> 0", site.written(left))
        }
        ExprKind::Compare(Comparison::NotEqual, left, right) => {
            format!("{} = {}", site.written(left), site.written(right))
        }
        _ => site.code("NOT $", &[&site.written(condition)]),
    }
}
