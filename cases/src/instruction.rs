//! What a person can ask of a case without having been asked.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::State::{self, *};
use crate::{Actor, Aim, Case, EarlierFix, Event, IllegalMove, Proposal, Reply};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Instruction {
    Undo,
    /// Leave the objects as they are, after sorting them out by hand.
    Keep,
    /// Offer the expired proposal again.
    Offer,
    /// Analyze the dump again.
    Retry,
    /// It was dealt with by hand, such as by adding the missing row.
    Done,
    Mute,
    Unmute,
}

/// What a person wrote for the engine's next try.
#[derive(Debug, Clone)]
pub struct Note {
    pub text: String,
    /// The diff of the fix that it is about.
    pub rejected: Option<String>,
}

impl Instruction {
    pub const ALL: [Self; 7] = [Self::Offer, Self::Done, Self::Retry, Self::Undo, Self::Keep, Self::Unmute, Self::Mute];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Undo => "undo",
            Self::Keep => "keep",
            Self::Offer => "offer",
            Self::Retry => "retry",
            Self::Done => "done",
            Self::Mute => "mute",
            Self::Unmute => "unmute",
        }
    }
}

impl Note {
    /// The engine starts afresh, so it has to be told what the note refers to.
    pub fn for_engine(&self) -> String {
        match &self.rejected {
            Some(diff) => format!("{}\n\nThe fix that was turned down:\n{diff}", self.text),
            None => self.text.clone(),
        }
    }
}

impl Case {
    /// Follows an instruction, unless the case already is where that would lead.
    pub fn instruct(
        &mut self,
        instruction: Instruction,
        note: Option<&str>,
        by: Actor,
        now: Timestamp,
    ) -> Result<Reply, IllegalMove> {
        self.time_out_if_due(now);
        let is_followed = match instruction {
            Instruction::Undo => {
                self.is_restoring()
                    && (self.state == Applying || (self.state == Restored && self.earlier_fixes.is_empty()))
            }
            Instruction::Done => self.is_done,
            Instruction::Offer => self.is_offer_asked || self.state == AwaitingApproval,
            Instruction::Retry => note.is_none() && matches!(self.state, Queued | Analyzing),
            Instruction::Mute => self.is_muted,
            Instruction::Unmute => !self.is_muted,
            Instruction::Keep => false,
        };
        if is_followed {
            return Ok(Reply::Repeated);
        }
        self.on(Event::Instructed { instruction, note: note.map(str::to_owned), by }, now).map(|()| Reply::Counted)
    }

    /// Where the instruction leads, if the case takes it now.
    pub fn state_when_told(&self, instruction: Instruction) -> Option<State> {
        Some(match (self.state, instruction) {
            (Fixed | Unconfirmed | AwaitingReclick | RecoveryRequired, Instruction::Undo) => {
                self.proposal.as_ref().filter(|fix| fix.is_written()).map(|_| Applying)?
            }
            (state, Instruction::Undo) if !matches!(state, Applying | PullRequestMerged) => {
                self.earlier_fixes.last().filter(|fix| fix.proposal.is_written()).map(|_| Applying)?
            }
            // A case that could not be read has no proposal, and no dump to analyze until the next one.
            (RecoveryRequired, Instruction::Keep) if self.proposal.is_none() => Failed,
            (RecoveryRequired, Instruction::Keep) => Stale,
            (state, Instruction::Done) if self.is_left_to_a_person() => state,
            (Expired, Instruction::Offer) if !self.is_offer_asked => Expired,
            (state, Instruction::Retry) if state.is_closed() && !state.keeps_fix() && state != PullRequestMerged => {
                Queued
            }
            (Queued, Instruction::Mute) => Diagnosed,
            (AwaitingApproval, Instruction::Mute) => Rejected,
            (state, Instruction::Mute) if state.is_closed() && !self.is_muted => state,
            (Diagnosed, Instruction::Unmute) if self.is_muted && self.diagnosis.is_none() => Queued,
            (Rejected, Instruction::Unmute) if self.is_closed_by_mute() => Expired,
            (state, Instruction::Unmute) if self.is_muted => state,
            _ => return None,
        })
    }

    /// Whether a person has sent this very fix back before.
    pub fn has_turned_down(&self, proposal: &Proposal) -> bool {
        let diff = Some(proposal.change.diff());
        self.notes.iter().any(|note| note.rejected == diff)
    }

    pub(crate) fn keep_instruction(&mut self, instruction: Instruction, note: Option<String>, now: Timestamp) {
        self.is_offer_asked = match instruction {
            Instruction::Unmute => self.is_closed_by_mute(),
            other => other == Instruction::Offer,
        };
        match instruction {
            Instruction::Undo if self.state.keeps_fix() || matches!(self.state, AwaitingReclick | RecoveryRequired) => {
                self.aim_at(Aim::Undo(self.state));
            }
            // Whatever was drafted since rests on the fix that now comes out.
            Instruction::Undo => {
                let EarlierFix { proposal, diagnosis } = self.earlier_fixes.pop().expect("there is a fix to undo");
                (self.proposal, self.diagnosis, self.waits_for) = (Some(proposal), diagnosis, None);
                self.aim_at(Aim::Undo(Unconfirmed));
            }
            Instruction::Keep => self.remember_fix(),
            Instruction::Retry => {
                self.notes.clear();
                self.start_over(note, now);
            }
            Instruction::Done => (self.is_done, self.repeats) = (true, Vec::new()),
            Instruction::Mute => (self.is_muted, self.waits_for) = (true, None),
            Instruction::Offer | Instruction::Unmute => self.is_muted = false,
        }
    }

    /// Makes the case ready for another analysis of its latest dump, with a whole budget.
    pub(crate) fn start_over(&mut self, note: Option<String>, now: Timestamp) {
        let rejected = self.proposal.as_ref().map(|proposal| proposal.change.diff());
        self.notes.extend(note.map(|text| Note { text, rejected }));
        self.budget_since = Some(now);
        self.reopen(self.latest_dump());
    }

    /// Whether a mute, and no rejection, has ended the proposal.
    fn is_closed_by_mute(&self) -> bool {
        self.is_muted && self.state == Rejected && self.questions.last().is_some_and(|asked| asked.answer.is_none())
    }
}
