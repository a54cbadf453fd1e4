//! Drafts by kind of error, without a model.
//!
//! A guard makes almost any dump go away, and often that only hides a logic error. So each rule looks for signs of
//! one first, and with any [`Doubt`] the verdict is `unsure`.

mod division;
mod doubts;
mod effect;
mod failed_lookup;
mod field_symbol;
mod flow;
mod guard;
mod intent;
mod lookup;
mod missing_line;
mod missing_row;
mod reproduction;
mod site;
mod types;
mod value_help;
mod values;

use std::collections::BTreeMap;

use abap::dump::Dump;
use abap::{Object, ObjectKind, ObjectName, Outline, Sources, Statement, Stop};

use self::guard::Guard;
use self::reproduction::Expectation;
use self::site::{Site, Target};
use self::types::{Neighbour, Types};
use crate::{Briefing, Conclusion, Draft, Interrupted, Objection, Suspect, Verdict, Workbench, explain};

/// Why the rules keep their hands off, as a clause.
#[derive(Debug)]
struct Doubt(String);

/// The rule for one kind of error.
struct Rule {
    /// Whether a statement can raise that error.
    fits: fn(&Statement) -> bool,
    answer: Answer,
}

enum Answer {
    Guard(fn(&Site) -> Result<Guard, Doubt>),
    MissingRow,
}

/// How many other classes and interfaces are read for their types.
const MOST_NEIGHBOURS: usize = 12;

pub(super) async fn draft(workbench: &dyn Workbench, objections: &[Objection]) -> Result<Conclusion, Interrupted> {
    let outcome = match Expectation::after(objections) {
        Ok(expectation) => among_suspects(workbench, &expectation).await?,
        Err(doubt) => Err(doubt),
    };
    Ok(outcome.unwrap_or_else(|Doubt(doubt)| Conclusion {
        cause: format!("{} No fix is proposed: {doubt}.", explain(&workbench.briefing().dump)),
        verdict: Verdict::Unsure,
        reproduction: None,
    }))
}

/// The class in which it stopped if that is allowed, or else the first view with a fault that a rule knows.
async fn among_suspects(
    workbench: &dyn Workbench,
    expectation: &Expectation,
) -> Result<Result<Conclusion, Doubt>, Interrupted> {
    let Briefing { dump, suspects, .. } = workbench.briefing();
    let stop_class = dump.stop_class().map(|(class, _)| Object::class(class));
    if let Some(suspect) = suspects.iter().find(|suspect| Some(&suspect.object) == stop_class.as_ref()) {
        return match workbench.read_source(&suspect.object).await? {
            Some(sources) => with_neighbours(workbench, suspect, &sources, expectation).await,
            None => Ok(Err(Doubt(format!("{} no longer exists", suspect.object)))),
        };
    }
    let mut outcomes = Vec::new();
    for suspect in suspects.iter().filter(|suspect| suspect.object.kind == ObjectKind::CdsView) {
        let Some(sources) = workbench.read_source(&suspect.object).await? else { continue };
        match value_help::repair(dump, suspect, &sources) {
            fix @ Ok(Conclusion { verdict: Verdict::CodeFix { .. }, .. }) => return Ok(fix),
            other => outcomes.push(other),
        }
    }
    let no_rule = "it stopped in no class of the allowed packages, and no rule covers a fault in a caller";
    Ok(outcomes.into_iter().next().unwrap_or_else(|| Err(Doubt(no_rule.into()))))
}

/// The rules do no I/O. When they miss a definition, it is read and they start again.
async fn with_neighbours(
    workbench: &dyn Workbench,
    suspect: &Suspect,
    sources: &Sources,
    expectation: &Expectation,
) -> Result<Result<Conclusion, Doubt>, Interrupted> {
    let outline = Outline::of(sources);
    let mut neighbours = BTreeMap::new();
    while neighbours.len() <= MOST_NEIGHBOURS {
        let name = {
            let types = Types::new(sources, &outline, &neighbours);
            let target = Target { suspect, sources, outline: &outline, types: &types };
            let outcome = in_class(workbench.briefing(), &target, expectation);
            let Some(name) = types.unread() else { return Ok(outcome) };
            name
        };
        let sources = class_or_interface(workbench, &name).await?.unwrap_or_default();
        neighbours.insert(name, Neighbour { outline: Outline::of(&sources), sources });
    }
    Ok(Err(Doubt("the types of the call's arguments are spread over too many objects".into())))
}

async fn class_or_interface(workbench: &dyn Workbench, name: &str) -> Result<Option<Sources>, Interrupted> {
    let Ok(name) = ObjectName::new(name) else { return Ok(None) };
    match workbench.read_source(&Object { kind: ObjectKind::Interface, name: name.clone() }).await? {
        None => workbench.read_source(&Object::class(name)).await,
        found => Ok(found),
    }
}

fn in_class(briefing: &Briefing, target: &Target, expectation: &Expectation) -> Result<Conclusion, Doubt> {
    let (dump, suspect) = (&briefing.dump, target.suspect);
    if dump.procedure.is_none() || dump.line.is_none() {
        return Err(Doubt("the dump does not show in which method and line it stopped".into()));
    }
    let (stop, rule) = (Stop::find(dump, target.sources, target.outline), rule_for(dump));
    if suspect.changed_since_dump && is_gone(dump, stop.as_ref(), rule.as_ref()) {
        let cause = format!("{} changed after the dump, and the statement that failed is gone.", suspect.object);
        return Ok(Conclusion { cause, verdict: Verdict::AlreadyChanged, reproduction: None });
    }
    let rule = rule.ok_or_else(|| Doubt("no rule covers this kind of error".into()))?;
    let found = stop.and_then(|stop| Some((stop.method, failing_statement(&stop, &rule, suspect.changed_since_dump)?)));
    let (method, at) = found
        .ok_or_else(|| Doubt("the source shows no single statement at that place that can raise this error".into()))?;

    let site = Site::new(dump, target, method, at);
    let guard = match rule.answer {
        Answer::Guard(guard) => guard(&site)?,
        Answer::MissingRow => return missing_row::diagnose(&site),
    };
    let (edit, change) = guard.repair(&site)?;
    let test = reproduction::write(&briefing.test_class, &site, &guard, expectation)?;
    let (target, base) = (suspect.object.clone(), target.sources.hash());
    let draft = Draft { target, base, edits: vec![edit], test: Some(test.source) };
    let behaviour_change = format!("{change} {}", test.outcome);
    Ok(Conclusion { cause: guard.cause, verdict: Verdict::CodeFix { draft, behaviour_change }, reproduction: None })
}

fn rule_for(dump: &Dump) -> Option<Rule> {
    let guarding = |fits, guard| Some(Rule { fits, answer: Answer::Guard(guard) });
    match dump.runtime_error.as_deref()? {
        "GETWA_NOT_ASSIGNED" => guarding(field_symbol::fits, field_symbol::guard),
        "ITAB_LINE_NOT_FOUND" => guarding(missing_line::fits, missing_line::guard),
        error if error.ends_with("_ZERODIVIDE") => guarding(division::fits, division::guard),
        _ => dump.is_deliberate().then_some(Rule { fits: missing_row::fits, answer: Answer::MissingRow }),
    }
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
