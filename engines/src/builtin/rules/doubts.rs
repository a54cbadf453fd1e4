//! Signs that a guard would hide a fault, whatever the kind of error.

use abap::Statement;

use super::Doubt;
use super::flow::{self, DIVIDING, MULTIPLYING, accumulates, assigned, reads};
use super::guard::Guard;
use super::intent::Intent;
use super::lookup::field_symbol_of;
use super::site::Site;

pub(super) fn about_method(site: &Site) -> Result<(), Doubt> {
    let method = &site.method.name;
    if let Some(name) = computed_but_unused(site) {
        return Err(Doubt(format!("{name} gets a value that is never used, so the wrong variable may be in use here")));
    }
    match (site.intent, site.signature.as_ref().and_then(|(_, signature)| signature.exceptions.first())) {
        (Intent::Other(word), _) => {
            Err(Doubt(format!("the comments on {method} say \"{word}\", which suggests that an empty result is wrong")))
        }
        (Intent::Unstated, Some(exception)) => {
            Err(Doubt(format!("{method} reports failure with {exception}, and a guard would stay silent instead")))
        }
        _ => Ok(()),
    }
}

/// An empty value may be handed back. Anything more needs a comment that says so.
pub(super) fn about_result(site: &Site, guard: &Guard, is_calculated: bool) -> Result<(), Doubt> {
    let calculates = |statement: &Statement| {
        let has = |operators| flow::has_operator(statement, 0..statement.tokens.len(), operators);
        accumulates(statement) || (guard.is_lookup && (has(MULTIPLYING) || has(DIVIDING)))
    };
    let goes_on = is_calculated || guard.guarded(site).iter().any(calculates) || feeds_logic(site, guard);
    if goes_on && site.intent != Intent::Empty {
        let method = &site.method.name;
        return Err(Doubt(format!(
            "{method} would go on calculating with an empty value, and nothing in it says that this is right"
        )));
    }
    Ok(())
}

fn computed_but_unused<'a>(site: &Site<'a>) -> Option<&'a str> {
    let is_unused = |name: &&str| {
        // A counter that only feeds itself is unused, while writing through a field symbol is a use.
        let is_used = |other: &Statement| match assigned(other) == Some(name) {
            true => name.starts_with('<'),
            false => reads(other, name) && field_symbol_of(other) != Some(name),
        };
        site.is_local(name) && !site.body().iter().any(is_used)
    };
    site.body().iter().find_map(|statement| {
        let by_lookup = field_symbol_of(statement).filter(|_| statement.starts_with("READ TABLE"));
        assigned(statement).or(by_lookup).filter(is_unused)
    })
}

/// Whether a value that the guard leaves empty goes into more than plain copies afterwards.
fn feeds_logic(site: &Site, guard: &Guard) -> bool {
    let mut empty: Vec<&str> = guard.guarded(site).iter().filter_map(assigned).collect();
    for statement in &site.body()[guard.statements.end..] {
        let collects =
            statement.starts_with("APPEND") || (statement.starts_with("INSERT") && statement.has("INTO TABLE"));
        if !collects && empty.iter().any(|name| reads(statement, name)) {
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
