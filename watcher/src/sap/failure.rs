//! The kinds of error that callers tell apart.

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
