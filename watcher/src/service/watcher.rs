//! The parts of a running watcher. Only the service and the commands know this; a step gets the parts that it needs.

use std::sync::Arc;

use abap::values::Privacy;
use anyhow::{Result, bail};
use cases::Secret;

use super::health::Health;
use super::telemetry::Telemetry;
use crate::channels::Pusher;
use crate::config::{Config, Usage};
use crate::error::StepError;
use crate::forge::Forges;
use crate::sap::{Sap, Site, Systems};
use crate::store::{Folder, Store};

pub struct Watcher {
    pub config: Config,
    pub store: Store,
    pub systems: Systems,
    pub forges: Forges,
    pub privacy: Privacy,
    pub health: Health,
    pub telemetry: Telemetry,
}

impl Watcher {
    /// Sends nothing yet.
    pub fn open(config: Config) -> Result<Arc<Self>> {
        config.system()?;
        let store = Store::open(&Folder::open(&config.state_dir())?)?;
        store.add_channels(&Vec::from_iter(config.channels.iter().map(|channel| channel.name.as_str())))?;
        let systems = Systems::of(&config, &store)?;
        let forges = Forges::of(&config)?;
        let secrets = config.secrets().iter().map(|secret| secret.reveal().to_owned()).collect();
        let privacy =
            Privacy::new(store.fact_or("mask_seed", Secret::random())?.reveal(), config.privacy.strict, secrets);
        let health = Health::new(systems.iter().map(Sap::name));
        let telemetry = Telemetry::new(&config, &store)?;
        Ok(Arc::new(Self { config, store, systems, forges, privacy, health, telemetry }))
    }

    /// For the system of this name, or without a name for the one that [`Config::system`] picks.
    pub fn site(&self, name: Option<&str>) -> Result<Site<'_>> {
        self.systems.site(name.unwrap_or(&self.config.system()?.name)).map_err(Usage::wrap)
    }

    pub fn system_or_main(&self, name: Option<&str>) -> Result<&Sap> {
        Ok(self.site(name)?.origin)
    }

    pub fn pusher(&self) -> Result<Pusher<'_>> {
        Pusher::new(&self.config, &self.store, &self.privacy)
    }

    /// Waits until SAP has refused a logon, and the configuration has another one for that system.
    pub async fn config_with_new_logon(&self, load: impl Fn() -> Result<Config>) -> Config {
        let mut changes = self.store.changes();
        while !self.systems.iter().any(|sap| sap.logon_refusal().is_some()) {
            changes.changed().await.ok();
        }
        let mut tries = 0u32;
        loop {
            tokio::time::sleep(self.config.timing.pause_after(tries)).await;
            match load() {
                Ok(config) if self.systems.iter().any(|sap| sap.has_new_logon_in(&config)) => return config,
                _ => tries = tries.saturating_add(1),
            }
        }
    }

    /// Every command that talks to SAP passes its result through here.
    pub async fn heed_refused_logon<T>(&self, result: Result<T>) -> Result<T> {
        let refusals = Vec::from_iter(self.systems.iter().filter_map(Sap::logon_refusal));
        if refusals.is_empty() {
            return result;
        }
        self.systems.iter().try_for_each(Sap::note_refused_logon)?;
        self.pusher()?.flush().await;
        match result.map_err(StepError::from) {
            Err(StepError::Sap(adt::Error::LogonRefused)) => bail!("{}", refusals.join(". ")),
            other => Ok(other?),
        }
    }
}
