//! A fix that passed the checks and the trial, bound to the source it was made from.

use abap::{Include, Object, SourceHash, Sources};
use adt::Transport;
use engines::Evidence;
use proposal_web::Decision;
use serde::{Deserialize, Serialize};
use similar::TextDiff;

use super::{Ask, Case};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    /// Where the fix is written.
    pub system: String,
    pub target: Object,
    /// The request that records it. A local object has none.
    pub transport: Option<Transport>,
    /// Every include as it was read.
    pub original: Sources,
    /// Every include as it is to be. A class gets the new test too.
    pub intended: Sources,
    pub test_source: Option<String>,
    pub behaviour_change: String,
    pub evidence: Evidence,
    /// The evidence in plain words, a sentence each.
    pub evidence_details: Vec<String>,
    pub warnings: Vec<String>,
    /// The tests that must run and pass in place, each as `CLASS=>METHOD`.
    pub tests: Vec<String>,
    pub test_results: Vec<TestResult>,
    pub observed: Option<Observed>,
}

/// How one test fared in the trial, in a few words each.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub before: String,
    pub after: String,
}

/// What the trial saw the code do with the input that dumped.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Observed {
    /// The test's ABAP statements up to its call, one to a line.
    pub input: String,
    pub before: String,
    pub after: String,
}

/// A proposal that a person approved exactly as it stands. Writing to a target takes one of these.
#[derive(Clone, Copy)]
pub struct Approved<'a>(&'a Proposal);

impl Proposal {
    /// One hash over the system, the target, all that it holds, all that would be written or run, and the transport request.
    pub fn binding(&self) -> SourceHash {
        let Self { system, target, original, intended, .. } = self;
        let (name, request) = (target.file_name(Include::Main), self.request().unwrap_or_default());
        let test = SourceHash::of(self.test_source.as_deref().unwrap_or_default());
        SourceHash::of(&format!("{system}\n{name}\n{}\n{}\n{test}\n{request}\n", original.hash(), intended.hash()))
    }

    pub fn request(&self) -> Option<&str> {
        self.transport.as_ref().map(|request| request.number.as_str())
    }

    /// The fix without its test.
    pub fn diff(&self) -> String {
        let mut fixed = self.intended.clone();
        fixed.set(Include::TestClasses, self.original.get(Include::TestClasses).clone());
        Self::diff_between(&self.target, &self.original, &fixed)
    }

    pub fn diff_between(object: &Object, old: &Sources, new: &Sources) -> String {
        let of_include = |include| {
            let (old, new) = (format!("{}\n", old.get(include)), format!("{}\n", new.get(include)));
            let name = object.file_name(include);
            TextDiff::from_lines(&old, &new)
                .unified_diff()
                .header(&format!("a/{name}"), &format!("b/{name}"))
                .to_string()
        };
        old.differences(new).into_iter().map(of_include).collect()
    }

    /// The whole text of the include that the fix changes, or of the first one if it changes several.
    pub fn fixed_source(&self) -> &str {
        let include = self.original.differences(&self.intended).first().copied().unwrap_or(Include::Main);
        self.intended.get(include).as_str()
    }

    /// How `found` differs from the original, and how it differs from the fix.
    pub fn compare(&self, found: &Sources) -> (String, String) {
        let diff = |known| Self::diff_between(&self.target, known, found);
        (diff(&self.original), diff(&self.intended))
    }
}

impl<'a> Approved<'a> {
    pub fn proposal(self) -> &'a Proposal {
        self.0
    }
}

impl Case {
    pub fn approved(&self) -> Option<Approved<'_>> {
        let proposal = self.proposal.as_ref()?;
        let approval = self.questions.iter().rfind(|question| question.ask == Ask::Approval)?;
        (approval.answer == Some(Decision::Approve) && approval.binding == proposal.binding())
            .then_some(Approved(proposal))
    }
}
