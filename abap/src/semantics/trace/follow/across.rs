//! The steps of a value from one procedure to another: results, parameters, attributes and globals.

use super::{Followed, How, MOST_BRANCHES, Of, WayBack};
use crate::Direction;
use crate::semantics::trace::{Active, quote, title};
use crate::semantics::{Invocation, Place, Procedure, Variable, VariableKind};
use crate::syntax::{Callee, Expr, Kind, Passing, Slot};

impl<'p> Followed<'p> {
    pub(super) fn result_of(&self, call: &'p Expr, name: &str) -> Vec<WayBack<'p>> {
        let is_it = |invocation: &Invocation| invocation.call.zip(call.call()).is_some_and(|(a, b)| std::ptr::eq(a, b));
        let invocation = self.place.invocations().into_iter().find(is_it);
        let invocation = invocation.filter(|own| !matches!(own.call.map(|call| &call.callee), Some(Callee::New(_))));
        let returning = |invocation: Invocation<'p>| {
            let parameter = invocation.method().and_then(|method| method.returning());
            self.entering(invocation, parameter, name)
        };
        invocation.map(returning).into_iter().collect()
    }

    /// Goes on at the end of each procedure that the call may run.
    pub(super) fn entering(
        &self,
        invocation: Invocation<'p>,
        parameter: Option<Variable<'p>>,
        name: &str,
    ) -> WayBack<'p> {
        let callees: Vec<Procedure> =
            invocation.procedures().filter(|own| own.class().is_none_or(|class| !class.is_for_testing())).collect();
        let called = match (&callees[..], invocation.call.map(|call| &call.callee)) {
            ([only], _) => title(only.first()),
            (_, Some(Callee::Static(class, name))) => format!("{class}=>{name}"),
            (
                _,
                Some(Callee::Own(name) | Callee::Method(_, name) | Callee::Function(name) | Callee::Form { name, .. }),
            ) => name.clone(),
            _ => "a dynamic call".into(),
        };
        let entered = [self.entered.clone(), vec![invocation.clone()]].concat();
        let inside = |callee: &Procedure<'p>| {
            Some(Self {
                place: callee.footer()?,
                of: Of::Variable(parameter?),
                entered: entered.clone(),
                ..self.clone()
            })
        };
        let is_recursion = self.entered.iter().any(|earlier| earlier.place == self.place);
        let mut from: Vec<_> = callees.iter().filter(|_| !is_recursion).filter_map(inside).collect();
        if callees.is_empty() {
            let inputs = invocation
                .call
                .into_iter()
                .flat_map(|call| &call.arguments)
                .filter(|own| own.passing == Passing::Exporting);
            from.extend(inputs.map(|own| Self { focus: Vec::new(), is_initial: false, ..self.with(&own.value) }));
        }
        WayBack { said: Some((self.place, How::Returned, format!("gets {name} from {called}"))), from }
    }

    /// The value that a variable has when the procedure starts.
    pub(super) fn at_start(&self, variable: Variable<'p>, stack: &[Active<'_, 'p>], is_only: bool) -> Vec<WayBack<'p>> {
        let (name, declared) = (variable.name(), variable.place());
        let fixed = |place, why: String| vec![WayBack { said: Some((place, How::Fixed, why)), from: Vec::new() }];
        let initially = || match variable.value() {
            Some(value) => fixed(declared, format!("gives {name} the value {}", quote(declared, value))),
            None if declared.has_addition("PARAMETERS") || declared.has_addition("SELECT-OPTIONS") => {
                fixed(declared, format!("lets the user enter {name}"))
            }
            None if is_only && variable.kind() != VariableKind::Constant => {
                fixed(declared, format!("declares {name}, and nothing sets it before its use"))
            }
            None => Vec::new(),
        };
        match variable.kind() {
            VariableKind::Parameter(Direction::Importing | Direction::Changing) => self.passed_in(variable, stack),
            VariableKind::Parameter(_) => fixed(self.place, format!("can be reached without a value in {name}")),
            VariableKind::Local | VariableKind::Constant => initially(),
            _ => {
                let is_test = |place: &Place| place.class().is_some_and(|class| class.is_for_testing());
                let elsewhere = variable
                    .writers()
                    .into_iter()
                    .filter(|place| place.procedure() != self.place.procedure() && !is_test(place));
                let earlier = |place| Self { frame: None, entered: Vec::new(), ..self.at(place) }.written(variable);
                let mut branches: Vec<_> = elsewhere.filter_map(earlier).take(MOST_BRANCHES).collect();
                for (place, _, why) in branches.iter_mut().filter_map(|branch| branch.said.as_mut()) {
                    let is_new =
                        |source: &Expr| source.call().is_some_and(|call| matches!(call.callee, Callee::New(_)));
                    if self.is_initial
                        && (place.kind == Kind::CreateObject || place.get(Slot::Source).is_some_and(is_new))
                    {
                        *why += ", but that had not run";
                    }
                }
                if branches.is_empty() { initially() } else { branches }
            }
        }
    }

    fn passed_in(&self, parameter: Variable<'p>, stack: &[Active<'_, 'p>]) -> Vec<WayBack<'p>> {
        let Some(procedure) = self.place.procedure() else { return Vec::new() };
        let mut outer = Self { is_pointer: false, ..self.clone() };
        let calls = match (outer.entered.pop(), self.frame) {
            (Some(invocation), _) => vec![invocation],
            (None, Some(frame)) if frame + 1 < stack.len() => {
                outer.frame = Some(frame + 1);
                let calls = stack[frame + 1].place.invocations().into_iter();
                calls.filter(|own| own.call.is_some() && own.procedures().any(|callee| callee == procedure)).collect()
            }
            // The stack ends here, so whoever else calls it was not the caller.
            (None, Some(_)) if stack.len() > 1 => Vec::new(),
            (None, _) => {
                outer.frame = None;
                procedure
                    .callers()
                    .into_iter()
                    .filter(|own| own.place.class().is_none_or(|class| !class.is_for_testing()))
                    .collect()
            }
        };
        let passed = |invocation: Invocation<'p>| {
            let (place, name) = (invocation.place, parameter.name());
            let Some(argument) = invocation.argument(name) else {
                return WayBack {
                    said: Some((place, How::Fixed, format!("leaves out the optional {name}"))),
                    from: Vec::new(),
                };
            };
            let (caller, why) = (outer.at(place), format!("passes {} as {name}", quote(place, argument)));
            let given = place.variable(argument).filter(|_| argument.base().is_none());
            let how = match given.map(|own| (own.kind(), own.is_optional())) {
                Some((VariableKind::Parameter(Direction::Importing), false)) => How::Relayed,
                _ if caller.making(argument).0 == How::Computed => How::Computed,
                _ => How::Passed,
            };
            // On the way out of a callee, the call has been told already.
            WayBack { said: self.entered.is_empty().then_some((place, how, why)), from: vec![caller.with(argument)] }
        };
        calls.into_iter().map(passed).collect()
    }
}
