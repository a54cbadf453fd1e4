//! Which runs each part of the rehearsal is made of. The same seed gives the same plan.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use abap::Include;
use fastrand::Rng;

use super::Options;
use super::fault::{Blow, ColleaguesEdit, Disturbance, When};
use super::record::{Happening, Record, Sent};
use super::route::{Drafter, Route, Specimen};

#[derive(Debug, Clone)]
pub struct PlannedRun {
    pub part: Sweep,
    pub route: Route,
    pub drafter: Drafter,
    /// For each leg, in the order in which they strike.
    pub faults: Vec<Vec<Disturbance>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Sweep {
    #[value(skip)]
    Undisturbed,
    Points,
    Kills,
    Errors,
    Hangs,
    Colleague,
    Random,
}

/// The runs that the others are planned from and compared with.
pub type Undisturbed = BTreeMap<(Route, Drafter), Record>;

/// Each leg that differs from the ones before it, counted from 0.
const DISTINCT_LEGS: [(Route, usize); 11] = [
    (Route::Reject, 0),
    (Route::Reject, 1),
    (Route::Apply, 1),
    (Route::Undo, 2),
    (Route::Restore, 1),
    (Route::Works, 0),
    (Route::Works, 1),
    (Route::Works, 2),
    (Route::Broken, 2),
    (Route::Three, 1),
    (Route::Three, 2),
];
const WRITING_LEGS: [(Route, usize); 6] =
    [(Route::Apply, 1), (Route::Undo, 2), (Route::Works, 1), (Route::Broken, 2), (Route::Three, 1), (Route::Three, 2)];
const INCLUDES: [Include; 5] =
    [Include::Main, Include::TestClasses, Include::Definitions, Include::Implementations, Include::Macros];
const STATUSES: [u16; 4] = [500, 502, 503, 429];
/// In its first requests a restarted watcher tidies up after the one before.
const RECOVERY_REQUESTS: usize = 12;
pub const KILLS_PER_LEG: usize = 8;

/// The random part gets a run for each kill that is asked for, which is more than it needs.
pub fn runs(part: Sweep, undisturbed: &Undisturbed, options: &Options, rng: &mut Rng) -> Vec<PlannedRun> {
    match part {
        Sweep::Undisturbed => Vec::new(),
        Sweep::Points => crash_points(),
        Sweep::Kills | Sweep::Errors | Sweep::Hangs => sweep(part, undisturbed, options.exhaustive, rng),
        Sweep::Colleague => colleague(undisturbed, rng),
        Sweep::Random => (0..options.kills).map(|_| random(undisturbed, rng)).collect(),
    }
}

/// Each run takes the next crash point of each leg. The lab is judged between the legs, so none covers for another.
fn crash_points() -> Vec<PlannedRun> {
    let mut runs = Vec::new();
    for route in Route::ALL.into_iter().filter(|route| *route != Route::Reject) {
        for &drafter in route.drafters() {
            let points: Vec<_> = (0..route.legs().len()).map(|leg| route.crash_points(leg, drafter)).collect();
            for at in 0..points.iter().map(Vec::len).max().unwrap_or_default() {
                let faults =
                    points.iter().map(|points| Vec::from_iter(points.get(at).copied().map(Disturbance::Point)));
                runs.push(PlannedRun { part: Sweep::Points, route, drafter, faults: faults.collect() });
            }
        }
    }
    runs
}

/// One fault to a run, at each request in turn. A plain read has no effect, so for it before and after are the same.
fn sweep(part: Sweep, undisturbed: &Undisturbed, is_exhaustive: bool, rng: &mut Rng) -> Vec<PlannedRun> {
    let mut runs = Vec::new();
    for (route, leg) in DISTINCT_LEGS {
        let requests = requests(undisturbed, route, leg);
        // Up to its tests in place, a fix that fails there takes the way of one that passes.
        let tests_in_place = requests.iter().rposition(|sent| sent.path.ends_with("/testruns"));
        let shared = tests_in_place.filter(|_| route == Route::Restore && !is_exhaustive).unwrap_or_default();
        let mut includes_read = rng.usize(..INCLUDES.len());
        for (number, sent) in (1..).zip(requests).skip(shared) {
            // One loop reads all includes of a class, and fails in one way whichever of them fails.
            if sent.reads_include() && part != Sweep::Kills && !is_exhaustive {
                includes_read += 1;
                if !includes_read.is_multiple_of(INCLUDES.len()) {
                    continue;
                }
            }
            for when in [When::Before, When::After].into_iter().skip(usize::from(sent.is_plain_read())) {
                let blow = match part {
                    Sweep::Errors => Blow::Error(when, STATUSES[rng.usize(..STATUSES.len())]),
                    Sweep::Hangs => Blow::Hang(when),
                    _ => Blow::Kill(when),
                };
                runs.push(PlannedRun::with_one_fault(part, route, leg, Disturbance::AtRequest(number, blow)));
            }
        }
    }
    runs
}

/// A draft and an activated edit at each request of the legs that write.
fn colleague(undisturbed: &Undisturbed, rng: &mut Rng) -> Vec<PlannedRun> {
    let mut runs = Vec::new();
    for (route, leg) in WRITING_LEGS {
        let includes = if route.subject() == Specimen::ValueHelp { &[Include::Main][..] } else { &INCLUDES };
        let targets = undisturbed[&(route, route.drafters()[0])].targets.len();
        for number in 1..=requests(undisturbed, route, leg).len() {
            for activates in [false, true] {
                let blow = Blow::Colleague(ColleaguesEdit {
                    target: rng.usize(..targets),
                    include: includes[rng.usize(..includes.len())],
                    activates,
                });
                runs.push(PlannedRun::with_one_fault(
                    Sweep::Colleague,
                    route,
                    leg,
                    Disturbance::AtRequest(number, blow),
                ));
            }
        }
    }
    runs
}

/// A run with kills in every leg. Those that the watcher outruns do not strike, and are not counted.
fn random(undisturbed: &Undisturbed, rng: &mut Rng) -> PlannedRun {
    let route = Route::ALL[rng.usize(1..Route::ALL.len())];
    let drafter = route.drafters()[rng.usize(..route.drafters().len())];
    let mut kill = |leg: usize, is_first: bool| {
        let length = requests(undisturbed, route, leg).len();
        let reach = if is_first || rng.bool() { length } else { RECOVERY_REQUESTS.min(length) };
        let number = rng.usize(1..=reach);
        let delay = Duration::from_micros(rng.u64(..30_000));
        match rng.u8(..7) {
            0 if !is_first => Disturbance::AfterStart(delay * 3),
            0..=2 => Disturbance::AtRequest(number, Blow::KillLater(delay)),
            3 | 4 => Disturbance::AtRequest(number, Blow::Kill(When::Before)),
            _ => Disturbance::AtRequest(number, Blow::Kill(When::After)),
        }
    };
    let faults = (0..route.legs().len()).map(|leg| (0..KILLS_PER_LEG).map(|at| kill(leg, at == 0)).collect());
    PlannedRun { part: Sweep::Random, route, drafter, faults: faults.collect() }
}

/// The requests of an undisturbed leg, up to its push. Before a tap, a service that has just started reads the feed.
fn requests(undisturbed: &Undisturbed, route: Route, leg: usize) -> Vec<&Sent> {
    let leg = &undisturbed[&(route, route.drafters()[0])].legs[leg];
    let since_move = leg.events.rsplit(|event| matches!(event, Happening::Moved)).next().unwrap_or_default();
    since_move.iter().filter_map(Happening::sent).collect()
}

impl PlannedRun {
    pub fn undisturbed(route: Route, drafter: Drafter) -> Self {
        Self { part: Sweep::Undisturbed, route, drafter, faults: Vec::new() }
    }

