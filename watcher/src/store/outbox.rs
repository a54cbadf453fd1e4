//! News that waits to be sent. Each channel has its own list, from which a push is removed only after the channel has
//! taken it. So a push may repeat but cannot vanish, and no channel waits for another.

use cases::{Case, Push, Secret, State};
use jiff::Timestamp;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Row};

use super::stored::{self, Stored};
use super::{Json, Store, now, rows, timestamp};
use crate::config::NewsKind;
use crate::error::Result;

/// What a channel must know to choose its next push.
#[derive(Debug, Clone)]
pub struct Waiting {
    pub number: i64,
    pub kind: NewsKind,
    /// The pushes of one thread keep their order. Each case is one, and so is the service.
    pub thread: String,
    /// The system and the package of its case, if it has one.
    pub place: Option<(String, Option<String>)>,
}

#[derive(Debug, Clone)]
pub struct Outgoing {
    /// It stays the same when the push is repeated, so that a receiver can tell.
    pub id: String,
    pub at: Timestamp,
    pub kind: NewsKind,
    pub push: Push,
}

/// Questions and alarms go ahead of notices, since ntfy.sh takes only 250 pushes a day.
const WAITING: &str = "
    SELECT number, kind, coalesce(case_id, kind) AS thread, case_id IS NOT NULL, coalesce(system, ''), package
    FROM deliveries JOIN outbox USING (number) LEFT JOIN cases ON cases.id = case_id
    WHERE channel = ?
    ORDER BY max(is_pressing) OVER (PARTITION BY coalesce(case_id, kind)) DESC, number";

impl Store {
    /// From now on, news is kept for these channels too. A new one gets nothing that is older.
    pub fn add_channels(&self, names: &[&str]) -> Result<()> {
        let known: Vec<String> = self.read(|db| rows(db, "SELECT name FROM channels", [], |row| row.get(0)))?;
        names.iter().filter(|name| !known.iter().any(|known| known == *name)).try_for_each(|name| {
            self.write(|db| Ok(db.execute("INSERT OR IGNORE INTO channels VALUES (?, ?)", (name, now())).map(drop)?))
        })
    }

    /// With the news that waits for it.
    pub fn remove_channel(&self, name: &str) -> Result<()> {
        self.write(|db| Ok(db.execute("DELETE FROM channels WHERE name = ?", [name]).map(drop)?))
    }

    /// For a push that is about no case. A case's own are saved with it.
    pub fn add_push(&self, push: &Push) -> Result<()> {
        self.write(|db| add(db, push))
    }

    /// When the week of the channel's last digest ended, or else when the channel was added.
    pub fn digested_until(&self, channel: &str) -> Result<Option<Timestamp>> {
        let query = "SELECT digested_until FROM channels WHERE name = ?";
        self.read(|db| db.query_row(query, [channel], |row| row.get(0).map(timestamp)).optional())
    }

    /// Does nothing if the channel has had a digest of the week that ends `until`.
    pub fn add_digest(&self, channel: &str, until: Timestamp, digest: &Push) -> Result<()> {
        let claim = "UPDATE channels SET digested_until = ?1 WHERE name = ?2 AND digested_until < ?1";
        self.write(|db| match db.execute(claim, (until.as_millisecond(), channel))? {
            0 => Ok(()),
            _ => insert(db, digest, NewsKind::Digest, Some(channel)),
        })
    }

    /// In the order in which it is to be sent.
    pub fn waiting_for(&self, channel: &str) -> Result<Vec<Waiting>> {
        let read = |row: &Row| {
            let place = row.get::<_, bool>(3)?.then_some((row.get(4)?, row.get(5)?));
            Ok(Waiting { number: row.get(0)?, kind: row.get(1)?, thread: row.get(2)?, place })
        };
        self.read(|db| rows(db, WAITING, [channel], read))
    }

    /// A push that cannot be read says so, and holds no other back.
    pub fn outgoing(&self, number: i64) -> Result<Option<Outgoing>> {
        let unreadable =
            || Push::alert("A push was lost", "It could not be read from the store. See the inbox.", false);
        let read = |row: &Row| {
            let push = row.get(3).ok().and_then(|Json::<stored::Push>(push)| push.live()).unwrap_or_else(unreadable);
            Ok(Outgoing { id: row.get(0)?, at: timestamp(row.get(1)?), kind: row.get(2)?, push })
        };
        self.read(|db| {
            db.query_row("SELECT id, at, kind, body FROM outbox WHERE number = ?", [number], read).optional()
        })
    }

