//! A real Gitea on a loopback port, and a team member who works in it.

use std::fs::{self, File};
use std::net::TcpStream;
use std::process::Command;

use anyhow::{Result, ensure};
use data_encoding::BASE64;
use reqwest::Method;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::process::{PATIENCE, Process, command, free_port, output, wait_for};

/// It has one user, `team`, whose private repository `orders` has the branch `main`.
pub struct Gitea {
    /// Such as `http://127.0.0.1:40123`.
    pub url: String,
    pub token: String,
    http: reqwest::Client,
    _server: Process,
    folder: TempDir,
}

/// Nothing in it reaches another host. Its pages are short, so that a client has to turn them.
const SETTINGS: &str = "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[database]\nDB_TYPE = sqlite3\nSQLITE_JOURNAL_MODE = WAL
[security]\nINSTALL_LOCK = true
[api]\nMAX_RESPONSE_ITEMS = 2\nDEFAULT_GIT_TREES_PER_PAGE = 5
[oauth2]\nENABLED = false
[actions]\nENABLED = false
[packages]\nENABLED = false
[cron.update_checker]\nENABLED = false
[indexer]\nISSUE_INDEXER_TYPE = db
[queue]\nTYPE = channel
[log]\nLEVEL = Warn
[server]\nOFFLINE_MODE = true\nDISABLE_SSH = true\nHTTP_ADDR = 127.0.0.1";

impl Gitea {
    pub async fn with(files: &[(&str, &str)]) -> Result<Self> {
        // Another test can take a free port before Gitea binds it.
        let mut gitea = Self::try_start().or_else(|_| Self::try_start()).or_else(|_| Self::try_start())?;
        let user = "admin user create --username team --email team@example.invalid --password dummy-password \
                    --must-change-password=false --access-token";
        let created = output(program(&gitea.folder).args(user.split_whitespace()));
        gitea.token = created.split_whitespace().find(|word| word.len() == 40).expect("a token is printed").to_owned();
        let repository = json!({ "name": "orders", "private": true, "default_branch": "main" });
        gitea.call(Method::POST, "/user/repos", repository).await?;
        let file = |(path, text): &(&str, &str)| json!({ "operation": "create", "path": path, "content": BASE64.encode(text.as_bytes()) });
        gitea.post("contents", json!({ "files": Vec::from_iter(files.iter().map(file)) })).await?;
        Ok(gitea)
    }

    /// `path` is below the repository's address in the API.
    pub async fn get(&self, path: &str) -> Result<Value> {
        self.call(Method::GET, &format!("/repos/team/orders/{path}"), Value::Null).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Result<Value> {
        self.call(Method::POST, &format!("/repos/team/orders/{path}"), body).await
    }

    /// Every pull request, oldest first.
    pub async fn pulls(&self) -> Result<Vec<Value>> {
        let mut pulls = Vec::new();
        for page in 1.. {
            match self.get(&format!("pulls?state=all&sort=oldest&page={page}")).await? {
                Value::Array(more) if !more.is_empty() => pulls.extend(more),
                _ => break,
            }
        }
        Ok(pulls)
    }

    pub async fn text(&self, branch: &str, path: &str) -> Result<String> {
        let file = self.get(&format!("contents/{path}?ref={branch}")).await?;
        Ok(String::from_utf8(BASE64.decode(file["content"].as_str().unwrap_or_default().as_bytes())?)?)
    }

    pub async fn edit(&self, branch: &str, path: &str, edit: impl FnOnce(&str) -> String) -> Result<()> {
        let old = self.get(&format!("contents/{path}?ref={branch}")).await?;
        let content = BASE64.encode(edit(&self.text(branch, path).await?).as_bytes());
        let file = json!({ "operation": "update", "path": path, "sha": old["sha"], "content": content });
        self.post("contents", json!({ "branch": branch, "files": [file] })).await.map(drop)
    }

    /// `state` is `open` or `closed`.
    pub async fn set_state(&self, number: u64, state: &str) -> Result<()> {
        self.call(Method::PATCH, &format!("/repos/team/orders/pulls/{number}"), json!({ "state": state }))
            .await
            .map(drop)
    }

    /// Gitea refuses that until it has looked for conflicts, which it does in the background.
    pub async fn merge(&self, number: u64) -> Result<()> {
        let (path, how) =
            (format!("pulls/{number}/merge"), json!({ "Do": "merge", "delete_branch_after_merge": true }));
        rehearsals::rig::wait_for("a merge", async || match self.post(&path, how.clone()).await {
            Err(error) if error.to_string().contains("try again later") => Ok(None),
            merged => merged.map(|_| Some(())),
        })
        .await
    }

    async fn call(&self, method: Method, path: &str, body: Value) -> Result<Value> {
        let request = self.http.request(method, format!("{}/api/v1{path}", self.url)).bearer_auth(&self.token);
        let reply = request.header("content-type", "application/json").body(body.to_string()).send().await?;
        let (status, text) = (reply.status(), reply.text().await?);
        ensure!(status.is_success(), "Gitea answered {path} with {status}: {text}");
        Ok(serde_json::from_str(&text).unwrap_or_default())
    }

    fn try_start() -> Result<Self> {
        let (folder, port) = (tempfile::tempdir()?, free_port());
        let (address, log) = (format!("127.0.0.1:{port}"), folder.path().join("gitea.log"));
        fs::write(
            folder.path().join("app.ini"),
            format!("{SETTINGS}\nHTTP_PORT = {port}\nROOT_URL = http://{address}/"),
        )?;
        let file = File::create(&log)?;
        let mut server = Process::spawn(program(&folder).arg("web").stdout(file.try_clone()?).stderr(file));
        wait_for("Gitea to listen", || (server.has_ended() || TcpStream::connect(&address).is_ok()).then_some(()));
        ensure!(!server.has_ended(), "Gitea did not start. It said:\n{}", fs::read_to_string(log)?);
        let http = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false).timeout(PATIENCE).build()?;
        Ok(Self { url: format!("http://{address}"), token: String::new(), http, _server: server, folder })
    }
}

fn program(folder: &TempDir) -> Command {
    let mut gitea = command("gitea");
    gitea.env("HOME", folder.path()).env("USER", "team").current_dir(folder.path());
    gitea.arg("--work-path").arg(folder.path()).arg("--config").arg(folder.path().join("app.ini"));
    gitea
}
