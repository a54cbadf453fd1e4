//! How statements nest.

use std::ops::Range;

use super::{Kind, Statement};

/// One control structure, from its opening statement to its closing one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// The opening statement, then each `ELSEIF`, `ELSE`, `WHEN`, `CATCH` or `CLEANUP`.
    pub heads: Vec<usize>,
    pub end: usize,
    pub is_loop: bool,
}

impl Block {
    pub fn start(&self) -> usize {
        self.heads[0]
    }

    /// Each head with the statements that follow it.
    pub fn branches(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let ends = self.heads.iter().skip(1).chain([&self.end]);
        self.heads.iter().zip(ends).map(|(&head, &end)| (head, head + 1..end))
    }

    /// The head of the branch that holds this statement.
    pub fn head_of(&self, at: usize) -> usize {
        self.heads[self.heads.partition_point(|&head| head <= at).saturating_sub(1)]
    }
}

#[derive(Debug, Default)]
pub(super) struct Blocks {
    all: Vec<Block>,
    /// For each statement, the innermost block around it.
    inside: Vec<Option<usize>>,
}

/// A block whose end is still to come.
#[derive(Default)]
struct OpenBlock {
    heads: Vec<usize>,
    /// Only its `ENDSELECT` shows that a `SELECT` is a loop.
    selects: Vec<usize>,
}

impl Blocks {
    pub fn of(statements: &[Statement]) -> Self {
        use Kind::*;
        let mut all = Vec::new();
        let mut outer: Vec<OpenBlock> = Vec::new();
        let mut open = OpenBlock::default();
        for (at, statement) in statements.iter().enumerate() {
            match statement.kind {
                If | Case | Try | Loop | Do | While | At | CatchSystem | Begin => {
                    outer.push(std::mem::replace(&mut open, OpenBlock { heads: vec![at], selects: Vec::new() }));
                }
                Select if can_loop(statement) => open.selects.push(at),
                ElseIf | Else | When | Catch | Cleanup if !outer.is_empty() => {
                    open.heads.push(at);
                    open.selects.clear();
                }
                EndSelect => {
                    all.extend(open.selects.pop().map(|at0| Block { heads: vec![at0], end: at, is_loop: true }))
                }
                EndIf | EndCase | EndTry | EndLoop | EndDo | EndWhile | EndAt | End => {
                    let is_loop = matches!(statement.kind, EndLoop | EndDo | EndWhile);
                    let closed = outer.pop().map(|around| std::mem::replace(&mut open, around));
                    all.extend(closed.map(|closed| Block { heads: closed.heads, end: at, is_loop }));
                }
                Method | EndMethod | Form | EndForm | Function | EndFunction | Module | EndModule | Event => {
                    outer.clear();
                    open = OpenBlock::default();
                }
                _ => {}
            }
        }
        all.sort_by_key(Block::start);
        Self { inside: innermost(&all, statements.len()), all }
    }

    pub fn all(&self) -> &[Block] {
        &self.all
    }

    pub fn around(&self, at: usize) -> impl Iterator<Item = &Block> {
        let of = |at: usize| Some(&self.all[(*self.inside.get(at)?)?]);
        std::iter::successors(of(at), move |block| of(block.start()))
    }
}

fn innermost(blocks: &[Block], length: usize) -> Vec<Option<usize>> {
    let (mut open, mut next) = (Vec::<usize>::new(), 0);
    let around = |at| {
        open.pop_if(|block| blocks[*block].end == at);
        let around = open.last().copied();
        if blocks.get(next).is_some_and(|block| block.start() == at) {
            open.push(next);
            next += 1;
        }
        around
    };
    (0..length).map(around).collect()
}

/// A `SELECT` that gives one row or one whole table cannot be what an `ENDSELECT` closes.
fn can_loop(select: &Statement) -> bool {
    let has = |words| select.has_addition(words);
    let is_total = ["COUNT", "SUM", "MIN", "MAX", "AVG"].into_iter().any(has) && !has("GROUP BY");
    !(has("SINGLE") || has("TABLE") || is_total) || has("PACKAGE SIZE")
}
