//! The dumps that were seen, so that none counts twice.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use abap::dump::Dump;
use abap::values::Masked;
use cases::{Actor, Case, Instruction, Occurrence};
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension};

use super::stored::{self, Stored};
use super::{Json, Store, case_rows, figures, inbox, mutes, now, timestamp};
use crate::error::Result;

/// A dump from the feed, a trace or a file.
pub struct Arrival {
    pub dump: Occurrence,
    /// The signature of its case and its summary, or `None` for a dump that is passed over.
    pub belongs: Option<(String, Dump)>,
}

impl Store {
    pub fn has_seen(&self, system: &str, id: &str) -> Result<bool> {
        let query = "SELECT 1 FROM seen_dumps WHERE system = ? AND id = ?";
        self.read(|db| db.prepare_cached(query)?.exists((system, id)))
    }

    /// Of the feed, whose ids start with a date. Other dumps are dated by our clock.
    pub fn newest_dump(&self, system: &str) -> Result<Option<Timestamp>> {
        let query = "SELECT max(published) FROM seen_dumps WHERE system = ? AND id GLOB '[0-9]*'";
        Ok(self.read(|db| db.query_row(query, [system], |row| row.get::<_, Option<i64>>(0)))?.map(timestamp))
    }

    /// Marks the dumps as seen and counts each in its case, in one transaction.
    pub fn admit(&self, system: &str, arrivals: Vec<Arrival>) -> Result<()> {
        self.write(|db| {
            let mut mark = db.prepare_cached("INSERT OR IGNORE INTO seen_dumps VALUES (?, ?, ?)")?;
            let mut touched: BTreeMap<String, Case> = BTreeMap::new();
            for Arrival { dump, belongs } in arrivals {
                let is_new = mark.execute((system, &dump.id, dump.at.as_millisecond()))? == 1;
                let Some((signature, summary)) = belongs.filter(|_| is_new) else { continue };
                inbox::tally(db, dump.at)?;
                figures::tally(db, &signature)?;
                match touched.entry(signature) {
                    Entry::Occupied(case) => case.into_mut().count_repeat(dump),
                    Entry::Vacant(place) => match case_rows::find(db, "signature", place.key())? {
                        // One that stands in for an unreadable case learns here what it is about.
                        Some(case) if case.dump.id.is_empty() => {
                            place.insert(Case { summary, ..case }).count_repeat(dump)
                        }
                        Some(case) => place.insert(case).count_repeat(dump),
                        None => {
                            let case = Case::open(system, place.key(), summary, dump);
                            place.insert(case);
                        }
                    },
                }
            }
            let mut touched: Vec<Case> = touched.into_values().collect();
            touched.sort_by_key(|case| case.dump.at);
            let muted = mutes::errors(db)?;
            for case in &mut touched {
                let is_new = !case.news.is_empty();
                if muted.contains(case.runtime_error()) && (is_new || case.state.is_closed()) {
                    case.instruct(Instruction::Mute, None, Actor::Watcher, Timestamp::now())?;
                }
                case_rows::save(db, case)?;
            }
            Ok(())
        })
    }

    /// Keeps what the page shows of the analyzed dump, since SAP deletes old ones. An analysis by command has no page.
    pub fn keep_shown_dump(&self, case_id: &str, dump: &Masked<Dump>) -> Result<()> {
        let mut dump = Dump::clone(dump);
        dump.stack.iter_mut().skip(1).for_each(|frame| (frame.variables, frame.hex) = Default::default());
        let keep = "REPLACE INTO shown_dumps SELECT id, ?2 FROM cases WHERE id = ?1";
        self.write(|db| Ok(db.execute(keep, (case_id, Json(stored::Dump::of(&dump)))).map(drop)?))
    }

    pub fn shown_dump(&self, case_id: &str) -> Result<Option<Dump>> {
        let query = "SELECT body FROM shown_dumps WHERE case_id = ?";
        self.read(|db| db.query_row(query, [case_id], |row| stored::Dump::from_column(row, 0)).optional())
    }
}

/// Forgets dumps that are that old on our clock, and as far behind their system's newest. It goes system by system,
/// so that the index finds them and a start never reads the whole table.
pub(super) fn prune(db: &Connection, before: i64) -> Result<()> {
    let month_ago = now() - 30 * 24 * 60 * 60 * 1000;
    db.execute("DELETE FROM tally WHERE at < ?", [before.min(month_ago)])?;
    db.execute("DELETE FROM case_tally WHERE at < ?", [month_ago])?;
    let mut system = String::new();
    let next = "SELECT min(system) FROM seen_dumps WHERE system > ?";
    while let Some(name) = db.query_row(next, [&system], |row| row.get(0))? {
        system = name;
        db.execute(
            "DELETE FROM seen_dumps WHERE system = ?1
             AND published < min(?2, (SELECT max(published) FROM seen_dumps WHERE system = ?1) - (?3 - ?2))",
            (&system, before, now()),
        )?;
    }
    Ok(())
}
