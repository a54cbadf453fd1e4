//! The package trees that channels are limited to, as SAP last gave them. So news is sorted also while SAP is away.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Store;
use crate::error::Result;

#[derive(Default, Serialize, Deserialize)]
pub struct PackageTree {
    pub read_at: Timestamp,
    pub packages: BTreeSet<String>,
}

impl Store {
    /// For the cases of this system. One that was never read is empty and very old.
    pub fn package_tree(&self, system: &str, top: &str) -> Result<PackageTree> {
        Ok(self.fact(&name(system, top))?.unwrap_or_default())
    }

    pub fn keep_package_tree(&self, system: &str, top: &str, packages: BTreeSet<String>) -> Result<()> {
        self.set_fact(&name(system, top), &PackageTree { read_at: Timestamp::now(), packages })
    }
}

fn name(system: &str, top: &str) -> String {
    format!("package tree {system} {top}")
}
