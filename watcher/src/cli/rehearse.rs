//! `watcher rehearse`: hands this very program to the rehearsals, which drive it from outside.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::Subcommand;
use lab::{Lab, Options};
use rehearsals::{crashes, own_tests, repairs, speed};

use crate::cli::terminal;

#[derive(Subcommand)]
pub enum Rehearsal {
    /// Kill and disturb the watcher at every step, and check that its promises hold
    Crashes(rehearsals::crashes::Options),
    /// Run a repository's own unit tests in the lab, and time its start and one activation
    Lab(own_tests::Options),
    /// Run the repair benchmark
    Repairs(rehearsals::repairs::Options),
    /// Time each stage beside its floor
    Speed(rehearsals::speed::Options),
}

pub async fn run(rehearsal: Rehearsal, config: Option<&Path>, json: bool) -> Result<()> {
    // The rehearsals' labs run in a cleared environment, where npm may not reach its registry. So it installs here.
    Lab::start(Options::new(tempfile::tempdir()?.path())).await?.stop().await;
    let program = std::env::current_exe()?;
    let report = match rehearsal {
        Rehearsal::Crashes(options) => crashes::run(&program, options).await?,
        Rehearsal::Lab(options) => own_tests::run(&program, options).await?,
        Rehearsal::Repairs(options) => repairs::run(&program, config, options).await?,
        Rehearsal::Speed(options) => speed::run(&program, options).await?,
    };
    if json {
        terminal::print_json(&report.json)
    } else {
        terminal::print(&report.table)
    }
    ensure!(report.failures == 0, "{} of the rehearsal's runs failed. Only labs were written to", report.failures);
    Ok(())
}
