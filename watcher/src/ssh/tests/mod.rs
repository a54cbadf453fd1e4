//! SSH against a real sshd, ssh-agent and ssh-keygen. Every file they use is in a temporary folder.

mod configuration;
mod host_keys;
mod keys;
#[path = "../../../../tests/support/process.rs"]
pub mod process;
#[path = "../../../../tests/support/sshd.rs"]
pub mod sshd;
mod tunnel;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use self::sshd::Sshd;
use super::{Ssh, SshConnection};

/// Stands in for `~/.ssh`.
pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the alias `sap` for this server.
    pub fn knowing(sshd: &Sshd, options: &str) -> Self {
        let home = Self::new();
        home.configure(&alias("sap", sshd, options));
        home
    }

    /// The last block keeps OpenSSH from the files and the agent of whoever runs the tests.
    fn configure(&self, text: &str) {
        let nothing_else = "IdentityFile none\nIdentityAgent none\nUserKnownHostsFile /dev/null\n\
                            GlobalKnownHostsFile /dev/null";
        self.write("config", &format!("{text}\nHost *\n{nothing_else}\n"));
    }

    pub fn ssh(&self, host: &str) -> Ssh {
        Ssh { config_file: Some(self.path("config")), ..only_host(host) }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }
}

/// Settings that leave nothing to OpenSSH's configuration.
pub fn explicit(sshd: &Sshd) -> Ssh {
    Ssh {
        port: Some(sshd.port),
        user: Some(sshd.user.clone()),
        key_file: Some(sshd.key_file.clone()),
        known_hosts: Some(sshd.known_hosts.clone()),
        ..only_host("127.0.0.1")
    }
}

fn only_host(host: &str) -> Ssh {
    toml::from_str(&format!("host = '{host}'")).unwrap()
}

/// A block that logs in to this server. OpenSSH takes the first value it finds, so `options` win.
fn alias(name: &str, sshd: &Sshd, options: &str) -> String {
    format!("{}IdentityFile {:?}\n", alias_without_key(name, sshd, options), sshd.key_file)
}

fn alias_without_key(name: &str, Sshd { port, user, known_hosts, .. }: &Sshd, options: &str) -> String {
    format!(
        "Host {name}\n{options}\nHostName 127.0.0.1\nPort {port}\nUser {user}\nUserKnownHostsFile {known_hosts:?}\n"
    )
}

fn public_key(key_file: &Path) -> String {
    fs::read_to_string(key_file.with_extension("pub")).unwrap()
}

async fn assert_logs_in(ssh: &Ssh, sshd: &Sshd) {
    let before = sshd.logins();
    let connection = SshConnection::open(ssh).await.unwrap();
    // sshd has logged the login by the time it starts a command.
    connection.run("true".into()).await.unwrap();
    assert_eq!(sshd.logins(), before + 1);
}

async fn assert_fails(ssh: &Ssh, expected: &[&str]) {
    let Err(error) = SshConnection::open(ssh).await else { panic!("logged in, instead of {expected:?}") };
    let error = format!("{error:#}");
    assert!(expected.iter().all(|words| error.contains(words)), "{expected:?} is missing from: {error}");
}
