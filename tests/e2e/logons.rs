//! A system that takes OAuth tokens only, as on BTP. The tokens come from oidc-provider.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use axum::http::{Method, StatusCode};
use axum::response::IntoResponse;
use lab::app::SMALL_ORDER;
use rehearsals::rig::{Call, Process, Rig, cleared};
use serde_json::{Value, json};

use crate::scene::*;
use crate::support::process::program;

const CLIENT: (&str, &str) = ("sb-watcher!b1", "a-dummy-secret");

#[tokio::test]
async fn one_sign_in_lasts_through_a_fix_whose_every_write_meets_an_expired_token() -> Result<()> {
    let mut node = cleared(&program("node"));
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/support/oauth-server.js")).args([CLIENT.0, CLIENT.1]);
    let mut server = Process::spawn(node)?;
    let issuer = server.wait_for_line("serving ").await?.replace("serving ", "");
    let (rig, expired) = (orders_lab().await?, Arc::new(Mutex::new(Vec::new())));
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    let gateway = rig.relay({
        let (issuer, expired) = (issuer.clone(), expired.clone());
        move |call| admit(call, issuer.clone(), expired.clone())
    });
    let gateway = gateway.await?;

    let key = json!({ "url": gateway.url, "uaa": { "url": issuer, "clientid": CLIENT.0, "clientsecret": CLIENT.1 } });
    std::fs::write(rig.folder().join("key.json"), key.to_string())?;
    let system = ["--service-key", "key.json", "--client", lab::CLIENT, "--user", lab::WATCHER.user];
    let scope = ["--dump-users", "*", "--packages", "$ZDUMP*", "--writable", "--trial-package", "$TMP"];
    rig.json(&[&["init", "--config", "btp.toml", "--yes"][..], &system, &scope].concat()).await?;
    std::fs::rename(rig.folder().join("btp.toml"), rig.folder().join("watcher.toml"))?;
    assert!(rig.run(&["doctor"]).await?.stdout.contains("Run `watcher login`"));

    sign_in(&rig).await?;
    let service = rig.service(&[]).await?;
    let case = decide(&rig, "approve", &rig.settled(0).await?).await?;
    assert_eq!(case["state"], "fixed", "{case}");
    assert_eq!(main_of(&rig.colleague.active(&pricing()).await?), text(&case, "fixed_source"));
    let (expired, log) = (expired.lock().unwrap(), service.log()?);
    assert!(expired.len() >= 2 && !log.contains("Held up"), "{log}");
    assert!(expired.iter().all(|(_, token)| !log.contains(token)) && !log.contains(CLIENT.1));
    Ok(())
}

/// Lets a live token in as the lab's user. The token ends with the first write to each include of the target.
async fn admit(
    mut call: Call,
    issuer: String,
    expired: Arc<Mutex<Vec<(String, String)>>>,
) -> Option<axum::response::Response> {
    let Some(logon) = call.head.headers.get("authorization") else {
        return Some(StatusCode::FORBIDDEN.into_response());
    };
    let token = logon.to_str().ok()?.strip_prefix("Bearer ")?.to_owned();
    let asked = http().post(format!("{issuer}/token/introspection")).basic_auth(CLIENT.0, Some(CLIENT.1));
    let answer = asked.form(&[("token", &token)]).send().await.ok()?.text().await.ok()?;
    {
        let mut expired = expired.lock().unwrap();
        let is_write = call.head.method == Method::PUT && call.path().contains("zcl_dl_pricing");
        if is_write && expired.iter().all(|(path, _)| path != call.path()) {
            expired.push((call.path().to_owned(), token.clone()));
        }
        if serde_json::from_str::<Value>(&answer).ok()?["active"] != true
            || expired.iter().any(|(_, old)| *old == token)
        {
            return Some(StatusCode::UNAUTHORIZED.into_response());
        }
    }
    let basic = http().get(&issuer).basic_auth(lab::WATCHER.user, Some(lab::WATCHER.password)).build().ok()?;
    call.head.headers.insert("authorization", basic.headers()["authorization"].clone());
    call.pass_on().await.ok()
}

/// Does what a browser does: follows each redirect, with the cookies so far.
async fn sign_in(rig: &Rig) -> Result<()> {
    let mut login = Process::spawn(rig.command(&["login"]))?;
    let mut address = reqwest::Url::parse(&login.wait_for_line("/oauth/authorize").await?)?;
    let browser = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build()?;
    let mut cookies = Vec::new();
    while address.path() != "/callback" {
        let page = browser.get(address.clone()).header("cookie", cookies.join("; ")).send().await?;
        for cookie in page.headers().get_all("set-cookie") {
            cookies.extend(cookie.to_str()?.split(';').next().map(str::to_owned));
        }
        address = address.join(page.headers().get("location").with_context(|| format!("{page:?}"))?.to_str()?)?;
    }
    browser.get(address).send().await.ok();
    assert!(login.ended().await?.success(), "{}", login.log()?);
    Ok(())
}
