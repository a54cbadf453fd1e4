//! A service between a slowed lab and a stand-in for ntfy, which note when each request and each push comes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::http::header::AUTHORIZATION;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::{sleep, timeout};

use super::milliseconds;
use super::workload::Workload;
use crate::rig::{Call, PATIENCE, Process, Relay, Rig, wait_for};

/// Added to each request.
const DELAY: Duration = Duration::from_millis(50);
/// After this long without a request, the watcher has tidied up.
const QUIET: Duration = Duration::from_secs(1);

pub struct Stopwatch {
    pub service: Process,
    rig: Rig,
    log: Log,
    pushes: UnboundedReceiver<(Timestamp, String)>,
    _relays: [Relay; 2],
}

/// A request of the watcher's, with its answer.
#[derive(Clone)]
pub struct Exchange {
    /// The method, the path and the query.
    pub request: String,
    pub started: Timestamp,
    /// `None` while it is under way.
    pub ended: Option<Timestamp>,
    /// A hash of the path and the answer, if that is source text.
    pub source: Option<u64>,
}

/// From a dump or a tap to the push that follows.
pub struct Stage {
    pub from: Timestamp,
    pub to: Timestamp,
    /// Those that began in that time.
    pub exchanges: Vec<Exchange>,
    pub push: Value,
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<Exchange>>>);

impl Stopwatch {
    pub async fn start(program: &Path, workload: &Workload) -> Result<Self> {
        let mut rig = workload.lab(program).await?;
        // As on a first day. It creates the trial class, and has the lab load its compiler.
        rig.json(&["doctor"]).await?;
        let (sender, pushes) = unbounded_channel();
        let take = move |call: Call| {
            sender.send((Timestamp::now(), call.body)).ok();
            async { Some("{}".into_response()) }
        };
        let ntfy = Relay::start("", take).await?;
        rig.environment.extend([("NTFY_URL".into(), ntfy.url.clone()), ("NTFY_TOPIC".into(), "speed".into())]);

        let (log, own_logon) = (Log::default(), Arc::new(OnceLock::new()));
        let shared = log.clone();
        let pass_on = move |call: Call| {
            // The service speaks first. Another logon is that of the user who causes a dump, and a logoff has none.
            let logon = call.head.headers.get(AUTHORIZATION);
            let is_own = logon.is_none_or(|logon| own_logon.get_or_init(|| logon.clone()) == logon);
            let log = shared.clone();
            async move { if is_own { log.pass_on(call).await } else { call.pass_on().await }.ok() }
        };
        let _relays = [ntfy, rig.relay(pass_on).await?];
        Ok(Self { service: rig.service(&[]).await?, rig, log, pushes, _relays })
    }

    /// Runs a class that dumps. The push must ask for the approval of a proven fix.
    pub async fn dump(&mut self, trigger: &str) -> Result<Stage> {
        ensure!(self.rig.dumps(trigger).await?, "{trigger} did not dump");
        let dumped = self.rig.dump_times()?.into_iter().next_back();
        let stage = self.until_push(dumped.context("the lab has no dump")?).await?;
        let case = self.latest_case().await?;
        ensure!(case["evidence"] == "proven", "the case has no proven fix: {case:#}\n{}", self.service.log()?);
        Ok(stage)
    }

    pub async fn approve(&mut self, asked: &Stage) -> Result<Stage> {
        let field = |name| asked.push["actions"][0][name].as_str().context("the push has no button");
        let http = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false).build()?;
        let tapped = Timestamp::now();
        http.post(field("url")?).body(field("body")?.to_owned()).send().await?.error_for_status()?;
        let stage = self.until_push(tapped).await?;
        let case = self.latest_case().await?;
        ensure!(case["state"] == "fixed", "the case ended as {}: {}", case["state"], case["message"]);
        Ok(stage)
    }

    async fn until_push(&mut self, from: Timestamp) -> Result<Stage> {
        let (to, push) = timeout(PATIENCE * 2, self.pushes.recv()).await.ok().flatten().context("no push came")?;
        let is_over = |exchange: &Exchange| exchange.ended.is_some_and(|ended| ended + QUIET < Timestamp::now());
        let quiet_log = async || Ok(Some(self.log.all().clone()).filter(|all| all.iter().all(is_over)));
        let all = wait_for("the last request", quiet_log).await?.into_iter().filter(|exchange| exchange.started < to);
        let exchanges = all.filter(|exchange| exchange.started >= from).collect();
        Ok(Stage { from, to, exchanges, push: serde_json::from_str(&push)? })
    }

    async fn latest_case(&self) -> Result<Value> {
        self.rig.cases().await?.pop().context("there is no case")
    }
}

