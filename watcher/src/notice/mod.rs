//! Notices dumps. Trace markers say when to look, and the dump feed says what happened.

mod grouping;
mod moved;
mod schedule;
pub mod traces;
mod window;

use std::convert::Infallible;

use adt::FeedQuery;
use anyhow::Result;
use cases::Push;
use jiff::Timestamp;
use tokio::sync::mpsc::channel;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use self::grouping::Grouping;
pub use self::grouping::{brief, is_from_test};
use self::moved::Moves;
use self::schedule::{Read, Schedule};
use self::window::{Reading, Window};
use crate::channels::ntfy::Pusher;
use crate::notice::traces::TraceEvent;
use crate::sap::failure::is_refused_logon;
use crate::sap::{Sap, TrialClass};
use crate::service::{Watcher, health};

/// Ends only when every system has refused the logon.
pub async fn run(watcher: &Watcher) -> Result<Infallible> {
    futures_util::future::select_all(watcher.systems.iter().map(|sap| Box::pin(watch(watcher, sap)))).await.0
}

async fn watch(watcher: &Watcher, sap: &Sap) -> Result<Infallible> {
    let (sender, mut events) = channel(1024);
    let mut followers = JoinSet::new();
    for source in &sap.system.traces {
        followers.spawn(traces::follow(source.clone(), sender.clone()));
    }
    let mut schedule = Schedule::new(Instant::now(), watcher.config.timing.sweep.unsigned_abs());
    let mut reader = Reader { sap, grouping: Grouping::default(), window: None };
    let (mut is_told_of_store, mut is_getting_ready) = (false, false);
    loop {
        let (read, due) = schedule.next();
        tokio::select! {
            // Markers that have piled up are counted first, and a due read is not starved by them.
            biased;
            Some(event) = events.recv(), if !events.is_empty() || due > Instant::now() => match event {
                TraceEvent::Marker => schedule.marker(Instant::now()),
                TraceEvent::Following => schedule.sweep_now(Instant::now()),
            },
            () = sleep_until(due) => {
                let began = Instant::now();
                let noted = match reader.read(read).await {
                    Ok(new_dumps) => {
                        schedule.was_read(read, new_dumps, began);
                        is_told_of_store &= new_dumps == 0;
                        let is_lagging = read == Read::Burst && new_dumps == 0;
                        if is_lagging && !is_getting_ready {
                            tokio::spawn(TrialClass::get_ready(watcher.site(sap)?.home.clone()));
                        }
                        is_getting_ready = is_lagging;
                        health::feed_was_read(watcher, sap.name())
                    }
                    Err(error) if is_refused_logon(&error) => {
                        watcher.latch_refused_logons()?;
                        health::feed_failed(watcher, sap.name(), &sap.latch.advice, true)?;
                        std::future::pending().await
                    }
                    Err(error) => {
                        schedule.failed(Instant::now(), |failures| watcher.config.timing.pause_after(failures));
                        if !is_told_of_store && error.is::<rusqlite::Error>() {
                            is_told_of_store = tell_of_store(watcher, sap, &error).await.is_ok();
                        }
                        health::feed_failed(watcher, sap.name(), &format!("{error:#}"), false)
                    }
                };
                noted.unwrap_or_else(|error| tracing::warn!("{error:#}"));
            }
        }
    }
}

/// This push cannot wait in the outbox, which is in the same store.
async fn tell_of_store(watcher: &Watcher, sap: &Sap, error: &anyhow::Error) -> Result<()> {
    let title = format!("Watcher cannot save ({})", sap.name());
    let text = format!(
        "New dumps and decisions cannot be saved: {error:#}. Check the free space in the state folder. The watcher \
         keeps trying, and catches up by itself."
    );
    Pusher::new(watcher)?.send(&Push { title, text, page: None, question: None, is_urgent: true }).await
}

struct Reader<'a> {
    sap: &'a Sap,
    grouping: Grouping,
    /// There is none until SAP's clock is known.
    window: Option<Window>,
}

impl Reader<'_> {
    /// Returns how many dumps were new.
    async fn read(&mut self, read: Read) -> Result<usize> {
        let (sap, store, began) = (self.sap, &self.sap.store, Instant::now());
        let system = &sap.system.name;
        let (from, window) = match (read, &mut self.window) {
            (Read::Burst, Some(window)) => (window.start_of_burst(), window),
            (Read::Sweep, Some(window)) => (window.start_of_sweep(), window),
            (_, window) => {
                let sap_clock = sap.clock().await?.unwrap_or_else(Timestamp::now);
                let window = window.get_or_insert_with(|| Window::new(sap_clock, began));
                (window.start_of_catch_up(sap_clock), window)
            }
        };
        // A trial's dump leaves a marker too, whose burst would run for its full minute if the dump were never listed.
        let users = sap.system.feed_users().into_iter().chain(sap.system.unwatched_self()).collect();
        let query = FeedQuery { users, from: Some(from), limit: None };
        let mut pages = sap.client.dump_feed_pages(&query);
        let (mut new, mut sap_clock, mut moves) = (0, None, None);
        while let Some(page) = pages.next().await? {
            sap_clock = sap_clock.or(page.updated);
            let (listed, mut arrivals) = (page.entries.len(), Vec::new());
            for entry in page.entries.into_iter().rev() {
                if !store.has_seen(system, &entry.id)? {
                    let moves = match &mut moves {
                        Some(moves) => moves,
                        none => none.insert(Moves::of(&store.cases()?)),
                    };
                    arrivals.push(self.grouping.sort(sap, entry, moves).await?);
                }
            }
            new += arrivals.len();
            if !arrivals.is_empty() {
                store.admit(system, arrivals)?;
            } else if read == Read::Burst && listed > 0 {
                // Behind a whole page of known dumps lies a storm. Its stragglers are left to the sweep.
                break;
            }
        }
        let newest_dump = store.newest_dump(system)?;
        window.advance(Reading { read, began, ended: Instant::now(), newest_dump, sap_clock });
        Ok(new)
    }
}
