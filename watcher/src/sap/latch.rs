//! Remembers a refused logon across restarts. SAP locks a user after a few, and a service manager restarts at once.

use std::path::PathBuf;

use abap::SourceHash;
use anyhow::{Context, Result};
use cases::Secret;

use crate::config::System;
use crate::store::Folder;

#[derive(Clone)]
pub struct Latch {
    file: PathBuf,
    /// Long enough to notice a corrected logon, and too short to confirm a guessed password.
    fingerprint: String,
    pub advice: String,
}

impl Latch {
    pub(super) fn new(system: &System, password: &Secret, folder: &Folder) -> Self {
        let System { name, url, client, user, .. } = system;
        let file = format!("logon-refused-{name}");
        Self {
            file: folder.path().join(&file),
            fingerprint: SourceHash::of(&[url, client, user, password.reveal()].join("\n")).as_str()[..6].to_owned(),
            advice: format!(
                "SAP refused the logon of {user} in {name}. It is not tried again, since that would lock the user. \
                 Correct the password and restart the watcher; open cases go on where they stopped. If the cause was in \
                 SAP, delete the file {file} in the state folder"
            ),
        }
    }

    /// Whether this very logon was refused.
    pub fn is_closed(&self) -> bool {
        std::fs::read_to_string(&self.file).is_ok_and(|refused| refused == self.fingerprint)
    }

    pub fn close(&self) -> Result<()> {
        std::fs::write(&self.file, &self.fingerprint).with_context(|| format!("cannot write {}", self.file.display()))
    }
}
