//! What an engine makes of a dump.

use abap::{Edit, Object, SourceHash};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    pub conclusion: Conclusion,
    /// Who really drafted, which after a fall-back is not who was meant to.
    pub drafted_by: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Conclusion {
    /// Why it dumped, for an ABAP developer.
    pub cause: String,
    pub verdict: Verdict,
    /// Without a fix, a developer can still use a test that repeats the dump. The watcher runs it before showing it.
    pub reproduction: Option<Reproduction>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reproduction {
    pub target: Object,
    /// The test class that the briefing names.
    pub test: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    CodeFix { draft: Draft, behaviour_change: String },
    DataFix(MissingRow),
    AlreadyChanged,
    OutOfScope,
    Unsure,
}

/// A fix and its test, not yet checked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub target: Object,
    /// The hash of the sources that the edits were made against.
    pub base: SourceHash,
    pub edits: Vec<Edit>,
    /// The test class that the briefing names, to be appended to the test include. A CDS view has none.
    pub test: Option<String>,
}

/// A row that a program looked for in a database table and did not find.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MissingRow {
    pub table: String,
    pub key: Vec<KeyField>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KeyField {
    pub column: String,
    /// The variable of the stop frame that holds the value, so that the next dump's key can be read without an engine.
    pub variable: Option<String>,
    /// `None` if the dump does not show it.
    pub value: Option<String>,
}
