//! Finds the text that could not be converted into a number.

use abap::dump::Value;
use abap::semantics::Builtin;
use abap::syntax::{Expr, ExprKind};

use super::expressions::{Assignment, distinct, unconverted};
use crate::builtin::rules::site::FaultSite;

/// With its value, unless the dump shows only a whole of which it is a part.
pub fn unreadable<'a>(site: &FaultSite<'a>) -> Option<(&'a Expr, Option<String>)> {
    let statement = site.place.statement();
    let text_of = |expr: &Expr| if let Value::Text(text) = site.value(expr)? { Some(text) } else { None };
    let is_text = |expr: &&Expr| {
        site.place.type_of(expr).builtin().is_none_or(|kind| matches!(kind, Builtin::C | Builtin::String))
    };
    let mut texts = distinct(
        statement
            .reads()
            .into_iter()
            .filter(is_text)
            .filter(|read| text_of(read).is_some_and(|text| !is_number(&text))),
    );
    if texts.len() > 1 {
        texts.retain(|text| statement.expressions().any(|expr| compared_number(expr, text).is_some()));
    }
    let copied = Assignment::of(statement).map(|own| unconverted(own.value)).filter(|value| value.is_data());
    let text = texts.pop().filter(|_| texts.is_empty()).or(copied)?;
    Some((text, text_of(text)))
}

/// The number in `text = 1`.
pub fn compared_number<'a>(condition: &'a Expr, text: &Expr) -> Option<&'a Expr> {
    use abap::syntax::Comparison::{Equal, NotEqual};
    match &condition.kind {
        ExprKind::Compare(Equal | NotEqual, left, right)
            if **left == *text && matches!(right.kind, ExprKind::Number(_)) =>
        {
            Some(right)
        }
        _ => None,
    }
}

/// As in `1,5` or `1'000`. To turn such a text down would lose a good value.
pub fn is_number_in_other_notation(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_digit() || ",.' +-".contains(c))
}

fn is_number(text: &str) -> bool {
    let digits = text.trim().trim_matches(['+', '-']).trim();
    digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') && digits.matches('.').count() <= 1
}
