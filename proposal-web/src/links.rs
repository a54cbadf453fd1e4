//! The addresses of a case, as pushes and the terminal hand them out.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};

use crate::Decision;

/// The path of a case's page.
pub fn page_path(id: &str, key: &str) -> String {
    format!("/case/{}?key={}", encode(id), encode(key))
}

/// The path that takes a decision, as a POST of [`decision_body`].
pub fn decision_path(id: &str, decision: Decision) -> String {
    let name = match decision {
        Decision::Approve => "approve",
        Decision::Reject => "reject",
        Decision::Works => "works",
        Decision::Broken => "broken",
    };
    format!("/case/{}/{name}", encode(id))
}

/// The body of a decision. The page's forms and a push's buttons send the same one.
pub fn decision_body(token: &str) -> String {
    format!("token={}", encode(token))
}

fn encode(text: &str) -> PercentEncode<'_> {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    utf8_percent_encode(text, RESERVED)
}
