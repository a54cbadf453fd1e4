//! Why a step did not end in an event, and what follows from that.

use std::fmt;
use std::time::Duration;

use abap::Object;
use cases::IllegalMove;
use cases::text::shorten;
use engines::Interrupted;

pub type Result<T, E = StepError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum StepError {
    #[error(transparent)]
    Sap(#[from] adt::Error),
    #[error("{0}")]
    Store(String),
    /// The service that holds a repository is away or out of order.
    #[error("{0}")]
    Outage(String),
    /// Nothing is wrong, but the step may not go on yet.
    #[error("{reason}")]
    Wait { reason: String, duration: Duration },
    /// The case moved on meanwhile, by a command or with time.
    #[error(transparent)]
    Overtaken(#[from] IllegalMove),
    #[error("case {by} has an open proposal for {object}. Nothing was changed. Decide that case first")]
    ObjectHeld { system: String, object: Object, by: String },
    /// Another try would cost money and end the same way.
    #[error("{0}")]
    Hopeless(String),
    #[error("{0}")]
    Fault(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    /// The cause passes by itself: an outage, a lost session, a colleague's lock, a password or a full disk.
    Retry,
    /// SAP and proxies also fail once for no reason. If it goes on, a person is fetched.
    RetryAFewTimes,
    Wait(Duration),
    FetchPerson,
}

impl StepError {
    pub fn fault(what: impl fmt::Display) -> Self {
        Self::Fault(format!("{what:#}"))
    }

    pub fn remedy(&self) -> Remedy {
        match self {
            Self::Sap(error) if error.is_transient() => Remedy::Retry,
            Self::Sap(adt::Error::Locked { .. } | adt::Error::LogonRefused) => Remedy::Retry,
            Self::Store(_) | Self::Outage(_) | Self::Overtaken(_) | Self::ObjectHeld { .. } => Remedy::Retry,
            Self::Sap(_) | Self::Fault(_) => Remedy::RetryAFewTimes,
            Self::Wait { duration, .. } => Remedy::Wait(*duration),
            Self::Hopeless(_) => Remedy::FetchPerson,
        }
    }

    /// Words for a phone, with no advice to try again: that is the watcher's job.
    pub fn reason(&self) -> String {
        match self {
            Self::Sap(adt::Error::Locked { holder }) => {
                format!("{} has the object locked", holder.as_deref().unwrap_or("somebody"))
            }
            Self::Sap(adt::Error::Unreachable(_)) => "SAP does not answer".into(),
            Self::Sap(adt::Error::LogonRefused) => "SAP refused the logon, which must be corrected first".into(),
            Self::Sap(adt::Error::LockLost) => "SAP ended the session".into(),
            Self::ObjectHeld { object, by, .. } => format!("case {by} has an open proposal for {object}"),
            _ => shorten(self.to_string().trim_end_matches('.'), 1000).into(),
        }
    }
}

impl From<rusqlite::Error> for StepError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Store(error.to_string())
    }
}

impl From<Interrupted> for StepError {
    fn from(interrupted: Interrupted) -> Self {
        match interrupted {
            Interrupted::WorkbenchFailed(what) => Self::Fault(what),
            Interrupted::Wait { reason, duration } => Self::Wait { reason, duration },
            Interrupted::AgentFailed(what) => Self::Hopeless(what),
        }
    }
}

/// An error keeps its kind on its way through code that only adds words to it.
impl From<anyhow::Error> for StepError {
    fn from(error: anyhow::Error) -> Self {
        error.downcast().or_else(|error| error.downcast().map(Self::Sap)).unwrap_or_else(Self::fault)
    }
}
