//! Turns a draft into a proposal, or says why it is none: first the screen, then the syntax check, then the trial.

mod contract;
mod findings;
mod observed;
mod proof;
mod reproduction;
mod user_check;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use abap::dump::Dump;
use abap::values::Gate;
use abap::{Include, Object, ObjectKind, Source, Sources};
use adt::Finding;
use anyhow::Result;
use cases::{ChangedObject, Proposal, Transport, Verification};
use engines::{Draft, Evidence, Objection, Reproduction};

pub use self::contract::failures_from_outside;
use self::contract::{Contract, OldRuns};
use self::proof::Proof;
use crate::config::{Config, UserCheck};
use crate::prove::checks;
pub use crate::sap::TrialClass;
use crate::sap::{Sap, TransportChoice};

/// What a draft is measured against.
#[derive(Clone)]
pub struct Task {
    pub dump: Dump,
    pub test_class: String,
    /// The objects that changed after the dump, so that its line numbers no longer hold for them.
    pub changed: Vec<Object>,
}

/// The trials of one analysis. They remember what was read and run, so that nothing is done twice.
pub struct Trials {
    sap: Sap,
    task: Task,
    gate: Arc<Gate>,
    uses_atc: bool,
    user_checks: Vec<UserCheck>,
    /// Each object's active source as it was last read.
    sources: Mutex<HashMap<Object, Sources>>,
    old_runs: OldRuns,
}

/// A draft that held. The proposal's `behaviour_change` is left for the caller to fill in.
#[derive(Clone)]
pub struct Held {
    pub proposal: Proposal,
    /// Why the watcher cannot write it, if that is so.
    pub obstacle: Option<String>,
}

/// The texts of one trial.
#[derive(Clone, Copy)]
struct Texts<'a> {
    target: &'a Object,
    original: &'a Sources,
    fixed: &'a Sources,
}

/// How things stand with the target, just before a trial.
struct Standing {
    has_foreign_draft: bool,
    request: TransportChoice,
}

impl Trials {
    pub fn new(sap: &Sap, config: &Config, task: Task, gate: Arc<Gate>, sources: HashMap<Object, Sources>) -> Self {
        let (uses_atc, user_checks) = (config.trial.atc, config.checks.clone());
        Self {
            sap: sap.clone(),
            task,
            gate,
            uses_atc,
            user_checks,
            sources: sources.into(),
            old_runs: OldRuns::default(),
        }
    }

    /// The active source, or `None` if there is no such object. Each trial checks that it is still current.
    pub async fn source(&self, object: &Object) -> Result<Option<Sources>> {
        let known = self.sources().get(object).cloned();
        if known.is_some() {
            return Ok(known);
        }
        let read = self.sap.active(object).await?;
        self.sources().extend(read.clone().map(|sources| (object.clone(), sources)));
        Ok(read)
    }

    pub async fn try_draft(&self, draft: &Draft) -> Result<Result<Held, Objection>> {
        let target = &draft.target.object;
        if !draft.others.is_empty() {
            return Ok(Err(Objection::Screened(vec!["a trial takes the edits of one object".into()])));
        }
        let Some(original) = self.source(target).await?.filter(|active| active.hash() == draft.target.base) else {
            return Ok(Err(Objection::SourceChanged));
        };
        let fixed = match original.edited(&draft.target.edits) {
            Ok(fixed) => fixed,
            Err(error) => return Ok(Err(Objection::Screened(vec![error.to_string()]))),
        };
        let test = draft.test.as_deref().filter(|test| !test.trim().is_empty());
        let screening = checks::screen(&checks::Draft { target, original: &original, fixed: &fixed, test }, &self.task);
        if !screening.refusals.is_empty() {
            // No better draft would help an engine that has picked the wrong object.
            let is_allowed = self.sap.allowed(target).await?.is_some();
            return Ok(Err(if is_allowed { Objection::Screened(screening.refusals) } else { not_allowed(target) }));
        }

        let texts = Texts { target, original: &original, fixed: &fixed };
        let plan = match (test, self.reason_not_to_run(&screening)) {
            (Some(test), None) => Ok(test),
            (Some(_), Some(reason)) => Err(reason),
            (None, _) => Err(reason_for_no_test(target).into()),
        };
        let (proven, findings) =
            tokio::join!(self.prove(&texts, plan.clone()), user_check::new_findings(&self.user_checks, &texts, test));
        let (standing, mut proof) = match proven? {
            Ok(proven) => proven,
            Err(objection) => return Ok(Err(objection)),
        };
        let findings = findings?;
        if !findings.is_empty() {
            return Ok(Err(Objection::NewFindings(findings)));
        }
        proof.details.extend(user_check::in_words(&self.user_checks));
        // A test that was never run is not left in anybody's class.
        Ok(Ok(self.held(&texts, plan.ok(), proof, standing, screening.warnings)))
    }

