//! ABAP SQL and EML. Of the database's side only tables, columns and the `WHERE` matter. The rest is passed over.

use super::parser::Parser;
use super::token::TokenKind;
use super::{Expr, ExprKind, Slot, Usage};

const NOTED: &[&str] = &[
    "SINGLE",
    "DISTINCT",
    "FOR UPDATE",
    "GROUP BY",
    "ORDER BY",
    "HAVING",
    "UNION",
    "CONNECTION",
    "CLIENT SPECIFIED",
    "BYPASSING BUFFER",
    "ACCEPTING DUPLICATE KEYS",
    "ROWS",
    "SELECT",
];

impl Parser<'_> {
    /// The clauses of a `SELECT`, or those after the table of a statement that writes.
    pub fn sql(&mut self) -> Option<()> {
        let mut reads_tables = self.keywords.iter().any(|word| matches!(*word, "SELECT" | "WITH" | "OPEN"));
        let mut in_columns = reads_tables;
        if self.keywords == ["SELECT"] {
            self.note_columns();
        }
        while let Some(token) = self.peek(0) {
            reads_tables |= token.is("SELECT");
            if reads_tables && (self.keyword("FROM").is_some() || self.keyword("JOIN").is_some()) {
                in_columns = false;
                self.data_source()?;
            } else if self.keyword("INTO").is_some() {
                self.sql_target(Usage::Write)?;
            } else if self.keyword("APPENDING").is_some() {
                self.sql_target(Usage::Change)?;
            } else if self.keyword("WHERE").is_some() {
                self.sql_condition();
            } else if self.keyword("FIELDS").is_some() {
                in_columns = true;
                self.note_columns();
            } else if let Some(slot) = self.operand_keyword() {
                let operand = self.host()?;
                self.push(slot, Usage::Read, operand);
            } else if NOTED.iter().any(|words| self.keyword(words).is_some()) {
                continue;
            } else if token.is("@") || (token.is("=") && !self.marks_hosts && self.is_plain_name(1)) {
                self.at += usize::from(token.is("="));
                let operand = self.host()?;
                self.push(Slot::Other, Usage::Read, operand);
            } else {
                let total = ["COUNT", "SUM", "MIN", "MAX", "AVG"].into_iter().find(|name| token.is(name));
                self.keywords.extend(total.filter(|_| in_columns && self.is_at(1, "(")));
                self.keywords
                    .extend((in_columns && token.is("*") && !token.glued && !self.is_at(1, ")")).then_some("*"));
                self.at += 1;
            }
        }
        Some(())
    }

    /// Looks ahead over the list of columns. Each entry is a `Column`, or an empty `List` if it is calculated.
    fn note_columns(&mut self) {
        let back = self.at;
        while ["SINGLE", "FOR UPDATE", "DISTINCT"].iter().any(|words| self.eat(words)) {}
        let ends = ["FROM", "INTO", "APPENDING", "WHERE", "UP TO", "FOR ALL", "GROUP BY", "ORDER BY", "UNION", "*"];
        let has_ended = |parser: &Self| parser.is_done() || ends.iter().any(|words| parser.sees(words));
        while !has_ended(self) {
            let start = self.at;
            let mut name = self.take_name().filter(|name| !name.ends_with('*'));
            // Only the new syntax, which has commas, lets an entry be more than a column or an aggregate.
            let goes_on = |parser: &Self| parser.is("*") || !(has_ended(parser) || parser.is(",") || parser.is("AS"));
            while self.at == start || self.is("(") || (self.marks_hosts && goes_on(self)) {
                self.at = (if self.is("(") { self.closer() } else { self.at } + 1).min(self.tokens.len());
                name = None;
            }
            let entry = self.node(start, name.map_or(ExprKind::List(Vec::new()), ExprKind::Column));
            self.push(Slot::Component, Usage::Name, entry);
            if self.eat("AS") {
                self.take_word();
            }
            self.eat(",");
        }
        self.at = back;
    }

    fn operand_keyword(&mut self) -> Option<Slot> {
        let all = [
            ("FOR ALL ENTRIES IN", Slot::Entries),
            ("UP TO", Slot::To),
            ("PACKAGE SIZE", Slot::Other),
            ("FROM TABLE", Slot::Source),
            ("FROM", Slot::Source),
            ("VALUES", Slot::Source),
        ];
        let is_subquery = self.is_at(1, "(") && self.is_at(2, "SELECT");
        all.into_iter().find(|(words, _)| !is_subquery && self.keyword(words).is_some()).map(|(_, slot)| slot)
    }

    fn is_plain_name(&self, ahead: usize) -> bool {
        self.peek(ahead).and_then(|token| token.word()).is_some_and(|word| !word.contains('~'))
    }

    fn host(&mut self) -> Option<Expr> {
        self.eat("@");
        let in_sql = std::mem::replace(&mut self.in_sql, false);
        let operand = self.operand();
        self.in_sql = in_sql;
        operand
    }

    fn data_source(&mut self) -> Option<()> {
        while self.is("(") && !self.is_glued(1) {
            self.at += 1;
        }
        if self.is("@") {
            let table = self.host()?;
            self.push(Slot::Table, Usage::Read, table);
        } else if !self.eat("+") {
            let table = self.name_or_dynamic()?;
            self.push(Slot::Database, Usage::Name, table);
        }
        Some(())
    }

    fn sql_target(&mut self, mut usage: Usage) -> Option<()> {
        let corresponds = self.keyword("CORRESPONDING FIELDS OF").is_some();
        if self.keyword("TABLE").is_none() && corresponds {
            usage = Usage::Change;
        }
        let is_list = self.eat("(");
        loop {
            self.eat("NEW");
            let target = self.host()?;
            self.push(Slot::Into, usage, target);
            if !is_list || !self.eat(",") {
                return (!is_list || self.eat(")")).then_some(());
            }
        }
    }

    /// A condition that is beyond this reading is passed over like any other clause.
    fn sql_condition(&mut self) {
        self.attempt(|parser| {
            parser.in_sql = true;
            let mut condition = parser.condition()?;
            parser.in_sql = false;
            if !parser.marks_hosts {
                condition.compare_columns();
            }
            parser.push(Slot::Where, Usage::Read, condition);
            Some(())
        });
    }

    pub fn sql_atom(&mut self) -> Option<Expr> {
        let (start, token) = (self.at, self.peek(0)?);
        let is_function = token.word().is_some() && self.is_at(1, "(") && self.is_glued(1) && !self.is_glued(2);
        if token.is("@") {
            return self.host();
        }
        if is_function || (token.is("(") && self.is_at(1, "SELECT")) {
            self.at += usize::from(is_function);
            return self.hosts_in_brackets(start);
        }
        match token.kind {
            TokenKind::Word if token.constant().is_none() && (self.marks_hosts || !self.is_plain_name(0)) => {
                let name = self.take_name()?;
                Some(self.node(start, ExprKind::Column(name)))
            }
            TokenKind::Open if !self.is_glued(1) => self.atom(),
            _ => self.host(),
        }
    }

    fn hosts_in_brackets(&mut self, start: usize) -> Option<Expr> {
        let (end, mut hosts) = (self.closer(), Vec::new());
        while self.at < end {
            if self.eat("FROM") || self.eat("JOIN") {
                self.data_source()?;
            } else if self.is("@") || (!self.marks_hosts && self.is_plain_name(1) && self.eat("=")) {
                hosts.push(self.host()?);
            } else {
                self.at += 1;
            }
        }
        self.expect(")")?;
        Some(self.node(start, ExprKind::List(hosts)))
    }

    /// What follows `READ ENTITIES` and its kin.
    pub fn eml(&mut self) -> Option<()> {
        while !self.is_done() {
            let outputs = ["RESULT", "FAILED", "REPORTED", "MAPPED", "LINK"];
            let (slot, usage) = match () {
                () if outputs.into_iter().any(|word| self.keyword(word).is_some()) => (Slot::Into, Usage::Write),
                () if self.keyword("WITH").or_else(|| self.keyword("FROM")).is_some() => (Slot::Source, Usage::Read),
                () => {
                    self.at += 1;
                    continue;
                }
            };
            let operand = self.value()?;
            self.push(slot, usage, operand);
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::{Slot, Tree};

    #[test]
    fn a_select_lists_its_columns_in_order() {
        for (select, expected) in [
            ("SELECT SINGLE a b AS c SUM( d ) INTO (x, y, z) FROM t.", "A B ?"),
            ("SELECT DISTINCT t~a, @flag, b * 2 AS c, COUNT(*), d FROM t INTO TABLE @rows.", "T~A ? ? ? D"),
            ("SELECT FROM t FIELDS a, b WHERE c = @x INTO TABLE @rows.", "A B"),
            ("SELECT * FROM t INTO TABLE rows.", ""),
        ] {
            let tree = Tree::parse(select);
            let columns = tree.statements()[0].all(Slot::Component).map(|entry| entry.name().unwrap_or("?"));
            assert_eq!(columns.collect::<Vec<_>>().join(" "), expected, "{select}");
        }
    }
}
