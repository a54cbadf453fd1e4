//! The ABAP Test Cockpit: what the system's default check variant finds in an object's active source.

use abap::{Include, Object};
use serde::{Deserialize, Serialize};

use crate::error::optional;
use crate::uri::{Link, ROOT, encode, object_path};
use crate::wire::Request;
use crate::xml::{self, CORE_NAMESPACE, Element};
use crate::{Client, Error};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AtcFinding {
    /// 1 is an error, 2 a warning, 3 a hint.
    pub priority: u8,
    /// The title of the check.
    pub check: String,
    pub text: String,
    /// With `line`, set only if the finding points into the object that was checked.
    pub include: Option<Include>,
    pub line: Option<u32>,
}

impl Client {
    /// The first hundred findings, or `None` where the system has no ATC.
    pub async fn atc(&self, object: &Object) -> Result<Option<Vec<AtcFinding>>, Error> {
        // A run without a worklist of its own finds nothing.
        let opening = Request::post(format!("{ROOT}/atc/worklists")).accept("text/plain");
        let Some(worklist) = optional(self.read(opening).await)? else { return Ok(None) };
        let worklist = worklist.trim();
        if worklist.is_empty() || !worklist.chars().all(|character| character.is_ascii_alphanumeric()) {
            return Err(Error::Unexpected("ATC gave no worklist id".to_owned()));
        }
        let run = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<atc:run xmlns:atc="http://www.sap.com/adt/atc" maximumVerdicts="100">
  <objectSets {CORE_NAMESPACE}><objectSet kind="inclusive"><adtcore:objectReferences>
    <adtcore:objectReference adtcore:uri="{}"/>
  </adtcore:objectReferences></objectSet></objectSets>
</atc:run>"#,
            object_path(object)
        );
        let request = Request::post(format!("{ROOT}/atc/runs")).query("worklistId", worklist);
        self.read(request.accept("application/xml").body("application/xml", run).slow()).await?;
        let request = Request::get(format!("{ROOT}/atc/worklists/{}", encode(worklist)));
        parse(&self.read(request.accept("application/atc.worklist.v1+xml")).await?, object).map(Some)
    }
}

fn parse(body: &str, object: &Object) -> Result<Vec<AtcFinding>, Error> {
    let document = xml::parse(body, &["worklist"])?;
    let findings = document.root_element().all("finding").map(|finding| {
        let link = finding.attr("location").and_then(|uri| Link::within(uri, object));
        let (include, line) = link.map_or((None, None), |link| (link.include, link.line));
        let priority = finding.attr("priority").and_then(|priority| priority.parse().ok());
        Ok(AtcFinding {
            priority: priority.ok_or_else(|| Error::Unexpected("an ATC finding has no priority".to_owned()))?,
            check: finding.attr_or_empty("checkTitle"),
            text: finding.attr_or_empty("messageTitle"),
            include,
            line,
        })
    });
    findings.collect()
}
