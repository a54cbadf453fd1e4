//! `approve`, `reject`, `works`, `broken`, `undo` and `keep`.
//!
//! The command records the decision. The service carries it out, or the command itself if there is no service.

use std::time::Duration;

use anyhow::{Result, bail};
use jiff::Timestamp;
use proposal_web::Decision;

use crate::case::{Case, Event, Reply, State, Voice};
use crate::config::Config;
use crate::folder::Duty;
use crate::push::Pusher;
use crate::report::CaseReport;
use crate::watcher::Watcher;
use crate::{crash, step, terminal};

pub enum Order {
    Answer { decision: Decision, binding: Option<String> },
    Undo,
    Keep,
}

/// How often a write may be held up before the command stops waiting for it.
const MOST_TRIES: u32 = 3;

pub async fn run(config: Config, id: &str, order: Order, json: bool) -> Result<()> {
    let watcher = Watcher::open(config)?;
    record(&watcher, id, &order)?;
    let (case, has_service) = watcher.heed_refused_logon(see_through(&watcher, id).await).await?;
    let report = CaseReport::of(&watcher.store, &case)?;
    if json {
        report.print(true)
    } else {
        terminal::print(&format!("Case {id}: {}\n{}", case.state, report.outcome()))
    }
    match order {
        _ if is_held(&watcher, &case)? => {
            terminal::say("The watcher is paused. The decision is saved, and is carried out after `watcher resume`.");
            Ok(())
        }
        _ if case.state == State::Applying && !has_service => {
            bail!(
                "the decision is saved, but no service is running to try again. Start `watcher run`, or repeat this command"
            )
        }
        Order::Undo if !matches!(case.state, State::Restored | State::Applying) => bail!("the fix was not undone"),
        _ => Ok(()),
    }
}

pub fn record(watcher: &Watcher, id: &str, order: &Order) -> Result<()> {
    let now = Timestamp::now();
    let (case, reply) = watcher.store.change(id, |case| {
        let is_restoring = case.journal.as_ref().is_some_and(|journal| journal.aim != crate::case::Aim::Fix);
        Ok(match order {
            Order::Answer { decision, binding } => {
                case.decide(*decision, Voice::Command { binding: binding.as_deref() }, now)
            }
            Order::Undo if is_restoring && matches!(case.state, State::Applying | State::Restored) => Reply::Repeated,
            Order::Undo => case.on(Event::UndoAsked, now).map(|()| Reply::Counted)?,
            Order::Keep => case.on(Event::Kept, now).map(|()| Reply::Counted)?,
        })
    })?;
    if reply == Reply::Counted {
        crash::at("decision");
    }
    watcher.folder.ring()?;
    match (reply, order) {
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
    Ok(case.is_held_by_pause(Timestamp::now()) && watcher.store.is_paused()?)
}

/// Waits until the case is no longer being written. Also says whether a service is there to go on with it.
async fn see_through(watcher: &Watcher, id: &str) -> Result<(Case, bool)> {
    let tries = |case: &Case| case.rest.map_or(0, |rest| rest.tries);
    let last_try = tries(&watcher.store.known_case(id)?) + MOST_TRIES;
    let mut turn = None;
    loop {
        if turn.is_none() {
            turn = watcher.folder.try_turn(Duty::Work)?;
        }
        let case = watcher.store.known_case(id)?;
        if case.state != State::Applying || tries(&case) >= last_try || is_held(watcher, &case)? {
            if turn.is_some() {
                Pusher::new(watcher)?.flush().await;
            }
            return Ok((case, turn.is_none()));
        }
        match turn.is_some() && case.rest.is_none_or(|rest| rest.until <= Timestamp::now()) {
            true => step::write(watcher, &case).await?,
            false => tokio::time::sleep(Duration::from_millis(25)).await,
        }
    }
}
