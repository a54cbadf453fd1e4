//! A lab with one dump in it and a proxy in front of it, which serves many runs.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use abap::{Object, Sources};
use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use tempfile::TempDir;
use toml::{Table, toml};

use super::proxy::{Behind, Proxy, Scene};
use super::record::{LabState, Leg};
use super::route::{Drafter, Specimen};
use crate::rig::{Colleague, Request, Rig, class};

const NTFY_TOKEN: &str = "tk_rehearsal_dummy_token";
const MODEL_KEY: &str = "sk-rehearsal-dummy-key";

pub struct Stage {
    pub subject: Specimen,
    pub targets: Vec<Object>,
    pub original: Vec<Sources>,
    pub rig: Rig,
    pub proxy: Proxy,
    pub runs: usize,
    pub secrets: Vec<String>,
    /// As `watcher lab serve` wrote it.
    configuration: Table,
    /// Only the watcher's own user is shown the watcher's drafts.
    as_watcher: adt::Client,
    watcher_user: String,
    request_log: File,
    unread_log: String,
    /// An undisturbed first leg. The state folder that it left is kept in `files`.
    proposed: Option<Leg>,
    files: TempDir,
}

impl Stage {
    pub async fn set_up(program: &Path, subject: Specimen) -> Result<Self> {
        let files = tempfile::Builder::new().prefix("watcher-rehearsal-").tempdir()?;
        fs::write(files.path().join("agent.mjs"), include_str!("agent.js"))?;
        let src = files.path().join("src");
        fs::create_dir(&src)?;
        subject.files().iter().try_for_each(|(name, text)| fs::write(src.join(name), text))?;
        let with_src = ["--src", &src.to_string_lossy()];
        let mut rig = Rig::start(program, if subject.files().is_empty() { &[] } else { &with_src }).await?;
        ensure!(rig.dumps(subject.trigger()).await?, "{} does not dump", subject.trigger());

        let targets = subject.targets()?;
        let original = try_join_all(targets.iter().map(|target| rig.colleague.active(target))).await?;
        let proxy = Proxy::start(Behind {
            lab_url: rig.url.clone(),
            colleague: Colleague(rig.colleague.0.clone()),
            targets: targets.clone(),
            model_answer: subject.answer()?,
        })
        .await?;
        // The key lies in the environment of every run, and must turn no model on.
        let variables =
            [("NTFY_TOKEN", NTFY_TOKEN), ("ANTHROPIC_API_KEY", MODEL_KEY), ("ANTHROPIC_BASE_URL", &proxy.url)];
        rig.environment = variables.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        // Nothing here speaks TLS, and loading the host's certificates is half the cost of a start.
        rig.environment.push(("SSL_CERT_FILE".into(), "/dev/null".into()));

        let configuration: Table = fs::read_to_string(rig.folder().join("watcher.toml"))?.parse()?;
        let setting = |name: &str| {
            let value = configuration.get("system").and_then(|systems| systems.get(0)?.get(name)?.as_str());
            value.map(str::to_owned).with_context(|| format!("the lab's configuration has no {name}"))
        };
        let (client, user, password) = (setting("client")?, setting("user")?, setting("password")?);
        Ok(Self {
            secrets: vec![password.clone(), NTFY_TOKEN.into(), MODEL_KEY.into()],
            watcher_user: user.clone(),
            as_watcher: adt::Client::new(adt::Logon { url: rig.url.clone(), client, user, password })?,
            request_log: File::open(rig.folder().join("requests.jsonl"))?,
            unread_log: String::new(),
            proposed: None,
            runs: 0,
            subject,
            targets,
            original,
            rig,
            proxy,
            configuration,
            files,
        })
    }

    /// Puts the lab back, and gives the watcher a fresh state folder and configuration.
    pub async fn clear(&mut self, drafter: Drafter, expects_hang: bool) -> Result<()> {
        self.runs += 1;
        self.configure(drafter, expects_hang)?;
        self.put_targets_back().await?;
        if self.state_folder().exists() {
            fs::remove_dir_all(self.state_folder())?;
        }
        *self.proxy.shared.scene() = Scene::default();
        self.new_requests().map(drop)
    }

    /// The further arguments of `watcher run`.
    pub fn engine_arguments(&self, drafter: Drafter) -> Vec<String> {
        let script = self.files.path().join("agent.mjs").to_string_lossy().replace('\'', r"'\''");
        match drafter {
            Drafter::Agent => {
                ["--engine", "agent", "--agent-command", &format!("node '{script}'")].map(String::from).into()
            }
            Drafter::Rules | Drafter::Model => Vec::new(),
        }
    }

    /// Keeps the state of a watcher that was stopped after this leg, so that later runs need not analyze again.
    pub fn keep_proposal(&mut self, leg: &Leg) -> Result<()> {
        copy_files(&self.state_folder(), &self.files.path().join("proposed"))?;
        self.proposed = Some(leg.clone());
        Ok(())
    }

    pub fn resume_from_proposal(&self) -> Result<Option<Leg>> {
        if self.proposed.is_some() {
            copy_files(&self.files.path().join("proposed"), &self.state_folder())?;
        }
        Ok(self.proposed.clone())
    }

