//! A lab that holds one case and its dump, and runs the oracle.

use std::path::Path;

use abap::{Include, Object, ObjectName, Outline, Source, Sources};
use adt::Alert;
use anyhow::{Context, Result, anyhow, ensure};

use super::case::{Case, Contents, Repair, main_file};
use crate::rig::Rig;

pub struct Stage<'a> {
    pub rig: Rig,
    pub contents: &'a Contents,
}

impl<'a> Stage<'a> {
    /// Starts the lab and makes the case dump. Fails unless it dumps with the error that it names.
    pub async fn dumped(program: &Path, case: &'a Case) -> Result<Self> {
        let contents = case.contents.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        let history = contents.repair.as_ref().and_then(|repair| Some((&repair.target, repair.previous.as_ref()?)));
        let oldest = |(name, text): (&'a String, &'a String)| {
            let previous = history.filter(|(target, _)| &main_file(target) == name);
            (name, previous.map_or(text, |(_, previous)| previous))
        };
        let rig = Rig::with_sources(program, &Vec::from_iter(contents.sources.iter().map(oldest)), &[]).await?;
        if let Some((target, _)) = history {
            let last_change =
                rig.colleague.edit(target, Include::Main, |_| contents.sources[&main_file(target)].clone());
            last_change.await.context("cannot go from previous.abap to the source in src/")?;
            // ADT counts in seconds, and a change in the second of the dump may have come after it.
            tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        }

        let stage = Self { rig, contents };
        let facts = &contents.facts;
        if let Some(setup) = &facts.setup
            && let Some((error, text)) = stage.run(setup).await?
        {
            return Err(anyhow!("the setup class {setup} ends in {error} ({text}). Correct it"));
        }
        let dump = stage.run(&facts.run).await?;
        let (error, text) = dump.with_context(|| format!("{} does not dump. Check `run` in case.toml", facts.run))?;
        ensure!(
            family(&error) == family(&facts.runtime_error),
            "{} ends in {error} ({text}), but case.toml says {}",
            facts.run,
            facts.runtime_error
        );
        Ok(stage)
    }

    /// An oracle is worth something only if it tells the source as it is from the reference.
    pub async fn check_oracle(&self) -> Result<()> {
        let Some(repair) = &self.contents.repair else { return Ok(()) };
        self.add_oracle(repair).await?;
        let mut correct = self.rig.colleague.active(&repair.target).await?;
        correct.set(Include::Main, Source::new(&repair.reference));
        self.install(&repair.target, &correct).await.context("reference.abap")?;
        let failures = self.oracle_failures(repair).await?;
        ensure!(failures.is_empty(), "the oracle fails on reference.abap: {}", failures.join("; "));
        Ok(())
    }

    /// Appends the oracle to the target's tests, and makes sure that it fails there.
    pub async fn add_oracle(&self, repair: &Repair) -> Result<()> {
        let mut sources = self.rig.colleague.active(&repair.target).await?;
        let tests = format!("{}\n\n{}", sources.get(Include::TestClasses), repair.oracle);
        sources.set(Include::TestClasses, Source::new(&tests));
        self.install(&repair.target, &sources).await.context("oracle.abap")?;
        let fails = !self.oracle_failures(repair).await?.is_empty();
        ensure!(fails, "the oracle passes on the source as it is. Add a test that the fault breaks");
        Ok(())
    }

    /// A test that did not run counts as failed.
    pub async fn oracle_failures(&self, repair: &Repair) -> Result<Vec<String>> {
        let run = self.rig.colleague.0.run_tests(&repair.target).await?;
        let oracle = Outline::of(&Sources::from_iter([(Include::TestClasses, Source::new(&repair.oracle))]));
        let mut failures = Vec::new();
        for class in oracle.definitions.iter().filter(|class| class.is_for_testing()) {
            let ran = run.classes.iter().find(|ran| ran.name.eq_ignore_ascii_case(&class.name));
            for test in class.signatures().filter(|method| method.is_test) {
                let method = ran.iter().flat_map(|ran| &ran.methods).find(|m| m.name.eq_ignore_ascii_case(&test.name));
                let failure = match method {
                    Some(method) => method.alerts.first().map(describe),
                    None => {
                        let alert = ran.iter().flat_map(|ran| &ran.alerts).chain(&run.alerts).next();
                        Some(alert.map_or("did not run. Is it HARMLESS, and SHORT or MEDIUM?".into(), describe))
                    }
                };
                failures.extend(failure.map(|failure| format!("{}: {failure}", test.name.to_lowercase())));
            }
        }
        Ok(failures)
    }

    pub async fn install(&self, object: &Object, sources: &Sources) -> Result<()> {
        let colleague = &self.rig.colleague;
        for include in colleague.active(object).await?.differences(sources) {
            colleague.draft(object, include, |_| sources.get(include).to_string()).await?;
        }
        let errors = colleague.0.activate(object).await?;
        let errors: Vec<&str> = errors.iter().map(|error| error.text.as_str()).collect();
        ensure!(errors.is_empty(), "{object} does not activate: {}", errors.join("; "));
        Ok(())
    }

    /// The runtime error and its short text, if the class dumps.
    async fn run(&self, class: &ObjectName) -> Result<Option<(String, String)>> {
        let run =
            self.rig.json(&["lab", "run", class.as_str()]).await.with_context(|| format!("cannot run {class}"))?;
        if run["dumped"] != true {
            return Ok(None);
        }
        let dump = self.rig.json(&["dump", "latest"]).await?;
        let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
        Ok(Some((text(&dump["runtime_error"]), text(&run["output"]))))
    }
}

/// SAP adds `_NO` to the name of an error where it cannot be caught, and releases differ in where that is.
fn family(error: &str) -> String {
    error.trim().to_uppercase().trim_end_matches("_NO").to_owned()
}

fn describe(alert: &Alert) -> String {
    [&alert.title].into_iter().chain(alert.details.iter().take(2)).cloned().collect::<Vec<_>>().join(". ")
}
