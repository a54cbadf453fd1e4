//! A database lookup found nothing, and the program stops itself or cannot go on. No change of code would help.

use abap::semantics::Place;
use abap::syntax::{Comparison, Expr, ExprKind, Kind, Slot};

use crate::builtin::rules::failure::Failure;
use crate::builtin::rules::guard::{presence, return_code};
use crate::builtin::rules::reading::expressions::{argument_of, conjuncts, name};
use crate::builtin::rules::reading::failed::failing_operands;
use crate::builtin::rules::reading::flow::{branches, is_own, origins, selected_table};
use crate::builtin::rules::reading::lookup::{KeyPart, Lookup, required_lines};
use crate::builtin::rules::repair::Doubt;
use crate::builtin::rules::site::{FaultSite, constant, declared_exceptions};
use crate::{Conclusion, KeyField, MissingRow, Verdict};

/// A lookup that found nothing.
struct Miss<'a> {
    /// A `SELECT`, or a look into an internal table that may only buffer one.
    lookup: Result<Place<'a>, Lookup<'a>>,
    /// The variable that is tested in place of the return code.
    empty_result: Option<String>,
}

pub(super) fn check(site: &FaultSite) -> Result<Option<Conclusion>, Doubt> {
    let Some(failure) = site.failure.filter(|own| own.is_raised()) else {
        let ending = "and cannot do without it. A guard would only hide that the row is missing.";
        return Ok(unforeseen(site).and_then(|miss| diagnose(site, miss, ending).ok()));
    };
    let miss = foreseen(site).ok_or_else(on_purpose)?;
    if let Some(exception) = declared_exceptions(site.procedure).first().filter(|_| failure != Failure::DeliberateStop)
    {
        return Err(Doubt(format!(
            "{} reports a failed lookup with {exception}, and no caller handles that",
            site.name()
        )));
    }
    diagnose(site, miss, "and then ends the program on purpose. The code works as intended.").map(Some)
}

fn on_purpose() -> Doubt {
    Doubt("the program stops itself here, and not because a database lookup found nothing".into())
}

/// The program checks the lookup, and gives up.
fn foreseen<'a>(site: &FaultSite<'a>) -> Option<Miss<'a>> {
    let head = site.before(site.place).iter().rfind(|head| head.extent().contains(&site.place)).copied();
    let around = head.map(branches).unwrap_or_default();
    if let [(_, tried), (handler, _)] = &around[..]
        && handler.all(Slot::Class).map(Expr::name).eq([Some("CX_SY_ITAB_LINE_NOT_FOUND")])
    {
        let mut lookups = tried.iter().flat_map(|place| {
            required_lines(place.statement()).into_iter().filter_map(|line| Lookup::of_line(*place, line))
        });
        return lookups
            .next()
            .filter(|_| lookups.next().is_none())
            .map(|own| Miss { lookup: Err(own), empty_result: None });
    }
    // `IF found. RETURN. ENDIF.` leaves the rest to the case that nothing was found.
    let ended = site
        .before(site.place)
        .iter()
        .rfind(|own| own.kind == Kind::If && own.extent().last().copied() == site.place.previous());
    let returned = ended.filter(|own| matches!(&branches(**own)[..], [(_, inside)] if inside.last().is_some_and(|last| last.kind == Kind::Return)));
    let (check, stops_if) = match (returned, around.iter().position(|(_, inside)| inside.contains(&site.place))) {
        _ if site.place.kind == Kind::Assert => (site.place, false),
        (Some(check), _) => (*check, false),
        (_, Some(branch)) if branch == 0 || (branch == 1 && around[1].0.kind == Kind::Else) => (head?, branch == 0),
        _ => return None,
    };
    let condition = check.statement().get(Slot::Condition)?.ungrouped();
    let (condition, stops_if) =
        if let ExprKind::Not(inner) = &condition.kind { (inner.ungrouped(), !stops_if) } else { (condition, stops_if) };
    if let Some(line) = argument_of(condition, &["LINE_EXISTS"]) {
        return Some(Miss { lookup: Err(Lookup::of_line(check, line).filter(|_| !stops_if)?), empty_result: None });
    }
    let before = check.previous()?;
    let place = site
        .before(check)
        .iter()
        .rfind(|own| own.extent().last() == Some(&before) && own.extent().len() > 1)
        .copied()
        .unwrap_or(before);
    let result = condition
        .reads()
        .first()
        .copied()
        .filter(|read| place.writes().iter().any(|(own, _)| own.root() == read.root()));
    let is_true = |own: &Expr| {
        matches!(&condition.kind, ExprKind::Compare(Comparison::Equal, _, right) if right.name() == Some("ABAP_FALSE") && own.is_data()).then_some(false)
    };
    let says_found =
        return_code(condition).or_else(|| result.and_then(|own| presence(condition, own).or(is_true(own))))?;
    let reads_columns = place.kind == Kind::Select
        && !place.has_addition("COUNT")
        && !place.has_addition("TABLE")
        && !place.reads().iter().any(|own| own.name() == Some("ABAP_TRUE"));
    let lookup = if place.kind == Kind::Select { Ok(place) } else { Err(Lookup::of_statement(place)?) };
    (says_found != stops_if).then(|| Miss { lookup, empty_result: result.filter(|_| reads_columns).and_then(name) })
}

