//! GETWA_NOT_ASSIGNED: a lookup found no line, and the field symbol is used all the same.

use std::ops::Range;

use abap::dump::Value;
use abap::{Direction, Statement};

use crate::builtin::rules::Doubt;
use crate::builtin::rules::convention::{Unusable, WayOut};
use crate::builtin::rules::flow::{accumulates, has_operator, selected_table, writes};
use crate::builtin::rules::guard::{Guard, Missing, Use};
use crate::builtin::rules::lookup::{Lookup, field_symbol_of};
use crate::builtin::rules::repair::{Repair, Rewrite, if_block};
use crate::builtin::rules::site::Site;

pub(super) fn fits(statement: &Statement) -> bool {
    !statement.starts_with_any(&["FIELD-SYMBOLS", "UNASSIGN"]) && !used_field_symbols(statement).is_empty()
}

pub(super) fn repair(site: &Site) -> Result<Repair, Doubt> {
    let name = unassigned(site)?;
    let body = site.body();
    let assigns = |at: &usize| field_symbol_of(&body[*at]) == Some(name);
    let assignment =
        (0..site.at).rfind(assigns).ok_or_else(|| Doubt(format!("nothing assigns {name} before its use")))?;
    let lookup_at = searching_loop(site, assignment).unwrap_or(assignment);
    let lookup = Lookup::of_statement(&body[lookup_at])
        .ok_or_else(|| Doubt(format!("{name} does not come from a table, so the ASSIGN itself may be wrong")))?;
    let (table, method) = (lookup.table_name(), &site.method.name);
    let between = site.blocks.extent(lookup_at).end..site.at;
    doubts_about_way(site, name, &table, lookup_at, between.clone())?;
    let cause = format!(
        "No line of {table} matches, so {name} stays unassigned, and {method} uses it without a check.{}",
        site.inputs()
    );
    if let Some(lines) = first_of_its_key(site, name, &lookup).filter(|_| between.is_empty()) {
        let change = format!("When {table} has no line for a key yet, {method} now adds one and counts from 0.");
        return Ok(Rewrite::of(site).before(site.at, &lines)?.repair(cause, change));
    }
    lookup.doubts(site)?;

    let next_lookup = (site.at..body.len()).find(assigns).unwrap_or(body.len());
    let uses: Vec<usize> = (site.at..next_lookup).filter(|&at| used_field_symbols(&body[at]).contains(&name)).collect();
    let is_one_run = uses.iter().zip(site.at..).all(|(used, at)| *used == at);
    let written = name.to_ascii_lowercase();
    let mut guard = Guard {
        missing: Missing::Line,
        uses: uses.into_iter().map(|at| Use { at, operands: operands_of(&body[at], name) }).collect(),
        unreached: (!is_one_run)
            .then(|| Doubt(format!("{name} is used again further down, where one guard does not reach"))),
        condition: site.code("$ IS ASSIGNED", &[&written]),
        failure: site.code("$ IS NOT ASSIGNED", &[&written]),
        when: format!("no line of {table} matches"),
        cause,
    };
    checks_after(site, lookup_at, name, &mut guard)?;
    guard.repair(site)
}

/// A failed lookup leaves its target as it was, so only the return code tells it from an earlier find.
pub(super) fn checks_after(site: &Site, lookup: usize, name: &str, guard: &mut Guard) -> Result<(), Doubt> {
    let body = site.body();
    if !site.blocks.in_loop(lookup) && !body[..lookup].iter().any(|statement| writes(statement, name)) {
        return Ok(());
    }
    let extent = site.blocks.extent(lookup);
    let keeps_return_code = |statement: &Statement| {
        let is_plain = statement.assignment().is_some() && !statement.has("(");
        is_plain || statement.starts_with_any(&["IF SY-SUBRC", "CLEAR", "DATA"])
    };
    let is_one_run = guard.uses.windows(2).all(|pair| pair[0].at + 1 == pair[1].at);
    if !writes(&body[lookup], name) || !body.get(extent.end..site.at).unwrap_or_default().iter().all(keeps_return_code)
    {
        return Err(Doubt(format!("{name} can still point at the line of an earlier lookup")));
    }
    if !is_one_run {
        guard.unreached = Some(Doubt(format!("{name} is used again further down, where one guard does not reach")));
    }
    (guard.condition, guard.failure) = ("sy-subrc = 0".into(), "sy-subrc <> 0".into());
    Ok(())
}

