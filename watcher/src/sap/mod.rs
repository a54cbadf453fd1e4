//! A configured system, and the limits on what the watcher does in it.

mod connection;
mod dump_folder;
mod kept_open;
mod known;
mod lookups;
mod packages;
mod practice_app;
mod probes;
mod refused_logon;
mod replace;
mod repository;
mod rfc;
mod session;
mod site;
pub mod suspects;
mod transport;
mod trial_object;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use abap::dump::Dump;
use abap::values::Unmasked;
use adt::{Client, DumpId, FeedPages, FeedQuery, Rfc, SignIn};
use anyhow::Context;
use jiff::Timestamp;

pub use connection::Connection;
pub use dump_folder::DumpFolder;
pub use kept_open::KeptOpen;
pub use lookups::Fetched;
pub use practice_app::PracticeApp;
pub use replace::{Versions, WriteEnd, WriteOrder};
pub use site::{Site, Systems};
pub use transport::TransportChoice;
pub use trial_object::{TrialNames, TrialObject, TrialRun};

use crate::config::{Config, System, Usage};
use crate::error::{Result, StepError};
use crate::store::Store;

/// What the id starts with of a dump that only a trace tells of.
pub const TRACED_ID_START: &str = "trace-";
/// What to do about a system that has no dump feed.
pub const WITHOUT_FEED: &str = "Set dump_folder and drop dumps from ST22 there, or configure its traces with \
                                dump_users = [\"*\"]. `watcher analyze FILE` needs neither.";

#[derive(Clone)]
pub struct Sap {
    /// Unless the system is marked writable, it refuses to lock, write or run anything.
    client: Client,
    pub system: Arc<System>,
    pub store: Store,
    connection: Arc<Connection>,
    /// Set for a system without ADT, to which the client sends nothing.
    rfc: Option<Rfc>,
    package_trees: Arc<packages::PackageTrees>,
    known: Arc<known::KnownSources>,
    /// The fingerprint of the logon.
    logon: String,
    is_refusal_noted: Arc<AtomicBool>,
    drops_locks: Arc<AtomicBool>,
}

impl Sap {
    /// Sends nothing yet, and never will if SAP has refused this logon before.
    pub fn new(config: &Config, system: &System, store: &Store) -> anyhow::Result<Self> {
        let credentials = system.credentials(&config.environment).map_err(Usage::wrap)?;
        let logon = refused_logon::fingerprint(system, &credentials);
        let connection = Connection::to(config, system)?;
        let sign_in_file = store.folder.path().join(format!("tokens-{}", system.name));
        let client = connection.log_on(system, credentials, sign_in_file)?;
        let client = if system.writable { client } else { client.read_only() };
        let (client, rfc) = match system.has_adt() {
            true => (client, None),
            false => (client.clone().without_adt(), Some(Rfc::new(client))),
        };
        let sap = Self {
            client,
            system: Arc::new(system.clone()),
            store: store.clone(),
            connection: Arc::new(connection),
            rfc,
            package_trees: Arc::default(),
            known: known::KnownSources::of(system, store.folder.path()).into(),
            logon,
            is_refusal_noted: Arc::default(),
            drops_locks: Arc::default(),
        };
        if sap.was_refused(&sap.logon) {
            sap.client.assume_logon_refused();
        }
        Ok(sap)
    }

    pub fn name(&self) -> &str {
        &self.system.name
    }

    /// Begins a sign-in that ends at this loopback address. `None` if the system needs none.
    pub async fn sign_in(&self, redirect: &str) -> Result<Option<SignIn>> {
        Ok(self.client.sign_in(redirect).await?)
    }

    /// Why nothing can be written or run here, if that is so.
    pub fn obstacle_to_writing(&self) -> Option<String> {
        let name = self.name();
        if !self.system.has_adt() {
            Some(format!("{name} has no ADT"))
        } else if !self.system.writable {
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

    /// The whole dump, or `None` if SAP has no text for it: release 7.50 serves none, and old dumps are deleted.
    pub async fn dump(&self, id: &str) -> Result<Option<Unmasked<Dump>>> {
        if DumpFolder::is_id(id) {
            return Ok(self.dump_folder().map_or(Ok(None), |folder| folder.dump(id))?);
        } else if id.starts_with(TRACED_ID_START) {
            return Ok(None);
        }
        let id: DumpId = id.parse().ok().context("the case has lost the id of its dump")?;
        match self.client.dump_text(&id).await {
            Err(adt::Error::NotFound(_)) => Ok(None),
            text => Ok(Some(Unmasked::new(Dump::read(&text?).context("SAP's text of the dump cannot be read")?))),
        }
    }

    pub fn dump_folder(&self) -> Option<DumpFolder> {
        self.system.dump_folder.clone().map(DumpFolder)
    }

    /// Whether there is no dump feed at all, as on release 7.40 or without ADT.
    pub async fn lacks_feed(&self) -> bool {
        self.feed_clock().await.is_err_and(|error| means_no_feed(&error))
    }

    pub fn feed<'a>(&'a self, query: &'a FeedQuery) -> FeedPages<'a> {
        self.client.dump_feed_pages(query)
    }

    /// SAP's own clock, which can differ from ours by hours. Without a feed, ours dates the dumps.
    pub async fn clock(&self) -> Result<Option<Timestamp>> {
        self.feed_clock().await.or_else(|error| if means_no_feed(&error) { Ok(None) } else { Err(error) })
    }

    pub async fn feed_clock(&self) -> Result<Option<Timestamp>> {
        // A start in the future keeps the read short, whichever clock is ahead.
        let from = Some(Timestamp::now() + jiff::SignedDuration::from_hours(48));
        Ok(self.client.dump_feed(&FeedQuery { users: self.system.feed_users(), from, limit: Some(1) }).await?.updated)
    }
}

/// Of an error in reading the dump feed.
pub fn means_no_feed(error: &StepError) -> bool {
    matches!(error, StepError::Sap(adt::Error::NotFound(_) | adt::Error::NoAdt))
}
