//! The routes: a GET shows, a POST decides.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequestParts, Path, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use jiff::ZonedDateTime;
use serde::Deserialize;

use crate::guard::{self, Hosts, NtfyOrigin};
use crate::page::{self, Notice};
use crate::refusals::{Refusal, Refusals};
use crate::{Action, Answer, Backend, CodeRefusal, Form, LONGEST_NOTE, Unavailable, inbox_path, links, page_path};

type Shared = State<(Arc<dyn Backend>, Arc<Refusals>)>;

/// A token, a code, and the longest note with every byte percent-encoded.
const MOST_BODY_BYTES: usize = 16 * 1024;

/// Serves the pages of `cases` and takes their decisions.
///
/// `hosts` are the accepted values of the Host header, besides loopback names; one without a port stands for every
/// port. `ntfy_origin` is the address of the ntfy web app, the only other site whose scripts get to read an answer.
/// `others` are further routes to put behind the same guards.
pub fn router(cases: Arc<dyn Backend>, hosts: Vec<String>, ntfy_origin: Option<String>, others: Router) -> Router {
    let action = post(act)
        .fallback(async |visit: Visit| visit.notice(StatusCode::METHOD_NOT_ALLOWED, Notice::ONLY_BUTTONS))
        .layer(from_fn_with_state(NtfyOrigin::new(ntfy_origin.as_deref()), guard::admit_ntfy_web_app));

    Router::new()
        .route("/", get(Html(page::notice(Notice::HOME))))
        .route("/style.css", get(([(header::CONTENT_TYPE, "text/css; charset=utf-8")], page::STYLE)))
        .route("/live.js", get(([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], page::SCRIPT)))
        .route("/inbox", get(show_inbox))
        .route("/inbox/pause", post(async |cases, visit, body| set_paused(cases, visit, body, true).await))
        .route("/inbox/resume", post(async |cases, visit, body| set_paused(cases, visit, body, false).await))
        .route("/case/{id}", get(show_case))
        .route("/case/{id}/fix.patch", get(send_patch))
        .route("/case/{id}/version/{hash}", get(show_version))
        .route("/case/{id}/{action}", action)
        .fallback(async |visit: Visit| visit.notice(StatusCode::NOT_FOUND, Notice::UNKNOWN_LINK))
        .with_state((cases, Arc::default()))
        .merge(others)
        .layer(DefaultBodyLimit::max(MOST_BODY_BYTES))
        .layer(from_fn_with_state(Hosts::new(hosts), guard::refuse_foreign_hosts))
        .layer(axum::middleware::map_response(guard::harden))
}

async fn show_case(State((cases, refusals)): Shared, Path(id): Path<String>, visit: Visit) -> Response {
    let (view, refusal) = (cases.view(&id, &visit.key).await, refusals.get(visit.refused, &visit.key));
    visit.show(view, |view| Html(page::case(&view, refusal.as_ref(), &ZonedDateTime::now())))
}

async fn show_inbox(State((cases, refusals)): Shared, visit: Visit) -> Response {
    let (inbox, refusal) = (cases.inbox(&visit.key, visit.page).await, refusals.get(visit.refused, &visit.key));
    let code = refusal.and_then(|refusal| refusal.code);
    visit.show(inbox, |view| Html(page::inbox(&view, &visit.key, visit.page, code, &ZonedDateTime::now())))
}

async fn show_version(State((cases, _)): Shared, Path((id, hash)): Path<(String, String)>, visit: Visit) -> Response {
    let version = cases.version(&id, &visit.key, &hash).await;
    visit.show(version, |version| Html(page::version(&version, &hash, &page_path(&id, &visit.key))))
}

async fn send_patch(State((cases, _)): Shared, Path(id): Path<String>, visit: Visit) -> Response {
    let name = format!("attachment; filename=\"dump-{}.patch\"", links::encode(&id));
    visit.show(cases.patch(&id, &visit.key).await, |patch| ([(header::CONTENT_DISPOSITION, name)], patch))
}

