//! The Node process that compiles and executes ABAP. It serves one request at a time, and ends when its stdin closes.

mod install;
mod protocol;

use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::{Mutex, watch};

pub use install::KERNEL;
pub use protocol::{Alert, AtcFinding, Finding, Job, Outcome, Request, Session, TestClass};

use crate::Error;
use crate::repository::{Files, ObjectId, table};

pub struct Worker {
    script: PathBuf,
    /// Empty after a failure, until the next request.
    process: Mutex<Option<Process>>,
    stopped: watch::Sender<bool>,
}

struct Process {
    child: Child,
    stdin: ChildStdin,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Worker {
    /// Returns while Node is still loading, so that a lab which is only read never waits for it.
    pub async fn start(state_dir: &Path) -> Result<Worker, Error> {
        let state_dir = state_dir.to_owned();
        let installing = tokio::task::spawn_blocking(move || install::provide(&state_dir));
        let script = installing.await.map_err(|error| Error::Install(error.to_string()))??;
        let process = Mutex::new(Some(Process::spawn(&script)?));
        Ok(Worker { script, process, stopped: watch::Sender::new(false) })
    }

    pub async fn ask<T: DeserializeOwned>(&self, mut files: Files, request: Request<'_>) -> Result<T, Error> {
        #[derive(Serialize)]
        struct Message<'a> {
            files: Files,
            #[serde(flatten)]
            request: Request<'a>,
        }
        files.retain(|file, text| !is_blank_include(file, text));
        // abaplint reads a table as XML only. One whose text is faulty does not exist for the code.
        files
            .retain(|file, text| !file.ends_with(".tabl.xml") || table::xml(file, text).map(|xml| *text = xml).is_ok());
        let line = serde_json::to_string(&Message { files, request }).map_err(failed)? + "\n";

        let mut stopped = self.stopped.subscribe();
        let mut slot = self.process.lock().await;
        // Taken out, so that a process which fails halfway through an answer is killed and never asked again.
        let mut process = slot.take().map_or_else(|| Process::spawn(&self.script), Ok)?;
        let answer = tokio::select! {
            biased;
            _ = stopped.wait_for(|stopped| *stopped) => Err(failed("the lab is stopping")),
            answer = process.exchange(&line) => answer,
        }?;
        let value = serde_json::from_str::<Result<T, String>>(&answer).map_err(failed)?.map_err(failed)?;
        *slot = Some(process);
        Ok(value)
    }

    pub async fn stop(&self) {
        self.stopped.send_replace(true);
        if let Some(mut process) = self.process.lock().await.take() {
            // An error means that it has ended already.
            let _ = process.child.kill().await;
        }
    }
}

impl Process {
    fn spawn(script: &Path) -> Result<Process, Error> {
        // The worker runs other people's code, so it gets none of the keys that may lie in the environment.
        let kept = ["PATH", "HOME", "SystemRoot"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        let mut child = Command::new("node")
            .arg(script)
            .env_clear()
            .envs(kept)
            .env("TZ", "UTC")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .map_err(|error| Error::Node(format!("`node` did not start: {error}")))?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
        Ok(Process { child, stdin, answers: BufReader::new(stdout).lines() })
    }

    async fn exchange(&mut self, line: &str) -> Result<String, Error> {
        self.stdin.write_all(line.as_bytes()).await.map_err(failed)?;
        self.answers.next_line().await.map_err(failed)?.ok_or_else(|| failed("Node ended without an answer"))
    }
}

/// Most class includes hold only a comment, and compiling them would triple the work.
fn is_blank_include(file: &str, text: &str) -> bool {
    ObjectId::of_file(file).is_some_and(|object| object.main_file() != file)
        && text.lines().all(|line| line.trim().is_empty() || line.starts_with('*'))
}

fn failed(cause: impl ToString) -> Error {
    Error::Worker(cause.to_string())
}
