//! Writes what a procedure does when something is missing.

use abap::semantics::Place;
use abap::syntax::{Expr, Kind};

use super::skipping::{self, EffectIfInitial};
use super::{Check, Gap, Missing, RiskyUse};
use crate::ObjectEdits;
use crate::builtin::rules::reading::expressions::{Assignment, unconverted};
use crate::builtin::rules::reading::flow::{always_precedes, is_in_loop};
use crate::builtin::rules::repair::Doubt;
use crate::builtin::rules::rewrite::{Rewrite, if_block};
use crate::builtin::rules::site::FaultSite;

pub(super) enum Reaction {
    /// The missing value counts as initial, and the rest runs.
    GoOn,
    /// This ABAP takes its place.
    StandIn(String),
    /// With an empty result, or with this ABAP as its result.
    Return(Option<String>),
    Continue,
    /// Statements that leave, and the same in words.
    Leave(Vec<String>, String),
}

impl Reaction {
    /// Also says what the procedure then does, in words that fit after its name.
    pub fn write<'a>(&self, site: &FaultSite<'a>, gap: &Gap<'a>) -> Result<(ObjectEdits, String), Doubt> {
        let (lines, what) = match self {
            Self::GoOn => return going_on(site, gap, None),
            Self::StandIn(value) => return going_on(site, gap, Some(value)),
            Self::Leave(lines, what) => (lines.clone(), what.clone()),
            Self::Continue if is_in_loop(gap.first()) => {
                skipping::nothing_begun(site, gap.first())?;
                (vec![site.code("CONTINUE.", &[])], "goes on with the next pass of its loop".into())
            }
            Self::Continue => return Err(Doubt("there is no loop whose row could be skipped".into())),
            Self::Return(None) => {
                skipping::nothing_handed_back(site, gap.first())?;
                (vec![site.code("RETURN.", &[])], "returns with an empty result".into())
            }
            Self::Return(Some(value)) => {
                let [result] = site.outputs()[..] else { return Err(Doubt("it has no single result".into())) };
                let lines = vec![format!("{} = {value}.", result.name().to_lowercase()), site.code("RETURN.", &[])];
                (lines, format!("returns {value}"))
            }
        };
        Ok((leaving(site, gap, &lines)?.edits(), what))
    }
}

fn leaving<'a>(site: &'a FaultSite<'a>, gap: &Gap<'a>, lines: &[String]) -> Result<Rewrite<'a>, Doubt> {
    let mut rewrite = Rewrite::of(site);
    let absent = match &gap.check {
        Check::Exception(exception) => {
            let last = gap.uses.last().map_or(site.place, |used| used.place);
            return rewrite.catching(gap.first(), last, exception, lines);
        }
        Check::ReturnCode => "sy-subrc <> 0",
        Check::Condition { absent, .. } => absent,
    };
    let mut checked: Vec<Place> = Vec::new();
    for used in &gap.uses {
        let is_inside = |check: &Place| check.extent().contains(&used.place);
        if !checked.iter().any(|check| is_inside(check) || always_precedes(*check, used.place)) {
            let place = early_enough(site, gap, used.place);
            keeps_return_code(site, gap, place)?;
            rewrite = rewrite.before(place, &if_block(site, absent, lines))?;
            checked.push(place);
        }
    }
    Ok(rewrite)
}

/// A reader expects the check of a lookup right below it.
fn early_enough<'a>(site: &FaultSite<'a>, gap: &Gap<'a>, used: Place<'a>) -> Place<'a> {
    let Missing::Line(lookup) = &gap.missing else { return used };
    let below = lookup.place.extent().last().and_then(|end| end.next()).filter(|below| below.index() < used.index());
    let is_idle = |place: &Place| place.kind.is_declaration() || matches!(place.kind, Kind::Try | Kind::CreateObject);
    below
        .filter(|below| !below.chained && is_idle(below) && site.between(*below, used).iter().all(is_idle))
        .unwrap_or(used)
}

fn going_on<'a>(
    site: &'a FaultSite<'a>,
    gap: &Gap<'a>,
    stand_in: Option<&String>,
) -> Result<(ObjectEdits, String), Doubt> {
    let mut outermost: Vec<&RiskyUse> = Vec::new();
    for used in &gap.uses {
        if !outermost.last().is_some_and(|outer| outer.place.extent().contains(&used.place)) {
            outermost.push(used);
        }
    }
    let (mut rewrite, mut instead) = (Rewrite::of(site), Vec::new());
    // A handler does not tell which of its statements failed.
    let belong_together = |one: &&RiskyUse, next: &&RiskyUse| {
        !matches!(gap.check, Check::Exception(_))
            && one.place.extent().last().and_then(|end| end.next()) == Some(next.place)
    };
    for run in outermost.chunk_by(belong_together) {
        let mut otherwise = Vec::new();
        for used in run {
            match stand_in
                .map_or_else(|| EffectIfInitial::of(gap, used), |value| Ok(EffectIfInitial::RunsWith(value.clone())))?
            {
                EffectIfInitial::Nothing => otherwise.extend(skipping::clearing(site, used.place)?),
                EffectIfInitial::RunsWith(value) => otherwise.push(skipping::with_stand_in(used, &value)?),
            }
        }
        let (first, last) = (run[0].place, run[run.len() - 1].place);
        keeps_return_code(site, gap, first)?;
        rewrite = match &gap.check {
            Check::Condition { present, .. } => rewrite.only_if(first, last, present, &otherwise)?,
            Check::ReturnCode => rewrite.only_if(first, last, "sy-subrc = 0", &otherwise)?,
            Check::Exception(exception) => {
                let cleared = || Some(site.code("CLEAR $.", &[&site.written(replaced_target(first)?)]));
                otherwise.extend(otherwise.is_empty().then(cleared).flatten());
                if otherwise.is_empty() {
                    return Err(Doubt(format!("a handler for \"{}\" would have nothing to do", first.text())));
                }
                rewrite.catching(first, last, exception, &otherwise)?
            }
        };
        instead.extend(otherwise);
    }
    let skipped = match outermost[..] {
        [only] => format!("skips \"{}\"", only.place.text()),
        _ => format!("skips the {} statements that need it", outermost.len()),
    };
    let instead = instead.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
    let instead = if instead.is_empty() { instead } else { format!(" and runs \"{}\"", instead.trim_end_matches('.')) };
    Ok((rewrite.edits(), skipped + &instead))
}

fn replaced_target<'a>(place: Place<'a>) -> Option<&'a Expr> {
    let assignment = Assignment::of(place.statement()).filter(|assignment| !assignment.accumulates)?;
    Some(unconverted(assignment.target)).filter(|target| !matches!(target.kind, abap::syntax::ExprKind::Inline(_)))
}

fn keeps_return_code<'a>(site: &FaultSite<'a>, gap: &Gap<'a>, until: Place<'a>) -> Result<(), Doubt> {
    let (Check::ReturnCode, Missing::Line(lookup)) = (&gap.check, &gap.missing) else { return Ok(()) };
    let end = lookup.place.extent().last().copied().unwrap_or(lookup.place);
    let says_found =
        lookup.place.kind != Kind::Loop || lookup.target().is_some_and(|row| row.root() == gap.subject.root());
    match says_found && !site.between(end, until).iter().any(|place| place.changes_subrc()) {
        true => Ok(()),
        false => Err(Doubt(format!("{} can still point at the line of an earlier lookup", site.title(gap.subject)))),
    }
}
