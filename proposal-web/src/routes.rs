//! The routes: a GET shows, a POST decides.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::header;
use axum::middleware::from_fn_with_state;
use axum::response::{Html, Response};
use axum::routing::{get, post};
use jiff::ZonedDateTime;

use crate::guard::{self, Hosts, NtfyOrigin};
use crate::page::{self, Notice};
use crate::refusals::{Refusal, Refusals};
use crate::visit::Visit;
use crate::{Action, Answer, Backend, Form, LONGEST_NOTE, inbox_path, links, page_path};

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
        .fallback(async |visit: Visit| visit.notice(Notice::ONLY_BUTTONS))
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
        .route("/refused/{name}", get(show_refusal))
        .fallback(async |visit: Visit| visit.notice(Notice::UNKNOWN_LINK))
        .with_state((cases, Arc::default()))
        .merge(others)
        .layer(DefaultBodyLimit::max(MOST_BODY_BYTES))
        .layer(from_fn_with_state(Hosts::new(hosts), guard::refuse_foreign_hosts))
        .layer(axum::middleware::map_response(guard::harden))
}

async fn show_case(State((cases, refusals)): Shared, Path(id): Path<String>, visit: Visit) -> Response {
    let (view, refusal) = (cases.view(&id, &visit.key).await, refusals.get(visit.refused, &visit.key));
    let back = match &visit.last_inbox {
        Some((pass, filter)) => cases.inbox_key(pass).await.ok().flatten().map(|key| links::list_path(&key, filter, 0)),
        None => None,
    };
    visit.show(view, |view| Html(page::case(&view, refusal.as_ref(), back, &ZonedDateTime::now())))
}

async fn show_inbox(State((cases, refusals)): Shared, visit: Visit) -> Response {
    let code = refusals.get(visit.refused, &visit.key).and_then(|refusal| refusal.code());
    visit.show(cases.inbox(&visit.key, &visit.filter, visit.page).await, |view| {
        (visit.remember_inbox(&view.pass), Html(page::inbox(&view, &visit, code, &ZonedDateTime::now())))
    })
}

async fn show_refusal(Path(name): Path<String>, visit: Visit) -> Response {
    visit.notice(Notice::REFUSALS.into_iter().find(|notice| notice.name == name).unwrap_or(Notice::UNKNOWN_LINK))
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
        return visit.refuse(Notice::LONG_NOTE);
    }
    let answer = if form.token.is_empty() { Ok(Answer::Unknown) } else { cases.act(&id, action, &form).await };
    visit.reply(
        answer,
        |key| page_path(&id, key),
        |key, reason| {
            refusals.keep(key, Refusal { action: Some(action), reason, note: form.note().map(str::to_owned) })
        },
    )
}

async fn set_paused(State((cases, refusals)): Shared, visit: Visit, body: Bytes, is_paused: bool) -> Response {
    let answer = cases.set_paused(is_paused, &read_form(&body)).await;
    visit.reply(answer, inbox_path, |key, reason| refusals.keep(key, Refusal { action: None, reason, note: None }))
}

/// Reads the body as a form whatever its content type, since the ntfy apps send none or one of their own choosing.
fn read_form(body: &[u8]) -> Form {
    let form: Form = serde_urlencoded::from_bytes(body.trim_ascii()).unwrap_or_default();
    // A browser counts a line break as one character, and sends two.
    Form { note: form.note.replace("\r\n", "\n"), ..form }
}
