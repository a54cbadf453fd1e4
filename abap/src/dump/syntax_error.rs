//! What the dump SYNTAX_ERROR says about the program that would not compile.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::ObjectName;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SyntaxError {
    pub include: String,
    /// Counts inside the include.
    pub line: u32,
    /// The compiler's words.
    pub message: String,
}

impl SyntaxError {
    /// SAP's sentence differs by release and language, but has the include, the line and the message in this order.
    pub(super) fn read(chapter: &str) -> Option<Self> {
        chapter.split("\n\n").find_map(Self::in_paragraph)
    }

    fn in_paragraph(paragraph: &str) -> Option<Self> {
        let text = paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
        let sentence = pattern!(
            r#"(?ix) include \s* "(?<include>[^"]+)" [\s,]* (?:auf [\s,]*)? in \s (?:line | zeile) \s* (?<line>[0-9]+)
               [^:]{0,160} : \s* (?<message>.{1,400})"#
        );
        let found = sentence.captures(&text)?;
        let after = pattern!(r#"(?i) (?:The include (?:has been|was)|Author and last|Das Include wurde)"#);
        // Newer releases print the message as rows in quotes, and pad it with empty ones.
        let message = after.split(&found["message"]).next()?.replace(r#"" ""#, "");
        // The gate for values lets the message pass, so it must not run on into what someone pasted after it.
        let message = message.split_inclusive(". ").next()?;
        let (include, line) = (found["include"].trim().to_uppercase(), found["line"].parse().ok()?);
        Some(Self { include, line, message: message.trim().to_owned() })
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { include, line, message } = self;
        let class = ObjectName::of_class_include(include).map(|(class, _)| format!(" of class {class}"));
        write!(f, "The include {include}{} does not compile. Line {line}: {message}", class.unwrap_or_default())
    }
}
