//! The built-in engine: a state machine that drafts, tries the draft, and drafts again with the objection in hand.

mod model;
mod rules;

use playbooks::{Playbooks, ROUNDS};
use serde::{Deserialize, Serialize};

use self::model::{Model, ModelResult};
use crate::tools::{already_changed, unsure};
use crate::{
    Analysis, Conclusion, Engine, Interrupted, InvalidSettings, ModelSettings, Objection, Reproduction, Verdict,
    Workbench,
};

/// Drafts with a model if it is given one. By default it drafts by rules.
#[derive(Debug, Default)]
pub struct Builtin {
    model: Option<Model>,
}

/// The state of the rules. Saved before each step, so that a restart repeats that step and nothing before it.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Checkpoint {
    step: Step,
    /// One for each refused draft, oldest first.
    objections: Vec<Objection>,
    /// Why the rules stand in for the model, if they do.
    fallback: Option<String>,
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

impl Builtin {
    /// `api_key` is the value of [`ModelSettings::key_variable`].
    pub fn with_model(
        settings: ModelSettings,
        api_key: Option<String>,
        playbooks: Playbooks,
    ) -> Result<Self, InvalidSettings> {
        Ok(Self { model: Some(Model::new(settings, api_key, playbooks)?) })
    }
}

#[async_trait::async_trait]
impl Engine for Builtin {
    fn name(&self) -> String {
        format!("builtin ({})", self.model.as_ref().map_or("rules", Model::name))
    }

    fn follows_notes(&self) -> bool {
        self.model.is_some()
    }

    async fn analyze(&self, workbench: &dyn Workbench) -> Result<Analysis, Interrupted> {
        // A checkpoint of another drafter says nothing to this one, which then starts from the beginning.
        let saved = workbench.checkpoint().await?;
        let mut checkpoint: Checkpoint =
            saved.as_deref().and_then(|saved| serde_json::from_str(saved).ok()).unwrap_or_default();
        if let Some(model) = &self.model
            && checkpoint.fallback.is_none()
        {
            match model.analyze(workbench, saved.as_deref()).await? {
                ModelResult::Concluded(conclusion) => return Ok(Analysis { conclusion, drafted_by: self.name() }),
                ModelResult::FallBack(reason) => {
                    workbench.note(&format!("The rules take over, because {reason}.")).await?;
                    checkpoint = Checkpoint { fallback: Some(reason), ..Checkpoint::default() };
                }
            }
        }
        let because = checkpoint.fallback.as_ref().map(|reason| format!(", because {reason}")).unwrap_or_default();
        let conclusion = match workbench.rejections() {
            [] => by_rules(workbench, checkpoint).await?,
            _ => unsure(workbench, "The rules have no other fix to offer, since only a model can follow a note."),
        };
        Ok(Analysis { conclusion, drafted_by: format!("builtin (rules){because}") })
    }

    async fn first_prompt(&self, workbench: &dyn Workbench) -> Result<Option<String>, Interrupted> {
        let Some(model) = &self.model else { return Ok(None) };
        model.first_prompt(workbench).await.map(Some)
    }
}

async fn by_rules(workbench: &dyn Workbench, mut checkpoint: Checkpoint) -> Result<Conclusion, Interrupted> {
    loop {
        let state = serde_json::to_string(&checkpoint).expect("a checkpoint is plain data");
        workbench.save_checkpoint(checkpoint.step.name(), state).await?;
        checkpoint.step = match checkpoint.step {
            Step::Draft => match rules::draft(workbench, &checkpoint.objections).await? {
                fix @ Conclusion { verdict: Verdict::CodeFix { .. }, .. } => Step::Trial(fix),
                other => Step::Conclude(other),
            },
            Step::Trial(conclusion) => try_out(workbench, conclusion, &mut checkpoint.objections).await?,
            Step::Conclude(conclusion) => return Ok(conclusion),
        };
    }
}

async fn try_out(
    workbench: &dyn Workbench,
    conclusion: Conclusion,
    objections: &mut Vec<Objection>,
) -> Result<Step, Interrupted> {
    let Verdict::CodeFix { draft, .. } = &conclusion.verdict else { return Ok(Step::Conclude(conclusion)) };
    let Err(objection) = workbench.try_repair(draft).await?.outcome else { return Ok(Step::Conclude(conclusion)) };
    if let Some(changed) = already_changed(workbench, draft, &objection) {
        return Ok(Step::Conclude(changed));
    }
    if objections.len() + 1 == ROUNDS {
        let cause = format!("{} No draft held in {ROUNDS} rounds. Of the last one, {objection}.", conclusion.cause);
        let reproduction = draft.test.clone().map(|test| Reproduction { target: draft.target.object.clone(), test });
        return Ok(Step::Conclude(Conclusion { cause, verdict: Verdict::Unsure, reproduction }));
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
