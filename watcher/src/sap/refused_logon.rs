//! Remembers a refused logon across restarts. SAP locks a user after a few, and a service manager restarts at once.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use abap::SourceHash;
use cases::Push;

use super::Sap;
use crate::config::{Config, Credentials, System};
use crate::error::{Result, StepError};

impl Sap {
    /// What a person must do, if SAP has refused the logon. From then on no request goes to this system.
    pub fn logon_refusal(&self) -> Option<String> {
        let System { name, user, .. } = &*self.system;
        let kind = self.system.kind_of_logon().in_words();
        self.client.is_logon_refused().then(|| {
            format!(
                "SAP refused the logon of {user} in {name}. It is not tried again, since that would lock the user. \
                 Correct the {kind}, and the watcher goes on where it stopped. If the cause was in SAP, delete the \
                 file logon-refused-{name} in the state folder"
            )
        })
    }

    /// Makes sure that no other process tries a refused logon again, and pushes it once.
    pub fn note_refused_logon(&self) -> Result<()> {
        let Some(advice) = self.logon_refusal().filter(|_| !self.is_refusal_noted.load(Relaxed)) else { return Ok(()) };
        if !self.was_refused(&self.logon) {
            let written = std::fs::write(self.refusal_file(), &self.logon);
            written.map_err(|error| {
                StepError::Store(format!("cannot write {}: {error}", self.refusal_file().display()))
            })?;
            self.store.add_push(&Push::alert(
                format!("Logon refused ({})", self.name()),
                format!("{advice}."),
                true,
            ))?;
        }
        self.is_refusal_noted.store(true, Relaxed);
        Ok(())
    }

    /// Whether this configuration has a logon to try in place of a refused one.
    pub fn has_new_logon_in(&self, config: &Config) -> bool {
        let mut same = config.systems().iter().filter(|system| system.name == self.name());
        let is_new = |system: &System| {
            system
                .credentials(&config.environment)
                .is_ok_and(|credentials| !self.was_refused(&fingerprint(system, &credentials)))
        };
        self.is_refusal_noted.load(Relaxed) && same.any(is_new)
    }

    /// For a new sign-in, which has the same fingerprint as the old one.
    pub fn forget_refused_logon(&self) -> std::io::Result<()> {
        if self.was_refused(&self.logon) { std::fs::remove_file(self.refusal_file()) } else { Ok(()) }
    }

    pub(super) fn was_refused(&self, logon: &str) -> bool {
        std::fs::read_to_string(self.refusal_file()).is_ok_and(|refused| refused == logon)
    }

    fn refusal_file(&self) -> PathBuf {
        self.store.folder.path().join(format!("logon-refused-{}", self.name()))
    }
}

/// Long enough to notice a corrected logon, and too short to confirm a guessed password.
pub(super) fn fingerprint(System { url, client, user, .. }: &System, credentials: &Credentials) -> String {
    let secrets: String = credentials.secrets().map(|secret| format!("\n{}", secret.reveal())).collect();
    SourceHash::of(&format!("{url}\n{client}\n{user}{secrets}")).as_str()[..6].to_owned()
}
