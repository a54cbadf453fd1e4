//! A dump after a database lookup found nothing. No change of code would help: a row is missing.

use std::ops::Range;

use abap::Statement;
use abap::dump::Value;

use crate::builtin::rules::Doubt;
use crate::builtin::rules::failed_lookup::{FailedLookup, failed_lookup};
use crate::builtin::rules::flow::{has_operator, roots, selected_table, writes};
use crate::builtin::rules::intent::Intent;
use crate::builtin::rules::lookup::Lookup;
use crate::builtin::rules::site::Site;
use crate::{Conclusion, KeyField, MissingRow, Verdict};

pub(super) fn fits(statement: &Statement) -> bool {
    statement.starts_with_any(&["RAISE", "ASSERT", "MESSAGE"]) || statement.has("THROW")
}

fn on_purpose() -> Doubt {
    Doubt("the program stops itself here, and not because a database lookup found nothing".into())
}

/// The program checks the lookup, and gives up.
pub(super) fn foreseen(site: &Site) -> Result<Conclusion, Doubt> {
    let lookup = failed_lookup(site).ok_or_else(on_purpose)?;
    let declared = site.signature.as_ref().and_then(|(_, signature)| signature.exceptions.first());
    if let Some(exception) = declared.filter(|_| !site.dump.is_deliberate()) {
        return Err(Doubt(format!(
            "{} reports a failed lookup with {exception}, and no caller handles that",
            site.method.name
        )));
    }
    diagnose(site, lookup, "and then ends the program on purpose. The code works as intended.")
}

/// The program counts on the row. A comment can say that it should not.
pub(super) fn unforeseen(site: &Site) -> Option<Conclusion> {
    let (statement, error) = (site.statement(), site.dump.runtime_error.as_deref()?);
    let names = roots(statement, 0..statement.tokens.len());
    let lookup = match error {
        "ITAB_LINE_NOT_FOUND" => {
            let mut lookups = Lookup::of_expressions(statement);
            lookups.pop().filter(|_| lookups.is_empty())
        }
        _ if error.contains("NOT_ASSIGNED") => {
            names.iter().find_map(|name| Lookup::behind(site, name)).map(|(_, lookup)| lookup)
        }
        _ => None,
    };
    let statement = match lookup {
        Some(lookup) => lookup.doubts_about_code(site).ok().map(|()| lookup.statement)?,
        None => {
            // The return code is that of the SELECT only if nothing else has set it since.
            let before = site.body()[..site.at].iter().rfind(|s| s.assignment().is_none() && !s.starts_with("DATA"))?;
            let has_missed =
                site.dump.system_fields.iter().any(|(name, value)| name == "SY-SUBRC" && value.trim() == "4");
            let is_used = site.with_origins(&names).iter().any(|name| writes(before, name));
            (before.starts_with("SELECT SINGLE") && has_missed && is_used).then_some(before)?
        }
    };
    let lookup = FailedLookup { statement, empty_result: None };
    let conclusion =
        diagnose(site, lookup, "and cannot do without it. A guard would only hide that the row is missing.");
    conclusion.ok().filter(|_| site.intent != Intent::Empty)
}