    /// The faults that should have struck and did not, which leaves the run without meaning.
    pub fn missed_faults(&self, record: &Record) -> Vec<Disturbance> {
        let legs = self.faults.iter().zip(&record.legs).filter(|_| self.part != Sweep::Random);
        let missed =
            legs.flat_map(|(faults, leg)| faults.iter().filter(|fault| leg.struck().all(|struck| struck != **fault)));
        missed.copied().collect()
    }

    /// Whether its fault waits for the last request of a leg. Timing can spare the watcher one request.
    pub fn aims_at_last_request(&self, undisturbed: &Undisturbed) -> bool {
        let (leg, fault) = (self.faults.len().saturating_sub(1), self.faults.last().and_then(|faults| faults.first()));
        matches!(fault, Some(Disturbance::AtRequest(number, _)) if *number == requests(undisturbed, self.route, leg).len())
    }

    fn with_one_fault(part: Sweep, route: Route, leg: usize, fault: Disturbance) -> Self {
        let mut faults = vec![Vec::new(); leg];
        faults.push(vec![fault]);
        Self { part, route, drafter: route.drafters()[0], faults }
    }
}

impl fmt::Display for PlannedRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} by {}", self.route, self.drafter)?;
        for (leg, faults) in (1..).zip(&self.faults).filter(|(_, faults)| !faults.is_empty()) {
            write!(f, "; leg {leg}: {}", faults.iter().map(Disturbance::to_string).collect::<Vec<_>>().join(", "))?;
        }
        Ok(())
    }
}
