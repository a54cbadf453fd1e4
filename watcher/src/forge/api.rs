//! What the watcher asks of a service. Each of the three says it in its own way.

use async_trait::async_trait;
use cases::PullRequestStatus;

use crate::error::Result;

#[async_trait]
pub trait ForgeApi: Send + Sync {
    /// The branch's latest commit, or `None` if there is no such branch.
    async fn head(&self, branch: &str) -> Result<Option<String>>;

    async fn create_branch(&self, branch: &str, commit: &str) -> Result<()>;

    /// At least the files in and below this folder, each as its path and the id of its content.
    async fn files(&self, commit: &str, folder: &str) -> Result<Vec<(String, String)>>;

    async fn content(&self, id: &str) -> Result<Vec<u8>>;

    /// Adds one commit. It fails if somebody has changed one of the files since `parent`.
    async fn commit(&self, commit: &Commit<'_>) -> Result<()>;

    /// Merges this commit of the target branch, or a later one, into the pull request's branch. Says whether it could.
    async fn catch_up(&self, number: u64, branch: &str, commit: &str) -> Result<bool>;

    /// The latest pull request from this branch of the repository itself, whatever its status.
    async fn find_pull(&self, branch: &str) -> Result<Option<Pull>>;

    async fn pull(&self, number: u64) -> Result<Pull>;

    /// Returns its number. It fails while one from this branch is open, so a repeat opens no second one.
    async fn open_pull(&self, branch: &str, target: &str, description: &Description) -> Result<u64>;

    async fn describe_pull(&self, number: u64, description: &Description) -> Result<()>;
}

pub struct Commit<'a> {
    pub branch: &'a str,
    pub parent: &'a str,
    pub message: &'a str,
    pub edits: Vec<FileEdit<'a>>,
}

pub struct FileEdit<'a> {
    pub path: &'a str,
    /// The id of what the file holds now. `None` for a new file.
    pub old: Option<&'a str>,
    /// `None` removes the file.
    pub text: Option<&'a str>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pull {
    pub number: u64,
    pub status: PullRequestStatus,
}

pub struct Description {
    pub title: String,
    /// Markdown.
    pub body: String,
}

impl FileEdit<'_> {
    /// As GitLab and Gitea call it.
    pub(super) fn action(&self) -> &'static str {
        match (self.old, self.text) {
            (None, _) => "create",
            (_, None) => "delete",
            _ => "update",
        }
    }

    pub(super) fn base64(&self) -> Option<String> {
        self.text.map(|text| data_encoding::BASE64.encode(text.as_bytes()))
    }
}
