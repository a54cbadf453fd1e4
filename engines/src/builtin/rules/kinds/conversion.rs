//! CONVT_NO_NUMBER: a text that is no number is used as one.

use std::ops::Range;

use abap::Statement;
use abap::dump::Value;

use crate::builtin::rules::convention::{Unusable, WayOut};
use crate::builtin::rules::flow::{accumulates, assigned, selected_table};
use crate::builtin::rules::guard::{second_target, with_stand_in};
use crate::builtin::rules::intent::Intent;
use crate::builtin::rules::repair::{Repair, Rewrite};
use crate::builtin::rules::site::Site;
use crate::builtin::rules::types::Shape;
use crate::builtin::rules::{Doubt, doubts};

const EXCEPTION: &str = "cx_sy_conversion_no_number";

/// The text that could not be converted.
struct Culprit<'a> {
    name: &'a str,
    token: usize,
    /// Unknown if it is a part of something that the dump shows only as a whole.
    value: Option<String>,
}

pub(super) fn fits(statement: &Statement) -> bool {
    statement.tokens.len() > 1 && !statement.starts_with_any(&["DATA", "TYPES", "CONSTANTS", "FIELD-SYMBOLS", "CLEAR"])
}

pub(super) fn repair(site: &Site) -> Result<Repair, Doubt> {
    doubts::about_unused(site)?;
    let culprit = culprit(site)?;
    let (name, method) = (culprit.name, &site.method.name);
    let root = name.split('-').next().unwrap_or(name);
    let held = culprit.value.as_ref().map(|value| format!(", and it holds '{value}'")).unwrap_or_default();
    let cause = format!("{method} uses the text {name} as a number{held}.{}", site.inputs());
    if let Some(rewrite) = comparing_as_text(site, &culprit) {
        let change = format!("{name} is now compared with texts, so a letter in it is just another value.");
        return Ok(rewrite.repair(cause, change));
    }
    if let Some(table) = site.with_origins(&[root]).iter().flat_map(|name| site.writers(name)).find_map(selected_table)
    {
        return Err(Doubt(format!("{name} is read from {table}, so the value there is what needs correcting")));
    }
    if let Some(value) = culprit.value.as_deref().filter(|value| is_number_in_other_notation(value)) {
        return decimal_comma(site, &culprit, value, cause);
    }

    let when = format!("{name} is no number");
    if let Some(way) = WayOut::usual(site, site.at, &Unusable::Value(vec![root])) {
        return way.catching(site, conversions_around(site), EXCEPTION, &when, cause);
    }
    let statement = site.statement();
    let is_plain = copied(statement).is_some() && !accumulates(statement) && statement.assignment().is_some();
    let handler = match site.named_default() {
        Some(default) if is_plain => with_stand_in(site, statement, &Vec::from_iter(copied(statement)), &default)?,
        _ if is_plain && site.intent == Intent::Empty && !site.comments.say_skip() => {
            site.code("CLEAR $", &[&second_target(site, statement)?])
        }
        _ => {
            let way = WayOut::with_nothing(site, site.at, &Vec::from_iter(assigned(statement).filter(|_| is_plain)));
            return way.ok_or_else(|| doubts::unstated(site))?.catching(
                site,
                site.at..site.at + 1,
                EXCEPTION,
                &when,
                cause,
            );
        }
    };
    let change =
        format!("When {when}, {method} runs \"{handler}\" instead of dumping. All other input runs as before.");
    Ok(Rewrite::of(site).catching(site.at..site.at + 1, EXCEPTION, &[handler + "."])?.repair(cause, change))
}

fn culprit<'a>(site: &Site<'a>) -> Result<Culprit<'a>, Doubt> {
    let statement = site.statement();
    let start = statement.assignment().map_or(1, |operator| operator + 1);
    let end = statement.after("TO").filter(|_| statement.starts_with("MOVE")).unwrap_or(statement.tokens.len());
    let mut texts: Vec<Culprit> = Vec::new();
    for token in start..end {
        let Some(name) = statement.word(token) else { continue };
        match site.value(name) {
            Some(Value::Text(text)) if !is_number(&text) && texts.iter().all(|known| known.name != name) => {
                // A part of it is what is converted.
                let is_whole = statement.operand(token).len() == 1;
                texts.push(Culprit { name, token, value: Some(text).filter(|_| is_whole) });
            }
            _ => {}
        }
    }
    if texts.len() > 1 {
        texts.retain(|text| compared_number(statement, text.token).is_some());
    }
    let only_source = copied(statement)
        .and_then(|source| Some(Culprit { name: statement.word(source.start)?, token: source.start, value: None }));
    let found = texts.pop().filter(|_| texts.is_empty()).or(only_source);
    found.ok_or_else(|| Doubt("the dump does not show which text was no number".into()))
}

