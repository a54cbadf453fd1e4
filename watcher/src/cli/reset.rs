//! `watcher reset`: puts the lab's objects back as they were loaded, and forgets the cases about them.

use abap::{Object, Sources};
use anyhow::{Result, bail, ensure};
use cases::State;

use super::lab::objects::{objects, put};
use crate::cli::terminal;
use crate::config::Config;
use crate::service::Watcher;

pub async fn run(config: Config, json: bool) -> Result<()> {
    let files = lab::files(super::lab::settings(&config)?.src.as_deref())?;
    let watcher = Watcher::open(config)?;
    let (written, forgotten) = watcher.heed_refused_logon(reset(&watcher, &objects(&files)).await).await?;
    match json {
        true => terminal::print_json(&serde_json::json!({ "objects": written, "cases": forgotten })),
        false => terminal::print(&format!(
            "Put back: {}. Cases forgotten: {}.",
            if written.is_empty() { "nothing, as nothing had changed".into() } else { written.join(", ") },
            forgotten.len()
        )),
    }
    Ok(())
}

/// Returns the objects that had to be written, and the cases that are gone.
async fn reset(watcher: &Watcher, objects: &[(Object, Sources)]) -> Result<(Vec<String>, Vec<String>)> {
    let (sap, store) = (watcher.system_or_main(None)?, &watcher.store);
    let mut cases = store.cases()?;
    cases.retain(|case| {
        case.diagnosis
            .iter()
            .flat_map(|diagnosis| &diagnosis.sources)
            .any(|read| read.system == sap.name() && objects.iter().any(|(object, _)| *object == read.object))
    });
    if watcher.store.folder.try_lock(crate::store::Job::Work)?.is_none()
        && cases.iter().any(|case| case.state == State::Applying)
    {
        bail!("the service is writing to the lab right now. Nothing was changed. Try again in a moment");
    }
    let mut written = Vec::new();
    for (object, text) in objects {
        // An object of the same name in another package is not the lab's.
        let package = sap.metadata(object).await?.map(|metadata| metadata.package);
        ensure!(
            package.as_deref() != Some(lab::TRANSPORTABLE_PACKAGE),
            "a transportable lab is not reset, since that needs a request. Nothing was changed. Delete its folder instead"
        );
        if package.as_deref() == Some(lab::PACKAGE) && put(sap, object, text).await? {
            written.push(object.to_string());
        }
    }
    let forgotten: Vec<String> = cases.into_iter().map(|case| case.id).collect();
    store.forget(&forgotten)?;
    Ok((written, forgotten))
}
