//! COMPUTE_INT_ZERODIVIDE and its kin: a divisor is 0.

use std::collections::BTreeSet;
use std::ops::Range;

use abap::Statement;
use abap::dump::Value;

use crate::builtin::rules::Doubt;
use crate::builtin::rules::flow::{self, DIVIDING, calls_method, has_operator, selected_table};
use crate::builtin::rules::guard::{Guard, Missing, Use};
use crate::builtin::rules::lookup::Lookup;
use crate::builtin::rules::repair::Repair;
use crate::builtin::rules::site::Site;

pub(super) fn fits(statement: &Statement) -> bool {
    !divisors(statement).is_empty()
}

pub(super) fn repair(site: &Site) -> Result<Repair, Doubt> {
    let statement = site.statement();
    let mut candidates = divisors(statement);
    let name_of = |divisor: &Range<usize>| statement.normal_of(divisor.clone());
    if candidates.len() > 1 {
        candidates.retain(|divisor| may_be_zero(site, &name_of(divisor)));
    }
    let Some(divisor) =
        candidates.first().filter(|first| candidates.iter().all(|other| name_of(other) == name_of(first)))
    else {
        return Err(Doubt(
            "the statement divides more than once, and the dump does not show which divisor was 0".into(),
        ));
    };
    let name = name_of(divisor);
    doubts_about_origin(site, &name, statement, divisor.clone(), &mut BTreeSet::new())?;
    let written = site.written(statement, divisor.clone());
    let guard = Guard {
        missing: Missing::Divisor,
        uses: uses(site, &name),
        unreached: None,
        condition: format!("{written} <> 0"),
        failure: format!("{written} = 0"),
        when: format!("{name} is 0"),
        cause: format!("{} divides by {name} without a check, and it is 0.{}", site.method.name, site.inputs()),
    };
    guard.repair(site)
}

/// The failing statement, and those after it that divide by the same.
fn uses(site: &Site, name: &str) -> Vec<Use> {
    let uses = site.body().iter().enumerate().skip(site.at).map(|(at, statement)| {
        let operands = divisors(statement).into_iter().filter(|divisor| statement.normal_of(divisor.clone()) == name);
        Use { at, operands: operands.collect() }
    });
    uses.filter(|used| !used.operands.is_empty()).collect()
}

/// Follows the expression that gives `name` its value back through the assignments that feed it.
fn doubts_about_origin<'a>(
    site: &Site<'a>,
    name: &str,
    statement: &'a Statement,
    expression: Range<usize>,
    seen: &mut BTreeSet<&'a str>,
) -> Result<(), Doubt> {
    if calls_method(statement, expression.clone()) {
        return Err(Doubt(format!("{name} is the result of a call, and the fault may lie in there")));
    }
    if has_operator(statement, expression.clone(), &["-", "-="]) {
        return Err(Doubt(format!("{name} is a difference, which may be off by one")));
    }
    if has_operator(statement, expression.start + 1..expression.end, DIVIDING) {
        return Err(Doubt(format!("{name} is a quotient, which may have been rounded to 0")));
    }
    let is_own_statement = site.body().contains(statement);
    for at in expression.filter(|_| is_own_statement) {
        let Some(source) = statement.tokens[at].root().filter(|source| seen.insert(source)) else { continue };
        if site.is_never_set(source) {
            return Err(Doubt(format!("nothing ever gives {source} a value, so it is always initial")));
        }
        // However a table is filled, it can be empty.
        if at >= 2 && statement.has_at(at - 2, "LINES (") {
            continue;
        }
        for writer in site.writers(source) {
            if let Some(table) = selected_table(writer).filter(|_| !writer.has("COUNT (")) {
                return Err(Doubt(format!("{source} is read from {table}, so a row may be missing or wrong there")));
            }
            if writer.starts_with("READ TABLE") || (Lookup::has_fallback(writer) && writer.assignment().is_some()) {
                return Err(Doubt(format!("{source} comes from a lookup, which may have found nothing")));
            }
            if writer.is_call() || writer.starts_with("CALL") {
                return Err(Doubt(format!("{source} is the result of a call, and the fault may lie in there")));
            }
            if let Some(operator) = writer.assignment().filter(|_| flow::assigned(writer) == Some(source)) {
                doubts_about_origin(site, source, writer, operator..writer.tokens.len(), seen)?;
            }
        }
    }
    Ok(())
}

fn may_be_zero(site: &Site, divisor: &str) -> bool {
    match site.value(divisor) {
        Some(Value::Number(text) | Value::Text(text)) => !text.bytes().any(|digit| (b'1'..=b'9').contains(&digit)),
        _ => true,
    }
}

/// The operands after each dividing operator, apart from literals.
fn divisors(statement: &Statement) -> Vec<Range<usize>> {
    let operators = (1..statement.tokens.len() - 1).filter(|&at| has_operator(statement, at..at + 1, DIVIDING));
    let operands = operators.map(|at| {
        let is_converted = statement.has_at(at + 1, "CONV") || statement.has_at(at + 1, "EXACT");
        at + 1..statement.operand(at + 1 + usize::from(is_converted)).end
    });
    operands
        .filter(|operand| statement.tokens[operand.start].constant().is_none() && !statement.starts_with("WRITE"))
        .collect()
}
