//! The inbox: the cases that pass a filter, a page at a time.

use jiff::ZonedDateTime;
use serde::Serialize;

use super::week::Week;
use crate::links::list_path;
use crate::number::grouped;
use crate::visit::Visit;
use crate::{CaseGroup, CodeRefusal, Filter, Headline, InboxView, inbox_path, page_path, time};

pub fn inbox(view: &InboxView, visit: &Visit, refusal: Option<CodeRefusal>, now: &ZonedDateTime) -> String {
    let Visit { key, filter, page, .. } = visit;
    let groups = [
        Group::of("waiting", "Waiting for you", &view.waiting, now),
        Group::of("working", "In progress", &view.working, now),
        Group::of("past", "Past", &view.past, now),
    ];
    let (found, waiting) = (view.waiting.total + view.working.total + view.past.total, view.week.waiting);
    let lists = [
        List::of("system", "System", &view.choices.systems, &filter.system),
        List::of("package", "Package", &view.choices.packages, &filter.package),
        List::of("state", "State", &view.choices.states, &filter.state),
    ];
    let page = InboxPage {
        title: if waiting == 0 { "Inbox".into() } else { format!("Inbox ({waiting})") },
        is_live: true,
        key,
        inbox: view,
        is_pause_first: refusal.is_some() || view.paused || !view.troubles.is_empty(),
        problem: refusal.map(|refusal| super::words_for(refusal, now)),
        search: &filter.search,
        longest_search: Filter::LONGEST_SEARCH,
        chosen: Vec::from_iter(lists.iter().map(|list| list.chosen).filter(|value| !value.is_empty())).join(", "),
        lists,
        found: (*filter != Filter::default()).then(|| match found {
            0 => "No case matches.".into(),
            1 => "1 case matches.".into(),
            _ => format!("{} cases match.", grouped(found)),
        }),
        all_path: inbox_path(key),
        groups: groups.into_iter().filter(|group| !group.rows.is_empty()).collect(),
        page: u32::from(*page) + 1,
        previous: page.checked_sub(1).map(|page| list_path(key, filter, page)),
        next: page.checked_add(1).filter(|_| view.has_more).map(|page| list_path(key, filter, page)),
        week: Week::of(view, key, now),
    };
    super::render("inbox", &page)
}

#[derive(Serialize)]
struct InboxPage<'a> {
    title: String,
    is_live: bool,
    key: &'a str,
    inbox: &'a InboxView,
    is_pause_first: bool,
    problem: Option<String>,
    search: &'a str,
    longest_search: usize,
    chosen: String,
    lists: [List<'a>; 3],
    /// What the filter has left, if there is one.
    found: Option<String>,
    all_path: String,
    groups: Vec<Group<'a>>,
    page: u32,
    previous: Option<String>,
    next: Option<String>,
    week: Week<'a>,
}

/// One field of the filter, to choose a value from.
#[derive(Serialize)]
struct List<'a> {
    name: &'static str,
    label: &'static str,
    values: Vec<&'a str>,
    chosen: &'a str,
}

#[derive(Serialize)]
struct Group<'a> {
    id: &'static str,
    title: &'static str,
    total: String,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    case: &'a Headline,
    path: String,
    count: String,
    last_seen: String,
    time_left: Option<String>,
}

impl<'a> List<'a> {
    /// The chosen value stays in the list when its last case has moved on.
    fn of(name: &'static str, label: &'static str, values: &'a [String], chosen: &'a str) -> Self {
        let mut values = Vec::from_iter(values.iter().map(String::as_str));
        if !chosen.is_empty() && !values.contains(&chosen) {
            values.push(chosen);
        }
        Self { name, label, values, chosen }
    }
}

impl<'a> Group<'a> {
    fn of(id: &'static str, title: &'static str, group: &'a CaseGroup, now: &ZonedDateTime) -> Self {
        let row = |case: &'a Headline| Row {
            case,
            path: page_path(&case.id, &case.key),
            count: grouped(case.count),
            last_seen: time::ago(case.last_seen, now),
            time_left: case.expires.map(|expires| time::left(expires, now)),
        };
        Self { id, title, total: grouped(group.total), rows: group.cases.iter().map(row).collect() }
    }
}
