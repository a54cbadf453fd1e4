//! Who did what, for the audit record.

use std::fmt;

use abap::SourceHash;
use serde::{Deserialize, Serialize};

use crate::{Case, Decision, Event, Instruction, State};

/// One entry of the audit record. It holds hashes and names, and no source, token or value from a dump.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AuditEntry {
    /// Such as `approve`, `write_fix`, or the state in which a write ended.
    pub action: String,
    pub by: String,
    pub case: Option<String>,
    pub system: Option<String>,
    pub object: Option<String>,
    /// The written text, by its abapGit name.
    pub file: Option<String>,
    pub transport: Option<String>,
    pub binding: Option<SourceHash>,
    pub before: Option<SourceHash>,
    pub after: Option<SourceHash>,
    pub detail: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Actor {
    /// Somebody who has the case's link or push.
    LinkHolder,
    /// A named approver, who gave a code.
    Approver(String),
    /// An account on this host that can open the state folder.
    Account(String),
    Watcher,
}

impl AuditEntry {
    pub fn new(action: &str, by: &Actor) -> Self {
        Self { action: action.to_owned(), by: by.to_string(), ..Self::default() }
    }

    pub fn about(self, detail: &str) -> Self {
        Self { detail: Some(detail.to_owned()), ..self }
    }
}

impl Actor {
    /// Fits after "Approved".
    pub(crate) fn phrase(&self) -> String {
        match self {
            Self::LinkHolder => "by a tap".into(),
            Self::Approver(name) => format!("by {name}"),
            Self::Account(_) => "by command".into(),
            Self::Watcher => "by the watcher".into(),
        }
    }
}

impl fmt::Display for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LinkHolder => f.write_str("holder of the link"),
            Self::Approver(name) => write!(f, "approver {name}"),
            Self::Account(account) => write!(f, "account {account}"),
            Self::Watcher => f.write_str("watcher"),
        }
    }
}

impl Case {
    /// What the record says about a person's move or the end of a write. The case is still in the state before it.
    pub(crate) fn audit_entry_for(&self, event: &Event, next: State) -> Option<AuditEntry> {
        let (action, by, note) = match event {
            Event::Decided { decision, by } => (decision.as_str(), by, None),
            Event::SentBack { note, by } => (Decision::Reject.as_str(), by, Some(note)),
            Event::Instructed { instruction: Instruction::Mute, by: Actor::Watcher, .. } => return None,
            Event::Instructed { instruction, by, note } => (instruction.as_str(), by, note.as_ref()),
            Event::Verified { .. } => ("verified", &Actor::Watcher, None),
            Event::PullRequestOpened { url, .. } => (next.as_str(), &Actor::Watcher, Some(url)),
            Event::PullRequestSeen { status, .. } => {
                let changed = self.pull_request.as_ref().filter(|pull| pull.status != *status)?;
                (status.state().as_str(), &Actor::Watcher, Some(&changed.url))
            }
            _ if self.state == State::Applying && next != State::Applying => (next.as_str(), &Actor::Watcher, None),
            _ => return None,
        };
        let proposal = match event {
            Event::PullRequestSeen { .. } => self.pull_request.as_ref().map(|pull| &pull.proposal),
            _ => self.proposal.as_ref(),
        };
        Some(AuditEntry {
            case: Some(self.id.clone()),
            system: Some(proposal.map_or(&self.system, |proposal| &proposal.system).clone()),
            object: proposal.map(|proposal| proposal.change.to_string()),
            transport: proposal.and_then(|proposal| proposal.request()).map(str::to_owned),
            binding: proposal.map(|proposal| proposal.binding()),
            detail: note.cloned(),
            ..AuditEntry::new(action, by)
        })
    }
}
