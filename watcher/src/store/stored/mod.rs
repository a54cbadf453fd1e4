//! The stored form of a case and of a push: JSON of the types below, each named after the live type that it keeps.
//!
//! A change to a live type does not compile until it is made here too. It then needs a step in `migration.rs`, or the
//! tests that open older stores fail.

mod conversion;
mod dump;
mod record;

use abap::{Object, SourceHash, Sources};
use cases::{self as live, Secret};
use jiff::Timestamp;

pub use self::conversion::Stored;
use self::conversion::stored;
pub use self::dump::Dump;
pub use self::record::{AuditEntry, Exchange};

stored! {
    struct Case {
        id: String, key: Secret, instruction_token: Secret, system: String, signature: String, summary: Dump,
        count: u64, last_seen: Timestamp, dump: Occurrence, repeats: Vec<Occurrence>, settled_at: Option<Timestamp>,
        state: State, message: String, delay: Option<Delay>, waits_for: Option<(String, Object)>, is_muted: bool,
        is_done: bool, is_offer_asked: bool, notes: Vec<Note>, budget_since: Option<Timestamp>,
        diagnosis: Option<Diagnosis>, proposal: Option<Proposal>, questions: Vec<Question>, journal: Option<Journal>,
        earlier_fixes: Vec<EarlierFix>, is_move_refused: bool, branch: Option<Branch>,
        pull_request: Option<PullRequest>; news, audit
    }
    struct Occurrence { id: String, at: Timestamp }
    struct Delay { until: Timestamp, tries: u32, faults: u32 }
    struct Note { text: String, rejected: Option<String> }
    struct Question {
        kind: QuestionKind, token: Secret, binding: SourceHash, expires: Timestamp, remind_at: Option<Timestamp>,
        answer: Option<Decision>
    }
    struct Journal { aim: Aim, touched: bool, activated: bool, entries: Vec<JournalEntry> }
    struct JournalEntry { passed_before: Vec<String>, found: Option<Sources> }
    struct EarlierFix { proposal: Proposal, diagnosis: Option<Diagnosis> }
    struct Branch { number: u32, start: String, base: String, texts: Vec<(String, SourceHash)> }
    struct PullRequest {
        number: u64, url: String, branch: String, status: PullRequestStatus, proposal: Proposal,
        diagnosis: Option<Diagnosis>, since: Timestamp, look_at: Timestamp, failed_looks: u32
    }

    struct Diagnosis {
        verdict: Verdict, cause: String, drafted_by: String, sources: Vec<SourceRead>, missing: Vec<MissingData>,
        reproducing_test: Option<String>, origin: Option<Place>, similar: Vec<Place>, suggestion: Option<Suggestion>
    }
    struct SourceRead { system: String, object: Object, hash: SourceHash }
    struct MissingData { row: MissingRow, is_personal: bool }
    struct MissingRow { table: String, key: Vec<KeyField> }
    struct KeyField { column: String, variable: Option<String>, value: Option<String> }
    struct Place { object: String, procedure: Option<String>, line: u32, statement: String, last_change: Option<String> }
    struct Suggestion { change: Vec<ChangedObject>, behaviour_change: String, question: String }

    struct Proposal {
        system: String, change: Vec<ChangedObject>, transport: Option<Transport>, test_source: Option<String>,
        verification: Verification, behaviour_change: String, evidence: Evidence, evidence_details: Vec<String>,
        warnings: Vec<String>, test_results: Vec<TestResult>, observed: Option<Observed>, fences: Vec<Fence>,
        repository: Option<String>
    }
    struct ChangedObject { object: Object, original: Sources, intended: Sources, tests: Vec<String> }
    struct Transport { number: String, owner: String, description: String }
    struct TestResult { name: String, before: String, after: String }
    struct Observed { input: String, before: String, after: String }
    struct Fence { object: String, procedure: String, statement: String, effect: String }

    struct Push { title: String, text: String, case_id: Option<String>, token: Option<Secret>, is_urgent: bool }
}

stored! {
    enum State {
        Queued, Analyzing, Diagnosed, AwaitingApproval, Applying, AwaitingReclick, Fixed, Unconfirmed, Restored,
        Rejected, Expired, Stale, Failed, RecoveryRequired, PullRequestOpen, PullRequestClosed, PullRequestMerged
    }
    enum PullRequestStatus { Open, Closed, Merged }
    enum Aim { Fix, PullRequest, Restore(reason: String), Undo(before: State) }
    enum QuestionKind { Approval, Reclick }
    enum Decision { Approve, Reject, Works, Broken }
    enum Verdict { CodeFix, DataFix, AlreadyChanged, OutOfScope, Unsure }
    enum Evidence { Proven, Reproduced, Checked }
    enum Verification { InPlace, FromOutside, Reclick }
}

impl Stored<cases::Change> for Vec<ChangedObject> {
    fn of(live: &cases::Change) -> Self {
        live.parts().iter().map(Stored::of).collect()
    }
    fn live(self) -> Option<cases::Change> {
        cases::Change::new(self.live()?).ok()
    }
}
