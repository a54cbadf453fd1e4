//! The Node process that compiles and executes ABAP. It serves one request at a time, and ends when its stdin closes.

mod install;
mod protocol;

use std::collections::BTreeMap;
use std::process::Stdio;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::{Mutex, watch};

pub use install::KERNEL;
pub use protocol::{Alert, AtcFinding, CheckMessage, Job, JobResult, Request, Session, Start, TestClass};

use self::install::Installation;
use crate::repository::{Files, ObjectId, table};
use crate::{Error, Options, Release};

pub struct Worker {
    installation: Installation,
    release: Release,
    start: Start,
    /// Empty after a failure, until the next request.
    process: Mutex<Option<Process>>,
    stopped: watch::Sender<bool>,
}

struct Process {
    child: Child,
    stdin: ChildStdin,
    answers: Lines<BufReader<ChildStdout>>,
    /// The files of the last request, if there was one.
    files: Option<Files>,
}

impl Worker {
    /// Returns while Node is still loading, so that a lab which is only read never waits for it.
    pub async fn start(options: &Options, start: Start) -> Result<Worker, Error> {
        let state_dir = options.dir.clone();
        let installing = tokio::task::spawn_blocking(move || install::provide(&state_dir));
        let installation = installing.await.map_err(|error| Error::Install(error.to_string()))??;
        let process = Mutex::new(Some(Process::spawn(&installation, options.release)?));
        Ok(Worker { installation, release: options.release, start, process, stopped: watch::Sender::new(false) })
    }

    pub async fn ask<T: DeserializeOwned>(&self, files: Files, request: Request<'_>) -> Result<T, Error> {
        #[derive(Serialize)]
        struct Message<'a> {
            start: Option<&'a Start>,
            changes: BTreeMap<&'a String, Option<String>>,
            #[serde(flatten)]
            request: Request<'a>,
        }
        let mut stopped = self.stopped.subscribe();
        let mut slot = self.process.lock().await;
        // Taken out, so that a process which fails halfway through an answer is killed and never asked again.
        let mut process = slot.take().map_or_else(|| Process::spawn(&self.installation, self.release), Ok)?;
        let start = process.files.is_none().then_some(&self.start);
        let before = process.files.take().unwrap_or_default();
        let changed = files.iter().filter(|(file, text)| before.get(*file) != Some(text));
        let mut changes = BTreeMap::from_iter(changed.map(|(file, text)| (file, for_abaplint(file, text))));
        changes.extend(before.keys().filter(|file| !files.contains_key(*file)).map(|file| (file, None)));
        let line = serde_json::to_string(&Message { start, changes, request }).map_err(failed)? + "\n";
        process.files = Some(files);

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
    fn spawn(installation: &Installation, release: Release) -> Result<Process, Error> {
        // The worker runs other people's code, so it gets none of the keys that may lie in the environment.
        let kept = ["PATH", "HOME", "SystemRoot"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        let mut child = Command::new("node")
            .args([&installation.main_script, &installation.compiled])
            .arg(release.to_string())
            .env_clear()
            .envs(kept)
            .env("TZ", "UTC")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .map_err(|error| Error::Node(format!("`node` did not start: {error}")))?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
        Ok(Process { child, stdin, answers: BufReader::new(stdout).lines(), files: None })
    }

    async fn exchange(&mut self, line: &str) -> Result<String, Error> {
        self.stdin.write_all(line.as_bytes()).await.map_err(failed)?;
        self.answers.next_line().await.map_err(failed)?.ok_or_else(|| failed("Node ended without an answer"))
    }
}

/// abaplint reads a table as XML only. One whose text is faulty does not exist for the code.
fn for_abaplint(file: &str, text: &str) -> Option<String> {
    match file.ends_with(".tabl.xml") {
        true => table::xml(file, text).ok(),
        false => (!is_blank_include(file, text)).then(|| text.to_owned()),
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
