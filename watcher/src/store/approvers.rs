//! The named approvers, and the check of their codes.

use cases::{Actor, AuditEntry, Push};
use jiff::{SignedDuration, Timestamp};
use proposal_web::CodeRefusal;
use rusqlite::{Connection, Row};
use serde::Serialize;

use super::{Store, audit, fact, now, outbox, rows, set_fact, timestamp};
use crate::error::{Result, StepError};
use crate::store::totp;
use crate::store::totp::Seed;

#[derive(Debug, Serialize)]
pub struct Approver {
    pub name: String,
    pub enrolled: Timestamp,
}

pub enum CodeCheck {
    Accepted(Actor),
    Refused(CodeRefusal),
}

/// When wrong codes were given, oldest first.
const WRONG_CODES: &str = "wrong_codes";
/// After this many wrong codes within a day the page waits a minute, and twice as long after each further one.
const FREE_GUESSES: usize = 5;
const DAY: SignedDuration = SignedDuration::from_hours(24);

impl Store {
    pub fn approvers(&self) -> Result<Vec<Approver>> {
        let read = |row: &Row| Ok(Approver { name: row.get(0)?, enrolled: timestamp(row.get(1)?) });
        self.read(|db| rows(db, "SELECT name, enrolled_at FROM approvers ORDER BY name", [], read))
    }

    pub fn enrol(&self, name: &str, seed: &Seed, by: &Actor) -> Result<()> {
        self.write(|db| {
            let added = db.execute("INSERT OR IGNORE INTO approvers VALUES (?, ?, ?, 0)", (name, &seed.0, now()))?;
            if added == 0 {
                return Err(StepError::Fault(format!(
                    "{name} is an approver already. For a new phone, first run `watcher approver remove`"
                )));
            }
            audit::add(db, &AuditEntry::new("add_approver", by).about(name))
        })
    }

    pub fn remove_approver(&self, name: &str, by: &Actor) -> Result<()> {
        self.write(|db| {
            let removed = db.execute("DELETE FROM approvers WHERE name = ?", [name])?;
            if removed == 0 {
                return Err(StepError::Fault(format!(
                    "there is no approver {name}. `watcher approver list` has the names"
                )));
            }
            audit::add(db, &AuditEntry::new("remove_approver", by).about(name))
        })
    }

    pub fn forget_wrong_codes(&self, by: &Actor) -> Result<()> {
        self.write(|db| {
            set_fact(db, WRONG_CODES, &Vec::<Timestamp>::new())?;
            audit::add(db, &AuditEntry::new("unlock_codes", by))
        })
    }

    /// The approver whose code this is. The code is then used up, together with all earlier ones.
    pub fn redeem_code(&self, typed: &str, now: Timestamp) -> Result<CodeCheck> {
        let Some(code) = totp::read_code(typed) else { return Ok(CodeCheck::Refused(CodeRefusal::Missing)) };
        self.write(|db| {
            let mut wrong: Vec<Timestamp> = fact(db, WRONG_CODES)?.unwrap_or_default();
            wrong.retain(|at| now < *at + DAY);
            if let Some(until) = locked_until(&wrong).filter(|until| now < *until) {
                return Ok(CodeCheck::Refused(CodeRefusal::Locked { until }));
            }
            match owners(db, &code, now)?.as_slice() {
                [] => {
                    wrong.push(now);
                    count_wrong_code(db, &wrong).map(|()| CodeCheck::Refused(CodeRefusal::Wrong))
                }
                [(name, step)] => {
                    let use_up = "UPDATE approvers SET used_step = ?2 WHERE name = ?1 AND used_step < ?2";
                    let is_fresh = db.execute(use_up, (name, step))? == 1;
                    Ok(if is_fresh {
                        CodeCheck::Accepted(Actor::Approver(name.clone()))
                    } else {
                        CodeCheck::Refused(CodeRefusal::Used)
                    })
                }
                // Two apps show the same six digits, and the record must not name the wrong person.
                _ => Ok(CodeCheck::Refused(CodeRefusal::Used)),
            }
        })
    }
}

/// Each approver whose app shows this code, with the time step in which it does.
fn owners(db: &Connection, code: &str, now: Timestamp) -> Result<Vec<(String, i64)>> {
    let all: Vec<(String, Seed)> =
        rows(db, "SELECT name, seed FROM approvers", [], |row| Ok((row.get(0)?, Seed(row.get(1)?))))?;
    Ok(all.into_iter().filter_map(|(name, seed)| Some((name, seed.step_of(code, now)?))).collect())
}

fn locked_until(wrong: &[Timestamp]) -> Option<Timestamp> {
    let doublings = wrong.len().checked_sub(FREE_GUESSES)?.min(10);
    Some(*wrong.last()? + SignedDuration::from_mins(1 << doublings))
}

fn count_wrong_code(db: &Connection, wrong: &[Timestamp]) -> Result<()> {
    set_fact(db, WRONG_CODES, &wrong)?;
    audit::add(db, &AuditEntry::new("wrong_code", &Actor::LinkHolder))?;
    if wrong.len() != FREE_GUESSES {
        return Ok(());
    }
    let text = format!(
        "{FREE_GUESSES} wrong codes were given on the page, and decided nothing. It now waits longer after each one. \
         If they were not yours, somebody has a link. Whoever runs the watcher can renew the links and end the wait."
    );
    outbox::add(db, &Push::alert("Wrong codes", text, true))
}
