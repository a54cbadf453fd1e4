//! What a trial tells an engine. Every value in it that was read at run time has passed the gate for values.

use std::fmt;

use abap::Object;
pub use cases::Evidence;
use serde::{Deserialize, Serialize};

use crate::Interrupted;

#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    pub outcome: Result<Evidence, Objection>,
    /// Each method of the new test in its last run: on the fixed code, if it came that far.
    pub methods: Vec<MethodRun>,
    /// The existing tests that fail on today's code and pass with the fix, each as `CLASS=>METHOD`.
    pub mended_tests: Vec<String>,
    /// The tests, existing or new, that take an input through the statement that dumped, with one result before and
    /// after the fix.
    pub agreeing_tests: Vec<String>,
}

/// What came of one test method. An error that cannot be caught ends its whole class, and counts for each method.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MethodRun {
    pub name: String,
    pub ending: Ending,
    pub observed: Vec<StatedValue>,
    /// Whether it came to the statement that dumped, or to the one that the fix made of it.
    pub reached_statement: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Passed,
    /// An assertion failed, or the method did not run.
    Failed(String),
    /// With the dump's error, at the dump's place.
    LikeTheDump,
    OtherError(String),
    /// A double can take the test past it, and so raise the evidence.
    Fenced(FencedStatement),
}

/// Why a draft is no proposal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Objection {
    /// An object's source is no longer the one that the draft was made against.
    SourceChanged,
    /// The draft was not run at all.
    Screened(Vec<String>),
    Syntax(Vec<String>),
    PassesWithoutFix,
    /// On the old code the new test fails, but not with the dump's error at the dump's place.
    FailsDifferently(String),
    /// A test that was tried alone met this fence before the place of the dump. A draft is then only `Checked`.
    Fenced(FencedStatement),
    /// On the fixed code the new test still fails. `actual` is the value that a failed assertion saw.
    StillFails {
        failure: String,
        actual: Option<String>,
    },
    BreaksTests(Vec<String>),
    /// The nearby test does not show that the fixed code still does its job, for this reason.
    Nearby(String),
    /// The fix edits the procedure whose deliberate stop is the dump, and no trial shows that it still stops.
    NoLongerStops(String),
    /// What ATC or one of the user's checks finds in the fixed code and not in the old.
    NewFindings(Vec<String>),
}

/// Why work on a draft ends early. An objection is a trial's result, and an error is none.
#[derive(Debug)]
pub enum Setback<E = Interrupted> {
    Objection(Objection),
    Error(E),
}

/// The place at which a trial ended a test, because the next statement may have had an effect.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FencedStatement {
    pub object: Object,
    pub procedure: String,
    pub statement: String,
    /// Such as `a database write`.
    pub effect: String,
}

/// A value that a test states itself, in the `msg` of an assertion that fails. SAP's own wording of a failed assertion
/// differs by release, type and the user's number format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatedValue {
    pub name: String,
    pub value: String,
}

impl StatedValue {
    /// The ABAP for `msg` that states what `expression` holds. `name` has no blanks. To state several values, give each
    /// assertion `quit = 0`, or put them into one text.
    pub fn message(name: &str, expression: &str) -> String {
        format!("|observed {name} = [{{ {expression} }}]|")
    }

    /// Finds that message in a text of SAP's.
    pub fn read(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once("observed ")?.1.split_once(" = [")?;
        let value = rest.rsplit_once(']')?.0;
        (!name.contains(' ')).then(|| Self { name: name.into(), value: value.into() })
    }
}

impl Trial {
    /// The fences that the new test met.
    pub fn fences(&self) -> impl Iterator<Item = &FencedStatement> {
        self.methods.iter().filter_map(|method| match &method.ending {
            Ending::Fenced(fence) => Some(fence),
            _ => None,
        })
    }
}

impl<E> Setback<E> {
    pub fn into_objection(self) -> Result<Objection, E> {
        match self {
            Self::Objection(objection) => Ok(objection),
            Self::Error(error) => Err(error),
        }
    }

    /// For work whose objection is of no interest.
    pub fn passed_over<T>(result: Result<T, Self>) -> Result<Option<T>, E> {
        result.map(Some).or_else(|setback| setback.into_objection().map(|_| None))
    }
}

impl<E> From<Objection> for Setback<E> {
    fn from(objection: Objection) -> Self {
        Self::Objection(objection)
    }
}

impl From<Interrupted> for Setback {
    fn from(error: Interrupted) -> Self {
        Self::Error(error)
    }
}

impl From<Result<Evidence, Objection>> for Trial {
    fn from(outcome: Result<Evidence, Objection>) -> Self {
        Self { outcome, methods: Vec::new(), mended_tests: Vec::new(), agreeing_tests: Vec::new() }
    }
}

impl fmt::Display for FencedStatement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { object, procedure, statement, effect } = self;
        write!(f, "the fence before {effect} in {procedure} of {object}, `{statement}`")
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
            Self::Fenced(fence) => write!(f, "its test ends before the place of the dump, at {fence}"),
            Self::Nearby(why) => write!(f, "the fixed code may no longer do its job: {why}"),
            Self::NoLongerStops(why) => write!(f, "nothing shows that it still stops a bad input: {why}"),
            Self::StillFails { failure, .. } => write!(f, "its test still fails with the fix: {failure}"),
            Self::BreaksTests(tests) => write!(f, "it breaks tests that passed before: {}", tests.join("; ")),
            Self::NewFindings(findings) => write!(f, "checks find new faults in it: {}", findings.join("; ")),
        }
    }
}
