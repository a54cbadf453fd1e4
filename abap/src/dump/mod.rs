//! A short dump, read from its text.

use serde::{Deserialize, Serialize};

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
    /// The chapter "Error analysis", with its wraps joined.
    pub error_analysis: Option<String>,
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
    /// A number or raw bytes, as the dump prints them.
    Number(String),
    /// The components in order. A `;` inside a text cannot be told from the separator.
    Structure {
        components: Vec<String>,
        complete: bool,
    },
    /// `rows` holds as many of the `lines` as the dump shows, each as its components.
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
