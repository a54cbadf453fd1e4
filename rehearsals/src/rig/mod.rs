//! A lab in a temporary folder, and the `watcher` program set up against it. The end-to-end tests use it too.

mod colleague;
mod feed;
mod organizer;
mod process;
mod relay;

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tempfile::TempDir;
use tokio::process::Command;

pub use colleague::{Colleague, class, view};
pub use feed::Feed;
pub use organizer::{Organizer, TransportRequest};
pub use process::{Output, Process};
pub use relay::{Call, Relay};

/// How long to wait for what must happen. It only ends a run that hangs, and says nothing about speed.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Rig {
    /// The lab's ADT address.
    pub url: String,
    pub orders_url: String,
    pub colleague: Colleague,
    pub organizer: Organizer,
    /// Given to every command and service that starts from now on.
    pub environment: Vec<(String, String)>,
    program: PathBuf,
    lab: Process,
    /// Those of `watcher lab serve`.
    lab_arguments: Vec<String>,
    folder: TempDir,
    sources: Option<TempDir>,
}

/// One line of the lab's request log.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: Option<String>,
    pub user: Option<String>,
    pub status: u16,
    /// Microseconds since 1970.
    pub started: i64,
    pub ended: i64,
}

impl Rig {
    /// `arguments` go to `watcher lab serve`, such as `--src`.
    pub async fn start(program: &Path, arguments: &[&str]) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("watcher-rig-").tempdir()?;
        let lab_arguments = Vec::from_iter(arguments.iter().map(ToString::to_string));
        let (lab, greeting) = serve_lab(program, folder.path(), &lab_arguments).await?;
        let field =
            |name| greeting[name].as_str().map(str::to_owned).with_context(|| format!("the lab names no {name}"));
        let (url, client, user, password) = (field("url")?, field("client")?, field("user")?, field("password")?);
        let logon = adt::Logon { url: url.clone(), client, user, password };
        Ok(Self {
            colleague: Colleague(adt::Client::new(logon.clone())?),
            organizer: Organizer(logon),
            url,
            orders_url: field("orders_url")?,
            environment: Vec::new(),
            program: program.to_owned(),
            lab,
            lab_arguments,
            folder,
            sources: None,
        })
    }

    /// A lab that holds these abapGit-named files.
    pub async fn with_sources(
        program: &Path,
        files: &[(impl AsRef<Path>, impl AsRef<[u8]>)],
        arguments: &[&str],
    ) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        files.iter().try_for_each(|(name, text)| std::fs::write(folder.path().join(name), text))?;
        let mut rig = Self::start(program, &[&["--src", &folder.path().to_string_lossy()], arguments].concat()).await?;
        rig.sources.replace(folder);
        Ok(rig)
    }

    pub async fn stop_lab(&mut self) -> Result<()> {
        self.lab.stop().await.map(drop)
    }

    /// In the same folder, after [`Self::stop_lab`].
    pub async fn start_lab_again(&mut self) -> Result<()> {
        (self.lab, _) = serve_lab(&self.program, self.folder.path(), &self.lab_arguments).await?;
        Ok(())
    }

    /// Holds the lab's files, `watcher.toml`, and the watcher's `state` folder.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Adds tables to the configuration.
    pub fn configure(&self, tables: &str) -> Result<()> {
        self.edit_configuration(|text| format!("{text}\n{tables}\n"))
    }

    /// Adds to the table `[timing]`, which must be there.
    pub fn set_timing(&self, setting: &str) -> Result<()> {
        self.edit_configuration(|text| text.replace("[timing]", &format!("[timing]\n{setting}")))
    }

    pub fn edit_configuration(&self, edit: impl FnOnce(&str) -> String) -> Result<()> {
        let file = self.folder().join("watcher.toml");
        let old = std::fs::read_to_string(&file)?;
        let new = edit(&old);
        ensure!(new != old, "the edit left the configuration as it was");
        Ok(std::fs::write(file, new)?)
    }

    /// From its next start on, the watcher reaches the lab through a relay that hands each request to `take`.
    pub async fn relay<F: Future<Output = Option<axum::response::Response>> + Send + 'static>(
        &self,
        take: impl Fn(Call) -> F + Clone + Send + Sync + 'static,
    ) -> Result<Relay> {
        let relay = Relay::start(&self.url, take).await?;
        self.edit_configuration(|text| text.replace(&self.url, &relay.url))?;
        Ok(relay)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = cleared(&self.program);
        command.current_dir(self.folder()).args(arguments).envs(self.environment.iter().cloned());
        command
    }

    pub async fn run(&self, arguments: &[&str]) -> Result<Output> {
        Output::of(self.command(arguments)).await
    }

    /// Runs a command with `--json`, and fails unless it succeeds.
    pub async fn json(&self, arguments: &[&str]) -> Result<Value> {
        self.run(&[arguments, &["--json"]].concat()).await?.json()
    }

    /// Starts `watcher run` with these further arguments, and waits until it has read the feed once.
    pub async fn service(&self, arguments: &[&str]) -> Result<Process> {
        let mut service = Process::spawn(self.command(&[&["run"], arguments].concat()))?;
        service.wait_for_line("watching ").await?;
        Ok(service)
    }

    /// Runs a classrun class as the demo user, and says whether it dumped.
    pub async fn dumps(&self, class: &str) -> Result<bool> {
        Ok(self.json(&["lab", "run", class]).await?["dumped"] == true)
    }

    pub async fn cases(&self) -> Result<Vec<Value>> {
        Ok(serde_json::from_value(self.json(&["cases"]).await?)?)
    }

    /// The first case that fits, once there is one. `what` completes "gave up waiting for".
    pub async fn case_where(&self, what: &str, fits: impl Fn(&Value) -> bool) -> Result<Value> {
        let found = wait_for(what, async || Ok(self.cases().await?.into_iter().find(&fits))).await;
        let standing = |case: &Value| format!("{} ({} {})", case["state"], case["message"], case["cause"]);
        let cases = if found.is_err() { self.cases().await? } else { Vec::new() };
        found.with_context(|| format!("the cases are {:?}", cases.iter().map(standing).collect::<Vec<_>>()))
    }

    /// The case at this place in the list, once a person has the next move or it is closed.
    pub async fn settled(&self, place: usize) -> Result<Value> {
        let is_settled =
            |case: &Value| !["queued", "analyzing", "applying"].iter().any(|state| case["state"] == *state);
        wait_for("a case to settle", async || Ok(self.cases().await?.into_iter().nth(place).filter(is_settled))).await
    }

    /// Every request that the lab has answered so far.
    pub fn requests(&self) -> Result<Vec<Request>> {
        self.log("requests.jsonl")
    }

    /// When each of the lab's dumps happened, more exactly than its feed tells.
    pub fn dump_times(&self) -> Result<Vec<Timestamp>> {
        self.log::<Value>("dumps.jsonl")?.iter().map(|dump| Ok(Timestamp::deserialize(&dump["at"])?)).collect()
    }

    fn log<T: DeserializeOwned>(&self, file: &str) -> Result<Vec<T>> {
        let log = std::fs::read_to_string(self.folder().join(file))?;
        let whole_lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        whole_lines.map(|line| Ok(serde_json::from_str(line)?)).collect()
    }
}

