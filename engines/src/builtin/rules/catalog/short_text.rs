//! An offset or a length reaches outside a text, because the text is shorter than the code expects.

use abap::dump::Value;
use abap::semantics::Place;
use abap::syntax::{Comparison, Expr, ExprKind, Kind, Slot};

use crate::builtin::rules::guard::{Check, Gap, Missing, RiskyUse};
use crate::builtin::rules::nearby::{Nearby, Variation};
use crate::builtin::rules::reading::comments::Comments;
use crate::builtin::rules::reading::expressions::{Assignment, argument_of, contains, is_same};
use crate::builtin::rules::reading::flow::{Linear, always_precedes, is_input, last_write, origins, raised};
use crate::builtin::rules::reading::substring::{Substring, fixed, integer};
use crate::builtin::rules::repair::{Approach, Basis, Doubt, Intended, Repair, Repairs};
use crate::builtin::rules::rewrite::{Rewrite, copy_of};
use crate::builtin::rules::site::{FaultSite, constant};

const CUTTING: &str = "most max cut trunc shorten room fit limit höchstens kürz gekürzt";

pub(super) fn check(site: &FaultSite) -> Repairs {
    let failed = Substring::failed(site)
        .ok_or_else(|| Doubt("the dump does not show which of the statement's texts was too short".into()))?;
    let name = site.title(failed.text);
    let end = failed.bounds().map(|bound| Linear::of(site, site.place, bound, failed.text)).collect::<Option<Vec<_>>>();
    if end.is_some_and(|end| {
        end.iter().map(|own| own.factor).sum::<i64>() == 1 && end.iter().map(|own| own.constant).sum::<i64>() > 0
    }) {
        return Err(Doubt(format!("{} lies outside {name} for every input", site.written(failed.whole))));
    }
    let cause =
        format!("{} reads {}, which lies outside {name}.{}", site.name(), site.written(failed.whole), site.inputs());
    let gap = gap(site, failed, cause.clone());
    let guarded = gap.repairs(site);
    let is_backed = guarded.as_ref().is_ok_and(|repairs| repairs.iter().any(|repair| repair.source().is_some()));
    let is_for_all = gap.signs.is_empty() && site.note.is_none_or(|note| note.says.is_none());
    let others = match cutting(site, failed, &cause) {
        Some(cut) => vec![cut],
        None if is_backed => Vec::new(),
        None => comparing(site, failed, &cause).into_iter().chain(leaving(site, failed, &cause)).collect(),
    };
    match others.first().filter(|first| is_for_all && (first.source().is_some() || !is_backed)) {
        Some(_) => {
            Ok(others.into_iter().map(|own| Repair { approach: Approach::Guard(gap.nearby.clone()), ..own }).collect())
        }
        None => guarded,
    }
}

/// The text has a format, and this one is not in it. The check covers all the parts that are read along with this one.
fn gap<'a>(site: &FaultSite<'a>, failed: Substring<'a>, cause: String) -> Gap<'a> {
    let (name, text) = (site.title(failed.text), site.written(failed.text));
    let is_along = |place: Place, part: &Substring| {
        is_same(part.text, failed.text)
            && place.conditions() == site.place.conditions()
            && (part.whole == failed.whole || (part.fixed_end(site).is_some() && failed.fixed_end(site).is_some()))
    };
    let parts =
        |place: Place<'a>| Substring::all_in(place.statement()).into_iter().filter(move |part| is_along(place, part));
    let mut uses = RiskyUse::all(site, failed.text, |place| parts(place).map(|part| part.whole).collect());
    // For a shorter text, the parts that were read before would have failed.
    let earlier = site.before(site.place).iter().rev().take_while(|place| parts(**place).next().is_some());
    for place in earlier {
        uses.insert(0, RiskyUse { place: *place, operands: parts(*place).map(|part| part.whole).collect() });
    }
    let longest = uses.iter().flat_map(|used| parts(used.place)).map(|part| part.fixed_end(site)).max().flatten();
    let shortens = |bound: &&Expr| {
        integer(site, bound).map_or_else(
            || Linear::of(site, site.place, bound, failed.text).is_some_and(|own| own.constant < 0),
            |value| value < 0,
        )
    };
    let (value, limit, when) = match (longest, failed.bounds().find(shortens)) {
        (Some(1), _) => (format!("strlen( {text} )"), "1".into(), format!("{name} is empty")),
        (Some(end), _) => {
            (format!("strlen( {text} )"), end.to_string(), format!("{name} has fewer than {end} characters"))
        }
        (None, Some(bound)) => (site.written(bound), "0".into(), format!("that part of {name} does not exist")),
        (None, None) => {
            (format!("strlen( {text} )"), written_end(site, failed), format!("that part of {name} does not exist"))
        }
    };
    let shown = failed.shown(site);
    let needed =
        longest.or_else(|| failed.bounds().map(|bound| integer(site, bound)).sum()).unwrap_or(0).clamp(3, 255) as usize;
    Gap {
        missing: Missing::Text { is_empty: shown.as_deref() == Some("") && longest.is_none_or(|end| end == 1) },
        subject: failed.text,
        uses,
        check: Check::Condition { present: format!("{value} >= {limit}"), absent: format!("{value} < {limit}") },
        when,
        cause,
        signs: signs(site, failed),
        nearby: longer(site, failed.text, needed),
    }
}

