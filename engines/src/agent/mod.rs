//! The agent engine: Claude Code or any other command, headless, with the workbench as its MCP server.
//!
//! Only what the agent hands in through `conclude` counts, and a fix only after the workbench has tried it.

mod events;
mod launch;
mod process;
mod run;
mod server;

use std::time::Duration;
use std::{fmt, io};

use playbooks::Playbooks;

use self::events::RunEnd;
use self::process::ProcessGroup;
use self::run::{AgentCheckpoint, AgentRun};
use self::server::ToolServer;
use crate::settings::{checked_key, http_url, proxy_url, require};
use crate::tools::{Tools, offered};
use crate::{AgentSettings, Analysis, Conclusion, Engine, Interrupted, InvalidSettings, Workbench, evidence};

/// The whole prompt. The dump comes through a tool, where no agent takes its text for a command or a file name.
const TASK: &str = "Analyze the short dump. Start with the tool read_case.";

const AFTER_OUTAGE: Duration = Duration::from_secs(2 * 60);
const AFTER_REJECTION: Duration = Duration::from_secs(15 * 60);

pub struct Agent {
    settings: AgentSettings,
    key: Option<String>,
    playbooks: Playbooks,
    time: Duration,
}

impl Agent {
    /// `api_key` is the value of [`AgentSettings::key_variable`]. Without one the agent uses its own sign-in.
    pub fn new(
        mut settings: AgentSettings,
        api_key: Option<String>,
        playbooks: Playbooks,
    ) -> Result<Self, InvalidSettings> {
        require(settings.max_turns > 0, "the agent's max_turns must be at least 1")?;
        let is_sane = settings.minutes > 0.0 && settings.minutes <= 1440.0;
        require(is_sane, "the agent's minutes must be above 0 and at most 1440")?;
        settings.url = settings.url.map(|url| http_url("agent", &url).map(|_| url.trim().into())).transpose()?;
        settings.proxy = settings.proxy.map(|proxy| proxy_url("agent", &proxy).map(String::from)).transpose()?;
        match &settings.command {
            Some(command) => {
                require(!command.trim().is_empty(), "the agent's command is empty. Give one or remove it")?
            }
            None => {
                settings.claude = launch::locate(&settings.claude).ok_or_else(|| {
                    InvalidSettings(format!(
                        "Claude Code was not found as {:?}. Install it, set the agent's claude to its path, or give an \
                         agent command",
                        settings.claude
                    ))
                })?;
            }
        }
        let key = checked_key(api_key, settings.key_variable())?;
        playbooks.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
        Ok(Self { time: Duration::from_secs_f64(settings.minutes * 60.0), settings, key, playbooks })
    }

    async fn run(&self, workbench: &dyn Workbench, checkpoint: &mut AgentCheckpoint) -> Result<RunEnd, Interrupted> {
        let allowance = workbench.allowance().await?;
        if allowance.is_spent() {
            return Ok(RunEnd::Stopped("the budget for model calls is spent".into()));
        }
        workbench.note(&format!("Starting the {} (playbooks: {}).", self.name(), self.playbooks.versions())).await?;
        let not_started = |error: io::Error| {
            Interrupted::AgentFailed(format!("the agent could not be started: {error}. Check its program and TMPDIR"))
        };
        let folder = tempfile::Builder::new().prefix("dump-watcher-agent-").tempdir().map_err(not_started)?;
        let mut server = ToolServer::start().await.map_err(not_started)?;
        let (command, input) = launch::prepare(self, &server, allowance, folder.path()).map_err(not_started)?;
        let mut group = ProcessGroup::start(command, input).map_err(not_started)?;
        let ending = AgentRun::new(self, workbench, checkpoint, allowance).follow(&mut server, &mut group).await;
        group.end().await;
        ending
    }

    /// What is left to say when the agent concluded nothing.
    fn without_conclusion(&self, workbench: &dyn Workbench, tools: &Tools, reason: &str) -> Conclusion {
        let reason = self.without_secrets(reason);
        // A draft that merely passed is not one that its author stands behind.
        let held =
            tools.held().map(|draft| format!(" A draft for {} held, but was never handed in.", draft.target.object));
        tools.unsure(workbench, &format!("No fix is proposed: {reason}.{}", held.unwrap_or_default()))
    }

    fn is_claude(&self) -> bool {
        self.settings.command.is_none()
    }

    fn without_secrets(&self, text: &str) -> String {
        let text = self.settings.proxy.as_ref().map_or(text.to_owned(), |proxy| text.replace(proxy, "[proxy]"));
        self.key.as_ref().map(|key| text.replace(key, "[key]")).unwrap_or(text)
    }

    /// The command itself is not shown, since it may hold a secret.
    fn name_with(&self, model: Option<&str>) -> String {
        match model {
            _ if !self.is_claude() => "agent (command)".into(),
            Some(model) => format!("agent (Claude Code, {model})"),
            None => "agent (Claude Code)".into(),
        }
    }
}

#[async_trait::async_trait]
impl Engine for Agent {
    fn name(&self) -> String {
        self.name_with(self.settings.model.as_deref())
    }

    async fn analyze(&self, workbench: &dyn Workbench) -> Result<Analysis, Interrupted> {
        let saved = workbench.checkpoint().await?.and_then(|saved| serde_json::from_str(&saved).ok());
        let mut checkpoint: AgentCheckpoint = saved.unwrap_or_default();
        checkpoint.save(workbench).await?;
        if checkpoint.conclusion.is_none() {
            let ending = self.run(workbench, &mut checkpoint).await?;
            if checkpoint.conclusion.is_none() {
                let reason = match ending {
                    RunEnd::Done => "the agent ended without calling conclude".into(),
                    RunEnd::Stopped(reason) => reason,
                    RunEnd::Unreachable { reason, needs_person } => {
                        let duration = if needs_person { AFTER_REJECTION } else { AFTER_OUTAGE };
                        return Err(Interrupted::Wait { reason: self.without_secrets(&reason), duration });
                    }
                };
                checkpoint.conclusion = Some(self.without_conclusion(workbench, &checkpoint.tools, &reason));
                checkpoint.save(workbench).await?;
            }
        }
        let drafted_by = self.name_with(checkpoint.model.as_deref().or(self.settings.model.as_deref()));
        Ok(Analysis { conclusion: checkpoint.conclusion.expect("it was set above"), drafted_by })
    }

    async fn first_prompt(&self, workbench: &dyn Workbench) -> Result<Option<String>, Interrupted> {
        let case = evidence::gather(workbench, &mut Tools::default()).await?;
        Ok(Some(format!("{}\n\n{TASK}\n\n(What {} returns:)\n\n{case}", self.playbooks.agent(), offered::READ_CASE)))
    }
}

/// Leaves out the key and the settings' variables.
impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent").field("name", &self.name()).finish_non_exhaustive()
    }
}
