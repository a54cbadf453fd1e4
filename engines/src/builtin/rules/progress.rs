//! Which repair, which test and which expected value come next, given what the trials so far objected to.

use super::Doubt;
use super::reproduction::{self, Expectation};
use super::survey::Candidate;
use crate::{Briefing, Conclusion, Draft, Objection, Verdict};

pub(super) struct Progress<'a> {
    /// Those that no trial has ruled out. The first is next.
    candidates: &'a [Candidate],
    /// Which of its calls the test makes.
    call: usize,
    expectation: Expectation,
    last: Option<&'a Objection>,
}

impl<'a> Progress<'a> {
    pub fn after(candidates: &'a [Candidate], objections: &'a [Objection]) -> Self {
        let start = Self { candidates, call: 0, expectation: Expectation::Initial, last: None };
        objections.iter().fold(start, Self::step)
    }

    /// The error has no doubt if nothing was ever drafted.
    pub fn draft(&self, briefing: &Briefing) -> Result<Conclusion, Option<Doubt>> {
        let Candidate { target, base, repair, calls } =
            self.candidates.first().ok_or_else(|| self.last.map(Doubt::after))?;
        let write = |call| reproduction::write(briefing, call, repair, &self.expectation);
        let test = calls[self.call].as_ref().map(write).transpose()?;
        let outcome = test.as_ref().map(|test| format!(" {}", test.outcome)).unwrap_or_default();
        let (edits, test) = (vec![repair.edit.clone()], test.map(|test| test.source));
        let draft = Draft::new(target.clone(), base.clone(), edits, test);
        let verdict = Verdict::CodeFix { draft, behaviour_change: repair.change.clone() + &outcome };
        Ok(Conclusion { cause: repair.cause.clone(), verdict, reproduction: None })
    }

    fn step(self, objection: &'a Objection) -> Self {
        let Some((candidate, others)) = self.candidates.split_first() else { return self };
        let is_first_try = matches!(self.expectation, Expectation::Initial);
        let next = Self { expectation: Expectation::Initial, last: Some(objection), ..self };
        match objection {
            Objection::StillFails { actual: Some(actual), .. } if is_first_try => {
                Self { expectation: Expectation::Observed(actual.clone()), ..next }
            }
            // Any of these can be the test's fault.
            Objection::PassesWithoutFix
            | Objection::FailsDifferently(_)
            | Objection::Syntax(_)
            | Objection::Screened(_)
                if next.call + 1 < candidate.calls.len() =>
            {
                Self { call: next.call + 1, ..next }
            }
            _ => Self { candidates: others, call: 0, ..next },
        }
    }
}
