//! One dump's way from triage through an engine to a checked result.

mod cause;
mod checkout;
mod claims;
mod workbench;

use std::sync::Arc;

use abap::dump::Dump;
use abap::semantics::{Program, is_runaway};
use abap::values::{Gate, Privacy, Unmasked};
use abap::{Object, SourceHash, Sources};
use adt::Metadata;
use cases::{Case, Diagnosis, Event, Proposal, Verdict};
use engines::{Briefing, Engine, Suspect, explain};
use futures_util::future::try_join_all;
use jiff::Timestamp;

use self::cause::Cause;
pub use self::checkout::Checkout;
use self::workbench::Workbench;
use crate::config::{Config, crash};
use crate::error::{Remedy, Result, StepError};
use crate::prove::Library;
use crate::sap::{DumpFolder, Site, suspects};

pub struct AnalysisRequest<'a> {
    pub config: &'a Config,
    pub privacy: &'a Privacy,
    pub site: Site<'a>,
    pub case_id: &'a str,
    pub dump: &'a Unmasked<Dump>,
    /// On SAP's clock. A dump from a file has none.
    pub dumped_at: Option<Timestamp>,
    pub test_class: String,
    /// What approvers wrote when they rejected earlier fixes, oldest first.
    pub notes: Vec<String>,
    /// What was spent on the case before then no longer counts.
    pub budget_since: Timestamp,
}

pub struct Assessment {
    pub diagnosis: Diagnosis,
    pub fix: Option<Proposal>,
    /// What a person should do, unless there is a fix that can be approved.
    pub advice: Option<String>,
    /// On SAP's clock: when the code changed, if that change took care of the dump.
    pub settled_at: Option<Timestamp>,
}

/// A suspect as it was when the analysis began.
struct Examined {
    object: Object,
    metadata: Metadata,
    sources: Sources,
    /// Whether this may be other code than the one that dumped.
    has_changed: bool,
    /// What the system that dumped holds, if that is another one.
    at_origin: Option<SourceHash>,
}

/// How often an analysis starts over because somebody keeps changing the target.
const MOST_STARTS: usize = 3;
const LIKELY_FRAMES: usize = 4;

/// The step of a case that is being analyzed.
pub async fn analyze(
    site: Site<'_>,
    config: &Config,
    privacy: &Privacy,
    engine: &dyn Engine,
    case: &Case,
) -> Result<Event> {
    let dump = site.origin.dump(&case.dump.id).await?;
    let is_whole = dump.is_some();
    if !is_whole {
        let text = "SAP serves no text for this dump, so only its summary is known, without variables.";
        site.home.store.note(&case.id, text)?;
    }
    let request = AnalysisRequest {
        config,
        privacy,
        site,
        case_id: &case.id,
        dump: &dump.unwrap_or_else(|| Unmasked::new(case.summary.clone())),
        dumped_at: (!DumpFolder::is_id(&case.dump.id)).then_some(case.dump.at),
        test_class: case.test_class(),
        notes: case.notes.iter().map(|note| note.for_engine()).collect(),
        budget_since: case.budget_since.unwrap_or_default(),
    };
    Ok(match assess(engine, &request).await? {
        Assessment { diagnosis, fix: Some(mut proposal), advice: None, .. } => {
            if case.has_turned_down(&proposal) {
                proposal
                    .warnings
                    .push("This is the fix that was rejected. The note did not lead to another one.".into());
            }
            Event::Proposed { diagnosis, proposal, time: config.timing.approval }
        }
        Assessment { diagnosis, fix, advice, settled_at } => {
            crash::at("threadEnd");
            let mut advice = advice.unwrap_or_default();
            if !is_whole && fix.is_none() && suspects::advice_if_not_from_code(&case.summary).is_none() {
                advice += match site.origin.dump_folder() {
                    Some(_) => {
                        " The dump's variables are not known. To try with them, save it from ST22 into the dump_folder."
                    }
                    None => {
                        " The dump's variables are not known. Save it from ST22, and give the file to `watcher analyze`."
                    }
                };
            }
            Event::Diagnosed { diagnosis, fix, advice, settled_at }
        }
    })
}

