//! A table expression asks for a line that is not there.

use crate::builtin::rules::guard::{Check, Gap, Missing, RiskyUse};
use crate::builtin::rules::nearby::Nearby;
use crate::builtin::rules::reading::expressions::{calls_method, operands_on};
use crate::builtin::rules::reading::lookup::{Lookup, required_lines};
use crate::builtin::rules::repair::{Doubt, Repairs};
use crate::builtin::rules::site::FaultSite;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let Some((lookup, line)) = Lookup::only_failed(site).and_then(|lookup| Some((lookup.clone(), lookup.line?))) else {
        return Err(Doubt(
            "the statement has several table expressions, and the dump does not show which failed".into(),
        ));
    };
    if calls_method(line) {
        return Err(Doubt("the table expression calls a method, which a check would call a second time".into()));
    }
    let (written, table) = (site.written(line), site.title(lookup.table));
    let uses = RiskyUse::all(site, line, |place| match required_lines(place.statement()).contains(&line) {
        true => operands_on(place.statement(), line),
        false => Vec::new(),
    });
    let gap = Gap {
        subject: line,
        uses,
        check: Check::Condition {
            present: format!("line_exists( {written} )"),
            absent: site.code("NOT $", &[&format!("line_exists( {written} )")]),
        },
        when: format!("no line of {table} matches"),
        cause: format!(
            "{} reads {written} without a check, and {table} has no such line.{}",
            site.name(),
            site.inputs()
        ),
        signs: lookup.signs(site)?,
        nearby: Nearby::finding(site, &lookup),
        missing: Missing::Line(lookup),
    };
    gap.repairs(site)
}
