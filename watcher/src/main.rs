//! dump-watcher: notices an ABAP short dump, has an engine draft a test and a fix, asks a person, and applies it.
//!
//! `docs/architecture.md` is the map. A good way in is `case::life`, then `step`, then `sap::replace`.

mod analysis;
mod apply;
mod case;
mod checks;
mod cli;
mod commands;
mod config;
mod crash;
mod failure;
mod folder;
mod health;
mod intake;
mod log;
#[cfg(test)]
mod manual;
mod offer;
mod page;
mod privacy;
mod push;
mod report;
mod review;
mod sap;
mod scheduler;
mod secret;
mod service;
mod ssh;
mod step;
mod store;
mod terminal;
mod test_results;
mod text_file;
mod totp;
mod traces;
mod trial;
mod watcher;

use std::process::ExitCode;

use clap::Parser;
use rustix::fs::Mode;

fn main() -> ExitCode {
    let cli = cli::Cli::parse();
    // What the watcher writes holds tokens, session cookies, source code and values from dumps.
    rustix::process::umask(Mode::RWXG | Mode::RWXO);
    let format = cli.log;
    log::start(format);
    let result = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let result = runtime.block_on(commands::run(cli));
        // A thread that waits for a line on standard input would hold up the exit.
        runtime.shutdown_timeout(std::time::Duration::from_millis(200));
        result
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::last_words(format, &format!("{}.", format!("{error:#}").trim_end_matches('.')));
            ExitCode::from(if error.is::<failure::Usage>() { 2 } else { 1 })
        }
    }
}
