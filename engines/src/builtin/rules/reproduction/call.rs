//! The statements that make one of the dump's calls again: its object, its state and its arguments.

use abap::dump::{Frame, Value};
use abap::{Definition, Direction, Parameter, Signature, Statement, Visibility};

use super::literal::literal;
use crate::builtin::rules::Doubt;
use crate::builtin::rules::flow::{assigned, writes};
use crate::builtin::rules::site::Site;
use crate::builtin::rules::types::{Shape, typing_of};
use crate::builtin::rules::values::{find_attribute, find_variable};

/// The test's own names, which no parameter may take.
pub(super) const OBJECT: &str = "cut";
pub(super) const EXPECTED: &str = "expected";

const LONGEST_NAME: usize = 30;

pub(super) struct Call {
    pub declarations: Vec<String>,
    pub preparation: Vec<String>,
    pub statement: String,
    /// The variable or attribute that holds the outcome.
    pub result: String,
    pub result_shape: Shape,
    pub needs_friendship: bool,
    /// The inputs that the dump shows in part or not at all.
    pub incomplete: Vec<String>,
}

struct Builder<'a> {
    site: &'a Site<'a>,
    frame: &'a Frame,
    class: &'a Definition,
    names: Vec<String>,
    call: Call,
}

impl Call {
    /// `affected` names what the fix leaves empty, which is the best thing to assert.
    pub fn repeating(frame: &Frame, site: &Site, affected: &[&str]) -> Result<Self, Doubt> {
        let name = frame.procedure.as_deref().unwrap_or_default();
        let undeclared = || Doubt(format!("the declaration of {name} cannot be read"));
        let class = site.target.outline.definition(site.target.suspect.object.name.as_str()).ok_or_else(undeclared)?;
        let (owner, signature) = site.target.types.signature(&class.name, name).ok_or_else(undeclared)?;
        if matches!(name, "CONSTRUCTOR" | "CLASS_CONSTRUCTOR") {
            return Err(Doubt(format!("a test cannot call {name} like a method")));
        }
        let call = Self {
            declarations: Vec::new(),
            preparation: Vec::new(),
            statement: String::new(),
            result: String::new(),
            result_shape: Shape::Unknown,
            needs_friendship: signature.visibility != Visibility::Public,
            incomplete: Vec::new(),
        };
        let mut builder = Builder { site, frame, class, names: vec![OBJECT.into(), EXPECTED.into()], call };
        let receiver = builder.receiver(&signature)?;
        let result = builder.result(&signature, &receiver, affected)?;
        let (returned, arguments) = builder.arguments(&owner.name, &signature, result)?;
        builder.call.statement = format!("{returned}{receiver}{}({arguments} ).", name.to_lowercase());
        Ok(builder.call)
    }
}

impl<'a> Builder<'a> {
    /// Prepares what the method is called on, and returns it with its selector.
    fn receiver(&mut self, signature: &Signature) -> Result<String, Doubt> {
        let class = self.class.name.to_lowercase();
        let mut set_by_constructor = Vec::new();
        if !signature.is_static {
            if self.class.header.has("ABSTRACT") {
                return Err(Doubt(format!("{} is abstract", self.class.name)));
            }
            self.call.needs_friendship |=
                self.class.header.has("CREATE PRIVATE") || self.class.header.has("CREATE PROTECTED");
            let arguments = self.constructor_arguments(&mut set_by_constructor)?;
            self.call.preparation.push(format!("DATA({OBJECT}) = NEW {class}({arguments} )."));
        }
        let receiver = if signature.is_static { format!("{class}=>") } else { format!("{OBJECT}->") };
        self.restore_state(&receiver, signature, &set_by_constructor);
        Ok(receiver)
    }

    /// What the dump does not show stays initial. The trial shows if it is needed.
    fn constructor_arguments(&mut self, set: &mut Vec<&'a str>) -> Result<String, Doubt> {
        let Some((owner, constructor)) = self.site.target.types.signature(&self.class.name, "CONSTRUCTOR") else {
            return Ok(String::new());
        };
        let mut arguments = String::new();
        for parameter in &constructor.parameters {
            let kept = self.attribute_that_keeps(&parameter.name);
            let value = kept.and_then(|name| self.attribute_value(name));
            if value.is_some() || !parameter.optional {
                let wanted = format!("new_{}", parameter.name);
                let (variable, shape) = self.declare(&owner.name, &wanted, parameter, value)?;
                if !value.is_some_and(|value| self.set(&variable, &parameter.name, value, &shape)) {
                    self.call.incomplete.push(parameter.name.clone());
                }
                arguments += &format!("\n      {} = {variable}", parameter.name.to_lowercase());
                set.extend(kept);
            }
        }
        Ok(on_one_line_if_single(arguments))
    }

