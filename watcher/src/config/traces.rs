//! Where traces are: the `[[system.traces]]` table of the configuration.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::config::{Ssh, anchor};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TraceSource {
    /// The instance's work folder, such as `/usr/sap/A4H/D00/work`.
    pub dir: PathBuf,
    /// The text that stands for a saved dump.
    #[serde(default = "default_marker", deserialize_with = "marker")]
    pub marker: String,
    /// Without it, `dir` is on this host.
    pub ssh: Option<Ssh>,
}

impl TraceSource {
    /// Anchors the paths on this host: `~` at the home folder, and relative ones at `base`.
    pub fn resolve_paths(&mut self, base: &Path) {
        match &mut self.ssh {
            Some(ssh) => ssh.resolve_paths(base),
            None => self.dir = anchor(&self.dir, base),
        }
    }
}

impl fmt::Display for TraceSource {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.ssh {
            Some(ssh) => write!(formatter, "{ssh}:{}", self.dir.display()),
            None => write!(formatter, "{}", self.dir.display()),
        }
    }
}

fn default_marker() -> String {
    "RABAX: level LEV_RX_ERROR_SAVE completed".into()
}

fn marker<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let marker = String::deserialize(deserializer)?;
    if marker.trim().is_empty() || marker.contains('\n') {
        return Err(D::Error::custom("a marker is a piece of one trace line. Leave it out to use SAP's usual one"));
    }
    Ok(marker)
}
