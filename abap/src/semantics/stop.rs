//! Finds the places of a dump's call stack in today's source.

use std::collections::HashMap;

use super::index::last_name;
use super::trace::can_fail_like;
use super::{Place, Procedure, ProcedureKind, Program};
use crate::dump::{Dump, Frame, SourceLine};
use crate::syntax::Callee;
use crate::{Include, Object, ObjectName};

/// Where a frame of a call stack stands.
#[derive(Debug, Clone, Copy)]
pub struct Stop<'p> {
    pub procedure: Procedure<'p>,
    /// `None` if the line that the dump shows is no longer there.
    pub place: Option<Place<'p>>,
    /// Whether the dump's source extract shows other code than the procedure holds now.
    pub differs: bool,
}

/// A position as SAP states it.
struct Stated<'a> {
    object: Object,
    include: Include,
    class: Option<&'a str>,
    procedure: Option<&'a str>,
    line: u32,
    extract: &'a [SourceLine],
}

impl Program {
    /// Where the dump stopped. `None` if the program lacks that procedure.
    pub fn stop(&self, dump: &Dump) -> Option<Stop<'_>> {
        let (object, include) = dump.stop_object()?;
        let class = dump.stack.first().and_then(|frame| frame.class.as_deref());
        self.find(Stated {
            object,
            include,
            class,
            procedure: dump.procedure.as_deref(),
            line: dump.line?,
            extract: &dump.source,
        })
    }

    /// The procedure of a dump that names only its include and line, as a trace does.
    ///
    /// The include of a global class's method has a number that no source shows. So that method must be the only one
    /// whose statement in that line can fail in the dump's way.
    pub fn procedure_at(&self, dump: &Dump) -> Option<Procedure<'_>> {
        let (object, include) = dump.stop_object()?;
        let (line, places) = (dump.line?, self.places_in(&object, include));
        let is_global_method = !object.is_procedural() && include == Include::Main;
        let is_in_line = |place: &&Place| {
            let above = place.procedure().filter(|_| is_global_method).map_or(0, |method| method.lines().start() - 1);
            place.position().is_some() && place.lines.contains(&above.saturating_add(line))
        };
        let fitting =
            places.iter().filter(is_in_line).filter(|place| !is_global_method || can_fail_like(**place, dump));
        let mut procedures = Vec::from_iter(fitting.filter_map(|place| place.procedure()));
        procedures.dedup();
        procedures.pop().filter(|_| procedures.is_empty())
    }

    /// Where a frame stands, going by its line alone. [`Program::stack`] is surer.
    pub fn frame(&self, frame: &Frame) -> Option<Stop<'_>> {
        let (class, procedure) = (frame.class.as_deref(), frame.procedure.as_deref());
        let (object, include) = Object::of_code(frame.program.as_deref(), frame.include.as_deref()?, procedure)?;
        self.find(Stated { object, include, class, procedure, line: frame.line?, extract: &[] })
    }

    /// Where each frame of the dump stands, innermost first. A caller's place is the nearest that makes the call.
    pub fn stack<'d>(&self, dump: &'d Dump) -> Vec<Option<Stop<'_>>> {
        let locate = |(depth, frame): (usize, &Frame)| {
            let Some(inner) = depth.checked_sub(1).map(|inner| &dump.stack[inner]) else {
                let is_top = dump.stack_depth.is_none_or(|depth| depth == frame.number);
                return self.stop(dump).filter(|_| is_top).or_else(|| self.frame(frame));
            };
            let stop = self.frame(frame)?;
            let calls = |place: &Place| inner.procedure.as_deref().is_some_and(|name| calls_by_name(*place, name));
            if stop.place.as_ref().is_some_and(calls) {
                return Some(stop);
            }
            let near = stop.place.map_or(*stop.procedure.lines().end(), Place::line);
            let call = stop.procedure.body().into_iter().filter(calls).min_by_key(|place| place.line().abs_diff(near));
            Some(Stop { place: call.or(stop.place), ..stop })
        };
        // A recursion repeats its frames thousands of times.
        let mut known = HashMap::new();
        let once = |(depth, frame): (usize, &'d Frame)| {
            let inner = depth.checked_sub(1).map(|inner| &dump.stack[inner].procedure);
            *known.entry((&frame.program, &frame.include, frame.line, inner)).or_insert_with(|| locate((depth, frame)))
        };
        dump.stack.iter().enumerate().map(once).collect()
    }

    fn find(&self, mut stated: Stated) -> Option<Stop<'_>> {
        // A checkout does not always say whether a program is an include.
        let is_same =
            |own: &&Object| own.name == stated.object.name && own.is_procedural() == stated.object.is_procedural();
        if !self.objects.contains_key(&stated.object) {
            stated.object = self.objects().find(is_same)?.clone();
        }
        let Stated { object, include, line: dumped_line, extract, .. } = &stated;
        let is_global_method = !object.is_procedural() && *include == Include::Main;
        let places = self.places_in(object, *include);
        let (procedure, own) = procedure_of(&stated, &places, is_global_method)?;
        let (first, last) = (own.first()?.line(), *own.last()?.lines.end());

        // SAP keeps each method of a global class in an include of its own, and counts lines from its start.
        let estimate =
            if is_global_method { first.saturating_add(dumped_line.saturating_sub(1)) } else { *dumped_line };
        let lines: Vec<&str> = self.sources(object)?.get(*include).as_str().lines().collect();
        let text_of = |line: u32| lines.get((line as usize).checked_sub(1)?).map(|text| squeezed(text));
        // The estimate is off when comments precede `METHOD` or the code has moved, so the extract has the last word.
        let line = match extract.iter().find(|line| line.stop) {
            None => Some(estimate),
            Some(shown) => {
                let shown = Some(squeezed(&shown.text));
                (first..=last).filter(|&line| text_of(line) == shown).min_by_key(|line| line.abs_diff(estimate))
            }
        };
        let mut body = own.iter().copied().filter(|place| place.position().is_some());
        // ADT writes a function module's signature as ABAP, and a dump shows it as comments.
        let start = if procedure.kind() == ProcedureKind::Function {
            body.clone().next().map_or(last, Place::line)
        } else {
            first
        };
        let differs = line.is_none_or(|line| {
            extract.iter().any(|shown| {
                let own = line.saturating_add(shown.number).saturating_sub(*dumped_line);
                (start..=last).contains(&own) && text_of(own) != Some(squeezed(&shown.text))
            })
        });
        // The line of a chain's head belongs to its first link.
        let holds = |place: &Place, line| (place.tokens()[0].line..=*place.lines.end()).contains(&line);
        Some(Stop { procedure, place: line.and_then(|line| body.find(|place| holds(place, line))), differs })
    }
}

