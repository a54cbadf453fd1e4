//! A fix that goes to the team's repository, and from there into SAP: what a case knows of it, and tells about it.

use abap::SourceHash;
use jiff::Timestamp;

use crate::news::Words;
use crate::{Aim, Case, Decision, Diagnosis, Event, Proposal, State, Verification};

#[derive(Debug, Clone)]
pub struct PullRequest {
    pub number: u64,
    pub url: String,
    pub branch: String,
    pub status: PullRequestStatus,
    /// What it holds. The case may have been analyzed again since.
    pub proposal: Proposal,
    pub diagnosis: Option<Diagnosis>,
    /// When it got its fix, or its status.
    pub since: Timestamp,
    pub look_at: Timestamp,
    /// How often in a row it could not be looked at.
    pub failed_looks: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PullRequestStatus {
    Open,
    /// Without a merge.
    Closed,
    Merged,
}

/// The case's branch in the repository. It is saved before each commit, so that a restart knows what is its own.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Branch {
    /// Counted from 1. A pull request that was closed or merged keeps its branch, and the next one gets a new one.
    pub number: u32,
    /// The latest commit of the target branch that this one holds.
    pub start: String,
    /// The commit of the target branch whose files were found to be the source of the fix.
    pub base: String,
    /// Each path with each text that the watcher has put there, or was about to.
    pub texts: Vec<(String, SourceHash)>,
}

/// A pull request that cannot be followed is pushed when this many looks in a row have failed.
const LOOKS_BEFORE_ALARM: u32 = 3;

impl Branch {
    pub fn name(&self, case_id: &str) -> String {
        let suffix = if self.number > 1 { format!("-{}", self.number) } else { String::new() };
        format!("dump-watcher/{case_id}{suffix}")
    }
}

impl PullRequestStatus {
    pub(crate) fn state(self) -> State {
        match self {
            Self::Open => State::PullRequestOpen,
            Self::Closed => State::PullRequestClosed,
            Self::Merged => State::PullRequestMerged,
        }
    }
}

impl Case {
    /// The one that another approval would update.
    pub fn open_pull_request(&self) -> Option<&PullRequest> {
        self.pull_request.as_ref().filter(|pull| pull.status == PullRequestStatus::Open)
    }

    /// Whether the approved fix is on its way to the repository.
    pub fn is_opening_pull_request(&self) -> bool {
        self.state == State::Applying && self.aim() == Some(&Aim::PullRequest)
    }

    /// The pull request that the watcher keeps looking at: an open one, or a merged one until SAP has its source.
    pub fn followed_pull_request(&self) -> Option<&PullRequest> {
        let is_idle = self.state.is_closed() && !self.state.keeps_fix() && !self.is_done;
        let is_pending = self.open_pull_request().is_some() || self.state == State::PullRequestMerged;
        self.pull_request.as_ref().filter(|_| is_idle && is_pending)
    }

    /// Where the case stands once its pull request was seen like this. What came of a later analysis stays in view,
    /// unless the pull request is merged.
    pub(crate) fn state_with_pull_request(&self, status: PullRequestStatus) -> Option<State> {
        match self.state {
            State::PullRequestMerged => (status == PullRequestStatus::Merged).then_some(self.state),
            State::PullRequestOpen | State::PullRequestClosed => Some(status.state()),
            _ if status == PullRequestStatus::Merged => self.followed_pull_request().map(|_| status.state()),
            state => self.followed_pull_request().map(|_| state),
        }
    }

    pub(crate) fn keep_opened(&mut self, number: u64, url: String, now: Timestamp) {
        let (branch, proposal) = self.branch.as_ref().zip(self.proposal.clone()).expect("a fix was committed");
        self.pull_request = Some(PullRequest {
            number,
            url,
            branch: branch.name(&self.id),
            status: PullRequestStatus::Open,
            proposal,
            diagnosis: self.diagnosis.clone(),
            since: now,
            look_at: now,
            failed_looks: 0,
        });
    }

    /// `status` is `None` if the look failed.
    pub(crate) fn keep_look(&mut self, status: Option<PullRequestStatus>, look_at: Timestamp, now: Timestamp) {
        let pull = self.pull_request.as_mut().expect("there is a pull request to look at");
        pull.look_at = look_at;
        pull.failed_looks = if status.is_some() { 0 } else { pull.failed_looks.saturating_add(1) };
        if let Some(status) = status.filter(|status| *status != pull.status) {
            (pull.status, pull.since) = (status, now);
            if status == PullRequestStatus::Merged {
                (self.proposal, self.diagnosis) = (Some(pull.proposal.clone()), pull.diagnosis.clone());
                (self.journal, self.is_offer_asked) = (None, false);
            }
        }
    }

