//! STRING_LENGTH_TOO_LARGE and its kin: an offset or a length reaches outside a string.

use std::ops::Range;

use abap::Statement;
use abap::dump::Value;

use super::substring::Access;
use crate::builtin::rules::convention::{Unusable, WayOut};
use crate::builtin::rules::flow::{ADDING, assigned, has_operator, selected_table, target, writes};
use crate::builtin::rules::guard::{Guard, Missing, Use};
use crate::builtin::rules::intent::Intent;
use crate::builtin::rules::repair::{Repair, Rewrite};
use crate::builtin::rules::site::Site;
use crate::builtin::rules::{Doubt, doubts};

/// A shorter prefix is a code, which is of no use in part. A longer one is what fits somewhere.
const SHORTEST_CUT: usize = 8;
const CUTTING: &[&str] =
    &["most", "max", "cut", "trunc", "shorten", "room", "fit", "limit", "höchstens", "kürz", "gekürzt"];

pub(super) fn fits(statement: &Statement) -> bool {
    !Access::all_in(statement).is_empty()
}

pub(super) fn repair(site: &Site) -> Result<Repair, Doubt> {
    doubts::about_unused(site)?;
    let failing = failing(site)?;
    let (name, method) = (failing.name(), &site.method.name);
    let root = site.statement().tokens[failing.text.end - 1].root().unwrap_or_default();
    let body = site.body();
    let end = (site.at..body.len()).find(|&at| writes(&body[at], root)).map_or(body.len(), |at| at + 1);
    let accesses = (0..end).flat_map(|at| Access::all_in(&body[at]).into_iter().map(move |access| (at, access)));
    let accesses: Vec<(usize, Access)> = accesses.filter(|(_, access)| access.name() == name).collect();
    let cause = format!("{method} reads {}, which lies outside {name}.{}", failing.written(site), site.inputs());

    let is_alone = accesses.len() == 1;
    if failing.parts().any(|part| depends_on_loop(site, part)) {
        let rewrite = off_by_one(site, &failing).filter(|_| is_alone);
        let change = format!("The loop now visits each character of {name} once, from the first to the last.");
        let doubt = || Doubt(format!("a loop runs past the end of {name}, which suggests a counting error"));
        return rewrite.map(|rewrite| rewrite.repair(cause, change)).ok_or_else(doubt);
    }
    if failing.comparison().is_some() && site.intent != Intent::Raises {
        let compared =
            accesses.iter().filter(|(_, access)| !access.parts().any(|part| is_calculated(site, access, part)));
        let rewrite = compared.fold(Rewrite::of(site), |rewrite, (_, access)| access.checked_comparison(site, rewrite));
        if !failing.parts().any(|part| is_calculated(site, &failing, part)) {
            return Ok(rewrite
                .repair(cause, format!("When {name} is too short for a comparison, it now counts as different.")));
        }
    }
    if failing.offset.is_none() && is_alone && is_cut(site, &failing) {
        let change =
            format!("When {name} is shorter than that, {method} now takes all of it. Longer ones are cut as before.");
        return Ok(cutting(site, &failing)?.repair(cause, change));
    }
    if let Some(table) = site.with_origins(&[root]).iter().flat_map(|name| site.writers(name)).find_map(selected_table)
    {
        return Err(Doubt(format!("{name} is read from {table}, so the value there may be what needs correcting")));
    }
    too_short(site, &failing, &accesses, cause)
}

/// Of several accesses to one text, any will do.
fn failing<'a>(site: &Site<'a>) -> Result<Access<'a>, Doubt> {
    let mut accesses = Access::all_in(site.statement());
    if accesses.len() > 1 {
        accesses.retain(|access| match (site.value(&access.name()), access.end(|part| access.value(site, part))) {
            (Some(Value::Text(text)), Some(end)) => end > text.chars().count(),
            _ => true,
        });
    }
    accesses.reverse();
    let first = accesses.pop().filter(|first| accesses.iter().all(|other| other.name() == first.name()));
    first.ok_or_else(|| Doubt("the dump does not show which of the statement's texts was too short".into()))
}

