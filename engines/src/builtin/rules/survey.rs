//! Goes up the call stack from the stop, and gathers what the rules make of each allowed object on it.

use abap::Object;
use abap::dump::Dump;
use abap::semantics::{Place, Program, Stop};
use abap::syntax::Kind;

use super::catalog::{RULES, Rule, listing};
use super::failure::Failure;
use super::note::ReadNote;
use super::repair::{Basis, Doubt, Intended, Repair, Repairs};
use super::site::FaultSite;
use crate::{Briefing, Conclusion, ExpectedFrom, Revision, Suspect, Verdict};

pub(super) struct Survey {
    /// In the order of the catalog.
    pub repairs: Vec<Repair>,
    /// A verdict that needs no fix.
    pub settled: Option<Conclusion>,
    /// What to say if there is neither.
    pub doubt: Doubt,
    /// Whether it stopped in an allowed object.
    pub has_seen_stop: bool,
    /// Whether a statement of the program raised the error, and not the runtime.
    pub is_raised: bool,
    /// The allowed objects near the stop that are as they were when it dumped.
    unchanged: Vec<Object>,
}

/// A fault further from the stop than this is beyond the rules.
const MOST_FRAMES: usize = 4;

impl Survey {
    pub fn take(briefing: &Briefing, program: &Program, note: Option<&ReadNote>) -> Self {
        let dump: &Dump = &briefing.dump;
        let failure = Failure::of(dump);
        let stopped_in = briefing.suspects.iter().find(|suspect| dump.stopped_in(&suspect.object));
        let mut survey = Self {
            repairs: Vec::new(),
            settled: None,
            doubt: Doubt("it stopped outside the allowed code, and no rule sees a fault in a caller".into()),
            has_seen_stop: stopped_in.is_some(),
            is_raised: failure.is_some_and(Failure::is_raised),
            unchanged: Vec::new(),
        };
        let callers = callers(briefing, program, note);
        if let Some(suspect) = stopped_in {
            match stop(dump, program, suspect, note) {
                Ok(Some(site)) => survey.at_stop(&site, callers.first()),
                Ok(None) => return survey.already_changed(suspect),
                Err(doubt) => survey.doubt = doubt,
            }
        }
        for site in &callers {
            for rule in RULES {
                if let Rule::Caller(failures, check) = rule
                    && applies(failures, failure)
                {
                    survey.add(check(site));
                }
            }
        }
        let near = stopped_in.filter(|suspect| !suspect.changed_since_dump).map(|suspect| &suspect.object);
        for object in near.into_iter().chain(callers.iter().map(|site| site.place.object())) {
            if !survey.unchanged.contains(object) {
                survey.unchanged.push(object.clone());
            }
        }
        survey
    }

    /// Those whose earlier versions are worth reading.
    pub fn objects_with_history(&self, note: Option<&ReadNote>) -> Vec<Object> {
        let is_documented =
            self.repairs.iter().any(|repair| matches!(repair.source(), Some(ExpectedFrom::Documentation(_))));
        let is_foreseen = self.settled.is_some() && self.is_raised;
        if is_documented || is_foreseen || note.is_some_and(|note| note.says.is_some()) {
            Vec::new()
        } else {
            self.unchanged.clone()
        }
    }

    pub fn add_history(&mut self, briefing: &Briefing, program: &Program, object: &Object, revisions: &[Revision]) {
        let stops = program.stop(&briefing.dump).into_iter().chain(program.stack(&briefing.dump).into_iter().flatten());
        let Some(place) = stops.filter_map(|stop| stop.place).find(|place| place.object() == object) else { return };
        let Some(site) = FaultSite::at(&briefing.dump, program, place, None) else { return };
        let site = FaultSite { revisions, ..site };
        for rule in RULES {
            if let Rule::History(check) = rule {
                self.add(check(&site));
            }
        }
    }

    fn at_stop(&mut self, site: &FaultSite, caller: Option<&FaultSite>) {
        self.doubt = Doubt(match site.failure {
            None => "no rule covers this kind of error".into(),
            Some(_) => "no rule sees what is wrong with the statement".into(),
        });
        for rule in RULES {
            match rule {
                Rule::Stop(failures, check) if applies(failures, site.failure) => {
                    self.add(
                        check(site).map(|repairs| repairs.into_iter().map(|own| with_caller(own, caller)).collect()),
                    );
                }
                Rule::Data(check) => match check(site) {
                    Ok(conclusion) => self.settled = self.settled.take().or(conclusion),
                    Err(doubt) => self.doubt = doubt,
                },
                _ => {}
            }
        }
    }

    fn add(&mut self, found: Repairs) {
        match found {
            Ok(repairs) => {
                let is_new = |repair: &Repair| self.repairs.iter().all(|known| known.objects != repair.objects);
                let new: Vec<Repair> = repairs.into_iter().filter(is_new).collect();
                self.repairs.extend(new);
            }
            Err(doubt) => self.doubt = doubt,
        }
    }

