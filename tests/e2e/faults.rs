//! Colleagues, wrong passwords and second watchers. `watcher rehearse crashes` covers kills and lost replies.

#[cfg(target_os = "linux")]
mod disk;
mod outages;

use abap::{Include, ObjectName};
use anyhow::Result;
use lab::app::{SMALL_ORDER, VALUE_HELP};
use rehearsals::rig::{Process, class, wait_for};

use crate::scene::*;

#[tokio::test]
async fn an_approval_outlasts_a_colleagues_lock_and_the_page_names_them() -> Result<()> {
    let rig = orders_lab().await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    let editor = rig.colleague.lock(&pricing()).await?;
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "applying");
    let page = http().get(text(&case, "url")).send().await?.text().await?;
    assert!(page.contains(&format!("{} has the object locked", lab::COLLEAGUE.user)));
    editor.close().await?;
    in_state(&rig, "fixed").await?;
    Ok(())
}

#[tokio::test]
async fn a_lock_can_outlast_an_approval_but_not_a_restore() -> Result<()> {
    let rig = orders_lab().await?;
    rig.set_timing("approval = \"8s\"")?;
    let original = rig.colleague.active(&value_help()).await?;
    let (_service, fixed) = case_of(&rig, VALUE_HELP).await?;
    decide(&rig, "approve", &fixed).await?;
    let editors = [rig.colleague.lock(&value_help()).await?, rig.colleague.lock(&pricing()).await?];
    assert_eq!(decide(&rig, "broken", &fixed).await?["state"], "applying");
    rig.dumps(SMALL_ORDER.trigger).await?;
    decide(&rig, "approve", &rig.settled(1).await?).await?;

    assert!(text(&in_state(&rig, "expired").await?, "message").contains("ran out before"));
    assert_eq!(rig.cases().await?[0]["state"], "applying");
    for editor in editors {
        editor.close().await?;
    }
    in_state(&rig, "restored").await?;
    assert_eq!(rig.colleague.active(&value_help()).await?, original);
    assert!(!rig.requests()?.iter().any(|request| request.method == "PUT" && request.path.contains("pricing")));
    Ok(())
}

#[tokio::test]
async fn keep_leads_out_of_recovery_and_leaves_the_colleagues_text() -> Result<()> {
    let rig = orders_lab().await?;
    let (_service, case) = case_of(&rig, VALUE_HELP).await?;
    decide(&rig, "approve", &case).await?;
    rig.colleague.edit(&value_help(), Include::Main, |old| format!("// theirs\n{old}")).await?;
    let (theirs, stuck) = (rig.colleague.active(&value_help()).await?, decide(&rig, "broken", &case).await?);
    let against_original = text(&stuck["recovery"], "against_original");
    assert!(against_original.contains("+// theirs") && against_original.contains("valueHelpDefinition"), "{stuck}");

    assert_eq!(rig.run(&["undo", text(&case, "id")]).await?.code, Some(1));
    assert_eq!(rig.settled(0).await?["state"], "recovery_required");
    assert_eq!(decide(&rig, "keep", &case).await?["state"], "stale");
    assert_eq!(rig.colleague.saved(&value_help()).await?, theirs);
    Ok(())
}

#[tokio::test]
async fn reset_writes_only_the_labs_own_objects() -> Result<()> {
    let rig = orders_lab().await?;
    for (name, package) in [("ZCL_THEIRS", "$TMP"), ("ZCL_DL_THEIRS", lab::PACKAGE)] {
        rig.colleague.0.create_class(&ObjectName::new(name)?, package, "theirs").await?;
        rig.colleague.draft(&class(name)?, Include::Main, |old| format!("* theirs\n{old}")).await?;
    }
    rig.colleague.draft(&pricing(), Include::Main, |old| format!("* theirs\n{old}")).await?;
    rig.json(&["reset"]).await?;
    let written = writes(&rig)?;
    assert!(!written.is_empty() && written.iter().all(|path| path.contains("ZCL_DL_PRICING")), "{written:?}");
    Ok(())
}

