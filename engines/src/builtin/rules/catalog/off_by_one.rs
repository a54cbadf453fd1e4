//! An offset, a length, an index or the bound of a loop is one too high or one too low.

use abap::semantics::Place;
use abap::syntax::{Comparison, Expr, ExprKind, Kind, Operator, Slot};

use crate::builtin::rules::failure::Failure;
use crate::builtin::rules::reading::comments::Comments;
use crate::builtin::rules::reading::expressions::{Assignment, argument_of, conjuncts, is_same};
use crate::builtin::rules::reading::failed::zero_divisor;
use crate::builtin::rules::reading::flow::{Linear, always_precedes, only_setter, raised};
use crate::builtin::rules::reading::lookup::Lookup;
use crate::builtin::rules::reading::substring::{Substring, fixed, integer};
use crate::builtin::rules::reading::words::NOTHING;
use crate::builtin::rules::repair::{Basis, Repair, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::FaultSite;
use crate::explain;

/// The place that was read: in a text, or in a table.
struct PlaceRead<'a> {
    place: Place<'a>,
    container: &'a Expr,
    position: Option<&'a Expr>,
    /// Offsets count from 0, and indexes from 1.
    first: i64,
    length: Option<&'a Expr>,
}

pub(super) fn check(site: &FaultSite) -> Repairs {
    if site.failure == Some(Failure::ZeroDivisor) {
        // A comment that speaks of 0 knows better what is to happen then.
        let divisor = zero_divisor(site)
            .filter(|_| !Comments::of(site).sentences().any(|own| own.has(NOTHING) || own.has("without")));
        return Ok(divisor.and_then(|divisor| behind_check(site, site.place, divisor)).unwrap_or_default());
    }
    let in_text = Substring::failed(site).filter(|_| site.failure == Some(Failure::OutsideText));
    let in_text = in_text.map(|part| PlaceRead {
        place: site.place,
        container: part.text,
        position: part.offset,
        first: 0,
        length: part.length,
    });
    let in_table = || Lookup::only_failed(site).filter(|own| own.index.is_some() && !own.is_empty(site));
    let in_table = || {
        in_table().map(|own| PlaceRead {
            place: own.place,
            container: own.table,
            position: own.index,
            first: 1,
            length: None,
        })
    };
    let Some(access) = in_text.or_else(in_table) else { return Ok(Vec::new()) };
    let found = for_every_input(site, &access)
        .or_else(|| in_loop(site, &access))
        .or_else(|| behind_check(site, access.place, access.position?));
    Ok(found.or_else(|| for_this_input(site, &access)).unwrap_or_default())
}

/// `text+len(1)`, or `rows[ lines( rows ) + 1 ]`.
fn for_every_input<'a>(site: &FaultSite<'a>, access: &PlaceRead<'a>) -> Option<Vec<Repair>> {
    let linear = |expr: Option<&'a Expr>| {
        expr.map_or(Some(Linear { factor: 0, constant: 0 }), |own| {
            Linear::of(site, access.place, own, access.container)
        })
    };
    let (position, length) = (linear(access.position)?, linear(access.length)?);
    if access.first == 1 && position == (Linear { factor: 0, constant: 0 }) {
        return Some(vec![shifted(site, access, access.position?, 1, Some("index 0 is outside every table".into()))?]);
    }
    (position.factor + length.factor == 1 && position.constant + length.constant == 1).then_some(())?;
    let reason = || {
        Some(format!("as it stood, it reached one beyond the end of {} for every input", site.title(access.container)))
    };
    let shorter = access.length.filter(|_| length != Linear { factor: 0, constant: 1 });
    Some(
        access
            .position
            .into_iter()
            .chain(shorter)
            .filter_map(|bound| shifted(site, access, bound, -1, reason()))
            .collect(),
    )
}

