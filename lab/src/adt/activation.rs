//! Activation, which answers 200 whether or not it worked, and the list of what still waits for it.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use serde_json::{Value, json};

use super::call::{Call, referenced_objects};
use super::checks::message;
use super::cloud;
use super::quirks::{Quirk, rearranged};
use super::reply::{Refusal, Reply, XML, rendered};
use crate::repository::{CLASS, Object, ObjectId, VIEW, Version, source_uri};

const INACTIVE: &str = "application/vnd.sap.adt.inactivectsobjects.v1+xml";

/// Takes every draft of the named objects, whoever saved it. Either all become active or none.
pub async fn activate(call: &Call<'_>) -> Reply {
    if call.required("method")? != "activate" {
        return Err(Refusal::invalid_data());
    }
    let ids = referenced_objects(&call.document("objectReferences")?);
    let is_shared = |id: &&ObjectId| call.system.repository().main_programs(id).len() > 1;
    if let Some(include) = ids.iter().find(is_shared).filter(|_| !call.body.contains("context=")) {
        let message = format!("REPS {} is used in multiple master programs", include.name);
        return Err(Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "ExceptionResourceFailure", message));
    }
    let _one_at_a_time = call.system.activating.lock().await;
    let mut drafts = BTreeMap::new();
    for id in &ids {
        if let Some(holder) = call.system.sessions().holder(id) {
            return Err(Refusal::locked_by(holder, &id.name));
        }
        drafts.extend(call.object(id)?.drafts().map(|(file, draft)| (file.clone(), draft.clone())));
    }
    if drafts.is_empty() {
        return rendered(XML, "activation.xml", &json!({ "checked": false, "activated": false, "generated": true }));
    }
    if call.parameter("preauditRequested") == Some("true") {
        let related = own_drafts(call, |id| ids.contains(id) || is_named_in(id, &drafts));
        if related.iter().any(|(id, _)| !ids.contains(id)) {
            return rendered(INACTIVE, "inactive-objects.xml", &entries(&related));
        }
    }

    let mut files = call.system.repository().active_files();
    files.extend(drafts.iter().map(|(file, draft)| (file.clone(), draft.text.clone())));
    let findings = cloud::check(call, files, &ids).await?;
    if findings.is_empty() {
        let mut repository = call.system.repository();
        for id in ids.iter().filter(|id| id.kind == &CLASS && call.has(Quirk::RearrangesClasses)) {
            if let Some(draft) = drafts.get_mut(&id.main_file()) {
                *draft = Version::new(&rearranged(&draft.text), &draft.user);
                repository.save_draft(id, &id.main_file(), draft.clone())?;
            }
        }
        repository.activate(&drafts, call.user)?;
    }
    let data = json!({
        "checked": true,
        // SAP claims to have activated a view that it has refused.
        "activated": findings.is_empty() || ids.iter().any(|id| id.kind == &VIEW),
        "generated": findings.is_empty(),
        "messages": Vec::from_iter(findings.iter().zip(1..).map(|(finding, n)| json!([n, message(finding)]))),
    });
    rendered(XML, "activation.xml", &data)
}

pub fn inactive_objects(call: &Call) -> Reply {
    let entries = entries(&own_drafts(call, |_| true));
    if call.asks_for(XML) && !call.asks_for(INACTIVE) {
        return rendered(XML, "references.xml", &entries);
    }
    call.accepting(&[INACTIVE, "application/*"])?;
    rendered(INACTIVE, "inactive-objects.xml", &entries)
}

fn is_named_in(id: &ObjectId, drafts: &BTreeMap<String, Version>) -> bool {
    let mut words = drafts.values().flat_map(|draft| draft.text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.any(|word| word.eq_ignore_ascii_case(&id.name))
}

/// The wanted objects in which the caller has a draft. Other people's drafts are not listed.
fn own_drafts(call: &Call, wanted: impl Fn(&ObjectId) -> bool) -> Vec<(ObjectId, Object)> {
    let user = call.parameter("USERNAME").unwrap_or(call.user);
    let repository = call.system.repository();
    let own = repository.objects().filter(|(_, object)| object.drafts().any(|(_, draft)| draft.user == user));
    own.filter(|(id, _)| wanted(id)).map(|(id, object)| (id, object.clone())).collect()
}

/// An entry for each object, followed by one for each inactive include of a class.
fn entries(objects: &[(ObjectId, Object)]) -> Vec<Value> {
    let mut entries = Vec::new();
    for (id, object) in objects {
        let user = object.drafts().next().map(|(_, draft)| &draft.user);
        let parent = id.group().map(|group| group.uri());
        entries.push(
            json!({ "uri": id.uri(), "type": id.kind.adt_type, "name": id.name, "user": user, "parent": parent }),
        );
        for (file, draft) in object.drafts().filter(|(file, _)| id.kind == &CLASS && **file != id.main_file()) {
            let uri = source_uri(file).unwrap_or_default();
            let kind = format!("CLAS/OCN/{}", uri.rsplit('/').next().unwrap_or_default());
            entries.push(json!({ "uri": uri, "type": kind, "name": id.name, "user": draft.user, "parent": id.uri() }));
        }
    }
    entries
}
