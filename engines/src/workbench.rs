//! An engine's only door to the system.

use std::fmt;
use std::time::Duration;

use abap::dump::Dump;
use abap::{Object, Source, Sources};
use serde::{Deserialize, Serialize};

use crate::{Allowance, Draft, Exchange};

#[async_trait::async_trait]
pub trait Workbench: Send + Sync {
    fn briefing(&self) -> &Briefing;

    /// What approvers wrote when they turned earlier fixes for this dump down, oldest first.
    fn rejections(&self) -> &[String] {
        &[]
    }

    /// The active source, or `None` if there is no such object.
    async fn read_source(&self, object: &Object) -> Result<Option<Sources>, Interrupted>;

    /// Objects by name. `*` stands for any text.
    async fn search(&self, pattern: &str) -> Result<Vec<Hit>, Interrupted>;

    async fn where_used(&self, object: &Object) -> Result<Vec<Hit>, Interrupted>;

    /// The latest revisions of the main source, newest first.
    async fn revisions(&self, object: &Object) -> Result<Vec<Revision>, Interrupted>;

    /// Screens a draft and tries it on a copy. The target does not change.
    async fn try_repair(&self, draft: &Draft) -> Result<Trial, Interrupted>;

    /// What the engine last saved for this dump.
    async fn checkpoint(&self) -> Result<Option<String>, Interrupted>;

    /// Once this returns, `state` survives a crash. `step` names what the engine does next.
    async fn save_checkpoint(&self, step: &str, state: String) -> Result<(), Interrupted>;

    /// What the case may still spend. Ask before each model call.
    async fn allowance(&self) -> Result<Allowance, Interrupted>;

    /// Adds to the case's transcript and spending. A `checkpoint` is saved in the same transaction, so that an answer
    /// is never booked without being kept, nor kept without being booked.
    async fn record(&self, exchange: Exchange, checkpoint: Option<String>) -> Result<(), Interrupted>;

    /// Tells whoever follows the case what is going on, in one sentence.
    async fn note(&self, text: &str) -> Result<(), Interrupted>;
}

/// The workbench could not serve a call. The engine passes this on, and the watcher decides whether to try again.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Interrupted(pub Box<dyn std::error::Error + Send + Sync>);

/// Inside an [`Interrupted`], asks the watcher to let the case rest and to call the engine again afterwards.
#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct Wait {
    pub reason: String,
    pub duration: Duration,
}

#[derive(Debug, Clone)]
pub struct Briefing {
    /// The dump, with personal values replaced by stand-ins.
    pub dump: Dump,
    /// The objects in allowed packages that the dump points at, likeliest first.
    pub suspects: Vec<Suspect>,
    /// The name that the new test class must have.
    pub test_class: String,
}

#[derive(Debug, Clone)]
pub struct Suspect {
    pub object: Object,
    pub changed_since_dump: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Hit {
    pub name: String,
    /// SAP's type, such as `CLAS/OC`.
    pub kind: String,
    pub package: Option<String>,
    /// Set if its source can be read.
    pub object: Option<Object>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Revision {
    pub id: String,
    pub source: Source,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Trial {
    Held(Evidence),
    Refused(Objection),
}

/// How well a fix is proven before anyone approves it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    /// On a copy, the new test dumped like the original, and passed once the fix was in.
    Proven,
    /// The new test dumped against the real target, and the fix passed the syntax check.
    Reproduced,
    /// The fix passed the syntax check. No test could or might run.
    Checked,
}

/// Why a draft is no proposal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Objection {
    /// The target's source is no longer the one that the draft was made against.
    SourceChanged,
    /// The draft was not run at all.
    Screened(Vec<String>),
    Syntax(Vec<String>),
    PassesWithoutFix,
    /// On the old code the new test fails, but not with the dump's error at the dump's place.
    FailsDifferently(String),
    /// On the fixed code the new test still fails. `actual` is the value that a failed assertion saw.
    StillFails {
        failure: String,
        actual: Option<String>,
    },
    BreaksTests(Vec<String>),
    /// What ATC or one of the user's checks finds in the fixed code and not in the old.
    NewFindings(Vec<String>),
}

impl Evidence {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::Reproduced => "reproduced",
            Self::Checked => "checked",
        }
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SourceChanged => write!(f, "the source changed after it was read"),
            Self::Screened(reasons) => write!(f, "it was refused before it ran: {}", reasons.join("; ")),
            Self::Syntax(errors) => write!(f, "it has syntax errors: {}", errors.join("; ")),
            Self::PassesWithoutFix => write!(f, "its test passes without the fix, so it does not reproduce the dump"),
            Self::FailsDifferently(how) => write!(f, "its test does not fail the way the dump did: {how}"),
            Self::StillFails { failure, .. } => write!(f, "its test still fails with the fix: {failure}"),
            Self::BreaksTests(tests) => write!(f, "it breaks tests that passed before: {}", tests.join("; ")),
            Self::NewFindings(findings) => write!(f, "checks find new faults in it: {}", findings.join("; ")),
        }
    }
}
