//! What counts as personal or secret.

use std::sync::LazyLock;

use regex::Regex;

use super::stand_in::{iban_remainder, luhn_sum};

/// Decides what a stand-in must keep.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    Email,
    Iban,
    Card,
    Phone,
}

/// The value is the first group of each pattern.
const FORMS: &[(Kind, &str)] = &[
    (Kind::Email, r"([\p{L}\d._%+-]+@[\p{L}\d-]+(?:\.[\p{L}\d-]+)+)"),
    (
        Kind::Iban,
        r"(?-u:\b)([A-Za-z]{2}[0-9]{2}(?:[A-Za-z0-9]{11,30}|(?: [A-Z0-9]{4}){2,7}(?: [A-Z0-9]{1,3})?))(?-u:\b)",
    ),
    (Kind::Card, r"(?-u:\b)([3-6][0-9]{12,18}|2[2-7][0-9]{14}|[2-6][0-9]{3}(?:[ -][0-9]{4,6}){2,3})(?-u:\b)"),
    (Kind::Phone, r"(\+[1-9][0-9 ()/-]{6,18}[0-9])"),
    (
        Kind::Phone,
        r"(?:^|[^0-9A-Za-z-])(0[1-9][0-9]{1,4}[ /-] ?[0-9]{3}[0-9 -]{1,8}[0-9]|\([0-9]{3}\) ?[0-9]{3}-[0-9]{4})",
    ),
    (Kind::Text, r"(?:Bearer|Basic) ([A-Za-z0-9._~+/=-]{12,})"),
    (Kind::Text, r#"(?i:passw(?:or)?[dt]|pwd|secret|token|api[_-]?key)["']?(?:=| = |["']: ?)["']?([^\s"'&;,]{4,})"#),
    (Kind::Text, r"://[^\s/:@]+:([^\s/@]+)@"),
    (Kind::Text, r"(?-u:\b)(eyJ[A-Za-z0-9_.-]{20,}|(?:sk|pk|tk|ghp|xox[a-z])[-_][A-Za-z0-9_-]{16,}|AKIA[A-Z0-9]{16})"),
];

/// Matches the last part of a variable's name. SAP's own field names are among these.
const NAMES: &str = r"(?x)
    (?:^|[_>-])(?:
        U?S?E?R_?(?:NAME|ID) | USERS? | [BU]NAME | ERNAM | AENAM | USNAM | [A-Z]+ED_?BY | OWNER | APPROVER | AUTHOR
      | (?:FIRST|LAST|FULL|SUR)_?NAME | NAME_?(?:FIRST|LAST|[12]) | VORNA | NACHN | STREET | STRAS
      | E?_?MAIL(?:_?ADDR(?:ESS)?)? | SMTP_ADDR | IBAN | BANKN | CCNUM | (?:CREDIT_?)?CARD_?(?:NO|NUM|NUMBER)
      | (?:TELE)?PHONE(?:_?N[A-Z]+)? | TEL(?:F[12X]|_?N[A-Z]+) | MOBILE | FAX
      | PASS(?:WORD|WORT|WD|CODE|PHRASE) | PWD | PIN | SECRET | TOKEN | API_?KEY | CREDENTIALS?
    )>?$";

pub(super) fn by_form(text: &str) -> Vec<(&str, Kind)> {
    static PATTERNS: LazyLock<Vec<(Kind, Regex)>> = LazyLock::new(|| {
        FORMS.iter().map(|(kind, pattern)| (*kind, Regex::new(pattern).expect("it is valid"))).collect()
    });
    let found = PATTERNS.iter().flat_map(|(kind, pattern)| {
        pattern.captures_iter(text).filter_map(|captures| Some((captures.get(1)?.as_str(), *kind)))
    });
    // Long numbers are everywhere in SAP. Their check digits tell the personal ones from document numbers.
    let is_real = |(value, kind): &(&str, Kind)| match kind {
        Kind::Iban => iban_remainder(value) == 1 || value[4..].bytes().all(|b| b.is_ascii_digit() || b == b' '),
        Kind::Card => luhn_sum(value) == 0,
        _ => true,
    };
    found.filter(is_real).collect()
}

pub(super) fn by_name(variable: &str) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new(NAMES).expect("it is valid"));
    PATTERN.is_match(variable)
}
