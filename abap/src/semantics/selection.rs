//! The columns of a `SELECT`: from which table each comes, and what the rows that it gives look like.

use super::names::Resolver;
use super::{Place, Shape, Type};
use crate::syntax::{Expr, Slot, Statement};

/// A column of a database table.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableColumn {
    pub table: String,
    pub name: String,
}

impl Place<'_> {
    /// What this `SELECT` means by `QTY` or by `ITEM~QTY`.
    pub fn table_column(self, written: &str) -> Option<TableColumn> {
        self.resolver().table_column(self.statement(), written)
    }

    /// The pairs of columns that this `SELECT` holds equal, as the `ON` of a join does.
    pub fn joined_columns(self) -> Vec<[TableColumn; 2]> {
        let column = |word: Option<&str>| self.table_column(word.filter(|word| word.contains('~'))?);
        let equalities = self.tokens().windows(3).filter(|three| three[1].is("=") || three[1].is("EQ"));
        equalities.filter_map(|three| Some([column(three[0].word())?, column(three[2].word())?])).collect()
    }
}

impl Statement {
    /// What an entry of this `SELECT`'s list is called in its result.
    pub fn name_in_result<'a>(&'a self, entry: &'a Expr) -> Option<&'a str> {
        self.alias_of(entry).or_else(|| entry.name()?.rsplit('~').next())
    }

    fn alias_of(&self, named: &Expr) -> Option<&str> {
        let mut after = self.tokens().iter().skip_while(|token| token.span.start < named.span.end);
        after.next().filter(|token| token.is("AS")).and(after.next())?.word()
    }
}

impl Resolver<'_> {
    /// The type of a target that the `SELECT` declares inline.
    pub(super) fn selected(&self, select: &Statement) -> Type {
        let row = self.selected_row(select).unwrap_or_else(Type::unknown);
        if select.has_addition("TABLE") { Type::table_of(row) } else { row }
    }

    fn selected_row(&self, select: &Statement) -> Option<Type> {
        if select.has_addition("*") {
            let [table] = Vec::from_iter(select.all(Slot::Database))[..] else { return None };
            return Some(self.named(table.name()?, false));
        }
        let type_of = |entry: &Expr| {
            let column = entry.name().and_then(|written| self.table_column(select, written));
            let known = column.and_then(|column| self.named(&column.table, false).component(&column.name).cloned());
            known.unwrap_or_else(Type::unknown)
        };
        let component = |entry| Some((select.name_in_result(entry)?.to_owned(), type_of(entry)));
        match Vec::from_iter(select.all(Slot::Component))[..] {
            [] => None,
            _ if select.all(Slot::Into).count() > 1 => None,
            [only] if !select.has_addition("TABLE") => Some(type_of(only)),
            ref all => Some(Type::of(Shape::Structure(all.iter().copied().map(component).collect::<Option<_>>()?))),
        }
    }

    fn table_column(&self, select: &Statement, written: &str) -> Option<TableColumn> {
        let tables = Vec::from_iter(select.all(Slot::Database));
        let (table, name) = match (written.split_once('~'), &tables[..]) {
            (Some((called, name)), _) => {
                (tables.iter().find(|table| select.alias_of(table).or(table.name()) == Some(called))?, name)
            }
            (None, [only]) => (only, written),
            (None, _) => {
                let has_it = |name: &str| self.named(name, false).component(written).is_some();
                (tables.iter().find(|table| table.name().is_some_and(has_it))?, written)
            }
        };
        Some(TableColumn { table: table.name()?.to_owned(), name: name.to_owned() })
    }
}
