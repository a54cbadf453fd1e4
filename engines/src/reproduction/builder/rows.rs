//! Doubles for the database tables that a call reads. Their rows come from the dump, never from SAP's tables.
//!
//! What a `SELECT` found is still in its target, and what it asked for in the variables of its `WHERE`.

use std::collections::BTreeMap;

use abap::Release;
use abap::semantics::{Builtin, Place, Shape, TableColumn, Type};
use abap::syntax::{Comparison, Expr, ExprKind, Kind, Slot};

use super::{Builder, DATABASE};
use crate::reproduction::call::Variant;
use crate::reproduction::memory::Seen;

/// The operand for each column that is known.
type DoubleRow = BTreeMap<String, String>;
/// The same for one row of a result, whose columns may come from several tables.
type ResultRow = BTreeMap<TableColumn, String>;

impl<'p> Builder<'p> {
    pub(super) fn double_tables(&mut self) {
        if self.variant == Variant::WithoutDoubles || self.is_older_than(Release::WITH_TABLE_DOUBLES) {
            return;
        }
        self.call.tables = self.reach.tables.iter().cloned().collect();
        let mut tables: BTreeMap<String, Vec<DoubleRow>> = BTreeMap::new();
        let (stack, depth) = (self.memory.stack, self.run.depth);
        let mut selects = Vec::new();
        for (index, run) in stack.runs.iter().enumerate().filter(|(_, run)| run.depth <= depth) {
            for select in run.passed().into_iter().filter(|place| place.kind == Kind::Select) {
                for (table, rows) in by_table(select, self.rows_found(index, select)) {
                    merge(tables.entry(table).or_default(), rows);
                }
                selects.push(select);
            }
        }
        tables.iter_mut().for_each(|(table, rows)| keep_keys_apart(table, rows, &selects));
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
    fn rows_found(&mut self, run: usize, select: Place<'p>) -> Vec<ResultRow> {
        let Some(first) = select.get(Slot::Database).and_then(Expr::name) else { return Vec::new() };
        let table = &select.resolve_type(first);
        let target = |target: &Expr| match &target.kind {
            ExprKind::Inline(name) => (self.memory.variable(run, name), select.type_of(target)),
            _ => (self.memory.expression(run, select, target), select.type_of(target)),
        };
        let mut targets: Vec<(Seen, Type)> = select.all(Slot::Into).map(target).collect();
        // Without a target, the row goes into the work area that `TABLES` declares.
        if targets.is_empty() && select.has_addition("*") {
            targets.push((self.memory.variable(run, first), table.clone()));
        }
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
            let operands = known.into_iter().filter_map(|(written, seen)| {
                let column = select.table_column(&written)?;
                let table = select.resolve_type(&column.table);
                let is_read = matches!(table.shape, Shape::Structure(_));
                let ty = table.component(&column.name).or((!is_read).then_some(&unread))?;
                self.expression(&column.name, &seen, ty).map(|operand| (column, operand))
            });
            operands.filter(|(column, _)| !is_client(&column.name)).collect::<ResultRow>()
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
        if listed.is_empty() {
            return parts.filter(|(name, _)| !name.is_empty()).collect();
        }
        if select.has_addition("CORRESPONDING") {
            let source = |name: &str| listed.iter().find(|entry| select.name_in_result(entry) == Some(name));
            return parts.filter_map(|(name, part)| Some((column(source(&name)?)?.to_owned(), part))).collect();
        }
        listed
            .into_iter()
            .zip(parts)
            .filter_map(|(listed, (_, part))| Some((column(listed)?.to_owned(), part)))
            .collect()
    }
}

/// The rows that each table needs to give this result. Where no side of a join is known, the row's number joins them.
fn by_table(select: Place, result: Vec<ResultRow>) -> BTreeMap<String, Vec<DoubleRow>> {
    let mut joins = select.joined_columns();
    joins.retain(|[one, _]| !is_client(&one.name));
    let mut tables: BTreeMap<String, Vec<DoubleRow>> = BTreeMap::new();
    for (number, mut row) in (1..).zip(result) {
        let is_open = |row: &ResultRow, pair: &[TableColumn; 2]| pair.iter().any(|side| !row.contains_key(side));
        let known = |row: &ResultRow, pair: &[TableColumn; 2]| pair.iter().find_map(|side| row.get(side)).cloned();
        while let Some(pair) =
            joins.iter().filter(|pair| is_open(&row, pair)).min_by_key(|pair| known(&row, pair).is_none())
        {
            let operand = known(&row, pair).unwrap_or_else(|| format!("'{number}'"));
            row.extend(pair.iter().map(|side| (side.clone(), operand.clone())));
        }
        let cells = Vec::from_iter(row);
        for own in cells.chunk_by(|(one, _), (other, _)| one.table == other.table) {
            let rows = tables.entry(own[0].0.table.clone()).or_default();
            let row = own.iter().map(|(column, operand)| (column.name.to_lowercase(), operand.clone())).collect();
            // A join repeats a header for each of its items.
            if joins.is_empty() || !rows.contains(&row) {
                rows.push(row);
            }
        }
    }
    tables
}

/// Two statements that read the same row may each tell a part of it.
fn merge(rows: &mut Vec<DoubleRow>, found: Vec<DoubleRow>) {
    let mut unmatched = Vec::from_iter(0..rows.len());
    for new in found {
        let agrees = |at: &usize| {
            let row = &rows[*at];
            let mut shared = new.iter().filter_map(|(column, value)| Some(row.get(column)? == value)).peekable();
            shared.peek().is_some() && shared.all(|is_equal| is_equal)
        };
        match unmatched.iter().position(agrees) {
            Some(place) => rows[unmatched.remove(place)].extend(new),
            None => rows.push(new),
        }
    }
}

/// A double has the table's key, which the code need not have read. The key's columns come first, so the first column
/// that no statement names numbers the rows.
fn keep_keys_apart(table: &str, rows: &mut [DoubleRow], selects: &[Place]) {
    let Some(Shape::Structure(columns)) = selects.first().map(|select| select.resolve_type(table).shape) else {
        return;
    };
    let words = selects.iter().flat_map(|select| select.tokens()).filter_map(|token| token.word()?.rsplit('~').next());
    let named = Vec::from_iter(words);
    let is_free = |name: &str| {
        !is_client(name) && !named.contains(&name) && !rows.iter().any(|row| row.contains_key(&name.to_lowercase()))
    };
    let Some((name, ty)) = columns.iter().find(|(name, _)| is_free(name)).filter(|_| rows.len() > 1) else { return };
    for (number, row) in (1..).zip(rows) {
        let operand = match ty.builtin() {
            Some(Builtin::D) => format!("'{}0101'", 2000 + number),
            Some(Builtin::T) => format!("'{:04}00'", number % 60),
            Some(Builtin::X) => format!("'{number:02X}'"),
            _ => format!("'{number}'"),
        };
        row.insert(name.to_lowercase(), operand);
    }
}

fn is_client(column: &str) -> bool {
    matches!(column, "MANDT" | "CLIENT" | "MANDANT" | "RCLNT")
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
    Some(name)
}
