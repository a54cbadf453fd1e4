//! The SAP sessions that may hold a lock, so that the next process can end them instead of waiting them out.

use abap::Object;
use adt::SessionTicket;
use rusqlite::OptionalExtension;

use super::{Json, Store, rows};
use crate::error::Result;

impl Store {
    pub fn session(&self, system: &str, object: &Object) -> Result<Option<SessionTicket>> {
        let query = "SELECT ticket FROM sessions WHERE system = ? AND object = ?";
        self.read(|db| {
            db.query_row(query, (system, Json(object)), |row| row.get(0).map(|Json(ticket)| ticket)).optional()
        })
    }

    pub fn objects_with_session(&self, system: &str) -> Result<Vec<Object>> {
        let query = "SELECT object FROM sessions WHERE system = ?";
        self.read(|db| rows(db, query, [system], |row| row.get(0).map(|Json(object)| object)))
    }

    pub fn keep_session(&self, system: &str, object: &Object, ticket: &SessionTicket) -> Result<()> {
        self.write(|db| {
            Ok(db.execute("REPLACE INTO sessions VALUES (?, ?, ?)", (system, Json(object), Json(ticket))).map(drop)?)
        })
    }

    pub fn forget_session(&self, system: &str, object: &Object) -> Result<()> {
        self.write(|db| {
            Ok(db.execute("DELETE FROM sessions WHERE system = ? AND object = ?", (system, Json(object))).map(drop)?)
        })
    }
}
