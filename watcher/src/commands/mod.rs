//! One module for each command, or family of commands.

mod analyze;
mod decide;
mod demo;
mod doctor;
mod dump;
mod init;
mod lab;
mod pause;
mod rehearse;
mod reset;
mod unit;

use std::path::Path;

use anyhow::Result;
use proposal_web::Decision;

use self::decide::Order;
pub use self::init::Flags as InitFlags;
pub use self::lab::LabCommand;
pub use self::rehearse::Rehearsal;
pub use self::unit::Manager;
use crate::cli::{CaseId, Cli, Command};
use crate::config::{Config, EngineChoice};
use crate::folder::Folder;
use crate::report::{self, CaseReport};
use crate::store::Store;
use crate::watcher::Watcher;
use crate::{service, terminal};

pub async fn run(Cli { command, engine: outer, config, json, .. }: Cli) -> Result<()> {
    let load = || Config::load(config.as_deref());
    let decide = async |CaseId { id }, order| decide::run(load()?, &id, order, json).await;
    let answer = |decision| Order::Answer { decision, binding: None };
    match command.unwrap_or(Command::Run(EngineChoice::default())) {
        Command::Demo { yes, engine } => demo::run(config.as_deref(), &engine.or(outer), yes, json).await,
        Command::Init(flags) => init::run(config.as_deref(), *flags, json),
        Command::Doctor(engine) => doctor::run(load()?, &engine.or(outer), json).await,
        Command::Unit { manager, print } => unit::run(config.as_deref(), manager, print, json),
        Command::Run(engine) => serve(load()?, &engine.or(outer)).await,
        Command::Analyze { dump, show_prompt, engine } => {
            analyze::run(load()?, &dump, &engine.or(outer), show_prompt, json).await
        }
        Command::Dump(dump) => dump::run(load, &dump, json).await,
        Command::Cases => print_cases(&open_store(config.as_deref())?, json),
        Command::Show(CaseId { id }) => {
            let store = open_store(config.as_deref())?;
            CaseReport::of(&store, &store.known_case(&id)?).map(|report| report.print(json))
        }
        Command::Approve { case, binding } => {
            decide(case, Order::Answer { decision: Decision::Approve, binding }).await
        }
        Command::Reject(case) => decide(case, answer(Decision::Reject)).await,
        Command::Works(case) => decide(case, answer(Decision::Works)).await,
        Command::Broken(case) => decide(case, answer(Decision::Broken)).await,
        Command::Undo(case) => decide(case, Order::Undo).await,
        Command::Keep(case) => decide(case, Order::Keep).await,
        Command::Pause => pause::run(&open_folder(config.as_deref())?, true, json),
        Command::Resume => pause::run(&open_folder(config.as_deref())?, false, json),
        Command::Rehearse(rehearsal) => rehearse::run(rehearsal, config.as_deref(), json).await,
        Command::Reset => reset::run(load()?, json).await,
        Command::Lab(command) => lab::run(command, load, json).await,
    }
}

async fn serve(config: Config, choice: &EngineChoice) -> Result<()> {
    let engine = config.build_engine(choice)?;
    let stop = service::stop_signal()?;
    let until_stopped = async {
        stop.await;
        tracing::info!("stopping");
        Ok(())
    };
    service::run(&Watcher::open(config)?, engine, until_stopped).await
}

fn open_folder(config_file: Option<&Path>) -> Result<Folder> {
    Folder::open(&Config::state_dir_in(config_file)?)
}

/// The store alone, which needs no password.
fn open_store(config_file: Option<&Path>) -> Result<Store> {
    let store = Store::open(&open_folder(config_file)?)?;
    store.time_out_overdue()?;
    Ok(store)
}

fn print_cases(store: &Store, json: bool) -> Result<()> {
    let cases = CaseReport::of_all(store)?;
    if json {
        terminal::print_json(&cases)
    } else {
        terminal::print(&report::table(&cases))
    }
    Ok(())
}
