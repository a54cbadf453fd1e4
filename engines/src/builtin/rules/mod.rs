//! Drafts by rules, without a model. `docs/rules.md` says what is fixed, and what is not.
//!
//! `survey` applies the rules of the `catalog` to the statements on the dump's stack, and does no I/O. `trials` tries
//! what they draft, and `decision` says whether the evidence makes that a proposal or only a suggestion.

mod catalog;
mod decision;
mod failure;
mod guard;
mod nearby;
mod note;
mod reading;
mod repair;
mod rewrite;
mod sequel;
mod site;
mod survey;
mod trials;

use abap::ObjectKind;
use abap::semantics::Program;

use self::catalog::{RULES, Rule};
use self::decision::RulesDecision;
use self::note::{HOW_TO_ANSWER, ReadNote};
use self::repair::Doubt;
use self::survey::Survey;
use crate::reproduction::for_diagnosis;
use crate::{Conclusion, Interrupted, Objection, Verdict, Workbench, explain};

/// How often the rules start again because somebody changed the source meanwhile.
const MOST_STARTS: usize = 3;

/// `checkpoint` is saved again when the trials begin, so that the case shows that step.
pub(super) async fn conclude(workbench: &dyn Workbench, checkpoint: &str) -> Result<Conclusion, Interrupted> {
    let note = workbench.rejections().last().map(|text| ReadNote::read(text));
    for _ in 0..MOST_STARTS {
        let program = workbench.program().await?;
        workbench.save_checkpoint("trial", checkpoint.to_owned()).await?;
        let decision = match &note {
            Some(None) => RulesDecision::Unsure(Doubt(format!(
                "the note states no result that the rules can read. {}",
                HOW_TO_ANSWER.trim_end_matches('.')
            ))),
            _ => decide(workbench, &program, note.as_ref().and_then(Option::as_ref)).await?,
        };
        match decision {
            RulesDecision::SourceChanged => {}
            RulesDecision::Concluded(conclusion) => return Ok(conclusion),
            RulesDecision::Unsure(Doubt(doubt)) => {
                return Ok(unsure(workbench, &doubt, for_diagnosis(workbench, &program).await?));
            }
        }
    }
    Ok(unsure(workbench, "the source kept changing while it was read", None))
}

async fn decide(
    workbench: &dyn Workbench,
    program: &Program,
    note: Option<&ReadNote>,
) -> Result<RulesDecision, Interrupted> {
    let briefing = workbench.briefing();
    let mut survey = Survey::take(briefing, program, note);
    if !survey.has_seen_stop
        && let Some(decision) = among_views(workbench, note).await?
    {
        return Ok(decision);
    }
    // What the documentation or a person says about today's code counts for more than how it once was.
    for object in survey.objects_with_history(note) {
        survey.add_history(briefing, program, &object, &workbench.revisions(&object).await?);
    }
    match survey.settled.take() {
        Some(mut conclusion)
            if survey.repairs.iter().all(|repair| repair.is_guard() && repair.source().is_none())
                && (note.is_none() || survey.repairs.is_empty()) =>
        {
            // Where the program did not see the missing row coming, a developer may still want the test.
            if matches!(conclusion.verdict, Verdict::DataFix(_)) && !survey.is_raised {
                conclusion.reproduction = for_diagnosis(workbench, program).await?;
            }
            Ok(RulesDecision::Concluded(conclusion))
        }
        settled => Ok(match (decision::weigh(workbench, program, survey, note).await?, settled) {
            (RulesDecision::Unsure(_), Some(conclusion)) => RulesDecision::Concluded(conclusion),
            (decision, _) => decision,
        }),
    }
}

/// The first view with a fault that a rule knows. `None` if the dump names no view.
async fn among_views(workbench: &dyn Workbench, note: Option<&ReadNote>) -> Result<Option<RulesDecision>, Interrupted> {
    let briefing = workbench.briefing();
    let mut first = None;
    for suspect in briefing.suspects.iter().filter(|suspect| suspect.object.kind == ObjectKind::CdsView) {
        let Some(sources) = workbench.read_source(&suspect.object).await? else { continue };
        for check in RULES.iter().filter_map(|rule| if let Rule::View(check) = rule { Some(check) } else { None }) {
            let found = check(&briefing.dump, suspect, &sources);
            let Ok(Conclusion { verdict: Verdict::CodeFix { draft, .. }, .. }) = &found else {
                first = first.or(Some(found.map_or_else(RulesDecision::Unsure, RulesDecision::Concluded)));
                continue;
            };
            if note.is_some_and(|note| note.says.is_some()) {
                return Ok(Some(RulesDecision::Unsure(Doubt("a view has no result that a note could state".into()))));
            }
            return Ok(Some(match workbench.try_repair(draft).await?.outcome {
                Ok(_) => found.map_or_else(RulesDecision::Unsure, RulesDecision::Concluded),
                Err(Objection::SourceChanged) => RulesDecision::SourceChanged,
                Err(objection) => RulesDecision::Unsure(Doubt(format!("the rules drafted one, but {objection}"))),
            }));
        }
    }
    Ok(first)
}

fn unsure(workbench: &dyn Workbench, doubt: &str, reproduction: Option<crate::Reproduction>) -> Conclusion {
    let cause = format!("{} No fix is proposed: {doubt}.", explain(&workbench.briefing().dump));
    Conclusion { cause, verdict: Verdict::Unsure, reproduction }
}
