//! ITAB_LINE_NOT_FOUND: a table expression asks for a line that is not there.

use abap::Statement;

use super::Doubt;
use super::guard::Guard;
use super::lookup::Lookup;
use super::site::Site;

pub(super) fn fits(statement: &Statement) -> bool {
    !statement.starts_with("ASSIGN") && !Lookup::of_expressions(statement).is_empty()
}

pub(super) fn guard(site: &Site) -> Result<Guard, Doubt> {
    let statement = site.statement();
    let [lookup] = &Lookup::of_expressions(statement)[..] else {
        return Err(Doubt(
            "the statement has several table expressions, and the dump does not show which failed".into(),
        ));
    };
    lookup.doubts(site)?;
    let expression = lookup.table.start..lookup.selection.end + 1;
    if super::division::calls_method(statement, expression.clone()) {
        return Err(Doubt("the table expression calls a method, which a guard would call a second time".into()));
    }
    let (table, expression) = (lookup.table_name(), site.written(statement, expression));
    Ok(Guard {
        statements: site.at..site.at + 1,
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
