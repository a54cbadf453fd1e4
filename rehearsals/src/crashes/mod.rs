//! `watcher rehearse crashes`: kills and disturbs the real program at every step, and has one checker judge each run.
//!
//! [`plan`] lists the runs, [`play`] plays one on a [`stage`] behind the [`proxy`], and [`judge()`] reads its record.

mod fault;
mod judge;
mod plan;
mod play;
mod proxy;
mod record;
mod route;
mod stage;
mod tally;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use fastrand::Rng;
use futures_util::future::try_join_all;

pub use fault::{Blow, ColleaguesEdit, Disturbance, When};
pub use judge::{Breach, Obligation, judge};
pub use plan::{PlannedRun, Sweep};
pub use play::play;
pub use record::{Happening, Party, Record, Sent};
pub use route::{Drafter, Route};
pub use stage::Stage;

use self::plan::Undisturbed;
use self::tally::Tally;
use crate::Report;
use crate::progress::Progress;

/// A lab keeps every version of every object, and slows down with them.
const RUNS_PER_STAGE: usize = 40;

#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// Only these parts
    #[arg(long, value_delimiter = ',', value_name = "PARTS")]
    pub only: Vec<Sweep>,
    /// Only this many runs of each part, drawn by the seed
    #[arg(long, value_name = "RUNS")]
    pub sample: Option<usize>,
    /// Only the runs with this in their name
    #[arg(long, value_name = "TEXT")]
    pub matching: Option<String>,
    /// Also sweep the requests that only repeat their neighbours
    #[arg(long)]
    pub exhaustive: bool,
    /// The random part goes on until this many kills have struck
    #[arg(long, default_value_t = 1000)]
    pub kills: usize,
    /// The same seed gives the same runs
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// How many labs work side by side
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    pub jobs: u8,
}

pub async fn run(program: &Path, options: Options) -> Result<Report> {
    let mut company = Company {
        program,
        stages: RefCell::default(),
        jobs: options.jobs,
        undisturbed: Undisturbed::new(),
        tally: RefCell::default(),
    };
    company.learn(Route::ALL.map(|route| PlannedRun::undisturbed(route, route.drafters()[0])).into()).await?;
    if company.tally.get_mut().has_failures() {
        return Ok(company.tally.into_inner().report(options.seed));
    }

    let mut runs = Vec::new();
    for &part in Sweep::value_variants().iter().filter(|part| options.only.is_empty() || options.only.contains(part)) {
        let mut rng = Rng::with_seed(options.seed);
        let mut planned = plan::runs(part, &company.undisturbed, &options, &mut rng);
        let all = planned.len();
        planned.retain(|run| options.matching.as_ref().is_none_or(|text| run.to_string().contains(text)));
        if let Some(most) = options.sample.filter(|_| part != Sweep::Random) {
            rng.shuffle(&mut planned);
            planned.truncate(most);
        }
        if part != Sweep::Random {
            company.tally.get_mut().leave_out(part, all - planned.len());
        }
        runs.extend(planned);
    }
    ensure!(!runs.is_empty(), "no run is left to rehearse. Check --only, --sample and --matching");

    let (random, fixed): (Vec<_>, Vec<_>) = runs.into_iter().partition(|run| run.part == Sweep::Random);
    company.rehearse(fixed).await?;
    let mut random = random.into_iter();
    // How many kills strike is known only afterwards, so these runs go in batches.
    loop {
        let missing = options.kills.saturating_sub(company.tally.get_mut().kills(Sweep::Random));
        let batch: Vec<_> = random.by_ref().take(missing.div_ceil(2 * plan::KILLS_PER_LEG)).collect();
        if batch.is_empty() {
            return Ok(company.tally.into_inner().report(options.seed));
        }
        company.rehearse(batch).await?;
    }
}

/// The labs, and what has been found on them.
struct Company<'a> {
    program: &'a Path,
    /// Those that no run is using.
    stages: RefCell<Vec<Stage>>,
    jobs: u8,
    undisturbed: Undisturbed,
    tally: RefCell<Tally>,
}

impl Company<'_> {
    /// Plays these runs, and before them the undisturbed ones that they are compared with.
    async fn rehearse(&mut self, runs: Vec<PlannedRun>) -> Result<()> {
        let wanted: BTreeSet<_> = runs.iter().map(|run| (run.route, run.drafter)).collect();
        let unknown = wanted.into_iter().filter(|key| !self.undisturbed.contains_key(key));
        self.learn(unknown.map(|(route, drafter)| PlannedRun::undisturbed(route, drafter)).collect()).await?;
        self.perform(runs).await.map(drop)
    }

    async fn learn(&mut self, undisturbed: Vec<PlannedRun>) -> Result<()> {
        let records = self.perform(undisturbed).await?;
        self.undisturbed.extend(records.into_iter().map(|record| ((record.route, record.drafter), record)));
        Ok(())
    }

    /// Returns the records of the undisturbed runs among these.
    async fn perform(&self, mut runs: Vec<PlannedRun>) -> Result<Vec<Record>> {
        runs.sort_by_key(|run| run.route.subject());
        let progress = Progress::of(runs.len(), "runs");
        let (queue, records) = (RefCell::new(runs.into_iter()), RefCell::new(Vec::new()));
        let next = || queue.borrow_mut().next();
        let work = async || {
            while let Some(run) = next() {
                let record = self.perform_one(&run, &progress).await?;
                records.borrow_mut().extend(record.filter(|_| run.part == Sweep::Undisturbed));
                progress.advance();
            }
            anyhow::Ok(())
        };
        try_join_all((0..self.jobs).map(|_| work())).await?;
        Ok(records.into_inner())
    }

    async fn perform_one(&self, run: &PlannedRun, progress: &Progress) -> Result<Option<Record>> {
        let mut stage = self.stage_for(run).await?;
        let (record, output) = play(&mut stage, run).await;
        let mut is_void = false;
        let breaches: Vec<String> = match &record {
            Ok(record) => {
                let undisturbed = self.undisturbed.get(&(run.route, run.drafter)).unwrap_or(record);
                let missed = run.missed_faults(record);
                is_void = !missed.is_empty() && run.aims_at_last_request(&self.undisturbed);
                let missed = missed.into_iter().filter(|_| !is_void).map(|fault| format!("never struck: {fault}"));
                judge(record, undisturbed).iter().map(Breach::to_string).chain(missed).collect()
            }
            Err(error) => vec![format!("{error:#}")],
        };
        // A failed run may have left a lock, which the next run must not be blamed for.
        match breaches.first() {
            Some(breach) => progress.tell(&format!("failed: {run}: {breach}")),
            None if stage.runs < RUNS_PER_STAGE => self.stages.borrow_mut().push(stage),
            None => {}
        }
        match is_void && breaches.is_empty() {
            true => self.tally.borrow_mut().leave_out(run.part, 1),
            false => self.tally.borrow_mut().add(run, record.as_ref().ok(), breaches, &output),
        }
        Ok(record.ok())
    }

    async fn stage_for(&self, run: &PlannedRun) -> Result<Stage> {
        let subject = run.route.subject();
        let free = self.stages.borrow().iter().position(|stage| stage.subject == subject);
        match free {
            Some(at) => Ok(self.stages.borrow_mut().swap_remove(at)),
            None => Stage::set_up(self.program, subject).await,
        }
    }
}
