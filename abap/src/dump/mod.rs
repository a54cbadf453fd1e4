//! A short dump, read from its text.
//!
//! Most forms are the same chapters in another wrapping. So `rows` takes the wrapping off, `chapters` sorts the rows,
//! one small reader handles each kind of chapter, and `text` puts their findings together. `markup` and `unformatted`
//! cover the forms that are not running text, and `messages` what clients and people say about a dump.
//! `docs/dumps.md` lists the forms and the limits.

/// A regular expression, compiled on first use.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("the pattern is a valid literal"));
        &*PATTERN
    }};
}

mod chapters;
mod exceptions;
mod extract;
mod fields;
mod markup;
mod messages;
mod names;
mod paste;
mod prose;
mod references;
mod rows;
mod stack;
mod syntax_error;
mod text;
mod titles;
mod trace;
mod unformatted;
mod value;
mod variables;

use std::collections::BTreeMap;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use serde::{Deserialize, Serialize};

pub use references::Target;
pub use syntax_error::SyntaxError;

use crate::Release;

/// The largest dump that is read. Real ones stay below a megabyte.
pub const MAX_BYTES: usize = 32 * 1024 * 1024;

/// What a dump says. Anything the text does not state is `None` or empty, never a guess.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dump {
    pub runtime_error: Option<String>,
    pub exception: Option<String>,
    pub category: Option<String>,
    pub short_text: Option<String>,
    /// Where it stopped, which is not always the program in the header.
    pub program: Option<String>,
    pub include: Option<String>,
    /// Counts inside the include.
    pub line: Option<u32>,
    /// Without a `CLASS=>` prefix.
    pub procedure: Option<String>,
    pub main_program: Option<String>,
    /// The header's `Development Object`, such as `CLAS ZCL_A`.
    pub development_object: Option<String>,
    pub user: Option<String>,
    /// That of the system, from the chapter "System environment".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<Release>,
    /// The chapter "Error analysis", with its wraps joined.
    pub error_analysis: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub syntax_error: Option<SyntaxError>,
    /// The chain of exception objects, outermost first.
    pub exceptions: Vec<ExceptionObject>,
    /// The source extract. SAP builds it from the source that is current when the dump is read.
    pub source: Vec<SourceLine>,
    /// The chapter of system fields, such as `SY-SUBRC`.
    pub system_fields: Vec<(String, String)>,
    /// The number of the top frame, even when the text holds fewer frames.
    pub stack_depth: Option<u32>,
    /// Innermost first.
    pub stack: Vec<Frame>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotADump {
    #[error("this is larger than 32 MB, which no ABAP short dump is. Save a single dump from ST22")]
    TooLarge,
    #[error("this has more than 400,000 lines, which no ABAP short dump has. Save a single dump from ST22")]
    TooManyLines,
    #[error(
        "this is not an ABAP short dump: it has no runtime error, termination point or call stack. \
         Save the dump's long text from ST22 or ADT"
    )]
    Unrecognised,
}

impl Dump {
    /// Reads a dump in any of its forms. A part of a dump gives a partial result; see [`Dump::missing`].
    pub fn read(text: &str) -> Result<Self, NotADump> {
        if text.len() > MAX_BYTES {
            return Err(NotADump::TooLarge);
        }
        Self::read_any_form(text)
    }

    /// Reads a file in UTF-8, a code page such as Windows-1252, or UTF-16 with a byte-order mark.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NotADump> {
        if bytes.len() > MAX_BYTES {
            return Err(NotADump::TooLarge);
        }
        if let Ok(text) = str::from_utf8(bytes) {
            return Self::read_any_form(text);
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        // Not marked as the end, since a file can be cut inside a character.
        detector.feed(bytes, false);
        Self::read_any_form(&detector.guess(None, Utf8Detection::Allow).decode(bytes).0)
    }

