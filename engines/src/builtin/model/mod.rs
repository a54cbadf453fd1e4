//! Drafts with a model: ask, keep the answer, use it, and ask again with what came of it.

mod client;
mod wire;

use std::fmt;

use abap::SourceHash;
use playbooks::Playbooks;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::client::Client;
use self::wire::{Call, Reply, Stop, Turn};
use crate::desk::{Desk, Failure, Outcome, tools, unsure};
use crate::evidence::text::clipped;
use crate::{
    Conclusion, Exchange, Interrupted, InvalidSettings, ModelSettings, Verdict, Wait, WhenUnreachable, Workbench,
    evidence,
};

/// Ends a model that only reads, even where no budget does.
const MOST_CALLS: u32 = 12;
const MOST_LOOKUPS_AT_ONCE: usize = 6;

pub(super) struct Model {
    client: Client,
    playbooks: Playbooks,
}

pub(super) enum Ending {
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
    desk: Desk,
    next: Step,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Step {
    /// Leads to `Answer`, or to `Conclude` if the model cannot be asked.
    Draft,
    /// Leads to `Trial` with a code fix, to `Conclude` with another verdict, and back to `Draft` with anything else.
    Answer(Reply),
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
        Ok(Self { client: Client::new(settings, key)?, playbooks })
    }

    pub fn name(&self) -> &str {
        &self.client.settings.name
    }

    pub async fn first_prompt(&self, workbench: &dyn Workbench) -> Result<String, Interrupted> {
        Ok(self.begin(workbench).await?.unrecorded())
    }

    pub async fn analyze(&self, workbench: &dyn Workbench, saved: Option<&str>) -> Result<Ending, Interrupted> {
        let saved = saved.and_then(|saved| serde_json::from_str::<Conversation>(saved).ok());
        let mut conversation = match saved.filter(|saved| saved.partner == self.partner()) {
            Some(saved) => saved,
            None => self.begin(workbench).await?,
        };
        loop {
            workbench.save_checkpoint(conversation.next.name(), conversation.to_json()).await?;
            conversation.next = match conversation.next.clone() {
                Step::Draft => match self.ask(workbench, &mut conversation).await? {
                    Ok(next) => next,
                    Err(reason) if self.falls_back() => return Ok(Ending::FallBack(reason)),
                    Err(reason) => Step::Conclude(unsure(workbench, &format!("No fix is proposed: {reason}."))),
                },
                Step::Answer(reply) => self.use_answer(workbench, &mut conversation, reply).await?,
                Step::Trial { conclusion, call } => conversation.try_out(workbench, conclusion, call).await?,
                Step::Conclude(conclusion) => return Ok(Ending::Concluded(conclusion)),
            };
        }
    }

    async fn begin(&self, workbench: &dyn Workbench) -> Result<Conversation, Interrupted> {
        let mut desk = Desk::default();
        let turns = vec![Turn::Text(evidence::gather(workbench, &mut desk).await?)];
        let mut system = self.playbooks.builtin(self.client.settings.tools).to_owned();
        if !self.client.settings.tools {
            // A server that enforces a schema does not always show it to the model, and some ignore it.
            system += &format!("\n\n## The JSON schema of your answer\n\n{}", tools::answer_schema());
        }
        Ok(Conversation { partner: self.partner(), system, turns, recorded: 0, calls: 0, desk, next: Step::Draft })
    }

    /// The inner error says why waiting will bring no answer.
    async fn ask(
        &self,
        workbench: &dyn Workbench,
        conversation: &mut Conversation,
    ) -> Result<Result<Step, String>, Interrupted> {
        if conversation.calls == MOST_CALLS {
            return Ok(Err(format!("the model came to no conclusion in {MOST_CALLS} calls")));
        }
        if workbench.allowance().await?.is_spent() {
            return Ok(Err("the budget for model calls is spent".into()));
        }
        let playbooks = format!(" (playbooks: {})", self.playbooks.versions());
        workbench
            .note(&format!("Asking {}{}.", self.name(), if conversation.calls == 0 { &playbooks } else { "" }))
            .await?;
        let request = self.client.request(&conversation.system, &conversation.turns);
        let (reply, usage) = match self.client.send(&request).await {
            Ok(answered) => answered,
            Err(client::Failure::Unreachable { reason, rest }) if !self.falls_back() => {
                return Err(Interrupted(Box::new(Wait { reason, duration: rest })));
            }
            Err(client::Failure::Unreachable { reason, .. } | client::Failure::Rejected { reason }) => {
                return Ok(Err(reason));
            }
        };
        let calls = reply.calls.iter().map(|call| format!("\n{} {}", call.tool, call.arguments));
        let received = (reply.text.clone() + &calls.collect::<String>()).trim().to_owned();
        let exchange = Exchange { sent: conversation.unrecorded(), received, usage };
        conversation.recorded = conversation.turns.len();
        conversation.calls += 1;
        conversation.next = Step::Answer(reply);
        workbench.record(exchange, Some(conversation.to_json())).await?;
        Ok(Ok(conversation.next.clone()))
    }

