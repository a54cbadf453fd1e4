//! What an analysis found, once the watcher has checked it.

use std::fmt;

use abap::dump::{Dump, Value};
use abap::values::{Gate, Unmasked};
use abap::{Object, SourceHash};
use serde::{Deserialize, Serialize};

use crate::Change;

#[derive(Debug, Clone)]
pub struct Diagnosis {
    pub verdict: Verdict,
    pub cause: String,
    pub drafted_by: String,
    /// The sources it was made from. While they stay the same, the same dump is no news.
    pub sources: Vec<SourceRead>,
    /// For a data case, each row that was found missing, oldest first.
    pub missing: Vec<MissingData>,
    /// Where there is no fix: a test that repeated the dump in a trial.
    pub reproducing_test: Option<String>,
    /// Where the bad value came from.
    pub origin: Option<Place>,
    /// Other places with the same fault.
    pub similar: Vec<Place>,
    pub suggestion: Option<Suggestion>,
}

/// One statement in the source.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Place {
    /// The object's name.
    pub object: String,
    pub procedure: Option<String>,
    /// In the file, counted from 1.
    pub line: u32,
    pub statement: String,
    /// Who changed it last, and when, as a sentence. It names a person, so it stays on the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_change: Option<String>,
}

/// A change that would end the dump, but rests on a choice that only a person can make. It cannot be approved.
#[derive(Debug, Clone, PartialEq)]
pub struct Suggestion {
    pub change: Change,
    pub behaviour_change: String,
    /// The choice, as a question.
    pub question: String,
}

#[derive(Debug, Clone)]
pub struct SourceRead {
    pub system: String,
    pub object: Object,
    pub hash: SourceHash,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    CodeFix,
    DataFix,
    AlreadyChanged,
    OutOfScope,
    Unsure,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MissingData {
    /// With the dump's real values.
    pub row: MissingRow,
    /// Whether the key holds a value that must not leave the host.
    pub is_personal: bool,
}

/// A row that a program looked for in a database table and did not find.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MissingRow {
    pub table: String,
    pub key: Vec<KeyField>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KeyField {
    pub column: String,
    /// The variable of the stop frame that holds the value, so that the next dump's key can be read without an engine.
    pub variable: Option<String>,
    /// `None` if the dump does not show it.
    pub value: Option<String>,
}

impl Diagnosis {
    /// One that the watcher's own code made, before any engine was asked.
    pub fn by_triage(verdict: Verdict, cause: String) -> Self {
        Self {
            verdict,
            cause,
            drafted_by: "triage".into(),
            sources: Vec::new(),
            missing: Vec::new(),
            reproducing_test: None,
            origin: None,
            similar: Vec::new(),
            suggestion: None,
        }
    }

    /// What to do about the missing rows, the newest first.
    pub fn data_action(&self) -> Option<String> {
        const MOST_NAMED: usize = 10;
        let (newest, earlier) = self.missing.split_last()?;
        let keys: Vec<String> = earlier.iter().rev().take(MOST_NAMED).map(MissingData::key).collect();
        let also = if keys.is_empty() { String::new() } else { format!(" Missing before: {}.", keys.join("; ")) };
        Some(newest.action() + &also)
    }
}

/// Such as "ZCL_A, TOTAL, line 43".
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let procedure = self.procedure.as_ref().map(|name| format!(", {name}")).unwrap_or_default();
        write!(f, "{}{procedure}, line {}", self.object, self.line)
    }
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::CodeFix => "code_fix",
            Self::DataFix => "data_fix",
            Self::AlreadyChanged => "already_changed",
            Self::OutOfScope => "out_of_scope",
            Self::Unsure => "unsure",
        }
    }
}

impl MissingData {
    /// Reads the key from the dump itself, since an engine only sees stand-ins.
    pub fn read(mut row: MissingRow, dump: &Unmasked<Dump>, gate: &Gate) -> Self {
        let mut is_personal = false;
        for field in &mut row.key {
            let in_variable = |dump| plain_value(dump, field.variable.as_deref()?);
            let masked = in_variable(gate.dump()).or(field.value.clone());
            let behind_stand_in = || Some(gate.original(masked.as_deref()?)?.expose().clone());
            field.value = in_variable(dump.expose()).or_else(behind_stand_in).or(masked.clone());
            is_personal |= field.value != masked;
        }
        Self { row, is_personal }
    }

    pub fn action(&self) -> String {
        match self.row.key.is_empty() {
            true => format!("Add the missing row to table {}.", self.row.table),
            false => format!("Add a row to table {} with {}.", self.row.table, self.key()),
        }
    }

    /// The action in words that may leave the host.
    pub fn public_action(&self) -> String {
        match self.is_personal {
            true => format!("Add a row to table {}. The page shows its key.", self.row.table),
            false => self.action(),
        }
    }

    fn key(&self) -> String {
        let fields = self.row.key.iter().map(|field| match &field.value {
            Some(value) => format!("{} = '{value}'", field.column),
            None => format!("the {} that the program looked for (the dump does not show it)", field.column),
        });
        fields.collect::<Vec<_>>().join(" and ")
    }
}

fn plain_value(dump: &Dump, name: &str) -> Option<String> {
    match &dump.variables().iter().find(|variable| variable.name.eq_ignore_ascii_case(name))?.value {
        Value::Text(text) | Value::Number(text) => Some(text.clone()),
        _ => None,
    }
}
