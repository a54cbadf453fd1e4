//! Turns a draft into a proposal, or says why it is none: first the screen, then the syntax check, then the trial.

mod contract;
mod findings;
mod observed;
mod outcomes;
mod proof;
mod readiness;
mod released;
mod runs;
mod standard_code;
mod subject;
mod user_check;

use std::sync::Arc;

use abap::dump::Dump;
use abap::values::{Gate, Masked};
use abap::{Object, ObjectKind, Source};
use cases::{Change, Evidence, Proposal, Verification};
use engines::{Draft, ObjectEdits, Objection, Reproduction, Trial};

use self::proof::Proof;
use self::readiness::Readiness;
use self::runs::{OldRuns, Runs};
use self::subject::{Subject, Tests};
use super::Library;
use super::copy::CopyScope;
use super::screen::{Role, Screening};
use crate::config::{Config, UserCheck};
use crate::error::{Result, StepError};
use crate::sap::{KeptOpen, Sap, TrialObject};

/// What a draft is measured against.
#[derive(Clone, Default)]
pub struct Task {
    pub dump: Masked<Dump>,
    pub test_class: String,
    /// The objects that changed after the dump, so that its line numbers no longer hold for them.
    pub changed: Vec<Object>,
}

/// The trials of one analysis. They remember what was read and run, so that nothing is done twice.
pub struct Trials {
    pub library: Library,
    sap: Sap,
    task: Arc<Task>,
    gate: Arc<Gate>,
    uses_atc: bool,
    user_checks: Vec<UserCheck>,
    old_runs: OldRuns,
    kept_open: KeptOpen,
}

/// What came of a draft.
#[derive(Clone)]
pub struct Tried {
    pub trial: Trial,
    /// Set if it held. Its `behaviour_change` is left for the caller to fill in.
    pub proposal: Option<Proposal>,
    /// Why the watcher cannot write the proposal, if that is so.
    pub obstacle: Option<String>,
}

type Setback = engines::Setback<StepError>;

impl Trials {
    pub fn new(sap: &Sap, config: &Config, task: Task, gate: Arc<Gate>, library: Library) -> Self {
        let (uses_atc, user_checks) = (config.trial.atc, config.checks.clone());
        Self { uses_atc, user_checks, ..Self::without_checks(sap, task, gate, library) }
    }

    fn without_checks(sap: &Sap, task: Task, gate: Arc<Gate>, library: Library) -> Self {
        let (sap, task, old_runs, kept_open) = (sap.clone(), task.into(), OldRuns::default(), KeptOpen::default());
        Self { library, sap, task, gate, uses_atc: false, user_checks: Vec::new(), old_runs, kept_open }
    }

    pub async fn try_draft(&self, draft: &Draft) -> Result<Tried> {
        let mut trial = Trial::from(Ok(Evidence::Checked));
        match self.hold(draft, &mut trial).await {
            Ok((proposal, obstacle)) => Ok(Tried {
                trial: Trial { outcome: Ok(proposal.evidence), ..trial },
                proposal: Some(proposal),
                obstacle,
            }),
            Err(setback) => {
                let trial = Trial { outcome: Err(setback.into_objection()?), ..trial };
                Ok(Tried { trial, proposal: None, obstacle: None })
            }
        }
    }

    /// Runs a test that comes without a fix, or with edits only to see what they make of it.
    pub async fn try_test(&self, test: &Reproduction, edits: &[ObjectEdits]) -> Result<Trial> {
        let mut trial = Trial::from(Ok(Evidence::Reproduced));
        let tried = async {
            let tests = Tests { main: Some(test.test.clone()), ..Tests::default() };
            let subject = self.subject(&test.target, edits, tests).await?;
            self.screen(&subject, Role::Provokes).await?;
            if let Some(obstacle) = self.sap.obstacle_to_writing() {
                return Err(Objection::Screened(vec![format!("no test is run, since {obstacle}")]).into());
            }
            self.with_runs(&subject, async |runs| contract::run_alone(runs, !edits.is_empty(), &mut trial).await).await
        };
        match tried.await {
            Ok(_) => Ok(trial),
            Err(setback) => Ok(Trial { outcome: Err(setback.into_objection()?), ..trial }),
        }
    }

