//! Which packages are allowed, where only SAP's package tree can tell.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use abap::Object;
use tokio::sync::Mutex;

use super::Sap;
use crate::config::Packages;
use crate::error::{Result, StepError};

/// A package that is moved into a tree, or out of it, counts as such after this long.
const FRESH: Duration = Duration::from_secs(60);

/// The packages of the configured trees, and when they were read.
#[derive(Default)]
pub(super) struct PackageTrees(Mutex<Option<(Instant, BTreeSet<String>)>>);

impl Sap {
    /// The package and all below it.
    pub async fn package_tree(&self, top: &str) -> Result<BTreeSet<String>> {
        Ok(self.client.package_tree(top).await?)
    }

    pub async fn allows(&self, package: &str) -> Result<bool> {
        if self.system.allows(package) {
            return Ok(true);
        }
        let mut trees = self.package_trees.0.lock().await;
        if trees.as_ref().is_none_or(|(read, _)| read.elapsed() > FRESH) {
            let mut members = BTreeSet::new();
            for entry in self.system.packages() {
                if let Packages::Tree(top) = entry {
                    members.extend(self.client.package_tree(top).await?);
                }
            }
            *trees = Some((Instant::now(), members));
        }
        Ok(trees.as_ref().is_some_and(|(_, members)| members.contains(&package.to_uppercase())))
    }

    /// The object's package, after the allowed ones above it.
    pub async fn packages_down_to(&self, object: &Object) -> Result<Vec<String>> {
        let missing = || StepError::Fault(format!("{} does not have {object}", self.name()));
        let mut packages = vec![self.metadata(object).await?.ok_or_else(missing)?.package.to_uppercase()];
        while let Some(parent) = self.client.parent_package(&packages[0]).await?
            && !packages.contains(&parent)
            && self.allows(&parent).await?
        {
            packages.insert(0, parent);
        }
        Ok(packages)
    }
}
