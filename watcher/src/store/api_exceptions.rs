//! The unreleased objects that a named approver has let fixes use.

use std::collections::BTreeMap;

use cases::{Actor, AuditEntry};

use super::{Store, audit, fact, set_fact};
use crate::error::Result;

/// For each object, who allowed it and why, in words that fit after "allowed".
type Exceptions = BTreeMap<String, String>;

impl Store {
    pub fn api_exceptions(&self, system: &str) -> Result<Exceptions> {
        Ok(self.fact(&name(system))?.unwrap_or_default())
    }

    /// Without a reason, the exception is withdrawn.
    pub fn set_api_exception(&self, system: &str, object: &str, reason: Option<&str>, by: &Actor) -> Result<()> {
        self.write(|db| {
            let mut exceptions: Exceptions = fact(db, &name(system))?.unwrap_or_default();
            match reason {
                Some(reason) => exceptions.insert(object.to_owned(), format!("by {by}: {reason}")),
                None => exceptions.remove(object),
            };
            set_fact(db, &name(system), &exceptions)?;
            let entry = AuditEntry::new(if reason.is_some() { "allow_api" } else { "withdraw_api" }, by);
            let (system, object, detail) =
                (Some(system.to_owned()), Some(object.to_owned()), reason.map(str::to_owned));
            audit::add(db, &AuditEntry { system, object, detail, ..entry })
        })
    }
}

fn name(system: &str) -> String {
    format!("api exceptions {system}")
}
