//! The trial class: the one object that changes before an approval.

use std::collections::BTreeMap;
use std::time::Duration;

use abap::{Include, Object, Source, Sources};
use adt::{Finding, TestRun, Version};
use anyhow::{Context, Result, ensure};

use super::Sap;
use super::session::EditSession;
use crate::config::crash;
use crate::store::{FolderLock, Job, Purpose};

/// A class without this description is somebody else's, and is never written.
const DESCRIPTION: &str = "dump-watcher trial class, overwritten at any time";
/// With pauses that double, about a minute. After that the next trial or the next start empties it.
const MOST_TRIES_TO_EMPTY: u32 = 10;

/// The trial class, for one trial at a time across all processes that share the state folder.
#[must_use = "empty it on every path"]
pub struct TrialClass {
    sap: Sap,
    pub object: Object,
    session: EditSession,
    /// The includes that are saved. `None` after an error, when nobody can tell.
    saved: Option<BTreeMap<Include, Source>>,
    is_written: bool,
    turn: FolderLock,
}

impl TrialClass {
    /// Waits for its turn, and creates the class if need be.
    pub async fn take(sap: &Sap) -> Result<Self> {
        Self::open(sap, sap.store.folder.lock(Job::Trial).await?).await
    }

    /// Creates the class while there is time to spare, so that the first trial need not.
    pub async fn get_ready(sap: Sap) {
        let ready = async {
            let object = Object::class(sap.system.trial_class.clone());
            let may_write = sap.obstacle_to_writing().is_none() && !sap.store.is_paused()?;
            if may_write && sap.client.metadata(&object).await?.is_none() {
                Self::take(&sap).await?.empty().await?;
            }
            anyhow::Ok(())
        };
        let (ready, ()) = tokio::join!(ready, sap.client.get_ready());
        ready.unwrap_or_else(|error| tracing::warn!("cannot get the trial class ready: {error:#}"));
    }

    pub async fn empty_if_left_in_use(sap: &Sap) -> Result<()> {
        match sap.store.fact(&in_use(sap))? {
            Some(true) => Self::take(sap).await?.empty().await,
            _ => Ok(()),
        }
    }

    /// Activates this text and runs its tests, or returns why it does not activate.
    pub async fn run(&mut self, text: &Sources) -> Result<Result<TestRun, Vec<Finding>>> {
        Ok(self.run_beside(text, async { Ok(()) }).await?.map(|(run, ())| run))
    }

    /// Like [`TrialClass::run`], with `other` going on while the text is active.
    pub async fn run_beside<T>(
        &mut self,
        text: &Sources,
        other: impl Future<Output = Result<T>>,
    ) -> Result<Result<(TestRun, T), Vec<Finding>>> {
        let client = self.sap.client.clone();
        let (errors, runner) = tokio::join!(self.activate(text), client.open_runner());
        if let errors @ [_, ..] = &errors?[..] {
            return Ok(Err(errors.to_vec()));
        }
        let saved = self.saved.take();
        let (run, other) = tokio::join!(runner.run_tests(&self.object), other);
        // A write always follows, if only the one that empties the class.
        let (active, locked) = tokio::join!(self.sap.active(&self.object), self.session.lock());
        let results = (run?, other?);
        locked?;
        self.expect(active?, text)?;
        self.saved = saved;
        Ok(Ok(results))
    }

    /// Whether this text activates.
    pub async fn install(&mut self, text: &Sources) -> Result<bool> {
        let is_active = self.activate(text).await?.is_empty();
        if is_active {
            self.expect(self.sap.active(&self.object).await?, text)?;
        }
        Ok(is_active)
    }

    /// Leaves no copy of anybody's code behind, and no lock.
    pub async fn empty(mut self) -> Result<()> {
        if self.saved.is_none() {
            self.session.close().await?;
            self = Self::open(&self.sap, self.turn).await?;
        }
        let is_in_use = self.sap.store.fact(&in_use(&self.sap))? == Some(true);
        let emptied = if is_in_use { self.install(&self.shell()).await } else { Ok(true) };
        let closed = self.session.close().await;
        ensure!(emptied?, "the trial class {} could not be emptied", self.object);
        closed?;
        Ok(self.sap.store.set_fact(&in_use(&self.sap), &false)?)
    }

