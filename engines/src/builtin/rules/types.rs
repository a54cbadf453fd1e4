//! Follows types and method declarations through the class, its superclasses, and other classes and interfaces.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use abap::{Definition, Outline, Signature, Sources, Statement, Visibility};

/// What a value of some type looks like, which is all that writing one down takes.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Shape {
    Number,
    /// A text field of fixed length.
    Characters,
    String,
    /// A reference or bytes. A dump does not show them in a way that can be written down.
    Unwritable,
    /// A dictionary type, whose make-up the rules cannot see.
    Unknown,
    Structure(Vec<(String, Shape)>),
    Table(Box<Shape>),
}

/// The definitions at hand: the target's, and those read since.
///
/// Asking for any other gives `None` and is noted, so that the caller can read it and start again.
pub(super) struct Types<'a> {
    sources: &'a Sources,
    target: &'a Outline,
    others: &'a BTreeMap<String, Neighbour>,
    unread: OnceCell<String>,
}

/// Another class or interface. It is empty if there is no such object.
pub(super) struct Neighbour {
    pub sources: Sources,
    pub outline: Outline,
}

/// Real types and hierarchies nest far less. The bound ends a cycle in source that does not compile.
const DEEPEST: usize = 16;

impl<'a> Types<'a> {
    pub fn new(sources: &'a Sources, target: &'a Outline, others: &'a BTreeMap<String, Neighbour>) -> Self {
        Self { sources, target, others, unread: OnceCell::new() }
    }

    /// The first class or interface that was asked for in vain.
    pub fn unread(&self) -> Option<String> {
        self.unread.get().cloned()
    }

    /// A method's declaration and the class or interface in which it stands.
    pub fn signature(&self, class: &str, method: &str) -> Option<(&'a Definition, Signature)> {
        let (owner, name) = method.split_once('~').unwrap_or((class, method));
        self.lineage(owner).find_map(|definition| {
            Some((definition, definition.signature(name).filter(|signature| !signature.is_redefinition)?))
        })
    }

