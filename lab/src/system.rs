//! The state of one lab, and the execution of ABAP in it, which may end in a dump.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::dump::{Dump, DumpLog, Entry};
use crate::repository::Repository;
use crate::sessions::Sessions;
use crate::worker::{Job, Outcome, Request, Session, Worker};
use crate::{CLIENT, Error, Options, SYSTEM_ID, app};

pub struct System {
    pub options: Options,
    pub worker: Worker,
    /// Held from an activation's check until its result is stored, so that two cannot cross.
    pub activating: tokio::sync::Mutex<()>,
    repository: Mutex<Repository>,
    sessions: Mutex<Sessions>,
    dumps: Mutex<DumpLog>,
    folder_lock: File,
}

impl System {
    pub async fn open(mut options: Options) -> Result<System, Error> {
        let files = app::files(options.src.as_deref())?;
        options.dir = std::path::absolute(&options.dir).map_err(Error::at(&options.dir))?;
        let dir = &options.dir;
        fs::create_dir_all(dir).map_err(Error::at(dir))?;
        let folder_lock = File::create(dir.join("lab.lock")).map_err(Error::at(dir))?;
        folder_lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::InUse(dir.clone()),
            TryLockError::Error(cause) => Error::at(dir)(cause),
        })?;
        Ok(System {
            repository: Mutex::new(Repository::open(dir.join("repository.json"), files)?),
            dumps: Mutex::new(DumpLog::open(dir.join("dumps.jsonl"), dir.join("work"))?),
            worker: Worker::start(dir).await?,
            sessions: Mutex::default(),
            activating: tokio::sync::Mutex::default(),
            folder_lock,
            options,
        })
    }

    pub async fn close(&self) {
        self.worker.stop().await;
        // Should this fail, the lock ends with the last request that still holds the system.
        let _ = self.folder_lock.unlock();
    }

    pub fn repository(&self) -> MutexGuard<'_, Repository> {
        self.repository.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn sessions(&self) -> MutexGuard<'_, Sessions> {
        self.sessions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn dumps(&self) -> MutexGuard<'_, DumpLog> {
        self.dumps.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn trace_dir(&self) -> PathBuf {
        self.options.dir.join("work")
    }

    pub fn log_request(&self, entry: &serde_json::Value) -> Result<(), Error> {
        append(&self.options.dir.join("requests.jsonl"), &format!("{entry}\n"))
    }

    /// Runs the active code as `user`. A dump is recorded before it is returned.
    pub async fn run(&self, user: &str, job: Job) -> Result<Result<Outcome, Dump>, Error> {
        let entry = if matches!(job, Job::Unit { .. }) { Entry::UnitTest } else { Entry::Http };
        let session = Session {
            system: SYSTEM_ID,
            client: CLIENT,
            user,
            database: self.options.dir.join("database.sqlite"),
            seed: if self.options.src.is_none() { app::ROWS } else { "" },
            seconds: self.options.time_limit.as_secs().max(1),
        };
        let files = self.repository().active_files();
        let mut outcome: Outcome = self.worker.ask(files, Request::Run { job, session }).await?;
        match outcome.dump.take() {
            Some(failure) => Ok(Err(self.dumps().record(user, entry, failure)?)),
            None => Ok(Ok(outcome)),
        }
    }
}

/// Appends with one write, so that neither a reader nor another writer sees half of the text.
pub fn append(path: &Path, text: &str) -> Result<(), Error> {
    let file = OpenOptions::new().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(Error::at(path))
}
