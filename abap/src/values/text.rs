//! Masks one text: cuts it into names, numbers and words, and lets each pass or replaces it.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::harmless::{self, Given, Vocabulary};
use super::personal::{self, PersonalForm};
use super::stand_in::{StandIns, runs};
use super::{bytes, numbers};

pub(super) struct Masker {
    pub stand_ins: StandIns,
    pub vocabulary: Vocabulary,
    pub is_strict: bool,
    /// Values that pass nowhere, though they may look harmless.
    withheld: BTreeSet<String>,
    /// Hex that is known to be bytes, though it has only digits.
    bytes: BTreeSet<String>,
}

/// What is known of a text from where it was found.
#[derive(Clone, Copy)]
pub(super) enum Context<'a> {
    /// The value of a character-like variable.
    Text,
    /// A value whose type is not shown, such as a component. It may be a number.
    Untyped,
    /// A sentence by SAP or a program, with values in it.
    Prose,
    TestOutput {
        given: &'a Given,
        is_prose: bool,
    },
    /// Computed from masked input alone.
    Computed,
    /// Not from a system at all.
    Trusted,
}

/// A shorter withheld value must stand as a word, or `AB` would garble `TABLE`.
const UNMISTAKABLE_BYTES: usize = 8;

impl Masker {
    pub fn new(stand_ins: StandIns, vocabulary: Vocabulary, is_strict: bool, own_secrets: &[String]) -> Self {
        let mut masker = Self { stand_ins, vocabulary, is_strict, withheld: BTreeSet::new(), bytes: BTreeSet::new() };
        own_secrets.iter().for_each(|secret| masker.withhold(secret));
        masker
    }

    pub fn withhold(&mut self, value: &str) {
        if !harmless::is_flag_or_initial(value.trim()) {
            self.withheld.insert(value.trim().to_owned());
        }
    }

    pub fn add_bytes(&mut self, hex: &str) {
        self.bytes.insert(hex.to_owned());
    }

    pub fn mask(&self, text: &str, context: Context) -> String {
        let is_value = matches!(context, Context::Text | Context::Untyped);
        if is_value && harmless::is_flag_or_initial(text.trim()) {
            return text.to_owned();
        }
        let (mut masked, mut done) = (String::new(), 0);
        for (span, form) in self.withheld_in(text, context) {
            if span.start >= done {
                masked += &self.mask_parts(&text[done..span.start], context);
                masked += &personal::stand_in(&text[span.clone()], form, &self.stand_ins);
                done = span.end;
            }
        }
        masked + &self.mask_parts(&text[done..], context)
    }

    pub fn mask_bytes(&self, hex: &str, context: Context) -> String {
        bytes::masked(hex, &self.stand_ins, |text| self.mask(text, context))
    }

    /// In order, and the longest first where several begin at one place.
    fn withheld_in(&self, text: &str, context: Context) -> Vec<(Range<usize>, PersonalForm)> {
        let mut found = personal::by_form(text);
        // A stand-in has the form of what it stands for.
        found.retain(|(span, _)| match context {
            Context::Computed => false,
            Context::TestOutput { given, .. } => !runs(&text[span.clone()]).all(|run| given.covers(run)),
            _ => true,
        });
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        for (start, value) in self.withheld.iter().flat_map(|value| text.match_indices(value.as_str())) {
            let end = start + value.len();
            let stands_alone = !text[..start].ends_with(is_word) && !text[end..].starts_with(is_word);
            if stands_alone || (value.len() >= UNMISTAKABLE_BYTES && !self.is_part_of_name(text, start..end)) {
                found.push((start..end, PersonalForm::Text));
            }
        }
        found.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        found
    }

    /// As the user `DEVELOPER` is of the class `ZCL_DEVELOPER_TOOLS`.
    fn is_part_of_name(&self, text: &str, span: Range<usize>) -> bool {
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let start = text[..span.start].trim_end_matches(is_word).len();
        let end = text.len() - text[span.end..].trim_start_matches(is_word).len();
        self.vocabulary.has_name(&text[start..end])
    }

