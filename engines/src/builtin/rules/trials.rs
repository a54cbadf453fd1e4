//! Gives a repair its tests, and tries it.

use abap::Object;
use abap::semantics::Program;

use super::nearby::{MOST_INPUTS, Nearby, changed};
use super::repair::{Approach, Outcome, Repair};
use crate::reproduction::{Call, Expected, Way, calls, first_that_repeats, is_in_framework_handler, write, write_all};
use crate::{Draft, Evidence, ExpectedFrom, Interrupted, Objection, Trial, Workbench};

pub(super) struct Trials<'a> {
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

type Tried<T> = Result<Result<T, Objection>, Interrupted>;

impl<'a> Trials<'a> {
    pub fn new(workbench: &'a dyn Workbench, program: &'a Program, is_stated: bool) -> Self {
        Self { workbench, program, is_stated, found: Vec::new() }
    }

    pub async fn run(&mut self, repair: &Repair) -> Tried<Held> {
        let (call, expected) = match self.call_for(repair).await? {
            Ok(Some(found)) => found,
            Ok(None) => return self.attempt(repair, None, Expected::Ends).await.map(|(held, _)| held),
            Err(objection) => return Ok(Err(objection)),
        };
        // The rules cannot calculate. A source that says how the code goes on leaves the value to the unchanged rest.
        let is_calculated = expected == Expected::Initial
            && (repair.outcome == Outcome::Calculated || call.procedure != repair.procedure);
        let expected = match self.attempt(repair, Some(&call), expected).await? {
            (Err(Objection::StillFails { .. }), observed) if is_calculated && !observed.is_empty() => {
                Expected::Observed(observed)
            }
            // No run has shown the value. If the test must assert one, its run after Approve decides.
            (Ok(held), _) if is_calculated && held.evidence == Evidence::Reproduced => {
                return Ok(self.attempt(repair, Some(&call), Expected::Ends).await?.0.or(Ok(held)));
            }
            (held, _) => return Ok(held),
        };
        self.attempt(repair, Some(&call), expected).await.map(|(held, _)| held)
    }

    /// `None` where no test can exist.
    async fn call_for(&mut self, repair: &Repair) -> Tried<Option<(Call, Expected)>> {
        let (dump, home) = (&self.workbench.briefing().dump, &repair.objects[0].object);
        let mut calls = match calls(dump, self.program, home) {
            _ if !self.workbench.has_system() || is_in_framework_handler(dump, self.program) => return Ok(Ok(None)),
            Ok(calls) => calls,
            Err(_) if home.is_procedural() => return Ok(Ok(None)),
            Err(reason) => {
                return Ok(Err(Objection::FailsDifferently(format!("no test can repeat the call, as {reason}"))));
            }
        };
        let is_in_caller = repair.is_in_caller(dump);
        let is_direct = |call: &Call| call.procedure == repair.procedure && !(is_in_caller && call.is_innermost);
        if is_in_caller || matches!(repair.outcome, Outcome::Initial | Outcome::Value(_)) {
            calls.retain(|call| is_direct(call) || !self.is_stated);
            calls.sort_by_key(|call| !is_direct(call));
        }
        let expected = match &repair.outcome {
            Outcome::Raises(exception) => Expected::Raises(exception.clone()),
            _ if !calls.iter().any(|call| call.can_show(&Expected::Initial)) => Expected::Ends,
            _ => Expected::Initial,
        };
        calls.retain(|call| call.can_show(&expected));
        let known = self.found.iter().filter(|(object, _)| object == home).find_map(|(_, way)| match way {
            Ok(way) => calls.iter().find(|call| call.way == *way && is_direct(call) == is_direct(&calls[0])).map(Ok),
            Err(objection) => Some(Err(objection.clone())),
        });
        let found = match known {
            Some(found) => found,
            None => first_that_repeats(self.workbench, home, &calls, &expected).await?,
        };
        self.found.extend((!calls.is_empty()).then(|| (home.clone(), found.clone().map(|call| call.way))));
        // A test that ends at a fence, or that may not run on this system, still shows what is meant.
        let found = found.or_else(|objection| {
            calls
                .first()
                .filter(|_| matches!(objection, Objection::Fenced(_) | Objection::Screened(_)))
                .ok_or(objection)
        });
        Ok(match found {
            Ok(call) => Ok(Some(match &repair.outcome {
                Outcome::Value(literal) if is_direct(call) => {
                    (call.clone(), Expected::Stated { output: None, literal: literal.clone() })
                }
                _ => (call.clone(), expected),
            })),
            Err(objection) => Err(objection),
        })
    }

    /// Also gives what the test stated.
    async fn attempt(
        &self,
        repair: &Repair,
        call: Option<&Call>,
        expected: Expected,
    ) -> Result<(Result<Held, Objection>, Vec<crate::Observed>), Interrupted> {
        let test = match call.map(|call| write(self.workbench.briefing(), call, &expected)).transpose() {
            Ok(test) => test,
            Err(reason) => return Ok((Err(Objection::Screened(vec![reason.0])), Vec::new())),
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
        Ok((held, methods.into_iter().flat_map(|method| method.observed).collect()))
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
