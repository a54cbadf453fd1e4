//! The trial class and the trial program: the only objects that change before an approval.

use std::collections::BTreeMap;
use std::time::Duration;

use abap::{Include, Object, ObjectKind, ObjectName, Source, Sources};
use adt::{CheckMessage, TestRun, Version};
use tracing::Instrument;

use super::Sap;
use super::session::EditSession;
use crate::config::crash;
use crate::error::{Result, StepError};
use crate::store::{FolderLock, Job, Purpose};

/// With pauses that double, about a minute. After that the next trial or the next start empties it.
const MOST_TRIES_TO_EMPTY: u32 = 10;

#[derive(Debug, Clone)]
pub struct TrialNames {
    pub class: ObjectName,
    pub program: ObjectName,
}

/// One of the two at a time, for one trial at a time across all processes that share the state folder.
#[must_use = "empty it on every path"]
pub struct TrialObject {
    sap: Sap,
    /// `None` after an error on the way from one object to the other.
    open: Option<Open>,
    _turn: FolderLock,
}

pub enum TrialRun<T> {
    /// With the result of what went on beside the tests.
    Ran(TestRun, T),
    NotActivated(Vec<CheckMessage>),
}

struct Open {
    sap: Sap,
    object: Object,
    session: EditSession,
    /// The includes that are saved, or none for a new object. `None` after an error, when nobody can tell.
    saved: Option<BTreeMap<Include, Source>>,
    is_written: bool,
}

impl TrialNames {
    pub fn class(&self) -> Object {
        Object::class(self.class.clone())
    }

    pub fn program(&self) -> Object {
        Object { kind: ObjectKind::Program, name: self.program.clone() }
    }

    pub fn has(&self, name: &str) -> bool {
        [&self.class, &self.program].iter().any(|own| own.as_str() == name)
    }

    pub fn empty_class(&self) -> Sources {
        empty_text(&self.class())
    }
}

impl Sap {
    pub fn trial_names(&self) -> TrialNames {
        TrialNames { class: self.system.trial_class.clone(), program: self.system.trial_program() }
    }
}

impl TrialObject {
    /// Waits for its turn, and opens the class, which most trials need.
    pub async fn take(sap: &Sap) -> Result<Self> {
        Self::take_this(sap, &sap.trial_names().class()).await
    }

    /// Creates the class while there is time to spare, so that the first trial need not.
    pub async fn get_ready(sap: Sap) {
        let ready = async {
            let may_write = sap.obstacle_to_writing().is_none() && !sap.store.is_paused()?;
            if may_write && sap.metadata(&sap.trial_names().class()).await?.is_none() {
                Self::take(&sap).await?.empty().await?;
            }
            Ok::<_, StepError>(())
        };
        let (ready, ()) = tokio::join!(ready, sap.client.get_ready());
        ready.unwrap_or_else(|error| tracing::warn!("cannot get the trial class ready: {error:#}"));
    }

    pub async fn empty_if_left_in_use(sap: &Sap) -> Result<()> {
        for object in [sap.trial_names().class(), sap.trial_names().program()] {
            if sap.store.fact(&in_use(sap, &object))? == Some(true) {
                Self::take_this(sap, &object).await?.empty().await?;
            }
        }
        Ok(())
    }

    /// Activates this text in one of the two objects and runs its tests, with `other` going on while it is active.
    pub async fn run_beside<T>(
        &mut self,
        object: &Object,
        text: &Sources,
        other: impl Future<Output = Result<T>>,
    ) -> Result<TrialRun<T>> {
        if let Some(previous) = self.open.take_if(|open| open.object != *object) {
            previous.empty().await?;
        }
        let open = match self.open.take() {
            Some(open) => open,
            None => match Open::new(&self.sap, object).await {
                // ABAP Cloud has no programs, and the user may lack the right to create one.
                Err(StepError::Sap(
                    error @ (adt::Error::Refused { .. } | adt::Error::NotFound(_) | adt::Error::NoTransport(_)),
                )) if object.is_procedural() => {
                    let text = format!("the trial program {object} cannot be created: {error}");
                    return Ok(TrialRun::NotActivated(vec![CheckMessage {
                        is_error: true,
                        text,
                        include: None,
                        line: None,
                    }]));
                }
                open => open?,
            },
        };
        self.open.insert(open).run_beside(text, other).await
    }

    /// Leaves no copy of anybody's code behind, and no lock.
    pub async fn empty(self) -> Result<()> {
        match self.open {
            Some(open) => open.empty().await,
            None => {
                drop(self._turn);
                Box::pin(Self::empty_if_left_in_use(&self.sap)).await
            }
        }
    }

    /// Nobody needs to wait for [`TrialObject::empty`] but the next trial, and a process that is about to end.
    pub fn empty_in_background(self) {
        let sap = self.sap.clone();
        let empty = async move {
            let mut result = self.empty().await;
            for tries in 1..MOST_TRIES_TO_EMPTY {
                if result.is_ok() || sap.logon_refusal().is_some() || sap.obstacle_to_writing().is_some() {
                    break;
                }
                tokio::time::sleep(Duration::from_millis(50 << tries)).await;
                result = Self::empty_if_left_in_use(&sap).await;
            }
            result.unwrap_or_else(|error| tracing::warn!("cannot empty a trial object in {}: {error:#}", sap.name()));
        };
        tokio::spawn(empty.in_current_span());
    }

    async fn take_this(sap: &Sap, object: &Object) -> Result<Self> {
        let turn = sap.store.folder.lock(Job::Trial).await?;
        Ok(Self { sap: sap.clone(), open: Some(Open::new(sap, object).await?), _turn: turn })
    }
}