    fn mask_parts(&self, text: &str, context: Context) -> String {
        if matches!(context, Context::Computed | Context::Trusted) {
            return text.to_owned();
        }
        let parts = pattern!(
            r"(?x)
            (?<kernel> \{[A-Z]:(?:initial|[0-9]+\*(?:\\[A-Z-]+=[A-Z0-9_/%$=<>~-]+)*)\}
                     | Table\ ?(?:\[initial\]|IT_[0-9]+\[[0-9]+x[0-9]+\])
                     | \\(?:CLASS|CLASS-POOL|INTERFACE|TYPE|TYPE-POOL|PROGRAM)=[A-Z0-9_/%]+
                     | [A-Z0-9_/]+={2,}[CI][A-Z0-9]{1,4}
                     | \\[nrtbf\\] )
          | (?<escaped> \\u[0-9a-fA-F]{4} | &\#[0-9]{2,6}; | &\#x[0-9a-fA-F]{2,5}; )
          | (?<encoded> (?:%[0-9A-F]{2})+ )
          | (?<moment> [0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9]{2}(?::[0-9]{2}){1,2}(?:\.[0-9]+)?Z?|(?-u:\b))
                     | [0-9]{2}[./][0-9]{2}[./][0-9]{4}(?-u:\b) )
          | (?<number> [0-9]+(?:[\ .,/()-]{1,2}[0-9]+)*(?:[Ee][+-]?[0-9]{1,3})?(?-u:\b) )
          | (?<spelled> [A-Za-z](?:[\ .\#\x00-][A-Za-z](?-u:\b)){3,} )
          | (?<word> (?:(?:SAPL)?/[A-Z0-9]+/)?[\p{Alphabetic}\p{N}\p{M}_]+ )"
        );
        // Tables repeat themselves.
        let mut seen: HashMap<&str, String> = HashMap::new();
        let (mut masked, mut done) = (String::new(), 0);
        for found in parts.captures_iter(text) {
            let (span, part) = (found.get_match().range(), found.get_match().as_str());
            let is = |kind| found.name(kind).is_some();
            masked += &text[done..span.start];
            done = span.end;
            if is("kernel") || passes_in_place(&text[..span.start], part, &text[done..], context) {
                masked += part;
                continue;
            }
            masked += seen.entry(part).or_insert_with(|| match context {
                Context::TestOutput { given, .. } if runs(part).all(|run| given.covers(run)) => part.to_owned(),
                _ if is("escaped") => bytes::escaped_character(part, &self.stand_ins),
                _ if is("encoded") => bytes::percent_encoded(part, &self.stand_ins),
                _ if self.bytes.contains(part) && part.len() > 4 => self.mask_bytes(part, context),
                _ if bytes::is_hex(part) && !self.vocabulary.has_value(part) => self.mask_bytes(part, context),
                _ if is("spelled") || self.replaces_all(context) => self.stand_ins.of(part),
                _ if is("moment") => numbers::moment(part, &self.stand_ins),
                _ if is("number") => self.number(part, context),
                _ => self.word(part, context),
            });
        }
        masked + &text[done..]
    }

    fn replaces_all(&self, context: Context) -> bool {
        self.is_strict && matches!(context, Context::Text | Context::Untyped)
    }

    /// Digits with what may join them, so that a phone number is not taken for several short ones.
    fn number(&self, number: &str, context: Context) -> String {
        let may_be_integer = !matches!(context, Context::Text);
        if numbers::is_harmless(number, may_be_integer) || self.vocabulary.has_value(number) {
            return number.to_owned();
        }
        if number.contains(',') {
            return number.split(',').map(|part| self.number(part, context)).collect::<Vec<_>>().join(",");
        }
        let passes = |run: &str| {
            self.vocabulary.has_value(run) || numbers::is_harmless_date(run) || run.eq_ignore_ascii_case("E")
        };
        runs(number).map(|run| if passes(run) { run.to_owned() } else { self.stand_ins.of(run) }).collect()
    }

    /// Letters, digits and underscores.
    fn word(&self, word: &str, context: Context) -> String {
        if self.vocabulary.has_name(word) || harmless::is_repository_name(word, context.is_prose()) {
            return word.to_owned();
        }
        if word.contains('/') {
            return word.split('/').map(|part| self.word(part, context)).collect::<Vec<_>>().join("/");
        }
        word.split('_').map(|token| self.token(token, context)).collect::<Vec<_>>().join("_")
    }

    /// Letters and digits.
    fn token(&self, token: &str, context: Context) -> String {
        if self.vocabulary.has_value(token) || harmless::is_code_with_digit(token) {
            return token.to_owned();
        }
        // The letters and digits of a password or a key are not so many flags and amounts.
        let is_simple = runs(token).count() <= 3;
        let run = |run: &str| {
            let passes = match run.starts_with(|c: char| c.is_ascii_digit()) {
                true => is_simple && numbers::is_harmless(run, false),
                false => (is_simple || run.len() > 2) && self.vocabulary.has_word(run, context.is_prose()),
            };
            let is_given = matches!(context, Context::TestOutput { given, .. } if given.covers(run));
            if passes || is_given || self.vocabulary.has_value(run) { run.to_owned() } else { self.stand_ins.of(run) }
        };
        runs(token).map(run).collect()
    }
}

/// A message says what kind of object it names. ABAP Unit puts the name of an error in angle brackets, and a value in
/// square ones or after an equals sign.
fn passes_in_place(before: &str, part: &str, after: &str, context: Context) -> bool {
    if context.is_prose() && harmless::is_upper_case_name(part) && harmless::announces_name(before) {
        return true;
    }
    // Alone, these may be somebody's name.
    let is_term = matches!((part, after.get(1..7)), ("Field", Some("symbol" | "Symbol")) | ("Main", Some("Progra")));
    let names_test = harmless::is_upper_case_name(part) && harmless::announces_test(before);
    if context.is_prose() && (is_term || names_test) {
        return true;
    }
    let is_error = before.ends_with('<') && after.starts_with('>') && part.contains('_');
    let is_whole_value = (before.is_empty() || before.ends_with(['[', '{', '=', ';']))
        && (after.is_empty() || after.starts_with([']', '}', ',', ';']));
    matches!(context, Context::TestOutput { .. })
        && ((is_error && harmless::is_upper_case_name(part)) || (is_whole_value && harmless::is_short_code(part)))
}

impl Context<'_> {
    fn is_prose(self) -> bool {
        matches!(self, Self::Prose | Self::TestOutput { is_prose: true, .. })
    }
}
