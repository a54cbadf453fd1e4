//! A repository whose service is known, and the files of its abapGit folder.

use std::collections::BTreeMap;

use abap::Object;
use anyhow::Context;
use reqwest::{Method, StatusCode, Url};
use serde::Deserialize;
use serde_json::Value;

use super::api::ForgeApi;
use super::files::{self, ObjectFile, ObjectFiles};
use super::gitea::Gitea;
use super::github::GitHub;
use super::gitlab::GitLab;
use super::http::Http;
use crate::config::Git;
use crate::error::{Result, StepError};

pub struct Repository {
    pub api: Box<dyn ForgeApi>,
    pub service: Service,
    pub url: String,
    /// The branch that pull requests go to.
    pub target: String,
    pub folder: String,
    /// False if the service says that the token's user cannot push.
    pub may_push: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Service {
    GitHub,
    GitLab,
    Gitea,
}

/// The files in and below the folder at one commit: each path with the id of its content.
#[derive(Clone)]
pub struct FileTree(BTreeMap<String, String>);

/// What all three services tell of a repository.
#[derive(Deserialize)]
struct About {
    default_branch: String,
    archived: Option<bool>,
    #[serde(default)]
    permissions: Value,
}

/// GitLab's lowest role that may push.
const DEVELOPER: u64 = 30;

impl Repository {
    /// An address does not tell which service runs there, so each is asked for the repository in its own way.
    pub(super) async fn find(http: &Http, settings: &Git) -> Result<Self> {
        let url = Url::parse(&settings.url).map_err(StepError::fault)?;
        let mut refusal = None;
        for (service, address) in api_addresses(&url) {
            let resource = http.at(address);
            let reply = resource.send(Method::GET, None).await?;
            let about: About = match resource.read(&reply) {
                Ok(about) => about,
                Err(outage @ StepError::Outage(_)) => return Err(outage),
                Err(error) => {
                    // A refused token says more than a redirect, which may be another service's way to its logon.
                    let is_denied = matches!(reply.status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN);
                    if is_denied || (reply.status.is_redirection() && refusal.is_none()) {
                        refusal = Some(error);
                    }
                    continue;
                }
            };
            let owner = url.path().rsplit('/').nth(1).unwrap_or_default().to_owned();
            return Ok(Self {
                api: match service {
                    Service::GitHub => Box::new(GitHub { repository: resource, owner }),
                    Service::GitLab => Box::new(GitLab { project: resource }),
                    Service::Gitea => Box::new(Gitea { repository: resource }),
                },
                service,
                url: settings.url.clone(),
                may_push: about.lets_push(),
                target: settings.branch.clone().unwrap_or(about.default_branch),
                folder: settings.folder.clone(),
            });
        }
        let unknown = format!("{url} is no repository on GitHub, GitLab or Gitea, or the token may not see it");
        Err(refusal.unwrap_or(StepError::Fault(unknown)))
    }

    /// Made from the configuration, so that no reply decides where a link leads.
    pub fn pull_url(&self, number: u64) -> String {
        let list = match self.service {
            Service::GitHub => "pull",
            Service::GitLab => "-/merge_requests",
            Service::Gitea => "pulls",
        };
        format!("{}/{list}/{number}", self.url)
    }

    pub async fn target_head(&self) -> Result<String> {
        Ok(self.api.head(&self.target).await?.with_context(|| format!("{} has no branch {}", self.url, self.target))?)
    }

    pub async fn tree(&self, commit: &str) -> Result<FileTree> {
        let is_inside = |path: &str| path.strip_prefix(&self.folder).is_some_and(|rest| rest.starts_with('/'));
        let files = self.api.files(commit, &self.folder).await?.into_iter();
        Ok(FileTree(files.filter(|(path, _)| self.folder.is_empty() || is_inside(path)).collect()))
    }

    /// `None` if there is no such file. Bytes that are not UTF-8 are replaced.
    pub async fn text(&self, tree: &FileTree, path: &str) -> Result<Option<String>> {
        let Some(id) = tree.id(path) else { return Ok(None) };
        Ok(Some(String::from_utf8_lossy(&self.api.content(id).await?).into_owned()))
    }

    /// The object's files, in whichever folder its package has.
    pub async fn files_of(&self, tree: &FileTree, object: &Object) -> Result<ObjectFiles> {
        let mut found = Vec::new();
        for name in files::names(object) {
            for (path, id) in tree.0.iter().filter(|(path, _)| files::name_in(path) == name) {
                found.push(ObjectFile { path: path.clone(), bytes: self.api.content(id).await? });
            }
        }
        Ok(ObjectFiles(found))
    }
}

impl FileTree {
    pub fn id(&self, path: &str) -> Option<&str> {
        self.0.get(path).map(String::as_str)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

impl About {
    fn lets_push(&self) -> bool {
        let level = |way: &str| self.permissions[way]["access_level"].as_u64();
        let by_role = level("project_access").max(level("group_access")).is_none_or(|level| level >= DEVELOPER);
        self.archived != Some(true) && self.permissions["push"] != false && by_role
    }
}

/// Where each service would tell of the repository with this page. A service may run below a path of its host.
fn api_addresses(page: &Url) -> Vec<(Service, Url)> {
    let (host, names) = (page.host_str().unwrap_or_default(), Vec::from_iter(page.path()[1..].split('/')));
    let (root, own) = names.split_at(names.len() - 2);
    let at = |origin: &str, path: &[&[&str]]| Url::parse(&format!("{origin}/{}", path.concat().join("/"))).ok();
    let origin = page.origin().ascii_serialization();
    // GitLab's groups nest, so any part of the path may be the root.
    let gitlab = (0..names.len() - 1).map(|depth| {
        (Service::GitLab, at(&origin, &[&names[..depth], &["api/v4/projects", &names[depth..].join("%2F")]]))
    });
    let addresses = match host.trim_start_matches("www.") {
        host if host == "github.com" || host.ends_with(".ghe.com") => {
            vec![(Service::GitHub, at(&format!("https://api.{host}"), &[&["repos"], &names]))]
        }
        "gitlab.com" => gitlab.take(1).collect(),
        _ => [(Service::Gitea, "api/v1/repos"), (Service::GitHub, "api/v3/repos")]
            .into_iter()
            .map(|(service, api)| (service, at(&origin, &[root, &[api], own])))
            .chain(gitlab)
            .collect(),
    };
    addresses.into_iter().filter_map(|(service, address)| Some((service, address?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_token_goes_to_the_configured_host_or_to_githubs_api_host() {
        let asked = |page: &str| {
            let addresses = api_addresses(&Url::parse(page).unwrap());
            Vec::from_iter(addresses.into_iter().map(|(service, address)| format!("{service:?} {address}")))
        };
        assert_eq!(asked("https://github.com/team/a"), ["GitHub https://api.github.com/repos/team/a"]);
        assert_eq!(asked("https://own.ghe.com/team/a"), ["GitHub https://api.own.ghe.com/repos/team/a"]);
        assert_eq!(
            asked("https://gitlab.com/erp/team/a"),
            ["GitLab https://gitlab.com/api/v4/projects/erp%2Fteam%2Fa"]
        );
        assert_eq!(
            asked("https://host.example:8443/git/team/a"),
            [
                "Gitea https://host.example:8443/git/api/v1/repos/team/a",
                "GitHub https://host.example:8443/git/api/v3/repos/team/a",
                "GitLab https://host.example:8443/api/v4/projects/git%2Fteam%2Fa",
                "GitLab https://host.example:8443/git/api/v4/projects/team%2Fa",
            ]
        );
    }
}
