//! Pushes that wait to be sent. One is removed only after ntfy has taken it, so it may repeat but cannot vanish.

use cases::Push;
use rusqlite::{Connection, OptionalExtension, Row};

use super::stored::{self, Stored};
use super::{Json, Store};
use crate::error::Result;

/// Questions and alarms go ahead of notices, since ntfy.sh takes only 250 pushes a day. One case's pushes keep their order.
const NEXT: &str = "
    WITH pushes AS (SELECT number, body, iif(json_valid(body), body, '{}') AS push FROM outbox)
    SELECT number, body FROM pushes
    ORDER BY max(push ->> 'token' IS NOT NULL OR push ->> 'is_urgent' IS TRUE)
        OVER (PARTITION BY coalesce(push ->> 'case_id', number)) DESC, number
    LIMIT 1";

impl Store {
    pub fn add_push(&self, push: &Push) -> Result<()> {
        self.write(|db| add(db, push))
    }

    /// The push to send next, and its number. One that cannot be read says so, and holds no other back.
    pub fn next_push(&self) -> Result<Option<(i64, Push)>> {
        let unreadable =
            || Push::alert("A push was lost", "It could not be read from the store. See the inbox.", false);
        let read = |row: &Row| {
            let push = row.get(1).ok().and_then(|Json::<stored::Push>(push)| push.live());
            Ok((row.get(0)?, push.unwrap_or_else(unreadable)))
        };
        self.read(|db| db.query_row(NEXT, [], read).optional())
    }

    /// How much news waits for each channel, by its name.
    #[allow(dead_code)]
    pub fn undelivered(&self) -> Result<Vec<(String, u64)>> {
        let count: u32 = self.read(|db| db.query_row("SELECT count(*) FROM outbox", [], |row| row.get(0)))?;
        Ok(vec![("ntfy".into(), count.into())])
    }

    pub fn remove_push(&self, number: i64) -> Result<()> {
        self.write(|db| Ok(db.execute("DELETE FROM outbox WHERE number = ?", [number]).map(drop)?))
    }
}

pub(super) fn add(db: &Connection, push: &Push) -> Result<()> {
    db.execute("INSERT INTO outbox (body) VALUES (?)", [Json(stored::Push::of(push))])?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Folder;

    #[test]
    fn a_question_goes_ahead_of_the_notices_of_other_cases() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&Folder::open(folder.path()).unwrap()).unwrap();
        for (title, case, asks) in
            [("old", "a", false), ("before", "b", false), ("asks", "b", true), ("new", "c", false)]
        {
            let token = asks.then(cases::Secret::random);
            store.add_push(&Push { case_id: Some(case.into()), token, ..Push::alert(title, "", false) }).unwrap();
        }
        let sent = std::iter::from_fn(|| {
            let (number, push) = store.next_push().unwrap()?;
            store.remove_push(number).unwrap();
            Some(push.title)
        });
        assert_eq!(Vec::from_iter(sent), ["before", "asks", "old", "new"]);
    }
}
