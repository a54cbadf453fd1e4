//! Reads from SAP the package trees that channels are limited to: at the start, and before an analysis brings news.

use std::convert::Infallible;

use jiff::{SignedDuration, Timestamp};

use super::Watcher;
use crate::error::{Remedy, Result};

/// A package that is moved into a tree, or out of it, counts as such after this long.
const FRESH: SignedDuration = SignedDuration::from_mins(1);

/// For the news of cases that are older than a channel's limits. A system that is away is asked before its next analysis.
pub async fn read_at_start(watcher: &Watcher) -> Infallible {
    for sap in watcher.systems.iter() {
        let read = refresh(watcher, sap.name()).await;
        read.unwrap_or_else(|error| tracing::warn!("cannot read the packages of {}: {error}", sap.name()));
    }
    std::future::pending().await
}

/// For the cases of this system. It fails only for a cause that passes by itself.
pub async fn refresh(watcher: &Watcher, system: &str) -> Result<()> {
    let Watcher { config, store, systems, .. } = watcher;
    for top in config.channels.iter().flat_map(|channel| channel.audience.trees()) {
        if store.package_tree(system, top)?.read_at + FRESH > Timestamp::now() {
            continue;
        }
        match systems.site(system)?.home.package_tree(top).await {
            Ok(packages) => store.keep_package_tree(system, top, packages)?,
            Err(error) if error.remedy() == Remedy::Retry => return Err(error),
            Err(error) => tracing::warn!("a channel may miss news from below {top}, which cannot be read: {error}"),
        }
    }
    Ok(())
}
