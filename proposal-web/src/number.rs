//! Numbers as a person reads them.

/// Such as "1,999".
pub fn grouped(number: impl Into<u64>) -> String {
    match number.into() {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", grouped(large / 1000), large % 1000),
    }
}

/// Such as "$0.07".
pub fn dollars(amount: f64) -> String {
    if amount < 0.01 { "Under $0.01".into() } else { format!("${amount:.2}") }
}
