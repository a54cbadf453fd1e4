//! `GET /metrics`. What the store knows is read when Prometheus asks, so nothing runs in between.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use cases::State;
use jiff::Timestamp;
use prometheus_client::encoding::prometheus_text;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::config::Config;
use crate::service::health::Health;
use crate::store::Store;

/// From a reminder to an analysis by an agent.
const STEP_SECONDS: [f64; 11] = [0.1, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 900.0];

type By<M> = Family<[(&'static str, String); 1], M>;

/// The counters start at 0 with the process, as Prometheus expects.
pub struct Metrics {
    store: Store,
    sweep: Duration,
    started: Timestamp,
    dumps: By<Counter>,
    steps: By<Histogram>,
    spent: Mutex<Spent>,
}

/// Old transcripts are removed from the store, and a counter must not fall. So each reading adds what is new.
#[derive(Clone, Copy)]
struct Spent {
    until: Timestamp,
    calls: u32,
    dollars: f64,
}

impl Metrics {
    pub(super) fn new(config: &Config, store: &Store) -> Self {
        let started = Timestamp::now();
        let metrics = Self {
            store: store.clone(),
            sweep: config.timing.sweep.unsigned_abs(),
            started,
            dumps: By::default(),
            steps: By::new_with_constructor(|| Histogram::new(STEP_SECONDS)),
            spent: Mutex::new(Spent { until: started, calls: 0, dollars: 0.0 }),
        };
        config.systems().iter().for_each(|system| metrics.note_dumps(&system.name, 0));
        metrics
    }

    pub fn note_dumps(&self, system: &str, new: usize) {
        self.dumps.get_or_create(&[("system", system.to_owned())]).inc_by(new as u64);
    }

    pub(super) fn note_step(&self, step: &str, time: Duration) {
        self.steps.get_or_create(&[("step", step.to_owned())]).observe(time.as_secs_f64());
    }

    pub fn route(self: &Arc<Self>, health: &Health) -> Router {
        let (metrics, health) = (self.clone(), health.clone());
        let answer = async move |headers: HeaderMap| {
            metrics.answer(&headers, &health).unwrap_or_else(|error| {
                tracing::warn!("cannot give the metrics: {error:#}");
                (StatusCode::SERVICE_UNAVAILABLE, "The store cannot be read. The log says why.\n").into_response()
            })
        };
        Router::new().route("/metrics", axum::routing::get(answer))
    }

    fn answer(&self, headers: &HeaderMap, health: &Health) -> Result<Response> {
        let credentials = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let token = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        if !self.store.inbox_key()?.matches(token.unwrap_or_default().1.trim()) {
            let text =
                "Send the inbox's key as a bearer token. It is the end of the link that `watcher inbox` prints.\n";
            return Ok((StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], text).into_response());
        }
        let mut text = String::new();
        prometheus_text::encode(&mut text, &self.read(health)?)?;
        Ok(([(CONTENT_TYPE, prometheus_text::CONTENT_TYPE)], text).into_response())
    }

    fn read(&self, health: &Health) -> Result<Registry> {
        let (store, now, spent) = (&self.store, Timestamp::now(), self.spent()?);
        let no_cases = State::ALL.map(|state| (state.as_str().to_owned(), 0));
        let cases = no_cases.into_iter().chain(store.count_by_state()?).map(|(state, count)| (state, count as f64));
        let age = |read: Option<Timestamp>| read.unwrap_or(self.started).duration_until(now).as_secs_f64().max(0.0);
        let ages = health.last_reads().into_iter().map(|(system, read)| (system, age(read)));
        let news = store.undelivered()?.into_iter().map(|(channel, count)| (channel, count as f64));

        let mut all = Registry::with_prefix("dump_watcher");
        all.register("dumps_seen", "New dumps in the feed, also those that open no case", self.dumps.clone());
        all.register("cases", "Cases in the store", gauges("state", cases));
        all.register("step_duration_seconds", "How long the steps of cases took", self.steps.clone());
        all.register(
            "feed_read_age_seconds",
            "Time since the dump feed was last read, or since the start if it never was",
            gauges("system", ages),
        );
        all.register(
            "feed_sweep_interval_seconds",
            "The configured time between two reads of a quiet feed",
            ConstGauge::new(self.sweep.as_secs_f64()),
        );
        all.register("undelivered_news", "Messages that a channel has not taken yet", gauges("channel", news));
        all.register("model_calls", "Answers of a model", ConstCounter::new(spent.calls));
        all.register("model_cost_dollars", "What those answers cost", ConstCounter::new(spent.dollars));
        all.register("paused", "1 while the watcher is paused", ConstGauge::new(i64::from(store.is_paused()?)));
        Ok(all)
    }

    fn spent(&self) -> Result<Spent> {
        let mut spent = self.spent.lock().unwrap_or_else(PoisonError::into_inner);
        let until = Timestamp::now().max(spent.until);
        let (calls, dollars) = self.store.spent_between(spent.until, until)?;
        *spent = Spent { until, calls: spent.calls + calls, dollars: spent.dollars + dollars };
        Ok(*spent)
    }
}

/// Of two values with the same label, the later one counts.
fn gauges(label: &'static str, values: impl Iterator<Item = (String, f64)>) -> By<Gauge<f64, AtomicU64>> {
    let family = By::<Gauge<f64, AtomicU64>>::default();
    for (name, value) in values {
        family.get_or_create(&[(label, name)]).set(value);
    }
    family
}
