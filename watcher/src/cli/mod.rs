//! The doors: parse, call, print. There is one module for each command, or family of commands.

mod allow_api;
mod analyze;
mod approver;
pub mod arguments;
mod audit;
mod backup;
mod decide;
mod demo;
mod doctor;
mod dump;
mod init;
mod lab;
pub mod log;
mod login;
mod look;
#[cfg(test)]
mod manual;
mod rehearse;
mod report;
mod reset;
mod signpost;
mod switch;
pub mod terminal;
mod unit;

use std::path::Path;

use anyhow::Result;
use cases::{Decision, Instruction};
use clap::CommandFactory;

pub use self::allow_api::Flags as AllowApiFlags;
pub use self::approver::ApproverCommand;
pub use self::audit::Flags as AuditFlags;
use self::decide::Order;
pub use self::init::Flags as InitFlags;
pub use self::lab::LabCommand;
use self::look::cases as print_cases;
pub use self::rehearse::Rehearsal;
pub use self::unit::Manager;
use crate::cli::arguments::{CaseId, Cli, Command, Muted};
use crate::config::{Config, EngineChoice};
use crate::service;
use crate::service::Watcher;
use crate::store::{Folder, Store};

pub async fn run(Cli { command, engine: outer, config, json, .. }: Cli) -> Result<()> {
    let command = command.unwrap_or(Command::Run(EngineChoice::default()));
    let config = if config.is_some() { config } else { signpost::follow(&command)? };
    let load = || Config::load(config.as_deref());
    let decide = async |CaseId { id }, order| decide::run(load()?, &id, order, json).await;
    let answer = |decision| Order::Answer { decision, binding: None };
    let instruct = |instruction| Order::Instruct { instruction, note: None };
    let store = || open_store(config.as_deref());
    let mute = async |Muted { id, error }, instruction| match id {
        Some(id) => decide(CaseId { id }, instruct(instruction)).await,
        None => switch::mute(&store()?, &error.unwrap_or_default(), instruction == Instruction::Mute, json),
    };
    match command {
        Command::Demo { yes, engine } => demo::run(config.as_deref(), &engine.or(outer), yes, json).await,
        Command::Init(flags) => init::run(config.as_deref(), *flags, json),
        Command::Doctor { report, engine } => doctor::run(load()?, &engine.or(outer), report.as_deref(), json).await,
        Command::Login { system, port } => {
            let watcher = Watcher::open(load()?)?;
            login::run(watcher.system_or_main(system.as_deref())?, port.unwrap_or_default(), json).await
        }
        Command::Unit { manager, print } => unit::run(config.as_deref(), manager, print, json),
        Command::Run(engine) => serve(load, &engine.or(outer)).await,
        Command::Analyze { dump, src: Some(folder), show_prompt, engine } => {
            analyze::with_checkout(load()?, &dump, &folder, &engine.or(outer), show_prompt, json).await
        }
        Command::Analyze { dump, src: None, show_prompt, engine } => {
            analyze::run(load()?, &dump, &engine.or(outer), show_prompt, json).await
        }
        Command::Dump(dump) => dump::run(load, &dump, json).await,
        Command::Cases => print_cases(&store()?, json),
        Command::Show(CaseId { id }) => look::show(&store()?, &id, json),
        Command::Inbox { renew } => look::inbox(&store()?, renew, json),
        Command::Patch(CaseId { id }) => look::patch(&store()?, &id, json),
        Command::Source { hash } => look::source(&store()?, &hash, json),
        Command::Approve { case, binding } => {
            decide(case, Order::Answer { decision: Decision::Approve, binding }).await
        }
        Command::Reject { case, note: None } => decide(case, answer(Decision::Reject)).await,
        Command::Reject { case, note: Some(note) } => decide(case, Order::SendBack { note }).await,
        Command::Works(case) => decide(case, answer(Decision::Works)).await,
        Command::Broken(case) => decide(case, answer(Decision::Broken)).await,
        Command::Undo(case) => decide(case, instruct(Instruction::Undo)).await,
        Command::Keep(case) => decide(case, instruct(Instruction::Keep)).await,
        Command::Done(case) => decide(case, instruct(Instruction::Done)).await,
        Command::Backup { file } => backup::run(&store()?, &file, json),
        Command::Offer(case) => decide(case, instruct(Instruction::Offer)).await,
        Command::Retry { case, note } => decide(case, Order::Instruct { instruction: Instruction::Retry, note }).await,
        Command::Mute(muted) => mute(muted, Instruction::Mute).await,
        Command::Unmute(muted) => mute(muted, Instruction::Unmute).await,
        Command::Pause => switch::pause(&store()?, true, json),
        Command::Resume => switch::pause(&store()?, false, json),
        Command::AllowApi(flags) => {
            allow_api::run(Watcher::open(load()?)?.system_or_main(flags.system.as_deref())?, &flags, json)
        }
        Command::Approver(command) => approver::run(&store()?, command, json),
        Command::Audit(flags) => audit::run(&store()?, &flags, json),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "watcher", &mut script);
            String::from_utf8(script).map(|script| terminal::print(script.trim_end())).map_err(Into::into)
        }
        Command::ManPages { folder } => Ok(clap_mangen::generate_to(Cli::command(), folder)?),
        Command::Rehearse(rehearsal) => rehearse::run(rehearsal, config.as_deref(), json).await,
        Command::Reset => reset::run(load()?, json).await,
        Command::Lab(command) => lab::run(command, load, json).await,
    }
}

/// Runs the service, and starts it afresh once a refused logon has been corrected.
async fn serve(load: impl Fn() -> Result<Config>, choice: &EngineChoice) -> Result<()> {
    let (mut config, mut stop) = (load()?, std::pin::pin!(service::stop_signal()?));
    loop {
        let (engine, watcher) = (config.build_engine(choice)?, Watcher::open(config)?);
        let next = async {
            tracing::info!("`watcher inbox` prints the link to all cases");
            tokio::select! {
                () = &mut stop => tracing::info!("stopping"),
                config = watcher.config_with_new_logon(&load) => return Ok(Some(config)),
            }
            Ok(None)
        };
        let Some(corrected) = service::run(&watcher, engine, next).await? else { return Ok(()) };
        tracing::info!("the logon has changed, so it is tried again");
        config = corrected;
    }
}

/// The store alone, which needs no password.
fn open_store(config_file: Option<&Path>) -> Result<Store> {
    let store = Store::open(&Folder::open(&Config::state_dir_in(config_file)?)?)?;
    store.time_out_overdue()?;
    Ok(store)
}

/// Whoever runs this command. The name is only the environment's word, so the user id stands beside it.
fn this_account() -> cases::Actor {
    let uid = rustix::process::getuid().as_raw();
    cases::Actor::Account(std::env::var("USER").map_or(format!("uid {uid}"), |name| format!("{name} (uid {uid})")))
}
