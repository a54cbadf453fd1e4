//! The app's dumps, their layout, the feed and the traces.

use std::fs;
use std::time::{Duration, Instant};

use lab::app::{SMALL_ORDER, UNKNOWN_CURRENCY, VALUE_HELP};
use lab::{COLLEAGUE, DEMO, Lab};

use crate::client::{PRICING, Session, rows, runtime_error, start, start_app, stop_row, variable};

fn markers(lab: &Lab) -> usize {
    let traces = fs::read_dir(lab.trace_dir()).unwrap().map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    traces.map(|trace| trace.matches("A  ** RABAX: level LEV_RX_ERROR_SAVE completed.\n").count()).sum()
}

#[tokio::test]
async fn the_small_order_dumps_in_saps_layout() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, DEMO).await;
    let page = session.run(SMALL_ORDER.trigger).await;
    assert!(page.status == 500 && page.text.contains(r#"id="msgText">Field symbol has not been assigned"#));

    let dump = session.last_dump().await;
    assert_eq!(runtime_error(&dump), "GETWA_NOT_ASSIGNED");
    assert_eq!(stop_row(&dump), "rv_percent = <ls_tier>-percent.");
    assert!(dump.lines().all(|line| line.is_empty() || line.chars().count() == 100));
    assert!(rows(&dump).windows(5).any(|found| found == ["IV_QUANTITY", "5", "0000", "5000", "05000000"]));
    assert_eq!(variable(&dump, "<LS_TIER>"), Some("???"));
    assert_eq!(variable(&dump, "IV_UNIT_PRICE"), Some("8.50"), "callers have their variables too");

    let path = session.get("runtime/dumps").await.dump_paths().remove(0);
    let detail = session.get(&path).await;
    for (title, line) in detail.all("chapter", "title").iter().zip(detail.all("chapter", "line")) {
        assert_eq!(rows(&dump)[line.parse::<usize>().unwrap() - 1], title);
    }
    let link = detail.all("link", "uri").pop().unwrap();
    let (source, line) = link.strip_prefix("adt://LAB").unwrap().split_once("#start=").unwrap();
    let source = session.get(source).await.text;
    assert_eq!(source.lines().nth(line.parse::<usize>().unwrap() - 1).unwrap().trim(), stop_row(&dump));

    let summary = session.get(&format!("{path}/summary")).await.text;
    assert!(summary.contains("&lt;ls_tier&gt;-percent") && !summary.contains("IV_QUANTITY"));
    assert_eq!(session.get("runtime/dumps").await.first("summary", ""), summary);
    assert_eq!(session.get(&path.replace("%20", "%2520")).await.status, 404);

    session.change(PRICING, "source/main", &source.replace("= <ls_tier>-percent", "= 0")).await;
    assert_eq!(stop_row(&session.last_dump().await), "rv_percent = 0.", "the extract follows the current source");
}

#[tokio::test]
async fn the_other_two_dumps_name_their_cause_only_in_variables() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, DEMO).await;
    session.run(VALUE_HELP.trigger).await;
    let dump = session.last_dump().await;
    let (before_variables, _) = dump.split_once("Selected Variables").unwrap();
    assert!(!before_variables.contains("ZDL_") && !dump.contains("ZCL_"), "{dump}");
    assert_eq!(variable(&dump, "IV_ENTITY"), Some("ZDL_CUSTOMER_VH"));

    session.run(UNKNOWN_CURRENCY.trigger).await;
    let dump = session.last_dump().await;
    assert_eq!(runtime_error(&dump), "RAISE_SHORTDUMP");
    assert!(dump.contains("Except.                ZCX_DL_MISSING_RATE"));
    assert!(
        rows(&dump).windows(7).any(|found| found == ["IV_CURRENCY", "XYZ", "555", "89A", "000", "000", "580059005A00"])
    );
}

#[tokio::test]
async fn the_feed_filters_and_pages() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, DEMO).await;
    for _ in 0..5 {
        session.run(SMALL_ORDER.trigger).await;
    }
    Session::open(&lab, COLLEAGUE).await.run(UNKNOWN_CURRENCY.trigger).await;
    assert_eq!(markers(&lab), 6);

    for (query, count) in [
        ("%24query=and(+equals(+user,+DEMO+)+)", 5),
        ("$query=and(notEquals(user,DEMO),or(equals(runtimeError,RAISE_SHORTDUMP),equals(exception,X)))", 1),
        ("$query=and(equals(package,$ZDUMP_LAB))", 0),
        ("$filter=user eq 'DEMO'&$skip=3&from=yesterday&$top=0", 6),
        ("from=29990101000000", 0),
        ("to=20000101000000", 0),
    ] {
        assert_eq!(session.get(&format!("runtime/dumps?{query}")).await.dump_paths().len(), count, "{query}");
    }
    for query in ["equals(user,DEMO)", "and(contains(user,D))", "and(and(and(equals(user,DEMO))))", "and("] {
        assert_eq!(session.get(&format!("runtime/dumps?$query={query}")).await.status, 400, "{query}");
    }

    let all = session.get("runtime/dumps").await;
    assert_eq!(all.all("category", "term")[..2], ["RAISE_SHORTDUMP", "ZCL_DL_EXCHANGE===============CP"]);
    assert_eq!(std::collections::BTreeSet::from_iter(all.dump_paths()).len(), 6, "a burst has distinct ids");
    let page = session.get("runtime/dumps?$top=2").await;
    assert_eq!(page.all("link", "rel")[..2], ["self", "next"]);
    let last_second = page.all("published", "")[1].replace(|c: char| !c.is_ascii_digit(), "");
    assert_eq!(page.all("link", "href")[1], format!("/sap/bc/adt/runtime/dumps?$top=2&to={last_second}"));
}

#[tokio::test]
async fn with_a_lag_the_trace_comes_before_the_feed() {
    let lag = Duration::from_secs(2);
    let (lab, _dir) = start(|options| options.feed_lag = lag).await;
    let mut session = Session::open(&lab, DEMO).await;
    session.run(lab::app::LARGE_ORDER.trigger).await;
    let before = Instant::now();
    session.run(SMALL_ORDER.trigger).await;
    assert_eq!(markers(&lab), 1);
    while session.get("runtime/dumps").await.dump_paths().is_empty() {
        assert!(before.elapsed() < lag * 15, "the dump never reached the feed");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    assert!(before.elapsed() >= lag);
}
