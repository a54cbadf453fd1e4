//! Sends the pushes in the outbox to ntfy, in order.

use std::convert::Infallible;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use anyhow::{Context, Result};
use cases::text::plain;
use cases::{Ask, Push};
use ntfy::dispatcher::Async;
use ntfy::payload::{Action, ActionType};
use ntfy::{Auth, Dispatcher, Payload, Priority};
use proposal_web::{Decision, decision_body, decision_path, page_path};
use reqwest::Url;

use crate::ask::page;
use crate::config::crash;
use crate::service::Watcher;

/// Firebase takes 4,000 bytes for everything, links and buttons included.
const LONGEST_TEXT: usize = 1800;
const LONGEST_TITLE: usize = 200;

pub struct Pusher<'a> {
    watcher: &'a Watcher,
    /// With the topic. Without ntfy, a push is dropped.
    ntfy: Option<(Dispatcher<Async>, &'a str)>,
    /// The last push that went out. On a full disk it stays in the outbox, and must not be sent over and over.
    sent: AtomicI64,
}

impl<'a> Pusher<'a> {
    pub fn new(watcher: &'a Watcher) -> Result<Self> {
        let settings = &watcher.config.ntfy;
        let Some((url, topic)) = settings.url.as_ref().zip(settings.topic.as_ref()) else {
            return Ok(Self { watcher, ntfy: None, sent: AtomicI64::new(0) });
        };
        let mut builder = ntfy::dispatcher::builder(url);
        if let Some(token) = &settings.token {
            builder = builder.credentials(Auth::token(token.reveal()));
        }
        // A push goes to the configured server and nowhere else.
        let client = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        let dispatcher = builder.build_async_with_client(client.timeout(watcher.config.timing.request.unsigned_abs()));
        Ok(Self {
            watcher,
            ntfy: Some((dispatcher.context("cannot set up ntfy")?, topic.reveal())),
            sent: AtomicI64::new(0),
        })
    }

    pub async fn run(&self) -> Result<Infallible> {
        let mut changes = self.watcher.store.changes();
        let mut failures = 0u32;
        loop {
            match self.send_all().await {
                Ok(()) => {
                    failures = 0;
                    changes.changed().await?;
                }
                Err(error) => {
                    if failures == 0 {
                        tracing::warn!("a push is held up, and will be sent later: {error:#}");
                    }
                    // ntfy's rate limit names no time to come back.
                    tokio::time::sleep(self.watcher.config.timing.pause_after(failures)).await;
                    failures = failures.saturating_add(1);
                }
            }
        }
    }

    /// One try, for a process that is about to end. What is left goes out when the service runs.
    pub async fn flush(&self) {
        if let Err(error) = self.send_all().await {
            tracing::warn!("a push is held up, and will be sent when the service runs: {error:#}");
        }
    }

    async fn send_all(&self) -> Result<()> {
        let store = &self.watcher.store;
        while let Some((number, push)) = store.next_push()? {
            if self.sent.load(Relaxed) != number {
                crash::at("beforePush");
                self.send(&push).await?;
                self.sent.store(number, Relaxed);
                crash::at("push");
            }
            store.remove_push(number)?;
        }
        Ok(())
    }

    pub async fn send(&self, push: &Push) -> Result<()> {
        let Some((dispatcher, topic)) = &self.ntfy else { return Ok(()) };
        let (store, privacy) = (&self.watcher.store, &self.watcher.privacy);
        let masked = Push { title: privacy.scrub(&push.title), text: privacy.scrub(&push.text), ..push.clone() };
        let needs_code = self.watcher.config.page.is_exposed() || !store.approvers()?.is_empty();
        let payload = payload(topic, &masked, page::address(store)?.as_deref(), needs_code)?;
        dispatcher.send(&payload).await.context("ntfy did not take it. Check its address and token")
    }
}

fn payload(topic: &str, push: &Push, page_address: Option<&str>, needs_code: bool) -> Result<Payload> {
    let payload = Payload::new(topic)
        .title(fit(&push.title, LONGEST_TITLE))
        .message(fit(&push.text, LONGEST_TEXT))
        .priority(if push.is_urgent { Priority::High } else { Priority::Default });
    let Some((address, (id, key))) = page_address.zip(push.page.as_ref()) else { return Ok(payload) };
    let link = |path: String| Url::parse(&format!("{address}{path}"));
    let page = link(page_path(id, key.reveal()))?;
    let payload = payload.click(page.clone());
    let Some((ask, token)) = &push.question else { return Ok(payload) };
    if needs_code {
        // A button cannot ask for a code.
        return Ok(payload.actions([Action::new(ActionType::View, "Open and decide", page)]));
    }
    let button = |(label, decision)| {
        let action = Action::new(ActionType::Http, label, link(decision_path(id, decision))?);
        Ok(action.body(decision_body(token.reveal()).into()).clear(true))
    };
    let buttons = match ask {
        Ask::Approval => [("Approve", Decision::Approve), ("Reject", Decision::Reject)],
        Ask::Reclick => [("Works", Decision::Works), ("Still broken", Decision::Broken)],
    };
    Ok(payload.actions(buttons.into_iter().map(button).collect::<Result<Vec<_>>>()?))
}

/// As much of the text as takes `most` bytes in ntfy's JSON, which also escapes the characters of markup.
fn fit(text: &str, most: usize) -> String {
    let text = plain(text);
    let mut bytes = 0;
    let end = text.char_indices().find(|&(_, c)| {
        bytes += match c {
            '<' | '>' | '&' => 6,
            '"' | '\\' | '\n' | '\t' => 2,
            _ => c.len_utf8(),
        };
        bytes > most
    });
    end.map(|(end, _)| format!("{}…", &text[..end])).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use cases::Secret;

    #[test]
    fn a_push_fits_whatever_its_length_or_script() {
        let longest_address = format!("https://{}example:65535", "abcdefghi.".repeat(24));
        for unit in ["word ", "日本語", "𠮷", "\"\\\n", "<&>", "\u{1}", "ع"] {
            let text = unit.repeat(5000);
            let (page, question) =
                (Some(("0123abcd".into(), Secret::random())), Some((Ask::Reclick, Secret::random())));
            let push = Push { title: text.clone(), text, page, question, is_urgent: true };
            let payload = payload(&"t".repeat(64), &push, Some(&longest_address), false).unwrap();
            let json = serde_json::to_string(&payload).unwrap().replace(['<', '>', '&'], "\\u0000");
            assert!((2000..4000).contains(&json.len()), "{unit:?} takes {} bytes", json.len());
        }
    }
}
