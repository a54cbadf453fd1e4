//! Beyond yes and no, by command: pause, mute, offer again, patches, the audit record, and who may reach the page.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use abap::Include;
use anyhow::Result;
use axum::response::IntoResponse;
use lab::app::{SMALL_ORDER, UNKNOWN_CURRENCY, VALUE_HELP};
use rehearsals::rig::{Output, Relay, cleared};
use serde_json::Value;

use crate::engines::{PRICING_GUARD, pricing_fix, use_model};
use crate::scene::*;
use crate::support::model::{Answer, Model};
use crate::support::process::{free_port, program};

#[tokio::test]
async fn a_pause_outlasts_a_restart_and_holds_back_trials_model_calls_and_writes_but_not_intake() -> Result<()> {
    let (mut rig, model) = (orders_lab().await?, Model::playing([Answer::Try(pricing_fix(PRICING_GUARD))]));
    use_model(&mut rig, &model);
    let mut service = rig.service(&[]).await?;
    rig.json(&["pause"]).await?;
    service.kill().await?;
    let _service = rig.service(&[]).await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    assert_eq!(rig.case_where("both dumps", |case| case["count"] == 2).await?["state"], "queued");
    assert!(writes(&rig)?.is_empty() && model.requests().is_empty());

    rig.json(&["resume"]).await?;
    let case = rig.settled(0).await?;
    rig.json(&["pause"]).await?;
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "applying");
    assert!(writes_outside_trial(&rig)?.is_empty());
    rig.json(&["resume"]).await?;
    in_state(&rig, "fixed").await.map(drop)
}

#[tokio::test]
async fn a_proposal_is_recalled_once_and_after_expiry_offered_again_with_a_new_token_and_no_model_call() -> Result<()> {
    let (mut rig, model) = (orders_lab().await?, Model::playing([Answer::Try(pricing_fix(PRICING_GUARD))]));
    use_model(&mut rig, &model);
    let phone = Phone::for_rig(&mut rig);
    rig.set_timing("approval = \"6s\"")?;
    let (mut service, case) = case_of(&rig, SMALL_ORDER).await?;
    phone.push("Expired").await?;
    let pushes = phone.pushes().await;
    let kinds = Vec::from_iter(pushes.iter().filter_map(|push| text(push, "title").split(':').next()));
    assert_eq!(kinds, ["Fix ready", "Expires soon", "Expired"]);
    service.stop().await?;
    rig.edit_configuration(|text| text.replace("\"6s\"", "\"1h\""))?;
    let _service = rig.service(&[]).await?;

    let original = rig.colleague.active(&pricing()).await?;
    rig.colleague.edit(&pricing(), Include::Main, |text| format!("\" Mine.\n{text}")).await?;
    let refused = rig.run(&["offer", text(&case, "id")]).await?;
    assert!(refused.code == Some(1) && refused.stdout.contains("has changed"), "{refused:?}");
    rig.colleague.edit(&pricing(), Include::Main, |_| main_of(&original).into()).await?;
    assert_eq!(decide(&rig, "offer", &case).await?["state"], "awaiting_approval");
    assert_eq!(tap(&pushes[0], "Approve").await?, 409);
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "fixed");
    assert_eq!(model.requests().len(), 1);
    Ok(())
}

#[tokio::test]
async fn a_failed_case_is_analyzed_again_on_request() -> Result<()> {
    let rig = orders_lab().await?;
    let mut service = rig.service(&["--agent-command", "exit 1"]).await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    let case = in_state(&rig, "failed").await?;
    service.stop().await?;
    assert_eq!(decide(&rig, "retry", &case).await?["state"], "queued");
    let _service = rig.service(&[]).await?;
    assert_eq!(rig.settled(0).await?["state"], "awaiting_approval");
    Ok(())
}

