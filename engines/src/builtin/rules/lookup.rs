//! A look into an internal table that found nothing, and the signs that it should have found something.

use std::ops::Range;

use abap::Statement;
use abap::dump::Value;

use super::Doubt;
use super::flow::{ADDING, has_operator, selected_table, start_of_operand, writes};
use super::intent::Intent;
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

    /// The lookup that gave this variable or field symbol its value, or should have, with its index.
    pub fn behind(site: &Site<'a>, name: &str) -> Option<(usize, Self)> {
        let at = (0..site.at).rfind(|&at| writes(&site.body()[at], name))?;
        let statement = &site.body()[at];
        let optional = || Self::of_expressions(statement).into_iter().find(|lookup| !lookup.can_dump());
        let is_running = site.blocks.extent(at).contains(&site.at);
        Some((at, Self::of_statement(statement).or_else(optional).filter(|_| !is_running)?))
    }

    /// Every table expression in the statement. `rows[]` is none.
    pub fn of_expressions(statement: &'a Statement) -> Vec<Self> {
        let tokens = &statement.tokens;
        let opens = (1..tokens.len()).filter(|&at| tokens[at].is("[") && !tokens.get(at + 1).is_some_and(|t| t.glued));
        let lookups = opens.filter_map(|open| {
            let (table, selection) = (start_of_operand(statement, open)..open, open + 1..statement.closing(open)?);
            Some(Self { statement, table, selection })
        });
        lookups.collect()
    }

    /// Whether one of the statement's table expressions gives a stand-in when it finds nothing.
    pub fn has_fallback(statement: &Statement) -> bool {
        Lookup::of_expressions(statement).iter().any(|lookup| !lookup.can_dump())
    }

    /// For a table expression: whether it dumps when it finds nothing.
    pub fn can_dump(&self) -> bool {
        let (start, end) = (self.table.start, self.statement.operand(self.table.start).end);
        let is_probe =
            start >= 2 && ["LINE_EXISTS", "LINE_INDEX"].iter().any(|name| self.statement.has_at(start - 2, name));
        !is_probe && !self.statement.has_at(end, "OPTIONAL") && !self.statement.has_at(end, "DEFAULT")
    }

    pub fn table_name(&self) -> String {
        self.written_table().trim_start_matches("ME->").to_owned()
    }

    /// The statements that fill the table.
    pub fn writers<'s>(&self, site: &Site<'s>) -> Vec<&'s Statement> {
        site.writers(&self.written_table())
    }

    pub fn doubts(&self, site: &Site) -> Result<(), Doubt> {
        let table = self.table_name();
        let shown = site.value(&self.written_table());
        let is_empty = matches!(shown, Some(Value::Table { lines: 0, .. }));
        // A comment can make a miss an ordinary case, but not a table without any rows.
        let stored = self.writers(site).into_iter().find_map(selected_table);
        if let Some(database_table) = stored.filter(|_| is_empty || site.intent != Intent::Empty) {
            return Err(Doubt(format!("{table} is read from {database_table}, so a row may be missing there")));
        }
        if site.is_global(&table) && self.writers(site).is_empty() && site.intent != Intent::Empty {
            return Err(Doubt(format!("{table} is filled in another part of the program, perhaps from the database")));
        }
        self.doubts_about_code(site)
    }

    /// The signs that the code is at fault, wherever the rows come from.
    pub fn doubts_about_code(&self, site: &Site) -> Result<(), Doubt> {
        let (table, shown) = (self.table_name(), site.value(&self.written_table()));
        let is_empty = matches!(shown, Some(Value::Table { lines: 0, .. }));
        if site.is_never_set(&self.written_table()) {
            return Err(Doubt(format!("nothing in the class ever fills {table}")));
        }
        if is_empty {
            return Ok(());
        }
        if self.is_by_index() {
            return Err(Doubt(format!(
                "{table} is read by an index beyond its lines, which suggests a counting error"
            )));
        }
        let has_sum = |statement: &Statement| has_operator(statement, 0..statement.tokens.len(), ADDING);
        let is_calculated = |name: &str| site.is_local(name) && site.writers(name).into_iter().any(has_sum);
        if has_operator(self.statement, self.selection.clone(), ADDING) || self.key_names().any(is_calculated) {
            return Err(Doubt(format!("the key for {table} is calculated here, and the calculation may be the fault")));
        }
        if let Some(name) = self.key_names().find(|name| site.is_never_set(name)) {
            return Err(Doubt(format!("nothing ever gives the key {name} a value")));
        }
        if self.statement.has("BINARY SEARCH") {
            return Err(Doubt(format!("a binary search also misses lines when {table} is not sorted by its key")));
        }
        let has_lower_case =
            |name: &&str| matches!(site.value(name), Some(Value::Text(key)) if key != key.to_uppercase());
        let fills_in_upper_case = site.siblings().any(|method| {
            let fills = |statement: &Statement| self.writers(site).contains(&statement);
            method.body.iter().any(fills) && method.body.iter().any(|s| s.has("TO_UPPER") || s.has("UPPER CASE"))
        });
        if let Some(name) = self.key_names().find(has_lower_case).filter(|_| fills_in_upper_case) {
            return Err(Doubt(format!(
                "{table} is filled in upper case, and the key {name} is not converted likewise"
            )));
        }
        match shown {
            Some(Value::Table { rows, .. }) => self.doubts_about_form(site, &rows),
            _ => Ok(()),
        }
    }

    pub fn written_table(&self) -> String {
        self.statement.normal_of(self.table.clone())
    }

    /// Whether the dump shows a line with the key that is looked for.
    pub fn has_found(&self, site: &Site) -> bool {
        let Some(Value::Table { rows, .. }) = site.value(&self.written_table()) else { return false };
        let key: Option<Vec<String>> = self.key_names().map(|name| Some(site.value(name)?.to_string())).collect();
        key.is_some_and(|key| !key.is_empty() && rows.iter().any(|cells| key.iter().all(|part| cells.contains(part))))
    }

    /// The tokens `a = 1 b = 2`, if the line is chosen in that way and in no other.
    pub fn key(&self) -> Option<Range<usize>> {
        let statement = self.statement;
        let start = self.selection.clone().find(|&at| statement.has_at(at + 1, "="))?;
        let mut end = start;
        while end < self.selection.end && statement.has_at(end + 1, "=") {
            end = statement.operand(end + 2).end;
        }
        (!statement.starts_with("LOOP") && !statement.has("BINARY SEARCH")).then_some(start..end)
    }

    pub fn is_by_index(&self) -> bool {
        let is_expression = self.statement.tokens.get(self.table.end).is_some_and(|token| token.is("["));
        let has = |text| has_operator(self.statement, self.selection.clone(), &[text]);
        has("INDEX") || (is_expression && !has("="))
    }

    /// The words after a comparison, which name what is searched for.
    fn key_names(&self) -> impl Iterator<Item = &'a str> {
        const COMPARING: &[&str] = &["=", "EQ", "<", "<=", ">", ">=", "LT", "LE", "GT", "GE"];
        let statement = self.statement;
        let comparisons = self.selection.clone().filter(move |&at| has_operator(statement, at..at + 1, COMPARING));
        comparisons.filter_map(move |at| statement.word(statement.operand(at + 1).end - 1))
    }

    /// A line that differs from the key only in letter case, blanks or leading zeros shows a missing conversion.
    fn doubts_about_form(&self, site: &Site, rows: &[Vec<String>]) -> Result<(), Doubt> {
        let loosely = |text: &str| text.trim().trim_start_matches('0').to_uppercase();
        for value in self.key_names().filter_map(|name| site.value(name)) {
            let Value::Text(key) = value else { continue };
            let is_near = |cell: &&String| **cell != key && !loosely(cell).is_empty() && loosely(cell) == loosely(&key);
            if let Some(cell) = rows.iter().flatten().find(is_near) {
                let table = self.table_name();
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
