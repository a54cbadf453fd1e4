//! An `ssh` table of the configuration. What it leaves out comes from OpenSSH's configuration.

use std::fmt;
use std::path::{Path, PathBuf};

use cases::Secret;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ssh {
    /// A host name, or an alias from OpenSSH's configuration.
    #[serde(deserialize_with = "host")]
    pub host: String,
    pub port: Option<u16>,
    pub user: Option<String>,
    /// The only key to offer.
    pub key_file: Option<PathBuf>,
    /// The only file to look the host's key up in.
    pub known_hosts: Option<PathBuf>,
    /// Read in place of `~/.ssh/config`, as with `ssh -F`.
    pub config_file: Option<PathBuf>,
    /// The variable that holds the passphrase of an encrypted key.
    pub passphrase_env: Option<String>,
    #[serde(skip)]
    pub passphrase: Option<Secret>,
    /// The words to put before the remote command, such as `docker exec -i a4h`. No shell interprets them.
    #[serde(default, deserialize_with = "words")]
    pub command_prefix: Vec<String>,
}

impl Ssh {
    pub fn resolve_paths(&mut self, base: &Path) {
        for path in [&mut self.key_file, &mut self.known_hosts, &mut self.config_file].into_iter().flatten() {
            *path = anchor(path, base);
        }
    }
}

impl fmt::Display for Ssh {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.user {
            Some(user) => write!(formatter, "{user}@{}", self.host),
            None => formatter.write_str(&self.host),
        }
    }
}

/// Anchors `~` at the home folder, and a relative path at `base`.
pub fn anchor(path: &Path, base: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => base.join(path),
    }
}

/// Older versions of OpenSSH hand the name to a shell unchecked, in `Match exec`.
fn host<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let host = String::deserialize(deserializer)?;
    let is_plain = host.chars().all(|character| character.is_alphanumeric() || "._-:%+".contains(character));
    if host.is_empty() || host.starts_with('-') || !is_plain {
        return Err(D::Error::custom("`host` is one host name, address or alias. The user goes into `user`"));
    }
    Ok(host)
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
