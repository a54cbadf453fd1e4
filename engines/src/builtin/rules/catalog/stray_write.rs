//! A variable gets its value, and loses it again before anything has read it.

use abap::semantics::Place;
use abap::syntax::{Expr, Kind};

use crate::builtin::rules::reading::expressions::{Assignment, is_same, rests_on};
use crate::builtin::rules::reading::failed::failing_operands;
use crate::builtin::rules::reading::flow::{always_precedes, last_write};
use crate::builtin::rules::repair::{Basis, Repairs};
use crate::builtin::rules::rewrite::Rewrite;
use crate::builtin::rules::site::FaultSite;
use crate::explain;

pub(super) fn check(site: &FaultSite) -> Repairs {
    let mut strays: Vec<(Place, Place, &Expr)> = Vec::new();
    for (user, operand) in failing_operands(site) {
        for read in operand.reads() {
            let found = after_its_value(site, user, read).or_else(|| inside_its_loop(site, user, read));
            strays.extend(
                found
                    .filter(|(stray, _)| strays.iter().all(|known| known.0 != *stray))
                    .map(|(stray, lost)| (stray, lost, read)),
            );
        }
    }
    let repair = |(stray, lost, read): (Place, Place, &Expr)| {
        let (name, stray_text, lost_text) = (site.title(read), stray.text(), lost.text());
        let is_reset = matches!(stray.kind, Kind::Clear | Kind::Unassign)
            || Assignment::of(stray.statement()).is_some_and(|own| own.value.constant() == Some("0"));
        // Moving it may be right, and a second target may have been meant.
        let is_certain = is_reset
            && always_precedes(stray, site.place)
            && stray.conditions() == site.place.conditions()
            && stray.loops().is_empty();
        let basis = Basis::code_or(
            is_certain.then(|| format!("\"{lost_text}\" gives {name} a value that nothing could read")),
            format!("Is \"{stray_text}\" a slip? It takes from {name} what \"{lost_text}\" gave it."),
        );
        let cause = format!("{} \"{stray_text}\" takes from {name} what \"{lost_text}\" gave it.", explain(site.dump));
        Some(Rewrite::of(site).remove(stray).ok()?.correction(cause, format!("{name} now keeps its value."), basis))
    };
    Ok(strays.into_iter().filter_map(repair).collect())
}

/// The write that replaces a value which nothing has read, and the write of that value.
fn after_its_value<'a>(site: &FaultSite<'a>, user: Place<'a>, read: &Expr) -> Option<(Place<'a>, Place<'a>)> {
    let stray = last_write(site, user, read).filter(|own| replaces_blindly(*own, read))?;
    let lost = last_write(site, stray, read)?;
    let is_worked_out = !matches!(lost.kind, Kind::Clear | Kind::Unassign | Kind::Data)
        && Assignment::of(lost.statement()).is_none_or(|own| own.accumulates || own.value.constant().is_none());
    let is_read = site.between(lost, stray).iter().any(|place| place.reads().iter().any(|own| rests_on(own, read)));
    let is_alternative = !always_precedes(lost, stray) && !always_precedes(stray, user);
    (is_worked_out && !is_read && !is_alternative && (always_precedes(stray, user) || stray.kind == Kind::Clear))
        .then_some((stray, lost))
}

/// A reset in each pass of the loop that builds the value up.
fn inside_its_loop<'a>(site: &FaultSite<'a>, user: Place<'a>, read: &Expr) -> Option<(Place<'a>, Place<'a>)> {
    let builds = |own: &Place| {
        Assignment::of(own.statement()).is_some_and(|own| own.accumulates)
            || matches!(own.kind, Kind::Append | Kind::Insert | Kind::Collect)
    };
    let lost = last_write(site, user, read).filter(builds)?;
    let head = *lost.loops().last().filter(|head| !head.extent().contains(&user))?;
    let stray = site.between(head, lost).iter().copied().find(|own| replaces_blindly(*own, read))?;
    Some((stray, lost))
}

fn replaces_blindly(place: Place, read: &Expr) -> bool {
    let is_simple = matches!(place.kind, Kind::Clear | Kind::Unassign)
        || Assignment::of(place.statement()).is_some_and(|own| !own.accumulates && own.value.call().is_none());
    is_simple
        && place.declares().is_empty()
        && place.writes().iter().any(|(own, _)| is_same(own, read) || rests_on(read, own))
        && !place.reads().iter().any(|own| rests_on(own, read))
}
