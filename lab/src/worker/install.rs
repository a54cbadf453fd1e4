//! Unpacks the embedded worker into a cache, and installs its pinned packages there on first use.
//!
//! Each folder is named after its content and gets that name only when it is complete. So versions never mix, and an
//! interrupted installation leaves nothing that looks finished.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, io};

use include_dir::{Dir, DirEntry, include_dir};
use sha2::{Digest, Sha256};

use crate::Error;

pub static KERNEL: Dir = include_dir!("$CARGO_MANIFEST_DIR/worker/kernel");
static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/worker/src");
const MANIFEST: &[u8] = include_bytes!("../../worker/package.json");
const LOCK_FILE: &[u8] = include_bytes!("../../worker/package-lock.json");

const OLDEST_NODE: u32 = 20;

type Content = Vec<(PathBuf, &'static [u8])>;

pub struct Installation {
    pub main_script: PathBuf,
    /// Where the worker keeps compiled ABAP.
    pub compiled: PathBuf,
}

pub fn provide(state_dir: &Path) -> Result<Installation, Error> {
    require_node()?;
    let mut scripts = Content::new();
    list(&SCRIPTS, "src", &mut scripts);
    list(&KERNEL, "kernel", &mut scripts);
    let manifests = vec![("package.json".into(), MANIFEST), ("package-lock.json".into(), LOCK_FILE)];
    let packages = unpack(&cache(state_dir)?, "lab-runtime", manifests, install_packages)?;
    // Below the packages, where Node looks for them.
    let main_script = unpack(&packages, "worker", scripts, |_| Ok(()))?.join("src/main.js");
    Ok(Installation { main_script, compiled: packages.join("compiled") })
}

fn cache(state_dir: &Path) -> Result<PathBuf, Error> {
    let path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let usual = || path("XDG_CACHE_HOME").or_else(|| Some(path("HOME")?.join(".cache")));
    let writable = |folder: &PathBuf| fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).is_ok();
    let folder = path("DUMP_WATCHER_CACHE")
        .or_else(|| usual().map(|base| base.join("dump-watcher")).filter(writable))
        .unwrap_or_else(|| state_dir.join("cache"));
    fs::create_dir_all(&folder).and_then(|()| std::path::absolute(&folder)).map_err(Error::at(&folder))
}

fn unpack(
    parent: &Path,
    name: &str,
    content: Content,
    finish: fn(&Path) -> Result<(), Error>,
) -> Result<PathBuf, Error> {
    let mut hash = Sha256::new();
    for (path, bytes) in &content {
        hash.update(path.as_os_str().as_encoded_bytes());
        hash.update(bytes);
    }
    let folder = parent.join(format!("{name}-{}", hex::encode(&hash.finalize()[..8])));
    if folder.exists() {
        return Ok(folder);
    }
    // Labs that start together wait here for the first one's work.
    let lock = File::create(folder.with_extension("lock")).map_err(Error::at(parent))?;
    lock.lock().map_err(Error::at(parent))?;
    if !folder.exists() {
        let staging = tempfile::tempdir_in(parent).map_err(Error::at(parent))?;
        for (path, bytes) in content {
            write(&staging.path().join(path), bytes).map_err(Error::at(parent))?;
        }
        finish(staging.path())?;
        fs::rename(staging.path(), &folder).map_err(Error::at(&folder))?;
    }
    Ok(folder)
}

fn install_packages(folder: &Path) -> Result<(), Error> {
    eprintln!("Installing the lab's ABAP runtime with npm (about 50 MB, only this once) ...");
    let started = Instant::now();
    let output = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", "--loglevel=error"])
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| Error::Node(format!("`npm` did not start: {error}")))?;
    if !output.status.success() {
        return Err(Error::Install(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
    }
    eprintln!("Installed the lab's ABAP runtime in {:.1} s.", started.elapsed().as_secs_f32());
    Ok(())
}

fn require_node() -> Result<(), Error> {
    let output = Command::new("node").arg("--version").output();
    let output = output.map_err(|error| Error::Node(format!("`node` did not start: {error}")))?;
    let version = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    match version.trim_start_matches('v').split('.').next().and_then(|major| major.parse::<u32>().ok()) {
        Some(major) if major >= OLDEST_NODE => Ok(()),
        _ => Err(Error::Node(format!("`node --version` says \"{version}\""))),
    }
}

fn list(folder: &Dir<'static>, prefix: &str, content: &mut Content) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(below) => list(below, prefix, content),
            DirEntry::File(file) => content.push((Path::new(prefix).join(file.path()), file.contents())),
        }
    }
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)
}
