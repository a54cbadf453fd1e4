//! Where a model or an agent works: it reads through the workbench, and its drafts are tried.
//!
//! The desk remembers what was read and tried, so nothing that a model says about hashes or test results is needed.

mod answer;
mod reading;
pub(crate) mod tools;

use abap::{Object, SourceHash, Sources};
use playbooks::ROUNDS;
use serde::{Deserialize, Serialize};

use crate::evidence::text::{clipped, fenced};
use crate::{Conclusion, Draft, Evidence, Interrupted, Objection, Verdict, Workbench, evidence, explain};

/// Part of an engine's checkpoint.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Desk {
    /// Each object as it was when it was last shown.
    shown: Vec<(Object, SourceHash)>,
    /// Why each lost round was lost, oldest first.
    refusals: Vec<String>,
    held: Option<(Draft, Evidence)>,
}

/// Why a tool call has no result.
#[derive(Debug)]
pub(crate) enum Failure {
    /// The caller's own, in words for the caller.
    Mistake(String),
    Interrupted(Interrupted),
}

pub(crate) enum Outcome {
    Held(Evidence),
    /// What to tell the drafter, who has a round left.
    Again(String),
    /// The analysis is over, whatever the drafter would say next.
    Ended(Conclusion),
}

const LONGEST_OBJECTION: usize = 3000;

impl Desk {
    pub async fn read(&mut self, workbench: &dyn Workbench, object: &Object) -> Result<Option<Sources>, Interrupted> {
        let sources = workbench.read_source(object).await?;
        self.shown.retain(|(shown, _)| shown != object);
        self.shown.extend(sources.as_ref().map(|sources| (object.clone(), sources.hash())));
        Ok(sources)
    }

    /// `cause` is the drafter's diagnosis if it gave one, which is worth keeping even when no draft holds.
    pub async fn try_out(
        &mut self,
        workbench: &dyn Workbench,
        draft: &Draft,
        cause: Option<&str>,
    ) -> Result<Outcome, Interrupted> {
        if let Some((_, evidence)) = self.held.as_ref().filter(|(held, _)| held == draft) {
            return Ok(Outcome::Held(*evidence));
        }
        let objection = match workbench.try_repair(draft).await?.outcome {
            Err(objection) => objection,
            Ok(evidence) => {
                self.held = Some((draft.clone(), evidence));
                return Ok(Outcome::Held(evidence));
            }
        };
        if let Some(conclusion) = already_changed(workbench, draft, &objection) {
            return Ok(Outcome::Ended(conclusion));
        }
        let mut reason = clipped(&objection.to_string(), LONGEST_OBJECTION);
        if let Objection::StillFails { actual: Some(actual), .. } = &objection {
            reason += &format!(" (the actual value was {})", clipped(actual, 300));
        }
        let mut feedback = format!("The draft was refused:\n{}", fenced(&reason));
        if objection == Objection::SourceChanged
            && let Some(sources) = self.read(workbench, &draft.target.object).await?
        {
            feedback += &evidence::source(&workbench.briefing().dump, &draft.target.object, &sources);
        }
        Ok(match self.lose_round(workbench, reason, cause) {
            Some(conclusion) => Outcome::Ended(conclusion),
            None => Outcome::Again(format!("{feedback}Nothing of it was kept. {}", self.rounds_left())),
        })
    }

    /// Gives the conclusion if that was the last round. `reason` completes "Of the last one,".
    pub fn lose_round(&mut self, workbench: &dyn Workbench, reason: String, cause: Option<&str>) -> Option<Conclusion> {
        let ending = format!("No draft held in {ROUNDS} rounds. Of the last one, {}.", reason.trim_end_matches('.'));
        self.refusals.push(reason);
        (self.refusals.len() >= ROUNDS).then(|| match cause {
            Some(cause) => {
                Conclusion { cause: format!("{cause} {ending}"), verdict: Verdict::Unsure, reproduction: None }
            }
            None => unsure(workbench, &ending),
        })
    }

    pub fn rounds_left(&self) -> String {
        format!("Rounds left: {}.", ROUNDS.saturating_sub(self.refusals.len()))
    }

    pub fn held(&self) -> Option<&Draft> {
        self.held.as_ref().map(|(draft, _)| draft)
    }

    /// What an agent that starts again after a crash needs to know of the one before it.
    pub fn history(&self) -> String {
        let refused = self.refusals.iter().map(|reason| format!("A draft was refused:\n{}", fenced(reason)));
        let held = self.held().map(|draft| {
            let edits = serde_json::to_string(&draft.target.edits).expect("edits are plain data");
            format!(
                "These edits of {} held. Conclude without edits to hand them in:\n{}",
                draft.target.object,
                fenced(&edits)
            )
        });
        let history: String = refused.chain(held).collect();
        if history.is_empty() { history } else { format!("\n# Tried so far\n{history}") }
    }
}

/// What the dump itself shows, and then why that is all.
pub(crate) fn unsure(workbench: &dyn Workbench, why: &str) -> Conclusion {
    Conclusion {
        cause: format!("{} {why}", explain(&workbench.briefing().dump)),
        verdict: Verdict::Unsure,
        reproduction: None,
    }
}

/// A test that passes without the fix is good news if the target changed after the dump.
pub(crate) fn already_changed(workbench: &dyn Workbench, draft: &Draft, objection: &Objection) -> Option<Conclusion> {
    let changed = workbench.briefing().suspects.iter().any(|s| s.object == draft.target.object && s.changed_since_dump);
    (changed && *objection == Objection::PassesWithoutFix).then(|| Conclusion {
        cause: format!("{} changed after the dump, and the input that dumped now runs through.", draft.target.object),
        verdict: Verdict::AlreadyChanged,
        reproduction: None,
    })
}

impl From<Interrupted> for Failure {
    fn from(interrupted: Interrupted) -> Self {
        Self::Interrupted(interrupted)
    }
}

/// Reads a tool's arguments. Fields that the tool does not have are ignored.
fn arguments<'a, T: Deserialize<'a>>(arguments: &'a serde_json::Value) -> Result<T, Failure> {
    T::deserialize(arguments).map_err(|error| mistake(clipped(&format!("it does not fit the schema: {error}"), 400)))
}

fn mistake(text: impl Into<String>) -> Failure {
    Failure::Mistake(text.into())
}
