//! What an operator's tools get: metrics and alert rules that promtool accepts, and a trace of each case.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, Uri};
use lab::app::SMALL_ORDER;
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::any_value::Value::{IntValue, StringValue};
use opentelemetry_proto::tonic::trace::v1::Span;
use prost::Message;
use rehearsals::rig::{Rig, wait_for};

use crate::engines::{PRICING_GUARD, pricing_fix, use_model};
use crate::scene::*;
use crate::support::model::{Answer, Model};
use crate::support::process::{command, output, repository};

/// Keeps whatever it is sent, and turns the first request down.
struct Collector {
    url: String,
    requests: Arc<Mutex<Vec<(Uri, HeaderMap, Bytes)>>>,
}

impl Collector {
    async fn start() -> Result<Self> {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        let collector = Self { url: format!("http://{}", listener.local_addr()?), requests: Arc::default() };
        let requests = collector.requests.clone();
        let take = async move |uri, headers, body| {
            let mut requests = requests.lock().unwrap();
            requests.push((uri, headers, body));
            if requests.len() == 1 { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::OK }
        };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(take)).into_future());
        Ok(collector)
    }

    fn requests(&self) -> Vec<(Uri, HeaderMap, Bytes)> {
        self.requests.lock().unwrap().clone()
    }

    fn spans(&self) -> Vec<Span> {
        let taken = self.requests().into_iter().skip(1);
        let resources = taken.flat_map(|(.., body)| ExportTraceServiceRequest::decode(body).unwrap().resource_spans);
        resources.flat_map(|resource| resource.scope_spans).flat_map(|scope| scope.spans).collect()
    }

    /// Points each variable at it that would make another program send its traces here.
    fn lie_in_wait(&self, rig: &mut Rig) {
        let addresses =
            ["OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "HTTP_PROXY", "all_proxy"];
        rig.environment.extend(addresses.map(|name| (name.to_owned(), self.url.clone())));
        let others = [
            ("OTEL_TRACES_EXPORTER", "otlp"),
            ("OTEL_EXPORTER_OTLP_HEADERS", "x-ambient=1"),
            ("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip"),
            ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"),
            ("OTEL_RESOURCE_ATTRIBUTES", "ambient=1"),
        ];
        rig.environment.extend(others.map(|(name, value)| (name.to_owned(), value.to_owned())));
    }
}

fn attribute(span: &Span, key: &str) -> Option<String> {
    match span.attributes.iter().find(|attribute| attribute.key == key)?.value.clone()?.value? {
        StringValue(text) => Some(text),
        IntValue(number) => Some(number.to_string()),
        other => panic!("{key} is {other:?}"),
    }
}

/// The address of the metrics, and the inbox's key.
async fn scrape_target(rig: &Rig) -> Result<(String, String)> {
    let inbox = rig.json(&["inbox"]).await?;
    let (page, key) = text(&inbox, "url").split_once("/inbox?key=").context("the link has another form")?;
    Ok((format!("{page}/metrics"), key.to_owned()))
}

async fn metrics(rig: &Rig) -> Result<String> {
    let (url, key) = scrape_target(rig).await?;
    Ok(http().get(url).bearer_auth(key).send().await?.error_for_status()?.text().await?)
}

fn value(metrics: &str, series: &str) -> f64 {
    let line = metrics.lines().find_map(|line| line.strip_prefix("dump_watcher_")?.strip_prefix(series));
    line.and_then(|rest| rest.rsplit(' ').next()?.parse().ok()).unwrap_or_else(|| panic!("no {series} in\n{metrics}"))
}

fn alert_rules() -> std::path::PathBuf {
    repository().join("packaging/alerts.yml")
}

#[test]
fn the_alert_rules_pass_their_tests_in_promtool() {
    output(command("promtool").args(["check", "rules"]).arg(alert_rules()));
    output(command("promtool").args(["test", "rules"]).arg(alert_rules().with_extension("test.yml")));
}

#[tokio::test]
async fn metrics_need_the_key_and_tell_of_a_case_while_no_variable_turns_traces_on() -> Result<()> {
    let (mut rig, ambient) = (orders_lab().await?, Collector::start().await?);
    let model = Model::playing([Answer::verdict("unsure", "No tier fits.")]);
    use_model(&mut rig, &model);
    ambient.lie_in_wait(&mut rig);
    let is_down = async |_| Some(axum::response::IntoResponse::into_response(StatusCode::SERVICE_UNAVAILABLE));
    let ntfy = rehearsals::rig::Relay::start("", is_down).await?;
    rig.environment.extend([("NTFY_URL".into(), ntfy.url.clone()), ("NTFY_TOPIC".into(), "unheard".into())]);
    let (mut service, case) = case_of(&rig, SMALL_ORDER).await?;

    let (url, key) = scrape_target(&rig).await?;
    for request in [http().get(&url), http().get(&url).bearer_auth("wrong"), http().get(format!("{url}?key={key}"))] {
        assert_eq!(request.send().await?.status(), 401);
    }
    let has_step = |text: &String| text.contains("step_duration_seconds_count");
    let metrics = wait_for("the step's time", async || Ok(Some(metrics(&rig).await?).filter(has_step))).await?;
    let file = rig.folder().join("metrics.txt");
    std::fs::write(&file, &metrics)?;
    output(command("promtool").args(["check", "metrics"]).stdin(std::fs::File::open(file)?));

    for (series, expected) in [
        ("dumps_seen_total{system=", 1),
        (&format!("cases{{state={}}}", case["state"]), 1),
        ("cases{state=\"recovery_required\"}", 0),
        ("step_duration_seconds_count{step=\"analyze\"}", 1),
        ("undelivered_news{channel=\"ntfy\"}", 1),
        ("model_calls_total", model.requests().len()),
        ("paused", 0),
    ] {
        assert_eq!(value(&metrics, series), expected as f64, "{series}");
    }
    assert!(value(&metrics, "feed_read_age_seconds{system=") > 0.0);
    let cost = value(&metrics, "model_cost_dollars_total");
    assert!(cost > 0.0 && value(&self::metrics(&rig).await?, "model_cost_dollars_total") == cost);
    let rules = std::fs::read_to_string(alert_rules())?;
    for name in regex::Regex::new(r"dump_watcher_\w+")?.find_iter(&rules) {
        assert!(metrics.contains(&format!("# TYPE {} ", name.as_str())), "the rules use {name:?}");
    }

    rig.json(&["inbox", "--renew"]).await?;
    assert_eq!(http().get(url).bearer_auth(key).send().await?.status(), 401);
    service.stop().await?;
    assert_eq!(ambient.requests(), []);
    Ok(())
}

