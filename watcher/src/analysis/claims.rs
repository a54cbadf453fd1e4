//! What an engine concludes is a claim. This checks it against what the watcher has seen itself.

use abap::ObjectName;
use abap::dump::Dump;
use anyhow::{Context, Result};
use engines::{Analysis, Draft, Objection, Verdict as Claim, Workbench as _};

use super::workbench::Workbench;
use super::{Examined, Finding};
use crate::case::{Diagnosis, MissingData, Verdict};
use crate::terminal::shorten;
use crate::watcher::Watcher;

/// A model can write at any length.
const LONGEST_TEXT: usize = 4000;

/// `None` if the source has changed under the draft, so that the claim says nothing any more.
pub(super) async fn check(
    watcher: &Watcher,
    workbench: &Workbench<'_>,
    Analysis { conclusion, drafted_by }: Analysis,
    dump: &Dump,
    suspects: &[Examined],
) -> Result<Option<Finding>> {
    let diagnosis = Diagnosis {
        verdict: Verdict::Unsure,
        cause: shorten(&conclusion.cause, LONGEST_TEXT).into(),
        drafted_by,
        sources: suspects.iter().map(|suspect| (suspect.object.clone(), suspect.sources.hash())).collect(),
        missing: Vec::new(),
        reproducing_test: match conclusion.reproduction {
            Some(reproduction) if workbench.is_reproduced_by(&reproduction).await? => Some(reproduction.test),
            _ => None,
        },
    };
    Ok(Some(match conclusion.verdict {
        Claim::CodeFix { draft, behaviour_change } => {
            return code_fix(watcher, workbench, diagnosis, &draft, &behaviour_change, suspects).await;
        }
        Claim::DataFix(row) => data_fix(diagnosis, MissingData::read(row, dump, &workbench.briefing().dump), suspects),
        Claim::AlreadyChanged => already_changed(diagnosis, suspects),
        Claim::OutOfScope => Finding::advising(
            Diagnosis { verdict: Verdict::OutOfScope, ..diagnosis },
            "The cause lies outside the allowed code.".into(),
        ),
        Claim::Unsure => unsure(diagnosis, ""),
    }))
}

async fn code_fix(
    watcher: &Watcher,
    workbench: &Workbench<'_>,
    diagnosis: Diagnosis,
    draft: &Draft,
    behaviour_change: &str,
    suspects: &[Examined],
) -> Result<Option<Finding>> {
    let mut proposal = match workbench.proposal_from(draft).await? {
        Ok(proposal) => proposal,
        Err(Objection::SourceChanged) => return Ok(None),
        Err(Objection::PassesWithoutFix)
            if suspects.iter().any(|suspect| suspect.object == draft.target && suspect.has_changed) =>
        {
            return Ok(Some(already_changed(diagnosis, suspects)));
        }
        Err(objection) => {
            let remark = format!("A fix was drafted, but {objection}.");
            return Ok(Some(unsure(diagnosis, &shorten(&remark, LONGEST_TEXT))));
        }
    };
    proposal.behaviour_change = shorten(behaviour_change, LONGEST_TEXT).into();
    if !suspects.iter().any(|suspect| suspect.object == draft.target) {
        proposal.warnings.push(format!("The dump does not name {}.", draft.target));
    }
    let metadata = watcher.sap.allowed(&draft.target).await?.context("the target has left the allowed packages")?;
    let obstacle = watcher.sap.obstacle_to_writing(&metadata.package).await?;
    let advice = obstacle.map(|obstacle| format!("There is a fix for {}, to apply by hand: {obstacle}.", draft.target));
    Ok(Some(Finding {
        diagnosis: Diagnosis { verdict: Verdict::CodeFix, ..diagnosis },
        fix: Some(proposal),
        advice,
        settled_at: None,
    }))
}

fn data_fix(diagnosis: Diagnosis, missing: MissingData, suspects: &[Examined]) -> Finding {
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
    Finding::advising(Diagnosis { verdict: Verdict::DataFix, missing: vec![missing], ..diagnosis }, advice)
}

fn already_changed(diagnosis: Diagnosis, suspects: &[Examined]) -> Finding {
    let changed: Vec<&Examined> = suspects.iter().filter(|suspect| suspect.has_changed).collect();
    if changed.is_empty() {
        return unsure(diagnosis, "The engine took it for fixed already, but the code has not changed since the dump.");
    }
    let advice = "The code has changed since. If it dumps again, the case is reopened.";
    Finding {
        settled_at: changed.iter().filter_map(|suspect| suspect.metadata.changed_at).max(),
        ..Finding::advising(Diagnosis { verdict: Verdict::AlreadyChanged, ..diagnosis }, advice.into())
    }
}

fn unsure(diagnosis: Diagnosis, remark: &str) -> Finding {
    let cause = format!("{} {remark}", diagnosis.cause).trim().to_owned();
    Finding::advising(Diagnosis { cause, ..diagnosis }, "No fix is proposed. A developer should look at it.".into())
}
