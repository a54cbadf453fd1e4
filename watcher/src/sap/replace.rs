//! The one routine that writes source: lock, compare, write, unlock, activate, read back.
//!
//! It takes its cues from what SAP holds, never from how far an earlier run got. So after a crash or a lost reply it
//! is simply run again.

use abap::{Include, Object, Sources};
use adt::{Finding, Session, Version};
use anyhow::{Result, bail, ensure};

use super::Sap;
use crate::case::Approved;
use crate::crash;

/// What entitles the watcher to write, and so what it writes and what it may overwrite.
#[derive(Clone, Copy)]
pub enum Warrant<'a> {
    /// `touched` says that an earlier run may have written a part of the fix.
    Fix { approved: Approved<'a>, touched: bool },
    /// `request` records the restore. It need not be the fix's, which may be released by now.
    Restore { approved: Approved<'a>, request: Option<&'a str> },
    /// This text goes into the trial class, whatever that holds.
    Trial(&'a Sources),
    /// A person asked for this object of the lab to be put back, whatever it holds.
    LabReset(&'a Object, &'a Sources),
}

#[must_use]
pub enum Outcome {
    /// The text is active, was read back, and no draft remains.
    Active,
    /// The text is saved, and the old code is still active.
    NotActivated(Vec<Finding>),
    /// SAP holds somebody else's text, which was neither overwritten nor knowingly activated.
    Foreign(Found),
}

/// Both versions of an object at one moment.
pub struct Found {
    pub saved: Sources,
    pub active: Sources,
}

impl Sap {
    /// `before_writing` runs under the lock, once the comparison has passed. Its error stops the write.
    pub async fn replace(&self, warrant: Warrant<'_>, before_writing: impl FnOnce() -> Result<()>) -> Result<Outcome> {
        let trial_class = Object::class(self.system.trial_class.clone());
        let (object, text) = warrant.write().unwrap_or_else(|text| (&trial_class, text));
        ensure!(self.system.writable, "{} is not marked writable", self.system.name);
        self.end_old_session(object).await?;
        if *object != trial_class && self.allowed(object).await?.is_none() {
            bail!("{object} is not in an allowed package");
        }

        let mut session = self.client.open_session().await?;
        let written = self.write_locked(&mut session, object, text, warrant, before_writing).await;
        // If this fails, the ticket stays in the store for the next run.
        let closed = session.close().await;
        if closed.is_ok() {
            self.store.forget_session(self.name(), object)?;
        }
        if let Some(found) = written? {
            return Ok(Outcome::Foreign(found));
        }
        closed?;

        // ADT activates whatever is saved, and not under a lock. All that can be done is to look just before and after.
        let found = self.found(object).await?;
        if found.saved != *text {
            return Ok(Outcome::Foreign(found));
        }
        let errors = self.client.activate(object).await?;
        let found = self.found(object).await?;
        if found.saved != *text {
            Ok(Outcome::Foreign(found))
        } else if found.active != *text || !errors.is_empty() || self.keeps_draft(object, warrant).await? {
            Ok(Outcome::NotActivated(errors))
        } else {
            Ok(Outcome::Active)
        }
    }

    pub async fn found(&self, object: &Object) -> Result<Found> {
        let read = |version| self.client.sources(object, version);
        let (saved, active) = tokio::try_join!(read(Version::Saved), read(Version::Active))?;
        Ok(Found { saved, active })
    }

    /// Frees the lock that a killed process may have left on this object.
    pub async fn end_old_session(&self, object: &Object) -> Result<()> {
        if let Some(ticket) = self.store.session(self.name(), object)? {
            self.client.end_session(&ticket).await?;
            self.store.forget_session(self.name(), object)?;
        }
        Ok(())
    }

    /// A draft with the same text as the active version shows only in the list of inactive objects.
    async fn keeps_draft(&self, object: &Object, warrant: Warrant<'_>) -> Result<bool> {
        Ok(!matches!(warrant, Warrant::Trial(_)) && self.client.is_inactive(object).await?)
    }

    /// Returns what it found if that is foreign, and has then written nothing.
    async fn write_locked(
        &self,
        session: &mut Session,
        object: &Object,
        text: &Sources,
        warrant: Warrant<'_>,
        before_writing: impl FnOnce() -> Result<()>,
    ) -> Result<Option<Found>> {
        self.store.keep_session(self.name(), object, &session.ticket())?;
        let mut lock = session.lock(object).await?;
        self.store.keep_session(self.name(), object, &session.ticket())?;
        match (warrant.request(), &lock.transport) {
            // The lock may name a task of the request.
            (Some(request), Some(holder)) if holder != request => {
                let is_same = self.client.transport(holder).await?.is_some_and(|holder| holder.number == request);
                ensure!(is_same, "{object} has just been put into request {holder}");
            }
            (Some(request), _) => lock.record_in(request),
            (None, _) => ensure!(lock.is_local, "{object} needs a transport request"),
        }

        let saved = session.sources(object, Version::Saved).await?;
        if let Some(ours) = warrant.may_overwrite() {
            let found = Found { saved: saved.clone(), active: session.sources(object, Version::Active).await? };
            if !found.holds_only(object, &ours) {
                session.unlock(lock).await?;
                return Ok(Some(found));
            }
        }
        before_writing()?;
        for include in saved.differences(text) {
            session.write(&lock, include, text.get(include)).await?;
            warrant.crash_point(include).into_iter().for_each(crash::at);
        }
        session.unlock(lock).await?;
        Ok(None)
    }
}

impl<'a> Warrant<'a> {
    /// The object and its new text, or only the text if the object is the trial class.
    fn write(self) -> Result<(&'a Object, &'a Sources), &'a Sources> {
        match self {
            Self::Fix { approved, .. } => Ok((&approved.proposal().target, &approved.proposal().intended)),
            Self::Restore { approved, .. } => Ok((&approved.proposal().target, &approved.proposal().original)),
            Self::LabReset(object, text) => Ok((object, text)),
            Self::Trial(text) => Err(text),
        }
    }

    fn request(self) -> Option<&'a str> {
        match self {
            Self::Fix { approved, .. } => approved.proposal().request(),
            Self::Restore { request, .. } => request,
            Self::Trial(_) | Self::LabReset(..) => None,
        }
    }

    /// The texts that are ours to replace, or `None` for any.
    fn may_overwrite(self) -> Option<Vec<&'a Sources>> {
        match self {
            Self::Fix { approved, touched: false } => Some(vec![&approved.proposal().original]),
            Self::Fix { approved, touched: true } | Self::Restore { approved, .. } => {
                Some(vec![&approved.proposal().original, &approved.proposal().intended])
            }
            Self::Trial(_) | Self::LabReset(..) => None,
        }
    }

    fn crash_point(self, written: Include) -> Option<&'static str> {
        match self {
            Self::Fix { .. } => Some("writeFix"),
            Self::Restore { .. } => Some("restoreOriginal"),
            Self::Trial(text) if written == Include::TestClasses && !text.get(written).is_empty() => {
                Some("testInclude")
            }
            Self::Trial(_) | Self::LabReset(..) => None,
        }
    }
}

impl Found {
    /// Whether each include, in both versions, is as it is in one of these.
    pub fn holds_only(&self, object: &Object, known: &[&Sources]) -> bool {
        let is_known = |include, held: &Sources| known.iter().any(|text| text.get(include) == held.get(include));
        object.includes().iter().all(|&include| is_known(include, &self.saved) && is_known(include, &self.active))
    }
}
