//! Puts foreign text into a prompt so that it stays text and stays small.

/// A code block that nothing inside it can close.
pub(crate) fn fenced(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}\n{}\n{fence}\n", text.trim_end_matches('\n'))
}

/// A JSON string, so that a line break or a quote in a value cannot pass for the next variable.
pub(crate) fn quoted(text: &str, most_bytes: usize) -> String {
    serde_json::Value::from(clipped(text, most_bytes)).to_string()
}

/// The bytes that a text takes in a request, which is JSON. All limits here count these.
pub(crate) fn size(text: &str) -> usize {
    text.chars().map(size_of_character).sum()
}

pub(crate) fn clipped(text: &str, most_bytes: usize) -> String {
    let mut bytes = 0;
    let end = text.char_indices().find(|(_, c)| {
        bytes += size_of_character(*c);
        bytes > most_bytes
    });
    end.map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The first lines that fit, and a count of the others.
pub(crate) fn first_lines<T: AsRef<str>>(lines: impl IntoIterator<Item = T>, most_bytes: usize) -> String {
    let (mut text, mut bytes, mut left_out) = (String::new(), 0, 0);
    for line in lines {
        bytes += size(line.as_ref()) + size("\n");
        if bytes <= most_bytes {
            text.extend([line.as_ref(), "\n"]);
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 { format!("{text}({left_out} more left out)\n") } else { text }
}

fn size_of_character(c: char) -> usize {
    match c {
        '"' | '\\' | '\n' | '\r' | '\t' => 2,
        '\0'..' ' => 6,
        _ => c.len_utf8(),
    }
}
