//! Gives a repair its tests, and tries it.

use abap::Object;
use abap::semantics::Program;

use super::nearby::{MOST_INPUTS, Nearby, changed};
use super::repair::{Approach, Intended, Repair};
use crate::reproduction::{Call, Expected, Way, calls, first_that_repeats, is_in_framework_handler, write, write_all};
use crate::{Draft, Evidence, ExpectedFrom, Interrupted, Objection, Setback, StatedValue, Trial, Workbench};

pub(super) struct RepairTrials<'a> {
    workbench: &'a dyn Workbench,
    program: &'a Program,
    /// Whether a person has stated the result of the repaired procedure. Then only a call of that one can show it.
    is_stated: bool,
    /// The calls that have repeated the dump, and the objects in which none has.
    found: Vec<(Object, Result<Way, Objection>)>,
}

/// A repair that no trial objected to.
pub(super) struct Held {
    pub repair: Repair,
    pub draft: Draft,
    /// What the call that dumped gives now.
    pub result: Expected,
    /// The same in sentences.
    pub in_words: String,
    pub evidence: Evidence,
    pub mended_tests: Vec<String>,
    /// For a guard: whether some input is known to get through it, with the same result as before.
    pub gets_through: bool,
}

/// One run of a repair with one test.
struct RepairRun {
    held: Result<Held, Objection>,
    stated: Vec<StatedValue>,
}

impl<'a> RepairTrials<'a> {
    pub fn new(workbench: &'a dyn Workbench, program: &'a Program, is_stated: bool) -> Self {
        Self { workbench, program, is_stated, found: Vec::new() }
    }

    pub async fn run(&mut self, repair: &Repair) -> Result<Held, Setback> {
        let Some((calls, expected)) = self.calls_for(repair)? else {
            return Ok(self.attempt(repair, None, Expected::Ends).await?.held?);
        };
        let (home, mut of_first) = (&repair.objects[0].object, None);
        // The first call mostly repeats the dump, and then needs no trial of its own.
        if let Some(first) = calls.first().filter(|_| self.known(repair, &calls).is_none()) {
            match self.run_with(repair, first, &expected).await {
                result if has_repeated(&result) => {
                    self.found.push((home.clone(), Ok(first.way)));
                    return result;
                }
                Err(Setback::Objection(own @ (Objection::PassesWithoutFix | Objection::FailsDifferently(_)))) => {
                    of_first = Some(own)
                }
                Err(setback @ (Setback::Error(_) | Setback::Objection(Objection::SourceChanged))) => {
                    return Err(setback);
                }
                _ => {}
            }
        }
        let found = match self.known(repair, &calls) {
            Some(found) => found,
            None => match first_that_repeats(self.workbench, home, &calls, &expected, of_first).await {
                Ok(call) => Ok(call),
                Err(setback) => Err(setback.into_objection()?),
            },
        };
        self.found.extend((!calls.is_empty()).then(|| (home.clone(), found.clone().map(|call| call.way))));
        // A test that ends at a fence, or that may not run on this system, still shows what is meant.
        let is_untried = |objection: &Objection| matches!(objection, Objection::Fenced(_) | Objection::Screened(_));
        let call = found.or_else(|objection| calls.first().filter(|_| is_untried(&objection)).ok_or(objection))?;
        self.run_with(repair, call, &expected).await
    }

    async fn run_with(&self, repair: &Repair, call: &Call, expected: &Expected) -> Result<Held, Setback> {
        let expected = match &repair.intended {
            Intended::Value(literal) if self.is_direct(repair, call) => {
                Expected::Stated { output: None, literal: literal.clone() }
            }
            _ => expected.clone(),
        };
        // The rules cannot calculate. A source that says how the code goes on leaves the value to the unchanged rest.
        let is_calculated = expected == Expected::Initial
            && (repair.intended == Intended::Calculated || call.procedure != repair.procedure);
        let RepairRun { held, stated } = self.attempt(repair, Some(call), expected).await?;
        Ok(match held {
            Err(Objection::StillFails { .. }) if is_calculated && !stated.is_empty() => {
                self.attempt(repair, Some(call), Expected::Observed(stated)).await?.held?
            }
            // No run has shown the value. If the test must assert one, its run after Approve decides.
            Ok(held) if is_calculated && held.evidence == Evidence::Reproduced => {
                self.attempt(repair, Some(call), Expected::Ends).await?.held.unwrap_or(held)
            }
            held => held?,
        })
    }

