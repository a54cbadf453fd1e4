//! The failing statement with everything around it that the rules look at.

use std::ops::Range;

use abap::dump::{Dump, Value, Variable};
use abap::{Blocks, Definition, Direction, Method, Outline, Parameter, Signature, Sources, Statement, Visibility};

use super::flow::writes;
use super::intent::Intent;
use super::types::{Shape, Types, typing_of};
use super::values::{self, find_attribute, find_variable};
use crate::Suspect;
use crate::explain::describe;

/// The class in which a dump stopped.
pub(super) struct Target<'a> {
    pub suspect: &'a Suspect,
    pub sources: &'a Sources,
    pub outline: &'a Outline,
    pub types: &'a Types<'a>,
}

pub(super) struct Site<'a> {
    pub dump: &'a Dump,
    pub target: &'a Target<'a>,
    pub method: &'a Method,
    /// With the class or interface that declares it. `None` if that cannot be read.
    pub signature: Option<(&'a Definition, Signature)>,
    pub intent: Intent,
    pub blocks: Blocks,
    /// The failing statement's index in the method's body.
    pub at: usize,
}

impl<'a> Site<'a> {
    pub fn new(dump: &'a Dump, target: &'a Target<'a>, method: &'a Method, at: usize) -> Self {
        let signature = target.types.signature(&method.class, &method.name);
        let declaration = signature.as_ref().map(|(owner, own)| (target.types.source_of(owner), *owner, own));
        let intent = Intent::of(target.sources.get(method.include).as_str(), method, declaration);
        Self { dump, target, method, signature, intent, blocks: Blocks::of(&method.body), at }
    }

    pub fn body(&self) -> &'a [Statement] {
        &self.method.body
    }

    pub fn statement(&self) -> &'a Statement {
        &self.method.body[self.at]
    }

    pub fn source(&self) -> &'a str {
        self.target.sources.get(self.method.include).as_str()
    }

    /// Tokens of one of the method's statements, as they are written.
    pub fn written(&self, statement: &Statement, tokens: Range<usize>) -> String {
        statement.written(tokens, self.source())
    }

    /// Puts keywords into the letter case that the method uses.
    pub fn keywords(&self, keywords: &str) -> String {
        let lower = self.written(&self.method.header, 0..1) == "method";
        if lower { keywords.to_ascii_lowercase() } else { keywords.to_owned() }
    }

    /// The dump's entry for a name as the method writes it. A local name hides an attribute.
    pub fn variable(&self, name: &str) -> Option<&'a Variable> {
        let variables = self.dump.variables();
        let own = name.trim_start_matches("ME->");
        let attribute = || find_attribute(variables, &self.method.class, own);
        match (self.is_hidden(own.split('-').next().unwrap_or(own)), own == name) {
            (true, true) => find_variable(variables, own),
            (true, false) => attribute(),
            (false, _) => find_variable(variables, own).or_else(attribute),
        }
    }

    /// The value of a variable, or of a component if the dump shows only its whole structure.
    pub fn value(&self, name: &str) -> Option<Value> {
        if let Some(variable) = self.variable(name) {
            return Some(variable.value.clone());
        }
        let (root, path) = name.trim_start_matches("ME->").split_once('-')?;
        let whole = self.variable(&name[..name.len() - path.len() - 1])?;
        let Value::Structure { components, complete: true } = &whole.value else { return None };
        let shape = self.shape(root)?;
        let field = values::fields(components, &shape)?.into_iter().find(|field| field.path == path)?;
        Some(if *field.shape == Shape::Number { Value::Number(field.text) } else { Value::Text(field.text) })
    }

    pub fn is_local(&self, name: &str) -> bool {
        self.body().iter().any(|statement| statement.declared_names().contains(&name))
    }

    /// The declaration of the attribute that this name means in the method.
    pub fn attribute(&self, name: &str) -> Option<&'a (Visibility, Statement)> {
        self.target.outline.definition(&self.method.class)?.attribute(name).filter(|_| !self.is_hidden(name))
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.signature.as_ref()?.1.parameter(name)
    }

    /// The statements that can give this variable a value: those of the method, or of the class for an attribute.
    pub fn writers(&self, name: &str) -> Vec<&'a Statement> {
        let own = name.trim_start_matches("ME->");
        let root = own.split('-').next().unwrap_or(own);
        let everywhere = own != name || self.attribute(root).is_some();
        let methods = self.target.outline.methods.iter().filter(|method| method.class == self.method.class);
        let methods = methods.filter(|method| everywhere || method.name == self.method.name);
        methods.flat_map(|method| &method.body).filter(|statement| writes(statement, root)).collect()
    }

    /// Whether only this class can give the variable a value, and never does.
    pub fn is_never_set(&self, name: &str) -> bool {
        let is_closed = |(visibility, declaration): &(Visibility, Statement)| {
            (*visibility == Visibility::Private || declaration.has("READ-ONLY")) && !declaration.has("VALUE")
        };
        let own = name.trim_start_matches("ME->");
        (self.is_local(own) || self.attribute(own).is_some_and(is_closed)) && self.writers(name).is_empty()
    }

    /// A sentence with the values that the method was called with.
    pub fn inputs(&self) -> String {
        let parameters = self.signature.iter().flat_map(|(_, signature)| &signature.parameters);
        let values: Vec<String> = parameters
            .filter(|parameter| parameter.direction == Direction::Importing)
            .filter_map(|parameter| self.variable(&parameter.name))
            .filter(|variable| !matches!(variable.value, Value::Reference(_)))
            .map(|variable| describe(&variable.name, &variable.value))
            .collect();
        if values.is_empty() { String::new() } else { format!(" In this call {}.", values.join(", ")) }
    }

    fn is_hidden(&self, name: &str) -> bool {
        self.is_local(name) || self.parameter(name).is_some()
    }

    fn shape(&self, name: &str) -> Option<Shape> {
        if let Some(parameter) = self.parameter(name) {
            return Some(self.target.types.shape(&self.signature.as_ref()?.0.name, &parameter.typing));
        }
        let local =
            self.body().iter().find(|statement| statement.keyword().is_some() && statement.declared_names() == [name]);
        let declaration = local.or(self.attribute(name).map(|(_, declaration)| declaration))?;
        Some(self.target.types.shape(&self.method.class, &typing_of(declaration)))
    }
}