#[tokio::test]
async fn a_muted_error_is_counted_and_neither_analyzed_nor_pushed() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    rig.json(&["mute", "--error", "getwa_not_assigned"]).await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    assert!(case["muted"] == true && case["verdict"].is_null(), "{case}");
    rig.dumps(SMALL_ORDER.trigger).await?;
    rig.dumps(UNKNOWN_CURRENCY.trigger).await?;
    phone.push("Data missing").await?;
    assert!(rig.settled(0).await?["count"] == 2 && phone.pushes().await.len() == 1 && writes(&rig)?.is_empty());

    rig.json(&["unmute", "--error", "GETWA_NOT_ASSIGNED"]).await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    phone.push("Fix ready").await.map(drop)
}

#[tokio::test]
async fn git_applies_the_patch_and_the_audit_record_leads_to_every_replaced_text() -> Result<()> {
    let rig = orders_lab().await?;
    let original = rig.colleague.active(&pricing()).await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    decide(&rig, "approve", &case).await?;
    let fixed = rig.colleague.active(&pricing()).await?;
    decide(&rig, "undo", &case).await?;

    let checkout = tempfile::tempdir()?;
    lab::files(None)?.iter().try_for_each(|(name, text)| fs::write(checkout.path().join(name), text))?;
    fs::write(checkout.path().join("fix.patch"), rig.run(&["patch", text(&case, "id")]).await?.stdout)?;
    let mut git = cleared(&program("git"));
    git.args(["apply", "fix.patch"]).current_dir(checkout.path());
    assert_eq!(Output::of(git).await?.stderr, "");
    for include in [Include::Main, Include::TestClasses] {
        let patched = fs::read_to_string(checkout.path().join(pricing().file_name(include)))?;
        assert_eq!(patched, format!("{}\n", fixed.get(include)));
    }

    let record: Vec<Value> = serde_json::from_value(rig.json(&["audit"]).await?)?;
    let actions = Vec::from_iter(record.iter().map(|entry| text(entry, "action"))).join(" ");
    assert_eq!(actions, "approve write_fix write_fix verified undo write_original write_original restored");
    assert!(text(&record[0], "by").starts_with("account") && record[0]["binding"] == case["binding"]);
    for (side, sources) in [("before", &original), ("after", &fixed)] {
        assert_eq!(rig.run(&["source", text(&record[1], side)]).await?.stdout.trim_end(), main_of(sources));
    }
    assert_eq!(rig.run(&["audit", "--csv"]).await?.stdout.lines().count(), 1 + record.len());

    let store = rusqlite::Connection::open(rig.folder().join("state/watcher.db"))?;
    let forge = "UPDATE audit SET body = replace(body, 'account', 'approver')";
    assert!(store.execute(forge, []).is_err() && store.execute("DELETE FROM audit", []).is_err());
    store.execute_batch(&format!("DROP TRIGGER audit_update; {forge}"))?;
    assert!(rig.run(&["audit"]).await?.stderr.contains("was altered"));
    Ok(())
}

