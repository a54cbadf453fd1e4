//! What an engine concludes is a claim. This checks it against what the watcher has seen itself.

use abap::ObjectName;
use cases::text::shorten;
use cases::{Diagnosis, MissingData, SourceRead, Verdict};
use engines::{Analysis, Draft, Objection, Verdict as Claim};

use super::workbench::Workbench;
use super::{Assessment, Examined, Request};
use crate::error::Result;
use crate::prove::trial::Held;
use crate::sap::{Sap, Site};

/// A model can write at any length.
const LONGEST_TEXT: usize = 4000;

/// `None` if the source has changed under the draft, so that the claim says nothing any more.
pub(super) async fn check(
    request: &Request<'_>,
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
        Claim::Suggestion { question, .. } => unsure(diagnosis, &shorten(&question, LONGEST_TEXT)),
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
    let Held { mut proposal, obstacle } = match workbench.proposal_from(draft).await? {
        Ok(held) => held,
        Err(Objection::SourceChanged) => return Ok(None),
        Err(Objection::PassesWithoutFix)
            if suspects.iter().any(|suspect| suspect.object == draft.target.object && suspect.has_changed) =>
        {
            return Ok(Some(already_changed(site, diagnosis, suspects)));
        }
        Err(objection) => {
            let remark = format!("A fix was drafted, but {objection}.");
            return Ok(Some(unsure(diagnosis, &shorten(&remark, LONGEST_TEXT))));
        }
    };
    proposal.behaviour_change = shorten(behaviour_change, LONGEST_TEXT).into();
    if !suspects.iter().any(|suspect| suspect.object == draft.target.object) {
        proposal.warnings.push(format!("The dump does not name {}.", draft.target.object));
    }
    let is_other_code = suspects.iter().any(|suspect| suspect.object == draft.target.object && suspect.has_changed);
    if let Some(origin) = site.other_origin().filter(|_| is_other_code) {
        let (target, home) = (&draft.target.object, site.home.name());
        proposal
            .warnings
            .push(format!("{target} differs between {origin} and {home}. Those other changes travel with the fix."));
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
