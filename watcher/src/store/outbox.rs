//! Pushes that wait to be sent. One is removed only after ntfy has taken it, so it may repeat but cannot vanish.

use anyhow::Result;
use cases::Push;
use rusqlite::{OptionalExtension, Transaction};

use super::{Json, Store};

impl Store {
    pub fn add_push(&self, push: &Push) -> Result<()> {
        self.write(|db| add(db, push))
    }

    /// The oldest push and its number.
    pub fn next_push(&self) -> Result<Option<(i64, Push)>> {
        self.read(|db| {
            let mut query = db.prepare_cached("SELECT number, body FROM outbox ORDER BY number LIMIT 1")?;
            query.query_row([], |row| Ok((row.get(0)?, row.get::<_, Json<Push>>(1)?.0))).optional()
        })
    }

    pub fn remove_push(&self, number: i64) -> Result<()> {
        self.write(|db| Ok(db.execute("DELETE FROM outbox WHERE number = ?", [number]).map(drop)?))
    }
}

pub(super) fn add(db: &Transaction, push: &Push) -> Result<()> {
    db.execute("INSERT INTO outbox (body) VALUES (?)", [Json(push)])?;
    Ok(())
}
