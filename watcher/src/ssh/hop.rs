//! The machines on the way to a host, each with everything needed to log in there.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::Ssh;
use super::openssh::{Options, SshHost};

const MOST_HOPS: usize = 8;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// russh gives up on a link after three unanswered keepalives.
const KEEPALIVE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Hop {
    pub host_name: String,
    pub port: u16,
    pub user: String,
    pub key_files: Vec<PathBuf>,
    /// The agent may sign with those keys, but its others are not offered.
    pub key_files_only: bool,
    pub agent: Option<PathBuf>,
    pub known_hosts: Vec<PathBuf>,
    pub host_key_alias: Option<String>,
    pub revoked_keys: Option<PathBuf>,
    pub connect_timeout: Duration,
    pub keepalive: Duration,
    /// The command with which a person gets to the same place, for remedies.
    pub by_hand: String,
}

/// The jump hosts in the order in which they are passed, and then the host itself.
pub async fn hops(ssh: &Ssh) -> Result<Vec<Hop>> {
    let destination = SshHost { host: ssh.host.clone(), port: ssh.port, user: ssh.user.clone() };
    let config_file = ssh.config_file.as_deref();
    let mut options = match (ssh.port, &ssh.user, &ssh.key_file, &ssh.known_hosts, config_file) {
        (Some(port), Some(user), Some(_), Some(_), None) => Options::plain(&ssh.host, port, user),
        _ => Options::ask(&destination, config_file).await?,
    };
    let mut hops = vec![Hop::new(&options)?.overridden_by(ssh)];

    // As with `ssh -J`, only the first jump host in a list goes by its own ProxyJump.
    let mut ahead = Vec::new();
    loop {
        if ahead.is_empty() {
            if options.get("proxycommand").is_some() {
                bail!("{} is reached by ProxyCommand, which the watcher does not run. Use ProxyJump.", ssh.host);
            }
            ahead = options.jumps()?;
        }
        let Some(jump) = ahead.pop() else { break };
        ensure!(hops.len() < MOST_HOPS, "The jump hosts of {} go round in a circle. Check ProxyJump.", ssh.host);
        options = Options::ask(&jump, config_file).await?;
        hops.push(Hop::new(&options)?);
    }
    hops.reverse();
    Ok(hops)
}

impl Hop {
    fn new(options: &Options) -> Result<Self> {
        let port = options.get("port").and_then(|port| port.parse().ok());
        let (Some(host_name), Some(port), Some(user)) = (options.get("hostname"), port, options.get("user")) else {
            bail!("`ssh -G` named no host, port and user. Check that `ssh` is OpenSSH 7.3 or later.");
        };
        let seconds = |name| options.get(name)?.parse().ok().filter(|&count| count > 0).map(Duration::from_secs);
        Ok(Self {
            host_name: host_name.to_owned(),
            port,
            user: user.to_owned(),
            key_files: options.all("identityfile").map(|file| options.path(file)).collect(),
            key_files_only: options.get("identitiesonly") == Some("yes"),
            agent: options.agent(),
            known_hosts: [options.paths("userknownhostsfile"), options.paths("globalknownhostsfile")].concat(),
            host_key_alias: options.get("hostkeyalias").map(str::to_owned),
            revoked_keys: options.get("revokedhostkeys").map(|file| options.path(file)),
            connect_timeout: seconds("connecttimeout").unwrap_or(CONNECT_TIMEOUT),
            keepalive: seconds("serveraliveinterval").map_or(KEEPALIVE, |interval| interval.min(KEEPALIVE)),
            by_hand: options.by_hand.clone(),
        })
    }

    fn overridden_by(mut self, ssh: &Ssh) -> Self {
        if let Some(file) = &ssh.key_file {
            (self.key_files, self.key_files_only) = (vec![file.clone()], true);
        }
        if let Some(file) = &ssh.known_hosts {
            self.known_hosts = vec![file.clone()];
            let with_file = format!("ssh -o 'UserKnownHostsFile=\"{}\"'", file.display());
            self.by_hand = self.by_hand.replacen("ssh", &with_file, 1);
        }
        self
    }
}
