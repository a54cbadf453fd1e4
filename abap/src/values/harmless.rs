//! Which words are known to describe nobody.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::stand_in::runs;
use crate::TokenKind;
use crate::syntax::Tree;

/// What the code itself says. All of it is kept in lower case, so that keys which differ only in case stay that way.
#[derive(Default)]
pub(super) struct Vocabulary {
    /// Of objects, variables and components. Without underscores, since JSON writes `UNIT_PRICE` as `unitPrice`.
    names: HashSet<String>,
    /// The parts of those names, which messages use too.
    name_parts: HashSet<String>,
    /// The words of literals.
    words: HashSet<String>,
    /// Short codes and numbers that pass by themselves, and so must pass inside longer texts too.
    values: HashSet<String>,
}

/// The letters and digits that a test put in.
#[derive(Default)]
pub(super) struct Given(Vec<String>);

/// What SAP's own parsers look for in a text. Those of the program are among its literals.
const FORMAT_WORDS: &str = "true false null initial amp lt gt quot apos nbsp xml xmlns version encoding utf cdata \
    doctype http https json pdf asx abap values";

/// The words of SAP's messages, in the case in which they pass.
static MESSAGE_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("message-words.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect()
});

impl Vocabulary {
    pub fn add_source(&mut self, source: &str) {
        for token in Tree::parse(source).statements().iter().flat_map(|statement| statement.tokens()) {
            match token.kind {
                TokenKind::Literal => self.add_literal(&token.text),
                TokenKind::Word => self.add_name(&token.text),
                _ => {}
            }
        }
    }

    /// Also takes a path, such as `ME->MS_ROW-PRICE`.
    pub fn add_name(&mut self, path: &str) {
        let path = path.to_lowercase();
        for name in path.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '/')) {
            if name.bytes().all(|byte| byte.is_ascii_digit()) {
                self.add_value(name);
            } else if self.names.insert(name.replace('_', "")) {
                self.name_parts.extend(runs(name).map(str::to_owned));
            }
        }
    }

    pub fn add_value(&mut self, value: &str) {
        self.values.insert(value.to_lowercase());
    }

    /// A capital and small letters are how people's names are written, and Price or Page are such names too.
    pub fn has_name(&self, word: &str) -> bool {
        let mut letters = word.chars();
        let is_capitalized = letters.next().is_some_and(char::is_uppercase) && letters.all(char::is_lowercase);
        !is_capitalized && self.names.contains(&word.to_lowercase().replace('_', ""))
    }

    pub fn has_value(&self, text: &str) -> bool {
        self.values.contains(&text.to_lowercase())
    }

    pub fn has_word(&self, word: &str, is_prose: bool) -> bool {
        let small = word.to_lowercase();
        (word.len() == 1 || self.words.contains(&small) || FORMAT_WORDS.split(' ').any(|known| known == small))
            || (is_prose && (MESSAGE_WORDS.contains(word) || self.name_parts.contains(word)))
    }

    fn add_literal(&mut self, literal: &str) {
        let literal = without_escapes(literal).to_lowercase();
        for token in literal.split(|c: char| !c.is_alphanumeric()) {
            // The pieces of a long number, such as those of 0123456789, are not worth keeping.
            if token.bytes().any(|byte| byte.is_ascii_digit()) && token.len() > 4 {
                self.add_value(token);
            }
            self.words.extend(runs(token).map(str::to_owned));
        }
    }
}

impl Given {
    /// A shorter piece of one word is too likely to be a piece of another.
    const TELLING_PIECE: usize = 4;

    pub fn by(test: &str) -> Self {
        let tree = Tree::parse(test);
        let tokens = tree.statements().iter().flat_map(|statement| statement.tokens());
        let mut literals: Vec<String> = tokens.filter_map(|token| token.constant()).map(without_escapes).collect();
        // A long text is written as several literals, cut at any place.
        literals.push(literals.concat());
        let texts: Vec<String> = literals.iter().filter_map(|literal| super::bytes::text_of(literal)).collect();
        let runs = literals.iter().chain(&texts).flat_map(|literal| runs(literal)).map(str::to_lowercase);
        Self(runs.collect::<HashSet<_>>().into_iter().collect())
    }

