//! ITAB_LINE_NOT_FOUND: a table expression asks for a line that is not there.

use abap::Statement;

use super::Doubt;
use super::flow::calls_method;
use super::guard::Guard;
use super::lookup::Lookup;
use super::site::Site;

pub(super) fn fits(statement: &Statement) -> bool {
    !statement.starts_with("ASSIGN") && Lookup::of_expressions(statement).iter().any(Lookup::can_dump)
}

pub(super) fn guard(site: &Site) -> Result<Guard, Doubt> {
    let statement = site.statement();
    let lookups: Vec<Lookup> = Lookup::of_expressions(statement).into_iter().filter(Lookup::can_dump).collect();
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
    let mut reads = site.body()[site.at..].iter().map(reads_of);
    let missing: Vec<_> = reads.by_ref().take_while(|operands| !operands.is_empty()).collect();
    if reads.any(|operands| !operands.is_empty()) {
        return Err(Doubt(format!(
            "the same line of {table} is read again further down, where one guard does not reach"
        )));
    }

    let expression = site.written(statement, tokens_of(lookup));
    Ok(Guard {
        statements: site.at..site.at + missing.len(),
        missing,
        condition: format!("line_exists( {expression} )"),
        when: format!("no line of {table} matches"),
        cause: format!(
            "{} reads {expression} without a check, and {table} has no such line.{}",
            site.method.name,
            site.inputs()
        ),
        is_lookup: true,
    })
}
