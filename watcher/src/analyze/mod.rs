//! One dump's way from triage through an engine to a checked result.

mod claims;
pub mod triage;
mod workbench;

use std::sync::Arc;

use abap::dump::Dump;
use abap::values::{Gate, Unmasked};
use abap::{Object, Outline, SourceHash, Sources, Stop};
use adt::Metadata;
use anyhow::{Result, bail};
use cases::{Diagnosis, Proposal, Verdict};
use engines::{Briefing, Engine, Suspect, explain};
use futures_util::future::try_join_all;
use jiff::Timestamp;

use self::workbench::{Workbench, cause_of};
use crate::config::crash;
use crate::sap::Site;
use crate::service::Watcher;

pub struct Request<'a> {
    pub site: Site<'a>,
    pub case_id: &'a str,
    pub dump: &'a Unmasked<Dump>,
    /// On SAP's clock. A dump from a file has none.
    pub dumped_at: Option<Timestamp>,
    pub test_class: String,
    /// What approvers wrote when they rejected earlier fixes, oldest first.
    pub notes: Vec<String>,
}

pub struct Finding {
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

pub async fn analyze(watcher: &Watcher, engine: &dyn Engine, request: &Request<'_>) -> Result<Finding> {
    for _ in 0..MOST_STARTS {
        crash::on_entering("triage");
        let suspects = examine(request).await?;
        let gate = gate_for(watcher, request, &suspects);
        watcher.store.keep_shown_dump(request.case_id, gate.dump())?;
        if suspects.is_empty() {
            return Ok(out_of_scope(gate.dump()));
        }
        crash::on_entering("analyze");
        let workbench = workbench_for(watcher, request, gate, &suspects);
        let analysis = engine.analyze(&workbench).await.map_err(cause_of)?;
        crash::on_entering("propose");
        if let Some(finding) = claims::check(request, &workbench, analysis, &suspects).await? {
            return Ok(finding);
        }
        watcher.store.forget_checkpoint(request.case_id)?;
        watcher.note(request.case_id, "The source has changed since the draft was made. Starting over.")?;
    }
    bail!("the source changed during each of {MOST_STARTS} analyses")
}

/// What the engine would send first, or why it would send nothing.
pub async fn first_prompt(
    watcher: &Watcher,
    engine: &dyn Engine,
    request: &Request<'_>,
) -> Result<Result<String, &'static str>> {
    let suspects = examine(request).await?;
    if suspects.is_empty() {
        return Ok(Err("the dump is out of scope"));
    }
    let gate = gate_for(watcher, request, &suspects);
    let prompt = engine.first_prompt(&workbench_for(watcher, request, gate, &suspects)).await.map_err(cause_of)?;
    Ok(prompt.ok_or("no model is configured"))
}

/// With no system to read from, the dump has to speak for itself.
pub fn from_dump_alone(dump: &Dump) -> Finding {
    let (verdict, advice) = match triage::advice_if_not_from_code(dump) {
        Some(advice) => (Verdict::OutOfScope, advice),
        None => (Verdict::Unsure, "This is from the dump alone. A fix needs the source, so configure its system."),
    };
    Finding::advising(Diagnosis::by_triage(verdict, explain(dump)), advice.into())
}

/// The suspects. With none, there is nothing for an engine to do.
async fn examine(request: &Request<'_>) -> Result<Vec<Examined>> {
    if triage::advice_if_not_from_code(request.dump.expose()).is_some() {
        return Ok(Vec::new());
    }
    let candidates = triage::candidates(request.dump.expose()).into_iter().map(|object| examine_one(request, object));
    Ok(try_join_all(candidates).await?.into_iter().flatten().collect())
}

fn out_of_scope(dump: &Dump) -> Finding {
    let advice = triage::advice_if_not_from_code(dump);
    let advice = advice.unwrap_or("It points at no object in the allowed packages, so no fix is drafted.");
    Finding::advising(Diagnosis::by_triage(Verdict::OutOfScope, explain(dump)), advice.into())
}

/// The names and literals of the suspects' source are harmless.
fn gate_for(watcher: &Watcher, request: &Request<'_>, suspects: &[Examined]) -> Arc<Gate> {
    Arc::new(watcher.privacy.gate(request.dump, suspects.iter().map(|suspect| (&suspect.object, &suspect.sources))))
}

/// `None` unless the object is in an allowed package.
async fn examine_one(request: &Request<'_>, object: Object) -> Result<Option<Examined>> {
    let Site { origin, home } = request.site;
    // Customer code at the top of the stack is nearly always allowed, so its source does not wait for the answer.
    let is_likely =
        request.dump.expose().stack.iter().take(LIKELY_FRAMES).any(|frame| frame.object().as_ref() == Some(&object))
            && triage::is_customers(&object);
    let early = async { if is_likely { Some(home.active(&object).await) } else { None } };
    let (metadata, early) = tokio::join!(home.allowed(&object), early);
    let Some(metadata) = metadata? else { return Ok(None) };
    let sources = match early {
        Some(read) => read?,
        None => home.active(&object).await?,
    };
    let Some(sources) = sources else { return Ok(None) };
    let (has_changed, at_origin) = match (request.site.other_origin(), request.dumped_at) {
        (Some(_), _) => {
            let hash = origin.active(&object).await?.unwrap_or_default().hash();
            (hash != sources.hash(), Some(hash))
        }
        // Both times are whole seconds, so the same second may have been afterwards.
        (None, Some(dumped)) => (metadata.changed_at.is_some_and(|changed| changed >= dumped), None),
        (None, None) => (differs_from_extract(request.dump.expose(), &object, &sources), None),
    };
    Ok(Some(Examined { object, metadata, sources, has_changed, at_origin }))
}

fn differs_from_extract(dump: &Dump, object: &Object, sources: &Sources) -> bool {
    dump.stopped_in(object)
        && dump.line.is_some()
        && Stop::find(dump, sources, &Outline::of(sources)).is_none_or(|stop| stop.differs)
}

fn workbench_for<'a>(
    watcher: &'a Watcher,
    request: &Request<'a>,
    gate: Arc<Gate>,
    suspects: &[Examined],
) -> Workbench<'a> {
    let sources = suspects.iter().map(|suspect| (suspect.object.clone(), suspect.sources.clone())).collect();
    let suspects = suspects
        .iter()
        .map(|suspect| Suspect { object: suspect.object.clone(), changed_since_dump: suspect.has_changed });
    let briefing =
        Briefing { dump: gate.dump().clone(), suspects: suspects.collect(), test_class: request.test_class.clone() };
    Workbench::new(watcher, request, briefing, gate, sources)
}

impl Finding {
    fn advising(diagnosis: Diagnosis, advice: String) -> Self {
        Self { diagnosis, fix: None, advice: Some(advice), settled_at: None }
    }
}
