//! Constructor expressions, such as `VALUE #( … )` and `COND i( … )`.

use super::parser::Parser;
use super::{Call, Callee, Expr, ExprKind};

#[derive(Debug, Clone, PartialEq)]
pub struct Construct {
    /// Such as `VALUE`. Empty for a row in brackets.
    pub operator: String,
    /// `None` for `#`.
    pub type_name: Option<String>,
    pub parts: Vec<Part>,
}

/// One piece inside the brackets: a keyword, `name = value`, or a value.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// The keyword that it follows, such as `WHEN` or `DEFAULT`. Empty if there is none.
    pub word: &'static str,
    pub name: Option<String>,
    pub value: Option<Expr>,
}

impl Part {
    /// The helper variable that it brings in.
    pub fn declares(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| matches!(self.word, "FOR" | "FOR GROUPS" | "LET" | "INIT" | "INDEX INTO"))
    }
}

const OPERATORS: [&str; 11] =
    ["VALUE", "NEW", "CONV", "COND", "SWITCH", "CAST", "REF", "CORRESPONDING", "REDUCE", "FILTER", "EXACT"];

#[derive(Clone, Copy)]
enum Takes {
    Nothing,
    Value,
    Condition,
    Name,
    /// Any number of `name = value`.
    Bindings,
}

const KEYWORDS: &[(Takes, &[&str])] = &[
    (Takes::Value, &["BASE", "THEN", "ELSE", "DEFAULT", "LINES OF", "FROM", "TO", "STEP", "OF", "GROUP BY"]),
    (Takes::Value, &["EXCEPT IN", "IN GROUP", "IN"]),
    (Takes::Condition, &["WHEN", "WHERE", "UNTIL", "WHILE"]),
    (Takes::Name, &["FOR GROUPS", "FOR", "INDEX INTO", "USING KEY"]),
    (Takes::Bindings, &["LET", "INIT", "NEXT"]),
    (Takes::Nothing, &["OPTIONAL", "DEEP", "APPENDING", "DISCARDING DUPLICATES", "WITHOUT MEMBERS", "AS TEXT"]),
    (Takes::Nothing, &["ASCENDING", "DESCENDING", "EXCEPT", "MAPPING", "USING"]),
];

