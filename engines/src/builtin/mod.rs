//! The built-in engine: a state machine that drafts, tries the draft, and drafts again with the objection in hand.

mod rules;

use serde::{Deserialize, Serialize};

use crate::{Analysis, Conclusion, Engine, Interrupted, Objection, Trial, Verdict, Workbench};

/// Drafts by rules, and needs no model.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Builtin;

const MOST_ROUNDS: usize = 4;

/// Saved before each step, so that a restart repeats that step and nothing before it.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Checkpoint {
    step: Step,
    /// One for each refused draft, oldest first.
    objections: Vec<Objection>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Step {
    /// Leads to `Trial` with a code fix, and to `Conclude` with anything else.
    #[default]
    Draft,
    /// Leads to `Conclude` if the draft holds or the rounds are spent, and back to `Draft` otherwise.
    Trial(Conclusion),
    Conclude(Conclusion),
}

#[async_trait::async_trait]
impl Engine for Builtin {
    fn name(&self) -> String {
        "builtin (rules)".into()
    }

    async fn analyze(&self, workbench: &dyn Workbench) -> Result<Analysis, Interrupted> {
        // A checkpoint of another engine says nothing to this one, which then starts from the beginning.
        let saved = workbench.checkpoint().await?.and_then(|saved| serde_json::from_str(&saved).ok());
        let mut checkpoint: Checkpoint = saved.unwrap_or_default();
        loop {
            let state = serde_json::to_string(&checkpoint).expect("a checkpoint is plain data");
            workbench.save_checkpoint(checkpoint.step.name(), state).await?;
            checkpoint.step = match checkpoint.step {
                Step::Draft => match rules::draft(workbench, &checkpoint.objections).await? {
                    fix @ Conclusion { verdict: Verdict::CodeFix { .. }, .. } => Step::Trial(fix),
                    other => Step::Conclude(other),
                },
                Step::Trial(conclusion) => try_out(workbench, conclusion, &mut checkpoint.objections).await?,
                Step::Conclude(conclusion) => return Ok(Analysis { conclusion, drafted_by: self.name() }),
            };
        }
    }
}

async fn try_out(
    workbench: &dyn Workbench,
    conclusion: Conclusion,
    objections: &mut Vec<Objection>,
) -> Result<Step, Interrupted> {
    let Verdict::CodeFix { draft, .. } = &conclusion.verdict else { return Ok(Step::Conclude(conclusion)) };
    let Trial::Refused(objection) = workbench.try_repair(draft).await? else { return Ok(Step::Conclude(conclusion)) };
    let changed = workbench.briefing().suspects.iter().any(|s| s.object == draft.target && s.changed_since_dump);
    if changed && objection == Objection::PassesWithoutFix {
        let cause = format!("{} changed after the dump, and the input that dumped now runs through.", draft.target);
        return Ok(Step::Conclude(Conclusion { cause, verdict: Verdict::AlreadyChanged }));
    }
    if objections.len() + 1 == MOST_ROUNDS {
        let cause =
            format!("{} No draft held in {MOST_ROUNDS} rounds. Of the last one, {objection}.", conclusion.cause);
        return Ok(Step::Conclude(Conclusion { cause, verdict: Verdict::Unsure }));
    }
    objections.push(objection);
    Ok(Step::Draft)
}

impl Step {
    fn name(&self) -> &'static str {
        match self {
            Self::Draft => "draft",
            Self::Trial(_) => "trial",
            Self::Conclude(_) => "conclude",
        }
    }
}
