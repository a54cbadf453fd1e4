//! Pushes that wait to be sent. One is removed only after ntfy has taken it, so it may repeat but cannot vanish.

use cases::Push;
use rusqlite::{Connection, OptionalExtension, Row};

use super::stored::{self, Stored};
use super::{Json, Store};
use crate::error::Result;

impl Store {
    pub fn add_push(&self, push: &Push) -> Result<()> {
        self.write(|db| add(db, push))
    }

    /// The oldest push and its number. One that cannot be read says so, and holds no other back.
    pub fn next_push(&self) -> Result<Option<(i64, Push)>> {
        let unreadable =
            || Push::alert("A push was lost", "It could not be read from the store. See the inbox.", false);
        let read = |row: &Row| {
            let push = row.get(1).ok().and_then(|Json::<stored::Push>(push)| push.live());
            Ok((row.get(0)?, push.unwrap_or_else(unreadable)))
        };
        self.read(|db| db.query_row("SELECT number, body FROM outbox ORDER BY number LIMIT 1", [], read).optional())
    }

    pub fn remove_push(&self, number: i64) -> Result<()> {
        self.write(|db| Ok(db.execute("DELETE FROM outbox WHERE number = ?", [number]).map(drop)?))
    }
}

pub(super) fn add(db: &Connection, push: &Push) -> Result<()> {
    db.execute("INSERT INTO outbox (body) VALUES (?)", [Json(stored::Push::of(push))])?;
    Ok(())
}
