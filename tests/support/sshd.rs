//! A real OpenSSH server on a loopback port, with keys made for one test.
//!
//! The test holds the port and starts `sshd -i` for each connection, as inetd would. So no other test can take the
//! port first, and a connection can be cut or frozen the way a network does it.
#![allow(dead_code, reason = "each test binary uses a part of this")]

use std::fs;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use super::process::{Process, command, output, wait_for};

/// Listens on 127.0.0.1, and lets the current user in with `key_file`. It forwards to loopback ports only.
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
        fs::copy(folder.path().join("client.pub"), folder.path().join("authorized_keys")).unwrap();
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

    /// Lets nothing more through the open connections, and closes none. New ones work.
    pub fn freeze_connections(&self) {
        for connection in self.connections.lock().unwrap().iter() {
            connection.is_frozen.store(true, Ordering::SeqCst);
        }
    }

    /// How many connections have not ended yet.
    pub fn open_connections(&self) -> usize {
        let mut connections = self.connections.lock().unwrap();
        connections.iter_mut().map(|connection| usize::from(!connection.server.has_ended())).sum()
    }

    /// Replaces the server's `authorized_keys`.
    pub fn authorize(&self, lines: &str) {
        fs::write(self.folder.path().join("authorized_keys"), lines).unwrap();
    }

    /// How many logins succeeded so far.
    pub fn logins(&self) -> usize {
        self.log().matches("Accepted publickey").count()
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

/// Encrypts a private key in place, with the cheapest key derivation.
pub fn encrypt_key(file: &Path, passphrase: &str) {
    output(command("ssh-keygen").args(["-q", "-p", "-a", "1", "-P", "", "-N", passphrase, "-f"]).arg(file));
}

/// A real `ssh-agent` that starts with no key.
pub struct Agent {
    pub socket: PathBuf,
    _process: Process,
    _folder: TempDir,
}

impl Agent {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("agent");
        let process = Process::spawn(command("ssh-agent").args(["-D", "-a"]).arg(&socket).stdout(Stdio::null()));
        wait_for("ssh-agent to listen", || UnixStream::connect(&socket).ok());
        Self { socket, _process: process, _folder: folder }
    }

    /// Adds a key that has no passphrase, and its certificate if there is one beside it.
    pub fn add(&self, key_file: &Path) {
        output(command("ssh-add").arg(key_file).env("SSH_AUTH_SOCK", &self.socket));
    }
}

/// The bytes pass through the test, which can hold them back.
struct Connection {
    outer: TcpStream,
    inner: UnixStream,
    is_frozen: Arc<AtomicBool>,
    server: Process,
}

impl Connection {
    fn serve(outer: TcpStream, config: &Path, log: &Path) -> Self {
        let (inner, servers_end) = UnixStream::pair().unwrap();
        let end = || OwnedFd::from(servers_end.try_clone().unwrap());
        let mut sshd = command("sshd");
        sshd.arg("-i").arg("-f").arg(config).arg("-E").arg(log).stdin(end()).stdout(end());

        outer.set_nodelay(true).ok();
        let is_frozen = Arc::<AtomicBool>::default();
        let ends = || (outer.try_clone().unwrap(), inner.try_clone().unwrap());
        let ((from_client, to_server), (to_client, from_server)) = (ends(), ends());
        relay(from_client, to_server, is_frozen.clone(), UnixStream::shutdown);
        relay(from_server, to_client, is_frozen.clone(), TcpStream::shutdown);
        Self { server: Process::spawn(&mut sshd), outer, inner, is_frozen }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.outer.shutdown(Shutdown::Both).ok();
        // This also ends the processes that sshd forked for the connection.
        self.inner.shutdown(Shutdown::Both).ok();
    }
}

fn relay<To: Write + Send + 'static>(
    mut from: impl Read + Send + 'static,
    mut to: To,
    is_frozen: Arc<AtomicBool>,
    shutdown: fn(&To, Shutdown) -> std::io::Result<()>,
) {
    std::thread::spawn(move || {
        let mut buffer = [0; 16 * 1024];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            if !is_frozen.load(Ordering::SeqCst) && to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        if !is_frozen.load(Ordering::SeqCst) {
            shutdown(&to, Shutdown::Write).ok();
        }
    });
}

/// HOME is moved so that the login shell reads none of the user's start-up files.
fn configuration(folder: &Path) -> String {
    let folder = folder.display();
    format!(
        r#"HostKey "{folder}/host-ed25519"
HostKey "{folder}/host-ecdsa"
AuthorizedKeysFile "{folder}/authorized_keys"
AuthenticationMethods publickey
SetEnv "HOME={folder}"
StrictModes no
PermitUserRC no
AllowAgentForwarding no
AllowStreamLocalForwarding no
AllowTcpForwarding local
PermitOpen 127.0.0.1:*
"#
    )
}