/// A loop that runs once for each character or line, and whose counter is one ahead or behind.
fn in_loop<'a>(site: &FaultSite<'a>, access: &PlaceRead<'a>) -> Option<Vec<Repair>> {
    let (head, position) = (*access.place.loops().first()?, access.position?);
    let size = |expr: &'a Expr| {
        Linear::of(site, head, expr, access.container).filter(|own| own.factor == 1).map(|own| own.constant)
    };
    let length = access.length.map_or(Some(1 - access.first), |own| fixed(site, own))?;
    let reason =
        || Some(format!("\"{}\" is to visit each place in {} once", head.text(), site.title(access.container)));
    if let Some(times) = head.statement().get(Slot::Times) {
        let ahead = ahead_of_index(access.place, position)?;
        // The first pass reads at 1 + ahead, and the last at size + extra + ahead.
        return match (1 + ahead - access.first, size(times)? + ahead + length) {
            // Either the position or the bound is too high. A loop that reads two places compares neighbours.
            (1, 1) => {
                let reads = head.extent().into_iter().flat_map(|place| place.statement().expressions());
                let in_pairs = reads
                    .filter(|own| {
                        own.base()
                            .or(argument_of(own, &["SUBSTRING"]))
                            .is_some_and(|base| is_same(base, access.container))
                    })
                    .count()
                    > 1;
                let shorter = shifted(site, &PlaceRead { place: head, ..*access }, times, -1, None);
                let moved = shifted(
                    site,
                    access,
                    position,
                    -1,
                    reason().filter(|_| !in_pairs && ahead == 0 && shorter.is_some()),
                );
                Some(if in_pairs { [shorter, moved] } else { [moved, shorter] }.into_iter().flatten().collect())
            }
            // The loop may as well be meant to start with its second pass.
            (-1, -1) => Some(vec![shifted(site, access, position, 1, None)?]),
            (0, 1) => Some(vec![shifted(
                site,
                &PlaceRead { place: head, ..*access },
                times,
                -1,
                reason().filter(|_| size(times) == Some(1)),
            )?]),
            _ => None,
        };
    }
    let conditions = conjuncts(head.statement().get(Slot::Condition)?);
    let (left, right) = conditions.iter().find_map(|own| match &own.kind {
        ExprKind::Compare(Comparison::LessOrEqual, left, right)
            if is_same(left, position) && size(right) == Some(0) =>
        {
            Some((left, right))
        }
        _ => None,
    })?;
    let sets = |place: &&Place| place.writes().iter().any(|(own, _)| is_same(own, position));
    let from_zero = |place: &Place| {
        place.kind == Kind::Clear
            || Assignment::of(place.statement()).is_some_and(|own| own.value.constant() == Some("0"))
    };
    let counts_from_zero = site.before(head).iter().filter(sets).all(from_zero)
        && site.between(head, access.place).iter().filter(sets).count() == 0;
    let has_start_value = access
        .place
        .variable(position)
        .is_some_and(|own| own.value().is_some_and(|value| value.constant() != Some("0")));
    let rewrite = Rewrite::of(site).replace(left.span.end..right.span.start, " < ");
    (length == 1).then(|| {
        vec![repair(
            site,
            rewrite,
            head,
            "ends one pass earlier",
            reason().filter(|_| counts_from_zero && !has_start_value),
        )]
    })
}

