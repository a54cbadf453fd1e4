//! Lock windows.

use abap::{Include, Source};
use adt::{Error, SessionTicket};

use crate::sap::*;

pub const LOCAL: &str = "<IS_LOCAL>X</IS_LOCAL>";
const HANDLE: &str = "a+b/c==";

#[tokio::test]
async fn a_lock_window_is_stateful_throughout_and_shares_no_cookie_with_reads() {
    let sap = Sap::start(|asked| match asked.parameter("_action").as_deref() {
        Some("LOCK") => granted(LOCAL),
        _ if asked.path.contains("search") => ok("<objectReferences/>"),
        _ => text(""),
    })
    .await;
    let (mut session, object) = (sap.client.open_session().await.unwrap(), class("ZCL_A"));
    let lock = session.lock(&object).await.unwrap();
    assert!(lock.is_local && lock.transport.is_none());
    sap.client.search("Z*", 1).await.unwrap();
    session.write(&lock, Include::Main, &Source::new("\" Größe <&>  \r\n")).await.unwrap();
    session.unlock(lock).await.unwrap();
    session.close().await.unwrap();

    let mut requests = sap.requests();
    let (logoff, end, search) = (requests.pop().unwrap(), requests.pop().unwrap(), requests.remove(2));
    assert_eq!(
        (end.header("cookie"), end.header("x-sap-adt-sessiontype")),
        ("SESSION=1; sap-contextid=7", "stateless")
    );
    assert_eq!((search.header("cookie"), search.header("x-sap-adt-sessiontype")), ("", "stateless"));
    assert_eq!((logoff.path.as_str(), logoff.header("authorization")), (LOGOFF_PATH, ""));
    assert!(requests.iter().all(|asked| asked.header("x-sap-adt-sessiontype") == "stateful"));
    assert!(requests[2..].iter().all(|asked| asked.header("cookie") == "SESSION=1; sap-contextid=7"));
    let [.., put, unlock] = &requests[..] else { panic!("{requests:?}") };
    assert_eq!((put.method.as_str(), put.body.as_str()), ("PUT", "\" Größe <&>"));
    assert_eq!(put.parameter("corrNr"), None);
    assert_eq!([put, unlock].map(|asked| asked.parameter("lockHandle").unwrap()), [HANDLE; 2]);
}

#[tokio::test]
async fn a_missing_test_include_is_created_in_the_objects_transport_request() {
    let sap =
        Sap::answering_in_turn([granted("<CORRNR>A4HK900001</CORRNR>"), not_found(), answer(201, ""), ok("")]).await;
    let mut session = sap.client.open_session().await.unwrap();
    let lock = session.lock(&class("/NS/CL_A")).await.unwrap();
    assert!(!lock.is_local);
    session.write(&lock, Include::TestClasses, &Source::new("CLASS ltc")).await.unwrap();

    let [_, _, create, put] = &sap.calls()[..] else { panic!("{:?}", sap.calls()) };
    assert_eq!(create.path, "/sap/bc/adt/oo/classes/%2fns%2fcl_a/includes");
    assert_eq!(create.attributes("includeType"), ["testclasses"]);
    assert_eq!(put.path, "/sap/bc/adt/oo/classes/%2fns%2fcl_a/includes/testclasses");
    assert_eq!([create, put].map(|asked| asked.parameter("corrNr").unwrap()), ["A4HK900001"; 2]);
}

#[tokio::test]
async fn empty_text_empties_a_test_include_but_creates_none() {
    let sap = Sap::answering_in_turn([
        granted(LOCAL),
        not_found(),
        text("CLASS ltc"),
        ok("").with("content-type", "text/html"),
    ])
    .await;
    let mut session = sap.client.open_session().await.unwrap();
    let lock = session.lock(&class("ZCL_A")).await.unwrap();
    for _ in 0..2 {
        session.write(&lock, Include::TestClasses, &Source::default()).await.unwrap();
    }
    assert_eq!(sap.calls().iter().map(|asked| asked.method.clone()).collect::<Vec<_>>(), ["POST", "GET", "GET", "PUT"]);
    assert_eq!(sap.calls()[3].header("content-length"), "0");
}

#[tokio::test]
async fn nothing_is_renewed_or_repeated_under_a_lock() {
    for loss in [stale_token(), dead_context(), exception(423, "ExceptionResourceInvalidLockHandle")] {
        let sap = Sap::answering_in_turn([granted(LOCAL), loss.clone(), loss]).await;
        let mut session = sap.client.open_session().await.unwrap();
        let lock = session.lock(&class("ZCL_A")).await.unwrap();
        assert_eq!(session.write(&lock, Include::Main, &Source::new("a.")).await, Err(Error::LockLost));
        assert_eq!(sap.requests().len(), 3);
        // With a stale token the lock may still exist, and only the end of its context frees it.
        assert_eq!(session.unlock(lock).await, Ok(()));
        assert_eq!(sap.requests().last().unwrap().path, LOGOFF_PATH);
    }
}

