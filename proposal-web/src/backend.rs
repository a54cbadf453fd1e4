//! The trait through which the page reaches the cases, and what goes through it.

use jiff::Timestamp;
use serde::Deserialize;

use crate::{CaseView, Decision, Filter, InboxView, Instruction};

/// Wherever a key is asked for, `None` stands for an unknown case and for a wrong key alike.
#[async_trait::async_trait]
pub trait Backend: Send + Sync + 'static {
    async fn view(&self, id: &str, key: &str) -> Result<Option<CaseView>, Unavailable>;

    /// The proposal, or else the suggestion, as a patch for the root of an abapGit repository.
    async fn patch(&self, id: &str, key: &str) -> Result<Option<String>, Unavailable>;

    /// A text that one of this case's writes replaced or put in.
    async fn version(&self, id: &str, key: &str, hash: &str) -> Result<Option<VersionView>, Unavailable>;

    /// Records a move durably and returns at once; the work that follows from it runs elsewhere.
    async fn act(&self, id: &str, action: Action, form: &Form) -> Result<Answer, Unavailable>;

    /// `page` counts from 0.
    async fn inbox(&self, key: &str, filter: &Filter, page: u16) -> Result<Option<InboxView>, Unavailable>;

    /// The inbox's key, for the [`InboxView::pass`] that belongs to it.
    async fn inbox_key(&self, pass: &str) -> Result<Option<String>, Unavailable>;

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

/// The body of a POST. A push's button sends only the token.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Form {
    pub token: String,
    /// Leads a form whose token is spent back to its page.
    pub key: String,
    pub note: String,
    /// Asks for another try, also with an empty note.
    pub again: bool,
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
    /// It would count, if another case did not hold one of the objects.
    Blocked { key: String, message: String },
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
pub struct VersionView {
    /// Its abapGit name.
    pub file: String,
    /// Whether it is the text with the fix, and not the original.
    pub has_fix: bool,
    pub text: String,
}

impl Form {
    /// A rejection with a note, even an empty one, asks for another try.
    pub fn note(&self) -> Option<&str> {
        Some(self.note.trim()).filter(|note| self.again || !note.is_empty())
    }
}
