//! The SAP sessions that may hold a lock, so that the next process can end them instead of waiting them out.

use abap::Object;
use adt::SessionTicket;
use anyhow::Result;
use rusqlite::OptionalExtension;

use super::{Json, Store};

impl Store {
    pub fn session(&self, object: &Object) -> Result<Option<SessionTicket>> {
        let query = "SELECT ticket FROM sessions WHERE object = ?";
        self.read(|db| db.query_row(query, [Json(object)], |row| row.get(0).map(|Json(ticket)| ticket)).optional())
    }

    pub fn objects_with_session(&self) -> Result<Vec<Object>> {
        let query = "SELECT object FROM sessions";
        self.read(|db| db.prepare(query)?.query_map([], |row| row.get(0).map(|Json(object)| object))?.collect())
    }

    pub fn keep_session(&self, object: &Object, ticket: &SessionTicket) -> Result<()> {
        self.write(|db| {
            Ok(db.execute("REPLACE INTO sessions VALUES (?, ?)", (Json(object), Json(ticket))).map(drop)?)
        })
    }

    pub fn forget_session(&self, object: &Object) -> Result<()> {
        self.write(|db| Ok(db.execute("DELETE FROM sessions WHERE object = ?", [Json(object)]).map(drop)?))
    }
}
