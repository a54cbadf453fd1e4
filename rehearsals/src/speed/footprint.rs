//! What the service takes while nothing happens, and with a full store. Only Linux tells memory and wake-ups.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::time::sleep;

use super::stopwatch::Stopwatch;
use super::workload::{TRIGGERS, Workload};
use super::{Figure, dumping_classes, median};
use crate::rig::{Feed, Rig, wait_for};

/// Longer than any connection or thread that the last case may have left idle.
const SETTLING: Duration = Duration::from_secs(95);
const WATCHED: Duration = Duration::from_secs(60);
const KINDS: usize = 50;
const BATCH: usize = 5000;

/// A service that has proposed a fix, and has nothing more to do.
pub struct Idle {
    stopwatch: Stopwatch,
    memory_at_start: f64,
    requests_of_sweep: f64,
}

impl Idle {
    pub async fn after_a_case(program: &Path, workload: &Workload) -> Result<Self> {
        let (requests_of_sweep, mut stopwatch) =
            tokio::try_join!(requests_of_sweep(program), Stopwatch::start(program, workload))?;
        let memory_at_start = stopwatch.service.megabytes("VmRSS")?;
        stopwatch.dump(TRIGGERS[0]).await?;
        Ok(Self { stopwatch, memory_at_start, requests_of_sweep })
    }

    pub async fn measure(self) -> Result<Vec<Figure>> {
        let service = &self.stopwatch.service;
        sleep(SETTLING).await;
        let before = service.wake_ups()?;
        sleep(WATCHED).await;
        let memory = Figure::new("Idle memory, after a case", service.megabytes("VmRSS")?, "MB");
        Ok(vec![
            memory.beside("at the start", self.memory_at_start).at_most(20.0),
            Figure::new("Idle memory that is not the program's file", service.megabytes("RssAnon")?, "MB"),
            Figure::new("Idle wake-ups", service.wake_ups()?.saturating_sub(before) as f64, "a minute").at_most(0.0),
            Figure::new("Idle requests", self.requests_of_sweep, "a sweep").at_most(1.0),
        ])
    }
}

async fn requests_of_sweep(program: &Path) -> Result<f64> {
    let rig = Rig::start(program, &[]).await?;
    rig.configure("[timing]\nsweep = \"2s\"")?;
    let _service = rig.service(&[]).await?;
    sleep(Duration::from_secs(3)).await;
    let before = rig.requests()?.len();
    sleep(Duration::from_secs(7)).await;
    let requests = rig.requests()?.split_off(before);
    let sweeps = 1 + requests.windows(2).filter(|pair| pair[1].started - pair[0].ended > 1_000_000).count();
    Ok(requests.len() as f64 / sweeps as f64)
}

pub async fn full_store(program: &Path) -> Result<Vec<Figure>> {
    let (classes, files) = dumping_classes(KINDS);
    let rig = Rig::with_sources(program, &files, &[]).await?;
    rig.configure("[timing]")?;
    let feed = Feed::of(&rig, &Vec::from_iter(classes.iter().map(String::as_str))).await?;
    let (few_start, few_inbox, few_memory) = filled_to(&rig, &feed, 10_000).await?;
    let (start, inbox, memory) = filled_to(&rig, &feed, 100_000).await?;
    let beside = "with 10,000";
    Ok(vec![
        Figure::new("Peak memory, up to 100,000 dumps", memory, "MB").beside(beside, few_memory).at_most(40.0),
        Figure::new("Start-up with 100,000 dumps", start, "ms").beside(beside, few_start).at_most(2.0 * few_start),
        Figure::new("Inbox with 100,000 dumps", inbox, "ms").beside(beside, few_inbox).at_most(2.0 * few_inbox),
    ])
}

/// The times for a start and for the inbox, and the peak memory of the service that took the dumps in.
async fn filled_to(rig: &Rig, feed: &Feed, dumps: u64) -> Result<(f64, f64, f64)> {
    let counted = async || anyhow::Ok(rig.cases().await?.iter().filter_map(|case| case["count"].as_u64()).sum::<u64>());
    let mut service = rig.service(&[]).await?;
    loop {
        let before = counted().await?;
        if before >= dumps {
            break;
        }
        feed.list((0..BATCH).map(|number| (number % KINDS, (number / 100) as i64)));
        wait_for("a batch of dumps", async || Ok((counted().await? >= before + BATCH as u64).then_some(()))).await?;
        feed.clear();
    }
    for place in 0..KINDS {
        rig.settled(place).await?;
    }
    let (inbox, mut starts) = (time_of_inbox(rig, "").await?, Vec::new());
    let memory = service.megabytes("VmHWM")?;
    service.stop().await?;
    for _ in 0..11 {
        starts.push(time_to_start(rig).await?);
    }
    Ok((median(starts), inbox, memory))
}

/// Their error is muted, since 10,000 analyses would take hours.
pub async fn many_cases(program: &Path) -> Result<Vec<Figure>> {
    let (classes, files) = dumping_classes(1);
    let rig = Rig::with_sources(program, &files, &[]).await?;
    rig.configure("[timing]")?;
    let feed = Feed::of(&rig, &[&classes[0]]).await?;
    feed.state().numbered = Some(classes[0].to_uppercase());
    rig.json(&["mute", "--error", "ASSERTION_FAILED"]).await?;
    let service = rig.service(&[]).await?;
    for thousands in 1..=10 {
        feed.list((0..1000).map(|number| (0, number / 100)));
        wait_for("a batch of cases", async || Ok((rig.cases().await?.len() >= thousands * 1000).then_some(()))).await?;
        feed.clear();
    }
    Ok(vec![
        Figure::new("Inbox with 10,000 cases", time_of_inbox(&rig, "").await?, "ms").at_most(100.0),
        Figure::new("Search in 10,000 cases", time_of_inbox(&rig, "&search=zcl+0042").await?, "ms").at_most(100.0),
        Figure::new("Peak memory, up to 10,000 cases", service.megabytes("VmHWM")?, "MB"),
    ])
}

async fn time_of_inbox(rig: &Rig, query: &str) -> Result<f64> {
    let url = rig.json(&["inbox"]).await?["url"].as_str().context("the inbox has no link")?.to_owned() + query;
    let (http, mut times) = (reqwest::Client::builder().no_proxy().build()?, Vec::new());
    for _ in 0..51 {
        let start = Instant::now();
        http.get(&url).send().await?.error_for_status()?.bytes().await?;
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    Ok(median(times))
}

/// Until the feed has been read once.
async fn time_to_start(rig: &Rig) -> Result<f64> {
    let start = Instant::now();
    let mut service = rig.command(&["run"]).stderr(std::process::Stdio::piped()).spawn()?;
    let mut log = BufReader::new(service.stderr.take().context("the service has no log")?).lines();
    while !log.next_line().await?.context("the service did not start")?.contains("watching ") {}
    let time = start.elapsed().as_secs_f64() * 1000.0;
    service.kill().await?;
    Ok(time)
}
