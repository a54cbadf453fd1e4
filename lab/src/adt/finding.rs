//! Finds objects: by name, by package, and by what they use.

use serde_json::{Value, json};

use super::call::Call;
use super::reading::reference;
use super::reply::{ABAP_XML, Refusal, Reply, XML, rendered};
use crate::repository::{ObjectId, Package, package_uri, source_uri};
use crate::worker::Request;

const PACKAGE_DOCUMENT: &str = "application/vnd.sap.adt.packages.v2+xml";
const USAGES: &str = "application/vnd.sap.adt.repository.usagereferences.result.v1+xml";

pub fn search(call: &Call) -> Reply {
    call.required("operation")?;
    // Like SAP, this also finds names that only begin with the query.
    let pattern = call.required("query")?.to_uppercase();
    let kind = call.parameter("objectType").unwrap_or_default().to_uppercase();
    let limit = call.parameter("maxResults").and_then(|limit| limit.parse().ok()).unwrap_or(100);
    let repository = call.system.repository();
    let all = repository
        .objects()
        .map(|(id, object)| reference(&id, object))
        .chain(repository.packages().map(package_reference));
    let hits = all.filter(|hit| {
        let text = |field: &str| hit[field].as_str().unwrap_or_default();
        begins_like(text("name"), &pattern) && text("type").starts_with(&kind)
    });
    rendered(XML, "references.xml", &Vec::from_iter(hits.take(limit)))
}

fn begins_like(name: &str, pattern: &str) -> bool {
    let mut pieces = pattern.split('*');
    let rest = name.strip_prefix(pieces.next().unwrap_or_default());
    rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

fn package_reference(package: &Package) -> Value {
    json!({
        "uri": package_uri(&package.name),
        "type": "DEVC/K",
        "name": package.name,
        "package": package.name,
        "description": package.description,
        "component": package.component,
        "recorded": package.is_transported(),
        "parent": package.parent,
    })
}

pub fn package(call: &Call, name: &str) -> Reply {
    call.accepting(&[PACKAGE_DOCUMENT, "application/vnd.sap.adt.packages.v1+xml", "application/*"])?;
    let repository = call.system.repository();
    let package = repository.package(name).ok_or_else(|| Refusal::not_found(&format!("Package {name}")))?;
    rendered(PACKAGE_DOCUMENT, "package.xml", &package_reference(package))
}

pub fn package_chain(call: &Call) -> Reply {
    let id = addressed(call)?;
    let (object, repository) = (call.object(&id)?, call.system.repository());
    let parent = |name: &String| repository.package(name)?.parent.clone();
    let mut chain = Vec::from_iter(std::iter::successors(Some(object.package.clone()), parent));
    chain.reverse();
    rendered(XML, "object-properties.xml", &json!({ "object": reference(&id, &object), "chain": chain }))
}

/// An unknown package is empty, as in SAP.
pub fn package_content(call: &Call) -> Reply {
    let name = call.required("parent_name")?.to_uppercase();
    let repository = call.system.repository();
    let content = repository.objects().filter(|(id, object)| object.package == name && id.group().is_none());
    let below = repository.packages().filter(|package| package.parent.as_ref() == Some(&name)).map(package_reference);
    let nodes = below.chain(content.map(|(id, object)| reference(&id, object)));
    rendered(ABAP_XML, "package-content.xml", &Vec::from_iter(nodes))
}

pub async fn where_used(call: &Call<'_>) -> Reply {
    call.accepting(&[USAGES, "application/*"])?;
    call.document("usageReferenceRequest")?;
    let id = addressed(call)?;
    call.object(&id)?;
    let sources = call.system.repository().active_files();
    let files: Vec<String> = call.system.worker.ask(sources, Request::Usages { name: &id.name }).await?;

    let repository = call.system.repository();
    let mut users = Vec::new();
    for (user, object) in repository.objects() {
        let places = files.iter().filter(|file| object.parts.contains_key(*file)).map(|file| {
            let is_test = user.include_file("testclasses").as_ref() == Some(file);
            let identifier = format!("ABAPFullName;{};\\TY:{}", user.program(), id.name);
            json!({ "uri": source_uri(file), "test": is_test, "identifier": identifier })
        });
        let places = Vec::from_iter(places);
        if !places.is_empty() {
            users.push(json!({ "object": reference(&user, object), "places": places }));
        }
    }
    let title = format!("[{}] Where-Used List: {} ({})", call.system.options.name, id.name, id.kind.label);
    rendered(USAGES, "where-used.xml", &json!({ "title": title, "count": users.len(), "users": users }))
}

fn addressed(call: &Call) -> Result<ObjectId, Refusal> {
    Ok(ObjectId::of_uri(call.required("uri")?).ok_or_else(Refusal::invalid_data)?.0)
}
