//! An analysis against a checkout. The engine can read, and nothing can run.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use abap::dump::Dump;
use abap::semantics::Program;
use abap::values::{Masked, Privacy, Unmasked};
use abap::{Object, Sources};
use cases::{Diagnosis, Secret, Suggestion, Verdict, test_class};
use engines::{
    Allowance, Analysis, Briefing, Draft, Engine, Evidence, Exchange, FencedStatement, Hit, Interrupted, ObjectEdits,
    Objection, Reproduction, Revision, Trial, Usage, Verdict as Claim, Workbench,
};

use super::Checkout;
use crate::analyze::cause::Cause;
use crate::analyze::{Assessment, without_engine};
use crate::config::Config;
use crate::error::Result;

const MOST_HITS: usize = 50;
const NOT_RUN: &str = "The patch has not run, and has not been compiled. Test it in a system before you use it.";

/// The workbench over a checkout.
pub struct Reading<'a> {
    checkout: &'a Checkout,
    config: &'a Config,
    briefing: Briefing,
    transcript: Mutex<Vec<Exchange>>,
}

impl Checkout {
    pub fn workbench<'a>(&'a self, config: &'a Config, dump: Dump, case_id: &str) -> Reading<'a> {
        let suspects = self.suspects(&dump);
        let secrets = config.secrets().iter().map(|secret| secret.reveal().to_owned()).collect();
        let privacy = Privacy::new(Secret::random().reveal(), config.privacy.strict, secrets);
        let sources = suspects.iter().filter_map(|own| Some((&own.object, self.program.sources(&own.object)?)));
        let dump = privacy.gate(&Unmasked::new(dump), sources).dump().clone();
        let briefing = Briefing { dump, suspects, test_class: test_class(case_id, 0) };
        Reading { checkout: self, config, briefing, transcript: Mutex::default() }
    }

    fn hits(&self, fits: impl Fn(&Object) -> bool) -> Vec<Hit> {
        let hit = |own: &Object| Hit {
            name: own.to_string(),
            kind: own.kind.in_words().into(),
            package: None,
            object: Some(own.clone()),
        };
        self.program.objects().filter(|object| fits(object)).take(MOST_HITS).map(hit).collect()
    }
}

impl Reading<'_> {
    pub fn dump(&self) -> &Masked<Dump> {
        &self.briefing.dump
    }

    pub fn transcript(&self) -> MutexGuard<'_, Vec<Exchange>> {
        self.transcript.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whatever the engine drafts is a suggestion, since nothing has tried it.
    pub async fn assess(&self, engine: &dyn Engine) -> Result<Assessment> {
        let cause = Cause::of(&self.checkout.program, self.dump());
        let assessment = match without_engine(self.dump(), cause.as_ref()) {
            Some(assessment) => assessment,
            None if self.briefing.suspects.is_empty() => Assessment::advising(
                Diagnosis::by_triage(Verdict::OutOfScope, engines::explain(self.dump())),
                "The checkout holds none of the objects that the dump names, so no fix is drafted.".into(),
            ),
            None => self.concluded(engine.analyze(self).await?),
        };
        let mut assessment = assessment.with(cause);
        if let Some(changed) = self.briefing.suspects.iter().find(|suspect| suspect.changed_since_dump) {
            let warning = format!(" The checkout has other code for {} than the dump shows.", changed.object);
            assessment.advice.get_or_insert_default().push_str(&warning);
        }
        Ok(assessment)
    }

    fn concluded(&self, Analysis { conclusion, drafted_by }: Analysis) -> Assessment {
        let mut diagnosis = Diagnosis { drafted_by, ..Diagnosis::by_triage(Verdict::Unsure, conclusion.cause) };
        let mut suggest = |draft: Draft, behaviour_change, question| {
            diagnosis.suggestion =
                self.checkout.change(&draft).ok().map(|change| Suggestion { change, behaviour_change, question });
            diagnosis.suggestion.is_some()
        };
        let (verdict, advice) = match conclusion.verdict {
            Claim::CodeFix { draft, behaviour_change } => {
                let fits = suggest(draft, behaviour_change, "Does it compile, and do your tests pass with it?".into());
                if fits {
                    (Verdict::CodeFix, NOT_RUN.into())
                } else {
                    (Verdict::Unsure, "The drafted fix does not fit the checkout.".into())
                }
            }
            Claim::Suggestion { draft, behaviour_change, question } => {
                let fits = suggest(draft, behaviour_change, question);
                (Verdict::Unsure, if fits { NOT_RUN } else { "The drafted fix does not fit the checkout." }.into())
            }
            Claim::DataFix(row) => (Verdict::DataFix, format!("Look for the missing row in table {}.", row.table)),
            Claim::AlreadyChanged => (Verdict::AlreadyChanged, "The code has changed since.".into()),
            Claim::OutOfScope => (Verdict::OutOfScope, "The cause lies outside the checkout.".into()),
            Claim::Unsure => (Verdict::Unsure, "No fix is drafted. A developer should look at it.".into()),
        };
        Assessment::advising(Diagnosis { verdict, ..diagnosis }, advice)
    }
}

