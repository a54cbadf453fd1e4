//! The audit record, and the texts that its writes name. Neither is ever changed or pruned.

use abap::{Object, SourceHash, Sources};
use anyhow::{Result, ensure};
use cases::{Actor, Deed};
use jiff::Timestamp;
use rusqlite::{OptionalExtension, Row, Transaction};
use serde::Serialize;

use super::{Json, Store, now, timestamp};

#[derive(Debug, Clone, Serialize)]
pub struct AuditEntry {
    pub number: i64,
    pub at: Timestamp,
    #[serde(flatten)]
    pub deed: Deed,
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
            let holder = "SELECT id FROM cases WHERE holds = ?";
            let case = db.query_row(holder, [Json((system, object))], |row| row.get(0)).optional()?;
            for include in before.differences(after) {
                let texts = [before.get(include), after.get(include)];
                for text in texts.iter().filter(|_| purpose != Purpose::Trial) {
                    db.execute("INSERT OR IGNORE INTO versions VALUES (?, ?)", (text.hash().as_str(), text.as_str()))?;
                }
                let [before, after] = texts.map(|text| Some(text.hash()));
                let deed = Deed {
                    case: case.clone(),
                    system: Some(system.to_owned()),
                    object: Some(object.to_string()),
                    file: Some(object.file_name(include)),
                    transport: transport.map(str::to_owned),
                    before,
                    after,
                    ..Deed::new(purpose.action(), &Actor::Watcher)
                };
                add(db, &deed)?;
            }
            Ok(())
        })
    }

    /// The whole record, oldest first, and whether its seals hold.
    pub fn audit(&self) -> Result<(Vec<AuditEntry>, Result<()>)> {
        let rows: Vec<(AuditEntry, String)> = self.read(|db| {
            let mut query = db.prepare("SELECT number, at, body, seal FROM audit ORDER BY number")?;
            query.query_map([], |row| Ok((entry(row)?, row.get(2)?)))?.collect()
        })?;
        let sealed = rows.iter().try_fold("", |previous, (entry, body)| {
            let is_sealed = entry.seal == seal(previous, entry.at.as_millisecond(), body).as_str();
            ensure!(is_sealed, "the audit record was altered at or just before entry {}", entry.number);
            Ok(entry.seal.as_str())
        });
        let sealed = sealed.map(drop);
        Ok((rows.into_iter().map(|(entry, _)| entry).collect(), sealed))
    }

    /// The writes for one case, oldest first.
    pub fn writes_of(&self, case_id: &str) -> Result<Vec<AuditEntry>> {
        let query = "SELECT number, at, body, seal FROM audit
                     WHERE case_id = ? AND body ->> 'file' IS NOT NULL ORDER BY number";
        self.read(|db| db.prepare_cached(query)?.query_map([case_id], entry)?.collect())
    }

    /// The texts that a write replaced or put in, and whose hash starts like this. Two are enough to tell if it is one.
    pub fn versions(&self, hash: &str) -> Result<Vec<String>> {
        let query = "SELECT text FROM versions WHERE hash >= ?1 AND hash < ?1 || 'g' LIMIT 2";
        self.read(|db| db.prepare(query)?.query_map([hash], |row| row.get(0))?.collect())
    }
}

pub(super) fn add(db: &Transaction, deed: &Deed) -> Result<()> {
    let last = "SELECT seal FROM audit ORDER BY number DESC LIMIT 1";
    let previous: String = db.query_row(last, [], |row| row.get(0)).optional()?.unwrap_or_default();
    let (at, body) = (now(), serde_json::to_string(deed)?);
    db.execute(
        "INSERT INTO audit (at, case_id, body, seal) VALUES (?, ?, ?, ?)",
        (at, &deed.case, &body, seal(&previous, at, &body).as_str()),
    )?;
    Ok(())
}

fn seal(previous: &str, at: i64, body: &str) -> SourceHash {
    SourceHash::of(&format!("{previous}\n{at}\n{body}"))
}

fn entry(row: &Row) -> rusqlite::Result<AuditEntry> {
    let Json(deed) = row.get(2)?;
    Ok(AuditEntry { number: row.get(0)?, at: timestamp(row.get(1)?), deed, seal: row.get(3)? })
}
