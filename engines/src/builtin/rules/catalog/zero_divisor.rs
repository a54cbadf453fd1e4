//! A divisor is 0.

use abap::semantics::Place;
use abap::syntax::{Comparison, Expr, ExprKind, Kind, Operator};

use crate::builtin::rules::guard::{Check, Gap, Missing, RiskyUse};
use crate::builtin::rules::nearby::{Nearby, Variation};
use crate::builtin::rules::reading::expressions::{
    Assignment, calls_method, has_operator, is_same, last_name, quotients,
};
use crate::builtin::rules::reading::failed::zero_divisor;
use crate::builtin::rules::reading::flow::{is_input, is_never_set, origins};
use crate::builtin::rules::reading::lookup::Lookup;
use crate::builtin::rules::repair::{Doubt, Repairs};
use crate::builtin::rules::site::{FaultSite, constant};

pub(super) fn check(site: &FaultSite) -> Repairs {
    let divisor = zero_divisor(site).ok_or_else(|| {
        Doubt("the statement divides more than once, and the dump does not show which divisor was 0".into())
    })?;
    if calls_method(divisor) && !divisor.ungrouped().call().is_some_and(|call| call.arguments.is_empty()) {
        return Err(Doubt(format!("{} gives 0, and the fault may lie in there", site.written(divisor))));
    }
    let (name, written, origins) = (site.title(divisor), site.written(divisor), origins(site.place, divisor));
    let own = divisor.reads().into_iter().filter_map(|read| site.place.variable(read));
    if let Some(unset) =
        own.chain(origins.iter().flat_map(|origin| origin.read_variables())).find(|own| is_never_set(*own))
    {
        return Err(Doubt(format!("nothing ever gives {} a value, so it is always initial", unset.name())));
    }
    let uses = RiskyUse::all(site, divisor, |place| {
        quotients(place.statement())
            .into_iter()
            .filter(|(_, own)| is_same(own, divisor))
            .map(|(quotient, _)| quotient)
            .collect()
    });
    let gap = Gap {
        missing: Missing::Divisor,
        subject: divisor,
        uses,
        check: Check::Condition { present: format!("{written} <> 0"), absent: format!("{written} = 0") },
        when: format!("{name} is 0"),
        cause: format!("{} divides by {name} without a check, and it is 0.{}", site.name(), site.inputs()),
        signs: signs(site, divisor, &origins)?,
        nearby: nearby(site, &origins),
    };
    gap.repairs(site)
}

fn signs<'a>(site: &FaultSite<'a>, divisor: &'a Expr, origins: &[Place<'a>]) -> Result<Vec<String>, Doubt> {
    let assignments = origins.iter().filter_map(|origin| Assignment::of(origin.statement()));
    let mut signs = Vec::new();
    for value in [divisor].into_iter().chain(assignments.map(|own| own.term.unwrap_or(own.value))) {
        if has_operator(value, &[Operator::Subtract]) {
            signs.push(format!("{} comes from a difference, which may be off by one", site.title(divisor)));
        }
        if has_operator(value, &[Operator::Divide, Operator::Div, Operator::Mod]) {
            signs.push(format!("{} comes from a quotient, which may have been rounded to 0", site.title(divisor)));
        }
    }
    if let Some(lookup) = Lookup::behind(site, divisor) {
        signs.extend(lookup.signs(site)?);
    }
    // A count that an earlier statement means to take, and that does not add up.
    let forgets = |origin: &&Place| {
        origin.kind == Kind::Assign && !origin.loops().is_empty() && origin.loops() != site.place.loops()
    };
    let overwrites = origins.iter().filter(forgets).find(|origin| {
        Assignment::of(origin.statement()).is_some_and(|own| {
            !own.accumulates && is_same(own.target, divisor) && own.value.path().as_deref() != Some("SY-TABIX")
        })
    });
    signs
        .extend(overwrites.map(|origin| format!("\"{}\" keeps only the value of the loop's last pass", origin.text())));
    let rows = site
        .before(site.place)
        .iter()
        .filter_map(|place| Lookup::of_statement(*place))
        .filter(|own| own.place.kind == Kind::Loop);
    let cells: Vec<(String, String)> = rows.flat_map(|lookup| lookup.rows(site)).flatten().collect();
    for (column, value) in counted_values(origins) {
        let near = cells
            .iter()
            .find(|(own, cell)| own == column && cell.trim().eq_ignore_ascii_case(value.trim()) && *cell != value);
        signs.extend(near.map(|(_, cell)| format!("a row has '{cell}' in {column}, and only '{value}' is counted")));
    }
    Ok(signs)
}

/// No zeros, a row in each empty table, and the values for which the divisor is counted up.
fn nearby<'a>(site: &FaultSite<'a>, origins: &[Place<'a>]) -> Nearby {
    let wanted = counted_values(origins);
    let value_of = |column: &str| wanted.iter().find(|(own, _)| *own == column).map(|(_, value)| value.clone());
    let mut inputs = vec![vec![Variation::Zeros]];
    for lookup in site.before(site.place).iter().filter_map(|place| Lookup::of_statement(*place)) {
        let cells = lookup.rows(site).into_iter().next().unwrap_or_default();
        inputs.push(
            cells
                .into_iter()
                .filter_map(|(column, from)| Some(Variation::Value { from, to: value_of(&column)? }))
                .collect(),
        );
    }
    let attributes = site.procedure.class().map(|class| class.attributes()).unwrap_or_default();
    let tables = site.procedure.parameters().into_iter().filter(|own| is_input(*own)).chain(attributes);
    inputs.extend(tables.filter_map(|table| Some(vec![Variation::row(table.ty().row()?, value_of)])));
    Nearby::Inputs(inputs)
}

/// Each component that decides whether the divisor grows, with the value that it must have.
fn counted_values<'a>(origins: &[Place<'a>]) -> Vec<(&'a str, String)> {
    let heads = origins.iter().flat_map(|origin| origin.conditions());
    heads
        .flat_map(|head| {
            head.statement().expressions().filter_map(move |expr| match &expr.kind {
                ExprKind::Compare(Comparison::Equal, left, right) => Some((last_name(left)?, constant(head, right)?)),
                _ => None,
            })
        })
        .collect()
}