/// The program counts on the row.
fn unforeseen<'a>(site: &FaultSite<'a>) -> Option<Miss<'a>> {
    if let Some(lookup) = Lookup::only_failed(site) {
        return lookup
            .signs(site)
            .is_ok_and(|signs| signs.is_empty())
            .then_some(Miss { lookup: Err(lookup), empty_result: None });
    }
    let has_missed = site.dump.system_fields.iter().any(|(name, value)| name == "SY-SUBRC" && value.trim() == "4");
    let select = site
        .before(site.place)
        .iter()
        .rfind(|own| own.sets_subrc())
        .filter(|own| has_missed && own.has_addition("SINGLE"))?;
    let is_used = failing_operands(site).into_iter().any(|(place, operand)| origins(place, operand).contains(select));
    is_used.then_some(Miss { lookup: Ok(*select), empty_result: None })
}

fn diagnose<'a>(
    site: &FaultSite<'a>,
    Miss { lookup, empty_result }: Miss<'a>,
    ending: &str,
) -> Result<Conclusion, Doubt> {
    let (select, buffer) = match lookup {
        Ok(select) => (select, None),
        Err(buffer) => match buffer.writers()[..] {
            [only] => (only, Some(buffer)),
            _ => return Err(on_purpose()),
        },
    };
    let table = selected_table(select).ok_or_else(on_purpose)?;
    let conditions: Vec<&Expr> = select.statement().all(Slot::Where).flat_map(conjuncts).collect();
    let is_involved = select.all(Slot::Database).count() > 1
        || select.get(Slot::Entries).is_some()
        || conditions.iter().any(|own| KeyPart::of(own).is_none())
        || buffer.as_ref().is_some_and(|own| own.index.is_some() || own.place.has_addition("BINARY SEARCH"));
    if is_involved {
        return Err(Doubt(format!(
            "the lookup in {table} found nothing, but it is too involved to name one missing row"
        )));
    }
    let mut parts: Vec<(Place, KeyPart)> =
        conditions.into_iter().filter_map(KeyPart::of).map(|own| (select, own)).collect();
    parts.extend(buffer.iter().flat_map(|buffer| buffer.key.iter().map(|own| (buffer.place, own.clone()))));
    let key: Vec<KeyField> = parts
        .iter()
        .filter(|(_, own)| own.comparison == Comparison::Equal)
        .map(|(place, own)| field(site, *place, own))
        .collect();
    let mut passed_in = key.iter().filter(|own| own.variable.is_some()).peekable();
    if passed_in.peek().is_some() && passed_in.all(|own| own.value.as_deref() == Some("")) {
        return Err(Doubt(format!(
            "{table} was searched with an empty key, so the caller may be at fault, not the data"
        )));
    }

    let known: Vec<String> =
        key.iter().filter_map(|own| Some(format!("{} = '{}'", own.column, own.value.as_ref()?))).collect();
    let known = if known.is_empty() { String::new() } else { format!(" with {}", known.join(", ")) };
    let mut cause = format!("{} finds no row in {table}{known} {ending}", site.name());
    if key.len() < parts.len() {
        cause += " The lookup has further conditions, so a row with this key may exist and not meet them.";
    }
    if let Some(name) = empty_result {
        cause += &format!(" A row that leaves {name} empty has the same effect.");
    }
    Ok(Conclusion { cause, verdict: Verdict::DataFix(MissingRow { table: table.to_owned(), key }), reproduction: None })
}

fn field(site: &FaultSite, place: Place, part: &KeyPart) -> KeyField {
    let (column, path) = (part.column.to_owned(), part.value.ungrouped().path());
    let system_field =
        site.dump.system_fields.iter().find(|(name, _)| Some(name) == path.as_ref()).map(|(_, value)| value.clone());
    if let Some(value) = constant(place, part.value).or(system_field) {
        return KeyField { column, variable: None, value: Some(value) };
    }
    // In another procedure the name means another variable, unless it is an attribute.
    let is_shared = place.variable(part.value).is_some_and(|own| !is_own(own));
    let Some(path) = path.filter(|_| is_shared || place.procedure() == Some(site.procedure)) else {
        return KeyField { column, variable: None, value: None };
    };
    let as_attribute = format!("ME->{path}");
    let is_shown_so = is_shared && site.dump.variables().iter().any(|own| own.name == as_attribute);
    KeyField { column, variable: Some(if is_shown_so { as_attribute } else { path }), value: site.scalar(part.value) }
}
