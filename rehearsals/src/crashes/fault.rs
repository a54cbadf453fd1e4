//! What a rehearsal does to the watcher.

use std::fmt;
use std::time::Duration;

use abap::Include;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Disturbance {
    /// `CRASH_AFTER`. It is the only fault of its leg.
    Point(&'static str),
    /// Requests count from 1, and anew with each leg and each start of the watcher.
    AtRequest(usize, Blow),
    /// SIGKILL this long after the watcher was started.
    AfterStart(Duration),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blow {
    Kill(When),
    /// The reply is this HTTP status.
    Error(When, u16),
    Hang(When),
    /// The request goes its way, and SIGKILL follows this much later, wherever the watcher then is.
    KillLater(Duration),
    /// Just before the request takes effect.
    Colleague(ColleaguesEdit),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum When {
    /// The request never arrives.
    Before,
    /// The request takes effect, and its reply is lost.
    After,
}

/// A colleague adds a comment to an include of a target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ColleaguesEdit {
    /// Its place among the targets.
    pub target: usize,
    pub include: Include,
    pub activates: bool,
}

impl ColleaguesEdit {
    pub const WORDS: &str = "A colleague was here.";
}

impl Disturbance {
    pub fn kills(self) -> bool {
        matches!(self, Self::Point(_) | Self::AfterStart(_) | Self::AtRequest(_, Blow::Kill(_) | Blow::KillLater(_)))
    }
}

impl fmt::Display for Disturbance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Point(point) => write!(f, "crash at {point}"),
            Self::AfterStart(delay) => write!(f, "kill {delay:?} after the start"),
            Self::AtRequest(number, Blow::Kill(when)) => write!(f, "kill {when} request {number}"),
            Self::AtRequest(number, Blow::Error(when, status)) => write!(f, "HTTP {status} {when} request {number}"),
            Self::AtRequest(number, Blow::Hang(when)) => write!(f, "hang {when} request {number}"),
            Self::AtRequest(number, Blow::KillLater(delay)) => write!(f, "kill {delay:?} after request {number}"),
            Self::AtRequest(number, Blow::Colleague(ColleaguesEdit { target, include, activates })) => {
                let kind = if activates { "edit" } else { "draft" };
                write!(f, "{kind} of {include:?} in object {} before request {number}", target + 1)
            }
        }
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Before { "before" } else { "after" })
    }
}