#[tokio::test]
async fn a_release_that_keeps_no_lock_is_told_from_a_lost_lock() {
    let without_context = granted_without_context(LOCAL);
    for lock in [without_context.clone(), without_context.with("set-cookie", "sap-contextid=0")] {
        let sap = Sap::answering_in_turn([lock, exception(423, "ExceptionResourceInvalidLockHandle")]).await;
        let mut session = sap.client.open_session().await.unwrap();
        let lock = session.lock(&class("ZCL_A")).await.unwrap();
        let error = session.write(&lock, Include::Main, &Source::new("a.")).await.unwrap_err();
        assert_eq!((error.is_transient(), error), (false, Error::LocksNotKept));
    }
}

#[tokio::test]
async fn a_context_that_is_withdrawn_at_the_write_is_a_lost_lock() {
    let loss = exception(423, "ExceptionResourceInvalidLockHandle").with("set-cookie", "sap-contextid=0");
    let sap = Sap::answering_in_turn([granted(LOCAL), loss]).await;
    let mut session = sap.client.open_session().await.unwrap();
    let lock = session.lock(&class("ZCL_A")).await.unwrap();
    assert_eq!(session.write(&lock, Include::Main, &Source::new("a.")).await, Err(Error::LockLost));
}

#[tokio::test]
async fn a_refused_lock_says_whether_somebody_holds_it() {
    let no_access =
        Error::Refused { status: 403, kind: Some("ExceptionResourceNoAccess".into()), message: "Nein".into() };
    let no_handle = Error::Refused { status: 200, kind: None, message: "ZCL_A cannot be locked for editing".into() };
    for (reply, expected) in [
        (lock_conflict("ANNA"), Error::Locked { holder: Some("ANNA".into()) }),
        (page(401, "Logon Error Message"), Error::Locked { holder: None }),
        (page(401, "Not authorized"), Error::LogonRefused),
        (exception(403, "ExceptionResourceNoAccess"), no_access),
        (ok("<abap><values><DATA><LOCK_HANDLE/></DATA></values></abap>"), no_handle),
    ] {
        let sap = Sap::answering(reply).await;
        let mut session = sap.client.open_session().await.unwrap();
        assert_eq!(session.lock(&class("ZCL_A")).await.unwrap_err(), expected);
    }
}

#[tokio::test]
async fn a_saved_ticket_ends_its_session_from_another_client() {
    let sap = Sap::answering(granted(LOCAL)).await;
    let mut session = sap.client.open_session().await.unwrap();
    let saved = serde_json::to_string(&session.ticket()).unwrap();
    let lock = session.lock(&class("ZCL_A")).await.unwrap();
    let printed = format!("{session:?} {:?} {lock:?}", session.ticket());
    assert!(!printed.contains("SESSION") && !printed.contains(HANDLE), "{printed}");

    let ticket: SessionTicket = serde_json::from_str(&saved).unwrap();
    adt::Client::new(logon(&sap.url)).unwrap().end_session(&ticket).await.unwrap();
    let logoff = sap.requests().pop().unwrap();
    assert_eq!((logoff.path.as_str(), logoff.header("cookie")), (LOGOFF_PATH, "SESSION=1"));

    let forgetful = Sap::start_bare(|_| dead_context()).await;
    assert_eq!(forgetful.client.end_session(&ticket).await, Ok(()));
}

#[tokio::test]
async fn a_session_ends_without_the_logoff_service() {
    for status in [401, 403, 404] {
        let sap = Sap::start_bare(move |asked| match asked.path.as_str() {
            LOGOFF_PATH => page(status, "Service cannot be reached"),
            _ => ok("<graph/>").with("set-cookie", "sap-contextid=7"),
        })
        .await;
        for _ in 0..2 {
            assert_eq!(sap.client.open_session().await.unwrap().close().await, Ok(()));
        }
        assert_eq!(sap.requests().iter().filter(|asked| asked.path == LOGOFF_PATH).count(), 1);
    }
}

pub fn granted(fields: &str) -> Answer {
    granted_without_context(fields).with("set-cookie", "sap-contextid=7")
}

fn granted_without_context(fields: &str) -> Answer {
    ok(&format!(
        "<abap><values><DATA><LOCK_HANDLE>{HANDLE}</LOCK_HANDLE>{fields}\
         <MODIFICATION_SUPPORT>NoModification</MODIFICATION_SUPPORT></DATA></values></abap>"
    ))
}
