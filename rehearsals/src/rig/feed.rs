//! A dump feed that is filled with copies of the lab's dumps, at any time and in any number.
//!
//! It pages as SAP does: newest first, at most 1,000 entries, and cut by the second. All else goes to the lab.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use adt::{FeedEntry, FeedQuery};
use anyhow::{Result, ensure};
use axum::extract::Query;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use jiff::{SignedDuration, Timestamp};

use super::{Call, Relay, Rig};

const LARGEST_PAGE: usize = 1000;

pub struct Feed {
    state: Arc<Mutex<State>>,
    _relay: Relay,
}

#[derive(Default)]
pub struct State {
    /// How far SAP's clock is ahead of ours.
    pub offset: SignedDuration,
    /// A program's name. Each copy puts its own number into the last six places, and so is a fault of its own.
    pub numbered: Option<String>,
    /// How many dumps' texts were fetched.
    pub texts: usize,
    /// How many requests the feed got.
    pub pages: usize,
    /// The lab's dumps, oldest first, with their summaries escaped.
    kinds: Vec<FeedEntry>,
    listed: usize,
    /// By age, each with its kind and a number of its own.
    copies: Vec<(Timestamp, usize, usize)>,
}

impl Feed {
    /// Each of these classes dumps once, which makes the kinds. Only copies are listed, and only sweeps find them.
    pub async fn of(rig: &Rig, triggers: &[&str]) -> Result<Self> {
        let mut kinds = Vec::new();
        for trigger in triggers {
            ensure!(rig.dumps(trigger).await?, "{trigger} did not dump");
            let mut listed = rig.colleague.0.dump_feed(&FeedQuery::default()).await?.entries;
            listed.retain(|entry| !kinds.iter().any(|kind: &FeedEntry| kind.id == entry.id));
            kinds.extend(listed.into_iter().map(|entry| FeedEntry { summary: escaped(&entry.summary), ..entry }));
        }
        rig.edit_configuration(|text| text.replace("[[system.traces]]\ndir", "#"))?;
        rig.set_timing("sweep = \"100ms\"")?;

        let state = Arc::new(Mutex::new(State { kinds, ..State::default() }));
        let shared = state.clone();
        let take = move |mut call: Call| {
            let page = shared.lock().unwrap_or_else(PoisonError::into_inner).take(&mut call);
            async move {
                match page {
                    Some(page) => Some(([(CONTENT_TYPE, "application/atom+xml;type=feed")], page).into_response()),
                    None => call.pass_on().await.ok(),
                }
            }
        };
        Ok(Self { state, _relay: rig.relay(take).await? })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lists a dump for each kind and its age in seconds, all at once.
    pub fn list(&self, dumps: impl IntoIterator<Item = (usize, i64)>) {
        let mut state = self.state();
        let now = state.clock().as_second();
        for (kind, age) in dumps {
            state.listed += 1;
            let number = state.listed;
            state.copies.push((Timestamp::UNIX_EPOCH + SignedDuration::from_secs(now - age), kind, number));
        }
        state.copies.sort_unstable();
    }

    /// As when SAP deletes old dumps.
    pub fn clear(&self) {
        self.state().copies.clear();
    }
}

impl State {
    fn clock(&self) -> Timestamp {
        Timestamp::now() + self.offset
    }

    /// Gives a page of the feed, or readies the call for the lab.
    fn take(&mut self, call: &mut Call) -> Option<String> {
        if let Some((_, rest)) = call.path().split_once("_kind") {
            let kind = &self.kinds[rest.split_once('_')?.0.parse::<usize>().ok()?];
            let form = rest.find('/').map_or("", |slash| &rest[slash..]);
            call.head.uri = format!("/sap/bc/adt/runtime/dump/{}{form}", kind.id).parse().ok()?;
            self.texts += 1;
        }
        let Query(parameters) = Query::try_from_uri(&call.head.uri).ok()?;
        call.path().ends_with("/runtime/dumps").then(|| self.page(&parameters))
    }

    fn page(&mut self, parameters: &HashMap<String, String>) -> String {
        self.pages += 1;
        let start = parameters.get("from").map_or(0, |from| self.copies.partition_point(|(at, ..)| stamp(at) < *from));
        let end = self.copies.partition_point(|(at, ..)| parameters.get("to").is_none_or(|to| stamp(at) <= *to));
        let size = parameters.get("$top").and_then(|top| top.parse().ok()).unwrap_or(LARGEST_PAGE).min(LARGEST_PAGE);
        let window = &self.copies[start.min(end)..end];
        let (older, page) = window.split_at(window.len().saturating_sub(size));

        let mut xml = format!("<feed xmlns='http://www.w3.org/2005/Atom'><updated>{}</updated>", self.clock());
        if !older.is_empty() {
            xml += &format!("<link rel='next' href='/sap/bc/adt/runtime/dumps?to={}'/>", stamp(&page[0].0));
        }
        for (at, kind, number) in page.iter().rev() {
            let FeedEntry { user, runtime_error, program, title, summary, .. } = &self.kinds[*kind];
            let entry = format!(
                "<entry><author><name>{user}</name></author><category term='{runtime_error}'/>\
                 <category term='{program}'/><id>/sap/bc/adt/vit/runtime/dumps/{}_kind{kind}_%20{number}</id>\
                 <published>{at}</published><summary type='html'>{summary}</summary><title>{}</title></entry>",
                stamp(at),
                escaped(title),
            );
            xml += &match &self.numbered {
                Some(name) => entry.replace(name, &format!("{}{number:06}", &name[..name.len() - 6])),
                None => entry,
            };
        }
        xml + "</feed>"
    }
}

fn stamp(time: &Timestamp) -> String {
    time.strftime("%Y%m%d%H%M%S").to_string()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
