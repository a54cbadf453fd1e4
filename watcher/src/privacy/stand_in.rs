//! Stand-ins: a letter for each letter and a digit for each digit, with check digits as right or wrong as before.

use cases::Secret;
use sha2::{Digest, Sha256};

use super::recognise::Kind;

pub(super) fn of(value: &str, kind: Kind, seed: &Secret) -> String {
    // Code branches on a country, a card's brand and a dialling code, and none of them names a person.
    let kept = match kind {
        Kind::Iban | Kind::Phone => 2,
        Kind::Card => 1,
        Kind::Text | Kind::Email => 0,
    };
    let mut dice = (0u32..).flat_map(|round| Sha256::digest(format!("{}\n{round}\n{value}", seed.reveal())));
    let mut throw = || {
        let characters = value.chars().enumerate().zip(&mut dice);
        characters.map(|((at, c), die)| if at < kept { c } else { like(c, die) }).collect::<String>()
    };
    loop {
        let stand_in = throw();
        let fits = match kind {
            Kind::Iban => iban_remainder(&stand_in) == iban_remainder(value),
            Kind::Card => luhn_sum(&stand_in) == luhn_sum(value),
            _ => true,
        };
        if fits {
            return stand_in;
        }
    }
}

/// Another character of the same class, and never the same one.
fn like(c: char, die: u8) -> char {
    let (first, count) = match c {
        '0'..='9' => (b'0', 10),
        _ if c.is_uppercase() => (b'A', 26),
        _ if c.is_alphabetic() => (b'a', 26),
        _ => return c,
    };
    let own = u8::try_from(c).ok().filter(u8::is_ascii).map_or(0, |byte| byte - first);
    char::from(first + (own + 1 + die % (count - 1)) % count)
}

/// 1 for a valid IBAN (ISO 13616).
pub(super) fn iban_remainder(iban: &str) -> u32 {
    let digits: Vec<u32> = iban.chars().filter_map(|c| c.to_digit(36)).collect();
    let (head, tail) = digits.split_at(digits.len().min(4));
    tail.iter().chain(head).fold(0, |rest, digit| (rest * if *digit < 10 { 10 } else { 100 } + digit) % 97)
}

/// 0 for a valid card number (ISO/IEC 7812).
pub(super) fn luhn_sum(number: &str) -> u32 {
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10)).enumerate();
    digits.map(|(at, digit)| if at % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit }).sum::<u32>() % 10
}
