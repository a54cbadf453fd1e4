//! Each way in which a proposal can end.

use abap::Include;
use anyhow::Result;
use lab::app::{SMALL_ORDER, VALUE_HELP};

use crate::scene::*;

#[tokio::test]
async fn a_rejected_fix_is_not_written_and_not_offered_again_until_the_source_changes() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    let (_service, _) = case_of(&rig, SMALL_ORDER).await?;
    let push = phone.push("Fix ready").await?;
    assert_eq!((tap(&push, "Reject").await?, tap(&push, "Approve").await?), (200, 409));

    rig.dumps(SMALL_ORDER.trigger).await?;
    let case = rig.case_where("the second dump", |case| case["count"] == 2).await?;
    assert!(case["state"] == "rejected" && writes_outside_trial(&rig)?.is_empty());

    rig.colleague.edit(&pricing(), Include::Main, |old| old.replace("percent = 12", "percent = 12 ")).await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    in_state(&rig, "awaiting_approval").await?;
    Ok(())
}

#[tokio::test]
async fn an_expired_proposal_takes_no_approval() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    rig.set_timing("approval = \"3s\"")?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    phone.push("Expired").await?;
    assert_eq!(tap(&phone.push("Fix ready").await?, "Approve").await?, 409);
    assert_eq!(rig.run(&["approve", text(&case, "id")]).await?.code, Some(1));
    assert!(rig.settled(0).await?["state"] == "expired" && writes_outside_trial(&rig)?.is_empty());
    Ok(())
}

#[tokio::test]
async fn a_proposal_over_a_changed_source_is_stale_and_is_made_afresh() -> Result<()> {
    let rig = orders_lab().await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    rig.colleague
        .edit(&pricing(), Include::Main, |old| old.replace("min_quantity = 200", "min_quantity = 300"))
        .await?;
    let theirs = rig.colleague.active(&pricing()).await?;
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "stale");
    assert_eq!(rig.colleague.saved(&pricing()).await?, theirs);

    rig.dumps(SMALL_ORDER.trigger).await?;
    let fresh = in_state(&rig, "awaiting_approval").await?;
    assert_eq!(rig.run(&["approve", text(&case, "id"), "--binding", text(&case, "binding")]).await?.code, Some(1));
    assert_eq!(decide(&rig, "approve", &fresh).await?["state"], "fixed");
    assert!(main_of(&rig.colleague.active(&pricing()).await?).contains("min_quantity = 300"));
    Ok(())
}

#[tokio::test]
async fn still_broken_brings_the_original_back() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    let original = rig.colleague.active(&value_help()).await?;
    let (_service, _) = case_of(&rig, VALUE_HELP).await?;
    tap(&phone.push("Fix ready").await?, "Approve").await?;
    tap(&phone.push("Try it again").await?, "Still broken").await?;
    phone.push("Restored").await?;
    assert_eq!(rig.colleague.active(&value_help()).await?, original);
    Ok(())
}

#[tokio::test]
async fn without_a_reclick_the_fix_stays_unconfirmed() -> Result<()> {
    let rig = orders_lab().await?;
    rig.set_timing("reclick = \"200ms\"")?;
    let (_service, case) = case_of(&rig, VALUE_HELP).await?;
    decide(&rig, "approve", &case).await?;
    in_state(&rig, "unconfirmed").await?;
    assert_eq!(main_of(&rig.colleague.active(&value_help()).await?), text(&case, "fixed_source"));
    Ok(())
}

#[tokio::test]
async fn commands_apply_and_undo_a_fix_without_the_service() -> Result<()> {
    let rig = orders_lab().await?;
    let original = rig.colleague.active(&pricing()).await?;
    let (mut service, case) = case_of(&rig, SMALL_ORDER).await?;
    service.stop().await?;
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "fixed");
    assert_eq!(decide(&rig, "undo", &case).await?["state"], "restored");
    assert_eq!(rig.colleague.active(&pricing()).await?, original);
    Ok(())
}

#[tokio::test]
async fn undo_leaves_an_object_alone_that_has_moved_on() -> Result<()> {
    let rig = orders_lab().await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    decide(&rig, "approve", &case).await?;
    rig.colleague.edit(&pricing(), Include::Main, |old| format!("\" theirs\n{old}")).await?;
    assert_eq!(rig.run(&["undo", text(&case, "id")]).await?.code, Some(1));
    assert_eq!(rig.settled(0).await?["state"], "fixed");
    assert!(main_of(&rig.colleague.active(&pricing()).await?).starts_with("\" theirs"));
    Ok(())
}
