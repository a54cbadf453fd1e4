//! Short dumps: the facts that the worker reports, and the forms in which SAP shows them.

mod boxes;
pub mod formatted;
mod log;
mod place;
pub mod query;
pub mod summary;
mod wording;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use log::DumpLog;

use crate::{CLIENT, Release};

pub const HOST: &str = "labhost";

#[derive(Clone, Serialize, Deserialize)]
pub struct Dump {
    /// The system id and the release are those of the running lab.
    #[serde(skip)]
    pub system: String,
    #[serde(skip)]
    pub release: Release,
    pub at: Timestamp,
    pub user: String,
    pub work_process: usize,
    /// Its stack ends with the frame of the main program.
    pub failure: Failure,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    /// The name of the runtime error.
    pub error: String,
    /// What the error's fixed text cannot say, such as the text of a message.
    pub reason: Option<String>,
    /// The exception, then each one's `previous`.
    pub exceptions: Vec<Exception>,
    /// Innermost first.
    pub frames: Vec<Frame>,
    pub system: Vec<(String, String)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Exception {
    pub class: String,
    pub text: String,
    pub attributes: Vec<(String, String)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub kind: String,
    /// Such as `CLASS=>METHOD`.
    pub name: String,
    pub program: String,
    pub include: String,
    /// Counted in the include, like `begins`, the procedure's first line.
    pub line: usize,
    pub begins: usize,
    /// The abapGit file, and how many of its lines came before the include when the frame was recorded.
    pub file: String,
    pub offset: usize,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub value: Value,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Value {
    Unassigned,
    /// `hex` is UTF-16LE.
    Characters {
        text: String,
        hex: String,
    },
    Bytes {
        text: String,
        hex: String,
    },
    /// `rows` are only the first of `length`.
    Table {
        id: usize,
        length: usize,
        width: usize,
        rows: Vec<Value>,
    },
}

/// How the program that dumped was started.
#[derive(Clone, Copy)]
pub enum Entry {
    Http,
    UnitTest,
}

impl Dump {
    /// The 70 characters that name a dump, blanks included.
    pub fn id(&self) -> String {
        format!("{}{:<32}{:<12}{CLIENT}{:>9}", self.stamp(), self.instance(), self.user, self.work_process)
    }

    pub fn instance(&self) -> String {
        format!("{HOST}_{}_00", self.system)
    }

    pub fn encoded_id(&self) -> String {
        self.id().replace(' ', "%20")
    }

    pub fn stamp(&self) -> String {
        self.at.strftime("%Y%m%d%H%M%S").to_string()
    }

    /// The frame in which the program stopped.
    pub fn stop(&self) -> &Frame {
        self.failure.frames.first().expect("a recorded dump has at least the frame of its main program")
    }

    pub fn exception(&self) -> &str {
        self.failure.exceptions.first().map_or("", |exception| &exception.class)
    }

    /// The frames with their numbers, which count down to 1.
    fn numbered_frames(&self) -> impl Iterator<Item = (usize, &Frame)> {
        (1..=self.failure.frames.len()).rev().zip(&self.failure.frames)
    }
}

impl Entry {
    /// Watchers tell the dumps of test runs from others by this frame's program.
    fn frame(self) -> Frame {
        let (kind, name, program, line) = match self {
            Entry::Http => ("MODULE (PBO)", "%_HTTP_START", "SAPMHTTP", 12),
            Entry::UnitTest => ("EVENT", "START-OF-SELECTION", "RS_AUNIT_SBOX_CLASS_TEST_INT", 80),
        };
        let (kind, name) = (kind.to_owned(), name.to_owned());
        Frame { kind, name, program: program.to_owned(), include: program.to_owned(), line, ..Frame::default() }
    }
}

impl Frame {
    /// The procedure's name without its class.
    pub fn event(&self) -> &str {
        self.name.rsplit("=>").next().unwrap_or_default()
    }
}
