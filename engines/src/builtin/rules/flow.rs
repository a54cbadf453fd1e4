//! Which data objects a statement reads and writes, and how it calculates.

use std::ops::Range;

use abap::{Method, Outline, Statement, TokenKind};

/// The data object that an assignment gives a value. What a reference points at is none.
pub(super) fn assigned(statement: &Statement) -> Option<&str> {
    assigned_at(statement).and_then(|at| statement.tokens[at].root())
}

/// The tokens of an assignment's target, without an inline declaration around it.
pub(super) fn target(statement: &Statement) -> Option<Range<usize>> {
    let operator = statement.assignment()?;
    Some(if statement.has_at(0, "DATA (") || statement.has_at(0, "FINAL (") { 2..3 } else { 0..operator })
}

/// Whether the statement uses the value of this data object.
pub(super) fn reads(statement: &Statement, name: &str) -> bool {
    if statement.assignment().is_none() {
        return statement.mentions(name)
            && !statement.declared_names().contains(&name)
            && !statement.starts_with("CLEAR");
    }
    let written = assigned_at(statement);
    statement.tokens.iter().enumerate().any(|(at, token)| token.root() == Some(name) && Some(at) != written)
}

/// Whether the statement can give this data object a value other than its initial one.
pub(super) fn writes(statement: &Statement, name: &str) -> bool {
    if statement.starts_with_any(&["DATA", "CLASS-DATA", "STATICS", "CONSTANTS"]) {
        return statement.word(1) == Some(name) && statement.has("VALUE");
    }
    let names_it = |tokens: Range<usize>| statement.tokens[tokens].iter().any(|token| token.root() == Some(name));
    assigned(statement) == Some(name) || outputs(statement).into_iter().any(|at| names_it(statement.operand(at)))
}

/// Whether it builds on its target's own value, as `total = total + amount` does.
pub(super) fn accumulates(statement: &Statement) -> bool {
    let (Some(operator), Some(target)) = (statement.assignment(), target(statement)) else {
        return statement.starts_with_any(&["ADD", "SUBTRACT"]);
    };
    let target = statement.normal_of(target);
    let is_target = |at: usize| {
        // In `VALUE #( total = 1 )` the word names a component.
        !statement.tokens[at].glued
            && !statement.has_at(at + 1, "=")
            && statement.normal_of(statement.operand(at)) == target
    };
    !(statement.has_at(operator, "=") || statement.has_at(operator, "?="))
        || (operator + 1..statement.tokens.len()).any(is_target)
}

/// Whether it adds to an internal table.
pub(super) fn collects(statement: &Statement) -> bool {
    statement.starts_with_any(&["APPEND", "COLLECT"])
        || (statement.starts_with("INSERT") && statement.has("INTO TABLE"))
}

/// The words among these tokens that can name a data object.
pub(super) fn roots(statement: &Statement, tokens: Range<usize>) -> Vec<&str> {
    let is_name = |at: &usize| {
        let is_called = statement.has_at(at + 1, "(") && statement.tokens.get(at + 2).is_some_and(|next| !next.glued);
        statement.tokens[*at].constant().is_none() && !is_called && !statement.has_at(*at, "ME")
    };
    tokens.filter(is_name).filter_map(|at| statement.tokens[at].root()).collect()
}

/// These methods, and those of the same object that they call, directly or not.
pub(super) fn called_methods<'a>(outline: &'a Outline, mut methods: Vec<&'a Method>) -> Vec<&'a Method> {
    let mut next = 0;
    while let Some(caller) = methods.get(next).copied() {
        let is_new = |method: &&Method| !methods.iter().any(|known| std::ptr::eq(*known, *method));
        let is_called = |method: &&Method| caller.body.iter().any(|statement| statement.has(&method.name));
        let called: Vec<&Method> = outline.methods.iter().filter(is_new).filter(is_called).collect();
        methods.extend(called);
        next += 1;
    }
    methods
}

/// Whether one of these operators stands among the tokens. Without blanks around it, `-` selects a component.
pub(super) fn has_operator(statement: &Statement, tokens: Range<usize>, operators: &[&str]) -> bool {
    let tokens = statement.tokens.get(tokens).unwrap_or_default();
    tokens.iter().any(|token| !token.glued && operators.iter().any(|operator| token.is(operator)))
}

