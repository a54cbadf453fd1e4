//! A deliberate dump after a database lookup found nothing. The code is right, and a row is missing.

use std::ops::Range;

use abap::Statement;
use abap::dump::Value;

use super::Doubt;
use super::lookup::{Lookup, selected_table};
use super::site::Site;
use crate::{Conclusion, KeyField, MissingRow, Verdict};

pub(super) fn fits(statement: &Statement) -> bool {
    statement.starts_with_any(&["RAISE", "ASSERT", "MESSAGE"])
}

pub(super) fn diagnose(site: &Site) -> Result<Conclusion, Doubt> {
    let no_lookup = || Doubt("the program stops itself here, and not because a database lookup found nothing".into());
    let lookup = failed_lookup(site).ok_or_else(no_lookup)?;
    let (table, selection) = match Lookup::of_statement(lookup) {
        // An internal table that only buffers a database table.
        Some(buffered) => {
            let writers = site.writers(&buffered.table_name());
            (writers.into_iter().find_map(selected_table).ok_or_else(no_lookup)?, buffered.selection)
        }
        None => {
            let start = lookup.after("WHERE").unwrap_or(lookup.tokens.len());
            (selected_table(lookup).ok_or_else(no_lookup)?, start..lookup.tokens.len())
        }
    };
    if lookup.has("JOIN") || lookup.has("OR") {
        return Err(Doubt(format!(
            "the lookup in {table} found nothing, but it is too involved to name one missing row"
        )));
    }
    let key = key(site, lookup, selection);
    if !key.is_empty() && key.iter().all(|field| field.value.as_deref() == Some("")) {
        return Err(Doubt(format!(
            "{table} was searched with an empty key, so the caller may be at fault, not the data"
        )));
    }
    let cause = format!(
        "{} finds no row in {table} and then ends the program on purpose. The code works as intended.",
        site.method.name
    );
    Ok(Conclusion { cause, verdict: Verdict::DataFix(MissingRow { table: table.to_owned(), key }) })
}

/// The lookup whose failure is the condition of the failing statement.
fn failed_lookup<'a>(site: &Site<'a>) -> Option<&'a Statement> {
    let body = site.body();
    let is_assertion = site.statement().starts_with("ASSERT");
    let heads: Vec<usize> = match site.blocks.around(site.at).last() {
        _ if is_assertion => vec![site.at],
        block => block?.heads.iter().copied().filter(|&head| head < site.at).collect(),
    };
    // An `ASSERT` and an `ELSE` fire when their condition is false.
    let fires_on_false = match heads[..] {
        [_] => is_assertion,
        [_, second] if body[second].starts_with("ELSE") => true,
        _ => return None,
    };
    let (check, lookup) = (&body[heads[0]], body.get(heads[0].checked_sub(1)?)?);
    let subject = check.word(1)?;
    let means_missing = match (subject, check.normal_of(2..check.tokens.len()).as_str()) {
        ("SY-SUBRC", "<> 0" | "NE 0" | "> 0" | "GT 0" | "= 4" | "EQ 4" | "IS NOT INITIAL") => true,
        ("SY-SUBRC", "= 0" | "EQ 0" | "IS INITIAL") => false,
        (_, "IS INITIAL") if site.writers(subject).contains(&lookup) => true,
        (_, "IS NOT INITIAL") if site.writers(subject).contains(&lookup) => false,
        _ => return None,
    };
    (means_missing != fires_on_false).then_some(lookup)
}

/// Each `column = value` of the lookup.
fn key(site: &Site, lookup: &Statement, selection: Range<usize>) -> Vec<KeyField> {
    let equals = selection.filter(|&at| lookup.tokens[at].is("=") || lookup.tokens[at].is("EQ"));
    let fields = equals.filter_map(|at| {
        let column = lookup.word(at - 1)?.rsplit('~').next()?.to_owned();
        let operand = lookup.operand(at + 1);
        if let Some(constant) = lookup.tokens.get(operand.start)?.constant() {
            return Some(KeyField { column, variable: None, value: Some(constant.to_owned()) });
        }
        let name = lookup.normal_of(operand).trim_start_matches('@').to_owned();
        let shown = site.variable(&name).filter(|shown| matches!(shown.value, Value::Text(_) | Value::Number(_)));
        let value = shown.map(|shown| shown.value.to_string()).or_else(|| class_constant(site, &name));
        Some(KeyField { column, variable: Some(shown.map_or(name, |shown| shown.name.clone())), value })
    });
    fields.collect()
}

fn class_constant(site: &Site, name: &str) -> Option<String> {
    let members = &site.outline.definition(&site.method.class)?.members;
    let (_, constant) = members.iter().find(|(_, s)| s.starts_with("CONSTANTS") && s.word(1) == Some(name))?;
    constant.tokens.get(constant.after("VALUE")?)?.constant().map(str::to_owned)
}
