//! What a case knows.

use abap::Object;
use abap::dump::Dump;
use jiff::Timestamp;

use crate::{AuditEntry, Branch, Diagnosis, Journal, News, Note, Proposal, PullRequest, Question, Secret, State};

#[derive(Debug, Clone)]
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
    pub summary: Dump,
    pub count: u64,
    pub last_seen: Timestamp,
    /// The dump that is or was analyzed.
    pub dump: Occurrence,
    /// The latest dumps since then that nobody has looked at.
    pub repeats: Vec<Occurrence>,
    /// On SAP's clock. Dumps up to then ran older code, and say nothing about today's.
    pub settled_at: Option<Timestamp>,

    pub state: State,
    /// What happened last, whether SAP was changed, and what to do next.
    pub message: String,
    /// The message says why a person's move could not be carried out.
    pub is_move_refused: bool,
    pub delay: Option<Delay>,
    /// Another case holds this system's object, and this one has a fix for it too.
    pub waits_for: Option<(String, Object)>,
    /// Its dumps are only counted.
    pub is_muted: bool,
    /// A person has dealt with it outside the watcher.
    pub is_done: bool,
    /// Its expired proposal is to be offered again.
    pub is_offer_asked: bool,
    /// What people wrote for the engine's current try, oldest first.
    pub notes: Vec<Note>,
    /// When a person last asked for another try. Only what was spent since then counts against the case's budget.
    pub budget_since: Option<Timestamp>,

    pub diagnosis: Option<Diagnosis>,
    pub proposal: Option<Proposal>,
    /// Oldest first. Closed ones are kept, so that a late tap gets an honest answer.
    pub questions: Vec<Question>,
    pub journal: Option<Journal>,
    /// Oldest first.
    pub earlier_fixes: Vec<EarlierFix>,
    /// The latest of each.
    pub branch: Option<Branch>,
    pub pull_request: Option<PullRequest>,

    /// These two have happened since the case was loaded, and are saved beside it.
    pub news: Vec<News>,
    pub audit: Vec<AuditEntry>,
}

/// One dump in the feed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Occurrence {
    pub id: String,
    /// On SAP's clock.
    pub at: Timestamp,
}

/// A pause before the case's next step.
#[derive(Debug, Clone, Copy)]
pub struct Delay {
    pub until: Timestamp,
    /// How often in a row the step was tried.
    pub tries: u32,
    /// How many of those ended in an error that does not pass by itself.
    pub faults: u32,
}

/// A fix that was in SAP when the case was reopened. One that the watcher wrote can still be undone.
#[derive(Debug, Clone)]
pub struct EarlierFix {
    pub proposal: Proposal,
    pub diagnosis: Option<Diagnosis>,
}

/// Enough to notice a new key among a burst of dumps, and few enough to keep a storm cheap.
const MOST_REPEATS: usize = 20;

impl Case {
    pub fn open(system: &str, signature: &str, summary: Dump, first: Occurrence) -> Self {
        let mut case = Self {
            id: Self::new_id(),
            key: Secret::random(),
            instruction_token: Secret::random(),
            system: system.to_owned(),
            signature: signature.to_owned(),
            summary,
            count: 1,
            last_seen: first.at,
            dump: first,
            repeats: Vec::new(),
            settled_at: None,
            state: State::Queued,
            message: String::new(),
            is_move_refused: false,
            delay: None,
            waits_for: None,
            is_muted: false,
            is_done: false,
            is_offer_asked: false,
            notes: Vec::new(),
            budget_since: None,
            diagnosis: None,
            proposal: None,
            questions: Vec::new(),
            journal: None,
            earlier_fixes: Vec::new(),
            branch: None,
            pull_request: None,
            news: Vec::new(),
            audit: Vec::new(),
        };
        case.tell(format!("Noticed {}.", case.title()));
        case
    }

    /// Short enough to type, and to fit into the name of a test class.
    pub fn new_id() -> String {
        Secret::random().reveal()[..8].to_owned()
    }

    /// Counts one more dump. Whether it is news is decided later, by [`crate::Step::Review`].
    pub fn count_repeat(&mut self, dump: Occurrence) {
        self.count += 1;
        if self.state == State::Stale {
            self.delay = None;
        }
        self.last_seen = self.last_seen.max(dump.at);
        let place = self.repeats.partition_point(|repeat| repeat.at <= dump.at);
        self.repeats.insert(place, dump);
        if self.repeats.len() > MOST_REPEATS {
            self.repeats.remove(0);
        }
    }

    pub fn latest_dump(&self) -> Occurrence {
        self.repeats.last().unwrap_or(&self.dump).clone()
    }

    pub fn runtime_error(&self) -> &str {
        self.summary.runtime_error.as_deref().unwrap_or("An unnamed runtime error")
    }

    pub fn title(&self) -> String {
        format!("{} in {}", self.runtime_error(), self.summary.place())
    }

    /// An earlier fix has left its test class in the target, so each one gets a name of its own.
    pub fn test_class(&self) -> String {
        test_class(&self.id, self.earlier_fixes.len())
    }

    /// The objects that no other case may propose a fix for right now, each with its system.
    pub fn held_objects(&self) -> impl Iterator<Item = (&str, &Object)> {
        // A merged fix is not taken out again, so its question keeps no other case waiting.
        let is_merged = |fix: &Proposal| self.state == State::AwaitingReclick && !fix.is_written();
        let held = self.proposal.iter().filter(move |fix| self.state.holds_objects() && !is_merged(fix));
        held.flat_map(|proposal| proposal.change.objects().map(|object| (proposal.system.as_str(), object)))
    }

    /// The fixes that the watcher wrote and SAP may hold, oldest first.
    pub fn applied_fixes(&self) -> impl Iterator<Item = &Proposal> {
        let current = self.proposal.iter().filter(|_| self.state.keeps_fix() || self.state == State::AwaitingReclick);
        self.earlier_fixes.iter().map(|fix| &fix.proposal).chain(current).filter(|fix| fix.is_written())
    }

    /// Whether nothing is lost if the case is removed: it has no fix to undo, no step to take and no mute to keep.
    pub fn may_be_forgotten(&self) -> bool {
        self.state.is_closed() && self.next_step().is_none() && !self.is_muted && self.applied_fixes().count() == 0
    }
}

impl Delay {
    pub fn until(until: Timestamp) -> Self {
        Self { until, tries: 0, faults: 0 }
    }
}

pub fn test_class(case_id: &str, earlier_fixes: usize) -> String {
    let name = format!("LTC_DUMP_{}", case_id.to_uppercase());
    if earlier_fixes == 0 { name } else { format!("{name}_{}", earlier_fixes + 1) }
}