/// The text has a format, and this one is not in it. The check covers all the parts that are read along with this one.
fn too_short(site: &Site, failing: &Access, accesses: &[(usize, Access)], cause: String) -> Result<Repair, Doubt> {
    let is_along = |at: usize| site.blocks.conditions(at) == site.blocks.conditions(site.at);
    let fixed_end = |access: &Access| access.end(|part| access.constant(site, part));
    let (name, text) = (failing.name(), site.written(failing.statement, failing.text.clone()));
    let mut along: Vec<&(usize, Access)> = accesses.iter().filter(|(at, _)| is_along(*at)).collect();
    let (condition, failure, when) = match along.iter().map(|(_, access)| fixed_end(access)).collect::<Option<Vec<_>>>()
    {
        Some(ends) => {
            let end = ends.into_iter().max().unwrap_or_default();
            (
                format!("strlen( {text} ) >= {end}"),
                format!("strlen( {text} ) < {end}"),
                format!("{name} has fewer than {end} characters"),
            )
        }
        None => {
            along.retain(|(at, _)| *at >= site.at);
            let is_shifted = |part| has_operator(failing.statement, part, &["-"]);
            let negative = failing.parts().find(|part| {
                failing.value(site, part.clone()).is_some_and(|value| value < 0) || is_shifted(part.clone())
            });
            let (value, limit) = match negative {
                Some(part) => (site.written(failing.statement, part), "0".to_owned()),
                None => (format!("strlen( {text} )"), failing.written_end(site)),
            };
            (format!("{value} >= {limit}"), format!("{value} < {limit}"), format!("that part of {name} does not exist"))
        }
    };
    let mut uses: Vec<Use> = Vec::new();
    for (at, access) in along {
        match uses.last_mut().filter(|last| last.at == *at) {
            Some(last) => last.operands.push(access.whole.clone()),
            None => uses.push(Use { at: *at, operands: vec![access.whole.clone()] }),
        }
    }
    let root = failing.statement.tokens[failing.text.end - 1].root().unwrap_or_default();
    match WayOut::usual(site, uses[0].at, &Unusable::Value(vec![root])) {
        Some(way) => way.checking(site, uses[0].at, &failure, &when, cause),
        None => Guard { missing: Missing::Value, uses, unreached: None, condition, failure, when, cause }.repair(site),
    }
}

/// Whether the prefix is taken to make the text fit.
fn is_cut(site: &Site, access: &Access) -> bool {
    let statement = access.statement;
    let Some(length) = access.length.clone().filter(|length| !is_calculated(site, access, length.clone())) else {
        return false;
    };
    let marks_the_cut = statement
        .tokens
        .iter()
        .filter_map(|token| token.constant())
        .any(|text| text.contains("..") || text.contains('…'));
    let is_long = access.constant(site, length).is_none_or(|length| length >= SHORTEST_CUT as i64);
    let is_empty = site.value(&access.name()) == Some(Value::Text(String::new()));
    let is_initial = is_empty && access.end(|part| access.constant(site, part)) == Some(1);
    let is_unstated =
        site.intent == Intent::Unstated && site.signature.as_ref().is_none_or(|(_, own)| own.exceptions.is_empty());
    !marks_the_cut && (site.comments.say(CUTTING) || is_in_place(access) || (is_unstated && (is_long || is_initial)))
}

/// `text = text(10)`
fn is_in_place(access: &Access) -> bool {
    let statement = access.statement;
    target(statement).is_some_and(|target| {
        access.whole == (target.end + 1..statement.tokens.len()) && statement.normal_of(target) == access.name()
    })
}

