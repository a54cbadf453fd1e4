//! Cases and their timelines.

use abap::dump::Dump;
use cases::{Case, Event, Occurrence, Step};
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Params, Row};

use super::stored::{self, Stored};
use super::{Json, Store, audit, now, outbox, pause, rows, timestamp};
use crate::error::{Result, StepError};

/// One line of a case's timeline.
#[derive(Debug, Clone)]
pub struct TimelineEntry {
    pub number: i64,
    pub case_id: String,
    pub at: Timestamp,
    pub text: String,
}

impl Store {
    pub fn case(&self, id: &str) -> Result<Option<Case>> {
        self.read(|db| find(db, "id", id))
    }

    pub fn known_case(&self, id: &str) -> Result<Case> {
        self.case(id)?.ok_or_else(|| unknown(id))
    }

    /// Oldest first.
    pub fn cases(&self) -> Result<Vec<Case>> {
        self.read(|db| load_all(db, "TRUE ORDER BY opened_at, rowid", []))
    }

    /// Those whose signature starts like this, oldest first.
    pub fn cases_signed(&self, start: &str) -> Result<Vec<Case>> {
        let condition = "signature BETWEEN ?1 AND ?1 || char(0x10ffff) ORDER BY opened_at, rowid";
        self.read(|db| load_all(db, condition, [start]))
    }

    /// The cases that have a next step, soonest first, each with the time when it is due.
    pub fn agenda(&self) -> Result<Vec<(String, Timestamp)>> {
        let query = "SELECT id, due_at FROM cases
                     WHERE due_at IS NOT NULL AND NOT EXISTS (SELECT 1 FROM holds WHERE object = waits_for)
                     ORDER BY due_at, rowid";
        self.read(|db| rows(db, query, [], |row| Ok((row.get(0)?, timestamp(row.get(1)?)))))
    }

    /// Changes a case, or nothing if `change` fails.
    pub fn change<T>(&self, id: &str, change: impl FnOnce(&mut Case) -> Result<T>) -> Result<(Case, T)> {
        self.write(|db| {
            let mut case = find(db, "id", id)?.ok_or_else(|| unknown(id))?;
            let result = change(&mut case)?;
            save(db, &mut case)?;
            Ok((case, result))
        })
    }

