//! Runs each case's next step when it is due. All that it waits for is in the store, so a restart loses nothing.

use std::collections::HashMap;
use std::time::Duration;

use cases::{Event, Step};
use jiff::Timestamp;
use tokio::task::{AbortHandle, Id, JoinError, JoinSet};

use crate::error::Result;
use crate::store::{Job, Store};

/// Writes are not limited, so no approval ever waits behind an analysis.
const MOST_ANALYSES: usize = 3;
/// Covers a clock that was set, and a host that slept.
const LONGEST_SLEEP: Duration = Duration::from_mins(5);
const REST_AFTER_ERROR: Duration = Duration::from_secs(5);
const TIME_TO_FINISH: Duration = Duration::from_secs(60);

pub struct Scheduler<T> {
    store: Store,
    /// Takes the due step of the case with this id.
    take: T,
    tasks: JoinSet<()>,
    running: HashMap<Id, Running>,
}

struct Running {
    case_id: String,
    step: Step,
    task: AbortHandle,
}

impl<T: Fn(String) -> F, F: Future<Output = Result<()>> + Send + 'static> Scheduler<T> {
    pub fn new(store: Store, take: T) -> Self {
        Self { store, take, tasks: JoinSet::new(), running: HashMap::new() }
    }

    /// Ends only when the store cannot be read.
    pub async fn run(&mut self) -> Result<()> {
        let mut changes = self.store.changes();
        loop {
            let sleep = self.start_due_steps()?;
            tokio::select! {
                _ = changes.changed() => {}
                () = tokio::time::sleep(sleep) => {}
                Some(ended) = self.tasks.join_next_with_id() => {
                    let step = self.running.remove(&ended.as_ref().map_or_else(JoinError::id, |(task, ())| *task));
                    if let Some((Running { case_id, .. }, panic)) = step.zip(ended.err().filter(JoinError::is_panic)) {
                        tracing::error!("case {case_id}: {panic}");
                        let reason = "the watcher itself failed over this case. Its log says where".into();
                        self.store.record(&case_id, Event::SetAside { reason }).map(drop).unwrap_or_else(|error| tracing::warn!("{error}"));
                    }
                }
            }
        }
    }

    /// Lets writes and a running trial end, so that no lock or draft waits for the next start.
    pub async fn finish(mut self) {
        self.running.values().filter(|running| running.step != Step::Write).for_each(|running| running.task.abort());
        let finished = async {
            while self.tasks.join_next().await.is_some() {}
            self.store.folder.lock(Job::Trial).await
        };
        if tokio::time::timeout(TIME_TO_FINISH, finished).await.is_err() {
            tracing::warn!("a write to SAP is unfinished. It goes on when the watcher is started again");
        }
    }

    /// Returns the time until the next step that is not due yet.
    fn start_due_steps(&mut self) -> Result<Duration> {
        let is_paused = self.store.is_paused()?;
        for (id, due) in self.store.agenda()? {
            if let Ok(wait) = Duration::try_from(Timestamp::now().duration_until(due)) {
                // The agenda's times are cut to milliseconds.
                return Ok((wait + Duration::from_millis(1)).min(LONGEST_SLEEP));
            }
            let case = self.store.case(&id)?.filter(|case| !(is_paused && case.is_held_by_pause()));
            let Some((step, _)) = case.and_then(|case| case.next_step()) else { continue };
            if let Some(running) = self.running.values().find(|running| running.case_id == id) {
                // An undo does not wait for the analysis that it has overtaken.
                if (running.step, step) == (Step::Analyze, Step::Write) {
                    running.task.abort();
                }
                continue;
            }
            let analyses = self.running.values().filter(|running| running.step == Step::Analyze).count();
            if step != Step::Analyze || analyses < MOST_ANALYSES {
                self.start(id, step);
            }
        }
        Ok(LONGEST_SLEEP)
    }

    fn start(&mut self, case_id: String, step: Step) {
        let (taken, id) = ((self.take)(case_id.clone()), case_id.clone());
        let task = self.tasks.spawn(async move {
            if let Err(error) = taken.await {
                tracing::warn!("case {id} cannot go on for now: {error}");
                tokio::time::sleep(REST_AFTER_ERROR).await;
            }
        });
        self.running.insert(task.id(), Running { case_id, step, task });
    }
}

#[cfg(test)]
mod tests {
    use cases::{Evidence, State, samples};

    use super::*;
    use crate::store::tests::{admit, open};

    #[tokio::test]
    async fn a_panic_sets_its_case_aside_and_the_others_go_on() {
        let folder = tempfile::tempdir().unwrap();
        let store = open(&folder);
        admit(&store, &[(1, "breaks"), (2, "works")]);
        let take = |id: String| {
            let store = store.clone();
            async move {
                assert_eq!(store.record(&id, Event::AnalysisStarted)?.signature, "works");
                store.record(&id, samples::proposed(Evidence::Proven)).map(drop)
            }
        };
        let (mut scheduler, mut changes) = (Scheduler::new(store.clone(), take), store.changes());
        let states = || Vec::from_iter(store.cases().unwrap().iter().map(|case| case.state));
        let settled = async {
            while states().iter().any(|state| state.is_busy()) {
                changes.changed().await.unwrap();
            }
        };
        tokio::select! {
            ended = scheduler.run() => panic!("{ended:?}"),
            () = settled => assert_eq!(states(), [State::Failed, State::AwaitingApproval]),
        }
    }
}
