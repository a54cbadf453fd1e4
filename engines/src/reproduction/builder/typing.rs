//! Types for the test's variables: a whole one for a generic parameter, and words for one that the test cannot name.

use abap::dump::Value;
use abap::semantics::{Access, Builtin, Class, Place, Shape, Table, Type};
use abap::syntax::Kind;
use abap::{Include, Visibility};

use super::Builder;
use crate::reproduction::memory::{Fact, Seen, is_number};

impl<'p> Builder<'p> {
    /// For a generic type, the one that the caller's argument had, or else one that holds the value.
    pub(super) fn concrete(&self, declared: &Type, seen: &Seen) -> Option<Type> {
        let fits = |ty: &Type| !is_generic(ty) && (ty.name.is_some() || !ty.is_unknown());
        if fits(declared) {
            return Some(declared.clone());
        }
        let known = self.memory.types(seen).into_iter().find(|ty| fits(ty) && can_hold(ty, seen));
        known.cloned().or_else(|| type_for_value(declared, seen))
    }

    /// What follows `TYPE` in a declaration.
    pub(super) fn typing(&mut self, ty: &Type) -> Option<String> {
        if let Some(name) = self.usable_name(ty) {
            return Some(name);
        }
        Some(match &ty.shape {
            Shape::Elementary { kind, length, decimals } => elementary_words(*kind, *length, *decimals),
            Shape::Object(_) => {
                let class = self.memory.stack.program.class_of(ty).filter(|class| self.can_name(*class));
                match (class, &ty.shape) {
                    (Some(class), _) => format!("REF TO {}", class.name().to_lowercase()),
                    (None, Shape::Object(unread)) if self.memory.stack.program.class_of(ty).is_none() => {
                        format!("REF TO {}", unread.name.to_lowercase())
                    }
                    _ => "REF TO object".into(),
                }
            }
            Shape::Data(target) if is_generic(target) => "REF TO data".into(),
            Shape::Data(target) => format!("REF TO {}", self.type_name(target)?),
            Shape::Structure(components) => {
                let typed = components.iter().map(|(name, ty)| Some((name.to_lowercase(), self.typing(ty)?)));
                let lines: String = typed
                    .collect::<Option<Vec<_>>>()?
                    .iter()
                    .map(|(name, typing)| format!("    {name} TYPE {typing},\n"))
                    .collect();
                let name = self.free_name("ty_structure");
                self.call.declarations.push(format!("TYPES:\n  BEGIN OF {name},\n{lines}  END OF {name}."));
                name
            }
            Shape::Table(table) => {
                let (row, key) = (self.type_name(&table.row)?, table.key.join(" ").to_lowercase());
                let key = if key.is_empty() { "DEFAULT KEY".to_owned() } else { format!("KEY {key}") };
                let unique = if table.unique { "UNIQUE" } else { "NON-UNIQUE" };
                match table.access {
                    Access::Sorted => format!("SORTED TABLE OF {row} WITH {unique} {key}"),
                    Access::Hashed => format!("HASHED TABLE OF {row} WITH UNIQUE {key}"),
                    Access::Standard | Access::Any => format!("STANDARD TABLE OF {row} WITH {key}"),
                }
            }
            Shape::Generic | Shape::Unknown(_) => return None,
        })
    }

    /// A typing in one word.
    fn type_name(&mut self, ty: &Type) -> Option<String> {
        let typing = self.typing(ty)?;
        if !typing.contains(' ') {
            return Some(typing);
        }
        let name = self.free_name("ty_part");
        self.call.declarations.push(format!("TYPES {name} TYPE {typing}."));
        Some(name)
    }

    /// The type's own name, if it has one that means the same in the test.
    pub(super) fn usable_name(&mut self, ty: &Type) -> Option<String> {
        let name = ty.name.as_deref().filter(|_| !is_generic(ty))?;
        let is_usable = match name.split_once("=>") {
            Some((owner, _)) if !ty.hidden => ty.is_unknown() || self.class_named(owner).is_some(),
            None if !ty.hidden => true,
            Some((owner, member)) => self.class_named(owner).is_some_and(|owner| {
                let members = owner.members();
                let declared = members.iter().find(|(_, place)| declares_type(*place, member));
                self.open(owner, declared.map_or(Visibility::Private, |(visibility, _)| *visibility))
            }),
            None => {
                let program = self.memory.stack.program;
                let objects = program.objects().filter(|object| self.is_inside(object));
                let includes =
                    objects.flat_map(|object| object.includes().iter().map(move |include| (object, *include)));
                let mut places = includes
                    .filter(|(_, include)| *include != Include::TestClasses)
                    .flat_map(|(object, include)| program.places_in(object, include));
                places.any(|place| place.procedure().is_none() && declares_type(place, name))
            }
        };
        is_usable.then(|| name.to_lowercase())
    }