pub async fn assess(engine: &dyn Engine, request: &AnalysisRequest<'_>) -> Result<Assessment> {
    for _ in 0..MOST_STARTS {
        crash::on_entering("triage");
        let suspects = examine(request).await?;
        if let Some(package) = package(request, &suspects).await? {
            request.site.home.store.set_package(request.case_id, &package)?;
        }
        let (library, gate) = read_around(request, &suspects).await?;
        request.site.home.store.keep_shown_dump(request.case_id, gate.dump())?;
        if suspects.is_empty() {
            return Ok(out_of_scope(gate.dump()));
        }
        crash::on_entering("analyze");
        let workbench = workbench_for(request, library, gate, &suspects);
        let program = engines::Workbench::program(&workbench).await.map_err(|cause| workbench.error_of(cause))?;
        let find_cause = || Cause::in_system(request.site.home, &program, workbench.gate.dump());
        if is_runaway(request.dump.expose()) {
            let cause = find_cause().await?;
            if let Some(assessment) = without_engine(workbench.gate.dump(), cause.as_ref()) {
                return Ok(assessment.with(cause));
            }
        }
        let (analysis, cause) = tokio::join!(engine.analyze(&workbench), find_cause());
        let (analysis, cause) = (analysis.map_err(|interrupted| workbench.error_of(interrupted))?, cause?);
        crash::on_entering("propose");
        if let Some(assessment) = claims::check(request, &workbench, analysis, &suspects).await? {
            return Ok(assessment.with(cause));
        }
        request.site.home.store.forget_checkpoint(request.case_id)?;
        request.note("The source has changed since the draft was made. Starting over.")?;
    }
    Err(StepError::Fault(format!("the source changed during each of {MOST_STARTS} analyses")))
}

/// What the engine would send first. `None` if it asks no model, or the dump is out of scope.
pub async fn first_prompt(engine: &dyn Engine, request: &AnalysisRequest<'_>) -> Result<Option<String>> {
    let suspects = examine(request).await?;
    if suspects.is_empty() || suspects::advice_if_not_from_code(request.dump.expose()).is_some() {
        request.note("The dump is out of scope.")?;
        return Ok(None);
    }
    let (library, gate) = read_around(request, &suspects).await?;
    let workbench = workbench_for(request, library, gate, &suspects);
    engine.first_prompt(&workbench).await.map_err(|interrupted| workbench.error_of(interrupted))
}

/// With no system to read from, the dump has to speak for itself.
pub fn from_dump_alone(dump: &Dump) -> Assessment {
    let (verdict, advice) = match suspects::advice_if_not_from_code(dump) {
        Some(advice) => (Verdict::OutOfScope, advice),
        None => (
            Verdict::Unsure,
            "This is from the dump alone. A fix needs the source, so configure its system or give --src.",
        ),
    };
    Assessment::advising(Diagnosis::by_triage(verdict, explain(dump)), advice.into())
}

/// The suspects. With none, there is nothing for an engine to do.
async fn examine(request: &AnalysisRequest<'_>) -> Result<Vec<Examined>> {
    if suspects::advice_if_not_from_code(request.dump.expose()).is_some() && !is_runaway(request.dump.expose()) {
        return Ok(Vec::new());
    }
    let candidates = suspects::candidates(&request.site.home.system, request.dump.expose())
        .into_iter()
        .map(|object| examine_one(request, object));
    Ok(try_join_all(candidates).await?.into_iter().flatten().collect())
}

/// Whose code it is: the package of the likeliest suspect, or else that of the nearest customer code.
async fn package(request: &AnalysisRequest<'_>, suspects: &[Examined]) -> Result<Option<String>> {
    if let Some(suspect) = suspects.first() {
        return Ok(Some(suspect.metadata.package.clone()));
    }
    let home = request.site.home;
    let mut candidates = suspects::candidates(&home.system, request.dump.expose()).into_iter();
    let Some(nearest) = candidates.find(|object| suspects::is_customers(&home.system, object)) else { return Ok(None) };
    match home.metadata(&nearest).await {
        Err(error) if error.remedy() == Remedy::Retry => Err(error),
        // The user need not be allowed to read it.
        found => Ok(found.ok().flatten().map(|metadata| metadata.package)),
    }
}

