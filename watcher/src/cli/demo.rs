//! `watcher demo`: the lab and the watcher in one process, in a folder that is removed afterwards.
//! With the configuration of a system that has the lab's app, the same walk takes place there.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use abap::{Object, ObjectName};
use adt::ClassRun;
use anyhow::{Result, bail, ensure};
use cases::Decision;
use cases::{Case, State};
use engines::Engine;
use jiff::SignedDuration;
use lab::app::{SMALL_ORDER, STATISTICS, Scenario, UNKNOWN_CURRENCY, VALUE_HELP};
use lab::{Lab, Options};

use super::decide::{Order, record};
use super::lab::objects::objects;
use super::lab::{configuration, run_as_demo_user};
use super::signpost::Signpost;
use crate::cli::report::CaseReport;
use crate::cli::terminal::say;
use crate::config::{Config, DEFAULT_FILE, EngineChoice};
use crate::service;
use crate::service::Watcher;

const SCENARIOS: [Scenario; 4] = [SMALL_ORDER, VALUE_HELP, UNKNOWN_CURRENCY, STATISTICS];
/// A trial system may have no traces configured, and nobody watches a demo for five minutes.
const SWEEP: SignedDuration = SignedDuration::from_secs(5);

struct Walk {
    scenarios: Vec<Scenario>,
    orders_url: Option<String>,
    yes: bool,
    json: bool,
}

pub async fn run(config_file: Option<&Path>, choice: &EngineChoice, yes: bool, json: bool) -> Result<()> {
    let mut own = Config::load(config_file)?;
    let engine = own.build_engine(choice)?;
    let stop = service::stop_signal()?;
    if config_file.is_some() && own.lab.as_ref().is_some_and(|lab| lab.src.is_none()) {
        own.timing.sweep = own.timing.sweep.min(SWEEP);
        let watcher = Watcher::open(own)?;
        let scenarios = watcher.heed_refused_logon(installed_scenarios(&watcher).await).await?;
        return Walk { scenarios, orders_url: None, yes, json }.take(&watcher, engine, stop).await;
    }
    // The demo takes the engine, page and ntfy from any other configuration, but never its system or its state.
    let folder = tempfile::Builder::new().prefix("watcher-demo-").tempdir()?;
    tokio::pin!(stop);
    let lab = tokio::select! {
        lab = Lab::start(Options::new(folder.path())) => lab?,
        () = &mut stop => return Ok(()),
    };
    let result = async {
        let (file, text) = (folder.path().join(DEFAULT_FILE), configuration(&lab, None, None)?);
        std::fs::write(&file, &text)?;
        let signpost = Signpost::put_up(&file);
        say(&match signpost.is_some() && !Path::new(DEFAULT_FILE).exists() {
            true => format!(
                "In this folder, `watcher inbox`, `watcher cases` and `watcher pause` now reach this demo. Anywhere \
                 else, add `--config {}`.",
                file.display()
            ),
            false => {
                format!("Other commands reach this demo with its file: `watcher --config {} inbox`.", file.display())
            }
        });
        let watcher = Watcher::open(own.with_system_of(&text, folder.path())?)?;
        let walk = Walk { scenarios: SCENARIOS.into(), orders_url: Some(lab.orders_url()), yes, json };
        walk.take(&watcher, engine, stop).await
    };
    let result = result.await;
    lab.stop().await;
    result
}

/// On SAP the value help has no classrun: only a click in Fiori opens it.
async fn installed_scenarios(watcher: &Watcher) -> Result<Vec<Scenario>> {
    let (sap, mut scenarios) = (watcher.system_or_main(None)?, Vec::new());
    for scenario in SCENARIOS {
        match sap.metadata(&Object::class(ObjectName::new(scenario.trigger)?)).await? {
            Some(_) => scenarios.push(scenario),
            None if scenario == VALUE_HELP => {
                say("The value help is left out, since only a click in Fiori opens it here.")
            }
            None => bail!("{} does not have the lab's app. Run `watcher lab install` first", sap.name()),
        }
    }
    Ok(scenarios)
}

