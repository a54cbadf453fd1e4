//! One ABAP text as a tree of blocks, statements and expressions.
//!
//! `token` cuts the text, `chain` groups the tokens into statements, and `grammar` lists the forms of each statement.
//! Every node knows its bytes, so an edit touches only what it means to. Reading never fails: a statement that fits no
//! form stays in the tree as [`Kind::Unknown`]. Names are in upper case.

mod block;
mod call;
mod chain;
mod construct;
mod declaration;
mod expr;
mod expression_parser;
mod grammar;
mod kind;
mod parser;
mod pattern;
mod signature;
mod sql;
mod statement;
pub(crate) mod token;

use std::ops::Range;

pub use block::Block;
pub use call::{Argument, Call, Callee, Passing};
pub use construct::{Construct, Part};
pub use declaration::{Access, Declaration, Form, Typing, Wrapping};
pub use expr::{Comparison, Expr, ExprKind, Operator, Predicate};
pub use kind::Kind;
pub use signature::{Direction, Parameter, Signature, Visibility};
pub use statement::{Operand, Slot, Statement, Usage};

/// A text and what it says. Every number is an index into its statements.
#[derive(Debug, Default)]
pub struct Tree {
    source: String,
    statements: Vec<Statement>,
    comments: Vec<Range<usize>>,
    blocks: block::Blocks,
}

impl Tree {
    pub fn parse(source: &str) -> Self {
        let (tokens, comments) = token::tokens_and_comments(source);
        let mut in_macro = false;
        let read = |link| {
            let statement = parser::read(link, in_macro);
            in_macro = matches!(statement.kind, Kind::Define | Kind::MacroBody);
            statement
        };
        let statements: Vec<Statement> = chain::links(tokens).into_iter().map(read).collect();
        Self { source: source.to_owned(), blocks: block::Blocks::of(&statements), statements, comments }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Empty if the bytes are not of this text.
    pub fn text(&self, span: Range<usize>) -> &str {
        self.source.get(span).unwrap_or_default()
    }

    /// In order, with chains taken apart.
    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    /// The bytes of each comment and pragma, in order.
    pub fn comments(&self) -> &[Range<usize>] {
        &self.comments
    }

    /// The control structures, in the order of their first statements.
    pub fn blocks(&self) -> &[Block] {
        self.blocks.all()
    }

    /// The blocks that hold this statement between their first and their last, innermost first.
    pub fn around(&self, at: usize) -> impl Iterator<Item = &Block> {
        self.blocks.around(at)
    }

    pub fn opened_by(&self, at: usize) -> Option<&Block> {
        let all = self.blocks();
        all.binary_search_by_key(&at, Block::start).ok().map(|found| &all[found])
    }
}
