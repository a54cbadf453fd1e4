//! The failing statement with everything around it that the rules look at.

use std::ops::Range;

use abap::dump::{Dump, Value, Variable};
use abap::{Blocks, Direction, Method, Object, Outline, Signature, Sources, Statement};

use crate::explain::describe;

pub(super) struct Site<'a> {
    pub dump: &'a Dump,
    pub class: &'a Object,
    pub sources: &'a Sources,
    pub outline: &'a Outline,
    pub method: &'a Method,
    /// `None` if the method is declared in an interface.
    pub signature: Option<Signature>,
    pub blocks: Blocks,
    /// The failing statement's index in the method's body.
    pub at: usize,
}

impl<'a> Site<'a> {
    pub fn new(
        dump: &'a Dump,
        class: &'a Object,
        sources: &'a Sources,
        outline: &'a Outline,
        method: &'a Method,
        at: usize,
    ) -> Self {
        let signature = outline.definition(&method.class).and_then(|class| class.signature(&method.name));
        Self { dump, class, sources, outline, method, signature, blocks: Blocks::of(&method.body), at }
    }

    pub fn body(&self) -> &'a [Statement] {
        &self.method.body
    }

    pub fn statement(&self) -> &'a Statement {
        &self.method.body[self.at]
    }

    pub fn source(&self) -> &'a str {
        self.sources.get(self.method.include).as_str()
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

    pub fn variable(&self, name: &str) -> Option<&'a Variable> {
        find_variable(self.dump.variables(), name)
    }

    pub fn is_local(&self, name: &str) -> bool {
        self.body().iter().any(|statement| statement.declared_names().contains(&name))
    }

    pub fn is_attribute(&self, name: &str) -> bool {
        let is_parameter = self.signature.as_ref().is_some_and(|signature| signature.parameter(name).is_some());
        let class = self.outline.definition(&self.method.class);
        !is_parameter && !self.is_local(name) && class.is_some_and(|class| class.attribute(name).is_some())
    }

    pub fn direction(&self, name: &str) -> Option<Direction> {
        Some(self.signature.as_ref()?.parameter(name)?.direction)
    }

    /// The statements that can give this variable a value: those of the method, or of the class for an attribute.
    pub fn writers(&self, name: &str) -> Vec<&'a Statement> {
        let everywhere = self.is_attribute(name);
        let methods = self
            .outline
            .methods
            .iter()
            .filter(|method| method.class == self.method.class && (everywhere || method.name == self.method.name));
        methods.flat_map(|method| &method.body).filter(|statement| may_write(statement, name)).collect()
    }

    /// A sentence with the values that the method was called with.
    pub fn inputs(&self) -> String {
        let parameters = self.signature.iter().flat_map(|signature| &signature.parameters);
        let values: Vec<String> = parameters
            .filter(|parameter| parameter.direction == Direction::Importing)
            .filter_map(|parameter| self.variable(&parameter.name))
            .filter(|variable| !matches!(variable.value, Value::Reference(_)))
            .map(|variable| describe(&variable.name, &variable.value))
            .collect();
        if values.is_empty() { String::new() } else { format!(" In this call {}.", values.join(", ")) }
    }
}

/// A dump may show an attribute by itself, after `ME->` or after its class.
pub(super) fn find_variable<'a>(variables: &'a [Variable], name: &str) -> Option<&'a Variable> {
    let name = name.trim_start_matches("ME->");
    let exact = variables.iter().find(|variable| variable.name.trim_end_matches("[]") == name);
    exact.or_else(|| find_attribute(variables, name))
}

pub(super) fn find_attribute<'a>(variables: &'a [Variable], name: &str) -> Option<&'a Variable> {
    variables.iter().find(|variable| {
        let owner = variable.name.trim_end_matches("[]").strip_suffix(name);
        owner.is_some_and(|owner| owner == "ME->" || owner.ends_with("=>"))
    })
}

/// The data object that an assignment gives a value.
pub(super) fn assigned(statement: &Statement) -> Option<&str> {
    statement.assignment()?;
    let skips = ["ME ->", "DATA (", "FINAL ("].iter().any(|words| statement.has_at(0, words));
    statement.tokens.get(if skips { 2 } else { 0 })?.root()
}

/// Whether the statement uses the value of this data object.
pub(super) fn reads(statement: &Statement, name: &str) -> bool {
    let declares = statement.declared_names().contains(&name);
    match statement.assignment() {
        Some(operator) => statement.tokens[operator..].iter().any(|token| token.root() == Some(name)),
        None => statement.mentions(name) && !declares && !statement.starts_with("CLEAR"),
    }
}

fn may_write(statement: &Statement, name: &str) -> bool {
    const WRITING: [&str; 14] = [
        "INTO",
        "TO",
        "TABLE",
        "FROM",
        "ASSIGNING",
        "IMPORTING",
        "CHANGING",
        "RECEIVING",
        "COUNT",
        "LINES",
        "LENGTH",
        "OFFSET",
        "MULTIPLY",
        "DIVIDE",
    ];
    if statement.starts_with_any(&["DATA", "CLASS-DATA", "STATICS", "CONSTANTS"]) {
        return statement.word(1) == Some(name) && statement.has("VALUE");
    }
    let first_target = WRITING.iter().filter_map(|word| statement.after(word)).min();
    let is_target =
        first_target.is_some_and(|at| statement.tokens[at..].iter().any(|token| token.root() == Some(name)));
    // These two name their table after `TABLE` or before `INTO`, and only read it.
    let only_reads = statement.starts_with_any(&["READ TABLE", "LOOP AT"])
        && statement.operand(2).any(|at| statement.tokens[at].root() == Some(name));
    assigned(statement) == Some(name) || (is_target && !only_reads)
}
