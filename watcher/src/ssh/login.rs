//! Logs in with a key: first those in the configured files, then the agent's others.
//!
//! Servers hang up after about six keys, so a full agent must not crowd out the one that was named.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use cases::Secret;
use russh::client::Handle;
use russh::keys::agent::AgentIdentity;
use russh::keys::agent::client::AgentClient;
use russh::keys::{self, HashAlg, PrivateKey, PrivateKeyWithHashAlg, PublicKey};
use tokio::net::UnixStream;
use tokio::task::spawn_blocking;

use super::hop::Hop;
use super::host_key::KnownHost;

pub async fn log_in(session: &mut Handle<KnownHost>, hop: &Hop, passphrase: Option<&Secret>) -> Result<()> {
    let mut login = Login { session, hop, passphrase, agent: None, refused: Vec::new(), obstacles: Vec::new() };
    let outcome = login.try_all().await;
    let Login { session, refused, mut obstacles, .. } = login;
    match outcome {
        Ok(true) => return Ok(()),
        // A server that has seen too many keys hangs up.
        Err(error) if refused.is_empty() => return Err(error),
        Ok(false) if refused.is_empty() && session.is_closed() => return Err(russh::Error::Disconnect.into()),
        _ => {}
    }
    let Hop { user, host_name, .. } = hop;
    if !refused.is_empty() {
        let keys = refused.iter().map(|(_, name)| name.as_str()).collect::<Vec<_>>().join(", ");
        obstacles.push(format!(
            "It refused {keys}. Add the public key to the authorized_keys of {user}, or name another `key_file`."
        ));
    } else if obstacles.is_empty() {
        obstacles.push("There is no key to offer. Set `key_file`, or load a key with `ssh-add`.".into());
    }
    bail!("The login as {user} on {host_name} failed. {}", obstacles.join(" "))
}

struct Login<'a> {
    session: &'a mut Handle<KnownHost>,
    hop: &'a Hop,
    passphrase: Option<&'a Secret>,
    /// Asked only once it is needed.
    agent: Option<Agent>,
    refused: Vec<(PublicKey, String)>,
    /// Why keys could not be offered, each with its remedy.
    obstacles: Vec<String>,
}

#[derive(Default)]
struct Agent {
    client: Option<AgentClient<UnixStream>>,
    /// Those not offered yet.
    identities: Vec<AgentIdentity>,
}

