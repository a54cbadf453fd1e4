//! The workbench that the watcher hands to an engine. It reads and tries, and has no way to write to a target.

use std::sync::Arc;
use std::time::{Duration, Instant};

use abap::semantics::Program;
use abap::values::Gate;
use abap::{Object, Sources};
use cases::{Change, Evidence};
use engines::{
    Allowance, Briefing, Draft, Exchange, Hit, Interrupted, ObjectEdits, Objection, Reproduction, Revision, Trial,
};
use jiff::{SignedDuration, Timestamp};
use tokio::sync::Mutex;
use tracing::Instrument;

use super::AnalysisRequest;
use crate::config::crash;
use crate::error::{Result, StepError};
use crate::prove::Library;
use crate::prove::trial::{Task, Trials, Tried};
use crate::sap::Sap;

const MOST_HITS: usize = 50;
const MOST_REVISIONS: usize = 3;
const REST_WHEN_SPENT: Duration = Duration::from_mins(30);
/// A trial that has only just ended is not followed by another look at the source. The write compares in any case.
const STILL_CURRENT: Duration = Duration::from_secs(1);

pub struct Workbench<'a> {
    request: &'a AnalysisRequest<'a>,
    sap: &'a Sap,
    case_id: &'a str,
    briefing: Briefing,
    pub gate: Arc<Gate>,
    notes: Vec<String>,
    trials: Arc<Trials>,
    /// What came of each draft, and when. The watcher's own check of the engine's conclusion need not run it again.
    tried: Mutex<Vec<(Draft, Tried, Instant)>>,
    /// The tests that have repeated the dump.
    reproductions: Mutex<Vec<Reproduction>>,
    /// Why the last call of the engine failed. The engine is told only the words.
    failure: std::sync::Mutex<Option<StepError>>,
}

impl<'a> Workbench<'a> {
    pub fn new(request: &'a AnalysisRequest<'a>, briefing: Briefing, gate: Arc<Gate>, library: Library) -> Self {
        let (sap, case_id) = (request.site.home, request.case_id);
        let changed = briefing.suspects.iter().filter(|suspect| suspect.changed_since_dump);
        let changed = changed.map(|suspect| suspect.object.clone()).collect();
        let task = Task { dump: briefing.dump.clone(), test_class: briefing.test_class.clone(), changed };
        let trials = Arc::new(Trials::new(sap, request.config, task, gate.clone(), library));
        let notes = request.notes.iter().map(|note| request.privacy.scrub(note)).collect();
        Self {
            request,
            sap,
            case_id,
            briefing,
            gate,
            notes,
            trials,
            tried: Mutex::default(),
            reproductions: Mutex::default(),
            failure: Default::default(),
        }
    }

    /// The step's error, for an engine that was interrupted at this workbench.
    pub fn error_of(&self, interrupted: Interrupted) -> StepError {
        match (interrupted, self.failure.lock().expect("no holder panics").take()) {
            (Interrupted::WorkbenchFailed(_), Some(own)) => own,
            (interrupted, _) => interrupted.into(),
        }
    }

    fn keeping(&self) -> impl FnOnce(StepError) -> Interrupted {
        |error| {
            let interrupted = Interrupted::WorkbenchFailed(error.to_string());
            *self.failure.lock().expect("no holder panics") = Some(error);
            interrupted
        }
    }

    pub async fn try_draft(&self, draft: &Draft) -> Result<Tried> {
        // The source of the expected value changes nothing in a trial.
        let draft = &Draft { expected_from: None, ..draft.clone() };
        let mut all = self.tried.lock().await;
        if let Some((_, tried, ended)) = all.iter().find(|(known, ..)| known == draft) {
            for edits in draft.objects().filter(|_| ended.elapsed() > STILL_CURRENT) {
                let active = self.sap.current(&edits.object).await?.unwrap_or_default();
                if active.hash() != edits.base {
                    self.trials.library.keep(&edits.object, &active).await;
                    return Ok(Tried { trial: Err(Objection::SourceChanged).into(), proposal: None, obstacle: None });
                }
            }
            return Ok(tried.clone());
        }
        self.tell(&format!("Trying a draft for {}.", draft.target.object))?;
        let tried = self.to_its_end(|| {
            let (trials, draft) = (self.trials.clone(), draft.clone());
            async move { trials.try_draft(&draft).await }
        });
        let tried = tried.await?;
        match (&tried.trial.outcome, draft.test.clone()) {
            (Err(objection), _) => self.tell(&format!("The draft did not hold: {objection}."))?,
            (Ok(Evidence::Checked), _) | (_, None) => {}
            (Ok(_), Some(test)) => {
                self.reproductions.lock().await.push(Reproduction { target: draft.target.object.clone(), test })
            }
        }
        all.push((draft.clone(), tried.clone(), Instant::now()));
        Ok(tried)
    }

    pub async fn change_of(&self, draft: &Draft) -> Result<Option<Change>> {
        self.trials.change_of(draft).await
    }

    pub async fn is_reproduced_by(&self, test: &Reproduction) -> Result<bool> {
        if self.reproductions.lock().await.contains(test) {
            return Ok(true);
        }
        Ok(self.run_test(test, &[]).await?.outcome.is_ok())
    }

