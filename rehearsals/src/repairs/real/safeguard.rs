//! The safeguards in a source, each with the source as it is without it.
//!
//! A safeguard is a CATCH, or a test of `sy-subrc`, IS BOUND, IS ASSIGNED, a length or a zero. An initial value counts
//! as a length of zero.

use std::ops::Range;

use abap::syntax::{Block, Callee, Comparison, Expr, ExprKind, Kind, Predicate, Slot, Statement, Tree};

use crate::repairs::splice::{self, Splice};

pub struct Safeguard {
    /// Such as "a test of sy-subrc".
    pub what: &'static str,
    pub line: u32,
    /// The probes that a run passes if the safeguard may have decided anything in it.
    pub probes: Vec<usize>,
    removal: Splice,
}

/// What it means when a test holds.
#[derive(Clone, Copy, PartialEq)]
enum Sense {
    Fine,
    Trouble,
}

impl Safeguard {
    pub fn all_in(text: &str) -> Vec<Self> {
        let tree = Tree::parse(text);
        let in_blocks = tree.blocks().iter().flat_map(|block| in_block(&tree, block));
        let checks = checks(&tree).flat_map(|(index, statement)| in_check(&tree, index, statement));
        let mut all: Vec<Self> = in_blocks.chain(checks).collect();
        all.sort_by_key(|safeguard| safeguard.removal.0.start);
        all
    }

    pub fn taken_out_of(&self, text: &str) -> String {
        splice::apply(text, vec![self.removal.clone()])
    }
}

/// Puts the statement that `probe` gives for a probe's number into each branch that a safeguard decides about.
pub fn with_probes(text: &str, probe: impl Fn(usize) -> String) -> String {
    let tree = Tree::parse(text);
    let mut numbers = Vec::from_iter(Safeguard::all_in(text).into_iter().flat_map(|safeguard| safeguard.probes));
    numbers.sort_unstable();
    numbers.dedup();
    let insertion = |number: usize| {
        let statement = &tree.statements()[number];
        let Range { start, end } = statement.span;
        match (statement.kind, statement.get(Slot::Condition)) {
            (Kind::EndIf, _) => (start..start, format!("ELSE.\n{}\n", probe(number))),
            (Kind::Check, Some(condition)) => (
                start..start,
                format!("IF NOT ( {} ).\n{}\nENDIF.\n", tree.text(condition.span.clone()), probe(number)),
            ),
            _ => (end..end, format!("\n{}\n", probe(number))),
        }
    };
    splice::apply(text, numbers.into_iter().map(insertion).collect())
}

fn checks(tree: &Tree) -> impl Iterator<Item = (usize, &Statement)> {
    tree.statements().iter().enumerate().filter(|(_, statement)| statement.kind == Kind::Check && !statement.chained)
}

fn in_check(tree: &Tree, index: usize, check: &Statement) -> Vec<Safeguard> {
    let whole = || (splice::whole_lines(tree.source(), check.span.clone()), String::new());
    let tests = check.get(Slot::Condition).map(|condition| tests_in(tree, condition, Sense::Fine));
    let fine = tests.into_iter().flatten().filter(|(_, sense, _)| *sense == Sense::Fine);
    let line = *check.lines.start();
    fine.map(|(what, _, part)| Safeguard { what, line, probes: vec![index], removal: part.unwrap_or_else(whole) })
        .collect()
}

fn in_block(tree: &Tree, block: &Block) -> Vec<Safeguard> {
    let statement = |index: usize| &tree.statements()[index];
    let has_else = block.heads.iter().any(|head| statement(*head).kind == Kind::Else);
    let mut found = Vec::new();
    for (place, (head, body)) in block.branches().enumerate() {
        let branch = Arm { tree, block, place };
        let line = *statement(head).lines.start();
        if statement(head).kind == Kind::Catch {
            found.push(Safeguard { what: "a CATCH", line, probes: vec![head], removal: branch.dropped() });
        }
        let is_if = matches!(statement(head).kind, Kind::If | Kind::ElseIf);
        let Some(condition) = statement(head).get(Slot::Condition).filter(|_| is_if) else { continue };
        let leaves = body.last().is_some_and(|last| is_way_out(statement(last)));
        for (what, sense, part) in tests_in(tree, condition, if leaves { Sense::Trouble } else { Sense::Fine }) {
            let later = block.heads[place + 1..].iter().copied().chain((!has_else).then_some(block.end));
            let (probes, removal) = match sense {
                Sense::Trouble => (vec![head], part.unwrap_or_else(|| branch.dropped())),
                Sense::Fine => (later.collect(), part.unwrap_or_else(|| branch.forced())),
            };
            found.push(Safeguard { what, line, probes, removal });
        }
    }
    found
}

