//! The one routine that writes a change: lock all its objects, compare, write, unlock, activate in one call, read back.
//!
//! It takes its cues from what SAP holds, never from how far an earlier run got. So after a crash or a lost reply it
//! is simply run again.

use abap::{Include, Object, Sources};
use adt::Version;
use cases::{Approved, ChangedObject};
use futures_util::future::{join_all, try_join_all};

use super::Sap;
use super::session::EditSession;
use crate::config::crash;
use crate::error::{Result, StepError};
use crate::store::Purpose;

/// What entitles the watcher to write, and so what it writes and what it may overwrite.
#[derive(Clone, Copy)]
pub enum WriteOrder<'a> {
    /// `touched` says that an earlier run may have written a part of the fix.
    Fix { approved: Approved<'a>, touched: bool },
    /// `request` records the restore. It need not be the fix's, which may be released by now.
    Restore { approved: Approved<'a>, request: Option<&'a str> },
    /// A person asked for this object of the lab to be put back, whatever it holds.
    LabReset(&'a Object, &'a Sources),
}

#[must_use]
pub enum WriteEnd {
    /// Every text is active, was read back, and no draft remains.
    Active,
    /// The texts are saved, and for this reason not all are active.
    NotActivated(String),
    /// SAP holds somebody else's text, which was neither overwritten nor knowingly activated. This has each object.
    Foreign(Vec<Versions>),
    /// An object was thought to be local, and its lock says otherwise. Nothing was written.
    NeedsRequest,
}

/// What is saved and what is active of one object, at one moment.
pub struct Versions {
    pub saved: Sources,
    pub active: Sources,
}

struct Write<'a> {
    object: &'a Object,
    text: &'a Sources,
    /// `None` for the lab's reset.
    part: Option<&'a ChangedObject>,
}

impl Sap {
    /// `before_writing` runs under the locks, once every comparison has passed. Its error stops the write.
    /// `once_active` starts when SAP reports the activation, beside the read-back. It counts only if that agrees.
    pub async fn replace(
        &self,
        order: WriteOrder<'_>,
        before_writing: impl FnOnce() -> Result<()>,
        once_active: impl Future<Output = Result<()>>,
    ) -> Result<WriteEnd> {
        let writes = order.writes();
        let objects = Vec::from_iter(writes.iter().map(|write| write.object));
        let (opened, allowed) = tokio::join!(
            join_all(objects.iter().map(|object| EditSession::open(self, object))),
            try_join_all(objects.iter().map(|object| self.allowed_package(object)))
        );
        let (mut sessions, mut ready) = (Vec::new(), allowed.map(drop));
        for session in opened {
            ready = ready.and(session.map(|session| sessions.push(session)));
        }
        let stopped = async {
            ready?;
            self.write_locked(&mut sessions, order, before_writing).await
        }
        .await;
        let closed = join_all(sessions.into_iter().map(EditSession::close));
        if let Some(stopped) = stopped.transpose() {
            closed.await;
            return stopped;
        }

        // ADT activates whatever is saved, and not under a lock. All that can be done is to look just before and after.
        let saved = try_join_all(objects.iter().map(|object| self.client.sources(object, Version::Saved)));
        let (closed, saved) = tokio::join!(closed, saved);
        closed.into_iter().collect::<Result<()>>()?;
        let saved = saved?;
        let is_ours = |texts: &mut dyn Iterator<Item = &Sources>| {
            texts.zip(&writes).all(|(held, write)| held.is_laid_out_from(write.text))
        };
        if !is_ours(&mut saved.iter()) {
            let active =
                try_join_all(objects.iter().map(|object| self.client.sources(object, Version::Active))).await?;
            return Ok(WriteEnd::Foreign(
                saved.into_iter().zip(active).map(|(saved, active)| Versions { saved, active }).collect(),
            ));
        }
        let errors = self.client.activate_all(&objects).await?;
        let next = async { if errors.is_empty() { Some(once_active.await) } else { None } };
        // A draft with the same text as the active version shows only in the list of inactive objects.
        let inactive = try_join_all(objects.iter().map(|object| self.client.is_inactive(object)));
        let (found, inactive, next) = tokio::join!(self.versions_of_all(&objects), inactive, next);
        let found = found?;
        Ok(match next {
            _ if !is_ours(&mut found.iter().map(|found| &found.saved)) => WriteEnd::Foreign(found),
            Some(next) if is_ours(&mut found.iter().map(|found| &found.active)) && !inactive?.contains(&true) => {
                next.map(|()| WriteEnd::Active)?
            }
            _ => {
                let texts = Vec::from_iter(errors.iter().map(|error| error.text.trim_end_matches('.')));
                let why = if texts.is_empty() { "no reason given".into() } else { texts.join("; ") };
                WriteEnd::NotActivated(format!("SAP did not activate it ({why})"))
            }
        })
    }

