//! A client for a system in which nothing may change.

use abap::{Include, Source};
use adt::{Error, Version};

use crate::sap::*;
use crate::sessions::{LOCAL, granted};

#[tokio::test]
async fn nothing_that_locks_writes_creates_activates_or_runs_is_sent() {
    let (sap, elsewhere) = (Sap::answering(ok("")).await, Sap::answering(granted(LOCAL)).await);
    let (client, object) = (sap.client.clone().read_only().clone(), class("ZCL_A"));
    assert_eq!(client.create_class(&object.name, "$TMP", "A").await, Err(Error::ReadOnly));
    assert_eq!(client.activate(&object).await, Err(Error::ReadOnly));
    assert_eq!(client.run_tests(&object).await, Err(Error::ReadOnly));
    assert_eq!(client.run_class(&object.name).await, Err(Error::ReadOnly));
    assert!(sap.requests().is_empty());

    let mut session = client.open_session().await.unwrap();
    assert_eq!(session.lock(&object).await.unwrap_err(), Error::ReadOnly);
    let lock = elsewhere.client.open_session().await.unwrap().lock(&object).await.unwrap();
    assert_eq!(session.write(&lock, Include::Main, &Source::new("a.")).await, Err(Error::ReadOnly));
    assert!(sap.calls().is_empty());
}

#[tokio::test]
async fn questions_are_still_asked_even_by_post() {
    let sap = Sap::start(|asked| match asked.path.rsplit('/').next().unwrap() {
        "checkruns" => ok(r#"<checkRunReports><checkReport status="processed"/></checkRunReports>"#),
        "usageReferences" => ok("<usageReferenceResult/>"),
        "transportchecks" => ok("<abap><DATA><KORRFLAG>X</KORRFLAG></DATA></abap>"),
        _ => text("a."),
    })
    .await;
    let (client, object) = (sap.client.clone().read_only(), class("ZCL_A"));
    assert_eq!(client.check_syntax(&object, &[]).await, Ok(vec![]));
    assert_eq!(client.where_used(&object).await, Ok(vec![]));
    assert!(client.transport_check(&object, "ZSALES").await.unwrap().needs_request);
    assert_eq!(
        client.sources(&object, Version::Active).await.unwrap(),
        sap.client.sources(&object, Version::Active).await.unwrap()
    );
}

#[tokio::test]
async fn a_refused_logon_is_shared_with_the_client_it_came_from() {
    let sap = Sap::answering(page(401, "No")).await;
    for client in [sap.client.clone().read_only(), sap.client.clone()] {
        assert_eq!(client.search("Z*", 1).await, Err(Error::LogonRefused));
    }
    assert_eq!(sap.requests().len(), 1);
}
