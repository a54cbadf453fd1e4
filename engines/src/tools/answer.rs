//! Reads what a model hands in. A mistake is worded so that the model can mend it.

use abap::dump::Value as Shown;
use abap::{Edit, Include, Object, SourceHash};
use serde_json::Value;

use super::arguments::{self, Fix, HandedIn, OfferedTests, VerdictName};
use super::{ToolError, Tools, mistake, read_arguments};
use crate::evidence::text::clipped;
use crate::{Conclusion, Draft, ExpectedFrom, KeyField, MissingRow, ObjectEdits, Reproduction, Verdict, Workbench};

const LONGEST_PROSE: usize = 2000;

impl Tools {
    /// The arguments of `conclude`. A fix in it has not been tried yet.
    pub async fn conclusion(&mut self, workbench: &dyn Workbench, given: &Value) -> Result<Conclusion, ToolError> {
        let HandedIn { cause, verdict, target, edits, tests, behaviour_change, question, missing_row } =
            read_arguments(given)?;
        let cause = prose(&cause).ok_or_else(|| mistake("its cause is empty"))?;
        let needed = |text: &Option<String>, complaint| text.as_deref().and_then(prose).ok_or(mistake(complaint));
        let fix = Fix { target: target.unwrap_or_default(), edits: edits.unwrap_or_default(), tests };
        let mut reproduction = self.reproduction.clone();
        let verdict = match verdict {
            VerdictName::CodeFix => {
                let behaviour_change = needed(&behaviour_change, "a code_fix needs behaviour_change")?;
                let reason = fix.tests.expected_because.as_deref().and_then(prose);
                let mut draft = self.held_or_given(workbench, fix).await?;
                // A drafter that gives no reason of its own for the expected value has only its diagnosis.
                let stated = reason.map(ExpectedFrom::StatedReason).or(draft.expected_from);
                draft.expected_from = stated.or_else(|| Some(ExpectedFrom::StatedReason(cause.clone())));
                reproduction = None;
                Verdict::CodeFix { draft, behaviour_change }
            }
            VerdictName::Suggestion => {
                let behaviour_change = needed(&behaviour_change, "a suggestion needs behaviour_change")?;
                let question = needed(&question, "a suggestion needs its question")?;
                let draft = self.held_or_given(workbench, fix).await?;
                check_edits(workbench, &draft).await?;
                Verdict::Suggestion { draft, behaviour_change, question }
            }
            VerdictName::DataFix => Verdict::DataFix(read_missing_row(workbench, missing_row)?),
            VerdictName::AlreadyChanged if !workbench.briefing().suspects.iter().any(|s| s.changed_since_dump) => {
                return Err(mistake("it says already_changed, but no object of the case changed after the dump"));
            }
            VerdictName::AlreadyChanged => Verdict::AlreadyChanged,
            VerdictName::OutOfScope => Verdict::OutOfScope,
            VerdictName::Unsure => {
                if let Some(test) = source(fix.tests.test).filter(|_| !fix.target.trim().is_empty()) {
                    reproduction = Some(Reproduction { target: self.as_shown(workbench, &fix.target).await?.0, test });
                }
                Verdict::Unsure
            }
        };
        Ok(Conclusion { cause, verdict, reproduction })
    }

    /// The arguments of `try_repair`.
    pub async fn draft(&mut self, workbench: &dyn Workbench, given: &Value) -> Result<Draft, ToolError> {
        self.draft_of(workbench, read_arguments(given)?).await
    }

    /// With the hash of the source that was shown, so that a change since then is noticed.
    pub(super) async fn as_shown(
        &mut self,
        workbench: &dyn Workbench,
        name: &str,
    ) -> Result<(Object, SourceHash), ToolError> {
        match self.shown.iter().find(|(object, _)| object.name.as_str().eq_ignore_ascii_case(name.trim())) {
            Some(shown) => Ok(shown.clone()),
            None => self.find(workbench, name).await.map(|(object, sources)| (object, sources.hash())),
        }
    }