#[async_trait::async_trait]
impl Workbench for Reading<'_> {
    fn briefing(&self) -> &Briefing {
        &self.briefing
    }

    fn has_system(&self) -> bool {
        false
    }

    async fn read_source(&self, object: &Object) -> Result<Option<Sources>, Interrupted> {
        Ok(self.checkout.program.sources(object).cloned())
    }

    async fn program(&self) -> Result<Arc<Program>, Interrupted> {
        Ok(self.checkout.program.clone())
    }

    async fn search(&self, pattern: &str) -> Result<Vec<Hit>, Interrupted> {
        let pattern = pattern.to_uppercase();
        let fits =
            |name: &str| pattern.split('*').try_fold(name, |rest, part| Some(rest.split_once(part)?.1)).is_some();
        Ok(self.checkout.hits(|object| fits(object.name.as_str())))
    }

    async fn where_used(&self, used: &Object) -> Result<Vec<Hit>, Interrupted> {
        let program = &self.checkout.program;
        let calls = program.procedures_in(used).into_iter().flat_map(|procedure| procedure.callers());
        let users = Vec::from_iter(calls.map(|call| call.place.object()));
        Ok(self.checkout.hits(|object| object != used && users.contains(&object)))
    }

    async fn revisions(&self, _: &Object) -> Result<Vec<Revision>, Interrupted> {
        Ok(Vec::new())
    }

    /// To an engine this is a system in which no test may run.
    async fn try_repair(&self, draft: &Draft) -> Result<Trial, Interrupted> {
        Ok(self.checkout.change(draft).map(|_| Evidence::Checked).into())
    }

    async fn try_test(&self, test: &Reproduction, _: &[ObjectEdits]) -> Result<Trial, Interrupted> {
        let (procedure, effect) = ("every procedure".into(), "any code, since there is no system to run it".into());
        Ok(Err(Objection::Fenced(FencedStatement {
            object: test.target.clone(),
            procedure,
            statement: "METHOD".into(),
            effect,
        }))
        .into())
    }

    async fn checkpoint(&self) -> Result<Option<String>, Interrupted> {
        Ok(None)
    }

    /// A command that is interrupted starts afresh.
    async fn save_checkpoint(&self, _: &str, _: String) -> Result<(), Interrupted> {
        Ok(())
    }

    async fn allowance(&self) -> Result<Allowance, Interrupted> {
        let (budget, spent): (_, Usage) = (self.config.budget, self.transcript().iter().map(|own| own.usage).sum());
        let (calls, dollars) =
            (budget.calls_per_case.min(budget.calls_per_day), budget.dollars_per_case.min(budget.dollars_per_day));
        Ok(Allowance { calls: calls.saturating_sub(spent.calls), dollars: dollars - spent.dollars })
    }

    async fn record(&self, exchange: Exchange, _: Option<String>) -> Result<(), Interrupted> {
        self.transcript().push(exchange);
        Ok(())
    }

    async fn note(&self, text: &str) -> Result<(), Interrupted> {
        tracing::info!("{text}");
        Ok(())
    }
}
