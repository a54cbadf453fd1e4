//! Drafts with a model: ask, keep the answer, use it, and ask again with what came of it.

mod client;
mod wire;

use std::fmt;

use abap::SourceHash;
use playbooks::Playbooks;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::client::{ModelClient, RequestError};
use self::wire::{ModelReply, StopReason, ToolCall, Turn};
use crate::evidence::text::clipped;
use crate::tools::{Round, ToolError, Tools, offered};
use crate::{
    Conclusion, Exchange, Interrupted, InvalidSettings, ModelSettings, Verdict, WhenUnreachable, Workbench, evidence,
};

/// Ends a model that only reads, even where no budget does.
const MOST_CALLS: u32 = 12;
const MOST_TOOL_CALLS_AT_ONCE: usize = 6;

pub(super) struct Model {
    client: ModelClient,
    playbooks: Playbooks,
}

pub(super) enum ModelResult {
    Concluded(Conclusion),
    /// The rules take over. The text says why, as a clause.
    FallBack(String),
}

/// Saved before each step and with each answer, so that a restart pays for no answer twice.
#[derive(Serialize, Deserialize)]
struct Conversation {
    /// Stands for the model and its tools. A history cannot go on with others.
    partner: SourceHash,
    system: String,
    turns: Vec<Turn>,
    /// How many of the turns are in the transcript.
    recorded: usize,
    calls: u32,
    tools: Tools,
    next: Progression,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Progression {
    /// Leads to `Answer` or `NoAnswer`.
    Draft,
    /// Why waiting will bring no answer, as a clause. Leads to `Conclude`, unless the rules take over.
    NoAnswer(String),
    /// Leads to `Trial` with a code fix, to `Conclude` with another verdict, and back to `Draft` with anything else.
    Answer(ModelReply),
    /// `call` is the tool call that waits for the result. A fix given as text has none.
    Trial {
        conclusion: Conclusion,
        call: Option<String>,
    },
    Conclude(Conclusion),
}

impl Model {
    pub fn new(settings: ModelSettings, key: Option<String>, playbooks: Playbooks) -> Result<Self, InvalidSettings> {
        playbooks.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
        Ok(Self { client: ModelClient::new(settings, key)?, playbooks })
    }

    pub fn name(&self) -> &str {
        &self.client.settings.name
    }

    pub async fn first_prompt(&self, workbench: &dyn Workbench) -> Result<String, Interrupted> {
        Ok(self.begin(workbench).await?.unrecorded())
    }

    pub async fn analyze(&self, workbench: &dyn Workbench, saved: Option<&str>) -> Result<ModelResult, Interrupted> {
        let saved = saved.and_then(|saved| serde_json::from_str::<Conversation>(saved).ok());
        let mut conversation = match saved.filter(|saved| saved.partner == self.partner()) {
            Some(saved) => saved,
            None => self.begin(workbench).await?,
        };
        loop {
            workbench.save_checkpoint(conversation.next.name(), conversation.to_json()).await?;
            conversation.next = match conversation.next.clone() {
                Progression::Draft => self.ask(workbench, &mut conversation).await?,
                Progression::NoAnswer(reason) if self.falls_back() => return Ok(ModelResult::FallBack(reason)),
                Progression::NoAnswer(reason) => Progression::Conclude(
                    conversation.tools.unsure(workbench, &format!("No fix is proposed: {reason}.")),
                ),
                Progression::Answer(reply) => self.use_answer(workbench, &mut conversation, reply).await?,
                Progression::Trial { conclusion, call } => conversation.try_draft(workbench, conclusion, call).await?,
                Progression::Conclude(conclusion) => return Ok(ModelResult::Concluded(conclusion)),
            };
        }
    }

    async fn begin(&self, workbench: &dyn Workbench) -> Result<Conversation, Interrupted> {
        let mut tools = Tools::default();
        let turns = vec![Turn::Text(evidence::gather(workbench, &mut tools).await?)];
        let mut system = self.playbooks.builtin(self.client.settings.tools).to_owned();
        if !self.client.settings.tools {
            // A server that enforces a schema does not always show it to the model, and some ignore it.
            system += &format!("\n\n## The JSON schema of your answer\n\n{}", offered::answer_schema());
        }
        Ok(Conversation {
            partner: self.partner(),
            system,
            turns,
            recorded: 0,
            calls: 0,
            tools,
            next: Progression::Draft,
        })
    }

