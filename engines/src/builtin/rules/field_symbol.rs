//! GETWA_NOT_ASSIGNED: a lookup found no line, and the field symbol is used all the same.

use std::ops::Range;

use abap::Statement;
use abap::dump::Value;

use super::Doubt;
use super::guard::Guard;
use super::lookup::{Lookup, field_symbol_of};
use super::site::Site;

pub(super) fn fits(statement: &Statement) -> bool {
    !statement.starts_with_any(&["FIELD-SYMBOLS", "UNASSIGN"]) && !used_field_symbols(statement).is_empty()
}

pub(super) fn guard(site: &Site) -> Result<Guard, Doubt> {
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
    lookup.doubts(site)?;

    let next_lookup = (site.at..body.len()).find(assigns).unwrap_or(body.len());
    let uses: Vec<usize> = (site.at..next_lookup).filter(|&at| used_field_symbols(&body[at]).contains(&name)).collect();
    let run = uses.iter().zip(site.at..).take_while(|(used, at)| *used == at).count();
    if run < uses.len() {
        return Err(Doubt(format!("{name} is used again further down, where one guard does not reach")));
    }

    // A failed lookup leaves the field symbol as it was, so only the return code tells it from an earlier find.
    let may_be_stale = site.blocks.in_loop(lookup_at) || (0..assignment).any(|at| assigns(&at));
    let keeps_return_code =
        lookup_at == assignment && body[between].iter().all(|statement| statement.starts_with("IF SY-SUBRC"));
    let condition = match (may_be_stale, keeps_return_code) {
        (false, _) => format!("{} {}", name.to_ascii_lowercase(), site.keywords("IS ASSIGNED")),
        (true, true) => "sy-subrc = 0".to_owned(),
        (true, false) => return Err(Doubt(format!("{name} can still point at the line of an earlier lookup"))),
    };
    let statements = site.at..site.at + run;
    Ok(Guard {
        missing: body[statements.clone()].iter().map(|statement| operands_of(statement, name)).collect(),
        statements,
        condition,
        when: format!("no line of {table} matches"),
        cause: format!(
            "No line of {table} matches, so {name} stays unassigned, and {method} uses it without a check.{}",
            site.inputs()
        ),
        is_lookup: true,
    })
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