    /// Sets the attributes that calls before the failing one may have changed.
    fn restore_state(&mut self, receiver: &str, signature: &Signature, done: &[&str]) {
        let kinds: &[&str] = if signature.is_static { &["CLASS-DATA"] } else { &["DATA", "CLASS-DATA"] };
        for (visibility, declaration) in self.class.members.iter().filter(|(_, s)| s.starts_with_any(kinds)) {
            let name = declaration.word(1).unwrap_or_default();
            let Some(value) = self.attribute_value(name) else { continue };
            let methods = self.site.target.outline.methods.iter().filter(|method| method.class == self.class.name);
            let mut writing = methods.filter(|method| method.body.iter().any(|statement| writes(statement, name)));
            // The instance constructor's work comes out differently unless it got the same arguments.
            let has_arguments = self.class.signature("CONSTRUCTOR").is_some_and(|own| !own.parameters.is_empty());
            let is_state = writing.any(|method| match method.name.as_str() {
                "CLASS_CONSTRUCTOR" => false,
                "CONSTRUCTOR" => has_arguments && !done.contains(&name),
                _ => true,
            });
            let is_open = *visibility == Visibility::Public && !declaration.has("READ-ONLY");
            if is_state || (is_open && !done.contains(&name)) {
                let shape = self.site.target.types.shape(&self.class.name, &typing_of(declaration));
                let is_set = self.set(&format!("{receiver}{}", name.to_lowercase()), name, value, &shape);
                self.call.needs_friendship |= is_set && !is_open;
            }
        }
    }