#[tokio::test]
async fn a_case_is_one_trace_across_processes_and_its_spans_hold_no_source_and_no_values() -> Result<()> {
    let (mut rig, collector, ambient) = (orders_lab().await?, Collector::start().await?, Collector::start().await?);
    let model = Model::playing([Answer::Try(pricing_fix(PRICING_GUARD))]);
    use_model(&mut rig, &model);
    ambient.lie_in_wait(&mut rig);
    rig.environment.push(("COLLECTOR_TOKEN".into(), "dummy-token".into()));
    rig.configure(&format!("[otlp]\nurl = {:?}\ntoken_env = \"COLLECTOR_TOKEN\"", collector.url))?;
    let (mut service, case) = case_of(&rig, SMALL_ORDER).await?;
    let has_ended = |step: &str| collector.spans().iter().any(|span| span.name == step).then_some(());
    wait_for("the span of the analysis", async || Ok(has_ended("analyze"))).await?;
    service.stop().await?;

    // With no service running, the command takes the step itself.
    let before = rig.requests()?.len();
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "fixed");
    let of_delivery = rig.requests()?.split_off(before);
    let mut service = rig.service(&[]).await?;
    decide(&rig, "undo", &case).await?;
    service.stop().await?;

    let spans = collector.spans();
    let (roots, others): (Vec<&Span>, Vec<&Span>) = spans.iter().partition(|span| span.parent_span_id.is_empty());
    let [root] = roots[..] else { panic!("{roots:?}") };
    assert_eq!(attribute(root, "case.id").as_deref(), Some(text(&case, "id")));
    assert!(spans.iter().all(|it| it.trace_id == root.trace_id && it.start_time_unix_nano <= it.end_time_unix_nano));
    let (steps, calls): (Vec<&Span>, Vec<&Span>) = others.iter().partition(|span| span.parent_span_id == root.span_id);
    let ends = Vec::from_iter(steps.iter().map(|it| format!("{} {}", it.name, attribute(it, "case.state").unwrap())));
    assert_eq!(ends, ["analyze awaiting_approval", "deliver fixed", "deliver restored"]);
    assert!(calls.iter().all(|call| steps.iter().any(|step| step.span_id == call.parent_span_id)));

    let count = |step: &Span, start: &str| {
        calls.iter().filter(|call| call.parent_span_id == step.span_id && call.name.starts_with(start)).count()
    };
    assert_eq!(count(steps[0], "chat claude-opus-5-5"), model.requests().len());
    assert_eq!(count(steps[0], "POST /sap/bc/adt/abapunit/testruns"), 2);
    for method in ["GET", "POST", "PUT"] {
        // The last logoff does not hold the command up.
        let sent = of_delivery.iter().filter(|it| it.method == method && it.path.starts_with("/sap/bc/adt")).count();
        assert_eq!(count(steps[1], &format!("{method} /sap/bc/adt")), sent, "{method}");
    }

    for (uri, headers, body) in collector.requests() {
        assert_eq!((uri.path(), headers["authorization"].to_str()?), ("/v1/traces", "Bearer dummy-token"));
        let sent = format!("{headers:?} {}", String::from_utf8_lossy(&body)).to_lowercase();
        for word in ["zcl_", "ls_tier", "percent", "getwa", "lockhandle", "ambient"] {
            assert!(!sent.contains(word), "{word}");
        }
    }
    // Beyond that, each text is of a form that has no room for anything read from SAP.
    let own = r"^((GET|POST|PUT) )?(/sap(/([a-zA-Z]+|\*))+)?$|^(GET|POST|PUT|\d+|[a-z_]+|(chat )?claude-opus-5-5)$";
    let own = regex::Regex::new(own)?;
    for span in &spans {
        let keys = span.attributes.iter().filter(|it| !["case.id", "case.system"].contains(&it.key.as_str()));
        for text in keys.filter_map(|it| attribute(span, &it.key)).chain([span.name.clone()]) {
            assert!(own.is_match(&text), "{text}");
        }
        assert!(span.events.is_empty() && span.status.as_ref().is_none_or(|status| status.message.is_empty()));
    }
    assert_eq!(ambient.requests(), []);
    Ok(())
}
