//! What a statement would do if the value that it lacks were initial.

use std::ops::Range;

use abap::{Statement, TokenKind};

use super::Doubt;
use super::flow::{self, ADDING, DIVIDING, MULTIPLYING, accumulates, has_operator};
use super::guard::Missing;
use super::site::Site;

pub(super) enum Effect {
    /// It gives an initial value or adds nothing, so it can be skipped.
    Nothing,
    /// It is arithmetic whose other parts still count, so it must run with 0.
    WithZero,
}

/// What makes an initial value from an initial one.
const KEEP_INITIAL: [&str; 11] =
    ["CONV", "EXACT", "CORRESPONDING", "ROUND", "ABS", "CEIL", "FLOOR", "TRUNC", "TO_UPPER", "TO_LOWER", "CONDENSE"];

impl Effect {
    /// `missing` are the operands without a value. For a divisor, it is the quotient that counts as 0.
    pub fn of(site: &Site, statement: &Statement, missing: &[Range<usize>], kind: Missing) -> Result<Self, Doubt> {
        let (text, is_lookup) = (site.whole(statement), kind != Missing::Divisor);
        // What a missing object would have done is missing with it.
        let own_calls = if matches!(kind, Missing::Collaborator | Missing::Value) { missing } else { &[] };
        if own_calls.first().is_some_and(|call| only_tells(statement, call) || refines(statement, call)) {
            return Ok(Self::Nothing);
        }
        let loses_more = || Doubt(format!("skipping \"{text}\" would lose more than the missing value"));
        let Some(operator) = statement.assignment() else {
            let only_adds_it = is_lookup
                && statement.starts_with_any(&["APPEND", "ADD", "SUBTRACT"])
                && *missing == [statement.operand(1)];
            return if only_adds_it && !statement.has("ASSIGNING") { Ok(Self::Nothing) } else { Err(loses_more()) };
        };
        let right = operator + 1..statement.tokens.len();
        // A lost update of the missing line would leave no trace.
        if missing.iter().any(|operand| operand.start < operator) {
            return Err(loses_more());
        }
        if is_lookup && missing.iter().any(|operand| is_scale(statement, operand)) {
            return Err(Doubt(format!("\"{text}\" scales by the missing value, and 0 is no neutral stand-in there")));
        }
        let term = added_term(statement, operator);
        let can_skip = term.is_some() || !accumulates(statement);
        let term = term.unwrap_or(right.clone());
        let vanishes = |operand: &Range<usize>| makes_initial(statement, term.clone(), operand.start);
        if can_skip && missing.iter().any(vanishes) && !has_effects(statement, term.clone(), own_calls) {
            return Ok(Self::Nothing);
        }
        let is_term = |operand: &Range<usize>| is_in_sum(statement, right.clone(), operand.start);
        let is_arithmetic = !has_effects(statement, right.clone(), own_calls) && !has_text(statement, right.clone());
        if is_lookup && is_arithmetic && missing.iter().all(is_term) { Ok(Self::WithZero) } else { Err(loses_more()) }
    }
}

/// In `total = total + a * b` and `total += a * b`, the tokens of `a * b`.
fn added_term(statement: &Statement, operator: usize) -> Option<Range<usize>> {
    let end = statement.tokens.len();
    if has_operator(statement, operator..operator + 1, ADDING) {
        return Some(operator + 1..end);
    }
    let first = statement.operand(operator + 1);
    let is_own =
        statement.tokens[operator].is("=") && statement.normal_of(first.clone()) == statement.normal_of(0..operator);
    (is_own && has_operator(statement, first.end..first.end + 1, ADDING)).then_some(first.end + 1..end)
}

/// Whether the expression is initial when the operand at `missing` is.
fn makes_initial(statement: &Statement, expression: Range<usize>, missing: usize) -> bool {
    let keeps = |level: &Range<usize>| {
        let open = level.start - 1;
        let is_plain = statement.tokens[open].is("(") && !statement.tokens[open].glued;
        is_plain || flow::opener(statement, open).is_some_and(|name| KEEP_INITIAL.contains(&name))
    };
    !is_in_sum(statement, expression.clone(), missing)
        && !has_text(statement, expression.clone())
        && !statement.has("BASE")
        && levels(statement, expression, missing).iter().skip(1).all(keeps)
}

fn is_in_sum(statement: &Statement, expression: Range<usize>, missing: usize) -> bool {
    let levels = levels(statement, expression, missing);
    levels
        .into_iter()
        .flat_map(|level| operands(statement, level))
        .any(|at| has_operator(statement, at..at + 1, ADDING))
}

/// The expression, then the inside of each bracket around the token, outermost first.
fn levels(statement: &Statement, expression: Range<usize>, token: usize) -> Vec<Range<usize>> {
    let opens = (expression.start..token).filter(|&at| statement.tokens[at].kind == TokenKind::Open);
    let insides = opens.filter_map(|open| Some(open + 1..statement.closing(open)?));
    [expression].into_iter().chain(insides.filter(|inside| inside.contains(&token))).collect()
}

/// Where the operands and operators start that are in no further bracket.
fn operands(statement: &Statement, level: Range<usize>) -> impl Iterator<Item = usize> {
    let next = |&at: &usize| Some(statement.operand(at).end.max(at + 1));
    std::iter::successors(Some(level.start), next).take_while(move |&at| at < level.end)
}

fn has_text(statement: &Statement, tokens: Range<usize>) -> bool {
    statement.tokens[tokens].iter().any(|token| token.is("|") || token.is("&&"))
}

/// A skipped call would not do whatever else it does.
fn has_effects(statement: &Statement, tokens: Range<usize>, apart_from: &[Range<usize>]) -> bool {
    let mut others = tokens.filter(|at| !apart_from.iter().any(|operand| operand.contains(at)));
    others
        .any(|at| flow::opener(statement, at + 1) != Some("CORRESPONDING") && flow::calls_method(statement, at..at + 1))
}

/// Whether the statement is this call, and takes nothing back from it.
fn only_tells(statement: &Statement, call: &Range<usize>) -> bool {
    let is_it = (statement.is_call() && call.start == 0) || (statement.starts_with("CALL METHOD") && call.start == 2);
    is_it && !["IMPORTING", "RECEIVING", "EXCEPTIONS"].iter().any(|word| statement.has(word))
}

/// Whether it has the form `price = rule->apply( price )`.
fn refines(statement: &Statement, call: &Range<usize>) -> bool {
    let is_all = |operator: usize| statement.has_at(operator, "=") && *call == (operator + 1..statement.tokens.len());
    statement.assignment().is_some_and(is_all) && accumulates(statement)
}

/// Whether the operand is in a divisor or is called a factor. What is neutral there is 1.
fn is_scale(statement: &Statement, operand: &Range<usize>) -> bool {
    let is_in_divisor = (0..operand.start)
        .any(|at| has_operator(statement, at..at + 1, DIVIDING) && statement.operand(at + 1).contains(&operand.start));
    let name = &statement.tokens[operand.end - 1].text;
    let is_factor = ["FACTOR", "FAKTOR", "MULTIPLIER"].iter().any(|word| name.contains(word));
    is_in_divisor || (is_factor && has_operator(statement, 0..statement.tokens.len(), MULTIPLYING))
}
