//! Has tests and drafts tried, counts the rounds, and words the result for the drafter.

use playbooks::ROUNDS;

use super::answer::unix;
use super::arguments::TryTest;
use super::{ToolError, Tools};
use crate::evidence::text::{clipped, fenced, first_lines};
use crate::{
    Conclusion, Draft, Ending, Evidence, Interrupted, MethodRun, Objection, Reproduction, Trial, Verdict, Workbench,
    evidence,
};

pub(crate) enum Round {
    /// With what to tell the drafter.
    Held(String),
    /// What to tell the drafter, who has a round left.
    Lost(String),
    /// The analysis is over, whatever the drafter would say next.
    Last(Conclusion),
}

const LONGEST_OBJECTION: usize = 3000;

impl Tools {
    /// `handed_in` is the drafter's conclusion if it gave one, whose diagnosis is worth keeping even when no draft holds.
    pub async fn try_draft(
        &mut self,
        workbench: &dyn Workbench,
        draft: &Draft,
        handed_in: Option<&Conclusion>,
    ) -> Result<Round, Interrupted> {
        let is_same = |held: &Draft| *held == Draft { expected_from: held.expected_from.clone(), ..draft.clone() };
        let trial = match self.held.as_ref().filter(|(held, _)| is_same(held)) {
            Some((_, evidence)) => Trial::from(Ok(*evidence)),
            None => workbench.try_repair(draft).await?,
        };
        let objection = match &trial.outcome {
            Err(objection) => objection,
            Ok(evidence) => {
                self.held = Some((draft.clone(), *evidence));
                return Ok(Round::Held(format!("The draft held ({}).\n{}", evidence.as_str(), in_words(&trial))));
            }
        };
        if let Some(conclusion) = already_changed(workbench, draft, objection) {
            return Ok(Round::Last(conclusion));
        }
        if let Some(test) = draft.test.clone().filter(|_| comes_after_reproducing(objection)) {
            self.reproduction = Some(Reproduction { target: draft.target.object.clone(), test });
        }
        let mut reason = clipped(&objection.to_string(), LONGEST_OBJECTION);
        if let Objection::StillFails { actual: Some(actual), .. } = objection {
            reason += &format!(" (the actual value was {})", clipped(actual, 300));
        }
        let mut feedback = format!("The draft was refused:\n{}{}", fenced(&reason), in_words(&trial));
        if *objection == Objection::SourceChanged {
            feedback += &self.changed_sources(workbench, draft).await?;
        }
        let Some(mut conclusion) = self.lose_round(workbench, reason, handed_in.map(|own| own.cause.as_str())) else {
            return Ok(Round::Lost(format!("{feedback}Nothing of it was kept. {}", self.rounds_left())));
        };
        if leaves_fix_open(objection) {
            let behaviour_change = match handed_in.map(|own| &own.verdict) {
                Some(Verdict::CodeFix { behaviour_change, .. }) => behaviour_change.clone(),
                _ => String::new(),
            };
            let question = format!("Is this repair right? No trial shows it, since {objection}.");
            conclusion.verdict = Verdict::Suggestion { draft: draft.clone(), behaviour_change, question };
        }
        Ok(Round::Last(conclusion))
    }

    pub(super) async fn try_test(&mut self, workbench: &dyn Workbench, given: TryTest) -> Result<String, ToolError> {
        let test = Reproduction { target: self.as_shown(workbench, &given.target).await?.0, test: unix(&given.test) };
        let trial = workbench.try_test(&test, &[]).await?;
        let result = match &trial.outcome {
            Ok(Evidence::Proven | Evidence::Reproduced) => {
                self.reproduction = Some(test);
                "The test repeats the dump.\n".into()
            }
            Ok(Evidence::Checked) => "The test could not be run.\n".into(),
            Err(Objection::PassesWithoutFix) => "The test passes on today's code.\n".into(),
            Err(objection) => {
                format!(
                    "The test does not repeat the dump:\n{}",
                    fenced(&clipped(&objection.to_string(), LONGEST_OBJECTION))
                )
            }
        };
        Ok(result + &in_words(&trial))
    }

