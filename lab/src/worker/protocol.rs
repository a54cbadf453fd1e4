//! What the server and the worker say to each other. `lab/worker/src/protocol.js` is the worker's side of it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::dump::{Failure, Frame};
use crate::repository::Files;

/// Goes with the first request.
#[derive(Serialize)]
pub struct Start {
    pub library: Files,
    /// Sources that come from a real system, which is presumed to have the objects of SAP's that they name.
    pub imported: Files,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Request<'a> {
    /// Answered with a list of [`CheckMessage`].
    Check { objects: Vec<String> },
    /// Answered with a list of [`AtcFinding`].
    Atc { name: &'a str },
    /// Answered with the names of the files that use the object.
    Usages { name: &'a str },
    /// Answered with a [`JobResult`].
    Run { job: Job, session: Session<'a> },
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Job {
    Classrun {
        class: String,
    },
    /// Calls a static method.
    Call {
        class: &'static str,
        method: &'static str,
        arguments: BTreeMap<&'static str, String>,
    },
    Rows {
        table: &'static str,
    },
    Unit {
        name: String,
        /// `CLAS`, `PROG` or `FUGR`.
        r#type: String,
        risks: Vec<&'static str>,
        durations: Vec<&'static str>,
    },
}

#[derive(Serialize)]
pub struct Session<'a> {
    pub system: &'a str,
    pub client: &'a str,
    pub user: &'a str,
    pub database: PathBuf,
    pub effects: PathBuf,
    pub seed: &'a str,
    pub seconds: u64,
}

/// A syntax error. Lines count from 1, columns from 0.
#[derive(Deserialize)]
pub struct CheckMessage {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

#[derive(Deserialize)]
pub struct AtcFinding {
    #[serde(flatten)]
    pub place: CheckMessage,
    pub rule: String,
    pub title: String,
    pub priority: u8,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct JobResult {
    pub output: String,
    pub rows: Vec<BTreeMap<String, String>>,
    pub classes: Vec<TestClass>,
    /// Why the tested class could not be run.
    pub findings: Vec<CheckMessage>,
    pub dump: Option<Failure>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TestClass {
    pub name: String,
    pub risk: String,
    pub duration: String,
    pub methods: Vec<TestMethod>,
    pub alerts: Vec<Alert>,
    pub dump: Option<Failure>,
}

#[derive(Deserialize)]
pub struct TestMethod {
    pub name: String,
    pub seconds: f64,
    pub alerts: Vec<Alert>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Alert {
    pub kind: String,
    pub severity: String,
    pub title: String,
    pub details: Vec<String>,
    pub stack: Vec<Frame>,
}
