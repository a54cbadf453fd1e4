//! The built-in engine. It drafts with a model or by rules, and the rules stand in for a model that cannot be reached.

mod model;
mod rules;

use playbooks::Playbooks;
use serde::{Deserialize, Serialize};

use self::model::{Model, ModelResult};
use crate::{Analysis, Engine, Interrupted, InvalidSettings, ModelSettings, Workbench};

/// Drafts with a model if it is given one. By default it drafts by rules.
#[derive(Debug, Default)]
pub struct Builtin {
    model: Option<Model>,
}

/// The rules cost nothing and change nothing, so after a restart they simply run again. Only this must last.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Checkpoint {
    /// Why the rules stand in for the model, if they do.
    fallback: Option<String>,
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
                    checkpoint = Checkpoint { fallback: Some(reason) };
                }
            }
        }
        let because = checkpoint.fallback.as_ref().map(|reason| format!(", because {reason}")).unwrap_or_default();
        let state = serde_json::to_string(&checkpoint).expect("a checkpoint is plain data");
        workbench.save_checkpoint("draft", state.clone()).await?;
        let conclusion = rules::conclude(workbench, &state).await?;
        workbench.save_checkpoint("conclude", state).await?;
        Ok(Analysis { conclusion, drafted_by: format!("builtin (rules){because}") })
    }

    async fn first_prompt(&self, workbench: &dyn Workbench) -> Result<Option<String>, Interrupted> {
        let Some(model) = &self.model else { return Ok(None) };
        model.first_prompt(workbench).await.map(Some)
    }
}
