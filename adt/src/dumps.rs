//! The dump feed, and the text of one dump.

use std::cmp::Reverse;
use std::collections::HashSet;

use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp};
use roxmltree::Node;

use crate::uri::ROOT;
use crate::wire::Request;
use crate::xml::{self, Element};
use crate::{Client, DumpId, Error};

#[derive(Debug, Clone, Default)]
pub struct FeedQuery {
    /// Whose dumps to list. Empty means everybody's.
    pub users: Vec<String>,
    /// Inclusive. Take it from SAP's own timestamps, whose time zone can be set wrong by hours.
    pub from: Option<Timestamp>,
    /// At most this many, the newest.
    pub limit: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Feed {
    /// Newest first, each dump once.
    pub entries: Vec<FeedEntry>,
    /// SAP's own clock when it answered.
    pub updated: Option<Timestamp>,
}

/// Texts that the feed leaves out are empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FeedEntry {
    pub id: DumpId,
    pub user: String,
    pub runtime_error: String,
    /// Not always the program that stopped. A run of `?` means unknown.
    pub program: String,
    pub title: String,
    pub published: Timestamp,
    /// HTML that `abap::dump::Dump::read` understands. It has the stack, but no variables.
    pub summary: String,
}

const STAMP: &str = "%Y%m%d%H%M%S";
/// An entry is about 13 KB.
const PAGE_SIZE: usize = 100;
/// The most that SAP puts on a page.
const LARGEST_PAGE: usize = 1000;

/// The pages of the feed, newest first.
pub struct FeedPages<'a> {
    client: &'a Client,
    query: &'a FeedQuery,
    size: usize,
    seen: HashSet<DumpId>,
    listed: usize,
    to: Option<String>,
    is_done: bool,
}

struct Page {
    feed: Feed,
    /// The `to` parameter of the next page.
    next: Option<String>,
}

impl Client {
    /// Reads all pages of the feed. A dump can take minutes to appear in it, so read overlapping windows.
    pub async fn dump_feed(&self, query: &FeedQuery) -> Result<Feed, Error> {
        let (mut pages, mut feed) = (self.dump_feed_pages(query), Feed::default());
        while let Some(page) = pages.next().await? {
            feed.updated = feed.updated.or(page.updated);
            feed.entries.extend(page.entries);
        }
        feed.entries.sort_by_key(|entry| Reverse(entry.published));
        feed.entries.truncate(query.limit.unwrap_or(usize::MAX));
        Ok(feed)
    }

    /// Like [`Client::dump_feed`], a page at a time, so that a storm of dumps need not fit into memory.
    pub fn dump_feed_pages<'a>(&'a self, query: &'a FeedQuery) -> FeedPages<'a> {
        // Pages overlap by an entry, so a page of one would never move on.
        let size = query.limit.unwrap_or(usize::MAX).clamp(2, PAGE_SIZE);
        FeedPages { client: self, query, size, seen: HashSet::new(), listed: 0, to: None, is_done: false }
    }

    /// The long text that ST22 shows. Release 7.50 gives [`Error::NotFound`]; use the entry's summary there.
    pub async fn dump_text(&self, id: &DumpId) -> Result<String, Error> {
        self.read(Request::get(format!("{}/formatted", dump_path(id))).accept("text/plain")).await
    }
}

impl FeedPages<'_> {
    /// The next page, without the dumps of earlier ones.
    pub async fn next(&mut self) -> Result<Option<Feed>, Error> {
        if self.is_done {
            return Ok(None);
        }
        let query = self.query;
        let Page { mut feed, mut next } =
            Page::parse(&self.client.read(query.request(self.size, self.to.as_deref())).await?)?;
        let (seen_before, is_full) = (self.seen.len(), feed.entries.len() >= self.size);
        let passed_the_start = feed.entries.iter().any(|entry| query.is_too_old(entry));
        feed.entries.retain(|entry| self.seen.insert(entry.id.clone()) && query.matches(entry));
        self.listed += feed.entries.len();

        self.is_done = next.is_none() || passed_the_start || query.limit.is_some_and(|limit| self.listed >= limit);
        // Pages are cut by the second, so one that holds more dumps than a page comes back as it was.
        if self.seen.len() == seen_before {
            if self.size == LARGEST_PAGE {
                next = next.filter(|next| Some(next) == self.to.as_ref()).and_then(|next| second_before(&next));
            }
            self.is_done |= !is_full || next.is_none();
            self.size = LARGEST_PAGE.min(2 * self.size);
        }
        self.to = next;
        Ok(Some(feed))
    }
}