    /// Gives the conclusion if that was the last round. `reason` completes "Of the last one,".
    pub fn lose_round(&mut self, workbench: &dyn Workbench, reason: String, cause: Option<&str>) -> Option<Conclusion> {
        let ending = format!("No draft held in {ROUNDS} rounds. Of the last one, {}.", reason.trim_end_matches('.'));
        self.refusals.push(reason);
        (self.refusals.len() >= ROUNDS).then(|| {
            let unsure = self.unsure(workbench, &ending);
            Conclusion { cause: cause.map_or(unsure.cause, |cause| format!("{cause} {ending}")), ..unsure }
        })
    }

    pub fn rounds_left(&self) -> String {
        match ROUNDS.saturating_sub(self.refusals.len()) {
            1 => "Rounds left: 1. If you know the repair and no trial can show it, conclude with a suggestion.".into(),
            left => format!("Rounds left: {left}."),
        }
    }

    /// What an agent that starts again after a crash needs to know of the one before it.
    pub fn history(&self) -> String {
        let refused = self.refusals.iter().map(|reason| format!("A draft was refused:\n{}", fenced(reason)));
        let held = self.held().into_iter().flat_map(Draft::objects).map(|changed| {
            let edits = fenced(&serde_json::to_string(&changed.edits).expect("edits are plain data"));
            format!("These edits of {} held. Conclude without edits to hand them in:\n{edits}", changed.object)
        });
        let history: String = refused.chain(held).collect();
        if history.is_empty() { history } else { format!("\n# Tried so far\n{history}") }
    }

    async fn changed_sources(&mut self, workbench: &dyn Workbench, draft: &Draft) -> Result<String, Interrupted> {
        let mut text = String::new();
        for changed in draft.objects() {
            let now = self.read(workbench, &changed.object).await?.filter(|now| now.hash() != changed.base);
            text.extend(now.map(|now| evidence::changed_source(workbench.briefing(), &changed.object, now)));
        }
        Ok(text)
    }
}

/// A test that passes without the fix is good news if an object of the fix changed after the dump.
pub(crate) fn already_changed(workbench: &dyn Workbench, draft: &Draft, objection: &Objection) -> Option<Conclusion> {
    let mut changed = workbench.briefing().suspects.iter().filter(|suspect| suspect.changed_since_dump);
    let changed = changed.find(|suspect| draft.objects().any(|own| own.object == suspect.object))?;
    (*objection == Objection::PassesWithoutFix).then(|| Conclusion {
        cause: format!("{} changed after the dump, and the input that dumped now runs through.", changed.object),
        verdict: Verdict::AlreadyChanged,
        reproduction: None,
    })
}

fn comes_after_reproducing(objection: &Objection) -> bool {
    use Objection::{BreaksTests, Nearby, NoLongerStops, StillFails};
    matches!(objection, StillFails { .. } | BreaksTests(_) | Nearby(_) | NoLongerStops(_))
}

/// Whether it only says that a proof is lacking, and nothing against the fix itself.
fn leaves_fix_open(objection: &Objection) -> bool {
    use Objection::{FailsDifferently, Fenced, Nearby, NoLongerStops, PassesWithoutFix};
    matches!(objection, PassesWithoutFix | FailsDifferently(_) | Fenced(_) | Nearby(_) | NoLongerStops(_))
}

/// How each method of the test ended, and what it saw.
fn in_words(trial: &Trial) -> String {
    let line = |MethodRun { name, ending, observed, .. }: &MethodRun| {
        let ending = match ending {
            Ending::Passed => "passed".into(),
            Ending::LikeTheDump => "ended like the dump".into(),
            Ending::Failed(how) | Ending::OtherError(how) => format!("failed: {}", clipped(how, 400)),
            Ending::Fenced(fence) => format!("ended at {fence}. A double can take it past that"),
        };
        let values = observed.iter().map(|seen| format!("; {} = [{}]", seen.name, clipped(&seen.value, 300)));
        format!("{name} {ending}{}", values.collect::<String>())
    };
    let lines = first_lines(trial.methods.iter().map(line), LONGEST_OBJECTION);
    if lines.is_empty() { lines } else { fenced(&lines) }
}
