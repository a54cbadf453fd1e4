//! `watcher doctor --report`: how each system answered, in a file that can be shown to strangers.
//!
//! It has no secret, source, value or name: not even the probes' own words, which can quote any of these.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::Probe;
use crate::sap::Systems;

pub(super) async fn write(file: &Path, systems: &Systems, probes: &[Probe]) -> Result<()> {
    let mut reports = Vec::new();
    for sap in systems.iter() {
        let own = probes.iter().filter_map(|probe| {
            Some(json!({ "part": probe.part.strip_prefix(sap.name())?.strip_prefix(' ')?, "status": probe.status }))
        });
        reports.push(json!({
            "logon": sap.system.kind_of_logon(),
            "adt": sap.system.has_adt(),
            "writable": sap.system.writable,
            "probes": Vec::from_iter(own),
            "replies": sap.shapes().await,
        }));
    }
    let report = json!({ "version": env!("CARGO_PKG_VERSION"), "systems": reports });
    std::fs::write(file, format!("{report:#}\n")).with_context(|| format!("cannot write {}", file.display()))
}