    /// Nobody needs to wait for [`TrialClass::empty`] but the next trial, and a process that is about to end.
    pub fn empty_in_background(self) {
        let sap = self.sap.clone();
        tokio::spawn(async move {
            let mut result = self.empty().await;
            for tries in 1..MOST_TRIES_TO_EMPTY {
                if result.is_ok() || sap.logon_refusal().is_some() || sap.obstacle_to_writing().is_some() {
                    break;
                }
                tokio::time::sleep(Duration::from_millis(50 << tries)).await;
                result = Self::empty_if_left_in_use(&sap).await;
            }
            result.unwrap_or_else(|error| tracing::warn!("cannot empty the trial class in {}: {error:#}", sap.name()));
        });
    }

    /// A class with nothing in it.
    pub fn shell(&self) -> Sources {
        let name = self.object.name.as_str().to_lowercase();
        let main = format!(
            "CLASS {name} DEFINITION PUBLIC FINAL CREATE PUBLIC.\n  PUBLIC SECTION.\n  PROTECTED SECTION.\n  \
             PRIVATE SECTION.\nENDCLASS.\n\nCLASS {name} IMPLEMENTATION.\nENDCLASS."
        );
        Sources::from_iter([(Include::Main, Source::new(&main))])
    }

    async fn open(sap: &Sap, turn: FolderLock) -> Result<Self> {
        let (name, package) = (&sap.system.trial_class, &sap.system.trial_package);
        let object = Object::class(name.clone());
        let read = || sap.client.texts(&object, Version::Saved);
        let (session, metadata, saved) =
            tokio::join!(EditSession::open(sap, &object), sap.client.metadata(&object), read());
        let session = session?;
        let saved = async {
            if let Some(metadata) = metadata? {
                let is_ours = metadata.description.as_deref() == Some(DESCRIPTION);
                ensure!(
                    is_ours,
                    "the class {name} exists, and the watcher did not create it. Name another trial_class"
                );
                return Ok(saved?);
            }
            let is_local = sap.client.package_is_local(package).await?;
            ensure!(is_local, "the package {package} is not local. Name another trial_package, such as $TMP");
            sap.store.set_fact(&in_use(sap), &true)?;
            sap.client.create_class(name, package, DESCRIPTION).await?;
            Ok(read().await?)
        };
        match saved.await {
            Ok(saved) => Ok(Self { sap: sap.clone(), object, session, saved: Some(saved), is_written: false, turn }),
            Err(error) => {
                session.close().await.ok();
                Err(error)
            }
        }
    }

    /// Whatever the class holds is overwritten, so there is nothing to compare. Returns SAP's errors.
    async fn activate(&mut self, text: &Sources) -> Result<Vec<Finding>> {
        let mut saved = self.saved.take().context("an earlier write to the trial class failed")?;
        if !std::mem::replace(&mut self.is_written, true) {
            self.sap.store.set_fact(&in_use(&self.sap), &true)?;
        }
        let lock = self.session.lock().await?;
        ensure!(lock.is_local, "the trial class {} is not in a local package", self.object);
        lock.note_test_include(saved.contains_key(&Include::TestClasses));
        let old = Sources::from(saved.clone());
        self.sap.store.audit_write(self.sap.name(), &self.object, Purpose::Trial, None, (&old, text))?;
        for include in old.differences(text) {
            self.session.write(include, text.get(include)).await?;
            saved.insert(include, text.get(include).clone());
            if include == Include::TestClasses && !text.get(include).is_empty() {
                crash::at("testInclude");
            }
        }
        self.session.unlock().await?;
        let errors = self.sap.client.activate(&self.object).await?;
        self.saved = Some(saved);
        Ok(errors)
    }

    fn expect(&mut self, active: Option<Sources>, text: &Sources) -> Result<()> {
        let is_intact = active.as_ref() == Some(text);
        self.saved.take_if(|_| !is_intact);
        ensure!(
            is_intact,
            "{} was changed during a trial. Give each installation a trial_class of its own",
            self.object
        );
        Ok(())
    }
}

/// The name of the fact that says whether the class may hold a copy.
fn in_use(sap: &Sap) -> String {
    format!("trial class in use {}", sap.name())
}
