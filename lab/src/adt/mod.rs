//! The ADT server. SAP ignores the case of paths and puts parts of names in them, so one function routes them all.

mod activation;
mod atc;
mod call;
mod checks;
mod cloud;
mod creating;
mod dumps;
mod editing;
mod execution;
mod finding;
mod gate;
mod quirks;
mod reading;
mod reply;
mod rfc;
mod texts;
mod transports;

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use serde_json::json;

use self::call::Call;
pub use self::quirks::Quirk;
use self::reply::{Refusal, Reply, XML, rendered};
use crate::Release;
use crate::repository::{ADT, Kind, ObjectId};
use crate::sessions::IDLE_LIMIT;
use crate::system::System;

const COLLECTIONS: [&str; 16] = [
    "programs/programs",
    "programs/includes",
    "functions/groups",
    "oo/classes",
    "oo/interfaces",
    "oo/classrun",
    "ddic/ddl/sources",
    "ddic/tables",
    "atc/runs",
    "cts/transportrequests",
    "packages",
    "activation",
    "checkruns",
    "abapunit/testruns",
    "cts/transportchecks",
    "repository/informationsystem/search",
];

/// How the paths begin that release 7.50 does not have.
const SINCE_751: [&str; 3] = ["runtime/dump/", "atc/", "ddic/tables"];
/// The same for release 7.40.
const SINCE_750: [&str; 2] = ["runtime/dumps", "repository/informationsystem/usagereferences"];

pub fn router() -> Router<Arc<System>> {
    Router::new().fallback(gate::admit)
}

async fn route(call: &Call<'_>) -> Reply {
    let unknown = || Refusal::not_found(&format!("Resource {}", call.uri.path()));
    let path = call.uri.path().strip_prefix(ADT).and_then(|path| path.strip_prefix('/')).ok_or_else(unknown)?;
    let method = if call.method == "HEAD" { "GET" } else { call.method.as_str() };
    let lower_case = path.to_lowercase();
    let lacks = |since, paths: &[&str], path: &str| {
        call.system.options.release < since && paths.iter().any(|newer| path.starts_with(newer))
    };
    let exists = |path: &str| !lacks(Release::V758, &SINCE_751, path) && !lacks(Release::V750, &SINCE_750, path);
    if !exists(&lower_case) {
        return Err(unknown());
    }
    match (method, lower_case.as_str()) {
        ("GET", "compatibility/graph") => return rendered(XML, "compatibility.xml", &()),
        ("GET", "discovery" | "core/discovery") => {
            let collections = Vec::from_iter(COLLECTIONS.into_iter().filter(|path| exists(path)));
            return rendered("application/atomsvc+xml", "discovery.xml", &collections);
        }
        ("GET", "core/http/sessions") => {
            return rendered(XML, "session.xml", &json!({ "logoff": gate::LOGOFF, "idle": IDLE_LIMIT.as_secs() }));
        }
        ("GET", "core/http/reentranceticket") => return cloud::ticket(call),
        ("GET", "runtime/dumps") => return dumps::feed(call),
        ("GET", "repository/informationsystem/search") => return finding::search(call),
        ("GET", "repository/informationsystem/objectproperties/values") => return finding::package_chain(call),
        ("POST", "repository/informationsystem/usagereferences") => return finding::where_used(call).await,
        ("POST", "repository/nodestructure") => return finding::package_content(call),
        ("POST", "checkruns") => return checks::syntax(call).await,
        ("POST", "cts/transportchecks") => return transports::check(call),
        ("GET", "cts/transportrequests") => return transports::list(call),
        ("POST", "packages") => return creating::package(call),
        ("POST", "atc/worklists") => return atc::open_worklist(call).await,
        ("POST", "atc/runs") => return atc::run(call).await,
        ("POST", "activation") => return activation::activate(call).await,
        ("GET", "activation/inactiveobjects") => return activation::inactive_objects(call),
        ("POST", "abapunit/testruns") => return execution::unit_tests(call).await,
        _ => {}
    }
    match (method, &path.split('/').collect::<Vec<_>>()[..]) {
        ("GET", ["runtime", "dump", id, form @ ..]) => return dumps::one(call, &decoded(id), form),
        ("GET", ["atc", "runs", id]) => return atc::status(call, id).await,
        ("GET", ["atc", "worklists", id]) => return atc::worklist(call, id).await,
        ("GET", ["cts", "transportrequests", number]) => return transports::one(call, &number.to_uppercase()),
        ("POST", ["cts", "transportrequests", number, "newreleasejobs"]) => {
            return transports::release(call, &number.to_uppercase());
        }
        ("GET", ["textelements", kind, name, "source", "symbols"]) => {
            return texts::symbols(call, kind, &decoded(name));
        }
        ("GET", ["packages", name]) => return finding::package(call, &decoded(name).to_uppercase()),
        ("POST", ["oo", "classrun", name]) => return execution::classrun(call, &decoded(name).to_uppercase()).await,
        _ => {}
    }
    if let Some(kind) = Kind::of_collection(&lower_case).filter(|_| method == "POST") {
        return creating::object(call, kind);
    }
    let (id, below) = ObjectId::of_uri(call.uri.path()).ok_or_else(unknown)?;
    match (method, below.as_str(), call.parameter("_action")) {
        ("GET", "", _) => reading::metadata(call, &id),
        ("GET", "mainprograms", _) => reading::main_programs(call, &id),
        ("GET", ..) => reading::source_or_versions(call, &id, &below),
        ("PUT", ..) => editing::save(call, &id, &below),
        ("POST", _, Some("LOCK")) => editing::lock(call, &id),
        ("POST", _, Some("UNLOCK")) => editing::unlock(call, &id),
        ("POST", "includes" | "includes/testclasses", None) => editing::create_test_include(call, &id),
        _ => {
            let message = format!("Resource controller does not support method {method}");
            Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "ExceptionMethodNotSupported", message))
        }
    }
}

fn decoded(segment: &str) -> String {
    percent_encoding::percent_decode_str(segment).decode_utf8_lossy().into_owned()
}

/// ADT's times have no fractions of a second.
fn iso(time: jiff::Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}
