//! The way to a system: direct, through a proxy, or through SSH.

use std::path::PathBuf;

use abap::ObjectName;
use adt::{ClassRun, Client, Logon, OAuth, Route};
use anyhow::{Context, Result};
use cases::Secret;
use reqwest::Url;

use crate::config::{Config, Credentials, KindOfLogon, System, Usage};
use crate::ssh::Tunnel;

/// Its clients work only while it lives.
pub struct Connection {
    url: String,
    client: String,
    route: Route,
    tunnel: Option<Tunnel>,
}

impl Connection {
    pub fn to(config: &Config, system: &System) -> Result<Self> {
        Self::build(config, system).with_context(|| format!("system {}", system.name)).map_err(Usage::wrap)
    }

    /// Runs a classrun as somebody else than the watcher's own user.
    pub async fn run_class_as(&self, user: &str, password: &Secret, class: &ObjectName) -> Result<ClassRun> {
        Ok(self.client(user, password.reveal(), self.route.clone())?.run_class(class).await?)
    }

    /// As the watcher's own user. What a sign-in gives is kept in the file.
    pub(super) fn log_on(&self, system: &System, credentials: Credentials, sign_in_file: PathBuf) -> Result<Client> {
        let mut route = self.route.clone();
        route.identity_pem = credentials.certificate.map(|pem| pem.reveal().into());
        let password = credentials.password.as_ref().map_or("", Secret::reveal);
        let client = self.client(&system.user, password, route.clone())?;
        Ok(match (credentials.service_key, system.kind_of_logon()) {
            (Some(key), _) => client.with_oauth(OAuth::new(key, sign_in_file, &route).map_err(Usage::wrap)?),
            (None, KindOfLogon::Browser) => client.with_browser_session(sign_in_file),
            (None, _) => client,
        })
    }

    fn client(&self, user: &str, password: &str, route: Route) -> Result<Client> {
        let (url, client) = (self.url.clone(), self.client.clone());
        Client::via(Logon { url, client, user: user.to_owned(), password: password.to_owned() }, route)
            .map_err(Usage::wrap)
    }

    /// To a client, a tunnel that cannot connect looks like a system that does not answer.
    pub fn tunnel_problem(&self) -> Option<String> {
        self.tunnel.as_ref()?.problem()
    }

    fn build(config: &Config, system: &System) -> Result<Self> {
        let tunnel = system.tunnel.as_ref().map(|ssh| {
            let url = Url::parse(&system.url).ok();
            let end = url.as_ref().and_then(|url| url.host_str().zip(url.port_or_known_default()));
            let (host, port) = end.context("url must start with https:// or http://")?;
            Tunnel::open(ssh.clone(), host.trim_matches(['[', ']']), port)
        });
        let tunnel = tunnel.transpose()?;
        let mut route = config.route(system.proxy.as_ref(), system.ca_file.as_deref())?;
        route.socket = tunnel.as_ref().map(|tunnel| tunnel.socket().to_owned());
        Ok(Self { url: system.url.clone(), client: system.client.clone(), route, tunnel })
    }
}
