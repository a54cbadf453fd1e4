//! Inputs near the one that dumped, which should get through a guarded statement. If none does, the guard would only
//! hide a logic error.

use abap::dump::{Dump, Value};
use abap::semantics::{Shape, Type};

use super::reading::lookup::Lookup;
use super::site::FaultSite;

#[derive(Clone)]
pub(super) enum Nearby {
    /// The caller hands in what is missing, so any caller that has it gets through.
    UpToCaller,
    /// Guesses, each a list of changes that belong together.
    Inputs(Vec<Vec<Variation>>),
}

/// A change to all of a dump's variables, so that a caller's inputs change along with those of its callee.
#[derive(Clone, PartialEq)]
pub(super) enum Variation {
    /// A whole value or cell.
    Value { from: String, to: String },
    /// The same, also inside a longer text.
    Part { from: String, to: String },
    /// Each number that is 0 becomes 1.
    Zeros,
    /// Each empty table gets this row.
    Row(Vec<String>),
}

pub(super) const MOST_INPUTS: usize = 6;

impl Nearby {
    /// Looks for a row that the dump shows, or puts in the row that was looked for.
    pub fn finding(site: &FaultSite, lookup: &Lookup) -> Self {
        let sought = lookup.sought(site);
        let wanted = |column: &str| sought.iter().find(|(own, _)| *own == column).and_then(|(_, value)| value.clone());
        let towards = |row: &Vec<(String, String)>| -> Vec<Variation> {
            row.iter()
                .filter_map(|(column, cell)| Some(Variation::Value { from: wanted(column)?, to: cell.clone() }))
                .collect()
        };
        let rows = lookup.rows(site);
        let back = |changes: Vec<Variation>| changes.into_iter().map(Variation::reversed).collect();
        let mut inputs: Vec<Vec<Variation>> = rows.iter().take(2).map(towards).collect();
        inputs.extend(rows.first().map(towards).map(back));
        inputs.extend(lookup.row_type().map(|row| vec![Variation::row(&row, wanted)]));
        Self::Inputs(inputs)
    }
}

/// `None` if the changes leave the dump as it is.
pub(super) fn changed(dump: &Dump, changes: &[Variation]) -> Option<Dump> {
    let mut near = dump.clone();
    for variable in near.stack.iter_mut().flat_map(|frame| &mut frame.variables) {
        let cells: Vec<&mut String> = match &mut variable.value {
            Value::Text(text) | Value::Number(text) => vec![text],
            Value::Structure { components, .. } => components.iter_mut().collect(),
            Value::Table { lines: lines @ 0, rows } => {
                rows.extend(
                    changes
                        .iter()
                        .filter_map(|change| if let Variation::Row(row) = change { Some(row.clone()) } else { None }),
                );
                *lines = rows.len();
                continue;
            }
            Value::Table { rows, .. } => rows.iter_mut().flatten().collect(),
            _ => continue,
        };
        for cell in cells {
            if let Some(new) = changes.iter().find_map(|change| change.of(cell)) {
                *cell = new;
            }
        }
    }
    (near != *dump).then_some(near)
}

impl Variation {
    /// A row with these values, and 1 in its other columns.
    pub fn row(row: &Type, value_of: impl Fn(&str) -> Option<String>) -> Self {
        let cell = |column: &str| value_of(column).unwrap_or_else(|| "1".into());
        Self::Row(match &row.shape {
            Shape::Structure(columns) => columns.iter().map(|(column, _)| cell(column)).collect(),
            _ => vec![cell("TABLE_LINE")],
        })
    }

    fn reversed(self) -> Self {
        if let Self::Value { from, to } = self { Self::Value { from: to, to: from } } else { self }
    }

    fn of(&self, cell: &str) -> Option<String> {
        match self {
            Self::Value { from, to } | Self::Part { from, to } if cell == from => Some(to.clone()),
            Self::Part { from, to } if !from.is_empty() && cell.contains(from) => Some(cell.replacen(from, to, 1)),
            Self::Zeros if cell.parse::<f64>() == Ok(0.0) && cell.len() != "00000000".len() => Some("1".into()),
            _ => None,
        }
    }
}