/// The text with this many characters, or the inputs that it is made of with that many more.
fn longer<'a>(site: &FaultSite<'a>, text: &'a Expr, needed: usize) -> Nearby {
    let shown = |expr: &Expr| if let Value::Text(shown) = site.value(expr)? { Some(shown) } else { None };
    let padded = |from: String, filler: &str, count: usize| {
        vec![Variation::Part { to: from.clone() + &filler.repeat(count), from }]
    };
    let own = shown(text).into_iter().flat_map(|own| {
        let missing = needed.saturating_sub(own.chars().count()).max(1);
        ["1", "A"].map(|filler| padded(own.clone(), filler, missing))
    });
    let origins = origins(site.place, text).into_iter().filter(|origin| origin.procedure() == Some(site.procedure));
    let inputs = origins
        .flat_map(|origin| origin.statement().reads())
        .filter(|read| site.place.variable(read).is_some_and(is_input));
    Nearby::Inputs(own.chain(inputs.filter_map(shown).map(|input| padded(input, "1", needed))).collect())
}

fn signs<'a>(site: &FaultSite<'a>, failed: Substring<'a>) -> Vec<String> {
    let name = site.title(failed.text);
    let in_loop =
        site.place.loops().first().filter(|head| head.kind != Kind::Loop).map(|head| head.extent()).unwrap_or_default();
    let is_counted = |read: &&Expr| {
        let is_found = last_write(site, site.place, read).is_some_and(|write| write.kind == Kind::Find);
        read.root() == Some("SY")
            || (!is_found && in_loop.iter().any(|place| place.writes().iter().any(|(own, _)| is_same(own, read))))
    };
    let runs_past = !in_loop.is_empty() && failed.bounds().flat_map(Expr::reads).any(|read| is_counted(&read));
    let measures = |expr: &Expr| match &expr.kind {
        ExprKind::Compare(_, left, right) => {
            argument_of(left, &["STRLEN"]).is_some_and(|own| is_same(own, failed.text)) && right.constant() != Some("0")
        }
        _ => false,
    };
    let on_way =
        site.before(site.place).iter().filter(|place| always_precedes(**place, site.place) && !site.changed_since_dump);
    let checked = on_way.copied().find(|place| place.expressions().any(measures));
    let checked =
        checked.map(|check| format!("\"{}\" has let {name} pass, so the offset may be what is wrong", check.text()));
    checked
        .into_iter()
        .chain(runs_past.then(|| format!("a loop runs past the end of {name}, which may be a counting error")))
        .collect()
}

/// The start of the text is taken to make it fit, so a shorter one fits as it is.
fn cutting(site: &FaultSite, failed: Substring, cause: &str) -> Option<Repair> {
    let length =
        failed.length.filter(|length| failed.offset.is_none() && (length.is_data() || length.constant().is_some()))?;
    let is_alone = site
        .body
        .iter()
        .flat_map(|place| Substring::all_in(place.statement()))
        .filter(|part| is_same(part.text, failed.text))
        .count()
        == 1;
    let marks_the_cut =
        site.place.expressions().filter_map(Expr::constant).any(|text| text.contains("..") || text.contains('…'));
    (is_alone && !marks_the_cut && site.place.get(Slot::Condition).is_none()).then_some(())?;

    let (name, text, length) = (site.title(failed.text), site.written(failed.text), site.written(length));
    let is_in_place = Assignment::of(site.place.statement())
        .is_some_and(|own| own.value == failed.whole && is_same(own.target, failed.text));
    let comments = Comments::of(site);
    let up_to = comments.sentences().find(|sentence| sentence.text.to_lowercase().contains("up to"));
    let basis = match comments.mention(CUTTING).or(up_to) {
        Some(sentence) => Basis::documentation(&sentence.text),
        None if is_in_place || failed.fixed_end(site).is_none_or(|end| end >= 8) => Basis::Open(format!(
            "Is {name} cut only to make it fit, so that a shorter one is fine? No comment says so."
        )),
        None => return None,
    };
    let rewrite = match site.place.kind {
        _ if is_in_place => {
            Rewrite::of(site).only_if(site.place, site.place, &format!("strlen( {text} ) > {length}"), &[]).ok()?
        }
        Kind::Assign | Kind::Call => {
            let cut = format!("substring( val = {text} len = nmin( val1 = {length} val2 = strlen( {text} ) ) )");
            Rewrite::of(site).replace(failed.whole.span.clone(), &cut)
        }
        // The old statements take no expression.
        _ => {
            let uncut = copy_of(site.place, &[(failed.whole, &text)]);
            Rewrite::of(site).only_if(site.place, site.place, &format!("strlen( {text} ) > {length}"), &[uncut]).ok()?
        }
    };
    let change = format!(
        "When {name} is shorter than that, {} now takes all of it. Longer ones are cut as before.",
        site.name()
    );
    Some(rewrite.correction(cause.into(), change, basis))
}

