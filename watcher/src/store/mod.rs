//! The SQLite database in the state folder. Once a call that writes has returned, its result survives a power cut.

mod api_exceptions;
mod approvers;
mod audit;
mod backlog;
mod case_rows;
mod dumps;
mod figures;
mod file;
mod folder;
mod gauges;
mod inbox;
mod links;
mod migration;
mod mutes;
mod outbox;
mod package_trees;
mod pause;
mod sessions;
mod stored;
#[cfg(test)]
pub mod tests;
pub mod totp;
mod transcripts;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row, ToSql, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::watch;

pub use approvers::CodeCheck;
pub use audit::{Purpose, SealedEntry};
pub use dumps::Arrival;
pub use figures::{Figures, NoisyProgram};
pub use folder::{Folder, FolderLock, Job};
pub use outbox::{Outgoing, Waiting};

use crate::error::{Result, StepError};

#[derive(Clone)]
pub struct Store {
    pub folder: Folder,
    connection: Arc<Mutex<Connection>>,
    changes: watch::Sender<()>,
    /// Whether this process is the service, which need not ring for itself.
    is_listening: Arc<AtomicBool>,
}

impl Store {
    pub fn open(folder: &Folder) -> Result<Self> {
        let connection = Arc::new(Mutex::new(file::open(folder).map_err(|error| named(folder, error))?));
        Ok(Self { folder: folder.clone(), connection, changes: watch::Sender::new(()), is_listening: Arc::default() })
    }

    /// Fires after each write of this process, and after those of others while [`Store::listen`] is on.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    /// Hears the writes of other processes, until the result is dropped.
    pub fn listen(&self) -> anyhow::Result<impl Sized + use<>> {
        self.is_listening.store(true, Relaxed);
        let store = self.clone();
        // The other process rings before it commits. An empty write waits until it has, and then announces the change.
        self.folder.listen(move || drop(store.write(|_| Ok(()))))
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
        let settle = |db: &Connection| fact(db, name)?.map_or_else(|| set_fact(db, name, &first).map(|()| first), Ok);
        self.fact(name)?.map_or_else(|| self.write(settle), Ok)
    }

    fn read<T, E: Into<StepError>>(&self, query: impl FnOnce(&Connection) -> Result<T, E>) -> Result<T> {
        query(&self.connection()).map_err(|error| named(&self.folder, error.into()))
    }

    /// Takes the write lock first, so that what `change` reads cannot be outdated by another process.
    fn write<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let written = || {
            let mut connection = self.connection();
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = change(&transaction)?;
            // Before the commit, so that no kill can leave a decision that the service has not heard of.
            if !self.is_listening.load(Relaxed) {
                self.folder.ring().map_err(|error| StepError::Store(format!("{error:#}")))?;
            }
            transaction.commit()?;
            self.changes.send_replace(());
            Ok(result)
        };
        written().map_err(|error| named(&self.folder, error))
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn named(folder: &Folder, error: StepError) -> StepError {
    match error {
        StepError::Store(why) => {
            StepError::Store(format!("cannot use the store {}: {why}", file::path(folder).display()))
        }
        other => other,
    }
}

fn rows<T>(
    db: &Connection,
    query: &str,
    values: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    db.prepare_cached(query)?.query_map(values, read)?.collect()
}

fn fact<T: DeserializeOwned>(db: &Connection, name: &str) -> rusqlite::Result<Option<T>> {
    let mut query = db.prepare_cached("SELECT value FROM facts WHERE name = ?")?;
    query.query_row([name], |row| row.get(0).map(|Json(value)| value)).optional()
}

fn set_fact(db: &Connection, name: &str, value: &impl Serialize) -> Result<()> {
    db.execute("REPLACE INTO facts VALUES (?, ?)", (name, Json(value)))?;
    Ok(())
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
