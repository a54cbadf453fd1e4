//! What a person is asked, and what becomes of the answer.

use abap::SourceHash;
use jiff::{SignedDuration, Timestamp};
use proposal_web::Decision;
use serde::{Deserialize, Serialize};

use super::{Actor, Case, Event, State};
use crate::Secret;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Question {
    pub ask: Ask,
    /// Answers this question, and no other.
    pub token: Secret,
    /// The proposal it is about.
    pub binding: SourceHash,
    pub expires: Timestamp,
    /// Until the one reminder is out.
    pub remind_at: Option<Timestamp>,
    pub answer: Option<Decision>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ask {
    Approval,
    Reclick,
}

/// How a decision says which question it answers.
#[derive(Debug, Clone, Copy)]
pub enum Voice<'a> {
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
    pub(super) fn new(ask: Ask, binding: SourceHash, now: Timestamp, time: SignedDuration) -> Self {
        let remind_at = (ask == Ask::Approval).then(|| now + time - time / 4);
        Self { ask, token: Secret::random(), binding, expires: now + time, remind_at, answer: None }
    }
}

impl Ask {
    fn answered_by(decision: Decision) -> Self {
        match decision {
            Decision::Approve | Decision::Reject => Self::Approval,
            Decision::Works | Decision::Broken => Self::Reclick,
        }
    }
}

impl Case {
    pub fn open_question(&self, now: Timestamp) -> Option<&Question> {
        let is_asking = matches!(self.state, State::AwaitingApproval | State::AwaitingReclick);
        self.questions.last().filter(|question| is_asking && now < question.expires)
    }

    /// Counts a decision if it answers the open question. A rejection with a note asks for another fix.
    pub fn decide(&mut self, decision: Decision, note: Option<&str>, voice: Voice, by: Actor, now: Timestamp) -> Reply {
        let is_meant = |question: &Question| match voice {
            Voice::Token(token) => question.token.matches(token),
            Voice::Command { binding } => question.binding.as_str().starts_with(binding.unwrap_or_default()),
        };
        let ask = Ask::answered_by(decision);
        let Some(at) = self.questions.iter().rposition(|question| question.ask == ask && is_meant(question)) else {
            return Reply::NeverAsked;
        };
        self.time_out_if_due(now);
        let is_latest = at + 1 == self.questions.len();
        let event = match (decision, note) {
            (Decision::Reject, Some(note)) => Event::SentBack { note: note.to_owned(), by },
            _ => Event::Decided { decision, by },
        };
        let is_superseded = self.questions[at + 1..].iter().any(|later| later.ask == Ask::Approval);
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
        if matches!(self.state, State::AwaitingApproval | State::AwaitingReclick) && self.open_question(now).is_none() {
            self.on(Event::TimedOut, now).expect("a question past its time can time out");
        }
    }

    /// Whether an approval has run out before anything was written.
    pub fn approval_has_lapsed(&self, now: Timestamp) -> bool {
        let is_unwritten =
            self.journal.as_ref().is_some_and(|journal| journal.aim == super::Aim::Fix && !journal.touched);
        self.state == State::Applying && is_unwritten && self.questions.last().is_none_or(|asked| asked.expires <= now)
    }
}
