//! A real mail server on loopback ports, and a reader's view of it.

use std::fs::{self, File};
use std::net::TcpStream;
use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use super::process::{PATIENCE, Process, command, free_port, wait_for};

pub const USER: &str = "watcher";
pub const PASSWORD: &str = "dummy-mail-password";

/// It takes mail for `team.example` only.
pub struct Mailpit {
    pub port: u16,
    api: String,
    _server: Process,
    folder: TempDir,
}

#[derive(Clone, Copy)]
pub enum Security {
    /// This one and the next need the logon.
    Starttls,
    Implicit,
    None,
}

impl Mailpit {
    pub fn start(security: Security) -> Self {
        // Another test can take a free port before Mailpit binds it.
        Self::try_start(security)
            .or_else(|_| Self::try_start(security))
            .or_else(|_| Self::try_start(security))
            .unwrap_or_else(|log| panic!("Mailpit did not start. It said:\n{log}"))
    }

    /// Its self-signed certificate.
    pub fn certificate(&self) -> PathBuf {
        self.folder.path().join("certificate.pem")
    }

    /// Every mail so far, oldest first, as Mailpit has parsed it. `Headers` holds its header fields.
    pub async fn mails(&self) -> Vec<Value> {
        let client =
            reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false).timeout(PATIENCE).build().unwrap();
        let get = async |path: &str| -> Value {
            let response = client.get(format!("{}/{path}", self.api)).send().await.unwrap();
            serde_json::from_str(&response.error_for_status().unwrap().text().await.unwrap()).unwrap()
        };
        let mut mails = Vec::new();
        for summary in get("messages").await["messages"].as_array().unwrap().iter().rev() {
            let path = format!("message/{}", summary["ID"].as_str().unwrap());
            let mut mail = get(&path).await;
            mail["Headers"] = get(&format!("{path}/headers")).await;
            mails.push(mail);
        }
        mails
    }

    /// The error is the server's log.
    fn try_start(security: Security) -> Result<Self, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        fs::write(path("certificate.pem"), made.cert.pem()).unwrap();
        fs::write(path("key.pem"), made.signing_key.serialize_pem()).unwrap();
        fs::write(path("users"), format!("{USER}:{PASSWORD}\n")).unwrap();

        let ports = [free_port(), free_port()];
        let [smtp, web] = ports.map(|port| format!("127.0.0.1:{port}"));
        let mut mailpit = command("mailpit");
        mailpit.current_dir(folder.path()).stdout(File::create(path("log")).unwrap());
        mailpit.args(["--smtp", &smtp, "--listen", &web, "--database", "mail.db"]);
        mailpit.args(["--disable-version-check", "--smtp-disable-rdns", "--smtp-allowed-recipients", "@team.example$"]);
        let tls = ["--smtp-tls-cert", "certificate.pem", "--smtp-tls-key", "key.pem", "--smtp-auth-file", "users"];
        match security {
            Security::Starttls => mailpit.args(tls).arg("--smtp-require-starttls"),
            Security::Implicit => mailpit.args(tls).arg("--smtp-require-tls"),
            Security::None => mailpit.args(["--smtp-auth-accept-any", "--smtp-auth-allow-insecure"]),
        };
        let mut server = Process::spawn(&mut mailpit);
        let listens = || [&smtp, &web].iter().all(|address| TcpStream::connect(address).is_ok());
        wait_for("Mailpit to listen", || (server.has_ended() || listens()).then_some(()));
        if server.has_ended() {
            return Err(fs::read_to_string(path("log")).unwrap());
        }
        Ok(Self { port: ports[0], api: format!("http://{web}/api/v1"), _server: server, folder })
    }
}
