//! The configured system, and the limits on what the watcher does in it.

mod latch;
mod replace;

use std::sync::Arc;

use abap::dump::Dump;
use abap::{Object, Sources};
use adt::{Client, DumpId, FeedQuery, Logon, Metadata, Version};
use anyhow::{Context, Result};
use jiff::Timestamp;

pub use latch::Latch;
pub use replace::{Found, Outcome, Warrant};

use crate::config::{Config, System};
use crate::failure::Usage;
use crate::folder::Folder;
use crate::store::Store;

#[derive(Clone)]
pub struct Sap {
    pub client: Client,
    pub system: Arc<System>,
    pub folder: Folder,
    pub store: Store,
}

impl Sap {
    /// Sends nothing yet.
    pub fn new(config: &Config, folder: &Folder, store: &Store) -> Result<Self> {
        let system = config.system()?;
        let password = system.password(&config.environment).map_err(Usage::wrap)?;
        let client = client_for(config, system, &system.user, password.reveal())?;
        Ok(Self { client, system: Arc::new(system.clone()), folder: folder.clone(), store: store.clone() })
    }

    /// The object's metadata, if it is in an allowed package. The trial class never is a target.
    pub async fn allowed(&self, object: &Object) -> Result<Option<Metadata>> {
        if object.name == self.system.trial_class {
            return Ok(None);
        }
        Ok(self.client.metadata(object).await?.filter(|metadata| self.system.allows(&metadata.package)))
    }

    /// Why a fix for an object in this allowed package cannot be offered, if that is so.
    pub async fn obstacle_to_writing(&self, package: &str) -> Result<Option<String>> {
        Ok(if !self.system.writable {
            Some(format!("{} is not marked writable", self.system.name))
        } else if !self.client.package_is_local(package).await? {
            Some(format!("package {package} needs a transport request, and the watcher writes to local packages only"))
        } else {
            None
        })
    }

    /// The source that runs, or `None` if there is no such object.
    pub async fn active(&self, object: &Object) -> Result<Option<Sources>> {
        match self.client.sources(object, Version::Active).await {
            Err(adt::Error::NotFound(_)) => Ok(None),
            other => Ok(Some(other?)),
        }
    }

    /// The whole dump, or `None` if SAP has no text for it: release 7.50 serves none, and old dumps are deleted.
    pub async fn dump(&self, id: &DumpId) -> Result<Option<Dump>> {
        match self.client.dump_text(id).await {
            Err(adt::Error::NotFound(_)) => Ok(None),
            text => Ok(Some(Dump::read(&text?).context("SAP's text of the dump cannot be read")?)),
        }
    }

    /// SAP's own clock, which can differ from ours by hours.
    pub async fn clock(&self) -> Result<Option<Timestamp>> {
        // A start in the future keeps the read short, whichever clock is ahead.
        let from = Some(Timestamp::now() + jiff::SignedDuration::from_hours(48));
        Ok(self.client.dump_feed(&FeedQuery { users: self.system.feed_users(), from, limit: Some(1) }).await?.updated)
    }
}

pub fn client_for(config: &Config, system: &System, user: &str, password: &str) -> Result<Client> {
    let (url, client) = (system.url.clone(), system.client.clone());
    let mut route = adt::Route::default();
    route.timeout = Some(config.timing.request.unsigned_abs());
    Client::via(Logon { url, client, user: user.to_owned(), password: password.to_owned() }, route).map_err(Usage::wrap)
}
