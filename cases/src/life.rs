//! A case's life: every event, and the one function that says where it leads.

use abap::{Object, Sources};
use jiff::{SignedDuration, Timestamp};

use crate::State::{self, *};
use crate::news::Words;
use crate::{
    Actor, Aim, Branch, Case, Decision, Delay, Diagnosis, EarlierFix, Instruction, Journal, MissingData, Occurrence,
    Proposal, PullRequestStatus, Question, QuestionKind, Secret, Verification,
};

#[derive(Debug, Clone)]
pub enum Event {
    AnalysisStarted,
    /// There is nothing to approve. `advice` says why, and a fix in it is only for reading.
    Diagnosed {
        diagnosis: Diagnosis,
        fix: Option<Proposal>,
        advice: String,
        settled_at: Option<Timestamp>,
    },
    Proposed {
        diagnosis: Diagnosis,
        proposal: Proposal,
        time: SignedDuration,
    },
    /// There is a fix, but another case holds one of its objects.
    Blocked {
        object: (String, Object),
        by: String,
    },
    Decided {
        decision: Decision,
        by: Actor,
    },
    /// Rejected, with a wish for another try. The note may be empty.
    SentBack {
        note: String,
        by: Actor,
    },
    Instructed {
        instruction: Instruction,
        note: Option<String>,
        by: Actor,
    },
    /// SAP still holds the source that the expired proposal was made from.
    Offered {
        time: SignedDuration,
    },
    NotOffered {
        reason: String,
    },
    Reminded,
    TimedOut,
    /// The step could not be done now, and is tried again after the delay.
    Postponed {
        reason: String,
        delay: Delay,
    },
    GaveUp {
        reason: String,
    },
    /// The watcher itself failed over this case, and another try would end the same way.
    SetAside {
        reason: String,
    },
    /// The stored case could not be read, and this one stands in for it.
    Unreadable,
    /// A pause of this length has ended. It does not count against an approval.
    Resumed {
        after: SignedDuration,
    },
    /// Every link and button that was handed out stops working.
    LinksRenewed,

    /// Every object is locked and unchanged, and the first write comes next.
    WriteBegins {
        /// For each object, the tests that pass in place.
        passed_before: Vec<Vec<String>>,
    },
    /// The fix is active, and its tests come next.
    Activated,
    /// The fix is active, was read back, and passed its tests. `at` is on SAP's clock.
    Verified {
        at: Option<Timestamp>,
        reclick_time: SignedDuration,
    },
    FailedInPlace {
        reason: String,
    },
    /// The original is active and was read back.
    OriginalBack,
    /// SAP holds text that is neither the original nor the fix. `beside_ours` says that ours may be there too.
    ForeignWork {
        /// For each object, what is saved.
        found: Vec<Sources>,
        beside_ours: bool,
    },
    /// SAP has the original saved, but does not activate it.
    RestoreRefused {
        reason: String,
    },
    /// The transport request was released, or the object now belongs in another.
    RequestLost {
        reason: String,
    },

    /// The repository holds the source of the fix, and a commit to this branch comes next.
    CommitBegins(Branch),
    /// The pull request holds the fix, whether it is new or was updated. `remark` is a sentence for its reviewer.
    PullRequestOpened {
        number: u64,
        url: String,
        remark: Option<String>,
    },
    /// The repository holds other text than the fix may replace.
    PullRequestRefused {
        reason: String,
        advice: &'static str,
    },
    PullRequestSeen {
        status: PullRequestStatus,
        look_at: Timestamp,
    },
    /// The repository, or after the merge SAP, could not be asked.
    PullRequestUnseen {
        reason: String,
        look_at: Timestamp,
    },

    /// These repeats were looked at, and these keys among them are new.
    Reviewed {
        repeats: Vec<Occurrence>,
        new_keys: Vec<MissingData>,
        delay: Option<Delay>,
    },
    Reopened {
        dump: Occurrence,
        reason: &'static str,
        /// Whether somebody has edited the objects since the case's fix went in.
        is_edited: bool,
    },
}

#[derive(Debug, thiserror::Error)]
#[error("case {id} is {state}, which does not allow this. Nothing was changed")]
pub struct IllegalMove {
    id: String,
    state: State,
}

