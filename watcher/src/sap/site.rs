//! The configured systems, and the two of them that a case concerns.

use abap::{Include, Object, ObjectKind, SourceHash, Sources};

use super::Sap;
use crate::config::Config;
use crate::error::{Result, StepError};
use crate::store::Store;

#[derive(Clone)]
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

    /// Whether the system that dumped has other code for the object than `at_home`, and the hash of what it has.
    pub async fn compare(&self, object: &Object, at_home: &Sources) -> Result<(bool, Option<SourceHash>)> {
        let is_over_rfc = !self.origin.system.has_adt();
        if is_over_rfc && object.kind == ObjectKind::CdsView {
            return Ok((false, None));
        }
        let found = self.origin.active(object).await?.unwrap_or_default();
        let is_same = match object.kind {
            ObjectKind::FunctionModule { .. } if is_over_rfc => below_signature(&found).eq(below_signature(at_home)),
            // An import lays a class out anew.
            _ => found.is_laid_out_from(at_home),
        };
        Ok((!is_same, Some(found.hash())))
    }
}

/// ADT writes a function module's signature as ABAP, and RFC as comments.
fn below_signature(module: &Sources) -> impl Iterator<Item = &str> {
    let lines = module.get(Include::Main).as_str().lines().skip_while(|line| !line.ends_with('.')).skip(1);
    lines.skip_while(|line| line.is_empty() || line.starts_with("*\""))
}
