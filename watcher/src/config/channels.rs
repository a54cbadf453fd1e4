//! `[[channel]]`: mail, Slack, Teams and webhooks. With `[ntfy]`, they are the ways in which news goes out.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use cases::Secret;
use data_encoding::BASE64;
use lettre::message::Mailbox;
use serde::Deserialize;

use super::audience::{Audience, NewsKind, Weekly};
use super::outlets::web_address;
use super::{Environment, NtfySettings, Packages};

/// The name of the channel that `[ntfy]` describes.
pub const NTFY: &str = "ntfy";

#[derive(Debug, Clone)]
pub struct ChannelSettings {
    /// The store keeps the channel's news under it.
    pub name: String,
    pub audience: Audience,
    pub destination: Destination,
}

#[derive(Debug, Clone)]
pub enum Destination {
    /// Its settings are in `[ntfy]`.
    Ntfy,
    Email(Box<Smtp>),
    Slack(Hook),
    Teams(Hook),
    /// With the secret that signs, unless the watcher is to make one.
    Webhook(Hook, Option<Secret>),
}

#[derive(Debug, Clone)]
pub struct Smtp {
    pub host: String,
    pub port: u16,
    pub tls: SmtpTls,
    pub logon: Option<(String, Secret)>,
    pub from: Mailbox,
    pub to: Vec<Mailbox>,
    pub ca_file: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SmtpTls {
    Starttls,
    /// From the first byte on.
    Implicit,
}

/// An address that takes a POST.
#[derive(Debug, Clone)]
pub struct Hook {
    /// Whoever has it can post, so it is kept like a password.
    pub url: Secret,
    pub proxy: Option<Secret>,
    pub ca_file: Option<PathBuf>,
}

/// One `[[channel]]` as it is written.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ChannelTable {
    kind: Option<String>,
    name: Option<String>,
    packages: Option<Vec<Packages>>,
    news: Option<Vec<NewsKind>>,
    digest_at: Option<Weekly>,
    ca_file: Option<PathBuf>,

    url: Option<Secret>,
    url_env: Option<String>,
    proxy: Option<Secret>,
    secret: Option<Secret>,
    secret_env: Option<String>,

    host: Option<String>,
    port: Option<u16>,
    tls: Option<SmtpTls>,
    user: Option<String>,
    password: Option<Secret>,
    password_env: Option<String>,
    from: Option<String>,
    to: Option<Vec<String>>,
}

/// All channels, with ntfy first.
pub(super) fn all(
    ntfy: &NtfySettings,
    tables: &[ChannelTable],
    folder: &Path,
    environment: &Environment,
) -> Result<Vec<ChannelSettings>> {
    let audience = ntfy.audience().context("[ntfy]")?;
    let mut channels = Vec::new();
    if ntfy.topic.is_some() {
        channels.push(ChannelSettings { name: NTFY.into(), audience, destination: Destination::Ntfy });
    }
    for (index, table) in tables.iter().enumerate() {
        let channel = table.complete(folder, environment).with_context(|| format!("[[channel]] {}", index + 1))?;
        let name = &channel.name;
        ensure!(
            name != NTFY && channels.iter().all(|other| other.name != *name),
            "[[channel]] {}: the name {name} is taken. Give each channel a name of its own, as in name = \"sales\"",
            index + 1
        );
        channels.push(channel);
    }
    Ok(channels)
}

impl ChannelTable {
    fn complete(&self, folder: &Path, environment: &Environment) -> Result<ChannelSettings> {
        let kind = self.kind.as_deref().unwrap_or_default().trim().to_lowercase();
        let ca_file = self.ca_file.as_ref().map(|file| folder.join(file));
        let hook = || self.hook(ca_file.clone(), environment);
        let destination = match kind.as_str() {
            "email" => self.smtp(ca_file.clone(), environment).map(Box::new).map(Destination::Email),
            "slack" => hook().map(Destination::Slack),
            "teams" => hook().map(Destination::Teams),
            "webhook" => hook().and_then(|hook| Ok(Destination::Webhook(hook, self.signing_secret(environment)?))),
            _ => bail!("kind takes \"email\", \"slack\", \"teams\" or \"webhook\""),
        };
        // A setting of another kind explains more than the one that is then missing.
        if let Some(setting) = self.foreign_setting(&kind) {
            bail!("a channel of kind {kind} takes no {setting}. docs/configuration.md lists what it takes");
        }
        let name = self.name.as_ref().map_or(kind, |name| name.trim().to_lowercase());
        ensure!(
            (1..=40).contains(&name.chars().count()) && name.chars().all(|c| c.is_alphanumeric() || " -_#".contains(c)),
            "a name has up to 40 letters, digits, blanks, -, _ and #"
        );
        let news = self.news.clone().unwrap_or(NewsKind::ALL.into());
        let audience = Audience::new(self.packages.clone(), news, self.digest_at)?;
        Ok(ChannelSettings { name, audience, destination: destination? })
    }

