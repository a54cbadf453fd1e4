//! The speed rehearsal: each stage beside its floor or its target. `docs/contributing/benchmarks.md` gives the method.

mod footprint;
mod noticing;
mod reading;
mod stages;

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::Report;
use crate::rig::classrun;
use crate::table::aligned;

#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// Measure only these parts
    #[arg(long, value_delimiter = ',', value_name = "PARTS")]
    only: Vec<Part>,
    /// How often a case is timed. The median counts
    #[arg(long, default_value = "5", value_name = "N")]
    repeat: NonZeroUsize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    Noticing,
    Stages,
    OwnTime,
    Idle,
    Reading,
    Store,
}

#[derive(Serialize)]
struct Figure {
    measure: &'static str,
    value: f64,
    unit: &'static str,
    /// The floor, or what else the value is held against.
    beside: Option<(&'static str, f64)>,
    at_most: Option<f64>,
}

/// A missed target is reported, and is no failure: it may be the host's.
pub async fn run(program: &Path, options: Options) -> Result<Report> {
    let (mut figures, repeat) = (Vec::new(), options.repeat.get());
    for part in Part::value_variants().iter().filter(|part| options.only.is_empty() || options.only.contains(part)) {
        eprintln!("Measuring: {}", part.to_possible_value().context("each part has a name")?.get_name());
        figures.extend(match part {
            Part::Noticing => noticing::measure(program).await?,
            Part::Stages => stages::against_floor(program, repeat).await?,
            Part::OwnTime => stages::own_time(program, repeat).await?,
            Part::Idle => footprint::idle(program).await?,
            Part::Reading => reading::measure(program).await?,
            Part::Store => footprint::full_store(program).await?,
        });
    }
    let titles = ["Measure", "Measured", "Beside", "Target", ""].map(str::to_owned).to_vec();
    let mut table = aligned([titles].into_iter().chain(figures.iter().map(Figure::row)).collect());
    if cfg!(debug_assertions) {
        table += "\n\nThis is a debug build. The targets are for one made with --release.";
    }
    Ok(Report { table, json: json!(figures), failures: 0 })
}

impl Figure {
    fn new(measure: &'static str, value: f64, unit: &'static str) -> Self {
        Self { measure, value, unit, beside: None, at_most: None }
    }

    fn at_most(self, most: f64) -> Self {
        Self { at_most: Some(most), ..self }
    }

    fn beside(self, what: &'static str, value: f64) -> Self {
        Self { beside: Some((what, value)), ..self }
    }

    fn row(&self) -> Vec<String> {
        let amount = |value: f64| format!("{value:.0$} {1}", usize::from(value < 100.0), self.unit);
        vec![
            self.measure.into(),
            amount(self.value),
            self.beside.map(|(what, value)| format!("{what}: {}", amount(value))).unwrap_or_default(),
            self.at_most.map(amount).unwrap_or_default(),
            self.at_most.map_or("", |most| if self.value <= most { "met" } else { "MISSED" }).into(),
        ]
    }
}

/// Classes that each dump at a place of their own, as names and as files.
fn dumping_classes(count: usize) -> (Vec<String>, Vec<(String, String)>) {
    let names = Vec::from_iter((0..count).map(|number| format!("zcl_stop_{number}")));
    let files = names.iter().map(|name| (format!("{name}.clas.abap"), classrun(name, "ASSERT 1 = 2."))).collect();
    (names, files)
}

fn opened_at(case: &Value) -> Result<Timestamp> {
    Ok(case["timeline"][0]["at"].as_str().context("the case has no timeline")?.parse()?)
}

fn milliseconds(from: Timestamp, to: Timestamp) -> f64 {
    from.duration_until(to).as_secs_f64() * 1000.0
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
