//! GETWA_NOT_ASSIGNED: a lookup found no line, and the field symbol is used all the same.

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
    let lookup_at =
        (0..site.at).rfind(assigns).ok_or_else(|| Doubt(format!("nothing assigns {name} before its use")))?;
    let lookup = Lookup::of_statement(&body[lookup_at])
        .ok_or_else(|| Doubt(format!("{name} does not come from a table, so the ASSIGN itself may be wrong")))?;
    lookup.doubts(site)?;
    if site
        .blocks
        .around(lookup_at)
        .any(|block| !block.branches().any(|(_, b)| b.contains(&lookup_at) && b.contains(&site.at)))
    {
        return Err(Doubt(format!("{name} is assigned in one branch only, and the other may lack its own lookup")));
    }

    let next_lookup = (site.at..body.len()).find(assigns).unwrap_or(body.len());
    let uses: Vec<usize> = (site.at..next_lookup).filter(|&at| body[at].mentions(name)).collect();
    let run = uses.iter().zip(site.at..).take_while(|(used, at)| *used == at).count();
    if run < uses.len() {
        return Err(Doubt(format!("{name} is used again further down, where one guard does not reach")));
    }

    // A failed lookup leaves the field symbol as it was, so only the return code tells it from an earlier find.
    let may_be_stale = site.blocks.in_loop(lookup_at) || (0..lookup_at).any(|at| assigns(&at));
    let follows_lookup = site.blocks.extent(lookup_at).end == site.at;
    let condition = match (may_be_stale, follows_lookup) {
        (false, _) => format!("{} {}", name.to_ascii_lowercase(), site.keywords("IS ASSIGNED")),
        (true, true) => "sy-subrc = 0".to_owned(),
        (true, false) => return Err(Doubt(format!("{name} can still point at the line of an earlier lookup"))),
    };
    let (table, method) = (lookup.table_name(), &site.method.name);
    Ok(Guard {
        statements: site.at..site.at + run,
        condition,
        when: format!("no line of {table} matches"),
        cause: format!(
            "No line of {table} matches, so {name} stays unassigned, and {method} uses it without a check.{}",
            site.inputs()
        ),
        is_lookup: true,
    })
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
    let used = statement.tokens.iter().enumerate().filter(|(at, _)| !statement.has_at(at + 1, "IS"));
    let mut names: Vec<&str> =
        used.filter_map(|(_, token)| token.root()).filter(|name| name.starts_with('<')).collect();
    names.retain(|name| Some(*name) != field_symbol_of(statement));
    names.sort_unstable();
    names.dedup();
    names
}
