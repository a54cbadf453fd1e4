//! What is personal or secret by its form or by the name of its variable. It is replaced even where it looks like an
//! amount or a literal, and its check digits stay as right or as wrong as they were.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Regex, RegexSet};

use super::stand_in::StandIns;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PersonalForm {
    Text,
    Iban,
    Card,
    Phone,
}

/// The value is the first group of each pattern.
const FORMS: &[(PersonalForm, &str)] = &[
    (PersonalForm::Text, r"([\p{L}\d._%+-]+@[\p{L}\d-]+(?:\.[\p{L}\d-]+)+)"),
    (
        PersonalForm::Iban,
        r"(?-u:\b)([A-Za-z]{2}[0-9]{2}(?:[A-Za-z0-9]{11,30}|(?: [A-Z0-9]{4}){2,7}(?: [A-Z0-9]{1,3})?))(?-u:\b)",
    ),
    (PersonalForm::Card, r"(?-u:\b)([3-6][0-9]{12,18}|2[2-7][0-9]{14}|[2-6][0-9]{3}(?:[ -][0-9]{4,6}){2,3})(?-u:\b)"),
    (PersonalForm::Phone, r"(\+[1-9][0-9 ()/-]{6,18}[0-9])"),
    (
        PersonalForm::Phone,
        r"(?:^|[^0-9A-Za-z-])(0[1-9][0-9]{1,4}[ /-] ?[0-9]{3}[0-9 -]{1,8}[0-9]|\([0-9]{3}\) ?[0-9]{3}-[0-9]{4})",
    ),
    (PersonalForm::Text, r"(?:Bearer|Basic) ([A-Za-z0-9._~+/=-]{12,})"),
    (
        PersonalForm::Text,
        r#"(?i:passw(?:or)?[dt]|pwd|secret|token|api[_-]?key)["']?(?:=| = |["']: ?)["']?([^\s"'&;,]{4,})"#,
    ),
    (PersonalForm::Text, r"://[^\s/:@]+:([^\s/@]+)@"),
    (
        PersonalForm::Text,
        r"(?-u:\b)(eyJ[A-Za-z0-9_.-]{20,}|(?:sk|pk|tk|ghp|xox[a-z])[-_][A-Za-z0-9_-]{16,}|AKIA[A-Z0-9]{16})",
    ),
];

/// Matches the last part of a variable's name. SAP's own field names are among these.
const NAMES: &str = r"(?x)
    (?:^|[_>-])(?:
        U?S?E?R_?(?:NAME|ID) | USERS? | [BU]NAME | ERNAM | AENAM | USNAM | [A-Z]+ED_?BY | OWNER | APPROVER | AUTHOR
      | (?:FIRST|LAST|FULL|SUR)_?NAME | NAME_?(?:FIRST|LAST|[12]) | VORNA | NACHN | STREET | STRAS
      | (?:DATE_?OF_?)?BIRTH_?(?:DATE|DAY|DT)? | GBDAT | PERNR | (?:POST|ZIP)_?CODE1? | PSTLZ
      | E?_?MAIL(?:_?ADDR(?:ESS)?)? | SMTP_ADDR | IBAN | BANKN | CCNUM | (?:CREDIT_?)?CARD_?(?:NO|NUM|NUMBER)
      | (?:TELE)?PHONE(?:_?N[A-Z]+)? | TEL(?:F[12X]|_?N[A-Z]+) | MOBILE | FAX
      | PASS(?:WORD|WORT|WD|CODE|PHRASE) | PWD | PIN | SECRET | TOKEN | API_?KEY | CREDENTIALS?
    )>?$";

pub(super) fn by_form(text: &str) -> Vec<(Range<usize>, PersonalForm)> {
    static PATTERNS: LazyLock<(RegexSet, Vec<Regex>)> = LazyLock::new(|| {
        let set = RegexSet::new(FORMS.iter().map(|(_, pattern)| pattern)).expect("the patterns are valid literals");
        let each = set.patterns().iter().map(|pattern| Regex::new(pattern).expect("the set took it")).collect();
        (set, each)
    });
    let (any, each) = &*PATTERNS;
    let found = any.matches(text).into_iter().flat_map(|at| {
        each[at].captures_iter(text).filter_map(move |captures| Some((captures.get(1)?.range(), FORMS[at].0)))
    });
    // Long numbers are everywhere in SAP. Their check digits tell the personal ones from document numbers.
    let is_real = |(span, form): &(Range<usize>, PersonalForm)| {
        let value = &text[span.clone()];
        match form {
            PersonalForm::Iban => {
                iban_remainder(value) == 1 || value[4..].bytes().all(|b| b.is_ascii_digit() || b == b' ')
            }
            PersonalForm::Card => luhn_sum(value) == 0,
            PersonalForm::Text | PersonalForm::Phone => true,
        }
    };
    found.filter(is_real).collect()
}

pub(super) fn by_name(variable: &str) -> bool {
    pattern!(NAMES).is_match(variable)
}

/// Code branches on a country, a card's brand and a dialling code, and none of them names a person.
pub(super) fn stand_in(value: &str, form: PersonalForm, stand_ins: &StandIns) -> String {
    let kept = |bytes: usize| format!("{}{}", &value[..bytes], &stand_ins.of(value)[bytes..]);
    let mended = match form {
        PersonalForm::Text => None,
        PersonalForm::Phone => Some(kept(2)),
        PersonalForm::Iban => {
            let (country, account) = (&value[..2], &kept(4)[4..]);
            let mut candidates = (2..99).map(|check| format!("{country}{check:02}{account}"));
            candidates.find(|iban| iban_remainder(iban) == iban_remainder(value))
        }
        PersonalForm::Card => {
            let start = &kept(1)[..value.len() - 1];
            (0..10).map(|check| format!("{start}{check}")).find(|card| luhn_sum(card) == 0)
        }
    };
    mended.unwrap_or_else(|| stand_ins.of(value))
}

/// 1 for a valid IBAN (ISO 13616).
fn iban_remainder(iban: &str) -> u32 {
    let digits: Vec<u32> = iban.chars().filter_map(|c| c.to_digit(36)).collect();
    let (head, tail) = digits.split_at(digits.len().min(4));
    tail.iter().chain(head).fold(0, |rest, digit| (rest * if *digit < 10 { 10 } else { 100 } + digit) % 97)
}

/// 0 for a valid card number (ISO/IEC 7812).
fn luhn_sum(number: &str) -> u32 {
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10)).enumerate();
    digits.map(|(at, digit)| if at % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit }).sum::<u32>() % 10
}
