//! Counts the runs, and turns the counts into a table and JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use super::plan::{PlannedRun, Sweep};
use super::record::{Happening, Record};
use crate::Report;

const LOG_LINES: usize = 40;

#[derive(Default)]
pub struct Tally {
    rows: BTreeMap<Sweep, TallyRow>,
    failures: Vec<FailedRun>,
}

#[derive(Default, Serialize)]
struct TallyRow {
    part: String,
    runs: usize,
    /// Planned, and left out by `--sample` or `--matching`, or aimed at a last request that did not come.
    not_run: usize,
    /// Those that struck.
    faults: usize,
    kills: usize,
    /// Kills of a watcher that was itself started after a kill, before the leg's work was done.
    kills_in_recovery: usize,
    /// The runs in which a colleague met the watcher's lock.
    locked_out: usize,
    failed: usize,
    /// How many runs ended in each state.
    ends: BTreeMap<String, usize>,
}

#[derive(Serialize)]
struct FailedRun {
    part: String,
    run: String,
    breaches: Vec<String>,
    /// The end of what the watcher printed.
    log: Vec<String>,
}

impl Tally {
    /// A run that could not be played to its end has no record.
    pub fn add(&mut self, run: &PlannedRun, record: Option<&Record>, breaches: Vec<String>, output: &str) {
        let row = self.row(run.part);
        row.runs += 1;
        for leg in record.iter().flat_map(|record| &record.legs) {
            let kills = leg.struck().filter(|fault| fault.kills()).count();
            row.faults += leg.struck().count();
            row.kills += kills;
            row.kills_in_recovery += kills.saturating_sub(1);
            row.locked_out += leg.events.iter().filter(|event| matches!(event, Happening::LockedOut)).count();
        }
        let end = record.and_then(|record| record.legs.last()).map_or("unfinished", |leg| leg.state());
        *row.ends.entry(end.to_owned()).or_default() += 1;
        if !breaches.is_empty() {
            row.failed += 1;
            let lines: Vec<_> = output.lines().map(str::to_owned).collect();
            let log = lines[lines.len().saturating_sub(LOG_LINES)..].to_vec();
            self.failures.push(FailedRun { part: name(run.part), run: run.to_string(), breaches, log });
        }
    }

    pub fn leave_out(&mut self, part: Sweep, runs: usize) {
        self.row(part).not_run += runs;
    }

    pub fn kills(&self, part: Sweep) -> usize {
        self.rows.get(&part).map_or(0, |row| row.kills)
    }

    pub fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    pub fn report(self, seed: u64) -> Report {
        let line = |part: &str, cells: [&dyn ToString; 6], ends: &str| {
            format!("{part:<12}{}  {ends}", cells.map(|cell| format!("{:>12}", cell.to_string())).concat())
        };
        let mut lines =
            vec![line("Part", [&"Runs", &"Not run", &"Faults", &"Kills", &"In recovery", &"Failed"], "Ends")];
        for row in self.rows.values() {
            let ends: Vec<_> = row.ends.iter().map(|(state, runs)| format!("{runs} {state}")).collect();
            let TallyRow { runs, not_run, faults, kills, kills_in_recovery, failed, .. } = row;
            lines.push(line(&row.part, [runs, not_run, faults, kills, kills_in_recovery, failed], &ends.join(", ")));
        }
        for FailedRun { part, run, breaches, .. } in &self.failures {
            lines.push(format!("\nFailed ({part}): {run}"));
            lines.extend(breaches.iter().map(|breach| format!("  {breach}")));
        }
        lines.push(match self.failures.len() {
            0 => format!("\nEvery run held. The seed was {seed}."),
            _ => format!("\nRepeat a run with --seed {seed} --matching '<its name>'. With --json its log is shown."),
        });
        let json = json!({ "seed": seed, "parts": Vec::from_iter(self.rows.values()), "failures": self.failures });
        Report { table: lines.join("\n"), json, failures: self.failures.len() }
    }

    fn row(&mut self, part: Sweep) -> &mut TallyRow {
        self.rows.entry(part).or_insert_with(|| TallyRow { part: name(part), ..TallyRow::default() })
    }
}

fn name(part: Sweep) -> String {
    format!("{part:?}").to_lowercase()
}
