//! Gitea: <https://docs.gitea.com/api/>.

use async_trait::async_trait;
use reqwest::Method;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::api::{Commit, Description, FileEdit, ForgeApi, Pull};
use super::github::{self, TreeListing};
use super::gitlab::BranchTip;
use super::http::{MOST_PAGES, Resource};
use crate::error::Result;

pub struct Gitea {
    pub repository: Resource,
}

#[async_trait]
impl ForgeApi for Gitea {
    async fn head(&self, branch: &str) -> Result<Option<String>> {
        Ok(self.repository.child("branches").join(branch).find::<BranchTip>().await?.map(|branch| branch.commit.id))
    }

    async fn create_branch(&self, branch: &str, commit: &str) -> Result<()> {
        let branch = json!({ "new_branch_name": branch, "old_ref_name": commit });
        self.repository.child("branches").change::<IgnoredAny>(Method::POST, branch).await.map(drop)
    }

    async fn files(&self, commit: &str, _: &str) -> Result<Vec<(String, String)>> {
        #[derive(Deserialize)]
        struct TreePage {
            #[serde(flatten)]
            listing: TreeListing,
            total_count: usize,
        }
        let (tree, mut entries) = (self.repository.join("git/trees").child(commit), Vec::new());
        for page in 1..=MOST_PAGES {
            let page = page.to_string();
            let TreePage { listing, total_count } =
                tree.clone().with(&[("recursive", "true"), ("page", &page)]).get().await?;
            entries.extend(listing.tree.unwrap_or_default());
            if !listing.truncated || entries.len() >= total_count {
                let files = entries.into_iter().filter(|entry| entry.kind == "blob");
                return Ok(files.map(|entry| (entry.path, entry.sha)).collect());
            }
        }
        Err(tree.too_long())
    }

    async fn content(&self, id: &str) -> Result<Vec<u8>> {
        github::blob(&self.repository, id).await
    }

    async fn commit(&self, Commit { branch, message, edits, .. }: &Commit<'_>) -> Result<()> {
        // With `sha`, a file that has changed meanwhile is refused.
        let file = |edit: &FileEdit| json!({ "operation": edit.action(), "path": edit.path, "sha": edit.old, "content": edit.base64() });
        let commit = json!({ "branch": branch, "message": message, "files": Vec::from_iter(edits.iter().map(file)) });
        self.repository.child("contents").change::<IgnoredAny>(Method::POST, commit).await.map(drop)
    }

    async fn catch_up(&self, number: u64, branch: &str, commit: &str) -> Result<bool> {
        #[derive(Deserialize)]
        struct Lacking {
            total_commits: usize,
        }
        // To update a branch that lacks nothing is an internal error there.
        let lacking: Lacking = self.repository.child("compare").join(&format!("{branch}...{commit}")).get().await?;
        let update = self.repository.join(&format!("pulls/{number}/update")).with(&[("style", "merge")]);
        Ok(lacking.total_commits == 0 || update.attempt(Method::POST, None).await?)
    }

    /// The list cannot be asked for a branch, and starts with the newest. Only the label outlasts a deleted branch.
    async fn find_pull(&self, branch: &str) -> Result<Option<Pull>> {
        let pulls = self.repository.child("pulls").with(&[("state", "all"), ("limit", "50")]);
        github::first_pull(pulls, |head| head.label == branch).await
    }

    async fn pull(&self, number: u64) -> Result<Pull> {
        github::pull(&self.repository, number).await
    }

    async fn open_pull(&self, branch: &str, target: &str, description: &Description) -> Result<u64> {
        github::open_pull(&self.repository, branch, target, description).await
    }

    async fn describe_pull(&self, number: u64, description: &Description) -> Result<()> {
        github::describe_pull(&self.repository, number, description).await
    }
}
