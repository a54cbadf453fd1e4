//! The dump feed, and one dump in its three forms.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::call::Call;
use super::iso;
use super::reply::{ATOM, HTML, PLAIN, Refusal, Reply, body, rendered};
use crate::dump::query::Query;
use crate::dump::{Dump, formatted, summary};

const DETAIL: &str = "application/vnd.sap.adt.runtime.dump.v1+xml";
const MAX_ENTRIES: usize = 1000;

/// Like SAP, ignores parameters that it does not know and times that it cannot read.
pub fn feed(call: &Call) -> Reply {
    call.accepting(&[ATOM])?;
    let query =
        call.parameter("$query").map(|text| Query::parse(text).ok_or_else(Refusal::invalid_data)).transpose()?;
    let time = |name| call.parameter(name).filter(|text| text.len() == 14 && text.bytes().all(|b| b.is_ascii_digit()));
    let top = call.parameter("$top").and_then(|top| top.parse().ok()).filter(|top| *top > 0);
    let top = top.unwrap_or(MAX_ENTRIES).min(MAX_ENTRIES);
    let only_check = call.parameter("$queryCheck") == Some("true");

    let now = Timestamp::now();
    let (dumps, repository) = (call.system.dumps(), call.system.repository());
    let mut matching = dumps.newest_first().filter(|dump| {
        !only_check
            && now.duration_since(dump.at).unsigned_abs() >= call.system.options.feed_lag
            && time("from").is_none_or(|from| *dump.stamp() >= *from)
            && time("to").is_none_or(|to| *dump.stamp() <= *to)
            && query.as_ref().is_none_or(|query| query.matches(dump, &repository))
    });
    let page: Vec<_> = matching.by_ref().take(top).collect();
    // The next page begins at the last entry's own second, so pages overlap.
    let next = page.last().filter(|_| matching.next().is_some()).map(|last| {
        let kept =
            call.uri.query().unwrap_or_default().split('&').filter(|pair| !pair.is_empty() && !pair.starts_with("to="));
        format!("{}?{}to={}", call.uri.path(), kept.map(|pair| format!("{pair}&")).collect::<String>(), last.stamp())
    });
    let entries = page.iter().map(|dump| json!({ "dump": facts(dump), "summary": summary::html(dump, &repository) }));
    let data = json!({
        "system": call.system.options.name,
        "own": call.uri.to_string(),
        "next": next,
        "updated": iso(now),
        "entries": Vec::from_iter(entries),
    });
    rendered(ATOM, "dump-feed.xml", &data)
}

pub fn one(call: &Call, id: &str, form: &[&str]) -> Reply {
    let (dumps, repository) = (call.system.dumps(), call.system.repository());
    let dump = dumps.find(id).ok_or_else(|| Refusal::not_found(&format!("Runtime error {id}")))?;
    match form {
        ["formatted"] => call.accepting(&[PLAIN]).map(|()| body(PLAIN, formatted::format(dump, &repository).text)),
        ["summary"] => call.accepting(&[HTML]).map(|()| body(HTML, summary::html(dump, &repository))),
        [] if call.asks_for(HTML) => Ok(body(HTML, summary::html(dump, &repository))),
        [] => {
            call.accepting(&[DETAIL, "application/*"])?;
            let mut chapters = formatted::format(dump, &repository).chapters;
            chapters.sort_by_key(|chapter| chapter.category);
            let termination = summary::link(dump, dump.stop(), &repository);
            let data = json!({ "dump": facts(dump), "chapters": chapters, "termination": termination });
            rendered(DETAIL, "dump-detail.xml", &data)
        }
        _ => Err(Refusal::not_found(&format!("Resource {}", call.uri.path()))),
    }
}

fn facts(dump: &Dump) -> Value {
    json!({
        "id": dump.encoded_id(),
        "error": dump.failure.error,
        "exception": dump.exception(),
        "program": dump.stop().program,
        "user": dump.user,
        "title": dump.short_text(),
        "instance": dump.instance(),
        "at": iso(dump.at),
        "date": dump.at.strftime("%d.%m.%Y").to_string(),
        "time": dump.at.strftime("%H:%M:%S").to_string(),
    })
}