/// Whoever changed the source is probably still at it.
const DELAY_WHEN_STALE: SignedDuration = SignedDuration::from_secs(30);
/// A pull request is still followed then, and that may be what failed.
const DELAY_WHEN_SET_ASIDE: SignedDuration = SignedDuration::from_hours(24);

impl Case {
    /// Moves the case on. An event that does not fit its state changes nothing.
    pub fn on(&mut self, event: Event, now: Timestamp) -> Result<(), IllegalMove> {
        let Some(state) = self.state_after(&event, now) else {
            return Err(IllegalMove { id: self.id.clone(), state: self.state });
        };
        let words = self.words_for(&event, state);
        self.audit.extend(self.audit_entry_for(&event, state));
        if state != self.state || matches!(event, Event::Instructed { .. }) {
            self.instruction_token = Secret::random();
        }
        if matches!(words, Words::Quiet(_) | Words::Pushed(_)) {
            self.is_move_refused = matches!(
                event,
                Event::NotOffered { .. }
                    | Event::ForeignWork { .. }
                    | Event::RequestLost { .. }
                    | Event::PullRequestRefused { .. }
            );
        }
        self.keep(event, state, now);
        if matches!(state, Expired | Failed) && state != self.state {
            // Only a dump after this moment asks for another try.
            self.repeats.clear();
        }
        self.state = state;
        self.announce(words);
        Ok(())
    }

    /// Every legal move.
    pub(crate) fn state_after(&self, event: &Event, now: Timestamp) -> Option<State> {
        let aim = self.aim();
        let is_fixing = aim == Some(&Aim::Fix);
        let touched = self.is_touched();
        let is_open = self.open_question(now).is_some();
        let has_test = self.proposal.as_ref().is_some_and(|proposal| proposal.verification != Verification::Reclick);
        let is_written = self.proposal.as_ref().is_none_or(Proposal::is_written);
        Some(match (self.state, event) {
            (Queued | Analyzing, Event::AnalysisStarted) => Analyzing,
            (Analyzing, Event::Diagnosed { .. }) => Diagnosed,
            (Analyzing, Event::Proposed { .. }) => AwaitingApproval,
            (Analyzing, Event::Blocked { .. }) => Queued,
            (Analyzing, Event::GaveUp { .. }) => Failed,

            (AwaitingApproval, Event::Decided { decision: Decision::Approve, .. }) if is_open => Applying,
            (AwaitingApproval, Event::Decided { decision: Decision::Reject, .. }) if is_open => Rejected,
            (AwaitingApproval, Event::SentBack { .. }) if is_open => Queued,
            (AwaitingApproval, Event::Reminded) if is_open => AwaitingApproval,
            (AwaitingApproval, Event::TimedOut) if !is_open => Expired,
            (Expired, Event::Offered { .. }) if self.is_offer_asked => AwaitingApproval,
            (Expired, Event::NotOffered { .. }) if self.is_offer_asked => Expired,

            (Applying, Event::TimedOut) if self.approval_has_lapsed(now) => Expired,
            (Applying, Event::Resumed { .. }) if self.is_unwritten() => Applying,

            (Applying, event) if self.is_opening_pull_request() => match event {
                Event::CommitBegins(_) if !self.approval_has_lapsed(now) => Applying,
                Event::PullRequestOpened { .. } if touched => PullRequestOpen,
                Event::PullRequestRefused { .. } | Event::GaveUp { .. } | Event::SetAside { .. } => Failed,
                Event::ForeignWork { .. } if !touched => Stale,
                Event::Postponed { .. } | Event::LinksRenewed => Applying,
                _ => return None,
            },
            (_, Event::PullRequestSeen { status, .. }) => self.state_with_pull_request(*status)?,
            (state, Event::PullRequestUnseen { .. }) => self.followed_pull_request().map(|_| state)?,
            (PullRequestMerged, Event::Verified { .. }) if has_test => Fixed,
            (PullRequestMerged, Event::Verified { .. }) => AwaitingReclick,
            (PullRequestMerged, Event::FailedInPlace { .. }) => Failed,
            (AwaitingReclick, Event::Decided { decision: Decision::Broken, .. }) if is_open && !is_written => Failed,

            (Applying, Event::WriteBegins { .. }) if !self.approval_has_lapsed(now) => Applying,
            (Applying, Event::GaveUp { .. }) if is_fixing && !touched => Failed,
            (Applying, Event::Activated) if is_fixing && touched => Applying,
            (Applying, Event::Verified { .. }) if is_fixing && touched && has_test => Fixed,
            (Applying, Event::Verified { .. }) if is_fixing && touched => AwaitingReclick,
            (Applying, Event::FailedInPlace { .. }) if is_fixing && touched => Applying,
            (Applying, Event::OriginalBack) if !is_fixing => Restored,
            (Applying, Event::RestoreRefused { .. }) if !is_fixing => RecoveryRequired,
            (Applying, Event::ForeignWork { beside_ours, .. }) => match aim {
                Some(Aim::Fix) if !touched || !beside_ours => Stale,
                Some(&Aim::Undo(before)) if !touched => before,
                _ => RecoveryRequired,
            },

            (Applying, Event::RequestLost { .. }) => match aim {
                Some(Aim::Fix) if !touched => Stale,
                Some(&Aim::Undo(before)) if !touched => before,
                _ => RecoveryRequired,
            },

            (AwaitingReclick, Event::Decided { decision: Decision::Works, .. }) if is_open => Fixed,
            (AwaitingReclick, Event::Decided { decision: Decision::Broken, .. }) if is_open => Applying,
            (AwaitingReclick, Event::TimedOut) if !is_open => Unconfirmed,

            (Applying, Event::SetAside { .. }) if !self.is_unwritten() => RecoveryRequired,
            (Queued | Analyzing | Applying, Event::SetAside { .. }) => Failed,
            (state, Event::SetAside { .. }) if state.is_closed() => state,
            (Queued, Event::Unreadable) if self.questions.is_empty() => RecoveryRequired,
            (state, Event::LinksRenewed) => state,
            (_, Event::Instructed { instruction, .. }) => self.state_when_told(*instruction)?,
            (state, Event::Postponed { .. }) if state.is_busy() || state.is_closed() => state,
            (state, Event::Reviewed { .. }) if state.is_closed() => state,
            (state, Event::Reopened { .. }) if state.is_closed() && !self.is_muted => Queued,
            _ => return None,
        })
    }

