//! Child processes, and what they print.

use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::NamedTempFile;
use tokio::process::{Child, Command};
use tokio::time::timeout;

use super::{PATIENCE, wait_for};

/// A command that has run to its end.
#[derive(Debug)]
pub struct Output {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A running child. It is killed when this is dropped.
pub struct Process {
    child: Child,
    log: NamedTempFile,
}

impl Output {
    pub async fn of(mut command: Command) -> Result<Self> {
        let output = timeout(PATIENCE, command.output()).await.with_context(|| format!("{command:?} hangs"))??;
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Ok(Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) })
    }

    /// Fails unless the command succeeded and printed nothing but JSON.
    pub fn json(&self) -> Result<Value> {
        ensure!(self.code == Some(0), "the command ended with {:?}: {}", self.code, self.stderr);
        serde_json::from_str(&self.stdout).with_context(|| format!("this is not JSON: {}", self.stdout))
    }
}

impl Process {
    pub fn spawn(mut command: Command) -> Result<Self> {
        let log = NamedTempFile::new()?;
        let shared = || log.as_file().try_clone().map(Stdio::from);
        let child = command.stdout(shared()?).stderr(shared()?).kill_on_drop(true).spawn()?;
        Ok(Self { child, log })
    }

    pub fn id(&self) -> Option<u32> {
        self.child.id()
    }

    /// All that it has printed so far, on both streams.
    pub fn log(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&std::fs::read(self.log.path())?).into_owned())
    }

    /// The first whole line that holds this text, once it is printed.
    pub async fn wait_for_line(&mut self, text: &str) -> Result<String> {
        wait_for(&format!("a line with {text:?}"), async || {
            let (ended, log) = (self.child.try_wait()?, self.log()?);
            match (log.split_inclusive('\n').find(|line| line.ends_with('\n') && line.contains(text)), ended) {
                (None, Some(status)) => bail!("the process ended with {status}:\n{log}"),
                (line, _) => Ok(line.map(|line| line.trim_end().to_owned())),
            }
        })
        .await
    }

    /// A field of Linux's status file, such as `VmRSS`.
    pub fn megabytes(&self, field: &str) -> Result<f64> {
        Ok(status_field(&self.folder_in_proc()?, field)? as f64 * 1024.0 / 1e6)
    }

    /// How often its threads have gone to sleep so far, as Linux counts it.
    pub fn wake_ups(&self) -> Result<u64> {
        let threads = std::fs::read_dir(self.folder_in_proc()?.join("task"))?;
        threads.map(|thread| status_field(&thread?.path(), "voluntary_ctxt_switches")).sum()
    }

    /// Of all its threads so far. Linux counts it in steps of 10 ms.
    pub fn processor_milliseconds(&self) -> Result<f64> {
        let stat = std::fs::read_to_string(self.folder_in_proc()?.join("stat"))?;
        let after_name = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
        Ok(10.0 * after_name.skip(11).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()?)
    }

    fn folder_in_proc(&self) -> Result<PathBuf> {
        Ok(format!("/proc/{}", self.id().context("the process has ended")?).into())
    }

    pub fn has_ended(&mut self) -> Result<bool> {
        Ok(self.child.try_wait()?.is_some())
    }

    /// Waits for it to end by itself.
    pub async fn ended(&mut self) -> Result<ExitStatus> {
        let status = timeout(PATIENCE, self.child.wait()).await;
        Ok(status.with_context(|| format!("the process does not end:\n{}", self.log().unwrap_or_default()))??)
    }

    /// Sends SIGTERM, and waits.
    pub async fn stop(&mut self) -> Result<ExitStatus> {
        self.ask_to_stop()?;
        self.ended().await
    }

    pub fn ask_to_stop(&self) -> Result<()> {
        self.signal(Signal::TERM)
    }

    /// Sends SIGKILL, and waits.
    pub async fn kill(&mut self) -> Result<ExitStatus> {
        self.signal(Signal::KILL)?;
        self.ended().await
    }

    fn signal(&self, signal: Signal) -> Result<()> {
        let pid = self.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        Ok(pid.map_or(Ok(()), |pid| kill_process(pid, signal))?)
    }
}

fn status_field(folder: &Path, field: &str) -> Result<u64> {
    let status = std::fs::read_to_string(folder.join("status")).context("this can be measured on Linux only")?;
    let value = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1)?.parse().ok());
    value.with_context(|| format!("the kernel does not tell {field}"))
}
