//! A request as the calls describe it, before the logon and the cookies are added.

use std::time::Duration;

use reqwest::Method;

use crate::uri::{ROOT, encode};

const SLOW_FACTOR: u32 = 10;
const LOGOFF_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct Request {
    pub(super) method: Method,
    /// Already percent-encoded.
    pub(super) path: String,
    query: Vec<(&'static str, String)>,
    pub(super) headers: Vec<(&'static str, String)>,
    pub(super) accept: &'static str,
    pub(super) content_type: Option<&'static str>,
    pub(super) body: String,
    /// Known to lock, write and run nothing. A POST has to say so, which keeps new calls out of read-only systems.
    pub(super) only_reads: bool,
    is_slow: bool,
    pub(super) purpose: RequestKind,
}

/// The requests whose replies follow rules of their own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RequestKind {
    Ordinary,
    Token,
    Lock,
    Logoff,
    Rfc,
}

impl Request {
    pub fn get(path: impl Into<String>) -> Self {
        Self::new(Method::GET, path.into())
    }

    pub fn post(path: impl Into<String>) -> Self {
        Self::new(Method::POST, path.into())
    }

    /// A POST that only asks a question.
    pub fn inquiry(path: impl Into<String>) -> Self {
        Self { only_reads: true, ..Self::post(path) }
    }

    pub fn put(path: impl Into<String>) -> Self {
        Self::new(Method::PUT, path.into())
    }

    pub fn lock(object_path: String) -> Self {
        let request = Self::post(object_path)
            .query("_action", "LOCK")
            .query("accessMode", "MODIFY")
            .accept("application/*,application/vnd.sap.as+xml;charset=UTF-8;dataname=com.sap.adt.lock.result");
        Self { purpose: RequestKind::Lock, ..request }
    }

    /// A call of a function module that only reads.
    pub fn rfc(envelope: String) -> Self {
        let request = Self::inquiry("/sap/bc/soap/rfc").accept("text/xml").body("text/xml; charset=utf-8", envelope);
        Self { purpose: RequestKind::Rfc, ..request }
    }

    /// A GET, since some systems answer HEAD with 403.
    pub(super) fn token() -> Self {
        Self { purpose: RequestKind::Token, ..Self::get(format!("{ROOT}/compatibility/graph")).accept("*/*") }
    }

    /// Any stateless request ends the context of its cookies. This resource exists in every release.
    pub(super) fn end_of_context() -> Self {
        Self { purpose: RequestKind::Logoff, ..Self::token() }
    }

    pub(super) fn logoff() -> Self {
        let request = Self::get("/sap/public/bc/icf/logoff").accept("*/*");
        Self { purpose: RequestKind::Logoff, ..request }
    }

    fn new(method: Method, path: String) -> Self {
        Self {
            only_reads: method == Method::GET,
            method,
            path,
            query: Vec::new(),
            headers: Vec::new(),
            accept: "application/*",
            content_type: None,
            body: String::new(),
            is_slow: false,
            purpose: RequestKind::Ordinary,
        }
    }

    /// The value is plain text. It is encoded once, when the request is sent.
    pub fn query(mut self, name: &'static str, value: impl ToString) -> Self {
        self.query.push((name, value.to_string()));
        self
    }

    pub fn query_if_some(self, name: &'static str, value: Option<impl ToString>) -> Self {
        match value {
            Some(value) => self.query(name, value),
            None => self,
        }
    }

    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn accept(self, accept: &'static str) -> Self {
        Self { accept, ..self }
    }

    pub fn body(self, content_type: &'static str, body: impl Into<String>) -> Self {
        Self { content_type: Some(content_type), body: body.into(), ..self }
    }

    /// Allows minutes, for requests that compile or run ABAP.
    pub fn slow(self) -> Self {
        Self { is_slow: true, ..self }
    }

    pub(super) fn timeout(&self, ordinary: Duration) -> Duration {
        match self.purpose {
            RequestKind::Logoff => ordinary.min(LOGOFF_TIMEOUT),
            _ if self.is_slow => ordinary.saturating_mul(SLOW_FACTOR),
            _ => ordinary,
        }
    }

    pub(super) fn parameters(&self) -> impl Iterator<Item = &'static str> {
        self.query.iter().map(|(name, _)| *name)
    }

    /// The path and the query, with these parameters last.
    pub(super) fn target(&self, common: &[(&str, &str)]) -> String {
        let own = self.query.iter().map(|(name, value)| (*name, value.as_str()));
        let pairs: Vec<String> =
            own.chain(common.iter().copied()).map(|(name, value)| format!("{name}={}", encode(value))).collect();
        // A link that SAP gave us can have a query already.
        let separator = if self.path.contains('?') { '&' } else { '?' };
        format!("{}{separator}{}", self.path, pairs.join("&"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_requests_get_a_multiple_of_the_timeout_and_a_logoff_never_more_than_its_own() {
        let requests = [Request::get("/"), Request::post("/").slow(), Request::logoff()];
        let seconds = |ordinary| requests.each_ref().map(|each| each.timeout(Duration::from_secs(ordinary)).as_secs());
        assert_eq!([seconds(3), seconds(60)], [[3, 30, 3], [60, 600, 10]]);
    }
}
