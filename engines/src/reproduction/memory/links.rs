//! Reads from the code which spots hold the same value: arguments, results, copies and references.

use abap::Direction;
use abap::dump::Value;
use abap::semantics::{Invocation, Place, Variable, VariableKind};
use abap::syntax::{Callee, Expr, ExprKind, Kind, Slot};

use super::{Fact, Memory, Spot};
use crate::reproduction::stack::short;

impl Memory<'_> {
    pub(super) fn link_run(&mut self, index: usize) {
        let run = &self.stack.runs[index];
        if let Some((caller, invocation)) = &run.caller {
            self.link_call(index, *caller, invocation);
        }
        let passed = run.passed();
        // A copy of a variable says nothing about it once the copy has been changed.
        let written: Vec<Variable> = passed.iter().flat_map(|place| place.written_variables()).collect();
        let is_written_once = |variable| written.iter().filter(|other| **other == variable).count() == 1;
        for &place in &passed {
            let has_ended = Some(place) != run.place;
            let is_kept = place.written_variables().into_iter().all(is_written_once);
            if has_ended && (is_kept || place.kind != Kind::Assign) {
                self.link_copy(index, place);
            }
            if has_ended {
                place.invocations().iter().for_each(|invocation| self.link_answers(index, invocation));
            }
        }
    }

    fn link_call(&mut self, run: usize, caller: usize, invocation: &Invocation) {
        let (place, procedure) = (invocation.place, self.stack.runs[run].procedure);
        let has_ended = self.stack.runs[run].frame.is_none();
        for parameter in procedure.parameters() {
            let is_output = matches!(parameter.kind(), VariableKind::Parameter(Direction::Returning));
            let given = argument(invocation, parameter).filter(|_| has_ended || !is_output);
            let Some(given) = given else { continue };
            let own = self.spot(run, parameter.name());
            self.types.entry(own.clone()).or_insert_with(|| parameter.ty());
            self.link_to(own, caller, place, given);
        }
        let me = self.spot(run, "ME");
        match invocation.call.map(|call| &call.callee) {
            Some(Callee::Method(receiver, _)) if receiver.path().as_deref() != Some("SUPER") => {
                self.link_to(me, caller, place, receiver);
            }
            Some(Callee::Own(_) | Callee::Method(..)) => self.link(me, self.spot(caller, "ME")),
            Some(Callee::New(_)) if has_ended => {
                place
                    .get(Slot::Target)
                    .into_iter()
                    .for_each(|created| self.link_to(me.clone(), caller, place, created));
            }
            _ => {}
        }
    }

    /// What a method gave back is kept as a part of its object, for a double to give back again.
    fn link_answers(&mut self, run: usize, invocation: &Invocation) {
        let object = match invocation.call.map(|call| &call.callee) {
            Some(Callee::Method(receiver, _)) => self.spot_of(run, invocation.place, receiver),
            Some(Callee::Own(_)) => Some(self.spot(run, "ME")),
            _ => None,
        };
        let Some((object, method)) = object.zip(invocation.method()) else { return };
        for parameter in method.parameters() {
            let is_input = parameter.kind() == VariableKind::Parameter(Direction::Importing);
            if let Some(taker) = argument(invocation, parameter).filter(|_| !is_input) {
                self.link_to(object.part("->", &answer(method.name(), parameter.name())), run, invocation.place, taker);
            }
        }
    }

    fn link_copy(&mut self, run: usize, place: Place) {
        let target = place.get(Slot::Target).or(place.get(Slot::Into)).or(place.get(Slot::Assigning));
        let (Some(target), Some(source)) = (target, place.get(Slot::Source)) else { return };
        let Some(copy) = self.spot_of(run, place, target) else { return };
        let (is_reference, source) = match &source.kind {
            ExprKind::Construct(made) if ["REF", "CAST", "CONV"].contains(&made.operator.as_str()) => {
                let Some(inner) = made.parts.first().and_then(|part| part.value.as_ref()) else { return };
                (made.operator == "REF", inner)
            }
            _ => (place.kind == Kind::GetReference, source),
        };
        let copy = if is_reference { copy.part("->", "*") } else { copy };
        let is_copy = matches!(place.kind, Kind::Assign | Kind::AssignField | Kind::GetReference)
            && place.get(Slot::Component).is_none()
            && ["+=", "-=", "*=", "/=", "&&="].iter().all(|operator| !place.has_addition(operator));
        if is_copy && constant(place, source).is_none() {
            self.link_to(copy, run, place, source);
        }
    }

    pub(super) fn link_to(&mut self, spot: Spot, run: usize, place: Place, expression: &Expr) {
        if let Some(value) = constant(place, expression) {
            self.learn(spot, Fact { value, hex: None });
        } else if let Some(other) = self.spot_of(run, place, expression) {
            self.link(spot, other);
        }
    }

    pub(super) fn link(&mut self, one: Spot, other: Spot) {
        self.links.entry(one.clone()).or_default().push(other.clone());
        self.links.entry(other).or_default().push(one);
    }

    pub(super) fn spot_of(&mut self, run: usize, place: Place, expression: &Expr) -> Option<Spot> {
        let spot = self.spot(run, &expression.path()?);
        self.types.entry(spot.clone()).or_insert_with(|| place.type_of(expression));
        Some(spot)
    }
}

/// The name of the part in which an object keeps what its method gave back. No attribute can have it.
pub(super) fn answer(method: &str, parameter: &str) -> String {
    format!("{}:{parameter}", short(method))
}

/// A literal, or a constant whose value is one.
pub(super) fn constant(place: Place, expression: &Expr) -> Option<Value> {
    match &expression.ungrouped().kind {
        ExprKind::Number(number) => Some(Value::Number(number.clone())),
        ExprKind::Text(text) => Some(Value::Text(text.clone())),
        ExprKind::Name(name) if name == "ABAP_TRUE" => Some(Value::Text("X".into())),
        ExprKind::Name(name) if name == "ABAP_FALSE" || name == "SPACE" => Some(Value::Text(String::new())),
        ExprKind::Name(_) | ExprKind::Static(..) => {
            let declared = place.variable(expression).filter(|variable| variable.kind() == VariableKind::Constant)?;
            let value =
                declared.value().filter(|value| !matches!(value.kind, ExprKind::Name(_) | ExprKind::Static(..)))?;
            constant(place, value)
        }
        _ => None,
    }
}

/// What the caller passes for a parameter, or assigns its result to.
fn argument<'p>(invocation: &Invocation<'p>, parameter: Variable) -> Option<&'p Expr> {
    let statement = invocation.place.statement();
    let is_result = parameter.kind() == VariableKind::Parameter(Direction::Returning);
    let is_whole_source = |source: &Expr| match (&source.kind, invocation.call) {
        (ExprKind::Call(call), Some(invoked)) => call.span == invoked.span,
        _ => false,
    };
    let is_assigned =
        is_result && statement.kind == Kind::Assign && statement.get(Slot::Source).is_some_and(is_whole_source);
    if is_assigned { statement.get(Slot::Target) } else { invocation.argument(parameter.name()) }
}
