//! Checks that an SSH server is the one in `known_hosts`. The watcher never learns a key by itself.
//!
//! russh has a check of its own, but it matches no wildcard and passes over `@revoked`.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use hmac::{Hmac, KeyInit, Mac};
use russh::keys::ssh_key::known_hosts::{Entry, HostPatterns, Marker};
use russh::keys::{Algorithm, HashAlg, PublicKey, PublicKeyOrCertificate};
use sha1::Sha1;
use tokio::process::Command;
use wildmatch::WildMatch;

use super::hop::Hop;
use super::openssh;

/// What `known_hosts` says about one server.
pub struct KnownHost {
    hop: Hop,
    /// The name under which its keys are listed.
    name: String,
    /// Each with the file that lists it.
    keys: Vec<(PublicKey, PathBuf)>,
    /// Whichever hosts their lines name.
    revoked: Vec<(PublicKey, PathBuf)>,
}

impl KnownHost {
    pub async fn load(hop: &Hop) -> Result<Self> {
        let mut entries = Vec::new();
        for file in &hop.known_hosts {
            entries.extend(read_entries(file).await?.into_iter().map(|entry| (entry, file)));
        }
        let keys_where = |wanted: &dyn Fn(&Entry) -> bool| -> Vec<_> {
            let entries = entries.iter().filter(|(entry, _)| wanted(entry));
            entries.map(|(entry, file)| (entry.public_key().clone(), file.to_path_buf())).collect()
        };
        let keys_of = |name: &str| keys_where(&|entry| entry.marker().is_none() && lists(entry.host_patterns(), name));

        let mut name = hop.host_key_alias.as_ref().unwrap_or(&hop.host_name).to_lowercase();
        if hop.host_key_alias.is_none() && hop.port != 22 {
            // Like `ssh`, this falls back on the entries without a port.
            let with_port = format!("[{name}]:{}", hop.port);
            if !keys_of(&with_port).is_empty() {
                name = with_port;
            }
        }
        let revoked = keys_where(&|entry| entry.marker() == Some(&Marker::Revoked));
        Ok(Self { hop: hop.clone(), keys: keys_of(&name), name, revoked })
    }

    /// A server has keys of several kinds, and shows the first that we ask for. So the kinds we know go first.
    pub fn algorithms(&self) -> Vec<Algorithm> {
        let same_kind = |a: Algorithm, b: Algorithm| a == b || (a.is_rsa() && b.is_rsa());
        let is_known = |kind: &Algorithm| self.keys.iter().any(|(key, _)| same_kind(key.algorithm(), kind.clone()));
        let mut algorithms = russh::Preferred::default().key.into_owned();
        algorithms.sort_by_key(|offered| !is_known(offered));
        algorithms
    }

    async fn check(&self, key: &PublicKey) -> Result<()> {
        let is_it = |(listed, _): &&(PublicKey, PathBuf)| listed.key_data() == key.key_data();
        let Hop { host_name, port, by_hand, revoked_keys, .. } = &self.hop;
        let shown = format!("The host key of {host_name}, {},", key.fingerprint(HashAlg::Sha256));

        let revoked_in = match revoked_keys {
            Some(list) if is_revoked(key, list).await? => Some(list),
            _ => self.revoked.iter().find(is_it).map(|(_, file)| file),
        };
        if let Some(file) = revoked_in {
            bail!("{shown} is revoked in {}. Give the host a new key.", file.display());
        }
        if self.keys.iter().any(|listed| is_it(&listed)) {
            return Ok(());
        }
        // An entry without a port can be that of another server on the same machine.
        let is_listed_as_such = *port == 22 || self.hop.host_key_alias.is_some() || self.name.starts_with('[');
        match self.keys.first() {
            Some((_, file)) if is_listed_as_such => bail!(
                "{shown} has changed, so another machine may be answering. If the change is genuine, run \
                 `ssh-keygen -f '{}' -R '{}'` and accept the new key with `{by_hand}`.",
                file.display(),
                self.name
            ),
            _ => bail!("{shown} is unknown. If it is the host's, accept it once with `{by_hand}`."),
        }
    }
}

impl russh::client::Handler for KnownHost {
    type Error = anyhow::Error;

    async fn check_server_key(&mut self, shown: &PublicKeyOrCertificate) -> Result<bool> {
        match shown {
            PublicKeyOrCertificate::PublicKey { key, .. } => self.check(key).await.map(|()| true),
            PublicKeyOrCertificate::Certificate(_) => bail!("The host showed a certificate. Give it a plain key too."),
        }
    }
}

/// Like `ssh`, this passes over a missing file and over lines that it cannot read.
async fn read_entries(file: &Path) -> Result<Vec<Entry>> {
    let bytes = match tokio::fs::read(file).await {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        result => result.map_err(|error| anyhow!("{} cannot be read: {error}. Check its rights.", file.display()))?,
    };
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    // The parser wants exactly one blank between the fields.
    Ok(lines.filter_map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ").parse().ok()).collect())
}

fn lists(patterns: &HostPatterns, name: &str) -> bool {
    let matches = |pattern: &str| WildMatch::new(&pattern.to_lowercase()).matches(name);
    match patterns {
        HostPatterns::HashedName { salt, hash } => {
            Hmac::<Sha1>::new_from_slice(salt).is_ok_and(|mac| mac.chain_update(name).verify_slice(hash).is_ok())
        }
        HostPatterns::Patterns(patterns) => {
            let is_excluded = patterns.iter().filter_map(|pattern| pattern.strip_prefix('!')).any(matches);
            !is_excluded && patterns.iter().any(|pattern| matches(pattern))
        }
    }
}

/// The file of RevokedHostKeys holds public keys, or is a revocation list in OpenSSH's binary format.
async fn is_revoked(key: &PublicKey, list: &Path) -> Result<bool> {
    let unusable = |why: &dyn std::fmt::Display| {
        anyhow!("No host is trusted while {} cannot be read: {why}. Check RevokedHostKeys.", list.display())
    };
    let bytes = tokio::fs::read(list).await.map_err(|error| unusable(&error))?;
    if !bytes.starts_with(b"SSHKRL") {
        let encoded = PublicKey::from(key.key_data().clone()).to_openssh()?;
        let encoded = encoded.split_whitespace().nth(1);
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        return Ok(lines.any(|line| line.split_whitespace().nth(1) == encoded));
    }
    let mut key_file = tempfile::NamedTempFile::new()?;
    writeln!(key_file, "{}", key.to_openssh()?)?;
    let answer = openssh::run(Command::new("ssh-keygen").arg("-Qf").arg(list).arg(key_file.path())).await;
    match answer.map_err(|error| unusable(&error))?.status.code() {
        Some(0) => Ok(false),
        Some(1) => Ok(true),
        _ => Err(unusable(&"ssh-keygen rejects it")),
    }
}
