//! One request that has passed the gate, with the means to read its parts.

use std::collections::HashMap;

use axum::http::{HeaderMap, Method, StatusCode, Uri};
use roxmltree::{Document, Node};

use super::quirks::Quirk;
use super::reply::Refusal;
use crate::repository::{Object, ObjectId};
use crate::system::System;

pub struct Call<'a> {
    pub system: &'a System,
    pub user: &'static str,
    /// The id of the logon session.
    pub logon: &'a str,
    /// The stateful context that the request runs in.
    pub context: Option<&'a str>,
    pub method: &'a Method,
    pub uri: &'a Uri,
    pub query: &'a HashMap<String, String>,
    pub headers: &'a HeaderMap,
    pub body: &'a str,
}

impl Call<'_> {
    pub fn has(&self, quirk: Quirk) -> bool {
        self.system.options.quirks.contains(&quirk)
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.get(name).map(String::as_str)
    }

    pub fn required(&self, name: &str) -> Result<&str, Refusal> {
        let message = || format!("Parameter {name} could not be found");
        self.parameter(name)
            .ok_or_else(|| Refusal::new(StatusCode::BAD_REQUEST, "ExceptionParameterNotFound", message()))
    }

    /// Whether `Accept` lists this very type, whatever its parameters.
    pub fn asks_for(&self, media_type: &str) -> bool {
        let bare = |text: &str| text.split(';').next().unwrap_or_default().trim().to_lowercase();
        let accept = header(self.headers, "accept").unwrap_or("*/*");
        accept.split(',').any(|entry| bare(entry) == bare(media_type))
    }

    /// Refuses unless `Accept` allows everything or lists one of these. The first is the one that will be sent.
    pub fn accepting(&self, media_types: &[&str]) -> Result<(), Refusal> {
        if self.asks_for("*/*") || media_types.iter().any(|media_type| self.asks_for(media_type)) {
            return Ok(());
        }
        let message = format!("The message content is not acceptable. Accepted content types: {}", media_types[0]);
        Err(Refusal::new(StatusCode::NOT_ACCEPTABLE, "ExceptionResourceNotAcceptable", message))
    }

    /// The body, which must be XML with this root element.
    pub fn document(&self, root: &str) -> Result<Document<'_>, Refusal> {
        let document = Document::parse(self.body.trim_start()).ok();
        document.filter(|document| document.root_element().tag_name().name() == root).ok_or_else(Refusal::invalid_data)
    }

    pub fn object(&self, id: &ObjectId) -> Result<Object, Refusal> {
        let object = self.system.repository().get(id).cloned();
        object.ok_or_else(|| Refusal::not_found(&format!("{} {}", id.kind.label, id.name)))
    }
}

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// The elements of this local name in and below `node`.
pub fn elements<'a, 'i>(node: Node<'a, 'i>, name: &'a str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.descendants().filter(move |node| node.tag_name().name() == name)
}

pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

/// The objects that a body's `objectReference` elements name, each once.
pub fn referenced_objects(document: &Document) -> Vec<ObjectId> {
    let uris = elements(document.root(), "objectReference").filter_map(|node| attribute(node, "uri"));
    let objects: std::collections::BTreeSet<_> = uris.filter_map(|uri| Some(ObjectId::of_uri(uri)?.0)).collect();
    objects.into_iter().collect()
}
