//! The trial class: the one object that changes before an approval.

use abap::{Include, Object, Source, Sources};
use adt::{Finding, TestRun};
use anyhow::{Result, bail, ensure};

use crate::folder::{Duty, Turn};
use crate::sap::{Outcome, Sap, Warrant};

/// A class without this description is somebody else's, and is never written.
const DESCRIPTION: &str = "dump-watcher trial class, overwritten at any time";

/// The trial class, for one trial at a time across all processes that share the state folder.
pub struct TrialClass<'a> {
    sap: &'a Sap,
    pub object: Object,
    _turn: Turn,
}

impl<'a> TrialClass<'a> {
    /// Waits for its turn, and creates the class if need be. Call [`TrialClass::empty`] afterwards on every path.
    pub async fn take(sap: &'a Sap) -> Result<Self> {
        let turn = sap.folder.turn(Duty::Trial).await?;
        let (name, package) = (&sap.system.trial_class, &sap.system.trial_package);
        let object = Object::class(name.clone());
        ensure!(sap.system.writable, "{} is not marked writable", sap.system.name);
        let metadata = sap.client.metadata(&object).await?;
        ensure!(
            metadata.as_ref().is_none_or(|metadata| metadata.description.as_deref() == Some(DESCRIPTION)),
            "the class {name} exists, and the watcher did not create it. Name another trial_class"
        );
        sap.store.set_fact(&in_use(sap), &true)?;
        if metadata.is_none() {
            let is_local = sap.client.package_is_local(package).await?;
            ensure!(is_local, "the package {package} is not local. Name another trial_package, such as $TMP");
            sap.client.create_class(name, package, DESCRIPTION).await?;
        }
        Ok(Self { sap, object, _turn: turn })
    }

    pub async fn empty_if_left_in_use(sap: &'a Sap) -> Result<()> {
        match sap.store.fact(&in_use(sap))? {
            Some(true) => Self::take(sap).await?.empty().await,
            _ => Ok(()),
        }
    }

    /// Activates this text and runs its tests, or returns why it does not activate.
    pub async fn run(&self, text: &Sources) -> Result<Result<TestRun, Vec<Finding>>> {
        if let Err(errors) = self.install(text).await? {
            return Ok(Err(errors));
        }
        let run = self.sap.client.run_tests(&self.object).await?;
        if self.sap.active(&self.object).await?.as_ref() != Some(text) {
            return self.disturbed();
        }
        Ok(Ok(run))
    }

    pub async fn install(&self, text: &Sources) -> Result<Result<(), Vec<Finding>>> {
        match self.sap.replace(Warrant::Trial(text), || Ok(())).await? {
            Outcome::Active => Ok(Ok(())),
            Outcome::NotActivated(errors) => Ok(Err(errors)),
            Outcome::Foreign(_) => self.disturbed(),
        }
    }

    /// Leaves no copy of anybody's code behind.
    pub async fn empty(self) -> Result<()> {
        let emptied = self.install(&self.shell()).await?;
        ensure!(emptied.is_ok(), "the trial class {} could not be emptied", self.object);
        self.sap.store.set_fact(&in_use(self.sap), &false)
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

    fn disturbed<T>(&self) -> Result<T> {
        bail!("{} was changed during a trial. Give each installation a trial_class of its own", self.object)
    }
}

/// The name of the fact that says whether the class may hold a copy.
fn in_use(sap: &Sap) -> String {
    format!("trial class in use {}", sap.name())
}
