//! A SAP session in which one object is locked and written. Nothing outside `sap` can open one.
//!
//! Its ticket is in the store before the first lock, so that the next process can free what a killed one held.

use abap::{Include, Object, Source};
use adt::{Lock, Session, SessionTicket};
use anyhow::Context;

use super::Sap;
use crate::error::{Result, StepError};

#[must_use = "close it on every path"]
pub(super) struct EditSession {
    sap: Sap,
    object: Object,
    session: Session,
    kept: SessionTicket,
    lock: Option<Lock>,
}

impl EditSession {
    pub async fn open(sap: &Sap, object: &Object) -> Result<Self> {
        if !sap.system.writable {
            return Err(StepError::Fault(format!("{} is not marked writable", sap.name())));
        }
        sap.end_old_session(object).await?;
        let (session, ()) = tokio::join!(sap.client.open_session(), sap.client.get_ready());
        let session = session?;
        let kept = session.ticket();
        sap.store.keep_session(sap.name(), object, &kept)?;
        Ok(Self { sap: sap.clone(), object: object.clone(), session, kept, lock: None })
    }

    /// Takes the lock, unless it is held already.
    pub async fn lock(&mut self) -> Result<&mut Lock> {
        let lock = match self.lock.take() {
            Some(lock) => lock,
            None => self.session.lock(&self.object).await?,
        };
        let ticket = self.session.ticket();
        if ticket != self.kept {
            self.sap.store.keep_session(self.sap.name(), &self.object, &ticket)?;
            self.kept = ticket;
        }
        Ok(self.lock.insert(lock))
    }

    pub async fn write(&mut self, include: Include, text: &Source) -> Result<()> {
        Ok(self.session.write(self.lock.as_ref().context("nothing is locked")?, include, text).await?)
    }

    pub async fn unlock(&mut self) -> Result<()> {
        let Some(lock) = self.lock.take() else { return Ok(()) };
        Ok(self.session.unlock(lock).await?)
    }

    /// If this fails, the ticket stays in the store for the next session.
    pub async fn close(self) -> Result<()> {
        self.session.close().await?;
        self.sap.store.forget_session(self.sap.name(), &self.object)
    }
}

impl Sap {
    /// Frees the lock that a killed process may have left on this object.
    pub async fn end_old_session(&self, object: &Object) -> Result<()> {
        if let Some(ticket) = self.store.session(self.name(), object)? {
            self.client.end_session(&ticket).await?;
            self.store.forget_session(self.name(), object)?;
        }
        Ok(())
    }
}