/// What a statement copies, if that is all it does: `a = b`, `a = CONV i( b )` or `MOVE b TO a`.
fn copied(statement: &Statement) -> Option<Range<usize>> {
    if statement.starts_with("MOVE") {
        return Some(statement.operand(1));
    }
    let start = statement.assignment()? + 1;
    let is_converted = statement.has_at(start, "CONV") && statement.has_at(start + 2, "(");
    let source = statement.operand(if is_converted { start + 3 } else { start });
    (source.end + usize::from(is_converted) == statement.tokens.len() && !source.is_empty()).then_some(source)
}

/// The failing statement with its neighbours that would fail in the same way for another field of the same input.
fn conversions_around(site: &Site) -> Range<usize> {
    let converts = |at: &usize| {
        let statement = &site.body()[*at];
        let is_number = |tokens: Range<usize>| site.shape(&statement.normal_of(tokens)) == Some(Shape::Number);
        let fills_number =
            statement.assignment().is_some_and(|operator| is_number(0..operator)) || statement.has("CONV");
        fills_number && !statement.chained && copied(statement).is_some_and(|source| !is_number(source))
    };
    let before = (0..site.at).rev().take_while(converts).count();
    site.at - before..site.at + 1 + (site.at + 1..site.body().len()).take_while(converts).count()
}

/// Puts quotes around each number that the text is tested against. `'01' = 1` is true, so the lengths must agree.
fn comparing_as_text<'a>(site: &'a Site<'a>, culprit: &Culprit) -> Option<Rewrite<'a>> {
    let (body, length) = (site.body(), culprit.value.as_ref()?.chars().count());
    let mut numbers: Vec<(usize, usize)> = Vec::new();
    for (at, statement) in body.iter().enumerate() {
        let tokens = (0..statement.tokens.len()).filter(|&token| statement.has_at(token, culprit.name));
        numbers.extend(tokens.filter_map(|token| Some((at, compared_number(statement, token)?))));
    }
    let cases = site.blocks.iter().filter(|block| body[block.start()].normal() == format!("CASE {}", culprit.name));
    let mut is_failing = numbers.iter().any(|(at, _)| *at == site.at);
    for block in cases {
        is_failing |= block.start() == site.at;
        for &head in &block.heads[1..] {
            numbers.extend(
                (1..body[head].tokens.len()).filter(|&token| is_digits(&body[head], token)).map(|token| (head, token)),
            );
        }
    }
    let fits = |(at, token): &(usize, usize)| body[*at].tokens[*token].text.len() == length;
    let quote =
        |rewrite: Rewrite<'a>, (at, token): &(usize, usize)| rewrite.surround(&body[*at], *token..token + 1, "'", "'");
    (is_failing && !numbers.is_empty() && numbers.iter().all(fits))
        .then(|| numbers.iter().fold(Rewrite::of(site), quote))
}

/// The number in `text = 1`.
fn compared_number(statement: &Statement, text: usize) -> Option<usize> {
    let is_tested = ["=", "EQ", "<>", "NE"].iter().any(|operator| statement.has_at(text + 1, operator));
    let opens_condition = |word: &str| ["IF", "ELSEIF", "CHECK", "WHILE", "WHEN", "AND", "OR", "NOT"].contains(&word);
    let is_condition = statement.word(text.checked_sub(1)?).is_some_and(opens_condition)
        || ["XSDBOOL (", "BOOLC ("].iter().any(|words| statement.has_at(text.saturating_sub(2), words));
    (is_tested && is_condition && is_digits(statement, text + 2)).then_some(text + 2)
}

fn is_digits(statement: &Statement, at: usize) -> bool {
    statement.word(at).is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
}

fn is_number(text: &str) -> bool {
    let digits = text.trim().trim_matches(['+', '-']).trim();
    digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') && digits.matches('.').count() <= 1
}

fn is_number_in_other_notation(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_digit() || ",.' +-".contains(c))
}

/// To turn such a text down would lose a good value, and `1,500` can be read in two ways. So a comment must decide.
fn decimal_comma(site: &Site, culprit: &Culprit, value: &str, cause: String) -> Result<Repair, Doubt> {
    let statement = site.statement();
    let is_decimal = !value.contains('.') && value.split_once(',').is_some_and(|(_, decimals)| decimals.len() <= 2);
    if !(is_decimal
        && site.comments.say(&["comma", "komma", "dezimalkomma"])
        && site.comments.say(&["decimal", "dezimal"]))
    {
        return Err(Doubt(format!(
            "'{value}' is a number in some notation, and nothing says which notations are meant"
        )));
    }
    let tokens = culprit.token..culprit.token + 1;
    let rewrite = match site.is_local(culprit.name) {
        true => Rewrite::of(site)
            .before(site.at, &[site.code("TRANSLATE $ USING ',.'.", &[&site.written(statement, tokens)])])?,
        false => Rewrite::of(site).surround(statement, tokens, "translate( val = ", " from = `,` to = `.` )"),
    };
    Ok(rewrite.repair(cause, format!("A comma in {} is now read as the decimal point.", culprit.name)))
}
