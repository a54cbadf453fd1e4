//! The ADT server. SAP ignores the case of paths and puts parts of names in them, so one function routes them all.

mod activation;
mod call;
mod checks;
mod dumps;
mod editing;
mod execution;
mod finding;
mod gate;
mod reading;
mod reply;

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use serde_json::json;

use self::call::Call;
use self::reply::{Refusal, Reply, XML, rendered};
use crate::repository::{ADT, Kind, ObjectId};
use crate::sessions::IDLE_LIMIT;
use crate::system::System;

const COLLECTIONS: [&str; 10] = [
    "oo/classes",
    "oo/interfaces",
    "oo/classrun",
    "ddic/ddl/sources",
    "packages",
    "activation",
    "checkruns",
    "abapunit/testruns",
    "cts/transportchecks",
    "repository/informationsystem/search",
];

pub fn router() -> Router<Arc<System>> {
    Router::new().fallback(gate::admit)
}

async fn route(call: &Call<'_>) -> Reply {
    let unknown = || Refusal::not_found(&format!("Resource {}", call.uri.path()));
    let path = call.uri.path().strip_prefix(ADT).and_then(|path| path.strip_prefix('/')).ok_or_else(unknown)?;
    let method = if call.method == "HEAD" { "GET" } else { call.method.as_str() };
    let lower_case = path.to_lowercase();
    match (method, lower_case.as_str()) {
        ("GET", "compatibility/graph") => return rendered(XML, "compatibility.xml", &()),
        ("GET", "discovery" | "core/discovery") => {
            return rendered("application/atomsvc+xml", "discovery.xml", &COLLECTIONS);
        }
        ("GET", "core/http/sessions") => {
            return rendered(XML, "session.xml", &json!({ "logoff": gate::LOGOFF, "idle": IDLE_LIMIT.as_secs() }));
        }
        ("GET", "runtime/dumps") => return dumps::feed(call),
        ("GET", "repository/informationsystem/search") => return finding::search(call),
        ("GET", "repository/informationsystem/objectproperties/values") => return finding::package_chain(call),
        ("POST", "repository/informationsystem/usagereferences") => return finding::where_used(call).await,
        ("POST", "repository/nodestructure") => return finding::package_content(call),
        ("POST", "checkruns") => return checks::syntax(call).await,
        ("POST", "cts/transportchecks") => return checks::transport(call),
        ("POST", "activation") => return activation::activate(call).await,
        ("GET", "activation/inactiveobjects") => return activation::inactive_objects(call),
        ("POST", "abapunit/testruns") => return execution::unit_tests(call).await,
        _ => {}
    }
    match (method, &path.split('/').collect::<Vec<_>>()[..]) {
        ("GET", ["runtime", "dump", id, form @ ..]) => return dumps::one(call, &decoded(id), form),
        ("GET", ["packages", name]) => return finding::package(call, &decoded(name).to_uppercase()),
        ("POST", ["oo", "classrun", name]) => return execution::classrun(call, &decoded(name).to_uppercase()).await,
        _ => {}
    }
    if let Some(kind) = Kind::of_collection(&lower_case).filter(|_| method == "POST") {
        return editing::create(call, kind);
    }
    let (id, below) = ObjectId::of_uri(call.uri.path()).ok_or_else(unknown)?;
    match (method, below.as_str(), call.parameter("_action")) {
        ("GET", "", _) => reading::metadata(call, &id),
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
