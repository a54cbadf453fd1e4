//! Follows a parameter's type through the class's own types and those of other classes and interfaces.

use std::collections::BTreeMap;

use abap::{Definition, Outline, Statement, Visibility};

/// What a value of some type looks like, which is all that writing one down takes.
#[derive(Debug, PartialEq)]
pub(super) enum Shape {
    /// Elementary, or a dictionary type, whose make-up the rules cannot see.
    Opaque,
    Reference,
    Structure(Vec<(String, Shape)>),
    Table(Box<Shape>),
}

/// A class or interface that must be read first.
#[derive(Debug)]
pub(super) struct Unread(pub String);

/// The definitions at hand: the target's, and those read since.
pub(super) struct Types<'a> {
    pub target: &'a Outline,
    pub others: &'a BTreeMap<String, Outline>,
}

/// Real types nest far less. The bound ends a cycle in source that does not compile.
const DEEPEST: usize = 16;

impl Types<'_> {
    pub fn definition(&self, name: &str) -> Result<Option<&Definition>, Unread> {
        match (self.target.definition(name), self.others.get(name)) {
            (Some(own), _) => Ok(Some(own)),
            (None, Some(other)) => Ok(other.definition(name)),
            (None, None) => Err(Unread(name.to_owned())),
        }
    }

    /// `typing` is in normal spelling, such as `TYPE STANDARD TABLE OF TY_ROW WITH EMPTY KEY`, and stands in `owner`.
    pub fn shape(&self, owner: &str, typing: &str) -> Result<Shape, Unread> {
        self.shape_at(owner, typing, 0)
    }

    /// The typing as it must be written outside its owner, and whether only a friend may write it.
    pub fn qualified(&self, owner: &str, typing: &str) -> Result<(String, bool), Unread> {
        let (keywords, name) = typing.rsplit_once(' ').unwrap_or(("TYPE", typing));
        let (qualifier, local) = name.split_once("=>").unwrap_or((owner, name));
        let root = local.split('-').next().unwrap_or(local);
        let definition = if qualifier == owner { self.definition(owner)? } else { None };
        Ok(match definition.and_then(|definition| declaration(definition, root)) {
            Some((_, visibility)) => {
                (format!("{keywords} {}", format!("{owner}=>{local}").to_lowercase()), visibility != Visibility::Public)
            }
            None => (format!("{keywords} {}", name.replace('~', "=>").to_lowercase()), false),
        })
    }

    fn shape_at(&self, owner: &str, typing: &str, depth: usize) -> Result<Shape, Unread> {
        let words: Vec<&str> = typing.split(' ').collect();
        let named = |name: &str| self.named(owner, name, depth + 1);
        match words[..] {
            _ if depth > DEEPEST => Ok(Shape::Opaque),
            ["TYPE", "REF", "TO", ..] => Ok(Shape::Reference),
            ["TYPE", "TABLE", "OF", "REF", ..] | ["TYPE", _, "TABLE", "OF", "REF", ..] => {
                Ok(Shape::Table(Box::new(Shape::Reference)))
            }
            ["TYPE", "TABLE", "OF", row, ..] | ["TYPE", _, "TABLE", "OF", row, ..] => {
                Ok(Shape::Table(Box::new(named(row)?)))
            }
            ["TYPE", "RANGE", "OF", ..] => {
                let components = ["SIGN", "OPTION", "LOW", "HIGH"].map(|name| (name.to_owned(), Shape::Opaque));
                Ok(Shape::Table(Box::new(Shape::Structure(components.into()))))
            }
            ["TYPE", "LINE", "OF", table, ..] => Ok(match named(table)? {
                Shape::Table(row) => *row,
                _ => Shape::Opaque,
            }),
            ["TYPE", name, ..] => named(name),
            _ => Ok(Shape::Opaque),
        }
    }

    fn named(&self, owner: &str, name: &str, depth: usize) -> Result<Shape, Unread> {
        let (owner, name) = name.split_once("=>").or(name.split_once('~')).unwrap_or((owner, name));
        let Some(definition) = self.definition(owner)? else { return Ok(Shape::Opaque) };
        let Some((at, _)) = declaration(definition, name) else { return Ok(Shape::Opaque) };
        let mut members = definition.members[at..].iter().map(|(_, statement)| statement);
        Ok(self.component(owner, &mut members, depth)?.map_or(Shape::Opaque, |(_, shape)| shape))
    }

    /// Reads one declaration, or a whole `BEGIN OF … END OF`. `None` at an `END OF`.
    fn component<'s>(
        &self,
        owner: &str,
        members: &mut impl Iterator<Item = &'s Statement>,
        depth: usize,
    ) -> Result<Option<(String, Shape)>, Unread> {
        let Some(statement) = members.next().filter(|s| !s.has_at(1, "END OF") && depth <= DEEPEST) else {
            return Ok(None);
        };
        if !statement.has_at(1, "BEGIN OF") {
            let name = statement.word(1).unwrap_or_default().to_owned();
            return Ok(Some((name, self.shape_at(owner, &typing_of(statement), depth)?)));
        }
        let mut components = Vec::new();
        while let Some(component) = self.component(owner, members, depth + 1)? {
            components.push(component);
        }
        Ok(Some((statement.word(3).unwrap_or_default().to_owned(), Shape::Structure(components))))
    }
}

/// What follows the name in a declaration.
pub(super) fn typing_of(declaration: &Statement) -> String {
    declaration.normal_of(declaration.operand(1).end..declaration.tokens.len())
}

/// Where a type is declared among a definition's members. A component of the same name is not it.
fn declaration(definition: &Definition, name: &str) -> Option<(usize, Visibility)> {
    let mut depth = 0usize;
    definition.members.iter().enumerate().find_map(|(at, (visibility, statement))| {
        let begins = statement.has_at(1, "BEGIN OF");
        let declared =
            statement.word(if begins { 3 } else { 1 }).filter(|_| depth == 0 && statement.starts_with("TYPES"));
        depth = (depth + usize::from(begins)).saturating_sub(usize::from(statement.has_at(1, "END OF")));
        (declared == Some(name)).then_some((at, *visibility))
    })
}
