//! Changes an object: create, lock, save, unlock. A save makes a draft and never touches the running code.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::json;

use super::call::{Call, attribute, elements};
use super::reading::etag;
use super::reply::{ABAP_XML, Refusal, Reply, rendered};
use crate::Error;
use crate::repository::{
    BASIS, CLASS, CLASS_INCLUDES, INTERFACE, Kind, ObjectId, PACKAGES, Version, holds_kernel_call,
};

const MAX_NAME: usize = 30;

pub fn lock(call: &Call, id: &ObjectId) -> Reply {
    call.accepting(&[ABAP_XML, "application/*"])?;
    if call.object(id)?.package == BASIS || !id.kind.is_editable() {
        return Err(Refusal::no_access(format!("{} {} cannot be changed in the lab", id.kind.label, id.name)));
    }
    let handle =
        call.system.sessions().lock(call.context, id).map_err(|holder| Refusal::locked_by(holder, &id.name))?;
    rendered(ABAP_XML, "lock.xml", &json!({ "handle": handle }))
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
    let draft = Version::new(call.body, call.user);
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
        return Err(already_exists(&id.pool("CCAU")));
    }
    call.system.repository().save_draft(id, &file, Version::new("", call.user))?;
    Ok(StatusCode::CREATED.into_response())
}

pub fn create(call: &Call, kind: &'static Kind) -> Reply {
    let refuse = |message| Refusal::new(StatusCode::BAD_REQUEST, "ExceptionResourceCreationFailure", message);
    if !kind.is_editable() {
        return Err(refuse(format!("The lab takes a {} only from its source folder", kind.label.to_lowercase())));
    }
    let document = call.document(kind.root.0.rsplit(':').next().unwrap_or_default())?;
    let root = document.root_element();
    let package = elements(root, "packageRef").find_map(|node| attribute(node, "name"));
    let (name, package) = attribute(root, "name").zip(package).ok_or_else(Refusal::invalid_data)?;
    let (id, package) = (ObjectId { name: name.to_uppercase(), kind }, package.to_uppercase());
    let well_formed = id.name.len() <= MAX_NAME && id.name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !well_formed || !id.name.starts_with(['Y', 'Z']) {
        return Err(refuse(format!("{name} is no customer name: Y or Z first, and at most {MAX_NAME} characters")));
    }
    if package == BASIS || PACKAGES.iter().all(|(known, _)| *known != package) {
        return Err(refuse(format!("Package {package} does not exist or cannot be changed")));
    }
    let mut repository = call.system.repository();
    if repository.objects().any(|(other, _)| other.name == id.name) {
        return Err(already_exists(&id.name));
    }
    let description = attribute(root, "description").unwrap_or_default();
    repository.create(&id, &package, description, Version::new(&skeleton(&id), call.user))?;
    Ok((StatusCode::CREATED, [("location", id.uri())]).into_response())
}

fn skeleton(id: &ObjectId) -> String {
    let name = id.name.to_lowercase();
    match id.kind {
        kind if kind == &CLASS => format!(
            "CLASS {name} DEFINITION\n  PUBLIC\n  FINAL\n  CREATE PUBLIC .\n\n  \
             PUBLIC SECTION.\n  PROTECTED SECTION.\n  PRIVATE SECTION.\nENDCLASS.\n\n\n\n\
             CLASS {name} IMPLEMENTATION.\nENDCLASS.\n"
        ),
        kind if kind == &INTERFACE => format!("INTERFACE {name}\n  PUBLIC .\n\nENDINTERFACE.\n"),
        _ => String::new(),
    }
}

fn require_lock(call: &Call, id: &ObjectId) -> Result<(), Refusal> {
    let handle = call.required("lockHandle")?;
    let held = call.system.sessions().holds(call.context, id, handle);
    held.then_some(()).ok_or_else(|| Refusal::not_locked(&id.name, handle))
}

fn already_exists(name: &str) -> Refusal {
    Refusal::new(StatusCode::BAD_REQUEST, "ExceptionResourceAlreadyExists", format!("{name} does already exist"))
}
