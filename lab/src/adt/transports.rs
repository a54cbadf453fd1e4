//! Transport requests over ADT: which one a change needs, recording it there, and reading and releasing them.

use axum::http::StatusCode;
use serde_json::json;

use super::call::{Call, elements};
use super::quirks::Quirk;
use super::reply::{ABAP_XML, Refusal, Reply, XML, rendered};
use crate::repository::{BASIS, Entry, ObjectId};

const ORGANIZER: &str = "application/vnd.sap.adt.transportorganizer.v1+xml";
const TREE: &str = "application/vnd.sap.adt.transportorganizertree.v1+xml";

pub fn check(call: &Call) -> Reply {
    let document = call.document("abap")?;
    let field = |name| elements(document.root(), name).find_map(|node| node.text()).unwrap_or_default();
    let (id, below) = ObjectId::of_uri(field("URI")).ok_or_else(Refusal::invalid_data)?;
    let entry = entry(call, &id, &below);
    let name = call.object(&id).map_or_else(|_| field("DEVCLASS").to_uppercase(), |object| object.package);
    let repository = call.system.repository();
    let package = repository.package(&name);
    let error = match package {
        None => Some(format!("Package {name} does not exist")),
        Some(_) if name == BASIS => Some(format!("Package {name} cannot be changed")),
        Some(_) => None,
    };
    let recorded = error.is_none() && repository.is_transported(&name);
    let holder = repository.request_holding(&entry);
    let is_free = recorded && holder.is_none();
    let candidates = repository.requests().iter().filter(|request| is_free && request.is_open_to(call.user));
    let data = json!({
        "entry": entry,
        "operation": field("OPERATION"),
        "uri": field("URI"),
        "name": name,
        "package": package,
        "error": error,
        "recorded": recorded,
        "free": is_free,
        "holder": holder,
        "candidates": Vec::from_iter(candidates),
    });
    rendered(ABAP_XML, "transport-check.xml", &data)
}

/// What a request lists for a change to the source at this path below the object.
pub fn entry(call: &Call, id: &ObjectId, below: &str) -> Entry {
    let is_alone = call.has(Quirk::TestsTravelAlone) && below == "includes/testclasses";
    if is_alone { Entry { kind: "CINC".to_owned(), name: id.pool("CCAU") } } else { id.entry() }
}

/// Records a change, if its package is transported.
pub fn record(call: &Call, entry: Entry, package: &str) -> Result<(), Refusal> {
    let is_transported = call.system.repository().is_transported(package);
    if is_transported { record_in_request(call, entry) } else { Ok(()) }
}

/// Like SAP, generates a request if the call names none and none holds the object.
pub fn record_in_request(call: &Call, entry: Entry) -> Result<(), Refusal> {
    let mut repository = call.system.repository();
    let named = call.parameter("corrNr").filter(|number| !number.is_empty()).map(|number| {
        let refuse = |why| Refusal::new(StatusCode::BAD_REQUEST, "ExceptionResourceSaveFailure", why);
        match repository.request(&number.to_uppercase()) {
            None => Err(refuse(format!("Task/request {number} does not exist"))),
            Some(request) if request.released => Err(refuse(format!("Request {number} is already released"))),
            Some(request) => Ok(request.number.clone()),
        }
    });
    let number = match (repository.request_holding(&entry), named.transpose()?) {
        (Some(holder), Some(named)) if holder.number != named => {
            let (object, number) = (format!("R3TR {} {}", entry.kind, entry.name), &holder.number);
            let message = format!("Object {object} is already locked in request {number} of user {}", holder.owner);
            let refusal = Refusal::new(StatusCode::CONFLICT, "ExceptionResourceLockConflict", message);
            return Err(refusal.with_key(&["CTS_WBO_API", "020", &object, number, &holder.owner]));
        }
        (Some(holder), _) => holder.number.clone(),
        (None, Some(named)) => named,
        (None, None) => repository.open_request(call.user, "Generated Request for Change Recording"),
    };
    Ok(repository.record(&number, entry, call.user)?)
}

/// The requests of the caller, of `user`, or with `*` of everybody. Like SAP, this ignores a status filter.
pub fn list(call: &Call) -> Reply {
    call.accepting(&[TREE, ORGANIZER, "application/*"])?;
    let user = call.parameter("user").unwrap_or(call.user).to_uppercase();
    let repository = call.system.repository();
    let wanted = repository.requests().iter().filter(|request| user == "*" || request.involves(&user));
    let (released, modifiable): (Vec<_>, Vec<_>) = wanted.partition(|request| request.released);
    rendered(TREE, "requests.xml", &json!({ "modifiable": modifiable, "released": released }))
}

pub fn one(call: &Call, number: &str) -> Reply {
    call.accepting(&[ORGANIZER, "application/*"])?;
    let repository = call.system.repository();
    let request = repository.request(number).ok_or_else(|| Refusal::not_found(&format!("Task/request {number}")))?;
    rendered(ORGANIZER, "requests.xml", &json!({ "request": request }))
}

/// Releases a request with its tasks. A release that fails is HTTP 200 too.
pub fn release(call: &Call, number: &str) -> Reply {
    let mut repository = call.system.repository();
    let request = repository.request(number).filter(|request| request.number == number);
    let request = request.ok_or_else(|| Refusal::not_found(&format!("Request {number}")))?;
    let inactive = repository.objects().find(|(id, object)| request.holds(&id.entry()) && object.drafts().count() > 0);
    let error = match inactive {
        _ if request.released => Some(format!("Request {number} is already released")),
        Some((id, _)) => Some(format!("Object {} is inactive", id.name)),
        None => None,
    };
    if error.is_none() {
        repository.release(number)?;
    }
    rendered(XML, "release.xml", &json!({ "number": number, "error": error }))
}
