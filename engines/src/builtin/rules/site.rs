//! The failing statement with everything around it that the rules look at.

use std::ops::Range;

use abap::dump::{Dump, Value, Variable};
use abap::{Blocks, Direction, Method, Outline, Parameter, Signature, Sources, Statement, Visibility};

use super::convention::raised;
use super::flow::{roots, writes};
use super::intent::{Comments, Intent};
use super::types::{Shape, Types, typing_of};
use super::values::{self, find_attribute, find_variable};
use crate::Suspect;
use crate::explain::describe;

/// The object in which a dump stopped.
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
    pub signature: Option<(&'a str, Signature)>,
    pub comments: Comments,
    pub intent: Intent,
    pub blocks: Blocks,
    /// The failing statement's index in the method's body.
    pub at: usize,
}

impl<'a> Site<'a> {
    pub fn new(dump: &'a Dump, target: &'a Target<'a>, method: &'a Method, at: usize) -> Self {
        let declared = target.types.signature(&method.class, &method.name);
        let declaration = declared.as_ref().map(|(owner, own)| (target.types.source_of(owner), *owner, own));
        let comments = Comments::of(target.sources.get(method.include).as_str(), method, declaration);
        let signature =
            declared.map(|(owner, own)| (owner.name.as_str(), own)).or_else(|| Some(("", method.own_signature()?)));
        let intent = comments.intent(method.body.iter().any(|statement| raised(statement).is_some()));
        Self { dump, target, method, signature, comments, intent, blocks: Blocks::of(&method.body), at }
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

    /// One of the method's statements on one line, without its period.
    pub fn whole(&self, statement: &Statement) -> String {
        self.written(statement, 0..statement.tokens.len())
    }

    /// The statements in the innermost loop around the one at this index.
    pub fn pass(&self, at: usize) -> Option<Range<usize>> {
        self.blocks.around(at).filter(|block| block.is_loop).last().map(|block| block.start() + 1..block.end)
    }

    /// New code in the method's letter case. Each `$` stands for the next part, which stays as it is.
    pub fn code(&self, template: &str, parts: &[&str]) -> String {
        let template = self.keywords(template);
        template.split('$').zip(parts.iter().chain([&""])).flat_map(|(fixed, part)| [fixed, part]).collect()
    }

    /// The wanted name, numbered if the method or its class uses it already.
    pub fn free_name(&self, wanted: &str) -> String {
        let is_free = |name: &String| {
            let name = name.to_uppercase();
            !self.is_hidden(&name) && self.attribute(&name).is_none() && !self.body().iter().any(|s| s.mentions(&name))
        };
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        [wanted.to_owned()].into_iter().chain(numbered).find(is_free).expect("the taken names are finite")
    }

    /// Puts keywords into the letter case that the method uses.
    pub fn keywords(&self, keywords: &str) -> String {
        let first = if self.method.is_event() {
            self.body().iter().find(|s| s.keyword().is_some())
        } else {
            Some(&self.method.header)
        };
        let lower = first.is_some_and(|first| self.written(first, 0..1).starts_with(char::is_lowercase));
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
        !self.method.is_event() && self.body().iter().any(|statement| statement.declared_names().contains(&name))
    }

    /// Whether it can only be a variable of the whole program.
    pub fn is_global(&self, name: &str) -> bool {
        self.method.class.is_empty() && !self.is_hidden(name.split('-').next().unwrap_or(name))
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
        let everywhere = own != name || self.attribute(root).is_some() || self.is_global(root);
        let methods = self.siblings().filter(|method| everywhere || method.name == self.method.name);
        methods.flat_map(|method| &method.body).filter(|statement| writes(statement, root)).collect()
    }

    /// The methods of the same class, this one included.
    pub fn siblings(&self) -> impl Iterator<Item = &'a Method> {
        self.target.outline.methods.iter().filter(|method| method.class == self.method.class)
    }

    /// These variables, and the parameters and local variables from which they get their values.
    pub fn with_origins<'n>(&self, names: &[&'n str]) -> Vec<&'n str>
    where
        'a: 'n,
    {
        let mut names = names.to_vec();
        let mut next = 0;
        while let Some(name) = names.get(next).copied() {
            for writer in self.body().iter().filter(|statement| writes(statement, name)) {
                for origin in roots(writer, 0..writer.tokens.len()) {
                    if self.is_hidden(origin) && !names.contains(&origin) {
                        names.push(origin);
                    }
                }
            }
            next += 1;
        }
        names
    }

    /// The `CONSTANTS` statements of the method and its class.
    pub fn constants(&self) -> impl Iterator<Item = &'a Statement> {
        let members = self.target.outline.definition(&self.method.class).into_iter().flat_map(|class| &class.members);
        self.body()
            .iter()
            .chain(members.map(|(_, member)| member))
            .filter(|statement| statement.starts_with("CONSTANTS"))
    }

    /// What is to stand in for a missing value: a literal that the comments name, or a constant that no code uses
    /// and that is called a default or named in the comments.
    pub fn named_default(&self) -> Option<String> {
        let is_meant = |name: &&str| {
            let mut code = self.siblings().flat_map(|method| &method.body).filter(|s| !s.starts_with("CONSTANTS"));
            let is_called_so = ["DEFAULT", "FALLBACK", "STANDARD", "UNKNOWN"].iter().any(|word| name.contains(word));
            (is_called_so || self.comments.say(&[&name.to_lowercase()])) && !code.any(|s| s.mentions(name))
        };
        let plain = self.constants().filter(|constant| constant.has("VALUE"));
        match plain.filter_map(|constant| constant.word(1)).filter(is_meant).collect::<Vec<_>>()[..] {
            [only] => Some(only.to_lowercase()),
            _ => self.comments.default_literal(),
        }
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

    /// The shape of a variable, or of one of its components.
    pub fn shape(&self, name: &str) -> Option<Shape> {
        let mut path = name.trim_start_matches("ME->").split('-');
        let (owner, typing) = self.typing(path.next()?)?;
        path.try_fold(self.target.types.shape(owner, &typing), |shape, name| shape.component(name).cloned())
    }

    /// How a variable is typed, and in which class that stands.
    pub fn typing(&self, name: &str) -> Option<(&'a str, String)> {
        if let Some(parameter) = self.parameter(name) {
            return Some((self.signature.as_ref()?.0, parameter.typing.clone()));
        }
        let declaration = self.declaration(name).or(self.attribute(name).map(|(_, declaration)| declaration));
        let global = || self.target.outline.loose.iter().find(|statement| statement.declared_names() == [name]);
        let declaration = declaration.or_else(global)?;
        Some((&self.method.class, typing_of(declaration)))
    }

    /// The statement that declares a local variable, unless that is done inline.
    pub fn declaration(&self, name: &str) -> Option<&'a Statement> {
        let mut declarations = self.body().iter().filter(|s| s.starts_with_any(&["DATA", "STATICS", "FIELD-SYMBOLS"]));
        declarations.find(|statement| statement.declared_names() == [name])
    }
}
