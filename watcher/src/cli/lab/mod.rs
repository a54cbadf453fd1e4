//! `watcher lab serve`, `watcher lab run` and `watcher lab install`.

mod install;
pub mod objects;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use abap::ObjectName;
use adt::ClassRun;
use anyhow::{Context, Result, anyhow};
use clap::{Args, Subcommand};
use lab::{COLLEAGUE, DEMO, Lab, Options, WATCHER};
use serde_json::json;
use toml_edit::{DocumentMut, value};

use crate::cli::terminal;
use crate::config::{Config, Usage};
use crate::sap::Connection;
use crate::{config, service};

#[derive(Subcommand)]
pub enum LabCommand {
    /// Serve the lab on loopback, and write a watcher.toml for it
    Serve(ServeLab),
    /// Run a classrun class as the demo user
    Run {
        #[arg(value_parser = ObjectName::new)]
        class: ObjectName,
    },
    /// Create the Orders app in package $ZDUMP_LAB of the configured trial system
    Install {
        /// A folder of abapGit-named files to install in its place, such as a benchmark case's
        #[arg(long)]
        src: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct ServeLab {
    /// The folder for the lab's state and the configuration
    #[arg(long)]
    pub dir: PathBuf,
    /// An abapGit checkout, or a folder of abapGit-named files, to serve in place of the Orders app
    #[arg(long)]
    pub src: Option<PathBuf>,
    /// A folder of abapGit files to run as SAP's own, such as open-abap-core's. Can be repeated
    #[arg(long, value_name = "DIR")]
    pub lib: Vec<PathBuf>,
    /// `realistic` takes 80 ms for a request and 1 s for an activation or a test run, and lists dumps 12 s late
    #[arg(long, default_value = "instant", value_name = "instant|realistic")]
    pub profile: lab::Profile,
    /// List each dump in the feed this many seconds late, whatever the profile
    #[arg(long, value_name = "SECONDS")]
    pub feed_lag: Option<u32>,
    /// The system id
    #[arg(long, default_value = lab::SYSTEM_ID, value_parser = lab::Options::system_id, value_name = "SID")]
    pub name: String,
    /// Record changes to the lab package in transport requests
    #[arg(long)]
    pub transportable: bool,
    /// 740, 750 or 758: the release whose syntax and ADT the lab has
    #[arg(long, default_value_t)]
    pub release: lab::Release,
    /// Behave as some real systems do, such as no-logoff, with commas between quirks. A wrong name lists them all
    #[arg(long, value_delimiter = ',')]
    pub quirk: Vec<lab::Quirk>,
    /// Start without a lab package, like a new trial system
    #[arg(long, conflicts_with_all = ["src", "transportable"])]
    pub empty: bool,
}

pub async fn run(command: LabCommand, load: impl Fn() -> Result<Config>, json: bool) -> Result<()> {
    match command {
        LabCommand::Serve(flags) => serve(flags).await,
        LabCommand::Run { class } => run_class(&load()?, &class, json).await,
        LabCommand::Install { src } => install::run(load()?, src.as_deref(), json).await,
    }
}

async fn serve(flags: ServeLab) -> Result<()> {
    let ServeLab { dir, src, lib, profile, feed_lag, name, transportable, release, quirk, empty } = flags;
    let stop = service::stop_signal()?;
    let src = src.map(|src| src.canonicalize().with_context(|| format!("--src {}", src.display())));
    let src = src.transpose().map_err(Usage::wrap)?;
    let mut options = Options::new(std::path::absolute(&dir)?);
    (options.src, options.lib, options.profile) = (src.clone(), lib, profile);
    options.feed_lag = feed_lag.map_or(profile.feed_lag(), |seconds| Duration::from_secs(seconds.into()));
    (options.name, options.transportable, options.release, options.empty) = (name, transportable, release, empty);
    options.quirks = quirk;
    let lab = Lab::start(options).await?;
    tokio::pin!(stop);
    if src.is_some() {
        let faults = tokio::select! {
            faults = lab.faults() => faults?,
            _ = &mut stop => return Ok(()),
        };
        for lab::Fault { object, file, line, message, .. } in faults {
            terminal::say(&format!("{object} does not compile, and stops what uses it: {file}:{line}: {message}"));
        }
    }

    let file = dir.join(config::DEFAULT_FILE);
    let earlier = match crate::config::text_file::read(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        other => Some(other.with_context(|| format!("cannot read {}", file.display()))?),
    };
    let text = configuration(&lab, src.as_deref(), earlier.as_deref()).with_context(|| file.display().to_string());
    std::fs::write(&file, text.map_err(Usage::wrap)?).with_context(|| format!("cannot write {}", file.display()))?;

    terminal::print_json(&json!({
        "url": lab.url(),
        "client": lab::CLIENT,
        "user": COLLEAGUE.user,
        "password": COLLEAGUE.password,
        "orders_url": lab.orders_url(),
    }));
    terminal::say(&format!(
        "The lab's app is at {}. Watch it with `watcher run --config {}`.",
        lab.orders_url(),
        file.display()
    ));
    stop.await;
    lab.stop().await;
    Ok(())
}

async fn run_class(config: &Config, class: &ObjectName, json: bool) -> Result<()> {
    let (dumped, text) = match run_as_demo_user(config, class).await? {
        ClassRun::Output(output) => (false, output),
        ClassRun::Dumped { short_text } => (true, short_text),
    };
    match (json, dumped) {
        (true, _) => terminal::print_json(&json!({ "class": class, "dumped": dumped, "output": text })),
        (false, true) => terminal::print(&format!("{class} dumped: {text}")),
        (false, false) => terminal::print(text.replace("\r\n", "\n").trim_end()),
    }
    Ok(())
}

pub async fn run_as_demo_user(config: &Config, class: &ObjectName) -> Result<ClassRun> {
    let (system, lab) = (config.system()?, settings(config)?);
    let password = lab.demo_password(&config.environment).map_err(Usage::wrap)?;
    Connection::to(config, system)?.run_class_as(&lab.demo_user, &password, class).await
}

pub fn settings(config: &Config) -> Result<&config::Lab> {
    config.system()?;
    let missing = || {
        Usage::wrap(anyhow!(
            "this is for practice systems, and the configuration has no [lab] with a demo user. Nothing was changed"
        ))
    };
    config.lab.as_ref().ok_or_else(missing)
}

/// A configuration for this lab. Of an `earlier` one, only what differs from one start to the next is replaced.
pub fn configuration(lab: &Lab, src: Option<&Path>, earlier: Option<&str>) -> Result<String> {
    let fresh = format!(
        r#"# Written by `watcher lab serve`, which keeps your additions. The passwords are the lab's own.

[[system]]
name = "{}"
url = ""
client = "{}"
user = "{}"
password = "{}"
writable = true
packages = ["{}"]
dump_users = ["{}"]

[[system.traces]]
dir = {}

[lab]
demo_user = "{}"
demo_password = "{}"
"#,
        lab.options().name,
        lab::CLIENT,
        WATCHER.user,
        WATCHER.password,
        lab.options().package(),
        DEMO.user,
        value(lab.trace_dir().to_string_lossy().as_ref()),
        DEMO.user,
        DEMO.password,
    );
    let document = earlier.unwrap_or(&fresh).parse::<DocumentMut>().ok();
    let is_of_lab = |document: &DocumentMut| {
        let system = document.get("system").and_then(|systems| systems.get(0));
        system.is_some_and(|system| system.is_table()) && document.get("lab").is_some_and(|lab| lab.is_table())
    };
    let mut document = document
        .filter(is_of_lab)
        .context("this is not a lab's configuration, so it is left as it is. Choose another --dir")?;
    document["system"][0]["url"] = value(lab.url());
    document["system"][0]["name"] = value(&lab.options().name);
    let is_lab_package = |name: &str| [lab::PACKAGE, lab::TRANSPORTABLE_PACKAGE].contains(&name);
    if let Some(packages) = document["system"][0].get_mut("packages").and_then(|packages| packages.as_array_mut()) {
        for package in packages.iter_mut().filter(|package| package.as_str().is_some_and(is_lab_package)) {
            *package = lab.options().package().into();
        }
        let listed = Vec::from_iter(packages.iter().filter_map(|package| package.as_str().map(str::to_owned)));
        if listed.iter().any(|name| is_lab_package(name)) {
            packages.extend(lab.packages().into_iter().filter(|name| !listed.contains(name)));
        }
    }
    document["lab"]["src"] = src.map_or(toml_edit::Item::None, |src| value(src.to_string_lossy().as_ref()));
    Ok(document.to_string())
}
