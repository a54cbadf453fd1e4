//! A cursor over one statement's tokens, and the choice of how to read them.

use std::ops::Range;

use super::chain::ChainLink;
use super::statement::{Detail, join};
use super::token::{Token, TokenKind};
use super::{Expr, ExprKind, Kind, Operand, Slot, Statement, Usage, pattern};

const ASSIGNING: [&str; 7] = ["=", "?=", "+=", "-=", "*=", "/=", "&&="];
/// Bounds the depth of an expression, and with it the stack of all that walks one.
const DEEPEST: usize = 120;
/// How often each token may be looked at before the statement counts as unknown. This keeps reading linear.
const TRIES_PER_TOKEN: usize = 40;

pub(super) fn read(link: ChainLink, in_macro: bool) -> Statement {
    let mut parser = Parser::new(&link.tokens);
    let kind = match () {
        () if link.is_native => Kind::NativeSql,
        () if in_macro && !parser.is("END-OF-DEFINITION") => Kind::MacroBody,
        () => parser.statement(),
    };
    let Parser { operands, keywords, detail, .. } = parser;
    let ChainLink { tokens, span, whole, lines, chained, .. } = link;
    Statement { kind, span, lines, chained, whole, operands, tokens, keywords, detail }
}

/// A reading method gives `None` if the tokens are something else, and may then leave the cursor anywhere.
pub(super) struct Parser<'t> {
    pub tokens: &'t [Token],
    pub at: usize,
    pub operands: Vec<Operand>,
    pub keywords: Vec<&'static str>,
    pub detail: Detail,
    /// Whether plain names are those of the database.
    pub in_sql: bool,
    /// Whether SQL's host variables are marked with `@`. If one is, all are.
    pub marks_hosts: bool,
    pub depth: usize,
    tries: usize,
    /// For each opening bracket, the one that closes it.
    pub closers: Vec<usize>,
}

impl<'t> Parser<'t> {
    fn new(tokens: &'t [Token]) -> Self {
        let (mut closers, mut open) = (vec![tokens.len(); tokens.len()], Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            match token.kind {
                TokenKind::Open => open.push(at),
                TokenKind::Close => open.pop().into_iter().for_each(|opener| closers[opener] = at),
                _ => {}
            }
        }
        let (operands, keywords, tries) = (Vec::new(), Vec::new(), TRIES_PER_TOKEN * tokens.len());
        let (detail, marks_hosts) = (Detail::None, tokens.iter().any(|token| token.is("@")));
        Self { tokens, at: 0, operands, keywords, detail, in_sql: false, marks_hosts, depth: 0, tries, closers }
    }

    fn statement(&mut self) -> Kind {
        let forms = pattern::forms_of(&self.tokens[0].text);
        let known = self.whole(Self::assignment_or_call).or_else(|| {
            forms.iter().find_map(|form| self.whole(|parser| parser.sequence(&form.pattern).map(|()| form.kind)))
        });
        if let Some(kind) = known.filter(|_| self.tries > 0) {
            return kind;
        }
        let is_macro = forms.is_empty()
            && self.word().is_some()
            && !self.peek(1).is_some_and(|next| next.glued || ASSIGNING.contains(&next.text.as_str()));
        // Whatever it names, it may change.
        (self.at, self.detail) = (1, Detail::None);
        self.operands.clear();
        while !self.is_done() {
            self.rest(Usage::Change);
        }
        if is_macro { Kind::Macro } else { Kind::Unknown }
    }

    fn assignment_or_call(&mut self) -> Option<Kind> {
        let mut left = self.operand()?;
        if self.is_done() && left.call().is_some() {
            self.push(Slot::Call, Usage::Read, left);
            return Some(Kind::Call);
        }
        loop {
            let operator = ASSIGNING.into_iter().find(|operator| self.is(operator))?;
            self.push(Slot::Target, if matches!(operator, "=" | "?=") { Usage::Write } else { Usage::Change }, left);
            self.keyword(operator)?;
            left = self.value()?;
            if self.is_done() {
                self.push(Slot::Source, Usage::Read, left);
                return Some(Kind::Assign);
            }
        }
    }

    fn whole(&mut self, read: impl FnOnce(&mut Self) -> Option<Kind>) -> Option<Kind> {
        self.attempt(|parser| read(parser).filter(|_| parser.is_done()))
    }

