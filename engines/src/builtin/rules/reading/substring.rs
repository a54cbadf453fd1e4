//! The places where a statement reads a part of a text.

use abap::dump::Value;
use abap::syntax::{Expr, ExprKind, Operator, Statement};

use super::expressions::{argument_of, is_same};
use crate::builtin::rules::site::{FaultSite, constant};

/// `text+2(3)` or `substring( val = text off = 2 len = 3 )`.
#[derive(Clone, Copy)]
pub struct Substring<'a> {
    pub whole: &'a Expr,
    pub text: &'a Expr,
    /// `None` also for an offset of 0.
    pub offset: Option<&'a Expr>,
    pub length: Option<&'a Expr>,
}

impl<'a> Substring<'a> {
    pub fn all_in(statement: &'a Statement) -> Vec<Self> {
        let all = statement.expressions().filter_map(|whole| {
            let (text, offset, length) = match &whole.kind {
                ExprKind::Substring { of, offset, length } => (&**of, offset.as_deref(), length.as_deref()),
                ExprKind::Call(call) => {
                    (argument_of(whole, &["SUBSTRING"])?, call.argument("OFF"), call.argument("LEN"))
                }
                _ => return None,
            };
            Some(Self { whole, text, offset: offset.filter(|offset| offset.constant() != Some("0")), length })
        });
        all.collect()
    }

    /// The first that reached outside its text. `None` if the dump does not show which text that was.
    pub fn failed(site: &FaultSite<'a>) -> Option<Self> {
        let mut all = Self::all_in(site.place.statement());
        if all.len() > 1 {
            all.retain(|part| part.shortfall(site).is_none_or(|missing| missing > 0));
        }
        all.first().copied().filter(|first| all.iter().all(|other| is_same(other.text, first.text)))
    }

    pub fn bounds(&self) -> impl Iterator<Item = &'a Expr> {
        [self.offset, self.length].into_iter().flatten()
    }

    /// How many characters the text needs, if that is always the same.
    pub fn fixed_end(&self, site: &FaultSite) -> Option<i64> {
        self.bounds().map(|bound| fixed(site, bound)).sum()
    }

    /// The text as the dump shows it, without trailing blanks.
    pub fn shown(&self, site: &FaultSite) -> Option<String> {
        if let Value::Text(text) = site.value(self.text)? { Some(text) } else { None }
    }

    /// By how much it reached outside the text when it dumped, at either end.
    pub fn shortfall(&self, site: &FaultSite) -> Option<i64> {
        let values: Vec<i64> = self.bounds().map(|bound| integer(site, bound)).collect::<Option<_>>()?;
        let below = values.iter().map(|value| -value).max().filter(|below| *below > 0);
        below.or_else(|| Some(values.iter().sum::<i64>() - self.shown(site)?.chars().count() as i64))
    }
}

/// The value of a literal or a constant that is an integer.
pub fn fixed(site: &FaultSite, expr: &Expr) -> Option<i64> {
    constant(site.place, expr)?.parse::<i32>().ok().map(i64::from)
}

/// The value that an integer expression had when it dumped.
pub fn integer(site: &FaultSite, expr: &Expr) -> Option<i64> {
    if let Some(measured) = argument_of(expr, &["STRLEN", "LINES"]) {
        return match site.value(measured)? {
            Value::Text(text) => Some(text.chars().count() as i64),
            Value::Table { lines, .. } => Some(lines as i64),
            _ => None,
        };
    }
    match &expr.ungrouped().kind {
        ExprKind::Arithmetic(Operator::Add, left, right) => Some(integer(site, left)? + integer(site, right)?),
        ExprKind::Arithmetic(Operator::Subtract, left, right) => Some(integer(site, left)? - integer(site, right)?),
        _ => {
            let text = site.scalar(expr)?;
            let signed = text.trim().strip_suffix('-').map_or(text.trim().to_owned(), |digits| format!("-{digits}"));
            signed.parse::<i32>().ok().map(i64::from)
        }
    }
}
