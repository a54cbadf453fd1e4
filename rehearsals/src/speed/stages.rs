//! Two cases in the same code, from dump to outcome, beside their floors.

use std::path::Path;

use anyhow::Result;

use super::floor::Floor;
use super::stopwatch::{Stage, Stopwatch};
use super::workload::{TRIGGERS, Workload};
use super::{Figure, Options};

const MOST_OF_FLOOR: f64 = 1.1;
const MOST_OWN_TIME: f64 = 100.0;

/// Each repeat has a lab of its own, so that no first dump finds anything read or compiled.
pub async fn measure(program: &Path, workload: &Workload, options: &Options) -> Result<Vec<Figure>> {
    let (levels, texts) = (workload.levels(), workload.texts_of_copy());
    let stages = [
        ("Dump to push", Floor::to_push(texts, &levels, false)),
        ("Approve to outcome", Floor::to_outcome()),
        ("Second dump to push", Floor::to_push(texts, &levels, true)),
    ];
    let mut runs = Vec::new();
    for _ in 0..options.repeat.get() {
        let mut stopwatch = Stopwatch::start(program, workload).await?;
        let first = stopwatch.dump(TRIGGERS[0]).await?;
        let outcome = stopwatch.approve(&first).await?;
        // SAP dates a change to the second, so the watcher relies on no text that is newer than this.
        tokio::time::sleep(std::time::Duration::from_secs(3)).await;
        runs.push([first, outcome, stopwatch.dump(TRIGGERS[1]).await?]);
    }

    let mut figures = vec![Figure::new(format!("Size of {}", workload.target), workload.lines() as f64, "lines")];
    for (at, (name, floor)) in stages.iter().enumerate() {
        let mut all = Vec::from_iter(runs.iter().map(|run| &run[at]));
        all.sort_by(|a, b| a.time().total_cmp(&b.time()));
        let median = all[all.len() / 2];
        if options.requests {
            eprintln!("\n{name}:\n{}", median.listing());
        }
        figures.extend(beside_floor(name, median, floor));
    }
    let read_again = runs.iter().map(|[first, _, second]| second.sources_read_again(first)).max().unwrap_or_default();
    figures.push(Figure::new("Second dump: sources read again", read_again as f64, "texts").at_most(0.0));
    Ok(figures)
}

fn beside_floor(name: &str, stage: &Stage, floor: &Floor) -> [Figure; 4] {
    let figure = |measure: &str, value, unit, floor: f64| {
        Figure::new(format!("{name}: {measure}"), value, unit).beside("floor", floor).at_most(MOST_OF_FLOOR * floor)
    };
    [
        figure("time", stage.time(), "ms", floor.time_in(stage)),
        figure("requests", stage.exchanges.len() as f64, "requests", floor.requests() as f64),
        figure("one after another", stage.rounds() as f64, "requests", floor.rounds() as f64),
        Figure::new(format!("{name}: own time"), stage.own_time(), "ms").at_most(MOST_OWN_TIME),
    ]
}
