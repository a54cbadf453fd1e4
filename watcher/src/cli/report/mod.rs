//! Cases and dumps as commands print them. Scripts rely on the JSON, so fields are only ever added.

mod dump;
mod text;

use abap::Sources;
use anyhow::Result;
use cases::{Case, Change, ChangedObject, Diagnosis, Fence, Observed, Place, Proposal, State, TestResult, Verdict};
use engines::{Exchange, Usage};
use jiff::Timestamp;
use serde::Serialize;

pub use dump::DumpReport;
pub use text::{local, table};

use crate::analyze::Assessment;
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
    pull_request: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data_action: Option<String>,
    /// Whether a test has repeated the dump.
    reproduced: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    test_source: Option<String>,
    origin: Option<Place>,
    similar: Vec<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<Suggested>,
    changes: Vec<ChangedText>,
    /// Only against a checkout.
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
    #[serde(flatten)]
    fix: Option<Fix>,
    #[serde(flatten)]
    dump: Option<LatestDump>,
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
    fences: Vec<Fence>,
    #[serde(skip)]
    objects: String,
}

#[derive(Serialize)]
struct Suggested {
    question: String,
    behaviour_change: String,
    diff: String,
    changes: Vec<ChangedText>,
}

#[derive(Serialize)]
struct ChangedText {
    object: String,
    /// abapGit's name.
    file: String,
    source: String,
}

#[derive(Serialize)]
struct LatestDump {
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
        let stuck = case.left_to_sort_out();
        let against = |known: fn(&ChangedObject) -> &Sources| {
            stuck.iter().map(|(part, found)| Change::diff_between(&part.object, known(part), found)).collect()
        };
        let timeline = store.timeline(&case.id)?.into_iter().map(|entry| Moment { at: entry.at, text: entry.text });
        let report = Self {
            state: case.state,
            count: case.count,
            muted: case.is_muted,
            url: store.link(case)?,
            pull_request: case.pull_request.as_ref().map(|pull| pull.url.clone()),
            dump: Some(LatestDump {
                system: case.system.clone(),
                dump_id: case.dump.id.clone(),
                last_seen: case.last_seen,
            }),
            expires: case.open_question(Timestamp::now()).map(|question| question.expires),
            recovery: (!stuck.is_empty()).then(|| Recovery {
                against_original: against(|part| &part.original),
                against_fix: against(|part| &part.intended),
            }),
            ..Self::new(&case.id, &case.summary, case.diagnosis.as_ref(), case.proposal.as_ref(), case.message.clone())
        };
        Ok(report.with_history(timeline.collect(), store.transcript(&case.id)?))
    }

    /// An analysis that is not stored, and so has no page.
    pub fn of_assessment(
        id: &str,
        dump: &abap::dump::Dump,
        assessment: &Assessment,
        transcript: Vec<Exchange>,
    ) -> Self {
        let advice =
            assessment.advice.as_deref().unwrap_or("The fix is only shown. `watcher run` offers fixes for approval.");
        Self::new(id, dump, Some(&assessment.diagnosis), assessment.fix.as_ref(), advice.into())
            .with_history(Vec::new(), transcript)
    }

    /// With a change that has not run, as a patch for a checkout.
    pub fn with_patch(self, change: &Change, patch: String) -> Self {
        Self { changes: ChangedText::all_of(change), patch: Some(patch), ..self }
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
            pull_request: None,
            data_action: diagnosis.and_then(Diagnosis::data_action),
            fix: fix.map(Fix::of),
            origin: diagnosis.and_then(|diagnosis| diagnosis.origin.clone()),
            similar: diagnosis.map(|diagnosis| diagnosis.similar.clone()).unwrap_or_default(),
            suggestion: diagnosis.and_then(|diagnosis| diagnosis.suggestion.as_ref()).map(|suggestion| Suggested {
                question: suggestion.question.clone(),
                behaviour_change: suggestion.behaviour_change.clone(),
                diff: suggestion.change.diff(),
                changes: ChangedText::all_of(&suggestion.change),
            }),
            changes: fix.map(|fix| ChangedText::all_of(&fix.change)).unwrap_or_default(),
            patch: None,
            dump: None,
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
        let texts = ChangedText::all_of(&proposal.change);
        let first = texts.first();
        Self {
            target: first.map_or_else(|| proposal.change.first().object.to_string(), |text| text.object.clone()),
            target_system: proposal.system.clone(),
            transport: proposal.request().map(str::to_owned),
            evidence: proposal.evidence.as_str(),
            evidence_details: proposal.evidence_details.clone(),
            behaviour_change: proposal.behaviour_change.clone(),
            observed: proposal.observed.clone(),
            test_results: proposal.test_results.clone(),
            warnings: proposal.warnings.clone(),
            binding: proposal.binding().to_string(),
            diff: proposal.change.diff(),
            fixed_source: first.map(|text| text.source.clone()).unwrap_or_default(),
            fences: proposal.fences.clone(),
            objects: proposal.change.to_string(),
        }
    }
}

impl ChangedText {
    /// Each changed text but the new test.
    fn all_of(change: &Change) -> Vec<Self> {
        let of_part = |part: &ChangedObject| {
            let (object, fixed) = (&part.object, part.fixed());
            let text = |include| Self {
                object: object.to_string(),
                file: object.file_name(include),
                source: fixed.get(include).to_string(),
            };
            Vec::from_iter(part.original.differences(&fixed).into_iter().map(text))
        };
        change.parts().iter().flat_map(of_part).collect()
    }
}
