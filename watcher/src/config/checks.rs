//! `[trial]` and `[[check]]`: what else judges a draft.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::SignedDuration;
use serde::Deserialize;
use sha2::{Digest, Sha256};

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrialSettings {
    /// Runs ATC on both copies, where the system has it.
    pub atc: bool,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UserCheck {
    pub name: String,
    /// A file, and never a name to look for on `PATH`.
    pub command: PathBuf,
    #[serde(default)]
    pub args: Vec<String>,
    sha256: String,
    #[serde(default = "one_minute")]
    pub timeout: SignedDuration,
    /// The configuration's folder, in which it runs.
    #[serde(skip)]
    pub folder: PathBuf,
}

impl UserCheck {
    pub(super) fn complete(&mut self, folder: &Path) -> Result<()> {
        self.folder = std::path::absolute(folder.join("."))?;
        self.command = self.folder.join(&self.command);
        let (name, pin) = (&self.name, self.sha256.trim());
        ensure!(hex::decode(pin).is_ok_and(|hash| hash.len() == 32), "[[check]] {name}: sha256 takes 64 hex digits");
        ensure!(self.timeout.is_positive(), "[[check]] {name}: timeout must be more than zero");
        Ok(())
    }

    /// Call it just before each run.
    pub fn verify_pin(&self) -> Result<()> {
        let file = self.command.display();
        let bytes = std::fs::read(&self.command).with_context(|| format!("cannot read {file}"))?;
        let hash = hex::encode(Sha256::digest(bytes));
        ensure!(
            hash.eq_ignore_ascii_case(self.sha256.trim()),
            "{file} is not the pinned file. If you trust it as it is now, set sha256 = \"{hash}\""
        );
        Ok(())
    }
}

impl Default for TrialSettings {
    fn default() -> Self {
        Self { atc: true }
    }
}

fn one_minute() -> SignedDuration {
    SignedDuration::from_mins(1)
}