fn second_before(stamp: &str) -> Option<String> {
    let time = DateTime::strptime(STAMP, stamp).ok()?.checked_sub(SignedDuration::from_secs(1)).ok()?;
    Some(time.strftime(STAMP).to_string())
}

/// Singular, unlike the feed. The id prints already encoded.
fn dump_path(id: &DumpId) -> String {
    format!("{ROOT}/runtime/dump/{id}")
}

impl FeedQuery {
    fn request(&self, size: usize, to: Option<&str>) -> Request {
        Request::get(format!("{ROOT}/runtime/dumps"))
            .accept("application/atom+xml;type=feed")
            .query_if_some("$query", self.user_condition())
            .query("$top", size)
            .query_if_some("from", self.from.map(|from| from.strftime(STAMP)))
            .query_if_some("to", to)
    }

    /// The query language has no quoting. If a name would need it, [`Self::matches`] does all the filtering.
    fn user_condition(&self) -> Option<String> {
        let is_plain =
            |user: &String| !user.is_empty() && user.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
        if self.users.is_empty() || !self.users.iter().all(is_plain) {
            return None;
        }
        let conditions: Vec<String> =
            self.users.iter().map(|user| format!("equals( user, {} )", user.to_uppercase())).collect();
        let operator = if conditions.len() == 1 { "and" } else { "or" };
        Some(format!("{operator}( {} )", conditions.join(", ")))
    }

    /// SAP answers a filter that it does not understand with everybody's dumps.
    fn matches(&self, entry: &FeedEntry) -> bool {
        let is_wanted = |user: &String| user.to_uppercase() == entry.user.to_uppercase();
        (self.users.is_empty() || self.users.iter().any(is_wanted)) && !self.is_too_old(entry)
    }

    fn is_too_old(&self, entry: &FeedEntry) -> bool {
        self.from.is_some_and(|from| entry.published.as_second() < from.as_second())
    }
}

impl Page {
    fn parse(body: &str) -> Result<Self, Error> {
        let document = xml::parse(body, &["feed"])?;
        let root = document.root_element();
        let entries = root.each("entry").map(FeedEntry::parse).collect::<Result<_, _>>()?;
        // The link does not repeat the filter, so only its `to` is used.
        let next = root
            .each("link")
            .find(|link| link.attr("rel") == Some("next"))
            .and_then(|link| link.attr("href")?.split(['?', '&']).find_map(|parameter| parameter.strip_prefix("to=")));
        let updated = root.child_text("updated").and_then(|time| time.parse().ok());
        Ok(Self { feed: Feed { entries, updated }, next: next.map(str::to_owned) })
    }
}

impl FeedEntry {
    fn parse(entry: Node) -> Result<Self, Error> {
        let lacks = |what| Error::Unexpected(format!("an entry of the dump feed has no readable {what}"));
        let own_link = entry.each("link").find(|link| link.attr("rel") == Some("self"));
        let spellings = [own_link.and_then(|link| link.attr("href")), entry.child_text("id")];
        let published = entry.child_text("published").or_else(|| entry.child_text("updated"));
        // The categories' labels are translated, so they go by position.
        let category = |index| entry.each("category").nth(index).map(|c| c.attr_or_empty("term")).unwrap_or_default();
        let text = |name| entry.child_text(name).unwrap_or_default().to_owned();
        Ok(Self {
            id: spellings.into_iter().flatten().find_map(|id| id.parse().ok()).ok_or_else(|| lacks("id"))?,
            user: entry.child("author").and_then(|author| author.child_text("name")).unwrap_or_default().to_owned(),
            runtime_error: category(0),
            program: category(1),
            title: text("title"),
            published: published.and_then(|time| time.parse().ok()).ok_or_else(|| lacks("time"))?,
            summary: text("summary"),
        })
    }
}