    /// Whether the run was cut from, or joined of, what the test gave. Zeros may have been put before a number.
    pub fn covers(&self, run: &str) -> bool {
        let run = run.to_lowercase();
        let mut rest = run.trim_start_matches('0');
        let is_an_end = |given: &String| given.starts_with(rest) || given.ends_with(rest);
        if !run.starts_with(char::is_alphanumeric) || self.0.iter().any(is_an_end) {
            return true;
        }
        while !rest.is_empty() {
            let ends = rest.char_indices().map(|(at, c)| at + c.len_utf8()).enumerate();
            let is_piece = |&(count, end): &(usize, usize)| match count + 1 {
                1 => false,
                ..Self::TELLING_PIECE => self.0.iter().any(|given| *given == rest[..end]),
                _ => self.0.iter().any(|given| given.contains(&rest[..end])),
            };
            let within_given = |&(_, end): &(usize, usize)| self.0.iter().any(|given| given.contains(&rest[..end]));
            let Some((_, end)) = ends.take_while(within_given).filter(is_piece).last() else { return false };
            rest = &rest[end..];
        }
        true
    }
}

/// Both steer code and describe nobody.
pub(super) fn is_flag_or_initial(value: &str) -> bool {
    (value.len() == 1 && value.is_ascii()) || value.bytes().all(|byte| byte == b'0')
}

/// Such as a currency or a unit. Only a whole value counts: inside a text, three capitals may be somebody's name.
pub(super) fn is_short_code(value: &str) -> bool {
    (1..=3).contains(&value.len()) && value.bytes().all(|byte| byte.is_ascii_uppercase())
}

/// Such as `DE01` or `A7`.
pub(super) fn is_code_with_digit(token: &str) -> bool {
    let is_plain = token.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
    token.len() <= 4 && is_plain && token.bytes().any(|byte| byte.is_ascii_digit())
}

pub(super) fn is_upper_case_name(word: &str) -> bool {
    pattern!(r"^[A-Z/%][A-Z0-9_/=]*$").is_match(word)
}

/// Whether a text ends with the word for a kind of object, as in `in procedure "`.
pub(super) fn announces_name(before: &str) -> bool {
    const KINDS: &str = "procedure program include class interface method module parameter element view entity table \
        type field component variable prozedur programm klasse methode funktionsbaustein funktionsparameter tabelle typ \
        feld komponente";
    let words = before.trim_end_matches(['"', '\'']).trim_end_matches([' ', '\n', ':']);
    let last = words.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    KINDS.split(' ').any(|kind| kind.eq_ignore_ascii_case(last))
}

/// Whether the next word is a test's class or method, as ABAP Unit gives them in `Test 'LTC_A->EMPTY_ORDER'`.
pub(super) fn announces_test(before: &str) -> bool {
    pattern!(r"^Test '(?:[A-Z0-9_]+->)?$").is_match(before)
}

/// By SAP's naming conventions. A message also names variables and parameters.
pub(super) fn is_repository_name(word: &str, is_prose: bool) -> bool {
    pattern!(r"^(?:(?:[ZY]|/[A-Z0-9]+/)?(?:CL|CX|IF|BP)|LC[LX]|LIF|LTCL?|[ZY][CIPR]?)_[A-Z0-9_]+$").is_match(word)
        || (is_prose && pattern!(r"^(?:[ILEGMCR][VTSOR]|ASSERT|CALL|SAP)_[A-Z0-9_]+$").is_match(word))
}

/// In `\nTotal`, the word is `Total`.
fn without_escapes(literal: &str) -> String {
    pattern!(r"\\[nrtbf]").replace_all(literal, " ").into_owned()
}
