//! A statement where it stands.

use std::ops::Deref;

use super::index::{At, Index, Owner, Text, Unit};
use super::{Class, Procedure};
use crate::syntax::{Expr, Statement, Tree};
use crate::{Include, Object};

#[derive(Clone, Copy)]
pub struct Place<'p> {
    pub(super) index: &'p Index,
    pub(super) at: At,
}

identified_by!(Place, |place| place.at, format!("{}:{} {}", place.object(), place.line(), place.text()));

impl Deref for Place<'_> {
    type Target = Statement;

    fn deref(&self) -> &Statement {
        self.statement()
    }
}

impl<'p> Place<'p> {
    pub fn statement(self) -> &'p Statement {
        &self.tree().statements()[self.at.statement]
    }

    /// Among the statements of its tree.
    pub fn index(self) -> usize {
        self.at.statement
    }

    pub fn tree(self) -> &'p Tree {
        &self.own_text().tree
    }

    pub fn object(self) -> &'p Object {
        &self.own_text().object
    }

    pub fn include(self) -> Include {
        self.own_text().include
    }

    pub fn is_standard(self) -> bool {
        self.own_text().is_standard
    }

    /// Its first line, counted in its include's text.
    pub fn line(self) -> u32 {
        *self.lines.start()
    }

    /// As it is written, on one line and without its period.
    pub fn text(self) -> String {
        self.written(self.tree().source())
    }

    /// An expression of this statement or of its expansion, as it is written.
    pub fn text_of(self, expr: &Expr) -> &'p str {
        self.own_text().expansions.get(&self.at.statement).unwrap_or(self.tree()).text(expr.span.clone())
    }

    /// The statements that a macro stands for here. Empty if it uses none.
    pub fn expansion(self) -> &'p [Statement] {
        self.own_text().expansions.get(&self.at.statement).map_or(&[], Tree::statements)
    }

    /// What runs here: the statement itself, or its expansion.
    pub fn parts(self) -> &'p [Statement] {
        self.index.parts(self.at)
    }

    pub fn procedure(self) -> Option<Procedure<'p>> {
        self.owner().procedure.map(|id| self.index.procedure(id))
    }

    /// The class or interface in whose definition or implementation it stands.
    pub fn class(self) -> Option<Class<'p>> {
        self.owner().class.map(|id| self.index.class(id))
    }

    /// In its procedure's body.
    pub fn position(self) -> Option<usize> {
        self.owner().position
    }

    pub fn next(self) -> Option<Self> {
        self.in_body(self.position()? + 1)
    }

    pub fn previous(self) -> Option<Self> {
        self.in_body(self.position()?.checked_sub(1)?)
    }

    /// The statements that decide whether it runs: for each block around it, the heads up to its own branch.
    pub fn conditions(self) -> Vec<Self> {
        let heads = self.tree().around(self.index()).flat_map(|block| block.heads.iter().copied());
        let mut heads: Vec<usize> = heads.filter(|&head| head < self.index()).collect();
        heads.sort_unstable();
        heads.into_iter().map(|head| self.beside(head)).collect()
    }

    /// The statements that open the loops around it, innermost first.
    pub fn loops(self) -> Vec<Self> {
        self.tree().around(self.index()).filter(|block| block.is_loop).map(|block| self.beside(block.start())).collect()
    }

    /// Itself, or the whole block that it opens.
    pub fn extent(self) -> Vec<Self> {
        let end = self.tree().opened_by(self.index()).map_or(self.index(), |block| block.end);
        (self.index()..=end).map(|statement| self.beside(statement)).collect()
    }

    /// Another statement of the same tree, such as one that a [`crate::syntax::Block`] names.
    pub fn beside(self, statement: usize) -> Self {
        self.index.place(At { statement, ..self.at })
    }

    pub(super) fn in_body(self, position: usize) -> Option<Self> {
        self.procedure()?.data().body.get(position).map(|&at| self.index.place(at))
    }

    pub(super) fn unit(self) -> &'p Unit {
        &self.index.units[self.own_text().unit]
    }

    fn own_text(self) -> &'p Text {
        &self.index.texts[self.at.text]
    }

    fn owner(self) -> Owner {
        self.own_text().owners[self.at.statement]
    }
}
