//! `watcher reset`: puts the lab's objects back as they were loaded, and forgets the cases about them.

use std::collections::BTreeMap;

use abap::{Object, ObjectKind, ObjectName, Source, Sources};
use anyhow::{Result, bail, ensure};

use crate::case::{State, file_name};
use crate::config::Config;
use crate::sap::{Outcome, Warrant};
use crate::terminal;
use crate::watcher::Watcher;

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
async fn reset(watcher: &Watcher, objects: &BTreeMap<Object, Sources>) -> Result<(Vec<String>, Vec<String>)> {
    let (sap, store) = (watcher.system_or_main(None)?, &watcher.store);
    let mut cases = store.cases()?;
    cases.retain(|case| {
        case.diagnosis
            .iter()
            .flat_map(|diagnosis| &diagnosis.sources)
            .any(|read| read.system == sap.name() && objects.contains_key(&read.object))
    });
    if watcher.folder.try_turn(crate::folder::Duty::Work)?.is_none()
        && cases.iter().any(|case| case.state == State::Applying)
    {
        bail!("the service is writing to the lab right now. Nothing was changed. Try again in a moment");
    }
    let mut written = Vec::new();
    for (object, text) in objects {
        // An object of the same name in another package is not the lab's.
        let is_of_lab = sap.client.metadata(object).await?.is_some_and(|metadata| metadata.package == lab::PACKAGE);
        if !is_of_lab {
            continue;
        }
        let found = sap.found(object).await?;
        let text = &with_templates(text, &found.active);
        if !found.holds_only(object, &[text]) {
            let outcome = sap.replace(Warrant::LabReset(object, text), || Ok(())).await?;
            ensure!(
                matches!(outcome, Outcome::Active),
                "{object} was written but is not active. Run `watcher reset` again"
            );
            written.push(object.to_string());
        }
    }
    let forgotten: Vec<String> = cases.into_iter().map(|case| case.id).collect();
    store.forget(&forgotten)?;
    watcher.folder.ring()?;
    Ok((written, forgotten))
}

/// SAP fills a new class's local includes with a comment, which abapGit leaves out.
fn with_templates(text: &Sources, active: &Sources) -> Sources {
    let is_template = |source: &Source| source.as_str().lines().all(|line| line.starts_with("*\"*"));
    active
        .iter()
        .filter(|(_, source)| is_template(source))
        .chain(text.iter())
        .map(|(part, text)| (part, text.clone()))
        .collect()
}

/// The classes, interfaces and CDS views among abapGit-named files.
fn objects(files: &[(String, String)]) -> BTreeMap<Object, Sources> {
    let mut objects: BTreeMap<Object, Sources> = BTreeMap::new();
    for (file, text) in files {
        let Ok(name) = ObjectName::new(&file.split('.').next().unwrap_or_default().replace('#', "/")) else { continue };
        for kind in [ObjectKind::Class, ObjectKind::Interface, ObjectKind::CdsView] {
            let object = Object { kind, name: name.clone() };
            if let Some(&include) =
                object.includes().iter().find(|&&include| file_name(&object, include).eq_ignore_ascii_case(file))
            {
                objects.entry(object).or_default().set(include, Source::new(text));
            }
        }
    }
    objects
}
