//! Makes a copy, has SAP run its tests, and remembers what came of the old code.

use std::collections::HashMap;
use std::sync::Arc;

use abap::Object;
use engines::Objection;
use tokio::sync::Mutex;

use super::findings::Atc;
use super::outcomes::CopyRun;
use super::readiness::syntax_errors;
use super::subject::{Side, Subject};
use super::{Setback, Trials};
use crate::error::Result;
use crate::prove::copy::{CopyScope, FencedCopy};
use crate::prove::off_thread;
use crate::sap::{TrialObject, TrialRun};

pub(super) struct Runs<'a> {
    pub trials: &'a Trials,
    pub subject: &'a Arc<Subject>,
    pub object: TrialObject,
}

/// By the hash of the copy. It is run once, whatever fixes come with its tests.
pub(super) type OldRuns = Mutex<HashMap<String, Result<Arc<CopyRun>, Objection>>>;

pub(super) const EVERY_SCOPE: &[CopyScope] = &[CopyScope::AllThatIsNeeded, CopyScope::Changed, CopyScope::Tests];

impl Runs<'_> {
    /// Runs the first of these copies that compiles.
    pub async fn on_old_code(&mut self, scopes: &[CopyScope]) -> Result<Arc<CopyRun>, Setback> {
        let is_fix = self.subject.parts.iter().any(|part| part.original != part.intended);
        self.first_that_compiles(Side::Old, scopes, self.trials.uses_atc && is_fix).await
    }

    pub async fn on_fixed_code(&mut self, scopes: &[CopyScope], with_atc: bool) -> Result<Arc<CopyRun>, Setback> {
        self.first_that_compiles(Side::Fixed, scopes, with_atc).await
    }

    async fn first_that_compiles(
        &mut self,
        side: Side,
        scopes: &[CopyScope],
        with_atc: bool,
    ) -> Result<Arc<CopyRun>, Setback> {
        let mut first_objection = None;
        for &scope in scopes {
            let copy = self.copy(side, scope).await?;
            let (key, with_atc) = (copy.sources.hash().to_string(), with_atc && scope != CopyScope::Tests);
            let known = self.trials.old_runs.lock().await.get(&key).cloned();
            let result = match known.filter(|known| !known.as_ref().is_ok_and(|run| with_atc && run.atc.is_none())) {
                Some(known) => known,
                None => match self.run(copy, side, scope, with_atc).await {
                    Ok(run) => Ok(Arc::new(run)),
                    Err(Setback::Objection(objection)) => Err(objection),
                    Err(error) => return Err(error),
                },
            };
            if side == Side::Old {
                self.trials.old_runs.lock().await.insert(key, result.clone());
            }
            match result {
                Ok(run) => return Ok(run),
                // Tests alone are no copy, and often cannot reach the code from outside.
                Err(objection) if scope == CopyScope::Tests => _ = first_objection.get_or_insert(objection),
                Err(objection) => {
                    let (target, why) = (&self.subject.objects[0], objection.to_string());
                    tracing::info!("A copy of {target} does not run: {}.", cases::text::shorten(&why, 300));
                    first_objection.get_or_insert(objection);
                }
            }
        }
        Err(first_objection.expect("there is a scope").into())
    }

    /// Only a first copy shows whose text symbols it needs.
    async fn copy(&self, side: Side, scope: CopyScope) -> Result<FencedCopy> {
        let make = async |with_symbols_of: &[Object]| {
            let symbols = self.trials.library.text_symbols(with_symbols_of).await?;
            let (subject, task) = (self.subject.clone(), self.trials.task.clone());
            off_thread(move || subject.plan(side, &task.dump, &symbols).copy(scope)).await
        };
        let copy = make(&[]).await?;
        if copy.lacks_text_symbols.is_empty() { Ok(copy) } else { make(&copy.lacks_text_symbols).await }
    }

    async fn run(
        &mut self,
        copy: FencedCopy,
        side: Side,
        scope: CopyScope,
        with_atc: bool,
    ) -> Result<CopyRun, Setback> {
        let trials = self.trials;
        let atc = async { if with_atc { Atc::run(&trials.sap, &copy).await.map(Some) } else { Ok(None) } };
        match self.object.run_beside(&copy.object, &copy.sources, atc).await? {
            TrialRun::Ran(results, atc) => {
                let tests = self.subject.test_text(side);
                Ok(CopyRun::read(results, &copy, scope, atc, &trials.task, &trials.gate, tests))
            }
            TrialRun::NotActivated(errors) => {
                let errors = syntax_errors(&errors, &copy.sources);
                Err(Objection::Syntax(errors.iter().map(|error| copy.in_original_names(error)).collect()).into())
            }
        }
    }
}
