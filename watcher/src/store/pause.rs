//! The switch behind `watcher pause`. It lies in the store, so it holds for every process and after a restart.

use std::time::Duration;

use cases::{Actor, AuditEntry, Event};
use jiff::Timestamp;
use rusqlite::Connection;

use super::{Store, audit, case_rows, fact, set_fact};
use crate::error::{Result, StepError};

const PAUSED: &str = "paused";
const PAUSED_AT: &str = "paused_at";

impl Store {
    pub fn is_paused(&self) -> Result<bool> {
        self.read(is_paused)
    }

    /// Fails with [`StepError::Wait`] while the watcher is paused. Call it before each trial run and model call.
    pub fn hold_if_paused(&self) -> Result<()> {
        if self.is_paused()? { Err(held()) } else { Ok(()) }
    }

    pub fn set_paused(&self, is_paused: bool, by: &Actor) -> Result<()> {
        self.write(|db| {
            let (now, since) = (Timestamp::now(), fact::<Option<Timestamp>>(db, PAUSED_AT)?.flatten());
            set_fact(db, PAUSED, &is_paused)?;
            set_fact(db, PAUSED_AT, &is_paused.then(|| since.unwrap_or(now)))?;
            if let Some(since) = since.filter(|_| !is_paused) {
                let due = case_rows::load_all(db, "due_at IS NOT NULL", [])?;
                for mut case in due.into_iter().filter(|case| case.is_unwritten()) {
                    case.on(Event::Resumed { after: now.duration_since(since) }, now)?;
                    case_rows::save(db, &mut case)?;
                }
            }
            audit::add(db, &AuditEntry::new(if is_paused { "pause" } else { "resume" }, by))
        })
    }
}

pub(super) fn is_paused(db: &Connection) -> rusqlite::Result<bool> {
    Ok(fact(db, PAUSED)?.unwrap_or(false))
}

/// The wait is nominal, since the scheduler starts no such step until the pause is over.
pub(super) fn held() -> StepError {
    StepError::Wait { reason: "the watcher is paused".into(), duration: Duration::ZERO }
}
