//! A real OpenSSH server on a loopback port, with keys made for one test.
//!
//! The test holds the port and starts `sshd -i` for each connection, as inetd would. So no other test can take the
//! port first, and a connection can be cut the way a network cuts it.
#![allow(dead_code, reason = "each test binary uses a part of this")]

use std::fs;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use super::process::{Process, command, output};

/// Listens on 127.0.0.1, and lets the current user in with `key_file` only.
pub struct Sshd {
    pub port: u16,
    pub user: String,
    pub key_file: PathBuf,
    /// Lists the server's Ed25519 key.
    pub known_hosts: PathBuf,
    connections: Arc<Mutex<Vec<Connection>>>,
    folder: TempDir,
}

impl Sshd {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, kind) in [("client", "ed25519"), ("host-ed25519", "ed25519"), ("host-ecdsa", "ecdsa")] {
            generate_key(&folder.path().join(name), kind);
        }
        let config = folder.path().join("sshd_config");
        fs::write(&config, configuration(folder.path())).unwrap();
        output(command("sshd").arg("-t").arg("-f").arg(&config));

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let sshd = Self {
            port: listener.local_addr().unwrap().port(),
            user: output(command("id").arg("-un")).trim().to_owned(),
            key_file: folder.path().join("client"),
            known_hosts: folder.path().join("known_hosts"),
            connections: Arc::default(),
            folder,
        };
        fs::write(&sshd.known_hosts, format!("[127.0.0.1]:{} {}", sshd.port, sshd.host_key("ed25519"))).unwrap();

        let (connections, log) = (Arc::downgrade(&sshd.connections), sshd.log_file());
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let Some(connections) = connections.upgrade() else { break };
                connections.lock().unwrap().push(Connection::serve(socket, &config, &log));
            }
        });
        sshd
    }

    /// Cuts every open connection. New ones are still accepted.
    pub fn drop_connections(&self) {
        self.connections.lock().unwrap().clear();
    }

    /// The server's public key of the kind `ed25519` or `ecdsa`, as a line.
    pub fn host_key(&self, kind: &str) -> String {
        fs::read_to_string(self.folder.path().join(format!("host-{kind}.pub"))).unwrap()
    }

    /// What the server has logged so far.
    pub fn log(&self) -> String {
        fs::read_to_string(self.log_file()).unwrap_or_default()
    }

    fn log_file(&self) -> PathBuf {
        self.folder.path().join("sshd.log")
    }
}

impl Drop for Sshd {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("sshd logged:\n{}", self.log());
        }
        drop(std::mem::take(&mut self.connections));
        // Wakes the accepting thread, which then finds the connections gone and ends.
        TcpStream::connect(("127.0.0.1", self.port)).ok();
    }
}

/// Writes a private key without a passphrase to `file`, and its public key beside it.
pub fn generate_key(file: &Path, kind: &str) {
    output(command("ssh-keygen").args(["-q", "-N", "", "-C", "test", "-t", kind, "-f"]).arg(file));
}

struct Connection {
    socket: TcpStream,
    _server: Process,
}

impl Connection {
    fn serve(socket: TcpStream, config: &Path, log: &Path) -> Self {
        let end = || OwnedFd::from(socket.try_clone().unwrap());
        let mut sshd = command("sshd");
        sshd.arg("-i").arg("-f").arg(config).arg("-E").arg(log).stdin(end()).stdout(end());
        Self { _server: Process::spawn(&mut sshd), socket }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // This also ends the processes that sshd forked for the connection.
        self.socket.shutdown(Shutdown::Both).ok();
    }
}

/// HOME is moved so that the login shell reads none of the user's start-up files.
fn configuration(folder: &Path) -> String {
    let folder = folder.display();
    format!(
        r#"HostKey "{folder}/host-ed25519"
HostKey "{folder}/host-ecdsa"
AuthorizedKeysFile "{folder}/client.pub"
AuthenticationMethods publickey
SetEnv "HOME={folder}"
StrictModes no
PermitUserRC no
DisableForwarding yes
"#
    )
}
