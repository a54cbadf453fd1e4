//! What the page knows of a case, and the trait through which it asks.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The page's only way to the cases.
#[async_trait::async_trait]
pub trait Cases: Send + Sync + 'static {
    /// The case behind a link. `None` stands for an unknown case and for a wrong key alike.
    async fn view(&self, id: &str, key: &str) -> Result<Option<CaseView>, Unavailable>;

    /// Records a decision durably and returns at once; the work that follows from it runs elsewhere.
    async fn decide(&self, id: &str, token: &str, decision: Decision) -> Result<Answer, Unavailable>;
}

/// The cases could not be reached. Nothing was decided.
#[derive(Debug)]
pub struct Unavailable;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Approve,
    Reject,
    Works,
    Broken,
}

/// What came of a decision. `key` opens the case's page, and `message` is a sentence for the person.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    /// It counts. This is also the answer to the same decision made again, which changes nothing.
    Recorded { key: String, message: String },
    /// The token is the case's, but the question is closed: expired, or decided otherwise.
    Closed { key: String, message: String },
    /// No such case, or not its token.
    Unknown,
}

/// Every text in here may come from a dump, a source or a model, and is only ever shown as text.
#[derive(Debug, Clone, Serialize)]
pub struct CaseView {
    pub id: String,
    /// The state's name, such as `awaiting_approval`.
    pub state: String,
    pub tone: Tone,
    /// The state in two or three words, such as "Waiting for you".
    pub status: String,
    /// What happened last, whether SAP was changed, and what to do next.
    pub message: String,
    /// Whether the watcher is working on the case, so that the page should reload by itself.
    pub busy: bool,
    pub system: String,
    pub runtime_error: String,
    /// Where it dumped, such as `ZCL_A=>TOTAL, line 12`.
    pub place: String,
    pub count: u64,
    pub last_seen: Timestamp,
    pub cause: Option<String>,
    pub drafted_by: Option<String>,
    /// For a data case: which row is missing from which table.
    pub data_action: Option<String>,
    pub proposal: Option<ProposalView>,
    /// The open question, if there is one.
    pub question: Option<Question>,
    /// Oldest first.
    pub timeline: Vec<TimelineEntry>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Neutral,
    Asking,
    Good,
    Bad,
}

#[derive(Debug, Clone, Serialize)]
pub struct ProposalView {
    pub target: String,
    /// Where the fix is written, which need not be where it dumped.
    pub system: String,
    /// The request's number and description.
    pub transport: Option<String>,
    /// How the code behaves after the fix, in words.
    pub behaviour_change: String,
    /// `proven`, `reproduced` or `checked`.
    pub evidence: String,
    /// The evidence in plain words, a sentence each.
    pub evidence_details: Vec<String>,
    /// What the approver should look at twice.
    pub warnings: Vec<String>,
    /// A unified diff of the fix, possibly over several files.
    pub diff: String,
    pub test_source: Option<String>,
    /// The SHA-256 that binds the proposal to the source it was made from and to the text it writes.
    pub binding: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct Question {
    pub kind: QuestionKind,
    pub token: String,
    pub expires: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum QuestionKind {
    /// Approve or Reject.
    Approval,
    /// Works or Still broken.
    Reclick,
}

#[derive(Debug, Clone, Serialize)]
pub struct TimelineEntry {
    pub at: Timestamp,
    pub text: String,
}
