//! The ABAP Test Cockpit in its three steps: a worklist is opened, a run fills it, and then it is read.

use serde_json::json;

use super::call::{Call, referenced_objects};
use super::reading::reference;
use super::reply::{PLAIN, Reply, XML, body, rendered};
use crate::repository::source_uri;
use crate::sessions::random_id;
use crate::worker::{AtcFinding, Request};

const WORKLIST: &str = "application/atc.worklist.v1+xml";

pub async fn open_worklist(call: &Call<'_>) -> Reply {
    call.accepting(&[PLAIN])?;
    let id = random_id();
    call.system.worklists.lock().await.insert(id.clone(), Vec::new());
    Ok(body(PLAIN, id))
}

/// Checks the active sources. As in SAP, a run for a worklist that was never opened finds nothing.
pub async fn run(call: &Call<'_>) -> Reply {
    let worklist = call.required("worklistId")?;
    let ids = referenced_objects(&call.document("run")?);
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
    if let Some(objects) = call.system.worklists.lock().await.get_mut(worklist) {
        *objects = checked;
    }
    rendered(XML, "atc-run.xml", &json!({ "id": worklist }))
}

pub async fn worklist(call: &Call<'_>, id: &str) -> Reply {
    call.accepting(&[WORKLIST])?;
    let objects = call.system.worklists.lock().await.get(id).cloned().unwrap_or_default();
    rendered(WORKLIST, "atc-worklist.xml", &json!({ "id": id, "objects": objects }))
}
