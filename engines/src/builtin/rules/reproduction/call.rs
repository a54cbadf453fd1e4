//! The statements that make one of the dump's calls again: its object, its state and its arguments.

use abap::dump::{Frame, Value, Variable};
use abap::{Definition, Direction, Parameter, Signature, Visibility};

use super::literal::literal;
use crate::builtin::rules::site::{Site, assigned, find_attribute, find_variable};
use crate::builtin::rules::types::{Shape, Types, Unread, typing_of};

pub(super) struct Call {
    pub declarations: Vec<String>,
    pub preparation: Vec<String>,
    pub statement: String,
    /// The variable that holds the outcome.
    pub result: String,
    pub result_shape: Shape,
    pub needs_friendship: bool,
}

pub(super) enum Obstacle {
    Unread(Unread),
    Doubt(String),
}

impl From<Unread> for Obstacle {
    fn from(unread: Unread) -> Self {
        Self::Unread(unread)
    }
}

struct Builder<'a> {
    site: &'a Site<'a>,
    types: &'a Types<'a>,
    class: &'a Definition,
    call: Call,
}

impl Call {
    pub fn repeating(frame: &Frame, site: &Site, types: &Types) -> Result<Self, Obstacle> {
        let name = frame.procedure.as_deref().unwrap_or_default();
        let undeclared = || Obstacle::Doubt(format!("the parameters of {name} are declared in a superclass"));
        let class = site.outline.definition(site.class.name.as_str()).ok_or_else(undeclared)?;
        let (owner, own_name) = name.split_once('~').unwrap_or((&class.name, name));
        let signature = types.definition(owner)?.and_then(|definition| definition.signature(own_name));
        let signature = signature.filter(|signature| !signature.is_redefinition).ok_or_else(undeclared)?;
        let outputs = [Direction::Returning, Direction::Exporting, Direction::Changing].into_iter();
        let result = outputs.filter_map(|way| signature.parameters.iter().find(|p| p.direction == way)).next();
        let result = result.ok_or_else(|| Obstacle::Doubt(format!("{name} has no result that a test could assert")))?;

        let call = Self {
            declarations: Vec::new(),
            preparation: Vec::new(),
            statement: String::new(),
            result: result.name.to_lowercase(),
            result_shape: types.shape(owner, &result.typing)?,
            needs_friendship: signature.visibility != Visibility::Public,
        };
        let mut builder = Builder { site, types, class, call };
        let receiver = builder.receiver(&signature)?;
        let arguments = builder.arguments(owner, &signature, &frame.variables)?;
        let call = format!("{receiver}{}({arguments} ).", name.to_lowercase());
        builder.call.statement = match result.direction {
            Direction::Returning => format!("{} = {call}", builder.call.result),
            _ => call,
        };
        Ok(builder.call)
    }
}

impl<'a> Builder<'a> {
    /// Prepares what the method is called on, and returns it with its selector.
    fn receiver(&mut self, signature: &Signature) -> Result<String, Obstacle> {
        let class = self.class.name.to_lowercase();
        let mut set_by_constructor = Vec::new();
        if !signature.is_static {
            if self.class.header.has("ABSTRACT") {
                return Err(Obstacle::Doubt(format!("{} is abstract", self.class.name)));
            }
            self.call.needs_friendship |=
                self.class.header.has("CREATE PRIVATE") || self.class.header.has("CREATE PROTECTED");
            let mut arguments = String::new();
            for parameter in self.class.signature("CONSTRUCTOR").map(|own| own.parameters).unwrap_or_default() {
                let kept = self.attribute_that_keeps(&parameter.name);
                let value = kept.and_then(|name| self.attribute_value(name));
                if value.is_some() || !parameter.optional {
                    // An object that the constructor only keeps can stay initial: the trial shows if it is needed.
                    let value = value.filter(|value| !matches!(value, Value::Reference(_)));
                    let variable: String = format!("new_{}", parameter.name.to_lowercase()).chars().take(30).collect();
                    self.variable(&self.class.name, &variable, &parameter, value)?;
                    arguments += &format!("\n      {} = {variable}", parameter.name.to_lowercase());
                    set_by_constructor.extend(kept);
                }
            }
            self.call.preparation.push(format!("DATA(cut) = NEW {class}({} ).", on_one_line_if_single(arguments)));
        }
        let receiver = if signature.is_static { format!("{class}=>") } else { "cut->".to_owned() };
        self.restore_state(&receiver, signature, &set_by_constructor)?;
        Ok(receiver)
    }

