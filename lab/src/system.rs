//! The state of one lab, and the execution of ABAP in it, which may end in a dump.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::checkout::Checkout;
use crate::dump::{Dump, DumpLog, Entry, formatted};
use crate::repository::{Files, ObjectId, Repository, TABLE, table};
use crate::sessions::Sessions;
use crate::worker::{CheckMessage, Job, JobResult, Request, Session, Start, Worker};
use crate::{CLIENT, Error, Options, Quirk, Release, app, effects};

pub struct System {
    pub options: Options,
    pub worker: Worker,
    /// Held from an activation's check until its result is stored, so that two cannot cross.
    pub activating: tokio::sync::Mutex<()>,
    /// What ATC found, by worklist.
    pub worklists: tokio::sync::Mutex<HashMap<String, Vec<serde_json::Value>>>,
    repository: Mutex<Repository>,
    sessions: Mutex<Sessions>,
    dumps: Mutex<DumpLog>,
    folder_lock: File,
}

pub enum JobEnd {
    Finished(Box<JobResult>),
    Dumped(Box<Dump>),
}

impl System {
    pub async fn open(mut options: Options) -> Result<System, Error> {
        options.name = Options::system_id(&options.name).map_err(Error::Name)?;
        let sources = if options.empty { Checkout::default() } else { app::checkout(options.src.as_deref())? };
        let Checkout { files: mut library, text_pools, .. } = Checkout::libraries(&options.lib)?;
        library.extend(text_pools);
        // Without a library, sources are written for the lab, and an unknown name in them is a mistake.
        let imported = if library.is_empty() { Files::new() } else { sources.files.clone() };
        options.dir = std::path::absolute(&options.dir).map_err(Error::at(&options.dir))?;
        let dir = &options.dir;
        fs::create_dir_all(dir).map_err(Error::at(dir))?;
        let folder_lock = File::create(dir.join("lab.lock")).map_err(Error::at(dir))?;
        folder_lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::InUse(dir.clone()),
            TryLockError::Error(cause) => Error::at(dir)(cause),
        })?;
        Ok(System {
            repository: Mutex::new(Repository::open(&options, sources, &library)?),
            dumps: Mutex::new(DumpLog::open(&options)?),
            worker: Worker::start(&options, Start { library, imported }).await?,
            sessions: Mutex::default(),
            activating: tokio::sync::Mutex::default(),
            worklists: tokio::sync::Mutex::default(),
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

    /// The syntax errors of these objects among `files`.
    pub async fn check(&self, files: Files, ids: &[ObjectId]) -> Result<Vec<CheckMessage>, Error> {
        let tables = ids.iter().filter(|id| id.kind == &TABLE).map(ObjectId::main_file);
        let mut findings = Vec::from_iter(tables.filter_map(|file| {
            let (line, message) = table::xml(&file, files.get(&file)?).err()?;
            Some(CheckMessage { file, line, column: 0, message })
        }));
        let wholes = ids.iter().flat_map(|id| self.repository().wholes(id));
        let objects = wholes.map(|id| id.name).collect();
        findings.extend(self.worker.ask::<Vec<CheckMessage>>(files, Request::Check { objects }).await?);
        Ok(findings)
    }

    /// Runs the active code as `user`. A dump is recorded before it is returned.
    pub async fn run(&self, user: &str, job: Job) -> Result<JobEnd, Error> {
        let entry = if matches!(job, Job::Unit { .. }) { Entry::UnitTest } else { Entry::Http };
        let session = Session {
            system: &self.options.name,
            client: CLIENT,
            user,
            database: self.options.dir.join("database.sqlite"),
            effects: effects::file_in(&self.options.dir),
            seed: if self.options.serves_app() { app::ROWS } else { "" },
            seconds: self.options.time_limit.as_secs().max(1),
        };
        let files = self.repository().active_files();
        let mut result: JobResult = self.worker.ask(files, Request::Run { job, session }).await?;
        match result.dump.take() {
            Some(failure) => {
                let dump = self.dumps().record(user, entry, failure)?;
                self.save_as_from_st22(&dump)?;
                Ok(JobEnd::Dumped(Box::new(dump)))
            }
            None => Ok(JobEnd::Finished(Box::new(result))),
        }
    }

    /// The lab has no SAP GUI. So where ADT serves no dump text, the folder `st22` has what a user would save there.
    fn save_as_from_st22(&self, dump: &Dump) -> Result<(), Error> {
        if self.options.release == Release::V758 && !self.options.quirks.contains(&Quirk::NoAdt) {
            return Ok(());
        }
        let (folder, text) = (self.options.dir.join("st22"), formatted::format(dump, &self.repository()).text);
        let file = folder.join(format!("{}-{}.txt", dump.at.strftime("%Y%m%d-%H%M%S"), dump.work_process));
        fs::create_dir_all(&folder).and_then(|()| fs::write(&file, text)).map_err(Error::at(&file))
    }
}

/// Appends with one write, so that neither a reader nor another writer sees half of the text.
pub fn append(path: &Path, text: &str) -> Result<(), Error> {
    let file = OpenOptions::new().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(Error::at(path))
}
