//! A real ntfy server on a loopback port, and the phone's view of it.
#![allow(dead_code, reason = "each test binary uses a part of this")]

use std::fs::{self, File};
use std::net::TcpStream;

use serde_json::Value;
use tempfile::TempDir;

use super::process::{PATIENCE, Process, command, free_port, wait_for};

/// Keeps its messages in memory, and has no rate limit for loopback.
pub struct Ntfy {
    /// Such as `http://127.0.0.1:40123`.
    pub url: String,
    _server: Process,
    _folder: TempDir,
}

impl Ntfy {
    pub fn start() -> Self {
        // Another test can take a free port before ntfy binds it.
        Self::try_start()
            .or_else(|_| Self::try_start())
            .or_else(|_| Self::try_start())
            .unwrap_or_else(|log| panic!("ntfy did not start. Run tests/setup to install the server. It said:\n{log}"))
    }

    /// Every message published to `topic` so far, oldest first.
    pub async fn messages(&self, topic: &str) -> Vec<Value> {
        let client =
            reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false).timeout(PATIENCE).build().unwrap();
        let response = client.get(format!("{}/{topic}/json?poll=1", self.url)).send().await.unwrap();
        let lines = response.error_for_status().unwrap().text().await.unwrap();
        let events = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        events.filter(|event| event["event"] == "message").collect()
    }

    /// The error is the server's log.
    fn try_start() -> Result<Self, String> {
        let folder = tempfile::tempdir().unwrap();
        let (config, log) = (folder.path().join("server.yml"), folder.path().join("ntfy.log"));
        let address = format!("127.0.0.1:{}", free_port());
        let settings = format!("listen-http: \"{address}\"\nvisitor-request-limit-exempt-hosts: \"127.0.0.1\"\n");
        fs::write(&config, settings).unwrap();

        let mut ntfy = command("ntfy");
        ntfy.args(["serve", "--config"]).arg(config).env("HOME", folder.path()).stderr(File::create(&log).unwrap());
        let mut server = Process::spawn(&mut ntfy);
        wait_for("ntfy to listen", || (server.has_ended() || TcpStream::connect(&address).is_ok()).then_some(()));
        if server.has_ended() {
            return Err(fs::read_to_string(log).unwrap());
        }
        Ok(Self { url: format!("http://{address}"), _server: server, _folder: folder })
    }
}