    /// The draft's change as a person would see it, if its edits fit today's source. Nothing of it is judged or run.
    pub async fn change_of(&self, draft: &Draft) -> Result<Option<Change>> {
        let parts = Setback::passed_over(self.parts(&Vec::from_iter(draft.objects().cloned())).await)?;
        Ok(parts.and_then(|parts| Change::new(parts).ok()))
    }

    async fn hold(&self, draft: &Draft, trial: &mut Trial) -> Result<(Proposal, Option<String>), Setback> {
        let given = |test: &Option<String>| test.clone().filter(|test| !test.trim().is_empty());
        let (main, nearby, bad_input) = (given(&draft.test), given(&draft.nearby_test), given(&draft.bad_input_test));
        let edits = Vec::from_iter(draft.objects().cloned());
        let subject = self.subject(&draft.target.object, &edits, Tests { main, nearby, bad_input }).await?;
        let screening = self.screen(&subject, Role::Judges).await?;

        let reason_not_to_run = match (&subject.tests.main, self.sap.obstacle_to_writing()) {
            (None, _) => Some(reason_for_no_test(&draft.target.object).to_owned()),
            (_, obstacle) => obstacle.map(|obstacle| format!("No test was run, since {obstacle}.")),
        };
        let prove = async {
            match reason_not_to_run {
                Some(reason) => Ok((self.readiness(&subject).await?, Proof::checked(reason))),
                None => self.with_runs(&subject, async |runs| contract::prove(runs, &screening, trial).await).await,
            }
        };
        let (proven, findings) = tokio::join!(prove, user_check::new_findings(&self.user_checks, &subject));
        let ((readiness, mut proof), findings) = (proven?, findings?);
        if let Some(stop) = screening.edited_stop.as_ref().filter(|_| !proof.still_stops) {
            return Err(Objection::NoLongerStops(format!("no test could be run up to {stop}")).into());
        }
        if !findings.is_empty() {
            return Err(Objection::NewFindings(findings).into());
        }
        proof.details.extend(user_check::in_words(&self.user_checks));
        proof.warnings.extend(screening.warnings.into_iter().chain(readiness.warnings));
        Ok((self.proposal(&subject, proof, readiness.transport)?, readiness.obstacle))
    }

    async fn screen(&self, subject: &Arc<Subject>, role: Role) -> Result<Screening, Setback> {
        let (screened, task) = (subject.clone(), self.task.clone());
        let mut screening = super::off_thread(move || screened.screen(&task, role)).await?;
        self.screen_for_released_apis(subject, &mut screening).await?;
        if screening.refusals.is_empty() {
            return Ok(screening);
        }
        // No better draft would help an engine that has picked the wrong object.
        for object in &subject.objects {
            self.sap.allowed(object).await?.ok_or_else(|| not_allowed(object))?;
        }
        Err(Objection::Screened(screening.refusals).into())
    }

