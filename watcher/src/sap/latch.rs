//! Remembers a refused logon across restarts. SAP locks a user after a few, and a service manager restarts at once.

use std::path::PathBuf;

use abap::SourceHash;
use anyhow::{Context, Result, bail};

use crate::config::Config;
use crate::failure::Usage;
use crate::folder::Folder;

pub struct Latch {
    file: PathBuf,
    /// Long enough to notice a corrected logon, and too short to confirm a guessed password.
    fingerprint: String,
    who: String,
}

impl Latch {
    pub fn of(config: &Config, folder: &Folder) -> Result<Self> {
        let system = config.system()?;
        let password = system.password(&config.environment).map_err(Usage::wrap)?;
        let logon = [&system.url, &system.client, &system.user, password.reveal()].join("\n");
        Ok(Self {
            file: folder.path().join("logon-refused"),
            fingerprint: SourceHash::of(&logon).as_str()[..6].to_owned(),
            who: format!("{} in {}", system.user, system.name),
        })
    }

    /// Fails if this very logon was refused before.
    pub fn check(&self) -> Result<()> {
        if std::fs::read_to_string(&self.file).is_ok_and(|refused| refused == self.fingerprint) {
            bail!("{}", self.advice());
        }
        Ok(())
    }

    pub fn close(&self) -> Result<()> {
        std::fs::write(&self.file, &self.fingerprint).with_context(|| format!("cannot write {}", self.file.display()))
    }

    pub fn advice(&self) -> String {
        format!(
            "SAP refused the logon of {}. It is not tried again, since that would lock the user. Correct the password \
             and start the watcher; open cases go on where they stopped. If the cause was in SAP, delete the file \
             logon-refused in the state folder",
            self.who
        )
    }
}
