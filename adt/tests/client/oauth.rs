//! Service keys, and what becomes of tokens. The end-to-end tests sign in at a real OAuth server.

use abap::Include;
use adt::{Client, Error, OAuth, Route, ServiceKey, Version};
use serde_json::json;
use tempfile::TempDir;

use crate::sap::*;

#[test]
fn a_service_key_is_read_as_the_cockpit_and_the_command_line_give_it() {
    let key = key("https://uaa.example");
    for text in [format!("\u{feff}{key}"), format!("Getting key adt for h01...\n\n{{\"credentials\": {key}}}\nOK\n")] {
        assert_eq!(ServiceKey::parse(&text).unwrap().url, "https://abap.example");
    }
    for (text, expected) in [
        (key.replace("https://uaa", "http://uaa"), "https://"),
        (key.replace("clientid", "other"), "has no uaa.clientid"),
        (key.replace('}', ""), "is not JSON"),
    ] {
        let error = ServiceKey::parse(&text).err().unwrap().to_string();
        assert!(error.contains(expected) && !error.contains("hush"), "{error}");
    }
}

#[tokio::test]
async fn calls_side_by_side_share_one_renewal() {
    let (server, sap, client, _folder) = signed_in([grant("old"), grant("new")]).await;
    let sources = client.sources(&class("ZCL_A"), Version::Active).await.unwrap();
    assert_eq!(sources.get(Include::Main).as_str(), "a.");
    assert_eq!(server.calls()[1].body, "grant_type=refresh_token&refresh_token=after-old");
    assert!(sap.requests().iter().all(|asked| asked.header("authorization").starts_with("Bearer ")));
}

#[tokio::test]
async fn an_outage_keeps_the_sign_in_and_an_expired_one_is_not_tried_again() {
    let expired = answer(401, r#"{"error":"invalid_token"}"#);
    let (server, _sap, client, _folder) = signed_in([grant("old"), page(200, "Back soon"), expired]).await;
    assert!(matches!(client.search("Z*", 1).await, Err(Error::Unreachable(_))));
    for _ in 0..2 {
        assert_eq!(client.search("Z*", 1).await, Err(Error::SignInNeeded));
    }
    assert_eq!((server.calls().len(), client.is_logon_refused()), (3, false));
}

/// The OAuth server gives these answers in turn, and SAP takes the token `new` only.
async fn signed_in(answers: impl Into<Vec<Answer>>) -> (Sap, Sap, Client, TempDir) {
    let (server, folder) = (Sap::answering_in_turn(answers).await, tempfile::tempdir().unwrap());
    let sap = Sap::start_bare(|asked| match asked.header("authorization") {
        "Bearer new" => text("a."),
        _ => page(401, "Not authorized"),
    })
    .await;
    let key = ServiceKey::parse(&key(&server.url)).unwrap();
    let oauth = OAuth::new(key, folder.path().join("tokens"), &Route::default()).unwrap();
    let client = sap.client.clone().with_oauth(oauth);
    let sign_in = client.sign_in("http://localhost/callback").await.unwrap().unwrap();
    assert_eq!(sign_in.finish("http://localhost/callback?code=1&state=another").await, Err(Error::SignInNeeded));
    sign_in.finish(&format!("{}&code=1", sign_in.address)).await.unwrap();
    (server, sap, client, folder)
}

fn key(server: &str) -> String {
    json!({ "url": "https://abap.example", "uaa": { "url": server, "clientid": "sb-1!b2", "clientsecret": "hush" } })
        .to_string()
}

fn grant(token: &str) -> Answer {
    ok(&json!({ "access_token": token, "refresh_token": format!("after-{token}"), "expires_in": 43199 }).to_string())
}
