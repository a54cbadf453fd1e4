//! A fix that passed the checks and the trial, bound to the source it was made from.

use abap::{Include, SourceHash};
use serde::{Deserialize, Serialize};

use crate::{Case, Change, ChangedObject, Decision, QuestionKind};

#[derive(Debug, Clone, PartialEq)]
pub struct Proposal {
    /// Where the fix is written.
    pub system: String,
    /// If set, Approve opens a pull request in the repository with this address, and writes nothing in SAP.
    pub repository: Option<String>,
    pub change: Change,
    /// The one request that records it. Local objects need none.
    pub transport: Option<Transport>,
    pub test_source: Option<String>,
    pub verification: Verification,
    pub behaviour_change: String,
    pub evidence: Evidence,
    /// The evidence in plain words, a sentence each.
    pub evidence_details: Vec<String>,
    pub warnings: Vec<String>,
    pub test_results: Vec<TestResult>,
    pub observed: Option<Observed>,
    pub fences: Vec<Fence>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Transport {
    pub number: String,
    pub owner: String,
    pub description: String,
}

/// What shows that the fix works once it is in SAP, besides the objects' own tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verification {
    /// The new test is written with the fix, and stays.
    InPlace,
    /// The new test calls the fixed code from the trial class. Its methods are the `tests` of the first object.
    FromOutside,
    /// A person does again what caused the dump.
    Reclick,
}

/// How well a fix is proven before anyone approves it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    /// On a copy, the new test dumped like the original, and passed once the fix was in.
    Proven,
    /// The new test dumped like the original. With the fix it could not run, or not to its end.
    Reproduced,
    /// The fix passed the syntax check. No test could reach the place of the dump.
    Checked,
}

/// How one test fared in the trial, in a few words each.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct TestResult {
    pub name: String,
    pub before: String,
    pub after: String,
}

/// What the trial saw the code do with the input that dumped.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Observed {
    /// The test's ABAP statements up to its call, one to a line.
    pub input: String,
    pub before: String,
    pub after: String,
}

/// A statement in front of which the trial stopped a test, since it might have had an effect.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Fence {
    /// The object's name.
    pub object: String,
    pub procedure: String,
    pub statement: String,
    /// What the statement might have done, such as "a database write".
    pub effect: String,
}

/// A proposal that a person approved exactly as it stands. Writing to its objects takes one of these.
#[derive(Clone, Copy)]
pub struct Approved<'a>(&'a Proposal);

impl Proposal {
    /// One hash over the system, each object with all that it holds and would hold, the test, and the request or
    /// the repository.
    pub fn binding(&self) -> SourceHash {
        let of_part = |ChangedObject { object, original, intended, .. }: &ChangedObject| {
            format!("{}\n{}\n{}\n", object.file_name(Include::Main), original.hash(), intended.hash())
        };
        let parts: String = self.change.parts().iter().map(of_part).collect();
        let test = SourceHash::of(self.test_source.as_deref().unwrap_or_default());
        let way = self.repository.as_deref().or(self.request()).unwrap_or_default();
        SourceHash::of(&format!("{}\n{parts}{test}\n{way}\n", self.system))
    }

    /// Whether the watcher itself writes it to SAP, and so can take it out again.
    pub fn is_written(&self) -> bool {
        self.repository.is_none()
    }

    pub fn request(&self) -> Option<&str> {
        self.transport.as_ref().map(|request| request.number.as_str())
    }
}

impl Evidence {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::Reproduced => "reproduced",
            Self::Checked => "checked",
        }
    }

    /// Fits after "the fix".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Proven => "is proven by a test",
            Self::Reproduced => "has a test that reproduces the dump",
            Self::Checked => "is syntax-checked only",
        }
    }
}

impl<'a> Approved<'a> {
    pub fn proposal(self) -> &'a Proposal {
        self.0
    }
}

impl Case {
    /// Only the latest approval lets a fix in. Any earlier one lets its own fix be taken out again.
    pub fn approved(&self) -> Option<Approved<'_>> {
        let (proposal, counting) = (self.proposal.as_ref()?, if self.is_restoring() { usize::MAX } else { 1 });
        let approvals = self.questions.iter().rev().filter(|question| question.kind == QuestionKind::Approval);
        let mut approved = approvals.take(counting).filter(|question| question.answer == Some(Decision::Approve));
        approved.any(|question| question.binding == proposal.binding()).then_some(Approved(proposal))
    }
}
