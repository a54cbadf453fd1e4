//! One run of an agent: serves its tool calls, books what it spends, and holds it to its limits.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::{Instant, sleep_until};

use super::events::{self, AgentEvent, RunEnd};
use super::process::{AgentOutput, ProcessGroup};
use super::server::{ToolRequest, ToolServer};
use super::{Agent, TASK};
use crate::call_span::CallSpan;
use crate::evidence::text::{clipped, quoted};
use crate::tools::{Round, ToolError, Tools, offered};
use crate::{Allowance, Conclusion, Exchange, Interrupted, Usage, Verdict, Workbench, evidence};

/// How long an agent has to end by itself after it concluded. Claude Code tells its cost only then.
const TIME_TO_EXIT: Duration = Duration::from_secs(30);
const KEPT_LINES: usize = 5;

/// The agent's checkpoint. Its conversation does not survive a crash, but what came of it does.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct AgentCheckpoint {
    pub tools: Tools,
    pub conclusion: Option<Conclusion>,
    /// The model that the agent says it uses.
    pub model: Option<String>,
}

pub(super) struct AgentRun<'a> {
    agent: &'a Agent,
    workbench: &'a dyn Workbench,
    checkpoint: &'a mut AgentCheckpoint,
    /// What was left to spend when the run began.
    allowance: Allowance,
    /// Whether tool calls are served. Claude Code must first show that it has no others.
    is_admitted: bool,
    tool_calls: u32,
    /// What the agent was told since the last entry of the transcript.
    told: Vec<String>,
    last_answer: String,
    /// When the agent last had all that it needs to ask its model.
    asking_since: Instant,
    booked: Usage,
    ending: Option<RunEnd>,
    last_output: VecDeque<String>,
}

impl<'a> AgentRun<'a> {
    pub fn new(
        agent: &'a Agent,
        workbench: &'a dyn Workbench,
        checkpoint: &'a mut AgentCheckpoint,
        allowance: Allowance,
    ) -> Self {
        Self {
            agent,
            workbench,
            checkpoint,
            allowance,
            is_admitted: !agent.is_claude(),
            tool_calls: 0,
            told: vec![agent.playbooks.agent().into(), TASK.into()],
            last_answer: String::new(),
            asking_since: Instant::now(),
            booked: Usage::default(),
            ending: None,
            last_output: VecDeque::new(),
        }
    }

    /// A conclusion is left in the checkpoint. The ending matters only without one.
    pub async fn follow(mut self, server: &mut ToolServer, group: &mut ProcessGroup) -> Result<RunEnd, Interrupted> {
        let mut deadline = Instant::now() + self.agent.time;
        loop {
            // An agent that prints without end would keep the timer below from being looked at.
            if Instant::now() >= deadline {
                return Ok(RunEnd::Stopped(format!(
                    "the agent ran out of its {} minutes",
                    self.agent.settings.minutes
                )));
            }
            tokio::select! {
                // Output comes first, so that an answer is booked before its tool call is served.
                biased;
                output = group.next() => match output {
                    AgentOutput::Stdout(line) if self.agent.is_claude() => self.read_event(&line).await?,
                    AgentOutput::Stdout(line) | AgentOutput::Stderr(line) => self.keep_output(&line, server),
                    AgentOutput::Exit(status) => return self.exited(status).await,
                },
                Some(call) = server.calls.recv(), if self.is_admitted => {
                    if let Some(limit) = self.serve(call).await? {
                        return Ok(RunEnd::Stopped(limit));
                    }
                    if self.checkpoint.conclusion.is_some() {
                        deadline = deadline.min(Instant::now() + TIME_TO_EXIT);
                    }
                }
                () = sleep_until(deadline) => {}
            }
        }
    }

    async fn read_event(&mut self, line: &str) -> Result<(), Interrupted> {
        match events::read(line) {
            None => {}
            Some(AgentEvent::Started { flaw: Some(flaw), .. }) => {
                return Err(Interrupted::AgentFailed(format!(
                    "Claude Code was stopped before it saw the dump, because it must have the workbench and nothing \
                     else, but {flaw}. Check its version and its managed settings"
                )));
            }
            Some(AgentEvent::Started { model, flaw: None }) => {
                self.is_admitted = true;
                self.checkpoint.model = Some(clipped(&model, 80)).filter(|model| !model.is_empty());
            }
            Some(AgentEvent::Retrying) => self.workbench.note("Claude Code got no answer and asks again.").await?,
            Some(AgentEvent::Said { id, text, usage }) => {
                let is_new = std::mem::replace(&mut self.last_answer, id) != self.last_answer;
                if is_new {
                    let model = self.agent.settings.model.as_deref().unwrap_or("claude");
                    CallSpan::begin(model, self.asking_since.elapsed()).end(Some(usage));
                    self.asking_since = Instant::now();
                }
                if is_new || !text.is_empty() {
                    self.record(text, if is_new { usage } else { Usage::default() }).await?;
                }
            }
            Some(AgentEvent::Finished { total, ending }) => {
                // Answers were booked as they came, so that a kill loses little. Only the total is exact.
                let rest = Usage {
                    calls: 0,
                    input_tokens: total.input_tokens.saturating_sub(self.booked.input_tokens),
                    output_tokens: total.output_tokens.saturating_sub(self.booked.output_tokens),
                    dollars: (total.dollars - self.booked.dollars).max(0.0),
                };
                self.ending = Some(ending);
                if rest != Usage::default() {
                    self.record("(Claude Code ended and gave its total.)".into(), rest).await?;
                }
            }
        }
        Ok(())
    }

