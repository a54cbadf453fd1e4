//! Colleagues, wrong passwords and second watchers. `watcher rehearse crashes` covers kills and lost replies.

use anyhow::Result;
use lab::app::SMALL_ORDER;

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
async fn a_wrong_password_costs_one_logon_and_one_push_and_correcting_it_is_enough() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    let (right, wrong) = (format!("\npassword = \"{}\"", lab::WATCHER.password), "\npassword = \"wrong\"");
    rig.edit_configuration(|text| text.replace(&right, wrong))?;
    for command in [&["run"][..], &["run"], &["analyze", "latest"]] {
        let output = rig.run(command).await?;
        assert!(output.code == Some(1) && output.stderr.contains("refused the logon"), "{output:?}");
    }
    assert_eq!(
        (rig.requests()?.iter().filter(|request| request.status == 401).count(), phone.pushes().await.len()),
        (1, 1)
    );
    rig.edit_configuration(|text| text.replace(wrong, &right))?;
    case_of(&rig, SMALL_ORDER).await.map(drop)
}

#[tokio::test]
async fn a_second_service_on_the_same_state_is_refused() -> Result<()> {
    let rig = orders_lab().await?;
    let _first = rig.service(&[]).await?;
    let second = rig.run(&["start"]).await?;
    assert!(second.code == Some(1) && second.stderr.contains("another watcher is running"), "{second:?}");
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
