//! Carries connections to a port behind an SSH server, like `ssh -L`.
//!
//! The near end is a Unix socket in a private folder. A loopback port would be open to every user of this host.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use russh::ChannelStream;
use russh::client::Msg;
use tempfile::TempDir;
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::{Mutex, watch};
use tokio::task::{JoinHandle, JoinSet};

use super::{Ssh, SshConnection};

/// After a failed login, so that a burst of requests does not get this host banned.
const PAUSE: Duration = Duration::from_secs(5);

/// Ends, with all its connections, when it is dropped.
pub struct Tunnel {
    socket: PathBuf,
    problem: watch::Receiver<Option<String>>,
    task: JoinHandle<()>,
    _folder: TempDir,
}

impl Tunnel {
    /// Must be called inside a runtime. SSH connects on first use, and again after the connection was lost.
    pub fn open(ssh: Ssh, host: &str, port: u16) -> Result<Self> {
        const NO_SOCKET: &str = "cannot make the socket of the SSH tunnel. Set TMPDIR to a short, writable folder";
        let private = Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("watcher").permissions(private).tempdir().context(NO_SOCKET)?;
        let socket = folder.path().join("tunnel");
        let listener = UnixListener::bind(&socket).context(NO_SOCKET)?;

        // A URL has an IPv6 address in brackets, and SSH wants it bare.
        let host = host.trim_matches(['[', ']']).to_owned();
        let (report, problem) = watch::channel(None);
        let carrier = Carrier { ssh, host, port, link: Mutex::new(Link::Down), problem: report };
        Ok(Self { socket, problem, task: tokio::spawn(serve(listener, Arc::new(carrier))), _folder: folder })
    }

    pub fn socket(&self) -> &Path {
        &self.socket
    }

    /// Why the latest connection failed, with the remedy. The socket's user only sees it close.
    pub fn problem(&self) -> Option<String> {
        self.problem.borrow().clone()
    }
}

impl Drop for Tunnel {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn serve(listener: UnixListener, carrier: Arc<Carrier>) {
    let mut carried = JoinSet::new();
    loop {
        match listener.accept().await {
            Ok((near, _)) => drop(carried.spawn(carrier.clone().carry(near))),
            Err(error) => {
                carrier.note(Some(format!("The socket takes no connection: {error}. Check the limit on open files.")));
                tokio::time::sleep(PAUSE).await;
            }
        }
        while carried.try_join_next().is_some() {}
    }
}

struct Carrier {
    ssh: Ssh,
    host: String,
    port: u16,
    link: Mutex<Link>,
    problem: watch::Sender<Option<String>>,
}

enum Link {
    Down,
    Up(Arc<SshConnection>),
    Failed { at: Instant, why: String },
}

impl Carrier {
    async fn carry(self: Arc<Self>, mut near: UnixStream) {
        match self.far_end().await {
            Ok(mut far) => {
                self.note(None);
                // A connection that breaks off is for its user to report, who knows what was under way.
                tokio::io::copy_bidirectional(&mut near, &mut far).await.ok();
            }
            Err(error) => self.note(Some(format!("{error:#}"))),
        }
    }

    /// Trying again is safe, since none of the user's bytes have been passed on yet.
    async fn far_end(&self) -> Result<ChannelStream<Msg>> {
        let mut lost = None;
        for _ in 0..2 {
            let connection = self.connection(lost.as_ref()).await?;
            match connection.forward(&self.host, self.port).await? {
                Some(stream) => return Ok(stream),
                None => lost = Some(connection),
            }
        }
        bail!("The connection was lost right after the login. Check the network and the log of sshd.")
    }

    /// The lock is held while connecting, so that those who come meanwhile share the outcome.
    async fn connection(&self, lost: Option<&Arc<SshConnection>>) -> Result<Arc<SshConnection>> {
        let mut link = self.link.lock().await;
        match &*link {
            Link::Up(current) if !lost.is_some_and(|lost| Arc::ptr_eq(lost, current)) => return Ok(current.clone()),
            Link::Failed { at, why } if at.elapsed() < PAUSE => return Err(anyhow!(why.clone())),
            _ => {}
        }
        let outcome = SshConnection::open(&self.ssh).await.map(Arc::new);
        *link = match &outcome {
            Ok(connection) => Link::Up(connection.clone()),
            Err(error) => Link::Failed { at: Instant::now(), why: format!("{error:#}") },
        };
        outcome
    }

    /// A problem is logged once, not for each request that meets it.
    fn note(&self, problem: Option<String>) {
        let before = self.problem.send_replace(problem.clone());
        if let Some(problem) = problem.filter(|problem| before.as_ref() != Some(problem)) {
            tracing::warn!("cannot reach {}:{} through {}. {problem}", self.host, self.port, self.ssh);
        }
    }
}
