//! One rule for each kind of runtime error, and the search for the statement that it is about.

mod bounds;
mod caller;
mod cast;
mod conversion;
mod division;
mod duplicate;
mod field_symbol;
mod missing_line;
mod missing_row;
mod overflow;
mod reference;
mod substring;
mod wrong_variable;

use abap::dump::Dump;
use abap::{Statement, Stop};

use super::Doubt;
use super::repair::Repair;
use super::site::{Site, Target};
use crate::{Conclusion, Verdict};

pub(super) enum Finding {
    Repair(Repair),
    /// No fix is needed.
    Settled(Conclusion),
}

type Repairer = fn(&Site) -> Result<Repair, Doubt>;

struct Rule {
    /// Whether a statement can raise that error.
    fits: fn(&Statement) -> bool,
    /// `None` for an error that the program raises itself. That statement stays as it is.
    repair: Option<Repairer>,
}

/// What the rules make of the statement at which it stopped.
pub(super) fn at_stop(dump: &Dump, target: &Target) -> Result<Finding, Doubt> {
    let suspect = target.suspect;
    if dump.line.is_none() || (dump.procedure.is_none() && !suspect.object.is_procedural()) {
        return Err(Doubt("the dump does not show in which method and line it stopped".into()));
    }
    let (stop, rule) = (Stop::find(dump, target.sources, target.outline), rule_for(dump));
    if suspect.changed_since_dump && is_gone(dump, stop.as_ref(), rule.as_ref()) {
        let cause = format!("{} changed after the dump, and the statement that failed is gone.", suspect.object);
        return Ok(Finding::Settled(Conclusion { cause, verdict: Verdict::AlreadyChanged, reproduction: None }));
    }
    let rule = rule.ok_or_else(|| Doubt("no rule covers this kind of error".into()))?;
    let found = stop.and_then(|stop| Some((stop.method, failing_statement(&stop, &rule, suspect.changed_since_dump)?)));
    let (method, at) = found
        .ok_or_else(|| Doubt("the source shows no single statement at that place that can raise this error".into()))?;

    let site = Site::new(dump, target, method, at);
    let Some(repair) = rule.repair else { return missing_row::foreseen(&site).map(Finding::Settled) };
    if let Some(repair) = wrong_variable::repair(&site) {
        return Ok(Finding::Repair(repair));
    }
    repair(&site)
        .map(Finding::Repair)
        .or_else(|doubt| missing_row::unforeseen(&site).map(Finding::Settled).ok_or(doubt))
}

/// What they make of a call on the way there. `seen` is the dump as if it had stopped at that call.
pub(super) fn in_caller(dump: &Dump, depth: usize, seen: &Dump, target: &Target) -> Result<Finding, Doubt> {
    let stop = Stop::find(seen, target.sources, target.outline).filter(|_| !target.suspect.changed_since_dump);
    let site = stop.and_then(|stop| Some(Site::new(seen, target, stop.method, stop.statement?)));
    let repair = site.filter(|_| depth == 1).and_then(|site| caller::repair(dump, &site));
    repair.map(Finding::Repair).ok_or_else(|| Doubt("no rule sees a fault in the caller".into()))
}

/// Whether a statement of the program raised the error, and not the runtime.
pub(super) fn is_raised(dump: &Dump) -> bool {
    dump.is_deliberate() || matches!(dump.runtime_error.as_deref(), Some("UNCAUGHT_EXCEPTION" | "RAISE_EXCEPTION"))
}

fn rule_for(dump: &Dump) -> Option<Rule> {
    let error = dump.runtime_error.as_deref()?;
    let is_like = |parts: &[&str]| parts.iter().any(|part| error.contains(part));
    let rule = |fits, repair: Repairer| Rule { fits, repair: Some(repair) };
    Some(match error {
        "GETWA_NOT_ASSIGNED" => rule(field_symbol::fits, field_symbol::repair),
        "ITAB_LINE_NOT_FOUND" => rule(missing_line::fits, missing_line::repair),
        "CONVT_NO_NUMBER" => rule(conversion::fits, conversion::repair),
        "MOVE_CAST_ERROR" => rule(cast::fits, cast::repair),
        "ITAB_DUPLICATE_KEY" => rule(duplicate::fits, duplicate::repair),
        "ITAB_ILLEGAL_SORT_ORDER" => rule(duplicate::fits, duplicate::repair_order),
        _ if is_like(&["_ZERODIVIDE"]) => rule(division::fits, division::repair),
        _ if is_like(&["OBJREF_NOT_ASSIGNED", "DATREF_NOT_ASSIGNED"]) => rule(reference::fits, reference::repair),
        _ if is_like(&["STRING_OFFSET", "STRING_LENGTH"]) => rule(bounds::fits, bounds::repair),
        _ if is_like(&["COMPUTE_INT_"]) && is_like(&["_OVERFLOW"]) => rule(overflow::fits, overflow::repair),
        _ if is_raised(dump) => Rule { fits: missing_row::fits, repair: None },
        _ => return None,
    })
}

/// A line that merely holds no statement now proves nothing: the code may have moved.
fn is_gone(dump: &Dump, stop: Option<&Stop>, rule: Option<&Rule>) -> bool {
    let Some(stop) = stop else { return true };
    let shown_is_gone = stop.statement.is_none() && stop.differs && dump.source.iter().any(|line| line.stop);
    shown_is_gone || rule.is_some_and(|rule| !stop.method.body.iter().any(rule.fits))
}

/// After a change the dump's line can point anywhere, since even its source extract shows the new code. Then the
/// method's only statement that can raise the error is taken; the trial shows whether it does.
fn failing_statement(stop: &Stop, rule: &Rule, changed: bool) -> Option<usize> {
    let body = &stop.method.body;
    let fitting: Vec<usize> = (0..body.len()).filter(|&at| (rule.fits)(&body[at])).collect();
    // A line can hold several statements, and the dump does not say which of them failed.
    let shares_line = |at: &usize| {
        stop.statement.is_some_and(|first| *at >= first && body[*at].lines.start() <= body[first].lines.end())
    };
    let on_line: Vec<usize> = fitting.iter().copied().filter(shares_line).collect();
    match (&on_line[..], &fitting[..]) {
        ([only], _) => Some(*only),
        (_, [only]) if changed => Some(*only),
        _ => None,
    }
}