impl Walk {
    async fn take(
        &self,
        watcher: &Arc<Watcher>,
        engine: Arc<dyn Engine>,
        stop: impl Future<Output = ()>,
    ) -> Result<()> {
        let walk = async {
            watcher.health.until_watching().await;
            self.orders_url.iter().for_each(|url| say(&format!("\nThe lab's Orders page is at {url}")));
            say(&format!("The inbox is at {}", super::look::inbox_url(&watcher.store)?));
            if self.yes { play(watcher, &self.scenarios).await } else { accompany(watcher, self).await }
        };
        let until_stopped = async {
            tokio::select! {
                result = walk => result,
                () = stop => Ok(()),
            }
        };
        service::run(watcher, engine, until_stopped).await?;
        say("");
        super::print_cases(&watcher.store, self.json)
    }
}

/// The person clicks and decides. This shows each case when it has something to say.
async fn accompany(watcher: &Watcher, walk: &Walk) -> Result<()> {
    say("Each of these ends in a real dump:");
    for (number, Scenario { title, trigger }) in (1..).zip(&walk.scenarios) {
        let how = if walk.orders_url.is_some() { String::new() } else { format!(": `watcher lab run {trigger}`") };
        say(&format!("  {number}. {title}{how}"));
    }
    say("Follow the link that then appears here, and decide on its page. Ctrl-C ends the demo.\n");
    let mut changes = watcher.store.changes();
    let mut shown: HashMap<String, State> = HashMap::new();
    loop {
        for case in watcher.store.cases()? {
            let is_news = shown.insert(case.id.clone(), case.state) != Some(case.state);
            match case.state {
                State::AwaitingApproval | State::Diagnosed if is_news => present(watcher, &case)?,
                State::AwaitingReclick if is_news => {
                    say(&format!("\nAnswer at {}\n", CaseReport::of(&watcher.store, &case)?.url.unwrap_or_default()));
                }
                _ => {}
            }
        }
        changes.changed().await?;
    }
}

async fn play(watcher: &Watcher, scenarios: &[Scenario]) -> Result<()> {
    let app = objects(&lab::files(None)?);
    for (number, scenario) in (1..).zip(scenarios) {
        say(&format!("\n== {number}. {}", scenario.title));
        let earlier = watcher.store.cases()?;
        ensure!(!click(watcher, scenario).await?, "the lab did not dump. Put it back with `watcher reset`");
        let has_new_dump = |case: &Case| !earlier.iter().any(|old| old.id == case.id && old.count == case.count);
        let case = settled(watcher, has_new_dump).await?;
        present(watcher, &case)?;
        let is_this = |other: &Case| other.id == case.id;
        let answer = |decision| record(watcher, &case.id, &Order::Answer { decision, binding: None });
        if case.state == State::AwaitingApproval {
            let is_of_app = |target| app.iter().any(|(object, _)| object == target);
            ensure!(
                case.proposal.as_ref().is_some_and(|proposal| proposal.change.objects().all(is_of_app)),
                "case {} is not about the lab's app, so the demo does not approve it",
                case.id
            );
            answer(Decision::Approve)?;
            let state = settled(watcher, is_this).await?.state;
            let works = click(watcher, scenario).await?;
            if state == State::AwaitingReclick {
                answer(if works { Decision::Works } else { Decision::Broken })?;
            }
        }
        let case = settled(watcher, is_this).await?;
        if matches!(case.state, State::Failed | State::RecoveryRequired) {
            bail!("the demo stops, as case {} is {}. {}", case.id, case.state, case.message);
        }
    }
    Ok(())
}

/// Does what the click on the Orders page does, and says whether it ran through.
async fn click(watcher: &Watcher, scenario: &Scenario) -> Result<bool> {
    let run = run_as_demo_user(&watcher.config, &ObjectName::new(scenario.trigger)?).await?;
    match &run {
        ClassRun::Output(output) => say(&format!("The click now works: {}", output.trim().replace("\r\n", "\n"))),
        ClassRun::Dumped { .. } => say("The click ends in a dump."),
    }
    Ok(matches!(run, ClassRun::Output(_)))
}

/// The first case that fits, once the watcher has nothing more to do for it.
async fn settled(watcher: &Watcher, fits: impl Fn(&Case) -> bool) -> Result<Case> {
    let mut changes = watcher.store.changes();
    loop {
        if let Some(case) = watcher.store.cases()?.into_iter().find(&fits).filter(|case| !case.state.is_busy()) {
            // Lets the log catch up, so that the terminal reads in order.
            tokio::task::yield_now().await;
            return Ok(case);
        }
        changes.changed().await?;
    }
}

fn present(watcher: &Watcher, case: &Case) -> Result<()> {
    say(&format!("\n{}\n", CaseReport::of(&watcher.store, case)?.in_brief()));
    Ok(())
}
