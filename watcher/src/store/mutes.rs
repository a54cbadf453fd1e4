//! Runtime errors that are muted wherever they happen. A single muted case says so itself.

use std::collections::BTreeSet;

use cases::{Actor, AuditEntry, Case, Instruction};
use jiff::Timestamp;
use rusqlite::Connection;

use super::{Store, audit, case_rows, fact, set_fact};
use crate::error::Result;

const MUTED_ERRORS: &str = "muted_errors";

impl Store {
    pub fn muted_errors(&self) -> Result<BTreeSet<String>> {
        self.read(errors)
    }

    /// A case with this error is muted from its next dump on, unless it is being worked on or waits for a person.
    pub fn mute_error(&self, error: &str, by: &Actor) -> Result<()> {
        self.write(|db| {
            let mut muted = errors(db)?;
            muted.insert(error.to_owned());
            set_fact(db, MUTED_ERRORS, &muted)?;
            audit::add(db, &AuditEntry::new("mute", by).about(error))
        })
    }

    /// Also unmutes every case with this error.
    pub fn unmute_error(&self, error: &str, by: &Actor) -> Result<()> {
        self.write(|db| {
            let mut muted = errors(db)?;
            muted.remove(error);
            set_fact(db, MUTED_ERRORS, &muted)?;
            let is_muted = |case: &Case| case.is_muted && case.runtime_error() == error;
            for mut case in case_rows::load_all(db, "TRUE", [])?.into_iter().filter(is_muted) {
                case.instruct(Instruction::Unmute, None, by.clone(), Timestamp::now())?;
                case_rows::save(db, &mut case)?;
            }
            audit::add(db, &AuditEntry::new("unmute", by).about(error))
        })
    }
}

pub(super) fn errors(db: &Connection) -> rusqlite::Result<BTreeSet<String>> {
    Ok(fact(db, MUTED_ERRORS)?.unwrap_or_default())
}
