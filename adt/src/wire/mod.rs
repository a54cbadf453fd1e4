//! One exchange with SAP: logon, token, cookies, and the few cases in which a request is repeated.

mod guard;
mod jar;
mod logon;
mod reply;
mod request;
mod shape;
mod span;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use reqwest::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE, COOKIE};
use reqwest::{Method, RequestBuilder, StatusCode, Url};

use crate::{Error, Logon, Route};
use guard::LogonGuard;
pub(crate) use jar::{Cookies, Jar};
pub(crate) use logon::LogonMethod;
use reply::Reply;
pub(crate) use request::Request;
use request::RequestKind;
pub use shape::ReplyShape;
use span::RequestSpan;

const TOKEN_HEADER: &str = "x-csrf-token";
const SESSION_TYPE_HEADER: &str = "x-sap-adt-sessiontype";

#[derive(Clone)]
pub(crate) struct Wire {
    http: reqwest::Client,
    pub origin: String,
    logon: Logon,
    timeout: Duration,
    pub is_read_only: bool,
    pub guard: Arc<LogonGuard>,
    /// Without it, only calls of SOAP RFC are sent.
    pub has_adt: bool,
    pub method: LogonMethod,
    has_logoff: Arc<AtomicBool>,
    /// `None` until somebody asks for them.
    shapes: Arc<Mutex<Option<BTreeSet<ReplyShape>>>>,
}

/// Whether a stale token or a dead context may be replaced. Under a lock it may not: the request would go on in a
/// context that does not hold the lock.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Renewal {
    Allowed,
    Forbidden,
}

impl Wire {
    pub fn new(logon: Logon, route: &Route) -> Result<Self, Error> {
        let origin = origin_of(&logon.url)?;
        if logon.user.is_empty() || logon.user.contains(':') {
            return Err(Error::Configuration("the user name must not be empty or hold a colon".into()));
        }
        let http = route.http_client(&origin)?.build().map_err(unbuildable)?;
        let is_certificate_enough = route.identity_pem.is_some() && logon.password.is_empty();
        Ok(Self {
            http,
            origin,
            logon,
            timeout: route.request_timeout(),
            is_read_only: false,
            guard: Arc::default(),
            has_adt: true,
            method: if is_certificate_enough { LogonMethod::Certificate } else { LogonMethod::Password },
            has_logoff: Arc::new(true.into()),
            shapes: Arc::default(),
        })
    }

    pub fn logon(&self) -> &Logon {
        &self.logon
    }

    /// Returns the body of a successful reply.
    pub async fn send(&self, jar: &Jar, request: &Request, renewal: Renewal) -> Result<String, Error> {
        Ok(self.reply_to(jar, request, renewal).await?.body)
    }

    /// A request is repeated only after SAP turned it away unprocessed.
    pub async fn reply_to(&self, jar: &Jar, request: &Request, renewal: Renewal) -> Result<Reply, Error> {
        if self.is_read_only && !request.only_reads {
            return Err(Error::ReadOnly);
        }
        if !self.has_adt && request.purpose != RequestKind::Rfc {
            return Err(Error::NoAdt);
        }
        let mut reply = self.attempt(jar, request).await?;
        if reply.is_dead_context() || reply.is_stale_token() {
            if renewal == Renewal::Forbidden {
                return Err(Error::LockLost);
            }
            if reply.is_dead_context() {
                jar.forget_cookies();
            }
            jar.forget_token();
            reply = self.attempt(jar, request).await?;
        }
        if reply.status == StatusCode::NOT_ACCEPTABLE {
            // Releases differ in the media types they serve. The parsers check what arrives.
            reply = self.attempt(jar, &request.clone().accept("*/*")).await?;
        }
        reply.checked(request)
    }

    /// Starts the jar's session by fetching a token for it.
    pub async fn open(&self, jar: &Jar) -> Result<(), Error> {
        self.send(jar, &Request::token(), Renewal::Allowed).await.map(drop)
    }

    /// Ends the context of these cookies, and with it its locks. One that is already gone is fine.
    pub async fn log_off(&self, cookies: Cookies) -> Result<(), Error> {
        if cookies.is_empty() {
            return Ok(());
        }
        let jar = Jar::resume(cookies);
        if jar.has_context() {
            let request = Request::end_of_context();
            let reply = self.exchange(&jar, &request).await?;
            if !reply.is_dead_context() {
                reply.checked(&request)?;
            }
        }
        // A browser's session is the only one, and must go on.
        if matches!(self.method, LogonMethod::Browser(_)) {
            return Ok(());
        }
        // This only spares SAP a session that would idle out. The service is inactive as delivered, and a proxy may not
        // pass it, so its answer says nothing about the logon.
        if self.has_logoff.load(Ordering::Relaxed)
            && let Ok(response) = RequestSpan::of(&Request::logoff()).send(self.prepare(&jar, &Request::logoff())).await
            && matches!(response.status().as_u16(), 401 | 403 | 404)
        {
            self.has_logoff.store(false, Ordering::Relaxed);
        }
        Ok(())
    }

