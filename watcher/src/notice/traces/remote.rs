//! Follows traces on another host: logs in, starts `tail` there, and keeps it alive with heartbeats.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Result, bail};
use russh::client::Msg;
use russh::{Channel, ChannelMsg};
use tokio::time::{Instant, MissedTickBehavior, interval, timeout_at};

use super::{Marker, TraceReport, TraceSource, tail};
use crate::config::Ssh;
use crate::ssh::SshConnection;

/// For `tail` to start, after the login.
const START_WITHIN: Duration = Duration::from_secs(60);

const LOST: &str = "The connection was lost. If that goes on, check the network.";
const NO_TAIL: &str = "tail did not start on the host. Check `dir`, that the user may read the traces, that bash and \
                       tail are installed, and that a `command_prefix` passes input on, as `docker exec -i` does.";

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

pub async fn follow(source: &TraceSource, ssh: &Ssh, pulse: Pulse, report: &mut TraceReport<'_>) -> Result<Infallible> {
    let Tail { mut channel, mut output, early_markers, _connection, .. } = Tail::start(source, ssh, pulse).await?;
    report.following().await;
    report.markers(early_markers).await;

    let mut heartbeat = interval(pulse.every);
    heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            message = channel.wait() => match message {
                Some(ChannelMsg::Data { data }) => report.markers(output.scan(&data)).await,
                Some(ChannelMsg::ExitStatus { .. } | ChannelMsg::ExitSignal { .. }) => {
                    bail!("tail ended on the host. The watcher starts it again by itself.")
                }
                Some(ChannelMsg::Close) | None => bail!(LOST),
                Some(_) => {}
            },
            // If this fails, the channel's last messages say why.
            _ = heartbeat.tick() => drop(channel.data(&b"\n"[..]).await),
        }
    }
}

pub async fn probe(source: &TraceSource, ssh: &Ssh) -> Result<usize> {
    Ok(Tail::start(source, ssh, Pulse::NORMAL).await?.traces)
}

/// A `tail` that is following all traces. Dropping this closes the connection, which ends it.
struct Tail {
    channel: Channel<Msg>,
    output: tail::TailOutput,
    traces: usize,
    early_markers: Vec<Marker>,
    _connection: SshConnection,
}

impl Tail {
    async fn start(source: &TraceSource, ssh: &Ssh, pulse: Pulse) -> Result<Self> {
        let connection = SshConnection::open(ssh).await?;
        let command = tail::command(&ssh.command_prefix, &source.dir.to_string_lossy(), pulse.patience);
        let mut channel = connection.run(command).await?;
        // A command that ends at once takes no input, and its own complaint says more than this error would.
        channel.data(tail::SCRIPT.as_bytes()).await.ok();

        let deadline = Instant::now() + START_WITHIN;
        let (mut output, mut complaints) = (tail::TailOutput::new(&source.marker), Complaints::default());
        let (mut early_markers, mut has_exited) = (Vec::new(), false);
        while let Ok(message) = timeout_at(deadline, channel.wait()).await {
            match message {
                Some(ChannelMsg::Data { data }) => early_markers.extend(output.scan(&data)),
                Some(ChannelMsg::ExtendedData { data, .. }) => {
                    if let Some(traces) = tail::ready(&complaints.note(&data)).filter(|_| !has_exited) {
                        return Ok(Self { channel, output, traces, early_markers, _connection: connection });
                    }
                }
                Some(ChannelMsg::ExitStatus { .. } | ChannelMsg::ExitSignal { .. }) => has_exited = true,
                Some(ChannelMsg::Failure) => bail!("The host lets this user run no command. Name another `user`."),
                Some(ChannelMsg::Close) | None if has_exited => break,
                Some(ChannelMsg::Close) | None => bail!(LOST),
                Some(_) => {}
            }
        }
        bail!("{NO_TAIL} {}", complaints.last())
    }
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