/// A lab that is ready, and the JSON with which it says so.
async fn serve_lab(program: &Path, folder: &Path, arguments: &[String]) -> Result<(Process, Value)> {
    let mut serve = cleared(program);
    serve.args(["lab", "serve", "--dir"]).arg(folder).args(arguments).envs(lab_environment());
    let mut lab = Process::spawn(serve)?;
    let greeting = serde_json::from_str(&lab.wait_for_line("\"url\"").await?)?;
    Ok((lab, greeting))
}

/// A classrun class whose `main` is these statements.
pub fn classrun(name: &str, statements: &str) -> String {
    format!(
        "CLASS {name} DEFINITION PUBLIC FINAL CREATE PUBLIC.\n  PUBLIC SECTION.\n    INTERFACES if_oo_adt_classrun.\nENDCLASS.\n\
         CLASS {name} IMPLEMENTATION.\n  METHOD if_oo_adt_classrun~main.\n    {statements}\n  ENDMETHOD.\nENDCLASS."
    )
}

/// Repeats `probe` until it has a result. `what` completes "gave up waiting for".
pub async fn wait_for<T>(what: &str, mut probe: impl AsyncFnMut() -> Result<Option<T>>) -> Result<T> {
    let start = std::time::Instant::now();
    loop {
        if let Some(result) = probe().await? {
            return Ok(result);
        }
        ensure!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

/// What a lab needs to find its installed packages. No other child gets more than `PATH`.
pub fn lab_environment() -> impl Iterator<Item = (&'static str, std::ffi::OsString)> {
    ["HOME", "XDG_CACHE_HOME", "DUMP_WATCHER_CACHE"]
        .into_iter()
        .filter_map(|name| Some((name, std::env::var_os(name)?)))
}

/// A command with `PATH` as its whole environment, and no input.
pub fn cleared(program: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
        .stdin(Stdio::null())
        .kill_on_drop(true);
    command
}