/// A dump from too much work gets no fix, since a test that repeats it would strain the system.
fn without_engine(dump: &Dump, cause: Option<&Cause>) -> Option<Assessment> {
    if is_runaway(dump) && cause.is_some_and(|cause| cause.is_explained) {
        let advice =
            "This looks like a fault in the code, not in the system. A developer should look at that statement.";
        return Some(Assessment::advising(Diagnosis::by_triage(Verdict::Unsure, explain(dump)), advice.into()));
    }
    suspects::advice_if_not_from_code(dump).map(|_| out_of_scope(dump))
}

fn out_of_scope(dump: &Dump) -> Assessment {
    let advice = suspects::advice_if_not_from_code(dump);
    let advice = advice.unwrap_or("It points at no object in the allowed packages, so no fix is drafted.");
    Assessment::advising(Diagnosis::by_triage(Verdict::OutOfScope, explain(dump)), advice.into())
}

/// The program around the suspects, and a gate to which the names and literals of that program are harmless.
async fn read_around(request: &AnalysisRequest<'_>, suspects: &[Examined]) -> Result<(Library, Arc<Gate>)> {
    let library = Library::new(request.site.home, suspects.iter().map(|it| (it.object.clone(), it.sources.clone())));
    let objects = Vec::from_iter(suspects.iter().map(|suspect| suspect.object.clone()));
    let program = if objects.is_empty() {
        Default::default()
    } else {
        library.around(objects.into_iter(), request.dump.expose()).await?
    };
    let sources = program.objects().filter_map(|object| Some((object, program.sources(object)?)));
    Ok((library, Arc::new(request.privacy.gate(request.dump, sources))))
}

/// `None` unless the object is in an allowed package.
async fn examine_one(request: &AnalysisRequest<'_>, object: Object) -> Result<Option<Examined>> {
    let home = request.site.home;
    // Customer code at the top of the stack is nearly always allowed, so its source does not wait for the answer.
    let is_likely =
        request.dump.expose().stack.iter().take(LIKELY_FRAMES).any(|frame| frame.object().as_ref() == Some(&object))
            && suspects::is_customers(&home.system, &object);
    let early = async { if is_likely { Some(home.current(&object).await) } else { None } };
    let (metadata, early) = tokio::join!(home.allowed(&object), early);
    let Some(metadata) = metadata? else { return Ok(None) };
    let sources = match early {
        Some(read) => read?,
        None => home.current_by(&object, Some(&metadata)).await?,
    };
    let Some(sources) = sources else { return Ok(None) };
    let (has_changed, at_origin) = match (request.site.other_origin(), request.dumped_at) {
        (Some(_), _) => request.site.compare(&object, &sources).await?,
        // Both times are whole seconds, so the same second may have been afterwards.
        (None, Some(dumped)) => (metadata.changed_at.is_some_and(|changed| changed >= dumped), None),
        (None, None) => (differs_from_extract(request.dump.expose(), &object, &sources), None),
    };
    Ok(Some(Examined { object, metadata, sources, has_changed, at_origin }))
}

fn differs_from_extract(dump: &Dump, object: &Object, sources: &Sources) -> bool {
    dump.stopped_in(object)
        && dump.line.is_some()
        && Program::of(object, sources).stop(dump).is_none_or(|stop| stop.differs)
}

fn workbench_for<'a>(
    request: &'a AnalysisRequest<'a>,
    library: Library,
    gate: Arc<Gate>,
    suspects: &[Examined],
) -> Workbench<'a> {
    let suspects = suspects
        .iter()
        .map(|suspect| Suspect { object: suspect.object.clone(), changed_since_dump: suspect.has_changed });
    let briefing =
        Briefing { dump: gate.dump().clone(), suspects: suspects.collect(), test_class: request.test_class.clone() };
    Workbench::new(request, briefing, gate, library)
}

impl AnalysisRequest<'_> {
    /// Tells whoever follows the case what is going on. An analysis by command has no timeline, and logs it.
    fn note(&self, text: &str) -> Result<()> {
        if !self.site.home.store.note(self.case_id, text)? {
            tracing::info!("{text}");
        }
        Ok(())
    }
}

impl Assessment {
    fn with(mut self, cause: Option<Cause>) -> Self {
        cause.into_iter().for_each(|cause| cause.add_to(&mut self.diagnosis));
        self
    }

    fn advising(diagnosis: Diagnosis, advice: String) -> Self {
        Self { diagnosis, fix: None, advice: Some(advice), settled_at: None }
    }
}