/// A check that lets through exactly one value too many, as `IF index > lines( rows ) + 1` or `IF offset <= len` do.
fn behind_check<'a>(site: &FaultSite<'a>, place: Place<'a>, position: &Expr) -> Option<Vec<Repair>> {
    let heads = site.before(place).iter().filter(|head| decides_on(**head, place));
    let on_the_edge =
        heads.flat_map(|head| head.statement().expressions().map(move |own| (*head, own))).find_map(|(head, own)| {
            let ExprKind::Compare(comparison, left, right) = &own.kind else { return None };
            let other = match comparison {
                Comparison::LessOrEqual => " < ",
                Comparison::Less => " <= ",
                Comparison::GreaterOrEqual => " > ",
                Comparison::Greater => " >= ",
                _ => return None,
            };
            let is_edge = position.constant().is_none()
                && (is_same(left, position) || is_same(right, position))
                && integer(site, left)? == integer(site, right)?;
            is_edge.then_some((head, left.span.end..right.span.start, other))
        });
    let (head, operator, other) = on_the_edge?;
    let reason = format!("\"{}\" is there to keep such values out, and let just this one through", head.text());
    Some(vec![repair(
        site,
        Rewrite::of(site).replace(operator, other),
        head,
        "turns down one value more",
        Some(reason),
    )])
}

/// Whether the check encloses the statement, or can leave before it.
fn decides_on(head: Place, place: Place) -> bool {
    let leaves = |own: &Place| {
        matches!(own.kind, Kind::Check | Kind::Return | Kind::Continue | Kind::Exit) || raised(*own).is_some()
    };
    let replaces_value = |own: &Place| own.writes().iter().any(|(written, _)| place.reads().contains(written));
    let extent = head.extent();
    head.get(Slot::Condition).is_some()
        && always_precedes(head, place)
        && (extent.contains(&place) || extent.iter().any(|own| leaves(own) || replaces_value(own)))
}

/// It missed by exactly one. That may be chance, unless the parts that are read beside it leave a hole of one.
fn for_this_input<'a>(site: &FaultSite<'a>, access: &PlaceRead<'a>) -> Option<Vec<Repair>> {
    if access.first == 1 {
        let (index, lines) = (integer(site, access.position?)?, site.value(access.container)?);
        let is_next = matches!(lines, abap::dump::Value::Table { lines, .. } if index == lines as i64 + 1);
        let is_calculated =
            value_of(access.place, access.position?).1.walk().any(|own| matches!(own.kind, ExprKind::Arithmetic(..)));
        (is_calculated && (is_next || index == 0)).then_some(())?;
        return Some(vec![shifted(site, access, access.position?, if is_next { -1 } else { 1 }, None)?]);
    }
    let failed = Substring::failed(site)
        .filter(|own| own.shortfall(site) == Some(1) && own.shown(site).is_some_and(|text| !text.is_empty()))?;
    let parts = site
        .body
        .iter()
        .flat_map(|place| Substring::all_in(place.statement()))
        .filter(|own| is_same(own.text, failed.text));
    let ends: Vec<i64> = parts.filter_map(|own| own.fixed_end(site)).collect();
    let Some(offset) = access.position else {
        let is_compared = site.place.get(Slot::Condition).is_some();
        return Some(Vec::from_iter(shifted(
            site,
            access,
            access.length.filter(|own| !is_compared && integer(site, own) > Some(1))?,
            -1,
            None,
        )));
    };
    let is_negative = failed.bounds().any(|own| integer(site, own).is_some_and(|value| value < 0));
    let start = fixed(site, offset);
    // A hole may be for a separator. Then the parts before this one have holes too.
    let starts = site
        .body
        .iter()
        .flat_map(|place| Substring::all_in(place.statement()))
        .filter_map(|own| fixed(site, own.offset?));
    let others_touch =
        starts.filter(|own| Some(*own) != start).map(|own| ends.contains(&own)).reduce(|all, own| all && own);
    let has_hole =
        start.is_some_and(|start| !ends.contains(&start) && ends.contains(&(start - 1))) && others_touch == Some(true);
    let reason =
        has_hole.then(|| format!("the other parts of {} follow each other without a gap", site.title(failed.text)));
    let touches = start.is_some_and(|start| ends.contains(&start));
    let bound = if touches { access.length.filter(|own| integer(site, own) > Some(1))? } else { offset };
    Some(Vec::from_iter(shifted(site, access, bound, -1, reason).filter(|_| !is_negative)))
}

