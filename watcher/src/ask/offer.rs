//! Offers an expired proposal again as it stands, if SAP still holds the source that it was made from.

use anyhow::{Context, Result, ensure};
use cases::{Case, Event};

use crate::sap::failure::is_refused_logon;
use crate::service::Watcher;
use crate::store::ObjectHeld;

/// Needs no engine. A person is waiting for the answer, so a failure is reported and not tried again.
pub async fn offer_again(watcher: &Watcher, case: &Case) -> Result<()> {
    let offered = async {
        let proposal = case.proposal.as_ref().context("the case has no proposal")?;
        let target = &proposal.target;
        let found = watcher.system(&proposal.system)?.found(target).await?;
        ensure!(found.holds_only(target, &[&proposal.original]), "{target} has changed since the fix was made");
        watcher.store.record(&case.id, Event::Offered { time: watcher.config.timing.approval })
    };
    let Err(error) = offered.await else { return Ok(()) };
    let reason = match error.downcast_ref() {
        Some(ObjectHeld { object: (_, object), by }) => format!("case {by} has an open proposal for {object}"),
        None => crate::service::step::reason(&error),
    };
    watcher.store.record(&case.id, Event::NotOffered { reason })?;
    if is_refused_logon(&error) { Err(error) } else { Ok(()) }
}
