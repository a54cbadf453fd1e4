//! The kinds of error that callers tell apart.

use std::fmt;

/// Wrong usage or configuration, which exits with 2.
#[derive(Debug)]
pub struct Usage(anyhow::Error);

impl Usage {
    pub fn wrap(error: impl Into<anyhow::Error>) -> anyhow::Error {
        Self(error.into()).into()
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

impl std::error::Error for Usage {}

/// What SAP said, if that is what went wrong.
pub fn from_sap(error: &anyhow::Error) -> Option<&adt::Error> {
    error.chain().find_map(|cause| cause.downcast_ref())
}

pub fn is_refused_logon(error: &anyhow::Error) -> bool {
    from_sap(error) == Some(&adt::Error::LogonRefused)
}

/// Whether the cause is worth waiting out: an outage, a lost session, a colleague's lock, a password or a full disk.
pub fn passes_by_itself(error: &anyhow::Error) -> bool {
    match from_sap(error) {
        Some(error) => error.is_transient() || matches!(error, adt::Error::Locked { .. } | adt::Error::LogonRefused),
        None => error.chain().any(|cause| cause.is::<rusqlite::Error>() || cause.is::<std::io::Error>()),
    }
}
