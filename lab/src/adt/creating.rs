//! Creates packages, and objects in them.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use roxmltree::Node;

use super::call::{Call, attribute, elements};
use super::reply::{Refusal, Reply};
use super::transports;
use crate::CLOUD_PACKAGE;
use crate::repository::{
    BASIS, CLASS, Entry, INTERFACE, Kind, LOCAL, ObjectId, Package, REPORT, TABLE, Version, package_uri,
};

const MAX_NAME: usize = 30;
const MAX_TABLE_NAME: usize = 16;

pub fn object(call: &Call, kind: &'static Kind) -> Reply {
    if !kind.is_creatable() {
        return Err(refuse(format!("The lab takes a {} only from its source folder", kind.label.to_lowercase())));
    }
    let document = call.document(kind.root.0.rsplit(':').next().unwrap_or_default())?;
    let root = document.root_element();
    let (name, package) = attribute(root, "name").zip(named(root, "packageRef")).ok_or_else(Refusal::invalid_data)?;
    let id = ObjectId::new(kind, name);
    require_customer_name(&id.name, if kind == &TABLE { MAX_TABLE_NAME } else { MAX_NAME })?;
    require_package(call, &package)?;
    if call.system.repository().objects().any(|(other, _)| other.name == id.name) {
        return Err(Refusal::already_exists(&id.name));
    }
    if package == CLOUD_PACKAGE && attribute(root, "abapLanguageVersion") != Some("cloudDevelopment") {
        return Err(refuse("ABAP language version  is not allowed in this software component".to_owned()));
    }
    transports::record(call, id.entry(), &package)?;
    call.system.sessions().creators.insert(id.clone(), call.logon.to_owned());
    let description = attribute(root, "description").unwrap_or_default();
    call.system.repository().create(&id, &package, description, Version::new(&skeleton(&id), call.user))?;
    Ok((StatusCode::CREATED, [("location", id.uri())]).into_response())
}

pub fn package(call: &Call) -> Reply {
    let document = call.document("package")?;
    let root = document.root_element();
    let name = attribute(root, "name").ok_or_else(Refusal::invalid_data)?.to_uppercase();
    let component = named(root, "softwareComponent").ok_or_else(Refusal::invalid_data)?;
    match name.strip_prefix('$') {
        Some(_) if component != LOCAL => return Err(refuse(format!("Package {name} must be in component {LOCAL}"))),
        Some(rest) => require_customer_name(&format!("Z{rest}"), MAX_NAME)?,
        None => require_customer_name(&name, MAX_NAME)?,
    }
    let parent = named(root, "superPackage");
    parent.iter().try_for_each(|parent| require_package(call, parent))?;
    if call.system.repository().package(&name).is_some() {
        return Err(Refusal::already_exists(&name));
    }
    if component != LOCAL {
        transports::record_in_request(call, Entry { kind: "DEVC".to_owned(), name: name.clone() })?;
    }
    let (uri, description) = (package_uri(&name), attribute(root, "description").unwrap_or_default().to_owned());
    call.system.repository().create_package(Package { name, description, component, parent })?;
    Ok((StatusCode::CREATED, [("location", uri)]).into_response())
}

/// The name that the element of this name refers to.
fn named(root: Node, element: &str) -> Option<String> {
    let name = elements(root, element).find_map(|node| attribute(node, "name"));
    name.filter(|name| !name.is_empty()).map(str::to_uppercase)
}

fn require_customer_name(name: &str, limit: usize) -> Result<(), Refusal> {
    let well_formed = name.len() <= limit && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let refusal = || refuse(format!("{name} is no customer name: Y or Z first, and at most {limit} characters"));
    (well_formed && name.starts_with(['Y', 'Z'])).then_some(()).ok_or_else(refusal)
}

fn require_package(call: &Call, name: &str) -> Result<(), Refusal> {
    let usable = name != BASIS && call.system.repository().package(name).is_some();
    usable.then_some(()).ok_or_else(|| refuse(format!("Package {name} does not exist or cannot be changed")))
}

fn refuse(message: String) -> Refusal {
    Refusal::new(StatusCode::BAD_REQUEST, "ExceptionResourceCreationFailure", message)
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
        kind if kind == &REPORT => format!("REPORT {name}.\n"),
        _ => String::new(),
    }
}
