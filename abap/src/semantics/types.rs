//! Types, with every name in them resolved.

use std::fmt;
use std::sync::Arc;

use super::{Access, Class};

#[derive(Debug, Clone, PartialEq)]
pub struct Type {
    /// As it is written from outside, such as `ZCL_A=>TY_ROW` or `STRING`. `None` if it has no name.
    pub name: Option<String>,
    /// Whether only a friend of its class, or its own program, can use that name.
    pub hidden: bool,
    pub shape: Shape,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    /// The length is that of the declaration: characters, or bytes for `x` and `p`.
    Elementary {
        kind: Builtin,
        length: Option<u32>,
        decimals: u32,
    },
    Structure(Arc<[(String, Type)]>),
    Table(Arc<Table>),
    /// A reference to an object.
    Object(ClassName),
    /// A reference to data.
    Data(Arc<Type>),
    /// Such as `any` or `clike`.
    Generic,
    /// Holds the name that could not be resolved, if one is to blame.
    Unknown(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    pub row: Type,
    pub access: Access,
    /// Empty for the default key and the empty key.
    pub key: Vec<String>,
    pub unique: bool,
}

/// [`super::Program::class_of`] gives the class itself.
#[derive(Debug, Clone, PartialEq)]
pub struct ClassName {
    pub name: String,
    pub(super) id: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    C,
    N,
    D,
    T,
    X,
    I,
    Int1,
    Int2,
    Int8,
    P,
    F,
    Decfloat,
    String,
    Xstring,
    Utclong,
}

const BUILTIN: [(&str, Builtin); 16] = [
    ("C", Builtin::C),
    ("N", Builtin::N),
    ("D", Builtin::D),
    ("T", Builtin::T),
    ("X", Builtin::X),
    ("I", Builtin::I),
    ("INT1", Builtin::Int1),
    ("INT2", Builtin::Int2),
    ("INT8", Builtin::Int8),
    ("P", Builtin::P),
    ("F", Builtin::F),
    ("DECFLOAT34", Builtin::Decfloat),
    ("DECFLOAT16", Builtin::Decfloat),
    ("STRING", Builtin::String),
    ("XSTRING", Builtin::Xstring),
    ("UTCLONG", Builtin::Utclong),
];

const GENERIC: [&str; 8] = ["ANY", "DATA", "SIMPLE", "CLIKE", "CSEQUENCE", "XSEQUENCE", "NUMERIC", "DECFLOAT"];

impl Builtin {
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::I | Self::Int1 | Self::Int2 | Self::Int8 | Self::P | Self::F | Self::Decfloat)
    }

    /// Whether a declaration gives it a length.
    pub(super) fn is_sized(self) -> bool {
        matches!(self, Self::C | Self::N | Self::X | Self::P)
    }
}

impl Type {
    pub fn component(&self, name: &str) -> Option<&Self> {
        let Shape::Structure(components) = &self.shape else { return None };
        components.iter().find(|(own, _)| own == name).map(|(_, component)| component)
    }

    pub fn row(&self) -> Option<&Self> {
        if let Shape::Table(table) = &self.shape { Some(&table.row) } else { None }
    }

    pub fn builtin(&self) -> Option<Builtin> {
        if let Shape::Elementary { kind, .. } = self.shape { Some(kind) } else { None }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.shape, Shape::Unknown(_))
    }

    pub fn of(shape: Shape) -> Self {
        Self { name: None, hidden: false, shape }
    }

    pub(super) fn unknown() -> Self {
        Self::of(Shape::Unknown(String::new()))
    }

    /// One of ABAP's own types, generic ones too.
    pub(super) fn predefined(name: &str) -> Option<Self> {
        let kind = BUILTIN.iter().find(|(own, _)| *own == name).map(|&(_, kind)| kind);
        let elementary = kind.map(|kind| Shape::Elementary { kind, length: None, decimals: 0 });
        let shape = elementary.or(GENERIC.contains(&name).then_some(Shape::Generic))?;
        Some(Self { name: Some(name.to_owned()), ..Self::of(shape) })
    }

    pub fn simple(name: &str) -> Self {
        Self::predefined(name).unwrap_or_else(Self::unknown)
    }

    pub fn table_of(row: Self) -> Self {
        Self::of(Shape::Table(Table { row, access: Access::Standard, key: Vec::new(), unique: false }.into()))
    }

    pub fn instance(name: &str, class: Option<Class>) -> Self {
        Self::of(Shape::Object(ClassName { name: name.to_owned(), id: class.map(|class| class.id) }))
    }

    pub fn reference(to: Self) -> Self {
        Self::of(Shape::Data(to.into()))
    }

    /// A part that could not be found. It keeps the blame of the whole.
    pub(super) fn missing_part(&self) -> Self {
        match &self.shape {
            Shape::Unknown(_) | Shape::Generic => Self::of(self.shape.clone()),
            _ => Self::unknown(),
        }
    }

    /// Also of a table's header line.
    pub(super) fn part(&self, name: &str) -> Self {
        let whole = self.row().unwrap_or(self);
        whole.component(name).cloned().unwrap_or_else(|| whole.missing_part())
    }

    pub(super) fn line(&self) -> Self {
        self.row().cloned().unwrap_or_else(|| self.missing_part())
    }
}

/// As it could stand after `TYPE`, where there is a way to write it.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = &self.name {
            return f.write_str(name);
        }
        match &self.shape {
            Shape::Elementary { kind, length, decimals } => {
                f.write_str(BUILTIN.iter().find(|(_, own)| own == kind).map_or("", |(name, _)| name))?;
                length.map_or(Ok(()), |length| write!(f, " LENGTH {length}"))?;
                if *decimals > 0 { write!(f, " DECIMALS {decimals}") } else { Ok(()) }
            }
            Shape::Structure(components) => {
                write!(f, "structure of {}", components.iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(", "))
            }
            Shape::Table(table) => write!(f, "{} TABLE OF {}", format!("{:?}", table.access).to_uppercase(), table.row),
            Shape::Object(class) => write!(f, "REF TO {}", class.name),
            Shape::Data(to) => write!(f, "REF TO {to}"),
            Shape::Generic => f.write_str("ANY"),
            Shape::Unknown(_) => f.write_str("an unknown type"),
        }
    }
}
