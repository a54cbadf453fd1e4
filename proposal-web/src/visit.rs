//! What a request's address and headers say, and the answers that depend on who is asking.

use std::collections::HashMap;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{AppendHeaders, Html, IntoResponse, Redirect, Response};
use jiff::ZonedDateTime;

use crate::page::{self, Notice};
use crate::refusals::Reason;
use crate::{Answer, CodeRefusal, Filter, Unavailable};

const PASS: &str = "inbox_pass";
const FILTER: &str = "inbox_filter";

pub struct Visit {
    pub key: String,
    pub filter: Filter,
    pub page: u16,
    /// The number of a refusal to show.
    pub refused: u64,
    /// The pass and the filter of the inbox that this browser has had open.
    pub last_inbox: Option<(String, Filter)>,
    wants_html: bool,
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        let text_of = |name| request.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let cookies: HashMap<&str, &str> =
            text_of(header::COOKIE).split(';').filter_map(|cookie| cookie.trim().split_once('=')).collect();
        let last_filter = || Filter::of_query(cookies.get(FILTER).unwrap_or(&""));
        let query = request.uri.query().unwrap_or_default();
        let mut fields: HashMap<String, String> = serde_urlencoded::from_str(query).unwrap_or_default();
        let mut field = |name| fields.remove(name).unwrap_or_default();
        Ok(Self {
            key: field("key"),
            filter: Filter::of_query(query),
            page: field("page").parse().unwrap_or_default(),
            refused: field("refused").parse().unwrap_or_default(),
            last_inbox: cookies.get(PASS).map(|pass| (pass.to_string(), last_filter())),
            wants_html: text_of(header::ACCEPT).contains("text/html"),
        })
    }
}

impl Visit {
    pub fn show<T, R: IntoResponse>(
        &self,
        found: Result<Option<T>, Unavailable>,
        render: impl FnOnce(T) -> R,
    ) -> Response {
        match found {
            Ok(Some(found)) => render(found).into_response(),
            Ok(None) => self.notice(Notice::UNKNOWN_LINK),
            Err(Unavailable) => self.notice(Notice::UNAVAILABLE),
        }
    }

    /// Lets the pages of cases lead back to this list. A browser also sends a cookie to the host's other ports, so
    /// none holds a key.
    pub fn remember_inbox(&self, pass: &str) -> AppendHeaders<[(HeaderName, String); 2]> {
        let cookie = |name, value: &str, hours: u32| {
            let seconds = hours * 3600;
            (header::SET_COOKIE, format!("{name}={value}; Path=/case; Max-Age={seconds}; HttpOnly; SameSite=Lax"))
        };
        AppendHeaders([cookie(PASS, pass, 90 * 24), cookie(FILTER, &self.filter.query(), 1)])
    }

    /// A browser is sent back to its page, which tells the outcome. `keep` numbers a refusal for that.
    pub fn reply(
        &self,
        answer: Result<Answer, Unavailable>,
        path: impl Fn(&str) -> String,
        keep: impl FnOnce(&str, Reason) -> u64,
    ) -> Response {
        let refused = |key: &str, reason| {
            // The complaint about a code stands at its field, which may be far down.
            let anchor = if matches!(reason, Reason::Code(_)) { "#refused" } else { "" };
            Redirect::to(&format!("{}&refused={}{anchor}", path(key), keep(key, reason))).into_response()
        };
        match answer {
            Ok(Answer::Recorded { key, .. }) if self.wants_html => Redirect::to(&path(&key)).into_response(),
            Ok(Answer::Closed { key, .. }) if self.wants_html => refused(&key, Reason::OldButton),
            Ok(Answer::Blocked { key, message }) if self.wants_html => refused(&key, Reason::Blocked(message)),
            Ok(Answer::Refused { key, refusal }) if self.wants_html => refused(&key, Reason::Code(refusal)),
            Ok(Answer::Recorded { message, .. }) => (StatusCode::OK, message).into_response(),
            Ok(Answer::Closed { message, .. } | Answer::Blocked { message, .. }) => {
                (StatusCode::CONFLICT, message).into_response()
            }
            Ok(Answer::Refused { refusal, .. }) => {
                (status_of(refusal), page::words_for(refusal, &ZonedDateTime::now())).into_response()
            }
            Ok(Answer::Unknown) => self.refuse(Notice::UNKNOWN_TOKEN),
            Err(Unavailable) => self.refuse(Notice::UNAVAILABLE),
        }
    }

    /// Answers a POST that has no page to go back to. A reload of the notice must not send the form again.
    pub fn refuse(&self, notice: Notice) -> Response {
        match self.wants_html {
            true => Redirect::to(&format!("/refused/{}", notice.name)).into_response(),
            false => self.notice(notice),
        }
    }

    /// A page for a browser, a line of text for everyone else.
    pub fn notice(&self, notice: Notice) -> Response {
        if self.wants_html {
            (notice.status, Html(page::notice(notice))).into_response()
        } else {
            (notice.status, format!("{}. {}", notice.title, notice.text)).into_response()
        }
    }
}

fn status_of(refusal: CodeRefusal) -> StatusCode {
    if matches!(refusal, CodeRefusal::Locked { .. }) { StatusCode::TOO_MANY_REQUESTS } else { StatusCode::FORBIDDEN }
}
