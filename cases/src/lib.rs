//! A case: all dumps with the same error at the same place, and what became of them.
//!
//! Nothing here does any I/O. A case changes only through [`Case::on`], and the store saves the result together with
//! its timeline entries, pushes and audit entries in one transaction.

mod deed;
mod diagnosis;
mod instruction;
mod life;
mod news;
mod proposal;
mod question;
pub mod samples;
mod secret;
mod state;
#[cfg(test)]
mod tests;
pub mod text;

use abap::dump::Dump;
use abap::{Object, Sources};
use adt::DumpId;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use deed::{Actor, Deed};
pub use diagnosis::{Diagnosis, MissingData, SourceRead, Verdict};
pub use instruction::Note;
pub use life::{Event, IllegalMove};
pub use news::{News, Push};
pub use proposal::{Approved, Observed, Proposal, TestResult};
pub use question::{Ask, Question, Reply, Voice};
pub use secret::Secret;
pub use state::{Standing, State, Step};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Case {
    pub id: String,
    /// Opens the case's page, and nothing else.
    pub key: Secret,
    /// Lets the page give one instruction to the case as it stands. Each move brings a new one.
    pub instruction_token: Secret,
    /// Where it dumped.
    pub system: String,
    /// What all its dumps have in common.
    pub signature: String,
    /// The first dump as the feed summarised it, without variables.
    pub brief: Dump,
    pub count: u64,
    pub last_seen: Timestamp,
    /// The dump that is or was analyzed.
    pub dump: Sighting,
    /// The latest dumps since then that nobody has looked at.
    pub repeats: Vec<Sighting>,
    /// On SAP's clock. Dumps up to then ran older code, and say nothing about today's.
    pub settled_at: Option<Timestamp>,

    pub state: State,
    /// What happened last, whether SAP was changed, and what to do next.
    pub message: String,
    pub rest: Option<Rest>,
    /// Another case holds this system's object, and this one has a fix for it too.
    pub waits_for: Option<(String, Object)>,
    /// Its dumps are only counted.
    pub is_muted: bool,
    /// Its expired proposal is to be offered again.
    pub is_offer_asked: bool,
    /// What people wrote for the engine since the last fix, oldest first.
    pub notes: Vec<Note>,

    pub diagnosis: Option<Diagnosis>,
    pub proposal: Option<Proposal>,
    /// Oldest first. Closed ones are kept, so that a late tap gets an honest answer.
    pub questions: Vec<Question>,
    pub journal: Option<Journal>,
    /// Fixes that were in SAP when the case was reopened, each with the source it replaced.
    pub earlier_fixes: Vec<Proposal>,

    #[serde(skip)]
    pub news: Vec<News>,
    #[serde(skip)]
    pub deeds: Vec<Deed>,
}

/// One dump in the feed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub id: DumpId,
    /// On SAP's clock.
    pub at: Timestamp,
}

/// A pause before the case's next step.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Rest {
    pub until: Timestamp,
    /// How often in a row the step was tried.
    pub tries: u32,
    /// How many of those ended in an error that does not pass by itself.
    pub faults: u32,
}

/// How far the writing has got. The proposal holds each include's original and intended text.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Journal {
    pub aim: Aim,
    /// Set before the first write towards the aim. From then on SAP may hold either text.
    pub touched: bool,
    /// The fix is active, and its tests are running.
    pub activated: bool,
    /// The tests that passed in place just before the fix was written.
    pub passed_before: Vec<String>,
    /// What SAP had saved when somebody else's work was found.
    pub found: Option<Sources>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    Fix,
    /// Put the original back, for this reason.
    Restore(String),
    /// Put the original back on request, or return to this state if the object has moved on.
    Undo(State),
}

/// Enough to notice a new key among a burst of dumps, and few enough to keep a storm cheap.
const MOST_REPEATS: usize = 20;

impl Case {
    pub fn open(system: &str, signature: &str, brief: Dump, first: Sighting) -> Self {
        let mut case = Self {
            id: Self::new_id(),
            key: Secret::random(),
            instruction_token: Secret::random(),
            system: system.to_owned(),
            signature: signature.to_owned(),
            brief,
            count: 1,
            last_seen: first.at,
            dump: first,
            repeats: Vec::new(),
            settled_at: None,
            state: State::Queued,
            message: String::new(),
            rest: None,
            waits_for: None,
            is_muted: false,
            is_offer_asked: false,
            notes: Vec::new(),
            diagnosis: None,
            proposal: None,
            questions: Vec::new(),
            journal: None,
            earlier_fixes: Vec::new(),
            news: Vec::new(),
            deeds: Vec::new(),
        };
        case.tell(format!("Noticed {}.", case.title()));
        case
    }

    /// Short enough to type, and to fit into the name of a test class.
    pub fn new_id() -> String {
        Secret::random().reveal()[..8].to_owned()
    }

    /// Counts one more dump. Whether it is news is decided later, by [`Step::Review`].
    pub fn count_repeat(&mut self, dump: Sighting) {
        self.count += 1;
        if self.state == State::Stale {
            self.rest = None;
        }
        self.last_seen = self.last_seen.max(dump.at);
        let place = self.repeats.partition_point(|repeat| repeat.at <= dump.at);
        self.repeats.insert(place, dump);
        if self.repeats.len() > MOST_REPEATS {
            self.repeats.remove(0);
        }
    }

    pub fn runtime_error(&self) -> &str {
        self.brief.runtime_error.as_deref().unwrap_or("An unnamed runtime error")
    }

    pub fn title(&self) -> String {
        format!("{} in {}", self.runtime_error(), self.brief.place())
    }

    /// An earlier fix has left its test class in the target, so each one gets a name of its own.
    pub fn test_class(&self) -> String {
        test_class(&self.id, self.earlier_fixes.len())
    }

    /// The object that no other case may propose a fix for right now, with its system.
    pub fn held_object(&self) -> Option<(&str, &Object)> {
        let proposal = self.proposal.as_ref().filter(|_| self.state.holds_object())?;
        Some((&proposal.system, &proposal.target))
    }
}

pub fn test_class(case_id: &str, earlier_fixes: usize) -> String {
    let name = format!("LTC_DUMP_{}", case_id.to_uppercase());
    if earlier_fixes == 0 { name } else { format!("{name}_{}", earlier_fixes + 1) }
}
