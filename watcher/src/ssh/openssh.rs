//! Asks OpenSSH what its configuration says about a host. `ssh -G` prints that and connects to nothing.
//!
//! The parsers for that file get `Match` and tokens wrong, and would then log in somewhere else than `ssh` does.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use regex::{Captures, Regex};
use tokio::process::Command;

use super::anchor;

/// The configuration can run commands of its own, which have no business with the watcher's secrets.
const PASSED_ON: [&str; 7] = ["PATH", "HOME", "USER", "LOGNAME", "TMPDIR", "XDG_RUNTIME_DIR", "SSH_AUTH_SOCK"];
const ANSWER_WITHIN: Duration = Duration::from_secs(30);

/// A host as it is named on a command line or in ProxyJump.
#[derive(Debug, PartialEq)]
pub struct SshHost {
    pub host: String,
    pub port: Option<u16>,
    pub user: Option<String>,
}

/// What holds for one destination: a line for each value, which starts with the option's name in lower case.
pub struct Options {
    lines: String,
    alias: String,
    pub by_hand: String,
}

impl Options {
    pub async fn ask(destination: &SshHost, config_file: Option<&Path>) -> Result<Self> {
        let flags = [
            ("-F", config_file.map(|file| file.display().to_string())),
            ("-p", destination.port.map(|port| port.to_string())),
            ("-l", destination.user.clone()),
        ];
        let flags: Vec<_> = flags.into_iter().filter_map(|(flag, value)| Some((flag, value?))).collect();
        let mut ssh = Command::new("ssh");
        ssh.args(["-G", "-T"]).args(flags.iter().flat_map(|(flag, value)| [*flag, value.as_str()]));
        let output = run(ssh.arg("--").arg(&destination.host)).await.map_err(|error| {
            anyhow!(
                "`ssh -G` gave no answer: {error}. Install the OpenSSH client, or do without it by setting all of \
                 `port`, `user`, `key_file` and `known_hosts`."
            )
        })?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "OpenSSH rejects its configuration: {:?}. Correct that.", complaint.trim());

        let shown: String = flags.iter().map(|(flag, value)| format!(" {flag} '{value}'")).collect();
        Ok(Self {
            lines: String::from_utf8_lossy(&output.stdout).into_owned(),
            alias: destination.host.clone(),
            by_hand: format!("ssh{shown} {}", destination.host),
        })
    }

    /// For a host that no configuration has a say about.
    pub fn plain(host: &str, port: u16, user: &str) -> Self {
        Self {
            lines: format!("hostname {host}\nport {port}\nuser {}", user.replace('\n', " ")),
            alias: host.to_owned(),
            by_hand: format!("ssh -p {port} {user}@{host}"),
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.values(name).next()
    }

    /// The values of an option that can be repeated, such as IdentityFile.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.values(name).filter(|value| *value != "none")
    }

    /// The files that an option lists on one line. They are printed without quotes, but each starts at `/` or `~`.
    pub fn paths(&self, name: &str) -> Vec<PathBuf> {
        let lines = self.all(name).map(|line| line.replace(" /", "\n/").replace(" ~", "\n~"));
        lines.collect::<Vec<_>>().iter().flat_map(|files| files.lines()).map(|file| self.path(file)).collect()
    }

    /// `ssh -G` leaves `~`, `%h` and `${NAME}` in some options as they were written.
    pub fn path(&self, written: &str) -> PathBuf {
        let tokens = Regex::new(r"%.|\$\{(\w+)\}").expect("the pattern is valid");
        let option = |name| self.get(name).map(str::to_owned);
        let expanded = tokens.replace_all(written, |token: &Captures| {
            let value = match &token[0] {
                "%%" => Some("%".to_owned()),
                "%d" => env::home_dir().map(|home| home.display().to_string()),
                "%h" => option("hostname"),
                "%i" => Some(rustix::process::getuid().as_raw().to_string()),
                "%k" => option("hostkeyalias").or_else(|| Some(self.alias.clone())),
                "%n" => Some(self.alias.clone()),
                "%p" => option("port"),
                "%r" => option("user"),
                "%u" => env::var("USER").ok(),
                _ => token.get(1).and_then(|name| env::var(name.as_str()).ok()),
            };
            value.unwrap_or_else(|| token[0].to_owned())
        });
        anchor(Path::new(&*expanded), Path::new(""))
    }

    pub fn agent(&self) -> Option<PathBuf> {
        let from_variable = |name: &str| env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
        match self.get("identityagent") {
            Some("none") => None,
            None | Some("SSH_AUTH_SOCK") => from_variable("SSH_AUTH_SOCK"),
            Some(written) => match written.strip_prefix('$') {
                Some(name) if !name.starts_with('{') => from_variable(name),
                _ => Some(self.path(written)),
            },
        }
    }

    pub fn jumps(&self) -> Result<Vec<SshHost>> {
        let jumps = self.all("proxyjump").flat_map(|list| list.split(','));
        let read = |jump| SshHost::parse(jump).with_context(|| format!("Write {jump:?} as [user@]host[:port]."));
        jumps.map(read).collect()
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.lines.lines().filter_map(move |line| line.strip_prefix(name)?.strip_prefix(' '))
    }
}

impl SshHost {
    /// Reads `[ssh://][user@]host[:port]`, with an IPv6 address in brackets.
    pub fn parse(jump: &str) -> Option<Self> {
        let jump = jump.strip_prefix("ssh://").unwrap_or(jump);
        let (user, address) = jump.rsplit_once('@').map_or((None, jump), |(user, address)| (Some(user), address));
        let (host, port) = match address.rsplit_once(':') {
            Some((host, port)) if !address.ends_with(']') => (host, Some(port.parse().ok()?)),
            _ => (address, None),
        };
        Some(Self { host: host.trim_matches(['[', ']']).to_owned(), port, user: user.map(str::to_owned) })
    }
}

/// Runs one of OpenSSH's programs to its end.
pub async fn run(command: &mut Command) -> Result<Output> {
    let passed_on = PASSED_ON.into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
    let output = command.env_clear().envs(passed_on).stdin(Stdio::null()).kill_on_drop(true).output();
    Ok(tokio::time::timeout(ANSWER_WITHIN, output).await??)
}
