//! Which dumps become cases.

mod storms;

use abap::Include;
use anyhow::Result;
use lab::app::{SMALL_ORDER, UNKNOWN_CURRENCY, VALUE_HELP};
use rehearsals::rig::class;

use crate::scene::*;
use crate::support::model::{Answer, Fix, Model};

#[tokio::test]
async fn dumps_from_before_the_start_are_caught_up_and_those_of_others_and_of_tests_do_not_count() -> Result<()> {
    let rig = orders_lab().await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    rig.colleague.0.run_class(&class(UNKNOWN_CURRENCY.trigger)?.name).await?;
    let mut service = rig.service(&[]).await?;
    rig.settled(0).await?;
    service.stop().await?;

    // Its trial has dumped meanwhile, under the watcher's own user.
    rig.edit_configuration(|text| {
        text.replace("dump_users = [", &format!("dump_users = [\"{}\", ", lab::WATCHER.user))
    })?;
    let _service = rig.service(&[]).await?;
    let cases = rig.cases().await?;
    assert!(cases.len() == 1 && cases[0]["count"] == 2, "{cases:?}");
    Ok(())
}

#[tokio::test]
async fn a_dump_that_is_listed_late_is_waited_for() -> Result<()> {
    let rig = lab_with(&["--feed-lag", "3"]).await?;
    rig.set_timing("sweep = \"24h\"")?;
    assert_eq!(case_of(&rig, SMALL_ORDER).await?.1["state"], "awaiting_approval");
    Ok(())
}

#[tokio::test]
async fn sweeps_find_a_dump_without_any_trace_access() -> Result<()> {
    let rig = orders_lab().await?;
    rig.edit_configuration(|text| text.replace("[[system.traces]]\ndir", "#"))?;
    rig.set_timing("sweep = \"1s\"")?;
    assert_eq!(case_of(&rig, SMALL_ORDER).await?.1["state"], "awaiting_approval");
    Ok(())
}

#[tokio::test]
async fn another_key_at_the_same_place_is_news_and_the_same_key_is_not() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    let (_service, _) = case_of(&rig, UNKNOWN_CURRENCY).await?;
    rig.dumps(UNKNOWN_CURRENCY.trigger).await?;
    let other = "out->write( zcl_dl_exchange=>in_euros( iv_amount = 1 iv_currency = 'ABC' ) ).";
    rig.colleague.edit(&class(SMALL_ORDER.trigger)?, Include::Main, |_| classrun(SMALL_ORDER.trigger, other)).await?;
    rig.dumps(SMALL_ORDER.trigger).await?;

    let case = rig.case_where("the new key", |case| text(case, "data_action").contains("'ABC'")).await?;
    rehearsals::rig::wait_for("its push", async || Ok((phone.pushes().await.len() > 1).then_some(()))).await?;
    let pushes = phone.pushes().await;
    assert!(case["count"] == 3 && pushes.len() == 2 && text(&pushes[1], "message").contains("'ABC'"), "{pushes:?}");
    Ok(())
}

#[tokio::test]
async fn a_dump_that_returns_after_its_fix_reopens_the_case() -> Result<()> {
    let rig = orders_lab().await?;
    let original = rig.colleague.active(&pricing()).await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    decide(&rig, "approve", &case).await?;
    rig.colleague.edit(&pricing(), Include::Main, |_| main_of(&original).to_owned()).await?;
    // The feed counts in seconds, and a dump in the very second of the fix may have come before it.
    let is_reopened =
        async || Ok((rig.dumps(SMALL_ORDER.trigger).await? && rig.settled(0).await?["state"] != "fixed").then_some(()));
    rehearsals::rig::wait_for("the case to reopen", is_reopened).await?;

    let again = decide(&rig, "approve", &rig.settled(0).await?).await?;
    assert!(
        again["state"] == "fixed" && again["timeline"].to_string().contains("dumped again after the fix"),
        "{again}"
    );
    Ok(())
}

