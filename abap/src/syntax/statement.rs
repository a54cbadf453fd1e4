//! A statement, and what it reads, writes, declares and calls.

use std::ops::{Range, RangeInclusive};

use super::token::Token;
use super::{Call, Declaration, Expr, ExprKind, Kind, Passing, Signature};

#[derive(Debug, Clone)]
pub struct Statement {
    pub kind: Kind,
    /// The bytes from its first own token through its period or comma.
    pub span: Range<usize>,
    pub lines: RangeInclusive<u32>,
    /// Whether it is a link of a chain, and so cannot be moved or wrapped by itself.
    pub chained: bool,
    /// The bytes of its whole chain, or its own if it stands alone.
    pub whole: Range<usize>,
    pub operands: Vec<Operand>,
    pub(super) tokens: Vec<Token>,
    /// The keywords in order, with an empty word for each operand between them.
    pub(super) keywords: Vec<&'static str>,
    pub(super) detail: Detail,
}

#[derive(Debug, Clone, Default)]
pub(super) enum Detail {
    #[default]
    None,
    Declaration(Box<Declaration>),
    Signature(Box<Signature>),
}

#[derive(Debug, Clone)]
pub struct Operand {
    pub slot: Slot,
    pub usage: Usage,
    pub expr: Expr,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Read,
    /// Gives it a value that does not depend on the one it had.
    Write,
    /// Reads and writes it.
    Change,
    /// Points a field symbol elsewhere.
    Bind,
    /// It is no data object, but a type, a class, a component or a database table.
    Name,
}

/// The part that an operand plays in its statement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    /// What is assigned, cleared, created or changed in place.
    Target,
    /// What is assigned, appended, split or compared by `CASE` and `WHEN`.
    Source,
    /// The internal table.
    Table,
    /// Each table of the database.
    Database,
    /// After `INTO`, `APPENDING` or `REFERENCE INTO`.
    Into,
    Assigning,
    Index,
    From,
    To,
    /// Each `component = value` of a key, as a comparison.
    Key,
    Where,
    Condition,
    Times,
    /// After `FOR ALL ENTRIES IN`.
    Entries,
    /// After `ASSIGN COMPONENT`, `SORT BY`, `COMPARING` or `TRANSPORTING`.
    Component,
    /// Each class of a `CATCH`, and the superclass of a definition.
    Class,
    Friend,
    /// The type of a message, of new data or of a cast.
    Type,
    Name,
    Call,
    Other,
}

impl Statement {
    pub fn get(&self, slot: Slot) -> Option<&Expr> {
        self.all(slot).next()
    }

    pub fn all(&self, slot: Slot) -> impl Iterator<Item = &Expr> {
        self.operands.iter().filter(move |operand| operand.slot == slot).map(|operand| &operand.expr)
    }

    /// Whether it has these keywords in a row, given in upper case. A name or a literal is never a keyword.
    pub fn has_addition(&self, words: &str) -> bool {
        let starts = |at: usize| words.split(' ').zip(at..).all(|(word, at)| self.keywords.get(at) == Some(&word));
        (0..self.keywords.len()).any(starts)
    }

    /// The name that it declares, opens or refers to.
    pub fn name(&self) -> Option<&str> {
        match &self.detail {
            Detail::Declaration(declaration) => Some(&declaration.name),
            Detail::Signature(signature) => Some(&signature.name),
            Detail::None => self.get(Slot::Name)?.name(),
        }
    }

    pub fn declaration(&self) -> Option<&Declaration> {
        if let Detail::Declaration(declaration) = &self.detail { Some(declaration) } else { None }
    }

    pub fn signature(&self) -> Option<&Signature> {
        if let Detail::Signature(signature) = &self.detail { Some(signature) } else { None }
    }

