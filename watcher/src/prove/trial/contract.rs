//! The contract: on the old code the new test dumps like the original, on the fixed code it passes, no test that passed
//! before fails, and the fixed code still does its job.

use engines::{Ending, Objection, Trial};

use super::Setback;
use super::outcomes::{CopyRun, RanTest};
use super::proof::{BothRuns, Proof};
use super::runs::{EVERY_SCOPE, Runs};
use super::subject::{BAD_INPUT, NEARBY, suffixed};
use crate::prove::copy::CopyScope;
use crate::prove::screen::Screening;

/// Notes in `trial` what an engine can learn from it, also if the draft does not hold.
pub(super) async fn prove(runs: &mut Runs<'_>, screening: &Screening, trial: &mut Trial) -> Result<Proof, Setback> {
    let (task, target) = (&*runs.trials.task, &runs.subject.objects[0]);
    let class = task.test_class.as_str();
    if let Some(stop) = screening.edited_stop.as_ref().filter(|_| runs.subject.tests.bad_input.is_none()) {
        let why =
            format!("the fix edits the procedure of {stop}, so the draft needs a bad_input_test that still ends there");
        return Err(Objection::NoLongerStops(why).into());
    }
    let before = runs.on_old_code(EVERY_SCOPE).await?;
    note_methods(&before, class, trial);
    match reproduction(&before, class) {
        Err(Objection::Fenced(fence)) => return Ok(Proof::fenced_off(&fence)),
        other => other?,
    }
    if before.scope == CopyScope::Tests {
        return Ok(Proof::without_copy(task, target, &before));
    }

    let after = runs.on_fixed_code(&[before.scope], before.atc.as_ref().is_some_and(|atc| atc.has_run())).await?;
    note_methods(&after, class, trial);
    let comparison = BothRuns { task, target, before: &before, after: &after };
    let is_mended = |(old, new): &(&RanTest, &RanTest)| !old.has_passed() && old.fence().is_none() && new.has_passed();
    trial.mended_tests = comparison.existing().filter(is_mended).map(|(old, _)| old.name.clone()).collect();
    let gets_through = |(old, new): &(&RanTest, &RanTest)| {
        agree(old, new) && old.method.reached_statement && new.method.reached_statement
    };
    trial.agreeing_tests = comparison.all().filter(gets_through).map(|(old, _)| old.name.clone()).collect();

    if let Some(test) = after.of_class(class).find(|test| !test.has_passed() && test.fence().is_none()) {
        return Err(Objection::StillFails { failure: test.in_words(), actual: test.actual.clone() }.into());
    }
    let green = comparison.existing().filter(|(old, _)| old.has_passed());
    let broken = after.failures(green.map(|(old, _)| (&old.object, old.name.as_str())));
    if !broken.is_empty() {
        return Err(Objection::BreaksTests(broken).into());
    }
    check_nearby(&comparison, trial)?;
    let mut proof = Proof::on_copies(&comparison, &trial.agreeing_tests);
    if let Some(stop) = &screening.edited_stop {
        check_still_stops(&after, class, stop)?;
        proof.note_edited_stop(stop);
    }
    if let Some(old) = &before.atc {
        proof.details.extend(after.atc.as_ref().unwrap_or(old).compared_to(old)?);
    }
    Ok(proof)
}

/// Runs a test on today's code, or with `has_edits` on the edited code.
pub(super) async fn run_alone(runs: &mut Runs<'_>, has_edits: bool, trial: &mut Trial) -> Result<(), Setback> {
    let class = runs.trials.task.test_class.as_str();
    let run = match has_edits {
        true => runs.on_fixed_code(&[CopyScope::AllThatIsNeeded, CopyScope::Changed], false).await?,
        false => runs.on_old_code(EVERY_SCOPE).await?,
    };
    note_methods(&run, class, trial);
    Ok(reproduction(&run, class)?)
}

fn note_methods(run: &CopyRun, class: &str, trial: &mut Trial) {
    trial.methods = run.of_class(class).map(|test| test.method.clone()).collect();
}

fn reproduction(run: &CopyRun, class: &str) -> Result<(), Objection> {
    let tests = || run.of_class(class);
    match tests().find(|test| !test.has_passed()) {
        _ if tests().any(RanTest::is_like_the_dump) => Ok(()),
        Some(test) => Err(match tests().find_map(RanTest::fence) {
            Some(fence) => Objection::Fenced(fence.clone()),
            None => Objection::FailsDifferently(test.in_words()),
        }),
        None => Err(Objection::PassesWithoutFix),
    }
}

/// Whether the old code gave the test a result that can be compared.
fn has_result(test: &RanTest) -> bool {
    test.has_passed() || (matches!(test.method.ending, Ending::Failed(_)) && !test.stated.expose().is_empty())
}

fn agree(old: &RanTest, new: &RanTest) -> bool {
    has_result(old) && has_result(new) && old.has_passed() == new.has_passed() && old.stated == new.stated
}

fn check_nearby(comparison: &BothRuns, trial: &Trial) -> Result<(), Objection> {
    let class = suffixed(&comparison.task.test_class, NEARBY);
    let nearby = || comparison.all().filter(|(old, _)| old.class() == class && has_result(old));
    if let Some((old, new)) = nearby().find(|(old, new)| !agree(old, new)) {
        return Err(Objection::Nearby(format!(
            "old and new code differ on the nearby input of {}. Before, {}. Now {}",
            old.method.name,
            old.in_words(),
            new.in_words()
        )));
    }
    if comparison.after.has_mark
        && trial.agreeing_tests.is_empty()
        && nearby().any(|(old, _)| old.method.reached_statement)
    {
        return Err(Objection::Nearby(
            "an input that went through the statement that dumped no longer gets there".into(),
        ));
    }
    Ok(())
}

fn check_still_stops(run: &CopyRun, class: &str, stop: &str) -> Result<(), Objection> {
    let class = suffixed(class, BAD_INPUT);
    match run.of_class(&class).next() {
        _ if run.of_class(&class).any(RanTest::is_like_the_dump) => Ok(()),
        test => Err(Objection::NoLongerStops(format!(
            "with the fix, bad_input_test does not end at {stop}: {}",
            test.map_or("it did not run".into(), RanTest::in_words)
        ))),
    }
}
