//! Systems that take no password: OAuth tokens from oidc-provider, a browser's session, and a client certificate.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use axum::http::{Method, StatusCode};
use axum::response::IntoResponse;
use lab::app::SMALL_ORDER;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rehearsals::rig::{Call, Process, Rig, cleared};
use serde_json::{Value, json};

use crate::first_run::{LEAST_FRIENDLY, init};
use crate::scene::*;
use crate::support::process::{program, repository};

const CLIENT: (&str, &str) = ("sb-watcher!b1", "a-dummy-secret");
const CLOUD_SCOPE: &str = "--packages $ZDUMP* --writable --trial-package ZLAB_LOCAL";

#[tokio::test]
async fn one_sign_in_lasts_through_a_fix_whose_every_write_meets_an_expired_token() -> Result<()> {
    let (rig, expired) = (lab_with(&["--quirk", "abap-cloud"]).await?, Arc::new(Mutex::new(Vec::new())));
    let (_server, issuer) = serve(&rig, "oauth-server.js", &[CLIENT.0, CLIENT.1]).await?;
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    let gateway = rig.relay({
        let (issuer, expired) = (issuer.clone(), expired.clone());
        move |call| admit(call, issuer.clone(), expired.clone())
    });
    let gateway = gateway.await?;

    let key = json!({ "url": gateway.url, "uaa": { "url": issuer, "clientid": CLIENT.0, "clientsecret": CLIENT.1 } });
    std::fs::write(rig.folder().join("key.json"), key.to_string())?;
    init(&rig, &format!("--service-key key.json {CLOUD_SCOPE}")).await?;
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

#[tokio::test]
async fn a_browsers_session_carries_a_fix_and_a_new_one_takes_over_when_it_has_ended() -> Result<()> {
    let quirks = LEAST_FRIENDLY.replace("no-logoff", "browser-logon,abap-cloud");
    let rig = lab_with(&["--quirk", &quirks]).await?;
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    let for_browsers = rig.url.replace("127.0.0.1", "localhost");
    init(&rig, &format!("--url {for_browsers} --browser-sign-in {CLOUD_SCOPE}")).await?;
    assert!(rig.run(&["login"]).await?.stderr.contains(&format!("Make the system's url {}", rig.url)));
    rig.edit_configuration(|text| text.replace(&for_browsers, &rig.url))?;
    rig.set_timing("retry = \"50ms\"")?;
    assert!(rig.run(&["doctor"]).await?.stdout.contains("Run `watcher login`"));

    sign_in_for_ticket(&rig).await?;
    let doctor = rig.run(&["doctor"]).await?;
    assert_eq!(doctor.code, Some(0), "{doctor:?}");
    let service = rig.service(&[]).await?;
    let case = rig.settled(0).await?;
    assert_eq!(case["evidence"], "proven", "{case}");

    let saved: Value = serde_json::from_slice(&std::fs::read(rig.folder().join("state/tokens-DEV"))?)?;
    let session = text(&saved, "SAP_SESSIONID_LAB_001");
    let logoff = http().get(format!("{}/sap/public/bc/icf/logoff", rig.url));
    logoff.header("cookie", format!("SAP_SESSIONID_LAB_001={session}")).send().await?;
    let _approval = Process::spawn(rig.command(&["approve", text(&case, "id")]))?;
    rig.case_where("the write to be held up", |case| text(case, "message").contains("watcher login")).await?;
    sign_in_for_ticket(&rig).await?;
    in_state(&rig, "fixed").await?;
    assert!(!service.log()?.contains(session));
    Ok(())
}

#[tokio::test]
async fn a_client_certificate_goes_through_init_and_doctor_and_a_strangers_is_named() -> Result<()> {
    let rig = orders_lab().await?;
    let named = |name: &str| {
        let mut params = CertificateParams::new([name.into()]).unwrap();
        params.distinguished_name.push(DnType::CommonName, name);
        params
    };
    let mut ca = named("ca");
    ca.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let ca = CertifiedIssuer::self_signed(ca, KeyPair::generate()?)?;
    let save = |file: &str, pem: String| std::fs::write(rig.folder().join(file), pem);
    save("ca.pem", ca.pem())?;
    for (file, name) in [("server", "127.0.0.1"), ("own", lab::WATCHER.user), ("stranger", "NOBODY")] {
        let key = KeyPair::generate()?;
        save(&format!("{file}.pem"), named(name).signed_by(&key, &ca)?.pem())?;
        save(&format!("{file}.key"), key.serialize_pem())?;
    }
    // As `openssl pkcs12` writes it, and an editor on Windows saves it.
    let [certificate, key] =
        ["stranger.pem", "stranger.key"].map(|file| std::fs::read_to_string(rig.folder().join(file)));
    let bag = format!("\u{feff}Bag Attributes\n    localKeyID: 01\n{}Key Attributes: none\n{}", certificate?, key?);
    save("stranger.pem", bag.replace('\n', "\r\n"))?;
    let (_server, url) = serve(&rig, "tls-server.js", &[&rig.url, lab::WATCHER.user, lab::WATCHER.password]).await?;

    init(&rig, &format!("--url {url} --certificate stranger.pem --ca-file ca.pem --packages $ZDUMP* --writable"))
        .await?;
    let refused = rig.run(&["doctor"]).await?;
    assert!(refused.code == Some(1) && refused.stdout.contains("CERTRULE"), "{refused:?}");
    rig.edit_configuration(|text| text.replace("stranger.pem\"", "own.pem\"\nkey_file = \"own.key\""))?;
    let doctor = rig.run(&["doctor", "--report"]).await?;
    assert!(doctor.code == Some(0) && doctor.stdout.contains("written, activated, tested and emptied"), "{doctor:?}");
    assert!(std::fs::read_to_string(rig.folder().join("doctor-report.json"))?.contains(r#""logon": "certificate""#));
    Ok(())
}

/// Starts one of the servers in `tests/support`, and returns its address too.
async fn serve(rig: &Rig, script: &str, arguments: &[&str]) -> Result<(Process, String)> {
    let mut node = cleared(&program("node"));
    node.arg(repository().join("tests/support").join(script)).args(arguments).current_dir(rig.folder());
    let mut server = Process::spawn(node)?;
    let address = server.wait_for_line("serving ").await?.replace("serving ", "");
    Ok((server, address))
}

/// Does what a browser does: gives the password where it is asked for, and follows the redirect.
async fn sign_in_for_ticket(rig: &Rig) -> Result<()> {
    let mut login = Process::spawn(rig.command(&["login"]))?;
    let address = login.wait_for_line("/reentranceticket").await?;
    http().get(address).basic_auth(lab::WATCHER.user, Some(lab::WATCHER.password)).send().await.ok();
    assert!(login.ended().await?.success(), "{}", login.log()?);
    Ok(())
}

/// Lets a live token in as the lab's user, with a session only if one is asked for. The token ends with the first write
/// to each include of the target.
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
    let mut response = call.pass_on().await.ok()?;
    if !call.head.headers.contains_key("x-sap-security-session") {
        response.headers_mut().remove("set-cookie");
    }
    Some(response)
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
