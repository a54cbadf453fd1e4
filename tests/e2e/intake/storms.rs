//! Feeds that are late, overflow, or go by another clock.

use abap::Include;
use anyhow::Result;
use jiff::SignedDuration;
use lab::app::{LARGE_ORDER, SMALL_ORDER, UNKNOWN_CURRENCY, VALUE_HELP};
use rehearsals::rig::{Feed, Process, Rig, class, wait_for};

use crate::scene::*;

const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;

async fn counts(rig: &Rig) -> Result<Vec<u64>> {
    let mut counts = Vec::from_iter(rig.cases().await?.iter().filter_map(|case| case["count"].as_u64()));
    counts.sort_unstable();
    Ok(counts)
}

/// Waits until this many dumps are counted, and returns each case's share, smallest first.
async fn counted(rig: &Rig, dumps: u64) -> Result<Vec<u64>> {
    let all = async || {
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        Ok(Some(counts(rig).await?).filter(|counts| counts.iter().sum::<u64>() >= dumps))
    };
    wait_for(&format!("{dumps} dumps"), all).await
}

/// `STORM_DUMPS=10000` with `--nocapture` gives the figures in `docs/contributing/benchmarks.md`.
#[tokio::test]
async fn a_storm_of_five_kinds_makes_five_cases_and_five_pushes_in_flat_memory() -> Result<()> {
    let dumps: u64 = std::env::var("STORM_DUMPS").map_or(Ok(2000), |dumps| dumps.parse())?;
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    rig.colleague.0.create_class(&class("ZCL_RUN")?.name, lab::PACKAGE, "dumps").await?;
    for (name, statement) in [(LARGE_ORDER.trigger, "ASSERT 1 = 2."), ("ZCL_RUN", "MESSAGE 'stop' TYPE 'X'.")] {
        rig.colleague.edit(&class(name)?, Include::Main, |_| classrun(name, statement)).await?;
    }
    let kinds = [SMALL_ORDER.trigger, VALUE_HELP.trigger, UNKNOWN_CURRENCY.trigger, LARGE_ORDER.trigger, "ZCL_RUN"];
    let feed = Feed::of(&rig, &kinds).await?;
    let service = rig.service(&[]).await?;
    // Of 20 dumps, the kinds have 1, 2, 3, 5 and 9. There are 40 in a second.
    let kind_of = |number: i64| [1, 3, 6, 11].iter().filter(|first| number % 20 >= **first).count();
    let storm = |dumps: u64| (0..dumps as i64).map(|number| (kind_of(number), number / 40));
    let shares = |dumps: u64| [1, 2, 3, 5, 9].map(|share| share * dumps / 20);

    feed.list(storm(200));
    assert_eq!(counted(&rig, 200).await?, shares(200));
    for place in 0..kinds.len() {
        rig.settled(place).await?;
    }
    let (early_peak, start) = (peak_megabytes(&service), std::time::Instant::now());
    feed.list(storm(dumps - 200));
    assert_eq!(counted(&rig, dumps).await?, shares(dumps));
    let (peak, time, texts) = (peak_megabytes(&service), start.elapsed(), feed.state().texts);
    println!(
        "{dumps} dumps in {time:.1?}, {texts} texts, peak memory {early_peak:.1?} MB after 200 and {peak:.1?} MB now"
    );

    wait_for("five pushes", async || Ok((phone.pushes().await.len() >= 5).then_some(()))).await?;
    assert_eq!(phone.pushes().await.len(), 5);
    // Only the text tells views and keys apart, and 20 are read for each in a minute or a review.
    assert!(texts <= 5 + 2 * 20 * (2 + time.as_secs() as usize / 40), "{texts} texts");
    assert!(peak.zip(early_peak).is_none_or(|(peak, early)| peak < early + 10.0));
    Ok(())
}

/// Only Linux tells.
fn peak_megabytes(process: &Process) -> Option<f64> {
    cfg!(target_os = "linux").then(|| process.megabytes("VmHWM").unwrap())
}

#[tokio::test]
async fn a_second_that_overflows_any_page_hides_no_older_dump() -> Result<()> {
    let rig = orders_lab().await?;
    let feed = Feed::of(&rig, &[SMALL_ORDER.trigger, UNKNOWN_CURRENCY.trigger]).await?;
    feed.list([[(0, 10)].repeat(1001), [(1, 11)].repeat(150), [(1, 12)].repeat(3)].concat());
    let _service = rig.service(&[]).await?;
    // SAP itself lists no more than 1,000 of one second.
    assert_eq!(counts(&rig).await?, [153, 1000]);
    Ok(())
}

#[tokio::test]
async fn a_dump_that_is_listed_minutes_or_hours_after_later_ones_counts_once() -> Result<()> {
    let rig = orders_lab().await?;
    let feed = Feed::of(&rig, &[UNKNOWN_CURRENCY.trigger]).await?;
    feed.list([(0, 0), (0, 0)]);
    let mut service = rig.service(&[]).await?;
    feed.list([(0, 10 * MINUTE), (0, 5 * HOUR)]);
    assert_eq!(counted(&rig, 4).await?, [4]);
    service.kill().await?;
    let _service = rig.service(&[]).await?;
    assert_eq!(counts(&rig).await?, [4]);
    Ok(())
}

#[tokio::test]
async fn a_case_goes_its_way_when_saps_clock_is_hours_ahead_or_behind_and_then_corrected() -> Result<()> {
    let with_offset = async |hours| {
        let rig = orders_lab().await?;
        let feed = Feed::of(&rig, &[SMALL_ORDER.trigger]).await?;
        feed.state().offset = SignedDuration::from_hours(hours);
        feed.list([(0, 34 * HOUR), (0, 23 * HOUR), (0, MINUTE)]);
        let _service = rig.service(&[]).await?;
        let case = rig.settled(0).await?;
        assert!(case["count"] == 2 && decide(&rig, "approve", &case).await?["state"] == "fixed", "{case}");

        // This one came before the fix, and the next after it.
        feed.list([(0, MINUTE)]);
        counted(&rig, 3).await?;
        let pages = feed.state().pages;
        wait_for("another read", async || Ok((feed.state().pages > pages).then_some(()))).await?;
        let is_reopened = async || {
            let timeline = rig.json(&["show", text(&case, "id")]).await?["timeline"].to_string();
            anyhow::Ok(timeline.contains("dumped again after the fix"))
        };
        assert!(!is_reopened().await?);
        feed.list([(0, -2)]);
        wait_for("the case to reopen", async || Ok(is_reopened().await?.then_some(()))).await?;

        feed.state().offset = SignedDuration::ZERO;
        feed.list([(0, 0)]);
        assert_eq!(counted(&rig, 5).await?, [5]);
        anyhow::Ok(())
    };
    tokio::try_join!(with_offset(9), with_offset(-9)).map(drop)
}

#[tokio::test]
async fn a_storm_whose_analysis_fails_is_pushed_once() -> Result<()> {
    let mut rig = orders_lab().await?;
    let (phone, feed) = (Phone::for_rig(&mut rig), Feed::of(&rig, &[SMALL_ORDER.trigger]).await?);
    rig.edit_configuration(|text| {
        text.replace("writable = true", "writable = true\ntrial_class = \"zcl_dl_exchange\"")
    })?;
    let _service = rig.service(&[]).await?;
    for dumps in [10, 20, 30, 40] {
        feed.list([(0, 0); 10]);
        counted(&rig, dumps).await?;
        phone.push("Failed").await?;
    }
    assert!(rig.settled(0).await?["state"] == "failed" && phone.pushes().await.len() == 1);
    Ok(())
}
