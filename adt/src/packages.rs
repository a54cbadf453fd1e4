//! Packages, and their tree.
//!
//! Quick search cannot stand in for the tree: asked for packages, it ignores its package filter.

use std::collections::BTreeSet;

use abap::{Object, ObjectKind, ObjectName};
use futures_util::future::try_join_all;

use crate::repository::is_cloud;
use crate::uri::{ROOT, name_segment};
use crate::wire::Request;
use crate::xml::{self, Element};
use crate::{Client, Error};

const MOST_PACKAGES: usize = 2000;
const SIDE_BY_SIDE: usize = 4;
const TOP_NODE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">
  <asx:values><DATA><TV_NODEKEY>000000</TV_NODEKEY></DATA></asx:values>
</asx:abap>"#;

pub(crate) struct Package {
    pub is_local: bool,
    /// Whether its objects are in ABAP Cloud.
    pub is_cloud: bool,
    pub parent: Option<String>,
}

impl Client {
    /// Whether changes in this package need no transport request. An unknown package is [`Error::NotFound`].
    pub async fn package_is_local(&self, package: &str) -> Result<bool, Error> {
        Ok(self.package(package).await?.is_local)
    }

    /// The package that this one is directly below, in upper case.
    pub async fn parent_package(&self, package: &str) -> Result<Option<String>, Error> {
        Ok(self.package(package).await?.parent)
    }

    pub(crate) async fn package(&self, name: &str) -> Result<Package, Error> {
        // A URL resolves a segment of dots, so the request would go to another resource.
        if name.trim_matches('.').is_empty() {
            return Err(Error::NotFound(format!("a package named {name:?}")));
        }
        let body = self.read(Request::get(format!("{ROOT}/packages/{}", name_segment(name)))).await?;
        let document = xml::parse(&body, &["package"])?;
        let value = |element, attribute| document.root_element().all(element).find_map(|found| found.attr(attribute));
        // A cloud system has no `$` packages. Its local ones are in a software component of their own.
        let component = value("softwareComponent", "name");
        let is_cloud_local = component == Some("ZLOCAL") && value("attributes", "recordChanges") != Some("true");
        Ok(Package {
            is_local: component == Some("LOCAL") || is_cloud_local || name.starts_with('$'),
            is_cloud: is_cloud_local || is_cloud(value("attributes", "languageVersion")),
            parent: value("superPackage", "name").filter(|name| !name.is_empty()).map(str::to_uppercase),
        })
    }

    /// The package and all below it, in upper case. To SAP, an unknown package is an empty one.
    pub async fn package_tree(&self, top: &str) -> Result<BTreeSet<String>, Error> {
        let mut unread = vec![top.to_uppercase()];
        let mut tree = BTreeSet::from_iter(unread.clone());
        while !unread.is_empty() {
            let next = unread.split_off(unread.len().saturating_sub(SIDE_BY_SIDE));
            let children = try_join_all(next.iter().map(|package| self.subpackages(package))).await?;
            unread.extend(children.into_iter().flatten().filter(|child| tree.insert(child.clone())));
            if tree.len() > MOST_PACKAGES {
                let problem = format!("{top} has more than {MOST_PACKAGES} subpackages. Name smaller trees");
                return Err(Error::Configuration(problem));
            }
        }
        Ok(tree)
    }

    /// The classes and programs that lie in the package itself.
    pub async fn package_code(&self, package: &str) -> Result<Vec<Object>, Error> {
        let object = |(kind, name): (String, String)| {
            let kinds = [("CLAS/OC", ObjectKind::Class), ("PROG/P", ObjectKind::Program)];
            Some(Object {
                kind: kinds.into_iter().find(|(own, _)| *own == kind)?.1,
                name: ObjectName::new(&name).ok()?,
            })
        };
        Ok(self.children(package).await?.into_iter().filter_map(object).collect())
    }

    async fn subpackages(&self, package: &str) -> Result<Vec<String>, Error> {
        // `DEVC/KI` is a package interface.
        Ok(self
            .children(package)
            .await?
            .into_iter()
            .filter(|(kind, _)| kind == "DEVC/K")
            .map(|(_, name)| name)
            .collect())
    }

    /// Each with its type and its name.
    async fn children(&self, package: &str) -> Result<Vec<(String, String)>, Error> {
        let request = Request::inquiry(format!("{ROOT}/repository/nodestructure"))
            .query("parent_type", "DEVC/K")
            .query("parent_name", package)
            .accept("application/vnd.sap.as+xml")
            .body("application/vnd.sap.as+xml; charset=UTF-8; dataname=null", TOP_NODE);
        let body = self.read(request).await?;
        if body.trim().is_empty() {
            return Ok(Vec::new());
        }
        let document = xml::parse(&body, &["abap"])?;
        let nodes = document.root_element().all("SEU_ADT_REPOSITORY_OBJ_NODE");
        // A node without a name is a folder.
        Ok(nodes
            .filter_map(|node| {
                Some((node.child_text("OBJECT_TYPE")?.to_owned(), node.child_text("OBJECT_NAME")?.to_uppercase()))
            })
            .collect())
    }
}
