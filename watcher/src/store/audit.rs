//! The audit record, and the texts that its writes name. Neither is ever changed or pruned.

use abap::{Object, SourceHash, Sources};
use cases::{Actor, AuditEntry};
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::Serialize;

use super::stored::{self, Stored};
use super::{Store, case_rows, now, rows, timestamp};
use crate::error::Result;

#[derive(Debug, Clone, Serialize)]
pub struct SealedEntry {
    pub number: i64,
    pub at: Timestamp,
    #[serde(flatten)]
    pub entry: AuditEntry,
    /// Covers this entry and the seal before it, so an exported seal vouches for all earlier entries.
    pub seal: String,
}

/// What a write to SAP is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Fix,
    Restore,
    Trial,
    LabReset,
}

impl Purpose {
    pub fn action(self) -> &'static str {
        match self {
            Self::Fix => "write_fix",
            Self::Restore => "write_original",
            Self::Trial => "write_trial",
            Self::LabReset => "write_lab",
        }
    }
}

impl Store {
    /// Records each include that differs. Call it before the write, so that no crash can leave one unrecorded.
    pub fn audit_write(
        &self,
        system: &str,
        object: &Object,
        purpose: Purpose,
        transport: Option<&str>,
        (before, after): (&Sources, &Sources),
    ) -> Result<()> {
        self.write(|db| {
            let case = case_rows::holder(db, system, object)?;
            for include in before.differences(after) {
                let texts = [before.get(include), after.get(include)];
                for text in texts.iter().filter(|_| purpose != Purpose::Trial) {
                    db.execute("INSERT OR IGNORE INTO versions VALUES (?, ?)", (text.hash().as_str(), text.as_str()))?;
                }
                let [before, after] = texts.map(|text| Some(text.hash()));
                let entry = AuditEntry {
                    case: case.clone(),
                    system: Some(system.to_owned()),
                    object: Some(object.to_string()),
                    file: Some(object.file_name(include)),
                    transport: transport.map(str::to_owned),
                    before,
                    after,
                    ..AuditEntry::new(purpose.action(), &Actor::Watcher)
                };
                add(db, &entry)?;
            }
            Ok(())
        })
    }

    /// The whole record, oldest first, and the number of the first entry whose seal does not hold.
    pub fn audit(&self) -> Result<(Vec<SealedEntry>, Option<i64>)> {
        let query = "SELECT number, at, body, seal FROM audit ORDER BY number";
        let all = self.read(|db| rows(db, query, [], |row| Ok((entry(row)?, row.get::<_, String>(2)?))))?;
        let seals_before = [""].into_iter().chain(all.iter().map(|(entry, _)| entry.seal.as_str()));
        let altered = all.iter().zip(seals_before).find_map(|((entry, body), before)| {
            (entry.seal != seal(before, entry.at.as_millisecond(), body).as_str()).then_some(entry.number)
        });
        Ok((all.into_iter().map(|(entry, _)| entry).collect(), altered))
    }

    /// The writes for one case, oldest first.
    pub fn writes_of(&self, case_id: &str) -> Result<Vec<SealedEntry>> {
        let query = "SELECT number, at, body, seal FROM audit
                     WHERE case_id = ? AND body ->> 'file' IS NOT NULL ORDER BY number";
        self.read(|db| rows(db, query, [case_id], entry))
    }

    /// The texts that a write replaced or put in, and whose hash starts like this. Two are enough to tell if it is one.
    pub fn versions(&self, hash: &str) -> Result<Vec<String>> {
        let query = "SELECT text FROM versions WHERE hash >= ?1 AND hash < ?1 || 'g' LIMIT 2";
        self.read(|db| rows(db, query, [hash], |row| row.get(0)))
    }
}

pub(super) fn add(db: &Connection, entry: &AuditEntry) -> Result<()> {
    let last = "SELECT seal FROM audit ORDER BY number DESC LIMIT 1";
    let previous: String = db.query_row(last, [], |row| row.get(0)).optional()?.unwrap_or_default();
    let (at, body) = (now(), serde_json::to_string(&stored::AuditEntry::of(entry)).expect("an entry is plain data"));
    db.execute(
        "INSERT INTO audit (at, case_id, body, seal) VALUES (?, ?, ?, ?)",
        (at, &entry.case, &body, seal(&previous, at, &body).as_str()),
    )?;
    Ok(())
}

fn seal(previous: &str, at: i64, body: &str) -> SourceHash {
    SourceHash::of(&format!("{previous}\n{at}\n{body}"))
}

fn entry(row: &Row) -> rusqlite::Result<SealedEntry> {
    let entry = stored::AuditEntry::from_column(row, 2)?;
    Ok(SealedEntry { number: row.get(0)?, at: timestamp(row.get(1)?), entry, seal: row.get(3)? })
}
