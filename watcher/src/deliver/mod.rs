//! After an approval: writing the change, verifying it in place, and putting the originals back if need be. Or sending
//! it to the team's repository, and following it from there into SAP.

mod branch;
mod description;
pub mod follow;
mod pull_request;
#[cfg(test)]
mod tests;
mod verify;

use abap::values::Privacy;
use anyhow::Context;
use cases::{Aim, Approved, Case, ChangedObject, Event, Journal, Proposal};
use jiff::Timestamp;

use self::verify::Verifier;
use crate::config::{Timing, crash};
use crate::error::Result;
use crate::forge::Forges;
use crate::sap::{Sap, Systems, TransportChoice, Versions, WriteEnd, WriteOrder};

/// Carries out what the journal of an `applying` case aims at.
pub async fn deliver(
    systems: &Systems,
    forges: &Forges,
    privacy: &Privacy,
    timing: &Timing,
    case: &Case,
) -> Result<Event> {
    let approved = case.approved().context("the stored proposal is not the one that was approved")?;
    let journal = case.journal.as_ref().context("the case has no journal")?;
    let sap = systems.get(&approved.proposal().system)?;
    if case.approval_has_lapsed(Timestamp::now()) {
        for object in approved.proposal().change.objects() {
            sap.end_old_session(object).await.ok();
        }
        return Ok(Event::TimedOut);
    }
    let event = match journal.aim {
        Aim::Fix if !journal.touched && sap.system.repository().is_some() => {
            Event::GaveUp { reason: format!("{} takes fixes only by pull request now", sap.name()) }
        }
        Aim::Fix => fix(sap, privacy, timing, &case.id, approved, journal).await?,
        Aim::PullRequest => Box::pin(pull_request::send(sap, forges, privacy, case, approved)).await?,
        Aim::Restore(_) | Aim::Undo(_) => restore(sap, &case.id, approved).await?,
    };
    if matches!(event, Event::Verified { .. } | Event::OriginalBack | Event::PullRequestOpened { .. }) {
        crash::at("threadEnd");
    }
    Ok(event)
}

async fn fix(
    sap: &Sap,
    privacy: &Privacy,
    timing: &Timing,
    id: &str,
    approved: Approved<'_>,
    journal: &Journal,
) -> Result<Event> {
    crash::on_entering("apply");
    let proposal = approved.proposal();
    let objects = Vec::from_iter(proposal.change.objects());
    // That an object is still local shows in its lock, with no request of its own.
    if let Some(number) = proposal.request()
        && sap.transport_for(&objects, Some(number)).await?.request().is_none_or(|request| request.number != number)
    {
        return Ok(Event::RequestLost { reason: format!("request {number} was released or no longer takes it") });
    }
    let verifier = Verifier::new(sap, privacy, id, proposal, journal).await?;
    let begin = || sap.store.record(id, Event::WriteBegins { passed_before: verifier.passed_before.clone() }).map(drop);
    let (mut failures, mut at) = (Vec::new(), None);
    let test = async {
        crash::on_entering("verify");
        let tell = async { sap.store.record(id, Event::Activated) };
        (failures, at, _) = tokio::try_join!(verifier.failures(), sap.clock(), tell)?;
        Ok(())
    };
    let order = WriteOrder::Fix { approved, touched: journal.touched };
    Ok(match tokio::join!(sap.replace(order, begin, test), verifier.log_on()).0? {
        WriteEnd::Active => {
            // The results speak of the fix only if it is still what SAP holds.
            let found = sap.versions_of_all(&objects).await?;
            if !proposal.change.parts().iter().zip(&found).all(|(part, found)| found.hold_only(&[&part.intended])) {
                foreign_work(proposal, found)
            } else if failures.is_empty() {
                Event::Verified { at, reclick_time: timing.reclick }
            } else {
                Event::FailedInPlace { reason: format!("The fix failed its tests in place: {}.", failures.join(", ")) }
            }
        }
        WriteEnd::Foreign(found) => foreign_work(proposal, found),
        WriteEnd::NotActivated(why) => Event::FailedInPlace { reason: format!("The fix failed in place: {why}.") },
        WriteEnd::NeedsRequest => needs_request(),
    })
}

async fn restore(sap: &Sap, id: &str, approved: Approved<'_>) -> Result<Event> {
    crash::on_entering("restore");
    let proposal = approved.proposal();
    let transport = sap.transport_for(&Vec::from_iter(proposal.change.objects()), proposal.request()).await?;
    if let TransportChoice::Impossible(reason) = transport {
        return Ok(Event::RequestLost { reason });
    }
    let order = WriteOrder::Restore { approved, request: transport.request().map(|request| request.number.as_str()) };
    let begin = || sap.store.record(id, Event::WriteBegins { passed_before: Vec::new() }).map(drop);
    Ok(match sap.replace(order, begin, async { Ok(()) }).await? {
        WriteEnd::Active => Event::OriginalBack,
        WriteEnd::Foreign(found) => foreign_work(proposal, found),
        WriteEnd::NotActivated(reason) => Event::RestoreRefused { reason },
        WriteEnd::NeedsRequest => needs_request(),
    })
}

/// An edit to an include that the fix writes may have been made on top of the fix.
fn foreign_work(proposal: &Proposal, found: Vec<Versions>) -> Event {
    let may_hold_ours = |(ChangedObject { original, intended, .. }, found): (&ChangedObject, &Versions)| {
        let is_original =
            |include| [&found.saved, &found.active].iter().all(|held| held.get(include) == original.get(include));
        !original.differences(intended).into_iter().all(is_original)
    };
    let beside_ours = proposal.change.parts().iter().zip(&found).any(may_hold_ours);
    Event::ForeignWork { found: found.into_iter().map(|found| found.saved).collect(), beside_ours }
}

fn needs_request() -> Event {
    Event::RequestLost { reason: "it now needs a transport request".into() }
}
