//! Runs each case's next step when it is due. All that it waits for is in the store, so a restart loses nothing.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cases::Step;
use engines::Engine;
use jiff::Timestamp;
use tokio::task::{AbortHandle, Id, JoinSet};

use crate::sap::failure::is_refused_logon;
use crate::service::{Watcher, step};
use crate::store::Duty;

/// Writes are not limited, so no approval ever waits behind an analysis.
const MOST_ANALYSES: usize = 3;
/// Covers a clock that was set, a host that slept, and a command that was killed before it could ring.
const LONGEST_SLEEP: Duration = Duration::from_mins(5);
const REST_AFTER_ERROR: Duration = Duration::from_secs(5);
const TIME_TO_FINISH: Duration = Duration::from_secs(60);

pub struct Scheduler {
    watcher: Arc<Watcher>,
    engine: Arc<dyn Engine>,
    tasks: JoinSet<Result<()>>,
    running: HashMap<Id, Running>,
}

struct Running {
    case_id: String,
    step: Step,
    task: AbortHandle,
}

impl Scheduler {
    pub fn new(watcher: Arc<Watcher>, engine: Arc<dyn Engine>) -> Self {
        Self { watcher, engine, tasks: JoinSet::new(), running: HashMap::new() }
    }

    /// Ends only when SAP refuses the logon or the store cannot be read.
    pub async fn run(&mut self) -> Result<()> {
        let mut changes = self.watcher.store.changes();
        loop {
            let sleep = self.start_due_steps()?;
            tokio::select! {
                _ = changes.changed() => {}
                () = tokio::time::sleep(sleep) => {}
                Some(ended) = self.tasks.join_next_with_id() => {
                    let (task, result) = ended?;
                    self.running.remove(&task);
                    result?;
                }
            }
        }
    }

    /// Lets writes and a running trial end, so that no lock or draft waits for the next start.
    pub async fn finish(mut self) {
        self.running.values().filter(|running| running.step != Step::Write).for_each(|running| running.task.abort());
        let finished = async {
            while self.tasks.join_next().await.is_some() {}
            self.watcher.folder.turn(Duty::Trial).await
        };
        if tokio::time::timeout(TIME_TO_FINISH, finished).await.is_err() {
            tracing::warn!("a write to SAP is unfinished. It goes on when the watcher is started again");
        }
    }

    /// Returns the time until the next step that is not due yet.
    fn start_due_steps(&mut self) -> Result<Duration> {
        let is_paused = self.watcher.store.is_paused()?;
        for (id, due) in self.watcher.store.agenda()? {
            if let Ok(wait) = Duration::try_from(Timestamp::now().duration_until(due)) {
                // The agenda's times are cut to milliseconds.
                return Ok((wait + Duration::from_millis(1)).min(LONGEST_SLEEP));
            }
            if self.running.values().any(|running| running.case_id == id) {
                continue;
            }
            let case = self.watcher.store.case(&id)?;
            let case = case.filter(|case| !(is_paused && case.is_held_by_pause(Timestamp::now())));
            let Some((step, _)) = case.and_then(|case| case.next_step()) else { continue };
            let analyses = self.running.values().filter(|running| running.step == Step::Analyze).count();
            if step != Step::Analyze || analyses < MOST_ANALYSES {
                self.start(id, step);
            }
        }
        Ok(LONGEST_SLEEP)
    }

    fn start(&mut self, case_id: String, step: Step) {
        let (watcher, engine, id) = (self.watcher.clone(), self.engine.clone(), case_id.clone());
        let task = self.tasks.spawn(async move {
            match step::take(&watcher, engine.as_ref(), &id).await {
                Err(error) if !is_refused_logon(&error) => {
                    tracing::warn!("case {id} cannot go on for now: {error:#}");
                    tokio::time::sleep(REST_AFTER_ERROR).await;
                    Ok(())
                }
                result => result,
            }
        });
        self.running.insert(task.id(), Running { case_id, step, task });
    }
}
