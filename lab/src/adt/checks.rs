//! The syntax check of saved or unsaved text, which changes nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use roxmltree::Node;
use serde_json::{Value, json};

use super::call::{Call, attribute, elements};
use super::cloud;
use super::editing::file_at;
use super::reply::{Refusal, Reply, rendered};
use crate::Error;
use crate::repository::{BASIS, Files, INCLUDE, ObjectId, holds_kernel_call, source_uri};
use crate::worker::CheckMessage;

const CHECK_MESSAGES: &str = "application/vnd.sap.adt.checkmessages+xml";

struct CheckObject {
    uri: String,
    with_drafts: bool,
    unsaved: Files,
}

pub async fn syntax(call: &Call<'_>) -> Reply {
    call.accepting(&[CHECK_MESSAGES, "application/*"])?;
    let wanted: Option<Vec<_>> = elements(call.document("checkObjectList")?.root(), "checkObject").map(parse).collect();
    let mut reports = Vec::new();
    for CheckObject { uri, with_drafts, unsaved } in wanted.ok_or_else(Refusal::invalid_data)? {
        let found = ObjectId::of_uri(&uri).and_then(|(id, _)| Some((call.object(&id).ok()?, id)));
        let Some((object, id)) = found else {
            reports.push(json!({ "uri": uri, "status": "notProcessed", "text": "The object does not exist" }));
            continue;
        };
        if id.kind == &INCLUDE && !uri.contains("context=") {
            reports.push(json!({ "uri": uri, "status": "notProcessed", "text": "The main program is not specified" }));
            continue;
        }
        let findings = match unsaved.iter().find(|(_, text)| holds_kernel_call(text)) {
            Some((file, text)) => {
                let line = text.lines().position(holds_kernel_call).unwrap_or_default() + 1;
                vec![CheckMessage {
                    file: file.clone(),
                    line,
                    column: 0,
                    message: Error::Kernel(id.name.clone()).to_string(),
                }]
            }
            None => {
                let mut files = call.system.repository().active_files();
                let drafts = object.drafts().filter(|_| with_drafts);
                files.extend(drafts.map(|(file, draft)| (file.clone(), draft.text.clone())));
                files.extend(unsaved.into_iter().filter(|_| object.package != BASIS));
                cloud::check(call, files, std::slice::from_ref(&id)).await?
            }
        };
        let (text, messages) =
            (format!("Object {} has been checked", id.name), Vec::from_iter(findings.iter().map(message)));
        reports.push(json!({ "uri": uri, "status": "processed", "text": text, "messages": messages }));
    }
    rendered(CHECK_MESSAGES, "check-reports.xml", &reports)
}

fn parse(node: Node) -> Option<CheckObject> {
    let uri = attribute(node, "uri")?;
    let mut unsaved = Files::new();
    for artifact in elements(node, "artifact") {
        let encoded: String =
            elements(artifact, "content").next()?.text().unwrap_or_default().split_whitespace().collect();
        let text = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
        let (id, below) = ObjectId::of_uri(attribute(artifact, "uri")?)?;
        if ObjectId::of_uri(uri).is_some_and(|(checked, _)| checked == id) {
            unsaved.insert(
                file_at(&id, if below.is_empty() { "source/main" } else { &below })?,
                text.replace("\r\n", "\n"),
            );
        }
    }
    Some(CheckObject { uri: uri.to_owned(), with_drafts: attribute(node, "version") != Some("active"), unsaved })
}

pub fn message(finding: &CheckMessage) -> Value {
    let object = ObjectId::of_file(&finding.file).map(|id| format!("{} {}", id.kind.label, id.name));
    let uri = format!("{}#start={},{}", source_uri(&finding.file).unwrap_or_default(), finding.line, finding.column);
    json!({ "object": object, "uri": uri, "text": finding.message })
}