#[tokio::test]
async fn a_link_opens_only_its_own_case_and_no_key_or_token_is_logged_or_readable_by_others() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    let (service, first) = case_of(&rig, SMALL_ORDER).await?;
    rig.dumps(VALUE_HELP.trigger).await?;
    let (second, inbox) = (rig.settled(1).await?, rig.json(&["inbox"]).await?);
    let (_, key) = text(&first, "url").split_once('?').unwrap();
    for other in [&second, &inbox] {
        let (address, _) = text(other, "url").split_once('?').unwrap();
        assert_eq!(http().get(text(other, "url")).send().await?.status(), 200);
        assert_eq!(http().get(format!("{address}?{key}")).send().await?.status(), 404);
    }
    let push = phone.push("Fix ready: GETWA").await?;
    let (approve, token) = (text(button(&push, "Approve")?, "url"), text(button(&push, "Approve")?, "body"));
    let elsewhere = approve.replace(text(&first, "id"), text(&second, "id"));
    assert_eq!(http().post(elsewhere).body(token.to_owned()).send().await?.status(), 404);
    assert_eq!(tap(&push, "Approve").await?, 200);
    in_state(&rig, "fixed").await?;
    for secret in [key, token].map(|pair| pair.split_once('=').unwrap().1) {
        assert!(secret.len() >= 32 && !service.log()?.contains(secret));
    }
    let state = rig.folder().join("state");
    for path in fs::read_dir(&state)?.map(|entry| entry.unwrap().path()).chain([state]) {
        assert_eq!(fs::metadata(&path)?.permissions().mode() & 0o077, 0, "{path:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_wildcard_address_is_refused_without_https_and_approvers_and_the_page_can_serve_https_itself() -> Result<()> {
    let (rig, port) = (orders_lab().await?, free_port());
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()])?;
    fs::write(rig.folder().join("page.pem"), made.cert.pem())?;
    fs::write(rig.folder().join("page.key"), made.signing_key.serialize_pem())?;
    let https = format!("url = \"https://localhost:{port}\"\ncertificate = \"page.pem\"\nkey = \"page.key\"");
    for (tables, missing) in [("[page]\nlisten = \"0.0.0.0\"", "HTTPS"), (https.as_str(), "named approvers")] {
        rig.configure(tables)?;
        let refused = rig.run(&["run"]).await?;
        assert!(refused.code == Some(2) && refused.stderr.contains(missing), "{refused:?}");
    }

    rig.edit_configuration(|text| text.replace("listen = \"0.0.0.0\"", &format!("port = {port}")))?;
    rig.edit_configuration(|text| text.replace("//localhost", "//watcher.invalid"))?;
    assert!(rig.run(&["run"]).await?.stderr.contains("behind a reverse proxy, the page needs named approvers"));
    rig.edit_configuration(|text| text.replace("//watcher.invalid", "//localhost"))?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    let trusted = reqwest::Certificate::from_der(made.cert.der())?;
    let client = reqwest::Client::builder().no_proxy().add_root_certificate(trusted).build()?;
    assert!(client.get(text(&case, "url")).send().await?.text().await?.contains("Approve"));
    assert!(http().get(format!("http://127.0.0.1:{port}/")).send().await.is_err());
    Ok(())
}

#[tokio::test]
async fn another_try_has_a_budget_of_its_own() -> Result<()> {
    let (mut rig, model) = (orders_lab().await?, Model::playing([Answer::Say("Prose.".into())]));
    use_model(&mut rig, &model);
    rig.configure("[budget]\ncalls_per_case = 1")?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    model.play_for("", [Answer::Try(pricing_fix(PRICING_GUARD))]);
    decide(&rig, "retry", &case).await?;
    assert_eq!(rig.settled(0).await?["state"], "awaiting_approval");
    assert_eq!(model.requests().len(), 2);
    Ok(())
}

#[tokio::test]
async fn an_empty_binding_approves_nothing_and_a_killed_command_still_reaches_the_service() -> Result<()> {
    let mut rig = orders_lab().await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    assert_eq!(rig.run(&["approve", text(&case, "id"), "--binding", ""]).await?.code, Some(2));
    assert_eq!(rig.cases().await?[0]["state"], "awaiting_approval");
    rig.environment.push(("CRASH_AFTER".into(), "decision".into()));
    assert_eq!(rig.run(&["approve", text(&case, "id")]).await?.code, None);
    in_state(&rig, "fixed").await.map(drop)
}

#[tokio::test]
async fn pushes_take_the_configured_proxy_and_none_from_the_environment() -> Result<()> {
    let mut rig = orders_lab().await?;
    let (phone, calls) = (Phone::for_rig(&mut rig), Arc::new(AtomicUsize::new(0)));
    let count = calls.clone();
    let take = move |_| {
        count.fetch_add(1, SeqCst);
        async { Some("{}".into_response()) }
    };
    let proxy = Relay::start(&phone.0.url, take).await?;
    rig.environment.extend(["HTTP_PROXY", "http_proxy", "ALL_PROXY"].map(|name| (name.into(), proxy.url.clone())));
    rig.run(&["doctor"]).await?;
    assert_eq!((calls.load(SeqCst), phone.pushes().await.len()), (0, 1));
    rig.configure(&format!("[ntfy]\nproxy = {:?}", proxy.url))?;
    rig.run(&["doctor"]).await?;
    assert_eq!((calls.load(SeqCst), phone.pushes().await.len()), (1, 1));
    Ok(())
}