    async fn ask(
        &self,
        workbench: &dyn Workbench,
        conversation: &mut Conversation,
    ) -> Result<Progression, Interrupted> {
        if conversation.calls == MOST_CALLS {
            return Ok(Progression::NoAnswer(format!("the model came to no conclusion in {MOST_CALLS} calls")));
        }
        if workbench.allowance().await?.is_spent() {
            return Ok(Progression::NoAnswer("the budget for model calls is spent".into()));
        }
        let playbooks = format!(" (playbooks: {})", self.playbooks.versions());
        workbench
            .note(&format!("Asking {}{}.", self.name(), if conversation.calls == 0 { &playbooks } else { "" }))
            .await?;
        let request = self.client.request(&conversation.system, &conversation.turns);
        let (reply, usage) = match self.client.send(request).await {
            Ok(answered) => answered,
            Err(RequestError::Unreachable { reason, rest }) if !self.falls_back() => {
                return Err(Interrupted::Wait { reason, duration: rest });
            }
            Err(RequestError::Unreachable { reason, .. } | RequestError::Rejected { reason }) => {
                return Ok(Progression::NoAnswer(reason));
            }
        };
        let calls = reply.calls.iter().map(|call| format!("\n{} {}", call.tool, call.arguments));
        let received = (reply.text.clone() + &calls.collect::<String>()).trim().to_owned();
        let exchange = Exchange { sent: conversation.unrecorded(), received, usage };
        conversation.recorded = conversation.turns.len();
        conversation.calls += 1;
        conversation.next = Progression::Answer(reply);
        workbench.record(exchange, Some(conversation.to_json())).await?;
        Ok(conversation.next.clone())
    }

    async fn use_answer(
        &self,
        workbench: &dyn Workbench,
        conversation: &mut Conversation,
        reply: ModelReply,
    ) -> Result<Progression, Interrupted> {
        // An answer that is not whole stays out of the history: its tool calls could be neither run nor answered.
        let flaw = match reply.stop {
            StopReason::Complete => return conversation.serve(workbench, reply).await,
            StopReason::Refusal => {
                return Ok(Progression::Conclude(
                    conversation.tools.unsure(workbench, "The model declined to work on this dump."),
                ));
            }
            StopReason::ContextFull => {
                let why = "The case does not fit into the model's context. Use a model with a larger one.";
                return Ok(Progression::Conclude(conversation.tools.unsure(workbench, why)));
            }
            StopReason::Cut => format!("it was cut off at {} tokens (max_tokens)", self.client.settings.max_tokens),
            StopReason::Broken => "it was empty, or its tool call could not be read".into(),
        };
        conversation.send_back(workbench, None, flaw).await
    }

    fn partner(&self) -> SourceHash {
        let mut request = self.client.request("", &[]);
        // Both may be raised while a case waits.
        request["max_tokens"] = Value::Null;
        request["max_completion_tokens"] = Value::Null;
        SourceHash::of(&request.to_string())
    }

