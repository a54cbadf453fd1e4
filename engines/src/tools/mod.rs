//! The tools of a model or an agent: it reads through the workbench, and its tests and drafts are tried.
//!
//! [`Tools`] remembers what was read and tried, so nothing that a model says about hashes or test results is needed.

mod answer;
mod arguments;
pub(crate) mod offered;
mod reading;
mod trying;

use abap::{Object, SourceHash, Sources};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::trying::{Round, already_changed};
use crate::evidence::text::clipped;
use crate::{Conclusion, Draft, Evidence, Interrupted, Reproduction, Verdict, Workbench, explain};

/// Part of an engine's checkpoint.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tools {
    /// Each object as it was when it was last shown.
    shown: Vec<(Object, SourceHash)>,
    /// Why each lost round was lost, oldest first.
    refusals: Vec<String>,
    held: Option<(Draft, Evidence)>,
    /// The latest test that repeated the dump. It goes with any conclusion but a fix.
    reproduction: Option<Reproduction>,
}

/// Why a tool call has no result.
#[derive(Debug)]
pub(crate) enum ToolError {
    /// The caller's own, in words for the caller.
    Mistake(String),
    Interrupted(Interrupted),
}

impl Tools {
    /// Serves any tool that neither hands in nor tries a fix.
    pub async fn call(&mut self, workbench: &dyn Workbench, tool: &str, given: &Value) -> Result<String, ToolError> {
        match tool {
            offered::TRY_TEST => self.try_test(workbench, read_arguments(given)?).await,
            _ => self.look_up(workbench, tool, given).await,
        }
    }

    pub async fn read(&mut self, workbench: &dyn Workbench, object: &Object) -> Result<Option<Sources>, Interrupted> {
        let sources = workbench.read_source(object).await?;
        sources.iter().for_each(|sources| self.remember(object, sources));
        Ok(sources)
    }

    /// Edits will be taken as made against these sources.
    pub fn remember(&mut self, object: &Object, sources: &Sources) {
        self.shown.retain(|(shown, _)| shown != object);
        self.shown.push((object.clone(), sources.hash()));
    }

    pub fn held(&self) -> Option<&Draft> {
        self.held.as_ref().map(|(draft, _)| draft)
    }

    /// The conclusion when the drafter gives none, with its test if one repeated the dump.
    pub fn unsure(&self, workbench: &dyn Workbench, why: &str) -> Conclusion {
        Conclusion { reproduction: self.reproduction.clone(), ..unsure(workbench, why) }
    }
}

/// What the dump itself shows, and then why that is all.
pub(crate) fn unsure(workbench: &dyn Workbench, why: &str) -> Conclusion {
    Conclusion {
        cause: format!("{} {why}", explain(&workbench.briefing().dump)),
        verdict: Verdict::Unsure,
        reproduction: None,
    }
}

impl From<Interrupted> for ToolError {
    fn from(interrupted: Interrupted) -> Self {
        Self::Interrupted(interrupted)
    }
}

/// Arguments are checked here, whatever the provider does with their schema.
fn read_arguments<'a, T: Deserialize<'a>>(given: &'a Value) -> Result<T, ToolError> {
    T::deserialize(given).map_err(|error| mistake(clipped(&format!("it does not fit the schema: {error}"), 400)))
}

fn mistake(text: impl Into<String>) -> ToolError {
    ToolError::Mistake(text.into())
}
