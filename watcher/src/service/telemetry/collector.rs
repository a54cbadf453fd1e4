//! Sends ended spans to the configured collector, as OTLP over HTTP.
//!
//! The SDK's own batching would need a thread that wakes on a timer, and would heed the `OTEL_*` variables.

use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use cases::Secret;
use opentelemetry::KeyValue;
use opentelemetry_http::{Bytes, HttpClient, HttpError, Request, Response};
use opentelemetry_otlp::{Protocol, RetryPolicy, SpanExporter, WithExportConfig, WithHttpConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::{SpanData, SpanExporter as _};
use reqwest::header::CONTENT_TYPE;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::config::{Config, Otlp, Timing, Usage};

/// Beyond this, while the collector is away, new spans are dropped. That is a few megabytes.
const MOST_WAITING: usize = 5000;
const MOST_TRIES: u32 = 6;
/// Spans that end within this time travel together.
const GATHERING: Duration = Duration::from_millis(500);
const TIME_TO_FLUSH: Duration = Duration::from_secs(5);

pub(super) struct Collector {
    exporter: SpanExporter,
    timing: Timing,
    waiting: Mutex<Vec<SpanData>>,
    arrival: Notify,
}

/// Takes only the body from the exporter, which adds headers from the environment.
#[derive(Debug)]
struct Post {
    http: reqwest::Client,
    url: String,
    token: Option<Secret>,
}

impl Collector {
    pub fn new(config: &Config, otlp: &Otlp) -> Result<Self> {
        let http = config.http_client(&otlp.url, otlp.proxy.as_ref(), otlp.ca_file.as_deref());
        let http = http.and_then(|http| Ok(http.build()?)).context("[otlp]").map_err(Usage::wrap)?;
        let mut exporter = SpanExporter::builder()
            .with_http()
            .with_http_client(Post { http, url: otlp.url.clone(), token: otlp.token.clone() })
            .with_endpoint(&otlp.url)
            .with_protocol(Protocol::HttpBinary)
            // Its pauses would block a thread.
            .with_retry_policy(RetryPolicy::disabled())
            .build()?;
        let resource = Resource::builder_empty().with_service_name(env!("CARGO_PKG_NAME"));
        let version = KeyValue::new("service.version", env!("CARGO_PKG_VERSION"));
        exporter.set_resource(&resource.with_attribute(version).build());
        Ok(Self { exporter, timing: config.timing, waiting: Mutex::default(), arrival: Notify::new() })
    }

    pub fn add(&self, span: SpanData) {
        let mut waiting = self.waiting();
        if waiting.len() < MOST_WAITING {
            waiting.push(span);
        }
        self.arrival.notify_one();
    }

    /// Sleeps while no span waits.
    pub async fn run(&self) -> Infallible {
        loop {
            self.arrival.notified().await;
            sleep(GATHERING).await;
            let mut failures = 0;
            while let Err(error) = self.send_waiting().await {
                if failures + 1 == MOST_TRIES {
                    self.give_up(&error);
                    break;
                }
                sleep(self.timing.pause_after(failures)).await;
                failures += 1;
            }
        }
    }

    pub async fn flush(&self) {
        let sent = timeout(TIME_TO_FLUSH, self.send_waiting()).await;
        sent.unwrap_or_else(|_| Err(anyhow!("it does not answer"))).unwrap_or_else(|error| self.give_up(&error));
    }

    /// They stay in the queue until they have arrived, so that a stop in between loses none.
    async fn send_waiting(&self) -> Result<()> {
        let batch = self.waiting().clone();
        let count = batch.len();
        if count > 0 {
            self.exporter.export(batch).await?;
            let mut waiting = self.waiting();
            let sent = count.min(waiting.len());
            *waiting = waiting.split_off(sent);
        }
        Ok(())
    }

    fn give_up(&self, error: &anyhow::Error) {
        let lost = std::mem::take(&mut *self.waiting()).len();
        tracing::warn!(
            "{lost} spans were dropped, since the collector does not take them ({error}). No case is affected. Check \
             that [otlp] url is its address for OTLP over HTTP, usually on port 4318"
        );
    }

    fn waiting(&self) -> MutexGuard<'_, Vec<SpanData>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[async_trait::async_trait]
impl HttpClient for Post {
    async fn send_bytes(&self, request: Request<Bytes>) -> Result<Response<Bytes>, HttpError> {
        let post = self.http.post(&self.url).header(CONTENT_TYPE, "application/x-protobuf").body(request.into_body());
        let post = self.token.iter().fold(post, |post, token| post.bearer_auth(token.reveal()));
        Ok(Response::builder().status(post.send().await?.status()).body(Bytes::new())?)
    }
}
