//! `watcher doctor`: tries each part for real, and says what to do about each that fails.

mod channels;
mod engine;
mod report;
mod repository;
mod system;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::ask::page;
use crate::cli::terminal;
use crate::config::{Config, EngineChoice, Listen};
use crate::service::Watcher;
use crate::store::{Job, Store};

#[derive(Serialize)]
struct Probe {
    part: String,
    status: Status,
    detail: String,
    remedy: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    Failed,
    NotProbed,
}

/// Prints each result as it comes, since a probe can take a while.
struct Checklist {
    probes: Vec<Probe>,
    json: bool,
}

pub async fn run(config: Config, choice: &EngineChoice, report: Option<&Path>, json: bool) -> Result<()> {
    let engine = config.build_engine(choice);
    let watcher = Watcher::open(config)?;
    let mut checklist = Checklist { probes: Vec::new(), json };
    for sap in watcher.systems.iter() {
        sap.record_shapes();
        system::probe(sap, &mut checklist).await;
        if let Some(forge) = watcher.forges.get(sap.name()) {
            repository::probe(sap, forge, &mut checklist).await;
        }
    }
    match pause(&watcher.store) {
        Some(reason) => checklist.skip("engine", &reason),
        None => {
            let answer = async { engine::probe(&watcher, engine?.as_ref()).await }.await;
            checklist.add("engine", answer, "Check [model] or [agent] against docs/engines.md.");
        }
    }
    checklist.add(
        "page",
        probe_page(&watcher).await,
        "Set [page] listen and url to an address that this host and the phone can reach.",
    );
    channels::probe(&watcher, &mut checklist).await;
    if let Some(file) = report {
        report::write(file, &watcher.systems, &checklist.probes).await?;
        terminal::say(&format!(
            "Wrote {}. It holds no secret, source or value. Read it before you send it.",
            file.display()
        ));
    }
    // A refusal is remembered like any other, and the checklist already tells of it.
    watcher.systems.iter().try_for_each(crate::sap::Sap::note_refused_logon).ok();

    if json {
        terminal::print_json(&checklist.probes);
    }
    let failed = checklist.probes.iter().filter(|probe| probe.status == Status::Failed).count();
    ensure!(failed == 0, "{failed} of the probes failed. Besides the trial class, nothing was changed in SAP");
    Ok(())
}

/// A pause holds for the doctor's write and its model call too.
fn pause(store: &Store) -> Option<String> {
    store.is_paused().unwrap_or(true).then(|| "the watcher is paused. `watcher resume` ends that".into())
}

async fn probe_page(watcher: &Watcher) -> Result<String> {
    let no_service = watcher.store.folder.try_lock(Job::Service)?;
    let server = match no_service {
        Some(_) => Some(tokio::spawn(
            page::open(&watcher.config, &watcher.store, &watcher.systems, watcher.health.for_page()).await?,
        )),
        None => None,
    };
    let address = watcher.store.page_address()?.context("the service has not opened its page yet")?;
    let client = reqwest::Client::builder().no_proxy().timeout(watcher.config.timing.request.unsigned_abs()).build()?;
    let answer = async { client.get(format!("{address}/health")).send().await?.text().await }.await;
    server.inspect(|server| server.abort());
    ensure!(answer?.contains("\"systems\""), "something else answers at {address}");

    let settings = &watcher.config.page;
    let is_only_local = settings.listen == Listen::Loopback && settings.url.is_none();
    ensure!(
        !is_only_local || watcher.config.channels.is_empty(),
        "pushes link to {address}, which no phone or other computer can reach"
    );
    Ok(format!("{address} answers from this host. Open it on the phone to try it from there"))
}

impl Checklist {
    /// Returns whether the probe passed.
    fn add(&mut self, part: &str, result: Result<String>, remedy: &'static str) -> bool {
        let (status, detail, remedy) = match result {
            Ok(detail) => (Status::Ok, detail, None),
            Err(error) => (Status::Failed, format!("{error:#}"), Some(remedy)),
        };
        self.push(Probe { part: part.to_owned(), status, detail, remedy });
        status == Status::Ok
    }

    fn skip(&mut self, part: &str, reason: &str) {
        self.push(Probe { part: part.to_owned(), status: Status::NotProbed, detail: reason.to_owned(), remedy: None });
    }

    fn push(&mut self, probe: Probe) {
        if !self.json {
            let status = match probe.status {
                Status::Ok => "ok",
                Status::Failed => "FAILED",
                Status::NotProbed => "not probed",
            };
            let remedy = probe.remedy.map(|remedy| format!("\n{:12}{remedy}", "")).unwrap_or_default();
            terminal::print(&format!("{status:12}{}: {}.{remedy}", probe.part, probe.detail.trim_end_matches('.')));
        }
        self.probes.push(probe);
    }
}
