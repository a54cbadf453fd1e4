//! One case from its dump to its outcome, timed at the lab and at a stand-in for ntfy.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use axum::response::IntoResponse;
use jiff::Timestamp;
use serde_json::Value;
use tokio::sync::mpsc::unbounded_channel;
use tokio::time::timeout;

use super::{Figure, median, milliseconds, opened_at};
use crate::rig::{Call, PATIENCE, Relay, Request, Rig};

const TRIGGER: &str = "ZCL_DL_RUN_SMALL_ORDER";

/// What the realistic profile takes, in milliseconds.
const REQUEST: f64 = 80.0;
const ACTIVATION: f64 = 1000.0;
const TEST_RUN: f64 = 1000.0;

/// The shortest chains that the promises allow. Requests that need nothing from each other share a link.
const TO_PUSH: &[(&str, f64)] = &[
    ("read the dump", REQUEST),
    ("read the target and its package", REQUEST),
    ("lock the trial class", REQUEST),
    ("write the copy", REQUEST),
    ("write the tests", REQUEST),
    ("unlock", REQUEST),
    ("activate", ACTIVATION),
    ("run the tests on the old code", TEST_RUN),
    ("check its hash, and lock", REQUEST),
    ("write the fix", REQUEST),
    ("unlock", REQUEST),
    ("activate", ACTIVATION),
    ("run the tests on the fixed code", TEST_RUN),
    ("check its hash", REQUEST),
];
const TO_OUTCOME: &[(&str, f64)] = &[
    ("open the session that is journaled before the lock", REQUEST),
    ("lock", REQUEST),
    ("compare under the lock", REQUEST),
    ("write the fix", REQUEST),
    ("write the test", REQUEST),
    ("unlock", REQUEST),
    ("look for a foreign draft", REQUEST),
    ("activate", ACTIVATION),
    ("run the tests, and read back", TEST_RUN),
    ("see that the tests ran on that source", REQUEST),
];

/// The moments of one case.
struct Timed {
    dumped: Timestamp,
    opened: Timestamp,
    pushed: Timestamp,
    approved: Timestamp,
    fixed: Timestamp,
    requests: Vec<Request>,
}

pub async fn against_floor(program: &Path, repeat: usize) -> Result<Vec<Figure>> {
    let runs = time_cases(program, "realistic", repeat).await?;
    let stage = |measure, chain: &[(&str, f64)], span: fn(&Timed) -> f64| {
        let floor: f64 = chain.iter().map(|(_, time)| time).sum();
        Figure::new(measure, median(runs.iter().map(span).collect()), "ms").beside("floor", floor).at_most(1.05 * floor)
    };
    Ok(vec![
        stage("Case opened to push sent", TO_PUSH, |run| milliseconds(run.opened, run.pushed)),
        stage("Approve to outcome", TO_OUTCOME, |run| milliseconds(run.approved, run.fixed)),
    ])
}

pub async fn own_time(program: &Path, repeat: usize) -> Result<Vec<Figure>> {
    let runs = time_cases(program, "instant", repeat).await?;
    let whole = median(runs.iter().map(|run| milliseconds(run.dumped, run.pushed)).collect());
    let own = median(runs.iter().map(Timed::while_lab_is_idle).collect());
    Ok(vec![Figure::new("Own time from dump to push", own, "ms").beside("with the lab's", whole).at_most(50.0)])
}

/// A first case creates the trial class and warms the lab up, and does not count.
async fn time_cases(program: &Path, profile: &str, repeat: usize) -> Result<Vec<Timed>> {
    let mut rig = Rig::start(program, &["--profile", profile]).await?;
    let (sender, mut pushes) = unbounded_channel();
    let take = move |call: Call| {
        sender.send((Timestamp::now(), call.body)).ok();
        async { Some("{}".into_response()) }
    };
    let ntfy = Relay::start("", take).await?;
    rig.environment.extend([("NTFY_URL".into(), ntfy.url.clone()), ("NTFY_TOPIC".into(), "speed".into())]);
    let mut next_push = async || {
        let (at, body) = timeout(PATIENCE, pushes.recv()).await.ok().flatten().context("no push came")?;
        anyhow::Ok((at, serde_json::from_str::<Value>(&body)?))
    };
    let (_service, http) = (rig.service(&[]).await?, reqwest::Client::builder().no_proxy().build()?);

    let mut runs = Vec::new();
    for _ in 0..=repeat {
        rig.dumps(TRIGGER).await?;
        let (pushed, push) = next_push().await?;
        let case = rig.settled(0).await?;
        // Nobody decides before the trial class is empty again.
        tokio::time::sleep(std::time::Duration::from_secs(3)).await;
        let field = |name: &str| push["actions"][0][name].as_str().map(str::to_owned).context("the push has no button");
        let approved = Timestamp::now();
        http.post(field("url")?).body(field("body")?).send().await?.error_for_status()?;
        let (fixed, _) = next_push().await?;

        let case = rig.json(&["show", case["id"].as_str().context("the case has no id")?]).await?;
        ensure!(case["state"] == "fixed", "the case ended as {}", case["state"]);
        let opened = opened_at(&case)?;
        let dumped = rig.dump_times()?.into_iter().rfind(|at| *at <= opened).context("the lab has no such dump")?;
        runs.push(Timed { dumped, opened, pushed, approved, fixed, requests: rig.requests()? });
        rig.json(&["reset"]).await?;
    }
    Ok(runs.split_off(1))
}

impl Timed {
    /// The time from dump to push during which the lab was answering no request.
    fn while_lab_is_idle(&self) -> f64 {
        let (mut reached, end) = (self.dumped.as_microsecond(), self.pushed.as_microsecond());
        let mut spans = Vec::from_iter(self.requests.iter().map(|request| (request.started, request.ended)));
        spans.push((end, end));
        spans.sort_unstable();
        let mut idle = 0;
        for (started, ended) in spans.into_iter().take_while(|(started, _)| *started <= end) {
            idle += (started - reached).max(0);
            reached = reached.max(ended);
        }
        idle as f64 / 1000.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn own_time_is_what_overlapping_requests_leave_between_dump_and_push() {
        let at = |milliseconds| Timestamp::from_millisecond(milliseconds).unwrap();
        let request = |(from, to): (i64, i64)| Request { started: from * 1000, ended: to * 1000, ..Request::default() };
        let requests = [(0, 12), (15, 30), (20, 25), (34, 38), (45, 60)].map(request).to_vec();
        let run = Timed { dumped: at(10), opened: at(0), pushed: at(40), approved: at(0), fixed: at(0), requests };
        assert_eq!(run.while_lab_is_idle(), 9.0);
    }
}
