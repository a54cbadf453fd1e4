//! `[[system]]`: the SAP system, and what the watcher may do in it.

use std::path::{Path, PathBuf};

use abap::ObjectName;
use anyhow::{Result, bail, ensure};
use cases::Secret;
use serde::Deserialize;

use super::Environment;
use super::Packages;
use super::credentials::{Credentials, KindOfLogon, read_certificate, read_service_key};
use crate::config::{Ssh, TraceSource};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct System {
    /// What pages and pushes call it.
    pub name: String,
    pub url: String,
    pub client: String,
    pub user: String,
    #[serde(default)]
    protocol: Protocol,
    password: Option<Secret>,
    password_env: Option<String>,
    /// A client certificate, as PEM. With it, the password may be left out.
    certificate_file: Option<PathBuf>,
    /// The certificate's key, unless that is in the same file.
    key_file: Option<PathBuf>,
    /// The file with a BTP service key, for logon by OAuth.
    service_key: Option<PathBuf>,
    /// Logs on with the session that `watcher login` opens, as S/4HANA Cloud Public Edition needs it.
    #[serde(default)]
    browser_sign_in: bool,
    /// The certificates of a private CA, as PEM.
    pub ca_file: Option<PathBuf>,
    /// An HTTP proxy. Its address may hold a password.
    pub proxy: Option<Secret>,
    /// Reaches `url` from this SSH host.
    pub tunnel: Option<Ssh>,
    /// For a read-only system: the development system in which its code is repaired.
    pub repair_in: Option<String>,
    /// The request for objects that are in none yet.
    pub transport: Option<String>,
    /// Without this, nothing is written or run, not even a trial.
    #[serde(default)]
    pub writable: bool,
    #[serde(default)]
    packages: Vec<Packages>,
    /// The team's own namespaces, besides those of `packages`.
    #[serde(default)]
    namespaces: Vec<String>,
    /// SAP's cloudification file. With it, a fix in an ABAP Cloud object may begin to use only what is released.
    pub released_apis: Option<PathBuf>,
    /// That holds for every object.
    #[serde(default)]
    pub released_only: bool,
    /// Whose dumps count. `*` stands for everybody.
    #[serde(default)]
    dump_users: Vec<String>,
    #[serde(default = "default_trial_class")]
    pub trial_class: ObjectName,
    trial_program: Option<ObjectName>,
    #[serde(default = "default_trial_package")]
    pub trial_package: String,
    /// Leaves the fences out of a trial.
    #[serde(default)]
    pub trials_may_write: bool,
    #[serde(default)]
    pub(super) deliver: super::git::Deliver,
    pub git: Option<super::Git>,
    #[serde(default)]
    pub traces: Vec<TraceSource>,
    /// Where people drop the dumps that they saved from ST22.
    pub dump_folder: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Protocol {
    #[default]
    Adt,
    /// SOAP RFC, over which sources are read and nothing else is done.
    Rfc,
}

impl System {
    pub fn has_adt(&self) -> bool {
        self.protocol == Protocol::Adt
    }

    /// By default it is named after the trial class, so that an installation with its own class has its own program.
    pub fn trial_program(&self) -> ObjectName {
        let class = self.trial_class.as_str();
        let derived =
            || ObjectName::new(&format!("{class}_PROG")).or_else(|_| ObjectName::new(&format!("{}_P", &class[..28])));
        self.trial_program.clone().unwrap_or_else(|| derived().expect("a name stays one with this end"))
    }

    /// Looked up when it is needed, so that commands that only read the store work without it.
    pub fn credentials(&self, environment: &Environment) -> Result<Credentials> {
        let needs_password = self.kind_of_logon() == KindOfLogon::Password;
        let password = || environment.secret("[[system]]", "password", &self.password, &self.password_env);
        let certificate = |file| read_certificate(file, self.key_file.as_deref());
        Ok(Credentials {
            password: needs_password.then(password).transpose()?,
            certificate: self.certificate_file.as_deref().map(certificate).transpose()?,
            service_key: self.service_key.as_deref().map(read_service_key).transpose()?,
        })
    }

    pub fn kind_of_logon(&self) -> KindOfLogon {
        match (&self.service_key, &self.certificate_file) {
            (Some(_), _) => KindOfLogon::ServiceKey,
            _ if self.browser_sign_in => KindOfLogon::Browser,
            (_, Some(_)) if !self.has_password() => KindOfLogon::Certificate,
            _ => KindOfLogon::Password,
        }
    }

    fn has_password(&self) -> bool {
        self.password.is_some() || self.password_env.is_some()
    }

    pub fn packages(&self) -> &[Packages] {
        &self.packages
    }

    /// By its name alone. `Sap::allows` knows the package trees too.
    pub fn allows(&self, package: &str) -> bool {
        self.packages.iter().any(|entry| entry.names(package))
    }

    /// Whether this name of an object or a program is the customer's. SAP has namespaces too, such as `/IWBEP/`.
    pub fn is_customer_name(&self, name: &str) -> bool {
        let namespace = |name: &str| Some(name.strip_prefix('/')?.split_once('/')?.0.to_uppercase());
        match namespace(name) {
            None => name.strip_prefix("SAPL").unwrap_or(name).starts_with(['Z', 'Y']),
            own => {
                let of_packages = self.packages.iter().map(Packages::to_string);
                self.namespaces.iter().cloned().chain(of_packages).any(|known| namespace(&known) == own)
            }
        }
    }

    /// The users to ask the feed for. Empty means everybody.
    pub fn feed_users(&self) -> Vec<String> {
        if self.dump_users.iter().any(|user| user == "*") { Vec::new() } else { self.dump_users.clone() }
    }

    /// Where there is no feed, the traces can stand in. They name no user, so everybody's dumps must count.
    pub fn takes_dumps_from_traces(&self) -> bool {
        !self.traces.is_empty() && self.feed_users().is_empty()
    }

    pub fn can_do_without_feed(&self) -> bool {
        self.takes_dumps_from_traces() || self.dump_folder.is_some()
    }

    /// The watcher's own user, if the feed for [`System::feed_users`] leaves it out.
    pub fn unwatched_self(&self) -> Option<String> {
        let (watched, own) = (self.feed_users(), self.user.to_uppercase());
        (!watched.is_empty() && !watched.contains(&own)).then_some(own)
    }

    pub fn check_name(name: &str) -> Result<()> {
        let is_plain = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        ensure!(is_plain, "a system's name has letters, digits, - and _, such as \"DEV\"");
        Ok(())
    }

    pub fn check_client(client: &str) -> Result<()> {
        let is_client = client.len() == 3 && client.bytes().all(|byte| byte.is_ascii_digit());
        ensure!(is_client, "client has three digits, such as \"001\"");
        Ok(())
    }

    pub(super) fn complete(&mut self, folder: &Path, environment: &Environment) -> Result<()> {
        self.dump_users.extend(environment.get("DEMO_USER").map(str::to_owned));
        for name in self.dump_users.iter_mut().chain([&mut self.trial_package]) {
            *name = name.trim().to_uppercase();
        }
        self.dump_users.sort();
        self.dump_users.dedup();
        self.traces.iter_mut().for_each(|source| source.resolve_paths(folder));
        self.tunnel.iter_mut().for_each(|ssh| ssh.resolve_paths(folder));
        self.dump_folder = self.dump_folder.take().map(|own| super::anchor(&own, folder));
        for file in [
            &mut self.ca_file,
            &mut self.certificate_file,
            &mut self.key_file,
            &mut self.service_key,
            &mut self.released_apis,
        ] {
            *file = file.take().map(|file| folder.join(file));
        }
        for ssh in self.traces.iter_mut().filter_map(|source| source.ssh.as_mut()).chain(&mut self.tunnel) {
            let passphrase = ssh.passphrase_env.as_ref().map(|name| environment.require(name, "passphrase_env"));
            ssh.passphrase = passphrase.transpose()?.map(Secret::from);
        }

        Self::check_client(&self.client)?;
        self.namespaces.iter_mut().for_each(|name| *name = format!("/{}/", name.trim().trim_matches('/')));
        ensure!(
            !self.dump_users.is_empty(),
            "[[system]] needs dump_users: the users whose dumps count, or [\"*\"] for everybody"
        );
        let is_list_or_pattern =
            |name: &&String| name.contains([',', ';', ' ']) || (name.len() > 1 && name.contains('*'));
        if let Some(name) = self.dump_users.iter().find(is_list_or_pattern) {
            bail!("{name:?} is not one name. List each user by the whole name, as in [\"A\", \"B\"]");
        }
        ensure!(!self.released_only || self.released_apis.is_some(), "released_only needs released_apis");
        ensure!(self.key_file.is_none() || self.certificate_file.is_some(), "key_file needs certificate_file");
        ensure!(
            self.certificate_file.is_none() || self.url.trim().starts_with("https://"),
            "certificate_file needs a url that starts with https://"
        );
        ensure!(self.service_key.is_none() || !self.has_password(), "a system with service_key takes no password");
        ensure!(
            !self.browser_sign_in || (self.service_key.is_none() && !self.has_password()),
            "a system with browser_sign_in takes no password and no service_key"
        );
        if !self.has_adt() {
            ensure!(!self.writable, "nothing can be written over RFC. Remove writable");
            ensure!(!self.kind_of_logon().needs_sign_in(), "RFC takes a password or a certificate, and no sign-in");
            ensure!(
                self.packages.is_empty() || self.repair_in.is_some(),
                "RFC does not tell an object's package, so all code named Y, Z or in namespaces is analyzed. Remove packages"
            );
        }
        Ok(())
    }
}

/// Checks how the systems refer to each other. A read-only one takes the packages of its development system.
pub(super) fn link(systems: &mut [System]) -> Result<()> {
    for at in 0..systems.len() {
        let System { name, repair_in, writable, .. } = &systems[at];
        System::check_name(name)?;
        ensure!(
            !systems[..at].iter().any(|other| other.name.eq_ignore_ascii_case(name)),
            "two systems are named {name}"
        );
        let folder = &systems[at].dump_folder;
        ensure!(
            folder.is_none() || systems[..at].iter().all(|other| other.dump_folder != *folder),
            "{name} shares its dump_folder with another system. Give each a folder of its own"
        );
        let Some(home) = repair_in else { continue };
        ensure!(!writable, "{name} is writable, so it is repaired itself. Remove repair_in or writable");
        let Some(home) = systems.iter().find(|other| other.name.eq_ignore_ascii_case(home) && other.writable) else {
            bail!("repair_in of {name} must name a writable system");
        };
        let (packages, namespaces) = (home.packages.clone(), home.namespaces.clone());
        systems[at].namespaces.extend(namespaces);
        if systems[at].packages.is_empty() {
            systems[at].packages = packages;
        }
    }
    Ok(())
}

fn default_trial_class() -> ObjectName {
    ObjectName::new("ZCL_DUMP_WATCHER_TRIAL").expect("the name is well formed")
}

fn default_trial_package() -> String {
    "$TMP".into()
}
