//! A case: all dumps with the same error at the same place, and what became of them.
//!
//! Nothing here does any I/O. A case changes only through [`Case::on`], and the store saves the result together with
//! its timeline entries, pushes and audit entries in one transaction.

mod audit;
mod case;
mod change;
mod diagnosis;
mod instruction;
mod journal;
mod life;
mod news;
mod patch;
mod proposal;
mod pull_request;
mod question;
pub mod samples;
mod secret;
mod state;
#[cfg(test)]
mod tests;
pub mod text;

pub use audit::{Actor, AuditEntry};
pub use case::{Case, Delay, EarlierFix, Occurrence, test_class};
pub use change::{Change, ChangedObject, InvalidChange};
pub use diagnosis::{Diagnosis, KeyField, MissingData, MissingRow, Place, SourceRead, Suggestion, Verdict};
pub use instruction::{Instruction, Note};
pub use journal::{Aim, Journal, JournalEntry};
pub use life::{Event, IllegalMove};
pub use news::{News, Push};
pub use patch::signature_length;
pub use proposal::{Approved, Evidence, Fence, Observed, Proposal, TestResult, Transport, Verification};
pub use pull_request::{Branch, PullRequest, PullRequestStatus};
pub use question::{Credential, Decision, Question, QuestionKind, Reply};
pub use secret::Secret;
pub use state::{Standing, State, Step};
