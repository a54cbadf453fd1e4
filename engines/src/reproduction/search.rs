//! Tries calls in turn, until one repeats the dump.

use abap::Object;
use abap::semantics::Program;

use super::test_class::{FOR_FUNCTIONS, FOR_TABLES};
use super::{Call, Expected, calls, write};
use crate::{Interrupted, Objection, Reproduction, Setback, Workbench};

/// Each trial activates and runs a copy in SAP, and one that dumps leaves an entry in ST22.
const MOST_TRIALS: usize = 10;

/// Of the calls that can show what is expected, the first that dumps as the program did. If none does, the objection
/// to the one that came furthest. `of_first` is the objection to the first call, if that has been tried.
pub async fn first_that_repeats<'c>(
    workbench: &dyn Workbench,
    home: &Object,
    calls: &'c [Call],
    expected: &Expected,
    of_first: Option<Objection>,
) -> Result<&'c Call, Setback> {
    let untried = calls.iter().skip(of_first.iter().len()).map(|call| (home, call));
    Ok(first_of(workbench, untried.collect(), expected, Vec::from_iter(of_first)).await?.0)
}

/// The test for a conclusion that has no fix. It may join any allowed object on the stack.
pub async fn for_diagnosis(workbench: &dyn Workbench, program: &Program) -> Result<Option<Reproduction>, Interrupted> {
    let briefing = workbench.briefing();
    let homes = briefing.suspects.iter().map(|suspect| &suspect.object);
    let calls: Vec<(&Object, Vec<Call>)> =
        homes.filter_map(|home| Some((home, calls(&briefing.dump, program, home).ok()?))).collect();
    let own =
        calls.iter().flat_map(|(home, calls)| calls.iter().filter(|call| call.is_at_home).map(move |it| (*home, it)));
    let mut own: Vec<(&Object, &Call)> = own.collect();
    own.sort_by_key(|(_, call)| (call.passes_error_on, call.way.variant));
    Ok(Setback::passed_over(first_of(workbench, own, &Expected::Open, Vec::new()).await)?
        .map(|(_, reproduction)| reproduction))
}

async fn first_of<'c>(
    workbench: &dyn Workbench,
    calls: Vec<(&Object, &'c Call)>,
    expected: &Expected,
    mut objections: Vec<Objection>,
) -> Result<(&'c Call, Reproduction), Setback> {
    for (home, call) in calls {
        let Ok(test) = write(workbench.briefing(), call, expected) else { continue };
        let needs = [(FOR_TABLES, &call.tables), (FOR_FUNCTIONS, &call.functions)];
        let is_too_new = needs.iter().any(|(framework, names)| !names.is_empty() && is_lacking(framework, &objections));
        if objections.len() == MOST_TRIALS || is_too_new {
            continue;
        }
        let reproduction = Reproduction { target: home.clone(), test: test.source };
        match workbench.try_test(&reproduction, &[]).await?.outcome {
            Ok(_) => return Ok((call, reproduction)),
            Err(Objection::SourceChanged) => return Err(Objection::SourceChanged.into()),
            Err(objection) => objections.push(objection),
        }
    }
    let furthest = objections.into_iter().min_by_key(|objection| match objection {
        Objection::Fenced(_) => 0,
        Objection::PassesWithoutFix => 1,
        Objection::FailsDifferently(_) => 2,
        _ => 3,
    });
    let none = || Objection::Screened(vec!["no call on the stack has a result that a test could assert".into()]);
    Err(furthest.unwrap_or_else(none).into())
}

/// Whether a trial has shown that the release does not have it.
fn is_lacking(framework: &str, objections: &[Objection]) -> bool {
    let names_it = |error: &String| error.to_lowercase().contains(framework);
    objections.iter().any(|objection| matches!(objection, Objection::Syntax(errors) if errors.iter().any(names_it)))
}
