//! `watcher doctor --report`: how each system answered, in a file that can be shown to strangers.
//!
//! It has no secret, source, value or name: not even the probes' own words, which can quote any of these.

use std::path::Path;

use abap::{Object, ObjectKind};
use adt::{FeedQuery, Version};
use anyhow::{Context, Result};
use serde_json::json;

use super::Probe;
use crate::sap::{Sap, Systems};

pub(super) async fn write(file: &Path, systems: &Systems, probes: &[Probe]) -> Result<()> {
    let mut reports = Vec::new();
    for sap in systems.iter() {
        // A failure shows in the shapes.
        read_more(sap).await.ok();
        let own = probes.iter().filter_map(|probe| {
            Some(json!({ "part": probe.part.strip_prefix(sap.name())?.strip_prefix(' ')?, "status": probe.status }))
        });
        reports.push(json!({
            "logon": sap.system.kind_of_logon(),
            "writable": sap.system.writable,
            "probes": Vec::from_iter(own),
            "replies": sap.client.shapes(),
        }));
    }
    let report = json!({ "version": env!("CARGO_PKG_VERSION"), "systems": reports });
    std::fs::write(file, format!("{report:#}\n")).with_context(|| format!("cannot write {}", file.display()))
}

/// The reads of a repair that no probe makes, on the class of the newest dump or else on the trial class.
async fn read_more(sap: &Sap) -> Result<()> {
    let feed = sap.client.dump_feed(&FeedQuery { users: sap.system.feed_users(), from: None, limit: Some(20) }).await;
    let entries = feed.map(|feed| feed.entries).unwrap_or_default();
    let dumped =
        entries.iter().filter_map(|entry| abap::ObjectName::of_class_include(&entry.program)).map(|(class, _)| class);
    for name in dumped.chain([sap.system.trial_class.clone()]) {
        let object = Object { kind: ObjectKind::Class, name };
        let Some(metadata) = sap.client.metadata(&object).await? else { continue };
        if object.name != sap.system.trial_class && !sap.allows(&metadata.package).await? {
            continue;
        }
        let client = &sap.client;
        client.sources(&object, Version::Active).await.ok();
        client.check_syntax(&object, &[]).await.ok();
        client.is_inactive(&object).await.ok();
        client.where_used(&object).await.ok();
        client.transport_check(&object, &metadata.package).await.ok();
        break;
    }
    Ok(())
}
