//! The configured systems, and the two of them that a case concerns.

use super::Sap;
use crate::config::Config;
use crate::error::{Result, StepError};
use crate::store::Store;

pub struct Systems(Vec<Sap>);

/// Where a dump happened, and where its code is repaired. Mostly that is one and the same system.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub origin: &'a Sap,
    pub home: &'a Sap,
}

impl Systems {
    /// Sends nothing yet.
    pub fn of(config: &Config, store: &Store) -> anyhow::Result<Self> {
        config.systems().iter().map(|system| Sap::new(config, system, store)).collect::<Result<_, _>>().map(Self)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Sap> {
        self.0.iter()
    }

    pub fn get(&self, name: &str) -> Result<&Sap> {
        let found = self.iter().find(|sap| sap.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| StepError::Fault(format!("no system {name} is configured")))
    }

    pub fn site(&self, origin: &str) -> Result<Site<'_>> {
        let origin = self.get(origin)?;
        Ok(Site { origin, home: origin.system.repair_in.as_deref().map_or(Ok(origin), |name| self.get(name))? })
    }
}

impl Site<'_> {
    /// The name of the system that dumped, if the repair goes to another one.
    pub fn other_origin(&self) -> Option<&str> {
        Some(self.origin.name()).filter(|origin| *origin != self.home.name())
    }
}
