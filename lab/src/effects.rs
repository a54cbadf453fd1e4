//! The record of what ABAP has done in a lab beyond its own memory. The worker writes it, and tests read it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;

use crate::Error;

/// One statement with an effect. It counts once it is reached, also if it then fails or is rolled back.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Effect {
    /// `database_write`, `commit`, `rollback`, `lock`, `rfc`, `update_task`, `job`, `submit`, `transaction`, `mail`,
    /// `file`, `network`, `system_call` or `generated_code`. A write to a test double is no effect.
    pub kind: String,
    /// The statement, the function module, or the kind of write with its table.
    pub detail: String,
    pub user: String,
    /// It happened in an ABAP Unit run.
    pub in_test: bool,
    /// The object that was run or tested.
    pub started: String,
    /// The main program of the statement, and its line in its file.
    pub program: String,
    pub line: usize,
    /// Innermost first, each such as `CLASS=>METHOD`.
    pub stack: Vec<String>,
}

/// The effects of all runs in the lab that has this folder, oldest first.
pub fn effects(dir: &Path) -> Result<Vec<Effect>, Error> {
    let path = file_in(dir);
    let text = match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        read => read.map_err(Error::at(&path))?,
    };
    text.lines().map(serde_json::from_str).collect::<Result<_, _>>().map_err(|cause| Error::State { path, cause })
}

pub(crate) fn file_in(dir: &Path) -> PathBuf {
    dir.join("effects.jsonl")
}
