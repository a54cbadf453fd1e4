//! Ways in which some real systems differ from others, each of which has tripped a client.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    /// The logoff service is inactive, as it is delivered.
    NoLogoff,
    /// ATC's runs succeed and check nothing.
    AtcNotSetUp,
    /// Activation puts a class's main source together anew.
    RearrangesClasses,
    /// The cookie of a session that has ended gets 401, even beside the right password.
    ExpiredIs401,
    /// Failed assertions print numbers as `1.234,50`.
    DecimalComma,
    /// A class's include that is saved empty comes back with SAP's comment in it.
    FillsEmptyIncludes,
    /// The session that has created a class cannot read its source until it has saved one.
    NewClassUnreadable,
    /// A class's test include is a transport object of its own.
    TestsTravelAlone,
    /// ADT is inactive, and SOAP RFC is active.
    NoAdt,
    /// The watcher's user has no password for ADT, and signs in with a browser.
    BrowserLogon,
    /// All objects outside `$TMP` are in ABAP Cloud, and there is a local package for such objects.
    AbapCloud,
    /// A release before 7.51 can be written to, as with the enhancement `abapfs_extensions`.
    KeepsLocks,
}

const NAMES: [(&str, Quirk); 12] = [
    ("no-logoff", Quirk::NoLogoff),
    ("atc-not-set-up", Quirk::AtcNotSetUp),
    ("rearranges-classes", Quirk::RearrangesClasses),
    ("expired-is-401", Quirk::ExpiredIs401),
    ("decimal-comma", Quirk::DecimalComma),
    ("fills-empty-includes", Quirk::FillsEmptyIncludes),
    ("new-class-unreadable", Quirk::NewClassUnreadable),
    ("tests-travel-alone", Quirk::TestsTravelAlone),
    ("no-adt", Quirk::NoAdt),
    ("browser-logon", Quirk::BrowserLogon),
    ("abap-cloud", Quirk::AbapCloud),
    ("keeps-locks", Quirk::KeepsLocks),
];

impl FromStr for Quirk {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = NAMES.iter().find(|(name, _)| *name == text).map(|(_, quirk)| *quirk);
        known.ok_or_else(|| format!("the quirks are {}", NAMES.map(|(name, _)| name).join(", ")))
    }
}

/// A class's main source with its name in capitals, and its methods sorted and two blank lines apart.
pub fn rearranged(source: &str) -> String {
    let words =
        |line: &str| Vec::from_iter(line.split([' ', '.']).filter(|word| !word.is_empty()).map(str::to_uppercase));
    let (mut head, mut methods, mut is_open) = (String::new(), Vec::<(String, String)>::new(), false);
    for line in source.lines() {
        match Vec::from_iter(words(line).iter().map(String::as_str))[..] {
            ["METHOD", name, ..] if !is_open => {
                methods.push((name.to_owned(), String::new()));
                is_open = true;
            }
            ["CLASS", name, "IMPLEMENTATION"] if methods.is_empty() => {
                head += &format!("\n\nCLASS {name} IMPLEMENTATION.\n");
                continue;
            }
            _ => {}
        }
        match methods.last_mut() {
            None => head += &format!("{line}\n"),
            Some((_, method)) if is_open => *method += &format!("{line}\n"),
            Some(_) if words(line).is_empty() || words(line) == ["ENDCLASS"] => {}
            // Where SAP would put a comment between two methods is not known.
            Some(_) => return source.to_owned(),
        }
        is_open &= words(line).first().is_none_or(|word| word != "ENDMETHOD");
    }
    if methods.is_empty() {
        return head;
    }
    methods.sort();
    let methods: String = methods.iter().map(|(_, method)| format!("\n\n{method}")).collect();
    format!("{}\n{methods}ENDCLASS.\n", head.trim_end())
}

/// The details of a failed comparison as SAP words them. Of long texts it names the first difference, and gives each
/// text a detail of its own.
pub fn comparison(details: &[String], has_decimal_comma: bool) -> Vec<String> {
    let values =
        details.get(1).and_then(|both| both.strip_prefix("Expected [")?.strip_suffix(']')?.split_once("] Actual ["));
    let Some((expected, actual)) = values else { return details.to_vec() };
    let same = expected.chars().zip(actual.chars()).take_while(|(one, other)| one == other).count();
    if same > 0 && expected.len().max(actual.len()) > 20 {
        let position = format!("Character string different as of position {same}");
        return vec![position, format!("Expected [{expected}]"), format!("Actual [{actual}]")];
    }
    let shown = |value: &str| if has_decimal_comma { with_decimal_comma(value) } else { value.to_owned() };
    vec![details[0].clone(), format!("Expected [{}] Actual [{}]", shown(expected), shown(actual))]
}

fn with_decimal_comma(value: &str) -> String {
    let (whole, fraction) = value.split_at(value.find('.').unwrap_or(value.len()));
    if value.parse::<f64>().is_err() || !whole.bytes().all(|digit| digit.is_ascii_digit()) {
        return value.to_owned();
    }
    let groups = Vec::from_iter(whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy));
    groups.join(".") + &fraction.replace('.', ",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comparisons_are_worded_as_sap_does() {
        let worded = |both: &str| comparison(&["Different values".into(), both.into()], true)[1..].join("|");
        assert_eq!(worded("Expected [0] Actual [1234.50]"), "Expected [0] Actual [1.234,50]");
        assert_eq!(
            worded("Expected [A] Actual [A long text of 25 letters]"),
            "Expected [A]|Actual [A long text of 25 letters]"
        );
    }
}
