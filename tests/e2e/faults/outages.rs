//! SAP or ntfy is away, SAP forgets its sessions, or the watcher is told to stop.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use axum::http::{Method, StatusCode, Uri};
use axum::response::{Html, IntoResponse};
use lab::app::SMALL_ORDER;
use rehearsals::rig::{Call, Relay, Rig, wait_for};
use tokio::sync::watch;

use crate::scene::*;

/// Holds back the first request that fits, until the test lets it go.
pub struct Barrier {
    is_reached: watch::Receiver<bool>,
    is_open: watch::Sender<bool>,
    _relay: Relay,
}

impl Barrier {
    pub async fn before(rig: &Rig, fits: fn(&Call) -> bool) -> Result<Self> {
        let ((reached, is_reached), (is_open, open)) = (watch::channel(false), watch::channel(false));
        let take = move |call: Call| {
            let (reached, mut open) = (reached.clone(), open.clone());
            async move {
                if fits(&call) && !reached.send_replace(true) {
                    open.wait_for(|is_open| *is_open).await.ok()?;
                }
                call.pass_on().await.ok()
            }
        };
        Ok(Self { is_reached, is_open, _relay: rig.relay(take).await? })
    }

    pub async fn reached(&self) -> Result<()> {
        wait_for("the request", async || Ok(self.is_reached.borrow().then_some(()))).await
    }

    pub fn open(&self) {
        self.is_open.send_replace(true);
    }
}

pub fn writes_target(call: &Call) -> bool {
    call.head.method == Method::PUT && !call.path().to_uppercase().contains(TRIAL_CLASS)
}

#[tokio::test]
async fn an_approval_outlasts_an_outage_that_a_proxy_answers_with_status_200() -> Result<()> {
    let (rig, is_down) = (orders_lab().await?, Arc::new(AtomicBool::new(false)));
    let switch = is_down.clone();
    let take = move |call: Call| {
        let is_down = is_down.load(SeqCst);
        async move {
            if is_down {
                Some(Html("<html>Back in five minutes</html>").into_response())
            } else {
                call.pass_on().await.ok()
            }
        }
    };
    let _relay = rig.relay(take).await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    switch.store(true, SeqCst);
    // Each waits for three tries, so together they are past the point where a lasting error is given up.
    for _ in 0..2 {
        let held_up = decide(&rig, "approve", &case).await?;
        assert!(held_up["state"] == "applying" && text(&held_up, "message").contains("stays good"), "{held_up}");
    }
    switch.store(false, SeqCst);
    in_state(&rig, "fixed").await.map(drop)
}

#[tokio::test]
async fn an_approval_outlasts_a_session_that_expires_before_each_kind_of_request() -> Result<()> {
    let (rig, expired) = (orders_lab().await?, Arc::new(Mutex::new(None::<Vec<String>>)));
    let kinds = expired.clone();
    let take = move |call: Call| {
        let action = call.head.uri.query().and_then(|query| query.split('&').find(|pair| pair.starts_with("_action")));
        let kind = format!("{} {} {}", call.head.method, call.path(), action.unwrap_or_default());
        let mut kinds = kinds.lock().unwrap();
        let kinds = kinds.as_mut().filter(|kinds| call.head.method != Method::GET && !kinds.contains(&kind));
        let expires = kinds.map(|kinds| kinds.push(kind)).is_some();
        async move {
            if expires {
                let mut logoff = call.clone();
                (logoff.head.method, logoff.head.uri) = (Method::GET, Uri::from_static("/sap/public/bc/icf/logoff"));
                logoff.pass_on().await.ok()?;
            }
            call.pass_on().await.ok()
        }
    };
    let _relay = rig.relay(take).await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    *expired.lock().unwrap() = Some(Vec::new());
    decide(&rig, "approve", &case).await?;
    rig.settled(0).await?;
    let end = rig.json(&["show", text(&case, "id")]).await?;
    assert!(
        end["state"] == "fixed" && end["timeline"].to_string().contains("SAP ended the session"),
        "{}",
        end["timeline"]
    );
    rig.colleague.lock(&pricing()).await?.close().await?;
    Ok(())
}

#[tokio::test]
async fn sigterm_in_the_middle_of_a_write_waits_until_the_fix_is_verified() -> Result<()> {
    let mut rig = orders_lab().await?;
    let (phone, barrier) = (Phone::for_rig(&mut rig), Barrier::before(&rig, writes_target).await?);
    let (mut service, case) = case_of(&rig, SMALL_ORDER).await?;
    tap(&phone.push("Fix ready").await?, "Approve").await?;
    barrier.reached().await?;
    stop_at(&barrier, &mut service, &case).await?;

    assert_eq!(rig.cases().await?[0]["state"], "fixed");
    assert!(phone.pushes().await.iter().any(|push| text(push, "title").starts_with("Fixed")));
    rig.colleague.lock(&pricing()).await?.close().await?;
    Ok(())
}

#[tokio::test]
async fn sigterm_does_not_leave_a_fix_in_that_failed_in_place() -> Result<()> {
    let mut rig = lab_of(rehearsals::crashes::Route::Restore.subject().files()).await?;
    let (phone, barrier) = (Phone::for_rig(&mut rig), Barrier::before(&rig, writes_target).await?);
    let mut service = rig.service(&[]).await?;
    rig.dumps("ZCL_TILL").await?;
    let case = rig.settled(0).await?;
    tap(&phone.push("Fix ready").await?, "Approve").await?;
    barrier.reached().await?;
    stop_at(&barrier, &mut service, &case).await?;
    assert_eq!(rig.cases().await?[0]["state"], "restored");
    Ok(())
}

/// A service that has taken the signal no longer listens.
async fn stop_at(barrier: &Barrier, service: &mut rehearsals::rig::Process, case: &serde_json::Value) -> Result<()> {
    service.ask_to_stop()?;
    wait_for("the page to close", async || Ok(http().get(text(case, "url")).send().await.err())).await?;
    barrier.open();
    assert!(service.ended().await?.success(), "{}", service.log()?);
    Ok(())
}

#[tokio::test]
async fn pushes_outlast_ntfys_rate_limit_but_a_closed_question_is_not_asked() -> Result<()> {
    let (mut rig, refused) = (orders_lab().await?, Arc::new(AtomicUsize::new(0)));
    let (phone, is_limited) = (Phone::for_rig(&mut rig), Arc::new(AtomicBool::new(true)));
    let (limit, count) = (is_limited.clone(), refused.clone());
    let take = move |call: Call| {
        let is_refused = limit.load(SeqCst);
        count.fetch_add(usize::from(is_refused), SeqCst);
        async move {
            if is_refused { Some(StatusCode::TOO_MANY_REQUESTS.into_response()) } else { call.pass_on().await.ok() }
        }
    };
    let relay = Relay::start(&phone.0.url, take).await?;
    rig.environment.push(("NTFY_URL".into(), relay.url.clone()));
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "fixed");
    wait_for("several tries", async || Ok((refused.load(SeqCst) > 3).then_some(()))).await?;

    is_limited.store(false, SeqCst);
    phone.push("Fixed").await?;
    let pushes = phone.pushes().await;
    let titles = Vec::from_iter(pushes.iter().filter_map(|push| text(push, "title").split(':').next()));
    assert_eq!(titles, ["Fixed"]);
    Ok(())
}
