//! COMPUTE_INT_PLUS_OVERFLOW and its kin: a value on the way to the result does not fit into four bytes.

use abap::Statement;

use crate::builtin::rules::Doubt;
use crate::builtin::rules::flow::{ADDING, DIVIDING, MULTIPLYING, accumulates, assigned, has_operator, reads};
use crate::builtin::rules::repair::{Repair, Rewrite};
use crate::builtin::rules::site::Site;
use crate::explain;

pub(super) fn fits(statement: &Statement) -> bool {
    let has = |operators| has_operator(statement, 0..statement.tokens.len(), operators);
    has(ADDING) || has(MULTIPLYING) || statement.starts_with_any(&["ADD", "SUBTRACT", "MULTIPLY"])
}

/// Only where a division brings the value down again. Any other result needs a wider type in the interface.
pub(super) fn repair(site: &Site) -> Result<Repair, Doubt> {
    let statement = site.statement();
    let divides = |statement: &Statement| has_operator(statement, 0..statement.tokens.len(), DIVIDING);
    let cause = format!("{} Only a value on the way is too large for the type I, not the result.", explain(site.dump));
    let same = "Results that fitted before stay the same.";

    let first = statement.assignment().map(|operator| operator + 1).filter(|_| !accumulates(statement));
    let first = first.and_then(|start| (start..statement.tokens.len()).find(|&at| !statement.has_at(at, "(")));
    if let Some(operand) = first.map(|start| statement.operand(start)).filter(|_| divides(statement))
        && has_operator(statement, operand.end..operand.end + 1, &["+", "-", "*"])
    {
        let rewrite = Rewrite::of(site).surround(statement, operand, &site.code("CONV $( ", &["int8"]), " )");
        return Ok(
            rewrite.repair(cause, format!("\"{}\" now calculates with eight bytes. {same}", site.whole(statement)))
        );
    }

    let name = assigned(statement).or(statement.word_after("TO")).unwrap_or_default();
    let is_divided = site.body()[site.at + 1..].iter().any(|later| reads(later, name) && divides(later));
    let declaration = site.declaration(name).filter(|declaration| is_divided && declaration.has_at(2, "TYPE I"));
    let declaration = declaration
        .ok_or_else(|| Doubt("the result itself is too large for its type, or the input is wrong".into()))?;
    let rewrite = Rewrite::of(site).replace(declaration, 3..4, "int8");
    Ok(rewrite.repair(cause, format!("{name} now has eight bytes. {same}")))
}
