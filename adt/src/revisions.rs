//! Earlier versions of an object's main source. SAP keeps few of them, and often none for local objects.

use abap::{Object, Source};
use jiff::Timestamp;
use roxmltree::Node;

use crate::error::optional;
use crate::repository::parse_object_document;
use crate::uri::{ROOT, object_path};
use crate::wire::Request;
use crate::xml::{self, Element};
use crate::{Client, Error};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Revision {
    /// Such as `00001`.
    pub id: String,
    pub author: Option<String>,
    pub updated: Option<Timestamp>,
    /// The transport request that carried it.
    pub transport: Option<String>,
    pub source_path: String,
}

impl Client {
    /// In SAP's order, which is newest first. Empty if SAP keeps no history for the object.
    pub async fn revisions(&self, object: &Object) -> Result<Vec<Revision>, Error> {
        // Where the history lives differs by release and kind of object, so the object's own link decides.
        let document = self.read(Request::get(object_path(object))).await?;
        let Some(path) = history_path(&document, object)? else { return Ok(Vec::new()) };
        let request = Request::get(path).accept("application/atom+xml;type=feed");
        let Some(body) = optional(self.read(request).await)? else { return Ok(Vec::new()) };
        let feed = xml::parse(&body, &["feed"])?;
        Ok(feed.root_element().each("entry").filter_map(|entry| Revision::parse(entry, object)).collect())
    }

    pub async fn revision_source(&self, revision: &Revision) -> Result<Source, Error> {
        self.read(Request::get(&revision.source_path).accept("text/plain")).await.map(Source::from)
    }
}

impl Revision {
    fn parse(entry: Node, object: &Object) -> Option<Self> {
        let transport = entry.each("link").find(|link| link.attr("rel").is_some_and(|rel| rel.contains("/transport")));
        Some(Self {
            id: entry.child_text("id")?.to_owned(),
            author: entry.child("author").and_then(|author| author.child_text("name")).map(str::to_owned),
            updated: entry.child_text("updated").and_then(|time| time.parse().ok()),
            transport: transport.and_then(|link| link.attr("href")?.rsplit('/').next()).map(str::to_owned),
            source_path: resolve(entry.child("content")?.attr("src")?, object)?,
        })
    }
}

fn history_path(object_document: &str, object: &Object) -> Result<Option<String>, Error> {
    let document = parse_object_document(object_document)?;
    let root = document.root_element();
    let main = root.each("include").find(|include| include.attr("includeType") == Some("main")).unwrap_or(root);
    let link = main.each("link").find(|link| link.attr("rel").is_some_and(|rel| rel.ends_with("/versions")));
    Ok(link.and_then(|link| resolve(link.attr("href")?, object)))
}

/// Turns one of SAP's links into a path. One that leads out of ADT is not followed, since the password goes along.
fn resolve(href: &str, object: &Object) -> Option<String> {
    let own_path = object_path(object);
    let path = match href.strip_prefix("./") {
        Some(sibling) => format!("{}/{sibling}", own_path.rsplit_once('/')?.0),
        None if href.starts_with('/') => href.to_owned(),
        None => format!("{own_path}/{href}"),
    };
    (path.starts_with(ROOT) && !path.contains("..") && !path.contains("//")).then_some(path)
}
