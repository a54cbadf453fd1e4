//! A value on the way to the result does not fit into four bytes, though the result does.

use abap::semantics::{Builtin, VariableKind};
use abap::syntax::{Expr, ExprKind, Operator};

use crate::builtin::rules::reading::expressions::{Assignment, has_operator};
use crate::builtin::rules::repair::{Basis, Doubt, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::FaultSite;
use crate::explain;

const DIVIDING: &[Operator] = &[Operator::Divide, Operator::Div, Operator::Mod];

/// Only where a division brings the value down again. Any other result needs a wider type in the interface.
pub(super) fn check(site: &FaultSite) -> Repairs {
    let too_large = || Doubt("the result itself is too large for its type, or the input is wrong".into());
    let Assignment { target, value, accumulates, .. } = Assignment::of(site.place.statement()).ok_or_else(too_large)?;
    let (rewrite, change) = if !accumulates && has_operator(value, DIVIDING) {
        let rewrite = Rewrite::of(site).surround(first_operand(value), &site.code("CONV $( ", &["int8"]), " )");
        (rewrite, format!("\"{}\" now calculates with eight bytes.", site.place.text()))
    } else {
        let variable = site
            .place
            .variable(target)
            .filter(|own| own.kind() == VariableKind::Local && own.ty().builtin() == Some(Builtin::I));
        let variable = variable.ok_or_else(too_large)?;
        let divides = |place: &abap::semantics::Place| {
            place.read_variables().contains(&variable) && place.expressions().any(|own| has_operator(own, DIVIDING))
        };
        let typing = variable.place().statement().declaration().and_then(|own| own.typing.as_ref());
        let typing = typing.filter(|_| site.from(site.place).iter().skip(1).any(divides)).ok_or_else(too_large)?;
        (
            Rewrite::of(site).replace(typing.span.clone(), &site.code("TYPE $", &["int8"])),
            format!("{} now has eight bytes.", variable.name()),
        )
    };
    Ok(vec![rewrite.correction(
        format!("{} Only a value on the way is too large for the type I, not the result.", explain(site.dump)),
        format!("{change} Results that fitted before stay the same."),
        Basis::code(format!("the formula of {} stays as it is", site.name())),
    )])
}

fn first_operand(expr: &Expr) -> &Expr {
    if let ExprKind::Arithmetic(_, left, _) = &expr.ungrouped().kind { first_operand(left) } else { expr.ungrouped() }
}
