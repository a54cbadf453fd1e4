//! What every request passes first: logon, the stateful context and the CSRF token.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use axum::Extension;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{AppendHeaders, IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};

use super::call::{Call, header};
use super::quirks::Quirk;
use super::reply::page;
use super::{cloud, rfc};
use crate::server::ServedTo;
use crate::sessions::Logon;
use crate::system::System;
use crate::{CLIENT, Release, WATCHER};

const CONTEXT_COOKIE: &str = "sap-contextid";
/// What SAP sets the context cookie to when the context has ended.
const NO_CONTEXT: &str = "0";
const TOKEN: &str = "x-csrf-token";
pub const LOGOFF: &str = "/sap/public/bc/icf/logoff";

pub async fn admit(
    State(system): State<Arc<System>>,
    method: Method,
    uri: Uri,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
    body: String,
) -> Response {
    let has = |quirk| system.options.quirks.contains(&quirk);
    let is_active = match uri.path() {
        LOGOFF => !has(Quirk::NoLogoff),
        rfc::PATH => has(Quirk::NoAdt),
        cloud::HOSTS => has(Quirk::BrowserLogon),
        _ => !has(Quirk::NoAdt),
    };
    if !is_active {
        return page(StatusCode::FORBIDDEN, "Service cannot be reached", &[]);
    }
    if uri.path() == cloud::HOSTS {
        return cloud::hosts(&headers);
    }
    let client = query.get("sap-client").map(String::as_str).or(header(&headers, "sap-client")).unwrap_or(CLIENT);
    let logon = if client == CLIENT { log_on(&system, uri.path(), &headers) } else { None };
    let Some(logon) = logon else {
        // Logging off from a session that is gone is no failed logon.
        if uri.path() == LOGOFF && !headers.contains_key("authorization") {
            return page(StatusCode::OK, "Logged off", &[]);
        }
        let challenge = [(
            "www-authenticate",
            format!("Basic realm=\"SAP NetWeaver Application Server [{}/{CLIENT}]\"", system.options.name),
        )];
        return (challenge, page(StatusCode::UNAUTHORIZED, "Logon failed", &[])).into_response();
    };
    let served = Extension(ServedTo(logon.user));
    if uri.path() == LOGOFF {
        system.sessions().log_off(&logon);
        return (served, page(StatusCode::OK, "Logged off", &[])).into_response();
    }

    let mut added = Vec::new();
    if cookie(&headers, &session_cookie(&system)) != Some(&logon.id) {
        added.push(("set-cookie", format!("{}={}; path=/; HttpOnly", session_cookie(&system), logon.id)));
    }
    let Ok(context) = enter_context(&system, &logon, &headers, &mut added) else {
        let dead = [("x-sap-icm-err-id", "ICMENOSESSION")];
        return (StatusCode::BAD_REQUEST, served, dead, "400 Session timed out - please log on again").into_response();
    };
    let token = header(&headers, TOKEN).unwrap_or_default();
    let is_rfc = uri.path() == rfc::PATH;
    let response = if is_rfc || matches!(method, Method::GET | Method::HEAD) || token == logon.token {
        if token.eq_ignore_ascii_case("fetch") {
            added.push((TOKEN, logon.token.clone()));
        }
        let (user, context) = (logon.user, context.as_deref());
        let call = Call {
            system: &system,
            user,
            logon: &logon.id,
            context,
            method: &method,
            uri: &uri,
            query: &query,
            headers: &headers,
            body: &body,
        };
        if is_rfc { rfc::serve(&call) } else { super::route(&call).await }.into_response()
    } else {
        (StatusCode::FORBIDDEN, [(TOKEN, "Required")], "CSRF token validation failed").into_response()
    };
    (served, AppendHeaders(added), response).into_response()
}

fn log_on(system: &System, path: &str, headers: &HeaderMap) -> Option<Logon> {
    if let Some(ticket) = header(headers, "mysapsso2") {
        let wants_session = header(headers, "x-sap-security-session") == Some("create");
        return system.sessions().redeem(ticket, Instant::now()).filter(|_| wants_session);
    }
    let decoded = match header(headers, "authorization") {
        Some(value) => Some(String::from_utf8(BASE64_STANDARD.decode(value.strip_prefix("Basic ")?).ok()?).ok()?),
        None => None,
    };
    let credentials = decoded.as_deref().map(|text| text.split_once(':').unwrap_or((text, "")));
    // The password that the ticket's page asks for stands for the identity provider.
    let needs_browser = system.options.quirks.contains(&Quirk::BrowserLogon) && path != cloud::TICKET;
    if needs_browser && credentials.is_some_and(|(user, _)| user.eq_ignore_ascii_case(WATCHER.user)) {
        return None;
    }
    let session = cookie(headers, &session_cookie(system));
    if session.is_some() && system.options.quirks.contains(&Quirk::ExpiredIs401) {
        system.sessions().log_on(None, session, Instant::now())?;
    }
    system.sessions().log_on(credentials, session, Instant::now())
}

fn session_cookie(system: &System) -> String {
    format!("SAP_SESSIONID_{}_{CLIENT}", system.options.name)
}

struct ContextIsGone;

/// Only a request marked `stateful` runs in the context. One marked `stateless` ends it, and its locks with it.
fn enter_context(
    system: &System,
    logon: &Logon,
    headers: &HeaderMap,
    added: &mut Vec<(&str, String)>,
) -> Result<Option<String>, ContextIsGone> {
    if system.options.release < Release::V758 && !system.options.quirks.contains(&Quirk::KeepsLocks) {
        return Ok(None);
    }
    let (mut sessions, now) = (system.sessions(), Instant::now());
    let mut set_cookie = |id: &str| added.push(("set-cookie", format!("{CONTEXT_COOKIE}={id}; path=/sap/bc/adt")));
    let named = cookie(headers, CONTEXT_COOKIE).filter(|id| *id != NO_CONTEXT);
    let alive = named.is_some_and(|id| sessions.resume_context(id, logon, now));
    match (header(headers, "x-sap-adt-sessiontype"), named) {
        (Some("stateless"), Some(id)) => {
            if alive {
                sessions.end_context(id);
            }
            set_cookie(NO_CONTEXT);
            Ok(None)
        }
        (_, Some(_)) if !alive => Err(ContextIsGone),
        (Some("stateful"), Some(id)) => Ok(Some(id.to_owned())),
        (Some("stateful"), None) => {
            let id = sessions.open_context(logon, now);
            set_cookie(&id);
            Ok(Some(id))
        }
        _ => Ok(None),
    }
}

fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let pairs =
        headers.get_all("cookie").iter().filter_map(|value| value.to_str().ok()).flat_map(|line| line.split(';'));
    pairs.filter_map(|pair| pair.trim().split_once('=')).find(|(key, _)| *key == name).map(|(_, value)| value)
}