    fn foreign_setting(&self, kind: &str) -> Option<&'static str> {
        let (is_email, is_webhook) = (kind == "email", kind == "webhook");
        let settings = [
            ("url", self.url.is_some() || self.url_env.is_some(), !is_email),
            ("proxy", self.proxy.is_some(), !is_email),
            ("secret", self.secret.is_some() || self.secret_env.is_some(), is_webhook),
            ("host", self.host.is_some(), is_email),
            ("port", self.port.is_some(), is_email),
            ("tls", self.tls.is_some(), is_email),
            ("user", self.user.is_some(), is_email),
            ("password", self.has_password(), is_email),
            ("from", self.from.is_some(), is_email),
            ("to", self.to.is_some(), is_email),
        ];
        settings.into_iter().find(|&(_, is_set, belongs)| is_set && !belongs).map(|(name, ..)| name)
    }

    fn has_password(&self) -> bool {
        self.password.is_some() || self.password_env.is_some()
    }

    fn hook(&self, ca_file: Option<PathBuf>, environment: &Environment) -> Result<Hook> {
        let url = environment.secret("it", "url", &self.url, &self.url_env)?;
        let url = web_address(url.reveal(), "its url")?.as_str().into();
        self.proxy.iter().try_for_each(|proxy| web_address(proxy.reveal(), "its proxy").map(drop))?;
        Ok(Hook { url, proxy: self.proxy.clone(), ca_file })
    }

    fn signing_secret(&self, environment: &Environment) -> Result<Option<Secret>> {
        if self.secret.is_none() && self.secret_env.is_none() {
            return Ok(None);
        }
        let secret = environment.secret("it", "secret", &self.secret, &self.secret_env)?;
        signing_key(&secret).map(|_| Some(secret))
    }

    fn smtp(&self, ca_file: Option<PathBuf>, environment: &Environment) -> Result<Smtp> {
        let host = self.host.as_deref().context("it needs host, the name of your mail server")?.trim();
        let is_name = !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
        ensure!(
            is_name || host.parse::<std::net::IpAddr>().is_ok(),
            "host takes only the server's name, such as \"smtp.example\". Its port goes into port"
        );
        let tls = self.tls.unwrap_or(if self.port == Some(465) { SmtpTls::Implicit } else { SmtpTls::Starttls });
        let port = self.port.unwrap_or(if tls == SmtpTls::Implicit { 465 } else { 587 });
        ensure!(self.user.is_some() || !self.has_password(), "a password needs a user");
        let password = || environment.secret("a user", "password", &self.password, &self.password_env);
        let logon = self.user.as_ref().map(|user| anyhow::Ok((user.trim().to_owned(), password()?))).transpose()?;
        let from = mailbox(self.from.as_deref().context("it needs from, the sender's address")?)?;
        let to = self.to.iter().flatten().map(|address| mailbox(address)).collect::<Result<Vec<_>>>()?;
        ensure!(!to.is_empty(), "it needs to, a list such as [\"abap-team@example.com\"]");
        Ok(Smtp { host: host.to_owned(), port, tls, logon, from, to, ca_file })
    }
}

impl ChannelSettings {
    pub(super) fn secrets(&self) -> Vec<Secret> {
        match &self.destination {
            Destination::Ntfy => Vec::new(),
            Destination::Email(smtp) => Vec::from_iter(smtp.logon.clone().map(|(_, password)| password)),
            Destination::Slack(hook) | Destination::Teams(hook) => vec![hook.url.clone()],
            Destination::Webhook(hook, secret) => secret.iter().chain([&hook.url]).cloned().collect(),
        }
    }
}

