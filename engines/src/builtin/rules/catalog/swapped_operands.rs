//! The two sides of a division or a subtraction may have changed places.

use abap::syntax::{Expr, ExprKind, Operator, Slot};

use crate::builtin::rules::reading::comments::Comments;
use crate::builtin::rules::reading::expressions::{Assignment, last_name, quotients};
use crate::builtin::rules::reading::failed::zero_divisor;
use crate::builtin::rules::reading::flow::only_setter;
use crate::builtin::rules::reading::substring::{Substring, integer};
use crate::builtin::rules::reading::words::Stems;
use crate::builtin::rules::repair::{Basis, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::FaultSite;
use crate::explain;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let repair = |(left, right, why): (&Expr, &Expr, String)| {
        let (one, other) = (site.title(left), site.title(right));
        Rewrite::of(site).swap(left, right).correction(
            format!("{} {one} and {other} may be swapped: {why}.", explain(site.dump)),
            format!("{one} and {other} change places, for every input."),
            Basis::Open(format!("Are {one} and {other} swapped? It looks so, as {why}.")),
        )
    };
    Ok(division(site).or_else(|| subtraction(site)).map(repair).into_iter().collect())
}

/// "Cost per piece" divides by the pieces.
fn division<'a>(site: &FaultSite<'a>) -> Option<(&'a Expr, &'a Expr, String)> {
    let divisor = zero_divisor(site)?;
    let (quotient, _) = quotients(site.place.statement()).into_iter().find(|(_, own)| *own == divisor)?;
    let ExprKind::Arithmetic(_, dividend, _) = &quotient.kind else { return None };
    let (top, bottom) =
        (Stems::of(dividend.walk().filter_map(last_name)), Stems::of(divisor.walk().filter_map(last_name)));
    let names = site
        .place
        .get(Slot::Target)
        .and_then(last_name)
        .into_iter()
        .chain([site.name()])
        .map(|name| name.replace('_', " "));
    let comments = Comments::of(site);
    let phrase = names.chain(comments.sentences().map(|own| own.text.clone())).find(|phrase| {
        let phrase = phrase.to_lowercase();
        let unit =
            phrase.split_once(" per ").map(|(_, unit)| unit.split(' ').take(2).collect::<Vec<_>>()).unwrap_or_default();
        unit.iter().any(|word| top.has(word)) && !unit.iter().any(|word| bottom.has(word))
    })?;
    Some((dividend, divisor, format!("the code speaks of \"{phrase}\"")))
}

/// A length that is below 0, and would fit the other way round.
fn subtraction<'a>(site: &FaultSite<'a>) -> Option<(&'a Expr, &'a Expr, String)> {
    Substring::failed(site)?.bounds().find_map(|bound| {
        let value = only_setter(site.place, bound)
            .and_then(|own| Assignment::of(own.statement()))
            .map_or(bound, |own| own.value);
        let ExprKind::Arithmetic(Operator::Subtract, left, right) = &value.ungrouped().kind else { return None };
        let is_negative = integer(site, bound).or_else(|| integer(site, value))? < 0;
        (is_negative && right.constant().is_none()).then(|| (&**left, &**right, "their difference is below 0".into()))
    })
}