impl Log {
    async fn pass_on(&self, call: Call) -> Result<Response> {
        let request = format!("{} {}", call.head.method, call.head.uri).to_lowercase();
        let asks_for_source =
            request.starts_with("get") && ["/source/", "/includes/"].iter().any(|it| request.contains(it));
        let place = {
            let mut all = self.all();
            all.push(Exchange { request, started: Timestamp::now(), ended: None, source: None });
            all.len() - 1
        };
        sleep(DELAY).await;
        let (head, body) = call.pass_on().await?.into_parts();
        let body = axum::body::to_bytes(body, usize::MAX).await?;
        let mut hasher = DefaultHasher::new();
        (call.path().to_lowercase(), &body).hash(&mut hasher);
        let is_text = head.headers.get("content-type").is_some_and(|kind| kind.as_bytes().starts_with(b"text/plain"));
        let exchange = &mut self.all()[place];
        exchange.source = (asks_for_source && is_text && head.status == 200).then(|| hasher.finish());
        exchange.ended = Some(Timestamp::now());
        Ok(Response::from_parts(head, body.into()))
    }

    fn all(&self) -> MutexGuard<'_, Vec<Exchange>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Stage {
    pub fn time(&self) -> f64 {
        milliseconds(self.from, self.to)
    }

    /// The time during which no request was under way.
    pub fn own_time(&self) -> f64 {
        let (mut reached, mut own) = (self.from, 0.0);
        for (started, ended) in self.spans().chain([(self.to, self.to)]) {
            own += milliseconds(reached, started).max(0.0);
            reached = reached.max(ended);
        }
        own
    }

    /// The most requests of which each began after the one before had ended.
    pub fn rounds(&self) -> usize {
        let mut spans = Vec::from_iter(self.spans());
        spans.sort_unstable_by_key(|(_, ended)| *ended);
        let mut reached = self.from;
        spans.retain(|&(started, ended)| {
            let follows = started >= reached;
            reached = if follows { ended } else { reached };
            follows
        });
        spans.len()
    }

    /// How often SAP sent a text that it had sent in this stage or in that one. The trial class does not count.
    pub fn sources_read_again(&self, earlier: &Self) -> usize {
        let mut known =
            std::collections::HashSet::<u64>::from_iter(earlier.exchanges.iter().filter_map(|it| it.source));
        let real = self.exchanges.iter().filter(|exchange| !exchange.request.contains("_trial/"));
        real.filter_map(|exchange| exchange.source).filter(|source| !known.insert(*source)).count()
    }

    /// A line for each request, with its start and its length.
    pub fn listing(&self) -> String {
        let line = |(exchange, (started, ended)): (&Exchange, _)| {
            let request = exchange.request.split("sap-client").next().unwrap_or_default().trim_end_matches(['?', '&']);
            format!("{:7.0} ms {:6.0} ms  {request}\n", milliseconds(self.from, started), milliseconds(started, ended))
        };
        self.exchanges.iter().zip(self.spans()).map(line).collect()
    }

    pub fn spans(&self) -> impl Iterator<Item = (Timestamp, Timestamp)> {
        self.exchanges.iter().map(|exchange| (exchange.started, exchange.ended.unwrap_or(self.to)))
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// From 10 ms to 100 ms.
    pub fn stage(requests: &[(&str, i64, i64)]) -> Stage {
        let at = |milliseconds| Timestamp::from_millisecond(milliseconds).unwrap();
        let exchange = |&(request, started, ended): &(&str, i64, i64)| Exchange {
            request: request.into(),
            started: at(started),
            ended: Some(at(ended)),
            source: None,
        };
        let exchanges = requests.iter().map(exchange).collect();
        Stage { from: at(10), to: at(100), exchanges, push: Value::Null }
    }

    #[test]
    fn requests_that_overlap_are_one_round_and_leave_no_own_time() {
        let stage = stage(&[("", 15, 30), ("", 20, 25), ("", 34, 38), ("", 45, 120)]);
        assert_eq!((stage.own_time(), stage.rounds()), (5.0 + 4.0 + 7.0, 3));
    }
}