    fn already_changed(self, suspect: &Suspect) -> Self {
        let cause = format!("{} changed after the dump, and the statement that failed is gone.", suspect.object);
        Self { settled: Some(Conclusion { cause, verdict: Verdict::AlreadyChanged, reproduction: None }), ..self }
    }
}

fn applies(failures: &[Failure], failure: Option<Failure>) -> bool {
    failures.is_empty() || failure.is_some_and(|failure| failures.contains(&failure))
}

/// The statement that failed. `None` if a change has taken it away.
fn stop<'a>(
    dump: &'a Dump,
    program: &'a Program,
    suspect: &Suspect,
    note: Option<&'a ReadNote>,
) -> Result<Option<FaultSite<'a>>, Doubt> {
    if dump.line.is_none() || (dump.procedure.is_none() && !suspect.object.is_procedural()) {
        return Err(Doubt("the dump does not show in which method and line it stopped".into()));
    }
    let (stop, failure, changed) = (program.stop(dump), Failure::of(dump), suspect.changed_since_dump);
    let can_fail =
        |place: &Place| failure.is_none_or(|failure| place.parts().iter().any(|part| failure.can_arise_in(part)));
    // A line that merely holds no statement now proves nothing: the code may have moved.
    let is_gone = |stop: &Stop| {
        (stop.place.is_none() && stop.differs && dump.source.iter().any(|line| line.stop))
            || !stop.procedure.body().iter().any(can_fail)
    };
    if changed && stop.as_ref().is_none_or(is_gone) {
        return Ok(None);
    }
    let no_place = || Doubt("the source shows no single statement at that place that can raise this error".into());
    let stop = stop.ok_or_else(no_place)?;
    let fitting: Vec<Place> = stop.procedure.body().into_iter().filter(can_fail).collect();
    // A line can hold several statements, and the dump does not say which of them failed.
    let shares_line = |own: &&Place| {
        stop.place.is_some_and(|first| own.index() >= first.index() && own.lines.start() <= first.lines.end())
    };
    // After a change the dump's line can point anywhere, since even its source extract shows the new code.
    let place = match (&fitting.iter().filter(shares_line).collect::<Vec<_>>()[..], &fitting[..]) {
        ([only], _) => **only,
        (_, [only]) if changed => *only,
        _ => return Err(no_place()),
    };
    if place.kind == Kind::Macro {
        return Err(Doubt(format!(
            "it fails inside the macro of \"{}\", and a change to that reaches all its uses",
            place.text()
        )));
    }
    let frame = dump.stack.first().filter(|frame| dump.stack_depth.is_none_or(|depth| depth == frame.number));
    FaultSite::at(dump, program, place, note)
        .map(|site| Some(FaultSite { frame, changed_since_dump: changed, ..site }))
        .ok_or_else(no_place)
}

/// The calls on the way to the stop that lie in allowed objects and are as they were, nearest first.
pub(super) fn callers<'a>(
    briefing: &'a Briefing,
    program: &'a Program,
    note: Option<&'a ReadNote>,
) -> Vec<FaultSite<'a>> {
    let dump: &Dump = &briefing.dump;
    let stack = program.stack(dump);
    let site = |depth: usize| {
        let place = stack[depth]?.place.filter(|place| place.kind != Kind::Macro)?;
        briefing.suspects.iter().find(|suspect| suspect.object == *place.object() && !suspect.changed_since_dump)?;
        let site = FaultSite::at(dump, program, place, note)?;
        Some(FaultSite { frame: dump.stack.get(depth), stop: stack[depth - 1].and_then(|inner| inner.place), ..site })
    };
    (1..stack.len()).filter_map(site).take(MOST_FRAMES).collect()
}

/// A classic exception that the caller does not list is only another dump, so such a fix takes in the caller.
fn with_caller(mut repair: Repair, caller: Option<&FaultSite>) -> Repair {
    let Intended::Raises(exception) = &repair.intended else { return repair };
    let calls_it = |site: &&FaultSite| {
        site.stop.and_then(Place::procedure).is_some_and(|callee| callee.name() == repair.procedure)
    };
    let Some(caller) = caller.filter(calls_it).filter(|_| !exception.contains("CX_")) else { return repair };
    match listing(caller, exception) {
        Ok(None) => {}
        Ok(Some(Repair { change, objects, basis, .. })) => {
            repair.change = format!("{} {change}", repair.change);
            if !matches!(basis, Basis::Source(_)) && repair.source().is_some() {
                repair.basis = basis;
            }
            repair.add(objects);
        }
        Err(Doubt(doubt)) => {
            repair.basis =
                Basis::Open(format!("How should {} learn of {exception}? The rules found that {doubt}.", caller.name()))
        }
    }
    repair
}