    /// A first write is refused in the same transaction that would allow it, so none begins after a pause is saved.
    pub fn record(&self, id: &str, event: Event) -> Result<Case> {
        self.write(|db| {
            let mut case = find(db, "id", id)?.ok_or_else(|| unknown(id))?;
            let is_write = matches!(event, Event::WriteBegins { .. } | Event::CommitBegins(_));
            let is_look = matches!(event, Event::PullRequestSeen { .. } | Event::PullRequestUnseen { .. });
            if is_write && !case.has_begun_writing() && pause::is_paused(db)? {
                return Err(pause::held());
            }
            case.on(event, Timestamp::now())?;
            if is_look && case.news.is_empty() {
                save_unmoved(db, &mut case)?
            } else {
                save(db, &mut case)?
            }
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

    pub fn timeline(&self, id: &str) -> Result<Vec<TimelineEntry>> {
        self.entries("case_id = ?", id)
    }

    /// The entries of all cases after the one with this number.
    pub fn entries_after(&self, number: i64) -> Result<Vec<TimelineEntry>> {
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

    /// Removes the closed cases that have not moved since then and [`Case::may_be_forgotten`], and what else is as old.
    pub fn prune(&self, before: Timestamp) -> Result<()> {
        let before = before.as_millisecond();
        self.write(|db| {
            db.execute("DELETE FROM cases WHERE is_prunable AND moved_at < ?", [before])?;
            // A day's spending still counts against the budget, and the catch-up still reads a day of dumps.
            let long_ago = before.min(now() - 3 * 24 * 60 * 60 * 1000);
            db.execute("DELETE FROM exchanges WHERE at < ? AND case_id NOT IN (SELECT id FROM cases)", [long_ago])?;
            super::dumps::prune(db, long_ago)
        })
    }

    fn entries(&self, condition: &str, value: impl rusqlite::ToSql) -> Result<Vec<TimelineEntry>> {
        self.read(|db| {
            let query = format!("SELECT number, case_id, at, text FROM timeline WHERE {condition} ORDER BY number");
            let entry = |row: &Row| {
                Ok(TimelineEntry {
                    number: row.get(0)?,
                    case_id: row.get(1)?,
                    at: timestamp(row.get(2)?),
                    text: row.get(3)?,
                })
            };
            rows(db, &query, [value], entry)
        })
    }
}

pub(super) fn find(db: &Connection, column: &'static str, value: &str) -> Result<Option<Case>> {
    Ok(load_all(db, &format!("{column} = ?"), [value])?.pop())
}

/// The cases that meet this condition. One that cannot be read is set aside, so that it stops no other.
pub(super) fn load_all(db: &Connection, condition: &str, values: impl Params) -> Result<Vec<Case>> {
    let mut query = db.prepare_cached(&format!("SELECT id, body FROM cases WHERE {condition}"))?;
    let read = |row: &Row| Ok((row.get(0)?, row.get(1).ok().and_then(|Json::<stored::Case>(case)| case.live())));
    let rows: Vec<(String, Option<Case>)> = query.query_map(values, read)?.collect::<Result<_, _>>()?;
    rows.into_iter().map(|(id, case)| case.map_or_else(|| set_aside(db, &id), Ok)).collect()
}

/// Keeps the body, and puts a case in its place that knows what the signature tells and asks for a person.
fn set_aside(db: &Connection, id: &str) -> Result<Case> {
    let transaction = db.is_autocommit().then(|| db.unchecked_transaction()).transpose()?;
    db.execute("INSERT INTO unreadable_cases SELECT id, ?, body FROM cases WHERE id = ?", (now(), id))?;
    let signature: String = db.query_row("SELECT signature FROM cases WHERE id = ?", [id], |row| row.get(0))?;
    let word = |at| signature.split(' ').nth(at).map(str::to_owned);
    let summary = Dump { runtime_error: word(1), program: word(2), include: word(3), ..Dump::default() };
    let unknown = Occurrence { id: String::new(), at: Timestamp::now() };
    let mut case = Case::open(&word(0).unwrap_or_default(), &signature, summary, unknown);
    (case.id, case.news) = (id.to_owned(), Vec::new());
    case.on(Event::Unreadable, Timestamp::now())?;
    save(db, &mut case)?;
    transaction.map(|transaction| transaction.commit()).transpose()?;
    Ok(case)
}

pub(super) fn save(db: &Connection, case: &mut Case) -> Result<()> {
    db.execute(
        "INSERT INTO cases (id, signature, opened_at, moved_at, body) VALUES (?1, ?2, ?3, ?3, '')
         ON CONFLICT (id) DO UPDATE SET moved_at = ?3",
        (&case.id, &case.signature, now()),
    )?;
    save_unmoved(db, case)
}

/// Saves the case with its news, so that no move is kept without its push and its audit entry.
pub(super) fn save_unmoved(db: &Connection, case: &mut Case) -> Result<()> {
    db.execute("UPDATE cases SET body = ? WHERE id = ?", (Json(stored::Case::of(case)), &case.id))?;
    index(db, case)?;
    if !matches!(case.next_step(), Some((Step::Analyze, _))) {
        db.execute("DELETE FROM checkpoints WHERE case_id = ?", [&case.id])?;
    }
    std::mem::take(&mut case.audit).iter().try_for_each(|entry| audit::add(db, entry))?;
    for news in std::mem::take(&mut case.news) {
        add_entry(db, &case.id, &news.text)?;
        if let Some(push) = news.push
            && !super::backlog::covers(db, case)?
        {
            outbox::add_about(db, case, &push)?;
        }
    }
    Ok(())
}

/// Writes what queries ask about the case. It fails if another case holds one of its objects.
pub(super) fn index(db: &Connection, case: &Case) -> Result<()> {
    let due_at = case.next_step().map(|(_, due)| due.as_millisecond());
    db.execute(
        "UPDATE cases SET standing = ?, due_at = ?, waits_for = ?, is_prunable = ? WHERE id = ?",
        (case.standing() as u8, due_at, case.waits_for.as_ref().map(Json), case.may_be_forgotten(), &case.id),
    )?;
    super::figures::index(db, case)?;
    super::inbox::index(db, case)?;
    db.execute("DELETE FROM holds WHERE case_id = ?", [&case.id])?;
    for (system, object) in case.held_objects() {
        if let Some(by) = holder(db, system, object)? {
            return Err(StepError::ObjectHeld { system: system.to_owned(), object: object.clone(), by });
        }
        db.execute("INSERT INTO holds VALUES (?, ?)", (Json((system, object)), &case.id))?;
    }
    Ok(())
}

/// The case that holds this object.
pub(super) fn holder(db: &Connection, system: &str, object: &abap::Object) -> rusqlite::Result<Option<String>> {
    db.query_row("SELECT case_id FROM holds WHERE object = ?", [Json((system, object))], |row| row.get(0)).optional()
}

fn add_entry(db: &Connection, id: &str, text: &str) -> Result<bool> {
    let insert = "INSERT INTO timeline (case_id, at, text) SELECT id, ?, ? FROM cases WHERE id = ?";
    Ok(db.execute(insert, (now(), text, id))? == 1)
}

fn unknown(id: &str) -> StepError {
    StepError::Fault(format!("there is no case {id}. `watcher cases` lists them"))
}
