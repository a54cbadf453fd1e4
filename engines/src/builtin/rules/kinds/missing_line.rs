//! ITAB_LINE_NOT_FOUND: a table expression asks for a line that is not there.

use std::ops::Range;

use abap::Statement;

use crate::builtin::rules::flow::{calls_method, opener};
use crate::builtin::rules::guard::{Guard, Missing, Use};
use crate::builtin::rules::intent::Intent;
use crate::builtin::rules::lookup::Lookup;
use crate::builtin::rules::repair::{Repair, Rewrite};
use crate::builtin::rules::site::Site;
use crate::builtin::rules::types::Shape;
use crate::builtin::rules::{Doubt, doubts};

pub(super) fn fits(statement: &Statement) -> bool {
    !statement.starts_with("ASSIGN") && Lookup::of_expressions(statement).iter().any(Lookup::can_dump)
}

pub(super) fn repair(site: &Site) -> Result<Repair, Doubt> {
    let statement = site.statement();
    let mut lookups: Vec<Lookup> = Lookup::of_expressions(statement).into_iter().filter(Lookup::can_dump).collect();
    if lookups.len() > 1 {
        lookups.retain(|lookup| !lookup.has_found(site));
    }
    let tokens_of = |lookup: &Lookup| lookup.table.start..lookup.selection.end + 1;
    let line_of = |lookup: &Lookup| statement.normal_of(tokens_of(lookup));
    let Some(lookup) = lookups.first().filter(|first| lookups.iter().all(|other| line_of(other) == line_of(first)))
    else {
        return Err(Doubt(
            "the statement has several table expressions, and the dump does not show which failed".into(),
        ));
    };
    if calls_method(statement, tokens_of(lookup)) {
        return Err(Doubt("the table expression calls a method, which a guard would call a second time".into()));
    }
    lookup.doubts(site)?;

    // Other reads of the same line would dump next. Those that follow at once go under the same guard.
    let (line, table) = (line_of(lookup), lookup.table_name());
    let reads_of = |other: &Statement| -> Vec<_> {
        let same = |found: &Lookup| found.can_dump() && other.normal_of(tokens_of(found)) == line;
        Lookup::of_expressions(other).into_iter().filter(same).map(|found| other.operand(found.table.start)).collect()
    };
    let reads = site.body().iter().enumerate().skip(site.at).map(|(at, other)| Use { at, operands: reads_of(other) });
    let uses: Vec<Use> = reads.filter(|used| !used.operands.is_empty()).collect();
    let is_one_run = uses.iter().zip(site.at..).all(|(used, at)| used.at == at);

    let (expression, method) = (site.written(statement, tokens_of(lookup)), &site.method.name);
    let guard = Guard {
        missing: Missing::Line,
        uses,
        unreached: (!is_one_run).then(|| {
            Doubt(format!("the same line of {table} is read again further down, where one guard does not reach"))
        }),
        condition: format!("line_exists( {expression} )"),
        failure: site.code("NOT $", &[&format!("line_exists( {expression} )")]),
        when: format!("no line of {table} matches"),
        cause: format!("{method} reads {expression} without a check, and {table} has no such line.{}", site.inputs()),
    };
    guard.repair(site).or_else(|doubt| optional(site, &guard, lookup).ok_or(doubt))
}

/// Where the line only supplies a component of something larger, that alone stays empty.
fn optional(site: &Site, guard: &Guard, lookup: &Lookup) -> Option<Repair> {
    doubts::about_unused(site).and(doubts::about_method(site, Missing::Line)).ok()?;
    let is_text = |statement: &Statement, operand: &Range<usize>| {
        let Some(Shape::Table(line)) = site.shape(&lookup.table_name()) else { return false };
        let component = statement.word(operand.end - 1).and_then(|name| line.component(name));
        matches!(component, Some(Shape::String | Shape::Characters))
    };
    let mut rewrite = Rewrite::of(site);
    for Use { at, operands } in &guard.uses {
        let statement = &site.body()[*at];
        for operand in operands {
            let open = (0..operand.start)
                .rfind(|&at| statement.closing(at).is_some_and(|close| close >= operand.end && close > at))?;
            let ends_there = statement.has_at(operand.end, ")") || statement.has_at(operand.end + 1, "=");
            let is_built = opener(statement, open).is_none_or(|name| name == "VALUE");
            let is_component =
                statement.has_at(operand.start - 1, "=") && ends_there && is_built && statement.has("VALUE");
            let is_meant = site.intent == Intent::Empty && !site.comments.say_skip();
            (is_component && (is_meant || is_text(statement, operand)) && site.named_default().is_none())
                .then_some(())?;
            rewrite = rewrite.surround(
                statement,
                operand.clone(),
                &site.keywords("VALUE #( "),
                &site.keywords(" OPTIONAL )"),
            );
        }
    }
    let change = format!("When {}, what it would supply stays empty. All other input runs as before.", guard.when);
    Some(rewrite.repair(guard.cause.clone(), change))
}
