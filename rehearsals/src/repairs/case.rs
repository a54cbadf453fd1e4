//! A case's folder: `case.toml`, `src/`, and for a code fix its oracle and its reference.

use std::path::{Path, PathBuf};

use abap::{Include, Object, ObjectKind, ObjectName};
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::files::{self, Files};
use super::test_include::{self, OracleTest};
use super::text;

pub const FILE: &str = "case.toml";

/// Holds the oracle of a target that has no test include.
const ORACLE_CLASS: &str = "ZCL_REHEARSAL_ORACLE";

pub struct BenchmarkCase {
    /// The folder's name.
    pub name: String,
    /// The folder between the one that was given and the case's own. Each set is scored apart.
    pub set: String,
    /// A case that cannot be read fails alone, and the others still run.
    pub contents: Result<CaseFiles>,
}

pub struct CaseFiles {
    pub facts: Facts,
    pub trigger: Trigger,
    pub sources: Files,
    /// Code that the case brings to stand in for SAP's own.
    pub library: Option<PathBuf>,
    pub repair: Option<RightRepair>,
}

#[derive(Deserialize)]
pub struct Facts {
    #[serde(default)]
    pub title: String,
    run: Option<ObjectName>,
    dump: Option<PathBuf>,
    pub runtime_error: String,
    pub verdict: Verdict,
    pub setup: Option<ObjectName>,
    target: Option<ObjectName>,
    #[serde(flatten)]
    unknown: toml::Table,
}

pub enum Trigger {
    Classrun(ObjectName),
    /// The text of a dump whose trigger is not among the sources, so that no engine can read it.
    Dump(String),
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

pub struct RightRepair {
    /// The test includes that take the place of those in `src/`.
    pub oracle: Files,
    /// The tests in them that a correct fix passes.
    pub tests: Vec<OracleTest>,
    /// The files that a correct fix changes, as they are afterwards.
    pub reference: Files,
    /// The target's main source before its last change.
    pub previous: Files,
}

/// The cases in and below `root`, sorted by path.
pub fn read_all(root: &Path) -> Result<Vec<BenchmarkCase>> {
    let root = root.canonicalize().with_context(|| format!("cannot read {}", root.display()))?;
    let case = |folder: PathBuf| BenchmarkCase {
        name: files::name_of(&folder),
        set: folder
            .parent()
            .and_then(|set| set.strip_prefix(&root).ok())
            .unwrap_or(Path::new(""))
            .display()
            .to_string(),
        contents: CaseFiles::read(&folder),
    };
    let cases: Vec<BenchmarkCase> = case_folders(&root)?.into_iter().map(case).collect();
    ensure!(!cases.is_empty(), "{} holds no case. A case is a folder with {FILE} and src/", root.display());
    Ok(cases)
}

/// `only` names cases or sets; none means all.
pub fn select(mut cases: Vec<BenchmarkCase>, only: &[String]) -> Result<Vec<BenchmarkCase>> {
    let is_called = |case: &BenchmarkCase, name: &String| [&case.name, &case.set].contains(&name);
    if let Some(name) = only.iter().find(|name| !cases.iter().any(|case| is_called(case, name))) {
        bail!("no case or set is called {name}. --only takes the name of a folder");
    }
    cases.retain(|case| only.is_empty() || only.iter().any(|name| is_called(case, name)));
    Ok(cases)
}

/// A class with nothing in it.
pub fn empty_class(name: &str) -> String {
    format!("CLASS {name} DEFINITION PUBLIC FINAL CREATE PUBLIC.\nENDCLASS.\nCLASS {name} IMPLEMENTATION.\nENDCLASS.\n")
}

impl CaseFiles {
    fn read(folder: &Path) -> Result<Self> {
        let file = folder.join(FILE);
        let facts: Facts = text::read_toml(&file)?;
        for key in facts.unknown.keys() {
            eprintln!("{}: `{key}` means nothing here and is ignored. Check its spelling.", file.display());
        }
        let trigger = match (&facts.run, &facts.dump) {
            (Some(class), None) => Trigger::Classrun(class.clone()),
            (None, Some(dump)) => Trigger::Dump(text::read(&folder.join(dump))?),
            _ => bail!("{} needs either `run` or `dump`. Name the class that dumps, or its dump", file.display()),
        };
        let mut sources = files::read(&folder.join("src"))?;
        let repair = match (facts.verdict, &facts.target) {
            (Verdict::CodeFix, None) => bail!("{} says code_fix and names no `target`. Add it", file.display()),
            (Verdict::CodeFix, Some(target)) => Some(RightRepair::read(folder, target, &mut sources)?),
            _ => None,
        };
        let library = Some(folder.join("lib")).filter(|library| library.is_dir());
        Ok(Self { facts, trigger, sources, library, repair })
    }
}

impl RightRepair {
    fn read(folder: &Path, target: &ObjectName, sources: &mut Files) -> Result<Self> {
        let mut texts = sources.keys().flat_map(|file| files::meanings(file));
        let found = texts.find(|(object, include)| object.name == *target && *include == Include::Main);
        let (target, _) = found.with_context(|| format!("the target is {target}, but src/ has no source of it"))?;
        let as_main =
            |name| anyhow::Ok(Files::from([(target.file_name(Include::Main), text::read(&folder.join(name))?)]));
        let subfolder = |name| Some(folder.join(name)).filter(|path| path.is_dir()).map(|path| files::read(&path));

        let (oracle, tests) = match subfolder("oracle").transpose()? {
            Some(oracle) => {
                let tests = oracle.iter().flat_map(|(file, text)| test_include::tests(file, text)).collect();
                (oracle, tests)
            }
            None => appended_oracle(&target, &text::read(&folder.join("oracle.abap"))?, sources)?,
        };
        Ok(Self {
            oracle,
            tests,
            reference: subfolder("reference").unwrap_or_else(|| as_main("reference.abap"))?,
            previous: if folder.join("previous.abap").exists() { as_main("previous.abap")? } else { Files::new() },
        })
    }
}

fn appended_oracle(target: &Object, oracle: &str, sources: &mut Files) -> Result<(Files, Vec<OracleTest>)> {
    let mut holder = target.clone();
    if target.kind != ObjectKind::Class {
        holder = Object::class(ObjectName::new(ORACLE_CLASS)?);
        sources.insert(holder.file_name(Include::Main), empty_class(ORACLE_CLASS));
    }
    let file = holder.file_name(Include::TestClasses);
    let whole = format!("{}\n\n{oracle}", sources.get(&file).map_or("", String::as_str));
    Ok((Files::from([(file.clone(), whole)]), test_include::tests(&file, oracle)))
}

/// A folder with `src/` counts even without its file, so that a misnamed file is reported and not passed over.
fn case_folders(folder: &Path) -> Result<Vec<PathBuf>> {
    if folder.join(FILE).exists() || folder.join("src").is_dir() {
        return Ok(vec![folder.to_owned()]);
    }
    let below = files::entries(folder)?.into_iter().filter(|path| path.is_dir()).map(|path| case_folders(&path));
    Ok(below.collect::<Result<Vec<_>>>()?.concat())
}
