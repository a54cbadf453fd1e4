//! How time and memory grow with ten times the class, and with ten times the classes that it calls.

use std::path::Path;

use anyhow::Result;

use super::Figure;
use super::stopwatch::Stopwatch;
use super::workload::{TRIGGERS, Workload};

const LINES: usize = 1000;
const CLASSES: usize = 15;
const MOST_GROWTH: f64 = 12.0;

const MEASURES: [(&str, &str); 4] =
    [("dump to push", "ms"), ("own time", "ms"), ("processor time", "ms"), ("peak memory", "MB")];

pub async fn measure(program: &Path) -> Result<Vec<Figure>> {
    let (small, mut figures) = (one_case(program, LINES, CLASSES).await?, Vec::new());
    for (name, lines, classes) in [("Tenfold class", 10 * LINES, CLASSES), ("Tenfold call graph", LINES, 10 * CLASSES)]
    {
        let large = one_case(program, lines, classes).await?;
        figures.extend(MEASURES.into_iter().zip(large).zip(small).map(|(((measure, unit), large), small)| {
            Figure::new(format!("{name}: {measure}"), large, unit).beside("before", small).at_most(MOST_GROWTH * small)
        }));
    }
    Ok(figures)
}

async fn one_case(program: &Path, lines: usize, classes: usize) -> Result<[f64; 4]> {
    let mut stopwatch = Stopwatch::start(program, &Workload::generated(lines, classes)?).await?;
    let before = stopwatch.service.processor_milliseconds()?;
    let stage = stopwatch.dump(TRIGGERS[0]).await?;
    let service = &stopwatch.service;
    Ok([stage.time(), stage.own_time(), service.processor_milliseconds()? - before, service.megabytes("VmHWM")?])
}
