//! `watcher analyze`: one analysis, printed and not stored.

use std::path::Path;

use abap::values::Unmasked;
use anyhow::{Result, anyhow};
use cases::{Case, test_class};
use engines::Engine;

use super::dump::{DumpSource, fetch};
use crate::analyze;
use crate::analyze::{AnalysisRequest, Checkout};
use crate::cli::arguments::DumpArgument;
use crate::cli::report::CaseReport;
use crate::cli::terminal;
use crate::config::{Config, EngineChoice, Usage};
use crate::sap::Site;
use crate::service::Watcher;
use crate::store::Job;

pub async fn run(
    config: Config,
    argument: &DumpArgument,
    choice: &EngineChoice,
    show_prompt: bool,
    json: bool,
) -> Result<()> {
    let engine = config.build_engine(choice)?;
    match DumpSource::of(&argument.dump)? {
        DumpSource::Text(_) if !config.has_system() && show_prompt => print_prompt(None, json),
        DumpSource::Text(dump) if !config.has_system() => {
            CaseReport::of_assessment(&Case::new_id(), &dump, &analyze::from_dump_alone(&dump), Vec::new()).print(json);
        }
        source => {
            let watcher = Watcher::open(config)?;
            let site = watcher.site(argument.system.as_deref())?;
            watcher
                .heed_refused_logon(with_system(&watcher, site, engine.as_ref(), source, show_prompt, json).await)
                .await?;
        }
    }
    Ok(())
}

pub async fn with_checkout(
    config: Config,
    argument: &DumpArgument,
    folder: &Path,
    choice: &EngineChoice,
    show_prompt: bool,
    json: bool,
) -> Result<()> {
    let engine = config.build_engine(choice)?;
    let DumpSource::Text(dump) = DumpSource::of(&argument.dump)? else {
        return Err(Usage::wrap(anyhow!(
            "with --src no system is asked, so give the dump as a file, or as - for standard input"
        )));
    };
    let (checkout, id) = (Checkout::read(folder).map_err(Usage::wrap)?, Case::new_id());
    let workbench = checkout.workbench(&config, *dump, &id);
    if show_prompt {
        print_prompt(engine.first_prompt(&workbench).await?, json);
        return Ok(());
    }
    let assessment = workbench.assess(engine.as_ref()).await?;
    let report = CaseReport::of_assessment(&id, workbench.dump(), &assessment, workbench.transcript().clone());
    match &assessment.diagnosis.suggestion {
        Some(suggestion) => report.with_patch(&suggestion.change, checkout.patch(&suggestion.change)).print(json),
        None => report.print(json),
    }
    Ok(())
}

async fn with_system(
    watcher: &Watcher,
    site: Site<'_>,
    engine: &dyn Engine,
    source: DumpSource,
    show_prompt: bool,
    json: bool,
) -> Result<()> {
    let (dump, dumped_at) = match source {
        DumpSource::Text(dump) => (*dump, None),
        DumpSource::System(id) => fetch(site.origin, id.as_ref()).await?,
    };
    let (id, dump) = (Case::new_id(), Unmasked::new(dump));
    let request = AnalysisRequest {
        config: &watcher.config,
        privacy: &watcher.privacy,
        budget_since: Default::default(),
        site,
        case_id: &id,
        dump: &dump,
        dumped_at,
        test_class: test_class(&id, 0),
        notes: Vec::new(),
    };
    if show_prompt {
        print_prompt(analyze::first_prompt(engine, &request).await?, json);
        return Ok(());
    }
    let assessment = analyze::assess(engine, &request).await;
    // The trial class is emptied in the background.
    drop(watcher.store.folder.lock(Job::Trial).await?);
    watcher.store.forget_checkpoint(&id)?;
    let assessment = assessment?;
    let report = CaseReport::of_assessment(&id, &dump.without_values(), &assessment, watcher.store.transcript(&id)?);
    match assessment.diagnosis.suggestion.as_ref().filter(|_| !site.home.system.has_adt()) {
        Some(suggestion) => report.with_patch(&suggestion.change, suggestion.change.patch("")).print(json),
        None => report.print(json),
    }
    Ok(())
}

fn print_prompt(prompt: Option<String>, json: bool) {
    if prompt.is_none() {
        terminal::say("Nothing would be sent. That takes a model, a system, and a dump in the allowed packages.");
    }
    match json {
        true => terminal::print_json(&serde_json::json!({ "prompt": prompt })),
        false => prompt.iter().for_each(|prompt| terminal::print(prompt)),
    }
}
