//! What an engine makes of a dump.

use std::fmt;

use abap::{Edit, Object, SourceHash};
pub use cases::{KeyField, MissingRow};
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
    /// The object whose tests it joins, and whose private parts it may use as a friend.
    pub target: Object,
    /// The test class that the briefing names. It need assert nothing.
    pub test: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    CodeFix {
        draft: Draft,
        behaviour_change: String,
    },
    /// A repair that is shown with its diff and has no Approve, since the evidence does not decide `question`.
    Suggestion {
        draft: Draft,
        behaviour_change: String,
        question: String,
    },
    DataFix(MissingRow),
    AlreadyChanged,
    OutOfScope,
    Unsure,
}

/// A fix and its tests, not yet checked.
///
/// Each test is a whole test class with the name that the briefing gives, and any doubles that it needs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// The first object that changes. The test joins its tests.
    pub target: ObjectEdits,
    /// The other objects that change, up to [`Draft::MOST_OBJECTS`] in all.
    pub others: Vec<ObjectEdits>,
    /// Repeats the dump, and asserts what the fixed code gives. A CDS view has none.
    pub test: Option<String>,
    /// Why the value that `test` expects is right. A draft with a test and no such source is only a suggestion.
    pub expected_from: Option<ExpectedFrom>,
    /// Takes an input that does not dump through the statement that dumped. Old and new code must agree on it: it
    /// passes on both, or states the same [`StatedValue`](crate::StatedValue) values on both. Methods that dump on the
    /// old code do not count. It does not stay in SAP.
    pub nearby_test: Option<String>,
    /// Needed if the dump is a deliberate stop and the fix edits that procedure: an input that is really bad, at which
    /// the fixed code must still stop. It need assert nothing, and does not stay in SAP.
    pub bad_input_test: Option<String>,
}

/// What a fix changes in one object, in any include but the tests.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ObjectEdits {
    pub object: Object,
    /// The hash of the sources that the edits were made against.
    pub base: SourceHash,
    pub edits: Vec<Edit>,
}

/// The source of an expected value. Each text names it for the approver, such as `LTC_PRICE=>EMPTY_ORDER expects 0`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExpectedFrom {
    ExistingTest(String),
    /// A declared default, exception, table key or type.
    Declaration(String),
    SiblingBranch(String),
    Documentation(String),
    PreviousVersion(String),
    StatedReason(String),
    /// The note with which a person answered a suggestion.
    Person(String),
}

impl Draft {
    pub const MOST_OBJECTS: usize = cases::Change::MOST_OBJECTS;

    /// A fix of one object, with one test at most.
    pub fn new(object: Object, base: SourceHash, edits: Vec<Edit>, test: Option<String>) -> Self {
        let target = ObjectEdits { object, base, edits };
        Self { target, others: Vec::new(), test, expected_from: None, nearby_test: None, bad_input_test: None }
    }

    /// The target, then the others.
    pub fn objects(&self) -> impl Iterator<Item = &ObjectEdits> {
        [&self.target].into_iter().chain(&self.others)
    }
}

impl fmt::Display for ExpectedFrom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (source, which) = match self {
            Self::ExistingTest(which) => ("an existing test", which),
            Self::Declaration(which) => ("a declaration", which),
            Self::SiblingBranch(which) => ("the code beside it", which),
            Self::Documentation(which) => ("the documentation", which),
            Self::PreviousVersion(which) => ("the previous version", which),
            Self::StatedReason(which) => ("the drafter's reasoning", which),
            Self::Person(which) => ("a person's note", which),
        };
        write!(f, "{source}: {}", which.trim_end_matches('.'))
    }
}