#[tokio::test]
async fn a_statement_that_its_fix_has_moved_is_still_the_same_case_and_the_fix_can_be_undone() -> Result<()> {
    let share = "CLASS zcl_share DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS per_head IMPORTING heads TYPE i RETURNING VALUE(result) TYPE i.
ENDCLASS.
CLASS zcl_share IMPLEMENTATION.
  METHOD per_head.
    result = 100 / ( heads * ( heads - 1 ) ).
  ENDMETHOD.
ENDCLASS.";
    let with_heads = |name, heads| classrun(name, &format!("out->write( NEW zcl_share( )->per_head( {heads} ) )."));
    let (none, one) = (with_heads("zcl_none", 0), with_heads("zcl_one", 1));
    let files = [("zcl_share.clas.abap", share), ("zcl_none.clas.abap", &none), ("zcl_one.clas.abap", &one)];
    let mut rig = lab_of(&files).await?;
    let phone = Phone::for_rig(&mut rig);
    let test = crate::engines::test_class("cl_abap_unit_assert=>assert_initial( NEW zcl_share( )->per_head( 0 ) ).");
    let half_a_fix = Fix::new("ZCL_SHARE", "result = 100", "CHECK heads > 0.\n    result = 100", Some(&test));
    let model = Model::playing([Answer::Try(half_a_fix), Answer::verdict("unsure", "It needs a person.")]);
    crate::engines::use_model(&mut rig, &model);
    let _service = rig.service(&[]).await?;
    rig.dumps("ZCL_NONE").await?;
    assert_eq!(decide(&rig, "approve", &rig.settled(0).await?).await?["state"], "fixed");

    let says_so = async || {
        rig.dumps("ZCL_ONE").await?;
        assert_eq!(rig.cases().await?.len(), 1);
        Ok(phone.pushes().await.into_iter().find(|push| text(push, "message").contains("dumped again after the fix")))
    };
    rehearsals::rig::wait_for("the push", says_so).await?;
    assert_eq!(decide(&rig, "undo", &rig.cases().await?[0]).await?["state"], "restored");
    assert_eq!(main_of(&rig.colleague.active(&class("ZCL_SHARE")?).await?), share);
    Ok(())
}

#[tokio::test]
async fn old_cases_are_pruned_unless_they_are_open_or_hold_a_fix_and_their_dumps_stay_seen() -> Result<()> {
    let rig = orders_lab().await?;
    let (mut service, case) = case_of(&rig, SMALL_ORDER).await?;
    decide(&rig, "approve", &case).await?;
    for (place, scenario) in [(1, UNKNOWN_CURRENCY), (2, VALUE_HELP)] {
        rig.dumps(scenario.trigger).await?;
        rig.settled(place).await?;
    }
    let mut states_after_restart = async || {
        service.stop().await?;
        service = rig.service(&[]).await?;
        anyhow::Ok(Vec::from_iter(rig.cases().await?.iter().map(|case| text(case, "state").to_owned())))
    };
    assert_eq!(states_after_restart().await?, ["fixed", "diagnosed", "awaiting_approval"]);
    rig.set_timing("keep = \"10ms\"")?;
    assert_eq!(states_after_restart().await?, ["fixed", "awaiting_approval"]);
    assert_eq!(states_after_restart().await?, ["fixed", "awaiting_approval"]);
    Ok(())
}

#[tokio::test]
async fn code_that_was_fixed_by_hand_since_the_dump_is_already_changed() -> Result<()> {
    let rig = orders_lab().await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    let by_hand = |old: &str| old.replace(crate::engines::PRICING_STATEMENT, crate::engines::PRICING_GUARD);
    rig.colleague.edit(&pricing(), Include::Main, by_hand).await?;
    let case = rig.json(&["analyze", "latest"]).await?;
    assert_eq!(case["verdict"], "already_changed", "{case}");
    Ok(())
}

#[tokio::test]
async fn two_broken_views_are_two_cases_and_a_line_that_an_edit_has_moved_is_one() -> Result<()> {
    let rig = orders_lab().await?;
    rig.json(&["pause"]).await?;
    let _service = rig.service(&[]).await?;
    let counts_after = async |dumps: u64| {
        let counted = async || {
            let counts = Vec::from_iter(rig.cases().await?.iter().filter_map(|case| case["count"].as_u64()));
            Ok((counts.iter().sum::<u64>() == dumps).then_some(counts))
        };
        rehearsals::rig::wait_for("the dumps", counted).await
    };
    rig.dumps(SMALL_ORDER.trigger).await?;
    counts_after(1).await?;
    let push_down = |old: &str| old.replace("rv_percent = <ls_tier>", "CLEAR rv_percent.\n    rv_percent = <ls_tier>");
    rig.colleague.edit(&pricing(), Include::Main, push_down).await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    assert_eq!(counts_after(2).await?, [2]);

    let twin = rehearsals::rig::view("ZDL_PAYER_VH")?;
    let broken = main_of(&rig.colleague.active(&value_help()).await?).replace("ZDL_CUSTOMER_VH", "ZDL_PAYER_VH");
    rig.colleague.0.create(&twin, lab::PACKAGE, "A second broken view").await?;
    rig.colleague.edit(&twin, Include::Main, |_| broken).await?;
    for view in ["ZDL_CUSTOMER_VH", "ZDL_PAYER_VH"] {
        let opens = classrun(SMALL_ORDER.trigger, &format!("out->write( cl_lab_value_help=>open( '{view}' ) )."));
        rig.colleague.edit(&class(SMALL_ORDER.trigger)?, Include::Main, |_| opens).await?;
        assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    }
    assert_eq!(counts_after(4).await?, [2, 1, 1]);
    Ok(())
}
