//! How the statements of a procedure nest.

use std::ops::Range;

use crate::Statement;

/// The control structures of one procedure. Every number is an index into its statements.
#[derive(Debug)]
pub struct Blocks(Vec<Block>);

/// One control structure, from its opening statement to its closing one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// The opening statement, then each `ELSEIF`, `ELSE`, `WHEN`, `CATCH` or `CLEANUP`.
    pub heads: Vec<usize>,
    pub end: usize,
    pub is_loop: bool,
}

impl Blocks {
    pub fn of(statements: &[Statement]) -> Self {
        let mut blocks = Vec::new();
        let mut open: Vec<Vec<usize>> = Vec::new();
        // Only its `ENDSELECT` shows that a `SELECT` is a loop.
        let mut selects: Vec<(usize, usize)> = Vec::new();
        for (at, statement) in statements.iter().enumerate() {
            match statement.keyword().unwrap_or_default() {
                "IF" | "CASE" | "TRY" | "LOOP" | "DO" | "WHILE" | "AT" | "TEST-SEAM" => open.push(vec![at]),
                "CATCH" if statement.has_at(1, "SYSTEM-EXCEPTIONS") => open.push(vec![at]),
                "SELECT" if can_loop(statement) => selects.push((at, open.len())),
                "ELSEIF" | "ELSE" | "WHEN" | "CATCH" | "CLEANUP" => {
                    open.last_mut().into_iter().for_each(|b| b.push(at))
                }
                "ENDSELECT" => {
                    let start = std::iter::from_fn(|| selects.pop()).find(|&(_, depth)| depth == open.len());
                    blocks.extend(start.map(|(start, _)| Block { heads: vec![start], end: at, is_loop: true }));
                }
                end @ ("ENDIF" | "ENDCASE" | "ENDTRY" | "ENDLOOP" | "ENDDO" | "ENDWHILE" | "ENDAT" | "ENDCATCH"
                | "END-TEST-SEAM") => {
                    let is_loop = matches!(end, "ENDLOOP" | "ENDDO" | "ENDWHILE");
                    blocks.extend(open.pop().map(|heads| Block { heads, end: at, is_loop }));
                }
                _ => {}
            }
        }
        blocks.sort_by_key(Block::start);
        Self(blocks)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Block> {
        self.0.iter()
    }

    /// The blocks that hold this statement, outermost first.
    pub fn around(&self, at: usize) -> impl Iterator<Item = &Block> {
        self.0.iter().filter(move |block| block.start() < at && at < block.end)
    }

    /// The statements that decide whether this one runs: for each block around it, the heads up to its own branch.
    pub fn conditions(&self, at: usize) -> Vec<usize> {
        self.around(at).flat_map(|block| block.heads.iter().copied().filter(move |&head| head < at)).collect()
    }

    pub fn in_loop(&self, at: usize) -> bool {
        self.around(at).any(|block| block.is_loop)
    }

    /// The statement itself, or the whole block that it opens.
    pub fn extent(&self, at: usize) -> Range<usize> {
        at..self.0.iter().find(|block| block.start() == at).map_or(at, |block| block.end) + 1
    }
}

/// A `SELECT` that gives one row or one whole table cannot be what an `ENDSELECT` closes.
fn can_loop(select: &Statement) -> bool {
    let aggregate =
        ["COUNT (", "SUM (", "MIN (", "MAX (", "AVG ("].iter().filter_map(|words| select.after(words)).min();
    let is_total = aggregate.is_some_and(|at| select.after("WHERE").is_none_or(|condition| at < condition));
    let is_whole = select.has_at(1, "SINGLE") || select.has("TABLE") || (is_total && !select.has("GROUP BY"));
    !is_whole || select.has("PACKAGE SIZE")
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statements;

    #[test]
    fn conditions_include_the_branches_not_taken() {
        let body = statements("LOOP AT t INTO r. IF a = 1. x = 1. ELSE. x = 2. ENDIF. ENDLOOP. y = 1.");
        let blocks = Blocks::of(&body);
        assert_eq!(blocks.conditions(2), [0, 1]);
        assert_eq!(blocks.conditions(4), [0, 1, 3]);
        assert_eq!(blocks.extent(1), 1..6);
        assert!(blocks.in_loop(4) && !blocks.in_loop(7));
    }

    #[test]
    fn a_select_is_a_loop_only_with_its_endselect() {
        let body = statements("SELECT COUNT(*) FROM a INTO n. x = 1. SELECT * FROM a INTO r. x = 2. ENDSELECT.");
        let blocks = Blocks::of(&body);
        assert!(!blocks.in_loop(1) && blocks.in_loop(3));
    }

    #[test]
    fn an_endselect_closes_the_select_that_can_loop() {
        for source in [
            "SELECT * FROM a INTO r. SELECT COUNT(*) FROM b INTO n. ENDSELECT.",
            "SELECT * FROM a INTO TABLE t PACKAGE SIZE 9. SELECT SINGLE * FROM b INTO r. ENDSELECT.",
            "SELECT k SUM( n ) FROM a INTO r GROUP BY k. SELECT * FROM b INTO TABLE t. ENDSELECT.",
        ] {
            assert_eq!(Blocks::of(&statements(source)).extent(0), 0..3, "{source}");
        }
    }

    #[test]
    fn each_branch_holds_the_statements_up_to_the_next() {
        let body = statements("TRY. a = 1. CATCH cx_a. CLEANUP. b = 1. c = 1. ENDTRY. ENDIF.");
        let branches: Vec<_> = Blocks::of(&body).iter().flat_map(Block::branches).collect();
        assert_eq!(branches, [(0, 1..2), (2, 3..3), (3, 4..6)]);
    }
}
