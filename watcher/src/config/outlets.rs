//! `[page]` and `[ntfy]`: the two places where a person can decide on a case.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cases::Secret;
use reqwest::Url;
use serde::Deserialize;

use super::audience::{Audience, NewsKind, Weekly};
use super::{Environment, Packages};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Page {
    pub listen: Listen,
    /// Without one, a free port is picked once and then kept, so that links stay good.
    pub port: Option<u16>,
    /// The address in links, if it is not the one listened on.
    pub url: Option<String>,
    /// PEM files. With them, the page serves HTTPS itself.
    pub certificate: Option<PathBuf>,
    pub key: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Listen {
    #[default]
    Loopback,
    Tailscale,
    Address(IpAddr),
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NtfySettings {
    pub url: Option<String>,
    /// Without named approvers, whoever can read the topic can approve. So it is kept like a password.
    pub topic: Option<Secret>,
    /// An HTTP proxy. Its address may hold a password.
    pub proxy: Option<Secret>,
    token_env: Option<String>,
    packages: Option<Vec<Packages>>,
    news: Option<Vec<NewsKind>>,
    digest_at: Option<Weekly>,
    #[serde(skip)]
    pub token: Option<Secret>,
}

impl Page {
    /// Whether strangers may reach it: on a public address, or through a reverse proxy.
    pub fn is_exposed(&self) -> bool {
        self.listens_publicly() || self.is_behind_proxy()
    }

    fn listens_publicly(&self) -> bool {
        matches!(self.listen, Listen::Address(address) if !is_private(address))
    }

    /// Whether links lead to something that hands requests on. Nothing tells who can reach that.
    fn is_behind_proxy(&self) -> bool {
        let Some(url) = self.url.as_ref().and_then(|url| Url::parse(url).ok()) else { return false };
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let address = host.parse::<IpAddr>().ok();
        let is_local = host == "localhost" || address.is_some_and(|address| address.is_loopback());
        let listens_locally =
            self.listen == Listen::Loopback || matches!(self.listen, Listen::Address(own) if own.is_loopback());
        let is_same_service = (url.scheme() == "https") == self.key.is_some()
            && self.port.is_none_or(|port| url.port_or_known_default() == Some(port));
        !is_local && (listens_locally || !is_same_service || address.is_some_and(|address| !is_private(address)))
    }

    pub(super) fn complete(&mut self, folder: &Path, environment: &Environment) -> Result<()> {
        if let Some(port) = environment.get("PORT") {
            self.port = Some(port.trim().parse().with_context(|| format!("PORT={port} is not a port number"))?);
        }
        self.port = self.port.filter(|&port| port != 0);
        if let Some(url) = &mut self.url {
            let parsed = web_address(url, "[page] url")?;
            ensure!(parsed.path() == "/", "[page] url takes scheme, host and port, and no path");
            *url = parsed.origin().ascii_serialization();
        }
        for path in [&mut self.certificate, &mut self.key].into_iter().flatten() {
            *path = folder.join(&*path);
        }
        ensure!(self.certificate.is_some() == self.key.is_some(), "[page] takes certificate and key together");
        let is_https = self.url.as_ref().map(|url| url.starts_with("https:"));
        ensure!(
            self.key.is_none() || is_https != Some(false),
            "with a certificate, [page] url must start with https://"
        );
        ensure!(
            !self.listens_publicly() || is_https == Some(true),
            "on a wildcard or public address the page needs HTTPS and named approvers. Set [page] url to its https:// \
             address, with certificate and key or behind a reverse proxy, and run `watcher approver add NAME`. Or \
             listen on \"loopback\", \"tailscale\" or this host's private address"
        );
        Ok(())
    }
}

impl NtfySettings {
    /// A phone gets a digest only if that is asked for.
    pub(super) fn audience(&self) -> Result<Audience> {
        let usual = NewsKind::ALL.into_iter().filter(|kind| *kind != NewsKind::Digest || self.digest_at.is_some());
        Audience::new(self.packages.clone(), self.news.clone().unwrap_or(usual.collect()), self.digest_at)
    }

    pub(super) fn complete(&mut self, environment: &Environment) -> Result<()> {
        self.url = environment.get("NTFY_URL").map(str::to_owned).or(self.url.take());
        self.topic = environment.get("NTFY_TOPIC").map(Secret::from).or(self.topic.take());
        let Some(topic) = &self.topic else {
            ensure!(self.url.is_none(), "ntfy has a server but no topic. Set [ntfy] topic or NTFY_TOPIC");
            return Ok(());
        };
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        ensure!(
            (1..=64).contains(&topic.reveal().len()) && topic.reveal().chars().all(is_allowed),
            "an ntfy topic is a name of up to 64 letters, digits, - and _. The server goes into [ntfy] url or NTFY_URL"
        );
        let Some(url) = &self.url else {
            bail!(
                "ntfy has a topic but no server, and nothing is sent to a server that you did not name. Set [ntfy] url \
                 or NTFY_URL, for example to https://ntfy.sh"
            );
        };
        web_address(url, "the ntfy server")?;
        self.proxy.iter().try_for_each(|proxy| web_address(proxy.reveal(), "[ntfy] proxy").map(drop))?;
        let token = self.token_env.as_ref().map(|name| environment.require(name, "token_env"));
        self.token = token.transpose()?.map(Secret::from);
        Ok(())
    }
}

impl TryFrom<String> for Listen {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match (text.to_lowercase().as_str(), text.parse()) {
            ("loopback" | "localhost", _) => Ok(Self::Loopback),
            ("tailscale", _) => Ok(Self::Tailscale),
            (_, Ok(address)) => Ok(Self::Address(address)),
            _ => Err("listen takes \"loopback\", \"tailscale\" or an IP address without a port"),
        }
    }
}

fn is_private(address: IpAddr) -> bool {
    match address {
        // Tailscale's addresses are in 100.64.0.0/10.
        IpAddr::V4(v4) => v4.is_loopback() || v4.is_private() || matches!(v4.octets(), [100, 64..=127, ..]),
        IpAddr::V6(v6) => v6.is_loopback() || v6.is_unique_local(),
    }
}

pub(super) fn web_address(text: &str, what: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.with_context(|| format!("{what} must start with https:// or http://"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_behind_a_reverse_proxy_counts_as_exposed() {
        for (page, is_exposed) in [
            ("url = 'https://watcher.example'", true),
            ("url = 'http://watcher.example'", true),
            ("listen = '10.0.0.5'\nurl = 'https://watcher.example'", true),
            ("listen = '10.0.0.5'\nport = 8080\nurl = 'http://watcher.example'", true),
            ("listen = '10.0.0.5'\nport = 8080\nurl = 'http://labhost:8080'", false),
            ("url = 'http://localhost:8080'", false),
            ("listen = 'tailscale'", false),
        ] {
            assert_eq!(toml::from_str::<Page>(page).unwrap().is_exposed(), is_exposed, "{page}");
        }
    }
}
