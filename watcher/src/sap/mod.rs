//! A configured system, and the limits on what the watcher does in it.

mod connection;
pub mod failure;
mod latch;
mod replace;
mod session;
mod site;
mod transport;
mod trial_class;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use abap::dump::Dump;
use abap::values::Unmasked;
use abap::{Object, Sources};
use adt::{Client, DumpId, FeedQuery, Metadata, Version};
use anyhow::{Context, Result};
use jiff::Timestamp;

pub use connection::Connection;
pub use latch::Latch;
pub use replace::{Found, NeedsRequest, Outcome, Warrant};
pub use site::Site;
pub use trial_class::TrialClass;

use crate::config::{Config, System, Usage};
use crate::store::{Folder, Store};

#[derive(Clone)]
pub struct Sap {
    /// Unless the system is marked writable, it refuses to lock, write or run anything.
    pub client: Client,
    pub system: Arc<System>,
    pub folder: Folder,
    pub store: Store,
    pub latch: Latch,
    drops_locks: Arc<AtomicBool>,
    pub connection: Arc<Connection>,
}

impl Sap {
    /// Sends nothing yet, and never will if SAP has refused this logon before.
    pub fn new(config: &Config, system: &System, folder: &Folder, store: &Store) -> Result<Self> {
        let password = system.password(&config.environment).map_err(Usage::wrap)?;
        let connection = Connection::to(config, system)?;
        let client = connection.log_on(&system.user, &password)?;
        let latch = Latch::new(system, &password, folder);
        if latch.is_closed() {
            client.assume_logon_refused();
        }
        Ok(Self {
            client: if system.writable { client } else { client.read_only() },
            system: Arc::new(system.clone()),
            folder: folder.clone(),
            store: store.clone(),
            latch,
            drops_locks: Arc::default(),
            connection: Arc::new(connection),
        })
    }

    pub fn name(&self) -> &str {
        &self.system.name
    }

    /// The object's metadata, if it is in an allowed package. The trial class never is a target.
    pub async fn allowed(&self, object: &Object) -> Result<Option<Metadata>> {
        if object.name == self.system.trial_class {
            return Ok(None);
        }
        Ok(self.client.metadata(object).await?.filter(|metadata| self.system.allows(&metadata.package)))
    }

    /// Why nothing can be written or run here, if that is so.
    pub fn obstacle_to_writing(&self) -> Option<String> {
        let name = self.name();
        if !self.system.writable {
            Some(format!("{name} is not marked writable"))
        } else if self.drops_locks.load(Ordering::Relaxed) {
            Some(format!("{name} drops each lock before the write, as releases before 7.51 do"))
        } else {
            None
        }
    }

    /// From now until the next start, this system is only read.
    pub fn give_up_writing(&self) {
        self.drops_locks.store(true, Ordering::Relaxed);
    }

    /// The source that runs, or `None` if there is no such object.
    pub async fn active(&self, object: &Object) -> Result<Option<Sources>> {
        match self.client.sources(object, Version::Active).await {
            Err(adt::Error::NotFound(_)) => Ok(None),
            other => Ok(Some(other?)),
        }
    }

    /// The whole dump, or `None` if SAP has no text for it: release 7.50 serves none, and old dumps are deleted.
    pub async fn dump(&self, id: &DumpId) -> Result<Option<Unmasked<Dump>>> {
        match self.client.dump_text(id).await {
            Err(adt::Error::NotFound(_)) => Ok(None),
            text => Ok(Some(Unmasked::new(Dump::read(&text?).context("SAP's text of the dump cannot be read")?))),
        }
    }

    /// SAP's own clock, which can differ from ours by hours.
    pub async fn clock(&self) -> Result<Option<Timestamp>> {
        // A start in the future keeps the read short, whichever clock is ahead.
        let from = Some(Timestamp::now() + jiff::SignedDuration::from_hours(48));
        Ok(self.client.dump_feed(&FeedQuery { users: self.system.feed_users(), from, limit: Some(1) }).await?.updated)
    }
}
