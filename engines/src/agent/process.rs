//! An agent's processes: started apart from the watcher's environment, and ended together however the watcher ends.

use std::io;
use std::process::{ExitStatus, Stdio};

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::mpsc;

/// Leads the process group and kills it when its input closes. Only the watcher holds the other end of that pipe, and
/// the kernel closes it even on SIGKILL.
const GUARD: &str = "trap '' HUP INT TERM; read -r _; kill -s KILL 0";

/// What any program needs, and what holds no secret.
const INHERITED: [&str; 11] = [
    "PATH",
    "HOME",
    "USER",
    "LOGNAME",
    "LANG",
    "LC_ALL",
    "TZ",
    "TMPDIR",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "NODE_EXTRA_CA_CERTS",
];

const LONGEST_LINE: u64 = 4 * 1024 * 1024;

/// Dropping it ends the whole group.
pub(super) struct ProcessGroup {
    guard: Child,
    agent: Child,
    lines: mpsc::Receiver<AgentOutput>,
}

pub(super) enum AgentOutput {
    Stdout(String),
    Stderr(String),
    /// The last one.
    Exit(io::Result<ExitStatus>),
}

/// A command with next to nothing of the watcher's environment.
pub(super) fn isolated(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    // The workbench must be reached directly, also by an agent that is given a proxy.
    command.env("NO_PROXY", "127.0.0.1,localhost");
    command
}

impl ProcessGroup {
    pub fn start(mut command: Command, input: String) -> io::Result<Self> {
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", GUARD]).env_clear().process_group(0);
        let guard = guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let group = guard.id().and_then(|id| i32::try_from(id).ok()).expect("a new child has a process id");

        command.process_group(group).kill_on_drop(true);
        let mut agent = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let mut stdin = agent.stdin.take().expect("stdin is piped");
        // An agent need not read its input.
        tokio::spawn(async move { stdin.write_all(input.as_bytes()).await.ok() });
        let (sender, lines) = mpsc::channel(64);
        tokio::spawn(forward(agent.stdout.take().expect("stdout is piped"), AgentOutput::Stdout, sender.clone()));
        tokio::spawn(forward(agent.stderr.take().expect("stderr is piped"), AgentOutput::Stderr, sender));
        Ok(Self { guard, agent, lines })
    }

    /// Loses nothing when it is cancelled.
    pub async fn next(&mut self) -> AgentOutput {
        tokio::select! {
            biased;
            Some(line) = self.lines.recv() => line,
            status = self.agent.wait() => {
                // What the agent left running would keep its output open.
                drop(self.guard.stdin.take());
                let last = tokio::time::timeout(std::time::Duration::from_secs(2), self.lines.recv()).await;
                last.ok().flatten().unwrap_or(AgentOutput::Exit(status))
            }
        }
    }

    /// Once this returns, every process of the group has been sent SIGKILL.
    pub async fn end(mut self) {
        // Waiting closes the guard's input. Both fail only for a process that is gone.
        self.guard.wait().await.ok();
        self.agent.kill().await.ok();
    }
}

async fn forward(stream: impl AsyncRead + Unpin, wrap: fn(String) -> AgentOutput, lines: mpsc::Sender<AgentOutput>) {
    let mut stream = BufReader::new(stream);
    loop {
        let mut line = Vec::new();
        let Ok(1..) = (&mut stream).take(LONGEST_LINE).read_until(b'\n', &mut line).await else { return };
        if lines.send(wrap(String::from_utf8_lossy(&line).trim_end().to_owned())).await.is_err() {
            return;
        }
    }
}
