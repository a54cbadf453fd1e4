//! What an engine concludes is a claim. This checks it against what the watcher has seen itself.

use abap::{Object, ObjectName};
use cases::text::shorten;
use cases::{Diagnosis, MissingData, SourceRead, Suggestion, Verdict};
use engines::{Analysis, Draft, Objection, Reproduction, Verdict as Claim};

use super::workbench::Workbench;
use super::{AnalysisRequest, Assessment, Examined};
use crate::error::Result;
use crate::prove::trial::Tried;
use crate::sap::{Sap, Site};

/// A model can write at any length.
const LONGEST_TEXT: usize = 4000;
const LONGEST_SOURCE: usize = 400;

/// `None` if the source has changed under the draft, so that the claim says nothing any more.
pub(super) async fn check(
    request: &AnalysisRequest<'_>,
    workbench: &Workbench<'_>,
    Analysis { conclusion, drafted_by }: Analysis,
    suspects: &[Examined],
) -> Result<Option<Assessment>> {
    let diagnosis = Diagnosis {
        drafted_by,
        sources: suspects.iter().flat_map(|suspect| sources_read(request.site, suspect)).collect(),
        reproducing_test: match conclusion.reproduction {
            Some(reproduction) if workbench.is_reproduced_by(&reproduction).await? => Some(reproduction.test),
            _ => None,
        },
        ..Diagnosis::by_triage(Verdict::Unsure, shorten(&conclusion.cause, LONGEST_TEXT).into())
    };
    Ok(Some(match conclusion.verdict {
        Claim::CodeFix { draft, behaviour_change } => {
            return code_fix(request.site, workbench, diagnosis, &draft, &behaviour_change, suspects).await;
        }
        Claim::Suggestion { draft, behaviour_change, question } => {
            suggestion(workbench, diagnosis, &draft, &behaviour_change, &question).await?
        }
        Claim::DataFix(row) => data_fix(diagnosis, MissingData::read(row, request.dump, &workbench.gate), suspects),
        Claim::AlreadyChanged => already_changed(request.site, diagnosis, suspects),
        Claim::OutOfScope => Assessment::advising(
            Diagnosis { verdict: Verdict::OutOfScope, ..diagnosis },
            "The cause lies outside the allowed code.".into(),
        ),
        Claim::Unsure => unsure(diagnosis, ""),
    }))
}

async fn code_fix(
    site: Site<'_>,
    workbench: &Workbench<'_>,
    diagnosis: Diagnosis,
    draft: &Draft,
    behaviour_change: &str,
    suspects: &[Examined],
) -> Result<Option<Assessment>> {
    let Tried { trial, proposal, obstacle } = workbench.try_draft(draft).await?;
    let has_changed = |object: &Object| suspects.iter().any(|suspect| suspect.object == *object && suspect.has_changed);
    let suggested =
        async |diagnosis, question: &str| suggestion(workbench, diagnosis, draft, behaviour_change, question).await;
    let Some(mut proposal) = proposal else {
        return Ok(match trial.outcome {
            Ok(_) | Err(Objection::SourceChanged) => None,
            Err(Objection::PassesWithoutFix) if has_changed(&draft.target.object) => {
                Some(already_changed(site, diagnosis, suspects))
            }
            // The watcher's own limits stand in the way of these, and a developer may know better.
            Err(objection @ (Objection::Screened(_) | Objection::NoLongerStops(_) | Objection::Nearby(_))) => Some(
                suggested(diagnosis, &format!("Is this repair right? It cannot be proposed, since {objection}."))
                    .await?,
            ),
            Err(objection) => {
                Some(unsure(diagnosis, &shorten(&format!("A fix was drafted, but {objection}."), LONGEST_TEXT)))
            }
        });
    };
    if !site.home.system.has_adt() {
        let behaviour_change = shorten(behaviour_change, LONGEST_TEXT).into();
        let question = "Does it compile, and do your tests pass with it?".into();
        let suggestion = Some(Suggestion { change: proposal.change, behaviour_change, question });
        let advice =
            format!("There is a patch, which was neither compiled nor run, since {} has no ADT.", site.home.name());
        return Ok(Some(Assessment::advising(
            Diagnosis { verdict: Verdict::CodeFix, suggestion, ..diagnosis },
            advice,
        )));
    }
    match (&draft.expected_from, &proposal.observed) {
        (Some(source), _) => {
            let sentence = format!("The expected result comes from {}.", shorten(&source.to_string(), LONGEST_SOURCE));
            proposal.evidence_details.insert(proposal.evidence_details.len() - 1, sentence);
        }
        (None, Some(observed)) => {
            let question =
                format!("{}. Is that right? Nothing in the code or its tests says what it should be.", observed.after);
            return suggested(diagnosis, &question).await.map(Some);
        }
        (None, None) => {}
    }
    proposal.behaviour_change = shorten(behaviour_change, LONGEST_TEXT).into();
    for object in draft.objects().map(|edits| &edits.object) {
        if !suspects.iter().any(|suspect| suspect.object == *object) {
            proposal.warnings.push(format!("The dump does not name {object}."));
        }
        if let Some(origin) = site.other_origin().filter(|_| has_changed(object)) {
            let home = site.home.name();
            proposal.warnings.push(format!(
                "{object} differs between {origin} and {home}. Those other changes travel with the fix."
            ));
        }
    }
    let advice =
        obstacle.map(|obstacle| format!("There is a fix for {}, to apply by hand: {obstacle}.", draft.target.object));
    Ok(Some(Assessment {
        diagnosis: Diagnosis { verdict: Verdict::CodeFix, ..diagnosis },
        fix: Some(proposal),
        advice,
        settled_at: None,
    }))
}

