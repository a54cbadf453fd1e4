//! What `watcher lab install` does in SAP besides writing sources. All that it creates lies in the lab's own package.

use abap::{Object, ObjectName};
use adt::ClassRun;
use anyhow::Result;
use lab::PACKAGE;

use super::Sap;

const DESCRIPTION: &str = "dump-watcher practice app";

/// No call creates what exists already, so each can be repeated.
pub struct PracticeApp<'a>(pub &'a Sap);

impl PracticeApp<'_> {
    /// `None` if there is no such table.
    pub async fn package_of_table(&self, name: &ObjectName) -> Result<Option<String>> {
        Ok(self.0.client.package_of_table(name).await?)
    }

    pub async fn create_package(&self) -> Result<()> {
        match self.0.client.package_is_local(PACKAGE).await {
            Err(adt::Error::NotFound(_)) => Ok(self.0.client.create_local_package(PACKAGE, DESCRIPTION).await?),
            known => Ok(known.map(drop)?),
        }
    }

    /// Returns the errors of its activation.
    pub async fn define_table(&self, name: &ObjectName, definition: &str) -> Result<Vec<String>> {
        Ok(self.0.client.define_table(name, PACKAGE, definition).await?)
    }

    pub async fn create(&self, object: &Object) -> Result<()> {
        if self.0.client.metadata(object).await?.is_none() {
            self.0.client.create(object, PACKAGE, DESCRIPTION).await?;
        }
        Ok(())
    }

    pub async fn run_class(&self, name: &ObjectName) -> Result<ClassRun> {
        Ok(self.0.client.run_class(name).await?)
    }
}
