//! Why a call failed, sorted by what the caller can do about it.

/// No variant holds a password, a cookie or a token.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(
        "SAP refused the logon. No further request is sent, because each failed logon counts towards locking the \
         user. Check the user, password and client, then start again"
    )]
    LogonRefused,

    /// There are no OAuth tokens that can be renewed, or a browser's session has ended. SAP has done nothing.
    #[error("nobody is signed in to SAP, or the sign-in has expired. Run `watcher login`; open cases then go on")]
    SignInNeeded,

    /// No answer, a time-out, or an overloaded server. SAP may or may not have carried out the request.
    #[error("SAP did not answer ({0}). Check the address and the network, then try again")]
    Unreachable(String),

    /// The holder can be our own user in another session.
    #[error("the object is being edited by {}. Try again once it is released", holder.as_deref().unwrap_or("someone"))]
    Locked { holder: Option<String> },

    /// The session has ended, and its locks with it.
    #[error("SAP no longer knows the lock. Lock the object in a new session and compare its source again")]
    LockLost,

    /// Unlike [`Error::LockLost`], this happens to every write.
    #[error(
        "SAP keeps no session from the lock to the write, so nothing can be written. Releases before 7.51 need the \
         abapfs_extensions enhancement for that; on later ones, check that no proxy drops the cookie sap-contextid"
    )]
    LocksNotKept,

    /// Nothing was sent.
    #[error("this system is read-only, so nothing is locked, written or run in it. Use its development system")]
    ReadOnly,

    /// Nothing was sent.
    #[error("this needs ADT, and the system is read over RFC. Give a dump as a file that you have saved from ST22")]
    NoAdt,

    /// Nothing was written, since SAP would have generated a request of its own.
    #[error("{0} is transported, but no transport request was named for it. Choose a modifiable request")]
    NoTransport(String),

    #[error("SAP does not have {0}")]
    NotFound(String),

    /// SAP understood the request and said no. `kind` is ADT's exception type, such as `ExceptionResourceNoAccess`.
    #[error("SAP refused the request (HTTP {status}): {message}")]
    Refused { status: u16, kind: Option<String>, message: String },

    /// The request itself ended in a dump, which destroys its session.
    #[error("the request ended in a dump: {short_text}. Transaction ST22 has the details")]
    Dumped { short_text: String },

    #[error("SAP's answer was not understood: {0}")]
    Unexpected(String),

    #[error("the connection to SAP cannot be set up: {0}")]
    Configuration(String),
}

impl Error {
    /// Whether the same work can succeed later with nobody doing anything. A foreign lock does not count, since it
    /// lasts until a person leaves the editor. A missing sign-in does: trying again costs nothing, and finds the new one.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::LockLost | Self::SignInNeeded)
    }
}

/// Turns [`Error::NotFound`] into `None`, for resources whose absence is normal.
pub(crate) fn optional<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Error::NotFound(_)) => Ok(None),
        Err(error) => Err(error),
    }
}
