//! What a case's page knows. Every text in here may come from a dump, a source or a model, and is only shown as text.

use std::ops::RangeInclusive;

use cases::{Fence, Place};
use jiff::Timestamp;
use serde::Serialize;

use crate::{Instruction, QuestionKind};

/// What a case's page and its row in the inbox have in common.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Headline {
    pub id: String,
    pub key: String,
    /// The state's name, such as `awaiting_approval`.
    pub state: String,
    pub tone: Tone,
    /// The state in two or three words, such as "Fix ready".
    pub status: String,
    /// Whether the watcher has the next move.
    pub busy: bool,
    pub muted: bool,
    pub system: String,
    /// Unknown until the dump is analyzed.
    pub package: Option<String>,
    pub runtime_error: String,
    /// Where it dumped, such as `ZCL_A=>TOTAL, line 12`.
    pub place: String,
    pub count: u64,
    pub last_seen: Timestamp,
    /// When its open question closes.
    pub expires: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct CaseView {
    #[serde(flatten)]
    pub headline: Headline,
    /// What happened last, whether SAP was changed, and what to do next.
    pub message: String,
    /// Whether the message says why a move that was taken could not be carried out.
    pub is_move_refused: bool,
    pub paused: bool,
    /// Whether a move needs a named approver's code.
    pub needs_code: bool,
    pub cause: Option<String>,
    pub drafted_by: Option<String>,
    /// Whether the built-in rules are all there is to follow a note.
    pub has_rules_only: bool,
    /// For a data case: which row is missing from which table.
    pub data_action: Option<String>,
    /// Where the bad value came from.
    pub origin: Option<Place>,
    /// Other places with the same fault.
    pub similar: Vec<Place>,
    pub suggestion: Option<SuggestionView>,
    pub proposal: Option<ProposalView>,
    pub pull_request: Option<PullRequestView>,
    /// The new test. A case without a fix can have one too.
    pub test_source: Option<String>,
    /// The open question, if there is one.
    pub question: Option<QuestionView>,
    /// What the case takes now, and the token for it.
    pub instructions: Vec<Instruction>,
    pub instruction_token: String,
    pub progress: Option<Progress>,
    pub recovery: Option<Recovery>,
    pub dump: DumpView,
    pub cost: Cost,
    /// Oldest first, as is the timeline.
    pub writes: Vec<Write>,
    pub timeline: Vec<TimelineRow>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    #[default]
    Neutral,
    Asking,
    Good,
    Bad,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct ProposalView {
    /// The objects' names.
    pub target: String,
    /// Where the fix is written, which need not be where it dumped.
    pub system: String,
    /// Where Approve opens a pull request, in place of a write.
    pub repository: Option<String>,
    /// The request's number and description.
    pub transport: Option<String>,
    /// How the code behaves after the fix, in words.
    pub behaviour_change: String,
    pub observed: Option<BeforeAfter>,
    /// `proven`, `reproduced` or `checked`.
    pub evidence: String,
    /// The evidence in plain words, a sentence each.
    pub evidence_details: Vec<String>,
    pub test_results: Vec<BeforeAfter>,
    /// What the approver should look at twice.
    pub warnings: Vec<String>,
    /// Where the trial stopped a test.
    pub fences: Vec<Fence>,
    /// The fix without its test.
    #[serde(skip)]
    pub changes: Vec<FileDiff>,
    /// The SHA-256 that binds the proposal to the source it was made from and to the text it writes.
    pub binding: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct PullRequestView {
    pub number: u64,
    /// It is made from the configuration, and starts with `http`.
    pub url: String,
    /// `open`, `closed` or `merged`.
    pub status: &'static str,
}

/// A change that cannot be approved, since its question is open.
#[derive(Debug, Clone, Serialize)]
pub struct SuggestionView {
    pub question: String,
    pub behaviour_change: String,
    #[serde(skip)]
    pub changes: Vec<FileDiff>,
}

/// What a test or a call gave on the old code and with the fix.
#[derive(Debug, Clone, Serialize)]
pub struct BeforeAfter {
    pub subject: String,
    pub before: String,
    pub after: String,
}

/// Two versions of one text.
#[derive(Debug, Clone)]
pub struct FileDiff {
    /// Its abapGit name.
    pub file: String,
    pub old: String,
    pub new: String,
    /// The lines of `old` that hold the statement that dumped, counted from 1.
    pub failing: Option<RangeInclusive<usize>>,
}

/// What SAP had saved when the watcher stopped writing.
#[derive(Debug, Clone, Serialize)]
pub struct Recovery {
    #[serde(skip)]
    pub against_original: Vec<FileDiff>,
    #[serde(skip)]
    pub against_fix: Vec<FileDiff>,
}

#[derive(Debug, Clone, Serialize)]
pub struct QuestionView {
    pub kind: QuestionKind,
    pub token: String,
}

/// How far the approved fix has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Progress {
    Comparing,
    Writing,
    Verifying,
    Done,
    /// The rest are on the way through a pull request.
    Opening,
    InReview,
    AwaitingPull,
    Pulled,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct DumpView {
    pub short_text: Option<String>,
    /// The lines around the one that dumped.
    pub extract: Vec<ExtractLine>,
    /// Innermost first.
    pub stack: Vec<FrameView>,
    /// Names and values in the frame that stopped.
    pub variables: Vec<(String, String)>,
}

#[derive(Debug, Clone, Serialize)]
pub struct ExtractLine {
    pub number: usize,
    pub text: String,
    pub failing: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct FrameView {
    pub number: u32,
    pub name: String,
    pub line: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Cost {
    pub calls: u32,
    pub tokens: u64,
    pub dollars: f64,
}

/// One text that the watcher sent to SAP, with the hashes of what was there and of what it sent.
#[derive(Debug, Clone, Serialize)]
pub struct Write {
    pub at: Timestamp,
    pub is_restore: bool,
    pub file: String,
    pub before: String,
    pub after: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct TimelineRow {
    pub at: Timestamp,
    pub text: String,
}