    fn read_any_form(text: &str) -> Result<Self, NotADump> {
        let text = &paste::tidy(text).ok_or(NotADump::TooManyLines)?;
        let dump = if markup::is_markup(text) {
            markup::read(text)
        } else {
            match unformatted::read(text).or_else(|| text::read(text)) {
                Some(dump) if dump.line.is_some() => Some(dump),
                partial => Self::from_trace(text).or(partial),
            }
        };
        let mut dump = dump.ok_or(NotADump::Unrecognised)?;
        references::share_table_rows(&mut dump.stack);
        Ok(dump)
    }

    /// The variables of the frame that stopped. A name can occur twice, the second time for a part of the field.
    pub fn variables(&self) -> &[Variable] {
        let top = self.stack.first().filter(|frame| self.stack_depth.is_none_or(|depth| depth == frame.number));
        top.map_or(&[], |frame| &frame.variables)
    }

    /// Whether it happened while ABAP Unit ran a test.
    pub fn is_from_unit_test(&self) -> bool {
        let mut programs = self.stack.iter().map(|frame| &frame.program).chain([&self.main_program]).flatten();
        programs.any(|program| program.starts_with("RS_AUNIT_SBOX_") || program == "SAPLSABP_UNIT_SBOX")
    }

    /// What a whole dump has and this one lacks, in words that fit after "The dump lacks".
    pub fn missing(&self) -> Vec<&'static str> {
        let has_whole_stack = self.stack_depth.is_some_and(|depth| self.stack.len() >= depth as usize);
        let parts = [
            ("the runtime error", self.runtime_error.is_some()),
            ("the program", self.program.is_some()),
            ("the line where it stopped", self.include.is_some() && self.line.is_some()),
            ("the user", self.user.is_some()),
            ("the source extract", !self.source.is_empty()),
            (if self.stack.is_empty() { "the call stack" } else { "part of the call stack" }, has_whole_stack),
            ("the variables", !self.variables().is_empty()),
        ];
        parts.into_iter().filter(|(_, is_present)| !is_present).map(|(part, _)| part).collect()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub number: u32,
    /// Such as `METHOD` or `MODULE (PAI)`.
    pub kind: Option<String>,
    pub program: Option<String>,
    pub include: Option<String>,
    pub line: Option<u32>,
    /// The `CLASS` of `CLASS=>METHOD`. It can be a local class.
    pub class: Option<String>,
    pub procedure: Option<String>,
    pub variables: Vec<Variable>,
    /// The bytes of each variable that is a [`Value::Number`], by its name. For raw bytes only this is exact.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub hex: BTreeMap<String, String>,
    /// The `n` of `Table IT_n` for each variable that is a table, by its name. Equal numbers mean the same table.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub table_ids: BTreeMap<String, u64>,
}

impl Frame {
    fn forget_variables(&mut self) {
        self.variables.clear();
        self.hex.clear();
        self.table_ids.clear();
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// As printed, in upper case: a name or an expression such as `LS_ROW-PRICE`, `<FS>` or `ME->MV_TOTAL`.
    pub name: String,
    pub value: Value,
}

/// A variable's value, as far as a dump shows it. Types are not printed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    /// A character-like value without its trailing blanks. An empty string is the empty text.
    Text(String),
    /// A number or raw bytes, as the dump prints them. [`Frame::hex`] has the bytes.
    Number(String),
    /// The components in order. A `;` inside a text cannot be told from the separator.
    Structure {
        components: Vec<String>,
        complete: bool,
    },
    /// `rows` holds as many of the `lines` as the dump shows, each as its components. Raw bytes are in hex there.
    Table {
        lines: usize,
        rows: Vec<Vec<String>>,
    },
    /// Such as `{O:initial}` or `{O:107*\CLASS=ZCL_A}`.
    Reference(String),
    NotAssigned,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ExceptionObject {
    pub class: String,
    /// Rows such as `(Short Text)` and the object's own attributes.
    pub attributes: Vec<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceLine {
    pub number: u32,
    pub text: String,
    /// Whether this is the line marked `>>>>>`.
    pub stop: bool,
}
