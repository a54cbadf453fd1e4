//! The places where a statement reads a part of a text.

use std::ops::Range;

use abap::Statement;

use crate::builtin::rules::flow::{has_operator, start_of_operand};
use crate::builtin::rules::repair::Rewrite;
use crate::builtin::rules::site::Site;

/// `text+2(3)` or `substring( val = text off = 2 len = 3 )`. All are ranges of tokens.
pub(super) struct Access<'a> {
    pub statement: &'a Statement,
    pub whole: Range<usize>,
    pub text: Range<usize>,
    pub offset: Option<Range<usize>>,
    pub length: Option<Range<usize>>,
}

impl<'a> Access<'a> {
    pub fn all_in(statement: &'a Statement) -> Vec<Self> {
        let start = statement.assignment().map_or(1, |operator| operator + 1);
        let is_declaration = statement.starts_with_any(&["DATA", "TYPES", "CONSTANTS", "STATICS", "SELECT"]);
        let tokens = (start..statement.tokens.len()).filter(|_| !is_declaration);
        tokens.filter_map(|at| Self::by_function(statement, at).or_else(|| Self::by_offset(statement, at))).collect()
    }

    /// `at` is the last word of the text's name.
    fn by_offset(statement: &'a Statement, at: usize) -> Option<Self> {
        let glued = |at: usize, text: &str| statement.tokens.get(at).is_some_and(|token| token.glued && token.is(text));
        let part =
            |at: usize| statement.tokens.get(at).filter(|token| token.glued).and_then(|t| t.word()).map(|_| at..at + 1);
        statement.word(at).filter(|word| !["DATA", "FINAL", "FIELD-SYMBOL"].contains(word) && !glued(at - 1, "+"))?;
        let offset = part(at + 2).filter(|_| glued(at + 1, "+"));
        let open = offset.as_ref().map_or(at + 1, |offset| offset.end);
        let length = part(open + 1).filter(|_| glued(open, "(") && glued(open + 2, ")"));
        let end = length.as_ref().map(|length| length.end + 1).or(offset.as_ref().map(|offset| offset.end))?;
        let start = start_of_operand(statement, at);
        let offset = offset.filter(|offset| !statement.has_at(offset.start, "0"));
        Some(Self { statement, whole: start..end, text: start..at + 1, offset, length })
    }

    fn by_function(statement: &'a Statement, at: usize) -> Option<Self> {
        let close = statement.closing(at + 1).filter(|_| statement.has_at(at, "SUBSTRING ("))?;
        let next = |&token: &usize| Some(statement.operand(token).end.max(token + 1));
        let own = std::iter::successors(Some(at + 2), next).take_while(|&token| token < close);
        let names: Vec<usize> = own.filter(|&token| statement.has_at(token + 1, "=")).chain([close]).collect();
        let argument = |name: &str| {
            let pair = names.windows(2).find(|pair| statement.has_at(pair[0], name))?;
            Some(pair[0] + 2..pair[1]).filter(|tokens| !tokens.is_empty())
        };
        let offset = argument("OFF").filter(|offset| statement.normal_of(offset.clone()) != "0");
        Some(Self { statement, whole: at..close + 1, text: argument("VAL")?, offset, length: argument("LEN") })
    }

    pub fn name(&self) -> String {
        self.statement.normal_of(self.text.clone())
    }

    pub fn written(&self, site: &Site) -> String {
        site.written(self.statement, self.whole.clone())
    }

    pub fn parts(&self) -> impl Iterator<Item = Range<usize>> {
        [self.offset.clone(), self.length.clone()].into_iter().flatten()
    }

    /// A literal, or a constant's value.
    pub fn constant(&self, site: &Site, part: Range<usize>) -> Option<i64> {
        let name = self.statement.normal_of(part);
        let declared = site.constants().find(|constant| constant.word(1) == Some(&name));
        declared.and_then(|constant| constant.word_after("VALUE")).unwrap_or(&name).parse().ok()
    }

    /// As it was when it dumped.
    pub fn value(&self, site: &Site, part: Range<usize>) -> Option<i64> {
        let shown = || site.value(&self.statement.normal_of(part.clone())).map(|value| value.to_string());
        let parsed =
            |text: String| text.strip_suffix('-').map_or(text.clone(), |digits| format!("-{digits}")).parse().ok();
        self.constant(site, part.clone()).or_else(|| shown().and_then(parsed))
    }

    /// How many characters the text needs.
    pub fn end(&self, value: impl Fn(Range<usize>) -> Option<i64>) -> Option<usize> {
        self.parts().map(|part| usize::try_from(value(part)?).ok()).sum()
    }

    pub fn written_end(&self, site: &Site) -> String {
        let parts: Vec<String> = self.parts().map(|part| site.written(self.statement, part)).collect();
        let sum = self.end(|part| self.statement.normal_of(part).parse().ok());
        sum.map_or_else(|| parts.join(" + "), |sum| sum.to_string())
    }

    /// The tokens of the comparison that starts with this access, and whether it tests for a difference.
    pub fn comparison(&self) -> Option<(Range<usize>, bool)> {
        let statement = self.statement;
        let opens = ["IF", "ELSEIF", "CHECK", "WHILE", "WHEN", "AND", "OR", "NOT", "("];
        opens
            .iter()
            .find(|word| statement.has_at(self.whole.start - 1, word))
            .filter(|_| !statement.starts_with("WHEN"))?;
        let operator = &statement.tokens.get(self.whole.end)?.text;
        let differs = ["<>", "NE", "CN", "NA", "NP"].contains(&operator.as_str());
        let other = statement.operand(self.whole.end + 1);
        let is_whole = !has_operator(statement, other.end..other.end + 1, &["&&", "+", "-"]) && !other.is_empty();
        let is_known = differs || ["=", "EQ", "CO", "CA", "CP"].contains(&operator.as_str());
        (is_whole && is_known).then_some((self.whole.start..other.end, differs))
    }

    pub fn checked_comparison<'s>(&self, site: &Site, rewrite: Rewrite<'s>) -> Rewrite<'s> {
        let Some((tokens, differs)) = self.comparison() else { return rewrite };
        let (text, end) = (site.written(self.statement, self.text.clone()), self.written_end(site));
        let check = site.code(if differs { "STRLEN( $ ) < $ OR " } else { "STRLEN( $ ) >= $ AND " }, &[&text, &end]);
        let check = check.replacen("STRLEN", "strlen", 1);
        match differs || self.statement.has_at(tokens.start - 1, "NOT") {
            true => rewrite.surround(self.statement, tokens, &format!("( {check}"), " )"),
            false => rewrite.surround(self.statement, tokens, &check, ""),
        }
    }
}
