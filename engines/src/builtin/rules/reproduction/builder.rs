//! Puts a call together from a frame: its arguments, and what to look at afterwards.

use abap::dump::{Frame, Value};
use abap::{Direction, Parameter, Signature, Visibility};

use super::call::{Argument, Call, Callee, Outcome};
use super::scope::Scope;
use crate::builtin::rules::Doubt;
use crate::builtin::rules::flow::writes;
use crate::builtin::rules::types::{Shape, typing_of};
use crate::builtin::rules::values::find_variable;

/// The test's own names, which no parameter may take.
pub(super) const OBJECT: &str = "cut";
pub(super) const EXPECTED: &str = "expected";

const LONGEST_NAME: usize = 30;

pub(super) struct Builder<'a> {
    pub scope: &'a Scope<'a>,
    pub frame: &'a Frame,
    pub names: Vec<String>,
    pub call: Call,
}

impl<'a> Builder<'a> {
    /// With `borrows`, the object is built as the existing tests build it.
    pub fn repeating(frame: &'a Frame, scope: &'a Scope<'a>, borrows: bool) -> Result<Call, Doubt> {
        let name = frame.procedure.as_deref().unwrap_or_default();
        let (owner, signature) =
            scope.signature(frame).ok_or_else(|| Doubt(format!("the declaration of {name} cannot be read")))?;
        let call = Call {
            procedure: name.to_owned(),
            exceptions: signature.exceptions.clone(),
            doubled: scope.empty_tables(),
            has_whole_object: true,
            is_public: signature.visibility == Visibility::Public,
            is_innermost: scope.is_innermost(frame),
            stays_inside: scope.stays_inside(frame),
            ..Call::default()
        };
        let mut builder = Self { scope, frame, names: vec![OBJECT.into(), EXPECTED.into(), "database".into()], call };
        if !builder.call.is_public {
            builder.befriend();
        }
        let receiver = match scope.class() {
            "" => builder.procedure().map(|()| None)?,
            _ => Some(builder.receiver(&signature, borrows)?),
        };
        builder.arguments(owner, &signature)?;
        builder.choose_result(receiver.as_deref(), &signature);
        builder.call.incomplete.dedup();
        Ok(builder.call)
    }

    pub fn befriend(&mut self) {
        self.call.friend_of = Some(self.scope.class().to_lowercase()).filter(|class| !class.is_empty());
    }

    /// Declares a variable for the parameter, under a free name close to the wanted one.
    pub fn declare(
        &mut self,
        owner: &str,
        wanted: &str,
        parameter: &Parameter,
        value: Option<&Value>,
    ) -> Result<(String, Shape), Doubt> {
        let typing = self
            .completed(parameter, value)
            .ok_or_else(|| Doubt(format!("the dump does not show which type {} had", parameter.name)))?;
        let (qualified, is_private) = self.scope.target.types.qualified(owner, &typing);
        if is_private {
            self.befriend();
        }
        let name = self.free_name(wanted);
        self.call.declarations.push(format!("DATA {name} {qualified}."));
        Ok((name, self.scope.target.types.shape(owner, &typing)))
    }

    pub fn free_name(&mut self, wanted: &str) -> String {
        let numbered = |number: usize| {
            let suffix = if number == 1 { String::new() } else { number.to_string() };
            wanted.to_lowercase().chars().take(LONGEST_NAME - suffix.len()).collect::<String>() + &suffix
        };
        let name = (1..).map(numbered).find(|name| !self.names.contains(name)).expect("the taken names are finite");
        self.names.push(name.clone());
        name
    }

    /// A test cannot set a program's global variables, nor name its types.
    fn procedure(&mut self) -> Result<(), Doubt> {
        let (scope, frame, name) = (self.scope, self.frame, &self.call.procedure);
        if scope.method(frame).is_some_and(|method| method.header.starts_with("FUNCTION")) {
            return Ok(());
        }
        let is_global = |name: &str| {
            let root = name.split(['-', '[']).next().unwrap_or(name);
            root.starts_with(|c: char| c.is_ascii_alphabetic() || c == '<')
                && !["SY", "SYST", "SPACE", "SCREEN", "ABAP_TRUE", "ABAP_FALSE"].contains(&root)
                && !root.contains('%')
                && !scope.is_own_variable(frame, root)
        };
        let has_own_type = |parameter: &Parameter| scope.target.types.is_of_program(&parameter.typing);
        if frame.variables.iter().any(|variable| is_global(&variable.name))
            || scope.signature(frame).is_some_and(|(_, signature)| signature.parameters.iter().any(has_own_type))
        {
            return Err(Doubt(format!("{name} works with its program's own data or types")));
        }
        let program = frame.program.as_deref().and_then(|program| abap::ObjectName::new(program).ok());
        let program = program.ok_or_else(|| Doubt(format!("the dump does not show the program of {name}")))?;
        self.call.callee = Callee::Subroutine { program: program.as_str().to_lowercase() };
        Ok(())
    }