/// The bytes that a webhook is signed with. Standard Webhooks writes them as `whsec_` and Base64.
pub fn signing_key(secret: &Secret) -> Result<Vec<u8>> {
    let text = secret.reveal().trim();
    let key = match text.strip_prefix("whsec_") {
        Some(encoded) => BASE64.decode(encoded.as_bytes()).ok().context("after whsec_, a secret must be Base64")?,
        None => text.into(),
    };
    ensure!(!key.is_empty(), "the secret is empty");
    Ok(key)
}

fn mailbox(text: &str) -> Result<Mailbox> {
    let advice = "Write each like \"team@example.com\" or \"ABAP team <team@example.com>\"";
    text.trim().parse().map_err(|_| anyhow!("{text:?} is not one mail address. {advice}"))
}

#[cfg(test)]
mod tests {
    use super::super::Config;
    use super::*;

    const MAIL: &str = "kind = 'email'\nhost = 'smtp.invalid'\nfrom = 'w@a.invalid'\nto = ['Team <t@a.invalid>']";
    const SLACK: &str = "kind = ' Slack'\nurl = 'https://chat.invalid/hunter22'";

    fn parse(table: &str) -> Result<Config> {
        Config::parse(&format!("[[channel]]\n{table}"), Path::new("watcher.toml"), Environment::default())
    }

    #[test]
    fn the_port_and_the_kind_of_tls_follow_from_each_other() {
        for (settings, expected) in [
            ("", (587, SmtpTls::Starttls)),
            ("port = 25", (25, SmtpTls::Starttls)),
            ("port = 465", (465, SmtpTls::Implicit)),
            ("tls = 'implicit'", (465, SmtpTls::Implicit)),
        ] {
            let channel = parse(&format!("{MAIL}\n{settings}")).unwrap().channels.remove(0);
            let Destination::Email(smtp) = channel.destination else { panic!("{channel:?}") };
            assert_eq!((smtp.port, smtp.tls), expected);
        }
    }

    #[test]
    fn a_mistake_is_named_and_no_address_is_quoted() {
        for (table, message) in [
            ("url = 'https://chat.invalid/hunter22'".into(), "kind takes"),
            ("kind = 'teams'".into(), "needs either url_env or url"),
            (SLACK.replace("https://", ""), "must start with https://"),
            (SLACK.replace("url", "url_env"), "url_env takes the name of a variable"),
            (SLACK.replace("url", "host"), "slack takes no host"),
            (SLACK.replace("Slack", "email"), "email takes no url"),
            (format!("{SLACK}\n[[channel]]\n{SLACK}"), "[[channel]] 2: the name slack is taken"),
            (format!("{SLACK}\nname = '../up'"), "a name has"),
            (format!("{SLACK}\npackages = []"), "packages is empty"),
            (format!("{SLACK}\nnews = ['fixes']"), "line 4: \"fixes\" is no kind of news"),
            (format!("{SLACK}\ndigest_at = 'Friday 4:00 pm'"), "24-hour clock"),
            (format!("{SLACK}\nnews = ['alarm']\ndigest_at = 'Friday 16:00'"), "needs \"digest\""),
            (SLACK.replace("Slack", "webhook") + "\nsecret = 'whsec_hunter22!'", "must be Base64"),
            (MAIL.replace("smtp.invalid", "smtps://me:hunter22@smtp.invalid"), "only the server's name"),
            (MAIL.replace("<t@a.invalid>", "<t@a.invalid>, u@a.invalid"), "is not one mail address"),
            (format!("{MAIL}\npassword = 'hunter22'"), "needs a user"),
            (format!("{MAIL}\nuser = 'me'"), "password_env or password"),
        ] {
            let error = format!("{:#}", parse(&table).unwrap_err());
            assert!(error.contains(message) && !error.contains("hunter22"), "wanted {message:?}: {error}");
        }
        let config = parse(SLACK).unwrap();
        assert!(config.secrets()[0].matches("https://chat.invalid/hunter22"));
        assert!(!format!("{config:?}").contains("hunter22"));
    }
}
