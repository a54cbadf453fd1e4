//! How well a draft is proven, in the words that the approver reads.

use abap::Object;
use cases::{Evidence, TestResult, Verification};
use engines::FencedStatement;

use super::Task;
use super::outcomes::{CopyRun, RanTest};
use super::subject::{NEARBY, suffixed};

pub(super) struct Proof {
    pub evidence: Evidence,
    pub verification: Verification,
    /// A sentence each.
    pub details: Vec<String>,
    pub warnings: Vec<String>,
    /// The tests that must pass in place, each with its object.
    pub tests: Vec<(Object, String)>,
    pub results: Vec<TestResult>,
    pub fences: Vec<cases::Fence>,
    /// Whether a trial has shown that the deliberate stop which is the dump still stops a bad input.
    pub still_stops: bool,
}

/// The same tests on the old and on the fixed code.
pub(super) struct BothRuns<'a> {
    pub task: &'a Task,
    pub target: &'a Object,
    pub before: &'a CopyRun,
    pub after: &'a CopyRun,
}

const MOST_NAMED: usize = 8;

impl BothRuns<'_> {
    pub fn all(&self) -> impl Iterator<Item = (&RanTest, &RanTest)> {
        self.before.tests.iter().filter_map(|old| Some((old, self.after.get(&old.object, &old.name)?)))
    }

    pub fn existing(&self) -> impl Iterator<Item = (&RanTest, &RanTest)> {
        let own = [self.task.test_class.clone(), suffixed(&self.task.test_class, NEARBY)];
        self.all().filter(move |(old, _)| !own.iter().any(|class| class == old.class()))
    }
}

impl Proof {
    pub fn checked(reason: String) -> Self {
        Self::new(Evidence::Checked, Verification::Reclick, vec!["The fix passes SAP's syntax check.".into(), reason])
    }

    pub fn fenced_off(fence: &FencedStatement) -> Self {
        let reason = format!(
            "The test ends before the place of the dump, at {fence}. The setting trials_may_write would let it pass."
        );
        Self { fences: vec![shown(fence)], ..Self::checked(reason) }
    }

    pub fn without_copy(task: &Task, target: &Object, run: &CopyRun) -> Self {
        let details = vec![
            format!("Against today's {target}, the new test ends in {}, like the dump.", error_and_place(task)),
            "The fix passes SAP's syntax check. It has not run, since the code does not compile as a copy.".into(),
        ];
        let new = || run.of_class(&task.test_class);
        Self {
            tests: new().map(|test| (target.clone(), test.name.clone())).collect(),
            results: new().map(|test| result(test, task, "not run yet")).collect(),
            warnings: limits_of(run),
            ..Self::new(Evidence::Reproduced, by_test(target, run), details)
        }
    }

    /// `agreeing` are the tests that take another input through the statement that dumped.
    pub fn on_copies(comparison: &BothRuns, agreeing: &[String]) -> Self {
        let BothRuns { task, target, before, after } = *comparison;
        let others = Vec::from_iter(before.copied.iter().filter(|it| *it != target).map(Object::to_string));
        let with = if others.is_empty() { String::new() } else { format!(" (with {})", list(&others)) };
        let reproduced = format!(
            "On a copy of today's {target}{with}, the new test ends in {}, like the dump.",
            error_and_place(task)
        );
        let mut proof = match after.of_class(&task.test_class).find_map(RanTest::fence) {
            None => Self::new(
                Evidence::Proven,
                by_test(target, after),
                vec![reproduced, "With the fix in that copy, the new test passes.".into()],
            ),
            Some(fence) => {
                let stopped = format!(
                    "With the fix it gets past that place, and ends at {fence}. So it asserts no result, and does not stay in SAP."
                );
                Self::new(Evidence::Reproduced, Verification::Reclick, vec![reproduced, stopped])
            }
        };
        proof.warnings = limits_of(after);
        proof.note_existing_tests(comparison);
        if after.has_mark {
            proof.details.push(match agreeing {
                [] => "No test takes another input through the statement that dumped.".into(),
                [first, ..] => format!(
                    "{first} takes another input through the statement that dumped, and old and new code agree on it."
                ),
            });
        }
        let new = comparison.all().filter(|(old, _)| old.class() == task.test_class);
        for (old, now) in new.chain(comparison.existing()) {
            let is_new = old.class() == task.test_class;
            let runs_in_place = match proof.verification {
                verification if is_new => verification != Verification::Reclick,
                // The target's list is then that of the new tests. Its old ones run in place before and after the write.
                Verification::FromOutside if old.object == *target => false,
                // Only a class's tests can be run by its name.
                _ => !old.object.is_procedural(),
            };
            if now.has_passed() && runs_in_place && (is_new || old.has_passed()) {
                proof.tests.push((old.object.clone(), old.name.clone()));
            }
            proof.results.push(result(old, task, &short(now, task)));
        }
        for fence in after.fences().map(shown) {
            if !proof.fences.contains(&fence) {
                proof.fences.push(fence);
            }
        }
        proof
    }

