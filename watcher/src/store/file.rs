//! The store as a file: opening it, noticing that it has lost what it held, checkpoints and backups.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, TransactionBehavior};

use super::migration::{FORMAT, format_of, migrate};
use super::{Folder, Store, fact, set_fact};
use crate::error::{Result, StepError};

/// Set in a backup only. Whoever puts one in place means to go back in time.
const IS_BACKUP: &str = "is_backup";

pub(super) fn open(folder: &Folder) -> Result<Connection> {
    let marked: Option<i64> = std::fs::read_to_string(mark(folder)).ok().and_then(|text| text.trim().parse().ok());
    let mut db = Connection::open(path(folder))?;
    db.busy_timeout(Duration::from_secs(30))?;
    db.execute_batch("PRAGMA synchronous = FULL; PRAGMA foreign_keys = OFF;")?;
    if format_of(&db)? != FORMAT {
        let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // A new store gets its tables before its write-ahead log, so its file is either whole or has no length.
        let was_used =
            folder.bell().exists() || marked.is_some() || path(folder).metadata().is_ok_and(|file| file.len() > 0);
        if format_of(&db)? == 0 && was_used {
            return Err(lost("it is empty", "move the whole state folder away"));
        }
        migrate(&db)?;
        db.commit()?;
    }
    db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;")?;
    if fact(&db, IS_BACKUP)? == Some(true) {
        write_mark(&db, folder)?;
        set_fact(&db, IS_BACKUP, &false)?;
    } else if marked > Some(entries_ever(&db)?) {
        return Err(lost("it lacks its latest entries", &format!("delete {}", mark(folder).display())));
    }
    Ok(db)
}

impl Store {
    /// Moves what lies in the write-ahead log into the file itself, so that a copy of the file alone is whole.
    pub fn flush_log(&self) -> Result<()> {
        self.read(|db| {
            db.execute_batch("PRAGMA wal_checkpoint(PASSIVE); PRAGMA shrink_memory")?;
            write_mark(db, &self.folder)
        })
    }

    /// A whole copy as of one moment, whoever is writing. The file must be new or empty.
    pub fn back_up(&self, file: &Path) -> Result<()> {
        self.read(|db| db.execute("VACUUM INTO ?", [file.to_string_lossy()]))?;
        set_fact(&Connection::open(file)?, IS_BACKUP, &true)
    }
}

pub(super) fn path(folder: &Folder) -> PathBuf {
    folder.path().join("watcher.db")
}

/// Says how far the store had got, for the day on which its file is cut off or replaced.
fn mark(folder: &Folder) -> PathBuf {
    folder.path().join("watcher.db.mark")
}

fn write_mark(db: &Connection, folder: &Folder) -> Result<()> {
    let written = std::fs::write(mark(folder), entries_ever(db)?.to_string());
    written.map_err(|error| StepError::Store(error.to_string()))
}

/// Of the timelines, the outbox and the audit record. It never falls, whatever is pruned.
fn entries_ever(db: &Connection) -> rusqlite::Result<i64> {
    db.query_row("SELECT coalesce(sum(seq), 0) FROM sqlite_sequence", [], |row| row.get(0))
}

fn lost(how: &str, way_out: &str) -> StepError {
    StepError::Store(format!(
        "it has lost what it held: {how}. Fixes that it knew of may still be in SAP. Put a copy from `watcher backup` \
         in its place, or the watcher.db-wal that belongs to it beside it. To go on without, {way_out}"
    ))
}
