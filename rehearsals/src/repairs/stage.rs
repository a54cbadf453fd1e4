//! A lab that holds one case and its dump, and runs the oracle.

use abap::ObjectName;
use adt::Alert;
use anyhow::{Context, Result, anyhow, ensure};

use super::case::{BenchmarkCase, CaseFiles, RightRepair, Trigger};
use super::files::{self, Files};
use super::{Labs, test_include};
use crate::rig::Rig;

pub struct DumpedLab<'a> {
    pub rig: Rig,
    pub contents: &'a CaseFiles,
    /// The dump, as `watcher analyze` takes it.
    pub dump: String,
}

impl<'a> DumpedLab<'a> {
    /// Starts the lab and makes the case dump. Fails unless it dumps with the error that it names.
    pub async fn dumped(labs: &Labs<'_>, case: &'a BenchmarkCase) -> Result<Self> {
        let contents = case.contents.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        let previous = contents.repair.as_ref().map(|repair| repair.previous.clone()).unwrap_or_default();
        let last_change: Files = previous.keys().map(|file| (file.clone(), contents.sources[file].clone())).collect();
        let oldest = contents.sources.clone().into_iter().chain(previous).collect();
        let rig = labs.start(&oldest, contents.library.as_deref()).await?;
        if !last_change.is_empty() {
            let changed = files::install(&rig.colleague, &last_change).await;
            changed.context("cannot go from previous.abap to the source in src/")?;
            // ADT counts in seconds, and a change in the second of the dump may have come after it.
            tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        }

        let facts = &contents.facts;
        if let Some(setup) = &facts.setup
            && let Some(text) = run(&rig, setup).await?
        {
            return Err(anyhow!("the setup class {setup} dumps ({text}). Correct it"));
        }
        let dump = match &contents.trigger {
            Trigger::Classrun(class) => {
                run(&rig, class).await?.with_context(|| format!("{class} does not dump. Check `run` in case.toml"))?;
                "latest".to_owned()
            }
            Trigger::Dump(text) => {
                let file = rig.folder().join("dump.txt");
                std::fs::write(&file, text)?;
                file.display().to_string()
            }
        };
        let read = rig.json(&["dump", &dump]).await?;
        let [error, text] = ["runtime_error", "short_text"].map(|field| read[field].as_str().unwrap_or_default());
        let expected = &facts.runtime_error;
        ensure!(family(error) == family(expected), "the case ends in {error} ({text}), but case.toml says {expected}");
        Ok(Self { rig, contents, dump })
    }

    /// An oracle is worth something only if it tells the source as it is from the reference.
    pub async fn check_oracle(&self) -> Result<()> {
        let Some(repair) = &self.contents.repair else { return Ok(()) };
        let failures = self.oracle_failures_with(repair, &repair.reference).await?;
        ensure!(failures.is_empty(), "the oracle fails on the reference: {}", failures.join("; "));
        Ok(())
    }

    /// Puts the oracle in, makes sure that it fails, and runs it again with the fix.
    pub async fn oracle_failures_with(&self, repair: &RightRepair, fix: &Files) -> Result<Vec<String>> {
        files::install(&self.rig.colleague, &repair.oracle).await.context("the oracle cannot run")?;
        let fails = !self.failures(repair).await?.is_empty();
        ensure!(fails, "the oracle passes on the source as it is. Add a test that the fault breaks");
        match files::install(&self.rig.colleague, fix).await {
            Ok(()) => self.failures(repair).await,
            Err(error) => Ok(vec![format!("{error:#}")]),
        }
    }

    async fn failures(&self, repair: &RightRepair) -> Result<Vec<String>> {
        let results = test_include::run(&self.rig.colleague, &repair.tests).await?;
        let failures = results.iter().filter_map(|(test, alerts)| Some((test.method.to_lowercase(), alerts.first()?)));
        Ok(failures.map(|(name, alert)| format!("{name}: {}", describe(alert))).collect())
    }
}

/// What the class printed, if it dumps.
async fn run(rig: &Rig, class: &ObjectName) -> Result<Option<String>> {
    let run = rig.json(&["lab", "run", class.as_str()]).await.with_context(|| format!("cannot run {class}"))?;
    Ok((run["dumped"] == true).then(|| run["output"].as_str().unwrap_or_default().to_owned()))
}

/// SAP adds `_NO` to the name of an error where it cannot be caught, and releases differ in where that is.
fn family(error: &str) -> String {
    error.trim().to_uppercase().trim_end_matches("_NO").to_owned()
}

fn describe(alert: &Alert) -> String {
    [&alert.title].into_iter().chain(alert.details.iter().take(2)).cloned().collect::<Vec<_>>().join(". ")
}
