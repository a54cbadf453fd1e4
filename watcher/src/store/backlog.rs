//! The dumps that a busy system already had at the watcher's first start. They get one push together.
//!
//! Their cases are analyzed like any other, and a fix to approve is pushed. Only the first diagnosis is not.

use std::collections::BTreeSet;

use cases::{Case, Push, State};
use jiff::Timestamp;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::{Arrival, Store, fact, outbox, set_fact};
use crate::error::Result;

/// Up to this many cases get a push each.
const FEW: usize = 3;

#[derive(Serialize, Deserialize)]
struct Backlog {
    /// On SAP's clock.
    until: Timestamp,
    dumps: usize,
    signatures: BTreeSet<String>,
    is_read: bool,
}

impl Store {
    /// Counts what the feed holds at the first start. Call it before the arrivals are admitted.
    pub fn count_backlog(&self, system: &str, sap_clock: Timestamp, arrivals: &[Arrival]) -> Result<()> {
        let is_first = self.newest_dump(system)?.is_none();
        let first = || Backlog { until: sap_clock, dumps: 0, signatures: BTreeSet::new(), is_read: false };
        let Some(mut backlog) = self.fact(&name(system))?.or(is_first.then(first)).filter(|old| !old.is_read) else {
            return Ok(());
        };
        for (signature, _) in arrivals.iter().filter_map(|arrival| arrival.belongs.as_ref()) {
            backlog.dumps += 1;
            backlog.signatures.insert(signature.clone());
        }
        self.set_fact(&name(system), &backlog)
    }

    /// The feed was read to its end. The first time, that brings the summary.
    pub fn close_backlog(&self, system: &str) -> Result<()> {
        let Some(backlog) = self.fact::<Backlog>(&name(system))?.filter(|backlog| !backlog.is_read) else {
            return Ok(());
        };
        let (dumps, cases) = (backlog.dumps, backlog.signatures.len());
        let text = format!(
            "The last 24 hours hold {dumps} dumps, in {cases} cases. They are being analyzed, and nothing changes until \
             you approve a fix. Each fix is pushed; the other diagnoses are only in the inbox. From now on, every new \
             case is pushed."
        );
        self.write(|db| {
            if cases > FEW {
                outbox::add(db, &Push::alert(format!("Watching {system}: {cases} cases so far"), &text, false))?;
            }
            set_fact(db, &name(system), &Backlog { is_read: true, ..backlog })
        })
    }
}

/// Whether the summary stands for this case's push. It does not once the dump has come again, or a person has asked.
pub(super) fn covers(db: &Connection, case: &Case) -> Result<bool> {
    let is_untouched = case.questions.is_empty() && case.budget_since.is_none();
    if !is_untouched || !matches!(case.state, State::Diagnosed | State::Failed) {
        return Ok(false);
    }
    let backlog = fact::<Backlog>(db, &name(&case.system))?;
    Ok(backlog.is_some_and(|backlog| {
        backlog.signatures.len() > FEW
            && backlog.signatures.contains(&case.signature)
            && case.last_seen <= backlog.until
    }))
}

fn name(system: &str) -> String {
    format!("backlog {system}")
}
