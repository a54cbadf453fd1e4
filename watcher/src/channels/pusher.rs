//! All channels side by side.

use std::convert::Infallible;
use std::time::Duration;

use abap::values::Privacy;
use anyhow::{Context, Result};
use cases::Push;
use futures_util::future::{join_all, select_all};

use super::courier::Courier;
use crate::config::{ChannelSettings, Config, NewsKind};
use crate::store::{Outgoing, Store};

/// How long a channel that does not answer may hold up a command, a stop or the feed.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Pusher<'a> {
    store: &'a Store,
    couriers: Vec<Courier<'a>>,
}

impl<'a> Pusher<'a> {
    pub fn new(config: &'a Config, store: &'a Store, privacy: &'a Privacy) -> Result<Self> {
        let courier = |settings: &'a ChannelSettings| {
            Courier::new(settings, config, store, privacy).with_context(|| format!("the channel {}", settings.name))
        };
        Ok(Self { store, couriers: config.channels.iter().map(courier).collect::<Result<_>>()? })
    }

    /// `report` hears after each try whether the channel of that name is held up.
    pub async fn run(&self, report: impl Fn(&str, bool)) -> Result<Infallible> {
        // Only the service does this. A command may have been started with fewer variables, or a newer file.
        self.forget_other_channels().unwrap_or_else(|error| tracing::warn!("{error:#}"));
        if self.couriers.is_empty() {
            return std::future::pending().await;
        }
        select_all(self.couriers.iter().map(|courier| Box::pin(courier.run(&report)))).await.0
    }

    /// One try, for a process that is about to end. What is left goes out when the service runs.
    pub async fn flush(&self) {
        let flush = async |courier: &Courier<'_>| {
            if let Err(error) = briefly(courier.send_all()).await {
                let name = courier.name();
                tracing::warn!("a push is held up, and will be sent to {name} when the service runs: {error:#}");
            }
        };
        join_all(self.couriers.iter().map(flush)).await;
    }

    /// For news of the service that the store cannot keep. It fails if every channel does, so it can be tried again.
    pub async fn send(&self, push: &Push) -> Result<()> {
        let news = Outgoing::unsaved(push.clone());
        let listeners = self.couriers.iter().filter(|courier| courier.hears(NewsKind::Service));
        let results = join_all(listeners.map(|courier| briefly(courier.send(news.clone())))).await;
        results.into_iter().reduce(Result::or).unwrap_or(Ok(()))
    }

    fn forget_other_channels(&self) -> Result<()> {
        for (name, waiting) in self.store.undelivered()? {
            if self.couriers.iter().all(|courier| courier.name() != name) {
                self.store.remove_channel(&name)?;
                if waiting > 0 {
                    tracing::warn!("the channel {name} is not configured, so its waiting news is dropped: {waiting}");
                }
            }
        }
        Ok(())
    }
}

/// Sends this push to one channel, whatever that is limited to.
pub async fn try_out(
    settings: &ChannelSettings,
    config: &Config,
    store: &Store,
    privacy: &Privacy,
    push: Push,
) -> Result<()> {
    Ok(Courier::new(settings, config, store, privacy)?.send(Outgoing::unsaved(push)).await?)
}

async fn briefly(sending: impl Future<Output = Result<(), super::Failure>>) -> Result<()> {
    Ok(tokio::time::timeout(PATIENCE, sending).await.ok().context("it takes too long")??)
}