    /// Runs a test that comes without a fix, under the same screen.
    pub async fn try_reproduction(&self, reproduction: &Reproduction) -> Result<Result<(), Objection>> {
        let Reproduction { target, test } = reproduction;
        let Some(original) = self.source(target).await? else { return Ok(Err(not_allowed(target))) };
        let mut screening = checks::screen_test(target, &original, test, &self.task);
        screening.refusals.extend(self.reason_not_to_run(&screening));
        if !screening.refusals.is_empty() {
            return Ok(Err(Objection::Screened(screening.refusals)));
        }
        let texts = Texts { target, original: &original, fixed: &original };
        let reproduced = self.with_class(&texts, test, async |mut contract| contract.reproduce().await).await?;
        Ok(reproduced.map(drop))
    }

    /// `plan` is the test to run, or the reason why none is.
    async fn prove(
        &self,
        texts: &Texts<'_>,
        plan: Result<&str, String>,
    ) -> Result<Result<(Standing, Proof), Objection>> {
        match plan {
            Ok(test) => self.with_class(texts, test, async |contract| contract.prove().await).await,
            Err(reason) => Ok(self.look_at_target(texts).await?.map(|standing| (standing, Proof::checked(reason)))),
        }
    }

    /// The class is opened while the target is looked at. Nothing is written to it unless that look is good.
    async fn with_class<T>(
        &self,
        texts: &Texts<'_>,
        test: &str,
        trial: impl AsyncFnOnce(Contract<'_>) -> Result<Result<T, Objection>>,
    ) -> Result<Result<(Standing, T), Objection>> {
        self.sap.store.hold_if_paused()?;
        let (standing, class) = tokio::join!(self.look_at_target(texts), TrialClass::take(&self.sap));
        let mut class = class?;
        let result = match standing {
            Ok(Ok(standing)) => {
                let result = trial(Contract { trials: self, class: &mut class, texts, test }).await;
                result.map(|result| result.map(|value| (standing, value)))
            }
            Ok(Err(objection)) => Ok(Err(objection)),
            Err(error) => Err(error),
        };
        class.empty_in_background();
        result
    }

    /// The target is allowed and still as it was read, and the fix passes SAP's syntax check.
    async fn look_at_target(&self, texts: &Texts<'_>) -> Result<Result<Standing, Objection>> {
        let (sap, Texts { target, original, fixed }) = (&self.sap, *texts);
        let changed = Vec::from_iter(original.differences(fixed).into_iter().map(|part| (part, fixed.get(part))));
        let check =
            async { if changed.is_empty() { Ok(Vec::new()) } else { sap.client.check_syntax(target, &changed).await } };
        let (metadata, found, findings) = tokio::join!(sap.allowed(target), sap.versions(target), check);
        let Some(metadata) = metadata? else { return Ok(Err(not_allowed(target))) };
        let found = found?;
        if found.active != *original {
            self.sources().insert(target.clone(), found.active);
            return Ok(Err(Objection::SourceChanged));
        }
        let findings = findings?;
        if findings.iter().any(|finding| finding.is_error) {
            return Ok(Err(syntax(&findings, fixed)));
        }
        let request = match sap.obstacle_to_writing() {
            None => sap.transport_in(&[(target, &metadata.package)], None).await?,
            Some(obstacle) => TransportChoice::Impossible(obstacle),
        };
        Ok(Ok(Standing { has_foreign_draft: found.saved != found.active, request }))
    }

    fn held(&self, texts: &Texts, test: Option<&str>, proof: Proof, standing: Standing, warnings: Vec<String>) -> Held {
        let (system, Texts { target, original, fixed }) = (&self.sap.system, *texts);
        let mut warnings = warnings;
        if standing.has_foreign_draft {
            warnings.push(format!(
                "Somebody has an inactive draft of {target}. The fix cannot be applied while it is there."
            ));
        }
        let transport = standing.request.request().cloned();
        let is_foreign = |request: &&Transport| {
            !request.owner.eq_ignore_ascii_case(&system.user) && system.transport.as_ref() != Some(&request.number)
        };
        if let Some(request) = transport.as_ref().filter(is_foreign) {
            warnings.push(format!("The object is in request {}, so the fix travels with that work.", request.number));
        }
        let proposal = Proposal {
            system: system.name.clone(),
            transport,
            change: ChangedObject {
                object: target.clone(),
                original: original.clone(),
                intended: test
                    .filter(|_| !target.is_procedural())
                    .map_or_else(|| fixed.clone(), |test| with_test(fixed, test)),
                tests: proof.tests,
            }
            .into(),
            verification: match test {
                None => Verification::Reclick,
                Some(_) if target.is_procedural() => Verification::FromOutside,
                Some(_) => Verification::InPlace,
            },
            test_source: test.map(|test| Source::new(test).to_string()),
            behaviour_change: String::new(),
            evidence: proof.evidence,
            evidence_details: proof.details.into_iter().chain([proof::after_approval(proof.evidence).into()]).collect(),
            warnings,
            fences: Vec::new(),
            test_results: proof.results,
            observed: test.and_then(|test| observed::observed(test, &self.task, proof.evidence == Evidence::Proven)),
        };
        Held { proposal, obstacle: standing.request.obstacle().map(str::to_owned) }
    }

    fn reason_not_to_run(&self, screening: &checks::Screening) -> Option<String> {
        if let Some(obstacle) = self.sap.obstacle_to_writing() {
            return Some(format!("No test was run, since {obstacle}."));
        }
        let effect = screening.reached_effect.as_ref().filter(|_| !self.sap.system.trials_may_write)?;
        Some(format!("No test was run, since it would reach {effect}. The setting trials_may_write would allow that."))
    }

    fn sources(&self) -> MutexGuard<'_, HashMap<Object, Sources>> {
        self.sources.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn not_allowed(target: &Object) -> Objection {
    Objection::Screened(vec![format!("{target} is not an object in an allowed package")])
}

fn reason_for_no_test(target: &Object) -> &'static str {
    match target.kind {
        ObjectKind::CdsView => "No unit test can reach a CDS annotation.",
        ObjectKind::Class => "No unit test can reach this handler without its framework.",
        _ => "It comes without a test, since this code runs only as part of its program.",
    }
}

fn with_test(sources: &Sources, test: &str) -> Sources {
    let mut sources = sources.clone();
    let tests = format!("{}\n\n{test}", sources.get(Include::TestClasses));
    sources.set(Include::TestClasses, Source::new(tests.trim_start_matches('\n')));
    sources
}

/// Quotes each line, since whoever drafted has never seen the text that the numbers count in.
fn syntax(findings: &[Finding], text: &Sources) -> Objection {
    let describe = |finding: &Finding| {
        let place = finding.include.zip(finding.line);
        let line =
            place.and_then(|(include, line)| text.get(include).as_str().lines().nth(line.checked_sub(1)? as usize));
        line.map_or_else(|| finding.text.clone(), |line| format!("{} (at: {})", finding.text, line.trim()))
    };
    Objection::Syntax(findings.iter().filter(|finding| finding.is_error).take(10).map(describe).collect())
}