    pub async fn versions(&self, object: &Object) -> Result<Versions> {
        let read = |version| self.client.sources(object, version);
        let (saved, active) = tokio::try_join!(read(Version::Saved), read(Version::Active))?;
        Ok(Versions { saved, active })
    }

    pub async fn versions_of_all(&self, objects: &[&Object]) -> Result<Vec<Versions>> {
        try_join_all(objects.iter().map(|object| self.versions(object))).await
    }

    /// `None` once all is written. Otherwise nothing is.
    async fn write_locked(
        &self,
        sessions: &mut [EditSession],
        order: WriteOrder<'_>,
        before_writing: impl FnOnce() -> Result<()>,
    ) -> Result<Option<WriteEnd>> {
        let (writes, mut found) = (order.writes(), Vec::new());
        for (session, Write { object, .. }) in sessions.iter_mut().zip(&writes) {
            let lock = session.lock().await?;
            match (order.request(), &lock.transport) {
                _ if lock.is_local => {}
                (None, _) => return Ok(Some(WriteEnd::NeedsRequest)),
                // The lock may name a task of the request.
                (Some(request), Some(holder)) if holder != request => {
                    if self.client.transport(holder).await?.is_none_or(|holder| holder.number != request) {
                        return Err(StepError::Fault(format!("{object} has just been put into request {holder}")));
                    }
                }
                (Some(request), _) => lock.record_in(request),
            }
            let (saved, active) = tokio::try_join!(
                self.client.texts(object, Version::Saved),
                self.client.sources(object, Version::Active)
            )?;
            lock.note_test_include(saved.contains_key(&Include::TestClasses));
            found.push(Versions { saved: saved.into(), active });
        }
        let is_ours = |(write, found): (&Write, &Versions)| match (order, write.part) {
            (_, None) => true,
            (WriteOrder::Fix { touched: false, .. }, Some(part)) => found.are_exactly(&part.original),
            (_, Some(part)) => found.hold_only(&[&part.original, &part.intended]),
        };
        let may_write = writes.iter().zip(&found).all(is_ours);
        if may_write {
            before_writing()?;
            for ((session, Write { object, text, .. }), Versions { saved, .. }) in
                sessions.iter_mut().zip(&writes).zip(&found)
            {
                self.store.audit_write(self.name(), object, order.purpose(), order.request(), (saved, text))?;
                for include in saved.differences(text) {
                    session.write(include, text.get(include)).await?;
                    order.crash_point().into_iter().for_each(crash::at);
                }
            }
        }
        try_join_all(sessions.iter_mut().map(EditSession::unlock)).await?;
        Ok((!may_write).then_some(WriteEnd::Foreign(found)))
    }
}

impl<'a> WriteOrder<'a> {
    fn writes(self) -> Vec<Write<'a>> {
        let approved = match self {
            Self::Fix { approved, .. } | Self::Restore { approved, .. } => approved,
            Self::LabReset(object, text) => return vec![Write { object, text, part: None }],
        };
        let write = |part: &'a ChangedObject| {
            let text = if matches!(self, Self::Fix { .. }) { &part.intended } else { &part.original };
            Write { object: &part.object, text, part: Some(part) }
        };
        approved.proposal().change.parts().iter().map(write).collect()
    }

    fn request(self) -> Option<&'a str> {
        match self {
            Self::Fix { approved, .. } => approved.proposal().request(),
            Self::Restore { request, .. } => request,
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

impl Versions {
    pub fn are_exactly(&self, text: &Sources) -> bool {
        self.saved == *text && self.active == *text
    }

    /// Whether each include, in both versions, is as SAP lays it out from one of these texts of ours.
    pub fn hold_only(&self, ours: &[&Sources]) -> bool {
        let is_ours = |held: &Sources| {
            let is_written = |include| ours.iter().any(|text| held.has_include_of(text, include));
            held.differences(ours[0]).into_iter().all(is_written)
        };
        is_ours(&self.saved) && is_ours(&self.active)
    }
}
