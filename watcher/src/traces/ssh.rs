//! Follows traces on another host: logs in, starts `tail` there, and keeps it alive with heartbeats.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use russh::client::{self, Handle};
use russh::keys::{PrivateKeyWithHashAlg, load_secret_key};
use russh::{Channel, ChannelMsg};
use tokio::time::{Instant, MissedTickBehavior, interval, sleep_until, timeout_at};

use super::host_key::KnownHost;
use super::{Report, Ssh, TraceSource, tail};

/// For logging in and starting `tail`.
const START_WITHIN: Duration = Duration::from_secs(60);
/// russh gives up on a link after three unanswered keepalives.
const KEEPALIVE: Duration = Duration::from_secs(10);

/// How the remote side knows that the watcher is still there.
#[derive(Clone, Copy)]
pub struct Pulse {
    pub every: Duration,
    /// After this long without a heartbeat, the remote side ends `tail`.
    pub patience: Duration,
}

impl Pulse {
    pub const NORMAL: Self = Self { every: Duration::from_secs(5), patience: Duration::from_secs(60) };
}

pub async fn follow(source: &TraceSource, ssh: &Ssh, pulse: Pulse, report: &mut Report<'_>) -> Result<Infallible> {
    let deadline = Instant::now() + START_WITHIN;
    let command = tail::command(&ssh.command_prefix, &source.dir.to_string_lossy(), pulse.patience);
    let started = timeout_at(deadline, start(ssh, command)).await.unwrap_or_else(|_| Err(anyhow!(NO_ANSWER)));
    let (_session, mut channel) = started.map_err(|error| match error.downcast::<russh::Error>() {
        Ok(error) => anyhow!("SSH to port {} failed: {error}. Check `host`, `port` and the network.", ssh.port),
        Err(explained) => explained,
    })?;

    let mut output = tail::Output::new(&source.marker);
    let mut complaints = Complaints::default();
    let mut exited = false;
    let mut heartbeat = interval(pulse.every);
    heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let starting = report.following_since.is_none();
        tokio::select! {
            message = channel.wait() => match message {
                Some(ChannelMsg::Data { data }) => report.markers(output.count(&data)).await,
                Some(ChannelMsg::ExtendedData { data, .. }) if starting => {
                    if complaints.note(&data).contains(tail::READY) {
                        report.following().await;
                    }
                }
                Some(ChannelMsg::ExitStatus { .. } | ChannelMsg::ExitSignal { .. }) => exited = true,
                Some(ChannelMsg::Failure) => bail!("The host lets {} run no command. Name another `user`.", ssh.user),
                Some(ChannelMsg::Close) | None => break,
                Some(_) => {}
            },
            // If this fails, the channel's last messages say why.
            _ = heartbeat.tick() => drop(channel.data(&b"\n"[..]).await),
            () = sleep_until(deadline), if starting => bail!("{NO_TAIL} {}", complaints.last()),
        }
    }
    match (exited, report.following_since) {
        (false, _) => bail!("The connection was lost. The watcher connects again by itself."),
        (true, Some(_)) => bail!("tail ended on the host. The watcher starts it again by itself."),
        (true, None) => bail!("{NO_TAIL} {}", complaints.last()),
    }
}

const NO_ANSWER: &str = "The host did not answer in time. Check `host`, `port` and the network.";
const NO_TAIL: &str = "tail did not start on the host. Check `dir`, that bash and tail are installed, and that a \
                       `command_prefix` passes input on, as `docker exec -i` does.";

/// Dropping the results closes the connection.
async fn start(ssh: &Ssh, command: String) -> Result<(Handle<KnownHost>, Channel<client::Msg>)> {
    let key_file = ssh.key_file.display();
    let key = load_secret_key(&ssh.key_file, None).map_err(|error| {
        anyhow!("The key {key_file} cannot be used: {error}. Set `key_file` to a private key without a passphrase.")
    })?;
    let host = KnownHost::load(ssh)?;
    let mut config = client::Config::default();
    config.keepalive_interval = Some(KEEPALIVE);
    config.inactivity_timeout = Some(START_WITHIN);
    config.preferred.key = host.algorithms().into();

    let mut session = client::connect(Arc::new(config), (ssh.host.as_str(), ssh.port), host).await?;
    let hash = if key.algorithm().is_rsa() { session.best_supported_rsa_hash().await?.flatten() } else { None };
    let login = session.authenticate_publickey(&ssh.user, PrivateKeyWithHashAlg::new(Arc::new(key), hash)).await?;
    if !login.success() {
        bail!("The host refused the key {key_file}. Add its public key to the authorized_keys of {}.", ssh.user);
    }
    let channel = session.channel_open_session().await?;
    channel.exec(true, command).await?;
    // A command that ends at once takes no input, and its own complaint says more than this error would.
    channel.data(tail::SCRIPT.as_bytes()).await.ok();
    Ok((session, channel))
}

/// The end of what the remote command wrote to stderr.
#[derive(Default)]
struct Complaints(Vec<u8>);

impl Complaints {
    const KEPT_BYTES: usize = 1024;

    /// Returns the new text together with some of the old, so that a word split between two pieces is whole.
    fn note(&mut self, piece: &[u8]) -> String {
        self.0.extend_from_slice(piece);
        let text = String::from_utf8_lossy(&self.0).into_owned();
        self.0.drain(..self.0.len().saturating_sub(Self::KEPT_BYTES));
        text
    }

    /// The last line, escaped so that it cannot steer a terminal.
    fn last(&self) -> String {
        match String::from_utf8_lossy(&self.0).trim().lines().last() {
            Some(line) => format!("The host said: {line:?}"),
            None => "The host said nothing.".into(),
        }
    }
}
