//! ABAP statements, with chains taken apart.

use std::ops::{Range, RangeInclusive};

use crate::syntax::token::{Token, TokenKind, tokens};

/// One statement. It has at least one token.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Statement {
    /// Without the closing period. A link of a chain starts with the tokens before the colon.
    pub tokens: Vec<Token>,
    /// The bytes from its first own token through its period or comma.
    pub span: Range<usize>,
    pub lines: RangeInclusive<u32>,
    /// Whether it is a link of a chain, and so cannot be moved or wrapped by itself.
    pub chained: bool,
}

/// Words before a chain's colon are repeated for each link. Real ones are few, and the bound keeps reading linear.
const LONGEST_CHAIN_PREFIX: usize = 200;

const ASSIGNING: [&str; 7] = ["=", "?=", "+=", "-=", "*=", "/=", "&&="];

/// Reads all statements. Text after the last period counts as one too, so nothing goes unseen.
pub fn statements(source: &str) -> Vec<Statement> {
    let mut statements = Vec::new();
    let mut prefix: Option<Vec<Token>> = None;
    let mut own: Vec<Token> = Vec::new();
    for token in tokens(source) {
        if token.is(":") && own.len() <= LONGEST_CHAIN_PREFIX {
            // ABAP treats every colon after the first as a blank.
            prefix.get_or_insert_with(|| std::mem::take(&mut own));
        } else if token.is(".") || (token.is(",") && prefix.is_some()) {
            statements.extend(Statement::new(prefix.as_deref(), std::mem::take(&mut own), &token));
            if token.is(".") {
                prefix = None;
            }
        } else {
            own.push(token);
        }
    }
    // A chain's head counts by itself only if no link has shown it.
    let unseen = prefix.as_ref().and_then(|prefix| prefix.last());
    let unseen = unseen.filter(|head| statements.last().is_none_or(|last| last.span.end <= head.span.start));
    if let Some(last) = own.last().or(unseen).cloned() {
        statements.extend(Statement::new(prefix.as_deref(), own, &last));
    }
    statements
}

impl Statement {
    fn new(prefix: Option<&[Token]>, mut own: Vec<Token>, end: &Token) -> Option<Self> {
        let first = own.first().unwrap_or(end);
        let (span, lines) = (first.span.start..end.span.end, first.line..=end.line);
        if let Some(first) = own.first_mut() {
            first.glued = false;
        }
        let mut tokens: Vec<Token> = prefix.unwrap_or_default().iter().cloned().chain(own).collect();
        tokens.first_mut()?.glued = false;
        Some(Self { tokens, span, lines, chained: prefix.is_some() })
    }

    /// The keyword that it starts with. An assignment or a call has none, even when its first name looks like one.
    pub fn keyword(&self) -> Option<&str> {
        let is_operand = self.tokens.get(1).is_some_and(|next| next.glued) || self.assignment().is_some();
        self.tokens[0].word().filter(|_| !is_operand)
    }

    /// Whether it starts with these keywords, given in upper case with blanks between them.
    pub fn starts_with(&self, words: &str) -> bool {
        self.keyword().is_some() && self.has_at(0, words)
    }

    pub fn starts_with_any(&self, choices: &[&str]) -> bool {
        choices.iter().any(|words| self.starts_with(words))
    }

    pub fn has_at(&self, at: usize, words: &str) -> bool {
        words.split(' ').enumerate().all(|(n, word)| self.tokens.get(at + n).is_some_and(|token| token.is(word)))
    }

    pub fn has(&self, words: &str) -> bool {
        self.after(words).is_some()
    }

    /// The index just after the first place where these words stand in a row.
    pub fn after(&self, words: &str) -> Option<usize> {
        (0..self.tokens.len()).find(|&at| self.has_at(at, words)).map(|at| at + words.split(' ').count())
    }

    pub fn word(&self, at: usize) -> Option<&str> {
        self.tokens.get(at)?.word()
    }

