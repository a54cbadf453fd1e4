//! Offers an expired proposal again as it stands, if SAP still holds the sources that it was made from.

use anyhow::Context;
use cases::{Case, Event};

use crate::config::Timing;
use crate::error::Result;
use crate::sap::Systems;

/// Needs no engine.
pub async fn offer_again(systems: &Systems, timing: &Timing, case: &Case) -> Result<Event> {
    let proposal = case.proposal.as_ref().context("the case has no proposal")?;
    for part in proposal.change.parts() {
        if !systems.get(&proposal.system)?.versions(&part.object).await?.are_exactly(&part.original) {
            return Ok(Event::NotOffered { reason: format!("{} has changed since the fix was made", part.object) });
        }
    }
    Ok(Event::Offered { time: timing.approval })
}
