//! A case's folder: `case.toml`, `src/`, and for a code fix `oracle.abap` and `reference.abap`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use abap::{Object, ObjectName};
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::text;

const FILE: &str = "case.toml";

pub struct Case {
    /// The folder's name.
    pub name: String,
    /// The folder between the one that was given and the case's own. Each set is scored apart.
    pub set: String,
    /// A case that cannot be read fails alone, and the others still run.
    pub contents: Result<Contents>,
}

pub struct Contents {
    pub facts: Facts,
    /// The texts of `src/`, by file name.
    pub sources: BTreeMap<String, String>,
    pub repair: Option<Repair>,
}

#[derive(Deserialize)]
pub struct Facts {
    #[serde(default)]
    pub title: String,
    pub run: ObjectName,
    pub runtime_error: String,
    pub verdict: Verdict,
    pub setup: Option<ObjectName>,
    target: Option<ObjectName>,
    #[serde(flatten)]
    unknown: toml::Table,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    CodeFix,
    DataFix,
    AlreadyChanged,
    OutOfScope,
    Unsure,
}

pub struct Repair {
    pub target: Object,
    pub oracle: String,
    pub reference: String,
    /// The target's main source before its last change.
    pub previous: Option<String>,
}

/// The cases in and below `root`, sorted by path. `only` names cases or sets; none means all.
pub fn read_all(root: &Path, only: &[String]) -> Result<Vec<Case>> {
    let root = root.canonicalize().with_context(|| format!("cannot read {}", root.display()))?;
    let case = |folder: PathBuf| Case {
        name: file_name(&folder),
        set: folder
            .parent()
            .and_then(|set| set.strip_prefix(&root).ok())
            .unwrap_or(Path::new(""))
            .display()
            .to_string(),
        contents: Contents::read(&folder),
    };
    let mut cases: Vec<Case> = case_folders(&root)?.into_iter().map(case).collect();
    ensure!(!cases.is_empty(), "{} holds no case. A case is a folder with {FILE} and src/", root.display());
    let is_called = |case: &Case, name: &String| [&case.name, &case.set].contains(&name);
    if let Some(name) = only.iter().find(|name| !cases.iter().any(|case| is_called(case, name))) {
        bail!("no case or set is called {name}. --only takes the name of a folder");
    }
    cases.retain(|case| only.is_empty() || only.iter().any(|name| is_called(case, name)));
    Ok(cases)
}

impl Contents {
    fn read(folder: &Path) -> Result<Self> {
        let file = folder.join(FILE);
        let facts: Facts = text::read_toml(&file)?;
        for key in facts.unknown.keys() {
            eprintln!("{}: `{key}` means nothing here and is ignored. Check its spelling.", file.display());
        }
        let mut sources = BTreeMap::new();
        collect_sources(&folder.join("src"), &mut sources)?;
        let read = |name| text::read(&folder.join(name));
        let repair = match (facts.verdict, &facts.target) {
            (Verdict::CodeFix, None) => bail!("{} says code_fix and names no `target`. Add it", file.display()),
            (Verdict::CodeFix, Some(target)) => Some(Repair {
                target: Object::class(target.clone()),
                oracle: read("oracle.abap")?,
                reference: read("reference.abap")?,
                previous: folder.join("previous.abap").exists().then(|| read("previous.abap")).transpose()?,
            }),
            _ => None,
        };
        if let Some(Repair { target, .. }) = &repair {
            let main = main_file(target);
            ensure!(sources.contains_key(&main), "the target is {target}, but src/ has no {main}");
        }
        Ok(Self { facts, sources, repair })
    }
}

/// abapGit's name for a class's main source.
pub fn main_file(class: &Object) -> String {
    format!("{}.clas.abap", class.name.as_str().to_lowercase().replace('/', "#"))
}

/// A folder with `src/` counts even without its file, so that a misnamed file is reported and not passed over.
fn case_folders(folder: &Path) -> Result<Vec<PathBuf>> {
    if folder.join(FILE).exists() || folder.join("src").is_dir() {
        return Ok(vec![folder.to_owned()]);
    }
    let below = entries(folder)?.into_iter().filter(|path| path.is_dir()).map(|path| case_folders(&path));
    Ok(below.collect::<Result<Vec<_>>>()?.concat())
}

fn collect_sources(folder: &Path, sources: &mut BTreeMap<String, String>) -> Result<()> {
    for path in entries(folder)? {
        let name = file_name(&path).to_lowercase();
        if path.is_dir() {
            collect_sources(&path, sources)?;
        } else if [".abap", ".xml", ".asddls"].iter().any(|ending| name.ends_with(ending)) {
            let is_new = sources.insert(name.clone(), text::read(&path)?).is_none();
            ensure!(is_new || name == "package.devc.xml", "src/ holds {name} twice. Remove one");
        }
    }
    Ok(())
}

/// Without what version control and archivers leave behind.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.with_context(|| format!("cannot read {}", folder.display()))?;
    paths.retain(|path| !file_name(path).starts_with('.') && file_name(path) != "__MACOSX");
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
