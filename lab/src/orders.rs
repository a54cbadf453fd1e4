//! The Orders page, where a click runs ABAP as the demo user. With other sources it lists their classrun classes.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::{Path, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use serde_json::{Value, json};

use crate::repository::{BASIS, CLASS};
use crate::server::ServedTo;
use crate::system::{JobEnd, System};
use crate::worker::Job;
use crate::{DEMO, Error, app, templates};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";

pub fn router() -> Router<Arc<System>> {
    Router::new()
        .route("/", get(async |State(system)| page(system, None).await))
        .route("/orders/{id}/recalculate", post(recalculate))
        .route("/customers", post(value_help))
        .route("/run/{*class}", post(classrun))
        .layer(middleware::from_fn(own_page_only))
}

async fn recalculate(State(system): State<Arc<System>>, Path(id): Path<String>) -> Response {
    let title = format!("Recalculate order {id}");
    let job = Job::Call { class: "ZCL_DL_ORDERS", method: "recalculate", arguments: [("iv_order_id", id)].into() };
    page(system, Some((title, job))).await
}

async fn value_help(State(system): State<Arc<System>>) -> Response {
    page(system, Some(("Customers".to_owned(), Job::Classrun { class: app::VALUE_HELP.trigger.to_owned() }))).await
}

async fn classrun(State(system): State<Arc<System>>, Path(class): Path<String>) -> Response {
    let class = class.to_uppercase();
    page(system, Some((format!("Run {class}"), Job::Classrun { class }))).await
}

/// The page has no logon, so another site in the same browser must not be able to click on it or read it.
async fn own_page_only(request: Request, next: Next) -> Response {
    let sent = request.headers();
    let value = |name| sent.get(name).and_then(|value| value.to_str().ok());
    let host = value(header::HOST).unwrap_or_default();
    let local = matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"));
    if !local || value(header::ORIGIN).is_some_and(|origin| origin != format!("http://{host}")) {
        return (StatusCode::FORBIDDEN, "Open the Orders page at the address that the lab printed.").into_response();
    }
    let headers = [(header::CONTENT_SECURITY_POLICY, POLICY), (header::CACHE_CONTROL, "no-store")];
    (Extension(ServedTo(DEMO.user)), headers, next.run(request).await).into_response()
}

async fn page(system: Arc<System>, click: Option<(String, Job)>) -> Response {
    match content(&system, click).await {
        Ok(data) => Html(templates::render("orders.html", &data)).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

async fn content(system: &System, click: Option<(String, Job)>) -> Result<Value, Error> {
    let mut data = json!({ "system": system.options.name, "user": DEMO.user, "package": system.options.package() });
    if let Some((title, job)) = click {
        data["result"] = match system.run(DEMO.user, job).await? {
            JobEnd::Finished(result) => json!({ "title": title, "lines": Vec::from_iter(result.output.lines()) }),
            JobEnd::Dumped(dump) => json!({ "title": title, "error": dump.failure.error, "text": dump.short_text() }),
        };
    }
    if !system.options.serves_app() {
        data["classes"] = json!(classrun_classes(system));
        return Ok(data);
    }
    let rows = async |table| match system.run(DEMO.user, Job::Rows { table }).await? {
        JobEnd::Finished(result) => Ok(result.rows),
        JobEnd::Dumped(dump) => Err(Error::Worker(dump.short_text())),
    };
    let customers = rows("ZDL_CUSTOMER").await?;
    let orders = rows("ZDL_ORDER").await?.into_iter().map(|order| {
        let customer = customers.iter().find(|customer| customer.get("customer_id") == order.get("customer_id"));
        let (price, total) = (amount(&order, "unit_price"), amount(&order, "total"));
        json!({ "customer": customer, "price": price, "total": total, "row": order })
    });
    data["orders"] = json!(Vec::from_iter(orders));
    Ok(data)
}

fn amount(row: &BTreeMap<String, String>, column: &str) -> Option<String> {
    row.get(column)?.parse::<f64>().ok().filter(|amount| *amount != 0.0).map(|amount| format!("{amount:.2}"))
}

fn classrun_classes(system: &System) -> Vec<String> {
    let repository = system.repository();
    let runnable = repository.objects().filter(|(id, object)| {
        let implements = |text: &str| text.to_lowercase().contains("if_oo_adt_classrun~main");
        id.kind == &CLASS
            && object.package != BASIS
            && repository.part(&id.main_file()).is_some_and(|part| implements(&part.active.text))
    });
    runnable.map(|(id, _)| id.name).collect()
}