    /// The likeliest first. `None` where no test can exist.
    fn calls_for(&self, repair: &Repair) -> Result<Option<(Vec<Call>, Expected)>, Setback> {
        let (dump, home) = (&self.workbench.briefing().dump, &repair.objects[0].object);
        let mut calls = match calls(dump, self.program, home) {
            _ if !self.workbench.has_system() || is_in_framework_handler(dump, self.program) => return Ok(None),
            Ok(calls) => calls,
            Err(_) if home.is_procedural() => return Ok(None),
            Err(reason) => {
                return Err(Objection::FailsDifferently(format!("no test can repeat the call, as {reason}")).into());
            }
        };
        let is_direct = |call: &Call| self.is_direct(repair, call);
        if repair.is_in_caller(dump) || matches!(repair.intended, Intended::Initial | Intended::Value(_)) {
            calls.retain(|call| is_direct(call) || !self.is_stated);
            calls.sort_by_key(|call| !is_direct(call));
        }
        let expected = match &repair.intended {
            Intended::Raises(exception) => Expected::Raises(exception.clone()),
            _ if !calls.iter().any(|call| call.can_show(&Expected::Initial)) => Expected::Ends,
            _ => Expected::Initial,
        };
        calls.retain(|call| call.can_show(&expected));
        Ok(Some((calls, expected)))
    }

    fn is_direct(&self, repair: &Repair, call: &Call) -> bool {
        call.procedure == repair.procedure
            && !(call.is_innermost && repair.is_in_caller(&self.workbench.briefing().dump))
    }

    /// What the trials of an earlier repair have shown of these calls.
    fn known<'c>(&self, repair: &Repair, calls: &'c [Call]) -> Option<Result<&'c Call, Objection>> {
        let is_like_first = |call: &Call| self.is_direct(repair, call) == self.is_direct(repair, &calls[0]);
        self.found.iter().filter(|(object, _)| *object == repair.objects[0].object).find_map(|(_, way)| match way {
            Ok(way) => calls.iter().find(|call| call.way == *way && is_like_first(call)).map(Ok),
            Err(objection) => Some(Err(objection.clone())),
        })
    }

    async fn attempt(
        &self,
        repair: &Repair,
        call: Option<&Call>,
        expected: Expected,
    ) -> Result<RepairRun, Interrupted> {
        let test = match call.map(|call| write(self.workbench.briefing(), call, &expected)).transpose() {
            Ok(test) => test,
            Err(reason) => return Ok(RepairRun { held: Err(Objection::Screened(vec![reason.0])), stated: Vec::new() }),
        };
        let mut draft = Draft {
            test: test.as_ref().map(|test| test.source.clone()),
            // An open question is the decision's to ask. Until then the draft is tried as if it had an answer.
            expected_from: Some(
                repair.source().cloned().unwrap_or_else(|| ExpectedFrom::StatedReason(repair.change.clone())),
            ),
            nearby_test: call.and_then(|call| self.nearby_test(repair, call)),
            ..repair.draft()
        };
        let mut trial = self.workbench.try_repair(&draft).await?;
        // The inputs were guesses. An existing test may still get through.
        if matches!(trial.outcome, Err(Objection::Nearby(_) | Objection::Syntax(_)))
            && draft.nearby_test.take().is_some()
        {
            trial = self.workbench.try_repair(&draft).await?;
        }
        let Trial { outcome, methods, mended_tests, agreeing_tests, .. } = trial;
        let needs_input = matches!(repair.approach, Approach::Guard(Nearby::Inputs(_)));
        let held = outcome.map(|evidence| Held {
            repair: repair.clone(),
            draft,
            result: expected,
            in_words: test.filter(|_| evidence != Evidence::Checked).map(|test| test.outcome).unwrap_or_default(),
            evidence,
            mended_tests,
            gets_through: !needs_input || !agreeing_tests.is_empty(),
        });
        Ok(RepairRun { held, stated: methods.into_iter().flat_map(|method| method.observed).collect() })
    }

    fn nearby_test(&self, repair: &Repair, call: &Call) -> Option<String> {
        let Approach::Guard(Nearby::Inputs(inputs)) = &repair.approach else { return None };
        let briefing = self.workbench.briefing();
        let mut dumps: Vec<_> =
            inputs.iter().filter_map(|changes| changed(&briefing.dump, changes)).take(MOST_INPUTS).collect();
        dumps.dedup();
        let same_way = |dump| {
            calls(dump, self.program, &repair.objects[0].object).ok()?.into_iter().find(|own| own.way == call.way)
        };
        let near: Vec<Call> = dumps.iter().filter_map(same_way).collect();
        let expected = if call.can_show(&Expected::Initial) { Expected::Initial } else { Expected::Ends };
        write_all(briefing, &near, &expected).ok().filter(|_| !near.is_empty())
    }
}

/// Whether the trial came past the point where its test has to dump on the old code.
fn has_repeated(result: &Result<Held, Setback>) -> bool {
    use Objection::{BreaksTests, Nearby, StillFails};
    match result {
        Ok(held) => held.evidence != Evidence::Checked,
        Err(setback) => matches!(setback, Setback::Objection(StillFails { .. } | BreaksTests(_) | Nearby(_))),
    }
}
