//! A value is made safe in a second variable, and then the first one is used all the same.

use abap::Statement;

use crate::builtin::rules::doubts::computed_but_unused;
use crate::builtin::rules::flow::{assigned, roots, writes};
use crate::builtin::rules::lookup::Lookup;
use crate::builtin::rules::repair::{Repair, Rewrite};
use crate::builtin::rules::site::Site;
use crate::explain;

/// What limits a value or brings it into a standard form.
const TAMING: [&str; 10] =
    ["NMIN", "NMAX", "ABS", "TO_UPPER", "TO_LOWER", "CONDENSE", "REPLACE", "TRANSLATE", "SHIFT_LEFT", "ALPHA"];

pub(super) fn repair(site: &Site) -> Option<Repair> {
    let [unused] = computed_but_unused(site)[..] else { return None };
    let body = site.body();
    let at = (0..site.at).rfind(|&at| assigned(&body[at]) == Some(unused))?;
    let (origin, always_runs) = (&body[at], site.blocks.conditions(site.at).starts_with(&site.blocks.conditions(at)));
    if !always_runs || !TAMING.iter().any(|word| origin.has(word)) {
        return None;
    }

    // The statement that failed, or the lookup that should have given it a line.
    let lookups = roots(site.statement(), 0..site.statement().tokens.len()).into_iter();
    let lookups = lookups.filter_map(|name| Lookup::behind(site, name)).filter(|(lookup_at, _)| *lookup_at > at);
    let users: Vec<&Statement> = lookups.map(|(_, lookup)| lookup.statement).chain([site.statement()]).collect();
    let is_input = |token: &usize| {
        let is_variable = |name: &str| site.is_local(name) || site.parameter(name).is_some();
        let is_counted =
            origin.has_at(token.saturating_sub(2), "LINES (") || origin.has_at(token.saturating_sub(2), "STRLEN (");
        origin.tokens[*token].root().is_some_and(is_variable) && !origin.has_at(token + 1, "=") && !is_counted
    };
    let inputs =
        (origin.assignment()? + 1..origin.tokens.len()).filter(is_input).filter_map(|token| origin.word(token));
    let mut mistakes = inputs.filter_map(|input| {
        let user = users.iter().find(|user| !reads_at(user, input).is_empty())?;
        (!body[at..site.at].iter().any(|statement| writes(statement, input))).then_some((input, *user))
    });
    let (input, user) = mistakes.next().filter(|_| mistakes.next().is_none())?;

    let name = unused.to_lowercase();
    let replace = |rewrite, token: usize| Rewrite::replace(rewrite, user, token..token + 1, &name);
    let rewrite = reads_at(user, input).into_iter().fold(Rewrite::of(site), replace);
    let method = &site.method.name;
    Some(rewrite.repair(
        format!(
            "{} {method} derives {unused} from {input}, never uses it, and goes on with {input}.",
            explain(site.dump)
        ),
        format!(
            "\"{}\" now uses {unused}. That changes the outcome wherever {unused} differs from {input}.",
            site.whole(user)
        ),
    ))
}

/// Before `=` the word is a target, or the name of a component or parameter.
fn reads_at(statement: &Statement, name: &str) -> Vec<usize> {
    (0..statement.tokens.len()).filter(|&at| statement.has_at(at, name) && !statement.has_at(at + 1, "=")).collect()
}