impl Open {
    /// Creates the object if need be.
    async fn new(sap: &Sap, object: &Object) -> Result<Self> {
        let (kind, package) = (object.kind.in_words(), &sap.system.trial_package);
        // An object without this description is somebody else's, and is never written.
        let description = format!("dump-watcher trial {kind}, overwritten at any time");
        // The session that has created a class can get 400 for its source until it has saved one.
        let read = sap.client.texts(object, Version::Saved);
        let (session, metadata, saved) = tokio::join!(EditSession::open(sap, object), sap.metadata(object), read);
        let session = session?;
        let saved = async {
            match metadata? {
                Some(metadata) if metadata.description.as_ref() == Some(&description) => match saved {
                    Err(adt::Error::Refused { status: 400, .. }) => Ok(BTreeMap::new()),
                    saved => Ok(saved?),
                },
                Some(_) => Err(StepError::Fault(format!(
                    "the {kind} {object} exists, and the watcher did not create it. Name another trial_{kind}"
                ))),
                None if !sap.client.package_is_local(package).await? => Err(StepError::Fault(format!(
                    "the package {package} is not local. Name another trial_package, such as $TMP"
                ))),
                None => {
                    // A class that is left inactive would stand in the user's list of drafts.
                    sap.store.set_fact(&in_use(sap, object), &!object.is_procedural())?;
                    sap.client.create(object, package, &description).await?;
                    Ok(BTreeMap::new())
                }
            }
        };
        match saved.await {
            Ok(saved) => {
                Ok(Self { sap: sap.clone(), object: object.clone(), session, saved: Some(saved), is_written: false })
            }
            Err(error) => {
                session.close().await.ok();
                Err(error)
            }
        }
    }

    async fn run_beside<T>(&mut self, text: &Sources, other: impl Future<Output = Result<T>>) -> Result<TrialRun<T>> {
        let client = self.sap.client.clone();
        let (errors, runner) = tokio::join!(self.activate(text), client.open_runner());
        if let errors @ [_, ..] = &errors?[..] {
            return Ok(TrialRun::NotActivated(errors.to_vec()));
        }
        let saved = self.saved.take();
        let (run, other) = tokio::join!(runner.run_tests(&self.object), other);
        // A write always follows, if only the one that empties the object.
        let (active, locked) = tokio::join!(self.sap.active(&self.object), self.session.lock());
        let results = TrialRun::Ran(run?, other?);
        locked?;
        self.expect(active?, text)?;
        self.saved = saved;
        Ok(results)
    }

    async fn empty(mut self) -> Result<()> {
        if self.saved.is_none() {
            self.session.close().await?;
            self = Self::new(&self.sap, &self.object).await?;
        }
        let fact = in_use(&self.sap, &self.object);
        let emptied = if self.sap.store.fact(&fact)? == Some(true) { self.write_empty_text().await } else { Ok(()) };
        let closed = self.session.close().await;
        emptied.and(closed)?;
        self.sap.store.set_fact(&fact, &false)
    }

    async fn write_empty_text(&mut self) -> Result<()> {
        let text = empty_text(&self.object);
        if !self.activate(&text).await?.is_empty() {
            return Err(StepError::Fault(format!(
                "the trial {} {} could not be emptied",
                self.object.kind.in_words(),
                self.object
            )));
        }
        self.expect(self.sap.active(&self.object).await?, &text)
    }

    /// Whatever the object holds is overwritten, so there is nothing to compare. Returns SAP's errors.
    async fn activate(&mut self, text: &Sources) -> Result<Vec<CheckMessage>> {
        let mut saved =
            self.saved.take().ok_or_else(|| StepError::Fault(format!("an earlier write to {} failed", self.object)))?;
        if !std::mem::replace(&mut self.is_written, true) {
            self.sap.store.set_fact(&in_use(&self.sap, &self.object), &true)?;
        }
        let lock = self.session.lock().await?;
        if !lock.is_local {
            return Err(StepError::Fault(format!(
                "the trial {} {} is not in a local package",
                self.object.kind.in_words(),
                self.object
            )));
        }
        if !saved.is_empty() {
            lock.note_test_include(saved.contains_key(&Include::TestClasses));
        }
        let old = Sources::from(saved.clone());
        self.sap.store.audit_write(self.sap.name(), &self.object, Purpose::Trial, None, (&old, text))?;
        // SAP's comment in an include that is not needed can stay.
        let is_needed = |include: &Include| *include == Include::Main || !old.has_include_of(text, *include);
        for include in old.differences(text).into_iter().filter(is_needed) {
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
        if active.is_some_and(|active| active.is_laid_out_from(text)) {
            return Ok(());
        }
        self.saved = None;
        let kind = self.object.kind.in_words();
        Err(StepError::Fault(format!(
            "{} was changed during a trial. Give each installation a trial_{kind} of its own",
            self.object
        )))
    }
}

fn empty_text(object: &Object) -> Sources {
    let name = object.name.as_str().to_lowercase();
    let main = match object.kind {
        ObjectKind::Class => format!(
            "CLASS {name} DEFINITION PUBLIC FINAL CREATE PUBLIC.\n  PUBLIC SECTION.\n  PROTECTED SECTION.\n  \
             PRIVATE SECTION.\nENDCLASS.\n\nCLASS {name} IMPLEMENTATION.\nENDCLASS."
        ),
        _ => format!("REPORT {name}."),
    };
    Sources::from_iter([(Include::Main, Source::new(&main))])
}

/// The name of the fact that says whether the object may hold a copy.
fn in_use(sap: &Sap, object: &Object) -> String {
    format!("trial {} in use {}", object.kind.in_words(), sap.name())
}
