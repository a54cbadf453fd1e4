//! What every part of a running watcher shares.

use std::sync::Arc;

use anyhow::Result;

use crate::case::Push;
use crate::config::Config;
use crate::failure::is_refused_logon;
use crate::folder::Folder;
use crate::privacy::Mask;
use crate::push::Pusher;
use crate::sap::{Latch, Sap};
use crate::secret::Secret;
use crate::store::Store;

pub struct Watcher {
    pub config: Config,
    pub folder: Folder,
    pub store: Store,
    pub sap: Sap,
    pub mask: Mask,
    latch: Latch,
}

impl Watcher {
    /// Sends nothing yet. Fails if SAP has refused this logon before.
    pub fn open(config: Config) -> Result<Arc<Self>> {
        config.system()?;
        let folder = Folder::open(&config.state_dir())?;
        let store = Store::open(&folder)?;
        let sap = Sap::new(&config, &folder, &store)?;
        let latch = Latch::of(&config, &folder)?;
        latch.check()?;
        let mask = Mask::new(store.fact_or("mask_seed", Secret::random())?, config.privacy.strict, config.secrets());
        Ok(Arc::new(Self { config, folder, store, sap, mask, latch }))
    }

    /// Tells whoever follows a case what is going on.
    pub fn note(&self, case_id: &str, text: &str) -> Result<()> {
        // The service prints each timeline entry. An analysis that is not stored has none.
        if !self.store.note(case_id, text)? {
            crate::terminal::say(text);
        }
        Ok(())
    }

    /// Every command that talks to SAP passes its result through here, so that a refused logon is never repeated.
    pub async fn heed_refused_logon<T>(&self, result: Result<T>) -> Result<T> {
        if !result.as_ref().is_err_and(is_refused_logon) {
            return result;
        }
        self.latch.close()?;
        let title = format!("Watcher stopped ({})", self.sap.system.name);
        let text = format!("{}.", self.latch.advice());
        self.store.add_push(&Push { title, text, page: None, question: None, is_urgent: true })?;
        Pusher::new(self)?.flush().await;
        Err(anyhow::Error::msg(self.latch.advice()))
    }
}
