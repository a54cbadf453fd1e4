//! The dumps that were seen, so that none counts twice.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use abap::dump::Dump;
use adt::DumpId;
use anyhow::Result;
use jiff::Timestamp;

use super::{Store, cases, timestamp};
use crate::case::{Case, Sighting};

/// A dump from the feed.
pub struct Arrival {
    pub dump: Sighting,
    /// The signature of its case and its summary, or `None` for a dump that is passed over.
    pub belongs: Option<(String, Dump)>,
}

impl Store {
    pub fn has_seen(&self, system: &str, id: &DumpId) -> Result<bool> {
        let query = "SELECT 1 FROM seen_dumps WHERE system = ? AND id = ?";
        self.read(|db| db.prepare_cached(query)?.exists((system, id.to_string())))
    }

    pub fn newest_dump(&self, system: &str) -> Result<Option<Timestamp>> {
        let query = "SELECT max(published) FROM seen_dumps WHERE system = ?";
        Ok(self.read(|db| db.query_row(query, [system], |row| row.get::<_, Option<i64>>(0)))?.map(timestamp))
    }

    /// Marks the dumps as seen and counts each in its case, in one transaction.
    pub fn admit(&self, system: &str, arrivals: Vec<Arrival>) -> Result<()> {
        self.write(|db| {
            let mut mark = db.prepare_cached("INSERT OR IGNORE INTO seen_dumps VALUES (?, ?, ?)")?;
            let mut touched: BTreeMap<String, Case> = BTreeMap::new();
            for Arrival { dump, belongs } in arrivals {
                let is_new = mark.execute((system, dump.id.to_string(), dump.at.as_millisecond()))? == 1;
                let Some((signature, brief)) = belongs.filter(|_| is_new) else { continue };
                match touched.entry(signature) {
                    Entry::Occupied(case) => case.into_mut().count_repeat(dump),
                    Entry::Vacant(place) => match cases::find(db, "signature", place.key())? {
                        Some(case) => place.insert(case).count_repeat(dump),
                        None => {
                            let case = Case::open(system, place.key(), brief, dump);
                            place.insert(case);
                        }
                    },
                }
            }
            let mut touched: Vec<Case> = touched.into_values().collect();
            touched.sort_by_key(|case| case.dump.at);
            touched.iter_mut().try_for_each(|case| cases::save(db, case))
        })
    }
}
