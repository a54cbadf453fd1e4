//! A look into an internal table that found nothing, and the signs that it should have found something.

use std::ops::Range;

use abap::Statement;
use abap::dump::Value;

use super::Doubt;
use super::site::Site;

pub(super) struct Lookup<'a> {
    pub statement: &'a Statement,
    /// The tokens that name the table.
    pub table: Range<usize>,
    /// The tokens that say which line is wanted.
    pub selection: Range<usize>,
}

impl<'a> Lookup<'a> {
    /// A `READ TABLE`, a `LOOP AT`, or an `ASSIGN` of a table expression.
    pub fn of_statement(statement: &'a Statement) -> Option<Self> {
        if statement.starts_with("ASSIGN") {
            return Self::of_expressions(statement).into_iter().next();
        }
        let table = statement.starts_with_any(&["READ TABLE", "LOOP AT"]).then(|| statement.operand(2))?;
        Some(Self { statement, selection: table.end..statement.tokens.len(), table })
    }

    /// The table expressions that dump when they find nothing.
    pub fn of_expressions(statement: &'a Statement) -> Vec<Self> {
        let tokens = &statement.tokens;
        let opens = (1..tokens.len()).filter(|&at| tokens[at].is("[") && !tokens.get(at + 1).is_some_and(|t| t.glued));
        let lookups = opens.filter_map(|open| {
            let start = (0..open).rfind(|&at| !tokens[at].glued)?;
            let end = statement.operand(start).end;
            let is_probe = start >= 2 && (tokens[start - 2].is("LINE_EXISTS") || tokens[start - 2].is("LINE_INDEX"));
            let has_fallback = statement.has_at(end, "OPTIONAL") || statement.has_at(end, "DEFAULT");
            let selection = open + 1..statement.closing(open)?;
            (!is_probe && !has_fallback).then_some(Self { statement, table: start..open, selection })
        });
        lookups.collect()
    }

    pub fn table_name(&self) -> String {
        self.statement.normal_of(self.table.clone()).trim_start_matches("ME->").to_owned()
    }

    pub fn doubts(&self, site: &Site) -> Result<(), Doubt> {
        let table = self.table_name();
        let writers = site.writers(&table);
        if let Some(database_table) = writers.iter().find_map(|writer| selected_table(writer)) {
            return Err(Doubt(format!("{table} is read from {database_table}, so a row may be missing there")));
        }
        if writers.is_empty() && (site.is_local(&table) || site.is_attribute(&table)) {
            return Err(Doubt(format!("nothing in the class ever fills {table}")));
        }
        let shown = site.variable(&table).map(|variable| &variable.value);
        let is_empty = matches!(shown, Some(Value::Table { lines: 0, .. }));
        let words = || self.selection.clone().filter_map(|at| self.statement.word(at));
        let by_key = self.selection.clone().any(|at| self.statement.tokens[at].is("=")) || self.statement.has("WHERE");
        let by_index = self.statement.has("INDEX") || !(by_key || self.statement.starts_with("LOOP"));
        if by_index && !is_empty {
            return Err(Doubt(format!(
                "{table} is read by an index beyond its lines, which suggests a counting error"
            )));
        }
        let is_calculated =
            |name: &&str| site.is_local(name) && site.writers(name).iter().any(|s| has_sum(s, 0..s.tokens.len()));
        if !is_empty && (has_sum(self.statement, self.selection.clone()) || words().any(|word| is_calculated(&word))) {
            return Err(Doubt(format!("the key for {table} is calculated here, and the calculation may be the fault")));
        }
        if self.statement.has("BINARY SEARCH") {
            return Err(Doubt(format!("a binary search also misses lines when {table} is not sorted by its key")));
        }
        let Some(Value::Table { rows, .. }) = shown else { return Ok(()) };
        let keys = words().filter_map(|word| site.variable(word)).filter_map(|variable| match &variable.value {
            Value::Text(key) => Some(key),
            _ => None,
        });
        let loosely = |text: &str| text.trim().trim_start_matches('0').to_uppercase();
        for key in keys.filter(|key| !loosely(key).is_empty()) {
            if let Some(cell) = rows.iter().flatten().find(|cell| *cell != key && loosely(cell) == loosely(key)) {
                return Err(Doubt(format!(
                    "{table} holds '{cell}', which differs from the key '{key}' only in its form"
                )));
            }
        }
        Ok(())
    }
}

/// The field symbol that a statement assigns.
pub(super) fn field_symbol_of(statement: &Statement) -> Option<&str> {
    let at = statement.after(if statement.starts_with("ASSIGN") { "TO" } else { "ASSIGNING" })?;
    statement
        .word(if statement.has_at(at, "FIELD-SYMBOL (") { at + 2 } else { at })
        .filter(|name| name.starts_with('<'))
}

/// The database table or view that a `SELECT` reads.
pub(super) fn selected_table(statement: &Statement) -> Option<&str> {
    statement.word_after("FROM").filter(|_| statement.starts_with("SELECT"))
}

fn has_sum(statement: &Statement, tokens: Range<usize>) -> bool {
    statement.tokens[tokens]
        .iter()
        .any(|token| !token.glued && ["+", "-", "+=", "-="].iter().any(|sign| token.is(sign)))
}