#[tokio::test]
async fn a_wrong_password_costs_one_logon_and_one_push_and_correcting_it_is_enough() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    let (right, wrong) = (format!("\npassword = \"{}\"", lab::WATCHER.password), "\npassword = \"wrong\"");
    rig.edit_configuration(|text| text.replace(&right, wrong))?;
    for _ in 0..2 {
        let output = rig.run(&["analyze", "latest"]).await?;
        assert!(output.code == Some(1) && output.stderr.contains("refused the logon"), "{output:?}");
    }
    let mut service = Process::spawn(rig.command(&["run"]))?;
    service.wait_for_line("refused the logon").await?;
    let inbox = http().get(text(&rig.json(&["inbox"]).await?, "url")).send().await?.text().await?;
    assert!(inbox.contains("its dumps are not noticed"), "{inbox}");
    let refused = rig.requests()?.iter().filter(|request| request.status == 401).count();
    assert_eq!((refused, phone.pushes().await.len()), (1, 1));

    rig.edit_configuration(|text| text.replace(wrong, &right))?;
    service.wait_for_line("watching ").await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    in_state(&rig, "awaiting_approval").await.map(drop)
}

#[tokio::test]
async fn a_second_service_on_the_same_state_is_refused() -> Result<()> {
    let rig = orders_lab().await?;
    let _first = rig.service(&[]).await?;
    let second = rig.run(&["start"]).await?;
    assert!(second.code == Some(1) && second.stderr.contains("another watcher is running"), "{second:?}");
    rig.dumps(SMALL_ORDER.trigger).await?;
    assert_eq!(http().get(text(&rig.settled(0).await?, "url")).send().await?.status(), 200);
    Ok(())
}

#[tokio::test]
async fn of_two_installations_that_are_approved_at_once_only_one_writes() -> Result<()> {
    let rig = orders_lab().await?;
    let own = std::fs::read_to_string(rig.folder().join("watcher.toml"))?;
    let other = rig.folder().join("other/watcher.toml");
    std::fs::create_dir(rig.folder().join("other"))?;
    let (own, _) = own.split_once("[[system.traces]]").unwrap();
    std::fs::write(&other, format!("{own}trial_class = \"zcl_other_trial\"\n[timing]\nretry = \"50ms\""))?;
    let other = other.to_str().unwrap();
    let (_first, case) = case_of(&rig, SMALL_ORDER).await?;
    let _second = rig.service(&["--config", other]).await?;
    let others_case = async |states: &[&str]| {
        let fits = |case: &serde_json::Value| states.iter().any(|state| case["state"] == *state);
        let found = async || Ok(Some(rig.json(&["cases", "--config", other]).await?[0].take()).filter(fits));
        wait_for("the other's case", found).await
    };

    let twin = others_case(&["awaiting_approval"]).await?;
    let approve_twin = ["approve", text(&twin, "id"), "--config", other];
    tokio::try_join!(decide(&rig, "approve", &case), rig.json(&approve_twin))?;
    let ends = [rig.settled(0).await?, others_case(&["fixed", "stale"]).await?];
    let mut states = ends.each_ref().map(|case| text(case, "state"));
    states.sort_unstable();
    assert_eq!(states, ["fixed", "stale"]);
    Ok(())
}

#[tokio::test]
async fn a_push_waits_for_ntfy_to_come_back() -> Result<()> {
    let mut rig = orders_lab().await?;
    let nobody = format!("http://127.0.0.1:{}", crate::support::process::free_port());
    rig.environment = vec![("NTFY_URL".into(), nobody), ("NTFY_TOPIC".into(), "tests".into())];
    let (mut service, _) = case_of(&rig, SMALL_ORDER).await?;
    service.wait_for_line("a push is held up").await?;
    service.kill().await?;

    let phone = Phone::for_rig(&mut rig);
    let _service = rig.service(&[]).await?;
    assert_eq!(tap(&phone.push("Fix ready").await?, "Approve").await?, 200);
    Ok(())
}

#[tokio::test]
async fn somebody_elses_class_is_never_taken_for_the_trial_class() -> Result<()> {
    let rig = orders_lab().await?;
    rig.edit_configuration(|text| {
        text.replace("writable = true", "writable = true\ntrial_class = \"zcl_dl_exchange\"")
    })?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    assert!(case["state"] == "failed" && text(&case, "message").contains("did not create it"), "{case}");
    assert_eq!(writes(&rig)?, [""; 0]);
    Ok(())
}
