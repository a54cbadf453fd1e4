//! Cases made by program from somebody's repository, so that nobody picks the easy ones.
//!
//! Each safeguard is taken out in turn, and the result is a case if one of the repository's own tests then dumps. The
//! case keeps that dump, but neither the tests that now fail nor the version that had the safeguard.

mod reach;
mod safeguard;

use std::collections::BTreeSet;
use std::path::Path;

use abap::syntax::{Kind, Tree};
use abap::{Include, Object, ObjectName};
use adt::{Alert, FeedQuery};
use anyhow::{Context, Result, ensure};

use self::reach::Candidate;
pub use self::safeguard::Safeguard;
use super::Labs;
use super::files::{self, Files};
use super::test_include::{self, OracleTest};
use super::{case, splice};
use crate::rig::{Rig, classrun};

/// The name of the set.
pub(super) const SET: &str = "real";

const RUNNER: &str = "zcl_rehearsal_run";
/// The lab numbers method includes by the alphabet, so this one leaves the others their numbers.
const ENTRY: &str = "zzzz_entry";
/// How many of the failing tests may run outside ABAP Unit before a safeguard is given up.
const TRIES: usize = 3;
const LABS_OWN_ERROR: &str = "LAB_NOT_SUPPORTED";

struct Maker {
    rig: Rig,
    sources: Files,
    tests: Vec<OracleTest>,
    /// The tests that fail in the lab with every safeguard in place.
    red: BTreeSet<OracleTest>,
    /// The files that the lab does not hold as the repository does.
    deviating: Vec<String>,
}

struct Made {
    /// The one file that lacks the safeguard.
    mutant: Files,
    failing: BTreeSet<OracleTest>,
    runtime_error: String,
    dump: String,
}

/// Writes a folder into `set` for each case that the checkout gives.
pub(super) async fn make(labs: &Labs<'_>, checkout: &Path, set: &Path) -> Result<()> {
    let sources = files::read(checkout)?;
    let tests: Vec<OracleTest> = sources.iter().flat_map(|(file, text)| test_include::tests(file, text)).collect();
    ensure!(!tests.is_empty(), "{} has no class with ABAP Unit tests, so it gives no case", checkout.display());
    let candidates = reach::candidates(labs, &sources, &tests).await?;

    let mut with_runner = sources.clone();
    with_runner.extend(runner(""));
    let rig = labs.start(&with_runner, None).await?;
    let results = test_include::run(&rig.colleague, &tests).await?;
    let red = results.into_iter().filter(|(_, alerts)| !alerts.is_empty()).map(|(test, _)| test).collect();
    let mut maker = Maker { rig, sources, tests, red, deviating: Vec::new() };

    let mut count = 0;
    for candidate in &candidates {
        if let Some(made) = maker.make(candidate).await? {
            maker.save(candidate, &made, set)?;
            count += 1;
        }
    }
    eprintln!(
        "{}: tests depend on {} safeguards, and {count} of them give a case",
        checkout.display(),
        candidates.len()
    );
    Ok(())
}

impl Maker {
    async fn make(&mut self, candidate: &Candidate) -> Result<Option<Made>> {
        let file = &candidate.file;
        let mutant = Files::from([(file.clone(), candidate.safeguard.taken_out_of(&self.sources[file]))]);
        let tests: Vec<OracleTest> = candidate.tests.difference(&self.red).cloned().collect();
        // Compiling and running the other tests would take most of the time.
        let others = self.tests.iter().filter(|test| !tests.contains(test)).cloned().collect();
        let mut trial = self.test_files(tests.iter().map(|test| &test.owner).collect(), &others);
        trial.extend(mutant.clone());
        // It does not compile if the safeguard held a declaration that is still needed.
        if tests.is_empty() || self.deviate(trial.clone()).await.is_err() {
            return Ok(None);
        }

        let mut results = test_include::run(&self.rig.colleague, &tests).await?;
        results.retain(|_, alerts| !alerts.is_empty());
        let dumping = results.iter().filter(|(test, alerts)| alerts.iter().any(|alert| self.is_dump_of(test, alert)));
        for (test, _) in Vec::from_iter(dumping.take(TRIES)) {
            if let Some((runtime_error, dump)) = self.run_as_program(&trial, test).await? {
                return Ok(Some(Made { mutant, failing: results.keys().cloned().collect(), runtime_error, dump }));
            }
        }
        Ok(None)
    }

    /// Makes the lab hold the repository with these files in place of its own.
    async fn deviate(&mut self, files: Files) -> Result<()> {
        let mut wanted = self.originals(&self.deviating);
        self.deviating = files.keys().cloned().collect();
        wanted.extend(files);
        files::install(&self.rig.colleague, &wanted).await
    }

