//! Cuts ABAP source into tokens, so that comments, literals and letter case cannot be mistaken for code.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// In upper case for a word, and as written for everything else.
    pub text: String,
    /// The bytes it takes in the source.
    pub span: Range<usize>,
    pub line: u32,
    /// Whether it touches the token before it. Blanks carry meaning in ABAP: `a(3)` is not `a( 3 )`.
    pub glued: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// A keyword, number or name, with its components: `CLASS-DATA`, `42`, `<ROW>-PRICE`, `ZIF_A~RUN`.
    Word,
    /// A literal with its quotes, or the fixed text of a string template.
    Literal,
    /// A bracket, or the bar or brace of a string template. The code inside a template is tokens like any other.
    Open,
    Close,
    Symbol,
}

impl Token {
    /// Whether this is the given word or symbol, which must be in upper case. A literal is never one.
    pub fn is(&self, text: &str) -> bool {
        self.kind != TokenKind::Literal && self.text == text
    }

    pub fn word(&self) -> Option<&str> {
        (self.kind == TokenKind::Word).then_some(&self.text)
    }

    /// The data object that a word starts with: `ROW` for `ROW-PRICE`.
    pub fn root(&self) -> Option<&str> {
        self.word().and_then(|word| word.split('-').next())
    }

    /// The text between the quotes of a literal, or the digits of a number.
    pub fn constant(&self) -> Option<&str> {
        match self.kind {
            TokenKind::Literal => {
                let between = |quote| self.text.strip_prefix(quote)?.strip_suffix(quote);
                between('\'').or_else(|| between('`')).or(Some(&self.text))
            }
            TokenKind::Word if self.text.bytes().all(|b| b.is_ascii_digit()) => Some(&self.text),
            _ => None,
        }
    }
}

const BYTE_ORDER_MARK: char = '\u{feff}';
const LONG_SYMBOLS: [&str; 13] = ["&&=", "->", "=>", "<>", "<=", ">=", "?=", "+=", "-=", "*=", "/=", "&&", "**"];

/// Comments and pragmas are dropped. Broken source still gives tokens: an unclosed literal ends with its line.
pub(crate) fn tokens(source: &str) -> Vec<Token> {
    tokens_and_comments(source).0
}

/// Pragmas count as comments.
pub(super) fn tokens_and_comments(source: &str) -> (Vec<Token>, Vec<Range<usize>>) {
    let mut lexer = Lexer { source, at: 0, line: 1, open_templates: 0, tokens: Vec::new(), comments: Vec::new() };
    while let Some(first) = lexer.rest().chars().next() {
        lexer.step(first);
    }
    (lexer.tokens, lexer.comments)
}

struct Lexer<'a> {
    source: &'a str,
    at: usize,
    line: u32,
    open_templates: usize,
    tokens: Vec<Token>,
    comments: Vec<Range<usize>>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn step(&mut self, first: char) {
        let rest = self.rest();
        let starts_line = || self.at == 0 || self.source[..self.at].ends_with(['\n', BYTE_ORDER_MARK]);
        match first {
            '\n' => {
                self.line += 1;
                self.at += 1;
            }
            _ if first.is_whitespace() || first == BYTE_ORDER_MARK => self.at += first.len_utf8(),
            '"' => self.comment(line_length(rest)),
            '*' if starts_line() => self.comment(line_length(rest)),
            '#' if rest.starts_with("##") => self.comment(pragma_length(rest)),
            '\'' | '`' => self.push(TokenKind::Literal, literal_length(rest)),
            '|' => {
                self.push(TokenKind::Open, 1);
                self.open_templates += 1;
                self.template_text();
            }
            '}' if self.open_templates > 0 => {
                self.push(TokenKind::Close, 1);
                self.template_text();
            }
            '(' | '[' => self.push(TokenKind::Open, 1),
            ')' | ']' => self.push(TokenKind::Close, 1),
            // An exclamation mark only says that the word after it is a name.
            '!' => self.at += 1,
            _ => match word_length(rest) {
                0 => {
                    let long = LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
                    self.push(TokenKind::Symbol, long.map_or(first.len_utf8(), |symbol| symbol.len()));
                }
                length => self.push(TokenKind::Word, length),
            },
        }
    }

    fn comment(&mut self, length: usize) {
        self.comments.push(self.at..self.at + length);
        self.at += length;
    }

    /// Reads a template's fixed text, up to its end or its next embedded expression.
    fn template_text(&mut self) {
        let rest = self.rest();
        let mut escaped = false;
        let end = rest.find(|c: char| {
            let ends = c == '\n' || (!escaped && matches!(c, '|' | '{'));
            escaped = !escaped && c == '\\';
            ends
        });
        let end = end.unwrap_or(rest.len());
        if end > 0 {
            self.push(TokenKind::Literal, end);
        }
        if self.rest().starts_with('{') {
            self.push(TokenKind::Open, 1);
        } else {
            self.open_templates -= 1;
            self.push(TokenKind::Close, usize::from(self.rest().starts_with('|')));
        }
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        let span = self.at..self.at + length;
        let written = &self.source[span.clone()];
        let text = if kind == TokenKind::Word { written.to_ascii_uppercase() } else { written.to_owned() };
        let glued = self.tokens.last().is_some_and(|last| last.span.end == span.start);
        self.at = span.end;
        self.tokens.push(Token { kind, text, span, line: self.line, glued });
    }
}

