//! The declaration of a method, an event, a subroutine or a function module.

use super::parser::Parser;
use super::statement::Detail;
use super::{Expr, Typing};

#[derive(Debug, Clone, Default)]
pub struct Signature {
    pub name: String,
    pub is_static: bool,
    pub is_test: bool,
    pub is_abstract: bool,
    pub is_final: bool,
    /// A redefinition has its parameters in a superclass.
    pub is_redefinition: bool,
    pub parameters: Vec<Parameter>,
    /// The names after `RAISING` or `EXCEPTIONS`.
    pub exceptions: Vec<String>,
    /// Whether they stand after `EXCEPTIONS`.
    pub is_classic: bool,
    pub preferred: Option<String>,
    /// The event that it handles, and that event's class.
    pub event: Option<(String, String)>,
}

#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: String,
    pub direction: Direction,
    pub typing: Option<Typing>,
    /// It is `OPTIONAL`, or has a default.
    pub optional: bool,
    pub default: Option<Expr>,
    pub by_value: bool,
    /// It stands after `TABLES`, and counts as changing.
    pub is_table: bool,
}

/// As the procedure sees it. `USING` counts as importing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    Importing,
    Exporting,
    Changing,
    Returning,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Protected,
    Private,
}

impl Signature {
    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }
}

impl Parser<'_> {
    /// What follows `METHODS`, `EVENTS`, `FORM` or `FUNCTION`.
    pub fn signature(&mut self) -> Option<()> {
        let is_static = !matches!(self.keywords.first(), Some(&"METHODS" | &"EVENTS"));
        let mut signature = Signature { name: self.take_name()?, is_static, ..Signature::default() };
        let (mut direction, mut is_table) = (None, false);
        while !self.is_done() {
            // A parameter may have the name of a keyword.
            let is_typed = ["TYPE", "LIKE", "STRUCTURE"].iter().any(|word| self.is_at(1, word)) || self.is_glued(1);
            let start = self.at;
            match self.take_word()? {
                _ if is_typed && direction.is_some() => {
                    self.at = start;
                    signature.parameters.push(self.parameter(direction?, is_table)?);
                }
                "IMPORTING" | "USING" => (direction, is_table) = (Some(Direction::Importing), false),
                "EXPORTING" => (direction, is_table) = (Some(Direction::Exporting), false),
                word @ ("CHANGING" | "TABLES") => (direction, is_table) = (Some(Direction::Changing), word == "TABLES"),
                "RETURNING" => direction = Some(Direction::Returning),
                word @ ("RAISING" | "EXCEPTIONS") => {
                    let names = self.tokens[self.at..].iter().filter_map(|token| token.word());
                    signature.exceptions = names.filter(|&name| name != "RESUMABLE").map(str::to_owned).collect();
                    (signature.is_classic, self.at) = (word == "EXCEPTIONS", self.tokens.len());
                }
                "PREFERRED" if self.eat("PARAMETER") => signature.preferred = Some(self.take_word()?.to_owned()),
                "FOR" if self.eat("TESTING") => signature.is_test = true,
                "FOR" if self.eat("EVENT") => {
                    let event = self.take_name().filter(|_| self.eat("OF"))?;
                    signature.event = Some((event, self.take_name()?));
                }
                // A handler of a behavior, or a function of the database: their parameters have derived types.
                "FOR" | "AMDP" => self.at = self.tokens.len(),
                _ if direction.is_some() => {
                    self.at = start;
                    signature.parameters.push(self.parameter(direction?, is_table)?);
                }
                "ABSTRACT" => signature.is_abstract = true,
                "FINAL" => signature.is_final = true,
                "REDEFINITION" => signature.is_redefinition = true,
                "DEFAULT" if self.eat("IGNORE") || self.eat("FAIL") => {}
                _ => return None,
            }
        }
        self.detail = Detail::Signature(signature.into());
        Some(())
    }

    fn parameter(&mut self, direction: Direction, is_table: bool) -> Option<Parameter> {
        let mut name = self.take_word()?;
        let by_value = name == "VALUE" && self.is("(");
        if self.is_glued(0) && self.eat("(") {
            name = self.take_word().filter(|_| self.eat(")"))?;
        }
        let typing = self.attempt(Self::typing);
        let is_name = |parser: &Self| parser.is_at(1, "TYPE") || parser.is_at(1, "LIKE");
        let default = if !is_name(self) && self.eat("DEFAULT") { Some(self.value()?) } else { None };
        let optional = default.is_some() || (!is_name(self) && self.eat("OPTIONAL"));
        Some(Parameter { name: name.to_owned(), direction, typing, optional, default, by_value, is_table })
    }
}
