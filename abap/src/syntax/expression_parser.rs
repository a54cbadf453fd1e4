//! Reads conditions, calculations and operands.

use super::parser::Parser;
use super::token::TokenKind;
use super::{Argument, Callee, Comparison, Expr, ExprKind, Operator, Passing, Predicate};

/// Options of a string template whose value is an operand. The others take a keyword.
const FORMAT_OPERANDS: [&str; 7] = ["WIDTH", "PAD", "DECIMALS", "CURRENCY", "TIMEZONE", "COUNTRY", "EXPONENT"];

impl Parser<'_> {
    pub fn condition(&mut self) -> Option<Expr> {
        self.joined(&["OR", "EQUIV"], ExprKind::Or, |parser| parser.joined(&["AND"], ExprKind::And, Self::comparison))
    }

    pub fn value(&mut self) -> Option<Expr> {
        self.joined(&["&&", "&"], ExprKind::Concat, |parser| parser.arithmetic(0))
    }

    fn joined(
        &mut self,
        separators: &[&str],
        kind: fn(Vec<Expr>) -> ExprKind,
        read: fn(&mut Self) -> Option<Expr>,
    ) -> Option<Expr> {
        let start = self.at;
        let first = read(self)?;
        if !separators.iter().any(|separator| self.is(separator)) {
            return Some(first);
        }
        let mut all = vec![first];
        while separators.iter().any(|separator| self.is(separator)) {
            self.at += 1;
            all.push(read(self)?);
        }
        Some(self.node(start, kind(all)))
    }

    fn comparison(&mut self) -> Option<Expr> {
        let start = self.at;
        if self.eat("NOT") {
            self.descend()?;
            let inner = self.comparison()?;
            self.depth -= 1;
            return Some(self.node(start, ExprKind::Not(inner.into())));
        }
        if self.in_sql {
            self.eat("EXISTS");
        }
        let left = Box::new(self.value()?);
        if self.eat("IS") {
            let negated = self.eat("NOT");
            let predicate = self.predicate()?;
            return Some(self.node(start, ExprKind::Is { operand: left, predicate, negated }));
        }
        let negated = self.is("NOT");
        let operator = self.peek(usize::from(negated)).filter(|token| token.kind != TokenKind::Literal);
        let Some(comparison) = operator.and_then(|token| comparison_of(&token.text)) else { return Some(*left) };
        self.at += 1 + usize::from(negated);
        let right = self.compared(comparison)?;
        let compare = self.node(start, ExprKind::Compare(comparison, left, right.into()));
        Some(if negated { self.node(start, ExprKind::Not(compare.into())) } else { compare })
    }

    fn compared(&mut self, comparison: Comparison) -> Option<Expr> {
        let start = self.at;
        let mut all = Vec::new();
        if comparison == Comparison::Between {
            all.push(self.value()?);
            self.expect("AND")?;
            all.push(self.value()?);
        } else if comparison == Comparison::In && self.is("(") && !self.is_at(1, "SELECT") {
            while self.eat("(") || self.eat(",") {
                all.push(self.value()?);
            }
            self.expect(")")?;
        } else {
            return self.value();
        }
        Some(self.node(start, ExprKind::List(all)))
    }

    fn predicate(&mut self) -> Option<Predicate> {
        Some(match self.take_word()? {
            "INITIAL" => Predicate::Initial,
            "BOUND" => Predicate::Bound,
            "ASSIGNED" => Predicate::Assigned,
            "SUPPLIED" | "REQUESTED" => Predicate::Supplied,
            "NULL" => Predicate::Null,
            "INSTANCE" if self.eat("OF") => Predicate::InstanceOf(self.take_name()?),
            _ => return None,
        })
    }

    /// Takes the operators that bind at least this tightly.
    fn arithmetic(&mut self, weakest: u8) -> Option<Expr> {
        let (start, depth) = (self.at, self.depth);
        let mut left = self.signed()?;
        while let Some((operator, strength)) = self.operator_at(self.at).filter(|&(_, strength)| strength >= weakest) {
            self.at += 1;
            self.descend()?;
            let right = self.arithmetic(strength + u8::from(operator != Operator::Power))?;
            left = self.node(start, ExprKind::Arithmetic(operator, left.into(), right.into()));
        }
        self.depth = depth;
        Some(left)
    }

    /// An operator stands between blanks. Otherwise it is a sign, an offset or a part of a name.
    pub fn operator_at(&self, at: usize) -> Option<(Operator, u8)> {
        let [token, next, ..] = self.tokens.get(at..)? else { return None };
        let is_free = !token.glued && !next.glued && token.kind != TokenKind::Literal && !next.is("=");
        match token.text.as_str() {
            _ if !is_free => None,
            "BIT-OR" | "BIT-XOR" | "BIT-AND" => Some((Operator::Bit, 0)),
            "+" => Some((Operator::Add, 1)),
            "-" => Some((Operator::Subtract, 1)),
            "*" => Some((Operator::Multiply, 2)),
            "/" => Some((Operator::Divide, 2)),
            "DIV" => Some((Operator::Div, 2)),
            "MOD" => Some((Operator::Mod, 2)),
            "**" => Some((Operator::Power, 3)),
            _ => None,
        }
    }

    fn signed(&mut self) -> Option<Expr> {
        let start = self.at;
        let is_plus = self.eat("+");
        if !is_plus && !self.eat("-") && !self.eat("BIT-NOT") {
            return self.operand();
        }
        self.descend()?;
        let inner = self.signed()?;
        self.depth -= 1;
        let kind = match inner.kind {
            kind if is_plus => kind,
            ExprKind::Number(digits) if !digits.starts_with('-') => ExprKind::Number(format!("-{digits}")),
            _ => ExprKind::Negate(inner.into()),
        };
        Some(self.node(start, kind))
    }

    /// One operand with all that is glued to it, such as `rows[ id = 1 ]-owner->name( )`.
    pub fn operand(&mut self) -> Option<Expr> {
        let (start, depth) = (self.at, self.depth);
        self.descend()?;
        let mut expr = if self.in_sql { self.sql_atom()? } else { self.atom()? };
        while !self.in_sql && self.is_glued(0) && ["->", "=>", "-", "[", "(", "+"].iter().any(|next| self.is(next)) {
            self.descend()?;
            expr = self.selector(start, expr)?;
        }
        self.depth = depth;
        Some(expr)
    }

    pub fn atom(&mut self) -> Option<Expr> {
        let (start, token) = (self.at, self.peek(0)?);
        if let Some(construct) = self.construct_operator() {
            return self.construct(construct);
        }
        self.at += 1;
        let kind = match (token.kind, token.text.as_str()) {
            (TokenKind::Literal, quoted) => {
                let quote = quoted.get(..1).filter(|quote| matches!(*quote, "'" | "`"))?;
                // A text symbol may follow: `'Total'(001)`.
                if self.is("(") && self.is_glued(0) && self.is_at(2, ")") {
                    self.at += 3;
                }
                ExprKind::Text(quoted[1..].strip_suffix(quote)?.replace(&quote.repeat(2), quote))
            }
            (TokenKind::Word, "DATA" | "FINAL" | "FIELD-SYMBOL") if self.is_inline() => {
                self.at += 3;
                ExprKind::Inline(self.tokens[start + 2].text.clone())
            }
            (TokenKind::Word, digits) if token.constant().is_some() => ExprKind::Number(digits.to_owned()),
            (TokenKind::Word, _) => return self.components(start, ExprKind::Name),
            (_, "|") if token.kind == TokenKind::Open => self.template()?,
            (_, "(") => {
                let kind = if self.is_glued(0) && self.is_tight(start) { ExprKind::Dynamic } else { ExprKind::Group };
                let inner = self.condition()?;
                self.expect(")")?;
                kind(inner.into())
            }
            // The second work area of a `TABLES` statement.
            (_, "*") if self.is_glued(0) && self.word().is_some() => return self.atom(),
            _ => return None,
        };
        Some(self.node(start, kind))
    }

    fn is_inline(&self) -> bool {
        let is_name = self.peek(1).is_some_and(|name| name.word().is_some() && name.constant().is_none());
        self.is("(") && self.is_glued(0) && self.is_glued(1) && is_name && self.is_at(2, ")")
    }

    /// Whether no blank stands before the bracket that closes this one.
    fn is_tight(&self, open: usize) -> bool {
        self.tokens.get(self.closers[open]).is_some_and(|closer| closer.glued)
    }

    /// Takes the last word apart: `first` gets its first name, and each further one is a component.
    fn components(&mut self, start: usize, first: impl FnOnce(String) -> ExprKind) -> Option<Expr> {
        let token = &self.tokens[self.at - 1];
        let mut names = token.text.split('-');
        let name = names.next()?;
        let (from, mut to) = (self.tokens[start].span.start, token.span.start + name.len());
        let mut expr = Expr { kind: first(name.to_owned()), span: from..to };
        for name in names {
            self.descend()?;
            to += 1 + name.len();
            expr = Expr { kind: ExprKind::Component(expr.into(), name.to_owned()), span: from..to };
        }
        Some(expr)
    }

    fn selector(&mut self, start: usize, base: Expr) -> Option<Expr> {
        let symbol = self.peek(0)?.text.as_str();
        if symbol == "(" && (!self.is_glued(1) || self.peek(1)?.word().is_none() && !self.is_at(1, "*")) {
            return self.call_of(start, Callee::of(base)?);
        }
        self.at += usize::from(symbol != "(");
        let kind = match symbol {
            "[" if self.eat("]") => ExprKind::Body(base.into()),
            "[" => ExprKind::Line { table: base.into(), key: self.line_key()? },
            "+" | "(" => {
                let offset = if symbol == "+" { self.measure()? } else { None };
                let has_length = self.is_glued(0) && self.eat("(");
                let length = if has_length { self.measure().filter(|_| self.eat(")"))? } else { None };
                ExprKind::Substring { of: base.into(), offset, length }
            }
            "->" if self.eat("*") => ExprKind::Deref(base.into()),
            _ if self.is("(") || matches!(base.kind, ExprKind::Dynamic(_)) && symbol == "=>" => {
                let member = self.atom()?;
                let (base, member) = (base.into_text_if(symbol == "=>"), member.into_text_if(true));
                ExprKind::Dynamic(self.node(start, ExprKind::List(vec![base, member])).into())
            }
            _ => {
                self.take_word()?;
                let class = if symbol == "=>" { base.name()?.to_owned() } else { String::new() };
                return self.components(start, |name| match symbol {
                    "->" => ExprKind::Attribute(base.into(), name),
                    "=>" => ExprKind::Static(class, name),
                    _ => ExprKind::Component(base.into(), name),
                });
            }
        };
        Some(self.node(start, kind))
    }

    /// An offset or a length. The inner `None` is an asterisk.
    fn measure(&mut self) -> Option<Option<Box<Expr>>> {
        if self.eat("*") {
            return Some(None);
        }
        let start = self.at;
        self.word()?;
        let mut expr = self.atom()?;
        while self.is_glued(0) && (self.is("->") || self.is("=>")) {
            self.descend()?;
            expr = self.selector(start, expr)?;
        }
        Some(Some(expr.into()))
    }

    fn line_key(&mut self) -> Option<Vec<Argument>> {
        let mut key = Vec::new();
        if !self.is_at(1, "=") && !self.is_at(1, "]") && self.eat("KEY") {
            self.operand()?;
            let _ = !self.is_at(1, "=") && (self.eat("COMPONENTS") || self.eat("INDEX"));
        }
        while !self.eat("]") {
            let first = self.value()?;
            let (name, value) = match self.eat("=") {
                true => (Some(first.path().unwrap_or_default()), self.value()?),
                false => (None, first),
            };
            key.push(Argument { name, passing: Passing::Exporting, value });
        }
        Some(key)
    }

    fn template(&mut self) -> Option<ExprKind> {
        let mut parts = Vec::new();
        loop {
            let (start, token) = (self.at, self.peek(0)?);
            self.at += 1;
            if token.kind == TokenKind::Literal {
                parts.push(self.node(start, ExprKind::Text(token.text.clone())));
            } else if token.is("{") {
                parts.push(self.value()?);
                while !self.eat("}") {
                    let option = self.take_word().filter(|_| self.eat("="))?;
                    let value = self.value()?;
                    parts.extend((FORMAT_OPERANDS.contains(&option) || value.name().is_none()).then_some(value));
                }
            } else {
                return token.is("|").then_some(ExprKind::Template(parts));
            }
        }
    }
}

impl Expr {
    /// In a dynamic access, the fixed name of a class or a member is a text and not a variable.
    fn into_text_if(self, is_fixed_name: bool) -> Self {
        match self.kind {
            ExprKind::Name(name) if is_fixed_name => Self { kind: ExprKind::Text(name), ..self },
            _ => self,
        }
    }
}

fn comparison_of(operator: &str) -> Option<Comparison> {
    Some(match operator {
        "=" | "EQ" => Comparison::Equal,
        "<>" | "NE" => Comparison::NotEqual,
        "<" | "LT" => Comparison::Less,
        "<=" | "LE" => Comparison::LessOrEqual,
        ">" | "GT" => Comparison::Greater,
        ">=" | "GE" => Comparison::GreaterOrEqual,
        "BETWEEN" => Comparison::Between,
        "IN" => Comparison::In,
        "CO" | "CN" | "CA" | "NA" | "CS" | "NS" | "CP" | "NP" | "LIKE" | "O" | "Z" | "M" => Comparison::Pattern,
        "BYTE-CO" | "BYTE-CN" | "BYTE-CA" | "BYTE-NA" | "BYTE-CS" | "BYTE-NS" => Comparison::Pattern,
        _ => return None,
    })
}
