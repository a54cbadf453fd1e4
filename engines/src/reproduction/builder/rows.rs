//! Doubles for the database tables that a call reads. Their rows come from the dump, never from SAP's tables.
//!
//! What a `SELECT` found is still in its target, and what it asked for in the variables of its `WHERE`.

use std::collections::BTreeMap;

use abap::Release;
use abap::semantics::{Place, Shape, Type};
use abap::syntax::{Comparison, Expr, ExprKind, Slot};

use super::{Builder, DATABASE};
use crate::reproduction::call::Variant;
use crate::reproduction::memory::Seen;
use crate::reproduction::reach::selected_tables;

/// The operand for each column that is known.
type DoubleRow = BTreeMap<String, String>;

impl<'p> Builder<'p> {
    pub(super) fn double_tables(&mut self) {
        if self.variant == Variant::WithoutDoubles || self.is_older_than(Release::WITH_TABLE_DOUBLES) {
            return;
        }
        self.call.tables = self.reach.tables.iter().cloned().collect();
        let mut tables: BTreeMap<String, Vec<DoubleRow>> = BTreeMap::new();
        let (stack, depth) = (self.memory.stack, self.run.depth);
        for (index, run) in stack.runs.iter().enumerate().filter(|(_, run)| run.depth <= depth) {
            for select in run.passed() {
                let Ok([table]) = <[String; 1]>::try_from(selected_tables(select)) else { continue };
                for row in self.rows_found(index, select, &select.resolve_type(&table)) {
                    merge(tables.entry(table.clone()).or_default(), row);
                }
            }
        }
        for (table, rows) in tables.iter().filter(|(table, _)| self.reach.tables.contains(*table)) {
            let typing = format!("STANDARD TABLE OF {} WITH EMPTY KEY", table.to_lowercase());
            let variable = self.declare(&format!("{table}_rows"), &typing);
            let rows = rows.iter().map(|row| {
                let entries: Vec<String> = row.iter().map(|(column, value)| format!("{column} = {value}")).collect();
                let lines: Vec<String> = entries.chunks(3).map(|line| line.join(" ")).collect();
                format!("\n  ( {} )", lines.join("\n    "))
            });
            self.call.preparation.push(format!("{variable} = VALUE #({} ).", rows.collect::<String>()));
            self.call.preparation.push(format!("{DATABASE}->insert_test_data( {variable} )."));
        }
    }

    /// A target that the dump does not show was filled long before the stop, and most likely with something.
    fn rows_found(&mut self, run: usize, select: Place<'p>, table: &Type) -> Vec<DoubleRow> {
        let target = |target: &Expr| match &target.kind {
            ExprKind::Inline(name) => (self.memory.variable(run, name), select.type_of(target)),
            _ => (self.memory.expression(run, select, target), select.type_of(target)),
        };
        let targets: Vec<(Seen, Type)> = select.all(Slot::Into).map(target).collect();
        let found: Vec<Vec<(Seen, Type)>> = match &targets[..] {
            all if !all.is_empty() && all.iter().all(|(seen, _)| seen.is_initial()) => Vec::new(),
            [(seen, ty)] if select.has_addition("TABLE") && seen.fact.is_some() => {
                let row = ty.row().unwrap_or(table);
                self.memory
                    .rows(seen)
                    .0
                    .into_iter()
                    .map(|seen| vec![(seen.into_row(self.memory, row), row.clone())])
                    .collect()
            }
            _ => vec![targets],
        };
        let asked: Vec<(String, Seen)> = select
            .get(Slot::Where)
            .map(conditions)
            .unwrap_or_default()
            .into_iter()
            .map(|(column, value)| (column.to_owned(), self.memory.expression(run, select, value)))
            .collect();
        let rows = found.iter().map(|targets| {
            let cells = asked.iter().cloned().chain(self.columns(select, targets, table));
            let known = cells.filter(|(_, seen)| seen.fact.is_some()).collect::<Vec<_>>();
            let unread = Type::of(Shape::Unknown(String::new()));
            let operands = known.into_iter().filter_map(|(column, seen)| {
                let ty =
                    table.component(&column).or((!matches!(table.shape, Shape::Structure(_))).then_some(&unread))?;
                Some((column.to_lowercase(), self.expression(&column, &seen, ty)?))
            });
            operands.filter(|(column, _)| column != "mandt" && column != "client").collect::<DoubleRow>()
        });
        rows.filter(|row| !row.is_empty()).collect()
    }

    /// The column from which each part of the targets came.
    fn columns(&self, select: Place<'p>, targets: &[(Seen, Type)], table: &Type) -> Vec<(String, Seen)> {
        let parts = targets.iter().flat_map(|(seen, ty)| match &ty.shape {
            Shape::Structure(_) => {
                self.memory.components(seen, ty).into_iter().map(|(name, _, part)| (name.to_owned(), part)).collect()
            }
            _ if matches!(seen.value(), Some(abap::dump::Value::Structure { .. }))
                && select.get(Slot::Component).is_none() =>
            {
                self.memory.components(seen, table).into_iter().map(|(name, _, part)| (name.to_owned(), part)).collect()
            }
            _ => vec![(String::new(), seen.clone())],
        });
        let listed: Vec<&Expr> = select.all(Slot::Component).collect();
        if listed.is_empty() || select.has_addition("CORRESPONDING") {
            return parts.filter(|(name, _)| !name.is_empty()).collect();
        }
        listed
            .into_iter()
            .zip(parts)
            .filter_map(|(listed, (_, part))| Some((column(listed)?.to_owned(), part)))
            .collect()
    }
}

/// Two statements that read the same row may each tell a part of it.
fn merge(rows: &mut Vec<DoubleRow>, new: DoubleRow) {
    let agrees = |row: &&mut DoubleRow| {
        let mut shared = new.iter().filter_map(|(column, value)| Some(row.get(column)? == value)).peekable();
        shared.peek().is_some() && shared.all(|is_equal| is_equal)
    };
    match rows.iter_mut().find(agrees) {
        Some(row) => row.extend(new),
        None => rows.push(new),
    }
}

/// The columns and values with which a row meets the condition.
fn conditions(condition: &Expr) -> Vec<(&str, &Expr)> {
    match &condition.ungrouped().kind {
        ExprKind::And(parts) => parts.iter().flat_map(conditions).collect(),
        ExprKind::Or(parts) => parts.first().map(conditions).unwrap_or_default(),
        ExprKind::Compare(Comparison::Equal | Comparison::LessOrEqual | Comparison::GreaterOrEqual, left, value) => {
            Vec::from_iter(column(left).map(|column| (column, &**value)))
        }
        _ => Vec::new(),
    }
}

fn column(expression: &Expr) -> Option<&str> {
    let ExprKind::Column(name) = &expression.kind else { return None };
    name.rsplit('~').next()
}
