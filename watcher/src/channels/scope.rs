//! The packages that a channel hears of.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::config::{Audience, Config, Packages};
use crate::store::Store;

pub struct Scope<'a> {
    /// `None` for all.
    pub entries: Option<&'a [Packages]>,
    /// By system, the packages that lie in a tree among the entries.
    in_trees: BTreeMap<&'a str, BTreeSet<String>>,
}

impl<'a> Scope<'a> {
    pub fn of(audience: &'a Audience, config: &'a Config, store: &Store) -> Result<Self> {
        let mut in_trees = BTreeMap::<_, BTreeSet<_>>::new();
        for top in audience.trees() {
            for system in config.systems().iter().map(|system| system.name.as_str()) {
                in_trees.entry(system).or_default().extend(store.package_tree(system, top)?.packages);
            }
        }
        Ok(Self { entries: audience.packages.as_deref(), in_trees })
    }

    /// A case whose package is unknown belongs to no team.
    pub fn covers(&self, system: &str, package: Option<&str>) -> bool {
        let Some(entries) = self.entries else { return true };
        package.is_some_and(|package| {
            entries.iter().any(|entry| entry.names(package))
                || self.in_trees.get(system).is_some_and(|packages| packages.contains(package))
        })
    }
}