impl Login<'_> {
    async fn try_all(&mut self) -> Result<bool> {
        for file in &self.hop.key_files {
            if self.try_file(file).await? {
                return Ok(true);
            }
        }
        if self.hop.key_files_only {
            return Ok(false);
        }
        self.try_agent(|_| true).await
    }

    async fn try_file(&mut self, file: &Path) -> Result<bool> {
        let mut loaded = load(file, None).await;
        if loaded.is_err()
            && let Some(public) = public_half(file)
        {
            let is_it = |identity: &AgentIdentity| identity.public_key().key_data() == public.key_data();
            if self.agent().await.identities.iter().any(is_it) {
                return self.try_agent(is_it).await;
            }
        }
        let is_encrypted = matches!(loaded, Err(keys::Error::KeyIsEncrypted));
        if is_encrypted && self.passphrase.is_some() {
            loaded = load(file, self.passphrase).await;
        }
        let name = file.display();
        self.obstacles.push(match loaded {
            Ok(key) => return self.try_key(key, name.to_string()).await,
            Err(keys::Error::KeyIsEncrypted) => {
                format!("The key {name} is encrypted. Load it with `ssh-add`, or set `passphrase_env`.")
            }
            Err(_) if is_encrypted => format!("The passphrase does not open {name}. Check `passphrase_env`."),
            // OpenSSH lists all its default files, whether they exist or not.
            Err(_) if self.hop.key_files.len() > 1 && !file.exists() => return Ok(false),
            Err(error) => format!("The key {name} cannot be used: {error}. Set `key_file` to a private key."),
        });
        Ok(false)
    }

    async fn try_key(&mut self, key: PrivateKey, name: String) -> Result<bool> {
        let public = key.public_key().clone();
        let key = PrivateKeyWithHashAlg::new(Arc::new(key), self.hash_for(&public).await?);
        let is_in = self.session.authenticate_publickey(&self.hop.user, key).await?.success();
        if !is_in && !self.session.is_closed() {
            self.refused.push((public, name));
        }
        Ok(is_in)
    }

    async fn try_agent(&mut self, is_wanted: impl Fn(&AgentIdentity) -> bool) -> Result<bool> {
        let wanted: Vec<_> = self.agent().await.identities.extract_if(.., |identity| is_wanted(identity)).collect();
        for identity in wanted {
            let public = identity.public_key().into_owned();
            let (user, hash) = (&self.hop.user, self.hash_for(&public).await?);
            let name = format!("the agent's key {}", public.fingerprint(HashAlg::Sha256));
            let Some(agent) = self.agent.as_mut().and_then(|agent| agent.client.as_mut()) else { break };
            let answer = match identity {
                AgentIdentity::Certificate { certificate, .. } => {
                    self.session.authenticate_certificate_with(user, certificate, hash, agent).await
                }
                _ if self.refused.iter().any(|(key, _)| key.key_data() == public.key_data()) => continue,
                AgentIdentity::PublicKey { key, .. } => {
                    self.session.authenticate_publickey_with(user, key, hash, agent).await
                }
            };
            match answer {
                Ok(answer) if answer.success() => return Ok(true),
                _ if self.session.is_closed() => break,
                Ok(_) => self.refused.push((public, name)),
                Err(error) => self.obstacles.push(format!("Signing with {name} failed: {error}. Unlock the agent.")),
            }
        }
        Ok(false)
    }

    async fn agent(&mut self) -> &mut Agent {
        if let (None, Some(socket)) = (&self.agent, &self.hop.agent) {
            match Agent::ask(socket).await {
                Ok(agent) => self.agent = Some(agent),
                Err(error) => self.obstacles.push(format!(
                    "The agent at {} does not answer: {error}. Check SSH_AUTH_SOCK or IdentityAgent.",
                    socket.display()
                )),
            }
        }
        self.agent.get_or_insert_default()
    }

    async fn hash_for(&mut self, key: &PublicKey) -> Result<Option<HashAlg>> {
        Ok(if key.algorithm().is_rsa() { self.session.best_supported_rsa_hash().await?.flatten() } else { None })
    }
}

impl Agent {
    async fn ask(socket: &Path) -> Result<Self, keys::Error> {
        let mut client = AgentClient::connect_uds(socket).await?;
        Ok(Self { identities: client.request_identities().await?, client: Some(client) })
    }
}

/// Deriving a key from a passphrase is slow on purpose, so it is kept off the runtime's threads.
async fn load(file: &Path, passphrase: Option<&Secret>) -> Result<PrivateKey, keys::Error> {
    let (file, passphrase) = (file.to_owned(), passphrase.cloned());
    let loaded = spawn_blocking(move || keys::load_secret_key(file, passphrase.as_ref().map(Secret::reveal)));
    loaded.await.map_err(std::io::Error::from)?
}

/// An encrypted key shows its public half. A file can also be just that half, which picks one of the agent's keys.
fn public_half(file: &Path) -> Option<PublicKey> {
    let beside = PathBuf::from(format!("{}.pub", file.display()));
    let shown = std::fs::read(file).ok().and_then(|text| PrivateKey::from_openssh(text).ok());
    let read = |file: &Path| PublicKey::from_openssh(std::fs::read_to_string(file).ok()?.trim()).ok();
    shown.map(|key| key.public_key().clone()).or_else(|| read(file)).or_else(|| read(&beside))
}
