//! The inbox: the cases, and a chart of their dumps.

use jiff::ZonedDateTime;
use serde::Serialize;

use crate::{CodeRefusal, Headline, InboxView, inbox_path, page_path, time};

pub fn inbox(view: &InboxView, key: &str, page: u16, refusal: Option<CodeRefusal>, now: &ZonedDateTime) -> String {
    let path = |page: u16| format!("{}&page={page}", inbox_path(key));
    let group = |title, cases| Group { title, rows: rows(cases, now) };
    let groups =
        [group("Waiting for you", &view.waiting), group("In progress", &view.working), group("Past", &view.past)];
    let page = InboxPage {
        title: if view.waiting.is_empty() { "Inbox".into() } else { format!("Inbox ({})", view.waiting.len()) },
        path: path(page),
        key,
        inbox: view,
        problem: refusal.map(|refusal| super::words_for(refusal, now)),
        chart: Chart::of(view, now),
        groups: groups.into_iter().filter(|group| !group.rows.is_empty()).collect(),
        newer: page.checked_sub(1).map(path),
        older: page.checked_add(1).filter(|_| view.has_more).map(path),
    };
    super::render("inbox", &page)
}

#[derive(Serialize)]
struct InboxPage<'a> {
    title: String,
    path: String,
    key: &'a str,
    inbox: &'a InboxView,
    problem: Option<String>,
    chart: Chart,
    groups: Vec<Group<'a>>,
    newer: Option<String>,
    older: Option<String>,
}

#[derive(Serialize)]
struct Group<'a> {
    title: &'static str,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    case: &'a Headline,
    path: String,
    last_seen: String,
}

#[derive(Serialize)]
struct Chart {
    total: u64,
    bars: Vec<Bar>,
}

#[derive(Serialize)]
struct Bar {
    day: String,
    dumps: u32,
    /// Short enough to stand over a narrow bar.
    label: String,
    /// In percent of the highest. Even one dump beside a storm is a visible bar.
    height: u64,
}

fn rows<'a>(cases: &'a [Headline], now: &ZonedDateTime) -> Vec<Row<'a>> {
    let row = |case: &'a Headline| Row {
        case,
        path: page_path(&case.id, &case.key),
        last_seen: time::ago(case.last_seen, now),
    };
    cases.iter().map(row).collect()
}

impl Chart {
    fn of(view: &InboxView, now: &ZonedDateTime) -> Self {
        let counts = || view.days.iter().map(|(_, dumps)| u64::from(*dumps));
        let most = counts().max().unwrap_or_default();
        let bar = |&(start, dumps)| Bar {
            day: time::day(start, now),
            dumps,
            label: if dumps < 1000 { dumps.to_string() } else { format!("{}k", dumps.saturating_add(500) / 1000) },
            height: if dumps == 0 { 0 } else { (u64::from(dumps) * 100 / most).max(4) },
        };
        Self { total: counts().sum(), bars: view.days.iter().map(bar).collect() }
    }
}