impl<'t> Parser<'t> {
    /// The operator at the cursor, if a type and its bracket follow.
    pub fn construct_operator(&mut self) -> Option<&'t str> {
        let operator = self.word().filter(|word| OPERATORS.contains(word) && !self.is_glued(1))?;
        let start = self.at;
        self.at += 1;
        let has_type = self.eat("#") || self.take_name().is_some();
        let opens = has_type && self.is("(") && self.is_glued(0) && (!self.is_glued(1) || self.is_at(1, ")"));
        self.at = start;
        opens.then_some(operator)
    }

    pub fn construct(&mut self, operator: &str) -> Option<Expr> {
        let start = self.at;
        self.at += 1;
        let type_name = if self.eat("#") { None } else { Some(self.take_name()?) };
        if operator != "NEW" {
            return self.brackets(start, operator, type_name);
        }
        let callee = Callee::New(type_name.clone());
        self.attempt(|parser| parser.call_of(start, callee.clone())).or_else(|| {
            // With rows or a LET inside, it may still make an instance.
            let value = self.brackets(start, operator, type_name)?;
            let arguments = vec![super::Argument { name: None, passing: super::Passing::Exporting, value }];
            Some(self.node(start, ExprKind::Call(Call { callee, arguments, span: self.span_from(start) }.into())))
        })
    }

    fn brackets(&mut self, start: usize, operator: &str, type_name: Option<String>) -> Option<Expr> {
        let (end, depth) = (self.closer(), self.depth);
        self.expect("(")?;
        self.descend()?;
        let mut parts: Vec<Part> = Vec::new();
        while self.at < end {
            match self.part_keyword(parts.is_empty()) {
                Some((_, "MAPPING" | "EXCEPT" | "USING")) if operator == "CORRESPONDING" => {
                    let calls = self.loose(end)?.into_iter().filter(|expr| expr.walk().any(|e| e.call().is_some()));
                    parts.extend(calls.map(|value| Part { word: "MAPPING", name: None, value: Some(value) }));
                }
                Some((takes, word)) => self.keyword_part(takes, word, &mut parts)?,
                None => parts.push(self.plain_part(operator)?),
            }
        }
        self.expect(")")?;
        self.depth = depth;
        Some(self.node(start, ExprKind::Construct(Construct { operator: operator.into(), type_name, parts }.into())))
    }

    /// A component or a variable may have the name of a keyword.
    fn part_keyword(&mut self, is_first: bool) -> Option<(Takes, &'static str)> {
        let word = self.word()?;
        if self.is_at(1, "=") || (is_first && self.is_at(1, ")")) || self.operator_at(self.at + 1).is_some() && is_first
        {
            return None;
        }
        let mut all = KEYWORDS.iter().flat_map(|(takes, words)| words.iter().map(|words| (*takes, *words)));
        all.find(|(_, words)| words.starts_with(word) && self.eat(words))
    }

    fn keyword_part(&mut self, takes: Takes, word: &'static str, parts: &mut Vec<Part>) -> Option<()> {
        let (mut name, mut value) = (None, None);
        match takes {
            Takes::Nothing => {}
            Takes::Name => {
                name = Some(self.take_word()?.to_owned());
                value = if self.eat("=") { Some(self.value()?) } else { None };
            }
            Takes::Value if word == "OF" => return self.keyword_part(Takes::Name, "FOR", parts),
            Takes::Value if word == "GROUP BY" && self.is("(") => {
                let end = self.closer();
                let (start, keys) = (self.at, self.loose(end)?);
                value = Some(self.node(start, ExprKind::List(keys))).filter(|_| self.eat(")"));
            }
            Takes::Value => {
                if self.is("LET") && !self.is_at(1, "=") && self.eat("LET") {
                    self.bindings("LET", parts)?;
                }
                value = Some(if self.eat("THROW") { self.thrown(parts)? } else { self.value()? });
            }
            Takes::Condition => {
                let mut condition = self.condition()?;
                if word == "WHERE" {
                    condition.compare_columns();
                }
                value = Some(condition);
            }
            Takes::Bindings => return self.bindings(word, parts),
        }
        parts.push(Part { word, name, value });
        Some(())
    }

    fn bindings(&mut self, word: &'static str, parts: &mut Vec<Part>) -> Option<()> {
        while self.word().is_some() && !self.is("IN") && !self.is("FOR") {
            let name = self.operand()?.root().map(str::to_owned);
            let value = if self.eat("TYPE") {
                self.eat("REF TO");
                let start = self.at;
                let construct = Construct { operator: "VALUE".into(), type_name: self.take_name(), parts: Vec::new() };
                self.node(start, ExprKind::Construct(construct.into()))
            } else {
                ["=", "+=", "-=", "*=", "/=", "&&="].into_iter().find(|operator| self.eat(operator))?;
                self.value()?
            };
            parts.push(Part { word, name, value: Some(value) });
        }
        (word != "LET" || self.eat("IN")).then_some(())
    }

    /// What follows `THROW`. It leaves a part `THROW` or `THROW SHORTDUMP` before the branch's own.
    fn thrown(&mut self, parts: &mut Vec<Part>) -> Option<Expr> {
        self.eat("RESUMABLE");
        parts.push(Part {
            word: if self.eat("SHORTDUMP") { "THROW SHORTDUMP" } else { "THROW" },
            name: None,
            value: None,
        });
        let start = self.at;
        let callee = Callee::New(Some(self.take_name()?));
        if !(self.is_at(1, "MESSAGE") || self.is_at(1, "USING")) || self.is_at(2, "=") {
            return self.call_of(start, callee);
        }
        let end = self.closer();
        self.at += 2;
        let passed = |value| super::Argument { name: None, passing: super::Passing::Exporting, value };
        let arguments = self.loose(end)?.into_iter().map(passed).collect();
        self.expect(")")?;
        Some(self.node(start, ExprKind::Call(Call { callee, arguments, span: self.span_from(start) }.into())))
    }

    fn plain_part(&mut self, operator: &str) -> Option<Part> {
        let has_rows = matches!(operator, "VALUE" | "NEW" | "");
        let goes_on =
            |after: usize| self.operator_at(after).is_some() || self.tokens.get(after).is_some_and(|t| t.is("&&"));
        if has_rows && self.is("(") && !goes_on(self.closer() + 1) {
            return Some(Part { word: "", name: None, value: Some(self.brackets(self.at, "", None)?) });
        }
        let name = self.word().filter(|_| self.is_at(1, "=")).map(str::to_owned);
        self.at += if name.is_some() { 2 } else { 0 };
        Some(Part { word: "", name, value: Some(self.value()?) })
    }
}