fn cutting<'a>(site: &'a Site<'a>, access: &Access) -> Result<Rewrite<'a>, Doubt> {
    let (statement, rewrite) = (access.statement, Rewrite::of(site));
    let (text, length) = (site.written(statement, access.text.clone()), access.written_end(site));
    let is_longer = site.code("IF $.", &[&format!("strlen( {text} ) > {length}")]);
    if is_in_place(access) {
        return rewrite.wrap(site.at..site.at + 1, &is_longer, 2, &[site.keywords("ENDIF.")]);
    }
    if statement.keyword().is_none() || statement.starts_with_any(&["IF", "ELSEIF", "CASE", "CHECK"]) {
        let cut = format!("substring( val = {text} len = nmin( val1 = {length} val2 = strlen( {text} ) ) )");
        return Ok(rewrite.replace(statement, access.whole.clone(), &cut));
    }
    // The old statements take no expression.
    let around =
        [0..access.whole.start, access.whole.end..statement.tokens.len()].map(|tokens| site.written(statement, tokens));
    let uncut = format!("  {} {text} {}", around[0], around[1]).trim_end().to_owned() + ".";
    rewrite.wrap(site.at..site.at + 1, &is_longer, 2, &[site.keywords("ELSE."), uncut, site.keywords("ENDIF.")])
}

/// Offsets count from 0. So `sy-index` is one too many, and so is an offset that may reach the length.
fn off_by_one<'a>(site: &'a Site<'a>, access: &Access) -> Option<Rewrite<'a>> {
    let (body, pass, offset) = (site.body(), site.pass(site.at)?, access.offset.clone()?);
    let (head, counter) = (&body[pass.start - 1], access.statement.normal_of(offset.clone()));
    if access.constant(site, access.length.clone()?) != Some(1) {
        return None;
    }
    let strlen = format!("STRLEN( {} )", access.name());
    let is_length = |tokens: Range<usize>| {
        let limit = head.normal_of(tokens);
        let is_set_so = |writer: &Statement| writer.normal().ends_with(&format!("= {strlen}"));
        limit == strlen || matches!(site.writers(&limit)[..], [only] if is_set_so(only))
    };
    if head.starts_with("DO") && head.tokens.len() > 2 && is_length(1..head.tokens.len() - 1) {
        let (statement, tokens) = match site.writers(&counter)[..] {
            [] if counter == "SY-INDEX" && access.statement.has_at(access.whole.start, "SUBSTRING") => {
                (access.statement, offset)
            }
            [only] if only.normal().ends_with("= SY-INDEX") => (only, only.tokens.len() - 1..only.tokens.len()),
            _ => return None,
        };
        return Some(Rewrite::of(site).surround(statement, tokens, "", " - 1"));
    }
    let reaches_length =
        head.starts_with(&format!("WHILE {counter}")) && (head.has_at(2, "<=") || head.has_at(2, "LE"));
    let starts_at_zero =
        body[..pass.start].iter().filter(|s| writes(s, &counter)).all(|s| s.has_at(s.tokens.len() - 1, "0"));
    let counts_after = !body[pass.start..site.at].iter().any(|statement| writes(statement, &counter));
    (reaches_length && is_length(3..head.tokens.len()) && starts_at_zero && counts_after)
        .then(|| Rewrite::of(site).replace(head, 2..3, "<"))
}

fn depends_on_loop(site: &Site, part: Range<usize>) -> bool {
    let Some(pass) = site.pass(site.at).filter(|pass| !site.body()[pass.start - 1].starts_with("LOOP")) else {
        return false;
    };
    let is_counted = |name: &str| name == "SY" || site.body()[pass.clone()].iter().any(|s| assigned(s) == Some(name));
    site.statement().tokens[part].iter().filter_map(|token| token.root()).any(is_counted)
}

fn is_calculated(site: &Site, access: &Access, part: Range<usize>) -> bool {
    let name = access.statement.normal_of(part.clone());
    has_operator(access.statement, part.clone(), ADDING)
        || (access.constant(site, part).is_none()
            && (site.is_local(&name) || name.starts_with("SY-") || name.contains('(')))
}
