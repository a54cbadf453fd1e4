//! The rows of an internal table. A dump prints only the first, and the one that matters is seldom among them. But
//! the code had read it into a work area or a field symbol, and by a key.

use abap::dump::Value;
use abap::semantics::Place;
use abap::syntax::{Expr, ExprKind, Kind, Slot};

use super::conditions::equalities;
use super::{Memory, Seen, Spot};

/// What the code tells of one table.
#[derive(Default)]
pub(super) struct Rows {
    /// Where one of its rows is held.
    held: Vec<Spot>,
    /// Whether rows were deleted before the stop, so that it began with more than the dump says.
    has_shrunk: bool,
}

impl Memory<'_> {
    /// The rows that the dump prints, then those that only the code tells of, and how many there were.
    pub fn rows(&self, table: &Seen) -> (Vec<Seen>, Option<usize>) {
        let (printed, lines) = match table.value() {
            Some(Value::Table { lines, rows }) => (&rows[..], Some(*lines)),
            _ => (&[][..], None),
        };
        let row = |cells: &Vec<String>| Seen::of(Value::Structure { components: cells.clone(), complete: true });
        let mut rows: Vec<Seen> = printed.iter().map(row).collect();
        let told = || table.spots.iter().filter_map(|spot| self.rows.get(spot));
        let most = lines.filter(|_| !told().any(|told| told.has_shrunk));
        for spot in told().flat_map(|told| &told.held) {
            let held = self.seen(vec![spot.clone()], None);
            let is_same = |row: &Seen| row.is(&held) || (held.fact.is_some() && row.cells() == held.cells());
            match rows.iter().position(is_same) {
                Some(known) => rows[known].spots.extend(held.spots),
                None if most.is_none_or(|most| rows.len() < most) => rows.push(held),
                None => {}
            }
        }
        let lines = lines.map(|lines| lines.max(rows.len()));
        (rows, lines)
    }

    pub(super) fn link_rows(&mut self, run: usize) {
        let standing = self.stack.runs[run].place;
        for place in self.stack.runs[run].passed() {
            let has_ended = Some(place) != standing;
            match (place.kind, place.get(Slot::Table)) {
                (Kind::Loop | Kind::ReadTable, Some(table)) => self.link_read(run, place, table),
                (Kind::Assign | Kind::AssignField, _) if has_ended => self.link_table_expression(run, place),
                (Kind::Delete, Some(table)) if has_ended => {
                    if let Some(table) = self.spot_of(run, place, table) {
                        self.rows.entry(table).or_default().has_shrunk = true;
                    }
                }
                _ => {}
            }
        }
    }

    fn link_read(&mut self, run: usize, place: Place, table: &Expr) {
        let holder = place.get(Slot::Assigning).or(place.get(Slot::Into));
        let Some(holder) = holder.and_then(|holder| self.spot_of(run, place, holder)) else { return };
        if self.is_filled(&holder) {
            let row = if place.has_addition("REFERENCE INTO") { holder.part("->", "*") } else { holder };
            let key = place.all(Slot::Key).chain(place.get(Slot::Where)).flat_map(equalities);
            self.link_row(
                run,
                place,
                table,
                row,
                key.filter_map(|(column, value)| Some((column.name()?, value))).collect(),
            );
        }
    }

    /// `row = table[ id = wanted ]`, or one component of that.
    fn link_table_expression(&mut self, run: usize, place: Place) {
        let target = place.get(Slot::Target).and_then(|target| self.spot_of(run, place, target));
        let Some((target, source)) = target.filter(|target| self.is_filled(target)).zip(place.get(Slot::Source)) else {
            return;
        };
        let (line, component) = match &source.kind {
            ExprKind::Component(line, name) => (&**line, Some(name)),
            _ => (source, None),
        };
        let ExprKind::Line { table, key } = &line.kind else { return };
        let row = component.map_or(target.clone(), |_| Spot { run: Some(run), path: format!("[{}]", place.index()) });
        if let Some(name) = component {
            self.link(row.part("-", name), target);
        }
        self.link_row(
            run,
            place,
            table,
            row,
            key.iter().filter_map(|it| Some((it.name.as_deref()?, &it.value))).collect(),
        );
    }

    fn link_row(&mut self, run: usize, place: Place, table: &Expr, row: Spot, key: Vec<(&str, &Expr)>) {
        for (column, value) in key {
            self.link_to(if column == "TABLE_LINE" { row.clone() } else { row.part("-", column) }, run, place, value);
        }
        if let Some(table) = self.spot_of(run, place, table) {
            self.rows.entry(table).or_default().held.push(row);
        }
    }

    /// Whether the dump shows something in it, which tells that the read found a row.
    fn is_filled(&self, holder: &Spot) -> bool {
        let seen = self.seen(vec![holder.clone()], None);
        match seen.fact {
            Some(_) => !seen.is_initial(),
            None => {
                self.named_components(&seen).iter().any(|(_, part)| holder.path.starts_with('<') || !part.is_initial())
            }
        }
    }
}
