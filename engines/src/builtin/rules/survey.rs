//! Goes up the call stack from the stop, and gathers what the rules make of each allowed object on it.

use std::collections::BTreeMap;

use abap::dump::{Dump, Frame};
use abap::{Object, ObjectKind, ObjectName, Outline, SourceHash, Sources};

use super::Doubt;
use super::kinds::{self, Finding};
use super::repair::Repair;
use super::reproduction::{self, Calls};
use super::revert::LastChange;
use super::site::Target;
use super::types::{Neighbour, Types};
use crate::{Conclusion, Interrupted, Reproduction, Suspect, Verdict, Workbench};

pub(super) struct Survey {
    /// A verdict that needs no fix.
    pub settled: Option<Conclusion>,
    /// In the order in which they are tried.
    pub candidates: Vec<Candidate>,
    /// Why there is none.
    pub doubt: Doubt,
    pub reproduction: Option<Reproduction>,
    /// Whether it stopped in an allowed object.
    pub has_seen_stop: bool,
}

pub(super) struct Candidate {
    pub target: Object,
    pub base: SourceHash,
    pub repair: Repair,
    pub calls: Calls,
}

/// What the rules make of one frame.
struct Examination {
    finding: Result<Finding, Doubt>,
    calls: Result<Calls, Doubt>,
}

/// How many other classes and interfaces are read for their types.
const MOST_NEIGHBOURS: usize = 12;
/// A fault further from the stop than this is beyond the rules.
const MOST_FRAMES: usize = 4;

impl Survey {
    /// A fix that the comments back is tried before the history is read. `is_retry` says that it has been.
    pub async fn take(workbench: &dyn Workbench, is_retry: bool) -> Result<Self, Interrupted> {
        let briefing = workbench.briefing();
        let mut survey = Self {
            settled: None,
            candidates: Vec::new(),
            doubt: Doubt("it stopped outside the allowed code, and no rule sees a fault in a caller".into()),
            reproduction: None,
            has_seen_stop: false,
        };
        let depths = 0..briefing.dump.stack.len().max(1);
        let views = depths.map(|depth| (depth, seen_from(&briefing.dump, depth))).filter_map(|(depth, dump)| {
            let object = dump.stop_object()?.0;
            Some((depth, briefing.suspects.iter().find(|suspect| suspect.object == object)?, dump))
        });
        let mut read: Vec<&Object> = Vec::new();
        for (depth, suspect, dump) in views.take(MOST_FRAMES) {
            let Some(sources) = workbench.read_source(&suspect.object).await? else { continue };
            let Examination { finding, calls } = examine(workbench, &dump, depth, suspect, &sources).await?;
            let is_new = !read.contains(&&suspect.object);
            read.push(&suspect.object);
            survey.has_seen_stop |= depth == 0;
            if is_new {
                survey.keep_reproduction(workbench, suspect, &calls);
            }

            let mut repairs = Vec::new();
            match finding {
                Ok(Finding::Settled(conclusion)) => return Ok(survey.settle(conclusion, &briefing.dump)),
                Ok(Finding::Repair(repair)) => repairs.push(repair),
                Err(doubt) if depth == 0 => survey.doubt = doubt,
                Err(_) => {}
            }
            // Only a trial of the old code can show that it does not dump, and only a class gets one.
            let can_be_tried = !suspect.object.is_procedural() && calls.as_ref().is_ok_and(|calls| calls[0].is_some());
            let is_backed = survey
                .candidates
                .iter()
                .map(|candidate| &candidate.repair)
                .chain(&repairs)
                .any(|repair| repair.is_documented);
            if is_new && can_be_tried && !suspect.changed_since_dump && (is_retry || !is_backed) {
                let revisions = workbench.revisions(&suspect.object).await?;
                if let Some(change) = LastChange::behind(&dump, &sources, &revisions) {
                    change.offer_among(&mut repairs, &briefing.dump, &sources);
                }
            }
            survey.add(suspect, &sources, repairs, calls);
        }
        Ok(survey)
    }

