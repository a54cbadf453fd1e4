//! Texts under abapGit's file names, and their way into a running lab.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use abap::{Include, Object, ObjectKind, ObjectName, Source};
use anyhow::{Context, Result, bail, ensure};

use super::text;
use crate::rig::Colleague;

/// Texts by file name. Folders are left out, since a name occurs once in a repository.
pub type Files = BTreeMap<String, String>;

pub fn read(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    for path in entries(folder)? {
        let name = name_of(&path).to_lowercase();
        let found = if path.is_dir() {
            read(&path)?
        } else if [".abap", ".xml", ".asddls"].iter().any(|ending| name.ends_with(ending)) {
            Files::from([(name, text::read(&path)?)])
        } else {
            continue;
        };
        for (name, text) in found {
            let is_new = files.insert(name.clone(), text).is_none();
            ensure!(is_new || name == "package.devc.xml", "{} holds {name} twice. Remove one", folder.display());
        }
    }
    Ok(files)
}

pub fn write(folder: &Path, files: &Files) -> Result<()> {
    let written = std::fs::create_dir_all(folder)
        .and_then(|()| files.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name), text)));
    written.with_context(|| format!("cannot write to {}", folder.display()))
}

/// Without what version control and archivers leave behind.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.with_context(|| format!("cannot read {}", folder.display()))?;
    paths.retain(|path| !name_of(path).starts_with('.') && name_of(path) != "__MACOSX");
    paths.sort();
    Ok(paths)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// What a file of this name may hold. The name alone does not tell a report or a function module from an include.
pub fn meanings(file: &str) -> Vec<(Object, Include)> {
    let name = |place| ObjectName::new(&file.split('.').nth(place)?.replace('#', "/")).ok();
    let Some(first) = name(0) else { return Vec::new() };
    let kinds = {
        use ObjectKind::*;
        [Class, Interface, CdsView, Program, ProgramInclude]
    };
    let in_group =
        [ObjectKind::FunctionModule { group: first.clone() }, ObjectKind::GroupInclude { group: first.clone() }];
    let objects = kinds.map(|kind| Object { kind, name: first.clone() }).into_iter();
    let objects = objects.chain(in_group.into_iter().filter_map(|kind| Some(Object { kind, name: name(2)? })));
    let texts = objects.flat_map(|object| object.includes().iter().map(move |include| (object.clone(), *include)));
    texts.filter(|(object, include)| object.file_name(*include) == file).collect()
}

/// The class and the part of it that a file holds.
pub fn class_part(file: &str) -> Option<(Object, Include)> {
    meanings(file).into_iter().find(|(object, _)| object.kind == ObjectKind::Class)
}

/// Saves the files that differ from the lab's, and then activates their objects.
pub async fn install(colleague: &Colleague, files: &Files) -> Result<()> {
    let mut changed = Vec::new();
    for (file, text) in files {
        let (object, include) = find(colleague, file).await?;
        let saved = colleague.saved(&object).await?;
        let new = as_adt_takes_it(&object, text, saved.get(include));
        if new != *saved.get(include) {
            colleague.draft(&object, include, |_| new.to_string()).await?;
            changed.push(object);
        }
    }
    changed.dedup();
    for object in changed {
        let errors = colleague.0.activate(&object).await?;
        let errors: Vec<&str> = errors.iter().map(|error| error.text.as_str()).collect();
        ensure!(errors.is_empty(), "{object} does not activate: {}", errors.join("; "));
    }
    Ok(())
}

async fn find(colleague: &Colleague, file: &str) -> Result<(Object, Include)> {
    for (object, include) in meanings(file) {
        if colleague.0.metadata(&object).await?.is_some() {
            return Ok((object, include));
        }
    }
    bail!("the lab has no object that {file} belongs to")
}

/// abapGit shows a function module's signature as comments, and ADT as part of the first statement.
fn as_adt_takes_it(object: &Object, text: &str, saved: &Source) -> Source {
    let is_module = matches!(object.kind, ObjectKind::FunctionModule { .. });
    match saved.as_str().split_once(".\n") {
        Some((head, _)) if is_module && text.lines().next().is_some_and(|line| line.trim_end().ends_with('.')) => {
            let body: Vec<&str> = text.lines().skip(1).skip_while(|line| line.starts_with("*\"")).collect();
            Source::new(&format!("{head}.\n{}", body.join("\n")))
        }
        _ => Source::new(text),
    }
}
