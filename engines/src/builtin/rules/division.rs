//! COMPUTE_INT_ZERODIVIDE and its kin: a divisor is 0.

use std::ops::Range;

use abap::Statement;
use abap::dump::Value;

use super::Doubt;
use super::guard::Guard;
use super::lookup::selected_table;
use super::site::Site;

pub(super) fn fits(statement: &Statement) -> bool {
    !divisors(statement).is_empty()
}

pub(super) fn guard(site: &Site) -> Result<Guard, Doubt> {
    let statement = site.statement();
    let mut candidates = divisors(statement);
    if candidates.len() > 1 {
        candidates.retain(|divisor| may_be_zero(site, &statement.normal_of(divisor.clone())));
    }
    let [divisor] = &candidates[..] else {
        return Err(Doubt(
            "the statement divides more than once, and the dump does not show which divisor was 0".into(),
        ));
    };
    if calls_method(statement, divisor.clone()) {
        return Err(Doubt("the divisor is the result of a method, and the fault may lie in there".into()));
    }
    if divisor.clone().any(|at| statement.tokens[at].is("-") && !statement.tokens[at].glued) {
        return Err(Doubt("the divisor is a difference, which may be off by one".into()));
    }
    for name in divisor.clone().filter_map(|at| statement.tokens[at].root()) {
        doubts_about_origin(site, name)?;
    }

    let name = statement.normal_of(divisor.clone());
    Ok(Guard {
        statements: site.at..site.at + 1,
        condition: format!("{} <> 0", site.written(statement, divisor.clone())),
        when: format!("{name} is 0"),
        cause: format!("{} divides by {name} without a check, and it is 0.{}", site.method.name, site.inputs()),
        is_lookup: false,
    })
}

/// Whether the tokens hold a call of anything but a built-in function that only measures.
pub(super) fn calls_method(statement: &Statement, tokens: Range<usize>) -> bool {
    const MEASURING: [&str; 7] = ["LINES", "STRLEN", "XSTRLEN", "NUMOFCHAR", "ABS", "TO_UPPER", "TO_LOWER"];
    statement.tokens[tokens]
        .windows(2)
        .any(|pair| pair[1].is("(") && pair[1].glued && pair[0].word().is_some_and(|name| !MEASURING.contains(&name)))
}

fn doubts_about_origin(site: &Site, name: &str) -> Result<(), Doubt> {
    let writers = site.writers(name);
    if writers.is_empty() && (site.is_local(name) || site.is_attribute(name)) && !has_start_value(site, name) {
        return Err(Doubt(format!("nothing ever gives {name} a value, so it is always 0")));
    }
    let stored = writers.iter().filter(|writer| !writer.has("COUNT (")).find_map(|writer| selected_table(writer));
    if let Some(table) = stored {
        return Err(Doubt(format!("{name} is read from {table}, so a row may be missing or wrong there")));
    }
    let subtracts = |writer: &&Statement| writer.tokens.iter().any(|token| token.is("-") && !token.glued);
    if site.is_local(name) && writers.iter().any(subtracts) {
        return Err(Doubt(format!("{name} is a difference, which may be off by one")));
    }
    Ok(())
}

fn has_start_value(site: &Site, name: &str) -> bool {
    let attribute = site.outline.definition(&site.method.class).and_then(|class| class.attribute(name));
    attribute.is_some_and(|(_, declaration)| declaration.has("VALUE"))
}

fn may_be_zero(site: &Site, divisor: &str) -> bool {
    match site.variable(divisor).map(|variable| &variable.value) {
        Some(Value::Number(text) | Value::Text(text)) => !text.bytes().any(|digit| (b'1'..=b'9').contains(&digit)),
        _ => true,
    }
}

/// The operands after each dividing operator, apart from literals.
fn divisors(statement: &Statement) -> Vec<Range<usize>> {
    let tokens = &statement.tokens;
    let divides = |at: &usize| !tokens[*at].glued && ["/", "/=", "DIV", "MOD"].iter().any(|op| tokens[*at].is(op));
    let operands = (1..tokens.len().saturating_sub(1)).filter(divides).map(|at| statement.operand(at + 1));
    operands.filter(|operand| tokens[operand.start].constant().is_none() && !statement.starts_with("WRITE")).collect()
}
