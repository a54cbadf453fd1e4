//! The repair benchmark: each case dumps in a lab of its own, an engine drafts a fix, and an oracle judges it.
//!
//! The engine never sees the case's folder. The lab gets a copy of `src/`, and the oracle only after the analysis.

mod attempt;
mod case;
mod engine;
pub(crate) mod files;
mod origin;
mod outline;
pub mod real;
mod score;
mod splice;
mod stage;
mod test_include;
mod text;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use include_dir::{Dir, include_dir};
use serde_json::json;

use self::attempt::Attempt;
use self::case::BenchmarkCase;
use self::engine::EngineSetup;
use self::files::Files;
use self::stage::DumpedLab;
use crate::Report;
use crate::progress::Progress;
use crate::rig::Rig;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// A case's folder, or a folder of cases [default: the built-in cases]
    #[arg(value_parser = folder)]
    dir: Option<PathBuf>,
    /// Run only the cases or sets of this name. May be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// abapGit sources that each lab runs as SAP's own. May be repeated
    #[arg(long, value_name = "DIR", value_parser = folder)]
    lib: Vec<PathBuf>,
    /// Also make cases from this abapGit checkout, as the set `real`. May be repeated
    #[arg(long, value_name = "DIR", value_parser = folder)]
    real: Vec<PathBuf>,
    /// Keep the cases that were made in this folder, to run them again
    #[arg(long, value_name = "DIR", requires = "real")]
    keep: Option<PathBuf>,
    /// Who drafts the fixes [default: as configured]
    #[arg(long, value_parser = ["builtin", "agent", "langgraph", "claude"])]
    engine: Option<String>,
    /// The agent to run in place of Claude Code
    #[arg(long, value_name = "CMD")]
    agent_command: Option<String>,
    /// The model to use, as AGENT_MODEL would name it
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// How often to run each case
    #[arg(long, default_value = "1", value_name = "N")]
    repeat: NonZeroUsize,
    /// How many cases run at once
    #[arg(long, default_value = "2", value_name = "N")]
    jobs: NonZeroUsize,
    /// Ask no engine. Check that each case dumps as it says, and that its oracle fails on src/ and passes on the reference
    #[arg(long, conflicts_with_all = ["engine", "agent_command", "model", "repeat"])]
    check: bool,
}

/// How the labs of one rehearsal are started.
struct Labs<'a> {
    program: &'a Path,
    libraries: &'a [PathBuf],
}

/// `program` is the watcher to drive. Of `config`, only the choice of engine and its budget count.
pub async fn run(program: &Path, config: Option<&Path>, options: Options) -> Result<Report> {
    let unpacked = tempfile::tempdir()?;
    if options.dir.is_none() {
        BUILT_IN.extract(unpacked.path()).context("cannot unpack the built-in cases")?;
    }
    let labs = &Labs { program, libraries: &options.lib };
    let mut cases = case::read_all(options.dir.as_deref().unwrap_or(unpacked.path()))?;
    let made = tempfile::tempdir()?;
    if !options.real.is_empty() {
        cases.extend(make_real_cases(labs, &options, options.keep.as_deref().unwrap_or(made.path())).await?);
    }
    let cases = case::select(cases, &options.only)?;
    if options.check {
        return Ok(check(labs, &cases, options.jobs).await);
    }

    let engine = EngineSetup::choose(config, &options)?;
    let rounds = cases.iter().flat_map(|case| (1..=options.repeat.get()).map(move |round| (case, round)));
    let attempts = stream::iter(rounds).map(|(case, round)| Attempt::make(labs, &engine, case, round));
    let progress = Progress::of(cases.len() * options.repeat.get(), "attempts");
    let attempts = attempts.buffered(options.jobs.get()).inspect_ok(|attempt| {
        progress.tell(&attempt.in_brief());
        progress.advance();
    });
    Ok(score::report(&attempts.try_collect::<Vec<_>>().await?))
}

impl Labs<'_> {
    async fn start(&self, sources: &Files, own_library: Option<&Path>) -> Result<Rig> {
        let libraries = self.libraries.iter().map(PathBuf::as_path).chain(own_library);
        let flags: Vec<String> = libraries.map(|library| format!("--lib={}", library.display())).collect();
        Rig::with_sources(self.program, &Vec::from_iter(sources), &Vec::from_iter(flags.iter().map(String::as_str)))
            .await
    }
}

async fn make_real_cases(labs: &Labs<'_>, options: &Options, folder: &Path) -> Result<Vec<BenchmarkCase>> {
    let set = folder.join(real::SET);
    ensure!(
        !set.exists(),
        "{} is already there. Name it as DIR to run its cases, or keep the new ones elsewhere",
        set.display()
    );
    let checkouts = stream::iter(&options.real).map(|checkout| real::make(labs, checkout, &set));
    checkouts.buffer_unordered(options.jobs.get()).try_collect::<()>().await?;
    ensure!(set.exists(), "no test dumps when a safeguard is taken out, so there is no real case. Is a --lib missing?");
    Ok(case::read_all(&set)?.into_iter().map(|case| BenchmarkCase { set: real::SET.into(), ..case }).collect())
}

async fn check(labs: &Labs<'_>, cases: &[BenchmarkCase], jobs: NonZeroUsize) -> Report {
    let progress = Progress::of(cases.len(), "cases");
    let fault_of = async |case: &BenchmarkCase| {
        let checked = async { DumpedLab::dumped(labs, case).await?.check_oracle().await };
        let fault = checked.await.err().map(|error| format!("{error:#}"));
        progress.advance();
        fault
    };
    let faults: Vec<_> = stream::iter(cases).map(fault_of).buffered(jobs.get()).collect().await;
    let results = || cases.iter().zip(&faults);
    let rows = results().map(|(case, fault)| vec![case.name.clone(), fault.clone().unwrap_or("sound".into())]);
    Report {
        table: crate::table::aligned(rows.collect()),
        json: results().map(|(case, fault)| json!({ "case": case.name, "fault": fault })).collect(),
        failures: faults.iter().flatten().count(),
    }
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("it is not a folder. Name one that exists")
}
