//! GitLab, where a pull request is called a merge request: <https://docs.gitlab.com/api/rest/>.

use async_trait::async_trait;
use cases::PullRequestStatus;
use reqwest::Method;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::api::{Commit, Description, ForgeApi, Pull};
use super::http::Resource;
use crate::error::Result;

pub struct GitLab {
    pub project: Resource,
}

#[async_trait]
impl ForgeApi for GitLab {
    async fn head(&self, branch: &str) -> Result<Option<String>> {
        Ok(self
            .project
            .join("repository/branches")
            .child(branch)
            .find::<BranchTip>()
            .await?
            .map(|found| found.commit.id))
    }

    async fn create_branch(&self, branch: &str, commit: &str) -> Result<()> {
        let branch = json!({ "branch": branch, "ref": commit });
        self.project.join("repository/branches").change::<IgnoredAny>(Method::POST, branch).await.map(drop)
    }

    async fn files(&self, commit: &str, folder: &str) -> Result<Vec<(String, String)>> {
        #[derive(Deserialize)]
        struct TreeItem {
            id: String,
            path: String,
            #[serde(rename = "type")]
            kind: String,
        }
        let mut query = vec![("ref", commit), ("recursive", "true"), ("pagination", "keyset"), ("per_page", "100")];
        query.extend((!folder.is_empty()).then_some(("path", folder)));
        let entries = self.project.join("repository/tree").with(&query).list_if_any::<TreeItem>().await?;
        Ok(entries.into_iter().filter(|entry| entry.kind == "blob").map(|entry| (entry.path, entry.id)).collect())
    }

    /// The form in JSON would turn text that is not UTF-8 into text that is.
    async fn content(&self, id: &str) -> Result<Vec<u8>> {
        self.project.join("repository/blobs").child(id).child("raw").bytes().await
    }

    async fn commit(&self, Commit { branch, parent, message, edits }: &Commit<'_>) -> Result<()> {
        #[derive(Deserialize)]
        struct FileHistory {
            last_commit_id: String,
        }
        let mut actions = Vec::new();
        for edit in edits {
            let mut action = json!({ "action": edit.action(), "file_path": edit.path });
            if let Some(content) = edit.base64() {
                (action["content"], action["encoding"]) = (content.into(), "base64".into());
            }
            if edit.old.is_some() {
                // With it, a file that has changed meanwhile is refused.
                let file = self.project.join("repository/files").child(edit.path).with(&[("ref", parent)]);
                action["last_commit_id"] = file.get::<FileHistory>().await?.last_commit_id.into();
            }
            actions.push(action);
        }
        let commit = json!({ "branch": branch, "commit_message": message, "actions": actions });
        self.project.join("repository/commits").change::<IgnoredAny>(Method::POST, commit).await.map(drop)
    }

    /// GitLab offers only a rebase, which would replace the commits of colleagues.
    async fn catch_up(&self, _: u64, _: &str, _: &str) -> Result<bool> {
        Ok(false)
    }

    async fn find_pull(&self, branch: &str) -> Result<Option<Pull>> {
        let is_ours =
            |it: &MergeRequest| it.source_branch == branch && it.source_project_id == Some(it.target_project_id);
        let query = [("source_branch", branch), ("state", "all"), ("per_page", "100")];
        let requests = self.project.child("merge_requests").with(&query).list(&is_ours).await?;
        Ok(requests.into_iter().find(is_ours).map(Pull::from))
    }

    async fn pull(&self, number: u64) -> Result<Pull> {
        Ok(self.project.join(&format!("merge_requests/{number}")).get::<MergeRequest>().await?.into())
    }

    async fn open_pull(&self, branch: &str, target: &str, Description { title, body }: &Description) -> Result<u64> {
        let request = json!({ "title": title, "description": body, "source_branch": branch, "target_branch": target });
        Ok(self.project.child("merge_requests").change::<MergeRequest>(Method::POST, request).await?.iid)
    }

    async fn describe_pull(&self, number: u64, Description { title, body }: &Description) -> Result<()> {
        let request = self.project.join(&format!("merge_requests/{number}"));
        request.change::<IgnoredAny>(Method::PUT, json!({ "title": title, "description": body })).await.map(drop)
    }
}

/// Gitea's has the same shape.
#[derive(Deserialize)]
pub(super) struct BranchTip {
    pub commit: Head,
}

#[derive(Deserialize)]
pub(super) struct Head {
    pub id: String,
}

#[derive(Deserialize)]
struct MergeRequest {
    /// Its number in the project. `id` counts those of all projects.
    iid: u64,
    state: String,
    source_branch: String,
    source_project_id: Option<u64>,
    target_project_id: u64,
}

impl From<MergeRequest> for Pull {
    fn from(request: MergeRequest) -> Self {
        let status = match request.state.as_str() {
            "merged" => PullRequestStatus::Merged,
            "closed" => PullRequestStatus::Closed,
            // It is `locked` while a merge is under way.
            _ => PullRequestStatus::Open,
        };
        Self { number: request.iid, status }
    }
}
