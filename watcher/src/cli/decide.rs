//! The moves on a case: `approve`, `reject`, `works`, `broken`, `undo`, `keep`, `offer`, `retry` and so on.
//!
//! The command records the move. The service carries it out, or the command itself if there is no service and the
//! move needs no engine.

use std::time::Duration;

use anyhow::{Result, bail};
use cases::{Case, Credential, Reply, State};
use cases::{Decision, Instruction};
use jiff::Timestamp;

use crate::cli::report::CaseReport;
use crate::cli::terminal;
use crate::config::{Config, crash};
use crate::service::{Watcher, step};
use crate::store::Job;

pub enum Order {
    Answer { decision: Decision, binding: Option<String> },
    SendBack { note: String },
    Instruct { instruction: Instruction, note: Option<String> },
}

/// How often a write may be held up before the command stops waiting for it.
const MOST_TRIES: u32 = 3;

pub async fn run(config: Config, id: &str, order: Order, json: bool) -> Result<()> {
    let watcher = Watcher::open(config)?;
    record(&watcher, id, &order)?;
    let ended = see_through(&watcher, id).await;
    watcher.telemetry.flush().await;
    let (case, has_service) = watcher.heed_refused_logon(ended).await?;
    let report = CaseReport::of(&watcher.store, &case)?;
    if json {
        report.print(true)
    } else {
        terminal::print(&format!("Case {id}: {}\n{}", case.state, report.outcome()))
    }
    let told = if let Order::Instruct { instruction, .. } = order { Some(instruction) } else { None };
    match (told, case.state) {
        _ if is_held(&watcher, &case)? => {
            terminal::say("The watcher is paused. This is saved, and is carried out after `watcher resume`.");
        }
        (_, State::Queued) if !has_service => terminal::say("The analysis starts with `watcher run`."),
        (_, State::Applying) if !has_service => bail!(
            "the decision is saved, but no service is running to try again. Start `watcher run`, or repeat this command"
        ),
        (Some(Instruction::Undo), state) if !matches!(state, State::Restored | State::Applying) => {
            bail!("the fix was not undone")
        }
        (Some(Instruction::Offer), State::Expired) => bail!("the fix was not offered again"),
        _ => {}
    }
    Ok(())
}

pub fn record(watcher: &Watcher, id: &str, order: &Order) -> Result<()> {
    let (by, now) = (super::this_account(), Timestamp::now());
    let (case, reply) = watcher.store.change(id, |case| {
        Ok(match order {
            Order::Answer { decision, binding } => {
                case.decide(*decision, None, Credential::Command { binding: binding.as_deref() }, by, now)
            }
            Order::SendBack { note } => {
                case.decide(Decision::Reject, Some(note), Credential::Command { binding: None }, by, now)
            }
            Order::Instruct { instruction, note } => case.instruct(*instruction, note.as_deref(), by, now)?,
        })
    })?;
    if reply == Reply::Counted {
        crash::at("decision");
    }
    match (reply, order) {
        (Reply::Repeated, Order::SendBack { note }) if case.notes.last().is_none_or(|last| last.text != *note) => {
            bail!("case {id} was rejected already, so the note was not taken. Give it to `watcher retry {id} --note`")
        }
        (Reply::Counted | Reply::Repeated, _) => Ok(()),
        (_, Order::Answer { binding: Some(binding), .. }) if case.state == State::AwaitingApproval => {
            bail!("the open proposal of case {id} is not {binding}. Nothing was changed. See `watcher show {id}`")
        }
        _ => bail!(
            "case {id} is {} and does not take that answer, so this changed nothing. {}",
            case.state,
            case.message
        ),
    }
}

fn is_held(watcher: &Watcher, case: &Case) -> Result<bool> {
    Ok(case.is_held_by_pause() && watcher.store.is_paused()?)
}

/// Waits until the case is no longer being written or offered. Also says whether a service is there to go on with it.
async fn see_through(watcher: &Watcher, id: &str) -> Result<(Case, bool)> {
    let tries = |case: &Case| case.delay.map_or(0, |rest| rest.tries);
    let last_try = tries(&watcher.store.known_case(id)?) + MOST_TRIES;
    let mut turn = None;
    loop {
        if turn.is_none() {
            turn = watcher.store.folder.try_lock(Job::Work)?;
        }
        let case = watcher.store.known_case(id)?;
        let is_under_way = case.state == State::Applying || case.is_offer_asked;
        let system = case.proposal.as_ref().and_then(|fix| watcher.systems.get(&fix.system).ok());
        if turn.is_some() && is_under_way && system.is_some_and(|sap| sap.logon_refusal().is_some()) {
            return Err(adt::Error::LogonRefused.into());
        }
        if !is_under_way || tries(&case) >= last_try || is_held(watcher, &case)? {
            if turn.is_some() {
                watcher.pusher()?.flush().await;
            }
            return Ok((case, turn.is_none()));
        }
        match turn.is_some() && case.delay.is_none_or(|rest| rest.until <= Timestamp::now()) {
            true => step::carry_out(watcher, case).await?,
            false => tokio::time::sleep(Duration::from_millis(25)).await,
        }
    }
}
