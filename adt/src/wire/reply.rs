//! What a reply means. Texts are translated, so this goes by status, headers, exception type and message key.

use reqwest::StatusCode;
use reqwest::header::{CONTENT_TYPE, HeaderMap};

use super::{Request, RequestKind, TOKEN_HEADER, proxy_wants_logon};
use crate::Error;
use crate::xml::{self, Element};

pub(crate) struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: String,
}

/// ADT's own error document.
struct Exception {
    kind: Option<String>,
    message: String,
    /// Message `EU 510`: somebody is editing the object.
    is_lock_conflict: bool,
    first_parameter: Option<String>,
}

impl Reply {
    pub async fn receive(response: reqwest::Response) -> reqwest::Result<Self> {
        let (status, headers) = (response.status(), response.headers().clone());
        Ok(Self { status, headers, body: response.text().await? })
    }

    /// Stands for a 401 that was about the session's cookies, and not about the logon.
    pub fn of_expired_session() -> Self {
        Self { status: StatusCode::BAD_REQUEST, headers: HeaderMap::new(), body: "Session timed out".into() }
    }

    pub fn is_stale_token(&self) -> bool {
        self.status == StatusCode::FORBIDDEN && self.header(TOKEN_HEADER).eq_ignore_ascii_case("required")
    }

    pub fn is_dead_context(&self) -> bool {
        self.status == StatusCode::BAD_REQUEST
            && (self.header("x-sap-icm-err-id") == "ICMENOSESSION"
                || (self.body.to_ascii_lowercase().contains("session timed out") && self.exception().is_none()))
    }

    /// A failed logon is 401, or 200 with a logon form where data was due.
    pub fn refuses_logon(&self, request: &Request) -> bool {
        match self.status {
            StatusCode::UNAUTHORIZED => !self.is_old_lock_conflict(request),
            status => status.is_success() && self.is_web_page() && self.is_logon_form(),
        }
    }

    /// Gateways answer without looking at the password.
    pub fn proves_logon(&self) -> bool {
        (self.status.is_success() && !self.is_web_page()) || self.exception().is_some() || self.is_soap_fault()
    }

    /// The reply itself, if it is SAP's answer to a request that succeeded. A SOAP fault is the caller's to read.
    pub fn checked(self, request: &Request) -> Result<Self, Error> {
        let is_fault = request.purpose == RequestKind::Rfc && self.is_soap_fault();
        if is_fault || (self.status.is_success() && !self.is_web_page()) { Ok(self) } else { Err(self.error(request)) }
    }

    fn error(&self, request: &Request) -> Error {
        let (status, path) = (self.status.as_u16(), &request.path);
        let service = if request.purpose == RequestKind::Rfc { "this service" } else { "ADT" };
        if self.is_old_lock_conflict(request) {
            return Error::Locked { holder: None };
        }
        if let (500, Some(short_text)) = (status, self.page_message()) {
            return Error::Dumped { short_text };
        }
        match (status, self.exception()) {
            (407, _) => proxy_wants_logon(),
            (408 | 429 | 502..=504, _) => Error::Unreachable(format!("HTTP {}", self.status)),
            (200..300 | 500, None) if self.is_web_page() => Error::Unreachable(format!(
                "a web page came with HTTP {status} in place of SAP's reply, as from a proxy during maintenance"
            )),
            (400, _) if self.is_dead_context() => Error::Unreachable("a new session ended at once".into()),
            (423, _) => Error::LockLost,
            (_, Some(exception)) if exception.is_lock_conflict => Error::Locked { holder: exception.first_parameter },
            // Taking this page for a missing object would make a switched-off service look like an empty system.
            (403 | 404, None) if self.is_web_page() => Error::Refused {
                status,
                kind: None,
                message: format!("a web page came back for {path}. Check in transaction SICF that {service} is active"),
            },
            (404, _) => Error::NotFound(path.clone()),
            (_, Some(Exception { kind, message, .. })) => Error::Refused { status, kind, message },
            (403, None) if self.is_stale_token() => Error::Refused {
                status,
                kind: None,
                message: "a new CSRF token was rejected. Check that SAP's cookies reach this host".into(),
            },
            (403, None) => Error::Refused { status, kind: None, message: format!("no access to {path}") },
            (300..400, None) => Error::Unexpected(format!(
                "{path} redirects (HTTP {status}). Configure the final address, with no single sign-on in front"
            )),
            (_, None) => Error::Unexpected(format!("HTTP {} for {path}", self.status)),
        }
    }

    fn is_soap_fault(&self) -> bool {
        self.status == StatusCode::INTERNAL_SERVER_ERROR && xml::parse(&self.body, &["Envelope"]).is_ok()
    }

    /// Release 7.50 reports a foreign lock with the page and the status of a failed logon.
    fn is_old_lock_conflict(&self, request: &Request) -> bool {
        request.purpose == RequestKind::Lock
            && matches!(self.status.as_u16(), 400 | 401 | 403)
            && self.is_web_page()
            && self.body.contains("Logon Error Message")
    }

    /// SAP's own form, or its hand-over to single sign-on. A form that a customer has restyled still asks for a password.
    fn is_logon_form(&self) -> bool {
        let page = self.body.to_ascii_lowercase().replace(['"', '\''], "");
        let marks = ["sap-system-login", "sap-password", "type=password", "name=samlrequest", "<title>logon failed"];
        marks.iter().any(|mark| page.contains(mark))
    }

    /// The content type alone does not tell: SAP labels empty replies as HTML, and a program can print HTML as text.
    pub fn is_web_page(&self) -> bool {
        let start: String = self.body.trim_start().chars().take(512).collect::<String>().to_ascii_lowercase();
        let content_type = self.header(CONTENT_TYPE.as_str());
        start.starts_with('<')
            && !content_type.starts_with("text/plain")
            && (content_type.starts_with("text/html") || start.contains("<html") || start.contains("<!doctype html"))
    }

    /// The message on the error page of a request that dumped.
    fn page_message(&self) -> Option<String> {
        let (_, rest) = self.body.split_once(r#"id="msgText""#)?;
        let (text, _) = rest.split_once('>')?.1.split_once('<')?;
        Some(html_escape::decode_html_entities(text.trim()).into_owned())
    }

    fn exception(&self) -> Option<Exception> {
        let document = xml::parse(&self.body, &["exception"]).ok()?;
        let root = document.root_element();
        let property = |key| root.all("entry").find(|entry| entry.attr("key") == Some(key))?.content();
        Some(Exception {
            kind: root.child("type").and_then(|kind| kind.attr("id")).map(str::to_owned),
            message: root.child_text("message").unwrap_or("no reason given").to_owned(),
            is_lock_conflict: property("T100KEY-ID") == Some("EU") && property("T100KEY-NO") == Some("510"),
            first_parameter: property("T100KEY-V1").map(str::to_owned),
        })
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }
}
