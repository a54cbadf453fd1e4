//! `watcher demo`: the lab and the watcher in one process, in a folder that is removed afterwards.

use std::collections::HashMap;
use std::path::Path;

use abap::ObjectName;
use adt::ClassRun;
use anyhow::{Result, bail, ensure};
use lab::app::{SMALL_ORDER, Scenario, UNKNOWN_CURRENCY, VALUE_HELP};
use lab::{Lab, Options};
use proposal_web::Decision;

use super::decide::{Order, record};
use super::lab::{configuration, run_as_demo_user};
use crate::case::{Case, State};
use crate::config::{Config, EngineChoice};
use crate::report::CaseReport;
use crate::service;
use crate::terminal::say;
use crate::watcher::Watcher;

const SCENARIOS: [Scenario; 3] = [SMALL_ORDER, VALUE_HELP, UNKNOWN_CURRENCY];

pub async fn run(config_file: Option<&Path>, choice: &EngineChoice, yes: bool, json: bool) -> Result<()> {
    // The demo takes the engine, page and ntfy from the user's configuration, but never its system or its state.
    let own = Config::load(config_file)?;
    let engine = own.build_engine(choice)?;
    let stop = service::stop_signal()?;
    let folder = tempfile::Builder::new().prefix("watcher-demo-").tempdir()?;
    tokio::pin!(stop);
    let lab = tokio::select! {
        lab = Lab::start(Options::new(folder.path())) => lab?,
        () = &mut stop => return Ok(()),
    };
    let result = async {
        let watcher = Watcher::open(own.with_system_of(&configuration(&lab, None, None)?, folder.path())?)?;
        let walk = async {
            say(&format!("\nThe lab's Orders page is at {}", lab.orders_url()));
            tokio::select! {
                result = async { if yes { play(&watcher).await } else { accompany(&watcher).await } } => result,
                () = stop => Ok(()),
            }
        };
        service::run(&watcher, engine, walk).await?;
        say("");
        super::print_cases(&watcher.store, json)
    };
    let result = result.await;
    lab.stop().await;
    result
}

/// The person clicks and decides. This shows each case when it has something to say.
async fn accompany(watcher: &Watcher) -> Result<()> {
    say("Each of these ends in a real dump there:");
    (1..).zip(SCENARIOS).for_each(|(number, scenario)| say(&format!("  {number}. {}", scenario.title)));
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

async fn play(watcher: &Watcher) -> Result<()> {
    for (number, scenario) in (1..).zip(SCENARIOS) {
        say(&format!("\n== {number}. {}", scenario.title));
        let earlier = watcher.store.cases()?.len();
        ensure!(!click(watcher, &scenario).await?, "the lab did not dump");
        let case = settled(watcher, earlier).await?;
        present(watcher, &case)?;
        let answer = |decision| record(watcher, &case.id, &Order::Answer { decision, binding: None });
        if case.state == State::AwaitingApproval {
            answer(Decision::Approve)?;
            let state = settled(watcher, earlier).await?.state;
            let works = click(watcher, &scenario).await?;
            if state == State::AwaitingReclick {
                answer(if works { Decision::Works } else { Decision::Broken })?;
            }
        }
        let case = settled(watcher, earlier).await?;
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

/// The case at this place in the list, once the watcher has nothing more to do for it.
async fn settled(watcher: &Watcher, place: usize) -> Result<Case> {
    let mut changes = watcher.store.changes();
    loop {
        if let Some(case) = watcher.store.cases()?.into_iter().nth(place).filter(|case| !case.state.is_busy()) {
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
