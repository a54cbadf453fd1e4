//! Turns `tracing` spans into OpenTelemetry's.
//!
//! Only spans with the target `trace` count, and only inside a step that has a collector. Log lines never become part
//! of one, and neither does a field that [`ATTRIBUTES`] does not list. So no source and no value can get in.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use cases::Case;
use opentelemetry::trace::{SpanContext, SpanId, SpanKind, Status, TraceFlags, TraceId, TraceState};
use opentelemetry::{InstrumentationScope, KeyValue, Value};
use opentelemetry_sdk::trace::SpanData;
use sha2::{Digest, Sha256};
use tracing::field::{Empty, Field, Visit};
use tracing::span::{Attributes, Id, Record};
use tracing::{Level, Span, Subscriber};
use tracing_subscriber::filter::{FilterExt, Targets, dynamic_filter_fn};
use tracing_subscriber::layer::Context;
use tracing_subscriber::registry::{ExtensionsMut, LookupSpan};
use tracing_subscriber::{Layer, Registry};

use super::Collector;

const TARGET: &str = "trace";
const STEP: &str = "step";

/// Each holds a number, a name from the configuration, or one of the watcher's own words.
const ATTRIBUTES: [&str; 9] = [
    "case.state",
    "error.type",
    "http.request.method",
    "http.response.status_code",
    "url.template",
    "gen_ai.operation.name",
    "gen_ai.request.model",
    "gen_ai.usage.input_tokens",
    "gen_ai.usage.output_tokens",
];

/// Ends when it is dropped, also if a trial that the step began is still tidying up.
pub(super) struct StepSpan {
    pub span: Span,
}

/// What the spans inside a step need to know of it.
#[derive(Clone)]
struct Parent {
    context: SpanContext,
    collector: Arc<Collector>,
}

/// A span that has not ended.
struct Open {
    data: SpanData,
    collector: Arc<Collector>,
}

struct Recorder;

pub fn layer<S: Subscriber + for<'a> LookupSpan<'a>>() -> impl Layer<S> {
    let is_in_step = dynamic_filter_fn(|span, context| span.name() == STEP || context.lookup_current().is_some());
    Recorder.with_filter(Targets::new().with_target(TARGET, Level::INFO).and(is_in_step))
}

/// The span that all steps of the case hang on. A case can last for weeks, so it covers only the wait for the first.
pub(super) fn root(case: &Case, opened: SystemTime) -> SpanData {
    let root = root_of(case);
    let span = SpanData { name: "case".into(), attributes: about(case), start_time: opened, ..below(&root) };
    SpanData { span_context: root, parent_span_id: SpanId::INVALID, ..span }
}

impl StepSpan {
    pub fn begin(collector: &Arc<Collector>, case: &Case, name: &'static str) -> Self {
        let span = tracing::info_span!(target: TARGET, parent: None, STEP, case.state = Empty, "error.type" = Empty);
        let step = Self { span };
        let data = SpanData { name: name.into(), attributes: about(case), ..below(&root_of(case)) };
        step.with_extensions(|mut extensions| {
            extensions.insert(Parent { context: data.span_context.clone(), collector: collector.clone() });
            extensions.insert(Open { data, collector: collector.clone() });
        });
        step
    }

    fn with_extensions(&self, change: impl FnOnce(ExtensionsMut)) {
        self.span.with_subscriber(|(id, subscriber)| {
            subscriber.downcast_ref::<Registry>()?.span(id).map(|span| change(span.extensions_mut()))
        });
    }
}

impl Drop for StepSpan {
    fn drop(&mut self) {
        self.with_extensions(end);
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Recorder {
    fn on_new_span(&self, fields: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        let Some(parent) = span.scope().find_map(|above| above.extensions().get::<Parent>().cloned()) else { return };
        let data = SpanData { name: span.name().into(), span_kind: SpanKind::Client, ..below(&parent.context) };
        let mut open = Open { data, collector: parent.collector };
        fields.record(&mut open);
        span.extensions_mut().insert(open);
    }

    fn on_record(&self, id: &Id, fields: &Record<'_>, context: Context<'_, S>) {
        if let Some(span) = context.span(id)
            && let Some(open) = span.extensions_mut().get_mut::<Open>()
        {
            fields.record(open);
        }
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        context.span(&id).into_iter().for_each(|span| end(span.extensions_mut()));
    }
}

impl Open {
    fn set(&mut self, field: &Field, value: impl Into<Value>) {
        if ATTRIBUTES.contains(&field.name()) {
            self.data.attributes.retain(|old| old.key.as_str() != field.name());
            self.data.attributes.push(KeyValue::new(field.name(), value));
        }
        if field.name() == "error.type" {
            self.data.status = Status::error("");
        }
    }
}

impl Visit for Open {
    fn record_str(&mut self, field: &Field, text: &str) {
        match field.name() {
            "otel.name" => self.data.name = text.to_owned().into(),
            _ => self.set(field, text.to_owned()),
        }
    }

    fn record_u64(&mut self, field: &Field, number: u64) {
        match field.name() {
            // For a call that another process made, and that is heard of only when it is over.
            "otel.began_ms_ago" => self.data.start_time -= Duration::from_millis(number),
            _ => self.set(field, i64::try_from(number).unwrap_or(i64::MAX)),
        }
    }

    /// Whatever is formatted may quote anything.
    fn record_debug(&mut self, _: &Field, _: &dyn Debug) {}
}

fn end(mut extensions: ExtensionsMut) {
    if let Some(Open { data, collector }) = extensions.remove() {
        collector.add(SpanData { end_time: SystemTime::now(), ..data });
    }
}

/// It follows from the case alone, so every process that takes one of its steps adds to the same trace.
fn root_of(case: &Case) -> SpanContext {
    let hash: [u8; 32] = Sha256::digest(format!("trace of case {} in {}", case.id, case.system)).into();
    let (trace, span) = (std::array::from_fn(|at| hash[at]), std::array::from_fn(|at| hash[16 + at]));
    sampled(TraceId::from_bytes(trace), SpanId::from_bytes(span))
}

fn about(case: &Case) -> Vec<KeyValue> {
    vec![KeyValue::new("case.id", case.id.clone()), KeyValue::new("case.system", case.system.clone())]
}

/// A new span that starts now.
fn below(parent: &SpanContext) -> SpanData {
    let id = getrandom::u64().expect("the system has random numbers");
    SpanData {
        span_context: sampled(parent.trace_id(), SpanId::from_bytes(id.to_be_bytes())),
        parent_span_id: parent.span_id(),
        parent_span_is_remote: false,
        span_kind: SpanKind::Internal,
        name: "".into(),
        start_time: SystemTime::now(),
        end_time: SystemTime::now(),
        attributes: Vec::new(),
        dropped_attributes_count: 0,
        events: Default::default(),
        links: Default::default(),
        status: Status::Unset,
        instrumentation_scope: InstrumentationScope::builder(env!("CARGO_PKG_NAME")).build(),
    }
}

fn sampled(trace: TraceId, span: SpanId) -> SpanContext {
    SpanContext::new(trace, span, TraceFlags::SAMPLED, false, TraceState::default())
}
