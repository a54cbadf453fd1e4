//! The switch behind `watcher pause`. It lies in the store, so it holds for every process and after a restart.

use std::time::Duration;

use anyhow::Result;
use cases::{Actor, Deed};
use rusqlite::Connection;

use super::{Store, audit, fact, set_fact};

const PAUSED: &str = "paused";

impl Store {
    pub fn is_paused(&self) -> Result<bool> {
        self.read(is_paused)
    }

    /// Fails with [`engines::Wait`] while the watcher is paused. Call it before each trial run and model call.
    pub fn hold_if_paused(&self) -> Result<()> {
        if self.is_paused()? { Err(held()) } else { Ok(()) }
    }

    pub fn set_paused(&self, is_paused: bool, by: &Actor) -> Result<()> {
        self.write(|db| {
            set_fact(db, PAUSED, &is_paused)?;
            audit::add(db, &Deed::new(if is_paused { "pause" } else { "resume" }, by))
        })
    }
}

pub(super) fn is_paused(db: &Connection) -> rusqlite::Result<bool> {
    Ok(fact(db, PAUSED)?.unwrap_or(false))
}

/// The wait is nominal, since the scheduler starts no such step until the pause is over.
pub(super) fn held() -> anyhow::Error {
    engines::Wait { reason: "the watcher is paused until `watcher resume`".into(), duration: Duration::ZERO }.into()
}
