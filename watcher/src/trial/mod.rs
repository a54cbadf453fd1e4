//! Turns a draft into a proposal, or says why it is none: first the screen, then the syntax check, then the trial.

mod class;
mod contract;
mod reproduction;

use abap::dump::Dump;
use abap::{Include, Object, ObjectKind, Source, Sources};
use adt::{Finding, Version};
use anyhow::Result;
use engines::{Draft, Evidence, Objection, Reproduction};

pub use class::TrialClass;

use crate::case::Proposal;
use crate::checks;
use crate::sap::Sap;

/// What a draft is measured against.
#[derive(Clone)]
pub struct Task {
    pub dump: Dump,
    pub test_class: String,
    /// The objects that changed after the dump, so that its line numbers no longer hold for them.
    pub changed: Vec<Object>,
}

/// How well a draft is proven.
struct Proof {
    evidence: Evidence,
    details: Vec<String>,
    /// The tests that must pass in place.
    tests: Vec<String>,
}

/// The texts of one trial.
struct Texts<'a> {
    target: &'a Object,
    original: &'a Sources,
    fixed: &'a Sources,
    test: &'a str,
}

/// The proposal's `behaviour_change` and `transport` are left for the caller to fill in.
pub async fn try_draft(sap: &Sap, task: &Task, draft: &Draft) -> Result<Result<Proposal, Objection>> {
    let target = &draft.target;
    let screened = |reason: String| Ok(Err(Objection::Screened(vec![reason])));
    if sap.allowed(target).await?.is_none() {
        return screened(format!("{target} is not an object in an allowed package"));
    }
    let Some(original) = sap.active(target).await?.filter(|active| active.hash() == draft.base) else {
        return Ok(Err(Objection::SourceChanged));
    };
    let fixed = match original.edited(&draft.edits) {
        Ok(fixed) => fixed,
        Err(error) => return screened(error.to_string()),
    };
    let test = draft.test.as_deref().filter(|test| !test.trim().is_empty());
    let screening = checks::screen(&checks::Draft { target, original: &original, fixed: &fixed, test }, task);
    if !screening.refusals.is_empty() {
        return Ok(Err(Objection::Screened(screening.refusals)));
    }

    let changed: Vec<_> =
        original.differences(&fixed).into_iter().map(|include| (include, fixed.get(include))).collect();
    let findings = sap.client.check_syntax(target, &changed).await?;
    if findings.iter().any(|finding| finding.is_error) {
        return Ok(Err(syntax(&findings, &fixed)));
    }

    let proof = match (test, reason_not_to_run(sap, &screening)) {
        (Some(test), None) => {
            contract::prove(sap, task, &Texts { target, original: &original, fixed: &fixed, test }).await?
        }
        (Some(_), Some(reason)) => Ok(only_checked(reason)),
        (None, _) if target.kind == ObjectKind::CdsView => {
            Ok(only_checked("No unit test can reach a CDS annotation.".into()))
        }
        (None, _) => Ok(only_checked("No unit test can reach this handler without its framework.".into())),
    };
    let Proof { evidence, details, tests } = match proof {
        Ok(proof) => proof,
        Err(objection) => return Ok(Err(objection)),
    };

    let mut warnings = screening.warnings;
    if sap.client.sources(target, Version::Saved).await? != original {
        warnings
            .push(format!("Somebody has an inactive draft of {target}. The fix cannot be applied while it is there."));
    }
    // A test that was never run is not left in anybody's class.
    let test = test.filter(|_| evidence != Evidence::Checked);
    Ok(Ok(Proposal {
        system: sap.name().to_owned(),
        transport: None,
        target: target.clone(),
        intended: test.map_or_else(|| fixed.clone(), |test| with_test(&fixed, test)),
        original,
        test_source: test.map(|test| Source::new(test).to_string()),
        behaviour_change: String::new(),
        evidence,
        evidence_details: details,
        warnings,
        tests,
        test_results: Vec::new(),
        observed: None,
    }))
}

/// Runs a test that comes without a fix, under the same screen.
pub async fn try_reproduction(sap: &Sap, task: &Task, reproduction: &Reproduction) -> Result<Result<(), Objection>> {
    let Reproduction { target, test } = reproduction;
    let screened = |reasons| Ok(Err(Objection::Screened(reasons)));
    let is_allowed = target.kind == ObjectKind::Class && sap.allowed(target).await?.is_some();
    let Some(original) = sap.active(target).await?.filter(|_| is_allowed) else {
        return screened(vec![format!("{target} is not a class in an allowed package")]);
    };
    let mut screening = checks::screen_test(target, &original, test, task);
    screening.refusals.extend(reason_not_to_run(sap, &screening));
    if !screening.refusals.is_empty() {
        return screened(screening.refusals);
    }
    contract::reproduce(sap, task, &Texts { target, original: &original, fixed: &original, test }).await
}

fn reason_not_to_run(sap: &Sap, screening: &checks::Screening) -> Option<String> {
    if let Some(obstacle) = sap.obstacle_to_writing() {
        return Some(format!("No test was run, since {obstacle}."));
    }
    let effect = screening.reached_effect.as_ref().filter(|_| !sap.system.trials_may_write)?;
    Some(format!("No test was run, since it would reach {effect}. The setting trials_may_write would allow that."))
}

fn only_checked(reason: String) -> Proof {
    let details = vec![
        "The fix passes SAP's syntax check.".into(),
        reason,
        "Once it is applied, you are asked to repeat what caused the dump.".into(),
    ];
    Proof { evidence: Evidence::Checked, details, tests: Vec::new() }
}

fn with_test(sources: &Sources, test: &str) -> Sources {
    let mut sources = sources.clone();
    let tests = format!("{}\n\n{test}", sources.get(Include::TestClasses));
    sources.set(Include::TestClasses, Source::new(tests.trim_start_matches('\n')));
    sources
}

/// Quotes each line, since whoever drafted has never seen the text that the numbers count in.
fn syntax(findings: &[Finding], text: &Sources) -> Objection {
    let describe = |finding: &Finding| {
        let place = finding.include.zip(finding.line);
        let line =
            place.and_then(|(include, line)| text.get(include).as_str().lines().nth(line.checked_sub(1)? as usize));
        line.map_or_else(|| finding.text.clone(), |line| format!("{} (at: {})", finding.text, line.trim()))
    };
    Objection::Syntax(findings.iter().filter(|finding| finding.is_error).take(10).map(describe).collect())
}
