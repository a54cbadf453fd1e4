//! Signs that a guard would hide a fault, whatever the kind of error.

use abap::Statement;

use super::Doubt;
use super::flow::{self, DIVIDING, MULTIPLYING, accumulates, assigned, collects, reads};
use super::guard::{Guard, Missing};
use super::intent::Intent;
use super::lookup::field_symbol_of;
use super::site::Site;

pub(super) fn about_unused(site: &Site) -> Result<(), Doubt> {
    match computed_but_unused(site).first() {
        Some(name) => {
            Err(Doubt(format!("{name} gets a value that is never used, so the wrong variable may be in use here")))
        }
        None => Ok(()),
    }
}

/// Whether the method may go on in silence.
pub(super) fn about_method(site: &Site, missing: Missing) -> Result<(), Doubt> {
    let method = &site.method.name;
    let exception = site.signature.as_ref().and_then(|(_, signature)| signature.exceptions.first());
    Err(Doubt(match (site.intent, exception) {
        (Intent::Empty, _) => return Ok(()),
        _ if missing == Missing::Collaborator => return Ok(()),
        (Intent::RulesOut(word) | Intent::Replaces(word), _) => {
            format!("the comments on {method} say \"{word}\", which suggests that an empty result is wrong")
        }
        (_, Some(exception)) => {
            format!("{method} reports failure with {exception}, and a guard would stay silent instead")
        }
        (Intent::Raises, None) => format!("the comments on {method} speak of an exception, and a guard raises none"),
        _ if missing == Missing::Value => return Err(unstated(site)),
        _ => return Ok(()),
    }))
}

pub(super) fn unstated(site: &Site) -> Doubt {
    Doubt(format!("nothing in {} says what should happen to such input", site.method.name))
}

/// An empty value may be handed back. Anything more needs a comment that says so.
pub(super) fn about_result(site: &Site, guard: &Guard, is_calculated: bool) -> Result<(), Doubt> {
    let calculates = |statement: &Statement| {
        let has = |operators| flow::has_operator(statement, 0..statement.tokens.len(), operators);
        accumulates(statement) || (guard.missing != Missing::Divisor && (has(MULTIPLYING) || has(DIVIDING)))
    };
    // A collaborator that only refines a value leaves it as it is.
    let refines = |statement: &&Statement| guard.missing == Missing::Collaborator && accumulates(statement);
    let guarded: Vec<&Statement> = guard.guarded(site).into_iter().filter(|statement| !refines(statement)).collect();
    let is_answer = guard.missing == Missing::Collaborator && guarded.iter().any(|s| s.assignment().is_some());
    let goes_on =
        is_calculated || is_answer || guarded.iter().any(|s| calculates(s)) || feeds_logic(site, guard, &guarded);
    if goes_on && site.intent != Intent::Empty {
        let method = &site.method.name;
        return Err(Doubt(format!(
            "{method} would go on calculating with an empty value, and nothing in it says that this is right"
        )));
    }
    Ok(())
}

pub(super) fn computed_but_unused<'a>(site: &Site<'a>) -> Vec<&'a str> {
    let is_unused = |name: &&str| {
        // A counter that only feeds itself is unused, while writing through a field symbol is a use.
        let is_used = |other: &Statement| match assigned(other) == Some(name) {
            true => name.starts_with('<'),
            false => reads(other, name) && field_symbol_of(other) != Some(name),
        };
        site.is_local(name) && !site.body().iter().any(is_used)
    };
    let unused = site.body().iter().filter_map(|statement| {
        let by_lookup = field_symbol_of(statement).filter(|_| statement.starts_with("READ TABLE"));
        assigned(statement).or(by_lookup).filter(is_unused)
    });
    unused.collect()
}

/// Whether a value that the guard leaves empty goes into more than plain copies afterwards.
fn feeds_logic(site: &Site, guard: &Guard, guarded: &[&Statement]) -> bool {
    let mut empty: Vec<&str> = guarded.iter().filter_map(|statement| assigned(statement)).collect();
    for statement in site.body()[guard.uses[0].at..].iter().filter(|statement| !guarded.contains(statement)) {
        if !collects(statement) && !statement.starts_with("WRITE") && empty.iter().any(|name| reads(statement, name)) {
            let copied = statement.assignment().filter(|_| !accumulates(statement)).map(|at| statement.operand(at + 1));
            let is_copy = copied.is_some_and(|operand| {
                operand.end == statement.tokens.len()
                    && !statement.tokens[operand].iter().any(|t| t.is("(") || t.is("["))
            });
            if !is_copy {
                return true;
            }
            empty.extend(assigned(statement));
        }
    }
    false
}
