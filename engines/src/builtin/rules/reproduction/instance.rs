//! The object that a method is called on: its constructor's arguments, and the state that it was in.

use abap::dump::Value;
use abap::{Definition, Signature, Statement, Visibility};

use super::builder::{Builder, OBJECT};
use super::call::{Callee, laid_out};
use super::fixture::Fixture;
use crate::builtin::rules::Doubt;
use crate::builtin::rules::flow::{assigned, writes};
use crate::builtin::rules::types::typing_of;

impl<'a> Builder<'a> {
    /// Prepares what the method is called on, and returns it with its selector.
    pub fn receiver(&mut self, signature: &Signature, borrows: bool) -> Result<String, Doubt> {
        let (name, method) = (self.scope.class(), self.call.procedure.to_lowercase());
        let class = self.scope.target.outline.definition(name);
        let class = class.ok_or_else(|| Doubt(format!("the definition of {name} cannot be read")))?;
        if method == "class_constructor" {
            return Err(Doubt("a test cannot call CLASS_CONSTRUCTOR".into()));
        }
        if !signature.is_static && class.header.has("ABSTRACT") {
            return Err(Doubt(format!("{name} is abstract")));
        }
        if !signature.is_static && !self.scope.target.types.can_create(name) {
            self.befriend();
        }
        let creation = format!("DATA({OBJECT}) = NEW {}", name.to_lowercase());
        if method == "constructor" {
            self.call.callee = Callee::Constructor(creation);
            return Ok(format!("{OBJECT}->"));
        }

        let mut passed = Vec::new();
        let receiver = if signature.is_static {
            format!("{}=>", name.to_lowercase())
        } else if borrows {
            let fixture =
                Fixture::of(self.scope.target).ok_or_else(|| Doubt("no test shows how to build it".into()))?;
            self.names.extend(fixture.names);
            self.call.declarations.extend(fixture.declarations);
            self.call.preparation.extend(fixture.statements);
            self.befriend();
            format!("{}->", fixture.object)
        } else {
            let arguments = self.constructor_arguments(&mut passed)?;
            self.call.preparation.push(format!("{creation}({} ).", laid_out(&arguments)));
            format!("{OBJECT}->")
        };
        self.restore_state(class, &receiver, signature, &passed, borrows);
        self.call.callee = Callee::Method(format!("{receiver}{method}"));
        Ok(receiver)
    }

    /// What the dump does not show stays initial. The trial shows if it is needed.
    fn constructor_arguments(&mut self, passed: &mut Vec<&'a str>) -> Result<Vec<String>, Doubt> {
        let Some((owner, constructor)) = self.scope.target.types.signature(self.scope.class(), "CONSTRUCTOR") else {
            return Ok(Vec::new());
        };
        let reached = self.scope.reached(self.frame);
        let mut arguments = Vec::new();
        for parameter in &constructor.parameters {
            let kept = self.attribute_that_keeps(&parameter.name);
            let value = kept.and_then(|name| self.scope.attribute(name));
            let is_initial = matches!(value, Some(Value::Reference(text)) if text.ends_with(":initial}"));
            if parameter.optional && (value.is_none() || is_initial) {
                continue;
            }
            let (variable, shape) = self.declare(&owner.name, &format!("new_{}", parameter.name), parameter, value)?;
            let is_set = is_initial || value.is_some_and(|value| self.set(&variable, &parameter.name, value, &shape));
            let matters = kept.is_none_or(|name| reached.iter().any(|statement| statement.mentions(name)));
            if !is_set && matters {
                self.call.incomplete.push(parameter.name.clone());
            }
            // What is inside another object is never shown.
            let is_object = parameter.typing.contains("REF TO") && !is_initial;
            self.call.has_whole_object &= !is_object && (is_set || !matters);
            arguments.push(format!("{} = {variable}", parameter.name.to_lowercase()));
            passed.extend(kept);
        }
        Ok(arguments)
    }

    /// Sets the attributes that calls before the failing one may have changed.
    fn restore_state(
        &mut self,
        class: &Definition,
        receiver: &str,
        signature: &Signature,
        passed: &[&str],
        borrows: bool,
    ) {
        let scope = self.scope;
        let kinds: &[&str] = if signature.is_static { &["CLASS-DATA"] } else { &["DATA", "CLASS-DATA"] };
        // The instance constructor's work comes out differently unless it got the same arguments and read the same rows.
        let has_arguments = class.signature("CONSTRUCTOR").is_some_and(|own| !own.parameters.is_empty());
        for (visibility, declaration) in class.members.iter().filter(|(_, s)| s.starts_with_any(kinds)) {
            let name = declaration.word(1).unwrap_or_default();
            let Some(value) = scope.attribute(name) else { continue };
            let methods = scope.target.outline.methods.iter().filter(|method| method.class == class.name);
            let mut writers =
                methods.flat_map(|method| method.body.iter().map(move |statement| (&*method.name, statement)));
            let is_state = writers.any(|(method, statement)| {
                writes(statement, name)
                    && match method {
                        "CLASS_CONSTRUCTOR" | "CONSTRUCTOR" if statement.starts_with("SELECT") => true,
                        "CLASS_CONSTRUCTOR" => false,
                        "CONSTRUCTOR" => has_arguments && !passed.contains(&name),
                        _ => true,
                    }
            });
            let is_open = *visibility == Visibility::Public && !declaration.has("READ-ONLY");
            if !(is_state || is_open && !passed.contains(&name)) {
                continue;
            }
            let target = format!("{receiver}{}", name.to_lowercase());
            let is_set = match value {
                Value::Reference(text) if text.ends_with(":initial}") => {
                    self.call.preparation.extend(borrows.then(|| format!("CLEAR {target}.")));
                    borrows
                }
                // The fixture's objects, and those that the constructor makes, are better than blank ones.
                Value::Reference(_) if borrows || self.is_made_by_constructor(name) => false,
                _ => self.set(&target, name, value, &scope.target.types.shape(&class.name, &typing_of(declaration))),
            };
            if is_set && !is_open {
                self.befriend();
            }
        }
    }

    fn is_made_by_constructor(&self, attribute: &str) -> bool {
        let constructor = self.scope.target.outline.method(self.scope.class(), "CONSTRUCTOR");
        constructor.is_some_and(|constructor| constructor.body.iter().any(|statement| writes(statement, attribute)))
    }

    /// The attribute to which the constructor copies this parameter.
    fn attribute_that_keeps(&self, parameter: &str) -> Option<&'a str> {
        let constructor = self.scope.target.outline.method(self.scope.class(), "CONSTRUCTOR")?;
        let copies = |s: &&Statement| {
            let copies_it = s.assignment().is_some_and(|at| s.normal_of(at + 1..s.tokens.len()) == parameter);
            copies_it && s.word(s.operand(0).end - 1) == assigned(s)
        };
        constructor.body.iter().filter(copies).find_map(assigned)
    }
}
