//! Drafts by kind of error, without a model. `docs/rules.md` says what is fixed, and what is not.
//!
//! A guard makes almost any dump go away, and often that only hides a logic error. So each rule looks for signs of
//! one first, and with any [`Doubt`] the verdict is `unsure`. The test that repeats the dump is handed over anyway.

mod convention;
mod doubts;
mod effect;
mod failed_lookup;
mod flow;
mod guard;
mod intent;
mod kinds;
mod lookup;
mod progress;
mod repair;
mod reproduction;
mod revert;
mod site;
mod survey;
mod types;
mod value_help;
mod values;

use abap::ObjectKind;

use self::progress::Progress;
use self::survey::Survey;
use crate::{Conclusion, Interrupted, Objection, Verdict, Workbench, explain};

/// Why the rules keep their hands off, as a clause.
#[derive(Debug, Clone)]
struct Doubt(String);

pub(super) async fn draft(workbench: &dyn Workbench, objections: &[Objection]) -> Result<Conclusion, Interrupted> {
    let objections = objections.rsplit(|objection| *objection == Objection::SourceChanged).next().unwrap_or_default();
    let mut survey = Survey::take(workbench, !objections.is_empty()).await?;
    if let Some(conclusion) = survey.settled {
        return Ok(conclusion);
    }
    if !survey.has_seen_stop {
        match (among_views(workbench).await?, objections.last()) {
            (Some(Ok(conclusion)), None) => return Ok(conclusion),
            (Some(Ok(_)), Some(objection)) => survey.doubt = Doubt::after(objection),
            (Some(Err(doubt)), _) => survey.doubt = doubt,
            (None, _) => {}
        }
    }
    let briefing = workbench.briefing();
    let progress = Progress::after(&survey.candidates, objections);
    Ok(progress.draft(briefing).unwrap_or_else(|doubt| {
        let Doubt(doubt) = doubt.unwrap_or(survey.doubt);
        Conclusion {
            cause: format!("{} No fix is proposed: {doubt}.", explain(&briefing.dump)),
            verdict: Verdict::Unsure,
            reproduction: survey.reproduction,
        }
    }))
}

/// The first view with a fault that a rule knows. `None` if the dump names no view.
async fn among_views(workbench: &dyn Workbench) -> Result<Option<Result<Conclusion, Doubt>>, Interrupted> {
    let briefing = workbench.briefing();
    let mut outcomes = Vec::new();
    for suspect in briefing.suspects.iter().filter(|suspect| suspect.object.kind == ObjectKind::CdsView) {
        let Some(sources) = workbench.read_source(&suspect.object).await? else { continue };
        match value_help::repair(&briefing.dump, suspect, &sources) {
            fix @ Ok(Conclusion { verdict: Verdict::CodeFix { .. }, .. }) => return Ok(Some(fix)),
            other => outcomes.push(other),
        }
    }
    Ok(outcomes.into_iter().next())
}

impl Doubt {
    fn after(objection: &Objection) -> Self {
        Self(format!("the rules drafted one, but {objection}"))
    }
}
