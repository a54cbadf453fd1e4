//! The configuration: `watcher.toml`, with the environment and `.env` on top. `docs/configuration.md` lists it all.

mod audience;
mod channels;
mod checks;
pub mod crash;
mod credentials;
mod engine;
mod environment;
mod git;
mod http;
mod otlp;
mod outlets;
mod packages;
mod secrets;
mod ssh;
mod system;
#[cfg(test)]
mod tests;
pub mod text_file;
mod traces;
mod usage;

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cases::Secret;
use jiff::SignedDuration;
use serde::Deserialize;

pub use audience::{Audience, NewsKind};
pub use channels::{ChannelSettings, Destination, Hook, NTFY, Smtp, SmtpTls, signing_key};
pub use checks::UserCheck;
pub use credentials::{Credentials, KindOfLogon, read_service_key};
pub use engine::{Budget, EngineChoice};
pub use environment::Environment;
pub use git::Git;
pub use otlp::Otlp;
pub use outlets::{Listen, NtfySettings, Page};
pub use packages::Packages;
pub use ssh::{Ssh, anchor};
pub use system::System;
pub use traces::TraceSource;
pub use usage::Usage;

pub const DEFAULT_FILE: &str = "watcher.toml";

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    state_dir: Option<PathBuf>,
    #[serde(rename = "system")]
    systems: Vec<System>,
    pub page: Page,
    pub ntfy: NtfySettings,
    #[serde(rename = "channel")]
    channel_tables: Vec<channels::ChannelTable>,
    pub otlp: Option<Otlp>,
    pub timing: Timing,
    pub privacy: PrivacySettings,
    pub engine: engine::EngineSettings,
    model: Option<engines::ModelSettings>,
    agent: engines::AgentSettings,
    pub budget: Budget,
    pub trial: checks::TrialSettings,
    #[serde(rename = "check")]
    pub checks: Vec<UserCheck>,
    secrets: BTreeMap<String, secrets::SecretSource>,
    pub lab: Option<Lab>,

    /// With ntfy, if that is configured.
    #[serde(skip)]
    pub channels: Vec<ChannelSettings>,
    #[serde(skip)]
    pub environment: Environment,
    #[serde(skip)]
    file: PathBuf,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Timing {
    /// How long a proposal can be approved.
    pub approval: SignedDuration,
    /// How long the watcher waits for Works or Still broken.
    pub reclick: SignedDuration,
    /// The time between two sweeps of the dump feed.
    pub sweep: SignedDuration,
    /// How long SAP and ntfy may take over an ordinary request.
    pub request: SignedDuration,
    /// The first pause before something that failed is tried again.
    pub retry: SignedDuration,
    /// How long a dump feed may fail before that is pushed.
    pub blind: SignedDuration,
    /// How long a closed case is kept after its last dump or move.
    pub keep: SignedDuration,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PrivacySettings {
    /// Masks short codes, dates and literals too.
    pub strict: bool,
}

/// Marks the system as a lab, which `reset` and `lab run` need.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lab {
    pub demo_user: String,
    demo_password: Option<Secret>,
    demo_password_env: Option<String>,
    /// The folder that the lab package was loaded from, if it is not the built-in app.
    pub src: Option<PathBuf>,
}

impl Config {
    pub fn load(file: Option<&Path>) -> Result<Self> {
        let loaded = read(file).and_then(|(path, text)| Self::parse(&text, path, Environment::load(folder_of(path))?));
        loaded.map_err(Usage::wrap)
    }

    /// For commands that only read the store. It asks for no secret.
    pub fn state_dir_in(file: Option<&Path>) -> Result<PathBuf> {
        let config = read(file).and_then(|(path, text)| Self::as_written(&text, path)).map_err(Usage::wrap)?;
        config.system().map(|_| config.state_dir())
    }

    /// `file` is where the text is from. Relative paths in it start at that file's folder.
    pub fn parse(text: &str, file: &Path, environment: Environment) -> Result<Self> {
        let mut config = Self { environment, ..Self::as_written(text, file)? };
        config.complete().with_context(|| file.display().to_string())?;
        Ok(config)
    }

    fn as_written(text: &str, file: &Path) -> Result<Self> {
        // The parser's own rendering quotes the line, which may hold a password.
        let config: Self = toml::from_str(text).map_err(|error| {
            let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            anyhow::anyhow!("{}, line {line}: {}", file.display(), error.message().trim_end())
        })?;
        Ok(Self { file: file.to_owned(), ..config })
    }

