//! What the dump shows of one data object.

use abap::dump::{Target, Value};
use abap::semantics::{Shape, Type};

use super::{Memory, Spot};

/// One data object, with all the spots that hold it. Its parts may be shown even if it is not.
#[derive(Debug, Clone, Default)]
pub(in crate::reproduction) struct Seen {
    pub fact: Option<Fact>,
    pub(super) spots: Vec<Spot>,
}

#[derive(Debug, Clone, PartialEq)]
pub(in crate::reproduction) struct Fact {
    pub value: Value,
    /// The bytes of a [`Value::Number`], which may be raw bytes.
    pub hex: Option<String>,
}

impl Seen {
    pub fn of(value: Value) -> Self {
        Self { fact: Some(Fact { value, hex: None }), spots: Vec::new() }
    }

    pub fn value(&self) -> Option<&Value> {
        self.fact.as_ref().map(|fact| &fact.value)
    }

    /// What it points at, if it is shown as a bound reference.
    pub fn target(&self) -> Option<Target<'_>> {
        let Some(Value::Reference(text)) = self.value() else { return None };
        Target::of(text)
    }

    /// Whether it is shown, and holds nothing.
    pub fn is_initial(&self) -> bool {
        let is_empty = |cell: &str| cell.contains("initial") || cell.chars().all(|c| "0.{}; ".contains(c));
        match self.value() {
            Some(Value::Table { lines, .. }) => *lines == 0,
            Some(Value::Reference(_)) => self.target().is_none(),
            Some(Value::Structure { components, .. }) => components.iter().all(|cell| is_empty(cell)),
            Some(Value::Text(text) | Value::Number(text)) => text.chars().all(|c| "0. ".contains(c)),
            Some(Value::NotAssigned) | None => false,
        }
    }

    /// Whether the two are known to be one data object.
    pub fn is(&self, other: &Self) -> bool {
        self.spots.iter().any(|spot| other.spots.contains(spot))
    }

    /// A dump prints a row in the same way whether or not it is a structure. This is the row as one of this type.
    pub fn into_row(self, memory: &Memory, ty: &Type) -> Self {
        let is_single = |cells: &[String]| match ty.shape {
            Shape::Structure(_) => false,
            Shape::Unknown(_) | Shape::Generic => cells.len() == 1,
            _ => true,
        };
        match self.value() {
            Some(Value::Structure { components, .. }) if is_single(components) => {
                let cell = Fact { value: memory.cell(&components.join(";"), ty), hex: None };
                Self { fact: Some(cell.clone()), ..memory.seen(self.spots, Some(cell)) }
            }
            _ => self,
        }
    }

    pub(super) fn cells(&self) -> Option<String> {
        self.value().map(|value| match value {
            Value::Structure { components, .. } => components.join(";"),
            other => other.to_string(),
        })
    }

    pub(super) fn parts(&self, selector: &str, name: &str) -> Vec<Spot> {
        self.spots.iter().map(|spot| spot.part(selector, name)).collect()
    }
}
