//! A case's life: every event, and the one function that says where it leads.

use abap::{Object, Sources};
use engines::Evidence;
use jiff::{SignedDuration, Timestamp};
use proposal_web::{Decision, Instruction};

use super::State::{self, *};
use super::{Actor, Aim, Ask, Case, Diagnosis, Journal, MissingData, Proposal, Question, Rest, Sighting};
use crate::Secret;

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
    /// There is a fix, but another case holds its target.
    Blocked {
        object: (String, Object),
        by: String,
    },
    Decided {
        decision: Decision,
        by: Actor,
    },
    /// Rejected, with a note for another try.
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
    /// The step could not be done now, and is tried again after the rest.
    Postponed {
        reason: String,
        rest: Rest,
    },
    GaveUp {
        reason: String,
    },

    /// The target is locked and unchanged, and the first write comes next.
    WriteBegins {
        passed_before: Vec<String>,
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
        found: Sources,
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

    /// These repeats were looked at, and these keys among them are new.
    Reviewed {
        repeats: Vec<Sighting>,
        new_keys: Vec<MissingData>,
        rest: Option<Rest>,
    },
    Reopened {
        dump: Sighting,
        reason: &'static str,
    },
}

#[derive(Debug, thiserror::Error)]
#[error("case {id} is {state}, which does not allow this. Nothing was changed. See `watcher show {id}`")]
pub struct IllegalMove {
    id: String,
    state: State,
}

/// Whoever changed the source is probably still at it.
const REST_WHEN_STALE: SignedDuration = SignedDuration::from_secs(30);

impl Case {
    /// Moves the case on. An event that does not fit its state changes nothing.
    pub fn on(&mut self, event: Event, now: Timestamp) -> Result<(), IllegalMove> {
        let Some(state) = self.state_after(&event, now) else {
            return Err(IllegalMove { id: self.id.clone(), state: self.state });
        };
        let words = self.words_for(&event, state);
        self.deeds.extend(self.deed_for(&event, state));
        if state != self.state || matches!(event, Event::Instructed { .. }) {
            self.instruction_token = Secret::random();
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
    fn state_after(&self, event: &Event, now: Timestamp) -> Option<State> {
        let aim = self.journal.as_ref().map(|journal| &journal.aim);
        let is_fixing = aim == Some(&Aim::Fix);
        let touched = self.journal.as_ref().is_some_and(|journal| journal.touched);
        let is_open = self.open_question(now).is_some();
        let has_test = self.proposal.as_ref().is_some_and(|proposal| proposal.evidence != Evidence::Checked);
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

            (_, Event::Instructed { instruction, .. }) => self.state_when_told(*instruction)?,
            (state, Event::Postponed { .. }) if state.is_busy() || state.is_closed() => state,
            (state, Event::Reviewed { .. }) if state.is_closed() => state,
            (state, Event::Reopened { .. }) if state.is_closed() && !self.is_muted => Queued,
            _ => return None,
        })
    }

    /// Keeps what the event brings. The case is still in the state before it.
    fn keep(&mut self, event: Event, next: State, now: Timestamp) {
        if !matches!(event, Event::AnalysisStarted | Event::WriteBegins { .. } | Event::Activated) {
            self.rest = (next == Stale).then(|| Rest { until: now + REST_WHEN_STALE, tries: 0, faults: 0 });
        }
        match event {
            Event::AnalysisStarted => self.waits_for = None,
            Event::Diagnosed { diagnosis, fix, settled_at, .. } => {
                (self.diagnosis, self.proposal) = (Some(diagnosis), fix);
                self.settled_at = self.settled_at.max(settled_at);
            }
            Event::Proposed { diagnosis, proposal, time } => {
                self.questions.push(Question::new(Ask::Approval, proposal.binding(), now, time));
                (self.diagnosis, self.proposal) = (Some(diagnosis), Some(proposal));
            }
            Event::Blocked { object, .. } => self.waits_for = Some(object),
            Event::Decided { decision, .. } => {
                self.questions.last_mut().expect("the question is open").answer = Some(decision);
                match decision {
                    Decision::Approve => self.aim_at(Aim::Fix),
                    Decision::Broken => self.aim_at(Aim::Restore("It was still broken with the fix.".into())),
                    Decision::Reject | Decision::Works => {}
                }
            }
            Event::SentBack { note, .. } => {
                self.questions.last_mut().expect("the question is open").answer = Some(Decision::Reject);
                self.start_over(Some(note));
            }
            Event::Instructed { instruction, note, .. } => self.keep_instruction(instruction, note),
            Event::Offered { time } => {
                let binding = self.proposal.as_ref().expect("an expired case has a proposal").binding();
                self.questions.push(Question::new(Ask::Approval, binding, now, time));
                (self.is_offer_asked, self.journal) = (false, None);
            }
            Event::NotOffered { .. } => self.is_offer_asked = false,
            Event::Reminded => self.questions.last_mut().expect("the question is open").remind_at = None,
            Event::Postponed { rest, .. } => self.rest = Some(rest),
            Event::WriteBegins { passed_before } => {
                let journal = self.journal.as_mut().expect("an applying case has a journal");
                (journal.touched, journal.passed_before) = (true, passed_before);
            }
            Event::Activated => self.journal.as_mut().expect("an applying case has a journal").activated = true,
            Event::Verified { at, reclick_time } => {
                self.notes.clear();
                // The feed's times can run ahead of SAP's own clock.
                self.settled_at = at.max(Some(self.last_seen));
                if let (AwaitingReclick, Some(proposal)) = (next, &self.proposal) {
                    self.questions.push(Question::new(Ask::Reclick, proposal.binding(), now, reclick_time));
                }
            }
            Event::FailedInPlace { reason } => self.aim_at(Aim::Restore(reason)),
            Event::ForeignWork { found, .. } => {
                self.journal.as_mut().expect("an applying case has a journal").found = Some(found);
            }
            Event::Reviewed { repeats, new_keys, rest } => {
                self.repeats.retain(|repeat| !repeats.contains(repeat));
                self.diagnosis.iter_mut().for_each(|diagnosis| diagnosis.missing.extend(new_keys.clone()));
                self.rest = rest;
            }
            Event::Reopened { dump, .. } => self.reopen(dump),
            Event::TimedOut
            | Event::GaveUp { .. }
            | Event::OriginalBack
            | Event::RestoreRefused { .. }
            | Event::RequestLost { .. } => {}
        }
    }

    pub(super) fn reopen(&mut self, dump: Sighting) {
        let proposal = self.proposal.take();
        self.earlier_fixes.extend(proposal.filter(|_| self.state.keeps_fix()));
        self.repeats.retain(|repeat| *repeat != dump);
        (self.dump, self.diagnosis, self.journal) = (dump, None, None);
        (self.is_muted, self.is_offer_asked) = (false, false);
    }

    pub(super) fn aim_at(&mut self, aim: Aim) {
        self.journal = Some(Journal { aim, touched: false, activated: false, passed_before: Vec::new(), found: None });
    }
}
