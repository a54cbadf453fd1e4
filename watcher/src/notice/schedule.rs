//! When to read the dump feed.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

const BURST_PACE: Duration = Duration::from_secs(1);
const BURST_LENGTH: Duration = Duration::from_secs(60);
/// More markers than this add nothing: the burst is on anyway.
const MOST_AWAITED: usize = 1000;
/// Once an hour by default.
const SWEEPS_PER_CATCH_UP: u32 = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Read {
    /// The last day, at the start and in place of some sweeps. It finds a dump however late that was listed.
    CatchUp,
    /// A wide window, on a timer.
    Sweep,
    /// A narrow one, while a marker's dump is awaited.
    Burst,
}

pub struct Schedule {
    sweep_interval: Duration,
    next_sweep: Instant,
    next_catch_up: Instant,
    /// No read starts before this.
    earliest: Instant,
    /// For each marker whose dump is not listed yet, when to give up on it.
    awaited: VecDeque<Instant>,
    failures: u32,
}

impl Schedule {
    pub fn new(now: Instant, sweep_interval: Duration) -> Self {
        let awaited = VecDeque::new();
        Self { sweep_interval, next_sweep: now, next_catch_up: now, earliest: now, awaited, failures: 0 }
    }

    pub fn next(&self) -> (Read, Instant) {
        let sweep = if self.next_catch_up <= self.next_sweep { Read::CatchUp } else { Read::Sweep };
        match self.awaited.is_empty() || self.next_sweep <= self.earliest {
            true => (sweep, self.next_sweep.max(self.earliest)),
            false => (Read::Burst, self.earliest),
        }
    }

    pub fn marker(&mut self, now: Instant) {
        if self.awaited.is_empty() && self.failures == 0 {
            self.earliest = self.earliest.min(now);
        }
        if self.awaited.len() == MOST_AWAITED {
            self.awaited.pop_front();
        }
        self.awaited.push_back(now + BURST_LENGTH);
    }

    /// Markers may have been missed.
    pub fn sweep_now(&mut self, now: Instant) {
        self.next_sweep = now;
    }

    /// The pace counts from when the read began, so that SAP's answering time does not stretch it.
    pub fn was_read(&mut self, read: Read, new_dumps: usize, began: Instant) {
        self.awaited.drain(..new_dumps.min(self.awaited.len()));
        self.awaited.retain(|&deadline| deadline > began);
        (self.earliest, self.failures) = (began + BURST_PACE, 0);
        if read != Read::Burst {
            self.next_sweep = began + self.sweep_interval;
        }
        if read == Read::CatchUp {
            self.next_catch_up = began + self.sweep_interval * SWEEPS_PER_CATCH_UP;
        }
    }

    /// A burst may run out during an outage, so a sweep follows it.
    pub fn failed(&mut self, now: Instant, pause_after: impl FnOnce(u32) -> Duration) {
        (self.earliest, self.next_sweep) = (now + pause_after(self.failures), now);
        self.failures = self.failures.saturating_add(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The reads after a marker at second 10, as seconds, if its dump is listed from `listed_at` on.
    fn reads_after_marker(listed_at: u64) -> Vec<(Read, u64)> {
        let start = Instant::now();
        let mut schedule = Schedule::new(start, Duration::from_secs(300));
        schedule.was_read(Read::CatchUp, 0, start);
        let mut now = start + Duration::from_secs(10);
        schedule.marker(now);
        let mut reads = Vec::new();
        while reads.last().is_none_or(|(read, _)| *read == Read::Burst) {
            let (read, due) = schedule.next();
            now = now.max(due);
            let second = (now - start).as_secs();
            schedule.was_read(read, usize::from(second == listed_at), now);
            reads.push((read, second));
        }
        reads
    }

    #[test]
    fn a_marker_starts_a_read_each_second_until_its_dump_is_listed() {
        assert_eq!(
            reads_after_marker(12),
            [(Read::Burst, 10), (Read::Burst, 11), (Read::Burst, 12), (Read::Sweep, 300)]
        );
    }

    #[test]
    fn the_first_read_and_each_twelfth_sweep_catch_up() {
        let mut schedule = Schedule::new(Instant::now(), Duration::from_secs(300));
        let catches_up = |_: &u32| {
            let (read, due) = schedule.next();
            schedule.was_read(read, 0, due);
            read == Read::CatchUp
        };
        assert_eq!(Vec::from_iter((0..30).filter(catches_up)), [0, 12, 24]);
    }

    #[test]
    fn a_burst_gives_up_after_a_minute_and_leaves_the_dump_to_the_sweep() {
        assert_eq!(reads_after_marker(200)[60..], [(Read::Burst, 70), (Read::Sweep, 300)]);
    }
}
