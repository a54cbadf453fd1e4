//! `watcher analyze`: one analysis, printed and not stored.

use abap::values::Unmasked;
use anyhow::Result;
use cases::{Case, test_class};
use engines::Engine;

use super::dump::{Source, fetch};
use crate::analyze;
use crate::analyze::Request;
use crate::cli::arguments::DumpArgument;
use crate::cli::report::CaseReport;
use crate::cli::terminal;
use crate::config::{Config, EngineChoice};
use crate::sap::Site;
use crate::service::Watcher;
use crate::store::Duty;

pub async fn run(
    config: Config,
    argument: &DumpArgument,
    choice: &EngineChoice,
    show_prompt: bool,
    json: bool,
) -> Result<()> {
    let engine = config.build_engine(choice)?;
    match Source::of(&argument.dump)? {
        Source::Text(_) if !config.has_system() && show_prompt => print_prompt(Err("no system is configured"), json),
        Source::Text(dump) if !config.has_system() => {
            CaseReport::of_finding(&Case::new_id(), &dump, &analyze::from_dump_alone(&dump), Vec::new()).print(json);
        }
        source => {
            let watcher = Watcher::open(config)?;
            let site = watcher.site(watcher.system_or_main(argument.system.as_deref())?)?;
            watcher
                .heed_refused_logon(with_system(&watcher, site, engine.as_ref(), source, show_prompt, json).await)
                .await?;
        }
    }
    Ok(())
}

async fn with_system(
    watcher: &Watcher,
    site: Site<'_>,
    engine: &dyn Engine,
    source: Source,
    show_prompt: bool,
    json: bool,
) -> Result<()> {
    let (dump, dumped_at) = match source {
        Source::Text(dump) => (*dump, None),
        Source::System(id) => fetch(site.origin, id.as_ref()).await?,
    };
    let (id, dump) = (Case::new_id(), Unmasked::new(dump));
    let request =
        Request { site, case_id: &id, dump: &dump, dumped_at, test_class: test_class(&id, 0), notes: Vec::new() };
    if show_prompt {
        print_prompt(analyze::first_prompt(watcher, engine, &request).await?, json);
        return Ok(());
    }
    let finding = analyze::analyze(watcher, engine, &request).await;
    // The trial class is emptied in the background.
    drop(watcher.folder.turn(Duty::Trial).await?);
    watcher.store.forget_checkpoint(&id)?;
    CaseReport::of_finding(&id, &dump.without_values(), &finding?, watcher.store.transcript(&id)?).print(json);
    Ok(())
}

/// The error says why nothing would be sent.
fn print_prompt(prompt: Result<String, &str>, json: bool) {
    if let Err(reason) = prompt {
        terminal::say(&format!("Nothing would be sent, since {reason}."));
    }
    match prompt.ok() {
        prompt if json => terminal::print_json(&serde_json::json!({ "prompt": prompt })),
        prompt => prompt.iter().for_each(|prompt| terminal::print(prompt)),
    }
}
