//! The client, and which cookies each kind of request travels with.
//!
//! One stateless request ends the stateful context of its cookies, locks included, and a context that has loaded a
//! class keeps running that version of it. So what runs no code shares one jar, and the rest gets a jar of its own.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::secret_file::SecretFile;
use crate::wire::{Jar, LogonMethod, Renewal, Request, Wire};
use crate::{Error, OAuth, ReplyShape, Route};

/// A connection to one client of one SAP system. Clones share their cookies and the memory of a refused logon.
#[derive(Clone)]
pub struct Client {
    pub(crate) wire: Arc<Wire>,
    pub(crate) reads: Arc<Jar>,
}

#[derive(Clone)]
pub struct Logon {
    /// Scheme, host and port, such as `https://sap.example:44300`.
    pub url: String,
    /// SAP's client, such as `001`.
    pub client: String,
    pub user: String,
    pub password: String,
}

impl Client {
    /// Sends nothing yet. Proxy settings in the environment are ignored.
    pub fn new(logon: Logon) -> Result<Self, Error> {
        Self::via(logon, Route::default())
    }

    /// Like [`Client::new`], with every request taking this route.
    pub fn via(logon: Logon, route: Route) -> Result<Self, Error> {
        Ok(Self { wire: Arc::new(Wire::new(logon, &route)?), reads: Arc::new(Jar::stateless()) })
    }

    /// A client that answers every call that locks, writes, creates, activates or runs anything with
    /// [`Error::ReadOnly`], without sending it. So do its clones and sessions, and there is no way back.
    pub fn read_only(self) -> Self {
        self.with_wire(|wire| wire.is_read_only = true)
    }

    /// A client that logs on with these tokens, and sends no password.
    pub fn with_oauth(self, oauth: OAuth) -> Self {
        self.with_wire(|wire| wire.method = LogonMethod::OAuth(oauth))
    }

    /// A client that works in the session that [`Client::sign_in`] keeps in this file, and sends no password.
    pub fn with_browser_session(self, file: PathBuf) -> Self {
        self.with_wire(|wire| wire.method = LogonMethod::Browser(SecretFile(file)))
    }

    /// A client that answers every call with [`Error::NoAdt`], without sending it.
    pub fn without_adt(self) -> Self {
        self.with_wire(|wire| wire.has_adt = false)
    }

    fn with_wire(self, change: impl FnOnce(&mut Wire)) -> Self {
        let mut wire = Wire::clone(&self.wire);
        change(&mut wire);
        Self { wire: Arc::new(wire), ..self }
    }

    /// From now on, this client and its clones note the shape of each reply.
    pub fn record_shapes(&self) {
        self.wire.shapes().get_or_insert_default();
    }

    /// Each shape that was noted, once.
    pub fn shapes(&self) -> Vec<ReplyShape> {
        self.wire.shapes().iter().flatten().cloned().collect()
    }

    pub fn is_logon_refused(&self) -> bool {
        self.wire.guard.is_refused()
    }

    /// For a caller that remembers a refusal from before a restart. No request is sent afterwards.
    pub fn assume_logon_refused(&self) {
        self.wire.guard.refuse();
    }

    /// Logs on and fetches the token for checks and activations, so that the first of them need not wait for it.
    /// If this fails, that request tries again and reports the error.
    pub async fn get_ready(&self) {
        if self.reads.token().is_none() {
            self.wire.open(&self.reads).await.ok();
        }
    }

    /// Sends a request that neither locks nor runs code, and returns the body of a successful reply.
    pub(crate) async fn read(&self, request: Request) -> Result<String, Error> {
        self.wire.send(&self.reads, &request, Renewal::Allowed).await
    }

    /// Sends one request in a SAP session of its own, which ends with it.
    pub(crate) async fn send_alone(&self, request: Request) -> Result<String, Error> {
        let jar = Jar::stateless();
        let result = self.wire.send(&jar, &request, Renewal::Allowed).await;
        // The request's outcome is what the caller must know. A session that stays behind idles out.
        self.wire.log_off(jar.cookies()).await.ok();
        result
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("logon", self.wire.logon()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Logon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Whatever precedes an `@` in a URL can be a password too.
        let address = self.url.rsplit('@').next();
        f.debug_struct("Logon")
            .field("url", &address.unwrap_or_default())
            .field("client", &self.client)
            .field("user", &self.user)
            .finish_non_exhaustive()
    }
}