    /// `None` for an event that is told as it is for a write. The case is still in the state before it.
    pub(crate) fn words_about_pull_request(&self, event: &Event, next: State) -> Option<Words> {
        use Words::{Pushed, Quiet};
        let pull = self.pull_request.as_ref();
        if let Event::PullRequestSeen { status, .. } = event {
            let pull = pull?;
            return Some(match pull.failed_looks {
                _ if *status != pull.status => Pushed(pull.in_words(*status)),
                LOOKS_BEFORE_ALARM.. => Quiet(pull.in_words(*status)),
                _ => Words::None,
            });
        }
        if let Event::PullRequestUnseen { reason, .. } = event {
            let PullRequest { url, failed_looks, proposal: Proposal { system, .. }, .. } = pull?;
            let text = format!(
                "Cannot follow {url}: {reason}. The watcher has changed nothing in {system}, and tries again by itself."
            );
            return Some(if failed_looks.saturating_add(1) == LOOKS_BEFORE_ALARM { Pushed(text) } else { Words::None });
        }
        let proposal = if let Event::Proposed { proposal, .. } = event { proposal } else { self.proposal.as_ref()? };
        let (Proposal { change: target, system, .. }, repository) = (proposal, proposal.repository.as_ref()?);
        let to_update = self.open_pull_request();
        let on_approval = match to_update {
            Some(pull) => format!("Approve updates pull request {}, and writes nothing in {system}.", pull.url),
            None => format!("Approve opens a pull request in {repository}, and writes nothing in {system}."),
        };
        let take_out = "The watcher does not write there, so revert the pull request or correct the fix. The next such \
                        dump starts a new try.";
        Some(match event {
            Event::Proposed { .. } => {
                Pushed(format!("A fix for {target} is ready, and {}. {on_approval}", proposal.evidence.in_words()))
            }
            Event::Offered { .. } => {
                Pushed(format!("The fix for {target} is offered again, over the same source. {on_approval}"))
            }
            Event::Decided { decision: Decision::Approve, by } => {
                Quiet(format!("Approved {}. Sending the fix for {target} to {repository}.", by.phrase()))
            }
            Event::Decided { decision: Decision::Broken, by } => {
                Pushed(format!("Reported {} as still broken. The fix stays in {system}. {take_out}", by.phrase()))
            }
            Event::Postponed { reason, delay } if self.is_opening_pull_request() => {
                let text =
                    format!("Held up: {reason}. Nothing was changed in {system}. The watcher tries again by itself.");
                if delay.tries == LOOKS_BEFORE_ALARM { Pushed(text) } else { Quiet(text) }
            }
            Event::TimedOut if self.state == State::Applying => Pushed(format!(
                "The approval ran out before the fix could be sent to {repository}. Nothing was changed there, or in \
                 {system}. The fix can be offered again, and the next such dump brings a new proposal."
            )),
            Event::TimedOut if self.state == State::AwaitingReclick => {
                Pushed(format!("Nobody said whether it works. The fix stays in {target}."))
            }
            Event::PullRequestOpened { url, remark, .. } => {
                let what = if to_update.is_some_and(|pull| pull.url == *url) { "Updated" } else { "Opened" };
                let remark = remark.as_ref().map(|remark| format!(" {remark}")).unwrap_or_default();
                Pushed(format!(
                    "{what} pull request {url} with the fix for {target}.{remark} Nothing was changed in {system}. Merge \
                     it, and pull with abapGit."
                ))
            }
            Event::PullRequestRefused { reason, advice } => {
                let what =
                    if to_update.is_some() { "The pull request was not updated" } else { "No pull request was opened" };
                Pushed(format!("{what}, since {reason}. Nothing was changed in {system}. {advice}"))
            }
            Event::Verified { .. } if next == State::Fixed => {
                let test = match proposal.verification {
                    Verification::FromOutside => "the new test passes",
                    _ => "its tests pass",
                };
                Pushed(format!("{system} has the merged fix in {target}, and {test} there.{}", self.where_not_fixed()))
            }
            Event::FailedInPlace { reason } => Pushed(format!("{system} has the merged fix. {reason} {take_out}")),
            _ => return None,
        })
    }
}

impl PullRequest {
    fn in_words(&self, status: PullRequestStatus) -> String {
        let Self { url, proposal: Proposal { change: target, system, .. }, .. } = self;
        match status {
            PullRequestStatus::Open => {
                format!("Pull request {url} is open. Nothing was changed in {system}. Merge it, and pull with abapGit.")
            }
            PullRequestStatus::Closed => format!(
                "Pull request {url} was closed without a merge. Nothing was changed in {system}. Another analysis brings a \
                 new fix."
            ),
            PullRequestStatus::Merged => format!(
                "Pull request {url} was merged. Pull it into {system} with abapGit. The watcher verifies the fix once \
                 {target} has the new source there."
            ),
        }
    }
}
