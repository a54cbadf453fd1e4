//! Takes one channel's news from the outbox to the channel, and keeps trying while that is down.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};

use abap::values::Privacy;
use anyhow::Result;
use jiff::{Timestamp, ZonedDateTime};

use super::scope::Scope;
use super::{Channel, Failure, Message, digest};
use crate::config::{ChannelSettings, Config, NewsKind, crash};
use crate::store::{Outgoing, Store, Waiting};

pub struct Courier<'a> {
    settings: &'a ChannelSettings,
    config: &'a Config,
    store: &'a Store,
    privacy: &'a Privacy,
    channel: Box<dyn Channel + 'a>,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// The last push that went out. On a full disk it stays in the outbox, and must not be sent over and over.
    sent: i64,
    /// The threads whose first push was refused. They let the others pass before they have another try.
    refused: BTreeSet<String>,
}

impl<'a> Courier<'a> {
    pub fn new(
        settings: &'a ChannelSettings,
        config: &'a Config,
        store: &'a Store,
        privacy: &'a Privacy,
    ) -> Result<Self> {
        let channel = super::open(settings, config, store)?;
        Ok(Self { settings, config, store, privacy, channel, progress: Mutex::default() })
    }

    pub fn name(&self) -> &str {
        &self.settings.name
    }

    pub fn hears(&self, kind: NewsKind) -> bool {
        self.settings.audience.news.contains(&kind)
    }

    pub async fn run(&self, report: impl Fn(&str, bool)) -> Result<Infallible> {
        let mut changes = self.store.changes();
        let (mut failures, mut logged) = (0u32, String::new());
        loop {
            let next_digest = self.add_digest(&ZonedDateTime::now());
            let sent = self.send_all().await.and_then(|()| Ok(next_digest?));
            report(self.name(), sent.is_err());
            match sent {
                Ok(next_digest) => {
                    if failures > 0 {
                        tracing::info!("news reaches {} again", self.name());
                    }
                    (failures, logged) = (0, String::new());
                    tokio::select! {
                        changed = changes.changed() => changed?,
                        () = until(next_digest) => {}
                    }
                }
                Err(failure) => {
                    // A server's own words, after the colon, may differ with each try.
                    let cause = failure.to_string().split(':').next().unwrap_or_default().to_owned();
                    if cause != logged {
                        tracing::warn!("a push is held up, and will be sent to {} later: {failure}", self.name());
                    }
                    let asked = if let Failure::Wait(_, pause) = failure { pause } else { Default::default() };
                    tokio::time::sleep(self.config.timing.pause_after(failures).max(asked)).await;
                    (failures, logged) = (failures.saturating_add(1), cause);
                }
            }
        }
    }

    /// Puts the last week's digest into the outbox if that is still to do, and returns when the next is due.
    pub fn add_digest(&self, now: &ZonedDateTime) -> Result<Option<Timestamp>> {
        if !self.hears(NewsKind::Digest) {
            return Ok(None);
        }
        let (last, next) = self.settings.audience.digest_at.around(now)?;
        if self.store.digested_until(self.name())?.is_some_and(|until| until < last.timestamp()) {
            let digest = digest::of_week_until(&last, &self.scope()?, self.store)?;
            self.store.add_digest(self.name(), last.timestamp(), &digest)?;
        }
        Ok(Some(next.timestamp()))
    }

    /// Stops at the first failure, so that a channel that is down gets one request for each try.
    pub async fn send_all(&self) -> Result<(), Failure> {
        while let Some((Waiting { number, thread, .. }, news)) = self.next()? {
            if self.progress().sent != number {
                crash::at("beforePush");
                match self.send(news).await {
                    Ok(()) => {}
                    Err(Failure::InPart(why)) => tracing::warn!("a push to {} missed somebody: {why}", self.name()),
                    Err(failure) => {
                        self.progress().refused.extend(matches!(failure, Failure::Refused(_)).then_some(thread));
                        return Err(failure);
                    }
                }
                self.progress().sent = number;
                crash::at("push");
            }
            self.store.remove_pushes(self.name(), &[number]).map_err(anyhow::Error::from)?;
        }
        Ok(())
    }

    pub async fn send(&self, news: Outgoing) -> Result<(), Failure> {
        match Message::of(news, self.store, self.privacy)? {
            Some(message) => self.channel.send(&message).await,
            None => Ok(()),
        }
    }

    /// It first drops what the channel is not to hear, so that this never counts as undelivered.
    fn next(&self) -> Result<Option<(Waiting, Outgoing)>> {
        let mut waiting = self.store.waiting_for(self.name())?;
        if waiting.is_empty() {
            return Ok(None);
        }
        let scope = self.scope()?;
        let is_wanted = |news: &Waiting| {
            let covers = |(system, package): &(String, Option<String>)| scope.covers(system, package.as_deref());
            self.hears(news.kind) && news.place.as_ref().is_none_or(covers)
        };
        let unwanted = Vec::from_iter(waiting.extract_if(.., |news| !is_wanted(news)).map(|news| news.number));
        if !unwanted.is_empty() {
            self.store.remove_pushes(self.name(), &unwanted)?;
        }
        let refused = &mut self.progress().refused;
        if waiting.iter().all(|news| refused.contains(&news.thread)) {
            refused.clear();
        }
        let Some(next) = waiting.into_iter().find(|news| !refused.contains(&news.thread)) else { return Ok(None) };
        Ok(self.store.outgoing(next.number)?.map(|news| (next, news)))
    }

    fn scope(&self) -> Result<Scope<'_>> {
        Scope::of(&self.settings.audience, self.config, self.store)
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Without a time, it sets no timer.
async fn until(time: Option<Timestamp>) {
    match time {
        Some(time) => tokio::time::sleep(Timestamp::now().duration_until(time).try_into().unwrap_or_default()).await,
        None => std::future::pending().await,
    }
}
