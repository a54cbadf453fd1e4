//! Finds the lookup whose failure leads to a deliberate dump.

use abap::Statement;

use super::flow::writes;
use super::lookup::{Lookup, field_symbol_of};
use super::site::Site;

pub(super) struct FailedLookup<'a> {
    pub statement: &'a Statement,
    /// The variable that is tested in place of the return code.
    pub empty_result: Option<&'a str>,
}

/// The statement that decides on the dump.
struct Check {
    at: usize,
    /// Where its condition starts.
    condition: usize,
    dumps_if_true: bool,
}

pub(super) fn failed_lookup<'a>(site: &Site<'a>) -> Option<FailedLookup<'a>> {
    if let Some(statement) = caught_table_expression(site) {
        return Some(FailedLookup { statement, empty_result: None });
    }
    let check = check(site)?;
    let statement = &site.body()[check.at];
    let is_negated = statement.has_at(check.condition, "NOT");
    let start = check.condition + usize::from(is_negated);
    let subject = statement.word(start)?;
    let comparison = statement.normal_of(statement.operand(start).end..statement.tokens.len());
    let lookup = if subject == "LINE_EXISTS" { statement } else { statement_before(site, check.at)? };
    let is_result = writes(lookup, subject.split('-').next()?);
    let (means_missing, empty_result) = match (subject, comparison.as_str()) {
        ("LINE_EXISTS", "") => (false, None),
        ("SY-SUBRC", "<> 0" | "NE 0" | "> 0" | "GT 0" | "= 4" | "EQ 4" | "IS NOT INITIAL") => (true, None),
        ("SY-SUBRC", "= 0" | "EQ 0" | "IS INITIAL") => (false, None),
        (_, "IS NOT ASSIGNED" | "IS ASSIGNED") if field_symbol_of(lookup) == Some(subject) => {
            (comparison.contains("NOT"), None)
        }
        (_, "IS INITIAL" | "= 0" | "EQ 0" | "= ABAP_FALSE" | "<> ABAP_TRUE") if is_result => (true, Some(subject)),
        (_, "IS NOT INITIAL" | "<> 0" | "NE 0" | "> 0" | "= ABAP_TRUE") if is_result => (false, Some(subject)),
        _ => return None,
    };
    let reads_columns = !["COUNT (", "@ ABAP_TRUE", "INTO TABLE"].iter().any(|words| lookup.has(words));
    let found = FailedLookup { statement: lookup, empty_result: empty_result.filter(|_| reads_columns) };
    ((means_missing != is_negated) == check.dumps_if_true).then_some(found)
}

fn check(site: &Site) -> Option<Check> {
    let body = site.body();
    if site.statement().starts_with("ASSERT") {
        let condition = site.statement().after("CONDITION").unwrap_or(1);
        return Some(Check { at: site.at, condition, dumps_if_true: false });
    }
    // `IF found. RETURN. ENDIF.` leaves the rest to the case that nothing was found.
    let before = site.blocks.iter().find(|block| block.end + 1 == site.at && block.heads.len() == 1);
    let (at, dumps_if_true) = match before.filter(|block| body[block.end - 1].starts_with("RETURN")) {
        Some(block) => (block.start(), false),
        None => match heads(site)?[..] {
            [only] => (only, true),
            [first, second] if body[second].starts_with("ELSE") => (first, false),
            _ => return None,
        },
    };
    body[at].starts_with("IF").then_some(Check { at, condition: 1, dumps_if_true })
}

/// The innermost block's heads, up to that of the failing statement's branch.
fn heads(site: &Site) -> Option<Vec<usize>> {
    let block = site.blocks.around(site.at).last()?;
    Some(block.heads.iter().copied().filter(|&head| head < site.at).collect())
}

/// For the end of a loop, its start.
fn statement_before<'a>(site: &Site<'a>, at: usize) -> Option<&'a Statement> {
    let before = at.checked_sub(1)?;
    let ended = site.blocks.iter().find(|block| block.end == before);
    Some(&site.body()[ended.map_or(before, |block| block.start())])
}

/// The only table expression in a `TRY` whose handler for a missing line dumps.
fn caught_table_expression<'a>(site: &Site<'a>) -> Option<&'a Statement> {
    let (heads, body) = (heads(site)?, site.body());
    let handler = &body[*heads.last()?];
    let catches_only_that =
        handler.starts_with("CATCH CX_SY_ITAB_LINE_NOT_FOUND") && handler.word(2).is_none_or(|word| word == "INTO");
    let mut lookups = body[heads[0]..*heads.get(1)?].iter().flat_map(Lookup::of_expressions).filter(Lookup::can_dump);
    lookups.next().filter(|_| catches_only_that && lookups.next().is_none()).map(|lookup| lookup.statement)
}