fn is_way_out(statement: &Statement) -> bool {
    use Kind::*;
    matches!(statement.kind, Return | Exit | Continue | Raise | RaiseException | Message)
        || statement
            .calls()
            .iter()
            .any(|call| matches!(&call.callee, Callee::Static(_, name) if name.contains("RAISE")))
}

/// The tests that can leave a condition. One that is only a part of it comes with the condition that remains.
fn tests_in(tree: &Tree, condition: &Expr, of_a_length: Sense) -> Vec<(&'static str, Sense, Option<Splice>)> {
    let (parts, needed) = match &condition.ungrouped().kind {
        ExprKind::And(parts) => (parts, Sense::Fine),
        ExprKind::Or(parts) => (parts, Sense::Trouble),
        _ => return Vec::from_iter(classify(condition, of_a_length).map(|(what, sense)| (what, sense, None))),
    };
    let word = tree.text(parts[0].span.end..parts[1].span.start);
    let without = |(place, part): (usize, &Expr)| {
        let (what, sense) = classify(part, of_a_length).filter(|(_, sense)| *sense == needed)?;
        let others = parts.iter().enumerate().filter(|(other, _)| *other != place);
        let rest = Vec::from_iter(others.map(|(_, other)| tree.text(other.span.clone()))).join(word);
        Some((what, sense, Some((condition.span.clone(), rest))))
    };
    parts.iter().enumerate().filter_map(without).collect()
}

/// A comparison with a length does not say which side is the good one, so the caller does.
fn classify(test: &Expr, of_a_length: Sense) -> Option<(&'static str, Sense)> {
    let fine_if = |is_fine| if is_fine { Sense::Fine } else { Sense::Trouble };
    let is_subrc = |operand: &Expr| operand.path().as_deref() == Some("SY-SUBRC");
    match &test.ungrouped().kind {
        ExprKind::Not(inner) => {
            let (what, sense) = classify(inner, fine_if(of_a_length == Sense::Trouble))?;
            Some((what, fine_if(sense == Sense::Trouble)))
        }
        ExprKind::Is { operand, predicate, negated } => match predicate {
            Predicate::Bound => Some(("a test of IS BOUND", fine_if(!negated))),
            Predicate::Assigned => Some(("a test of IS ASSIGNED", fine_if(!negated))),
            Predicate::Initial if is_subrc(operand) => Some(("a test of sy-subrc", fine_if(!negated))),
            Predicate::Initial => Some(("a test for an initial value", fine_if(*negated))),
            _ => None,
        },
        ExprKind::Compare(comparison, left, right) => {
            let is_zero = matches!(&right.kind, ExprKind::Number(number) if number == "0");
            let is_above =
                matches!(comparison, Comparison::NotEqual | Comparison::Greater | Comparison::GreaterOrEqual);
            if is_subrc(left) {
                Some(("a test of sy-subrc", fine_if(is_zero && !is_above)))
            } else if is_zero {
                Some(("a test for zero", fine_if(is_above)))
            } else {
                test.walk().any(is_length).then_some(("a test of a length", of_a_length))
            }
        }
        _ => None,
    }
}

fn is_length(operand: &Expr) -> bool {
    match &operand.kind {
        ExprKind::Call(call) => {
            matches!(&call.callee, Callee::Own(name) if ["STRLEN", "XSTRLEN", "NUMOFCHAR", "LINES"].contains(&name.as_str()))
        }
        ExprKind::Name(name) => name.split('_').any(|word| ["LEN", "LENGTH", "SIZE", "LINES"].contains(&word)),
        _ => false,
    }
}

/// One branch of an IF or a TRY.
struct Arm<'a> {
    tree: &'a Tree,
    block: &'a Block,
    place: usize,
}

