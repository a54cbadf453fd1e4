//! Changes an object: lock, save, unlock. A save makes a draft and never touches the running code.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::json;

use super::call::{Call, attribute};
use super::quirks::Quirk;
use super::reading::etag;
use super::reply::{ABAP_XML, Refusal, Reply, rendered};
use super::transports;
use crate::Error;
use crate::repository::{BASIS, CLASS_INCLUDES, FUNCTION, ObjectId, Version, function, holds_kernel_call};

pub fn lock(call: &Call, id: &ObjectId) -> Reply {
    call.accepting(&[ABAP_XML, "application/*"])?;
    let object = call.object(id)?;
    if object.package == BASIS || !id.kind.is_editable() {
        return Err(Refusal::no_access(format!("{} {} cannot be changed in the lab", id.kind.label, id.name)));
    }
    let handle =
        call.system.sessions().lock(call.context, id).map_err(|holder| Refusal::locked_by(holder, &id.name))?;
    let repository = call.system.repository();
    let (local, request) = (!repository.is_transported(&object.package), repository.request_holding(&id.entry()));
    rendered(ABAP_XML, "lock.xml", &json!({ "handle": handle, "local": local, "request": request }))
}

/// Succeeds for any handle, as in SAP.
pub fn unlock(call: &Call, id: &ObjectId) -> Reply {
    call.system.sessions().unlock(call.context, id, call.required("lockHandle")?);
    Ok(StatusCode::OK.into_response())
}

pub fn save(call: &Call, id: &ObjectId, below: &str) -> Reply {
    let object = call.object(id)?;
    let file = file_at(id, below).ok_or_else(|| Refusal::not_found(&format!("Resource {}", call.uri.path())))?;
    require_lock(call, id)?;
    let failure = |status, message| Refusal::new(status, "ExceptionResourceSaveFailure", message);
    if !object.parts.contains_key(&file) {
        let suffix = CLASS_INCLUDES.iter().find(|(name, ..)| below.ends_with(name)).map_or("CP", |include| include.2);
        let message = format!("{} does not have any inactive version", id.pool(suffix));
        return Err(failure(StatusCode::INTERNAL_SERVER_ERROR, message));
    }
    if holds_kernel_call(call.body) {
        return Err(failure(StatusCode::BAD_REQUEST, Error::Kernel(id.name.clone()).to_string()));
    }
    if id.kind == &FUNCTION && function::has_comment_block(call.body) {
        let (kind, message) = ("ExceptionResourceScanDuringSaveFailure", "Parameter comment blocks are not allowed");
        return Err(Refusal::new(StatusCode::BAD_REQUEST, kind, message.to_owned()));
    }
    transports::record(call, transports::entry(call, id, below), &object.package)?;
    call.system.sessions().creators.remove(id);
    let is_filled = call.has(Quirk::FillsEmptyIncludes) && below != "source/main" && call.body.trim().is_empty();
    let draft =
        Version::new(if is_filled { "*\"* use this source file for your local code\n" } else { call.body }, call.user);
    let etag = etag(&draft, false);
    call.system.repository().save_draft(id, &file, draft)?;
    Ok([("etag", etag)].into_response())
}

/// The file that a writable source address stands for, whether or not it exists yet.
pub fn file_at(id: &ObjectId, below: &str) -> Option<String> {
    match below {
        "source/main" if id.kind.is_editable() => Some(id.main_file()),
        _ => id.include_file(below.strip_prefix("includes/")?),
    }
}

pub fn create_test_include(call: &Call, id: &ObjectId) -> Reply {
    let object = call.object(id)?;
    let file = id.include_file("testclasses").ok_or_else(Refusal::invalid_data)?;
    if !call.uri.path().ends_with("testclasses") {
        let document = call.document("abapClassInclude")?;
        attribute(document.root_element(), "includeType")
            .filter(|kind| *kind == "testclasses")
            .ok_or_else(Refusal::invalid_data)?;
    }
    require_lock(call, id)?;
    if object.parts.contains_key(&file) {
        return Err(Refusal::already_exists(&id.pool("CCAU")));
    }
    transports::record(call, transports::entry(call, id, "includes/testclasses"), &object.package)?;
    call.system.repository().save_draft(id, &file, Version::new("", call.user))?;
    Ok(StatusCode::CREATED.into_response())
}

fn require_lock(call: &Call, id: &ObjectId) -> Result<(), Refusal> {
    let handle = call.required("lockHandle")?;
    let held = call.system.sessions().holds(call.context, id, handle);
    held.then_some(()).ok_or_else(|| Refusal::not_locked(&id.name, handle))
}
