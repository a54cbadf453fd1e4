//! Text that is written as bytes: in hex, or as escapes. It is read, masked as text, and written the same way again.

use super::stand_in::StandIns;

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16 { is_little_endian: bool },
    Latin1,
}

/// Flags and the marks that begin a file.
const HARMLESS_BYTES: usize = 3;

/// Digits alone are more likely a number, and letters alone a word.
pub(super) fn is_hex(token: &str) -> bool {
    let has = |class: fn(&u8) -> bool| token.bytes().any(|byte| class(&byte));
    let has_one_case = has(u8::is_ascii_uppercase) != has(u8::is_ascii_lowercase);
    token.len() >= 8 && token.bytes().all(|byte| byte.is_ascii_hexdigit()) && has_one_case && has(u8::is_ascii_digit)
}

pub(super) fn text_of(hex: &str) -> Option<String> {
    decoded(&hex::decode(hex).ok()?).map(|(text, ..)| text)
}

pub(super) fn masked(hex: &str, stand_ins: &StandIns, mask: impl Fn(&str) -> String) -> String {
    let bytes = hex::decode(hex).unwrap_or_default();
    let Some((text, encoding, rest)) = decoded(&bytes) else {
        return if hex.len() <= 2 * HARMLESS_BYTES { hex.to_owned() } else { stand_ins.of_hex(hex) };
    };
    let text = mask(&text);
    let mut masked: Vec<u8> = match encoding {
        Encoding::Utf8 => text.into_bytes(),
        Encoding::Utf16 { is_little_endian: true } => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Encoding::Utf16 { is_little_endian: false } => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Encoding::Latin1 => text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect(),
    };
    masked.extend(rest);
    if hex.bytes().any(|byte| byte.is_ascii_lowercase()) { hex::encode(masked) } else { hex::encode_upper(masked) }
}

/// Such as `%C3%BC`.
pub(super) fn percent_encoded(text: &str, stand_ins: &StandIns) -> String {
    let hex = masked(&text.replace('%', ""), stand_ins, |text| stand_ins.of(text));
    hex.as_bytes().chunks(2).map(|pair| format!("%{}", String::from_utf8_lossy(pair))).collect()
}

/// Such as `\u00fc`, `&#252;` or `&#xFC;`.
pub(super) fn escaped_character(text: &str, stand_ins: &StandIns) -> String {
    let digits = text.trim_start_matches(['\\', 'u', '&', '#', 'x']).trim_end_matches(';');
    let is_decimal = !text.contains(['u', 'x']);
    let own = u32::from_str_radix(digits, if is_decimal { 10 } else { 16 }).ok().and_then(char::from_u32);
    let Some(other) = own.and_then(|own| stand_ins.of(&own.to_string()).chars().next()).map(u32::from) else {
        return text.to_owned();
    };
    let width = digits.len();
    let written = match is_decimal {
        true => format!("{other:0width$}"),
        false if digits.bytes().any(|byte| byte.is_ascii_uppercase()) => format!("{other:0width$X}"),
        false => format!("{other:0width$x}"),
    };
    text.replacen(digits, &written, 1)
}

/// The text, how it was encoded, and the bytes of a last character that was cut off. `None` for binary data.
fn decoded(bytes: &[u8]) -> Option<(String, Encoding, &[u8])> {
    // A field of fixed length is filled up with zeros.
    let is_text = |text: &str| {
        let text = text.trim_end_matches('\0');
        !text.is_empty() && text.chars().all(|c| !c.is_control() || matches!(c, '\t' | '\r' | '\n'))
    };
    let utf8 = || {
        let chunk = bytes.utf8_chunks().next()?;
        let rest = &bytes[chunk.valid().len()..];
        let is_cut = rest.is_empty() || str::from_utf8(rest).is_err_and(|error| error.error_len().is_none());
        is_cut.then(|| (chunk.valid().to_owned(), Encoding::Utf8, rest))
    };
    let utf16 = |is_little_endian| {
        let (pairs, rest) = bytes.as_chunks();
        let unit = if is_little_endian { u16::from_le_bytes } else { u16::from_be_bytes };
        let text = String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>()).ok()?;
        is_mostly_ascii(&text).then_some((text, Encoding::Utf16 { is_little_endian }, rest))
    };
    let latin1 = || {
        let text: String = bytes.iter().copied().map(char::from).collect();
        is_mostly_ascii(&text).then_some((text, Encoding::Latin1, &[][..]))
    };
    [utf8(), utf16(true), utf16(false), latin1()].into_iter().flatten().find(|(text, ..)| is_text(text))
}

fn is_mostly_ascii(text: &str) -> bool {
    text.chars().filter(char::is_ascii).count() * 4 >= text.chars().count() * 3
}
