//! `[engine]`, `[model]`, `[agent]` and `[budget]`: who drafts, and what that may cost.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use cases::Secret;
use engines::{Agent, AgentSettings, Api, Builtin, Engine, ModelSettings, WhenUnreachable};
use playbooks::Playbooks;
use serde::Deserialize;

use super::Config;
use crate::config::Usage;

const ANTHROPIC_KEY: &str = "ANTHROPIC_API_KEY";

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EngineSettings {
    kind: EngineKind,
    /// A folder with playbooks that replace the built-in ones, and house rules.
    pub playbooks: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum EngineKind {
    /// Drafts by rules, or with the model if one is configured
    #[default]
    Builtin,
    /// Runs Claude Code, or --agent-command, headless
    #[serde(alias = "claude")]
    #[value(alias = "claude")]
    Agent,
    /// The built-in engine, and a model is required
    Langgraph,
}

#[derive(Debug, Clone, Default, clap::Args)]
pub struct EngineChoice {
    /// Who drafts the fix [default: builtin]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<EngineKind>,
    /// The agent to run in place of Claude Code
    #[arg(long, value_name = "CMD")]
    pub agent_command: Option<String>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    pub calls_per_case: u32,
    pub dollars_per_case: f64,
    pub calls_per_day: u32,
    pub dollars_per_day: f64,
}

impl EngineChoice {
    /// The flags may stand before the command too.
    pub fn or(self, other: Self) -> Self {
        Self { engine: self.engine.or(other.engine), agent_command: self.agent_command.or(other.agent_command) }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self { calls_per_case: 40, dollars_per_case: 2.0, calls_per_day: 400, dollars_per_day: 20.0 }
    }
}

impl Budget {
    pub(super) fn check(&self) -> Result<()> {
        let are_amounts = [self.dollars_per_case, self.dollars_per_day].iter().all(|dollars| *dollars >= 0.0);
        ensure!(are_amounts, "[budget] takes amounts of 0 or more");
        Ok(())
    }
}

impl Config {
    pub fn build_engine(&self, choice: &EngineChoice) -> Result<Arc<dyn Engine>> {
        self.engine_for(choice).map_err(Usage::wrap)
    }

    pub fn falls_back_to_rules(&self) -> bool {
        self.model.as_ref().is_some_and(|model| model.when_unreachable == WhenUnreachable::Rules)
    }

    pub(super) fn api_keys(&self) -> Vec<Secret> {
        let (model, agent) = (self.model_settings(), self.agent_settings(None));
        let names = [model.as_ref().and_then(ModelSettings::key_variable), agent.key_variable(), Some(ANTHROPIC_KEY)];
        names.into_iter().flatten().filter_map(|name| self.environment.get(name)).map(Secret::from).collect()
    }

    fn engine_for(&self, choice: &EngineChoice) -> Result<Arc<dyn Engine>> {
        let implied = choice.agent_command.is_some().then_some(EngineKind::Agent);
        let kind = choice.engine.or(implied).unwrap_or(self.engine.kind);
        ensure!(implied.is_none_or(|implied| implied == kind), "--agent-command goes with --engine agent");
        let playbooks = || Playbooks::load(self.engine.playbooks.as_deref());
        let key = |variable: Option<&str>| variable.and_then(|name| self.environment.get(name)).map(str::to_owned);
        Ok(match (kind, self.model_settings()) {
            (EngineKind::Agent, _) => {
                let settings = self.agent_settings(choice.agent_command.as_deref());
                let key = key(settings.key_variable());
                Arc::new(Agent::new(settings, key, playbooks()?)?)
            }
            (_, Some(settings)) => {
                let key = key(settings.key_variable());
                Arc::new(Builtin::with_model(settings, key, playbooks()?)?)
            }
            (EngineKind::Builtin, None) => Arc::new(Builtin::default()),
            (EngineKind::Langgraph, None) => {
                bail!("the engine langgraph needs a model. Set AGENT_MODEL or add [model], or use --engine builtin")
            }
        })
    }

    /// `None` unless a model is named. A key alone turns none on.
    fn model_settings(&self) -> Option<ModelSettings> {
        let named = self.environment.get("AGENT_MODEL");
        let mut settings = self.model.clone().or_else(|| named.map(|_| ModelSettings::default()))?;
        settings.name = named.map_or(settings.name, str::to_owned);
        if settings.api == Api::Anthropic {
            settings.url = settings.url.or_else(|| self.anthropic_url());
        }
        Some(settings)
    }

    /// `AGENT_MODEL` configures Claude Code as it does the built-in engine, key included. Another agent gets no key
    /// that `[agent]` does not name.
    fn agent_settings(&self, command: Option<&str>) -> AgentSettings {
        let mut settings = self.agent.clone();
        settings.command = command.map(str::to_owned).or(settings.command);
        if settings.command.is_none() {
            settings.url = settings.url.or_else(|| self.anthropic_url());
            if let Some(model) = self.environment.get("AGENT_MODEL") {
                settings.model = Some(model.to_owned());
                let has_key = self.environment.get(ANTHROPIC_KEY).is_some();
                settings.api_key_env = settings.api_key_env.or_else(|| has_key.then(|| ANTHROPIC_KEY.into()));
            }
        }
        settings
    }

    fn anthropic_url(&self) -> Option<String> {
        self.environment.get("ANTHROPIC_BASE_URL").map(str::to_owned)
    }
}