    async fn held_or_given(&mut self, workbench: &dyn Workbench, fix: Fix) -> Result<Draft, ToolError> {
        match self.held().filter(|_| fix.edits.is_empty()) {
            Some(held) => Ok(held.clone()),
            None => self.draft_of(workbench, fix).await,
        }
    }

    async fn draft_of(&mut self, workbench: &dyn Workbench, fix: Fix) -> Result<Draft, ToolError> {
        let Fix { target, edits, tests: OfferedTests { test, expected_because, nearby_test, bad_input_test } } = fix;
        let mut objects: Vec<ObjectEdits> = Vec::new();
        for arguments::Edit { object, include, old, new } in edits {
            let name = object.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| target.clone());
            let (object, base) = self.as_shown(workbench, &name).await?;
            let edit = Edit { include: include.unwrap_or(Include::Main), old: unix(&old), new: unix(&new) };
            match objects.iter().position(|listed| listed.object == object) {
                Some(at) => objects[at].edits.push(edit),
                None if objects.len() < Draft::MOST_OBJECTS => {
                    objects.push(ObjectEdits { object, base, edits: vec![edit] });
                }
                None => return Err(mistake(format!("a fix changes at most {} objects", Draft::MOST_OBJECTS))),
            }
        }
        objects.sort_by_key(|listed| !listed.object.name.as_str().eq_ignore_ascii_case(target.trim()));
        let mut objects = objects.into_iter();
        Ok(Draft {
            target: objects.next().ok_or_else(|| mistake("a fix needs its target and at least one edit"))?,
            others: objects.collect(),
            test: source(test),
            expected_from: expected_because.as_deref().and_then(prose).map(ExpectedFrom::StatedReason),
            nearby_test: source(nearby_test),
            bad_input_test: source(bad_input_test),
        })
    }
}

/// A suggestion is not tried, but it must give a diff.
async fn check_edits(workbench: &dyn Workbench, draft: &Draft) -> Result<(), ToolError> {
    for ObjectEdits { object, edits, .. } in draft.objects() {
        let sources = workbench.read_source(object).await?.unwrap_or_default();
        sources.edited(edits).map_err(|error| mistake(clipped(&format!("in {object}, {error}"), 400)))?;
    }
    Ok(())
}

/// Where the dump shows the variable, its value counts and not the model's.
fn read_missing_row(workbench: &dyn Workbench, row: Option<arguments::MissingRow>) -> Result<MissingRow, ToolError> {
    let row = row.ok_or_else(|| mistake("a data_fix needs missing_row, with the table and its key"))?;
    let name = |name: &str| match abap::ObjectName::new(name.trim()) {
        Ok(name) => Ok(name.to_string()),
        Err(_) => Err(mistake("the table and the columns of missing_row must be plain names")),
    };
    let field = |field: arguments::KeyField| {
        let wanted = field.variable.unwrap_or_default().trim().trim_start_matches('@').to_uppercase();
        let mut variables = workbench.briefing().dump.variables().iter();
        let shown = variables.find(|v| v.name == wanted && matches!(v.value, Shown::Text(_) | Shown::Number(_)));
        let value = shown.map(|shown| shown.value.to_string()).or(field.value.as_deref().and_then(prose));
        Ok(KeyField { column: name(&field.column)?, variable: shown.map(|shown| shown.name.clone()), value })
    };
    Ok(MissingRow { table: name(&row.table)?, key: row.key.into_iter().map(field).collect::<Result<_, ToolError>>()? })
}

pub(super) fn unix(text: &str) -> String {
    text.replace("\r\n", "\n")
}

fn source(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.trim().is_empty()).as_deref().map(unix)
}

/// One paragraph without control characters, since it ends up in terminals and pushes.
fn prose(text: &str) -> Option<String> {
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty()).collect();
    (!words.is_empty()).then(|| clipped(&words.join(" "), LONGEST_PROSE))
}
