//! The way to a system: direct, through a proxy, or through SSH.

use std::path::PathBuf;

use adt::{Client, Logon, OAuth, Route};
use anyhow::{Context, Result};
use cases::Secret;
use reqwest::Url;

use crate::config::{Config, Credentials, System, Usage};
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

    /// As somebody else than the watcher's own user.
    pub fn log_on(&self, user: &str, password: &Secret) -> Result<Client> {
        self.client(user, password.reveal(), self.route.clone())
    }

    /// As the watcher's own user. With a service key, the OAuth tokens come too.
    pub(super) fn log_on_with(
        &self,
        user: &str,
        credentials: Credentials,
        token_file: PathBuf,
    ) -> Result<(Client, Option<OAuth>)> {
        let mut route = self.route.clone();
        route.identity_pem = credentials.certificate.map(|pem| pem.reveal().into());
        let oauth = credentials.service_key.map(|key| OAuth::new(key, token_file, &route));
        let oauth = oauth.transpose().map_err(Usage::wrap)?;
        let client = self.client(user, credentials.password.as_ref().map_or("", Secret::reveal), route)?;
        Ok((oauth.clone().into_iter().fold(client, Client::with_oauth), oauth))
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
