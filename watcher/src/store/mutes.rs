//! Runtime errors that are muted wherever they happen. A single muted case says so itself.

use std::collections::BTreeSet;

use anyhow::Result;
use cases::{Actor, Case, Deed};
use jiff::Timestamp;
use proposal_web::Instruction;
use rusqlite::Connection;

use super::{Json, Store, audit, case_rows, fact, set_fact};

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
            audit::add(db, &Deed::new("mute", by).about(error))
        })
    }

    /// Also unmutes every case with this error.
    pub fn unmute_error(&self, error: &str, by: &Actor) -> Result<()> {
        self.write(|db| {
            let mut muted = errors(db)?;
            muted.remove(error);
            set_fact(db, MUTED_ERRORS, &muted)?;
            let query = "SELECT body FROM cases WHERE body ->> 'is_muted' AND body ->> '$.brief.runtime_error' = ?";
            let found: Vec<Json<Case>> =
                db.prepare(query)?.query_map([error], |row| row.get(0))?.collect::<Result<_, _>>()?;
            for Json(mut case) in found {
                case.instruct(Instruction::Unmute, None, by.clone(), Timestamp::now())?;
                case_rows::save(db, &mut case)?;
            }
            audit::add(db, &Deed::new("unmute", by).about(error))
        })
    }
}

pub(super) fn errors(db: &Connection) -> rusqlite::Result<BTreeSet<String>> {
    Ok(fact(db, MUTED_ERRORS)?.unwrap_or_default())
}