    /// The class, then its superclasses.
    pub fn lineage(&self, class: &str) -> impl Iterator<Item = &'a Definition> {
        let mut next = Some(class.to_owned());
        let definitions = std::iter::from_fn(move || {
            let definition = self.definition(&next.take()?)?;
            next = definition.header.word_after("INHERITING FROM").map(str::to_owned);
            Some(definition)
        });
        definitions.take(DEEPEST)
    }

    /// The text in which this definition stands.
    pub fn source_of(&self, definition: &Definition) -> &'a str {
        let sources = self.others.get(&definition.name).map_or(self.sources, |other| &other.sources);
        sources.get(definition.include).as_str()
    }

    /// `typing` is in normal spelling, such as `TYPE STANDARD TABLE OF TY_ROW WITH EMPTY KEY`, and stands in `owner`.
    pub fn shape(&self, owner: &str, typing: &str) -> Shape {
        self.shape_at(owner, typing, 0)
    }

    /// The typing as it must be written outside its owner, and whether only a friend may write it.
    pub fn qualified(&self, owner: &str, typing: &str) -> (String, bool) {
        let (keywords, name) = typing.rsplit_once(' ').unwrap_or(("TYPE", typing));
        let (qualifier, local) = split_owner(owner, name);
        let declared = self.declaration(qualifier, local.split('-').next().unwrap_or(local));
        let is_hidden = declared.as_ref().is_some_and(|found| found.visibility != Visibility::Public);
        let is_member = local != name || declared.is_some_and(|found| found.owner.is_some());
        let name = if is_member { format!("{qualifier}=>{local}") } else { name.to_owned() };
        (format!("{keywords} {}", name.to_lowercase()), is_hidden)
    }

    /// Follows type names to the typing that spells a type out, such as `TYPE SORTED TABLE OF … WITH UNIQUE KEY ID`.
    pub fn spelled_out(&self, owner: &str, typing: &str) -> String {
        let (mut owner, mut typing) = (owner.to_owned(), typing.to_owned());
        for _ in 0..DEEPEST {
            let Some(name) = typing.strip_prefix("TYPE ").filter(|name| !name.contains(' ')) else { break };
            let (qualifier, local) = split_owner(&owner, name);
            let Some(found) = self.declaration(qualifier, local) else { break };
            (owner, typing) = (found.owner.unwrap_or(qualifier).to_owned(), typing_of(found.statements[0]));
        }
        typing
    }

    /// Whether any code may create an instance of this class.
    pub fn can_create(&self, class: &str) -> bool {
        let is_closed =
            |header: &Statement| ["ABSTRACT", "CREATE PRIVATE", "CREATE PROTECTED"].iter().any(|w| header.has(w));
        self.definition(class).is_some_and(|found| found.header.starts_with("CLASS") && !is_closed(&found.header))
    }

    /// Whether the typing names a type or a variable that the target declares outside any class.
    pub fn is_of_program(&self, typing: &str) -> bool {
        let root = typing.rsplit(' ').next().and_then(|name| name.split('-').next());
        self.target.loose.iter().any(|statement| statement.word(1) == root || statement.word_after("BEGIN OF") == root)
    }

    fn definition(&self, name: &str) -> Option<&'a Definition> {
        match (self.target.definition(name), self.others.get(name)) {
            _ if name.is_empty() => None,
            (Some(own), _) => Some(own),
            (None, Some(other)) => other.outline.definition(name),
            (None, None) => {
                self.unread.get_or_init(|| name.to_owned());
                None
            }
        }
    }

    fn shape_at(&self, owner: &str, typing: &str, depth: usize) -> Shape {
        let words: Vec<&str> = typing.split(' ').collect();
        let named = |name: &str| self.named(owner, name, depth + 1);
        let table = |row| Shape::Table(Box::new(row));
        match words[..] {
            _ if depth > DEEPEST => Shape::Unknown,
            ["TYPE", "REF", "TO", ..] => Shape::Unwritable,
            ["TYPE", "TABLE", "OF", "REF", ..] | ["TYPE", _, "TABLE", "OF", "REF", ..] => table(Shape::Unwritable),
            ["TYPE", "TABLE", "OF", row, ..] | ["TYPE", _, "TABLE", "OF", row, ..] => table(named(row)),
            ["TYPE", "RANGE", "OF", limit, ..] => table(Shape::Structure(vec![
                ("SIGN".into(), Shape::Characters),
                ("OPTION".into(), Shape::Characters),
                ("LOW".into(), named(limit)),
                ("HIGH".into(), named(limit)),
            ])),
            ["TYPE", "LINE", "OF", name, ..] => match named(name) {
                Shape::Table(row) => *row,
                _ => Shape::Unknown,
            },
            ["TYPE", name, ..] => named(name),
            _ => Shape::Unknown,
        }
    }

    fn named(&self, owner: &str, name: &str, depth: usize) -> Shape {
        match name {
            "I" | "INT1" | "INT2" | "INT4" | "INT8" | "P" | "F" | "DECFLOAT16" | "DECFLOAT34" => return Shape::Number,
            "C" | "N" | "D" | "T" | "ABAP_BOOL" => return Shape::Characters,
            _ if ["CHAR", "NUMC"]
                .iter()
                .any(|kind| name.strip_prefix(kind).is_some_and(|n| n.parse::<u16>().is_ok())) =>
            {
                return Shape::Characters;
            }
            "STRING" => return Shape::String,
            "STRING_TABLE" => return Shape::Table(Box::new(Shape::String)),
            "X" | "XSTRING" => return Shape::Unwritable,
            _ => {}
        }
        let (owner, name) = split_owner(owner, name);
        let mut path = name.split('-');
        let Some(found) = self.declaration(owner, path.next().unwrap_or(name)) else { return Shape::Unknown };
        let declared = self.components(found.owner.unwrap_or(owner), &mut found.statements.into_iter(), 1, depth);
        let whole = declared.into_iter().next().map(|(_, shape)| shape);
        path.fold(whole, |shape, name| shape?.component(name).cloned()).unwrap_or(Shape::Unknown)
    }

    /// Reads up to `most` declarations, and stops early at an `END OF`. A whole `BEGIN OF … END OF` counts as one.
    fn components(
        &self,
        owner: &str,
        statements: &mut dyn Iterator<Item = &'a Statement>,
        most: usize,
        depth: usize,
    ) -> Vec<(String, Shape)> {
        let mut components = Vec::new();
        while components.len() < most && depth <= DEEPEST {
            let Some(statement) = statements.next().filter(|statement| !statement.has_at(1, "END OF")) else { break };
            let name = |at| statement.word(at).unwrap_or_default().to_owned();
            if statement.has_at(1, "BEGIN OF") {
                components.push((name(3), Shape::Structure(self.components(owner, statements, usize::MAX, depth + 1))));
            } else if !statement.starts_with("INCLUDE") {
                components.push((name(1), self.shape_at(owner, &typing_of(statement), depth)));
            } else {
                match self.named(owner, &name(2), depth + 1) {
                    Shape::Structure(included) if !statement.has("RENAMING") => components.extend(included),
                    // Without a name it stands for any number of components, so no row fits this structure.
                    _ => components.push((String::new(), Shape::Unknown)),
                }
            }
        }
        components
    }

    /// Looks in the owner, its superclasses, and the types that the target declares outside any class.
    fn declaration(&self, owner: &str, name: &str) -> Option<Declaration<'a>> {
        let as_member = self.lineage(owner).find_map(|definition| {
            let statements = || definition.members.iter().map(|(_, statement)| statement);
            let at = position_of_type(statements(), name)?;
            let statements = statements().skip(at).collect();
            Some(Declaration { owner: Some(&definition.name), visibility: definition.members[at].0, statements })
        });
        as_member.or_else(|| {
            let statements = self.target.loose[position_of_type(self.target.loose.iter(), name)?..].iter().collect();
            Some(Declaration { owner: None, visibility: Visibility::Public, statements })
        })
    }
}

struct Declaration<'a> {
    owner: Option<&'a str>,
    visibility: Visibility,
    /// The declaring statement and all that follow it.
    statements: Vec<&'a Statement>,
}

impl Shape {
    pub fn component(&self, name: &str) -> Option<&Self> {
        let Self::Structure(components) = self else { return None };
        components.iter().find(|(own, _)| own == name).map(|(_, shape)| shape)
    }
}

/// What follows the name in a declaration.
pub(super) fn typing_of(declaration: &Statement) -> String {
    declaration.normal_of(declaration.operand(1).end..declaration.tokens.len())
}

fn split_owner<'n>(context: &'n str, name: &'n str) -> (&'n str, &'n str) {
    name.split_once("=>").or(name.split_once('~')).unwrap_or((context, name))
}

/// A component of the same name is not the type.
fn position_of_type<'s>(mut statements: impl Iterator<Item = &'s Statement>, name: &str) -> Option<usize> {
    let mut depth = 0usize;
    statements.position(|statement| {
        let begins = statement.has_at(1, "BEGIN OF");
        let is_it =
            depth == 0 && statement.starts_with("TYPES") && statement.word(if begins { 3 } else { 1 }) == Some(name);
        depth = (depth + usize::from(begins)).saturating_sub(usize::from(statement.has_at(1, "END OF")));
        is_it
    })
}
