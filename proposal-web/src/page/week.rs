//! The inbox's figures: the last seven days, and a chart of the dumps.

use jiff::ZonedDateTime;
use serde::Serialize;

use crate::links::list_path;
use crate::number::{dollars, grouped};
use crate::{Filter, InboxView, NoisyProgramView, time};

#[derive(Serialize)]
pub struct Week<'a> {
    /// Each with its name.
    figures: [(&'static str, String); 6],
    noisiest: Vec<Noisy<'a>>,
    chart: Chart,
}

#[derive(Serialize)]
struct Noisy<'a> {
    system: &'a str,
    program: &'a str,
    dumps: String,
    /// Lists its cases.
    path: String,
}

/// No number fits over a bar on a phone, so the caption gives the two that set the scale.
#[derive(Serialize)]
struct Chart {
    total: String,
    bars: Vec<Bar>,
    highest: Option<Bar>,
    today: Option<Bar>,
}

#[derive(Serialize)]
struct Bar {
    day: String,
    dumps: String,
    /// In percent of the highest. Even one dump beside a storm is a visible bar.
    height: u64,
}

impl<'a> Week<'a> {
    pub fn of(view: &'a InboxView, key: &str, now: &ZonedDateTime) -> Self {
        let week = &view.week;
        let noisy = |NoisyProgramView { system, program, dumps }: &'a NoisyProgramView| {
            let filter = Filter { search: program.clone(), system: system.clone(), ..Filter::default() };
            Noisy { system, program, dumps: grouped(*dumps), path: list_path(key, &filter, 0) }
        };
        let cost = match week.model_calls {
            0 => "None".into(),
            _ if week.dollars <= 0.0 => "Unknown".into(),
            _ => dollars(week.dollars),
        };
        let figures = [
            ("New faults", grouped(week.new_faults)),
            ("Fixed", grouped(week.fixed)),
            ("Came back", grouped(week.came_back)),
            ("Waiting now", grouped(week.waiting)),
            ("Median time to fix", week.time_to_fix.map_or_else(|| "No fix yet".into(), time::span)),
            ("Model cost", cost),
        ];
        Self { figures, noisiest: week.noisiest.iter().map(noisy).collect(), chart: Chart::of(view, now) }
    }
}

impl Chart {
    fn of(view: &InboxView, now: &ZonedDateTime) -> Self {
        let highest = view.days.iter().max_by_key(|(_, dumps)| dumps).filter(|(_, dumps)| *dumps > 0);
        let bar = |&(start, dumps): &(_, u32)| Bar {
            day: time::day(start, now),
            dumps: grouped(dumps),
            height: highest.filter(|_| dumps > 0).map_or(0, |most| (u64::from(dumps) * 100 / u64::from(most.1)).max(4)),
        };
        Self {
            total: grouped(view.days.iter().map(|(_, dumps)| u64::from(*dumps)).sum::<u64>()),
            bars: view.days.iter().map(bar).collect(),
            highest: highest.map(bar),
            today: view.days.last().map(bar),
        }
    }
}