    async fn use_answer(
        &self,
        workbench: &dyn Workbench,
        conversation: &mut Conversation,
        reply: Reply,
    ) -> Result<Step, Interrupted> {
        // An answer that is not whole stays out of the history: its tool calls could be neither run nor answered.
        let flaw = match reply.stop {
            Stop::Complete => return conversation.serve(workbench, reply).await,
            Stop::Refusal => return Ok(Step::Conclude(unsure(workbench, "The model declined to work on this dump."))),
            Stop::ContextFull => {
                let why = "The case does not fit into the model's context. Use a model with a larger one.";
                return Ok(Step::Conclude(unsure(workbench, why)));
            }
            Stop::Cut => format!("it was cut off at {} tokens (max_tokens)", self.client.settings.max_tokens),
            Stop::Broken => "it was empty, or its tool call could not be read".into(),
        };
        conversation.object(workbench, None, flaw).await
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
    async fn serve(&mut self, workbench: &dyn Workbench, reply: Reply) -> Result<Step, Interrupted> {
        self.turns.push(Turn::Model(reply.raw));
        let conclude = reply.calls.iter().position(|call| call.tool == tools::CONCLUDE);
        for (at, call) in reply.calls.iter().enumerate().filter(|(at, _)| Some(*at) != conclude) {
            let result = if conclude.is_some() || at >= MOST_LOOKUPS_AT_ONCE {
                Err(Failure::Mistake("not run: conclude stands alone, and only a few calls go at once".into()))
            } else {
                self.desk.look_up(workbench, &call.tool, &call.arguments).await
            };
            match result {
                Ok(text) => self.tell(Some(call.id.clone()), text, false),
                Err(Failure::Mistake(text)) => self.tell(Some(call.id.clone()), text, true),
                Err(Failure::Interrupted(interrupted)) => return Err(interrupted),
            }
        }
        let (call, given) = match conclude.map(|at| &reply.calls[at]) {
            Some(Call { id, arguments, .. }) => (Some(id.clone()), arguments.clone()),
            None if !reply.calls.is_empty() => return Ok(Step::Draft),
            None => match json_in(&reply.text) {
                Some(given) => (None, given),
                None => return self.object(workbench, None, "it was prose, not a conclusion".into()).await,
            },
        };
        match self.desk.conclusion(workbench, &given).await {
            Ok(conclusion @ Conclusion { verdict: Verdict::CodeFix { .. }, .. }) => {
                Ok(Step::Trial { conclusion, call })
            }
            Ok(conclusion) => Ok(Step::Conclude(conclusion)),
            Err(Failure::Mistake(flaw)) => self.object(workbench, call, flaw).await,
            Err(Failure::Interrupted(interrupted)) => Err(interrupted),
        }
    }

    async fn try_out(
        &mut self,
        workbench: &dyn Workbench,
        conclusion: Conclusion,
        call: Option<String>,
    ) -> Result<Step, Interrupted> {
        let Verdict::CodeFix { draft, .. } = &conclusion.verdict else { return Ok(Step::Conclude(conclusion)) };
        Ok(match self.desk.try_out(workbench, draft, Some(&conclusion.cause)).await? {
            Outcome::Held(_) => Step::Conclude(conclusion),
            Outcome::Ended(conclusion) => Step::Conclude(conclusion),
            Outcome::Again(feedback) => {
                self.tell(call, feedback, true);
                Step::Draft
            }
        })
    }

    /// Sends an answer back that cannot be used, which costs a round.
    async fn object(
        &mut self,
        workbench: &dyn Workbench,
        call: Option<String>,
        flaw: String,
    ) -> Result<Step, Interrupted> {
        workbench.note(&format!("The model's answer cannot be used: {}.", clipped(&flaw, 200))).await?;
        if let Some(conclusion) = self.desk.lose_round(workbench, flaw.clone(), None) {
            return Ok(Step::Conclude(conclusion));
        }
        let rounds = self.desk.rounds_left();
        self.tell(
            call,
            format!("Your answer cannot be used: {flaw}. Answer again, briefly and as asked. {rounds}"),
            true,
        );
        Ok(Step::Draft)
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

impl Step {
    fn name(&self) -> &'static str {
        match self {
            Self::Draft => "draft",
            Self::Answer(_) => "answer",
            Self::Trial { .. } => "trial",
            Self::Conclude(_) => "conclude",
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
