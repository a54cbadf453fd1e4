//! dump-watcher: notices an ABAP short dump, has an engine draft a test and a fix, asks a person, and applies it.
//!
//! `docs/contributing/architecture.md` is the map.

mod analyze;
mod ask;
mod channels;
mod cli;
mod config;
mod deliver;
mod error;
mod forge;
mod notice;
mod prove;
mod review;
mod sap;
mod service;
mod ssh;
mod store;

use std::process::ExitCode;

use clap::Parser;
use rustix::fs::Mode;

use crate::cli::log;

fn main() -> ExitCode {
    let cli = cli::arguments::Cli::parse();
    // What the watcher writes holds tokens, session cookies, source code and values from dumps.
    rustix::process::umask(Mode::RWXG | Mode::RWXO);
    let format = cli.log;
    log::start(format);
    // As much as the main thread has. Without optimization, the nested futures of a step need more than tokio's 2 MB.
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(8 << 20).build();
    let result = runtime.map_err(Into::into).and_then(|runtime| {
        let result = runtime.block_on(cli::run(cli));
        // A thread that waits for a line on standard input would hold up the exit.
        runtime.shutdown_timeout(std::time::Duration::from_millis(200));
        result
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::last_words(format, &format!("{}.", format!("{error:#}").trim_end_matches('.')));
            ExitCode::from(if error.is::<config::Usage>() { 2 } else { 1 })
        }
    }
}
