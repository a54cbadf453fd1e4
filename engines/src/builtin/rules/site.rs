//! A statement on the way to the dump, with all that a rule may ask about it.

use abap::dump::{Dump, Frame, Value};
use abap::semantics::{Invocation, Method, Place, Procedure, Program, Variable, VariableKind};
use abap::syntax::{Direction, Expr};

use super::failure::Failure;
use super::note::ReadNote;
use super::reading::expressions::name;
use crate::Revision;
use crate::explain::describe;
use crate::reproduction::shown;

/// The statement that failed, or the call that led to it.
pub(super) struct FaultSite<'a> {
    pub dump: &'a Dump,
    pub program: &'a Program,
    pub failure: Option<Failure>,
    pub frame: Option<&'a Frame>,
    pub procedure: Procedure<'a>,
    pub body: Vec<Place<'a>>,
    pub place: Place<'a>,
    /// For a call, where the called procedure stood, if its source can be read.
    pub stop: Option<Place<'a>>,
    pub changed_since_dump: bool,
    pub note: Option<&'a ReadNote>,
    /// Of the object's main source, newest first. They are read only for the rule that needs them.
    pub revisions: &'a [Revision],
}

impl<'a> FaultSite<'a> {
    /// With no frame, so that the dump shows none of its values. `None` outside a procedure.
    pub fn at(dump: &'a Dump, program: &'a Program, place: Place<'a>, note: Option<&'a ReadNote>) -> Option<Self> {
        let procedure = place.procedure()?;
        let (failure, body) = (Failure::of(dump), procedure.body());
        Some(Self {
            dump,
            program,
            failure,
            frame: None,
            procedure,
            body,
            place,
            stop: None,
            changed_since_dump: false,
            note,
            revisions: &[],
        })
    }

    pub fn name(&self) -> &'a str {
        self.procedure.name()
    }

    /// The statements of the procedure that stand before this one.
    pub fn before(&self, place: Place) -> &[Place<'a>] {
        &self.body[..self.position(place)]
    }

    /// This statement, and those of the procedure that stand after it.
    pub fn from(&self, place: Place) -> &[Place<'a>] {
        &self.body[self.position(place)..]
    }

    /// Without either of the two.
    pub fn between(&self, first: Place, last: Place) -> &[Place<'a>] {
        self.body.get(self.position(first) + 1..self.position(last)).unwrap_or_default()
    }

    /// The procedures of the same class, or of the same program if it is in none. This one is among them.
    pub fn siblings(&self) -> Vec<Procedure<'a>> {
        match self.procedure.class() {
            Some(class) => class.procedures(),
            None => self.program.procedures_in(self.procedure.object()),
        }
    }

    /// For a caller, the call that led to the stop, and the declaration of what it calls.
    pub fn failed_call(&self) -> Option<(Invocation<'a>, Method<'a>)> {
        let callee = self.stop?.procedure()?;
        // Of SAP's code only the declaration is followed.
        let leads_there = |call: &Invocation| {
            call.procedures().any(|own| own == callee) || (callee.is_standard() && call.method() == callee.method())
        };
        let invocation = self.place.invocations().into_iter().find(leads_there)?;
        invocation.method().map(|method| (invocation, method))
    }

    /// What the dump shows of an operand.
    pub fn value(&self, expr: &Expr) -> Option<Value> {
        shown(self.frame?, self.place, expr.ungrouped())
    }

    /// The value of a literal, a constant, or an elementary variable that the dump shows.
    pub fn scalar(&self, expr: &Expr) -> Option<String> {
        constant(self.place, expr).or_else(|| match self.value(expr)? {
            Value::Text(text) | Value::Number(text) => Some(text),
            _ => None,
        })
    }

    /// An operand as it is written, on one line.
    pub fn written(&self, expr: &Expr) -> String {
        self.place.text_of(expr).lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    /// An operand as a sentence names it.
    pub fn title(&self, expr: &Expr) -> String {
        name(expr).unwrap_or_else(|| self.written(expr))
    }

    /// The parameters through which the procedure hands something back.
    pub fn outputs(&self) -> Vec<Variable<'a>> {
        let is_input = |parameter: &Variable| parameter.kind() == VariableKind::Parameter(Direction::Importing);
        self.procedure.parameters().into_iter().filter(|parameter| !is_input(parameter)).collect()
    }

    /// A sentence with the values that the procedure was called with.
    pub fn inputs(&self) -> String {
        let is_input = |name: &str| {
            let parameter = self.procedure.variable(name);
            parameter.is_some_and(|parameter| parameter.kind() == VariableKind::Parameter(Direction::Importing))
        };
        let values: Vec<String> = (self.frame.iter().flat_map(|frame| &frame.variables))
            .filter(|variable| is_input(variable.name.trim_end_matches("[]")))
            .filter(|variable| !matches!(variable.value, Value::Reference(_)))
            .map(|variable| describe(&variable.name, &variable.value))
            .collect();
        if values.is_empty() { String::new() } else { format!(" In this call {}.", values.join(", ")) }
    }

    /// New code in the procedure's letter case. Each `$` stands for the next part, which stays as it is.
    pub fn code(&self, template: &str, parts: &[&str]) -> String {
        let is_lower = self.procedure.header().unwrap_or(self.place).text().starts_with(char::is_lowercase);
        let template = if is_lower { template.to_ascii_lowercase() } else { template.to_owned() };
        template.split('$').zip(parts.iter().chain([&""])).flat_map(|(fixed, part)| [fixed, part]).collect()
    }

    /// The wanted name, numbered if it is taken.
    pub fn free_name(&self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let is_free = |name: &String| self.procedure.variable(&name.to_uppercase()).is_none();
        [wanted.to_owned()].into_iter().chain(numbered).find(is_free).expect("the taken names are finite")
    }

    fn position(&self, place: Place) -> usize {
        place.position().filter(|_| place.procedure() == Some(self.procedure)).unwrap_or(0)
    }
}

/// The value of a literal or a constant.
pub(super) fn constant(place: Place, expr: &Expr) -> Option<String> {
    let expr = expr.ungrouped();
    let declared = || {
        let variable = place.variable(expr).filter(|variable| variable.kind() == VariableKind::Constant)?;
        variable.value()?.constant().filter(|_| expr.base().is_none())
    };
    let built_in = || match expr.name()? {
        "ABAP_TRUE" => Some("X"),
        "ABAP_FALSE" | "SPACE" => Some(""),
        _ => None,
    };
    expr.constant().or_else(built_in).or_else(declared).map(str::to_owned)
}

/// The exceptions that a procedure declares.
pub(super) fn declared_exceptions<'a>(procedure: Procedure<'a>) -> &'a [String] {
    procedure.method().map_or(&[], |method| &method.signature().exceptions)
}
