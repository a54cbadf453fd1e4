//! Reads an object: its metadata, its sources and their versions.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::{Value, json};

use super::call::{Call, header};
use super::quirks::Quirk;
use super::reply::{ATOM, PLAIN, Refusal, Reply, XML, body, rendered};
use super::{cloud, iso};
use crate::Release;
use crate::repository::{
    CLASS, FUNCTION, FUNCTION_GROUP, GROUP_INCLUDE, INCLUDE, INTERFACE, Object, ObjectId, Part, REPORT, TABLE, VIEW,
    Version, package_uri, table,
};

pub fn metadata(call: &Call, id: &ObjectId) -> Reply {
    let object = call.object(id)?;
    let media_type = match id.kind {
        kind if kind == &CLASS => "application/vnd.sap.adt.oo.classes.v4+xml",
        kind if kind == &INTERFACE => "application/vnd.sap.adt.oo.interfaces.v5+xml",
        kind if kind == &VIEW => "application/vnd.sap.adt.ddlSource+xml",
        kind if kind == &REPORT => "application/vnd.sap.adt.programs.programs.v2+xml",
        kind if kind == &INCLUDE => "application/vnd.sap.adt.programs.includes.v2+xml",
        kind if kind == &FUNCTION_GROUP => "application/vnd.sap.adt.functions.groups.v3+xml",
        kind if kind == &FUNCTION => "application/vnd.sap.adt.functions.fmodules.v3+xml",
        kind if kind == &GROUP_INCLUDE => "application/vnd.sap.adt.functions.fincludes.v2+xml",
        _ => "application/vnd.sap.adt.blues.v1+xml",
    };
    call.accepting(&[media_type, "application/*"])?;
    let active_only = wants_active(call)?;
    let shown = |part: &'_ Part| if active_only { part.active.clone() } else { part.latest().clone() };
    let state = |changed: &Version, first: &Version, has_draft: bool| {
        json!({
            "changedAt": iso(changed.at),
            "changedBy": changed.user,
            "createdAt": iso(first.at),
            "createdBy": first.user,
            "version": if has_draft && !active_only { "inactive" } else { "active" },
        })
    };
    let includes = object.parts.iter().filter(|_| id.kind == &CLASS).filter_map(|(file, part)| {
        let path = id.source_path(file)?;
        let name = path.rsplit('/').next()?;
        Some(json!({ "name": name, "path": path, "state": state(&shown(part), part.first(), part.draft.is_some()) }))
    });
    let main = object.parts.get(&id.main_file()).ok_or_else(|| Refusal::not_found(&id.name))?;
    let changed = object.parts.values().map(shown).max_by_key(|version| version.at).unwrap_or_else(|| shown(main));
    let (root, namespace) = id.kind.root;
    let language = if cloud::is_cloud(call, id) { "cloudDevelopment" } else { "standard" };
    let data = json!({
        "root": root,
        "prefix": root.split(':').next(),
        "namespace": namespace,
        "object": reference(id, &object),
        "language": (call.system.options.release == Release::V758).then_some(language),
        "state": state(&changed, main.first(), object.drafts().next().is_some()),
        "group": id.group().map(|group| reference(&group, &object)),
        "context": main_program_references(call, id).first(),
        "includes": Vec::from_iter(includes),
        "source": id.source_path(&id.main_file()),
        "versions": if id.kind == &VIEW { "versions" } else { "source/main/versions" },
    });
    rendered(media_type, "object.xml", &data)
}

pub fn main_programs(call: &Call, id: &ObjectId) -> Reply {
    call.object(id)?;
    rendered(XML, "references.xml", &main_program_references(call, id))
}

fn main_program_references(call: &Call, id: &ObjectId) -> Vec<Value> {
    let repository = call.system.repository();
    let programs = repository.main_programs(id).into_iter();
    programs.filter_map(|program| Some(reference(&program, repository.get(&program)?))).collect()
}

/// What lists and documents say of an object.
pub fn reference(id: &ObjectId, object: &Object) -> Value {
    json!({
        "uri": id.uri(),
        "type": id.kind.adt_type,
        "name": id.name,
        "description": object.description,
        "package": object.package,
        "packageUri": package_uri(&object.package),
    })
}

