//! The states of a case, and the step that each one calls for.

use std::fmt;

use jiff::Timestamp;
use serde::Serialize;

use crate::{Aim, Case, Decision, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Queued,
    Analyzing,
    /// There is a cause, and nothing to approve.
    Diagnosed,
    AwaitingApproval,
    /// The fix, or the original, is on its way into SAP, or the fix to the repository. The journal says which.
    Applying,
    /// The fix waits for its review in the repository.
    PullRequestOpen,
    PullRequestClosed,
    /// The repository has the fix, and SAP does not have it yet.
    PullRequestMerged,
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
    /// Our text may be in SAP, the watcher cannot go on, and a person must sort it out.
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
    /// Looks at the pull request, and after its merge at SAP.
    Follow,
}

/// Who has the next move, in the order of the inbox.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    WithPerson,
    WithWatcher,
    Closed,
}

impl State {
    pub const ALL: [Self; 17] = [
        Self::Queued,
        Self::Analyzing,
        Self::Diagnosed,
        Self::AwaitingApproval,
        Self::Applying,
        Self::PullRequestOpen,
        Self::PullRequestClosed,
        Self::PullRequestMerged,
        Self::AwaitingReclick,
        Self::Fixed,
        Self::Unconfirmed,
        Self::Restored,
        Self::Rejected,
        Self::Expired,
        Self::Stale,
        Self::Failed,
        Self::RecoveryRequired,
    ];

    pub fn as_str(self) -> &'static str {
        self.words().0
    }

    pub fn holds_objects(self) -> bool {
        matches!(self, Self::AwaitingApproval | Self::Applying | Self::AwaitingReclick | Self::RecoveryRequired)
    }

    /// Whether the watcher, and not a person, has the next move.
    pub fn is_busy(self) -> bool {
        matches!(self, Self::Queued | Self::Analyzing | Self::Applying)
    }

    pub fn is_asking(self) -> bool {
        matches!(self, Self::AwaitingApproval | Self::AwaitingReclick)
    }

    pub fn is_closed(self) -> bool {
        !self.is_busy() && !self.holds_objects()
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
            Self::PullRequestOpen => ("pull_request_open", "Pull request open"),
            Self::PullRequestClosed => ("pull_request_closed", "Pull request closed"),
            Self::PullRequestMerged => ("pull_request_merged", "Merged, not in SAP yet"),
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
            _ if self.is_done => "Done",
            State::Diagnosed if self.diagnosis.as_ref().is_some_and(|found| found.suggestion.is_some()) => "Suggestion",
            State::Diagnosed if verdict == Some(Verdict::DataFix) => "Data missing",
            State::Diagnosed if verdict.is_none() => "Not analyzed",
            State::Applying if self.is_restoring() => "Restoring",
            State::Applying if self.is_opening_pull_request() => "Sending to the repository",
            state => state.words().1,
        }
    }

    pub fn standing(&self) -> Standing {
        if self.state.is_busy() || self.is_offer_asked {
            Standing::WithWatcher
        } else if !self.state.is_closed() || self.is_left_to_a_person() {
            Standing::WithPerson
        } else {
            Standing::Closed
        }
    }

    /// Whether the watcher has nothing more to try, and the dump will come again unless somebody acts.
    pub(crate) fn is_left_to_a_person(&self) -> bool {
        let is_open = |verdict| matches!(verdict, Verdict::DataFix | Verdict::CodeFix | Verdict::Unsure);
        let is_left = match self.state {
            State::Diagnosed => self.diagnosis.as_ref().is_some_and(|diagnosis| is_open(diagnosis.verdict)),
            State::PullRequestOpen | State::PullRequestMerged => true,
            state => matches!(state, State::Expired | State::Failed),
        };
        is_left && !self.is_muted && !self.is_done && !self.is_offer_asked
    }

    /// Whether a pause holds the next step back.
    pub fn is_held_by_pause(&self) -> bool {
        match self.next_step() {
            Some((Step::Analyze, _)) => true,
            // It may run the tests.
            Some((Step::Follow, _)) => self.state == State::PullRequestMerged,
            Some((Step::Write, _)) => !self.has_begun_writing(),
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
        let due = self.delay.map_or(Timestamp::UNIX_EPOCH, |delay| delay.until);
        let follow = self.followed_pull_request().map(|pull| (Step::Follow, pull.look_at));
        match self.state {
            State::Queued | State::Analyzing => Some((Step::Analyze, due)),
            State::Applying => Some((Step::Write, due)),
            State::AwaitingApproval | State::AwaitingReclick => {
                let asked = self.questions.last()?;
                Some(asked.remind_at.map_or((Step::TimeOut, asked.expires), |at| (Step::Remind, at)))
            }
            _ if self.is_muted => follow,
            _ if self.is_offer_asked => Some((Step::OfferAgain, due)),
            State::Stale => Some((Step::AnalyzeAfresh, due)),
            State::RecoveryRequired => None,
            // Until SAP has the fix, a dump is no news.
            State::PullRequestMerged if follow.is_some() => follow,
            _ => {
                let review = (!self.repeats.is_empty()).then_some((Step::Review, due));
                review.into_iter().chain(follow).min_by_key(|(_, due)| *due)
            }
        }
    }
}
