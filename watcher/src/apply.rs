//! After an approval: writing the fix, verifying it in place, and putting the original back if need be.
//!
//! Each function does one stretch of work against SAP and returns the event that it ended in.

use std::collections::BTreeSet;

use abap::Include;
use adt::Finding;
use anyhow::{Context, Result};
use jiff::Timestamp;

use crate::case::{Aim, Approved, Case, Event, Journal, Proposal};
use crate::sap::{Found, Outcome, Sap, Warrant};
use crate::watcher::Watcher;
use crate::{crash, test_results};

/// Carries out what the journal of an `applying` case aims at.
pub async fn carry_out(watcher: &Watcher, case: &Case) -> Result<Event> {
    let approved = case.approved().context("the stored proposal is not the one that was approved")?;
    let journal = case.journal.as_ref().context("the case has no journal")?;
    let sap = watcher.system(&approved.proposal().system)?;
    if case.approval_has_lapsed(Timestamp::now()) {
        sap.end_old_session(&approved.proposal().target).await.ok();
        return Ok(Event::TimedOut);
    }
    match journal.aim {
        Aim::Fix => fix(watcher, sap, case, approved, journal).await,
        Aim::Restore(_) | Aim::Undo(_) => restore(watcher, sap, case, approved).await,
    }
}

async fn fix(watcher: &Watcher, sap: &Sap, case: &Case, approved: Approved<'_>, journal: &Journal) -> Result<Event> {
    crash::on_entering("apply");
    let proposal = approved.proposal();
    let request = sap.request_for(&proposal.target, proposal.request()).await?;
    if !request.is_ok_and(|request| request.as_ref().map(|request| request.number.as_str()) == proposal.request()) {
        let reason = proposal.request().map_or("it now needs a transport request".into(), |number| {
            format!("request {number} was released or no longer takes it")
        });
        return Ok(Event::RequestLost { reason });
    }
    let has_old_tests = !proposal.original.get(Include::TestClasses).is_empty();
    let passed_before = match has_old_tests && !journal.touched {
        true => test_results::passed(&sap.client.run_tests(&proposal.target).await?).into_iter().collect(),
        false => journal.passed_before.clone(),
    };

    let begin =
        || watcher.store.record(&case.id, Event::WriteBegins { passed_before: passed_before.clone() }).map(drop);
    match sap.replace(Warrant::Fix { approved, touched: journal.touched }, begin).await? {
        Outcome::Active => verify(watcher, sap, proposal, &passed_before).await,
        Outcome::Foreign(found) => Ok(foreign_work(proposal, found)),
        Outcome::NotActivated(errors) => {
            Ok(Event::FailedInPlace { reason: format!("The fix failed in place: {}.", not_activated(&errors)) })
        }
    }
}

async fn verify(watcher: &Watcher, sap: &Sap, proposal: &Proposal, passed_before: &[String]) -> Result<Event> {
    crash::on_entering("verify");
    let at = sap.clock().await?;
    let required: BTreeSet<&String> = proposal.tests.iter().chain(passed_before).collect();
    let failures = match required.is_empty() {
        true => Vec::new(),
        false => test_results::failures(&sap.client.run_tests(&proposal.target).await?, required),
    };
    // The results speak of the fix only if it is still what SAP holds.
    let found = sap.found(&proposal.target).await?;
    Ok(if !found.holds_only(&proposal.target, &[&proposal.intended]) {
        foreign_work(proposal, found)
    } else if failures.is_empty() {
        Event::Verified { at, reclick_time: watcher.config.timing.reclick }
    } else {
        Event::FailedInPlace { reason: format!("The fix failed its tests in place: {}.", failures.join(", ")) }
    })
}

async fn restore(watcher: &Watcher, sap: &Sap, case: &Case, approved: Approved<'_>) -> Result<Event> {
    crash::on_entering("restore");
    let begin = || watcher.store.record(&case.id, Event::WriteBegins { passed_before: Vec::new() }).map(drop);
    let request = match sap.request_for(&approved.proposal().target, approved.proposal().request()).await? {
        Ok(request) => request.map(|request| request.number),
        Err(reason) => return Ok(Event::RequestLost { reason }),
    };
    Ok(match sap.replace(Warrant::Restore { approved, request: request.as_deref() }, begin).await? {
        Outcome::Active => Event::OriginalBack,
        Outcome::Foreign(found) => foreign_work(approved.proposal(), found),
        Outcome::NotActivated(errors) => Event::RestoreRefused { reason: not_activated(&errors) },
    })
}

/// An edit to an include that the fix writes may have been made on top of the fix.
fn foreign_work(proposal: &Proposal, found: Found) -> Event {
    let Proposal { original, intended, .. } = proposal;
    let is_original =
        |include| [&found.saved, &found.active].iter().all(|held| held.get(include) == original.get(include));
    let beside_ours = !original.differences(intended).into_iter().all(is_original);
    Event::ForeignWork { found: found.saved, beside_ours }
}

fn not_activated(errors: &[Finding]) -> String {
    let texts: Vec<&str> = errors.iter().map(|error| error.text.trim_end_matches('.')).collect();
    format!("SAP did not activate it ({})", if texts.is_empty() { "no reason given".into() } else { texts.join("; ") })
}
