//! After an approval: writing the fix, verifying it in place, and putting the original back if need be.
//!
//! Each function does one stretch of work against SAP and returns the event that it ended in.

use std::collections::BTreeSet;

use abap::Outline;
use abap::values::Unmasked;
use adt::{Finding, Runner};
use anyhow::{Context, Result};
use cases::{Aim, Approved, Case, Event, Journal, Proposal};
use jiff::Timestamp;
use tokio::sync::OnceCell;

use crate::config::crash;
use crate::prove::{test_results, trial};
use crate::sap::{Found, NeedsRequest, Outcome, Sap, Warrant};
use crate::service::Watcher;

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
    // That an object is still local shows in its lock, with no request of its own.
    if let Some(number) = proposal.request() {
        let request = sap.request_for(&proposal.target, Some(number)).await?;
        if !request.is_ok_and(|request| request.is_some_and(|request| request.number == number)) {
            return Ok(Event::RequestLost { reason: format!("request {number} was released or no longer takes it") });
        }
    }
    let passed_before = match has_untried_tests(proposal) && !journal.touched {
        true => test_results::passed(&sap.client.run_tests(&proposal.target).await?).into_iter().collect(),
        false => journal.passed_before.clone(),
    };

    let begin =
        || watcher.store.record(&case.id, Event::WriteBegins { passed_before: passed_before.clone() }).map(drop);
    let has_tests = !(proposal.tests.is_empty() && passed_before.is_empty());
    // The test run's logon happens during the write.
    let runner = OnceCell::new();
    let log_on = || runner.get_or_init(async || if has_tests { Some(sap.client.open_runner().await) } else { None });
    let mut tested = (None, Vec::new());
    let test = async {
        crash::on_entering("verify");
        let runner = log_on().await.as_ref();
        let tell = async { watcher.store.record(&case.id, Event::Activated) };
        let (failures, at, _) =
            tokio::try_join!(failures_in_place(watcher, sap, runner, proposal, &passed_before), sap.clock(), tell)?;
        tested = (at, failures);
        Ok(())
    };
    let warrant = Warrant::Fix { approved, touched: journal.touched };
    match tokio::join!(sap.replace_and(warrant, begin, test), log_on()).0 {
        Ok(Outcome::Active) => verify(watcher, sap, proposal, tested).await,
        Ok(Outcome::Foreign(found)) => Ok(foreign_work(proposal, found)),
        Ok(Outcome::NotActivated(errors)) => {
            Ok(Event::FailedInPlace { reason: format!("The fix failed in place: {}.", not_activated(&errors)) })
        }
        Err(error) => error.downcast().map(|error: NeedsRequest| Event::RequestLost { reason: error.to_string() }),
    }
}

/// Whether the target has tests that the trial did not see pass. In place they may, and then they must go on passing.
fn has_untried_tests(proposal: &Proposal) -> bool {
    let outline = Outline::of(&proposal.original);
    let is_inherited = outline.definitions.iter().any(|class| class.is_for_testing() && class.header.has("INHERITING"));
    is_inherited || test_results::declared(&proposal.original).iter().any(|test| !proposal.tests.contains(test))
}

async fn failures_in_place(
    watcher: &Watcher,
    sap: &Sap,
    runner: Option<&Runner>,
    proposal: &Proposal,
    passed_before: &[String],
) -> Result<Vec<String>> {
    let Some(runner) = runner else { return Ok(Vec::new()) };
    let mut required: BTreeSet<&String> = passed_before.iter().collect();
    let mut failures = Vec::new();
    let gate = watcher.privacy.gate(&Unmasked::default(), [(&proposal.target, &proposal.intended)]);
    match proposal.test_source.as_deref().filter(|_| proposal.target.is_procedural()) {
        Some(test) => failures = trial::failures_from_outside(sap, &gate, test, &proposal.tests).await?,
        None => required.extend(&proposal.tests),
    }
    if !required.is_empty() {
        let tests = proposal.intended.get(abap::Include::TestClasses).as_str();
        let run = test_results::masked(runner.run_tests(&proposal.target).await?, &gate, tests);
        failures.extend(test_results::failures(&run, required));
    }
    Ok(failures)
}

/// `at` is on SAP's clock.
async fn verify(
    watcher: &Watcher,
    sap: &Sap,
    proposal: &Proposal,
    (at, failures): (Option<Timestamp>, Vec<String>),
) -> Result<Event> {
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
