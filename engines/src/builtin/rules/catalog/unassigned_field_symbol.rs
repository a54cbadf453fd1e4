//! A lookup found no line, and its field symbol is used all the same.

use abap::semantics::Place;
use abap::syntax::{Expr, Kind};

use crate::builtin::rules::guard::{Check, Gap, Missing, RiskyUse};
use crate::builtin::rules::nearby::Nearby;
use crate::builtin::rules::reading::expressions::{base, operands_on};
use crate::builtin::rules::reading::failed::unassigned;
use crate::builtin::rules::reading::flow::{always_precedes, is_in_loop, last_write};
use crate::builtin::rules::reading::lookup::Lookup;
use crate::builtin::rules::repair::{Doubt, Repairs};
use crate::builtin::rules::site::FaultSite;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let [symbol] = unassigned(site)[..] else {
        return Err(Doubt("the dump does not show which of the statement's field symbols was unassigned".into()));
    };
    let (name, written) = (site.title(symbol), site.written(symbol));
    let uses = RiskyUse::all(site, symbol, |place| operands_on(place.statement(), symbol));
    let check = Check::Condition {
        present: site.code("$ IS ASSIGNED", &[&written]),
        absent: site.code("$ IS NOT ASSIGNED", &[&written]),
    };
    if let Some(lookup) = Lookup::behind(site, symbol) {
        return Gap::after_lookup(site, lookup, symbol, uses, check)?.repairs(site);
    }
    let assign =
        last_write(site, site.place, symbol).ok_or_else(|| Doubt(format!("nothing assigns {name} before its use")))?;
    if !is_dynamic(assign) || !always_precedes(assign, site.place) || is_in_loop(assign) {
        return Err(Doubt(format!("{name} is not assigned after \"{}\", which may itself be wrong", assign.text())));
    }
    let gap = Gap {
        missing: Missing::Object { optional: None },
        subject: symbol,
        uses,
        check,
        when: format!("\"{}\" finds nothing", assign.text()),
        cause: format!(
            "\"{}\" finds nothing, and {} uses {name} without a check.{}",
            assign.text(),
            site.name(),
            site.inputs()
        ),
        signs: Vec::new(),
        nearby: Nearby::Inputs(Vec::new()),
    };
    gap.repairs(site)
}

/// Whether it is an `ASSIGN` that can miss by its nature: of a component by name, or through a reference.
fn is_dynamic(place: Place) -> bool {
    let follows = |source: &Expr| base(source).is_some() && place.sets_subrc();
    place.kind == Kind::AssignField && (place.has_addition("COMPONENT") || place.expressions().any(follows))
}