    fn arguments(&mut self, owner: &str, signature: &Signature) -> Result<(), Doubt> {
        let mut outputs = Vec::new();
        for parameter in &signature.parameters {
            let is_input = matches!(parameter.direction, Direction::Importing | Direction::Changing);
            let value = find_variable(&self.frame.variables, &parameter.name).map(|variable| &variable.value);
            let is_initial_reference = matches!(value, Some(Value::Reference(text)) if text.ends_with(":initial}"));
            let can_be_left_out = match parameter.direction {
                Direction::Importing => parameter.optional && (value.is_none() || is_initial_reference),
                Direction::Changing => parameter.optional && value.is_none(),
                _ => self.completed(parameter, value).is_none(),
            };
            if can_be_left_out {
                continue;
            }
            let (variable, shape) = self.declare(owner, &parameter.name, parameter, value)?;
            if is_input && !is_initial_reference {
                self.fill(&variable, parameter, value, &shape)?;
            }
            if parameter.direction != Direction::Importing {
                outputs.push((parameter, Outcome { name: parameter.name.clone(), variable: variable.clone(), shape }));
            }
            let Parameter { name, direction, is_table, .. } = parameter;
            self.call.arguments.push(Argument {
                name: name.to_lowercase(),
                variable,
                direction: *direction,
                is_table: *is_table,
            });
        }
        let reached = self.scope.reached(self.frame);
        let nearness = |name: &str| reached.iter().position(|statement| writes(statement, name)).unwrap_or(usize::MAX);
        let best = outputs
            .into_iter()
            .min_by_key(|(output, _)| (nearness(&output.name), output.direction != Direction::Returning));
        self.call.result = best.map(|(_, outcome)| outcome);
        Ok(())
    }

    /// A method without outputs shows what it did in an attribute.
    fn choose_result(&mut self, receiver: Option<&str>, signature: &Signature) {
        let (scope, None) = (self.scope, &self.call.result) else { return };
        let Some((receiver, class)) = receiver.zip(scope.target.outline.definition(scope.class())) else { return };
        let kinds: &[&str] = if signature.is_static { &["CLASS-DATA"] } else { &["DATA", "CLASS-DATA"] };
        let attributes =
            || class.members.iter().filter(|(_, member)| member.starts_with_any(kinds) && !member.has("REF TO"));
        let written = scope.reached(self.frame).into_iter().find_map(|statement| {
            attributes().find(|(_, member)| member.word(1).is_some_and(|name| writes(statement, name)))
        });
        let Some((visibility, declaration)) = written else { return };
        let name = declaration.word(1).unwrap_or_default().to_owned();
        let shape = scope.target.types.shape(&class.name, &typing_of(declaration));
        self.call.result = Some(Outcome { variable: format!("{receiver}{}", name.to_lowercase()), name, shape });
        if *visibility != Visibility::Public {
            self.befriend();
        }
    }

    /// A type for a variable. Where the parameter's is generic, the value hints at one.
    fn completed(&self, parameter: &Parameter, value: Option<&Value>) -> Option<String> {
        let decimals = |number: &str| number.trim_end_matches('-').split_once('.').map(|(_, digits)| digits.len());
        let (keyword, name) = parameter.typing.split_once(' ').unwrap_or(("TYPE", "ANY"));
        Some(match (name, value) {
            _ if parameter.is_table && keyword != "TYPE" => format!("TYPE STANDARD TABLE OF {name}"),
            // Outside a class, LIKE can name a dictionary type.
            _ if keyword != "TYPE" => return self.scope.class().is_empty().then(|| format!("TYPE {name}")),
            _ if !GENERIC.contains(&name) && !name.ends_with(" TABLE") => parameter.typing.clone(),
            ("CSEQUENCE" | "CLIKE", _) | ("ANY" | "DATA" | "SIMPLE", Some(Value::Text(_))) => "TYPE STRING".into(),
            ("C", _) => "TYPE C LENGTH 255".into(),
            ("N", Some(Value::Text(digits))) => format!("TYPE N LENGTH {}", digits.len().max(1)),
            (generic @ ("ANY" | "DATA" | "SIMPLE" | "NUMERIC" | "P"), Some(Value::Number(number))) => {
                match decimals(number) {
                    None if generic != "P" => "TYPE I".into(),
                    decimals => format!("TYPE P LENGTH 16 DECIMALS {}", decimals.unwrap_or(0).min(14)),
                }
            }
            _ => return None,
        })
    }
}

const GENERIC: [&str; 13] =
    ["ANY", "DATA", "SIMPLE", "NUMERIC", "DECFLOAT", "CSEQUENCE", "XSEQUENCE", "CLIKE", "C", "N", "P", "X", "TABLE"];
