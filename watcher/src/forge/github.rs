//! GitHub and GitHub Enterprise: <https://docs.github.com/rest>. Gitea has taken some of these shapes over.

use anyhow::Context;
use async_trait::async_trait;
use cases::PullRequestStatus;
use reqwest::Method;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::api::{Commit, Description, FileEdit, ForgeApi, Pull};
use super::http::Resource;
use crate::error::Result;

pub struct GitHub {
    pub repository: Resource,
    pub owner: String,
}

#[async_trait]
impl ForgeApi for GitHub {
    async fn head(&self, branch: &str) -> Result<Option<String>> {
        #[derive(Deserialize)]
        struct Reference {
            object: Hashed,
        }
        let reference = self.repository.join("git/ref/heads").join(branch).find::<Reference>().await?;
        Ok(reference.map(|reference| reference.object.sha))
    }

    async fn create_branch(&self, branch: &str, commit: &str) -> Result<()> {
        let reference = json!({ "ref": format!("refs/heads/{branch}"), "sha": commit });
        self.repository.join("git/refs").change::<IgnoredAny>(Method::POST, reference).await.map(drop)
    }

    /// A tree has no pages. One that is too large to come whole is read level by level.
    async fn files(&self, commit: &str, folder: &str) -> Result<Vec<(String, String)>> {
        let (mut files, mut to_read, folder) =
            (Vec::new(), vec![(String::new(), commit.to_owned())], format!("{folder}/"));
        while let Some((above, id)) = to_read.pop() {
            let level = self.repository.join("git/trees").child(&id);
            let whole: TreeListing = level.clone().with(&[("recursive", "1")]).get().await?;
            let is_cut = whole.truncated;
            let listing: TreeListing = if is_cut { level.get().await? } else { whole };
            for TreeEntry { path, kind, sha } in listing.tree.unwrap_or_default() {
                let below = format!("{above}{path}/");
                let matters = folder == "/" || below.starts_with(&folder) || folder.starts_with(&below);
                match kind.as_str() {
                    "blob" => files.push((format!("{above}{path}"), sha)),
                    "tree" if is_cut && matters => to_read.push((below, sha)),
                    _ => {}
                }
            }
        }
        Ok(files)
    }

    async fn content(&self, id: &str) -> Result<Vec<u8>> {
        blob(&self.repository, id).await
    }

    async fn commit(&self, Commit { branch, parent, message, edits }: &Commit<'_>) -> Result<()> {
        #[derive(Deserialize)]
        struct Parent {
            tree: Hashed,
        }
        let entry = |FileEdit { path, text, .. }: &FileEdit| match text {
            Some(text) => json!({ "path": path, "mode": "100644", "type": "blob", "content": text }),
            None => json!({ "path": path, "mode": "100644", "type": "blob", "sha": null }),
        };
        let (git, entries) = (self.repository.child("git"), Vec::from_iter(edits.iter().map(entry)));
        let before: Parent = git.child("commits").child(parent).get().await?;
        let tree = json!({ "base_tree": before.tree.sha, "tree": entries });
        let tree: Hashed = git.child("trees").change(Method::POST, tree).await?;
        let commit = json!({ "message": message, "tree": tree.sha, "parents": [parent] });
        let commit: Hashed = git.child("commits").change(Method::POST, commit).await?;
        // Without force, this is refused if the branch has moved on.
        let reference = json!({ "sha": commit.sha, "force": false });
        git.join("refs/heads").join(branch).change::<IgnoredAny>(Method::PATCH, reference).await.map(drop)
    }

    async fn catch_up(&self, _: u64, branch: &str, commit: &str) -> Result<bool> {
        let merge = json!({ "base": branch, "head": commit });
        self.repository.child("merges").attempt(Method::POST, Some(merge)).await
    }

    async fn find_pull(&self, branch: &str) -> Result<Option<Pull>> {
        let head = format!("{}:{branch}", self.owner);
        let pulls = self.repository.child("pulls").with(&[("state", "all"), ("head", &head), ("per_page", "100")]);
        first_pull(pulls, |head| head.name == branch).await
    }

    async fn pull(&self, number: u64) -> Result<Pull> {
        pull(&self.repository, number).await
    }

    async fn open_pull(&self, branch: &str, target: &str, description: &Description) -> Result<u64> {
        open_pull(&self.repository, branch, target, description).await
    }

    async fn describe_pull(&self, number: u64, description: &Description) -> Result<()> {
        describe_pull(&self.repository, number, description).await
    }
}

#[derive(Deserialize)]
struct Hashed {
    sha: String,
}

#[derive(Deserialize)]
pub(super) struct TreeListing {
    /// Gitea sends null for none.
    pub tree: Option<Vec<TreeEntry>>,
    pub truncated: bool,
}

#[derive(Deserialize)]
pub(super) struct TreeEntry {
    pub path: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub sha: String,
}

#[derive(Deserialize)]
struct ListedPull {
    number: u64,
    state: String,
    merged_at: Option<String>,
    head: End,
    base: End,
}

/// Where a pull request comes from, or goes to.
#[derive(Deserialize)]
pub(super) struct End {
    #[serde(rename = "ref")]
    name: String,
    pub label: String,
    /// `None` for a fork that was deleted.
    repo: Option<Identified>,
}

#[derive(Deserialize, PartialEq)]
struct Identified {
    id: u64,
}

impl From<ListedPull> for Pull {
    fn from(ListedPull { number, state, merged_at, .. }: ListedPull) -> Self {
        let status = match (state.as_str(), merged_at) {
            (_, Some(_)) => PullRequestStatus::Merged,
            ("closed", None) => PullRequestStatus::Closed,
            _ => PullRequestStatus::Open,
        };
        Self { number, status }
    }
}

pub(super) async fn blob(repository: &Resource, id: &str) -> Result<Vec<u8>> {
    #[derive(Deserialize)]
    struct Blob {
        content: Option<String>,
    }
    let Blob { content } = repository.join("git/blobs").child(id).get().await?;
    let base64 = content.unwrap_or_default().replace('\n', "");
    Ok(data_encoding::BASE64.decode(base64.as_bytes()).context("the repository sent a file that is not Base64")?)
}

/// The first in the list that comes from such a branch, and from no fork.
pub(super) async fn first_pull(pulls: Resource, fits: impl Fn(&End) -> bool + Sync) -> Result<Option<Pull>> {
    let is_ours = |pull: &ListedPull| fits(&pull.head) && pull.head.repo == pull.base.repo;
    Ok(pulls.list(&is_ours).await?.into_iter().find(is_ours).map(Pull::from))
}

pub(super) async fn pull(repository: &Resource, number: u64) -> Result<Pull> {
    Ok(repository.join(&format!("pulls/{number}")).get::<ListedPull>().await?.into())
}

pub(super) async fn open_pull(repository: &Resource, branch: &str, target: &str, text: &Description) -> Result<u64> {
    let pull = json!({ "title": text.title, "body": text.body, "head": branch, "base": target });
    Ok(repository.child("pulls").change::<ListedPull>(Method::POST, pull).await?.number)
}

pub(super) async fn describe_pull(repository: &Resource, number: u64, text: &Description) -> Result<()> {
    let pull = json!({ "title": text.title, "body": text.body });
    repository.join(&format!("pulls/{number}")).change::<IgnoredAny>(Method::PATCH, pull).await.map(drop)
}
