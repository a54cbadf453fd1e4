//! Takes one step of one case, records the event that it ends in, and decides what an error in it means.

use cases::{Aim, Case, Delay, Event, State, Step};
use engines::Engine;
use jiff::Timestamp;

use super::{Watcher, package_trees, telemetry};
use crate::ask::offer::offer_again;
use crate::config::Timing;
use crate::deliver::follow;
use crate::error::{Remedy, Result, StepError};
use crate::sap::Sap;
use crate::{analyze, deliver, review};

/// An error that is not known to pass gets this many tries.
const MOST_FAULTS: u32 = 3;

/// Takes the step that is due. Only a store that cannot be written is an error here.
pub async fn take(watcher: &Watcher, engine: &dyn Engine, id: &str) -> Result<()> {
    let Some(case) = watcher.store.case(id)? else { return Ok(()) };
    let Some((step, _)) = case.next_step() else { return Ok(()) };
    watcher.telemetry.observe(&case, step, Box::pin(run(watcher, engine, &case, step))).await
}

/// For a command that finds no service: the step that follows from its move.
pub async fn carry_out(watcher: &Watcher, case: Case) -> Result<()> {
    let step = if case.is_offer_asked { Step::OfferAgain } else { Step::Write };
    watcher.telemetry.observe(&case, step, Box::pin(write_or_offer(watcher, case.clone()))).await
}

async fn run(watcher: &Watcher, engine: &dyn Engine, case: &Case, step: Step) -> Result<()> {
    let (Watcher { config, store, systems, forges, privacy, .. }, id) = (watcher, case.id.as_str());
    let ended = match step {
        Step::Analyze => {
            async {
                let case = store.record(id, Event::AnalysisStarted)?;
                package_trees::refresh(watcher, &case.system).await?;
                analyze::analyze(systems.site(&case.system)?, config, privacy, engine, &case).await
            }
            .await
        }
        Step::Write | Step::OfferAgain => return write_or_offer(watcher, case.clone()).await,
        Step::Remind if case.open_question(Timestamp::now()).is_some() => Ok(Event::Reminded),
        Step::Remind | Step::TimeOut => Ok(Event::TimedOut),
        Step::Follow => follow::follow(systems, forges, privacy, &config.timing, case).await,
        Step::Review => match review::review(systems, privacy, case).await {
            Ok(reviewed) => Ok(follow::news_before(&reviewed, forges, &config.timing, case).await.unwrap_or(reviewed)),
            failed => failed,
        },
        Step::AnalyzeAfresh => {
            Ok(Event::Reopened { dump: case.latest_dump(), reason: "The source has changed.", is_edited: false })
        }
    };
    record(watcher, id, ended)
}

/// The steps that follow from a person's move and need no engine: a write, or an offer.
async fn write_or_offer(watcher: &Watcher, case: Case) -> Result<()> {
    let Watcher { config, store, systems, forges, privacy, .. } = watcher;
    if case.is_offer_asked {
        return record(watcher, &case.id, offer_again(systems, &config.timing, &case).await);
    }
    record(watcher, &case.id, deliver::deliver(systems, forges, privacy, &config.timing, &case).await)?;
    // A fix that failed in place comes out in the same step, so that a stopping service waits for that too.
    let is_next = |case: &Case| case.state == State::Applying && case.delay.is_none() && case.has_begun_writing();
    match store.case(&case.id)?.filter(is_next) {
        Some(next) => {
            record(watcher, &next.id, deliver::deliver(systems, forges, privacy, &config.timing, &next).await)
        }
        None => Ok(()),
    }
}

fn record(watcher: &Watcher, id: &str, ended: Result<Event>) -> Result<()> {
    let error = match ended.and_then(|event| watcher.store.record(id, event)) {
        // The next step of an overtaken case starts from where it is now.
        Ok(_) | Err(StepError::Overtaken(_)) => return Ok(()),
        Err(error) => error,
    };
    telemetry::note_failure(&error);
    watcher.systems.iter().try_for_each(Sap::note_refused_logon)?;
    let now = Timestamp::now();
    watcher.store.change(id, |case| Ok(case.on(event_after(case, error, &watcher.config.timing, now), now)?)).map(drop)
}

fn event_after(case: &Case, error: StepError, timing: &Timing, now: Timestamp) -> Event {
    let (reason, Delay { tries, faults, .. }) = (error.reason(), case.delay.unwrap_or(Delay::until(now)));
    let (pause, faults) = match error.remedy() {
        Remedy::Retry => (timing.pause_after(tries), faults),
        Remedy::RetryAFewTimes => (timing.pause_after(tries), faults + 1),
        Remedy::Wait(pause) => (pause, faults),
        Remedy::FetchPerson => (timing.pause_after(tries), MOST_FAULTS),
    };
    let is_spent = faults >= MOST_FAULTS;
    let is_fixing =
        case.state == State::Applying && case.journal.as_ref().is_some_and(|journal| journal.aim == Aim::Fix);
    match error {
        // A person is waiting for the answer, so it is not tried again.
        _ if case.is_offer_asked => Event::NotOffered { reason },
        StepError::ObjectHeld { system, object, by } => Event::Blocked { object: (system, object), by },
        _ if is_spent && (case.state == State::Analyzing || case.is_unwritten()) => Event::GaveUp { reason },
        _ if is_spent && case.is_opening_pull_request() => Event::GaveUp { reason },
        _ if is_spent && is_fixing => {
            Event::FailedInPlace { reason: format!("The fix could not be completed: {reason}.") }
        }
        // A restore is never given up.
        _ => Event::Postponed { reason, delay: Delay { until: now + pause, tries: tries.saturating_add(1), faults } },
    }
}
