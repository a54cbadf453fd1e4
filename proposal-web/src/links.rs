//! The addresses of a case and of the inbox, as pushes, the terminal and the pages hand them out.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};

use crate::{Decision, Filter};

/// The path of a case's page.
pub fn page_path(id: &str, key: &str) -> String {
    format!("/case/{}?key={}", encode(id), encode(key))
}

/// The path that takes a decision, as a POST of [`decision_body`].
pub fn decision_path(id: &str, decision: Decision) -> String {
    action_path(id, decision.as_str())
}

/// The body that a push's button sends.
pub fn decision_body(token: &str) -> String {
    format!("token={}", encode(token))
}

pub fn inbox_path(key: &str) -> String {
    format!("/inbox?key={}", encode(key))
}

/// The inbox with a filter, on a page that counts from 0.
pub(crate) fn list_path(key: &str, filter: &Filter, page: u16) -> String {
    let page = if page == 0 { String::new() } else { format!("page={page}") };
    let parts = [inbox_path(key), filter.query(), page];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("&")
}

pub(crate) fn action_path(id: &str, action: &str) -> String {
    format!("/case/{}/{action}", encode(id))
}

pub(crate) fn patch_path(id: &str, key: &str) -> String {
    format!("/case/{}/fix.patch?key={}", encode(id), encode(key))
}

pub(crate) fn version_path(id: &str, key: &str, hash: &str) -> String {
    format!("/case/{}/version/{}?key={}", encode(id), encode(hash), encode(key))
}

pub(crate) fn encode(text: &str) -> PercentEncode<'_> {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    utf8_percent_encode(text, RESERVED)
}
