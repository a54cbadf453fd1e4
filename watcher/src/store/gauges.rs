//! What `/metrics` reads.

use jiff::Timestamp;

use super::{Store, rows};
use crate::error::Result;

impl Store {
    /// By the state's name. A state that no case is in is not listed.
    pub fn count_by_state(&self) -> Result<Vec<(String, u32)>> {
        let query = "SELECT state, count(*) FROM cases GROUP BY state";
        self.read(|db| rows(db, query, [], |row| Ok((row.get(0)?, row.get(1)?))))
    }

    /// The calls and dollars that were spent on models, from the first moment to just before the second.
    pub fn spent_between(&self, from: Timestamp, until: Timestamp) -> Result<(u32, f64)> {
        let query = "SELECT coalesce(sum(calls), 0), total(dollars) FROM exchanges WHERE at >= ? AND at < ?";
        let times = (from.as_millisecond(), until.as_millisecond());
        self.read(|db| db.query_row(query, times, |row| Ok((row.get(0)?, row.get(1)?))))
    }
}
