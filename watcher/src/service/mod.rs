//! The service: noticing, the cases' steps, pushes and the page, side by side until one fails or it is told to stop.

mod health;
mod heap;
mod package_trees;
mod scheduler;
pub mod step;
pub mod telemetry;
mod watcher;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use engines::Engine;
use futures_util::future::select_all;
use jiff::Timestamp;
use tokio::signal::unix::{SignalKind, signal};

use self::scheduler::Scheduler;
pub use self::watcher::Watcher;
use crate::ask::page;
use crate::notice;
use crate::sap::{Sap, TrialObject};
use crate::store::{Job, Store};

/// How long the store must have been left alone before its log is moved into its file, and memory is given back.
const IDLE: Duration = Duration::from_secs(1);

/// Runs the service until `foreground` ends, and returns its result. The page listens before that starts.
pub async fn run<T>(
    watcher: &Arc<Watcher>,
    engine: Arc<dyn Engine>,
    foreground: impl Future<Output = Result<T>>,
) -> Result<T> {
    let (folder, store) = (&watcher.store.folder, &watcher.store);
    // A watcher that was killed while it started a child leaves its locks with that child for a moment.
    let turn = tokio::time::timeout(Duration::from_secs(2), folder.lock(Job::Service)).await;
    let _service = turn.ok().with_context(|| {
        format!("another watcher is running on the state folder {}. Stop that one first", folder.path().display())
    })??;
    let _work = folder.lock(Job::Work).await?;
    let _bell = store.listen()?;
    let mut view = watcher.health.for_page();
    view.routes = view.routes.merge(watcher.telemetry.metrics.route(&watcher.health));
    let page = page::open(&watcher.config, store, &watcher.systems, view).await?;
    let pusher = watcher.pusher()?;
    tracing::info!("drafts come from {}", engine.name());
    if watcher.store.is_paused()? {
        tracing::warn!("paused: dumps are counted, and nothing else happens until `watcher resume`");
    }

    let mut scheduler = Scheduler::new(store.clone(), |id: String| {
        let (watcher, engine) = (watcher.clone(), engine.clone());
        async move { step::take(&watcher, engine.as_ref(), &id).await }
    });
    let result = tokio::select! {
        // First, so that a case's first words are printed too.
        biased;
        Err(error) = follow_timelines(watcher) => Err(error),
        result = foreground => result,
        Err(error) = page => Err(error).context("the page stopped"),
        Err(error) = async { tidy_up(watcher).await; scheduler.run().await } => Err(error.into()),
        never = package_trees::read_at_start(watcher) => match never {},
        never = watcher.telemetry.run() => match never {},
        never = prune_daily(watcher) => match never {},
        Err(error) = pusher.run(|channel, is_held| watcher.health.note_channel(channel, is_held)) => Err(error),
        Err(error) = watch_feeds(watcher) => Err(error),
        Err(error) = settle_when_idle(store) => Err(error),
    };
    scheduler.finish().await;
    watcher.telemetry.flush().await;
    if result.is_ok() {
        pusher.flush().await;
    }
    store.flush_log().unwrap_or_else(|error| tracing::warn!("{error}"));
    result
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

async fn watch_feeds(watcher: &Watcher) -> Result<Infallible> {
    let watch = async |sap: &Sap| {
        let report = async |read| {
            health::note_read(watcher, sap, read).await.unwrap_or_else(|error| tracing::warn!("{error:#}"))
        };
        Ok(notice::watch(watcher.systems.site(sap.name())?, &watcher.config.timing, report).await)
    };
    select_all(watcher.systems.iter().map(|sap| Box::pin(watch(sap)))).await.0
}

async fn settle_when_idle(store: &Store) -> Result<Infallible> {
    let mut changes = store.changes();
    heap::keep_little();
    loop {
        if tokio::time::timeout(IDLE, changes.changed()).await.is_err() {
            store.flush_log().unwrap_or_else(|error| tracing::warn!("{error}"));
            heap::trim();
            changes.changed().await?;
        }
    }
}

/// Frees the locks and empties the trial class that a killed process has left. If SAP is away, the next write does.
async fn tidy_up(watcher: &Watcher) {
    let tidy = async |sap: &Sap| {
        for object in watcher.store.objects_with_session(sap.name())? {
            if !sap.trial_names().has(object.name.as_str()) {
                sap.end_old_session(&object).await?;
            }
        }
        if watcher.store.is_paused()? { Ok(()) } else { TrialObject::empty_if_left_in_use(sap).await }
    };
    for sap in watcher.systems.iter().filter(|sap| sap.system.writable) {
        tidy(sap).await.unwrap_or_else(|error| tracing::warn!("cannot tidy up in {}: {error:#}", sap.name()));
    }
}

async fn prune_daily(watcher: &Watcher) -> Infallible {
    loop {
        let before = Timestamp::now() - watcher.config.timing.keep;
        watcher.systems.iter().for_each(|sap| sap.forget_sources(before));
        let pruned = watcher.store.prune(before);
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
            let asks = store.case(id)?.is_some_and(|case| case.state.is_asking() && case.message == entry.text);
            let hint = if asks { format!(" See `watcher show {id}`.") } else { String::new() };
            tracing::info!("case {id}: {text}{hint}");
            last = entry.number;
        }
        changes.changed().await?;
    }
}
