//! Notices dumps. Trace markers say when to look, and the dump feed says what happened.

mod grouping;
mod schedule;

use std::convert::Infallible;

use adt::FeedQuery;
use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use tokio::sync::mpsc::channel;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use self::grouping::Grouping;
pub use self::grouping::{brief, is_from_test};
use self::schedule::{Read, Schedule};
use crate::failure::is_refused_logon;
use crate::health;
use crate::sap::Sap;
use crate::traces::{self, TraceEvent};
use crate::watcher::Watcher;

const CATCH_UP: SignedDuration = SignedDuration::from_hours(24);
/// The feed can list a dump minutes after a later one, so each read starts before the newest that is known.
const SWEEP_OVERLAP: SignedDuration = SignedDuration::from_mins(15);
const BURST_OVERLAP: SignedDuration = SignedDuration::from_secs(90);
/// A read that lists this many is part of a storm, and the next burst read leaves the stragglers to the sweep.
const STORM: usize = 200;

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
    let mut reader = Reader { sap, grouping: Grouping::default(), swept_until: None, in_storm: false };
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
                let noted = match reader.read(read).await {
                    Ok(new_dumps) => {
                        schedule.was_read(read, new_dumps, Instant::now());
                        health::feed_was_read(watcher, sap.name())
                    }
                    Err(error) if is_refused_logon(&error) => {
                        watcher.latch_refused_logons()?;
                        health::feed_failed(watcher, sap.name(), &sap.latch.advice, true)?;
                        std::future::pending().await
                    }
                    Err(error) => {
                        schedule.failed(Instant::now(), |failures| watcher.config.timing.pause_after(failures));
                        health::feed_failed(watcher, sap.name(), &format!("{error:#}"), false)
                    }
                };
                noted.unwrap_or_else(|error| tracing::warn!("{error:#}"));
            }
        }
    }
}

struct Reader<'a> {
    sap: &'a Sap,
    grouping: Grouping,
    /// The newest dump at the last sweep, or where the catch-up began. Like all times here it is on SAP's clock.
    swept_until: Option<Timestamp>,
    in_storm: bool,
}

impl Reader<'_> {
    /// Returns how many dumps were new.
    async fn read(&mut self, read: Read) -> Result<usize> {
        let (sap, store) = (self.sap, &self.sap.store);
        let system = &sap.system.name;
        let from = match (self.swept_until, read) {
            (None, _) => sap.clock().await?.unwrap_or_else(Timestamp::now) - CATCH_UP,
            (Some(swept), Read::Sweep) => swept - SWEEP_OVERLAP,
            (Some(swept), Read::Burst) => {
                let newest = store.newest_dump(system)?.map_or(swept, |newest| newest.max(swept));
                newest - if self.in_storm { SignedDuration::ZERO } else { BURST_OVERLAP }
            }
        };
        let query = FeedQuery { users: sap.system.feed_users(), from: Some(from), limit: None };
        let mut pages = sap.client.dump_feed_pages(&query);
        let (mut listed, mut new) = (0, 0);
        while let Some(page) = pages.next().await? {
            listed += page.entries.len();
            let mut arrivals = Vec::new();
            for entry in page.entries.into_iter().rev() {
                if !store.has_seen(system, &entry.id)? {
                    arrivals.push(self.grouping.sort(sap, entry).await?);
                }
            }
            new += arrivals.len();
            if !arrivals.is_empty() {
                store.admit(system, arrivals)?;
            }
        }
        self.in_storm = listed >= STORM;
        if read == Read::Sweep {
            let start = self.swept_until.unwrap_or(from + SWEEP_OVERLAP);
            self.swept_until = Some(store.newest_dump(system)?.map_or(start, |newest| newest.max(start)));
        }
        Ok(new)
    }
}
