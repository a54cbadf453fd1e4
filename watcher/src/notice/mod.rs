//! Notices dumps. Trace markers say when to look, and the dump feed says what happened. Where there is no feed, the
//! trace itself says a little, and a dropped file the rest.

mod dropped;
mod feed_range;
mod grouping;
mod moved;
mod schedule;
mod traced;
pub mod traces;

use std::convert::Infallible;

use abap::dump::Dump;
use adt::FeedQuery;
use jiff::Timestamp;
use tokio::sync::mpsc::channel;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use self::feed_range::{FeedRange, FeedReading};
use self::grouping::Grouping;
pub use self::grouping::{is_from_test, summary};
use self::moved::KnownPlaces;
use self::schedule::{Read, Schedule};
use self::traced::TracedDumps;
use self::traces::TraceEvent;
use crate::config::Timing;
use crate::error::{Result, StepError};
use crate::sap::{Sap, Site, TrialObject, WITHOUT_FEED, means_no_feed};

/// Counts the dumps of one system in their cases. `report` hears of each read: how many were new, or why it failed.
pub async fn watch(site: Site<'_>, timing: &Timing, report: impl AsyncFnMut(Result<usize>)) -> Infallible {
    tokio::select! {
        never = watch_feed(site, timing, report) => never,
        never = dropped::watch(site.origin) => never,
    }
}

async fn watch_feed(site: Site<'_>, timing: &Timing, mut report: impl AsyncFnMut(Result<usize>)) -> Infallible {
    let sap = site.origin;
    let (sender, mut events) = channel(1024);
    let mut followers = JoinSet::new();
    for source in &sap.system.traces {
        followers.spawn(traces::follow(source.clone(), sender.clone()));
    }
    let mut schedule = Schedule::new(Instant::now(), timing.sweep.unsigned_abs());
    let mut reader = FeedReader { sap, grouping: Grouping::default(), range: None, traced: TracedDumps::default() };
    let mut is_getting_ready = false;
    loop {
        let (read, due) = schedule.next();
        tokio::select! {
            // Markers that have piled up are counted first, and a due read is not starved by them.
            biased;
            Some(event) = events.recv(), if !events.is_empty() || due > Instant::now() => match event {
                TraceEvent::Marker(marker) => {
                    marker.into_iter().for_each(|dump| reader.note_traced(*dump));
                    schedule.marker(Instant::now());
                }
                TraceEvent::Following => schedule.sweep_now(Instant::now()),
            },
            () = sleep_until(due) => {
                let began = Instant::now();
                let new_dumps = reader.read(read).await;
                if let Ok(new_dumps) = new_dumps {
                    schedule.was_read(read, new_dumps, began);
                    let is_lagging = read == Read::Burst && new_dumps == 0;
                    if is_lagging && !is_getting_ready {
                        tokio::spawn(TrialObject::get_ready(site.home.clone()));
                    }
                    is_getting_ready = is_lagging;
                } else {
                    schedule.failed(Instant::now(), |failures| timing.pause_after(failures));
                }
                report(new_dumps).await;
            }
        }
    }
}

struct FeedReader<'a> {
    sap: &'a Sap,
    grouping: Grouping,
    /// There is none until SAP's clock is known.
    range: Option<FeedRange>,
    traced: TracedDumps,
}

impl FeedReader<'_> {
    fn note_traced(&mut self, dump: Dump) {
        if self.range.is_none() && self.sap.system.takes_dumps_from_traces() {
            self.traced.add(dump);
        }
    }

    /// Returns how many dumps were new. A feed that has answered once is only out of order if it is not found.
    async fn read(&mut self, read: Read) -> Result<usize> {
        match self.read_feed(read).await {
            Err(error) if self.range.is_none() && means_no_feed(&error) => {
                match self.sap.system.can_do_without_feed() {
                    true => self.traced.admit(self.sap).await,
                    false => Err(StepError::Fault(format!("{} has no dump feed. {WITHOUT_FEED}", self.sap.name()))),
                }
            }
            read => read.inspect(|_| self.traced.forget()),
        }
    }

    async fn read_feed(&mut self, read: Read) -> Result<usize> {
        let (sap, store, began) = (self.sap, &self.sap.store, Instant::now());
        let system = &sap.system.name;
        let (from, range) = match (read, &mut self.range) {
            (Read::Burst, Some(range)) => (range.start_of_burst(), range),
            (Read::Sweep, Some(range)) => (range.start_of_sweep(), range),
            (_, range) => {
                let sap_clock = sap.feed_clock().await?.unwrap_or_else(Timestamp::now);
                let range = range.get_or_insert_with(|| FeedRange::new(sap_clock, began));
                (range.start_of_catch_up(sap_clock), range)
            }
        };
        // A trial's dump leaves a marker too, whose burst would run for its full minute if the dump were never listed.
        let users = sap.system.feed_users().into_iter().chain(sap.system.unwatched_self()).collect();
        let query = FeedQuery { users, from: Some(from), limit: None };
        let mut pages = sap.feed(&query);
        let (mut new, mut sap_clock, mut known) = (0, None, KnownPlaces::default());
        while let Some(page) = pages.next().await? {
            sap_clock = sap_clock.or(page.updated);
            page.updated.into_iter().for_each(|time| sap.note_clock(time));
            let (listed, mut arrivals) = (page.entries.len(), Vec::new());
            for entry in page.entries.into_iter().rev() {
                if !store.has_seen(system, &entry.id.to_string())? {
                    arrivals.push(self.grouping.sort(sap, entry, &mut known).await?);
                }
            }
            new += arrivals.len();
            if read == Read::CatchUp {
                store.count_backlog(system, sap_clock.unwrap_or_else(Timestamp::now), &arrivals)?;
            }
            if !arrivals.is_empty() {
                store.admit(system, arrivals)?;
            } else if read == Read::Burst && listed > 0 {
                // Behind a whole page of known dumps lies a storm. Its stragglers are left to the sweep.
                break;
            }
        }
        store.close_backlog(system)?;
        let newest_dump = store.newest_dump(system)?;
        range.advance(FeedReading { read, began, ended: Instant::now(), newest_dump, sap_clock });
        Ok(new)
    }
}