    /// Leaves no trace if the reading fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (at, depth, in_sql) = (self.at, self.depth, self.in_sql);
        let (operands, keywords) = (self.operands.len(), self.keywords.len());
        let result = read(self);
        if result.is_none() {
            (self.at, self.depth, self.in_sql) = (at, depth, in_sql);
            self.operands.truncate(operands);
            self.keywords.truncate(keywords);
        }
        result
    }

    /// Counts one more level of an expression.
    pub fn descend(&mut self) -> Option<()> {
        self.tries = self.tries.checked_sub(1)?;
        self.depth += 1;
        (self.depth <= DEEPEST).then_some(())
    }

    /// Takes the remaining tokens as operands wherever they can be, without knowing the keywords among them.
    pub fn rest(&mut self, usage: Usage) -> Option<()> {
        for expr in self.loose(self.tokens.len())? {
            self.push(Slot::Other, usage, expr);
        }
        Some(())
    }

    /// The operands before `end`. It fails where it would have to skip what may be a call.
    pub fn loose(&mut self, end: usize) -> Option<Vec<Expr>> {
        let mut found = Vec::new();
        while self.at < end {
            if let Some(expr) = self.attempt(Self::operand) {
                found.push(expr);
                continue;
            }
            let may_call = self.word().is_some() && self.peek(1).is_some_and(|next| next.glued);
            self.at += 1;
            if may_call {
                return None;
            }
        }
        Some(found)
    }

    pub fn push(&mut self, slot: Slot, usage: Usage, expr: Expr) {
        self.keywords.push("");
        self.operands.push(Operand { slot, usage, expr });
    }

    pub fn peek(&self, ahead: usize) -> Option<&'t Token> {
        self.tokens.get(self.at + ahead)
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    pub fn is(&self, text: &str) -> bool {
        self.is_at(0, text)
    }

    pub fn is_at(&self, ahead: usize, text: &str) -> bool {
        self.peek(ahead).is_some_and(|token| token.is(text))
    }

    pub fn is_glued(&self, ahead: usize) -> bool {
        self.peek(ahead).is_some_and(|token| token.glued)
    }

    /// Whether these words come next, and are not the start of an operand such as `data(x)` or `table->run( )`.
    pub fn sees(&self, words: &str) -> bool {
        let length = words.split(' ').count();
        let goes_on = |next: &Token| next.glued && next.kind != TokenKind::Close && !next.is(",");
        words.split(' ').enumerate().all(|(ahead, word)| self.is_at(ahead, word))
            && !(self.tokens[self.at + length - 1].word().is_some() && self.peek(length).is_some_and(goes_on))
    }

    pub fn eat(&mut self, words: &str) -> bool {
        let sees = self.sees(words);
        self.at += if sees { words.split(' ').count() } else { 0 };
        sees
    }

    pub fn expect(&mut self, words: &str) -> Option<()> {
        self.eat(words).then_some(())
    }

    /// Takes these words as keywords of the statement.
    pub fn keyword(&mut self, words: &'static str) -> Option<()> {
        self.expect(words)?;
        self.keywords.extend(words.split(' '));
        Some(())
    }

    pub fn word(&self) -> Option<&'t str> {
        self.peek(0)?.word()
    }

    pub fn take_word(&mut self) -> Option<&'t str> {
        let word = self.word()?;
        self.at += 1;
        Some(word)
    }

    /// A name with its selectors, such as `ZCL_A=>TY_ROW-PRICE`, up to a bracket or a blank.
    pub fn take_name(&mut self) -> Option<String> {
        let start = self.at;
        self.take_word()?;
        let belongs = |token: &Token| matches!(token.kind, TokenKind::Word | TokenKind::Symbol) && !token.is(",");
        while self.peek(0).is_some_and(|token| token.glued && belongs(token)) {
            self.at += 1;
        }
        Some(join(&self.tokens[start..self.at], |token| &token.text))
    }

    /// The index of the bracket that closes the one at the cursor.
    pub fn closer(&self) -> usize {
        self.closers.get(self.at).copied().unwrap_or(self.tokens.len())
    }

    /// The bytes from the token at `start` to the last one taken.
    pub fn span_from(&self, start: usize) -> Range<usize> {
        self.tokens[start].span.start..self.tokens[self.at.max(start + 1) - 1].span.end
    }

    pub fn node(&self, start: usize, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span_from(start) }
    }
}