    /// The parameter to assert, or `None` if that is an attribute.
    fn result<'s>(
        &mut self,
        signature: &'s Signature,
        receiver: &str,
        affected: &[&str],
    ) -> Result<Option<&'s str>, Doubt> {
        let ways = [Direction::Returning, Direction::Exporting, Direction::Changing].into_iter();
        let outputs =
            ways.flat_map(|way| signature.parameters.iter().filter(move |parameter| parameter.direction == way));
        if let Some(output) = outputs.min_by_key(|output| !affected.contains(&output.name.as_str())) {
            return Ok(Some(&output.name));
        }
        let mut attributes = affected.iter().filter_map(|name| self.site.attribute(name));
        let reachable =
            attributes.find(|(_, declaration)| !signature.is_static || declaration.starts_with("CLASS-DATA"));
        let (visibility, declaration) = reachable
            .filter(|_| self.site.method.class == self.class.name)
            .ok_or_else(|| Doubt(format!("{} has no result that a test could assert", signature.name)))?;
        self.call.result = format!("{receiver}{}", declaration.word(1).unwrap_or_default().to_lowercase());
        self.call.result_shape = self.site.target.types.shape(&self.class.name, &typing_of(declaration));
        self.call.needs_friendship |= *visibility != Visibility::Public;
        Ok(None)
    }

    /// What stands before the call, and what stands in its brackets.
    fn arguments(
        &mut self,
        owner: &str,
        signature: &Signature,
        result: Option<&str>,
    ) -> Result<(String, String), Doubt> {
        let only_inputs =
            signature.parameters.iter().all(|p| matches!(p.direction, Direction::Importing | Direction::Returning));
        let (mut returned, mut arguments) = (String::new(), String::new());
        let mut section = only_inputs.then_some(Direction::Importing);
        for parameter in &signature.parameters {
            let is_input = matches!(parameter.direction, Direction::Importing | Direction::Changing);
            let is_result = result == Some(&parameter.name);
            let shown = find_variable(&self.frame.variables, &parameter.name).filter(|_| is_input);
            let value = shown.map(|variable| &variable.value);
            let is_initial_reference = matches!(value, Some(Value::Reference(text)) if text.ends_with(":initial}"));
            let can_be_left_out = parameter.optional && (value.is_none() || is_initial_reference);
            if !is_result && (can_be_left_out || (!is_input && !is_complete(&parameter.typing))) {
                continue;
            }
            let (variable, shape) = self.declare(owner, &parameter.name, parameter, value)?;
            if is_input && !is_initial_reference && !can_be_left_out {
                self.fill(&variable, parameter, value, &shape)?;
            }
            if is_result {
                (self.call.result, self.call.result_shape) = (variable.clone(), shape);
            }
            let keyword = match parameter.direction {
                Direction::Returning => {
                    returned = format!("{variable} = ");
                    continue;
                }
                direction if section.replace(direction) == Some(direction) => "",
                Direction::Importing => "EXPORTING ",
                Direction::Changing => "CHANGING ",
                Direction::Exporting => "IMPORTING ",
            };
            arguments += &format!("\n      {keyword}{} = {variable}", parameter.name.to_lowercase());
        }
        Ok((returned, on_one_line_if_single(arguments)))
    }

    fn fill(
        &mut self,
        variable: &str,
        parameter: &Parameter,
        value: Option<&Value>,
        shape: &Shape,
    ) -> Result<(), Doubt> {
        let name = &parameter.name;
        if value.is_some_and(|value| self.set(variable, name, value, shape)) {
            return Ok(());
        }
        // A dump also lists the components that the code near the stop uses. An object stays initial.
        let mut is_usable = parameter.typing.starts_with("TYPE REF TO");
        for shown in &self.frame.variables {
            let path = shown.name.strip_prefix(name).and_then(|rest| rest.strip_prefix('-'));
            let Some(path) = path.filter(|path| is_component_path(path)) else { continue };
            let target = format!("{variable}-{}", path.to_lowercase());
            let component = path.split('-').try_fold(shape, Shape::component).unwrap_or(&Shape::Unknown);
            let is_new = !self.call.preparation.iter().any(|line| line.starts_with(&format!("{target} =")));
            is_usable |= is_new && self.set(&target, name, &shown.value, component);
        }
        self.call.incomplete.push(name.clone());
        match (is_usable, value) {
            (true, _) => Ok(()),
            (false, Some(_)) => Err(Doubt(format!("the value of {name} cannot be rebuilt from the dump"))),
            (false, None) => Err(Doubt(format!("the dump does not show the value of {name}"))),
        }
    }

    /// Whether the value can be written down.
    fn set(&mut self, target: &str, name: &str, value: &Value, shape: &Shape) -> bool {
        let Some(literal) = literal(value, shape) else { return false };
        self.call.preparation.push(format!("{target} = {}.", literal.text));
        self.call.incomplete.extend((!literal.is_whole).then(|| name.to_owned()));
        true
    }

    /// Declares a variable for the parameter, under a free name close to the wanted one.
    fn declare(
        &mut self,
        owner: &str,
        wanted: &str,
        parameter: &Parameter,
        value: Option<&Value>,
    ) -> Result<(String, Shape), Doubt> {
        let typing = completed(&parameter.typing, value)
            .ok_or_else(|| Doubt(format!("the dump does not show which type {} had", parameter.name)))?;
        let (qualified, is_private) = self.site.target.types.qualified(owner, &typing);
        self.call.needs_friendship |= is_private;

        let numbered = |number: usize| {
            let suffix = if number == 1 { String::new() } else { number.to_string() };
            wanted.to_lowercase().chars().take(LONGEST_NAME - suffix.len()).collect::<String>() + &suffix
        };
        let name = (1..).map(numbered).find(|name| !self.names.contains(name)).expect("the taken names are finite");
        self.names.push(name.clone());
        self.call.declarations.push(format!("DATA {name} {qualified}."));
        Ok((name, self.site.target.types.shape(owner, &typing)))
    }

    /// The attribute to which the constructor copies this parameter.
    fn attribute_that_keeps(&self, parameter: &str) -> Option<&'a str> {
        let constructor = self.site.target.outline.method(&self.class.name, "CONSTRUCTOR")?;
        let copies = |s: &&Statement| {
            let copies_it = s.assignment().is_some_and(|at| s.normal_of(at + 1..s.tokens.len()) == parameter);
            copies_it && s.word(s.operand(0).end - 1) == assigned(s)
        };
        constructor.body.iter().filter(copies).find_map(assigned)
    }

    fn attribute_value(&self, name: &str) -> Option<&'a Value> {
        let is_own_method = self.site.method.class == self.class.name;
        let at_stop = self.site.variable(&format!("ME->{name}")).filter(|_| is_own_method);
        let shown = at_stop.or_else(|| find_attribute(&self.frame.variables, &self.class.name, name));
        shown.map(|variable| &variable.value)
    }
}

/// A type for a variable. Where the parameter's is generic, the value hints at one.
fn completed(typing: &str, value: Option<&Value>) -> Option<String> {
    let decimals = |number: &str| number.trim_end_matches('-').split_once('.').map(|(_, digits)| digits.len());
    Some(match (typing.strip_prefix("TYPE ")?, value) {
        _ if is_complete(typing) => typing.to_owned(),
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

fn is_complete(typing: &str) -> bool {
    const GENERIC: [&str; 12] =
        ["ANY", "DATA", "SIMPLE", "NUMERIC", "DECFLOAT", "CSEQUENCE", "XSEQUENCE", "CLIKE", "C", "N", "P", "X"];
    typing.strip_prefix("TYPE ").is_some_and(|name| !GENERIC.contains(&name)) && !typing.ends_with(" TABLE")
}

/// The name comes from the dump and goes into code.
fn is_component_path(path: &str) -> bool {
    path.split('-')
        .all(|name| !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_/".contains(&b)))
}

fn on_one_line_if_single(arguments: String) -> String {
    if arguments.matches('\n').count() == 1 { format!(" {}", arguments.trim_start()) } else { arguments }
}
