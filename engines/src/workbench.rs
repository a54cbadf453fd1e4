//! An engine's only door to the system.

use std::sync::Arc;
use std::time::Duration;

use abap::dump::Dump;
use abap::semantics::Program;
use abap::values::Masked;
use abap::{Object, Source, Sources};
use serde::Serialize;

use crate::{Allowance, Draft, Exchange, ObjectEdits, Reproduction, Trial};

#[async_trait::async_trait]
pub trait Workbench: Send + Sync {
    fn briefing(&self) -> &Briefing;

    /// What approvers wrote when they turned earlier fixes for this dump down, oldest first.
    fn rejections(&self) -> &[String] {
        &[]
    }

    /// False for a checkout, where no test can run and nobody can answer a suggestion.
    fn has_system(&self) -> bool {
        true
    }

    /// The active source, or `None` if there is no such object.
    async fn read_source(&self, object: &Object) -> Result<Option<Sources>, Interrupted>;

    /// The model of the program around the dump. By default it holds the suspects alone.
    async fn program(&self) -> Result<Arc<Program>, Interrupted> {
        let mut program = Program::default();
        for Suspect { object, .. } in &self.briefing().suspects {
            self.read_source(object).await?.iter().for_each(|sources| program.add(object, sources));
        }
        Ok(Arc::new(program))
    }

    /// Objects by name. `*` stands for any text.
    async fn search(&self, pattern: &str) -> Result<Vec<Hit>, Interrupted>;

    async fn where_used(&self, object: &Object) -> Result<Vec<Hit>, Interrupted>;

    /// The latest revisions of the main source, newest first.
    async fn revisions(&self, object: &Object) -> Result<Vec<Revision>, Interrupted>;

    /// Screens a draft and tries it on a fenced copy. Nothing else in SAP changes.
    async fn try_repair(&self, draft: &Draft) -> Result<Trial, Interrupted>;

    /// Runs a test alone, on a fenced copy of today's code. If it repeats the dump, the evidence is `Reproduced`.
    /// With `edits`, it runs on a copy that has them, and only its `methods` tell anything: that compares candidates.
    async fn try_test(&self, test: &Reproduction, edits: &[ObjectEdits]) -> Result<Trial, Interrupted>;

    /// What the engine last saved for this dump.
    async fn checkpoint(&self) -> Result<Option<String>, Interrupted>;

    /// Once this returns, `state` survives a crash. `step` names what the engine does next.
    async fn save_checkpoint(&self, step: &str, state: String) -> Result<(), Interrupted>;

    /// What the case may still spend. Ask before each model call.
    async fn allowance(&self) -> Result<Allowance, Interrupted>;

    /// Adds to the case's transcript and spending. A `checkpoint` is saved in the same transaction, so that an answer
    /// is never booked without being kept, nor kept without being booked.
    async fn record(&self, exchange: Exchange, checkpoint: Option<String>) -> Result<(), Interrupted>;

    /// Tells whoever follows the case what is going on, in one sentence.
    async fn note(&self, text: &str) -> Result<(), Interrupted>;
}

/// Why an analysis ends without a conclusion.
#[derive(Debug, thiserror::Error)]
pub enum Interrupted {
    /// It could not serve a call. The engine passes this on, and the workbench's owner knows what follows from it.
    #[error("{0}")]
    WorkbenchFailed(String),
    /// The case is to rest, and the engine to be called again afterwards.
    #[error("{reason}")]
    Wait { reason: String, duration: Duration },
    /// It does not work as it is set up, and waiting will not change that.
    #[error("{0}")]
    AgentFailed(String),
}

#[derive(Debug, Clone)]
pub struct Briefing {
    pub dump: Masked<Dump>,
    /// The objects in allowed packages that the dump points at, likeliest first.
    pub suspects: Vec<Suspect>,
    /// The name that the new test class must have.
    pub test_class: String,
}

#[derive(Debug, Clone)]
pub struct Suspect {
    pub object: Object,
    pub changed_since_dump: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Hit {
    pub name: String,
    /// SAP's type, such as `CLAS/OC`.
    pub kind: String,
    pub package: Option<String>,
    /// Set if its source can be read.
    pub object: Option<Object>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Revision {
    pub id: String,
    pub source: Source,
}
