//! The HTML summary of a dump, as the feed carries it. It has no variables.

use serde_json::json;

use super::{Dump, Frame};
use crate::repository::Repository;
use crate::{CLIENT, templates};

pub fn html(dump: &Dump, repository: &Repository) -> String {
    let stop = dump.stop();
    let time = dump.at.strftime("%d.%m.%Y %H:%M:%S (System)").to_string();
    let (short_text, instance) = (dump.short_text(), dump.instance());
    let mut header = vec![
        ("Short Text", short_text.as_str()),
        ("Runtime Error", &dump.failure.error),
        ("Exception", dump.exception()),
        ("Program", &stop.program),
        ("Date/Time", &time),
        ("User", &dump.user),
        ("Client", CLIENT),
        ("Host", &instance),
    ];
    header.retain(|(_, value)| !value.is_empty());
    let prose = [
        ("WHATHAPPENED", "What happened?", dump.what_happened()),
        ("ERROR", "Error analysis", dump.analysis()),
        ("TERMINATION", "Information on where terminated", dump.termination()),
    ]
    .map(|(id, title, text)| json!({ "id": id, "title": title, "lines": Vec::from_iter(text.lines()) }));
    let source = stop.extract(repository).into_iter().map(|(number, code)| {
        let marker = (number == stop.line).then(|| ">".repeat(number.to_string().len()));
        json!({ "number": number, "code": code, "marker": marker })
    });
    let stack = dump.numbered_frames().map(|(number, frame)| {
        json!({
            "number": number,
            "link": link(dump, frame, repository),
            "event": frame.event(),
            "program": frame.program,
            "include": frame.include,
            "line": frame.line,
        })
    });
    let data = json!({
        "system": dump.system,
        "id": dump.encoded_id(),
        "header": header,
        "prose": prose,
        "termination": link(dump, stop, repository),
        "source": Vec::from_iter(source),
        "stack": Vec::from_iter(stack),
    });
    templates::render("dump-summary.html", &data)
}

pub fn link(dump: &Dump, frame: &Frame, repository: &Repository) -> Option<String> {
    frame.position(repository).map(|(uri, line)| format!("adt://{}{uri}#start={line}", dump.system))
}
