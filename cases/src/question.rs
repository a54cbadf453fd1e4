//! What a person is asked, and what becomes of the answer.

use abap::SourceHash;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{Actor, Case, Event, Secret};

#[derive(Debug, Clone)]
pub struct Question {
    pub kind: QuestionKind,
    /// Answers this question, and no other.
    pub token: Secret,
    /// The proposal it is about.
    pub binding: SourceHash,
    pub expires: Timestamp,
    /// Until the one reminder is out.
    pub remind_at: Option<Timestamp>,
    pub answer: Option<Decision>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum QuestionKind {
    /// Approve or Reject.
    Approval,
    /// Works or Still broken.
    Reclick,
}

/// The answer to a question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Approve,
    Reject,
    Works,
    Broken,
}

/// How a decision says which question it answers.
#[derive(Debug, Clone, Copy)]
pub enum Credential<'a> {
    /// The page or a push's button.
    Token(&'a str),
    /// Someone who can open the state folder. They may name the start of the binding that they saw.
    Command { binding: Option<&'a str> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    Counted,
    /// The same decision was made before. It changes nothing.
    Repeated,
    Closed,
    NeverAsked,
}

impl Question {
    pub(crate) fn new(kind: QuestionKind, binding: SourceHash, now: Timestamp, time: SignedDuration) -> Self {
        let remind_at = (kind == QuestionKind::Approval).then(|| now + time - time / 4);
        Self { kind, token: Secret::random(), binding, expires: now + time, remind_at, answer: None }
    }
}

impl QuestionKind {
    fn answered_by(decision: Decision) -> Self {
        match decision {
            Decision::Approve | Decision::Reject => Self::Approval,
            Decision::Works | Decision::Broken => Self::Reclick,
        }
    }
}

impl Decision {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Approve => "approve",
            Self::Reject => "reject",
            Self::Works => "works",
            Self::Broken => "broken",
        }
    }
}

impl Case {
    pub fn open_question(&self, now: Timestamp) -> Option<&Question> {
        self.questions.last().filter(|question| self.state.is_asking() && now < question.expires)
    }

    /// Counts a decision if it answers the open question. A rejection with a note asks for another fix.
    pub fn decide(
        &mut self,
        decision: Decision,
        note: Option<&str>,
        credential: Credential,
        by: Actor,
        now: Timestamp,
    ) -> Reply {
        let is_meant = |question: &Question| match credential {
            Credential::Token(token) => question.token.matches(token),
            Credential::Command { binding } => {
                binding.is_none_or(|start| !start.is_empty() && question.binding.as_str().starts_with(start))
            }
        };
        let kind = QuestionKind::answered_by(decision);
        let Some(at) = self.questions.iter().rposition(|question| question.kind == kind && is_meant(question)) else {
            return Reply::NeverAsked;
        };
        self.time_out_if_due(now);
        let is_latest = at + 1 == self.questions.len();
        let event = match (decision, note) {
            (Decision::Reject, Some(note)) => Event::SentBack { note: note.to_owned(), by },
            _ => Event::Decided { decision, by },
        };
        let is_superseded = self.questions[at + 1..].iter().any(|later| later.kind == QuestionKind::Approval);
        if self.questions[at].answer == Some(decision) && !is_superseded {
            Reply::Repeated
        } else if is_latest && self.on(event, now).is_ok() {
            Reply::Counted
        } else {
            Reply::Closed
        }
    }

    /// Closes a question whose time is up, and leaves any other case as it is.
    pub fn time_out_if_due(&mut self, now: Timestamp) {
        if self.state.is_asking() && self.open_question(now).is_none() {
            self.on(Event::TimedOut, now).expect("a question past its time can time out");
        }
    }

    /// Whether an approval has run out before anything was written.
    pub fn approval_has_lapsed(&self, now: Timestamp) -> bool {
        self.is_unwritten() && self.questions.last().is_none_or(|asked| asked.expires <= now)
    }
}
