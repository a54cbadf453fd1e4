//! Whether the watcher can see each system's dumps. `/health` shows it, and a watcher that has gone blind pushes once.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use axum::http::StatusCode;
use axum::{Json, Router};
use jiff::Timestamp;
use serde::Serialize;

use crate::service::Watcher;

#[derive(Clone)]
pub struct Health(Arc<Mutex<BTreeMap<String, Sight>>>);

/// The route needs no key, so this holds no error text.
#[derive(Clone, Copy, Default, Serialize)]
struct Sight {
    last_read: Option<Timestamp>,
    failing_since: Option<Timestamp>,
}

impl Health {
    pub fn new<'a>(systems: impl Iterator<Item = &'a str>) -> Self {
        Self(Arc::new(Mutex::new(systems.map(|name| (name.to_owned(), Sight::default())).collect())))
    }

    /// Answers 200 while the last read of every feed has worked, and 503 otherwise.
    pub fn route(&self) -> Router {
        let health = self.clone();
        let answer = async move || {
            let systems = health.systems().clone();
            let is_ok = systems.values().all(Sight::is_clear);
            let status = if is_ok { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
            (status, Json(serde_json::json!({ "ok": is_ok, "systems": systems })))
        };
        Router::new().route("/health", axum::routing::get(answer))
    }

    /// Returns once every feed has been read, and so the catch-up is done.
    pub async fn until_watching(&self) {
        while !self.systems().values().all(Sight::is_clear) {
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
    }

    fn systems(&self) -> MutexGuard<'_, BTreeMap<String, Sight>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sight {
    fn is_clear(&self) -> bool {
        self.last_read.is_some() && self.failing_since.is_none()
    }
}

pub fn feed_was_read(watcher: &Watcher, system: &str) -> Result<()> {
    let now = Sight { last_read: Some(Timestamp::now()), failing_since: None };
    let before = watcher.health.systems().insert(system.to_owned(), now).unwrap_or_default();
    if !before.is_clear() {
        tracing::info!("watching {system}");
        let text = "Its dump feed can be read again. Dumps of the meantime are caught up.";
        push_change(watcher, system, false, format!("Watching again ({system})"), text.into())?;
    }
    Ok(())
}

/// `is_told` says that a push about this cause is already on its way.
pub fn feed_failed(watcher: &Watcher, system: &str, problem: &str, is_told: bool) -> Result<()> {
    let now = Timestamp::now();
    let since = *watcher.health.systems().entry(system.to_owned()).or_default().failing_since.get_or_insert(now);
    if since == now {
        tracing::warn!("cannot read the dump feed of {system}: {problem}");
    }
    if !is_told && since + watcher.config.timing.blind <= now {
        let text = format!("No dumps are noticed: {problem}. The watcher keeps trying. `watcher doctor` shows more.");
        push_change(watcher, system, true, format!("Watcher is blind ({system})"), text)?;
    }
    Ok(())
}

/// Pushes unless the last push, also one before a restart, said the same.
fn push_change(watcher: &Watcher, system: &str, is_blind: bool, title: String, text: String) -> Result<()> {
    let fact = format!("blind {system}");
    if watcher.store.fact(&fact)?.unwrap_or(false) != is_blind {
        watcher.alert(title, text, is_blind)?;
        watcher.store.set_fact(&fact, &is_blind)?;
    }
    Ok(())
}