async fn act(
    State((cases, refusals)): Shared,
    Path((id, action)): Path<(String, Action)>,
    visit: Visit,
    body: Bytes,
) -> Response {
    let form = read_form(&body);
    if form.note.chars().count() > LONGEST_NOTE {
        return visit.notice(StatusCode::PAYLOAD_TOO_LARGE, Notice::LONG_NOTE);
    }
    let answer = if form.token.is_empty() { Ok(Answer::Unknown) } else { cases.act(&id, action, &form).await };
    visit.reply(
        answer,
        |key| page_path(&id, key),
        |key, code| refusals.keep(key, Refusal { action: Some(action), code, note: form.note }),
    )
}

async fn set_paused(State((cases, refusals)): Shared, visit: Visit, body: Bytes, is_paused: bool) -> Response {
    let answer = cases.set_paused(is_paused, &read_form(&body)).await;
    visit.reply(answer, inbox_path, |key, code| refusals.keep(key, Refusal { action: None, code, note: String::new() }))
}

/// Reads the body as a form whatever its content type, since the ntfy apps send none or one of their own choosing.
fn read_form(body: &[u8]) -> Form {
    let form: Form = serde_urlencoded::from_bytes(body.trim_ascii()).unwrap_or_default();
    // A browser counts a line break as one character, and sends two.
    Form { note: form.note.replace("\r\n", "\n"), ..form }
}

fn status_of(refusal: CodeRefusal) -> StatusCode {
    if matches!(refusal, CodeRefusal::Locked { .. }) { StatusCode::TOO_MANY_REQUESTS } else { StatusCode::FORBIDDEN }
}

/// What a request's address and headers say. A query that cannot be read has no key, and so opens nothing.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Visit {
    key: String,
    page: u16,
    /// The number of a refusal to show.
    refused: u64,
    #[serde(skip)]
    wants_html: bool,
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        let accepted = request.headers.get(header::ACCEPT).and_then(|accept| accept.to_str().ok());
        let query = serde_urlencoded::from_str(request.uri.query().unwrap_or_default()).unwrap_or_default();
        Ok(Self { wants_html: accepted.is_some_and(|list| list.contains("text/html")), ..query })
    }
}

impl Visit {
    fn show<T, R: IntoResponse>(&self, found: Result<Option<T>, Unavailable>, render: impl FnOnce(T) -> R) -> Response {
        match found {
            Ok(Some(found)) => render(found).into_response(),
            Ok(None) => self.notice(StatusCode::NOT_FOUND, Notice::UNKNOWN_LINK),
            Err(Unavailable) => self.notice(StatusCode::SERVICE_UNAVAILABLE, Notice::UNAVAILABLE),
        }
    }

    /// A browser is sent back to its page, which tells the outcome. `keep` numbers a refusal for that.
    fn reply(
        &self,
        answer: Result<Answer, Unavailable>,
        path: impl Fn(&str) -> String,
        keep: impl FnOnce(&str, Option<CodeRefusal>) -> u64,
    ) -> Response {
        let refused =
            |key: &str, code| Redirect::to(&format!("{}&refused={}", path(key), keep(key, code))).into_response();
        match answer {
            Ok(Answer::Recorded { key, .. }) if self.wants_html => Redirect::to(&path(&key)).into_response(),
            Ok(Answer::Closed { key, .. }) if self.wants_html => refused(&key, None),
            Ok(Answer::Refused { key, refusal }) if self.wants_html => refused(&key, Some(refusal)),
            Ok(Answer::Recorded { message, .. }) => (StatusCode::OK, message).into_response(),
            Ok(Answer::Closed { message, .. }) => (StatusCode::CONFLICT, message).into_response(),
            Ok(Answer::Refused { refusal, .. }) => {
                (status_of(refusal), page::words_for(refusal, &ZonedDateTime::now())).into_response()
            }
            Ok(Answer::Unknown) => self.notice(StatusCode::NOT_FOUND, Notice::UNKNOWN_TOKEN),
            Err(Unavailable) => self.notice(StatusCode::SERVICE_UNAVAILABLE, Notice::UNAVAILABLE),
        }
    }

    /// A page for a browser, a line of text for everyone else.
    fn notice(&self, status: StatusCode, notice: Notice) -> Response {
        if self.wants_html {
            (status, Html(page::notice(notice))).into_response()
        } else {
            (status, format!("{}. {}", notice.title, notice.text)).into_response()
        }
    }
}
