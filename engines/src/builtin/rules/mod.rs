//! Drafts by kind of error, without a model.
//!
//! A guard makes almost any dump go away, and often that only hides a logic error. So each rule looks for signs of
//! one first, and with any [`Doubt`] the verdict is `unsure`.

mod division;
mod doubts;
mod field_symbol;
mod guard;
mod lookup;
mod missing_line;
mod missing_row;
mod reproduction;
mod site;
mod types;
mod value_help;

use abap::{ObjectKind, Outline, Sources, Stop};

use self::guard::Guard;
use self::reproduction::Expectation;
use self::site::Site;
use crate::{Conclusion, Draft, Interrupted, Objection, Suspect, Verdict, Workbench, explain};

/// Why the rules keep their hands off, as a clause.
#[derive(Debug)]
struct Doubt(String);

/// The rule for one kind of error, and which statements can raise that error.
struct Rule {
    fits: fn(&abap::Statement) -> bool,
    guard: fn(&Site) -> Result<Guard, Doubt>,
}

pub(super) async fn draft(workbench: &dyn Workbench, objections: &[Objection]) -> Result<Conclusion, Interrupted> {
    let briefing = workbench.briefing();
    let stop_class = briefing.dump.stop_class().map(|(class, _)| abap::Object::class(class));
    let mut outcome =
        Err(Doubt("it stopped outside the allowed packages, and no rule covers a fault in a caller".into()));
    for suspect in &briefing.suspects {
        let stopped_here = Some(&suspect.object) == stop_class.as_ref();
        if !stopped_here && suspect.object.kind != ObjectKind::CdsView {
            continue;
        }
        let Some(sources) = workbench.read_source(&suspect.object).await? else { continue };
        outcome = match Expectation::after(objections) {
            Ok(expectation) if stopped_here => in_class(workbench, suspect, &sources, expectation).await?,
            Ok(_) => value_help::repair(&briefing.dump, suspect, &sources),
            Err(doubt) => Err(doubt),
        };
        if stopped_here || outcome.is_ok() {
            break;
        }
    }
    Ok(outcome.unwrap_or_else(|Doubt(doubt)| Conclusion {
        cause: format!("{} No fix is proposed: {doubt}.", explain(&briefing.dump)),
        verdict: Verdict::Unsure,
    }))
}

async fn in_class(
    workbench: &dyn Workbench,
    suspect: &Suspect,
    sources: &Sources,
    expectation: Expectation,
) -> Result<Result<Conclusion, Doubt>, Interrupted> {
    let dump = &workbench.briefing().dump;
    let outline = Outline::of(sources);
    let rule = dump.runtime_error.as_deref().and_then(rule_for);
    let fits = rule.as_ref().map_or(missing_row::fits as fn(&_) -> _, |rule| rule.fits);
    let stop = Stop::find(dump, sources, &outline);
    let changed = suspect.changed_since_dump;

    let Some((stop, at)) = stop.and_then(|stop| failing_statement(&stop, fits, changed).map(|at| (stop, at))) else {
        let gone = Stop::find(dump, sources, &outline).is_none_or(|stop| match rule {
            Some(_) => stop.statement.is_none() || !stop.method.body.iter().any(fits),
            None => stop.statement.is_none(),
        });
        return Ok(if changed && gone {
            let cause = format!("{} changed after the dump, and the statement that failed is gone.", suspect.object);
            Ok(Conclusion { cause, verdict: Verdict::AlreadyChanged })
        } else if rule.is_some() {
            Err(Doubt("the source shows no single statement at that place that can raise this error".into()))
        } else {
            Err(Doubt("no rule covers this kind of error".into()))
        });
    };
    let site = Site::new(dump, &suspect.object, sources, &outline, stop.method, at);
    let Some(rule) = rule else { return Ok(missing_row::diagnose(&site)) };
    let (guard, edit) = match (rule.guard)(&site).and_then(|guard| guard.edit(&site).map(|edit| (guard, edit))) {
        Ok(drafted) => drafted,
        Err(doubt) => return Ok(Err(doubt)),
    };
    Ok(reproduction::write(workbench, &site, &expectation).await?.map(|test| {
        let behaviour_change = format!("{} {}", guard.behaviour_change(&site), test.outcome);
        let draft =
            Draft { target: suspect.object.clone(), base: sources.hash(), edits: vec![edit], test: Some(test.source) };
        Conclusion { cause: guard.cause, verdict: Verdict::CodeFix { draft, behaviour_change } }
    }))
}

fn rule_for(runtime_error: &str) -> Option<Rule> {
    match runtime_error {
        "GETWA_NOT_ASSIGNED" => Some(Rule { fits: field_symbol::fits, guard: field_symbol::guard }),
        "ITAB_LINE_NOT_FOUND" => Some(Rule { fits: missing_line::fits, guard: missing_line::guard }),
        error if error.ends_with("_ZERODIVIDE") => Some(Rule { fits: division::fits, guard: division::guard }),
        _ => None,
    }
}

/// After a change the dump's line can point anywhere, since even its source extract shows the new code. Then the
/// method's only statement that can raise the error is taken; the trial shows whether it does.
fn failing_statement(stop: &Stop, fits: fn(&abap::Statement) -> bool, changed: bool) -> Option<usize> {
    let body = &stop.method.body;
    let at = stop.statement?;
    let fitting: Vec<usize> = (0..body.len()).filter(|&at| fits(&body[at])).collect();
    match fitting[..] {
        _ if fitting.contains(&at) => Some(at),
        [only] if changed => Some(only),
        _ => None,
    }
}
