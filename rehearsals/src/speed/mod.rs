//! The speed rehearsal: each stage beside its floor or its target. `docs/contributing/benchmarks.md` gives the method.

mod floor;
mod footprint;
mod growth;
mod noticing;
mod reading;
mod stages;
mod stopwatch;
mod workload;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use self::footprint::Idle;
use self::workload::Workload;
use crate::Report;
use crate::rig::classrun;
use crate::table::aligned;

#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// Measure only these parts
    #[arg(long, value_delimiter = ',', value_name = "PARTS")]
    only: Vec<Part>,
    /// How often a case is timed. The median counts
    #[arg(long, default_value = "3", value_name = "N")]
    repeat: NonZeroUsize,
    /// An abapGit checkout. Cases are timed in its largest class with tests, in place of a generated one
    #[arg(long, value_name = "DIR")]
    real: Option<PathBuf>,
    /// A folder of abapGit files to run as SAP's own. Can be repeated
    #[arg(long, value_name = "DIR", requires = "real")]
    lib: Vec<PathBuf>,
    /// List each request of the timed cases, with its start and its length
    #[arg(long)]
    requests: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    Idle,
    Noticing,
    #[value(alias = "own-time")]
    Stages,
    Growth,
    Reading,
    Store,
    Inbox,
}

#[derive(Serialize)]
struct Figure {
    measure: String,
    value: f64,
    unit: &'static str,
    /// The floor, or what else the value is held against.
    beside: Option<(&'static str, f64)>,
    at_most: Option<f64>,
}

/// A missed target is reported, and is no failure: it may be the host's.
pub async fn run(program: &Path, options: Options) -> Result<Report> {
    let workload = match &options.real {
        Some(folder) => Workload::of_repository(folder, &options.lib)?,
        None => Workload::generated(5000, 30)?,
    };
    let (mut figures, mut idle) = (Vec::new(), None);
    for part in Part::value_variants().iter().filter(|part| options.only.is_empty() || options.only.contains(part)) {
        eprintln!("Measuring: {}", part.to_possible_value().context("each part has a name")?.get_name());
        match part {
            // It only waits, and so goes on beside the others.
            Part::Idle => idle = Some(tokio::spawn(Idle::after_a_case(program, &workload).await?.measure())),
            Part::Noticing => figures.extend(noticing::measure(program).await?),
            Part::Stages => figures.extend(stages::measure(program, &workload, &options).await?),
            Part::Growth => figures.extend(growth::measure(program).await?),
            Part::Reading => figures.extend(reading::measure(program).await?),
            Part::Store => figures.extend(footprint::full_store(program).await?),
            Part::Inbox => figures.extend(footprint::many_cases(program).await?),
        }
    }
    if let Some(idle) = idle {
        figures.extend(idle.await??);
    }
    let titles = ["Measure", "Measured", "Beside", "Target", ""].map(str::to_owned).to_vec();
    let mut table = aligned([titles].into_iter().chain(figures.iter().map(Figure::row)).collect());
    if cfg!(debug_assertions) {
        table += "\n\nThis is a debug build. The targets are for one made with --release.";
    }
    Ok(Report { table, json: json!(figures), failures: 0 })
}

impl Figure {
    fn new(measure: impl Into<String>, value: f64, unit: &'static str) -> Self {
        Self { measure: measure.into(), value, unit, beside: None, at_most: None }
    }

    fn at_most(self, most: f64) -> Self {
        Self { at_most: Some(most), ..self }
    }

    fn beside(self, what: &'static str, value: f64) -> Self {
        Self { beside: Some((what, value)), ..self }
    }

    fn row(&self) -> Vec<String> {
        let decimals = |value: f64| usize::from(value < 100.0 && value.fract() != 0.0);
        let amount = |value: f64| format!("{value:.0$} {1}", decimals(value), self.unit);
        vec![
            self.measure.clone(),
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
