//! Logon, the CSRF token, and how contexts and their locks end.

use lab::{Account, COLLEAGUE, DEMO, WATCHER};

use crate::client::{PRICING, STATEFUL, Session, start_app};

#[tokio::test]
async fn five_wrong_passwords_lock_the_user() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, DEMO).await;
    assert_eq!(session.get("discovery?sap-client=100").await.status, 401);
    session.account = Account { password: "wrong", ..DEMO };
    for _ in 0..5 {
        assert_eq!(session.get("discovery").await.status, 401);
    }
    session.account = DEMO;
    assert_eq!(session.get("discovery").await.status, 401);
    assert_eq!(Session::open(&lab, WATCHER).await.get("discovery").await.status, 200);
}

#[tokio::test]
async fn a_token_counts_only_with_the_session_it_was_fetched_in() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, WATCHER).await;
    session.token = Session::open(&lab, WATCHER).await.token;
    let refused = session.try_lock(PRICING).await;
    assert_eq!(refused.status, 403);
    assert_eq!(refused.headers["x-csrf-token"], "Required");
}

#[tokio::test]
async fn a_lock_keeps_out_everyone_else_until_logoff() {
    let (lab, _dir) = start_app().await;
    let mut holder = Session::open(&lab, COLLEAGUE).await;
    holder.lock(PRICING).await;
    for account in [WATCHER, COLLEAGUE] {
        let refused = Session::open(&lab, account).await.try_lock(PRICING).await;
        assert_eq!(refused.status, 403);
        assert_eq!(refused.all("entry", ""), ["EU", "510", "COLLEAGUE", "ZCL_DL_PRICING"]);
    }
    assert_eq!(holder.activate(PRICING).await.status, 403, "one's own lock stops an activation too");

    assert_eq!(holder.get("/sap/public/bc/icf/logoff").await.status, 200);
    assert_eq!(Session::open(&lab, WATCHER).await.try_lock(PRICING).await.status, 200);
    let late = holder.send("GET", PRICING, &[STATEFUL], "").await;
    assert_eq!(late.status, 400);
    assert_eq!(late.headers["x-sap-icm-err-id"], "ICMENOSESSION");
}

#[tokio::test]
async fn a_write_needs_the_handle_and_an_unbroken_stateful_context() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, WATCHER).await;
    let source = format!("{PRICING}/source/main");
    let handle = session.lock(PRICING).await;
    assert_eq!(session.put(&source, "WRONG", "").await.status, 423);
    assert_eq!(session.send("PUT", &format!("{source}?lockHandle={handle}"), &[], "").await.status, 423);
    assert_eq!(session.put(&source, &handle, "").await.status, 200);

    session.send("GET", PRICING, &[("x-sap-adt-sessiontype", "stateless")], "").await;
    let refused = session.put(&source, &handle, "").await;
    assert_eq!((refused.status, refused.first("type", "id").as_str()), (423, "ExceptionResourceInvalidLockHandle"));
}

#[tokio::test]
async fn a_dump_ends_the_context_it_happens_in() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, DEMO).await;
    session.lock(PRICING).await;
    let path = format!("oo/classrun/{}", lab::app::SMALL_ORDER.trigger);
    assert_eq!(session.send("POST", &path, &[STATEFUL], "").await.status, 500);
    assert_eq!(Session::open(&lab, WATCHER).await.try_lock(PRICING).await.status, 200);
}
