//! The data objects and types that a procedure, a class or a program declares.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::index::At;
use super::{Type, VariableKind};
use crate::Visibility;
use crate::syntax::{Declaration, Expr, Form, Kind, Parameter, Slot, Statement, Typing};

const DEEPEST_STRUCTURE: usize = 32;

/// Data objects and types may have the same name.
#[derive(Default)]
pub(super) struct Scope {
    pub data: NameTable,
    pub types: NameTable,
}

#[derive(Default)]
pub(super) struct NameTable {
    pub all: Vec<Declared>,
    by_name: HashMap<String, usize>,
}

pub(super) struct Declared {
    pub name: String,
    pub at: At,
    /// `None` for a type.
    pub kind: Option<VariableKind>,
    pub visibility: Visibility,
    pub makeup: Makeup,
    pub value: Option<Expr>,
    pub is_optional: bool,
    pub resolved: OnceLock<Type>,
}

pub(super) enum Makeup {
    Typed(Typing),
    /// A parameter after `TABLES`, whose typing may be that of the table or of a row.
    Rows(Option<Typing>),
    Untyped,
    /// Its statement gives the type.
    Inline,
    Structure {
        members: Vec<Member>,
        is_table: bool,
    },
}

pub(super) enum Member {
    Component(String, Makeup),
    Included { typing: Typing, suffix: String },
}

#[derive(Clone, Copy)]
pub(super) enum Level {
    Local,
    Member(Visibility),
    Global,
}

impl NameTable {
    pub fn get(&self, name: &str) -> Option<&Declared> {
        self.by_name.get(name).map(|&at| &self.all[at])
    }

    fn add(&mut self, declared: Declared) {
        self.by_name.insert(declared.name.clone(), self.all.len());
        self.all.push(declared);
    }
}

impl Declared {
    fn new(name: &str, at: At, kind: Option<VariableKind>, makeup: Makeup) -> Self {
        let (name, visibility, resolved) = (name.to_owned(), Visibility::Public, OnceLock::new());
        Self { name, at, kind, visibility, makeup, value: None, is_optional: false, resolved }
    }

    pub fn parameter(at: At, parameter: &Parameter) -> Self {
        let typing = parameter.typing.clone();
        let makeup =
            if parameter.is_table { Makeup::Rows(typing) } else { typing.map_or(Makeup::Untyped, Makeup::Typed) };
        let plain = Self::new(&parameter.name, at, Some(VariableKind::Parameter(parameter.direction)), makeup);
        Self { value: parameter.default.clone(), is_optional: parameter.optional, ..plain }
    }
}

/// Gathers declarations, and holds a structure between its `BEGIN OF` and its `END OF`.
#[derive(Default)]
pub(super) struct Collector {
    open: Vec<Declared>,
}

impl Collector {
    pub fn read(&mut self, scope: &mut Scope, at: At, statement: &Statement, level: Level) {
        let Some(declaration) = statement.declaration() else {
            if statement.kind == Kind::IncludeType {
                let name = statement.name().unwrap_or_default().to_owned();
                let typing = Typing { name, like: statement.has_addition("STRUCTURE"), ..Typing::default() };
                let suffix = statement.get(Slot::Component).and_then(Expr::path).unwrap_or_default();
                return self.push_member(Member::Included { typing, suffix });
            }
            let kind = Some(kind_of(statement, level));
            return statement
                .declares()
                .into_iter()
                .for_each(|name| scope.data.add(Declared::new(name, at, kind, Makeup::Inline)));
        };
        let declared = match declaration.form {
            _ if statement.has_addition("COMMON PART") => return,
            Form::End => self.open.pop(),
            Form::Begin if self.open.len() < DEEPEST_STRUCTURE => {
                return self.open.push(declared(at, statement, declaration, level));
            }
            _ => Some(declared(at, statement, declaration, level)),
        };
        match declared {
            Some(inner) if !self.open.is_empty() => self.push_member(Member::Component(inner.name, inner.makeup)),
            Some(data) if data.kind.is_some() => scope.data.add(data),
            Some(named) => scope.types.add(named),
            None => {}
        }
    }

    fn push_member(&mut self, member: Member) {
        if let Some(Declared { makeup: Makeup::Structure { members, .. }, .. }) = self.open.last_mut() {
            members.push(member);
        }
    }
}

fn declared(at: At, statement: &Statement, declaration: &Declaration, level: Level) -> Declared {
    let named = |name: &str| Makeup::Typed(Typing { name: name.to_owned(), ..Typing::default() });
    let makeup = match (&declaration.typing, declaration.form) {
        _ if statement.has_addition("ENUM") => named("I"),
        (typing, Form::Begin) => Makeup::Structure { members: Vec::new(), is_table: typing.is_some() },
        (Some(typing), _) => Makeup::Typed(typing.clone()),
        _ if statement.has_addition("TABLES") || statement.has_addition("NODES") => named(&declaration.name),
        _ if declaration.name.starts_with('<') => Makeup::Untyped,
        _ => named("C"),
    };
    let kind = (statement.kind == Kind::Data).then(|| kind_of(statement, level));
    let visibility = if let Level::Member(visibility) = level { visibility } else { Visibility::Public };
    Declared { value: declaration.value.clone(), visibility, ..Declared::new(&declaration.name, at, kind, makeup) }
}

fn kind_of(statement: &Statement, level: Level) -> VariableKind {
    match level {
        _ if statement.has_addition("CONSTANTS") => VariableKind::Constant,
        Level::Local => VariableKind::Local,
        Level::Member(_) if statement.has_addition("CLASS-DATA") => VariableKind::StaticAttribute,
        Level::Member(_) => VariableKind::Attribute,
        Level::Global => VariableKind::Global,
    }
}
