//! The lab's own rehearsal: how many of a repository's unit tests pass in it, and how long it takes to start on that
//! repository and to activate its largest class. `docs/lab.md` gives the figures.

use std::path::{Path, PathBuf};
use std::time::Instant;

use abap::Include;
use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::Serialize;

use crate::Report;
use crate::rig::{Rig, class};
use crate::table::aligned;

#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// An abapGit checkout with unit tests. Can be repeated
    #[arg(long, value_name = "DIR", required = true)]
    src: Vec<PathBuf>,
    /// A folder of abapGit files to run as SAP's own. Can be repeated
    #[arg(long, value_name = "DIR")]
    lib: Vec<PathBuf>,
}

#[derive(Default, Serialize)]
struct Repository {
    src: String,
    passed: usize,
    /// Each test method, test class or class that has an alert, with the first.
    failed: Vec<(String, String)>,
    start_seconds: f64,
    largest_class: String,
    activation_seconds: f64,
}

/// A failed test is reported, and is no failure of the rehearsal: it may be the library's or the repository's.
pub async fn run(program: &Path, options: Options) -> Result<Report> {
    let mut repositories = Vec::new();
    for src in &options.src {
        eprintln!("Running the tests of {}", src.display());
        repositories.push(measure(program, src, &options.lib).await.with_context(|| src.display().to_string())?);
    }
    let head = ["Repository", "Passed", "Failed", "Start", "Activation", "Of"].map(String::from).to_vec();
    let rows = repositories.iter().map(|repository| {
        vec![
            repository.src.clone(),
            repository.passed.to_string(),
            repository.failed.len().to_string(),
            format!("{:.1} s", repository.start_seconds),
            format!("{:.1} s", repository.activation_seconds),
            repository.largest_class.clone(),
        ]
    });
    let mut table = aligned([head].into_iter().chain(rows).collect()) + "\n";
    for (test, alert) in repositories.iter().flat_map(|repository| &repository.failed) {
        table += &format!("\n{test}: {alert}");
    }
    Ok(Report { table, json: serde_json::to_value(&repositories)?, failures: 0 })
}

async fn measure(program: &Path, src: &Path, libraries: &[PathBuf]) -> Result<Repository> {
    let folders = [("--src", src)].into_iter().chain(libraries.iter().map(|library| ("--lib", library.as_path())));
    let mut arguments = Vec::new();
    for (flag, folder) in folders {
        arguments.extend([flag.to_owned(), std::path::absolute(folder)?.display().to_string()]);
    }
    let files = files_below(src)?;
    let started = Instant::now();
    let rig = Rig::start(program, &Vec::from_iter(arguments.iter().map(String::as_str))).await?;
    let start_seconds = started.elapsed().as_secs_f64();
    let mut repository = Repository { src: src.display().to_string(), start_seconds, ..Repository::default() };

    for (_, name) in classes(&files, ".clas.testclasses.abap") {
        let run = rig.colleague.0.run_tests(&class(&name)?).await?;
        let mut levels = vec![(name.clone(), &run.alerts)];
        for test_class in &run.classes {
            levels.push((format!("{name} {}", test_class.name), &test_class.alerts));
            for method in &test_class.methods {
                levels.push((format!("{name} {}->{}", test_class.name, method.name), &method.alerts));
                repository.passed += usize::from(method.alerts.is_empty());
            }
        }
        repository.failed.extend(levels.into_iter().filter_map(|(test, alerts)| {
            let alert = alerts.first()?;
            Some((test, format!("{}. {:.120}", alert.title, alert.details.join(". "))))
        }));
    }

    let (_, name) = classes(&files, ".clas.abap").max().context("it has no class")?;
    // No lab has compiled this text before.
    let edit = |text: &str| format!("{}\n* {}\n", text.trim_end(), Timestamp::now());
    rig.colleague.draft(&class(&name)?, Include::Main, edit).await?;
    let started = Instant::now();
    let errors = rig.colleague.0.activate(&class(&name)?).await?;
    repository.activation_seconds = started.elapsed().as_secs_f64();
    repository.failed.extend(errors.first().map(|error| (format!("{name} activation"), format!("{error:?}"))));
    Ok(Repository { largest_class: name, ..repository })
}

/// The size of each file that ends like this, and the name of its class.
fn classes(files: &[(String, u64)], ending: &str) -> impl Iterator<Item = (u64, String)> {
    files
        .iter()
        .filter_map(move |(file, size)| Some((*size, file.strip_suffix(ending)?.replace('#', "/").to_uppercase())))
}

fn files_below(folder: &Path) -> Result<Vec<(String, u64)>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        match entry.file_type()?.is_dir() {
            true if name.starts_with('.') || name == "node_modules" => {}
            true => files.extend(files_below(&entry.path())?),
            false => files.push((name, entry.metadata()?.len())),
        }
    }
    files.sort();
    Ok(files)
}
