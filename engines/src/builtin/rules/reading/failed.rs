//! Finds the operand at which the statement failed, going by the dump's values.

use abap::dump::Value;
use abap::semantics::Place;
use abap::syntax::{Expr, Slot};

use super::conversion::unreadable;
use super::expressions::{distinct, field_symbols, is_same, quotients, references};
use super::lookup::Lookup;
use super::substring::{Substring, integer};
use crate::builtin::rules::failure::Failure;
use crate::builtin::rules::site::FaultSite;

/// The one divisor of the failing statement that can have been 0.
pub fn zero_divisor<'a>(site: &FaultSite<'a>) -> Option<&'a Expr> {
    let mut divisors = distinct(quotients(site.place.statement()).into_iter().map(|(_, divisor)| divisor));
    if divisors.len() > 1 {
        divisors.retain(|divisor| {
            let shown = integer(site, divisor).map(|value| value.to_string()).or_else(|| site.scalar(divisor));
            shown.is_none_or(|text| !text.bytes().any(|digit| (b'1'..=b'9').contains(&digit)))
        });
    }
    divisors.pop().filter(|_| divisors.is_empty())
}

/// The operands whose values made the statement fail, each with the statement that has it: that may be a lookup above.
pub fn failing_operands<'a>(site: &FaultSite<'a>) -> Vec<(Place<'a>, &'a Expr)> {
    let own: Vec<&Expr> = match site.failure {
        Some(Failure::ZeroDivisor) => Vec::from_iter(zero_divisor(site)),
        Some(Failure::OutsideText) => {
            Substring::failed(site).iter().flat_map(|part| part.bounds().chain([part.text])).collect()
        }
        Some(Failure::NoNumber) => Vec::from_iter(unreadable(site).map(|(text, _)| text)),
        Some(Failure::InitialReference) => initial_references(site),
        Some(Failure::UnassignedFieldSymbol) => unassigned(site),
        Some(Failure::FailedCast) => Vec::from_iter(site.place.statement().get(Slot::Source)),
        _ => Vec::new(),
    };
    let lookups = Lookup::failed(site).into_iter().flat_map(|lookup| {
        let values = lookup.key.iter().map(|part| part.value).chain(lookup.index).chain([lookup.table]);
        values.map(|value| (lookup.place, value)).collect::<Vec<_>>()
    });
    own.into_iter().map(|operand| (site.place, operand)).chain(lookups).collect()
}

/// Those of the statement's field symbols that may have been unassigned.
pub fn unassigned<'a>(site: &FaultSite<'a>) -> Vec<&'a Expr> {
    let all = field_symbols(site.place.statement());
    let is_shown_as = |symbol: &Expr, unassigned: bool| {
        let mut variables = site.frame.iter().flat_map(|frame| &frame.variables);
        variables.any(|own| {
            symbol.name().is_some_and(|name| own.name.starts_with(name))
                && (own.value == Value::NotAssigned) == unassigned
        })
    };
    let shown: Vec<&Expr> = all.iter().copied().filter(|symbol| is_shown_as(symbol, true)).collect();
    let is_row = |symbol: &Expr| {
        site.place.loops().iter().any(|head| head.get(Slot::Assigning).is_some_and(|row| is_same(row, symbol)))
    };
    match all.len() {
        1 => all,
        _ if !shown.is_empty() => shown,
        _ => all.into_iter().filter(|symbol| !is_shown_as(symbol, false) && !is_row(symbol)).collect(),
    }
}

/// Those of the statement's references that may have been initial.
pub fn initial_references<'a>(site: &FaultSite<'a>) -> Vec<&'a Expr> {
    let is_initial = |reference: &Expr| match site.value(reference)? {
        Value::Reference(text) | Value::Text(text) => Some(text.ends_with(":initial}")),
        _ => None,
    };
    let mut all = references(site.place.statement());
    let is_shown = all.iter().any(|reference| is_initial(reference) == Some(true));
    all.retain(|reference| is_initial(reference).unwrap_or(!is_shown));
    all
}
