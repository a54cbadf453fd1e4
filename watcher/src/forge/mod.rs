//! The team's abapGit repository on GitHub, GitLab or Gitea, over the HTTP API of each.
//!
//! Nothing here can merge a pull request, delete a branch or force a push.

mod api;
pub mod files;
mod gitea;
mod github;
mod gitlab;
mod http;
mod repository;

use std::collections::BTreeMap;

use anyhow::Context;
use tokio::sync::OnceCell;

pub use self::api::{Commit, Description, FileEdit, Pull};
use self::http::Http;
pub use self::repository::{FileTree, Repository};
use crate::config::{Config, Git, System, Usage};
use crate::error::Result;

/// The way to one system's repository.
pub struct Forge {
    settings: Git,
    http: Http,
    repository: OnceCell<Repository>,
}

/// One for each system that has a repository, by the system's name.
pub struct Forges(BTreeMap<String, Forge>);

impl Forge {
    /// `None` without `[system.git]`. Sends nothing yet.
    pub fn of(config: &Config, system: &System) -> anyhow::Result<Option<Self>> {
        let open = |settings: &Git| {
            let client = config.http_client(&settings.url, settings.proxy.as_ref(), settings.ca_file.as_deref())?;
            let http = Http::new(client, settings.token(&config.environment)?)?;
            anyhow::Ok(Self { settings: settings.clone(), http, repository: OnceCell::new() })
        };
        system
            .git
            .as_ref()
            .map(open)
            .transpose()
            .with_context(|| format!("system {}", system.name))
            .map_err(Usage::wrap)
    }

    /// The first call finds out which service holds it.
    pub async fn repository(&self) -> Result<&Repository> {
        self.repository.get_or_try_init(|| Repository::find(&self.http, &self.settings)).await
    }
}

impl Forges {
    pub fn of(config: &Config) -> anyhow::Result<Self> {
        let mut forges = BTreeMap::new();
        for system in config.systems() {
            forges.extend(Forge::of(config, system)?.map(|forge| (system.name.to_uppercase(), forge)));
        }
        Ok(Self(forges))
    }

    pub fn get(&self, system: &str) -> Option<&Forge> {
        self.0.get(&system.to_uppercase())
    }

    /// The repository that this fix was proposed for, and no other.
    pub async fn repository_for(&self, proposal: &cases::Proposal) -> Result<&Repository> {
        let (system, url) = (&proposal.system, proposal.repository.as_deref().unwrap_or_default());
        let forge = self.get(system).filter(|forge| forge.settings.url == url);
        forge.with_context(|| format!("[system.git] of {system} no longer names {url}"))?.repository().await
    }
}
