//! The one routine that writes a target's source: lock, compare, write, unlock, activate, read back.
//!
//! It takes its cues from what SAP holds, never from how far an earlier run got. So after a crash or a lost reply it
//! is simply run again.

use abap::{Include, Object, Sources};
use adt::{Finding, Version};
use anyhow::{Result, ensure};
use cases::Approved;

use super::Sap;
use super::session::EditSession;
use crate::config::crash;
use crate::store::Purpose;

/// What entitles the watcher to write, and so what it writes and what it may overwrite.
#[derive(Clone, Copy)]
pub enum Warrant<'a> {
    /// `touched` says that an earlier run may have written a part of the fix.
    Fix { approved: Approved<'a>, touched: bool },
    /// `request` records the restore. It need not be the fix's, which may be released by now.
    Restore { approved: Approved<'a>, request: Option<&'a str> },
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

/// The object was thought to be local, and its lock says otherwise. Nothing was written.
#[derive(Debug, thiserror::Error)]
#[error("it now needs a transport request")]
pub struct NeedsRequest;

impl Sap {
    /// `before_writing` runs under the lock, once the comparison has passed. Its error stops the write.
    pub async fn replace(&self, warrant: Warrant<'_>, before_writing: impl FnOnce() -> Result<()>) -> Result<Outcome> {
        self.replace_and(warrant, before_writing, async { Ok(()) }).await
    }

    /// `once_active` starts when SAP reports the activation, beside the read-back. It counts only if that agrees.
    pub async fn replace_and(
        &self,
        warrant: Warrant<'_>,
        before_writing: impl FnOnce() -> Result<()>,
        once_active: impl Future<Output = Result<()>>,
    ) -> Result<Outcome> {
        let (object, text) = warrant.write();
        let (session, allowed) = tokio::join!(EditSession::open(self, object), self.allowed(object));
        let mut session = session?;
        let written = async {
            ensure!(allowed?.is_some(), "{object} is not in an allowed package");
            self.write_locked(&mut session, warrant, before_writing).await
        };
        if let Some(stopped) = written.await.transpose() {
            session.close().await.ok();
            return stopped.map(Outcome::Foreign);
        }

        // ADT activates whatever is saved, and not under a lock. All that can be done is to look just before and after.
        let (closed, saved) = tokio::join!(session.close(), self.client.sources(object, Version::Saved));
        closed?;
        let saved = saved?;
        if saved != *text {
            return Ok(Outcome::Foreign(Found { saved, active: self.client.sources(object, Version::Active).await? }));
        }
        let errors = self.client.activate(object).await?;
        let next = async { if errors.is_empty() { Some(once_active.await) } else { None } };
        // A draft with the same text as the active version shows only in the list of inactive objects.
        let (found, is_inactive, next) = tokio::join!(self.found(object), self.client.is_inactive(object), next);
        let found = found?;
        Ok(match next {
            _ if found.saved != *text => Outcome::Foreign(found),
            Some(next) if found.active == *text && !is_inactive? => next.map(|()| Outcome::Active)?,
            _ => Outcome::NotActivated(errors),
        })
    }

    pub async fn found(&self, object: &Object) -> Result<Found> {
        let read = |version| self.client.sources(object, version);
        let (saved, active) = tokio::try_join!(read(Version::Saved), read(Version::Active))?;
        Ok(Found { saved, active })
    }

    /// Returns what it found if that is foreign, and has then written nothing.
    async fn write_locked(
        &self,
        session: &mut EditSession,
        warrant: Warrant<'_>,
        before_writing: impl FnOnce() -> Result<()>,
    ) -> Result<Option<Found>> {
        let (object, text) = warrant.write();
        let lock = session.lock().await?;
        match (warrant.request(), &lock.transport) {
            // The lock may name a task of the request.
            (Some(request), Some(holder)) if holder != request => {
                let is_same = self.client.transport(holder).await?.is_some_and(|holder| holder.number == request);
                ensure!(is_same, "{object} has just been put into request {holder}");
            }
            (Some(request), _) => lock.record_in(request),
            (None, _) => ensure!(lock.is_local, NeedsRequest),
        }

        let (saved, active) =
            tokio::try_join!(self.client.texts(object, Version::Saved), self.client.sources(object, Version::Active))?;
        lock.note_test_include(saved.contains_key(&Include::TestClasses));
        let found = Found { saved: saved.into(), active };
        if warrant.may_overwrite().is_some_and(|ours| !found.holds_only(object, &ours)) {
            session.unlock().await?;
            return Ok(Some(found));
        }
        before_writing()?;
        self.store.audit_write(self.name(), object, warrant.purpose(), warrant.request(), (&found.saved, text))?;
        for include in found.saved.differences(text) {
            session.write(include, text.get(include)).await?;
            warrant.crash_point().into_iter().for_each(crash::at);
        }
        session.unlock().await?;
        Ok(None)
    }
}

impl<'a> Warrant<'a> {
    /// The object and its new text.
    fn write(self) -> (&'a Object, &'a Sources) {
        match self {
            Self::Fix { approved, .. } => (&approved.proposal().target, &approved.proposal().intended),
            Self::Restore { approved, .. } => (&approved.proposal().target, &approved.proposal().original),
            Self::LabReset(object, text) => (object, text),
        }
    }

    fn request(self) -> Option<&'a str> {
        match self {
            Self::Fix { approved, .. } => approved.proposal().request(),
            Self::Restore { request, .. } => request,
            Self::LabReset(..) => None,
        }
    }

    /// The texts that are ours to replace, or `None` for any.
    fn may_overwrite(self) -> Option<Vec<&'a Sources>> {
        match self {
            Self::Fix { approved, touched: false } => Some(vec![&approved.proposal().original]),
            Self::Fix { approved, touched: true } | Self::Restore { approved, .. } => {
                Some(vec![&approved.proposal().original, &approved.proposal().intended])
            }
            Self::LabReset(..) => None,
        }
    }

    fn purpose(self) -> Purpose {
        match self {
            Self::Fix { .. } => Purpose::Fix,
            Self::Restore { .. } => Purpose::Restore,
            Self::LabReset(..) => Purpose::LabReset,
        }
    }

    fn crash_point(self) -> Option<&'static str> {
        match self {
            Self::Fix { .. } => Some("writeFix"),
            Self::Restore { .. } => Some("restoreOriginal"),
            Self::LabReset(..) => None,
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