impl Arm<'_> {
    /// The block as it is if this branch is never taken.
    fn dropped(&self) -> Splice {
        let (own, next) = (self.lines_of(self.place), self.lines_of(self.place + 1));
        match (self.head(self.place).kind, self.head(self.place + 1).kind) {
            (Kind::If, Kind::EndIf) => (own.start..next.end, String::new()),
            (Kind::If, Kind::Else) => self.only(self.place + 1),
            (Kind::If, _) => (self.head(0).span.start..self.head(1).span.start + "ELSE".len(), String::new()),
            (Kind::Catch, _) if self.block.heads.len() == 2 => self.only(0),
            _ => (own.start..next.start, String::new()),
        }
    }

    /// The block as it is if this branch is taken whenever its test is reached.
    fn forced(&self) -> Splice {
        if self.place == 0 {
            return self.only(0);
        }
        let (head, end) = (&self.head(self.place).span, self.lines_of(self.block.heads.len()));
        let body = &self.tree.source()[head.end..self.lines_of(self.place + 1).start];
        (head.start + "ELSE".len()..end.start, format!(".{body}"))
    }

    /// The statements of one branch in place of the block, indented so that nothing shows where the block was.
    fn only(&self, place: usize) -> Splice {
        let body = &self.tree.source()[self.lines_of(place).end..self.lines_of(place + 1).start];
        let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
        let first = body.lines().find(|line| line.starts_with(' ') && !line.trim().is_empty()).unwrap_or_default();
        let outer = self.head(0).span.start - self.lines_of(0).start;
        let step = " ".repeat(indentation(first).saturating_sub(outer));
        let lines = body.split_inclusive('\n').map(|line| line.strip_prefix(&step).unwrap_or(line));
        (self.lines_of(0).start..self.lines_of(self.block.heads.len()).end, lines.collect())
    }

    /// The place after the last branch is that of the closing statement.
    fn head(&self, place: usize) -> &Statement {
        &self.tree.statements()[*self.block.heads.get(place).unwrap_or(&self.block.end)]
    }

    fn lines_of(&self, place: usize) -> Range<usize> {
        splice::whole_lines(self.tree.source(), self.head(place).span.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variants(text: &str) -> Vec<String> {
        Safeguard::all_in(text).iter().map(|safeguard| safeguard.taken_out_of(text)).collect()
    }

    #[test]
    fn a_safeguard_goes_and_the_work_stays() {
        for (text, without) in [
            ("IF sy-subrc <> 0. \" none\n  RETURN.\nENDIF.\nwork( ).\n", &["work( ).\n"][..]),
            ("IF sy-subrc = 4.\n  RETURN.\nELSE.\n  work( ).\nENDIF.\n", &["work( ).\n"]),
            ("IF a IS BOUND.\n  a->work( ).\nELSE.\n  other( ).\nENDIF.\n", &["a->work( ).\n"]),
            (
                "IF NOT <a> IS ASSIGNED.\n  EXIT.\nELSEIF b = 1.\n  work( ).\nENDIF.\n",
                &["IF b = 1.\n  work( ).\nENDIF.\n"],
            ),
            (
                "IF b = 1.\n  x( ).\nELSEIF n > 0.\n  y( ).\nELSE.\n  z( ).\nENDIF.\n",
                &["IF b = 1.\n  x( ).\nELSE.\n  y( ).\nENDIF.\n"],
            ),
            ("IF strlen( a ) > 2 AND a+2(1) = 'x'.\nENDIF.\n", &["IF a+2(1) = 'x'.\nENDIF.\n"]),
            ("IF n = 0 OR t IS INITIAL.\nENDIF.\n", &["IF t IS INITIAL.\nENDIF.\n", "IF n = 0.\nENDIF.\n"]),
            ("CHECK n <> 0.\nm = m / n.\n", &["m = m / n.\n"]),
            ("TRY.\n    work( ).\n  CATCH cx_a.\n    other( ).\nENDTRY.\n", &["work( ).\n"]),
            ("IF kind = 'A'.\n  work( ).\nENDIF.\nCHECK n = 0.\n", &[]),
        ] {
            assert_eq!(variants(text), without, "{text}");
        }
    }

    #[test]
    fn a_probe_lies_where_the_safeguard_turns_a_run_aside() {
        let text = "IF a IS BOUND. work( ). ENDIF. CHECK n > 0. IF n = 0. RETURN. ENDIF.";
        let probed = with_probes(text, |number| format!("p{number}.")).split_whitespace().collect::<Vec<_>>().join(" ");
        let expected = "IF a IS BOUND. work( ). ELSE. p2. ENDIF. IF NOT ( n > 0 ). p3. ENDIF. CHECK n > 0. \
                        IF n = 0. p4. RETURN. ENDIF.";
        assert_eq!(probed, expected);
    }
}
