//! Cases and their timelines.

use abap::Object;
use anyhow::{Context, Result};
use cases::{Case, Event, Standing, Step};
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Transaction};

use super::{Json, Store, now, pause, timestamp};

/// One line of a case's timeline.
#[derive(Debug, Clone)]
pub struct Entry {
    pub number: i64,
    pub case_id: String,
    pub at: Timestamp,
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
#[error("case {by} has an open proposal for {}. Nothing was changed. Decide that case first", object.1)]
pub struct ObjectHeld {
    /// With its system.
    pub object: (String, Object),
    pub by: String,
}

impl Store {
    pub fn case(&self, id: &str) -> Result<Option<Case>> {
        self.read(|db| find(db, "id", id))
    }

    pub fn known_case(&self, id: &str) -> Result<Case> {
        self.case(id)?.with_context(|| unknown(id))
    }

    /// Oldest first.
    pub fn cases(&self) -> Result<Vec<Case>> {
        self.read(|db| {
            let mut query = db.prepare("SELECT body FROM cases ORDER BY opened_at, rowid")?;
            query.query_map([], |row| row.get(0).map(|Json(case)| case))?.collect()
        })
    }

    /// The cases that have a next step, soonest first, each with the time when it is due.
    pub fn agenda(&self) -> Result<Vec<(String, Timestamp)>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT id, due_at FROM cases AS own
                 WHERE due_at IS NOT NULL AND NOT EXISTS (SELECT 1 FROM cases WHERE holds = own.waits_for)
                 ORDER BY due_at, rowid",
            )?;
            query.query_map([], |row| Ok((row.get(0)?, timestamp(row.get(1)?))))?.collect()
        })
    }

    /// Changes a case, or nothing if `change` fails.
    pub fn change<T>(&self, id: &str, change: impl FnOnce(&mut Case) -> Result<T>) -> Result<(Case, T)> {
        self.write(|db| {
            let mut case = find(db, "id", id)?.with_context(|| unknown(id))?;
            let result = change(&mut case)?;
            save(db, &mut case)?;
            Ok((case, result))
        })
    }

    /// A first write is refused in the same transaction that would allow it, so none begins after a pause is saved.
    pub fn record(&self, id: &str, event: Event) -> Result<Case> {
        self.write(|db| {
            let mut case = find(db, "id", id)?.with_context(|| unknown(id))?;
            if matches!(event, Event::WriteBegins { .. }) && !case.has_begun_writing() && pause::is_paused(db)? {
                return Err(pause::held());
            }
            case.on(event, Timestamp::now())?;
            save(db, &mut case)?;
            Ok(case)
        })
    }

    /// Closes the questions whose time is up, as the service would have if it were running.
    pub fn time_out_overdue(&self) -> Result<()> {
        let now = Timestamp::now();
        for (id, _) in self.agenda()?.into_iter().filter(|(_, due)| *due <= now) {
            if matches!(self.known_case(&id)?.next_step(), Some((Step::Remind | Step::TimeOut, _))) {
                self.change(&id, |case| {
                    case.time_out_if_due(now);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    /// Adds to a case's timeline, and says whether there is such a case.
    pub fn note(&self, id: &str, text: &str) -> Result<bool> {
        self.write(|db| add_entry(db, id, text))
    }

    pub fn timeline(&self, id: &str) -> Result<Vec<Entry>> {
        self.entries("case_id = ?", id)
    }

    /// The entries of all cases after the one with this number.
    pub fn entries_after(&self, number: i64) -> Result<Vec<Entry>> {
        self.entries("number > ?", number)
    }

    pub fn last_entry_number(&self) -> Result<i64> {
        self.read(|db| db.query_row("SELECT coalesce(max(number), 0) FROM timeline", [], |row| row.get(0)))
    }

    /// Forgets cases whose objects were put back by hand. Their dumps stay seen, so they do not come back.
    pub fn forget(&self, ids: &[String]) -> Result<()> {
        self.write(|db| {
            for id in ids {
                db.execute("DELETE FROM cases WHERE id = ?", [id])?;
                db.execute("DELETE FROM checkpoints WHERE case_id = ?", [id])?;
            }
            Ok(())
        })
    }

    /// Removes the closed cases that have not moved since then, and what else is as old.
    ///
    /// A case whose fix is in SAP stays, so that it can be undone, and so does a muted one.
    pub fn prune(&self, before: Timestamp) -> Result<()> {
        let before = before.as_millisecond();
        self.write(|db| {
            db.execute(
                "DELETE FROM cases WHERE standing = ? AND moved_at < ? AND due_at IS NULL AND NOT body ->> 'is_muted'
                 AND body ->> 'state' NOT IN ('fixed', 'unconfirmed') AND json_array_length(body, '$.earlier_fixes') = 0",
                (Standing::Closed as u8, before),
            )?;
            // A day's spending still counts against the budget, and the catch-up still reads a day of dumps.
            let long_ago = before.min(now() - 3 * 24 * 60 * 60 * 1000);
            db.execute("DELETE FROM exchanges WHERE at < ? AND case_id NOT IN (SELECT id FROM cases)", [long_ago])?;
            super::dumps::prune(db, long_ago)
        })
    }

    fn entries(&self, condition: &str, value: impl rusqlite::ToSql) -> Result<Vec<Entry>> {
        self.read(|db| {
            let query = format!("SELECT number, case_id, at, text FROM timeline WHERE {condition} ORDER BY number");
            let entry = |row: &rusqlite::Row| {
                Ok(Entry { number: row.get(0)?, case_id: row.get(1)?, at: timestamp(row.get(2)?), text: row.get(3)? })
            };
            db.prepare_cached(&query)?.query_map([value], entry)?.collect()
        })
    }
}

pub(super) fn find(db: &Connection, column: &'static str, value: &str) -> rusqlite::Result<Option<Case>> {
    let mut query = db.prepare_cached(&format!("SELECT body FROM cases WHERE {column} = ?"))?;
    query.query_row([value], |row| row.get(0).map(|Json(case)| case)).optional()
}

/// Saves the case with its news and deeds, so that no move is kept without its push and its audit entry.
pub(super) fn save(db: &Transaction, case: &mut Case) -> Result<()> {
    if let Some(held @ (system, object)) = case.held_object() {
        let holder = "SELECT id FROM cases WHERE holds = ? AND id != ?";
        if let Some(by) = db.query_row(holder, (Json(held), &case.id), |row| row.get(0)).optional()? {
            return Err(ObjectHeld { object: (system.to_owned(), object.clone()), by }.into());
        }
    }
    let due_at = case.next_step().map(|(_, due)| due.as_millisecond());
    db.execute(
        "INSERT INTO cases VALUES (?1, ?2, ?3, ?3, ?8, ?4, ?5, ?6, ?7)
         ON CONFLICT (id) DO UPDATE SET moved_at = ?3, standing = ?8, due_at = ?4, holds = ?5, waits_for = ?6, body = ?7",
        (
            &case.id,
            &case.signature,
            now(),
            due_at,
            case.held_object().map(Json),
            case.waits_for.as_ref().map(Json),
            Json(&*case),
            case.state.standing() as u8,
        ),
    )?;
    if !matches!(case.next_step(), Some((Step::Analyze, _))) {
        db.execute("DELETE FROM checkpoints WHERE case_id = ?", [&case.id])?;
    }
    std::mem::take(&mut case.deeds).iter().try_for_each(|deed| super::audit::add(db, deed))?;
    for news in std::mem::take(&mut case.news) {
        add_entry(db, &case.id, &news.text)?;
        news.push.map(|push| super::outbox::add(db, &push)).transpose()?;
    }
    Ok(())
}

fn add_entry(db: &Transaction, id: &str, text: &str) -> Result<bool> {
    let insert = "INSERT INTO timeline (case_id, at, text) SELECT id, ?, ? FROM cases WHERE id = ?";
    Ok(db.execute(insert, (now(), text, id))? == 1)
}

fn unknown(id: &str) -> String {
    format!("there is no case {id}. `watcher cases` lists them")
}
