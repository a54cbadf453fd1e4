//! Finding objects, and what the repository knows about them.

use std::collections::BTreeMap;

use abap::{Include, Object, ObjectKind};
use jiff::Timestamp;
use roxmltree::{Document, Node};
use serde::{Deserialize, Serialize};

use crate::error::optional;
use crate::uri::{Link, ROOT, encode, object_path};
use crate::wire::Request;
use crate::xml::{self, Element};
use crate::{Client, Error};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metadata {
    pub package: String,
    /// The latest change to the object or to any of its includes.
    pub changed_at: Option<Timestamp>,
    pub changed_by: Option<String>,
    pub description: Option<String>,
    /// Whether its language version is ABAP Cloud, for developers or for key users.
    #[serde(default)]
    pub is_cloud: bool,
    /// The includes that exist, each with its last change. That may be the change of a draft.
    pub texts: BTreeMap<Include, Option<Timestamp>>,
    pub has_draft: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchHit {
    pub name: String,
    /// Such as `CLAS/OC` or `FUGR/FF`.
    pub adt_type: String,
    pub package: Option<String>,
    /// Set if the hit is an object with source, or a part of one.
    pub object: Option<Object>,
}

const USAGE_REQUEST: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<usagereferences:usageReferenceRequest xmlns:usagereferences="http://www.sap.com/adt/ris/usageReferences">
  <usagereferences:affectedObjects/>
</usagereferences:usageReferenceRequest>"#;

impl Client {
    /// `None` if there is no such object.
    pub async fn metadata(&self, object: &Object) -> Result<Option<Metadata>, Error> {
        let Some(body) = optional(self.read(Request::get(object_path(object))).await)? else { return Ok(None) };
        let document = parse_object_document(&body)?;
        let root = document.root_element();
        let package = package_of(root).ok_or_else(|| Error::Unexpected(format!("{object} names no package")))?;
        let changed_at = |part: &Node| part.attr("changedAt").and_then(|time| time.parse::<Timestamp>().ok());
        let latest = root.each("include").chain([root]).max_by_key(changed_at).unwrap_or(root);
        let part = |include: Include| match object.kind {
            ObjectKind::Class => root.each("include").find(|it| it.attr("includeType") == Some(&include.to_string())),
            _ => Some(root),
        };
        Ok(Some(Metadata {
            texts: object.includes().iter().filter_map(|&it| Some((it, changed_at(&part(it)?)))).collect(),
            has_draft: root.each("include").chain([root]).any(|part| part.attr("version") != Some("active")),
            package,
            changed_at: changed_at(&latest),
            changed_by: latest.attr("changedBy").map(str::to_owned),
            description: root.attr("description").map(str::to_owned),
            is_cloud: is_cloud(
                root.attr("abapLanguageVersion").or_else(|| root.all("language").next()?.child_text("version")),
            ),
        }))
    }

    /// Objects of any type whose name matches. `*` stands for any text, and SAP may add near matches.
    pub async fn search(&self, pattern: &str, max: usize) -> Result<Vec<SearchHit>, Error> {
        let request = Request::get(format!("{ROOT}/repository/informationsystem/search"))
            .query("operation", "quickSearch")
            .query("query", pattern)
            .query("maxResults", max);
        let body = self.read(request).await?;
        let document = xml::parse(&body, &["objectReferences"])?;
        let references = document.root_element().each("objectReference");
        Ok(references.filter_map(|found| SearchHit::parse(found, found.attr("uri"))).take(max).collect())
    }

    /// The objects that use this one, each once.
    pub async fn where_used(&self, object: &Object) -> Result<Vec<SearchHit>, Error> {
        let request = Request::inquiry(format!("{ROOT}/repository/informationsystem/usageReferences"))
            .query("uri", object_path(object))
            .accept("application/vnd.sap.adt.repository.usagereferences.result.v1+xml")
            .body("application/vnd.sap.adt.repository.usagereferences.request.v1+xml", USAGE_REQUEST);
        let body = self.read(request).await?;
        let document = xml::parse(&body, &["usageReferenceResult"])?;
        // The reply is a tree: packages, the objects in them, and their methods and includes.
        let nodes = document.root_element().all("referencedObject");
        let mut hits: Vec<SearchHit> = Vec::new();
        for mut hit in nodes.filter_map(|node| SearchHit::parse(node.child("adtObject")?, node.attr("uri"))) {
            let is_listed = hit.object.is_some() && hits.iter().any(|earlier| earlier.object == hit.object);
            if hit.adt_type != "DEVC/K" && !is_listed {
                hit.name = hit.object.as_ref().map_or(hit.name, Object::to_string);
                hits.push(hit);
            }
        }
        Ok(hits)
    }

    /// The object's path. An include is checked and activated as part of a program, so its path names the first one.
    pub(crate) async fn path_in_context(&self, object: &Object) -> Result<String, Error> {
        let path = object_path(object);
        if object.kind != ObjectKind::ProgramInclude {
            return Ok(path);
        }
        let Some(body) = optional(self.read(Request::get(format!("{path}/mainprograms"))).await)? else {
            return Ok(path);
        };
        let document = xml::parse(&body, &["objectReferences"])?;
        let program = document.root_element().each("objectReference").find_map(|program| program.attr("uri"));
        Ok(program.map_or(path.clone(), |program| format!("{path}?context={}", encode(program))))
    }
}

impl SearchHit {
    fn parse(found: Node, uri: Option<&str>) -> Option<Self> {
        // Old systems append the type in words, as in `ZREPORT (Program)`.
        let name = found.attr("name")?.split(" (").next()?;
        Some(Self {
            name: name.to_owned(),
            adt_type: found.attr_or_empty("type"),
            package: found.attr("packageName").map(str::to_owned).or_else(|| package_of(found)),
            object: uri.and_then(Link::parse).map(|link| link.object),
        })
    }
}

pub(crate) fn parse_object_document(body: &str) -> Result<Document<'_>, Error> {
    let procedural = ["abapProgram", "abapInclude", "abapFunctionModule", "abapFunctionGroupInclude"];
    xml::parse(body, &[&["abapClass", "abapInterface", "ddlSource"][..], &procedural].concat())
}

/// A document gives the language version by its name or by its key.
pub(crate) fn is_cloud(language_version: Option<&str>) -> bool {
    matches!(language_version, Some("cloudDevelopment" | "5" | "keyUser" | "2"))
}

fn package_of(object: Node) -> Option<String> {
    let own = object.child("packageRef").and_then(|package| package.attr("name"));
    // The parts of a function group name it as their container.
    own.or_else(|| object.child("containerRef")?.attr("packageName")).map(str::to_owned)
}
