//! What an operator's tools learn of the service: metrics that Prometheus fetches, and a trace of each case.

mod collector;
mod metrics;
mod spans;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use cases::{Case, State, Step};
use tracing::Instrument;

use self::collector::Collector;
pub use self::metrics::Metrics;
use self::spans::StepSpan;
pub use self::spans::layer;
use crate::config::Config;
use crate::error::{Remedy, StepError};
use crate::store::Store;

pub struct Telemetry {
    pub metrics: Arc<Metrics>,
    store: Store,
    collector: Option<Arc<Collector>>,
}

impl Telemetry {
    /// Sends nothing yet.
    pub fn new(config: &Config, store: &Store) -> Result<Self> {
        let collector = config.otlp.as_ref().map(|otlp| Collector::new(config, otlp)).transpose()?.map(Arc::new);
        Ok(Self { metrics: Arc::new(Metrics::new(config, store)), store: store.clone(), collector })
    }

    /// Times the step. With a collector, it and its requests to SAP and to a model become spans of the case's trace.
    pub async fn observe<T>(&self, case: &Case, step: Step, work: impl Future<Output = T>) -> T {
        let (name, began) = (name_of(step), Instant::now());
        let result = match &self.collector {
            None => work.await,
            Some(collector) => {
                // An analysis is the first thing that the timeline tells of, after the dump.
                if case.state == State::Queued
                    && let Ok([noticed]) = self.store.timeline(&case.id).as_deref()
                    && let Ok(opened) = noticed.at.try_into()
                {
                    collector.add(spans::root(case, opened));
                }
                let step = StepSpan::begin(collector, case, name);
                let result = work.instrument(step.span.clone()).await;
                if let Ok(Some(case)) = self.store.case(&case.id) {
                    step.span.record("case.state", case.state.as_str());
                }
                result
            }
        };
        self.metrics.note_step(name, began.elapsed());
        result
    }

    /// Sends spans as they end.
    pub async fn run(&self) -> Infallible {
        match &self.collector {
            Some(collector) => collector.run().await,
            None => std::future::pending().await,
        }
    }

    /// For a process that is about to end.
    pub async fn flush(&self) {
        if let Some(collector) = &self.collector {
            collector.flush().await;
        }
    }
}

/// Marks the span of the running step as failed. The error's own words may quote code or values, and stay out.
pub fn note_failure(error: &StepError) {
    let kind = match error {
        _ if matches!(error.remedy(), Remedy::Wait(_)) => return,
        StepError::ObjectHeld { .. } => return,
        StepError::Sap(_) => "sap",
        StepError::Store(_) => "store",
        _ => "other",
    };
    tracing::Span::current().record("error.type", kind);
}

fn name_of(step: Step) -> &'static str {
    match step {
        Step::Analyze => "analyze",
        Step::Write => "deliver",
        Step::Remind => "remind",
        Step::TimeOut => "time_out",
        Step::OfferAgain => "offer_again",
        Step::Review => "review",
        Step::AnalyzeAfresh => "reopen",
        Step::Follow => "follow",
    }
}
