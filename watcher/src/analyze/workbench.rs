//! The workbench that the watcher hands to an engine. It reads and tries, and has no way to write to a target.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use abap::values::Gate;
use abap::{Object, Sources};
use engines::{Allowance, Briefing, Draft, Exchange, Hit, Interrupted, Objection, Reproduction, Revision, Trial};
use jiff::{SignedDuration, Timestamp};
use tokio::sync::Mutex;

use super::Request;
use crate::config::crash;
use crate::error::{Result, StepError};
use crate::prove::trial::{Held, Task, Trials};
use crate::sap::Sap;

const MOST_HITS: usize = 50;
const MOST_REVISIONS: usize = 3;
const REST_WHEN_SPENT: Duration = Duration::from_mins(30);
/// A trial that has only just ended is not followed by another look at the source. The write compares in any case.
const STILL_CURRENT: Duration = Duration::from_secs(1);

type Tried = (Draft, Result<Held, Objection>, Instant);

pub struct Workbench<'a> {
    request: &'a Request<'a>,
    sap: &'a Sap,
    case_id: &'a str,
    briefing: Briefing,
    pub gate: Arc<Gate>,
    notes: Vec<String>,
    trials: Arc<Trials>,
    /// What came of each draft, and when. The watcher's own check of the engine's conclusion need not run it again.
    tried: Mutex<Vec<Tried>>,
}

impl<'a> Workbench<'a> {
    /// `sources` are those that have been read already.
    pub fn new(
        request: &'a Request<'a>,
        briefing: Briefing,
        gate: Arc<Gate>,
        sources: HashMap<Object, Sources>,
    ) -> Self {
        let (sap, case_id) = (request.site.home, request.case_id);
        let changed = briefing.suspects.iter().filter(|suspect| suspect.changed_since_dump);
        let changed = changed.map(|suspect| suspect.object.clone()).collect();
        let task = Task { dump: briefing.dump.clone().into_inner(), test_class: briefing.test_class.clone(), changed };
        let trials = Arc::new(Trials::new(sap, request.config, task, gate.clone(), sources));
        let notes = request.notes.iter().map(|note| request.privacy.scrub(note)).collect();
        Self { request, sap, case_id, briefing, gate, notes, trials, tried: Mutex::default() }
    }

    pub async fn proposal_from(&self, draft: &Draft) -> Result<Result<Held, Objection>> {
        let mut tried = self.tried.lock().await;
        if let Some((_, result, ended)) = tried.iter().find(|(known, ..)| known == draft) {
            let is_current = ended.elapsed() < STILL_CURRENT
                || self
                    .sap
                    .active(&draft.target.object)
                    .await?
                    .is_some_and(|active| active.hash() == draft.target.base);
            return Ok(if is_current { result.clone() } else { Err(Objection::SourceChanged) });
        }
        self.tell(&format!("Trying a draft for {}.", draft.target.object))?;
        let result = self.to_its_end(|| {
            let (trials, draft) = (self.trials.clone(), draft.clone());
            async move { trials.try_draft(&draft).await }
        });
        let result = result.await?;
        if let Err(objection) = &result {
            self.tell(&format!("The draft did not hold: {objection}."))?;
        }
        tried.push((draft.clone(), result.clone(), Instant::now()));
        Ok(result)
    }

    pub async fn is_reproduced_by(&self, reproduction: &Reproduction) -> Result<bool> {
        Ok(self.reproduce(reproduction).await?.is_ok())
    }

    async fn reproduce(&self, reproduction: &Reproduction) -> Result<Result<(), Objection>> {
        self.tell(&format!("Running a test against {}.", reproduction.target))?;
        let result = self.to_its_end(|| {
            let (trials, reproduction) = (self.trials.clone(), reproduction.clone());
            async move { trials.try_reproduction(&reproduction).await }
        });
        let result = result.await?;
        if let Err(objection) = &result {
            self.tell(&format!("The test is not shown: {objection}."))?;
        }
        Ok(result)
    }

    /// In a task of its own, a trial runs to its end and tidies up even if the engine stops waiting for it.
    async fn to_its_end<T: Send + 'static, F>(&self, trial: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = anyhow::Result<T>> + Send + 'static,
    {
        let loses_lock =
            |result: &Result<T>| matches!(result, Err(StepError::Sap(adt::Error::LockLost | adt::Error::LocksNotKept)));
        let run =
            |trial: F| async move { tokio::spawn(trial).await.map_err(StepError::fault)?.map_err(StepError::from) };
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
        self.trials.source(object).await.map_err(interrupted)
    }

    async fn search(&self, pattern: &str) -> Result<Vec<Hit>, Interrupted> {
        hits(self.sap.client.search(pattern, MOST_HITS).await)
    }

    async fn where_used(&self, object: &Object) -> Result<Vec<Hit>, Interrupted> {
        hits(self.sap.client.where_used(object).await)
    }

    async fn revisions(&self, object: &Object) -> Result<Vec<Revision>, Interrupted> {
        let client = &self.sap.client;
        let mut revisions = Vec::new();
        for revision in or_nothing(client.revisions(object).await)?.into_iter().take(MOST_REVISIONS) {
            let source = client.revision_source(&revision).await.map_err(interrupted)?;
            revisions.push(Revision { id: revision.id, source });
        }
        Ok(revisions)
    }

    async fn try_repair(&self, draft: &Draft) -> Result<Trial, Interrupted> {
        let result = self.proposal_from(draft).await.map_err(interrupted)?;
        Ok(result.map(|held| held.proposal.evidence).into())
    }

    async fn try_test(&self, test: &Reproduction, edits: &[engines::ObjectEdits]) -> Result<Trial, Interrupted> {
        if !edits.is_empty() {
            return Ok(Err(Objection::Screened(vec!["a test alone runs on today's code only".into()])).into());
        }
        Ok(self.reproduce(test).await.map_err(interrupted)?.map(|()| engines::Evidence::Reproduced).into())
    }

    async fn checkpoint(&self) -> Result<Option<String>, Interrupted> {
        self.sap.store.checkpoint(self.case_id).map_err(interrupted)
    }

    async fn save_checkpoint(&self, step: &str, state: String) -> Result<(), Interrupted> {
        self.sap.store.save_checkpoint(self.case_id, &state).map_err(interrupted)?;
        crash::on_entering(step);
        Ok(())
    }

    async fn allowance(&self) -> Result<Allowance, Interrupted> {
        self.left_to_spend().map_err(interrupted)
    }

    async fn record(&self, exchange: Exchange, checkpoint: Option<String>) -> Result<(), Interrupted> {
        self.sap.store.add_exchange(self.case_id, &exchange, checkpoint.as_deref()).map_err(interrupted)
    }

    async fn note(&self, text: &str) -> Result<(), Interrupted> {
        self.tell(text).map_err(interrupted)
    }
}

fn hits(found: Result<Vec<adt::SearchHit>, adt::Error>) -> Result<Vec<Hit>, Interrupted> {
    let hit = |found: adt::SearchHit| Hit {
        name: found.name,
        kind: found.adt_type,
        package: found.package,
        object: found.object,
    };
    Ok(or_nothing(found)?.into_iter().take(MOST_HITS).map(hit).collect())
}

/// An engine may ask about an object that does not exist.
fn or_nothing<T>(result: Result<Vec<T>, adt::Error>) -> Result<Vec<T>, Interrupted> {
    match result {
        Err(adt::Error::NotFound(_)) => Ok(Vec::new()),
        other => other.map_err(interrupted),
    }
}

fn interrupted(error: impl Into<StepError>) -> Interrupted {
    error.into().into()
}
