//! Sends the pushes in the outbox to ntfy, in order.

use std::convert::Infallible;

use anyhow::{Context, Result};
use ntfy::dispatcher::Async;
use ntfy::payload::{Action, ActionType};
use ntfy::{Auth, Dispatcher, Payload, Priority};
use proposal_web::{Decision, decision_body, decision_path, page_path};
use reqwest::Url;

use crate::case::{Ask, Push};
use crate::terminal::{plain, shorten};
use crate::watcher::Watcher;
use crate::{crash, page};

/// Firebase takes 4,000 bytes for everything, links and buttons included, and JSON escapes can double a text.
const LONGEST_TEXT: usize = 1400;
const LONGEST_TITLE: usize = 200;

pub struct Pusher<'a> {
    watcher: &'a Watcher,
    /// With the topic. Without ntfy, a push is dropped.
    ntfy: Option<(Dispatcher<Async>, &'a str)>,
}

impl<'a> Pusher<'a> {
    pub fn new(watcher: &'a Watcher) -> Result<Self> {
        let settings = &watcher.config.ntfy;
        let Some((url, topic)) = settings.url.as_ref().zip(settings.topic.as_ref()) else {
            return Ok(Self { watcher, ntfy: None });
        };
        let mut builder = ntfy::dispatcher::builder(url);
        if let Some(token) = &settings.token {
            builder = builder.credentials(Auth::token(token.reveal()));
        }
        // A push goes to the configured server and nowhere else.
        let client = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        let dispatcher = builder.build_async_with_client(client.timeout(watcher.config.timing.request.unsigned_abs()));
        Ok(Self { watcher, ntfy: Some((dispatcher.context("cannot set up ntfy")?, topic.reveal())) })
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
            crash::at("beforePush");
            self.send(&push).await?;
            crash::at("push");
            store.remove_push(number)?;
        }
        Ok(())
    }

    pub async fn send(&self, push: &Push) -> Result<()> {
        let Some((dispatcher, topic)) = &self.ntfy else { return Ok(()) };
        let payload = self.payload(topic, push, page::address(&self.watcher.store)?.as_deref())?;
        dispatcher.send(&payload).await.context("ntfy did not take it. Check its address and token")
    }

    fn payload(&self, topic: &str, push: &Push, page_address: Option<&str>) -> Result<Payload> {
        let fit = |text: &str, most| shorten(&plain(&self.watcher.mask.text(text)), most).into_owned();
        let payload = Payload::new(topic)
            .title(fit(&push.title, LONGEST_TITLE))
            .message(fit(&push.text, LONGEST_TEXT))
            .priority(if push.is_urgent { Priority::High } else { Priority::Default });
        let Some((address, (id, key))) = page_address.zip(push.page.as_ref()) else { return Ok(payload) };
        let link = |path: String| Url::parse(&format!("{address}{path}"));
        let payload = payload.click(link(page_path(id, key.reveal()))?);
        let Some((ask, token)) = &push.question else { return Ok(payload) };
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
}