/// The procedure with its statements in this text.
fn procedure_of<'a, 'p>(
    stated: &Stated,
    places: &'a [Place<'p>],
    is_global_method: bool,
) -> Option<(Procedure<'p>, &'a [Place<'p>])> {
    let all = places.chunk_by(|a, b| a.procedure() == b.procedure()).filter_map(|own| Some((own[0].procedure()?, own)));
    let holds_line = |own: &[Place]| (own[0].line()..=*own[own.len() - 1].lines.end()).contains(&stated.line);
    let is_named = |procedure: Procedure| {
        let is_alias = || {
            procedure
                .class()
                .zip(stated.procedure)
                .is_some_and(|(class, name)| class.first_name(name) == class.first_name(procedure.name()))
        };
        let local = stated.class.filter(|name| !is_global_method && ObjectName::new(name).is_ok());
        (Some(procedure.name()) == stated.procedure || is_alias())
            && local.zip(procedure.class()).is_none_or(|(name, class)| name == class.name())
    };
    let named = all.clone().filter(|(procedure, _)| is_named(*procedure)).min_by_key(|(_, own)| !holds_line(own));
    // SAP has names of its own for the events of a selection screen, and an include may lie inside a procedure.
    named.or_else(|| all.clone().find(|(procedure, own)| procedure.kind() == ProcedureKind::Event && holds_line(own)))
}

fn calls_by_name(place: Place, name: &str) -> bool {
    let name = last_name(name);
    place.invocations().iter().any(|invocation| {
        let is_named = invocation.call.is_some_and(|call| match &call.callee {
            Callee::Own(own) | Callee::Method(_, own) | Callee::Static(_, own) | Callee::Function(own) => {
                last_name(own) == name
            }
            Callee::Form { name: own, .. } => own == name,
            Callee::New(_) => name == "CONSTRUCTOR",
            Callee::Event(_) | Callee::Dynamic(_) => true,
        });
        is_named || invocation.procedures().any(|target| last_name(target.name()) == name)
    })
}

/// ADT's dump text loses blanks here and there.
fn squeezed(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).collect()
}
