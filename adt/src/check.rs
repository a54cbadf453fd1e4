//! The syntax check of text that is not saved. It needs no lock and changes nothing.

use abap::{Include, Object, Source};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::uri::{Link, ROOT, source_path};
use crate::wire::Request;
use crate::xml::{self, CORE_NAMESPACE, Element};
use crate::{Client, Error};

/// A message of the syntax check or of an activation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckMessage {
    /// Otherwise it is a warning or a hint.
    pub is_error: bool,
    pub text: String,
    /// With `line`, set only if the message points into the object that was checked.
    pub include: Option<Include>,
    pub line: Option<u32>,
}

impl Client {
    /// Checks the object as it would be with these texts in place of its active ones.
    pub async fn check_syntax(
        &self,
        object: &Object,
        texts: &[(Include, &Source)],
    ) -> Result<Vec<CheckMessage>, Error> {
        let request = Request::inquiry(format!("{ROOT}/checkruns"))
            .query("reporters", "abapCheckRun")
            .accept("application/vnd.sap.adt.checkmessages+xml")
            .body("application/*", check_list(&self.path_in_context(object).await?, object, texts));
        let body = self.read(request).await?;
        let document = xml::parse(&body, &["checkRunReports"])?;
        let root = document.root_element();

        if root.child("checkReport").is_none() {
            return Err(Error::Unexpected(format!("the syntax check of {object} gave no report")));
        }
        // An object that was not checked has no messages either, which must not read as clean.
        if let Some(report) = root.each("checkReport").find(|report| report.attr("status") != Some("processed")) {
            return Err(Error::Refused {
                status: 200,
                kind: report.attr("status").map(str::to_owned),
                message: format!("{object} was not checked: {}", report.attr("statusText").unwrap_or("no reason")),
            });
        }
        let messages = root.all("checkMessage");
        Ok(messages
            .map(|m| CheckMessage::new(object, m.attr("type"), m.attr_or_empty("shortText"), m.attr("uri")))
            .collect())
    }
}

impl CheckMessage {
    pub(crate) fn new(object: &Object, message_type: Option<&str>, text: String, uri: Option<&str>) -> Self {
        let link = uri.and_then(|uri| Link::within(uri, object));
        let (include, line) = link.map_or((None, None), |link| (link.include, link.line));
        Self { is_error: matches!(message_type, Some("E" | "A" | "X")), text, include, line }
    }
}

fn check_list(path: &str, object: &Object, texts: &[(Include, &Source)]) -> String {
    let artifact = |&(include, source): &(Include, &Source)| {
        format!(
            r#"
      <chkrun:artifact chkrun:contentType="text/plain; charset=utf-8" chkrun:uri="{}">
        <chkrun:content>{}</chkrun:content>
      </chkrun:artifact>"#,
            source_path(object, include),
            BASE64_STANDARD.encode(source.as_str()),
        )
    };
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<chkrun:checkObjectList xmlns:chkrun="http://www.sap.com/adt/checkrun" {CORE_NAMESPACE}>
  <chkrun:checkObject adtcore:uri="{path}" chkrun:version="active">
    <chkrun:artifacts>{}
    </chkrun:artifacts>
  </chkrun:checkObject>
</chkrun:checkObjectList>"#,
        texts.iter().map(artifact).collect::<String>(),
    )
}
