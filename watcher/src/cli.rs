//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::commands::{LabCommand, Rehearsal};
use crate::config::EngineChoice;

/// Notices ABAP short dumps, proves a fix, and applies it after one tap.
///
/// Without a command it runs the service. New here? Try `watcher demo`.
#[derive(Parser)]
#[command(name = "watcher", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub engine: EngineChoice,
    /// The configuration file [default: watcher.toml]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Print only JSON on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// The form of the log on standard error
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text")]
    pub log: crate::log::Format,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start the lab and the watcher, and walk through three dumps
    Demo {
        /// Click and decide without asking
        #[arg(long)]
        yes: bool,
        #[command(flatten)]
        engine: EngineChoice,
    },
    /// Ask a few questions, and write a configuration
    Init(Box<crate::commands::InitFlags>),
    /// Try each part of the configuration for real. Writes the trial class, asks the model once, and sends a test push
    Doctor(EngineChoice),
    /// Write the file that has systemd or launchd run the service
    Unit {
        /// [default: this system's]
        manager: Option<crate::commands::Manager>,
        /// Print it, and write nothing
        #[arg(long)]
        print: bool,
    },
    /// Run the service
    #[command(visible_alias = "start")]
    Run(EngineChoice),
    /// Analyze one dump and print the case. Nothing is pushed or offered for approval
    Analyze {
        #[command(flatten)]
        dump: DumpArgument,
        /// Print what would be sent to the model or agent, and send nothing
        #[arg(long)]
        show_prompt: bool,
        #[command(flatten)]
        engine: EngineChoice,
    },
    /// Read a dump and print it
    Dump(DumpArgument),
    /// List the cases
    Cases,
    /// Show one case
    Show(CaseId),
    /// Apply the proposed fix
    Approve {
        #[command(flatten)]
        case: CaseId,
        /// Approve only the proposal whose binding starts like this
        #[arg(long, value_name = "HASH")]
        binding: Option<String>,
    },
    /// Turn the proposed fix down
    Reject(CaseId),
    /// Confirm that an applied fix works in the app
    Works(CaseId),
    /// Report that it is still broken, and restore the original
    Broken(CaseId),
    /// Take an applied fix out again
    Undo(CaseId),
    /// End recovery_required, and leave the object as it is
    Keep(CaseId),
    /// Stop every write, trial run and model call at the next safe point. Dumps are still counted
    Pause,
    /// Go on after a pause
    Resume,
    /// Put the lab's objects back, and forget their cases
    Reset,
    /// Measure the watcher against the lab
    #[command(subcommand)]
    Rehearse(Rehearsal),
    /// The practice system
    #[command(subcommand)]
    Lab(LabCommand),
}

#[derive(Args)]
pub struct DumpArgument {
    /// A dump id, `latest`, a file, or `-` for standard input
    pub dump: String,
    /// The system that the dump is from [default: the first writable one]
    #[arg(long, value_name = "NAME")]
    pub system: Option<String>,
}

#[derive(Args)]
pub struct CaseId {
    /// The case, as `watcher cases` lists it
    #[arg(value_parser = |id: &str| Ok::<_, std::convert::Infallible>(id.trim().to_lowercase()))]
    pub id: String,
}