    async fn attempt(&self, jar: &Jar, request: &Request) -> Result<Reply, Error> {
        if request.method != Method::GET && request.purpose != RequestKind::Rfc && jar.token().is_none() {
            let fetch = Request::token();
            let reply = self.exchange(jar, &fetch).await?;
            if reply.is_dead_context() {
                return Ok(reply);
            }
            reply.checked(&fetch)?;
        }
        self.exchange(jar, request).await
    }

    pub fn shapes(&self) -> MutexGuard<'_, Option<BTreeSet<ReplyShape>>> {
        self.shapes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn prepare(&self, jar: &Jar, request: &Request) -> RequestBuilder {
        // Dump texts and labels follow the logon language.
        let target = request.target(&[("sap-client", &self.logon.client), ("sap-language", "EN")]);
        let mut builder = self
            .http
            .request(request.method.clone(), format!("{}{target}", self.origin))
            .timeout(request.timeout(self.timeout))
            .header(ACCEPT, request.accept)
            .header(SESSION_TYPE_HEADER, jar.session_type());
        if let Some(cookies) = jar.cookies().header() {
            builder = builder.header(COOKIE, cookies);
        }
        if let Some(wish) = self.method.security_session(jar) {
            builder = builder.header("x-sap-security-session", wish);
        }
        for (name, value) in &request.headers {
            builder = builder.header(*name, value);
        }
        if request.purpose == RequestKind::Token {
            builder = builder.header(TOKEN_HEADER, "fetch");
        }
        if request.method != Method::GET {
            if let Some(token) = jar.token() {
                builder = builder.header(TOKEN_HEADER, token);
            }
            if let Some(content_type) = request.content_type {
                builder = builder.header(CONTENT_TYPE, content_type);
            }
            // The length is stated even when it is 0, which gateways insist on.
            builder = builder.header(CONTENT_LENGTH, request.body.len()).body(request.body.clone());
        }
        builder
    }
}

/// The messages never repeat the URL, which could hold a password.
fn origin_of(url: &str) -> Result<String, Error> {
    let invalid = |problem| Error::Configuration(format!("the URL {problem}. Write it like https://sap.example:44300"));
    let url = Url::parse(url.trim()).map_err(|_| invalid("cannot be read"))?;
    if !matches!(url.scheme(), "http" | "https") {
        Err(invalid("must start with http:// or https://"))
    } else if !url.username().is_empty() || url.password().is_some() {
        Err(invalid("must not hold a user or a password"))
    } else if !matches!(url.path().trim_end_matches('/'), "" | "/sap/bc/adt") || url.query().is_some() {
        Err(invalid("must end after the host and port"))
    } else {
        Ok(url.origin().ascii_serialization())
    }
}

fn unbuildable(error: reqwest::Error) -> Error {
    let causes = describe(error);
    let mismatch = "the key is not that of the client certificate. In a chain, the user's own certificate comes first";
    Error::Configuration(if causes.contains("KeyMismatch") { mismatch.into() } else { causes })
}

fn unreachable(error: reqwest::Error) -> Error {
    let causes = describe(error);
    // Waiting mends neither of these. Their types are private or boxed too deeply to be matched.
    if causes.contains("invalid peer certificate") {
        return Error::Configuration(format!(
            "SAP's certificate is not trusted ({causes}). Configure the CA that signed it, and use a host name that \
             the certificate lists"
        ));
    }
    let alerts = ["CertificateRequired", "BadCertificate", "CertificateExpired", "CertificateUnknown", "UnknownCA"];
    if alerts.iter().any(|alert| causes.contains(&format!("fatal alert: {alert}"))) {
        return Error::Configuration(format!(
            "SAP wants a client certificate that it trusts ({causes}). Check that one is configured, that it has not \
             expired, and that its CA is in the server's PSE in STRUST"
        ));
    }
    if causes.contains("proxy authorization required") {
        return proxy_wants_logon();
    }
    Error::Unreachable(causes)
}

fn proxy_wants_logon() -> Error {
    Error::Configuration("the proxy wants a logon. Put its user and password into its URL".into())
}

/// The whole chain of causes, without the URL, which can hold a lock handle.
pub(crate) fn describe(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
