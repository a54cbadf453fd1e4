//! The cookies and the token of one SAP session.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use reqwest::header::{HeaderMap, HeaderValue, SET_COOKIE};
use serde::{Deserialize, Serialize};

use super::TOKEN_HEADER;

const CONTEXT: &str = "sap-contextid";

pub(crate) struct Jar {
    session_type: &'static str,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    cookies: Cookies,
    token: Option<HeaderValue>,
}

/// One value per name, the newest. A browser's jar keeps one per path, and SAP answers two cookies of one name by
/// rejecting the token.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cookies(BTreeMap<String, String>);

impl Jar {
    pub fn stateless() -> Self {
        Self::resume(Cookies::default())
    }

    /// Every request with this jar is marked stateful. Release 7.55 loses the lock if even one is not.
    pub fn stateful() -> Self {
        Self { session_type: "stateful", contents: Mutex::default() }
    }

    /// A stateless jar for a session that exists already.
    pub(super) fn resume(cookies: Cookies) -> Self {
        Self { session_type: "stateless", contents: Mutex::new(Contents { cookies, token: None }) }
    }

    pub fn cookies(&self) -> Cookies {
        self.contents().cookies.clone()
    }

    pub fn take_cookies(&self) -> Cookies {
        std::mem::take(&mut self.contents().cookies)
    }

    /// Whether SAP has named a stateful context for these cookies. It names `0` to say that there is none.
    pub fn has_context(&self) -> bool {
        self.contents().cookies.0.get(CONTEXT).is_some_and(|id| id != "0")
    }

    pub fn has_security_session(&self) -> bool {
        self.contents().cookies.0.keys().any(|name| name.starts_with("SAP_SESSIONID_"))
    }

    /// Goes on in the security session of these cookies.
    pub(super) fn join(&self, session: Cookies) {
        self.contents().cookies.0.extend(session.0);
    }

    pub(super) fn session_type(&self) -> &'static str {
        self.session_type
    }

    pub fn token(&self) -> Option<HeaderValue> {
        self.contents().token.clone()
    }

    /// Takes the cookies and the token from a reply.
    pub(super) fn keep(&self, headers: &HeaderMap) {
        let mut contents = self.contents();
        for cookie in headers.get_all(SET_COOKIE).iter().filter_map(|value| value.to_str().ok()) {
            contents.cookies.set(cookie);
        }
        if let Some(token) = headers.get(TOKEN_HEADER)
            && !token.as_bytes().eq_ignore_ascii_case(b"required")
        {
            contents.token = Some(token.clone());
        }
    }

    pub(super) fn forget_token(&self) {
        self.contents().token = None;
    }

    pub(super) fn forget_cookies(&self) {
        self.contents().cookies = Cookies::default();
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Cookies {
    pub fn without_context(mut self) -> Self {
        self.0.remove(CONTEXT);
        self
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn header(&self) -> Option<String> {
        let pairs: Vec<String> = self.0.iter().map(|(name, value)| format!("{name}={value}")).collect();
        (!pairs.is_empty()).then(|| pairs.join("; "))
    }

    fn set(&mut self, set_cookie: &str) {
        let mut parts = set_cookie.split(';').map(str::trim);
        let Some((name, value)) = parts.next().and_then(|pair| pair.split_once('=')) else { return };
        if value.is_empty() || parts.any(withdraws) {
            self.0.remove(name);
        } else {
            self.0.insert(name.to_owned(), value.to_owned());
        }
    }
}

/// Servers withdraw a cookie by giving it no lifetime or a date in the last century.
fn withdraws(attribute: &str) -> bool {
    match attribute.to_ascii_lowercase().split_once('=') {
        Some(("max-age", seconds)) => seconds.parse().is_ok_and(|seconds: i64| seconds <= 0),
        Some(("expires", date)) => date.split([' ', '-']).any(|word| word.len() == 4 && word.starts_with("19")),
        _ => false,
    }
}
