//! What every part of a running watcher shares.

use std::sync::Arc;

use abap::values::Privacy;
use anyhow::{Context, Result, bail};
use cases::{Push, Secret};

use crate::channels::ntfy::Pusher;
use crate::config::{Config, Usage};
use crate::sap::failure::is_refused_logon;
use crate::sap::{Sap, Site};
use crate::service::health::Health;
use crate::store::{Folder, Store};

pub struct Watcher {
    pub config: Config,
    pub folder: Folder,
    pub store: Store,
    pub systems: Vec<Sap>,
    pub privacy: Privacy,
    pub health: Health,
}

impl Watcher {
    /// Sends nothing yet.
    pub fn open(config: Config) -> Result<Arc<Self>> {
        config.system()?;
        let folder = Folder::open(&config.state_dir())?;
        let store = Store::open(&folder)?;
        let systems = config.systems().iter().map(|system| Sap::new(&config, system, &folder, &store));
        let systems = systems.collect::<Result<Vec<_>>>()?;
        let secrets = config.secrets().iter().map(|secret| secret.reveal().to_owned()).collect();
        let privacy =
            Privacy::new(store.fact_or("mask_seed", Secret::random())?.reveal(), config.privacy.strict, secrets);
        let health = Health::new(systems.iter().map(Sap::name));
        Ok(Arc::new(Self { config, folder, store, systems, privacy, health }))
    }

    pub fn system(&self, name: &str) -> Result<&Sap> {
        let found = self.systems.iter().find(|sap| sap.name().eq_ignore_ascii_case(name));
        found.with_context(|| format!("no system {name} is configured")).map_err(Usage::wrap)
    }

    /// The system of this name, or without a name the one that [`Config::system`] picks.
    pub fn system_or_main(&self, name: Option<&str>) -> Result<&Sap> {
        self.system(name.unwrap_or(&self.config.system()?.name))
    }

    pub fn site<'a>(&'a self, origin: &'a Sap) -> Result<Site<'a>> {
        Ok(Site { origin, home: origin.system.repair_in.as_deref().map_or(Ok(origin), |name| self.system(name))? })
    }

    /// Tells whoever follows a case what is going on.
    pub fn note(&self, case_id: &str, text: &str) -> Result<()> {
        // The service prints each timeline entry. An analysis that is not stored has none.
        if !self.store.note(case_id, text)? {
            crate::cli::terminal::say(text);
        }
        Ok(())
    }

    /// Pushes something about a system, not about a case.
    pub fn alert(&self, title: String, text: String, is_urgent: bool) -> Result<()> {
        self.store.add_push(&Push { title, text, page: None, question: None, is_urgent })
    }

    /// Makes sure that no refused logon is tried again, and pushes each once. Fails when no system is left.
    pub fn latch_refused_logons(&self) -> Result<()> {
        let refused: Vec<&Sap> = self.systems.iter().filter(|sap| sap.client.is_logon_refused()).collect();
        for sap in refused.iter().filter(|sap| !sap.latch.is_closed()) {
            sap.latch.close()?;
            self.alert(format!("Logon refused ({})", sap.name()), format!("{}.", sap.latch.advice), true)?;
        }
        if refused.len() == self.systems.len() { Err(adt::Error::LogonRefused.into()) } else { Ok(()) }
    }

    /// Every command that talks to SAP passes its result through here.
    pub async fn heed_refused_logon<T>(&self, result: Result<T>) -> Result<T> {
        if !result.as_ref().is_err_and(is_refused_logon) {
            return result;
        }
        self.latch_refused_logons().or_else(|error| if is_refused_logon(&error) { Ok(()) } else { Err(error) })?;
        Pusher::new(self)?.flush().await;
        let refused = self.systems.iter().filter(|sap| sap.client.is_logon_refused());
        bail!("{}", refused.map(|sap| sap.latch.advice.as_str()).collect::<Vec<_>>().join(". "))
    }
}
