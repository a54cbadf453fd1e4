//! Checks that an SSH server is the one in `known_hosts`. The watcher never learns a key by itself.

use anyhow::{Result, anyhow, bail};
use russh::keys::known_hosts::known_host_keys_path;
use russh::keys::{Algorithm, HashAlg, PublicKey, PublicKeyOrCertificate, parse_public_key_base64};

use super::Ssh;

/// What `known_hosts` says about one server.
pub struct KnownHost {
    ssh: Ssh,
    keys: Vec<PublicKey>,
    revoked: Vec<PublicKey>,
}

impl KnownHost {
    pub fn load(ssh: &Ssh) -> Result<Self> {
        let file = &ssh.known_hosts;
        let keys = known_host_keys_path(&ssh.host, ssh.port, file)
            .map_err(|error| anyhow!("{} has a broken entry for this host: {error}. Repair it.", file.display()))?;
        // russh passes over `@revoked` lines. A revoked key is refused here, whichever hosts its line names.
        let text = std::fs::read_to_string(file).unwrap_or_default();
        let revoked = text.lines().filter_map(|line| line.trim_start().strip_prefix("@revoked"));
        let revoked = revoked.filter_map(|entry| parse_public_key_base64(entry.split_whitespace().nth(2)?).ok());
        Ok(Self { ssh: ssh.clone(), keys: keys.into_iter().map(|(_, key)| key).collect(), revoked: revoked.collect() })
    }

    /// A server has keys of several kinds, and shows the first that we ask for. So the kinds we know go first.
    pub fn algorithms(&self) -> Vec<Algorithm> {
        let same_kind = |a: Algorithm, b: Algorithm| a == b || (a.is_rsa() && b.is_rsa());
        let mut algorithms = russh::Preferred::default().key.into_owned();
        algorithms.sort_by_key(|offered| !self.keys.iter().any(|key| same_kind(key.algorithm(), offered.clone())));
        algorithms
    }

    fn check(&self, key: &PublicKey) -> Result<()> {
        let among = |keys: &[PublicKey]| keys.iter().any(|known| known.key_data() == key.key_data());
        let Ssh { host, port, user, known_hosts, .. } = &self.ssh;
        let (file, fingerprint) = (known_hosts.display(), key.fingerprint(HashAlg::Sha256));
        let log_in = format!("`ssh -o 'UserKnownHostsFile=\"{file}\"' -p {port} {user}@{host}`");
        if among(&self.revoked) {
            bail!("The host key {fingerprint} is revoked in {file}. Give the host a new key.");
        } else if among(&self.keys) {
            Ok(())
        } else if self.keys.is_empty() {
            bail!("The host key {fingerprint} is unknown. If it is the host's, accept it once with {log_in}.");
        } else {
            let entry = if *port == 22 { host.clone() } else { format!("[{host}]:{port}") };
            bail!(
                "The host key has changed to {fingerprint}, so another machine may be answering. If the change is \
                 genuine, run `ssh-keygen -f '{file}' -R '{entry}'` and accept the new key with {log_in}."
            );
        }
    }
}

impl russh::client::Handler for KnownHost {
    type Error = anyhow::Error;

    async fn check_server_key(&mut self, shown: &PublicKeyOrCertificate) -> Result<bool> {
        match shown {
            PublicKeyOrCertificate::PublicKey { key, .. } => self.check(key).map(|()| true),
            PublicKeyOrCertificate::Certificate(_) => bail!("The host showed a certificate. Give it a plain key too."),
        }
    }
}