    pub fn note_edited_stop(&mut self, stop: &str) {
        self.still_stops = true;
        self.details.push(format!("In a second trial, the fixed code still stops a bad input at {stop}."));
        self.warnings.push(format!(
            "The dump is a deliberate stop, {stop}. The fix corrects the logic that leads to it, and leaves the statement and its condition as they are."
        ));
    }

    fn new(evidence: Evidence, verification: Verification, details: Vec<String>) -> Self {
        let (warnings, tests, results, fences) = Default::default();
        Self { evidence, verification, details, warnings, tests, results, fences, still_stops: false }
    }

    fn note_existing_tests(&mut self, comparison: &BothRuns) {
        let names = |fits: fn(&RanTest, &RanTest) -> bool| {
            Vec::from_iter(comparison.existing().filter(|(old, new)| fits(old, new)).map(|(old, _)| old.name.clone()))
        };
        let fenced = names(|_, new| new.fence().is_some());
        let mended = names(|old, new| !old.has_passed() && new.has_passed());
        let red = names(|_, new| !new.has_passed() && new.fence().is_none());
        self.details.extend(match names(|old, _| old.has_passed()).len() {
            0 if comparison.existing().next().is_none() => Some(format!("{} has no other tests.", comparison.target)),
            0 => None,
            1 => Some("The one test that passed before still passes.".into()),
            count => Some(format!("All {count} tests that passed before still pass.")),
        });
        if !mended.is_empty() {
            self.details.push(format!("These were red, and pass with the fix: {}.", list(&mended)));
        }
        if !red.is_empty() {
            self.details.push(format!("These were red or could not run even without the fix: {}.", list(&red)));
        }
        if !fenced.is_empty() {
            self.warnings.push(format!(
                "These existing tests ended at a fence, and say nothing about the fix: {}. Once you approve, they run in place as they always do, with no fence.",
                list(&fenced)
            ));
        }
    }
}

pub(super) fn after_approval(verification: Verification) -> &'static str {
    match verification {
        Verification::InPlace => {
            "Once you approve, all tests run again in place. If one fails, the old code comes back."
        }
        Verification::FromOutside => "Once you approve, the new test runs again. If it fails, the old code comes back.",
        Verification::Reclick => "Once it is applied, you are asked to repeat what caused the dump.",
    }
}

pub(super) fn after_merge(verification: Verification) -> &'static str {
    match verification {
        Verification::InPlace => "Once SAP has the merged fix, the tests run again there.",
        Verification::FromOutside => "Once SAP has the merged fix, the new test runs again there.",
        Verification::Reclick => "Once SAP has the merged fix, you are asked to repeat what caused the dump.",
    }
}

pub(super) fn error(task: &Task) -> &str {
    task.dump.runtime_error.as_deref().unwrap_or("the same error")
}

fn error_and_place(task: &Task) -> String {
    format!("{} in {}", error(task), task.dump.place())
}

/// Only a class has a test include in which the new test can stay, and only one that needs no rows of the system may.
fn by_test(target: &Object, run: &CopyRun) -> Verification {
    let can_stay = !target.is_procedural() && run.undoubled_tables.is_empty();
    if can_stay { Verification::InPlace } else { Verification::FromOutside }
}

/// What the run could not be told or kept from.
fn limits_of(run: &CopyRun) -> Vec<String> {
    let rows = (!run.undoubled_tables.is_empty()).then(|| {
        format!(
            "The new test has no double for {}, so it may depend on the rows that are there today. It stays with the case, and not in SAP.",
            list(&run.undoubled_tables)
        )
    });
    let symbols = (!run.blank_symbols.is_empty()).then(|| {
        format!(
            "SAP showed no text for the text symbols {}, so they were blank in the copy. If the result holds one, the test fails once you approve, and the old code comes back.",
            list(&run.blank_symbols)
        )
    });
    rows.into_iter().chain(symbols).collect()
}

fn result(before: &RanTest, task: &Task, after: &str) -> TestResult {
    TestResult { name: before.name.clone(), before: short(before, task), after: after.into() }
}

fn short(test: &RanTest, task: &Task) -> String {
    match test.fence() {
        Some(_) => "ended at a fence",
        None if test.has_passed() => "passed",
        None if test.is_like_the_dump() => error(task),
        None => "did not pass",
    }
    .into()
}

fn shown(FencedStatement { object, procedure, statement, effect }: &FencedStatement) -> cases::Fence {
    cases::Fence {
        object: object.to_string(),
        procedure: procedure.clone(),
        statement: statement.clone(),
        effect: effect.clone(),
    }
}

fn list(names: &[String]) -> String {
    match names.split_at_checked(MOST_NAMED) {
        Some((first, more @ [_, ..])) => format!("{} and {} more", first.join(", "), more.len()),
        _ => names.join(", "),
    }
}
