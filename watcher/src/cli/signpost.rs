//! Leads the commands that are typed in a demo's working folder to that demo.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use crate::cli::arguments::Command;
use crate::cli::terminal::say;
use crate::config::{DEFAULT_FILE, Usage};

const FILE: &str = ".watcher-demo";

/// A file that names the demo's configuration. It counts only while it is locked, so a killed demo misleads nobody.
pub struct Signpost {
    _lock: File,
}

impl Signpost {
    /// `None` if the folder is read-only, or another demo has it.
    pub fn put_up(config_file: &Path) -> Option<Self> {
        let mut file = OpenOptions::new().write(true).create(true).truncate(false).open(FILE).ok()?;
        file.try_lock().ok()?;
        file.set_len(0).and_then(|()| file.write_all(config_file.to_string_lossy().as_bytes())).ok()?;
        Some(Self { _lock: file })
    }
}

impl Drop for Signpost {
    fn drop(&mut self) {
        std::fs::remove_file(FILE).ok();
    }
}

/// The configuration that a command without `--config` means, if that is a demo's. Where it could mean a real
/// installation too, the command is refused.
pub fn follow(command: &Command) -> Result<Option<PathBuf>> {
    let Some(demo) = is_about_cases(command).then(running_demo).flatten() else { return Ok(None) };
    if Path::new(DEFAULT_FILE).exists() {
        return Err(Usage::wrap(anyhow!(
            "this folder has a {DEFAULT_FILE}, and a demo is running in it too. Nothing was done. Say which you mean: \
             add `--config {DEFAULT_FILE}`, or `--config {}` for the demo",
            demo.display()
        )));
    }
    say("This is about the demo that is running in this folder.");
    Ok(Some(demo))
}

fn running_demo() -> Option<PathBuf> {
    let file = File::open(FILE).ok()?;
    let is_locked = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
    is_locked.then(|| std::io::read_to_string(file).ok().map(PathBuf::from))?
}

/// The others set something up or need no watcher, and so never mean a demo.
fn is_about_cases(command: &Command) -> bool {
    use Command::*;
    let reads = matches!(command, Cases | Show(_) | Inbox { .. } | Patch(_) | Source { .. } | Audit(_));
    let decides = matches!(command, Approve { .. } | Reject { .. } | Works(_) | Broken(_));
    let instructs = matches!(command, Undo(_) | Keep(_) | Done(_) | Offer(_) | Retry { .. } | Mute(_) | Unmute(_));
    reads || decides || instructs || matches!(command, Pause | Resume | Approver(_))
}
