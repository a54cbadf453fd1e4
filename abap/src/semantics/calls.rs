//! The calls that a statement makes, and who calls a procedure.

use std::collections::HashSet;

use super::dispatch::Dispatch;
use super::index::Summary;
use super::{Method, Need, Place, Procedure, Variable};
use crate::syntax::{Call, Expr};

/// One call. ABAP makes some by itself, such as that of a class constructor.
#[derive(Debug, Clone)]
pub struct Invocation<'p> {
    pub place: Place<'p>,
    /// `None` for a call that ABAP makes by itself.
    pub call: Option<&'p Call>,
    pub(super) method: Option<Method<'p>>,
    pub(super) targets: Vec<Target<'p>>,
    /// What the program lacks to tell more.
    pub(super) needs: Vec<Need>,
}

/// Code that a call may run.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Target<'p> {
    /// The customer's code.
    Procedure(Procedure<'p>),
    /// SAP's code, as `CLASS=>METHOD` or a function module's name. It is harmless if it is on the reviewed list.
    Standard { name: String, harmless: bool },
    /// Says why, in words.
    Unknown(String),
}

impl<'p> Invocation<'p> {
    /// The declaration that the call names.
    pub fn method(&self) -> Option<Method<'p>> {
        self.method
    }

    /// With every redefinition and implementation that the program holds.
    pub fn targets(&self) -> Vec<Target<'p>> {
        self.targets.clone()
    }

    /// The targets that are the customer's code.
    pub fn procedures(&self) -> impl Iterator<Item = Procedure<'p>> {
        self.targets.iter().filter_map(|target| if let Target::Procedure(own) = target { Some(*own) } else { None })
    }

    /// What it passes for this parameter, with or without naming it.
    pub fn argument(&self, parameter: &str) -> Option<&'p Expr> {
        let mut all = self.arguments().into_iter();
        self.call?.argument(parameter).or_else(|| Some(all.find(|(own, _)| own.name() == parameter)?.1))
    }

    /// Each parameter that gets an argument, with it.
    pub fn arguments(&self) -> Vec<(Variable<'p>, &'p Expr)> {
        let Some((call, method)) = self.call.zip(self.method) else { return Vec::new() };
        call.arguments.iter().filter_map(|own| Some((method.parameter_for(call, own)?, &own.value))).collect()
    }
}

impl<'p> Place<'p> {
    /// Built-in functions are not among them.
    pub fn invocations(self) -> Vec<Invocation<'p>> {
        let mut all = Vec::new();
        let mut implicit = Dispatch::new(self);
        for statement in self.parts().iter().filter(|statement| !statement.kind.is_declaration()) {
            implicit.statement(statement);
            for expr in statement.expressions() {
                implicit.access(expr);
                all.extend(expr.call().and_then(|call| Dispatch::new(self).call(call, expr, &mut implicit)));
            }
        }
        all.extend(Some(implicit.finish(None, None)).filter(|found| !found.targets.is_empty()));
        all
    }

    /// The subroutine of this name, in the named program or in its own.
    pub fn form(self, name: &str, program: Option<&str>) -> Option<Procedure<'p>> {
        let unit =
            program.map_or(Some(self.unit()), |name| Some(&self.index.units[*self.index.programs.get(name)?]))?;
        unit.forms.get(name).map(|&id| self.index.procedure(id))
    }
}

impl<'p> Procedure<'p> {
    /// Every call in the customer's code that may run it.
    pub fn callers(self) -> Vec<Invocation<'p>> {
        let index = self.index;
        let all = index.callers.get_or_init(|| {
            let mut all = vec![Vec::new(); index.procedures.len()];
            let calls = index.customer_procedures().flat_map(|procedure| &procedure.summary().calls);
            calls.for_each(|&(at, callee)| all[callee].push(at));
            all.iter_mut().for_each(Vec::dedup);
            all
        });
        let calls = all[self.id].iter().flat_map(|&at| index.place(at).invocations());
        calls.filter(|invocation| invocation.procedures().any(|target| target == self)).collect()
    }

    /// Itself and the customer's code that it may run, nearest first.
    pub fn reachable(self) -> Vec<Self> {
        reachable(&[self])
    }

    pub(super) fn summary(self) -> &'p Summary {
        self.data().summary.get_or_init(|| {
            let mut summary = Summary::default();
            for place in self.header().into_iter().chain(self.body()) {
                let invocations = place.invocations();
                let effect = || place.own_effect().or_else(|| invocations.iter().find_map(Invocation::foreign_effect));
                summary.effect = summary.effect.or_else(|| Some((effect()?, place.at)));
                summary.needs.extend(place.needs_for_effect());
                for invocation in invocations {
                    summary.calls.extend(invocation.procedures().map(|callee| (place.at, callee.id)));
                    summary.needs.extend(invocation.needs);
                }
            }
            summary
        })
    }
}

pub(super) fn reachable<'p>(from: &[Procedure<'p>]) -> Vec<Procedure<'p>> {
    let (mut all, mut next) = (from.to_vec(), 0);
    let mut seen: HashSet<usize> = from.iter().map(|procedure| procedure.id).collect();
    while let Some(&procedure) = all.get(next) {
        let new = procedure.summary().calls.iter().filter(|(_, callee)| seen.insert(*callee));
        all.extend(new.map(|&(_, callee)| procedure.index.procedure(callee)));
        next += 1;
    }
    all
}