/// The lines that start a total, if the method adds to one in a table of totals that it is building.
fn first_of_its_key(site: &Site, name: &str, lookup: &Lookup) -> Option<Vec<String>> {
    let (statement, table) = (site.statement(), lookup.table_name());
    let adds = statement.starts_with("ADD") || has_operator(statement, 0..statement.tokens.len(), &["+", "+="]);
    let is_output = site.parameter(&table).is_some_and(|parameter| parameter.direction != Direction::Importing);
    let is_built_here =
        (is_output || site.is_local(&table)) && lookup.writers(site).into_iter().all(|w| selected_table(w).is_none());
    let has_other_way = WayOut::usual(site, site.at, &Unusable::MissingLine).is_some() || site.comments.say_skip();
    if !(adds && accumulates(statement) && writes(statement, name) && is_built_here) || has_other_way {
        return None;
    }
    let key = site.written(lookup.statement, lookup.key()?);
    let (table, name) = (site.written(lookup.statement, lookup.table.clone()), name.to_lowercase());
    Some(if_block(
        site,
        "sy-subrc <> 0",
        &[site.code("INSERT VALUE #( $ ) INTO TABLE $ ASSIGNING $.", &[&key, &table, &name])],
    ))
}

/// The loop, if this statement keeps its current line for afterwards: `ASSIGN <row> TO <best>`.
fn searching_loop(site: &Site, assignment: usize) -> Option<usize> {
    let statement = &site.body()[assignment];
    let line = statement.word(1).filter(|_| statement.starts_with("ASSIGN") && statement.has_at(2, "TO"))?;
    let loops = site.blocks.around(assignment).filter(|block| block.end < site.at);
    loops.map(|block| block.start()).find(|&start| field_symbol_of(&site.body()[start]) == Some(line))
}

/// Other reasons than a miss why the field symbol can be unassigned on the way from the lookup to its use.
fn doubts_about_way(site: &Site, name: &str, table: &str, lookup: usize, between: Range<usize>) -> Result<(), Doubt> {
    let reaches_use = site.blocks.conditions(site.at).starts_with(&site.blocks.conditions(lookup));
    if !reaches_use {
        return Err(Doubt(format!("{name} is assigned in one branch only, and the other may lack its own lookup")));
    }
    let loses_line = |statement: &Statement| {
        (statement.starts_with("UNASSIGN") && statement.mentions(name))
            || (statement.starts_with_any(&["DELETE", "CLEAR", "FREE", "REFRESH"]) && statement.mentions(table))
            || (statement.assignment().is_some() && statement.normal_of(statement.operand(0)) == table)
    };
    if between.start > between.end || site.body()[lookup..site.at].iter().any(loses_line) {
        return Err(Doubt(format!("the line of {table} may have been found, and then taken away from {name}")));
    }
    // After a change, the check may be somebody's fix. The trial shows that.
    let checks =
        |statement: &Statement| statement.has("SY-SUBRC") || (statement.has("ASSIGNED") && statement.mentions(name));
    if !site.target.suspect.changed_since_dump && site.body()[between].iter().any(checks) {
        return Err(Doubt(format!("the lookup of {name} is checked already, so that check may be the fault")));
    }
    Ok(())
}

fn unassigned<'a>(site: &Site<'a>) -> Result<&'a str, Doubt> {
    let mut names = used_field_symbols(site.statement());
    if names.len() > 1 {
        let variables = site.dump.variables();
        names.retain(|name| variables.iter().any(|v| v.value == Value::NotAssigned && v.name.starts_with(name)));
    }
    match names[..] {
        [name] => Ok(name),
        _ => Err(Doubt("the dump does not show which of the statement's field symbols was unassigned".into())),
    }
}

fn used_field_symbols(statement: &Statement) -> Vec<&str> {
    let is_probe = |at: usize| statement.has_at(at + 1, "IS ASSIGNED") || statement.has_at(at + 1, "IS NOT ASSIGNED");
    let used =
        statement.tokens.iter().enumerate().filter(|(at, _)| !is_probe(*at) && !statement.starts_with("UNASSIGN"));
    let mut names: Vec<&str> =
        used.filter_map(|(_, token)| token.root()).filter(|name| name.starts_with('<')).collect();
    names.retain(|name| Some(*name) != field_symbol_of(statement));
    names.sort_unstable();
    names.dedup();
    names
}

fn operands_of(statement: &Statement, name: &str) -> Vec<Range<usize>> {
    let starts = (0..statement.tokens.len()).filter(|&at| statement.tokens[at].root() == Some(name));
    let mut operands: Vec<Range<usize>> = starts.map(|at| statement.operand(at)).collect();
    operands.dedup_by(|inner, outer| outer.contains(&inner.start));
    operands
}
