//! Sends a test message to each channel.

use cases::Push;

use super::Checklist;
use crate::channels;
use crate::config::{ChannelSettings, Destination};
use crate::service::Watcher;

pub(super) async fn probe(watcher: &Watcher, checklist: &mut Checklist) {
    let Watcher { config, store, privacy, .. } = watcher;
    if config.channels.is_empty() {
        checklist.skip("push", "neither [ntfy] nor a [[channel]] is configured, so nothing is pushed");
    }
    for channel in &config.channels {
        let (part, title) = match channel.destination {
            Destination::Ntfy => ("push".into(), "Test push"),
            _ => (format!("channel {}", channel.name), "Test message"),
        };
        let push = Push::alert(title, "This is from `watcher doctor`. Cases will arrive here.", false);
        let (passed, remedy) = words_for(channel, watcher);
        checklist.add(&part, channels::try_out(channel, config, store, privacy, push).await.map(|()| passed), remedy);
    }
}

/// What to say if it took the message, and what to do if not.
fn words_for(channel: &ChannelSettings, watcher: &Watcher) -> (String, &'static str) {
    let hook = "Check its url, and its proxy and ca_file if your network needs them.";
    let (passed, remedy) = match &channel.destination {
        Destination::Ntfy => {
            ("ntfy took a test push. See that it has reached the phone", "Check [ntfy] url and token_env.")
        }
        Destination::Email(_) => (
            "the server took a test mail. See that it has arrived",
            "Check its host, port, tls, logon and addresses. A private CA goes into ca_file.",
        ),
        Destination::Slack(_) => ("Slack took a test message", hook),
        Destination::Teams(_) => {
            ("the workflow took a test card. If Teams does not show it, see its run history", hook)
        }
        Destination::Webhook(_, Some(_)) => ("it took a signed test message", hook),
        Destination::Webhook(_, None) => {
            let file = channels::secret_file(&watcher.store, &channel.name);
            let remedy =
                "Check its url, and that the receiver has the secret from the channel's file in the state folder.";
            return (format!("it took a test message, signed with the secret in {}", file.display()), remedy);
        }
    };
    (passed.into(), remedy)
}
