//! A procedure adds to a line in a table of totals that it is building, and the first amount of a key has no line yet.

use abap::semantics::{Shape, VariableKind};
use abap::syntax::{Comparison, Kind};

use crate::builtin::rules::reading::comments::{Comments, SKIPPING};
use crate::builtin::rules::reading::expressions::{Assignment, last_name, rests_on};
use crate::builtin::rules::reading::flow::{is_input, selected_table};
use crate::builtin::rules::reading::lookup::Lookup;
use crate::builtin::rules::repair::{Basis, Repairs};
use crate::builtin::rules::rewrite::{Rewrite, if_block};
use crate::builtin::rules::site::{FaultSite, declared_exceptions};

pub(super) fn check(site: &FaultSite) -> Repairs {
    let Some(lookup) = Lookup::only_failed(site).filter(|own| own.place.next() == Some(site.place)) else {
        return Ok(Vec::new());
    };
    let (Some(line), Some(table)) = (lookup.target(), site.place.variable(lookup.table)) else { return Ok(Vec::new()) };
    let sums = site.from(site.place).iter().map_while(|place| {
        Assignment::of(place.statement()).filter(|own| own.term.is_some() && rests_on(own.target, line))
    });
    let summed: Vec<&str> = sums.filter_map(|own| last_name(own.target)).collect();
    let is_built_here = (!is_input(table) && table.kind() != VariableKind::Constant)
        && lookup.writers().iter().all(|writer| selected_table(*writer).is_none());
    let is_plain = !lookup.key.is_empty()
        && lookup.key.iter().all(|part| part.comparison == Comparison::Equal)
        && !lookup.place.has_addition("BINARY SEARCH");
    if summed.is_empty()
        || !is_built_here
        || !is_plain
        || lookup.place.kind == Kind::Loop
        || lookup.near_miss(site).is_some()
    {
        return Ok(Vec::new());
    }

    let name = site.title(lookup.table);
    let columns = match lookup.row_type().map(|row| row.shape) {
        Some(Shape::Structure(columns)) => columns.iter().map(|(column, _)| column.clone()).collect(),
        _ => Vec::new(),
    };
    let is_whole_row = !columns.is_empty()
        && columns.iter().all(|own| summed.contains(&own.as_str()) || lookup.key.iter().any(|part| part.column == own));
    // Lines that something else puts in may be the only ones that are wanted.
    let is_filled_before =
        lookup.writers().iter().any(|writer| writer.writes().iter().any(|(own, _)| own.root() == Some(table.name())));
    let is_unopposed = declared_exceptions(site.procedure).is_empty()
        && !Comments::of(site).sentences().any(|own| own.has(SKIPPING) || own.has("only unknown"));
    let reason = format!("\"{}\" adds up, and a line holds nothing but its key and its totals", site.place.text());
    let basis = Basis::code_or(
        (is_whole_row && is_unopposed && !is_filled_before).then_some(reason),
        format!("Should a key that {name} lacks start a new line, and what belongs into its other columns?"),
    );
    let key: Vec<String> = lookup
        .key
        .iter()
        .map(|part| format!("{} = {}", part.column.to_lowercase(), site.written(part.value)))
        .collect();
    let symbol = line.root().unwrap_or_default().to_lowercase();
    let insert = site
        .code("INSERT VALUE #( $ ) INTO TABLE $ ASSIGNING $.", &[&key.join(" "), &site.written(lookup.table), &symbol]);
    Ok(vec![Rewrite::of(site).before(site.place, &if_block(site, "sy-subrc <> 0", &[insert]))?.correction(
        format!("{} adds to a line of {name} that does not exist yet.{}", site.name(), site.inputs()),
        format!("When {name} has no line for a key yet, {} now adds one and counts from 0.", site.name()),
        basis,
    )])
}
