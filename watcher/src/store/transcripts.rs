//! What an engine leaves behind: its checkpoint, and each exchange with a model with its cost.

use engines::Exchange;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension};

use super::stored::{self, Stored};
use super::{Json, Store, now, rows};
use crate::error::Result;

impl Store {
    pub fn checkpoint(&self, case_id: &str) -> Result<Option<String>> {
        let query = "SELECT state FROM checkpoints WHERE case_id = ?";
        self.read(|db| db.query_row(query, [case_id], |row| row.get(0)).optional())
    }

    pub fn save_checkpoint(&self, case_id: &str, state: &str) -> Result<()> {
        self.write(|db| save_checkpoint(db, case_id, state))
    }

    pub fn forget_checkpoint(&self, case_id: &str) -> Result<()> {
        self.write(|db| Ok(db.execute("DELETE FROM checkpoints WHERE case_id = ?", [case_id]).map(drop)?))
    }

    /// Books the exchange and saves the checkpoint that holds its answer, both or neither.
    pub fn add_exchange(&self, case_id: &str, exchange: &Exchange, checkpoint: Option<&str>) -> Result<()> {
        self.write(|db| {
            db.execute(
                "INSERT INTO exchanges (case_id, at, calls, dollars, body) VALUES (?, ?, ?, ?, ?)",
                (case_id, now(), exchange.usage.calls, exchange.usage.dollars, Json(stored::Exchange::of(exchange))),
            )?;
            checkpoint.map_or(Ok(()), |state| save_checkpoint(db, case_id, state))
        })
    }

    pub fn transcript(&self, case_id: &str) -> Result<Vec<Exchange>> {
        let query = "SELECT body FROM exchanges WHERE case_id = ? ORDER BY number";
        self.read(|db| rows(db, query, [case_id], |row| stored::Exchange::from_column(row, 0)))
    }

    /// The calls and dollars spent since then, on one case or on all.
    pub fn spent(&self, case_id: Option<&str>, since: Timestamp) -> Result<(u32, f64)> {
        let query = "SELECT coalesce(sum(calls), 0), total(dollars) FROM exchanges
                     WHERE at >= ?1 AND (?2 IS NULL OR case_id = ?2)";
        self.read(|db| db.query_row(query, (since.as_millisecond(), case_id), |row| Ok((row.get(0)?, row.get(1)?))))
    }
}

fn save_checkpoint(db: &Connection, case_id: &str, state: &str) -> Result<()> {
    db.execute("REPLACE INTO checkpoints VALUES (?, ?)", (case_id, state))?;
    Ok(())
}