    fn add(&mut self, suspect: &Suspect, sources: &Sources, repairs: Vec<Repair>, calls: Result<Calls, Doubt>) {
        for repair in repairs {
            match calls.as_ref().map_err(Doubt::clone).and_then(|calls| reproduction::showing(&repair, calls)) {
                Ok(calls) => self.candidates.push(Candidate {
                    target: suspect.object.clone(),
                    base: sources.hash(),
                    repair,
                    calls,
                }),
                Err(Doubt(reason)) => self.doubt = Doubt(format!("no test can repeat the call, as {reason}")),
            }
        }
    }

    /// That a method raises an error when asked to is no news, so there the caller's test is the one to keep.
    fn keep_reproduction(&mut self, workbench: &dyn Workbench, suspect: &Suspect, calls: &Result<Calls, Doubt>) {
        let briefing = workbench.briefing();
        let Some(call) = calls.as_ref().ok().and_then(|calls| calls[0].as_ref()) else { return };
        if self.reproduction.is_none() || (kinds::is_raised(&briefing.dump) && call.is_faithful()) {
            let test = reproduction::without_fix(briefing, call);
            let reproduction = test.map(|test| Reproduction { target: suspect.object.clone(), test });
            self.reproduction = reproduction.or(self.reproduction.take());
        }
    }

    /// Where a row is missing and the program did not see that coming, a developer may still want the test.
    fn settle(mut self, mut conclusion: Conclusion, dump: &Dump) -> Self {
        if matches!(conclusion.verdict, Verdict::DataFix(_)) && !kinds::is_raised(dump) {
            conclusion.reproduction = self.reproduction.take();
        }
        Self { settled: Some(conclusion), ..self }
    }
}

/// The dump as if it had stopped in the frame at this depth.
fn seen_from(dump: &Dump, depth: usize) -> Dump {
    let Some(Frame { number, program, include, line, procedure, .. }) = dump.stack.get(depth).filter(|_| depth > 0)
    else {
        return dump.clone();
    };
    Dump {
        runtime_error: dump.runtime_error.clone(),
        program: program.clone(),
        include: include.clone(),
        line: *line,
        procedure: procedure.clone(),
        stack_depth: Some(*number),
        stack: dump.stack[depth..].to_vec(),
        ..Dump::default()
    }
}

/// The rules do no I/O. When they miss a definition, it is read and they start again.
async fn examine(
    workbench: &dyn Workbench,
    dump: &Dump,
    depth: usize,
    suspect: &Suspect,
    sources: &Sources,
) -> Result<Examination, Interrupted> {
    let outline = Outline::of(sources);
    let mut neighbours = BTreeMap::new();
    loop {
        let name = {
            let types = Types::new(sources, &outline, &neighbours);
            let target = Target { suspect, sources, outline: &outline, types: &types };
            let finding = match depth {
                0 => kinds::at_stop(dump, &target),
                _ => kinds::in_caller(&workbench.briefing().dump, depth, dump, &target),
            };
            let examination = Examination { finding, calls: reproduction::calls(dump, &target) };
            match types.unread() {
                Some(name) if neighbours.len() < MOST_NEIGHBOURS => name,
                _ => return Ok(examination),
            }
        };
        let sources = class_or_interface(workbench, &name).await?.unwrap_or_default();
        neighbours.insert(name, Neighbour { outline: Outline::of(&sources), sources });
    }
}

async fn class_or_interface(workbench: &dyn Workbench, name: &str) -> Result<Option<Sources>, Interrupted> {
    let Ok(name) = ObjectName::new(name) else { return Ok(None) };
    match workbench.read_source(&Object { kind: ObjectKind::Interface, name: name.clone() }).await? {
        None => workbench.read_source(&Object::class(name)).await,
        found => Ok(found),
    }
}