    /// These settings, but with the system and the lab of `text`, and with the state in `folder`.
    pub fn with_system_of(self, text: &str, folder: &Path) -> Result<Self> {
        let Self { state_dir, systems, lab, file, .. } =
            Self::parse(text, &folder.join(DEFAULT_FILE), Environment::default())?;
        Ok(Self { state_dir, systems, lab, file, ..self })
    }

    pub fn state_dir(&self) -> PathBuf {
        folder_of(&self.file).join(self.state_dir.as_deref().unwrap_or(Path::new("state")))
    }

    pub fn has_system(&self) -> bool {
        !self.systems.is_empty()
    }

    pub fn systems(&self) -> &[System] {
        &self.systems
    }

    /// The system that commands mean unless they name one: the first writable one, or else the first.
    pub fn system(&self) -> Result<&System> {
        self.systems.iter().find(|system| system.writable).or(self.systems.first()).ok_or_else(|| {
            Usage::wrap(anyhow::anyhow!(
                "no system is configured in {}. Run `watcher init`, name another file \
                 with --config, or try `watcher demo`, which needs none",
                self.file.display()
            ))
        })
    }

    /// The values that must never reach a prompt, even if a dump happens to hold one.
    pub fn secrets(&self) -> Vec<Secret> {
        let credentials = self.systems.iter().filter_map(|system| system.credentials(&self.environment).ok());
        let passwords = credentials.flat_map(|credentials| credentials.secrets());
        let tokens = self.systems.iter().filter_map(|system| system.git.as_ref()?.token(&self.environment).ok());
        let supplied = self.secrets.keys().filter_map(|name| self.environment.get(name)).map(Secret::from);
        let supplied = supplied.chain(self.channels.iter().flat_map(ChannelSettings::secrets));
        let supplied = supplied.chain(self.otlp.iter().filter_map(|otlp| otlp.token.clone()));
        passwords.chain(tokens).chain(supplied).chain(self.ntfy.token.clone()).chain(self.api_keys()).collect()
    }

    fn complete(&mut self) -> Result<()> {
        let folder = folder_of(&self.file).to_owned();
        for (name, source) in &self.secrets {
            self.environment.supply(name, || source.read(&folder).with_context(|| format!("[secrets] {name}")))?;
        }
        system::link(&mut self.systems)?;
        for system in &mut self.systems {
            system.complete(&folder, &self.environment)?;
            git::complete(system, &folder)?;
        }
        self.page.complete(&folder, &self.environment)?;
        self.ntfy.complete(&self.environment)?;
        self.channels = channels::all(&self.ntfy, &self.channel_tables, &folder, &self.environment)?;
        self.budget.check()?;
        self.otlp.iter_mut().try_for_each(|otlp| otlp.complete(&folder, &self.environment))?;
        self.checks.iter_mut().try_for_each(|check| check.complete(&folder))?;
        let Timing { approval, reclick, sweep, request, retry, blind, keep } = self.timing;
        let sensible = SignedDuration::from_millis(10)..=SignedDuration::from_hours(100_000);
        ensure!(
            [approval, reclick, sweep, request, retry, blind, keep].iter().all(|time| sensible.contains(time)),
            "[timing] takes times from 10ms to 100000h"
        );
        for path in
            [self.lab.as_mut().and_then(|lab| lab.src.as_mut()), self.engine.playbooks.as_mut()].into_iter().flatten()
        {
            *path = folder.join(&*path);
        }
        self.environment.get("CRASH_AFTER").map_or(Ok(()), crate::config::crash::arm)
    }
}

impl Lab {
    pub fn demo_password(&self, environment: &Environment) -> Result<Secret> {
        environment.secret("[lab]", "demo_password", &self.demo_password, &self.demo_password_env)
    }
}

impl Timing {
    /// The pause after this many earlier failures in a row. It doubles four times.
    pub fn pause_after(&self, failures: u32) -> std::time::Duration {
        self.retry.unsigned_abs() * (1 << failures.min(4))
    }
}

impl Default for Timing {
    fn default() -> Self {
        let hour = SignedDuration::from_hours(1);
        Self {
            approval: hour,
            reclick: hour,
            sweep: SignedDuration::from_mins(5),
            request: SignedDuration::from_secs(60),
            retry: SignedDuration::from_secs(1),
            blind: SignedDuration::from_mins(10),
            keep: hour * 24 * 90,
        }
    }
}

/// Only the default file may be missing, since some commands need no system.
fn read(file: Option<&Path>) -> Result<(&Path, String)> {
    let path = file.unwrap_or(Path::new(DEFAULT_FILE));
    match crate::config::text_file::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && file.is_none() => Ok((path, String::new())),
        text => Ok((path, text.with_context(|| format!("cannot read the configuration {}", path.display()))?)),
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}
