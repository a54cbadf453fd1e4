//! How far back a read of the dump feed reaches.
//!
//! The feed can list a dump minutes after a later one, and its times can be hours off ours and off SAP's own clock. So
//! a read starts before the newest dump that is known, and never from the time of day.

use jiff::{SignedDuration, Timestamp};
use tokio::time::Instant;

use super::schedule::Read;

const CATCH_UP: SignedDuration = SignedDuration::from_hours(24);
const SWEEP_OVERLAP: SignedDuration = SignedDuration::from_mins(15);
const BURST_OVERLAP: SignedDuration = SignedDuration::from_secs(90);

pub struct FeedRange {
    /// The newest dump at the last sweep, or a time near the start of the catch-up.
    swept: Timestamp,
    /// The same at the last read of any kind.
    newest: Timestamp,
    /// When `swept` last moved.
    moved_at: Instant,
    /// Whether a sweep began so long after that as to find all stragglers. A storm is not read over and over then.
    is_quiet: bool,
}

/// What a read that went through has found.
pub struct FeedReading {
    pub read: Read,
    pub began: Instant,
    pub ended: Instant,
    /// Of all that were ever seen.
    pub newest_dump: Option<Timestamp>,
    pub sap_clock: Option<Timestamp>,
}

impl FeedRange {
    pub fn new(sap_clock: Timestamp, now: Instant) -> Self {
        let swept = sap_clock - CATCH_UP + SWEEP_OVERLAP;
        Self { swept, newest: swept, moved_at: now, is_quiet: false }
    }

    pub fn start_of_burst(&self) -> Timestamp {
        self.newest - BURST_OVERLAP
    }

    pub fn start_of_sweep(&self) -> Timestamp {
        if self.is_quiet { self.swept } else { self.swept - SWEEP_OVERLAP }
    }

    /// A day ago, or earlier after a longer outage.
    pub fn start_of_catch_up(&self, sap_clock: Timestamp) -> Timestamp {
        self.start_of_sweep().min(sap_clock - CATCH_UP)
    }

    pub fn advance(&mut self, FeedReading { read, began, ended, newest_dump, sap_clock }: FeedReading) {
        let newest = newest_dump.map_or(self.swept, |newest| newest.max(self.swept));
        // Once SAP's clock is set back, new dumps are dated before old ones.
        self.newest = sap_clock.map_or(newest, |clock| newest.min(clock));
        match read {
            Read::Burst => self.is_quiet &= self.newest == self.swept,
            _ if self.newest != self.swept => (self.swept, self.moved_at, self.is_quiet) = (self.newest, ended, false),
            _ => self.is_quiet = began >= self.moved_at + SWEEP_OVERLAP.unsigned_abs(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Both clocks count minutes from the start, at which SAP's shows noon.
    struct Day(FeedRange, Instant);

    fn sap_time(minute: i64) -> Timestamp {
        "2026-01-02T12:00:00Z".parse::<Timestamp>().unwrap() + SignedDuration::from_mins(minute)
    }

    impl Day {
        fn begin() -> Self {
            let start = Instant::now();
            Self(FeedRange::new(sap_time(0), start), start)
        }

        /// Returns the minute from which the next sweep reads.
        fn read(&mut self, read: Read, minute: u64, newest_dump: Option<i64>, sap_clock: i64) -> i64 {
            let began = self.1 + Duration::from_mins(minute);
            let (newest_dump, sap_clock) = (newest_dump.map(sap_time), Some(sap_time(sap_clock)));
            self.0.advance(FeedReading { read, began, ended: began, newest_dump, sap_clock });
            self.0.start_of_sweep().duration_since(sap_time(0)).as_mins()
        }
    }

    #[test]
    fn only_a_sweep_moves_the_next_one_on_and_only_as_far_as_a_dump() {
        let mut day = Day::begin();
        assert_eq!(day.read(Read::CatchUp, 0, None, 0), -24 * 60);
        assert_eq!(day.read(Read::Burst, 1, Some(1), 1), -24 * 60);
        assert_eq!(day.0.start_of_burst(), sap_time(1) - BURST_OVERLAP);
        assert_eq!(day.read(Read::Sweep, 5, Some(1), 5), 1 - 15);
    }

    #[test]
    fn the_overlap_ends_a_quarter_of_an_hour_after_the_last_dump_and_comes_back_with_the_next() {
        let mut day = Day::begin();
        let starts = [0, 5, 10, 15, 20].map(|minute| day.read(Read::Sweep, minute, Some(0), minute as i64));
        assert_eq!(starts, [-15, -15, -15, 0, 0]);
        assert_eq!(day.read(Read::Burst, 21, Some(21), 21), -15);
    }

    #[test]
    fn a_clock_that_is_set_back_takes_the_window_with_it() {
        let mut day = Day::begin();
        day.read(Read::CatchUp, 0, Some(0), 0);
        assert_eq!(day.read(Read::Sweep, 5, Some(0), -300), -315);
    }

    #[test]
    fn a_catch_up_reads_a_day_or_a_longer_outage() {
        let mut day = Day::begin();
        day.read(Read::CatchUp, 0, Some(0), 0);
        assert_eq!(day.0.start_of_catch_up(sap_time(3 * 24 * 60)), sap_time(-15));
        assert_eq!(day.0.start_of_catch_up(sap_time(60)), sap_time(60) - CATCH_UP);
    }
}
