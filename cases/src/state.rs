//! The states of a case, and the step that each one calls for.

use std::fmt;

use jiff::Timestamp;
use proposal_web::Decision;
use serde::{Deserialize, Serialize};

use super::{Aim, Case, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Queued,
    Analyzing,
    /// There is a cause, and nothing to approve.
    Diagnosed,
    AwaitingApproval,
    /// The fix, or the original, is on its way into SAP. The journal says which.
    Applying,
    AwaitingReclick,
    Fixed,
    /// The fix is in, and nobody said whether it works.
    Unconfirmed,
    Restored,
    Rejected,
    Expired,
    /// The source changed under the proposal.
    Stale,
    /// The watcher gave up, with nothing of its own in SAP.
    Failed,
    /// Our text and somebody else's are both in SAP, and a person must sort them out.
    RecoveryRequired,
}

/// What the watcher does next with a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Analyze,
    Write,
    Remind,
    TimeOut,
    OfferAgain,
    /// Looks at the dumps that came after the case was closed.
    Review,
    AnalyzeAfresh,
}

/// Who has the next move, in the order of the inbox.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    WithPerson,
    WithWatcher,
    Closed,
}

impl State {
    pub fn standing(self) -> Standing {
        match (self.is_busy(), self.is_closed()) {
            (true, _) => Standing::WithWatcher,
            (_, true) => Standing::Closed,
            _ => Standing::WithPerson,
        }
    }

    pub fn as_str(self) -> &'static str {
        self.words().0
    }

    pub fn holds_object(self) -> bool {
        matches!(self, Self::AwaitingApproval | Self::Applying | Self::AwaitingReclick | Self::RecoveryRequired)
    }

    /// Whether the watcher, and not a person, has the next move.
    pub fn is_busy(self) -> bool {
        matches!(self, Self::Queued | Self::Analyzing | Self::Applying)
    }

    pub fn is_closed(self) -> bool {
        !self.is_busy() && !self.holds_object()
    }

    pub fn keeps_fix(self) -> bool {
        matches!(self, Self::Fixed | Self::Unconfirmed)
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Queued => ("queued", "Queued"),
            Self::Analyzing => ("analyzing", "Analyzing"),
            Self::Diagnosed => ("diagnosed", "Diagnosed"),
            Self::AwaitingApproval => ("awaiting_approval", "Fix ready"),
            Self::Applying => ("applying", "Writing"),
            Self::AwaitingReclick => ("awaiting_reclick", "Try it again"),
            Self::Fixed => ("fixed", "Fixed"),
            Self::Unconfirmed => ("unconfirmed", "Applied, not confirmed"),
            Self::Restored => ("restored", "Restored"),
            Self::Rejected => ("rejected", "Rejected"),
            Self::Expired => ("expired", "Expired"),
            Self::Stale => ("stale", "Source changed"),
            Self::Failed => ("failed", "Failed"),
            Self::RecoveryRequired => ("recovery_required", "Needs you"),
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Case {
    /// The state for a heading, with what else the case knows.
    pub fn label(&self) -> &'static str {
        let verdict = self.diagnosis.as_ref().map(|diagnosis| diagnosis.verdict);
        match self.state {
            State::Diagnosed if verdict == Some(Verdict::DataFix) => "Data missing",
            State::Diagnosed if verdict.is_none() => "Not analyzed",
            State::Applying if self.is_restoring() => "Restoring",
            state => state.words().1,
        }
    }

    /// Whether the latest write aims at the original, and not at the fix.
    pub(super) fn is_restoring(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| journal.aim != Aim::Fix)
    }

    /// Whether a pause holds the next step back.
    pub fn is_held_by_pause(&self, now: Timestamp) -> bool {
        match self.next_step() {
            Some((Step::Analyze, _)) => true,
            Some((Step::Write, _)) => !self.has_begun_writing() && !self.approval_has_lapsed(now),
            _ => false,
        }
    }

    /// Whether SAP may be halfway between two texts. Taking out a fix that has just failed is part of its write.
    pub fn has_begun_writing(&self) -> bool {
        let was_asked_for = self.questions.last().is_some_and(|asked| asked.answer == Some(Decision::Broken));
        let has_failed = |aim: &Aim| matches!(aim, Aim::Restore(_)) && !was_asked_for;
        self.journal.as_ref().is_some_and(|journal| journal.touched || has_failed(&journal.aim))
    }

    /// The next step and when it is due, or `None` if the case only moves on a new dump or a command.
    pub fn next_step(&self) -> Option<(Step, Timestamp)> {
        let rested = self.rest.map_or(Timestamp::UNIX_EPOCH, |rest| rest.until);
        match self.state {
            State::Queued | State::Analyzing => Some((Step::Analyze, rested)),
            State::Applying => Some((Step::Write, rested)),
            State::AwaitingApproval | State::AwaitingReclick => {
                let asked = self.questions.last()?;
                Some(asked.remind_at.map_or((Step::TimeOut, asked.expires), |at| (Step::Remind, at)))
            }
            _ if self.is_muted => None,
            _ if self.is_offer_asked => Some((Step::OfferAgain, rested)),
            State::Stale => Some((Step::AnalyzeAfresh, rested)),
            State::RecoveryRequired => None,
            _ => (!self.repeats.is_empty()).then_some((Step::Review, rested)),
        }
    }
}
