//! The state folder, and the file locks through which processes that share it take turns.
//!
//! The operating system frees a file lock when its process dies, so none is ever left behind.

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

#[derive(Debug, Clone)]
pub struct Folder(PathBuf);

#[derive(Debug, Clone, Copy)]
pub enum Job {
    /// Being the service of this folder.
    Service,
    /// Moving cases on. The service holds this for life, and a command holds it while there is no service.
    Work,
    /// Using the trial class.
    Trial,
}

/// The right to do a job, until it is dropped.
#[must_use]
pub struct FolderLock {
    _lock: File,
}

impl Folder {
    /// Creates the folder if need be, for its owner's eyes only: it holds tokens, session cookies and source code.
    pub fn open(path: &Path) -> Result<Self> {
        let created = DirBuilder::new().recursive(true).mode(0o700).create(path);
        created.with_context(|| format!("cannot create the state folder {}. Check `state_dir`", path.display()))?;
        Ok(Self(path.to_owned()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn try_lock(&self, job: Job) -> Result<Option<FolderLock>> {
        let path = self.0.join(match job {
            Job::Service => "service.lock",
            Job::Work => "work.lock",
            Job::Trial => "trial.lock",
        });
        let file = File::create(&path).with_context(|| format!("cannot open {}", path.display()))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(FolderLock { _lock: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).with_context(|| format!("cannot lock {}", path.display())),
        }
    }

    pub async fn lock(&self, job: Job) -> Result<FolderLock> {
        loop {
            if let Some(turn) = self.try_lock(job)? {
                return Ok(turn);
            }
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
    }

    /// Tells a running service that the store has changed.
    pub(super) fn ring(&self) -> Result<()> {
        std::fs::write(self.bell(), "\n").with_context(|| format!("cannot write {}", self.bell().display()))
    }

    /// Calls `answer` after each [`Folder::ring`] of any process, until the result is dropped.
    pub(super) fn listen(&self, answer: impl Fn() + Send + 'static) -> Result<RecommendedWatcher> {
        self.ring()?;
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                answer()
            }
        })?;
        watcher.watch(&self.bell(), RecursiveMode::NonRecursive).context("cannot watch the state folder")?;
        Ok(watcher)
    }

    pub(super) fn bell(&self) -> PathBuf {
        self.0.join("bell")
    }
}
