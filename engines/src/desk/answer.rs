//! Reads what a model hands in. A mistake is worded so that the model can mend it.

use abap::dump::Value as Shown;
use abap::{Edit, Include};
use serde::Deserialize;
use serde_json::Value;

use super::{Desk, Failure, arguments, mistake};
use crate::evidence::text::clipped;
use crate::{Conclusion, Draft, KeyField, MissingRow, Verdict, Workbench};

const LONGEST_PROSE: usize = 2000;

#[derive(Deserialize)]
struct Answer {
    cause: String,
    verdict: VerdictName,
    behaviour_change: Option<String>,
    edits: Option<Vec<Value>>,
    missing_row: Option<MissingRow>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum VerdictName {
    CodeFix,
    DataFix,
    AlreadyChanged,
    OutOfScope,
    Unsure,
}

#[derive(Deserialize)]
struct GivenDraft {
    target: String,
    edits: Vec<GivenEdit>,
    test: Option<String>,
}

#[derive(Deserialize)]
struct GivenEdit {
    include: Option<Include>,
    old: String,
    new: String,
}

impl Desk {
    /// The arguments of `conclude`. A fix in it has not been tried yet.
    pub async fn conclusion(&mut self, workbench: &dyn Workbench, given: &Value) -> Result<Conclusion, Failure> {
        let answer: Answer = arguments(given)?;
        let cause = prose(&answer.cause).ok_or_else(|| mistake("its cause is empty"))?;
        let verdict = match answer.verdict {
            VerdictName::CodeFix => {
                let behaviour_change = answer.behaviour_change.as_deref().and_then(prose);
                let behaviour_change = behaviour_change.ok_or_else(|| mistake("a code_fix needs behaviour_change"))?;
                let draft = match self.held().filter(|_| answer.edits.unwrap_or_default().is_empty()) {
                    Some(held) => held.clone(),
                    None => self.draft(workbench, given).await?,
                };
                Verdict::CodeFix { draft, behaviour_change }
            }
            VerdictName::DataFix => Verdict::DataFix(missing_row(workbench, answer.missing_row)?),
            VerdictName::AlreadyChanged if !workbench.briefing().suspects.iter().any(|s| s.changed_since_dump) => {
                return Err(mistake("it says already_changed, but no object of the case changed after the dump"));
            }
            VerdictName::AlreadyChanged => Verdict::AlreadyChanged,
            VerdictName::OutOfScope => Verdict::OutOfScope,
            VerdictName::Unsure => Verdict::Unsure,
        };
        Ok(Conclusion { cause, verdict, reproduction: None })
    }

    /// The arguments of `try_repair`. The base is the source that was shown, so a change since then is noticed.
    pub async fn draft(&mut self, workbench: &dyn Workbench, given: &Value) -> Result<Draft, Failure> {
        let GivenDraft { target, edits, test } = arguments(given)?;
        if edits.is_empty() {
            return Err(mistake("a code_fix needs at least one edit"));
        }
        let shown = self.shown.iter().find(|(object, _)| object.name.as_str().eq_ignore_ascii_case(target.trim()));
        let (target, base) = match shown.cloned() {
            Some(shown) => shown,
            None => self.find(workbench, &target).await.map(|(object, sources)| (object, sources.hash()))?,
        };
        let unix = |text: String| text.replace("\r\n", "\n");
        let edit = |GivenEdit { include, old, new }| Edit {
            include: include.unwrap_or(Include::Main),
            old: unix(old),
            new: unix(new),
        };
        let test = test.filter(|test| !test.trim().is_empty()).map(unix);
        Ok(Draft::new(target, base, edits.into_iter().map(edit).collect(), test))
    }
}

/// Where the dump shows the variable, its value counts and not the model's.
fn missing_row(workbench: &dyn Workbench, row: Option<MissingRow>) -> Result<MissingRow, Failure> {
    let row = row.ok_or_else(|| mistake("a data_fix needs missing_row, with the table and its key"))?;
    let name = |name: &str| match abap::ObjectName::new(name.trim()) {
        Ok(name) => Ok(name.to_string()),
        Err(_) => Err(mistake("the table and the columns of missing_row must be plain names")),
    };
    let field = |field: KeyField| {
        let wanted = field.variable.unwrap_or_default().trim().trim_start_matches('@').to_uppercase();
        let mut variables = workbench.briefing().dump.variables().iter();
        let shown = variables.find(|v| v.name == wanted && matches!(v.value, Shown::Text(_) | Shown::Number(_)));
        let value = shown.map(|shown| shown.value.to_string()).or(field.value.as_deref().and_then(prose));
        Ok(KeyField { column: name(&field.column)?, variable: shown.map(|shown| shown.name.clone()), value })
    };
    Ok(MissingRow { table: name(&row.table)?, key: row.key.into_iter().map(field).collect::<Result<_, Failure>>()? })
}

/// One paragraph without control characters, since it ends up in terminals and pushes.
fn prose(text: &str) -> Option<String> {
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty()).collect();
    (!words.is_empty()).then(|| clipped(&words.join(" "), LONGEST_PROSE))
}