    /// Gives the limit that the call is beyond, if any.
    async fn serve(
        &mut self,
        ToolRequest { tool, arguments, reply }: ToolRequest,
    ) -> Result<Option<String>, Interrupted> {
        if self.checkpoint.conclusion.is_some() {
            reply.send(Err("The analysis is over. Stop now.".into())).ok();
            return Ok(None);
        }
        // Another agent's model calls cannot be seen, so each of its tool calls counts as one.
        if !self.agent.is_claude() {
            if self.tool_calls == self.agent.settings.max_turns {
                return Ok(Some("the agent used up its turns (max_turns)".into()));
            }
            if self.workbench.allowance().await?.is_spent() {
                return Ok(Some("the budget for model calls is spent".into()));
            }
            self.tool_calls += 1;
            self.record(format!("{tool} {arguments}"), Usage { calls: 1, ..Usage::default() }).await?;
        }
        // Claude Code keeps to the budget by its own prices, which may not know the model.
        if self.agent.is_claude() && tool != offered::CONCLUDE && self.booked.dollars >= self.allowance.dollars {
            return Ok(Some("the budget for model calls is spent".into()));
        }
        let result = match self.use_tool(&tool, &arguments).await {
            Ok(text) => Ok(text),
            Err(ToolError::Mistake(text)) => Err(text),
            Err(ToolError::Interrupted(interrupted)) => return Err(interrupted),
        };
        self.checkpoint.save(self.workbench).await?;
        self.told.push(result.clone().unwrap_or_else(|text| text));
        self.asking_since = Instant::now();
        // The agent may have given up waiting.
        reply.send(result).ok();
        Ok(None)
    }

    async fn use_tool(&mut self, tool: &str, arguments: &Value) -> Result<String, ToolError> {
        let (workbench, tools) = (self.workbench, &mut self.checkpoint.tools);
        let (draft, conclusion) = match tool {
            offered::READ_CASE => {
                workbench.note("The agent reads the case.").await?;
                return Ok(evidence::gather(workbench, tools).await? + &tools.history());
            }
            offered::TRY_REPAIR => (tools.draft(workbench, arguments).await?, None),
            offered::CONCLUDE => {
                let conclusion = tools.conclusion(workbench, arguments).await?;
                let Verdict::CodeFix { draft, .. } = &conclusion.verdict else { return Ok(self.accept(conclusion)) };
                (draft.clone(), Some(conclusion))
            }
            _ => return tools.call(workbench, tool, arguments).await,
        };
        self.checkpoint.save_as("trial", workbench).await?;
        match (self.checkpoint.tools.try_draft(workbench, &draft, conclusion.as_ref()).await?, conclusion) {
            (Round::Held(_), Some(conclusion)) => Ok(self.accept(conclusion)),
            (Round::Held(result), None) => Ok(format!("{result}Conclude without edits to hand it in.")),
            (Round::Lost(feedback), _) => Err(ToolError::Mistake(feedback)),
            (Round::Last(conclusion), _) => {
                self.checkpoint.conclusion = Some(conclusion);
                Err(ToolError::Mistake("The draft did not hold, and the analysis is over. Stop now.".into()))
            }
        }
    }

    fn accept(&mut self, conclusion: Conclusion) -> String {
        self.checkpoint.conclusion = Some(conclusion);
        "Accepted. The analysis is over. Stop now.".into()
    }

    async fn record(&mut self, received: String, usage: Usage) -> Result<(), Interrupted> {
        self.booked = [self.booked, usage].into_iter().sum();
        let sent = std::mem::take(&mut self.told).join("\n\n");
        self.workbench.record(Exchange { sent, received, usage }, None).await
    }

    fn keep_output(&mut self, line: &str, server: &ToolServer) {
        if !line.is_empty() {
            self.last_output
                .push_back(clipped(&self.agent.without_secrets(line).replace(&server.token, "[token]"), 200));
        }
        if self.last_output.len() > KEPT_LINES {
            self.last_output.pop_front();
        }
    }

    async fn exited(mut self, status: std::io::Result<std::process::ExitStatus>) -> Result<RunEnd, Interrupted> {
        if self.ending.is_some() || self.checkpoint.conclusion.is_some() {
            return Ok(self.ending.unwrap_or(RunEnd::Done));
        }
        let last_output =
            format!("Its last output was {}", quoted(&self.last_output.make_contiguous().join("\n"), 1000));
        if self.is_admitted && status.as_ref().is_ok_and(|status| status.success()) {
            self.workbench.note(&format!("The agent ended without a conclusion. {last_output}.")).await?;
            return Ok(RunEnd::Done);
        }
        let status = status.map_or_else(|error| error.to_string(), |status| status.to_string());
        Err(Interrupted::AgentFailed(format!("the agent failed ({status}). Run it by hand to see why. {last_output}")))
    }
}

impl AgentCheckpoint {
    pub async fn save(&self, workbench: &dyn Workbench) -> Result<(), Interrupted> {
        self.save_as(if self.conclusion.is_some() { "conclude" } else { "draft" }, workbench).await
    }

    async fn save_as(&self, step: &str, workbench: &dyn Workbench) -> Result<(), Interrupted> {
        workbench.save_checkpoint(step, serde_json::to_string(self).expect("a checkpoint is plain data")).await
    }
}
