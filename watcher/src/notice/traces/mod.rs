//! Follows the work process traces `dev_w<n>` of one SAP instance, in a local folder or over SSH.
//!
//! SAP writes a marker line there when it saves a dump. Where there is a dump feed, a marker is only a reason to read
//! it: one too many costs a request, and one that is lost is made up for by the next sweep.

mod local;
mod remote;
mod scanner;
mod tail;
#[cfg(test)]
mod tests;

use std::convert::Infallible;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::Sender;

use self::scanner::Marker;
use crate::config::TraceSource;

#[derive(Debug, Clone, PartialEq)]
pub enum TraceEvent {
    /// Markers are seen from now on. Sent at the start and after each interruption, during which some may be lost.
    Following,
    Marker(Marker),
}

/// Reports what happens in the traces until it is dropped or the receiver closes.
///
/// It never gives up: a failure is logged with its remedy, and tried again after a growing pause.
pub async fn follow(source: TraceSource, events: Sender<TraceEvent>) {
    tokio::select! {
        () = events.closed() => {}
        never = keep_following(&source, &events) => match never {},
    }
}

/// Starts to follow once, and returns how many traces there are. All of them can be read, or this fails.
pub async fn probe(source: &TraceSource) -> anyhow::Result<usize> {
    match &source.ssh {
        Some(ssh) => remote::probe(source, ssh).await,
        None => local::probe(source).await,
    }
}

async fn keep_following(source: &TraceSource, events: &Sender<TraceEvent>) -> Infallible {
    let mut backoff = Backoff::default();
    let mut last_problem = None;
    loop {
        let mut report = TraceReport::new(source, events);
        let Err(error) = attempt(source, &mut report).await;
        let problem = Some(format!("{error:#}"));
        if report.following_since.is_some() || problem != last_problem {
            tracing::warn!("cannot follow the traces in {source}, so dumps are noticed later for now. {error:#}");
        }
        last_problem = problem;
        tokio::time::sleep(backoff.after(report.following_since.map(|since| since.elapsed()))).await;
    }
}

async fn attempt(source: &TraceSource, report: &mut TraceReport<'_>) -> anyhow::Result<Infallible> {
    match &source.ssh {
        Some(ssh) => remote::follow(source, ssh, remote::Pulse::NORMAL, report).await,
        None => local::follow(source, report).await,
    }
}

/// Where one attempt to follow tells what it sees. A closed receiver is no error here, as [`follow`] ends on it.
struct TraceReport<'a> {
    source: &'a TraceSource,
    events: &'a Sender<TraceEvent>,
    following_since: Option<Instant>,
}

impl<'a> TraceReport<'a> {
    fn new(source: &'a TraceSource, events: &'a Sender<TraceEvent>) -> Self {
        Self { source, events, following_since: None }
    }

    async fn following(&mut self) {
        self.following_since = Some(Instant::now());
        tracing::info!("following traces in {}", self.source);
        self.events.send(TraceEvent::Following).await.ok();
    }

    async fn markers(&self, markers: Vec<Marker>) {
        for marker in markers {
            self.events.send(TraceEvent::Marker(marker)).await.ok();
        }
    }
}

/// The pause between attempts.
#[derive(Default)]
struct Backoff(Duration);

impl Backoff {
    const SHORTEST: Duration = Duration::from_secs(1);
    const LONGEST: Duration = Duration::from_secs(60);

    /// Only an attempt that followed for a good while resets the pause, so a link that keeps dropping is not hammered.
    fn after(&mut self, followed_for: Option<Duration>) -> Duration {
        let was_stable = followed_for.is_some_and(|span| span >= Self::LONGEST);
        self.0 = if was_stable { Self::SHORTEST } else { (self.0 * 2).clamp(Self::SHORTEST, Self::LONGEST) };
        self.0
    }
}