fn diagnose(
    site: &Site,
    FailedLookup { statement, empty_result }: FailedLookup,
    ending: &str,
) -> Result<Conclusion, Doubt> {
    // An internal table may only buffer a database table. Then both conditions must hold.
    let buffer = Lookup::of_statement(statement).or_else(|| Lookup::of_expressions(statement).into_iter().next());
    let buffer = buffer.filter(|_| !statement.starts_with("SELECT"));
    let select = match buffer.as_ref().map(|buffer| buffer.writers(site)).as_deref() {
        None => statement,
        Some([only]) => only,
        Some(_) => return Err(on_purpose()),
    };
    let table = selected_table(select).ok_or_else(on_purpose)?;
    let mut conditions = vec![(select, select.after("WHERE").unwrap_or(select.tokens.len())..select.tokens.len())];
    conditions.extend(buffer.map(|buffer| (buffer.statement, buffer.selection)));

    let has =
        |words: &[&str]| conditions.iter().any(|(statement, tokens)| has_operator(statement, tokens.clone(), words));
    let is_involved =
        ["JOIN", "FOR ALL ENTRIES", "BINARY SEARCH"].iter().any(|words| select.has(words) || statement.has(words));
    if is_involved || has(&["OR", "NOT", "SELECT", "INDEX"]) {
        return Err(Doubt(format!(
            "the lookup in {table} found nothing, but it is too involved to name one missing row"
        )));
    }
    let key: Vec<KeyField> =
        conditions.iter().flat_map(|(statement, tokens)| key(site, statement, tokens.clone())).collect();
    let mut passed_in = key.iter().filter(|field| field.variable.is_some()).peekable();
    if passed_in.peek().is_some() && passed_in.all(|field| field.value.as_deref() == Some("")) {
        return Err(Doubt(format!(
            "{table} was searched with an empty key, so the caller may be at fault, not the data"
        )));
    }

    let mut cause = format!("{} finds no row in {table}{} {ending}", site.method.name, in_words(&key));
    if has(&["<", "<=", ">", ">=", "<>", "LT", "LE", "GT", "GE", "NE", "BETWEEN", "LIKE", "IN"]) {
        cause += " The lookup has further conditions, so a row with this key may exist and not meet them.";
    }
    if let Some(name) = empty_result {
        cause += &format!(" A row that leaves {name} empty has the same effect.");
    }
    Ok(Conclusion { cause, verdict: Verdict::DataFix(MissingRow { table: table.to_owned(), key }), reproduction: None })
}

/// Each `column = value` of a condition.
fn key(site: &Site, lookup: &Statement, condition: Range<usize>) -> Vec<KeyField> {
    let equals = condition.filter(|&at| has_operator(lookup, at..at + 1, &["=", "EQ"]));
    let fields = equals.filter_map(|at| {
        let column = lookup.word(at - 1)?.rsplit('~').next()?.to_owned();
        let name = lookup.normal_of(lookup.operand(at + 1)).trim_start_matches('@').to_owned();
        if let Some(value) = constant(site, lookup, lookup.operand(at + 1).end - 1) {
            return Some(KeyField { column, variable: None, value: Some(value) });
        }
        if let Some((_, value)) = site.dump.system_fields.iter().find(|(field, _)| *field == name) {
            return Some(KeyField { column, variable: None, value: Some(value.clone()) });
        }
        // In another method the name means another variable, unless it is an attribute.
        if name.contains('(')
            || !(site.body().contains(lookup) || site.attribute(name.trim_start_matches("ME->")).is_some())
        {
            return Some(KeyField { column, variable: None, value: None });
        }
        let value = site.value(&name).filter(|value| matches!(value, Value::Text(_) | Value::Number(_)));
        let variable = site.variable(&name).map_or(name, |shown| shown.name.clone());
        Some(KeyField { column, variable: Some(variable), value: value.map(|value| value.to_string()) })
    });
    fields.collect()
}

/// The value of a literal, or of a constant of the method or its class.
fn constant(site: &Site, statement: &Statement, at: usize) -> Option<String> {
    let name = statement.word(at).filter(|name| site.parameter(name).is_none());
    let token = match site.constants().find(|constant| constant.word(1) == name) {
        Some(declaration) => declaration.tokens.get(declaration.after("VALUE")?)?,
        None => statement.tokens.get(at)?,
    };
    match token.text.chars().next()? {
        _ if token.is("ABAP_TRUE") => Some("X".into()),
        _ if token.is("ABAP_FALSE") || token.is("SPACE") => Some(String::new()),
        quote @ ('\'' | '`') => {
            let text = token.text.strip_prefix(quote)?.strip_suffix(quote)?;
            Some(text.replace(&format!("{quote}{quote}"), &quote.to_string()))
        }
        _ => token.constant().map(str::to_owned),
    }
}

fn in_words(key: &[KeyField]) -> String {
    let known = key.iter().filter_map(|field| Some(format!("{} = '{}'", field.column, field.value.as_ref()?)));
    let known: Vec<String> = known.collect();
    if known.is_empty() { String::new() } else { format!(" with {}", known.join(", ")) }
}