/// A text that is too short to hold a literal differs from it, and the code says what happens to texts that differ.
fn comparing(site: &FaultSite, failed: Substring, cause: &str) -> Option<Repair> {
    let mut rewrite = Rewrite::of(site);
    let mut is_failure_covered = false;
    for place in site.from(site.place) {
        for part in Substring::all_in(place.statement()).into_iter().filter(|part| is_same(part.text, failed.text)) {
            let Some((comparison, differs)) = comparison_of(site, *place, part) else { continue };
            let (text, end) = (site.written(part.text), written_end(site, part));
            let is_plain = !differs
                && place.expressions().all(|own| !matches!(own.kind, ExprKind::Not(_)) || !contains(own, comparison));
            let check =
                site.code(if differs { "$ < $ OR " } else { "$ >= $ AND " }, &[&format!("strlen( {text} )"), &end]);
            rewrite = if is_plain {
                rewrite.surround(comparison, &check, "")
            } else {
                rewrite.surround(comparison, &format!("( {check}"), " )")
            };
            is_failure_covered |= part.whole.span == failed.whole.span;
        }
    }
    let name = site.title(failed.text);
    let basis = Basis::code(format!("\"{}\" says what happens to a text that differs", site.place.text()));
    let change = format!("When {name} is too short for a comparison, it now counts as different.");
    is_failure_covered.then(|| rewrite.correction(cause.into(), change, basis))
}

/// The rival of that, where the comparison guards a way out: a text that is too short may be meant to take it too.
fn leaving(site: &FaultSite, failed: Substring, cause: &str) -> Option<Repair> {
    let (place, (comparison, differs)) = (site.place, comparison_of(site, site.place, failed)?);
    let branch =
        site.from(place).iter().skip(1).take_while(|own| !matches!(own.kind, Kind::ElseIf | Kind::Else | Kind::EndIf));
    let end = branch.last().copied().filter(|_| place.kind != Kind::Check);
    let exception = end.and_then(raised);
    let leaves =
        exception.is_some() || end.is_some_and(|end| matches!(end.kind, Kind::Continue | Kind::Return | Kind::Exit));
    let is_negated = place.expressions().any(|own| matches!(own.kind, ExprKind::Not(_)) && contains(own, comparison));
    let is_true = differs != is_negated;
    (if place.kind == Kind::Check { is_true } else { leaves && !is_true }).then_some(())?;

    let (name, length) = (site.title(failed.text), format!("strlen( {} )", site.written(failed.text)));
    let check =
        site.code(if differs { "( $ >= $ AND " } else { "( $ < $ OR " }, &[&length, &written_end(site, failed)]);
    let repair = Rewrite::of(site).surround(comparison, &check, " )").correction(
        cause.into(),
        format!("When {name} is too short for \"{}\", {} now takes the way out there.", place.text(), site.name()),
        Basis::Contested(format!("Should {} go on when {name} is too short, or take the way out?", site.name())),
    );
    Some(Repair { intended: exception.map_or(Intended::Calculated, Intended::Raises), ..repair })
}

/// The comparison of this part with a literal that can be as long, and whether it tests for a difference.
fn comparison_of<'a>(site: &FaultSite, place: Place<'a>, part: Substring) -> Option<(&'a Expr, bool)> {
    let length = fixed(site, part.length?)?;
    place.statement().expressions().find_map(|expr| {
        let ExprKind::Compare(comparison, left, right) = &expr.kind else { return None };
        let literal = constant(place, right).filter(|_| left.span == part.whole.span)?;
        let operator = place.tree().text(left.span.end..right.span.start).trim().to_uppercase();
        match comparison {
            Comparison::Equal | Comparison::NotEqual if literal.chars().count() as i64 == length => {
                Some((expr, *comparison == Comparison::NotEqual))
            }
            Comparison::Pattern if length == 1 => Some((expr, matches!(&*operator, "CN" | "NA" | "NS" | "NP"))),
            _ => None,
        }
    })
}

fn written_end(site: &FaultSite, part: Substring) -> String {
    let literals: Option<i64> = part.bounds().map(|bound| bound.constant()?.parse::<i32>().ok().map(i64::from)).sum();
    literals.map_or_else(
        || part.bounds().map(|bound| site.written(bound)).collect::<Vec<_>>().join(" + "),
        |sum| sum.to_string(),
    )
}