    /// The trial object is opened while the real ones are looked at. Nothing is written to it unless that look is good.
    async fn with_runs<T>(
        &self,
        subject: &Arc<Subject>,
        trial: impl AsyncFnOnce(&mut Runs<'_>) -> Result<T, Setback>,
    ) -> Result<(Readiness, T), Setback> {
        self.sap.store.hold_if_paused()?;
        let (readiness, object) = tokio::join!(self.readiness(subject), self.kept_open.take(&self.sap));
        let mut runs = Runs { trials: self, subject, object: object? };
        let result = async { Ok((readiness?, trial(&mut runs).await?)) }.await;
        match result {
            Err(Setback::Error(_)) => runs.object.empty_in_background(),
            _ => self.kept_open.keep(runs.object),
        }
        result
    }

    fn proposal(&self, subject: &Subject, proof: Proof, transport: Option<cases::Transport>) -> Result<Proposal> {
        let test = subject.tests.main.as_deref().filter(|_| proof.evidence != Evidence::Checked);
        let mut parts = subject.parts.clone();
        for part in &mut parts {
            let own = proof.tests.iter().filter(|(object, _)| *object == part.object);
            part.tests = own.map(|(_, test)| test.clone()).collect();
        }
        if let Some(test) = test.filter(|_| proof.verification == Verification::InPlace) {
            parts[0].intended = subject::with_test(&parts[0].intended, test);
        }
        let repository = self.sap.system.repository();
        let outlook = if repository.is_some() { proof::after_merge } else { proof::after_approval };
        Ok(Proposal {
            system: self.sap.name().to_owned(),
            repository: repository.map(str::to_owned),
            change: Change::new(parts).map_err(StepError::fault)?,
            transport,
            test_source: test.map(|test| Source::new(test).to_string()),
            verification: proof.verification,
            behaviour_change: String::new(),
            evidence: proof.evidence,
            evidence_details: proof.details.into_iter().chain([outlook(proof.verification).into()]).collect(),
            warnings: proof.warnings,
            test_results: proof.results,
            observed: test.and_then(|test| observed::observed(test, &self.task, proof.evidence == Evidence::Proven)),
            fences: proof.fences,
        })
    }
}

/// Runs an approved test that has no test include to stay in, and returns what did not pass. It calls the real code if
/// it can do that from outside and without an effect, and otherwise a copy of the code that is active now.
/// The gate's dump tells which of SAP's code that copy needs.
pub fn failures_from_outside(
    sap: &Sap,
    gate: Arc<Gate>,
    proposal: &Proposal,
) -> impl Future<Output = Result<Vec<String>>> {
    // A whole trial is too large to lie inside each future of the write.
    Box::pin(run_from_outside(sap, gate, proposal))
}

async fn run_from_outside(sap: &Sap, gate: Arc<Gate>, proposal: &Proposal) -> Result<Vec<String>> {
    let (library, first) = (Library::new(sap, []), proposal.change.first());
    let task = Task { dump: gate.dump().clone(), ..Task::default() };
    let trials = Trials::without_checks(sap, task, gate, library);
    let tests = Tests { main: proposal.test_source.clone(), ..Tests::default() };
    let mut object = None;
    let run = async {
        let subject = &trials.subject(&first.object, &[], tests).await?;
        let mut runs = Runs { trials: &trials, subject, object: TrialObject::take(sap).await? };
        let run = match runs.on_old_code(&[CopyScope::Tests]).await {
            Ok(run) if run.fences().next().is_none() => Ok(run),
            Err(Setback::Error(error)) => Err(error.into()),
            _ => runs.on_old_code(&[CopyScope::AllThatIsNeeded, CopyScope::Changed]).await,
        };
        object = Some(runs.object);
        run
    };
    let run = run.await;
    if let Some(object) = object {
        object.empty().await?;
    }
    match run {
        Ok(run) => Ok(run.failures(first.tests.iter().map(|name| (&first.object, name.as_str())))),
        Err(setback) => Ok(vec![setback.into_objection()?.to_string()]),
    }
}

impl From<StepError> for Setback {
    fn from(error: StepError) -> Self {
        Self::Error(error)
    }
}

fn not_allowed(object: &Object) -> Objection {
    Objection::Screened(vec![format!("{object} is not an object in an allowed package")])
}

fn reason_for_no_test(target: &Object) -> &'static str {
    match target.kind {
        ObjectKind::CdsView => "No unit test can reach a CDS annotation.",
        ObjectKind::Class => "No unit test can reach this handler without its framework.",
        _ => "It comes without a test, since this code runs only as part of its program.",
    }
}
