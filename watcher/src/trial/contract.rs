//! The contract: on the old code the new test dumps like the original, on the fixed code it passes, and no test that
//! passed before fails.

use std::collections::BTreeSet;

use abap::{Include, Outline, Source, Sources};
use adt::TestRun;
use anyhow::Result;
use engines::{Evidence, Objection};

use super::reproduction::check_reproduction;
use super::{Proof, Task, Texts, TrialClass, syntax, with_test};
use crate::sap::Sap;
use crate::test_results::{actual_value, alerts_of, describe, failures, passed, test_name};

/// Where the new test repeated the dump.
enum Reproduced {
    /// With the results of all tests there.
    OnCopy(TestRun),
    /// Some classes do not compile under another name, for example because another class is their friend.
    AgainstTarget,
}

pub(super) async fn prove(sap: &Sap, task: &Task, texts: &Texts<'_>) -> Result<Result<Proof, Objection>> {
    let class = TrialClass::take(sap).await?;
    let proof = run_both(&class, task, texts).await;
    let emptied = class.empty().await;
    proof.and_then(|proof| emptied.map(|()| proof))
}

/// The first half of the contract alone.
pub(super) async fn reproduce(sap: &Sap, task: &Task, texts: &Texts<'_>) -> Result<Result<(), Objection>> {
    let class = TrialClass::take(sap).await?;
    let reproduced = run_old(&class, task, texts).await;
    let emptied = class.empty().await;
    reproduced.and_then(|reproduced| emptied.map(|()| reproduced.map(drop)))
}

async fn run_both(class: &TrialClass<'_>, task: &Task, texts: &Texts<'_>) -> Result<Result<Proof, Objection>> {
    let new_tests = tests_in(&only_test(texts.test));
    let before = match run_old(class, task, texts).await? {
        Ok(Reproduced::OnCopy(run)) => run,
        Ok(Reproduced::AgainstTarget) => return Ok(Ok(only_reproduced(new_tests, task, texts))),
        Err(objection) => return Ok(Err(objection)),
    };
    let fixed_code = with_test(texts.fixed, texts.test).renamed(&texts.target.name, &class.object.name);
    Ok(match class.run(&fixed_code).await? {
        Ok(after) => judge_fix(&before, &after, new_tests, task, texts),
        Err(errors) => Err(syntax(&errors, &fixed_code)),
    })
}

async fn run_old(class: &TrialClass<'_>, task: &Task, texts: &Texts<'_>) -> Result<Result<Reproduced, Objection>> {
    let copy = |sources: &Sources| sources.renamed(&texts.target.name, &class.object.name);
    let check =
        |run: &TestRun, copy| check_reproduction(run, &tests_in(&only_test(texts.test)), task, texts.target, copy);

    let old_code = copy(&with_test(texts.original, texts.test));
    let errors = match class.run(&old_code).await? {
        Ok(run) => return Ok(check(&run, Some(&class.object)).map(|()| Reproduced::OnCopy(run))),
        Err(errors) => errors,
    };
    if class.install(&copy(texts.original)).await?.is_ok() {
        return Ok(Err(syntax(&errors, &old_code)));
    }
    let test_alone = with_test(&class.shell(), texts.test);
    Ok(match class.run(&test_alone).await? {
        Ok(run) => check(&run, None).map(|()| Reproduced::AgainstTarget),
        Err(errors) => Err(syntax(&errors, &test_alone)),
    })
}

fn judge_fix(
    before: &TestRun,
    after: &TestRun,
    new_tests: BTreeSet<String>,
    task: &Task,
    texts: &Texts,
) -> Result<Proof, Objection> {
    if let Some(test) = new_tests.difference(&passed(after)).next() {
        let alerts = alerts_of(after, test);
        let failure = alerts.first().map_or("it did not run".into(), |alert| describe(alert));
        return Err(Objection::StillFails { failure, actual: alerts.into_iter().find_map(actual_value) });
    }
    let old_tests = tests_in(texts.original);
    let green = &passed(before) - &new_tests;
    let broken = failures(after, &green);
    if !broken.is_empty() {
        return Err(Objection::BreaksTests(broken));
    }

    let mut details = vec![
        format!(
            "On a copy of today's {}, the new test ends in {}, like the dump.",
            texts.target,
            error_and_place(task)
        ),
        "With the fix in that copy, the new test passes.".into(),
    ];
    details.extend(match green.len() {
        0 if old_tests.is_empty() => Some(format!("{} has no other tests.", texts.target)),
        0 => None,
        1 => Some("The one test that passed before still passes.".into()),
        count => Some(format!("All {count} tests that passed before still pass.")),
    });
    let red: Vec<&str> = old_tests.difference(&green).map(String::as_str).collect();
    if !red.is_empty() {
        details.push(format!("These were red or could not run even without the fix: {}.", red.join(", ")));
    }
    details.push("Once you approve, all tests run again in place. If one fails, the old code comes back.".into());
    Ok(Proof { evidence: Evidence::Proven, details, tests: (&green | &new_tests).into_iter().collect() })
}

fn only_reproduced(new_tests: BTreeSet<String>, task: &Task, texts: &Texts) -> Proof {
    let details = vec![
        format!("Against today's {}, the new test ends in {}, like the dump.", texts.target, error_and_place(task)),
        "The fix passes SAP's syntax check. It has not run, since the class does not compile as a copy.".into(),
        "Once you approve, the tests run in place. If one fails, the old code comes back.".into(),
    ];
    Proof { evidence: Evidence::Reproduced, details, tests: new_tests.into_iter().collect() }
}

fn only_test(test: &str) -> Sources {
    Sources::from_iter([(Include::TestClasses, Source::new(test))])
}

/// The tests that the source declares, whether or not they run. Those of an abstract class run under other names.
fn tests_in(sources: &Sources) -> BTreeSet<String> {
    let outline = Outline::of(sources);
    let classes = outline.definitions.iter().filter(|class| class.is_for_testing() && !class.header.has("ABSTRACT"));
    let tests = classes.flat_map(|class| {
        class.signatures().filter(|method| method.is_test).map(|method| test_name(&class.name, &method.name))
    });
    tests.collect()
}

fn error_and_place(task: &Task) -> String {
    format!("{} in {}", task.dump.runtime_error.as_deref().unwrap_or("the same error"), task.dump.place())
}
