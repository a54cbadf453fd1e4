//! Sends an approved fix to the repository: a branch, a commit and a pull request, or a commit to the open one.
//!
//! The branch and the commit that the fix rests on are saved before the first write. Each write after that is made only
//! if the repository lacks it, so after a crash or a lost reply this is simply run again.

use abap::values::Privacy;
use cases::{Approved, Branch, Case, Event, Proposal, PullRequestStatus};

use super::branch::{NotSent, Writer};
use super::description;
use crate::config::crash;
use crate::error::{Result, StepError};
use crate::forge::{Forges, Pull, Repository};
use crate::sap::Sap;

/// With the usual pauses that is an hour. No other case can propose a fix for the objects meanwhile.
const MOST_TRIES: u32 = 225;

pub async fn send(sap: &Sap, forges: &Forges, privacy: &Privacy, case: &Case, approved: Approved<'_>) -> Result<Event> {
    crash::on_entering("apply");
    let proposal = approved.proposal();
    if !case.has_begun_writing() && has_changed_in_sap(sap, proposal).await? {
        return Ok(Event::ForeignWork { found: Vec::new(), beside_ours: false });
    }
    let save = |branch: &Branch| sap.store.record(&case.id, Event::CommitBegins(branch.clone())).map(drop);
    let sent = async { open(forges.repository_for(proposal).await?, privacy, case, proposal, save).await };
    match sent.await {
        Ok(opened) => Ok(opened),
        Err(NotSent::Refused { reason, advice }) => Ok(Event::PullRequestRefused { reason, advice }),
        Err(NotSent::Error(StepError::Outage(reason))) if case.delay.is_some_and(|delay| delay.tries >= MOST_TRIES) => {
            Ok(Event::GaveUp { reason })
        }
        Err(NotSent::Error(error)) => Err(error),
    }
}

/// A pull of the fix would then take somebody's edit out again.
async fn has_changed_in_sap(sap: &Sap, proposal: &Proposal) -> Result<bool> {
    for part in proposal.change.parts() {
        if sap.active(&part.object).await?.as_ref() != Some(&part.original) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `save` keeps the branch with the case, and is called before anything is written to it.
pub(super) async fn open(
    repository: &Repository,
    privacy: &Privacy,
    case: &Case,
    proposal: &Proposal,
    save: impl Fn(&Branch) -> Result<()>,
) -> Result<Event, NotSent> {
    let Repository { api, target, .. } = repository;
    let opened = |number, remark| Event::PullRequestOpened { number, url: repository.pull_url(number), remark };
    let earlier = earlier_pull(repository, case).await?;
    let mut pull = earlier.filter(|pull| pull.status == PullRequestStatus::Open);
    // Somebody has dealt with it while the watcher was away.
    if let Some(Pull { number, .. }) = earlier.filter(|_| case.has_begun_writing() && pull.is_none()) {
        if case.open_pull_request().is_none_or(|known| known.url != repository.pull_url(number)) {
            return Ok(opened(number, None));
        }
        let advice = "If the fix is still needed, have the dump analyzed again.";
        return Err(NotSent::Refused { reason: "it was closed or merged meanwhile".into(), advice });
    }

    let branch = branch_for(repository, case, pull).await?;
    let mut writer = Writer::plan(repository, &case.id, branch, &proposal.change).await?;
    save(&writer.branch)?;
    writer.create().await?;
    let mut remark = None;
    if let Some(pull) = pull.filter(|_| writer.is_behind()) {
        match writer.catch_up(pull.number).await? {
            true => save(&writer.branch)?,
            false => {
                remark =
                    Some(format!("Its files have changed on {target}. If they conflict, keep this branch's lines."))
            }
        }
    }
    let description = description::of(case, proposal, privacy, remark.as_deref());
    writer.commit_fix(&format!("{}\n\nDump-Watcher-Case: {}", description.title, case.id)).await?;
    if pull.is_none() && case.has_begun_writing() {
        // The service may still have been at work on a request whose sender had died.
        pull = api.find_pull(&writer.name).await?;
    }
    let number = match pull {
        Some(Pull { number, .. }) => api.describe_pull(number, &description).await.map(|()| number)?,
        None => api.open_pull(&writer.name, target, &description).await?,
    };
    Ok(opened(number, remark))
}

/// The pull request from the case's branch, even if the reply that told of it was lost.
async fn earlier_pull(repository: &Repository, case: &Case) -> Result<Option<Pull>> {
    let Some(name) = case.branch.as_ref().map(|branch| branch.name(&case.id)) else { return Ok(None) };
    let known = case.pull_request.as_ref();
    match known.filter(|pull| pull.branch == name && pull.url == repository.pull_url(pull.number)) {
        Some(known) => repository.api.pull(known.number).await.map(Some),
        None => repository.api.find_pull(&name).await,
    }
}

/// The branch that was begun, or that of the open pull request, or else a new one.
async fn branch_for(repository: &Repository, case: &Case, open: Option<Pull>) -> Result<Branch> {
    Ok(match case.branch.clone() {
        Some(branch) if case.has_begun_writing() => branch,
        Some(branch) if open.is_some() => Branch { base: repository.target_head().await?, ..branch },
        last => {
            let (number, base) = (last.map_or(1, |last| last.number + 1), repository.target_head().await?);
            Branch { number, start: base.clone(), base, texts: Vec::new() }
        }
    })
}