    /// How much news waits for each channel, by its name.
    pub fn undelivered(&self) -> Result<Vec<(String, u64)>> {
        let query = "SELECT name, (SELECT count(*) FROM deliveries WHERE channel = name) FROM channels ORDER BY name";
        self.read(|db| rows(db, query, [], |row| Ok((row.get(0)?, row.get::<_, u32>(1)?.into()))))
    }

    /// The channel has taken these pushes, or is not to get them.
    pub fn remove_pushes(&self, channel: &str, numbers: &[i64]) -> Result<()> {
        let remove = "DELETE FROM deliveries WHERE channel = ? AND number IN (SELECT value FROM json_each(?))";
        self.write(|db| Ok(db.execute(remove, (channel, Json(numbers))).map(drop)?))
    }
}

impl Outgoing {
    /// For a push about the service that does not go through the store.
    pub fn unsaved(push: Push) -> Self {
        Self { id: new_id(), at: Timestamp::now(), kind: NewsKind::Service, push }
    }
}

impl FromSql for NewsKind {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::try_from(value.as_str()?.to_owned()).map_err(|error| FromSqlError::Other(error.into()))
    }
}

pub(super) fn add(db: &Connection, push: &Push) -> Result<()> {
    insert(db, push, NewsKind::Service, None)
}

pub(super) fn add_about(db: &Connection, case: &Case, push: &Push) -> Result<()> {
    let kind = match case.state {
        _ if push.token.is_some() => NewsKind::Question,
        _ if push.is_urgent => NewsKind::Alarm,
        State::Diagnosed => NewsKind::Diagnosis,
        State::Failed if case.proposal.is_none() => NewsKind::Diagnosis,
        _ => NewsKind::Outcome,
    };
    insert(db, push, kind, None)
}

/// For the one channel, or else for all.
fn insert(db: &Connection, push: &Push, kind: NewsKind, channel: Option<&str>) -> Result<()> {
    let is_pressing = push.token.is_some() || push.is_urgent;
    let added = db.execute(
        "INSERT INTO outbox (id, at, kind, case_id, is_pressing, body)
         SELECT ?, ?, ?, ?, ?, ? WHERE EXISTS (SELECT 1 FROM channels)",
        (new_id(), now(), kind.as_str(), &push.case_id, is_pressing, Json(stored::Push::of(push))),
    )?;
    if added == 1 {
        let address = "INSERT INTO deliveries SELECT name, ? FROM channels WHERE name = coalesce(?, name)";
        db.execute(address, (db.last_insert_rowid(), channel))?;
    }
    Ok(())
}

fn new_id() -> String {
    Secret::random().reveal().to_owned()
}

#[cfg(test)]
impl Store {
    pub fn titles_for(&self, channel: &str) -> Vec<String> {
        let title = |waiting: Waiting| self.outgoing(waiting.number).unwrap().unwrap().push.title;
        self.waiting_for(channel).unwrap().into_iter().map(title).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::tests::open;

    #[test]
    fn a_question_goes_ahead_of_the_notices_of_other_cases() {
        let folder = tempfile::tempdir().unwrap();
        let store = open(&folder);
        for (title, case, asks) in
            [("old", "a", false), ("before", "b", false), ("asks", "b", true), ("new", "c", false)]
        {
            let token = asks.then(Secret::random);
            store.add_push(&Push { case_id: Some(case.into()), token, ..Push::alert(title, "", false) }).unwrap();
        }
        assert_eq!(store.titles_for("ntfy"), ["before", "asks", "old", "new"]);
    }

    #[test]
    fn the_last_word_about_the_service_comes_last() {
        let folder = tempfile::tempdir().unwrap();
        let store = open(&folder);
        for (title, is_urgent) in [("blind", true), ("watching", false), ("blind again", true)] {
            store.add_push(&Push::alert(title, "", is_urgent)).unwrap();
        }
        assert_eq!(store.titles_for("ntfy"), ["blind", "watching", "blind again"]);
    }

    #[test]
    fn a_push_is_kept_for_the_channels_of_its_time_until_the_last_has_it() {
        let folder = tempfile::tempdir().unwrap();
        let store = open(&folder);
        let add = |title| store.add_push(&Push::alert(title, "", false)).unwrap();
        add("early");
        store.add_channels(&["ntfy", "mail"]).unwrap();
        add("late");
        assert_eq!(store.undelivered().unwrap(), [("mail".into(), 1), ("ntfy".into(), 2)]);

        store.remove_pushes("ntfy", &[1, 2]).unwrap();
        assert_eq!(store.titles_for("mail"), ["late"]);
        ["mail", "ntfy"].into_iter().for_each(|name| store.remove_channel(name).unwrap());
        add("for nobody");
        assert!((1..=3).all(|number| store.outgoing(number).unwrap().is_none()));
    }
}