    async fn run_test(&self, test: &Reproduction, edits: &[ObjectEdits]) -> Result<Trial> {
        let can_run = self.sap.obstacle_to_writing().is_none();
        if can_run {
            self.tell(&format!("Running a test on a copy of {}.", test.target))?;
        }
        let trial = self.to_its_end(|| {
            let (trials, test, edits) = (self.trials.clone(), test.clone(), edits.to_vec());
            async move { trials.try_test(&test, &edits).await }
        });
        let trial = trial.await?;
        match &trial.outcome {
            _ if !edits.is_empty() || !can_run => {}
            Ok(_) => self.reproductions.lock().await.push(test.clone()),
            Err(objection) => self.tell(&format!("That test does not repeat the dump: {objection}."))?,
        }
        Ok(trial)
    }

    /// In a task of its own, a trial runs to its end and tidies up even if the engine stops waiting for it.
    async fn to_its_end<T: Send + 'static, F>(&self, trial: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let loses_lock =
            |result: &Result<T>| matches!(result, Err(StepError::Sap(adt::Error::LockLost | adt::Error::LocksNotKept)));
        let run = |trial: F| async move { tokio::spawn(trial.in_current_span()).await.map_err(StepError::fault)? };
        let mut result = run(trial()).await;
        // A session can expire at any moment, but not twice within seconds of its lock.
        if loses_lock(&result) {
            result = run(trial()).await;
        }
        if loses_lock(&result) {
            self.sap.give_up_writing();
            result = run(trial()).await;
        }
        result
    }

    fn tell(&self, text: &str) -> Result<()> {
        self.request.note(&cases::text::shorten(text, 600))
    }

    fn left_to_spend(&self) -> Result<Allowance> {
        let (store, budget) = (&self.sap.store, self.request.config.budget);
        store.hold_if_paused()?;
        let (case_calls, case_dollars) = store.spent(Some(self.case_id), self.request.budget_since)?;
        let (day_calls, day_dollars) = store.spent(None, Timestamp::now() - SignedDuration::from_hours(24))?;
        let today = Allowance {
            calls: budget.calls_per_day.saturating_sub(day_calls),
            dollars: budget.dollars_per_day - day_dollars,
        };
        if today.is_spent() && !self.request.config.falls_back_to_rules() {
            let reason = "the budget for 24 hours is spent. [budget] sets it".into();
            return Err(StepError::Wait { reason, duration: REST_WHEN_SPENT });
        }
        Ok(Allowance {
            calls: budget.calls_per_case.saturating_sub(case_calls).min(today.calls),
            dollars: (budget.dollars_per_case - case_dollars).min(today.dollars),
        })
    }
}

#[async_trait::async_trait]
impl engines::Workbench for Workbench<'_> {
    fn briefing(&self) -> &Briefing {
        &self.briefing
    }

    fn rejections(&self) -> &[String] {
        &self.notes
    }

    async fn read_source(&self, object: &Object) -> Result<Option<Sources>, Interrupted> {
        self.trials.library.source(object).await.map_err(self.keeping())
    }

    async fn program(&self) -> Result<Arc<Program>, Interrupted> {
        Ok(self.trials.library.program().await.map_err(self.keeping())?.into())
    }

    async fn search(&self, pattern: &str) -> Result<Vec<Hit>, Interrupted> {
        Ok(hits(self.sap.search(pattern, MOST_HITS).await.map_err(self.keeping())?))
    }

    async fn where_used(&self, object: &Object) -> Result<Vec<Hit>, Interrupted> {
        Ok(hits(self.sap.where_used(object).await.map_err(self.keeping())?))
    }

    async fn revisions(&self, object: &Object) -> Result<Vec<Revision>, Interrupted> {
        let revisions = self.sap.revisions(object, MOST_REVISIONS).await.map_err(self.keeping())?;
        Ok(revisions.into_iter().map(|(id, source)| Revision { id, source }).collect())
    }

    async fn try_repair(&self, draft: &Draft) -> Result<Trial, Interrupted> {
        Ok(self.try_draft(draft).await.map_err(self.keeping())?.trial)
    }

    async fn try_test(&self, test: &Reproduction, edits: &[ObjectEdits]) -> Result<Trial, Interrupted> {
        self.run_test(test, edits).await.map_err(self.keeping())
    }

    async fn checkpoint(&self) -> Result<Option<String>, Interrupted> {
        self.sap.store.checkpoint(self.case_id).map_err(self.keeping())
    }

    async fn save_checkpoint(&self, step: &str, state: String) -> Result<(), Interrupted> {
        self.sap.store.save_checkpoint(self.case_id, &state).map_err(self.keeping())?;
        crash::on_entering(step);
        Ok(())
    }

    async fn allowance(&self) -> Result<Allowance, Interrupted> {
        self.left_to_spend().map_err(self.keeping())
    }

    async fn record(&self, exchange: Exchange, checkpoint: Option<String>) -> Result<(), Interrupted> {
        self.sap.store.add_exchange(self.case_id, &exchange, checkpoint.as_deref()).map_err(self.keeping())
    }

    async fn note(&self, text: &str) -> Result<(), Interrupted> {
        self.tell(text).map_err(self.keeping())
    }
}

fn hits(found: Vec<adt::SearchHit>) -> Vec<Hit> {
    let hit = |found: adt::SearchHit| Hit {
        name: found.name,
        kind: found.adt_type,
        package: found.package,
        object: found.object,
    };
    found.into_iter().take(MOST_HITS).map(hit).collect()
}
