//! The ways by which news reaches people.
//!
//! A [`Channel`] only turns a [`Message`] into its own form and hands that over. Its courier sees to the rest: what the
//! channel hears of, in which order, and what happens when it is down.

mod courier;
mod defuse;
mod digest;
mod email;
mod hook;
mod message;
mod ntfy;
mod pusher;
mod scope;
mod slack;
mod teams;
#[cfg(test)]
mod tests;
mod webhook;

use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;

use self::message::Message;
pub use self::pusher::{Pusher, try_out};
pub use self::webhook::secret_file;
use crate::config::{ChannelSettings, Config, Destination};
use crate::store::Store;

#[async_trait]
trait Channel: Send + Sync {
    /// Returns once the other side has taken the message.
    async fn send(&self, message: &Message) -> Result<(), Failure>;
}

/// Why a message was not taken. The words go into the log, so they hold no secret.
#[derive(Debug, thiserror::Error)]
enum Failure {
    /// No other message would have fared better.
    #[error("{0:#}")]
    Down(anyhow::Error),
    /// Another try before this time has passed would do harm.
    #[error("{0}")]
    Wait(String, Duration),
    /// It may be this very message that the other side does not want.
    #[error("{0}")]
    Refused(String),
    /// Those who can get it have it, so it is not sent again.
    #[error("{0}")]
    InPart(String),
}

/// Not as its source, which would be printed a second time.
impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::Down(error)
    }
}

/// Sends nothing yet.
fn open<'a>(settings: &'a ChannelSettings, config: &'a Config, store: &'a Store) -> Result<Box<dyn Channel + 'a>> {
    let client = |settings| hook::HookClient::new(settings, config);
    Ok(match &settings.destination {
        Destination::Ntfy => Box::new(ntfy::Ntfy::new(config, store)?),
        Destination::Email(smtp) => Box::new(email::Email::new(smtp, &config.timing)?),
        Destination::Slack(hook) => Box::new(slack::Slack(client(hook)?)),
        Destination::Teams(hook) => Box::new(teams::Teams(client(hook)?)),
        Destination::Webhook(hook, secret) => {
            let secret = secret.clone().map_or_else(|| webhook::own_secret(store, &settings.name), Ok)?;
            Box::new(webhook::Webhook::new(client(hook)?, &secret)?)
        }
    })
}