pub(super) const ADDING: &[&str] = &["+", "-", "+=", "-="];
pub(super) const DIVIDING: &[&str] = &["/", "/=", "DIV", "MOD"];
pub(super) const MULTIPLYING: &[&str] = &["*", "*=", "**"];

/// Whether the tokens hold a call of anything but a built-in function or a conversion.
pub(super) fn calls_method(statement: &Statement, tokens: Range<usize>) -> bool {
    const BUILT_IN: &str = "LINES STRLEN XSTRLEN NUMOFCHAR ABS CEIL FLOOR TRUNC FRAC SIGN SQRT IPOW ROUND RESCALE \
                            NMIN NMAX TO_UPPER TO_LOWER CONDENSE SUBSTRING DATA FINAL";
    tokens.into_iter().any(|at| {
        // `text(3)` is a length.
        let has_arguments = statement.tokens.get(at + 2).is_some_and(|first| !first.glued);
        opener(statement, at + 1).is_some_and(|name| {
            has_arguments && !BUILT_IN.split(' ').chain(["CONV", "EXACT"]).any(|built_in| built_in == name)
        })
    })
}

/// The function, method or constructor operator whose round bracket opens at this token.
pub(super) fn opener(statement: &Statement, open: usize) -> Option<&str> {
    const CONSTRUCTORS: [&str; 11] =
        ["CONV", "EXACT", "CORRESPONDING", "VALUE", "NEW", "REF", "CAST", "COND", "SWITCH", "REDUCE", "FILTER"];
    statement.tokens.get(open).filter(|token| token.is("(") && token.glued)?;
    let before = statement.word(start_of_operand(statement, open).saturating_sub(1));
    before.filter(|word| CONSTRUCTORS.contains(word)).or_else(|| statement.word(open - 1))
}

/// Where the operand begins to which this token belongs.
pub(super) fn start_of_operand(statement: &Statement, token: usize) -> usize {
    let starts = (0..=token).filter(|&at| !statement.tokens[at].glued && statement.tokens[at].kind != TokenKind::Close);
    starts.rev().find(|&start| statement.operand(start).contains(&token)).unwrap_or(token)
}

/// The database table or view that a `SELECT` reads.
pub(super) fn selected_table(statement: &Statement) -> Option<&str> {
    statement.word_after("FROM").filter(|_| statement.starts_with("SELECT"))
}

fn assigned_at(statement: &Statement) -> Option<usize> {
    let start = target(statement)?.start;
    let at = if statement.has_at(start, "ME ->") || statement.has_at(start + 1, "=>") { start + 2 } else { start };
    (at < statement.tokens.len() && !statement.has_at(at + 1, "->")).then_some(at)
}

/// Where the operands start that a keyword or a call fills.
fn outputs(statement: &Statement) -> Vec<usize> {
    let markers: &[&str] = match statement.keyword().unwrap_or_default() {
        "APPEND" | "MOVE" | "MOVE-CORRESPONDING" | "ADD" | "ASSIGN" | "WRITE" => &["TO", "ASSIGNING"],
        "CREATE" => return vec![2],
        "READ" if !statement.has_at(1, "TABLE") => &["INTO", "RESULT", "FAILED", "REPORTED"],
        "SUBTRACT" => &["FROM"],
        "MULTIPLY" | "DIVIDE" | "MODIFY" | "COMPUTE" | "TRANSLATE" | "CONDENSE" | "SHIFT" => {
            return vec![if statement.has_at(1, "TABLE") { 2 } else { 1 }];
        }
        "DESCRIBE" | "FIND" => &["LINES", "LENGTH", "COUNT", "OFFSET", "RESULTS"],
        "SPLIT" => return (statement.after("INTO").unwrap_or(usize::MAX)..statement.tokens.len()).collect(),
        "SELECT" => &["INTO", "INTO TABLE", "APPENDING TABLE", "FIELDS OF", "FIELDS OF TABLE"],
        _ => &["INTO", "INTO TABLE", "ASSIGNING"],
    };
    let mut outputs: Vec<usize> = markers.iter().filter_map(|words| statement.after(words)).collect();
    let sections =
        ["IMPORTING", "CHANGING", "RECEIVING", "TABLES"].into_iter().filter_map(|word| statement.after(word));
    if let Some(first) = sections.min() {
        outputs.extend((first..statement.tokens.len()).filter(|&at| !statement.has_at(at + 1, "=")));
    }
    outputs
}
