//! Reading repository objects, and running their tests.

use abap::{Object, Sources};
use adt::{Metadata, Runner, Version};
use anyhow::Context;

use super::Sap;
use crate::error::Result;

impl Sap {
    /// `None` if there is no such object.
    pub async fn metadata(&self, object: &Object) -> Result<Option<Metadata>> {
        Ok(self.client.metadata(object).await?)
    }

    /// The object's metadata, if it is in an allowed package. A trial object never is a target.
    pub async fn allowed(&self, object: &Object) -> Result<Option<Metadata>> {
        if self.trial_names().has(object.name.as_str()) {
            return Ok(None);
        }
        if let Some(rfc) = self.over_rfc() {
            return rfc.allowed(object).await;
        }
        let Some(metadata) = self.client.metadata(object).await? else { return Ok(None) };
        Ok(self.allows(&metadata.package).await?.then_some(metadata))
    }

    pub(super) async fn allowed_package(&self, object: &Object) -> Result<String> {
        Ok(self.allowed(object).await?.with_context(|| format!("{object} is not in an allowed package"))?.package)
    }

    /// The source that runs, or `None` if there is no such object.
    pub async fn active(&self, object: &Object) -> Result<Option<Sources>> {
        if let Some(rfc) = self.over_rfc() {
            return rfc.active(object).await;
        }
        match self.client.sources(object, Version::Active).await {
            Err(adt::Error::NotFound(_)) => Ok(None),
            other => Ok(Some(other?)),
        }
    }

    /// A session that has loaded no code yet, and so runs the tests on what is active when they start.
    pub async fn test_runner(&self) -> Runner {
        self.client.open_runner().await
    }
}
