//! A text that is no number is used as one.

use abap::semantics::{Builtin, Place};
use abap::syntax::{Expr, ExprKind, Kind, Slot};

use crate::builtin::rules::guard::{Check, Gap, Missing, RiskyUse};
use crate::builtin::rules::nearby::{Nearby, Variation};
use crate::builtin::rules::reading::conversion::{is_number_in_other_notation, unreadable};
use crate::builtin::rules::reading::expressions::{Assignment, unconverted};
use crate::builtin::rules::reading::flow::{last_write, origins};
use crate::builtin::rules::repair::{Doubt, Repairs};
use crate::builtin::rules::site::FaultSite;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let (text, value) =
        unreadable(site).ok_or_else(|| Doubt("the dump does not show which text was no number".into()))?;
    let name = site.title(text);
    if let Some(value) = value.as_deref().filter(|value| is_number_in_other_notation(value)) {
        return Err(Doubt(format!(
            "'{value}' is a number in some notation, and nothing says which notations are meant"
        )));
    }
    if site.place.get(Slot::Condition).is_some() || site.place.kind == Kind::Case {
        return Err(Doubt(format!("{name} is compared with a number, and nothing says where other texts belong")));
    }
    // Its neighbours would fail in the same way for another field of the same input.
    let converts = |place: &&Place| converted(**place).is_some();
    let before = site.before(site.place).iter().rev().take_while(converts).count();
    let first = site.before(site.place).len() - before;
    let after = site.from(site.place)[1..].iter().take_while(converts).count();
    let uses = site.body[first..=first + before + after]
        .iter()
        .map(|place| RiskyUse { place: *place, operands: vec![converted(*place).unwrap_or(text)] });

    let held = value.as_ref().map(|value| format!(", and it holds '{value}'")).unwrap_or_default();
    let nearby = value
        .iter()
        .map(|value| vec![Variation::Part { from: value.clone(), to: "1".repeat(value.chars().count().clamp(1, 9)) }]);
    let gap = Gap {
        missing: Missing::Number,
        subject: text,
        uses: uses.collect(),
        check: Check::Exception("cx_sy_conversion_no_number"),
        when: format!("{name} is no number"),
        cause: format!("{} uses the text {name} as a number{held}.{}", site.name(), site.inputs()),
        signs: signs(site, text, value.as_deref()),
        nearby: Nearby::Inputs(nearby.collect()),
    };
    gap.repairs(site)
}

/// The text that a statement does nothing but copy into a number.
fn converted<'a>(place: Place<'a>) -> Option<&'a Expr> {
    let assignment = Assignment::of(place.statement()).filter(|own| !own.accumulates && !place.chained)?;
    let is_number = |expr| place.type_of(expr).builtin().is_some_and(Builtin::is_numeric);
    Some(unconverted(assignment.value))
        .filter(|value| value.is_data() && is_number(assignment.target) && !is_number(value))
}

/// The signs that the input was good, and was taken apart wrongly.
fn signs<'a>(site: &FaultSite<'a>, text: &'a Expr, value: Option<&str>) -> Vec<String> {
    let name = site.title(text);
    let has_digits = value.is_some_and(|value| value.contains(|c: char| c.is_ascii_digit()));
    let is_part = |expr: &Expr| matches!(expr.kind, ExprKind::Substring { .. });
    let is_cut =
        text.walk().any(is_part) || origins(site.place, text).iter().any(|origin| origin.expressions().any(is_part));
    let split = last_write(site, site.place, text).filter(|origin| origin.kind == Kind::Split);
    let separators: Vec<&str> =
        split.iter().flat_map(|split| split.statement().expressions()).filter_map(Expr::constant).collect();
    let has_rest = value
        .is_some_and(|value| separators.iter().any(|separator| !separator.is_empty() && value.contains(separator)));
    let is_number_beside = split.is_some_and(|split| {
        let mut others = split.statement().all(Slot::Into).filter(|other| {
            !site.body.iter().any(|place| converted(*place).is_some_and(|own| own.root() == other.root()))
        });
        others.any(|other| site.scalar(other).is_some_and(|own| own.trim().parse::<f64>().is_ok()))
    });
    [
        (is_cut && (has_digits || value.is_none()), format!("{name} is cut out by an offset, which may be off")),
        (has_rest, format!("{name} holds the rest of the line, so the SPLIT may lack a field")),
        (
            is_number_beside && !has_digits,
            format!("another field of the SPLIT holds a number, so it and {name} may be swapped"),
        ),
    ]
    .into_iter()
    .filter_map(|(holds, sign)| holds.then_some(sign))
    .collect()
}
