//! How well a draft is proven, in the words that the approver reads.

use std::collections::BTreeSet;

use abap::Object;
use cases::TestResult;
use engines::Evidence;

use super::Task;

pub(super) struct Proof {
    pub evidence: Evidence,
    /// A sentence each.
    pub details: Vec<String>,
    /// The tests that must pass in place.
    pub tests: Vec<String>,
    pub results: Vec<TestResult>,
}

type Tests = BTreeSet<String>;

impl Proof {
    /// `green` and `red` are the old tests, by how they fared without the fix.
    pub fn proven(task: &Task, target: &Object, new: &Tests, green: &Tests, red: &Tests, passed_after: &Tests) -> Self {
        let mut details = vec![
            format!("On a copy of today's {target}, the new test ends in {}, like the dump.", error_and_place(task)),
            "With the fix in that copy, the new test passes.".into(),
        ];
        details.extend(match green.len() {
            0 if red.is_empty() => Some(format!("{target} has no other tests.")),
            0 => None,
            1 => Some("The one test that passed before still passes.".into()),
            count => Some(format!("All {count} tests that passed before still pass.")),
        });
        if !red.is_empty() {
            let names = Vec::from_iter(red.iter().map(String::as_str)).join(", ");
            details.push(format!("These were red or could not run even without the fix: {names}."));
        }
        let groups = [(new, error(task)), (green, "passed"), (red, "did not pass")];
        let results = groups.into_iter().flat_map(|(tests, before)| {
            let after = |test| if passed_after.contains(test) { "passed" } else { "did not pass" };
            tests.iter().map(move |test| result(test, before, after(test)))
        });
        let tests = (green | new).into_iter().collect();
        Self { evidence: Evidence::Proven, details, tests, results: results.collect() }
    }

    pub fn reproduced(task: &Task, target: &Object, new: Tests) -> Self {
        let why = match target.is_procedural() {
            true => "only a class can be tried as a copy",
            false => "the class does not compile as a copy",
        };
        let details = vec![
            format!("Against today's {target}, the new test ends in {}, like the dump.", error_and_place(task)),
            format!("The fix passes SAP's syntax check. It has not run, since {why}."),
        ];
        let results = new.iter().map(|test| result(test, error(task), "not run yet")).collect();
        Self { evidence: Evidence::Reproduced, details, tests: new.into_iter().collect(), results }
    }

    pub fn checked(reason: String) -> Self {
        let details = vec!["The fix passes SAP's syntax check.".into(), reason];
        Self { evidence: Evidence::Checked, details, tests: Vec::new(), results: Vec::new() }
    }
}

pub(super) fn after_approval(evidence: Evidence) -> &'static str {
    match evidence {
        Evidence::Proven => "Once you approve, all tests run again in place. If one fails, the old code comes back.",
        Evidence::Reproduced => "Once you approve, the tests run in place. If one fails, the old code comes back.",
        Evidence::Checked => "Once it is applied, you are asked to repeat what caused the dump.",
    }
}

pub(super) fn error(task: &Task) -> &str {
    task.dump.runtime_error.as_deref().unwrap_or("the same error")
}

fn error_and_place(task: &Task) -> String {
    format!("{} in {}", error(task), task.dump.place())
}

fn result(test: &str, before: &str, after: &str) -> TestResult {
    TestResult { name: test.into(), before: before.into(), after: after.into() }
}