fn line_length(rest: &str) -> usize {
    rest.find('\n').unwrap_or(rest.len())
}

fn pragma_length(rest: &str) -> usize {
    let mut in_brackets = false;
    let end = rest.find(|c: char| {
        let ends = c == '\n' || !(in_brackets || c.is_alphanumeric() || matches!(c, '#' | '_' | '['));
        in_brackets = c == '[' || (in_brackets && c != ']');
        ends
    });
    end.unwrap_or(rest.len())
}

/// A quote inside a literal is written twice.
fn literal_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let mut at = 1;
    while at < bytes.len() && bytes[at] != b'\n' {
        match (bytes[at] == bytes[0], bytes.get(at + 1) == Some(&bytes[0])) {
            (true, true) => at += 2,
            (true, false) => return at + 1,
            _ => at += 1,
        }
    }
    at
}

fn word_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let is_name = |at: usize| bytes.get(at).is_some_and(|&b| b.is_ascii_alphanumeric() || b"_%$".contains(&b));
    let joins = |at: usize| bytes.get(at) == Some(&b'/') && is_name(at + 1);
    let mut at = 0;
    if bytes[0] == b'<' {
        let end = (1..).find(|&at| !is_name(at) && !joins(at)).unwrap_or(1);
        if end == 1 || bytes.get(end) != Some(&b'>') {
            return 0;
        }
        at = end + 1;
    }
    let selects =
        |at: usize| at > 0 && matches!(bytes.get(at), Some(b'-' | b'~')) && (is_name(at + 1) || joins(at + 1));
    while is_name(at) || joins(at) || selects(at) {
        at += 1;
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<String> {
        tokens(source).into_iter().map(|token| token.text).collect()
    }

    #[test]
    fn names_keep_their_components_and_operators_stand_alone() {
        let cases: &[(&str, &[&str])] = &[
            ("row-price - 1", &["ROW-PRICE", "-", "1"]),
            ("<row>-/ns/id <> <b>", &["<ROW>-/NS/ID", "<>", "<B>"]),
            ("a < b >= c", &["A", "<", "B", ">=", "C"]),
            ("/ns/cl=>zif~run( )->*", &["/NS/CL", "=>", "ZIF~RUN", "(", ")", "->", "*"]),
            ("a &&= !value", &["A", "&&=", "VALUE"]),
            ("'a''b'`c``d`", &["'a''b'", "`c``d`"]),
            (r"|a\{ { b }|", &["|", r"a\{ ", "{", "B", "}", "|"]),
            ("* a\n * b \"c\n##NEEDED[x] d", &["*", "B", "D"]),
        ];
        for (source, expected) in cases {
            assert_eq!(texts(source), *expected, "{source}");
        }
    }

    #[test]
    fn a_token_knows_its_line_and_whether_it_touches_the_one_before() {
        let found: Vec<_> = tokens("a(3)\r\n\r\nb( 3 )").iter().map(|token| (token.line, token.glued)).collect();
        assert_eq!(found, [(1, false), (1, true), (1, true), (1, true), (3, false), (3, true), (3, false), (3, false)]);
    }

    #[test]
    fn a_literal_is_a_constant_and_never_a_keyword() {
        let found = tokens("'X' `'a'` 42 x |COMMIT|");
        let constants: Vec<_> = found[..4].iter().map(Token::constant).collect();
        assert_eq!(constants, [Some("X"), Some("'a'"), Some("42"), None]);
        assert!(!found.iter().any(|token| token.is("COMMIT")));
    }

    #[test]
    fn source_cut_anywhere_gives_tokens_in_order() {
        let source = "<ä> = |ö\\|{ <b>-c[ 'ü''x' ] }{ |{ d }| }| ##X[ß]. \"€\n* e";
        for (cut, _) in source.char_indices() {
            for part in [&source[..cut], &source[cut..]] {
                let found = tokens(part);
                assert!(found.iter().all(|token| part[token.span.clone()].eq_ignore_ascii_case(&token.text)), "{part}");
                assert!(found.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start), "{part}");
            }
        }
    }
}
