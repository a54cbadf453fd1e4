//! One run of one case: the engine's answer, and what the oracle says to it.

use std::path::Path;
use std::time::Instant;

use abap::ObjectName;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::case::{Case, Verdict};
use super::engine::Engine;
use super::patch;
use super::stage::Stage;

#[derive(Serialize)]
pub struct Attempt {
    pub case: String,
    pub set: String,
    pub round: usize,
    title: Option<String>,
    pub runtime_error: Option<String>,
    pub expected: Option<Verdict>,
    pub outcome: Outcome,
    /// Why a proposal is wrong, or why the run failed.
    pub reason: Option<String>,
    /// How long the analysis took, trials included.
    pub seconds: f64,
    #[serde(flatten)]
    pub answer: Answer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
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
pub struct Answer {
    pub verdict: Option<Verdict>,
    pub reproduced: bool,
    pub drafted_by: Option<String>,
    pub usage: Usage,
    cause: Option<String>,
    target: Option<ObjectName>,
    evidence: Option<String>,
    diff: Option<String>,
    test_source: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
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
    pub async fn make(program: &Path, engine: &Engine, case: &Case, round: usize) -> Result<Self> {
        let facts = case.contents.as_ref().ok().map(|contents| &contents.facts);
        let mut attempt = Self {
            case: case.name.clone(),
            set: case.set.clone(),
            round,
            title: facts.map(|facts| facts.title.clone()),
            runtime_error: facts.map(|facts| facts.runtime_error.clone()),
            expected: facts.map(|facts| facts.verdict),
            outcome: Outcome::Failed,
            reason: None,
            seconds: 0.0,
            answer: Answer::default(),
        };
        match attempt.carry_out(program, engine, case).await {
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

    async fn carry_out(&mut self, program: &Path, engine: &Engine, case: &Case) -> Result<(Outcome, Option<String>)> {
        let stage = Stage::dumped(program, case).await?;
        let start = Instant::now();
        let output = engine.analyze(&stage.rig).await?;
        self.seconds = start.elapsed().as_secs_f64();
        let log = String::from_utf8_lossy(&output.stderr);
        let complaint = log.rsplit("watcher: ").next().unwrap_or_default().trim();
        ensure!(output.status.code() != Some(2), Misconfigured(complaint.to_owned()));
        ensure!(output.status.success(), "the analysis did not end: {complaint}");
        self.answer = serde_json::from_slice(&output.stdout).context("the analysis printed no case")?;
        self.answer.reproduced |= matches!(self.answer.evidence.as_deref(), Some("proven" | "reproduced"));
        judge(&stage, &self.answer).await
    }
}

/// A fix in another object than the case's target is as good as any, if the target then passes its oracle.
async fn judge(stage: &Stage<'_>, answer: &Answer) -> Result<(Outcome, Option<String>)> {
    let Some((name, diff)) = answer.target.clone().zip(answer.diff.as_deref()) else {
        return Ok((Outcome::Abstained, None));
    };
    let Some(repair) = &stage.contents.repair else {
        return Ok((Outcome::Wrong, Some("no change of code is right for this case".into())));
    };
    stage.add_oracle(repair).await?;
    let object = patch::target(name, diff);
    let fixed = patch::apply(&stage.rig.colleague.active(&object).await?, diff)?;
    let failures = match stage.install(&object, &fixed).await {
        Ok(()) => stage.oracle_failures(repair).await?,
        Err(error) => vec![format!("{error:#}")],
    };
    Ok(if failures.is_empty() { (Outcome::Correct, None) } else { (Outcome::Wrong, Some(failures.join("; "))) })
}

impl std::fmt::Display for Misconfigured {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the engine's settings cannot work, so no case was scored: {}", self.0)
    }
}
