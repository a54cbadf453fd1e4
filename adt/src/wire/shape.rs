//! The shape of an exchange: enough to see how a system differs, and nothing that it holds.

use std::collections::BTreeSet;

use roxmltree::{Document, Node};
use serde::Serialize;

use super::{Reply, Request};

/// The parts of a path that are SAP's own. Any other may name an object, a user or a host.
const PATH_WORDS: &str = "sap bc adt compatibility graph runtime dumps dump formatted summary repository \
    informationsystem search usageReferences nodestructure packages oo classes classrun interfaces programs includes \
    functions groups fmodules ddic ddl sources tables structures dataelements source main testclasses definitions \
    implementations macros versions mainprograms checkruns cts transportchecks transportrequests activation \
    inactiveobjects abapunit testruns atc worklists runs textelements symbols public icf logoff soap rfc";

/// Names only: no text, no attribute's value and no header's value but the media type.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ReplyShape {
    /// Such as `GET /sap/bc/adt/oo/classes/*/source/main?version`.
    pub request: String,
    pub status: u16,
    pub media_type: String,
    pub headers: BTreeSet<String>,
    /// `empty`, `text`, `web page`, or the path of each element and attribute.
    pub body: BTreeSet<String>,
}

impl ReplyShape {
    pub(super) fn of(request: &Request, reply: &Reply) -> Self {
        let query: String = request
            .parameters()
            .zip(['?'].into_iter().chain(std::iter::repeat('&')))
            .map(|(name, mark)| format!("{mark}{name}"))
            .collect();
        let body = match Document::parse(reply.body.trim_start()) {
            _ if reply.body.trim().is_empty() => BTreeSet::from(["empty".into()]),
            _ if reply.is_web_page() => BTreeSet::from(["web page".into()]),
            Ok(document) if request.accept != "text/plain" => document.descendants().flat_map(paths).collect(),
            _ => BTreeSet::from(["text".into()]),
        };
        Self {
            request: format!("{} {}{query}", request.method, path_without_names(request)),
            status: reply.status.as_u16(),
            media_type: reply.header("content-type").split(';').next().unwrap_or_default().to_owned(),
            headers: reply.headers.keys().map(ToString::to_string).collect(),
            body,
        }
    }
}

/// Such as `/sap/bc/adt/oo/classes/*/source/main`.
pub(super) fn path_without_names(request: &Request) -> String {
    let known = |part| if PATH_WORDS.split(' ').any(|word| word == part) { part } else { "*" };
    request.path.split('/').skip(1).flat_map(|part| ["/", known(part)]).collect()
}

fn paths(node: Node) -> Vec<String> {
    if !node.is_element() {
        return Vec::new();
    }
    let mut names: Vec<&str> = node.ancestors().filter(Node::is_element).map(|each| each.tag_name().name()).collect();
    names.reverse();
    let path = names.join("/");
    node.attributes().map(|attribute| format!("{path}@{}", attribute.name())).chain([path.clone()]).collect()
}
