//! How long a dump stands in the feed before the watcher has a case for it, and before a plain poll sees it.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use jiff::{SignedDuration, Timestamp};
use tokio::time::{Instant, interval, sleep_until};

use super::{Figure, dumping_classes, milliseconds, opened_at};
use crate::rig::{Rig, wait_for};

const DUMPS: usize = 40;
/// Over all dumps, this spreads the moments of listing evenly over any pace of one or two seconds.
const GAP: Duration = Duration::from_millis(1350);
const FEED_LAG: SignedDuration = SignedDuration::from_secs(12);
const POLL: Duration = Duration::from_secs(2);

pub async fn measure(program: &Path) -> Result<Vec<Figure>> {
    let (classes, files) = dumping_classes(DUMPS);
    let rig = Rig::with_sources(program, &files, &["--profile", "realistic"]).await?;
    // With no allowed package there are no trials, which would keep the lab from dumping on time.
    rig.edit_configuration(|text| text.replace("packages = ", "# "))?;
    rig.colleague.0.run_tests(&crate::rig::class(&classes[0])?).await?;
    let _service = rig.service(&[]).await?;
    let cause_dumps = async {
        let start = Instant::now();
        for (number, class) in (0..).zip(&classes) {
            sleep_until(start + GAP * number).await;
            rig.dumps(class).await?;
        }
        Ok(())
    };
    let ((), polled) = tokio::try_join!(cause_dumps, poll(&rig))?;

    let cases = wait_for("all cases", async || Ok(Some(rig.cases().await?).filter(|all| all.len() == DUMPS))).await?;
    let mut opened = Vec::new();
    for case in cases {
        opened.push(opened_at(&rig.json(&["show", case["id"].as_str().context("a case has no id")?]).await?)?);
    }
    let listed = Vec::from_iter(rig.dump_times()?.into_iter().map(|at| at + FEED_LAG));
    // The mean of the differences does not depend on which moment belongs to which dump.
    let mean = |seen: Vec<_>| listed.iter().zip(seen).map(|(a, b)| milliseconds(*a, b)).sum::<f64>() / DUMPS as f64;
    Ok(vec![
        Figure::new("Dump listed to case opened", mean(opened), "ms").beside("2 s poll", mean(polled)).at_most(600.0),
    ])
}

/// When each dump was first seen.
async fn poll(rig: &Rig) -> Result<Vec<Timestamp>> {
    let (mut ticks, mut seen) = (interval(POLL), Vec::new());
    while seen.len() < DUMPS {
        ticks.tick().await;
        let listed = rig.colleague.0.dump_feed(&Default::default()).await?.entries.len();
        seen.resize(listed, Timestamp::now());
    }
    Ok(seen)
}
