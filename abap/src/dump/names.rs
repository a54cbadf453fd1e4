//! Tells a name from what stands in for one: `???`, `####`, line 0, or a name that was cut short.

use crate::ObjectName;

/// A class's pool is its name, padded with `=` to 30 characters, and `CP`.
pub(super) const POOL_LENGTH: usize = 32;

/// The name of a procedure, a user or the like. SAP prints them in upper case.
pub(super) fn name(text: &str) -> Option<String> {
    let text = text.trim();
    let is_known = text.contains(char::is_alphanumeric) && !text.contains('?');
    let is_one_word = !text.contains(|c: char| c.is_whitespace() || c.is_lowercase() || c.is_control() || c == '"');
    (is_known && is_one_word).then(|| text.to_owned())
}

/// Whether there are words in it, and not only names. Some scripts have no lower case.
pub(super) fn has_words(text: &str) -> bool {
    text.contains(|c: char| c.is_alphabetic() && !c.is_uppercase())
}

/// The name of a runtime error or an exception class.
pub(super) fn identifier(text: &str) -> Option<String> {
    let text = text.trim();
    pattern!(r"^(/[A-Z0-9_]+/)?[A-Z][A-Z0-9_]{2,}$").is_match(text).then(|| text.to_owned())
}

/// The name of a program or an include, unless it shows that its end is lost.
pub(super) fn program(text: &str) -> Option<String> {
    let text = name(text)?;
    let is_of_class = text.contains('=') || pattern!(r"^(/[A-Z0-9_]+/|[YZ])?CL_").is_match(&text);
    let is_cut = match text.get(POOL_LENGTH - 2..) {
        None | Some("" | "C") => true,
        Some(suffix) => (suffix.starts_with("CM") || suffix.starts_with("CC")) && !is_class_include(&text),
    };
    (!(is_of_class && is_cut)).then_some(text)
}

pub(super) fn is_class_include(text: &str) -> bool {
    ObjectName::of_class_include(text).is_some()
}

/// The short form of the position prints it with the user's thousands mark.
pub(super) fn line(text: &str) -> Option<u32> {
    let text = text.trim();
    let is_grouped = pattern!(r"^[0-9]{1,3}([.,'’ ][0-9]{3})+$").is_match(text);
    let digits = text.chars().filter(|c| !is_grouped || c.is_ascii_digit());
    digits.take(20).collect::<String>().parse().ok().filter(|&line| line > 0)
}

/// Splits `CLASS=>METHOD`. Other procedures have no class.
pub(super) fn class_and_procedure(text: &str) -> (Option<String>, Option<String>) {
    match text.split_once("=>") {
        Some((class, method)) => (name(class), name(method)),
        None => (None, name(text)),
    }
}
