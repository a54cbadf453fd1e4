//! The command line.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, Parser, Subcommand};
use proposal_web::LONGEST_NOTE;

use crate::cli::{ApproverCommand, AuditFlags, LabCommand, Rehearsal};
use crate::config::EngineChoice;

/// Notices ABAP short dumps, proves a fix, and applies it after one tap.
///
/// Without a command it runs the service. New here? Try `watcher demo`.
#[derive(Parser)]
#[command(
    name = "watcher",
    version,
    after_help = "Examples:
  watcher demo                 see it work on a practice system
  watcher init                 set it up for your own
  watcher doctor               try that setup for real
  watcher run                  watch, and ask on the phone
  watcher analyze dump.txt     explain one saved dump"
)]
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
    pub log: crate::cli::log::Format,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start the lab and the watcher, and walk through four dumps
    #[command(after_help = "Examples:
  watcher demo          click and decide in your browser
  watcher demo --yes    watch it go through by itself")]
    Demo {
        /// Click and decide without asking
        #[arg(long)]
        yes: bool,
        #[command(flatten)]
        engine: EngineChoice,
    },
    /// Ask a few questions, and write a configuration
    Init(Box<crate::cli::InitFlags>),
    /// Try each part of the configuration for real. Writes the trial class, asks the model once, and sends a test push
    Doctor {
        /// Also write the shapes of SAP's replies to this file, with no secret, source or value
        #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "doctor-report.json")]
        report: Option<PathBuf>,
        #[command(flatten)]
        engine: EngineChoice,
    },
    /// Let fixes use one object that SAP has not released
    AllowApi(crate::cli::AllowApiFlags),
    /// Sign in to a cloud system in a browser
    Login {
        /// [default: the first writable one]
        #[arg(long, value_name = "NAME")]
        system: Option<String>,
        /// The loopback port to which the browser returns [default: a free one]
        #[arg(long)]
        port: Option<u16>,
    },
    /// Write the file that has systemd or launchd run the service
    Unit {
        /// [default: this system's]
        manager: Option<crate::cli::Manager>,
        /// Print it, and write nothing
        #[arg(long)]
        print: bool,
    },
    /// Run the service
    #[command(
        visible_alias = "start",
        after_help = "Examples:
  watcher run
  watcher run --config /etc/watcher/watcher.toml --log json
  watcher run --engine agent"
    )]
    Run(EngineChoice),
    /// Analyze one dump and print the case. Nothing is pushed or offered for approval
    #[command(after_help = "Examples:
  watcher analyze latest
  watcher analyze dump.txt --json
  watcher analyze dump.txt --src ~/orders
  watcher analyze latest --show-prompt")]
    Analyze {
        #[command(flatten)]
        dump: DumpArgument,
        /// Read the code from this abapGit checkout, and reach no SAP system. The patch has not run
        #[arg(long, value_name = "DIR", conflicts_with = "system")]
        src: Option<PathBuf>,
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
    /// Print the link to the page that lists all cases
    Inbox {
        /// Make a new link, and end the old one with every link and button of a case
        #[arg(long)]
        renew: bool,
    },
    /// Print a case's fix and test as a patch with abapGit's file names
    #[command(after_help = "Example:
  watcher patch 3f9a1c07 | git apply --directory=src")]
    Patch(CaseId),
    /// Print a text that the watcher replaced or wrote
    Source {
        /// The start of its hash, as `watcher audit` lists it
        hash: String,
    },
    /// Apply the proposed fix
    #[command(after_help = "Examples:
  watcher approve 3f9a1c07
  watcher approve 3f9a1c07 --binding 5d1c0b7e    only if it is still the fix that you read")]
    Approve {
        #[command(flatten)]
        case: CaseId,
        /// Approve only the proposal whose binding starts like this
        #[arg(long, value_name = "HASH", value_parser = binding)]
        binding: Option<String>,
    },
    /// Turn the proposed fix down
    #[command(after_help = "Examples:
  watcher reject 3f9a1c07
  watcher reject 3f9a1c07 --note 'Raise an exception instead of returning 0'")]
    Reject {
        #[command(flatten)]
        case: CaseId,
        /// Have the engine try again, with this note
        #[arg(long, value_name = "TEXT", value_parser = note)]
        note: Option<String>,
    },
    /// Confirm that an applied fix works in the app
    Works(CaseId),
    /// Report that it is still broken, and restore the original
    Broken(CaseId),
    /// Take an applied fix out again
    Undo(CaseId),
    /// End recovery_required, and leave the object as it is
    Keep(CaseId),
    /// Offer an expired proposal again, if its source is unchanged. No model is asked
    Offer(CaseId),
    /// Analyze a case again, such as one that failed
    Retry {
        #[command(flatten)]
        case: CaseId,
        /// A hint for the engine
        #[arg(long, value_name = "TEXT", value_parser = note)]
        note: Option<String>,
    },
    /// Say that a case was dealt with by hand, such as by adding the missing row
    Done(CaseId),
    /// Only count a kind of dump, and neither analyze nor push it
    #[command(after_help = "Examples:
  watcher mute 3f9a1c07            this error at this place
  watcher mute --error TIME_OUT    this error anywhere")]
    Mute(Muted),
    /// Look at a muted kind of dump again
    Unmute(Muted),
    /// Stop every write, trial run and model call at the next safe point. Dumps are still counted
    Pause,
    /// Go on after a pause
    Resume,
    /// The people who may decide on the page, each with a code from an authenticator app
    #[command(subcommand)]
    Approver(ApproverCommand),
    /// Print who decided what, and each write with its hashes
    #[command(after_help = "Examples:
  watcher audit --case 3f9a1c07
  watcher audit --since 2026-03-01 --csv > audit.csv")]
    Audit(AuditFlags),
    /// Write a whole copy of the store, also while the service runs
    Backup { file: PathBuf },
    /// Put the lab's objects back, and forget their cases
    Reset,
    /// Measure the watcher against the lab
    #[command(subcommand)]
    Rehearse(Rehearsal),
    /// The practice system
    #[command(subcommand)]
    Lab(LabCommand),
    /// Print the script that completes this command line in a shell
    #[command(after_help = "Examples:
  source <(watcher completions bash)
  watcher completions fish > ~/.config/fish/completions/watcher.fish")]
    Completions { shell: clap_complete::Shell },
    /// Write a man page for each command into this folder
    #[command(hide = true)]
    ManPages { folder: PathBuf },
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
    #[arg(value_parser = case_id)]
    pub id: String,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Muted {
    /// The case, as `watcher cases` lists it
    #[arg(value_parser = case_id)]
    pub id: Option<String>,
    /// A runtime error, wherever it happens
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub error: Option<String>,
}

fn case_id(text: &str) -> Result<String> {
    Ok(text.trim().to_lowercase())
}

fn binding(text: &str) -> Result<String> {
    let start = text.trim().to_lowercase();
    ensure!(!start.is_empty(), "it is empty. Give the start of the binding that `watcher show` prints");
    Ok(start)
}

fn note(text: &str) -> Result<String> {
    let note = text.trim();
    ensure!((1..=LONGEST_NOTE).contains(&note.chars().count()), "a note has 1 to {LONGEST_NOTE} characters");
    Ok(note.to_owned())
}
