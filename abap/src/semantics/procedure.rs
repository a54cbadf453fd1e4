//! A piece of code that runs as a whole: a method's body, a subroutine, a function module, a module or an event block.

use std::ops::RangeInclusive;

use super::index::{Index, ProcedureData};
use super::scope::{Collector, Level, Scope};
use super::{Class, Method, Place, Variable};
use crate::{Include, Object};

#[derive(Clone, Copy)]
pub struct Procedure<'p> {
    pub(super) index: &'p Index,
    pub(super) id: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProcedureKind {
    Method,
    Form,
    Function,
    Module,
    Event,
}

identified_by!(Procedure, |procedure| procedure.id, procedure.title());

impl ProcedureKind {
    pub(super) fn has_locals(self) -> bool {
        !matches!(self, Self::Module | Self::Event)
    }
}

impl<'p> Procedure<'p> {
    pub(super) fn data(self) -> &'p ProcedureData {
        &self.index.procedures[self.id]
    }

    /// Its header, or its first statement if it has none.
    pub(super) fn first(self) -> Place<'p> {
        self.index.place(self.data().first)
    }

    /// As its header has it, such as `ZIF_A~RUN`.
    pub fn name(self) -> &'p str {
        &self.data().name
    }

    /// `ZCL_A=>RUN` for a method, and its name for all else.
    pub fn title(self) -> String {
        self.class().map_or(self.name().to_owned(), |class| format!("{}=>{}", class.name(), self.name()))
    }

    pub fn kind(self) -> ProcedureKind {
        self.data().kind
    }

    pub fn class(self) -> Option<Class<'p>> {
        self.first().class()
    }

    pub fn object(self) -> &'p Object {
        self.first().object()
    }

    pub fn include(self) -> Include {
        self.first().include()
    }

    /// The whole text of its include.
    pub fn source(self) -> &'p str {
        self.first().tree().source()
    }

    pub fn is_standard(self) -> bool {
        self.first().is_standard()
    }

    /// A customer exit is SAP's function module around the customer's include.
    pub(super) fn has_customer_code(self) -> bool {
        !self.is_standard() || self.data().body.iter().any(|at| !self.index.texts[at.text].is_standard)
    }

    /// From its first statement to its last, such as `METHOD` and `ENDMETHOD`.
    pub fn lines(self) -> RangeInclusive<u32> {
        self.first().line()..=*self.index.place(self.data().last).lines.end()
    }

    /// `None` for the `START-OF-SELECTION` that ABAP imagines above loose statements.
    pub fn header(self) -> Option<Place<'p>> {
        Some(self.first()).filter(|first| first.position().is_none())
    }

    /// Its closing statement, such as `ENDMETHOD`.
    pub fn footer(self) -> Option<Place<'p>> {
        Some(self.index.place(self.data().last)).filter(|last| last.kind.ends_procedure())
    }

    /// The statements between its header and its end, with those of the includes among them.
    pub fn body(self) -> Vec<Place<'p>> {
        self.data().body.iter().map(|&at| self.index.place(at)).collect()
    }

    /// The declaration that holds its parameters. `None` for an event block, or if the program lacks it.
    pub fn method(self) -> Option<Method<'p>> {
        match &self.data().own_method {
            Some(data) => Some(Method { index: self.index, data }),
            None => self.class()?.method(self.name()),
        }
    }

    pub fn parameters(self) -> Vec<Variable<'p>> {
        self.method().map(Method::parameters).unwrap_or_default()
    }

    pub fn locals(self) -> Vec<Variable<'p>> {
        self.scope().data.all.iter().map(|declared| Variable { index: self.index, declared }).collect()
    }

    /// What this name means in its code: a local, a parameter, an attribute or a global.
    pub fn variable(self, name: &str) -> Option<Variable<'p>> {
        self.first().variable_named(name)
    }

    pub(super) fn scope(self) -> &'p Scope {
        self.data().scope.get_or_init(|| {
            let (mut scope, mut collector) = (Scope::default(), Collector::default());
            for &at in self.data().body.iter().filter(|_| self.kind().has_locals()) {
                self.index.parts(at).iter().for_each(|part| collector.read(&mut scope, at, part, Level::Local));
            }
            scope
        })
    }
}