    /// What the lab has logged since the last call: the watcher's requests, and anybody's saves.
    pub fn new_requests(&mut self) -> Result<Vec<Request>> {
        self.request_log.read_to_string(&mut self.unread_log)?;
        let whole: String = self.unread_log.drain(..self.unread_log.rfind('\n').map_or(0, |end| end + 1)).collect();
        let mut requests = whole.lines().map(serde_json::from_str).collect::<Result<Vec<Request>, _>>()?;
        requests.retain(|request| request.user.as_ref() == Some(&self.watcher_user) || request.method == "PUT");
        Ok(requests)
    }

    /// Asks the lab itself, past the proxy.
    pub async fn inspect(&self) -> Result<LabState> {
        let (colleague, trial_class) = (&self.rig.colleague, class(&self.trial_class())?);
        let has_trial_class = colleague.0.metadata(&trial_class).await?.is_some();
        let mut held = LabState {
            active: try_join_all(self.targets.iter().map(|target| colleague.active(target))).await?,
            saved: try_join_all(self.targets.iter().map(|target| colleague.saved(target))).await?,
            trial_text: if has_trial_class { colleague.saved(&trial_class).await? } else { Sources::default() },
            trial_class: trial_class.clone(),
            locked: Vec::new(),
            drafts: Vec::new(),
        };
        for object in self.targets.iter().chain(has_trial_class.then_some(&trial_class)) {
            match colleague.lock(object).await {
                Ok(session) => session.close().await?,
                Err(error) if matches!(error.downcast_ref(), Some(adt::Error::Locked { .. })) => {
                    held.locked.push(object.clone());
                }
                Err(error) => return Err(error),
            }
            if self.as_watcher.is_inactive(object).await? {
                held.drafts.push(object.clone());
            }
        }
        Ok(held)
    }

    pub fn check_store(&self) -> Result<String> {
        let verdict = self.store()?.query_row("PRAGMA integrity_check", [], |row| row.get(0));
        Ok(verdict.unwrap_or_else(|error| error.to_string()))
    }

    /// The watcher's own word, which only says when to look at the lab.
    pub fn is_emptying_trial_class(&self) -> Result<bool> {
        let in_use = "SELECT count(*) > 0 FROM facts WHERE name LIKE 'trial class in use %' AND value = 'true'";
        Ok(self.store()?.query_row(in_use, [], |row| row.get(0))?)
    }

    fn store(&self) -> Result<rusqlite::Connection> {
        let file = self.state_folder().join("watcher.db");
        Ok(rusqlite::Connection::open_with_flags(file, rusqlite::OpenFlags::SQLITE_OPEN_READ_WRITE)?)
    }

    /// The colleague does it, so that no run starts from what the watcher under test has written.
    async fn put_targets_back(&self) -> Result<()> {
        let colleague = &self.rig.colleague;
        for (target, original) in self.targets.iter().zip(&self.original) {
            let changed = colleague.saved(target).await?.differences(original);
            for &include in &changed {
                colleague.draft(target, include, |_| original.get(include).to_string()).await?;
            }
            // An undo that was cut short has saved the original, and left the fix active.
            let is_back = changed.is_empty() && !self.as_watcher.is_inactive(target).await?;
            ensure!(is_back || colleague.0.activate(target).await?.is_empty(), "{target} cannot be put back");
        }
        Ok(())
    }

    fn state_folder(&self) -> PathBuf {
        self.rig.folder().join("state")
    }

    /// A new one for each run, so that each run has to create it.
    fn trial_class(&self) -> String {
        format!("ZCL_REHEARSAL_TRIAL_{}", self.runs)
    }

    fn configure(&self, drafter: Drafter, expects_hang: bool) -> Result<()> {
        let mut configuration = self.configuration.clone();
        let system = configuration.get_mut("system").and_then(|systems| systems.get_mut(0)?.as_table_mut());
        let system = system.context("the lab's configuration has no system")?;
        // Trace markers start feed reads by the clock, and the Nth request would be another one each time.
        system.remove("traces");
        let (url, trial_class, answer) =
            (self.proxy.url.as_str(), self.trial_class(), self.subject.answer()?.to_string());
        system.extend(toml! { url = url trial_class = trial_class });
        let request = if expects_hang { "2s" } else { "100s" };
        configuration.extend(toml! {
            ntfy = { url = url, topic = "rehearsal", token_env = "NTFY_TOKEN" }
            timing = { request = request, retry = "100ms" }
            // An agent starts over after each kill, and each of its tool calls counts.
            budget = { calls_per_case = 1000, calls_per_day = 1000 }
            agent = { env = { ANSWER = answer } }
        });
        if drafter == Drafter::Model {
            configuration.extend(toml! {
                model = { api = "openai", name = "scripted", url = url, api_key_env = "ANTHROPIC_API_KEY" }
            });
        }
        Ok(fs::write(self.rig.folder().join("watcher.toml"), configuration.to_string())?)
    }
}

fn copy_files(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_files(&entry.path(), &copy)?
        } else {
            fs::copy(entry.path(), copy).map(drop)?
        }
    }
    Ok(())
}
