//! Where traces are: the `[[system.traces]]` table of the configuration.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::Error;
use serde::{Deserialize, Deserializer};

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

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ssh {
    pub host: String,
    #[serde(default = "default_port")]
    pub port: u16,
    pub user: String,
    #[serde(default = "default_key_file")]
    pub key_file: PathBuf,
    #[serde(default = "default_known_hosts")]
    pub known_hosts: PathBuf,
    /// The words to put before the remote command, such as `docker exec -i a4h`. No shell interprets them.
    #[serde(default, deserialize_with = "words")]
    pub command_prefix: Vec<String>,
}

impl TraceSource {
    /// Anchors the paths on this host: `~` at the home folder, and relative ones at `base`.
    pub fn resolve_paths(&mut self, base: &Path) {
        let paths = match &mut self.ssh {
            Some(ssh) => vec![&mut ssh.key_file, &mut ssh.known_hosts],
            None => vec![&mut self.dir],
        };
        for path in paths {
            *path = match (path.strip_prefix("~"), std::env::home_dir()) {
                (Ok(rest), Some(home)) => home.join(rest),
                _ => base.join(&path),
            };
        }
    }
}

impl fmt::Display for TraceSource {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.ssh {
            Some(Ssh { user, host, .. }) => write!(formatter, "{user}@{host}:{}", self.dir.display()),
            None => write!(formatter, "{}", self.dir.display()),
        }
    }
}

fn default_marker() -> String {
    "RABAX: level LEV_RX_ERROR_SAVE completed".into()
}

fn default_port() -> u16 {
    22
}

fn default_key_file() -> PathBuf {
    "~/.ssh/id_ed25519".into()
}

fn default_known_hosts() -> PathBuf {
    "~/.ssh/known_hosts".into()
}

fn marker<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let marker = String::deserialize(deserializer)?;
    if marker.trim().is_empty() || marker.contains('\n') {
        return Err(D::Error::custom("a marker is a piece of one trace line. Leave it out to use SAP's usual one"));
    }
    Ok(marker)
}

fn words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a command prefix is a string or a list of strings")]
    enum Words {
        Line(String),
        List(Vec<String>),
    }
    match Words::deserialize(deserializer)? {
        Words::Line(line) if line.contains(['\'', '"']) => {
            Err(D::Error::custom(r#"quotes do not group words here. Write a list, such as ["sudo", "-u", "a4hadm"]"#))
        }
        Words::Line(line) => Ok(line.split_whitespace().map(String::from).collect()),
        Words::List(words) => Ok(words),
    }
}