pub fn source_or_versions(call: &Call, id: &ObjectId, below: &str) -> Reply {
    let object = call.object(id)?;
    let missing = || Refusal::not_found(&format!("Resource {}", call.uri.path()));
    let part_at = |path: &str| {
        let found = object.parts.iter().find(|(file, _)| id.source_path(file).as_deref() == Some(path));
        found.map(|(_, part)| part).ok_or_else(missing)
    };
    let segments: Vec<_> = below.split('/').collect();
    let Some(at) = segments.iter().position(|segment| *segment == "versions") else {
        return source(call, id, part_at(below)?);
    };
    // A class keeps the versions of its main source under `includes`, and a view under the object itself.
    let part = match segments[..at].join("/").as_str() {
        "includes/main" if id.kind == &CLASS => part_at("source/main")?,
        "" if id.kind == &VIEW => part_at("source/main")?,
        "source/main" if id.kind == &CLASS || id.kind == &VIEW => return Err(missing()),
        path => part_at(path)?,
    };
    // The active version is number 0. The others count up from the oldest.
    let earlier = part.history.iter().enumerate().rev().map(|(index, version)| (index + 1, version));
    let mut versions = [(0, &part.active)].into_iter().chain(earlier);
    match segments[at + 1..] {
        [] => {
            call.accepting(&[ATOM])?;
            let entries = versions.map(|(number, version)| {
                let src = format!("{}/{}/{number:05}/content", call.uri.path(), version.at.strftime("%Y%m%d%H%M%S"));
                json!({ "id": format!("{number:05}"), "user": version.user, "at": iso(version.at), "src": src })
            });
            let data = json!({ "name": id.name, "updated": iso(part.active.at), "entries": Vec::from_iter(entries) });
            rendered(ATOM, "versions.xml", &data)
        }
        [_, wanted, "content"] => {
            let (_, version) = versions.find(|(number, _)| wanted.parse() == Ok(*number)).ok_or_else(missing)?;
            Ok(body(PLAIN, served_text(id, version)))
        }
        _ => Err(missing()),
    }
}

fn source(call: &Call, id: &ObjectId, part: &Part) -> Reply {
    call.accepting(&[PLAIN, "text/*"])?;
    let is_creator = || call.system.sessions().creators.get(id).is_some_and(|logon| logon == call.logon);
    if call.has(Quirk::NewClassUnreadable) && id.kind == &CLASS && is_creator() {
        let message = format!("Resource {}: wrong input data for processing", id.name);
        return Err(Refusal::new(StatusCode::BAD_REQUEST, "ExceptionResourceWrongData", message));
    }
    let active = wants_active(call)? || part.draft.is_none();
    let version = if active { &part.active } else { part.latest() };
    let etag = etag(version, active);
    if header(call.headers, "if-none-match") == Some(&etag) {
        return Ok(StatusCode::NOT_MODIFIED.into_response());
    }
    Ok(([("etag", etag)], body(PLAIN, served_text(id, version))).into_response())
}

pub fn etag(version: &Version, active: bool) -> String {
    format!("{}00{}{:03}", version.at.strftime("%Y%m%d%H%M%S"), u8::from(active), version.at.subsec_millisecond())
}

/// Without `version=active`, SAP gives the draft where there is one.
fn wants_active(call: &Call) -> Result<bool, Refusal> {
    match call.parameter("version") {
        Some("active") => Ok(true),
        None | Some("inactive" | "workingArea") => Ok(false),
        Some(_) => Err(Refusal::invalid_data()),
    }
}

fn served_text(id: &ObjectId, version: &Version) -> String {
    let definition = if id.kind == &TABLE { table::definition(&id.name, &version.text) } else { None };
    let text = definition.as_ref().unwrap_or(&version.text);
    // Unlike a class, a program loses its final line ends.
    if [&REPORT, &INCLUDE].contains(&id.kind) { text.trim_end_matches('\n') } else { text }.replace('\n', "\r\n")
}
