//! Executes the active code: a classrun, or the unit tests of classes, reports and function groups.

use std::collections::BTreeSet;

use axum::http::StatusCode;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::call::{Call, attribute, elements, referenced_objects};
use super::checks::message;
use super::quirks::{Quirk, comparison};
use super::reply::{PLAIN, Refusal, Reply, body, page, rendered};
use crate::dump::{Dump, Entry, Frame};
use crate::repository::{CLASS, FUNCTION_GROUP, ObjectId, REPORT, source_uri};
use crate::system::JobEnd;
use crate::worker::{Alert, CheckMessage, Job, TestClass};

const RUN_RESULT: &str = "application/vnd.sap.adt.abapunit.testruns.result.v2+xml";

pub async fn classrun(call: &Call<'_>, class: &str) -> Reply {
    let dump = match call.system.run(call.user, Job::Classrun { class: class.to_owned() }).await? {
        JobEnd::Finished(result) => return Ok(body(PLAIN, result.output)),
        JobEnd::Dumped(dump) => dump,
    };
    if let Some(context) = call.context {
        call.system.sessions().end_context(context);
    }
    let messages = [
        format!("{} (Message {:.61})", dump.short_text(), dump.id()),
        Timestamp::now().strftime("Server time: %Y-%m-%d %H:%M:%S").to_string(),
    ];
    Ok(page(StatusCode::INTERNAL_SERVER_ERROR, "Application Server Error", &messages))
}

pub async fn unit_tests(call: &Call<'_>) -> Reply {
    let (ids, risks, durations) = {
        let document = call.document("runConfiguration")?;
        let allowed = |element, levels: [&'static str; 3]| {
            let setting = elements(document.root(), element).next();
            Vec::from_iter(
                levels.into_iter().filter(|level| setting.is_none_or(|node| attribute(node, level) == Some("true"))),
            )
        };
        let risks = allowed("testRiskLevels", ["harmless", "dangerous", "critical"]);
        (referenced_objects(&document), risks, allowed("testDurations", ["short", "medium", "long"]))
    };
    let mut programs = Vec::new();
    let wholes = BTreeSet::from_iter(ids.iter().flat_map(|id| call.system.repository().wholes(id)));
    for id in wholes.iter().filter(|id| [&CLASS, &REPORT, &FUNCTION_GROUP].contains(&id.kind)) {
        let job = Job::Unit {
            name: id.name.clone(),
            r#type: id.entry().kind,
            risks: risks.clone(),
            durations: durations.clone(),
        };
        let (classes, alerts) = match call.system.run(call.user, job).await? {
            JobEnd::Finished(result) => {
                let syntax = result.findings.first().map(|finding| syntax_alert(id, finding));
                let classes = result.classes.into_iter().map(|class| test_class(call, id, class));
                (classes.collect::<Result<Vec<_>, _>>()?, Vec::from_iter(syntax))
            }
            // The run had to be ended from outside, so nobody knows which test class it was in.
            JobEnd::Dumped(dump) => (Vec::new(), vec![abortion(&dump)]),
        };
        if !classes.is_empty() || !alerts.is_empty() {
            programs.push(json!({ "uri": id.uri(), "type": id.kind.adt_type, "name": id.name, "classes": classes, "alerts": alerts }));
        }
    }
    rendered(RUN_RESULT, "unit-result.xml", &programs)
}

fn test_class(call: &Call, id: &ObjectId, class: TestClass) -> Result<Value, Refusal> {
    let within = |test: String| format!("{test} in Main Program '{}'", id.program());
    let place = within(format!("Test Class '{}'", class.name));
    let mut alerts = Vec::from_iter(class.alerts.iter().map(|found| alert(call, found, &place)));
    if let Some(failure) = class.dump {
        alerts.push(abortion(&call.system.dumps().record(call.user, Entry::UnitTest, failure)?));
    }
    let methods = class.methods.iter().map(|method| {
        let place = within(format!("Test '{}->{}'", class.name, method.name));
        json!({
            "name": method.name,
            "key": format!("{:<30}{}", class.name, method.name).replace(' ', "%20"),
            "seconds": method.seconds,
            "alerts": Vec::from_iter(method.alerts.iter().map(|found| alert(call, found, &place))),
        })
    });
    Ok(json!({
        "name": class.name,
        "risk": class.risk,
        "duration": class.duration,
        "alerts": alerts,
        "methods": Vec::from_iter(methods),
    }))
}

fn syntax_alert(id: &ObjectId, finding: &CheckMessage) -> Value {
    json!({
        "kind": "warning",
        "severity": "critical",
        "syntax": true,
        "title": format!("{} has syntax errors and cannot be analyzed for existence of unit tests", id.name),
        "details": [{ "text": finding.message }],
        "stack": [{ "uri": message(finding)["uri"], "description": format!("{}:{}", id.name, finding.line) }],
    })
}

/// The first detail says what kind of fault it is, and the others hang below it.
fn alert(call: &Call, alert: &Alert, place: &str) -> Value {
    let details = comparison(&alert.details, call.has(Quirk::DecimalComma));
    let first = details.split_first().map(|(text, below)| json!({ "text": text, "below": below }));
    json!({
        "kind": alert.kind,
        "severity": alert.severity,
        "title": alert.title,
        "details": Vec::from_iter(first.into_iter().chain([json!({ "text": place })])),
        "stack": stack(&alert.stack),
    })
}

fn abortion(dump: &Dump) -> Value {
    let details = [
        dump.short_text(),
        format!("Runtime Error: {}", dump.failure.error),
        format!("User: {}", dump.user),
        format!("Application Server: {}", dump.instance()),
        dump.at.strftime("Date: %Y%m%d").to_string(),
        dump.at.strftime("Time: %H%M%S").to_string(),
    ];
    json!({
        "kind": "runtimeAbortion",
        "severity": "fatal",
        "title": "Failed due to a runtime abortion",
        "details": details.map(|text| json!({ "text": text })),
        "stack": stack(&dump.failure.frames),
    })
}

fn stack(frames: &[Frame]) -> Vec<Value> {
    let entry = |frame: &Frame| {
        let (id, uri, line) = (ObjectId::of_file(&frame.file)?, source_uri(&frame.file)?, frame.offset + frame.line);
        let include = uri.split_once("/includes/").filter(|_| id.kind == &CLASS);
        Some(json!({
            "uri": format!("{}#start={line},0;end={line},0", frame.source_uri()?),
            "type": include.map_or(id.kind.adt_type.to_owned(), |(_, name)| format!("CLAS/OCN/{name}")),
            "name": id.name,
            "description": format!("Include: <{}> Line: <{}> ({})", frame.include, frame.line, frame.event()),
        }))
    };
    frames.iter().filter_map(entry).collect()
}
