//! The trait through which the page reaches the cases, and what goes through it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{CaseView, InboxView};

/// Wherever a key is asked for, `None` stands for an unknown case and for a wrong key alike.
#[async_trait::async_trait]
pub trait Cases: Send + Sync + 'static {
    async fn view(&self, id: &str, key: &str) -> Result<Option<CaseView>, Unavailable>;

    /// The proposal as a patch.
    async fn patch(&self, id: &str, key: &str) -> Result<Option<String>, Unavailable>;

    /// A text that one of this case's writes replaced or put in.
    async fn version(&self, id: &str, key: &str, hash: &str) -> Result<Option<Version>, Unavailable>;

    /// Records a move durably and returns at once; the work that follows from it runs elsewhere.
    async fn act(&self, id: &str, action: Action, form: &Form) -> Result<Answer, Unavailable>;

    /// `page` counts from 0.
    async fn inbox(&self, key: &str, page: u16) -> Result<Option<InboxView>, Unavailable>;

    /// The form's token is the inbox's key.
    async fn set_paused(&self, is_paused: bool, form: &Form) -> Result<Answer, Unavailable>;
}

/// The cases could not be reached. Nothing was decided.
#[derive(Debug)]
pub struct Unavailable;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(untagged)]
pub enum Action {
    Decide(Decision),
    Instruct(Instruction),
}

/// The answer to a question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Approve,
    Reject,
    Works,
    Broken,
}

/// What a person can ask for without having been asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Instruction {
    Undo,
    /// Leave the object as it is, after sorting it out by hand.
    Keep,
    /// Offer the expired proposal again.
    Offer,
    /// Analyze the dump again.
    Retry,
    Mute,
    Unmute,
}

/// The body of a POST. A push's button sends only the token.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Form {
    pub token: String,
    /// Leads a form whose token is spent back to its page.
    pub key: String,
    pub note: String,
    /// From a named approver's app.
    pub code: String,
}

/// In characters.
pub const LONGEST_NOTE: usize = 1000;

/// What came of a move. `key` opens the page, and `message` is a sentence for the person.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    /// It counts. This is also the answer to the same decision made again, which changes nothing.
    Recorded { key: String, message: String },
    /// The sender knows the case, but it has moved on: expired, or decided otherwise.
    Closed { key: String, message: String },
    /// It would count with a good code.
    Refused { key: String, refusal: CodeRefusal },
    /// No such case, or not its token.
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CodeRefusal {
    Missing,
    Wrong,
    Used,
    /// After too many wrong ones, no code is looked at.
    Locked {
        until: Timestamp,
    },
}

#[derive(Debug, Clone)]
pub struct Version {
    /// Its abapGit name.
    pub file: String,
    pub text: String,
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

impl Instruction {
    pub const ALL: [Self; 6] = [Self::Offer, Self::Retry, Self::Undo, Self::Keep, Self::Unmute, Self::Mute];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Undo => "undo",
            Self::Keep => "keep",
            Self::Offer => "offer",
            Self::Retry => "retry",
            Self::Mute => "mute",
            Self::Unmute => "unmute",
        }
    }
}

impl Form {
    pub fn note(&self) -> Option<&str> {
        Some(self.note.trim()).filter(|note| !note.is_empty())
    }
}
