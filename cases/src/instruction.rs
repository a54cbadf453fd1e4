//! What a person can ask of a case without having been asked: undo, keep, offer again, analyze again, and mute.

use jiff::Timestamp;
use proposal_web::Instruction;
use serde::{Deserialize, Serialize};

use super::State::{self, *};
use super::{Actor, Aim, Case, Event, IllegalMove, Proposal, Reply};

/// What a person wrote for the engine's next try.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Note {
    pub text: String,
    /// The diff of the fix that it is about.
    pub rejected: Option<String>,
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
        let is_done = match instruction {
            Instruction::Undo => self.is_restoring() && matches!(self.state, Applying | Restored),
            Instruction::Offer => self.is_offer_asked || self.state == AwaitingApproval,
            Instruction::Retry => note.is_none() && matches!(self.state, Queued | Analyzing),
            Instruction::Mute => self.is_muted,
            Instruction::Unmute => !self.is_muted,
            Instruction::Keep => false,
        };
        if is_done {
            return Ok(Reply::Repeated);
        }
        self.on(Event::Instructed { instruction, note: note.map(str::to_owned), by }, now).map(|()| Reply::Counted)
    }

    /// Where the instruction leads, if the case takes it now.
    pub fn state_when_told(&self, instruction: Instruction) -> Option<State> {
        Some(match (self.state, instruction) {
            (Fixed | Unconfirmed | AwaitingReclick | RecoveryRequired, Instruction::Undo) => Applying,
            (RecoveryRequired, Instruction::Keep) => Stale,
            (Expired, Instruction::Offer) if !self.is_offer_asked => Expired,
            (state, Instruction::Retry) if state.is_closed() && !state.keeps_fix() => Queued,
            (Queued, Instruction::Mute) => Diagnosed,
            (AwaitingApproval, Instruction::Mute) => Rejected,
            (state, Instruction::Mute) if state.is_closed() && !self.is_muted => state,
            (state, Instruction::Unmute) if self.is_muted => state,
            _ => return None,
        })
    }

    /// Whether a person has sent this very fix back before.
    pub fn has_turned_down(&self, proposal: &Proposal) -> bool {
        let diff = Some(proposal.diff());
        self.notes.iter().any(|note| note.rejected == diff)
    }

    pub(super) fn keep_instruction(&mut self, instruction: Instruction, note: Option<String>) {
        self.is_offer_asked = instruction == Instruction::Offer;
        match instruction {
            Instruction::Undo => self.aim_at(Aim::Undo(self.state)),
            Instruction::Keep => self.earlier_fixes.extend(self.proposal.clone()),
            Instruction::Retry => self.start_over(note),
            Instruction::Mute => (self.is_muted, self.waits_for) = (true, None),
            Instruction::Offer | Instruction::Unmute => self.is_muted = false,
        }
    }

    /// Makes the case ready for another analysis, of its latest dump.
    pub(super) fn start_over(&mut self, note: Option<String>) {
        let rejected = self.proposal.as_ref().map(Proposal::diff);
        self.notes.extend(note.map(|text| Note { text, rejected }));
        self.reopen(self.repeats.last().unwrap_or(&self.dump).clone());
    }
}
