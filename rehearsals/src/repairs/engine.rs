//! Carries the user's choice of engine over to a lab. Their systems, pushes and other secrets stay behind.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Output;

use anyhow::{Context, Result};
use tokio::process::Command;
use toml::{Table, Value};

use super::{Options, text};
use crate::rig::Rig;

const TABLES: [&str; 4] = ["engine", "model", "agent", "budget"];

/// What the watcher reads by itself to choose and reach a model.
const SETTINGS: [&str; 3] = ["AGENT_MODEL", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"];

/// What it takes to get through a company's network, and what an agent needs to find its own sign-in.
const SURROUNDINGS: &str = "HOME USER LOGNAME LANG LC_ALL TZ TMPDIR CLAUDE_CONFIG_DIR SSL_CERT_FILE SSL_CERT_DIR \
    NODE_EXTRA_CA_CERTS HTTPS_PROXY https_proxy NO_PROXY no_proxy";

pub struct EngineSetup {
    tables: String,
    variables: BTreeMap<String, String>,
    flags: Vec<String>,
    is_rules_only: bool,
}

impl EngineSetup {
    pub fn choose(config: Option<&Path>, options: &Options) -> Result<Self> {
        let file = config.unwrap_or(Path::new("watcher.toml"));
        let folder = std::path::absolute(file)?.parent().map(Path::to_owned).unwrap_or_default();
        let mut tables: Table = if config.is_some() || file.exists() { text::read_toml(file)? } else { Table::new() };
        tables.retain(|name, _| TABLES.contains(&name));
        if let Some(Value::String(path)) = tables.get_mut("engine").and_then(|engine| engine.get_mut("playbooks")) {
            *path = folder.join(&*path).display().to_string();
        }

        let keys = tables.values().filter_map(|table| table.get("api_key_env")?.as_str());
        let settings: Vec<&str> = keys.chain(SETTINGS).collect();
        let mut variables = dot_env(&folder.join(".env"))?;
        variables.retain(|name, _| settings.contains(&name.as_str()));
        let names = settings.into_iter().chain(SURROUNDINGS.split_whitespace());
        variables.extend(names.filter_map(|name| Some((name.to_owned(), std::env::var(name).ok()?))));
        variables.extend(options.model.clone().map(|model| ("AGENT_MODEL".to_owned(), model)));

        let flags = [("engine", &options.engine), ("agent-command", &options.agent_command)];
        let flags = flags.into_iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value.as_ref()?)));
        let flags: Vec<String> = flags.collect();
        let names_model = ["model", "agent"].iter().any(|name| tables.contains_key(*name));
        let is_rules_only = flags.is_empty() && !names_model && !variables.contains_key("AGENT_MODEL");
        Ok(Self { tables: tables.to_string(), variables, flags, is_rules_only })
    }

    pub fn configure(&self, rig: &Rig) -> Result<()> {
        rig.configure(&self.tables)
    }

    /// It may take as long as the engine's own limits allow.
    pub async fn analyze(&self, rig: &Rig, dump: &str) -> Result<Output> {
        Ok(self.command(rig, dump)?.output().await?)
    }

    /// Prints the first request, and sends nothing. For the rules alone, a model is named so that there is one.
    pub async fn show_prompt(&self, rig: &Rig, dump: &str) -> Result<Output> {
        let mut command = self.command(rig, dump)?;
        if self.is_rules_only {
            command.envs([("AGENT_MODEL", "any-model"), ("ANTHROPIC_API_KEY", "never-sent")]);
        }
        Ok(command.arg("--show-prompt").output().await?)
    }

    fn command(&self, rig: &Rig, dump: &str) -> Result<Command> {
        let mut command = rig.command(&["analyze", dump, "--json"]);
        command.args(&self.flags).arg("--config").arg(rig.folder().join("watcher.toml")).envs(&self.variables);
        // An agent's command may name a file in the user's folder.
        command.current_dir(std::env::current_dir()?);
        Ok(command)
    }
}

fn dot_env(file: &Path) -> Result<BTreeMap<String, String>> {
    let text = if file.is_file() { text::read(file)? } else { String::new() };
    // The parser's own message quotes the line, which may hold a key.
    let entries: Result<_, _> = dotenvy::from_read_iter(text.as_bytes()).collect();
    entries.ok().with_context(|| format!("{} has an entry that is not of the form NAME=value", file.display()))
}
