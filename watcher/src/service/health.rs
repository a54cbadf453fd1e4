//! Whether the watcher can see each system's dumps. `/health` shows it, and a watcher that has gone blind pushes once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use axum::http::StatusCode;
use axum::{Json, Router};
use cases::Push;
use jiff::Timestamp;
use serde::Serialize;

use super::Watcher;
use crate::ask::page::ServiceView;
use crate::config::NTFY;
use crate::error::StepError;
use crate::sap::Sap;

#[derive(Clone)]
pub struct Health {
    feeds: Arc<Mutex<BTreeMap<String, FeedHealth>>>,
    held_channels: Arc<Mutex<BTreeSet<String>>>,
}

/// The route needs no key, so this holds no error text.
#[derive(Clone, Copy, Default, Serialize)]
struct FeedHealth {
    last_read: Option<Timestamp>,
    failing_since: Option<Timestamp>,
    /// Whether a store that takes no dumps was pushed, since it last took one.
    #[serde(skip)]
    is_store_told: bool,
}

impl Health {
    pub fn new<'a>(systems: impl Iterator<Item = &'a str>) -> Self {
        let feeds = systems.map(|name| (name.to_owned(), FeedHealth::default())).collect();
        Self { feeds: Arc::new(Mutex::new(feeds)), held_channels: Arc::default() }
    }

    pub fn note_channel(&self, name: &str, is_held: bool) {
        let mut held = self.held_channels.lock().unwrap_or_else(PoisonError::into_inner);
        held.retain(|other| other != name);
        held.extend(is_held.then(|| name.to_owned()));
    }

    pub fn for_page(&self) -> ServiceView {
        let health = self.clone();
        ServiceView { routes: self.route(), troubles: Box::new(move || health.troubles()) }
    }

    fn troubles(&self) -> Vec<String> {
        let systems = self.systems();
        let blind = systems.iter().filter(|(_, feed)| feed.failing_since.is_some());
        let blind = blind.map(|(name, _)| format!("{name} cannot be reached or read, so its dumps are not noticed."));
        let held = self.held_channels.lock().unwrap_or_else(PoisonError::into_inner);
        let mute = held.iter().map(|name| match name.as_str() {
            NTFY => "Pushes do not go out. They are kept until ntfy takes them, and the log says why.".into(),
            _ => format!("News does not reach the channel {name}. It is kept until it does, and the log says why."),
        });
        blind.chain(mute).collect()
    }

    /// Answers 200 while the last read of every feed has worked, and 503 otherwise.
    fn route(&self) -> Router {
        let health = self.clone();
        let answer = async move || {
            let systems = health.systems().clone();
            let is_ok = systems.values().all(FeedHealth::is_clear);
            let status = if is_ok { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
            (status, Json(serde_json::json!({ "ok": is_ok, "systems": systems })))
        };
        Router::new().route("/health", axum::routing::get(answer))
    }

    /// Returns once every feed has been read, and so the catch-up is done.
    pub async fn until_watching(&self) {
        while !self.systems().values().all(FeedHealth::is_clear) {
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
    }

    /// By system. `None` for a feed that this process has not read yet.
    pub fn last_reads(&self) -> Vec<(String, Option<Timestamp>)> {
        self.systems().iter().map(|(system, feed)| (system.clone(), feed.last_read)).collect()
    }

    fn systems(&self) -> MutexGuard<'_, BTreeMap<String, FeedHealth>> {
        self.feeds.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FeedHealth {
    fn is_clear(&self) -> bool {
        self.last_read.is_some() && self.failing_since.is_none()
    }
}

/// Keeps how a read of the system's feed ended, and pushes what has changed.
pub async fn note_read(watcher: &Watcher, sap: &Sap, new_dumps: Result<usize, StepError>) -> Result<()> {
    let (system, now) = (sap.name(), Timestamp::now());
    let before = watcher.health.systems()[system];
    let keep = |feed| watcher.health.systems().insert(system.to_owned(), feed);
    let error = match new_dumps {
        Ok(new_dumps) => {
            watcher.telemetry.metrics.note_dumps(system, new_dumps);
            keep(FeedHealth {
                last_read: Some(now),
                failing_since: None,
                is_store_told: before.is_store_told && new_dumps == 0,
            });
            if !before.is_clear() {
                tracing::info!("watching {system}");
                let text = "Its dump feed can be read again. Dumps of the meantime are caught up.";
                push_change(sap, Push::alert(format!("Watching again ({system})"), text, false))?;
            }
            return Ok(());
        }
        Err(error) => error,
    };
    let since = before.failing_since.unwrap_or(now);
    keep(FeedHealth { failing_since: Some(since), ..before });
    if since == now {
        tracing::warn!("cannot read the dump feed of {system}: {}", sap.logon_refusal().unwrap_or(error.to_string()));
    }
    if matches!(error, StepError::Store(_)) && !before.is_store_told {
        // This push cannot wait in the outbox, which is in the same store.
        let text = format!(
            "New dumps and decisions cannot be saved: {error}. Check the free space in the state folder. The watcher \
             keeps trying, and catches up by itself."
        );
        watcher.pusher()?.send(&Push::alert(format!("Watcher cannot save ({system})"), text, true)).await?;
        keep(FeedHealth { failing_since: Some(since), is_store_told: true, ..before });
    }
    sap.note_refused_logon()?;
    if sap.logon_refusal().is_none() && since + watcher.config.timing.blind <= now {
        let text =
            format!("No dumps are noticed: {}. The watcher keeps trying, and its log says more.", error.reason());
        push_change(sap, Push::alert(format!("Watcher is blind ({system})"), text, true))?;
    }
    Ok(())
}

/// Pushes unless the last push, also one before a restart, said the same. The urgent one says that it is blind.
fn push_change(sap: &Sap, push: Push) -> Result<()> {
    let fact = format!("blind {}", sap.name());
    if sap.store.fact(&fact)?.unwrap_or(false) != push.is_urgent {
        sap.store.add_push(&push)?;
        sap.store.set_fact(&fact, &push.is_urgent)?;
    }
    Ok(())
}