    pub fn word_after(&self, words: &str) -> Option<&str> {
        self.word(self.after(words)?)
    }

    /// Whether it names this data object or one of its components.
    pub fn mentions(&self, name: &str) -> bool {
        self.tokens.iter().any(|token| token.root() == Some(name))
    }

    /// The tokens of the operand that starts at `start`, such as `rows[ id = 1 ]-price` or `( a + b )`.
    pub fn operand(&self, start: usize) -> Range<usize> {
        let mut depth = 0usize;
        for (at, token) in self.tokens.iter().enumerate().skip(start) {
            if depth == 0 && at > start && (!token.glued || token.kind == TokenKind::Close || token.is(",")) {
                return start..at;
            }
            match token.kind {
                TokenKind::Open => depth += 1,
                TokenKind::Close => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        start.min(self.tokens.len())..self.tokens.len()
    }

    /// The index of the bracket that closes the one at `open`.
    pub fn closing(&self, open: usize) -> Option<usize> {
        let mut depth = 0i64;
        let closes = self.tokens.get(open..)?.iter().position(|token| {
            depth += i64::from(token.kind == TokenKind::Open) - i64::from(token.kind == TokenKind::Close);
            depth == 0
        });
        closes.map(|offset| open + offset)
    }

    /// The tokens that a call passes for this parameter.
    pub fn argument(&self, parameter: &str) -> Option<Range<usize>> {
        let start = self.after(&format!("{parameter} ="))?;
        let mut depth = 0i32;
        let ends = |(at, token): &(usize, &Token)| {
            depth += i32::from(token.kind == TokenKind::Open) - i32::from(token.kind == TokenKind::Close);
            depth < 0 || (depth == 0 && *at > start && token.word().is_some() && self.has_at(at + 1, "="))
        };
        Some(start..self.tokens.iter().enumerate().skip(start).find(ends).map_or(self.tokens.len(), |(at, _)| at))
    }

    /// The index of the operator, if this is an assignment.
    pub fn assignment(&self) -> Option<usize> {
        let operator = self.operand(0).end;
        self.tokens.get(operator).filter(|token| ASSIGNING.iter().any(|text| token.is(text))).map(|_| operator)
    }

    /// Whether it is nothing but a functional call, such as `log->add( text )`.
    pub fn is_call(&self) -> bool {
        let start = if self.starts_with_any(&["NEW", "CAST"]) { 1 } else { 0 };
        self.operand(start).end == self.tokens.len() && self.tokens.last().is_some_and(|token| token.is(")"))
    }

    /// The names that it declares, by a declaration or inline.
    pub fn declared_names(&self) -> Vec<&str> {
        if self.starts_with_any(&["DATA", "CLASS-DATA", "STATICS", "CONSTANTS", "FIELD-SYMBOLS"]) {
            let grouped = self.has_at(1, "BEGIN OF") || self.has_at(1, "END OF");
            return self.word(if grouped { 3 } else { 1 }).into_iter().collect();
        }
        let inline = |at: usize| ["DATA (", "FINAL (", "FIELD-SYMBOL ("].iter().any(|words| self.has_at(at, words));
        (0..self.tokens.len()).filter(|&at| inline(at)).filter_map(|at| self.word(at + 2)).collect()
    }

    /// One spelling for all that differ only in case, layout, comments or chaining.
    pub fn normal(&self) -> String {
        self.normal_of(0..self.tokens.len())
    }

    pub fn normal_of(&self, range: Range<usize>) -> String {
        join(&self.tokens[range], |token| &token.text)
    }

    /// These tokens on one line, in the letter case of `source`, which must be the text that was read.
    pub fn written(&self, range: Range<usize>, source: &str) -> String {
        join(&self.tokens[range], |token| &source[token.span.clone()])
    }
}

fn join<'a>(tokens: &'a [Token], text_of: impl Fn(&'a Token) -> &'a str) -> String {
    let mut text = String::new();
    for token in tokens {
        if !token.glued && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(text_of(token));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normal(source: &str) -> Vec<String> {
        statements(source).iter().map(Statement::normal).collect()
    }

    #[test]
    fn chains_comments_literals_and_case_are_read_as_abap_reads_them() {
        let cases: &[(&str, &[&str])] = &[
            ("clear: a,\n  b. commit\n* no.\n work \" no.\n.", &["CLEAR A", "CLEAR B", "COMMIT WORK"]),
            ("a = 'It''s. \" : ,'. b = `x.`.", &["A = 'It''s. \" : ,'", "B = `x.`"]),
            ("a = |x. \\| { b->c( |{ d }.| ) } \"y|.", &["A = |x. \\| { B->C( |{ D }.| ) } \"y|"]),
            ("catch cx_root ##NO_HANDLER ##A[x.y].", &["CATCH CX_ROOT"]),
            ("a = b\n * c.", &["A = B * C"]),
            ("commit:work", &["COMMIT WORK"]),
            ("a = 'open\nb = |open\nc.", &["A = 'open B = |open C"]),
            (". . a.", &["A"]),
        ];
        for (source, expected) in cases {
            assert_eq!(normal(source), *expected, "{source}");
        }
    }

    #[test]
    fn a_name_that_looks_like_a_keyword_is_not_one() {
        let keywords: Vec<_> = statements("commit = 1. data(x) = 2. update( ). update z set a = 1. return.")
            .iter()
            .map(|statement| statement.keyword().map(str::to_owned))
            .collect();
        assert_eq!(keywords, [None, None, None, Some("UPDATE".into()), Some("RETURN".into())]);
    }

    #[test]
    fn an_operand_spans_its_brackets_and_selectors() {
        let source = "x = /ns/cl=>rows[ id = <row>-id ]-price / ( a + b ).";
        let statement = &statements(source)[0];
        let first = statement.operand(2);
        assert_eq!(statement.written(first.clone(), source), "/ns/cl=>rows[ id = <row>-id ]-price");
        assert_eq!(statement.written(statement.operand(first.end + 1), source), "( a + b )");
        assert!(statement.mentions("<ROW>"));
    }

    #[test]
    fn a_link_of_a_chain_has_its_own_bytes_and_lines() {
        let source = "DATA: a TYPE i,\n  b\n  TYPE i.\nc = 1.";
        let found: Vec<_> = statements(source).into_iter().map(|s| (&source[s.span], s.lines, s.chained)).collect();
        assert_eq!(found, [("a TYPE i,", 1..=1, true), ("b\n  TYPE i.", 2..=3, true), ("c = 1.", 4..=4, false)]);
    }

    #[test]
    fn assignments_and_calls_are_told_from_keyword_statements() {
        let cases = [
            ("rows[ id = 1 ]-price += 2.", true, false),
            ("DATA(a) = b( c = 1 ).", true, false),
            ("a->b( c = 1 )->d( ).", false, true),
            ("NEW zcl_a( )->run( ).", false, true),
            ("IF a = b( ).", false, false),
            ("CHECK b( ).", false, false),
        ];
        for (source, assigns, calls) in cases {
            let statement = &statements(source)[0];
            assert_eq!((statement.assignment().is_some(), statement.is_call()), (assigns, calls), "{source}");
        }
    }

    #[test]
    fn declared_names_come_from_declarations_and_inline() {
        let all = statements(
            "data: a type i, begin of b. field-symbols <c> type any. final(d) = e.
             loop at f assigning field-symbol(<g>). select single h from i into @data(j). k = 'DATA(l)'.",
        );
        let names: Vec<&str> = all.iter().flat_map(Statement::declared_names).collect();
        assert_eq!(names, ["A", "B", "<C>", "D", "<G>", "J"]);
    }
}
