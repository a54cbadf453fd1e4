//! Follows a pull request until it is closed, or until SAP has its source and passes the tests.

use abap::Sources;
use abap::values::Privacy;
use anyhow::Context;
use cases::{Case, Event, Proposal, PullRequest, PullRequestStatus, State};
use jiff::{SignedDuration, Timestamp};

use super::verify::Verifier;
use crate::config::{Timing, crash};
use crate::error::{Remedy, Result};
use crate::forge::Forges;
use crate::sap::{Sap, Systems};

/// One look. One that fails is an event too, since the next is due no sooner for that.
pub async fn follow(
    systems: &Systems,
    forges: &Forges,
    privacy: &Privacy,
    timing: &Timing,
    case: &Case,
) -> Result<Event> {
    let pull = case.pull_request.as_ref().context("the case has no pull request")?;
    let looked = match pull.status {
        PullRequestStatus::Merged => {
            async { verify(systems.get(&pull.proposal.system)?, forges, privacy, timing, &case.id, pull).await }.await
        }
        _ => look(forges, timing, pull).await,
    };
    looked.or_else(|error| {
        systems.iter().try_for_each(Sap::note_refused_logon)?;
        let pause = match error.remedy() {
            Remedy::Wait(pause) => pause,
            _ => timing.pause_after(pull.failed_looks.saturating_add(2)),
        };
        Ok(Event::PullRequestUnseen {
            reason: error.reason(),
            look_at: next_look(timing, pull.since).max(Timestamp::now() + pause),
        })
    })
}

/// What has to be recorded ahead of this outcome of a review, if anything.
///
/// A source that has changed may be the merged fix. And a closed pull request, which is not followed, may be open again.
pub async fn news_before(reviewed: &Event, forges: &Forges, timing: &Timing, case: &Case) -> Option<Event> {
    let is_closed = case.state == State::PullRequestClosed;
    let pull = case.pull_request.as_ref().filter(|_| is_closed || case.followed_pull_request().is_some())?;
    let is_due = is_closed && pull.look_at <= Timestamp::now();
    if !is_due && !matches!(reviewed, Event::Reopened { .. }) {
        return None;
    }
    let seen = look(forges, timing, pull).await.ok()?;
    let is_news = matches!(seen, Event::PullRequestSeen { status, .. } if status != pull.status);
    (is_news || !matches!(reviewed, Event::Reopened { .. })).then_some(seen)
}

async fn look(forges: &Forges, timing: &Timing, pull: &PullRequest) -> Result<Event> {
    let status = forges.repository_for(&pull.proposal).await?.api.pull(pull.number).await?.status;
    let since = if status == pull.status { pull.since } else { Timestamp::now() };
    Ok(Event::PullRequestSeen { status, look_at: next_look(timing, since) })
}

/// Soon after something has happened, and then less and less often, down to the pace of the feed's sweeps.
fn next_look(timing: &Timing, since: Timestamp) -> Timestamp {
    let now = Timestamp::now();
    let pause: SignedDuration = since.duration_until(now) / 4;
    now + pause.max(timing.retry * 2).min(timing.sweep)
}

async fn verify(
    sap: &Sap,
    forges: &Forges,
    privacy: &Privacy,
    timing: &Timing,
    case_id: &str,
    pull: &PullRequest,
) -> Result<Event> {
    let (proposal, not_yet) =
        (&pull.proposal, || Event::PullRequestSeen { status: pull.status, look_at: next_look(timing, pull.since) });
    let active = active_sources(sap, proposal).await?;
    if !has_arrived(forges, proposal, &active).await? {
        return Ok(not_yet());
    }
    crash::on_entering("verify");
    let verifier = Verifier::after_merge(sap, privacy, case_id, proposal);
    let (failures, at) = tokio::try_join!(verifier.failures(), sap.clock())?;
    // The results speak of the fix only if it is still what SAP holds.
    Ok(if active_sources(sap, proposal).await? != active {
        not_yet()
    } else if failures.is_empty() {
        Event::Verified { at, reclick_time: timing.reclick }
    } else {
        Event::FailedInPlace { reason: format!("It fails its tests there: {}.", failures.join(", ")) }
    })
}

async fn active_sources(sap: &Sap, proposal: &Proposal) -> Result<Vec<Sources>> {
    let mut sources = Vec::new();
    for object in proposal.change.objects() {
        sources.push(sap.active(object).await?.unwrap_or_default());
    }
    Ok(sources)
}

/// Whether each changed include is as the fix has it, or as the target branch has it now. A reviewer may have edited
/// the fix, and other work may have been merged too.
async fn has_arrived(forges: &Forges, proposal: &Proposal, active: &[Sources]) -> Result<bool> {
    let mut includes = Vec::new();
    for (part, active) in proposal.change.parts().iter().zip(active) {
        includes.extend(part.original.differences(&part.intended).into_iter().map(|include| (part, include, active)));
    }
    if includes.iter().all(|(part, include, active)| active.get(*include) == part.original.get(*include)) {
        return Ok(false);
    }
    includes.retain(|(part, include, active)| !active.has_include_of(&part.intended, *include));
    if includes.is_empty() {
        return Ok(true);
    }
    let repository = forges.repository_for(proposal).await?;
    let tree = repository.tree(&repository.target_head().await?).await?;
    for (part, include, active) in includes {
        if !repository.files_of(&tree, &part.object).await?.lead_to(&part.object, include, active) {
            return Ok(false);
        }
    }
    Ok(true)
}
