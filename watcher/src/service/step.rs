//! Takes one step of one case, and decides what an error in it means.

use abap::values::Unmasked;
use anyhow::Result;
use cases::{Aim, Case, Event, IllegalMove, Rest, State, Step};
use engines::Engine;
use jiff::Timestamp;

use crate::analyze::{Finding, Request};
use crate::ask::offer;
use crate::config::{Timing, crash};
use crate::sap::failure::{is_refused_logon, passes_by_itself};
use crate::service::Watcher;
use crate::store::ObjectHeld;
use crate::{analyze, deliver, review};

/// An error that is not known to pass gets this many tries, since SAP and proxies also fail once for no reason.
const MOST_FAULTS: u32 = 3;

/// Takes the step that is due. Only the last system's refused logon and a store that cannot be written are errors here.
pub async fn take(watcher: &Watcher, engine: &dyn Engine, id: &str) -> Result<()> {
    let Some(case) = watcher.store.case(id)? else { return Ok(()) };
    let result = match case.next_step() {
        Some((Step::Analyze, _)) => analyze(watcher, engine, id).await,
        Some((Step::Write, _)) => return write_and_restore(watcher, &case).await,
        Some((Step::Remind, _)) if case.open_question(Timestamp::now()).is_some() => {
            record(watcher, id, Event::Reminded)
        }
        Some((Step::Remind | Step::TimeOut, _)) => return watcher.store.time_out_overdue(),
        Some((Step::OfferAgain, _)) => offer::offer_again(watcher, &case).await,
        Some((Step::Review, _)) => review::review(watcher, &case).await.and_then(|event| record(watcher, id, event)),
        Some((Step::AnalyzeAfresh, _)) => {
            let dump = case.repeats.last().unwrap_or(&case.dump).clone();
            record(watcher, id, Event::Reopened { dump, reason: "The source has changed." })
        }
        None => Ok(()),
    };
    result.or_else(|error| cope(watcher, id, error))
}

/// The step of an `applying` case. It needs no engine.
pub async fn write(watcher: &Watcher, case: &Case) -> Result<()> {
    let result = deliver::carry_out(watcher, case).await.and_then(|event| {
        if matches!(event, Event::Verified { .. } | Event::OriginalBack) {
            crash::at("threadEnd");
        }
        record(watcher, &case.id, event)
    });
    result.or_else(|error| cope(watcher, &case.id, error))
}

/// A fix that failed in place comes out in the same step, so that a stopping service waits for that too.
async fn write_and_restore(watcher: &Watcher, case: &Case) -> Result<()> {
    write(watcher, case).await?;
    let is_next = |case: &Case| case.state == State::Applying && case.rest.is_none() && case.has_begun_writing();
    match watcher.store.case(&case.id)?.filter(is_next) {
        Some(next) => write(watcher, &next).await,
        None => Ok(()),
    }
}

async fn analyze(watcher: &Watcher, engine: &dyn Engine, id: &str) -> Result<()> {
    let case = watcher.store.record(id, Event::AnalysisStarted)?;
    let site = watcher.site(watcher.system(&case.system)?)?;
    let dump = site.origin.dump(&case.dump.id).await?;
    if dump.is_none() {
        watcher.note(id, "SAP serves no text for this dump, so only its summary is known, without variables.")?;
    }
    let dump = &dump.unwrap_or_else(|| Unmasked::new(case.brief.clone()));
    let notes = case.notes.iter().map(|note| note.for_engine()).collect();
    let request =
        Request { site, case_id: id, dump, dumped_at: Some(case.dump.at), test_class: case.test_class(), notes };
    let event = match analyze::analyze(watcher, engine, &request).await? {
        Finding { diagnosis, fix: Some(mut proposal), advice: None, .. } => {
            if case.has_turned_down(&proposal) {
                proposal
                    .warnings
                    .push("This is the fix that was rejected. The note did not lead to another one.".into());
            }
            Event::Proposed { diagnosis, proposal, time: watcher.config.timing.approval }
        }
        Finding { diagnosis, fix, advice, settled_at } => {
            crash::at("threadEnd");
            Event::Diagnosed { diagnosis, fix, advice: advice.unwrap_or_default(), settled_at }
        }
    };
    record(watcher, id, event).or_else(|error| {
        let ObjectHeld { object, by } = error.downcast()?;
        record(watcher, id, Event::Blocked { object, by })
    })
}

fn record(watcher: &Watcher, id: &str, event: Event) -> Result<()> {
    watcher.store.record(id, event).map(drop)
}

fn cope(watcher: &Watcher, id: &str, error: anyhow::Error) -> Result<()> {
    if is_refused_logon(&error) {
        watcher.latch_refused_logons()?;
    }
    // The case moved on meanwhile, by a command or with time. Its next step starts from where it is now.
    if error.is::<IllegalMove>() {
        return Ok(());
    }
    let now = Timestamp::now();
    watcher.store.change(id, |case| Ok(case.on(event_after(case, &error, &watcher.config.timing, now), now)?)).map(drop)
}

fn event_after(case: &Case, error: &anyhow::Error, timing: &Timing, now: Timestamp) -> Event {
    let reason = reason(error);
    let wait = error.downcast_ref::<engines::Wait>().map(|wait| wait.duration);
    let (tries, faults) = case.rest.map_or((0, 0), |rest| (rest.tries, rest.faults));
    let faults = match error.is::<engines::AgentFailed>() {
        // Another run would cost money and end the same way.
        true => MOST_FAULTS,
        false => faults + u32::from(wait.is_none() && !passes_by_itself(error)),
    };
    let pause = wait.unwrap_or_else(|| timing.pause_after(tries));
    let fixing = case.journal.as_ref().filter(|journal| case.state == State::Applying && journal.aim == Aim::Fix);
    match fixing {
        Some(journal) if faults >= MOST_FAULTS && journal.touched => {
            Event::FailedInPlace { reason: format!("The fix could not be completed: {reason}.") }
        }
        Some(_) if faults >= MOST_FAULTS => Event::GaveUp { reason },
        None if faults >= MOST_FAULTS && case.state == State::Analyzing => Event::GaveUp { reason },
        // A restore is never given up.
        _ => Event::Postponed { reason, rest: Rest { until: now + pause, tries: tries.saturating_add(1), faults } },
    }
}

/// The client's own messages end in advice to try again, which is the watcher's job here.
pub fn reason(error: &anyhow::Error) -> String {
    match crate::sap::failure::from_sap(error) {
        Some(adt::Error::Locked { holder }) => {
            format!("{} has the object locked", holder.as_deref().unwrap_or("somebody"))
        }
        Some(adt::Error::Unreachable(why)) => format!("SAP does not answer ({why})"),
        Some(adt::Error::LogonRefused) => "SAP refused the logon, which must be corrected first".into(),
        Some(adt::Error::LockLost) => "SAP ended the session".into(),
        _ => cases::text::shorten(format!("{error:#}").trim_end_matches('.'), 1000).into(),
    }
}
