//! The engines that turn a dump into a diagnosis, a test and a fix.
//!
//! An [`Engine`] reaches SAP only through the [`Workbench`], which reads and runs trials but cannot write to a target.
//! What an engine concludes is a claim: the watcher checks it again before anyone sees it.

mod agent;
mod builtin;
mod call_span;
mod conclusion;
mod evidence;
mod explain;
mod prices;
pub mod reproduction;
mod settings;
mod spending;
mod tools;
mod trial;
mod workbench;

pub use agent::Agent;
pub use builtin::Builtin;
pub use conclusion::{
    Analysis, Conclusion, Draft, ExpectedFrom, KeyField, MissingRow, ObjectEdits, Reproduction, Verdict,
};
pub use explain::explain;
pub use settings::{AgentSettings, Api, InvalidSettings, ModelSettings, WhenUnreachable};
pub use spending::{Allowance, Exchange, Usage};
pub use trial::{Ending, Evidence, FencedStatement, MethodRun, Objection, Setback, StatedValue, Trial};
pub use workbench::{Briefing, Hit, Interrupted, Revision, Suspect, Workbench};

#[async_trait::async_trait]
pub trait Engine: Send + Sync {
    /// Who is to draft, as a case shows it.
    fn name(&self) -> String;

    /// Analyzes the workbench's dump. After an interruption or a crash it is called again for the same dump.
    async fn analyze(&self, workbench: &dyn Workbench) -> Result<Analysis, Interrupted>;

    /// What a model would be sent first, or `None` if the engine asks none. Sends nothing and saves nothing.
    async fn first_prompt(&self, _workbench: &dyn Workbench) -> Result<Option<String>, Interrupted> {
        Ok(None)
    }
}
