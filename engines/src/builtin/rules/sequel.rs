//! A fix lets the run go on, and a caller may then dump on the same input. The dump cannot show that, and a trial can.

use abap::semantics::{Place, Program};

use super::catalog::{RULES, Rule};
use super::failure::Failure;
use super::reading::expressions::references;
use super::reading::flow::is_input;
use super::repair::{Basis, Intended, Repair};
use super::site::FaultSite;
use super::survey::callers;
use crate::reproduction::{Expected, calls, first_that_repeats, write};
use crate::{Briefing, Ending, Interrupted, Reproduction, Setback, Workbench};

/// The second dump.
pub(super) struct Sequel {
    pub question: String,
    /// The first fix together with a guard in the caller, if the rules find one.
    pub both: Option<Repair>,
}

const GUARDED: [Failure; 4] =
    [Failure::ZeroDivisor, Failure::MissingLine, Failure::OutsideText, Failure::InitialReference];

pub(super) async fn find(
    workbench: &dyn Workbench,
    program: &Program,
    repair: &Repair,
) -> Result<Option<Sequel>, Interrupted> {
    let briefing = workbench.briefing();
    let is_repaired = |site: &FaultSite| repair.is_in_caller(&briefing.dump) && site.name() == repair.procedure;
    let at_risk =
        callers(briefing, program, None).into_iter().rfind(|site| !is_repaired(site) && !risks(site).is_empty());
    let caller = at_risk.map(|site| (site.place.object().clone(), site.name().to_owned()));
    let Some((home, name)) = caller.filter(|_| !matches!(repair.intended, Intended::Raises(_))) else {
        return Ok(None);
    };
    let mut own = calls(&briefing.dump, program, &home).unwrap_or_default();
    own.retain(|call| call.procedure == name && !call.is_innermost);
    own.truncate(2);
    let found = first_that_repeats(workbench, &home, &own, &Expected::Ends, None).await;
    let Some(call) = Setback::passed_over(found)? else { return Ok(None) };
    let Ok(test) = write(briefing, call, &Expected::Ends) else { return Ok(None) };
    let trial = workbench.try_test(&Reproduction { target: home, test: test.source }, &repair.objects).await?;
    let Some(Ending::OtherError(error)) = trial.methods.into_iter().next().map(|method| method.ending) else {
        return Ok(None);
    };
    Ok(Some(Sequel {
        question: format!(
            "What should {name} do with this input? With the fix it gets further, and then fails too: {}.",
            error.trim_end_matches('.')
        ),
        both: with_guard(briefing, program, repair),
    }))
}

/// The statements after the call that no check protects and that can fail, each with how.
fn risks<'a>(site: &FaultSite<'a>) -> Vec<(Place<'a>, Failure)> {
    let is_optional = |place: Place| {
        references(place.statement())
            .iter()
            .any(|own| place.variable(own).is_some_and(|own| is_input(own) && own.is_optional()))
    };
    let is_risk = |(place, failure): &(Place, Failure)| match failure {
        Failure::InitialReference => is_optional(*place),
        _ => failure.can_arise_in(place.statement()),
    };
    site.from(site.place)
        .iter()
        .skip(1)
        .flat_map(|place| GUARDED.map(|failure| (*place, failure)))
        .filter(is_risk)
        .collect()
}

/// The trial does not name the statement, so there must be only one that it can be.
fn with_guard(briefing: &Briefing, program: &Program, first: &Repair) -> Option<Repair> {
    let mut found = callers(briefing, program, None)
        .into_iter()
        .flat_map(|site| risks(&site).into_iter().map(move |risk| (site.frame, risk)));
    let (frame, (place, failure)) = found.next().filter(|_| found.next().is_none())?;
    let site = FaultSite { frame, failure: Some(failure), ..FaultSite::at(&briefing.dump, program, place, None)? };
    let guards = RULES.iter().filter_map(|rule| match rule {
        Rule::Stop(failures, check) if failures.contains(&failure) => check(&site).ok(),
        _ => None,
    });
    let mut second = guards.flatten().find(Repair::is_guard)?;
    second.add(first.objects.clone());
    let basis = if matches!(first.basis, Basis::Source(_)) { second.basis } else { first.basis.clone() };
    Some(Repair {
        approach: first.approach.clone(),
        cause: format!(
            "{} With that fixed, {} fails on the same input, at \"{}\".",
            first.cause,
            site.name(),
            place.text()
        ),
        change: format!("{} {}", first.change, second.change),
        basis,
        ..second
    })
}