    /// Whether the test ran into a runtime error or an exception in the repository's code, and not in its own.
    fn is_dump_of(&self, test: &OracleTest, alert: &Alert) -> bool {
        let parts = alert.stack.iter().filter_map(|entry| ObjectName::of_class_include(entry.include_name.as_ref()?));
        let mut own =
            parts.filter(|(class, part)| self.sources.contains_key(&Object::class(class.clone()).file_name(*part)));
        let is_this_test = |name: &String| name.to_uppercase().ends_with(&test.method);
        ["exception", "runtimeAbortion"].contains(&alert.kind.as_str())
            && !alert.names(LABS_OWN_ERROR)
            && own.next().is_some_and(|(_, part)| part != Include::TestClasses)
            && alert.stack.iter().filter_map(|entry| entry.procedure.as_ref()).any(is_this_test)
    }

    /// ABAP Unit catches exceptions, and the watcher passes over the dumps of test runs. So the test's class is moved
    /// among the local classes, and a program calls it. Gives the runtime error and the dump's text.
    async fn run_as_program(&mut self, trial: &Files, test: &OracleTest) -> Result<Option<(String, String)>> {
        let parts =
            [Include::Main, Include::Implementations, Include::TestClasses].map(|part| test.owner.file_name(part));
        let mut moved = self.originals(&parts);
        moved.extend(trial.clone());
        let [main, locals, tests] = parts;
        let with_entry = with_entry(&moved[&main], &test_include::calls(&moved[&tests], test))?;
        let with_tests = format!("{}\n{}", moved[&locals], test_include::as_local_classes(&moved[&tests]));
        moved.extend([(main, with_entry), (locals, with_tests), (tests, String::new())]);
        self.deviate(moved).await.with_context(|| format!("cannot call {} from a program", test.class))?;

        let colleague = &self.rig.colleague;
        files::install(colleague, &runner(&format!("{}=>{ENTRY}( ).", test.owner))).await?;
        if !self.rig.dumps(RUNNER).await? {
            return Ok(None);
        }
        let latest = FeedQuery { users: vec!["DEMO".into()], limit: Some(1), from: None };
        let entry = colleague.0.dump_feed(&latest).await?.entries.pop().context("the lab lists no dump")?;
        // Outside ABAP Unit a test can take another way, and end at something that only the lab lacks.
        if entry.runtime_error == LABS_OWN_ERROR {
            return Ok(None);
        }
        Ok(Some((entry.runtime_error, colleague.0.dump_text(&entry.id).await?)))
    }

    fn save(&self, candidate: &Candidate, made: &Made, set: &Path) -> Result<()> {
        let (class, part) = files::class_part(&candidate.file).context("a safeguard lies outside a class")?;
        let Safeguard { what, line, .. } = candidate.safeguard;
        let stem = format!("{class}-{}{line}", if part == Include::Main { "" } else { "local-" }).to_lowercase();
        let names =
            (1..).map(|nth| set.join(if nth == 1 { stem.clone() } else { format!("{stem}-{nth}") }.replace('/', "#")));
        let folder = names.into_iter().find(|folder| !folder.exists()).context("no name is left")?;

        let mut sources = self.sources.clone();
        sources.extend(made.mutant.clone());
        sources.extend(self.test_files(made.failing.iter().map(|test| &test.owner).collect(), &made.failing));
        let judges = self.tests.iter().filter(|test| test.owner == class).chain(&candidate.tests);
        files::write(&folder.join("src"), &sources)?;
        files::write(&folder.join("oracle"), &self.test_files(judges.map(|test| &test.owner).collect(), &self.red))?;
        files::write(&folder.join("reference"), &self.originals([&candidate.file]))?;

        let title = format!("{} without {what} in line {line}", candidate.file);
        let (target, runtime_error) = (class.to_string(), made.runtime_error.clone());
        let facts = toml::toml! { title = title dump = "dump.txt" runtime_error = runtime_error verdict = "code_fix" target = target };
        files::write(
            &folder,
            &Files::from([(case::FILE.into(), facts.to_string()), ("dump.txt".into(), made.dump.clone())]),
        )
    }

    fn test_files(&self, owners: BTreeSet<&Object>, unwanted: &BTreeSet<OracleTest>) -> Files {
        let names = owners.into_iter().map(|owner| owner.file_name(Include::TestClasses));
        names.map(|file| (file.clone(), test_include::without(&file, &self.sources[&file], unwanted))).collect()
    }

    fn originals<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Files {
        names.into_iter().map(|name| (name.clone(), self.sources.get(name).cloned().unwrap_or_default())).collect()
    }
}

fn runner(statements: &str) -> Files {
    Files::from([(format!("{RUNNER}.clas.abap"), classrun(RUNNER, statements))])
}

/// Gives a class a public method with these statements. The lines that it had keep their numbers.
fn with_entry(class: &str, statements: &str) -> Result<String> {
    let tree = Tree::parse(class);
    let section = tree.statements().iter().find(|statement| statement.normal() == "PUBLIC SECTION");
    let end = tree.statements().iter().rfind(|statement| statement.kind == Kind::EndClass);
    let (section, end) = section.zip(end).context("a class with tests has no public section")?;
    let declaration = (section.span.end..section.span.end, format!(" CLASS-METHODS {ENTRY}."));
    let body = (end.span.start..end.span.start, format!("METHOD {ENTRY}.\n{statements}\nENDMETHOD.\n"));
    Ok(splice::apply(class, vec![declaration, body]))
}
