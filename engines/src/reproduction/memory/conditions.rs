//! What the way to a statement tells of values that the dump does not list.
//!
//! Inside `IF mode = 'A'` or `WHEN 'A'`, and after `IF mode <> 'A'. RETURN. ENDIF`, that is what `mode` held.

use abap::semantics::Place;
use abap::syntax::{Comparison, Expr, ExprKind, Kind, Slot};

use super::links::constant;
use super::{Fact, Memory};
use crate::reproduction::stack::raises;

type Sides<'e> = Vec<(&'e Expr, &'e Expr)>;

impl Memory<'_> {
    pub(super) fn learn_conditions(&mut self, index: usize) {
        let run = &self.stack.runs[index];
        let Some(place) = run.place else { return };
        let around = place.conditions();
        let on_the_way =
            |earlier: &Place| *earlier != place && earlier.conditions().iter().all(|it| around.contains(it));
        let guards = run.passed().into_iter().filter(on_the_way).flat_map(|guard| after(guard, place));
        for (left, right) in inside(place).into_iter().chain(guards) {
            for (one, other) in [(left, right), (right, left)] {
                let Some((value, spot)) = constant(place, other).zip(self.spot_of(index, place, one)) else { continue };
                if self.seen(vec![spot.clone()], None).fact.is_none() {
                    self.learn(spot, Fact { value, hex: None });
                }
            }
        }
    }
}

/// The sides of each `=` that holds if the condition does.
pub(super) fn equalities(condition: &Expr) -> Sides<'_> {
    equal_sides(condition, true)
}

fn equal_sides(condition: &Expr, holds: bool) -> Sides<'_> {
    match (&condition.ungrouped().kind, holds) {
        (ExprKind::And(parts), true) | (ExprKind::Or(parts), false) => {
            parts.iter().flat_map(|part| equal_sides(part, holds)).collect()
        }
        (ExprKind::Not(inner), _) => equal_sides(inner, !holds),
        (ExprKind::Compare(Comparison::Equal, left, right), true)
        | (ExprKind::Compare(Comparison::NotEqual, left, right), false) => vec![(left, right)],
        _ => Vec::new(),
    }
}

/// By the branches in which the statement stands.
fn inside(place: Place<'_>) -> Sides<'_> {
    let tree = place.tree();
    let branches = tree.around(place.index()).filter_map(|block| {
        let (head, _) = block.branches().find(|(_, body)| body.contains(&place.index()))?;
        let (opener, head) = (&tree.statements()[block.start()], &tree.statements()[head]);
        Some(match head.kind {
            Kind::When => vec![opener.get(Slot::Source).zip(head.get(Slot::Source))?],
            Kind::Else if block.heads.len() == 2 => equal_sides(opener.get(Slot::Condition)?, false),
            _ => equalities(head.get(Slot::Condition)?),
        })
    });
    branches.flatten().collect()
}

/// By an earlier statement that would have left.
fn after<'p>(guard: Place<'p>, place: Place<'p>) -> Sides<'p> {
    let leaves = |last: Place| matches!(last.kind, Kind::Return | Kind::Continue | Kind::Exit) || raises(last);
    match (guard.kind, guard.statement().get(Slot::Condition), guard.tree().opened_by(guard.index())) {
        (Kind::Check | Kind::Assert, Some(condition), _) => equalities(condition),
        (Kind::If, Some(condition), Some(block))
            if block.heads.len() == 1 && block.end < place.index() && leaves(guard.beside(block.end - 1)) =>
        {
            equal_sides(condition, false)
        }
        _ => Vec::new(),
    }
}
