//! The routes: a GET shows, a POST decides.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::QueryRejection;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use percent_encoding::percent_decode;
use serde::Deserialize;

use crate::guard::{self, Hosts, NtfyOrigin};
use crate::page::{self, Notice};
use crate::{Answer, Cases, Decision, Unavailable, page_path};

/// Serves the pages of `cases` and takes their decisions.
///
/// `hosts` are the accepted values of the Host header, besides loopback names; one without a port stands for every
/// port. `ntfy_origin` is the address of the ntfy web app, the only other site whose scripts get to read an answer.
pub fn router(cases: Arc<dyn Cases>, hosts: Vec<String>, ntfy_origin: Option<String>) -> Router {
    let decision = post(decide)
        .fallback(async |headers: HeaderMap| notice(&headers, StatusCode::METHOD_NOT_ALLOWED, Notice::ONLY_BUTTONS))
        .layer(from_fn_with_state(NtfyOrigin::new(ntfy_origin.as_deref()), guard::admit_ntfy_web_app));

    Router::new()
        .route("/", get(Html(page::notice(Notice::HOME))))
        .route("/style.css", get(([(header::CONTENT_TYPE, "text/css; charset=utf-8")], page::STYLE)))
        .route("/case/{id}", get(show))
        .route("/case/{id}/{decision}", decision)
        .fallback(async |headers: HeaderMap| notice(&headers, StatusCode::NOT_FOUND, Notice::UNKNOWN_LINK))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn_with_state(Hosts::new(hosts), guard::refuse_foreign_hosts))
        .layer(axum::middleware::map_response(guard::harden))
        .with_state(cases)
}

/// A decision's body is one token.
const MAX_BODY_BYTES: usize = 1024;

#[derive(Deserialize)]
struct PageQuery {
    key: String,
}

async fn show(
    State(cases): State<Arc<dyn Cases>>,
    Path(id): Path<String>,
    query: Result<Query<PageQuery>, QueryRejection>,
    headers: HeaderMap,
) -> Response {
    let view = match query {
        Ok(query) => cases.view(&id, &query.key).await,
        Err(_) => Ok(None),
    };
    match view {
        Ok(Some(view)) => Html(page::case(&view, &jiff::ZonedDateTime::now())).into_response(),
        Ok(None) => notice(&headers, StatusCode::NOT_FOUND, Notice::UNKNOWN_LINK),
        Err(Unavailable) => notice(&headers, StatusCode::SERVICE_UNAVAILABLE, Notice::UNAVAILABLE),
    }
}

async fn decide(
    State(cases): State<Arc<dyn Cases>>,
    Path((id, decision)): Path<(String, Decision)>,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let answer = match token_in(&body) {
        Some(token) => cases.decide(&id, &token, decision).await,
        None => Ok(Answer::Unknown),
    };
    match answer {
        // The page tells the outcome either way, and reloading it sends nothing again.
        Ok(Answer::Recorded { key, .. } | Answer::Closed { key, .. }) if wants_html(&headers) => {
            Redirect::to(&page_path(&id, &key)).into_response()
        }
        Ok(Answer::Recorded { message, .. }) => (StatusCode::OK, message).into_response(),
        Ok(Answer::Closed { message, .. }) => (StatusCode::CONFLICT, message).into_response(),
        Ok(Answer::Unknown) => notice(&headers, StatusCode::NOT_FOUND, Notice::UNKNOWN_TOKEN),
        Err(Unavailable) => notice(&headers, StatusCode::SERVICE_UNAVAILABLE, Notice::UNAVAILABLE),
    }
}

/// Reads the body as a form whatever its content type, since the ntfy apps send none or one of their own choosing.
fn token_in(body: &[u8]) -> Option<String> {
    let value = body.trim_ascii().split(|&byte| byte == b'&').find_map(|field| field.strip_prefix(b"token="))?;
    let token = percent_decode(value).decode_utf8().ok()?;
    (!token.is_empty()).then(|| token.into_owned())
}

/// A page for a browser, a line of text for everyone else.
fn notice(headers: &HeaderMap, status: StatusCode, notice: Notice) -> Response {
    if wants_html(headers) {
        (status, Html(page::notice(notice))).into_response()
    } else {
        (status, format!("{}. {}", notice.title, notice.text)).into_response()
    }
}

fn wants_html(headers: &HeaderMap) -> bool {
    headers.get(header::ACCEPT).and_then(|accept| accept.to_str().ok()).is_some_and(|list| list.contains("text/html"))
}
