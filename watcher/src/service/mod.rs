//! The service: intake, the cases' steps, pushes and the page, side by side until one fails or it is told to stop.

pub mod health;
mod scheduler;
pub mod step;
mod watcher;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use cases::State;
use engines::Engine;
use jiff::Timestamp;
use tokio::signal::unix::{SignalKind, signal};

use self::scheduler::Scheduler;
pub use self::watcher::Watcher;
use crate::ask::page;
use crate::channels::ntfy::Pusher;
use crate::notice;
use crate::prove::trial::TrialClass;
use crate::sap::Sap;
use crate::store::Duty;

/// Runs the service until `foreground` ends, and returns its result. The page listens before that starts.
pub async fn run<T>(
    watcher: &Arc<Watcher>,
    engine: Arc<dyn Engine>,
    foreground: impl Future<Output = Result<T>>,
) -> Result<T> {
    let (folder, store) = (&watcher.folder, watcher.store.clone());
    // A watcher that was killed while it started a child leaves its locks with that child for a moment.
    let turn = tokio::time::timeout(std::time::Duration::from_secs(2), folder.turn(Duty::Service)).await;
    let _service = turn.ok().with_context(|| {
        format!("another watcher is running on the state folder {}. Stop that one first", folder.path().display())
    })??;
    let _work = folder.turn(Duty::Work).await?;
    let _bell = folder.listen(move || store.announce_change())?;
    let page = page::open(watcher).await?;
    let pusher = Pusher::new(watcher)?;
    tracing::info!("drafts come from {}", engine.name());
    if watcher.store.is_paused()? {
        tracing::warn!("paused: dumps are counted, and nothing else happens until `watcher resume`");
    }

    let mut scheduler = Scheduler::new(watcher.clone(), engine);
    let result = tokio::select! {
        // First, so that a case's first words are printed too.
        biased;
        Err(error) = follow_timelines(watcher) => Err(error),
        result = foreground => result,
        Err(error) = page => Err(error).context("the page stopped"),
        Err(error) = async { tidy_up(watcher).await; scheduler.run().await } => Err(error),
        never = prune_daily(watcher) => match never {},
        Err(error) = pusher.run() => Err(error),
        Err(error) = notice::run(watcher) => Err(error),
    };
    scheduler.finish().await;
    if result.is_ok() {
        pusher.flush().await;
    }
    watcher.heed_refused_logon(result).await
}

/// Starts to listen for Ctrl-C and SIGTERM. The future ends on the first of them.
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Frees the locks and empties the trial class that a killed process has left. If SAP is away, the next write does.
async fn tidy_up(watcher: &Watcher) {
    let tidy = async |sap: &Sap| {
        for object in watcher.store.objects_with_session(sap.name())? {
            if object.name != sap.system.trial_class {
                sap.end_old_session(&object).await?;
            }
        }
        if watcher.store.is_paused()? { Ok(()) } else { TrialClass::empty_if_left_in_use(sap).await }
    };
    for sap in watcher.systems.iter().filter(|sap| sap.system.writable) {
        tidy(sap).await.unwrap_or_else(|error| tracing::warn!("cannot tidy up in {}: {error:#}", sap.name()));
    }
}

async fn prune_daily(watcher: &Watcher) -> Infallible {
    loop {
        let pruned = watcher.store.prune(Timestamp::now() - watcher.config.timing.keep);
        pruned.unwrap_or_else(|error| tracing::warn!("cannot remove old cases: {error:#}"));
        tokio::time::sleep(Duration::from_hours(24)).await;
    }
}

/// Logs what happens in each case. A link holds the case's key, so the log names the command that gives it.
async fn follow_timelines(watcher: &Watcher) -> Result<Infallible> {
    let store = &watcher.store;
    let (mut changes, mut last) = (store.changes(), store.last_entry_number()?);
    loop {
        for entry in store.entries_after(last)? {
            let (id, text) = (&entry.case_id, watcher.privacy.scrub(&entry.text));
            let is_asking = |case: &cases::Case| matches!(case.state, State::AwaitingApproval | State::AwaitingReclick);
            let asks = store.case(id)?.is_some_and(|case| is_asking(&case) && case.message == entry.text);
            let hint = if asks { format!(" See `watcher show {id}`.") } else { String::new() };
            tracing::info!("case {id}: {text}{hint}");
            last = entry.number;
        }
        changes.changed().await?;
    }
}