/// By how much the position is ahead of `sy-index`.
fn ahead_of_index<'a>(place: Place<'a>, position: &'a Expr) -> Option<i64> {
    let is_index = |expr: &Expr| expr.path().as_deref() == Some("SY-INDEX");
    let value = value_of(place, position).1;
    match &value.kind {
        ExprKind::Arithmetic(operator @ (Operator::Add | Operator::Subtract), left, right) if is_index(left) => {
            let step = i64::from(right.constant()?.parse::<i32>().ok()?);
            Some(if *operator == Operator::Add { step } else { -step })
        }
        _ => is_index(value).then_some(0),
    }
}

/// The expression that gives a bound its value, and the statement that has it.
fn value_of<'a>(place: Place<'a>, bound: &'a Expr) -> (Place<'a>, &'a Expr) {
    let setter = only_setter(place, bound)
        .and_then(|setter| Some((setter, Assignment::of(setter.statement()).filter(|own| !own.accumulates)?.value)));
    setter.unwrap_or((place, bound.ungrouped()))
}

/// `None` if no expression can stand there, as in `text+offset(1)` with an offset that others use too.
fn shifted<'a>(
    site: &FaultSite<'a>,
    access: &PlaceRead<'a>,
    bound: &'a Expr,
    step: i64,
    reason: Option<String>,
) -> Option<Repair> {
    let is_used_once =
        access.place.variable(bound).is_some_and(|own| own.readers().iter().all(|reader| *reader == access.place));
    let (place, value) = if is_used_once { value_of(access.place, bound) } else { (access.place, bound) };
    let is_glued = place.expressions().any(|own| matches!(&own.kind, ExprKind::Substring { offset, length, .. } if [offset, length].into_iter().flatten().any(|part| part.span == value.span)));
    let number = |expr: &Expr| expr.constant()?.parse::<i32>().ok().map(i64::from);
    let new = match &value.kind {
        ExprKind::Number(_) => (number(value)? + step).to_string(),
        _ if is_glued => {
            let part = Substring::failed(site)?;
            let written = |own: &Expr| {
                if own.span == value.span {
                    format!("{} {} 1", site.written(own), if step < 0 { "-" } else { "+" })
                } else {
                    site.written(own)
                }
            };
            let bounds = [("off", part.offset), ("len", part.length)]
                .map(|(name, own)| own.map(|own| format!(" {name} = {}", written(own))).unwrap_or_default());
            let rewrite = Rewrite::of(site).replace(
                part.whole.span.clone(),
                &format!("substring( val = {}{} )", site.written(part.text), bounds.concat()),
            );
            return Some(repair(
                site,
                rewrite,
                place,
                if step < 0 { "counts one less" } else { "counts one more" },
                reason,
            ));
        }
        ExprKind::Arithmetic(operator @ (Operator::Add | Operator::Subtract), left, right)
            if number(right).is_some() =>
        {
            let own = number(right)?;
            match step + if *operator == Operator::Add { own } else { -own } {
                0 => site.written(left),
                sum => format!("{} {} {}", site.written(left), if sum < 0 { "-" } else { "+" }, sum.abs()),
            }
        }
        _ => format!("{} {} 1", site.written(value), if step < 0 { "-" } else { "+" }),
    };
    let rewrite = Rewrite::of(site).replace(value.span.clone(), &new);
    Some(repair(site, rewrite, place, if step < 0 { "counts one less" } else { "counts one more" }, reason))
}

fn repair(site: &FaultSite, rewrite: Rewrite, changed: Place, what: &str, reason: Option<String>) -> Repair {
    let statement = changed.text();
    rewrite.correction(
        format!(
            "{} \"{statement}\" {} off by one.",
            explain(site.dump),
            if reason.is_some() { "is" } else { "may be" }
        ),
        format!("\"{statement}\" now {what}, for every input."),
        Basis::code_or(reason, format!("Was the input valid, so that \"{statement}\" is off by one?")),
    )
}
