//! How far the writing has got. The proposal holds each include's original and intended text.

use abap::Sources;

use crate::{Case, ChangedObject, State};

#[derive(Debug, Clone)]
pub struct Journal {
    pub aim: Aim,
    /// Set before the first write towards the aim. From then on each object may hold either text.
    pub touched: bool,
    /// The fix is active, and its tests are running.
    pub activated: bool,
    /// One for each object, in the order of the change.
    pub entries: Vec<JournalEntry>,
}

#[derive(Debug, Clone, Default)]
pub struct JournalEntry {
    /// The object's tests that passed in place just before the fix was written.
    pub passed_before: Vec<String>,
    /// What SAP had saved when somebody else's work was found in the change.
    pub found: Option<Sources>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Aim {
    Fix,
    /// Send the fix to the repository, and write nothing in SAP.
    PullRequest,
    /// Put the original back, for this reason.
    Restore(String),
    /// Put the original back on request, or return to this state if an object has moved on.
    Undo(State),
}

impl Case {
    /// What a person must sort out: each object with what SAP had saved when the watcher stopped writing.
    pub fn left_to_sort_out(&self) -> Vec<(&ChangedObject, &Sources)> {
        let stuck = self.proposal.as_ref().zip(self.journal.as_ref()).filter(|_| self.state == State::RecoveryRequired);
        let entries = stuck.into_iter().flat_map(|(fix, journal)| fix.change.parts().iter().zip(&journal.entries));
        entries.filter_map(|(part, entry)| Some((part, entry.found.as_ref()?))).collect()
    }

    pub(crate) fn aim(&self) -> Option<&Aim> {
        self.journal.as_ref().map(|journal| &journal.aim)
    }

    pub(crate) fn is_touched(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| journal.touched)
    }

    /// Whether the latest write aims at the original, and not at the fix.
    pub fn is_restoring(&self) -> bool {
        matches!(self.aim(), Some(Aim::Restore(_) | Aim::Undo(_)))
    }

    /// Whether the fix is approved, and none of it is written yet.
    pub fn is_unwritten(&self) -> bool {
        self.state == State::Applying && matches!(self.aim(), Some(Aim::Fix | Aim::PullRequest)) && !self.is_touched()
    }

    pub(crate) fn aim_at(&mut self, aim: Aim) {
        let entries = self.proposal.iter().flat_map(|fix| fix.change.objects()).map(|_| JournalEntry::default());
        self.journal = Some(Journal { aim, touched: false, activated: false, entries: entries.collect() });
    }
}