    /// Sets the attributes that calls before the failing one may have changed.
    fn restore_state(&mut self, receiver: &str, signature: &Signature, done: &[&str]) -> Result<(), Obstacle> {
        let kinds: &[&str] = if signature.is_static { &["CLASS-DATA"] } else { &["DATA", "CLASS-DATA"] };
        for (visibility, declaration) in self.class.members.iter().filter(|(_, s)| s.starts_with_any(kinds)) {
            let name = declaration.word(1).unwrap_or_default();
            let constructors = self.site.outline.methods.iter().filter(|method| method.name.ends_with("CONSTRUCTOR"));
            let in_constructor: Vec<_> = constructors.flat_map(|method| &method.body).collect();
            let is_state = self.site.writers(name).iter().any(|writer| !in_constructor.contains(writer));
            let is_open = *visibility == Visibility::Public && !declaration.has("READ-ONLY");
            let Some(value) = self.attribute_value(name).filter(|_| is_state || (is_open && !done.contains(&name)))
            else {
                continue;
            };
            if let Some(literal) = literal(value, &self.types.shape(&self.class.name, &typing_of(declaration))?) {
                self.call.preparation.push(format!("{receiver}{} = {literal}.", name.to_lowercase()));
                self.call.needs_friendship |= !is_open;
            }
        }
        Ok(())
    }

    fn arguments(&mut self, owner: &str, signature: &Signature, variables: &[Variable]) -> Result<String, Obstacle> {
        let only_inputs =
            signature.parameters.iter().all(|p| matches!(p.direction, Direction::Importing | Direction::Returning));
        let mut arguments = String::new();
        let mut section = only_inputs.then_some(Direction::Importing);
        for parameter in &signature.parameters {
            let name = parameter.name.to_lowercase();
            let (keyword, is_input) = match parameter.direction {
                Direction::Importing => ("EXPORTING ", true),
                Direction::Changing => ("CHANGING ", true),
                Direction::Exporting => ("IMPORTING ", false),
                Direction::Returning => {
                    self.variable(owner, &name, parameter, None)?;
                    continue;
                }
            };
            let value = find_variable(variables, &parameter.name).map(|variable| &variable.value).filter(|_| is_input);
            let value = value.filter(|value| !matches!(value, Value::Reference(text) if text.contains("initial")));
            match value {
                None if parameter.optional && name != self.call.result => continue,
                None if is_input && !parameter.typing.contains("REF TO") => {
                    return Err(Obstacle::Doubt(format!("the dump does not show the value of {}", parameter.name)));
                }
                _ => self.variable(owner, &name, parameter, value)?,
            }
            let opens_section = section.replace(parameter.direction) != Some(parameter.direction);
            arguments += &format!("\n      {}{name} = {name}", if opens_section { keyword } else { "" });
        }
        Ok(on_one_line_if_single(arguments))
    }

    /// Declares a variable for the parameter, and gives it the value if there is one.
    fn variable(
        &mut self,
        owner: &str,
        name: &str,
        parameter: &Parameter,
        value: Option<&Value>,
    ) -> Result<(), Obstacle> {
        let unbuildable =
            || Obstacle::Doubt(format!("the value of {} cannot be rebuilt from the dump", parameter.name));
        let typing = match (parameter.typing.as_str(), value) {
            ("TYPE CSEQUENCE" | "TYPE CLIKE", _) | ("TYPE ANY" | "TYPE DATA" | "TYPE SIMPLE", Some(Value::Text(_))) => {
                "TYPE STRING"
            }
            ("TYPE C", _) => "TYPE C LENGTH 255",
            ("TYPE ANY" | "TYPE DATA" | "TYPE SIMPLE" | "TYPE NUMERIC" | "TYPE P" | "TYPE N" | "TYPE X", _) => {
                return Err(unbuildable());
            }
            (typing, _) if typing.starts_with("LIKE") || typing.ends_with(" TABLE") => return Err(unbuildable()),
            (typing, _) => typing,
        };
        let (qualified, is_private) = self.types.qualified(owner, typing)?;
        self.call.needs_friendship |= is_private;
        self.call.declarations.push(format!("DATA {name} {qualified}."));
        if let Some(value) = value {
            let literal = literal(value, &self.types.shape(owner, typing)?).ok_or_else(unbuildable)?;
            self.call.preparation.push(format!("{name} = {literal}."));
        }
        Ok(())
    }

    /// The attribute to which the constructor copies this parameter.
    fn attribute_that_keeps(&self, parameter: &str) -> Option<&'a str> {
        let constructor = self.site.outline.method(&self.class.name, "CONSTRUCTOR")?;
        let copies =
            |s: &&abap::Statement| s.assignment().is_some_and(|at| s.normal_of(at + 1..s.tokens.len()) == parameter);
        constructor.body.iter().filter(copies).find_map(assigned)
    }

    fn attribute_value(&self, name: &str) -> Option<&'a Value> {
        let variables = self.site.dump.variables();
        let shown =
            if self.site.is_attribute(name) { find_variable(variables, name) } else { find_attribute(variables, name) };
        shown.map(|variable| &variable.value)
    }
}

fn on_one_line_if_single(arguments: String) -> String {
    if arguments.matches('\n').count() == 1 { format!(" {}", arguments.trim_start()) } else { arguments }
}
