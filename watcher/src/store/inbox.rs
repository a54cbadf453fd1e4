//! What the inbox reads. Each query walks an index or summary rows, so its cost does not grow with the store.

use cases::Case;
use jiff::Timestamp;
use rusqlite::Connection;

use super::{Store, case_rows, timestamp};
use crate::error::Result;

/// Dumps are tallied by the quarter of an hour, since midnight falls on one in every time zone.
const QUARTER: i64 = 15 * 60 * 1000;

impl Store {
    /// Those that wait for a person, then those being worked on, then the closed ones, each the latest first.
    pub fn cases_by_urgency(&self, skip: u32, most: u32) -> Result<Vec<Case>> {
        self.read(|db| case_rows::load_all(db, "TRUE ORDER BY standing, moved_at DESC LIMIT ? OFFSET ?", (most, skip)))
    }

    /// How many dumps were counted from each of these moments to the next. They are on SAP's clock.
    pub fn dumps_between(&self, moments: &[Timestamp]) -> Result<Vec<(Timestamp, u32)>> {
        self.read(|db| {
            let mut query = db.prepare_cached("SELECT coalesce(sum(dumps), 0) FROM tally WHERE at >= ? AND at < ?")?;
            let moments: Vec<i64> = moments.iter().map(|moment| moment.as_millisecond()).collect();
            let count = |span: &[i64]| Ok((timestamp(span[0]), query.query_row((span[0], span[1]), |row| row.get(0))?));
            moments.windows(2).map(count).collect::<rusqlite::Result<_>>()
        })
    }
}

pub(super) fn tally(db: &Connection, dumped: Timestamp) -> Result<()> {
    let mut add = db.prepare_cached("INSERT INTO tally VALUES (?, 1) ON CONFLICT DO UPDATE SET dumps = dumps + 1")?;
    add.execute([dumped.as_millisecond() / QUARTER * QUARTER])?;
    Ok(())
}
