//! One run of one case: the engine's answer, and what the oracle says to it.

use std::process::Output;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Labs;
use super::case::{BenchmarkCase, Verdict};
use super::engine::EngineSetup;
use super::origin::Origin;
use super::stage::DumpedLab;

#[derive(Serialize)]
pub struct Attempt {
    pub case: String,
    pub set: String,
    pub round: usize,
    title: Option<String>,
    pub runtime_error: Option<String>,
    pub expected: Option<Verdict>,
    pub outcome: Judgement,
    /// Why a proposal is wrong, or why the run failed.
    pub reason: Option<String>,
    /// How long the analysis took, trials included.
    pub seconds: f64,
    /// Whether `origin` names a procedure that the reference changes.
    pub right_origin: bool,
    /// What went to a model, each part counted once.
    pub bytes_sent: usize,
    /// What a model gets first, or would get if one were configured.
    pub first_request_bytes: usize,
    #[serde(flatten)]
    pub answer: PrintedAnalysis,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Judgement {
    /// The proposal passes the oracle.
    Correct,
    /// The proposal fails the oracle, or the case needs no change of code.
    Wrong,
    /// No change of code is proposed.
    Abstained,
    /// The case is broken, or the analysis did not end.
    Failed,
}

/// What counts of the case that `watcher analyze` prints.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PrintedAnalysis {
    pub verdict: Option<Verdict>,
    pub reproduced: bool,
    pub drafted_by: Option<String>,
    pub usage: PrintedUsage,
    cause: Option<String>,
    message: Option<String>,
    origin: Option<Origin>,
    target: Option<String>,
    evidence: Option<String>,
    diff: Option<String>,
    test_source: Option<String>,
    #[serde(skip_serializing)]
    changes: Vec<ChangedFile>,
    #[serde(skip_serializing)]
    transcript: Vec<PrintedExchange>,
}

#[derive(Deserialize)]
struct ChangedFile {
    file: String,
    source: String,
}

#[derive(Deserialize)]
struct PrintedExchange {
    sent: String,
}

#[derive(Deserialize)]
struct Prompt {
    prompt: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PrintedUsage {
    pub calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub dollars: f64,
}

/// The watcher refused its settings, as it would for every other case.
#[derive(Debug)]
struct Misconfigured(String);

impl Attempt {
    /// Only settings that cannot work are an error. Whatever else goes wrong is this attempt's outcome.
    pub async fn make(labs: &Labs<'_>, engine: &EngineSetup, case: &BenchmarkCase, round: usize) -> Result<Self> {
        let facts = case.contents.as_ref().ok().map(|contents| &contents.facts);
        let mut attempt = Self {
            case: case.name.clone(),
            set: case.set.clone(),
            round,
            title: facts.map(|facts| facts.title.clone()),
            runtime_error: facts.map(|facts| facts.runtime_error.clone()),
            expected: facts.map(|facts| facts.verdict),
            outcome: Judgement::Failed,
            reason: None,
            seconds: 0.0,
            right_origin: false,
            bytes_sent: 0,
            first_request_bytes: 0,
            answer: PrintedAnalysis::default(),
        };
        match attempt.carry_out(labs, engine, case).await {
            Ok(judgement) => (attempt.outcome, attempt.reason) = judgement,
            Err(error) if error.is::<Misconfigured>() => return Err(error),
            Err(error) => attempt.reason = Some(format!("{error:#}")),
        }
        Ok(attempt)
    }

    pub fn has_right_verdict(&self) -> bool {
        self.expected.is_some() && self.expected == self.answer.verdict
    }

    pub fn in_brief(&self) -> String {
        format!("{}: {}", self.case, super::score::word(self.outcome))
    }

    async fn carry_out(
        &mut self,
        labs: &Labs<'_>,
        engine: &EngineSetup,
        case: &BenchmarkCase,
    ) -> Result<(Judgement, Option<String>)> {
        let stage = DumpedLab::dumped(labs, case).await?;
        engine.configure(&stage.rig)?;
        let start = Instant::now();
        let output = engine.analyze(&stage.rig, &stage.dump).await?;
        self.seconds = start.elapsed().as_secs_f64();
        self.answer = printed(&output)?;
        self.answer.reproduced |= matches!(self.answer.evidence.as_deref(), Some("proven" | "reproduced"));
        self.bytes_sent = self.answer.transcript.iter().map(|exchange| exchange.sent.len()).sum();
        let first: Prompt = printed(&engine.show_prompt(&stage.rig, &stage.dump).await?)?;
        self.first_request_bytes = first.prompt.map_or(0, |prompt| prompt.len());

        let (repair, origin) = (stage.contents.repair.as_ref(), self.answer.origin.as_ref());
        self.right_origin = origin
            .zip(repair)
            .is_some_and(|(origin, repair)| origin.is_changed_by(&repair.reference, &stage.contents.sources));
        judge(&stage, &self.answer).await
    }
}

fn printed<T: DeserializeOwned>(output: &Output) -> Result<T> {
    let log = String::from_utf8_lossy(&output.stderr);
    let complaint = log.rsplit("watcher: ").next().unwrap_or_default().trim();
    ensure!(output.status.code() != Some(2), Misconfigured(complaint.to_owned()));
    ensure!(output.status.success(), "the analysis did not end: {complaint}");
    serde_json::from_slice(&output.stdout).context("the analysis printed no case")
}

/// A fix in another object than the case's target is as good as any, if the oracle then passes.
async fn judge(stage: &DumpedLab<'_>, answer: &PrintedAnalysis) -> Result<(Judgement, Option<String>)> {
    if answer.evidence.is_none() || answer.changes.is_empty() {
        return Ok((Judgement::Abstained, None));
    }
    let Some(repair) = &stage.contents.repair else {
        return Ok((Judgement::Wrong, Some("no change of code is right for this case".into())));
    };
    let fix = answer.changes.iter().map(|change| (change.file.clone(), change.source.clone())).collect();
    let failures = stage.oracle_failures_with(repair, &fix).await?;
    Ok(if failures.is_empty() { (Judgement::Correct, None) } else { (Judgement::Wrong, Some(failures.join("; "))) })
}

impl std::fmt::Display for Misconfigured {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the engine's settings cannot work, so no case was scored: {}", self.0)
    }
}