    /// The class that this name means in the test.
    pub(super) fn class_named(&self, name: &str) -> Option<Class<'p>> {
        let program = self.memory.stack.program;
        let mut own = program.objects().filter(|it| self.is_inside(it)).flat_map(|object| program.classes_in(object));
        own.find(|class| class.name() == name).or_else(|| program.class(name)).filter(|class| self.can_name(*class))
    }
}

fn type_for_value(declared: &Type, seen: &Seen) -> Option<Type> {
    let word = declared.name.as_deref().unwrap_or("ANY");
    let sized = |kind, length: usize, decimals: usize| {
        Type::of(Shape::Elementary { kind, length: Some(length.max(1) as u32), decimals: decimals.min(14) as u32 })
    };
    let Some(Fact { value, hex }) = &seen.fact else {
        return declared.row().is_none().then(|| Type::simple("STRING"));
    };
    Some(match (value, word) {
        (Value::Text(text), "C") => sized(Builtin::C, text.chars().count(), 0),
        (Value::Text(digits), "N") => sized(Builtin::N, digits.len(), 0),
        (Value::Number(_), "X") => sized(Builtin::X, hex.as_ref()?.len() / 2, 0),
        (_, "XSEQUENCE") => Type::simple("XSTRING"),
        (_, "DECFLOAT") => Type::simple("DECFLOAT34"),
        (Value::Text(_), _) => Type::simple("STRING"),
        (Value::Number(text), _) if !is_number(text) => Type::simple("XSTRING"),
        (Value::Number(text), _) => match text.trim_end_matches('-') {
            digits if word != "P" && digits.parse::<i32>().is_ok() => Type::simple("I"),
            digits => sized(Builtin::P, 16, digits.split_once('.').map_or(0, |(_, decimals)| decimals.len())),
        },
        (Value::Structure { components, .. }, _) => structure_for(components),
        (Value::Table { rows, .. }, _) => {
            let row = match (declared.row().filter(|row| !is_generic(row)), rows.first()) {
                (Some(row), _) => row.clone(),
                (None, Some(cells)) if cells.len() > 1 => structure_for(cells),
                _ => Type::simple("STRING"),
            };
            let access = if let Shape::Table(table) = &declared.shape { table.access } else { Access::Standard };
            Type::of(Shape::Table(Table { row, access, key: Vec::new(), unique: access == Access::Hashed }.into()))
        }
        (Value::Reference(text), _) if text.contains("{O:") => Type::instance("OBJECT", None),
        (Value::Reference(_), _) => Type::reference(Type::simple("DATA")),
        (Value::NotAssigned, _) => return None,
    })
}

/// A dump does not print the names of components, nor whether an elementary one is a number.
fn structure_for(cells: &[String]) -> Type {
    let type_for = |cell: &str| match cell.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')) {
        _ if cell.starts_with("Table") && cell.ends_with(']') => Type::table_of(Type::simple("STRING")),
        Some(inner) if inner.starts_with("O:") => Type::instance("OBJECT", None),
        Some(inner) if inner.starts_with("A:") => Type::reference(Type::simple("DATA")),
        Some(inner) => structure_for(&inner.split(';').map(str::to_owned).collect::<Vec<_>>()),
        None => Type::simple("STRING"),
    };
    let components = cells.iter().zip(1..).map(|(cell, number)| (format!("FIELD{number}"), type_for(cell)));
    Type::of(Shape::Structure(components.collect()))
}

pub(super) fn is_generic(ty: &Type) -> bool {
    match &ty.shape {
        Shape::Generic => true,
        Shape::Elementary { .. } => matches!(ty.name.as_deref(), Some("C" | "N" | "X" | "P")),
        Shape::Table(table) => table.access == Access::Any || is_generic(&table.row),
        _ => false,
    }
}

/// A copy may have had another type than its original.
fn can_hold(ty: &Type, seen: &Seen) -> bool {
    matches!(
        (&ty.shape, seen.value()),
        (Shape::Unknown(_), _)
            | (_, None)
            | (Shape::Elementary { .. }, Some(Value::Text(_) | Value::Number(_)))
            | (Shape::Structure(_), Some(Value::Structure { .. }))
            | (Shape::Table(_), Some(Value::Table { .. }))
            | (Shape::Object(_) | Shape::Data(_), Some(Value::Reference(_)))
    )
}

/// `name` may go on to a component.
fn declares_type(place: Place, name: &str) -> bool {
    let root = name.split('-').next().unwrap_or(name);
    place.kind == Kind::Types && place.declaration().is_some_and(|declaration| declaration.name == root)
}

fn elementary_words(kind: Builtin, length: Option<u32>, decimals: u32) -> String {
    let name = format!("{kind:?}").to_lowercase();
    match (kind, length) {
        (Builtin::P, _) => format!("p LENGTH {} DECIMALS {decimals}", length.unwrap_or(8)),
        (Builtin::C | Builtin::N | Builtin::X, _) => format!("{name} LENGTH {}", length.unwrap_or(255)),
        (Builtin::Decfloat, _) => "decfloat34".into(),
        _ => name,
    }
}
