//! A lock window: lock, read, write and unlock in one stateful context.
//!
//! A lock lives as long as its context, which outlives a crashed client by up to half an hour. A [`SessionTicket`]
//! that was saved beforehand lets the next start end the context at once.

use std::fmt;

use abap::{Include, Object, Source, Sources};
use serde::{Deserialize, Serialize};

use crate::error::optional;
use crate::sources::source_request;
use crate::uri::{object_path, source_path};
use crate::wire::{Cookies, Jar, Renewal, Request};
use crate::xml::{self, CORE_NAMESPACE, Element};
use crate::{Client, Error, Version};

/// A stateful context in SAP. Dropping it sends nothing, so call [`Session::close`] on every path.
#[must_use = "an open session keeps its locks until it is closed"]
pub struct Session {
    client: Client,
    jar: Jar,
    locks_held: usize,
}

/// The cookies of a session. They stand in for the password, so store them like one.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SessionTicket(Cookies);

/// The right to write one object, in the session that took it.
pub struct Lock {
    /// No transport request is needed.
    pub is_local: bool,
    /// The request that writes are recorded in: the one that already holds the object, until [`Lock::record_in`].
    pub transport: Option<String>,
    object: Object,
    handle: String,
    /// Releases before 7.51 grant the lock but open no context, so it ends with its own request.
    has_context: bool,
    has_test_include: Option<bool>,
}

impl Client {
    /// Starts a context that locks nothing yet, so that its ticket can be saved first.
    pub async fn open_session(&self) -> Result<Session, Error> {
        let jar = Jar::stateful();
        self.wire.open(&jar).await?;
        Ok(Session { client: self.clone(), jar, locks_held: 0 })
    }

    /// Ends a session, which frees its locks. One that is already gone is fine.
    pub async fn end_session(&self, ticket: &SessionTicket) -> Result<(), Error> {
        self.wire.log_off(ticket.0.clone()).await
    }
}

impl Session {
    /// SAP can add a cookie with the lock, so save the ticket before locking and again afterwards.
    pub fn ticket(&self) -> SessionTicket {
        SessionTicket(self.jar.cookies())
    }

    /// Locks the object with all its includes.
    pub async fn lock(&mut self, object: &Object) -> Result<Lock, Error> {
        let reply = self.send(Request::lock(object_path(object))).await?;
        let lock = Lock::parse(&reply, object, self.jar.has_context())?;
        self.locks_held += 1;
        Ok(lock)
    }

    /// Reads under the lock. A context serves one request at a time, so these go side by side outside it.
    pub async fn sources(&self, object: &Object, version: Version) -> Result<Sources, Error> {
        self.client.sources(object, version).await
    }

    /// Saves the text as a draft, creating the test include if need be. Repeating it saves the same text again.
    pub async fn write(&mut self, lock: &Lock, include: Include, source: &Source) -> Result<(), Error> {
        if !lock.is_local && lock.transport.is_none() {
            return Err(Error::NoTransport(lock.object.to_string()));
        }
        if include == Include::TestClasses && !self.has_test_include(lock).await? {
            // An include cannot be deleted again, so none is created just to be empty.
            if source.is_empty() {
                return Ok(());
            }
            self.create_test_include(lock).await?;
        }
        let request = Request::put(source_path(&lock.object, include))
            .accept("*/*")
            .body("text/plain; charset=utf-8", source.as_str());
        self.send_under(lock, request).await
    }

    /// Succeeds as well if the lock is gone already.
    pub async fn unlock(&mut self, lock: Lock) -> Result<(), Error> {
        let request = Request::post(object_path(&lock.object))
            .query("_action", "UNLOCK")
            .query("lockHandle", &lock.handle)
            .accept("*/*");
        match self.send(request).await {
            Ok(_) => self.locks_held = self.locks_held.saturating_sub(1),
            Err(Error::LockLost) => self.client.end_session(&self.ticket()).await?,
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Ends the session, which frees any lock that is left.
    pub async fn close(self) -> Result<(), Error> {
        self.client.end_session(&self.ticket()).await
    }

    async fn has_test_include(&mut self, lock: &Lock) -> Result<bool, Error> {
        if let Some(known) = lock.has_test_include {
            return Ok(known);
        }
        let reply = self.send(source_request(&lock.object, Include::TestClasses, Version::Saved)).await;
        Ok(optional(reply)?.is_some())
    }

    async fn create_test_include(&mut self, lock: &Lock) -> Result<(), Error> {
        let include = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<class:abapClassInclude xmlns:class="http://www.sap.com/adt/oo/classes" {CORE_NAMESPACE}
  adtcore:name="dummy" class:includeType="testclasses"/>"#
        );
        let request = Request::post(format!("{}/includes", object_path(&lock.object))).body("application/*", include);
        self.send_under(lock, request).await
    }

    async fn send(&mut self, request: Request) -> Result<String, Error> {
        let renewal = if self.locks_held == 0 { Renewal::Allowed } else { Renewal::Forbidden };
        self.client.wire.send(&self.jar, &request, renewal).await
    }

    async fn send_under(&mut self, lock: &Lock, request: Request) -> Result<(), Error> {
        match self.send(lock.authorize(request)).await {
            Err(Error::LockLost) if !lock.has_context => Err(Error::LocksNotKept),
            result => result.map(drop),
        }
    }
}

impl Lock {
    /// Has the writes under this lock recorded in that request. SAP refuses them if another one holds the object.
    pub fn record_in(&mut self, request: &str) {
        self.transport = Some(request.trim().to_uppercase()).filter(|number| !number.is_empty());
    }

    /// Spares the one write of the test include under this lock from asking whether that include exists.
    pub fn note_test_include(&mut self, exists: bool) {
        self.has_test_include = Some(exists);
    }

    /// Only a missing handle is a refusal. `NoModification` appears on writable local objects too.
    fn parse(body: &str, object: &Object, has_context: bool) -> Result<Self, Error> {
        let document = xml::parse(body, &["abap"])?;
        let field = |name| document.root_element().all(name).find_map(Element::content);
        let handle = field("LOCK_HANDLE").ok_or_else(|| Error::Refused {
            status: 200,
            kind: field("MODIFICATION_SUPPORT").map(str::to_owned),
            message: format!("{object} cannot be locked for editing"),
        })?;
        Ok(Self {
            is_local: field("IS_LOCAL") == Some("X"),
            transport: field("CORRNR").map(str::to_owned),
            object: object.clone(),
            handle: handle.to_owned(),
            has_context,
            has_test_include: None,
        })
    }

    fn authorize(&self, request: Request) -> Request {
        request.query("lockHandle", &self.handle).query_if_some("corrNr", self.transport.as_ref())
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("locks_held", &self.locks_held).finish_non_exhaustive()
    }
}

impl fmt::Debug for SessionTicket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SessionTicket").finish_non_exhaustive()
    }
}

impl fmt::Debug for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lock")
            .field("object", &self.object)
            .field("is_local", &self.is_local)
            .field("transport", &self.transport)
            .finish_non_exhaustive()
    }
}
