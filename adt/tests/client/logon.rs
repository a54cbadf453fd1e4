//! Logon, token and cookies, and how failures are sorted.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use adt::{Client, Error, FeedQuery, Logon, Version};

use crate::sap::*;

const NO_HITS: &str = "<objectReferences/>";
const CLEAN: &str = r#"<checkRunReports><checkReport status="processed"/></checkRunReports>"#;

#[tokio::test]
async fn every_request_carries_the_logon_the_client_and_english() {
    let sap = Sap::answering(ok(CLEAN)).await;
    sap.client.check_syntax(&class("ZCL_A"), &[]).await.unwrap();
    let requests = sap.requests();
    for asked in &requests {
        assert_eq!(asked.header("authorization"), "Basic d2F0Y2hlcjpjb3JyZWN0IGhvcnNl");
        assert!(asked.query.ends_with("sap-client=001&sap-language=EN"), "{asked:?}");
    }
    assert_eq!(requests.iter().map(|asked| asked.header("x-csrf-token")).collect::<Vec<_>>(), ["fetch", "token-1"]);
}

#[tokio::test]
async fn a_wrong_password_costs_one_logon_however_many_calls_start_at_once() {
    for refusal in [page(401, "Not authorized"), page(200, r#"<form><input name="sap-system-login"></form>"#)] {
        let sap = Sap::start_bare(move |_| refusal.clone()).await;
        let (clone, object, query) = (sap.client.clone(), class("ZCL_A"), FeedQuery::default());
        let (sources, feed, tests) = tokio::join!(
            sap.client.sources(&object, Version::Active),
            clone.dump_feed(&query),
            clone.run_tests(&object)
        );
        let later = clone.open_session().await;
        for error in [sources.unwrap_err(), feed.unwrap_err(), tests.unwrap_err(), later.unwrap_err()] {
            assert_eq!(error, Error::LogonRefused);
        }
        assert_eq!(sap.requests().len(), 1);
    }
}

#[tokio::test]
async fn a_gateways_answer_does_not_vouch_for_the_password() {
    let sap = Sap::answering_in_turn([page(503, "Starting"), page(401, "Not authorized")]).await;
    assert!(sap.client.sources(&class("ZCL_A"), Version::Active).await.is_err());
    assert_eq!(sap.requests().len(), 2);
}

#[tokio::test]
async fn clean_up_does_not_repeat_a_refused_logon() {
    let is_changed = AtomicBool::new(false);
    let sap = Sap::start_bare(move |_| match is_changed.swap(true, Ordering::Relaxed) {
        false => ok("<graph/>").with("set-cookie", "sap-contextid=7"),
        true => page(401, "Not authorized"),
    })
    .await;
    let session = sap.client.open_session().await.unwrap();
    assert_eq!(sap.client.run_tests(&class("ZCL_A")).await, Err(Error::LogonRefused));
    assert_eq!(session.close().await, Err(Error::LogonRefused));
    assert_eq!(sap.requests().len(), 2);
}

#[tokio::test]
async fn a_proxys_page_is_an_outage_and_neither_a_refusal_nor_a_source() {
    for status in [200, 500] {
        let sap = Sap::answering(page(status, "Back in five minutes")).await;
        let error = sap.client.sources(&class("ZCL_A"), Version::Active).await.unwrap_err();
        assert!(error.is_transient() && !sap.client.is_logon_refused(), "{error:?}");
    }
}

#[tokio::test]
async fn a_401_with_cookies_refuses_the_logon_only_if_it_repeats_without_them() {
    let (hits, refusal) = (ok(NO_HITS).with("set-cookie", "SESSION=1"), page(401, "Not authorized"));
    for (without_cookies, expected) in [(ok(NO_HITS), Ok(vec![])), (refusal.clone(), Err(Error::LogonRefused))] {
        let answers = Mutex::new(vec![ok(NO_HITS), without_cookies, refusal.clone(), hits.clone()]);
        let sap = Sap::start_bare(move |_| answers.lock().unwrap().pop().unwrap()).await;
        sap.client.search("Z*", 1).await.unwrap();
        assert_eq!(sap.client.search("Z*", 1).await, expected);
        assert!(sap.requests()[2..].iter().all(|asked| asked.header("cookie").is_empty()));
    }
}

#[tokio::test]
async fn a_stale_token_is_fetched_again_once() {
    let sap = Sap::answering_in_turn([stale_token(), ok(CLEAN), stale_token(), stale_token()]).await;
    assert_eq!(sap.client.check_syntax(&class("ZCL_A"), &[]).await, Ok(vec![]));
    let second = sap.client.check_syntax(&class("ZCL_A"), &[]).await;
    assert!(matches!(second, Err(Error::Refused { status: 403, .. })), "{second:?}");
    let tokens: Vec<String> = sap.calls().iter().map(|asked| asked.header("x-csrf-token").to_owned()).collect();
    assert_eq!(tokens, ["token-1", "token-2", "token-2", "token-3"]);
}

#[tokio::test]
async fn a_dead_context_is_replaced_with_new_cookies() {
    for death in [dead_context(), answer(400, "400 Session timed out")] {
        let sap = Sap::answering_in_turn([death, ok(CLEAN)]).await;
        assert_eq!(sap.client.check_syntax(&class("ZCL_A"), &[]).await, Ok(vec![]));
        let cookies: Vec<String> = sap.requests().iter().map(|asked| asked.header("cookie").to_owned()).collect();
        assert_eq!(cookies, ["", "SESSION=1", "", "SESSION=2"]);
    }
}

#[tokio::test]
async fn each_cookie_is_sent_once_with_its_newest_value() {
    let first = ok(NO_HITS).with("set-cookie", "a=1; path=/").with("set-cookie", "b=x=y").with("set-cookie", "c=3");
    let second = ok(NO_HITS)
        .with("set-cookie", "a=2; path=/sap/bc/adt")
        .with("set-cookie", "c=0; expires=Tue, 01-Jan-1980 00:00:01 GMT");
    let sap = Sap::answering_in_turn([first, second, ok(NO_HITS)]).await;
    for _ in 0..3 {
        sap.client.search("Z*", 1).await.unwrap();
    }
    assert_eq!(sap.calls()[2].header("cookie"), "a=2; b=x=y");
}

#[tokio::test]
async fn a_refused_media_type_is_asked_for_again_as_anything() {
    let sap = Sap::answering_in_turn([exception(406, "ExceptionResourceNotAcceptable"), ok(NO_HITS)]).await;
    assert_eq!(sap.client.search("Z*", 1).await, Ok(vec![]));
    assert_eq!(sap.calls()[1].header("accept"), "*/*");
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = Sap::answering(ok(NO_HITS)).await;
    let sap = Sap::answering(answer(302, "").with("location", &elsewhere.url)).await;
    assert!(matches!(sap.client.search("Z*", 1).await, Err(Error::Unexpected(_))));
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn a_configured_proxy_carries_the_requests() {
    let (sap, proxy) = (Sap::answering(not_found()).await, Sap::answering(ok(NO_HITS)).await);
    let mut route = adt::Route::default();
    route.proxy = Some(proxy.url.clone());
    let client = Client::via(logon(&sap.url), route).unwrap();
    assert_eq!(client.search("Z*", 1).await, Ok(vec![]));
    assert_eq!(format!("http://{}", proxy.calls()[0].header("host")), sap.url);
    assert!(sap.requests().is_empty());
}

#[tokio::test]
async fn overload_is_transient_and_not_repeated_by_the_client() {
    for status in [429, 502, 503, 504] {
        let sap = Sap::answering(page(status, "Busy")).await;
        let error = sap.client.activate(&class("ZCL_A")).await.unwrap_err();
        assert!(matches!(error, Error::Unreachable(_)) && error.is_transient(), "{error:?}");
        assert_eq!(sap.calls().len(), 1);
    }
}

#[tokio::test]
async fn a_connection_that_breaks_is_transient() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = Client::new(logon(&format!("http://{}", listener.local_addr().unwrap()))).unwrap();
    let (result, ()) = tokio::join!(client.search("Z*", 1), async { drop(listener.accept().await) });
    assert!(matches!(result, Err(Error::Unreachable(_))), "{result:?}");
}

#[tokio::test]
async fn another_document_never_reads_as_nothing_found() {
    for body in ["<other/>", "not XML", "<checkRunReports/>"] {
        let (sap, object) = (Sap::answering(ok(body)).await, class("ZCL_A"));
        let errors = [
            sap.client.check_syntax(&object, &[]).await.unwrap_err(),
            sap.client.activate(&object).await.unwrap_err(),
            sap.client.is_inactive(&object).await.unwrap_err(),
            sap.client.run_tests(&object).await.unwrap_err(),
            sap.client.dump_feed(&FeedQuery::default()).await.unwrap_err(),
        ];
        assert!(errors.iter().all(|error| matches!(error, Error::Unexpected(_))), "{errors:?}");
    }
}

#[tokio::test]
async fn a_switched_off_service_is_not_a_missing_object() {
    let sap = Sap::answering(page(404, "Service cannot be reached")).await;
    assert!(sap.client.metadata(&class("ZCL_A")).await.unwrap_err().to_string().contains("SICF"));
}

#[tokio::test]
async fn a_shape_holds_names_of_saps_own_and_nothing_else() {
    let document = ok(r#"<abapClass name="HUSH"><packageRef name="HUSH">hush</packageRef></abapClass>"#);
    let sap = Sap::answering_in_turn([document.with("set-cookie", "hush=hush"), page(503, "hush")]).await;
    sap.client.record_shapes();
    sap.client.metadata(&class("ZCL_HUSH")).await.unwrap();
    sap.client.search("HUSH", 1).await.unwrap_err();
    let shapes = sap.client.shapes();
    assert_eq!(shapes[0].request, "GET /sap/bc/adt/oo/classes/*");
    assert!(shapes[0].body.contains("abapClass/packageRef@name") && shapes[1].body.contains("web page"));
    assert!(!format!("{shapes:?}").to_lowercase().contains("hush"), "{shapes:?}");
}

#[test]
fn a_bad_address_is_refused_and_no_password_is_ever_printed() {
    for url in ["", "sap.example:44300", "ftp://sap.example", "https://sap.example/x", "https://me:secret@sap.example"]
    {
        let error = Client::new(logon(url)).unwrap_err();
        assert!(matches!(error, Error::Configuration(_)), "{url}");
        assert!(!format!("{error} {error:?} {:?}", logon(url)).contains("secret"));
    }
    let logon: Logon = logon("https://sap.example:44300/");
    let printed = format!("{logon:?} {:?}", Client::new(logon.clone()).unwrap());
    assert!(printed.contains("watcher") && !printed.contains(PASSWORD), "{printed}");
}
