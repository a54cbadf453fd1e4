//! Printing. Whatever a terminal would act on is spelt out.

use std::io::Write;

use cases::text::{is_hidden, plain};

/// Prints to standard output. A reader that has gone, as `head` does, is no error.
pub fn print(text: &str) {
    writeln!(std::io::stdout(), "{}", plain(text)).ok();
}

/// Prints progress or a question, to standard error.
pub fn say(text: &str) {
    writeln!(std::io::stderr(), "{}", plain(text)).ok();
}

/// Prints one line of JSON.
pub fn print_json(value: &impl serde::Serialize) {
    let json = serde_json::to_string(value).expect("reports are plain data");
    // JSON escapes only the first 32 control characters, and a terminal acts on more.
    let escaped = json.chars().map(|c| if is_hidden(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() });
    print(&escaped.collect::<String>());
}
