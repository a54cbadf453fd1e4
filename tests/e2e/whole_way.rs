//! From a dump to its end, the way that users go.

use abap::{Include, Source};
use anyhow::Result;
use lab::app::{SMALL_ORDER, UNKNOWN_CURRENCY, VALUE_HELP};
use rehearsals::rig::{Process, cleared};

use crate::first_run::LEAST_FRIENDLY;
use crate::scene::*;
use crate::support::browser::visit;
use crate::support::sshd::Sshd;

#[tokio::test]
async fn a_dump_seen_over_ssh_is_fixed_by_the_approve_button_of_its_push() -> Result<()> {
    let (mut rig, sshd) = (lab_with(&["--quirk", LEAST_FRIENDLY]).await?, Sshd::start());
    let phone = Phone::for_rig(&mut rig);
    let Sshd { port, user, key_file, known_hosts, .. } = &sshd;
    let ssh = format!(
        "ssh = {{ host = \"127.0.0.1\", port = {port}, user = {user:?}, key_file = {key_file:?}, known_hosts = {known_hosts:?} }}"
    );
    rig.edit_configuration(|text| text.replace("[[system.traces]]", &format!("[[system.traces]]\n{ssh}")))?;
    // With no sweep in reach, only a marker can bring the dump.
    rig.set_timing("sweep = \"24h\"")?;
    let mut service = rig.service(&[]).await?;
    service.wait_for_line("following traces").await?;

    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    let push = phone.push("Fix ready: GETWA_NOT_ASSIGNED").await?;
    let case = rig.settled(0).await?;
    assert_eq!(
        (text(&case, "verdict"), text(&case, "evidence"), text(&push, "click")),
        ("code_fix", "proven", text(&case, "url"))
    );

    assert_eq!(tap(&push, "Approve").await?, 200);
    phone.push("Fixed").await?;
    let active = rig.colleague.active(&pricing()).await?;
    let mut approved = active.clone();
    approved.set(Include::Main, Source::new(text(&case, "fixed_source")));
    assert!(active.is_laid_out_from(&approved), "{active:?}");
    assert!(active.get(Include::TestClasses).as_str().ends_with(text(&case, "test_source")));
    assert!(!rig.dumps(SMALL_ORDER.trigger).await?);
    assert_eq!((rig.cases().await?.len(), phone.pushes().await.len()), (1, 2));
    assert!(service.stop().await?.success());
    Ok(())
}

#[tokio::test]
async fn the_value_help_is_fixed_and_confirmed_in_a_browser() -> Result<()> {
    let rig = orders_lab().await?;
    let (_service, case) = case_of(&rig, VALUE_HELP).await?;
    let changed = text(&case, "diff").lines().skip(2).filter(|line| line.starts_with(['+', '-'])).count();
    assert_eq!((text(&case, "evidence"), changed), ("checked", 1));

    visit(text(&case, "url"), Some("Approve"));
    in_state(&rig, "awaiting_reclick").await?;
    assert!(!rig.dumps(VALUE_HELP.trigger).await?);
    assert!(visit(text(&case, "url"), Some("Works")).contains("The fix stays"));
    assert_eq!(rig.settled(0).await?["state"], "fixed");
    Ok(())
}

#[tokio::test]
async fn a_missing_row_is_named_and_nothing_is_offered_or_written() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    let (_service, case) = case_of(&rig, UNKNOWN_CURRENCY).await?;
    assert_eq!((text(&case, "state"), text(&case, "verdict")), ("diagnosed", "data_fix"));
    assert_eq!(case["data_action"], "Add a row to table ZDL_RATE with CURRENCY = 'XYZ'.");
    let push = phone.push("Data missing").await?;
    assert!(text(&push, "message").contains("'XYZ'") && button(&push, "Approve").is_err());
    assert_eq!(rig.run(&["approve", text(&case, "id")]).await?.code, Some(1));
    assert_eq!(writes(&rig)?, [""; 0]);
    Ok(())
}

#[tokio::test]
async fn abap_that_the_lab_has_never_seen_is_fixed() -> Result<()> {
    let Some(src) = shared("cases/ticket-average/src") else { return Ok(()) };
    let rig = lab_with(&["--src", src.to_str().unwrap()]).await?;
    let _service = rig.service(&[]).await?;
    assert!(rig.dumps("ZCL_CS_DASHBOARD").await?);
    assert_eq!(decide(&rig, "approve", &rig.settled(0).await?).await?["state"], "fixed");
    assert!(!rig.dumps("ZCL_CS_DASHBOARD").await?);
    Ok(())
}

#[tokio::test]
async fn a_missing_row_in_abap_that_the_lab_has_never_seen_is_named() -> Result<()> {
    let Some(src) = shared("cases/number-prefix-missing/src") else { return Ok(()) };
    let rig = lab_with(&["--src", src.to_str().unwrap()]).await?;
    let _service = rig.service(&[]).await?;
    assert!(!rig.dumps("ZCL_BC_PREFIX_SEED").await? && rig.dumps("ZCL_BC_DOCUMENT_PRINT").await?);
    let case = rig.settled(0).await?;
    assert!(
        case["verdict"] == "data_fix" && text(&case, "data_action").contains("ZBC_DOC_PREFIX with OFFICE = 'RIGA'")
    );
    Ok(())
}

fn demo(folder: &tempfile::TempDir, arguments: &[&str]) -> tokio::process::Command {
    let mut command = cleared(PROGRAM.as_ref());
    command.arg("demo").args(arguments).current_dir(folder.path()).envs(rehearsals::rig::lab_environment());
    command
}

#[tokio::test]
async fn a_click_on_the_orders_page_of_the_demo_leads_to_a_proposal_page() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut demo = Process::spawn(demo(&folder, &[]))?;
    let address = |line: String| line[line.find("http").unwrap()..].to_owned();
    visit(&address(demo.wait_for_line("Orders page").await?), Some("Customer value help"));
    assert!(visit(&address(demo.wait_for_line("Page: ").await?), None).contains("points at ZDL_CUSTOMER_VH itself"));
    assert!(demo.stop().await?.success());
    Ok(())
}