    /// Keeps what the event brings. The case is still in the state before it.
    fn keep(&mut self, event: Event, next: State, now: Timestamp) {
        let is_midway = matches!(
            event,
            Event::AnalysisStarted | Event::WriteBegins { .. } | Event::CommitBegins(_) | Event::Activated
        );
        let is_look = matches!(event, Event::PullRequestSeen { .. } | Event::PullRequestUnseen { .. });
        if !is_midway && !is_look && !matches!(event, Event::LinksRenewed) {
            self.delay = (next == Stale).then(|| Delay::until(now + DELAY_WHEN_STALE));
        }
        self.is_done &= next == self.state;
        match event {
            Event::AnalysisStarted => self.waits_for = None,
            Event::Diagnosed { diagnosis, fix, settled_at, .. } => {
                (self.diagnosis, self.proposal) = (Some(diagnosis), fix);
                self.settled_at = self.settled_at.max(settled_at);
            }
            Event::Proposed { diagnosis, proposal, time } => {
                self.questions.push(Question::new(QuestionKind::Approval, proposal.binding(), now, time));
                (self.diagnosis, self.proposal) = (Some(diagnosis), Some(proposal));
            }
            Event::Blocked { object, .. } => self.waits_for = Some(object),
            Event::Decided { decision, .. } => {
                self.question().answer = Some(decision);
                match decision {
                    Decision::Approve if self.proposal.as_ref().is_some_and(Proposal::is_written) => {
                        self.aim_at(Aim::Fix)
                    }
                    Decision::Approve => self.aim_at(Aim::PullRequest),
                    Decision::Broken if next == Failed => self.remember_fix(),
                    Decision::Broken => self.aim_at(Aim::Restore("It was still broken with the fix.".into())),
                    Decision::Reject | Decision::Works => {}
                }
            }
            Event::SentBack { note, .. } => {
                self.question().answer = Some(Decision::Reject);
                self.start_over(Some(note).filter(|note| !note.is_empty()), now);
            }
            Event::Instructed { instruction, note, .. } => self.keep_instruction(instruction, note, now),
            Event::Offered { time } => {
                let binding = self.proposal.as_ref().expect("an expired case has a proposal").binding();
                self.questions.push(Question::new(QuestionKind::Approval, binding, now, time));
                (self.is_offer_asked, self.journal) = (false, None);
            }
            Event::NotOffered { .. } => self.is_offer_asked = false,
            Event::Reminded => self.question().remind_at = None,
            Event::Postponed { delay, .. } => self.delay = Some(delay),
            Event::WriteBegins { passed_before } => {
                self.journal().touched = true;
                self.journal()
                    .entries
                    .iter_mut()
                    .zip(passed_before)
                    .for_each(|(entry, tests)| entry.passed_before = tests);
            }
            Event::Activated => self.journal().activated = true,
            Event::Verified { at, reclick_time } => {
                self.notes.clear();
                // The feed's times can run ahead of SAP's own clock.
                self.settled_at = at.max(Some(self.last_seen));
                if let (AwaitingReclick, Some(proposal)) = (next, &self.proposal) {
                    self.questions.push(Question::new(QuestionKind::Reclick, proposal.binding(), now, reclick_time));
                }
            }
            Event::FailedInPlace { .. } if next == Failed => self.remember_fix(),
            Event::FailedInPlace { reason } => self.aim_at(Aim::Restore(reason)),
            Event::CommitBegins(branch) => (self.branch, self.journal().touched) = (Some(branch), true),
            Event::PullRequestOpened { number, url, .. } => self.keep_opened(number, url, now),
            Event::PullRequestSeen { status, look_at } => self.keep_look(Some(status), look_at, now),
            Event::PullRequestUnseen { look_at, .. } => self.keep_look(None, look_at, now),
            Event::ForeignWork { found, .. } => {
                self.journal().entries.iter_mut().zip(found).for_each(|(entry, saved)| entry.found = Some(saved));
            }
            Event::Reviewed { repeats, new_keys, delay } => {
                self.repeats.retain(|repeat| !repeats.contains(repeat));
                self.diagnosis.iter_mut().for_each(|diagnosis| diagnosis.missing.extend(new_keys.clone()));
                self.delay = delay;
            }
            Event::Reopened { dump, .. } => {
                self.notes.clear();
                self.reopen(dump);
            }
            Event::SetAside { .. } => {
                (self.repeats, self.is_offer_asked) = (Vec::new(), false);
                self.pull_request.iter_mut().for_each(|pull| pull.look_at = now + DELAY_WHEN_SET_ASIDE);
            }
            Event::Resumed { after } => self.question().expires += after,
            Event::LinksRenewed => {
                let tokens = self.questions.iter_mut().map(|question| &mut question.token);
                tokens.chain([&mut self.key, &mut self.instruction_token]).for_each(|old| *old = Secret::random());
            }
            Event::TimedOut
            | Event::Unreadable
            | Event::GaveUp { .. }
            | Event::OriginalBack
            | Event::PullRequestRefused { .. }
            | Event::RestoreRefused { .. }
            | Event::RequestLost { .. } => {}
        }
    }

    pub(crate) fn reopen(&mut self, dump: Occurrence) {
        if self.state.keeps_fix() || self.state == PullRequestMerged {
            self.remember_fix();
        }
        self.repeats.retain(|repeat| *repeat != dump);
        (self.dump, self.diagnosis, self.proposal, self.journal) = (dump, None, None, None);
        (self.is_muted, self.is_offer_asked) = (false, false);
    }

    pub(crate) fn remember_fix(&mut self) {
        let diagnosis = self.diagnosis.clone();
        self.earlier_fixes.extend(self.proposal.clone().map(|proposal| EarlierFix { proposal, diagnosis }));
    }

    fn question(&mut self) -> &mut Question {
        self.questions.last_mut().expect("a question was asked")
    }

    fn journal(&mut self) -> &mut Journal {
        self.journal.as_mut().expect("an applying case has a journal")
    }
}
