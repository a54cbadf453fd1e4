//! Child processes for tests: found by name, started without the caller's environment, and killed on drop.
#![allow(dead_code, reason = "each test binary uses a part of this")]

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// How long a test waits for what must happen. It only ends a test that hangs, and says nothing about speed.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// A command for the program `name`, with PATH as its whole environment and no input.
pub fn command(name: &str) -> Command {
    let mut command = Command::new(program(name));
    let path = std::env::join_paths(search_path()).expect("the folders fit into PATH");
    command.env_clear().env("PATH", path).stdin(Stdio::null());
    command
}

/// The full path of the program `name`. A missing one fails the test.
pub fn program(name: &str) -> PathBuf {
    let found = search_path().into_iter().map(|folder| folder.join(name)).find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("This test needs {name}, which is not on PATH. Run tests/setup to install it."))
}

/// Runs `command` to its end and returns what it printed. A failure fails the test.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} ended with {}:\n{complaint}", output.status);
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// A child that does not outlive its test.
pub struct Process(pub Child);

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?} did not start: {error}")))
    }

    pub fn has_ended(&mut self) -> bool {
        self.0.try_wait().expect("a child can be waited for").is_some()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if the child is already gone.
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// A loopback port that was free a moment ago.
pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").and_then(|listener| listener.local_addr()).expect("a port is free").port()
}

/// Blocks until `probe` has a result. `what` completes "Gave up waiting for".
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(result) = probe() {
            return result;
        }
        assert!(start.elapsed() < PATIENCE, "Gave up waiting for {what}.");
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// The top folder of the repository.
pub fn repository() -> &'static Path {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.find(|folder| folder.join("tests/setup").is_file()).expect("tests run inside the repository")
}

/// The same folders as in `tests/run`, so that a plain `cargo test` finds what `tests/setup` installed.
fn search_path() -> Vec<PathBuf> {
    let mut folders = vec![repository().join("target/test-tools/bin")];
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    folders.push("/usr/sbin".into());
    folders
}
