//! A reference is followed while it is initial.

use abap::semantics::{Place, Variable};
use abap::syntax::Expr;

use crate::builtin::rules::guard::{Check, Gap, Missing, RiskyUse, is_checked};
use crate::builtin::rules::nearby::Nearby;
use crate::builtin::rules::reading::expressions::{Assignment, calls_method, is_same, operands_on};
use crate::builtin::rules::reading::failed::initial_references;
use crate::builtin::rules::reading::flow::{always_precedes, is_input, is_never_set, is_own, last_write};
use crate::builtin::rules::reading::lookup::Lookup;
use crate::builtin::rules::repair::{Doubt, Repairs};
use crate::builtin::rules::site::FaultSite;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let Some(&reference) = initial_references(site).first().filter(|_| initial_references(site).len() == 1) else {
        return Err(Doubt("the dump does not show which of the statement's references was initial".into()));
    };
    let (name, written) = (site.title(reference), site.written(reference));
    let variable = site.place.variable(reference);
    if calls_method(reference) {
        return Err(Doubt(format!("{name} gives no object, and the fault may lie in there")));
    }
    if variable.is_some_and(is_never_set) {
        return Err(Doubt(format!("nothing ever gives {name} a value, and nothing says which one it should get")));
    }
    let uses = RiskyUse::all(site, reference, |place| {
        operands_on(place.statement(), reference).into_iter().filter(|operand| !is_same(operand, reference)).collect()
    });
    let check = Check::Condition {
        present: site.code("$ IS BOUND", &[&written]),
        absent: site.code("$ IS NOT BOUND", &[&written]),
    };
    if let Some(lookup) = Lookup::behind(site, reference) {
        return Gap::after_lookup(site, lookup, reference, uses, check)?.repairs(site);
    }
    let origin = last_write(site, site.place, reference);
    let optional = variable.filter(|_| origin.is_none()).and_then(|variable| why_optional(site, reference, variable));
    let in_one_branch = origin.filter(|origin| !always_precedes(*origin, site.place));
    let gap = Gap {
        subject: reference,
        uses,
        check,
        when: format!("{name} is initial"),
        cause: format!("{} uses {name} while it is initial.{}", site.name(), site.inputs()),
        signs: Vec::from_iter(
            in_one_branch.map(|_| format!("{name} is set in some branches only, and one may be missing")),
        ),
        nearby: if optional.is_some() || is_handed_in(site, reference) {
            Nearby::UpToCaller
        } else {
            Nearby::Inputs(Vec::new())
        },
        missing: Missing::Object { optional },
    };
    gap.repairs(site)
}

/// It is an optional parameter, or an attribute that comes from one or that other code does without.
fn why_optional(site: &FaultSite, reference: &Expr, variable: Variable) -> Option<String> {
    let is_optional = |own: &Variable| is_input(*own) && own.is_optional();
    let copied = |writer: &Place| {
        writer.variable(Assignment::of(writer.statement())?.value).filter(is_optional).map(|own| own.name().to_owned())
    };
    let parameter = Some(variable).filter(is_optional).map(|own| own.name().to_owned());
    let declared = parameter
        .or_else(|| variable.writers().iter().find_map(copied))
        .filter(|_| reference.root() == Some(variable.name()));
    let checked = || {
        let reader = variable
            .readers()
            .into_iter()
            .find(|reader| !is_own(variable) && *reader != site.place && is_checked(*reader, reference))?;
        let creates_it = variable.writers().iter().any(|writer| writer.procedure() == reader.procedure());
        Some(format!("{} works without {}", reader.procedure()?.name(), variable.name())).filter(|_| !creates_it)
    };
    declared.map(|name| format!("{name} is OPTIONAL")).or_else(checked)
}

/// Whether it is an input, or lies in the row of one.
fn is_handed_in(site: &FaultSite, reference: &Expr) -> bool {
    let looped =
        last_write(site, site.place, reference.walk().last().unwrap_or(reference)).and_then(Lookup::of_statement);
    site.place.variable(looped.map_or(reference, |lookup| lookup.table)).is_some_and(is_input)
}
