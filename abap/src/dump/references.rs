//! Joins what a dump shows of one table, object or data object in several places.
//!
//! SAP prints a table's rows at its first mention only, and never prints an object: it prints `REF->ATTRIBUTE` in those
//! frames whose code uses it. The numbers in `Table IT_7[2x16]` and `{O:107*\CLASS=ZCL_A}` say what belongs together.

use std::collections::{HashMap, HashSet};

use super::{Dump, Frame, Value, value};

/// What a bound reference points at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Target<'a> {
    /// Otherwise it is a data object.
    pub is_object: bool,
    pub id: u64,
    /// The absolute type name, such as `\CLASS-POOL=ZCL_A\CLASS=LCL_B` or `\TYPE=MARA`.
    pub absolute_name: &'a str,
}

impl<'a> Target<'a> {
    /// Reads the text of a [`Value::Reference`], or of a component. An initial or freed reference has no target.
    pub fn of(text: &'a str) -> Option<Self> {
        let (_, [kind, id, absolute_name]) = pattern!(r"^\{([A-Z]):([0-9]+)\*([^;}]*)\}?$").captures(text)?.extract();
        Some(Self { is_object: kind == "O", id: id.parse().ok()?, absolute_name })
    }

    /// The class or type itself, without the program or class that it is local to.
    pub fn name(&self) -> &'a str {
        self.absolute_name.rsplit('=').next().unwrap_or_default()
    }
}

impl Dump {
    /// What any frame shows behind references to this target: the part of each name after `->`, with its value.
    /// A whole data object is `*`.
    pub fn behind(&self, target: Target) -> Vec<(&str, &Value)> {
        let is_it = |other: Target| (other.is_object, other.id) == (target.is_object, target.id);
        let mut found = Vec::new();
        for frame in &self.stack {
            let references = frame.variables.iter().filter(
                |variable| matches!(&variable.value, Value::Reference(text) if Target::of(text).is_some_and(is_it)),
            );
            for reference in references {
                found.extend(frame.variables.iter().filter_map(|variable| {
                    Some((variable.name.strip_prefix(&reference.name)?.strip_prefix("->")?, &variable.value))
                }));
            }
        }
        let mut seen = HashSet::new();
        found.retain(|(name, _)| seen.insert(*name));
        found
    }

    /// The table that a component such as `Table IT_7[2x16]` stands for, if some frame lists it as a variable.
    pub fn table(&self, component: &str) -> Option<&Value> {
        let id = value::table_id(component)?;
        let mut variables = self.stack.iter().flat_map(|frame| frame.variables.iter().map(move |found| (frame, found)));
        variables.find(|(frame, found)| frame.table_ids.get(&found.name) == Some(&id)).map(|(_, found)| &found.value)
    }
}

/// Gives every mention of a table the rows of the mention that has them.
pub(super) fn share_table_rows(stack: &mut [Frame]) {
    // Copies must not make a small file large in memory. Real dumps stay far below this.
    let mut bytes_left: usize = 16 * 1024 * 1024;
    let mut printed = HashMap::new();
    for frame in stack {
        for variable in &mut frame.variables {
            let Value::Table { lines, rows } = &mut variable.value else { continue };
            let Some(&id) = frame.table_ids.get(&variable.name) else { continue };
            if !rows.is_empty() {
                let bytes: usize = rows.iter().flatten().map(|cell| size_of::<String>() + cell.len()).sum();
                printed.entry((id, *lines)).or_insert_with(|| (rows.clone(), bytes));
            } else if let Some((first, bytes)) = printed.get(&(id, *lines)).filter(|(_, bytes)| *bytes <= bytes_left) {
                bytes_left -= bytes;
                rows.clone_from(first);
            }
        }
    }
}
