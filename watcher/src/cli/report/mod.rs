//! Cases and dumps as commands print them. Scripts rely on the JSON, so fields are only ever added.

mod dump;
mod patch;
mod text;

use anyhow::Result;
use cases::{Case, Diagnosis, Observed, Proposal, State, TestResult, Verdict};
use engines::{Exchange, Usage};
use jiff::Timestamp;
use serde::Serialize;

pub use dump::DumpReport;
pub use patch::patch;
pub use text::{local, table};

use crate::analyze::Finding;
use crate::cli::terminal;
use crate::store::Store;

#[derive(Serialize)]
pub struct CaseReport {
    pub id: String,
    pub state: State,
    count: u64,
    muted: bool,
    runtime_error: Option<String>,
    place: String,
    verdict: Option<Verdict>,
    cause: Option<String>,
    drafted_by: Option<String>,
    message: String,
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data_action: Option<String>,
    /// Whether a test has repeated the dump.
    reproduced: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    test_source: Option<String>,
    #[serde(flatten)]
    fix: Option<Fix>,
    #[serde(flatten)]
    origin: Option<Origin>,
    /// When the open question closes.
    #[serde(skip_serializing_if = "Option::is_none")]
    expires: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recovery: Option<Recovery>,
    usage: Usage,
    #[serde(flatten)]
    history: Option<History>,
}

#[derive(Serialize)]
struct Fix {
    target: String,
    target_system: String,
    transport: Option<String>,
    evidence: &'static str,
    evidence_details: Vec<String>,
    behaviour_change: String,
    observed: Option<Observed>,
    test_results: Vec<TestResult>,
    warnings: Vec<String>,
    binding: String,
    diff: String,
    fixed_source: String,
}

#[derive(Serialize)]
struct Origin {
    system: String,
    dump_id: String,
    last_seen: Timestamp,
}

/// What SAP had saved when the watcher stopped writing, as two diffs.
#[derive(Serialize)]
struct Recovery {
    against_original: String,
    against_fix: String,
}

#[derive(Serialize)]
struct History {
    timeline: Vec<Moment>,
    transcript: Vec<Exchange>,
}

#[derive(Serialize)]
struct Moment {
    at: Timestamp,
    text: String,
}

impl CaseReport {
    pub fn of(store: &Store, case: &Case) -> Result<Self> {
        let found = case.journal.as_ref().and_then(|journal| journal.found.as_ref());
        let recovery = found.zip(case.proposal.as_ref()).filter(|_| case.state == State::RecoveryRequired);
        let recovery = recovery.map(|(found, proposal)| proposal.compare(found));
        let timeline = store.timeline(&case.id)?.into_iter().map(|entry| Moment { at: entry.at, text: entry.text });
        let report = Self {
            state: case.state,
            count: case.count,
            muted: case.is_muted,
            url: crate::ask::page::link(store, case)?,
            origin: Some(Origin {
                system: case.system.clone(),
                dump_id: case.dump.id.to_string(),
                last_seen: case.last_seen,
            }),
            expires: case.open_question(Timestamp::now()).map(|question| question.expires),
            recovery: recovery.map(|(against_original, against_fix)| Recovery { against_original, against_fix }),
            ..Self::new(&case.id, &case.brief, case.diagnosis.as_ref(), case.proposal.as_ref(), case.message.clone())
        };
        Ok(report.with_history(timeline.collect(), store.transcript(&case.id)?))
    }

    /// An analysis that is not stored, and so has no page.
    pub fn of_finding(id: &str, dump: &abap::dump::Dump, finding: &Finding, transcript: Vec<Exchange>) -> Self {
        let advice =
            finding.advice.as_deref().unwrap_or("The fix is only shown. `watcher run` offers fixes for approval.");
        Self::new(id, dump, Some(&finding.diagnosis), finding.fix.as_ref(), advice.into())
            .with_history(Vec::new(), transcript)
    }

    /// Each case without its history, oldest first.
    pub fn of_all(store: &Store) -> Result<Vec<Self>> {
        store.cases()?.iter().map(|case| Ok(Self { history: None, ..Self::of(store, case)? })).collect()
    }

    pub fn print(&self, as_json: bool) {
        if as_json { terminal::print_json(self) } else { terminal::print(&self.in_full()) }
    }

    fn new(
        id: &str,
        dump: &abap::dump::Dump,
        diagnosis: Option<&Diagnosis>,
        fix: Option<&Proposal>,
        message: String,
    ) -> Self {
        let test_source = fix.and_then(|fix| fix.test_source.clone()).or_else(|| diagnosis?.reproducing_test.clone());
        Self {
            reproduced: test_source.is_some(),
            test_source,
            id: id.to_owned(),
            state: State::Diagnosed,
            count: 1,
            muted: false,
            runtime_error: dump.runtime_error.clone(),
            place: dump.place(),
            verdict: diagnosis.map(|diagnosis| diagnosis.verdict),
            cause: diagnosis.map(|diagnosis| diagnosis.cause.clone()),
            drafted_by: diagnosis.map(|diagnosis| diagnosis.drafted_by.clone()),
            message,
            url: None,
            data_action: diagnosis.and_then(Diagnosis::data_action),
            fix: fix.map(Fix::of),
            origin: None,
            expires: None,
            recovery: None,
            usage: Usage::default(),
            history: None,
        }
    }

    fn with_history(self, timeline: Vec<Moment>, transcript: Vec<Exchange>) -> Self {
        let usage = transcript.iter().map(|exchange| exchange.usage).sum();
        Self { usage, history: Some(History { timeline, transcript }), ..self }
    }
}

impl Fix {
    fn of(proposal: &Proposal) -> Self {
        Self {
            target: proposal.target.to_string(),
            target_system: proposal.system.clone(),
            transport: proposal.request().map(str::to_owned),
            evidence: proposal.evidence.as_str(),
            evidence_details: proposal.evidence_details.clone(),
            behaviour_change: proposal.behaviour_change.clone(),
            observed: proposal.observed.clone(),
            test_results: proposal.test_results.clone(),
            warnings: proposal.warnings.clone(),
            binding: proposal.binding().to_string(),
            diff: proposal.diff(),
            fixed_source: proposal.fixed_source().to_owned(),
        }
    }
}
