//! The feed, dump ids, and one dump's text and position.

use adt::{DumpId, Error, Feed, FeedQuery};

use crate::sap::*;

/// A dump in the scripted feed: the second of one minute, the user, and the work process.
type Listed = (u32, &'static str, u32);

#[tokio::test]
async fn overlapping_pages_give_each_dump_once_and_keep_the_filter() {
    let sap = paging_feed((0..60).rev().flat_map(|second| (0..4).map(move |n| (second, "ANNA", n))).collect()).await;
    let feed = sap.client.dump_feed(&query(&["anna"])).await.unwrap();
    assert_eq!(feed.entries.len(), 240);
    assert!(feed.entries.is_sorted_by(|newer, older| newer.published >= older.published));
    assert_eq!(feed.updated, Some("2026-01-02T11:00:00Z".parse().unwrap()));
    assert_eq!(sap.calls().len(), 3);
    for asked in sap.calls() {
        assert_eq!(asked.parameter("$query").unwrap(), "and( equals( user, ANNA ) )");
        assert_eq!(asked.header("accept"), "application/atom+xml;type=feed");
    }
}

#[tokio::test]
async fn a_second_with_more_dumps_than_a_page_hides_no_older_ones() {
    let sap = paging_feed((0..150).map(|n| (30, "ANNA", n)).chain([(10, "ANNA", 0)]).collect()).await;
    assert_eq!(sap.client.dump_feed(&query(&[])).await.unwrap().entries.len(), 151);
}

#[tokio::test]
async fn a_feed_that_repeats_its_page_for_ever_is_read_to_an_end() {
    let sap = Sap::answering(feed_page(&[(5, "ANNA", 1)], true)).await;
    assert_eq!(sap.client.dump_feed(&query(&[])).await.unwrap().entries.len(), 1);
    assert_eq!(sap.calls().len(), 2);
}

#[tokio::test]
async fn filters_that_sap_ignores_are_applied_again() {
    let sap = paging_feed(vec![(50, "BEN", 1), (40, "EVE", 1), (30, "EVE", 1), (20, "ANNA", 1), (10, "ANNA", 1)]).await;
    let from = Some("2026-01-02T10:00:20.5Z".parse().unwrap());
    let feed = sap.client.dump_feed(&FeedQuery { from, ..query(&["ANNA", "BEN"]) }).await.unwrap();
    assert_eq!(users(&feed), ["BEN", "ANNA"]);
    assert_eq!(sap.calls()[0].parameter("$query").unwrap(), "or( equals( user, ANNA ), equals( user, BEN ) )");
    assert_eq!(sap.calls()[0].parameter("from").unwrap(), "20260102100020");

    let latest = sap.client.dump_feed(&FeedQuery { limit: Some(1), ..query(&["ANNA"]) }).await.unwrap();
    assert_eq!(latest.entries.iter().map(|entry| entry.id.clone()).collect::<Vec<_>>(), [id((20, "ANNA", 1))]);
}

#[tokio::test]
async fn a_user_name_never_becomes_part_of_the_query_language() {
    let sap = paging_feed(vec![(2, "A),B", 1), (1, "ANNA", 1)]).await;
    assert_eq!(users(&sap.client.dump_feed(&query(&["A),B"])).await.unwrap()), ["A),B"]);
    assert_eq!(sap.calls()[0].parameter("$query"), None);
}

#[tokio::test]
async fn an_entry_needs_no_author_summary_or_english_labels() {
    let sap = paging_feed(vec![(1, "", 2)]).await;
    let entry = sap.client.dump_feed(&query(&[])).await.unwrap().entries.remove(0);
    assert_eq!([entry.user, entry.summary, entry.runtime_error, entry.program], ["", "", "TIME_OUT", "ZREPORT"]);
}

#[tokio::test]
async fn a_summary_may_hold_any_number_of_entities() {
    let feed = format!(
        r#"<a:feed xmlns:a="a"><a:entry><a:id>/sap/bc/adt/vit/runtime/dumps/{}</a:id>
        <a:published>2026-01-02T10:00:01Z</a:published><a:summary>{}</a:summary></a:entry></a:feed>"#,
        id((1, "ANNA", 2)),
        "&lt;br&gt;".repeat(50_000)
    );
    let entries = Sap::answering(ok(&feed)).await.client.dump_feed(&query(&[])).await.unwrap().entries;
    assert!(entries[0].summary == "<br>".repeat(50_000));
}

#[test]
fn an_id_is_read_in_each_spelling() {
    let raw = key((7, "A#B/C", 12));
    let id: DumpId = raw.parse().unwrap();
    let encoded = raw.replace(' ', "%20").replace('#', "%23").replace('/', "%2F");
    assert_eq!(id.to_string(), encoded);
    for spelling in [
        format!(" {encoded}\n"),
        format!("/sap/bc/adt/vit/runtime/dumps/{encoded}"),
        format!("adt://A4H/sap/bc/adt/runtime/dump/{encoded}"),
        format!("https://sap.example/sap/bc/adt/runtime/dump/{encoded}/formatted?sap-client=001"),
    ] {
        assert_eq!(spelling.parse::<DumpId>().unwrap(), id, "{spelling}");
    }
    assert_eq!(serde_json::from_value::<DumpId>(serde_json::to_value(&id).unwrap()).unwrap(), id);
    for other in ["", "latest", "20260102100007.txt", "20260102100007 dump.txt", "dump 1", &encoded.replace('%', "%25")]
    {
        assert!(other.parse::<DumpId>().is_err(), "{other}");
    }
}

#[tokio::test]
async fn the_id_is_encoded_once_in_the_singular_path() {
    let sap = Sap::answering(text("the text")).await;
    assert_eq!(sap.client.dump_text(&id((7, "ANNA", 3))).await.unwrap(), "the text");
    let key = key((7, "ANNA", 3)).replace(' ', "%20");
    assert_eq!(sap.calls()[0].path, format!("/sap/bc/adt/runtime/dump/{key}/formatted"));
}

#[tokio::test]
async fn a_release_without_dump_details_has_no_text() {
    let (sap, id) = (Sap::answering(not_found()).await, id((7, "ANNA", 3)));
    assert!(matches!(sap.client.dump_text(&id).await, Err(Error::NotFound(_))));
}

/// Honours `$top` and the inclusive `to`, and ignores every filter.
async fn paging_feed(newest_first: Vec<Listed>) -> Sap {
    Sap::start(move |asked| {
        let top = asked.parameter("$top").unwrap().parse().unwrap();
        let to = asked.parameter("to").map_or(u32::MAX, |time| time[12..].parse().unwrap());
        let rest: Vec<Listed> = newest_first.iter().copied().filter(|&(second, ..)| second <= to).collect();
        feed_page(&rest[..rest.len().min(top)], rest.len() > top)
    })
    .await
}

fn feed_page(dumps: &[Listed], has_next: bool) -> Answer {
    let entry = |&dump: &Listed| {
        format!(
            r#"<a:entry><a:author><a:name>{}</a:name></a:author><a:id>/sap/bc/adt/vit/runtime/dumps/{}</a:id>
            <a:category term="TIME_OUT" label="Laufzeitfehler"/><a:category term="ZREPORT" label="Programm"/>
            <a:published>2026-01-02T10:00:{:02}Z</a:published></a:entry>"#,
            dump.1,
            id(dump),
            dump.0
        )
    };
    let next = dumps.last().filter(|_| has_next).map(|(second, ..)| {
        format!(r#"<a:link rel="next" href="/sap/bc/adt/runtime/dumps?%24top=2&amp;to=202601021000{second:02}"/>"#)
    });
    let (next, entries) = (next.unwrap_or_default(), dumps.iter().map(entry).collect::<String>());
    ok(&format!(r#"<a:feed xmlns:a="atom">{next}<a:updated>2026-01-02T11:00:00Z</a:updated>{entries}</a:feed>"#))
}

fn key((second, user, process): Listed) -> String {
    format!("202601021000{second:02}{:32}{user:12}001{process:9}", "host_A4H_00")
}

pub fn id(dump: Listed) -> DumpId {
    key(dump).parse().unwrap()
}

fn query(users: &[&str]) -> FeedQuery {
    FeedQuery { users: users.iter().map(|&user| user.to_owned()).collect(), ..FeedQuery::default() }
}

fn users(feed: &Feed) -> Vec<&str> {
    feed.entries.iter().map(|entry| entry.user.as_str()).collect()
}