    fn falls_back(&self) -> bool {
        self.client.settings.when_unreachable == WhenUnreachable::Rules
    }
}

impl Conversation {
    /// Runs the tool calls of a whole answer. Each gets a result, or the next request would be refused.
    async fn serve(&mut self, workbench: &dyn Workbench, reply: ModelReply) -> Result<Progression, Interrupted> {
        self.turns.push(Turn::Model(reply.raw));
        let conclude = reply.calls.iter().position(|call| call.tool == offered::CONCLUDE);
        for (at, call) in reply.calls.iter().enumerate().filter(|(at, _)| Some(*at) != conclude) {
            let result = if conclude.is_some() || at >= MOST_TOOL_CALLS_AT_ONCE {
                Err(ToolError::Mistake("not run: conclude stands alone, and only a few calls go at once".into()))
            } else {
                self.tools.call(workbench, &call.tool, &call.arguments).await
            };
            match result {
                Ok(text) => self.tell(Some(call.id.clone()), text, false),
                Err(ToolError::Mistake(text)) => self.tell(Some(call.id.clone()), text, true),
                Err(ToolError::Interrupted(interrupted)) => return Err(interrupted),
            }
        }
        let (call, given) = match conclude.map(|at| &reply.calls[at]) {
            Some(ToolCall { id, arguments, .. }) => (Some(id.clone()), arguments.clone()),
            None if !reply.calls.is_empty() => return Ok(Progression::Draft),
            None => match json_in(&reply.text) {
                Some(given) => (None, given),
                None => return self.send_back(workbench, None, "it was prose, not a conclusion".into()).await,
            },
        };
        match self.tools.conclusion(workbench, &given).await {
            Ok(conclusion @ Conclusion { verdict: Verdict::CodeFix { .. }, .. }) => {
                Ok(Progression::Trial { conclusion, call })
            }
            Ok(conclusion) => Ok(Progression::Conclude(conclusion)),
            Err(ToolError::Mistake(flaw)) => self.send_back(workbench, call, flaw).await,
            Err(ToolError::Interrupted(interrupted)) => Err(interrupted),
        }
    }

    async fn try_draft(
        &mut self,
        workbench: &dyn Workbench,
        conclusion: Conclusion,
        call: Option<String>,
    ) -> Result<Progression, Interrupted> {
        let Verdict::CodeFix { draft, .. } = &conclusion.verdict else { return Ok(Progression::Conclude(conclusion)) };
        Ok(match self.tools.try_draft(workbench, draft, Some(&conclusion)).await? {
            Round::Held(_) => Progression::Conclude(conclusion),
            Round::Last(conclusion) => Progression::Conclude(conclusion),
            Round::Lost(feedback) => {
                self.tell(call, feedback, true);
                Progression::Draft
            }
        })
    }

    /// Sends an answer back that cannot be used, which costs a round.
    async fn send_back(
        &mut self,
        workbench: &dyn Workbench,
        call: Option<String>,
        flaw: String,
    ) -> Result<Progression, Interrupted> {
        workbench.note(&format!("The model's answer cannot be used: {}.", clipped(&flaw, 200))).await?;
        if let Some(conclusion) = self.tools.lose_round(workbench, flaw.clone(), None) {
            return Ok(Progression::Conclude(conclusion));
        }
        let rounds = self.tools.rounds_left();
        self.tell(
            call,
            format!("Your answer cannot be used: {flaw}. Answer again, briefly and as asked. {rounds}"),
            true,
        );
        Ok(Progression::Draft)
    }

    fn tell(&mut self, call: Option<String>, text: String, is_error: bool) {
        self.turns.push(match call {
            Some(id) => Turn::ToolResult { id, text, is_error },
            None => Turn::Text(text),
        });
    }

    /// What the next request holds that the transcript does not.
    fn unrecorded(&self) -> String {
        let own = self.turns.iter().skip(self.recorded).filter_map(|turn| match turn {
            Turn::Text(text) | Turn::ToolResult { text, .. } => Some(text.as_str()),
            Turn::Model(_) => None,
        });
        (self.recorded == 0).then_some(self.system.as_str()).into_iter().chain(own).collect::<Vec<_>>().join("\n\n")
    }

    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a checkpoint is plain data")
    }
}

impl Progression {
    fn name(&self) -> &'static str {
        match self {
            Self::Draft => "draft",
            Self::Answer(_) => "answer",
            Self::Trial { .. } => "trial",
            Self::NoAnswer(_) | Self::Conclude(_) => "conclude",
        }
    }
}

/// The client holds the key.
impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// The last JSON object with a verdict. Models put thoughts, a sentence or a code fence around it.
fn json_in(text: &str) -> Option<Value> {
    text.rmatch_indices('{').find_map(|(start, _)| {
        let value: Value = serde_json::Deserializer::from_str(&text[start..]).into_iter().next()?.ok()?;
        value.get("verdict").is_some().then_some(value)
    })
}
