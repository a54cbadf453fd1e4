//! What a cloud system does differently: the logon through a browser, and the language version ABAP Cloud.

use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::call::{Call, header};
use super::quirks::Quirk;
use super::reply::{Refusal, Reply, body};
use crate::repository::{BASIS, Files, ObjectId};
use crate::worker::CheckMessage;

pub const HOSTS: &str = "/sap/public/bc/icf/virtualhost";
pub const TICKET: &str = "/sap/bc/adt/core/http/reentranceticket";

/// Some of the statements that ABAP Cloud does not have.
const FORBIDDEN: [&str; 7] = ["BREAK-POINT", "CALL TRANSACTION", "DESCRIBE", "MOVE", "REFRESH", "SUBMIT", "WRITE"];

/// One name of the loopback address is for programs, and the other for browsers.
pub fn hosts(headers: &HeaderMap) -> Response {
    let port = header(headers, "host").and_then(|host| host.rsplit(':').next()).unwrap_or_default();
    let urls = json!({ "API": format!("http://127.0.0.1:{port}"), "UI": format!("http://localhost:{port}") });
    body("application/json", json!({ "relatedUrls": urls }).to_string())
}

/// Sends the browser back to a loopback address, with a ticket that serves once.
pub fn ticket(call: &Call) -> Reply {
    let back = call.required("redirect-url")?;
    if !["http://localhost:", "http://127.0.0.1:"].iter().any(|loopback| back.starts_with(loopback)) {
        return Err(Refusal::invalid_data());
    }
    let (mark, ticket) = (if back.contains('?') { '&' } else { '?' }, call.system.sessions().issue_ticket(call.user));
    let location = [("location", format!("{back}{mark}reentrance-ticket={ticket}"))];
    Ok((StatusCode::TEMPORARY_REDIRECT, location).into_response())
}

/// `$TMP` keeps standard ABAP, as on a system that has both.
pub fn is_cloud(call: &Call, id: &ObjectId) -> bool {
    call.has(Quirk::AbapCloud) && call.object(id).is_ok_and(|object| !["$TMP", BASIS].contains(&&*object.package))
}

/// The syntax errors of these objects among `files`, those of their language version included.
pub async fn check(call: &Call<'_>, files: Files, ids: &[ObjectId]) -> Result<Vec<CheckMessage>, Refusal> {
    let is_bound = |file: &str| ObjectId::of_file(file).is_some_and(|id| ids.contains(&id) && is_cloud(call, &id));
    let mut findings = Vec::new();
    for (file, text) in files.iter().filter(|(file, _)| call.has(Quirk::AbapCloud) && is_bound(file)) {
        for (line, code) in (1..).zip(text.to_uppercase().lines()) {
            let opens = |words: &&&str| {
                code.trim_start().strip_prefix(**words).is_some_and(|rest| rest.starts_with([' ', '.', ':']))
            };
            findings.extend(FORBIDDEN.iter().find(opens).map(|words| {
                let message = format!("\"{words}\" is not allowed in the current ABAP language version.");
                CheckMessage { file: file.clone(), line, column: 0, message }
            }));
        }
    }
    findings.extend(call.system.check(files, ids).await?);
    Ok(findings)
}
