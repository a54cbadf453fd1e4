//! ADT's answers, and its ways of refusing.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::json;

use crate::{Error, templates};

pub type Reply = Result<Response, Refusal>;

pub const ATOM: &str = "application/atom+xml;type=feed";
pub const ABAP_XML: &str = "application/vnd.sap.as+xml";
pub const HTML: &str = "text/html";
pub const PLAIN: &str = "text/plain";
pub const XML: &str = "application/xml";

pub fn body(media_type: &str, text: String) -> Response {
    ([(header::CONTENT_TYPE, format!("{media_type}; charset=utf-8"))], text).into_response()
}

pub fn rendered(media_type: &str, template: &str, data: &impl Serialize) -> Reply {
    Ok(body(media_type, templates::render(template, data)))
}

/// The HTML page with which the server answers when a request never reached ADT, or died in it.
pub fn page(status: StatusCode, title: &str, messages: &[String]) -> Response {
    let data = json!({ "title": title, "status": status.to_string(), "messages": messages });
    (status, body(HTML, templates::render("server-page.html", &data))).into_response()
}

/// An `exc:exception`.
pub struct Refusal {
    status: StatusCode,
    kind: &'static str,
    message: String,
    /// The message's class, its number and its variables.
    key: Vec<String>,
}

impl Refusal {
    pub fn new(status: StatusCode, kind: &'static str, message: impl Into<String>) -> Refusal {
        Refusal { status, kind, message: message.into(), key: Vec::new() }
    }

    pub fn with_key(self, key: &[&str]) -> Refusal {
        Refusal { key: key.iter().map(|part| part.to_string()).collect(), ..self }
    }

    pub fn not_found(what: &str) -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, "ExceptionResourceNotFound", format!("{what} does not exist"))
    }

    pub fn invalid_data() -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, "ExceptionInvalidData", "Data is invalid and could not be converted")
    }

    pub fn already_exists(name: &str) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, "ExceptionResourceAlreadyExists", format!("{name} does already exist"))
    }

    pub fn no_access(message: String) -> Refusal {
        Refusal::new(StatusCode::FORBIDDEN, "ExceptionResourceNoAccess", message)
    }

    pub fn locked_by(holder: &str, name: &str) -> Refusal {
        Refusal::no_access(format!("User {holder} is currently editing {name}")).with_key(&["EU", "510", holder, name])
    }

    pub fn not_locked(name: &str, handle: &str) -> Refusal {
        let message = format!("Resource INCLUDE {name} is not locked (invalid lock handle: {handle})");
        let key = ["SADT_RESOURCE", "026", "INCLUDE", name, handle];
        Refusal::new(StatusCode::LOCKED, "ExceptionResourceInvalidLockHandle", message).with_key(&key)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "ExceptionInternalError", error.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let key = Vec::from_iter(["ID", "NO", "V1", "V2", "V3"].into_iter().zip(&self.key));
        let data = json!({ "kind": self.kind, "message": self.message, "key": key });
        (self.status, body(XML, templates::render("exception.xml", &data))).into_response()
    }
}
