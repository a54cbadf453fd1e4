//! The ABAP Test Cockpit in its three steps: a worklist is opened, a run fills it, and then it is read.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::json;

use super::call::{Call, referenced_objects};
use super::quirks::Quirk;
use super::reading::reference;
use super::reply::{PLAIN, Refusal, Reply, XML, body, rendered};
use crate::repository::{ADT, source_uri};
use crate::sessions::random_id;
use crate::worker::{AtcFinding, Request};

const WORKLIST: &str = "application/atc.worklist.v1+xml";
const STATUS: &str = "application/vnd.sap.atc.run.v1+xml";
/// A run's id is this and that of its worklist.
const RUN: &str = "FF";

pub async fn open_worklist(call: &Call<'_>) -> Reply {
    call.accepting(&[PLAIN])?;
    let id = random_id();
    call.system.worklists.lock().await.insert(id.clone(), Vec::new());
    Ok(body(PLAIN, id))
}

/// Checks the active sources. As in SAP, a run for a worklist that was never opened finds nothing.
pub async fn run(call: &Call<'_>) -> Reply {
    let worklist = call.required("worklistId")?;
    let mut ids = referenced_objects(&call.document("run")?);
    let is_failure = call.has(Quirk::AtcNotSetUp);
    ids.retain(|_| !is_failure);
    let mut checked = Vec::new();
    for id in ids {
        let Ok(object) = call.object(&id) else { continue };
        let files = call.system.repository().active_files();
        let findings: Vec<AtcFinding> = call.system.worker.ask(files, Request::Atc { name: &id.entry().name }).await?;
        let findings = findings.into_iter().map(|AtcFinding { place, rule, title, priority }| {
            let location = format!("{}#start={},0", source_uri(&place.file).unwrap_or_default(), place.line);
            json!({ "location": location, "rule": rule, "title": title, "priority": priority, "text": place.message })
        });
        let findings = Vec::from_iter(findings);
        checked.push(json!({ "object": reference(&id, &object), "entry": id.entry(), "findings": findings }));
    }
    let mut worklists = call.system.worklists.lock().await;
    if call.parameter("clientWait") == Some("false") {
        let run = format!("{RUN}{worklist}");
        worklists.insert(run.clone(), checked);
        return Ok((StatusCode::CREATED, [("location", format!("{ADT}/atc/runs/{run}"))]).into_response());
    }
    if let Some(objects) = worklists.get_mut(worklist) {
        *objects = checked;
    }
    rendered(XML, "atc-run.xml", &json!({ "id": worklist, "failure": is_failure }))
}

/// A run that nobody waits for gets on when it is asked about: first its worklist has the objects, then their findings.
pub async fn status(call: &Call<'_>, run: &str) -> Reply {
    call.accepting(&[STATUS])?;
    let mut worklists = call.system.worklists.lock().await;
    let mut checked = worklists.get(run).cloned().ok_or_else(|| Refusal::not_found(&format!("Run {run}")))?;
    let mut is_running = false;
    if let Some(objects) = run.strip_prefix(RUN).and_then(|worklist| worklists.get_mut(worklist)) {
        is_running = objects.len() < checked.len();
        checked.iter_mut().filter(|_| is_running).for_each(|object| object["findings"] = json!([]));
        *objects = checked;
    }
    rendered(STATUS, "atc-status.xml", &json!({ "status": if is_running { "Running" } else { "Completed" } }))
}

pub async fn worklist(call: &Call<'_>, id: &str) -> Reply {
    call.accepting(&[WORKLIST])?;
    let objects = call.system.worklists.lock().await.get(id).cloned().unwrap_or_default();
    rendered(
        WORKLIST,
        "atc-worklist.xml",
        &json!({ "id": id, "objects": objects, "failure": call.has(Quirk::AtcNotSetUp) }),
    )
}
