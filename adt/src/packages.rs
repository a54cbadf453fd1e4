//! The package tree.
//!
//! Quick search cannot stand in for it: asked for packages, it ignores its package filter.

use std::collections::BTreeSet;

use futures_util::future::try_join_all;

use crate::uri::ROOT;
use crate::wire::Request;
use crate::xml::{self, Element};
use crate::{Client, Error};

const MOST_PACKAGES: usize = 2000;
const SIDE_BY_SIDE: usize = 4;
const TOP_NODE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">
  <asx:values><DATA><TV_NODEKEY>000000</TV_NODEKEY></DATA></asx:values>
</asx:abap>"#;

impl Client {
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

    async fn subpackages(&self, package: &str) -> Result<Vec<String>, Error> {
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
        // `DEVC/KI` is a package interface, and a node without a name is a folder.
        let packages = nodes.filter(|node| node.child_text("OBJECT_TYPE") == Some("DEVC/K"));
        Ok(packages.filter_map(|node| node.child_text("OBJECT_NAME")).map(str::to_uppercase).collect())
    }
}