async fn suggestion(
    workbench: &Workbench<'_>,
    mut diagnosis: Diagnosis,
    draft: &Draft,
    behaviour_change: &str,
    question: &str,
) -> Result<Assessment> {
    let question = shorten(question, LONGEST_TEXT).into_owned();
    let Some(change) = workbench.change_of(draft).await? else { return Ok(unsure(diagnosis, &question)) };
    if let Some(test) = draft.test.clone().filter(|_| diagnosis.reproducing_test.is_none()) {
        let test = Reproduction { target: draft.target.object.clone(), test };
        diagnosis.reproducing_test = workbench.is_reproduced_by(&test).await?.then_some(test.test);
    }
    let behaviour_change = shorten(behaviour_change, LONGEST_TEXT).into();
    diagnosis.suggestion = Some(Suggestion { change, behaviour_change, question });
    Ok(Assessment::advising(
        diagnosis,
        "There is a suggestion with an open question. Answer it in a note, and try again.".into(),
    ))
}

fn sources_read(site: Site, suspect: &Examined) -> Vec<SourceRead> {
    let read = |sap: &Sap, hash| SourceRead { system: sap.name().to_owned(), object: suspect.object.clone(), hash };
    let at_origin = suspect.at_origin.clone().map(|hash| read(site.origin, hash));
    [read(site.home, suspect.sources.hash())].into_iter().chain(at_origin).collect()
}

fn data_fix(diagnosis: Diagnosis, missing: MissingData, suspects: &[Examined]) -> Assessment {
    let is_in_source = |table: ObjectName| {
        let mut texts = suspects.iter().flat_map(|suspect| suspect.sources.iter());
        texts.any(|(_, source)| source.as_str().to_uppercase().contains(table.as_str()))
    };
    let Ok(table) = ObjectName::new(&missing.row.table) else {
        return unsure(diagnosis, "The engine blamed missing data, but named no table.");
    };
    let doubt =
        if is_in_source(table) { "" } else { " Check the table's name: the code that dumped does not show it." };
    let advice = missing.public_action() + doubt;
    Assessment::advising(Diagnosis { verdict: Verdict::DataFix, missing: vec![missing], ..diagnosis }, advice)
}

fn already_changed(site: Site, diagnosis: Diagnosis, suspects: &[Examined]) -> Assessment {
    let changed: Vec<&Examined> = suspects.iter().filter(|suspect| suspect.has_changed).collect();
    if changed.is_empty() {
        return unsure(diagnosis, "The engine took it for fixed already, but the code has not changed since the dump.");
    }
    if let Some(origin) = site.other_origin() {
        let advice =
            format!("{} has newer code, which {origin} does not have yet. Transport it there.", site.home.name());
        return Assessment::advising(Diagnosis { verdict: Verdict::AlreadyChanged, ..diagnosis }, advice);
    }
    let advice = "The code has changed since. If it dumps again, the case is reopened.";
    Assessment {
        settled_at: changed.iter().filter_map(|suspect| suspect.metadata.changed_at).max(),
        ..Assessment::advising(Diagnosis { verdict: Verdict::AlreadyChanged, ..diagnosis }, advice.into())
    }
}

fn unsure(diagnosis: Diagnosis, remark: &str) -> Assessment {
    let cause = format!("{} {remark}", diagnosis.cause).trim().to_owned();
    Assessment::advising(Diagnosis { cause, ..diagnosis }, "No fix is proposed. A developer should look at it.".into())
}
