//! `[system.git]`: the abapGit repository that gets a system's fixes as pull requests.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cases::Secret;
use serde::Deserialize;

use super::outlets::web_address;
use super::{Environment, System};

/// What Approve does with a fix.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deliver {
    #[default]
    Write,
    PullRequest,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Git {
    /// The repository's page, with no `.git` or slash at its end.
    pub url: String,
    /// The one that pull requests go to. Without it, the repository's default branch.
    pub branch: Option<String>,
    /// abapGit's starting folder, with no slash at either end. It is empty for the top of the repository.
    #[serde(default = "default_folder")]
    pub folder: String,
    token_env: String,
    pub ca_file: Option<PathBuf>,
    /// An HTTP proxy. Its address may hold a password.
    pub proxy: Option<Secret>,
}

/// Checks a system's `deliver` against its other settings, and completes its `[system.git]`.
pub(super) fn complete(system: &mut System, folder: &Path) -> Result<()> {
    let name = &system.name;
    if system.deliver == Deliver::PullRequest {
        ensure!(system.repair_in.is_none(), "{name} is repaired in another system. Set deliver and [system.git] there");
        ensure!(system.git.is_some(), "deliver = \"pull_request\" of {name} needs a table [system.git]");
        ensure!(
            system.writable,
            "deliver = \"pull_request\" of {name} needs writable = true. Only the trial objects are then written"
        );
    }
    system.git.iter_mut().try_for_each(|git| git.complete(folder))
}

impl System {
    /// The address of the repository that gets this system's fixes, unless the watcher writes them itself.
    pub fn repository(&self) -> Option<&str> {
        self.git.as_ref().filter(|_| self.deliver == Deliver::PullRequest).map(|git| git.url.as_str())
    }
}

impl Git {
    /// Looked up when it is needed, so that commands that only read the store work without it.
    pub fn token(&self, environment: &Environment) -> Result<Secret> {
        Ok(environment.require(&self.token_env, "token_env of [system.git]")?.trim().into())
    }

    fn complete(&mut self, folder: &Path) -> Result<()> {
        // None of these messages quotes the address, which may hold a token.
        const FORM: &str =
            "url of [system.git] is the repository's web address, such as https://github.com/team/orders";
        let url = web_address(self.url.trim(), "url of [system.git]").ok().context(FORM)?;
        ensure!(
            url.username().is_empty() && url.password().is_none(),
            "url of [system.git] takes no user or token. Name the token's variable in token_env"
        );
        let path = url.path().trim_end_matches('/').trim_end_matches(".git");
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "/._-".contains(c);
        ensure!(path.matches('/').count() >= 2 && path.chars().all(is_plain) && !path.contains("//"), FORM);
        self.url = url.origin().ascii_serialization() + path;

        let parts = self.folder.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
        self.folder = Vec::from_iter(parts).join("/");
        // abapGit shows a branch by its whole ref.
        let branch = self.branch.as_deref().map(|name| name.trim().trim_start_matches("refs/heads/"));
        self.branch = branch.filter(|name| !name.is_empty()).map(str::to_owned);
        self.ca_file = self.ca_file.take().map(|file| folder.join(file));
        Ok(())
    }
}

fn default_folder() -> String {
    "src".into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(url: &str, more: &str) -> Result<Git> {
        let mut git: Git = toml::from_str(&format!("url = '{url}'\ntoken_env = 'T'\n{more}"))?;
        git.complete(Path::new("")).map(|()| git)
    }

    #[test]
    fn a_repository_is_taken_as_abapgit_and_the_browser_show_it() {
        for (url, folder) in
            [("orders", "src"), ("orders.git", "/src/"), ("orders/", "./src"), ("orders?tab=a", "src\\")]
        {
            let more = format!("folder = '{folder}'\nbranch = 'refs/heads/release/2'");
            let Git { url, folder, branch, .. } = read(&format!(" https://Git.Example/team/{url}"), &more).unwrap();
            assert_eq!([url, folder, branch.unwrap()], ["https://git.example/team/orders", "src", "release/2"]);
        }
        for url in
            ["git@git.example:team/a.git", "ssh://git.example/team/a", "https://git.example/a", "https://hush@h/a/b"]
        {
            let error = read(url, "").unwrap_err().to_string();
            assert!(error.starts_with("url of [system.git]") && !error.contains("hush"), "{error}");
        }
    }

    #[test]
    fn only_deliver_turns_pull_requests_on_and_it_names_what_it_lacks() {
        let system = |more: &str| {
            let text = format!("name = 'DEV'\nurl = ''\nclient = ''\nuser = ''\n{more}");
            let mut system: System = toml::from_str(&text)?;
            complete(&mut system, Path::new("")).map(|()| system.repository().map(str::to_owned))
        };
        let (deliver, git) = ("deliver = 'pull_request'", "git = { url = 'https://h/a/b', token_env = 'T' }");
        assert_eq!(system(&format!("writable = true\n{git}")).unwrap(), None);
        assert_eq!(system(&format!("writable = true\n{deliver}\n{git}")).unwrap().unwrap(), "https://h/a/b");
        for (more, lack) in
            [("writable = true", "[system.git]"), (git, "writable"), ("repair_in = 'A'", "another system")]
        {
            assert!(system(&format!("{deliver}\n{more}")).unwrap_err().to_string().contains(lack), "{more}");
        }
    }
}
