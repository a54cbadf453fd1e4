//! One logged-in connection, through any jump hosts.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use russh::client::{self, Handle, Msg};
use russh::{Channel, ChannelOpenFailure, ChannelStream};
use tokio::time::timeout;

use super::Ssh;
use super::hop::{Hop, hops};
use super::host_key::KnownHost;
use super::login::log_in;

/// Ends a login that hangs, and a connection that never got as far as keepalives.
const SILENCE: Duration = Duration::from_secs(60);

/// Closes when it and its channels are dropped, and when the host stops answering keepalives.
pub struct SshConnection {
    session: Handle<KnownHost>,
    host_name: String,
    _jump: Option<Box<SshConnection>>,
}

impl SshConnection {
    /// Reads the configuration and the keys anew, so that a remedy takes effect without a restart.
    pub async fn open(ssh: &Ssh) -> Result<Self> {
        let mut connection = None;
        for hop in hops(ssh).await? {
            let next = Self::open_hop(ssh, &hop, connection).await;
            connection = Some(next.map_err(|error| explain(error, &hop))?);
        }
        Ok(connection.expect("the host itself is a hop"))
    }

    /// Starts a command line in the user's login shell. A refusal arrives on the channel.
    pub async fn run(&self, command: String) -> Result<Channel<Msg>> {
        let refused = |error| anyhow!("{} starts no command: {error}. Check its sshd's log.", self.host_name);
        let channel = self.session.channel_open_session().await.map_err(refused)?;
        channel.exec(true, command).await.map_err(refused)?;
        Ok(channel)
    }

    /// Connects to a port as the SSH server sees it. An error is the server's refusal, and `None` a lost connection.
    pub async fn forward(&self, host: &str, port: u16) -> Result<Option<ChannelStream<Msg>>> {
        let server = &self.host_name;
        match self.session.channel_open_direct_tcpip(host, port.into(), "127.0.0.1", 0).await {
            Ok(channel) => Ok(Some(channel.into_stream())),
            Err(russh::Error::ChannelOpenFailure(ChannelOpenFailure::AdministrativelyProhibited)) => Err(anyhow!(
                "{server} does not forward to {host}:{port}. Allow that there: see AllowTcpForwarding and PermitOpen \
                 in sshd_config, and the key's options in authorized_keys."
            )),
            Err(russh::Error::ChannelOpenFailure(_)) => {
                Err(anyhow!("{server} cannot connect to {host}:{port}. Check that address as {server} sees it."))
            }
            Err(_) => Ok(None),
        }
    }

    async fn open_hop(ssh: &Ssh, hop: &Hop, jump: Option<Self>) -> Result<Self> {
        let mut session = timeout(hop.connect_timeout, shake_hands(hop, jump.as_ref())).await??;
        timeout(SILENCE, log_in(&mut session, hop, ssh.passphrase.as_ref())).await.map_err(|_| {
            anyhow!("The login on {} did not finish. Check that the agent waits for no confirmation.", hop.host_name)
        })??;
        Ok(Self { session, host_name: hop.host_name.clone(), _jump: jump.map(Box::new) })
    }
}

async fn shake_hands(hop: &Hop, jump: Option<&SshConnection>) -> Result<Handle<KnownHost>> {
    let host = KnownHost::load(hop).await?;
    let mut config = client::Config::default();
    config.keepalive_interval = Some(hop.keepalive);
    config.inactivity_timeout = Some(SILENCE);
    config.nodelay = true;
    config.preferred.key = host.algorithms().into();
    match jump {
        None => client::connect(Arc::new(config), (hop.host_name.as_str(), hop.port), host).await,
        Some(jump) => {
            let stream = jump.forward(&hop.host_name, hop.port).await?.ok_or(russh::Error::Disconnect)?;
            client::connect_stream(Arc::new(config), stream, host).await
        }
    }
}

/// Adds a remedy to the errors that come without one.
fn explain(error: anyhow::Error, Hop { host_name, port, by_hand, .. }: &Hop) -> anyhow::Error {
    let why = if error.is::<tokio::time::error::Elapsed>() {
        "no answer in time".to_owned()
    } else if error.is::<russh::Error>() || error.is::<std::io::Error>() {
        error.to_string()
    } else {
        return error;
    };
    anyhow!("SSH to {host_name}, port {port}, failed: {why}. Check the address and the network with `{by_hand}`.")
}