    /// Every expression and subexpression, outermost first.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.operands.iter().flat_map(|operand| operand.expr.walk())
    }

    /// Built-in functions are among them.
    pub fn calls(&self) -> Vec<&Call> {
        self.expressions().filter_map(Expr::call).collect()
    }

    /// The data whose value it uses, each as its whole path, such as `row-price`.
    pub fn reads(&self) -> Vec<&Expr> {
        let mut reads = Vec::new();
        for Operand { usage, expr, .. } in &self.operands {
            match usage {
                Usage::Read | Usage::Change => expr.collect_reads(&mut reads),
                Usage::Write | Usage::Name => expr.collect_address_reads(&mut reads),
                Usage::Bind => {}
            }
        }
        reads
    }

    /// The data that it can give a value, itself or through the parameters of a call.
    pub fn writes(&self) -> Vec<(&Expr, Usage)> {
        let own = self.operands.iter().map(|operand| (&operand.expr, operand.usage));
        let passed = self.calls().into_iter().flat_map(|call| &call.arguments).filter_map(|argument| {
            let usage = match argument.passing {
                Passing::Importing | Passing::Receiving => Usage::Write,
                Passing::Changing | Passing::Tables => Usage::Change,
                Passing::Exporting | Passing::Exceptions => return None,
            };
            Some((&argument.value, usage))
        });
        own.chain(passed)
            .filter(|(expr, usage)| !matches!(usage, Usage::Read | Usage::Name) && expr.is_data())
            .collect()
    }

    /// Whether `sy-subrc` can differ after it. Every call of a method sets it.
    pub fn sets_subrc(&self) -> bool {
        let by_form = match self.kind {
            Kind::AssignField => self.has_addition("COMPONENT") || self.has_addition("INCREMENT") || self.can_miss(),
            Kind::Shift => self.has_addition("UP TO"),
            kind => kind.sets_subrc(),
        };
        by_form
            || self.calls().iter().any(|call| !call.is_builtin())
            || self.writes().iter().any(|(target, _)| target.covers_subrc())
    }

    pub fn reads_subrc(&self) -> bool {
        self.reads().iter().any(|read| read.covers_subrc())
    }

    /// The data objects that it declares, also inline and inside an expression.
    pub fn declares(&self) -> Vec<&str> {
        let mut names = Vec::from_iter(self.name().filter(|_| self.kind == Kind::Data && !self.has_addition("END OF")));
        for expr in self.expressions() {
            match &expr.kind {
                ExprKind::Inline(name) => names.push(name),
                ExprKind::Construct(construct) => {
                    names.extend(construct.parts.iter().filter_map(|part| part.declares()))
                }
                _ => {}
            }
        }
        names
    }

    /// One spelling for all that differ only in case, layout, comments or chaining.
    pub fn normal(&self) -> String {
        join(&self.tokens, |token| &token.text)
    }

    /// On one line and without its period, in the letter case of `source`, which must be the text that was read.
    pub fn written(&self, source: &str) -> String {
        join(&self.tokens, |token| source.get(token.span.clone()).unwrap_or(&token.text))
    }

    /// For highlighting and renaming. What a statement means is in its kind and its operands.
    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// Its parts between blanks, as a macro takes them: first the macro's name, then each argument.
    pub fn macro_words(&self, source: &str) -> Vec<String> {
        let mut templates = 0usize;
        let stays = |before: &Token, next: &Token| {
            templates = (templates + usize::from(before.is("{"))).saturating_sub(usize::from(before.is("}")));
            next.glued || templates > 0
        };
        self.tokens.chunk_by(stays).map(|word| join(word, |token| &source[token.span.clone()])).collect()
    }

    /// A static `ASSIGN` cannot fail, and leaves `sy-subrc` alone.
    fn can_miss(&self) -> bool {
        let mut parts = self.get(Slot::Source).into_iter().flat_map(Expr::walk);
        parts.any(|part| matches!(part.kind, ExprKind::Dynamic(_) | ExprKind::Deref(_) | ExprKind::Line { .. }))
    }
}

pub(super) fn join<'a>(tokens: &'a [Token], text_of: impl Fn(&'a Token) -> &'a str) -> String {
    let mut text = String::new();
    for token in tokens {
        if !token.glued && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(text_of(token));
    }
    text
}
