//! The SQLite database in the state folder. Once a call that writes has returned, its result survives a power cut.

mod approvers;
mod audit;
mod case_rows;
mod dumps;
mod folder;
mod inbox;
mod mutes;
mod outbox;
mod pause;
mod sessions;
#[cfg(test)]
mod tests;
pub mod totp;
mod transcripts;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, ToSql, Transaction, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::watch;

pub use audit::{AuditEntry, Purpose};
pub use case_rows::ObjectHeld;
pub use dumps::Arrival;
pub use folder::{Duty, Folder, Turn};

/// Each step leads from one schema version to the next. A released step is never edited; a change adds one.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];

#[derive(Clone)]
pub struct Store {
    connection: Arc<Mutex<Connection>>,
    changes: watch::Sender<()>,
}

impl Store {
    pub fn open(folder: &Folder) -> Result<Self> {
        let path = folder.path().join("watcher.db");
        let opened =
            Connection::open(&path).map_err(Into::into).and_then(|connection| Self::over(connection, MIGRATIONS));
        opened.with_context(|| format!("cannot open the store {}", path.display()))
    }

    fn over(mut connection: Connection, migrations: &[&str]) -> Result<Self> {
        connection.busy_timeout(Duration::from_secs(30))?;
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")?;
        migrate(&mut connection, migrations)?;
        Ok(Self { connection: Arc::new(Mutex::new(connection)), changes: watch::Sender::new(()) })
    }

    /// Fires after each write of this process, and after [`Store::announce_change`].
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub fn announce_change(&self) {
        self.changes.send_replace(());
    }

    /// Something small that the watcher remembers about itself.
    pub fn fact<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.read(|db| fact(db, name))
    }

    pub fn set_fact(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.write(|db| set_fact(db, name, value))
    }

    /// The fact, which from now on is `first` if there was none.
    pub fn fact_or<T: Serialize + DeserializeOwned>(&self, name: &str, first: T) -> Result<T> {
        self.write(|db| {
            db.execute("INSERT OR IGNORE INTO facts VALUES (?, ?)", (name, Json(first)))?;
            Ok(db.query_row("SELECT value FROM facts WHERE name = ?", [name], |row| {
                row.get(0).map(|Json(value)| value)
            })?)
        })
    }

    fn read<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        query(&self.connection.lock().unwrap_or_else(PoisonError::into_inner)).context("cannot read the store")
    }

    /// Takes the write lock first, so that what `change` reads cannot be outdated by another process.
    fn write<T>(&self, change: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = change(&transaction)?;
        transaction.commit().context("cannot write to the store. Check the free space in the state folder")?;
        self.announce_change();
        Ok(result)
    }
}

fn fact<T: DeserializeOwned>(db: &Connection, name: &str) -> rusqlite::Result<Option<T>> {
    let mut query = db.prepare_cached("SELECT value FROM facts WHERE name = ?")?;
    query.query_row([name], |row| row.get(0).map(|Json(value)| value)).optional()
}

fn set_fact(db: &Transaction, name: &str, value: &impl Serialize) -> Result<()> {
    db.execute("REPLACE INTO facts VALUES (?, ?)", (name, Json(value)))?;
    Ok(())
}

fn migrate(connection: &mut Connection, migrations: &[&str]) -> Result<()> {
    let version = |db: &Connection| db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0));
    if version(connection)? as usize == migrations.len() {
        return Ok(());
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let found = version(&transaction)?;
    ensure!(
        found as usize <= migrations.len(),
        "a newer watcher wrote it (schema version {found}). It was left as it is. Upgrade this watcher"
    );
    for (version, migration) in (1u32..).zip(migrations).skip(found as usize) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", version)?;
    }
    Ok(transaction.commit()?)
}

/// A value kept in a column as JSON.
struct Json<T>(T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, place: Assign) -> rusqlite::Result<()> {
        let text =
            serde_json::to_string(&self.0).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()));
        text?.into_sql(place)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Json).map_err(|error| FromSqlError::Other(error.into()))
    }
}

fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

fn timestamp(milliseconds: i64) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default()
}
