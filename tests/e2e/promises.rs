//! One test for each promise in `docs/safety.md`.

use abap::Include;
use anyhow::Result;
use lab::app::{SMALL_ORDER, VALUE_HELP};
use rehearsals::rig::class;

use crate::engines::{PRICING_STATEMENT, pricing_fix, use_model};
use crate::scene::*;
use crate::support::model::{Answer, Model};

#[tokio::test]
async fn before_an_approval_only_the_trial_class_changes() -> Result<()> {
    let rig = orders_lab().await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    assert!(case["state"] == "awaiting_approval" && !writes(&rig)?.is_empty());
    assert_eq!(writes_outside_trial(&rig)?, [""; 0]);
    let trial = rig.colleague.saved(&class(TRIAL_CLASS)?).await?;
    assert!(trial.iter().all(|(_, source)| !source.as_str().contains("METHOD")), "{trial:?}");
    Ok(())
}

#[tokio::test]
async fn a_fix_is_written_only_over_the_source_it_was_made_from() -> Result<()> {
    let rig = orders_lab().await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    // The fix does not touch this include, and it was empty.
    rig.colleague.edit(&pricing(), Include::Definitions, |_| "TYPES ty_theirs TYPE i.".into()).await?;
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "stale");
    assert!(!rig.requests()?.iter().any(|r| r.method == "PUT" && r.path.contains("pricing/source")));
    Ok(())
}

#[tokio::test]
async fn nobody_elses_draft_is_overwritten_or_activated() -> Result<()> {
    let rig = orders_lab().await?;
    let (_service, case) = case_of(&rig, VALUE_HELP).await?;
    decide(&rig, "approve", &case).await?;
    let fixed = rig.colleague.active(&value_help()).await?;
    rig.colleague.draft(&value_help(), Include::Main, |old| format!("// theirs\n{old}")).await?;

    let stuck = decide(&rig, "broken", &case).await?;
    assert!(stuck["state"] == "recovery_required" && text(&stuck["recovery"], "against_fix").contains("+// theirs"));
    assert!(main_of(&rig.colleague.saved(&value_help()).await?).starts_with("// theirs"));
    assert_eq!(rig.colleague.active(&value_help()).await?, fixed);

    // It blocks that object only, and has a way out.
    rig.dumps(SMALL_ORDER.trigger).await?;
    assert_eq!(decide(&rig, "approve", &rig.settled(1).await?).await?["state"], "fixed");
    rig.colleague.draft(&value_help(), Include::Main, |old| old.replace("// theirs\n", "")).await?;
    assert_eq!(decide(&rig, "undo", &case).await?["state"], "restored");
    Ok(())
}

#[tokio::test]
async fn only_allowed_packages_of_a_writable_system_are_written() -> Result<()> {
    let rig = orders_lab().await?;
    let (mut service, case) = case_of(&rig, SMALL_ORDER).await?;
    service.stop().await?;
    rig.edit_configuration(|text| text.replace(&format!("[\"{}\"]", lab::PACKAGE), "[]"))?;
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "failed");
    assert_eq!(rig.json(&["analyze", "latest"]).await?["verdict"], "out_of_scope");
    assert_eq!(writes_outside_trial(&rig)?, [""; 0]);

    rig.edit_configuration(|text| {
        text.replace("[]", &format!("[\"{}\"]", lab::PACKAGE)).replace("writable = true", "")
    })?;
    let before = writes(&rig)?;
    let shown = rig.json(&["analyze", "latest"]).await?;
    assert!(shown["evidence"] == "checked" && text(&shown, "message").contains("not marked writable"));
    assert_eq!(writes(&rig)?, before);
    assert!(rig.requests()?.iter().all(|request| request.method != "DELETE" && !request.path.contains("datapreview")));
    Ok(())
}

/// The old test reaches the original through a factory, so on the copy it never meets the fix.
#[tokio::test]
async fn fixed_is_said_only_when_the_tests_pass_in_place_and_restored_only_when_the_original_is_back() -> Result<()> {
    let share = "CLASS zcl_share DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS per_head IMPORTING heads TYPE i RETURNING VALUE(result) TYPE i RAISING cx_sy_zerodivide.
ENDCLASS.
CLASS zcl_share IMPLEMENTATION.
  METHOD per_head.
    result = 100 / heads.
  ENDMETHOD.
ENDCLASS.";
    let tests = "CLASS ltc_old DEFINITION FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS refuses_nobody FOR TESTING.
ENDCLASS.
CLASS ltc_old IMPLEMENTATION.
  METHOD refuses_nobody.
    TRY.
        zcl_factory=>share( )->per_head( 0 ).
        cl_abap_unit_assert=>fail( 'No exception' ).
      CATCH cx_sy_zerodivide.
    ENDTRY.
  ENDMETHOD.
ENDCLASS.";
    // In a trial, the old test ends at the fence before this dynamic name.
    let factory = "CLASS zcl_factory DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS share RETURNING VALUE(result) TYPE REF TO zcl_share.
ENDCLASS.
CLASS zcl_factory IMPLEMENTATION.
  METHOD share.
    DATA(name) = `ZCL_SHARE`.
    CREATE OBJECT result TYPE (name).
  ENDMETHOD.
ENDCLASS.";
    let run = classrun("zcl_run", "out->write( zcl_factory=>share( )->per_head( 0 ) ).");
    let files = [
        ("zcl_share.clas.abap", share),
        ("zcl_share.clas.testclasses.abap", tests),
        ("zcl_factory.clas.abap", factory),
        ("zcl_run.clas.abap", &run),
    ];
    let mut rig = lab_of(&files).await?;
    let test = crate::engines::test_class("cl_abap_unit_assert=>assert_initial( NEW zcl_share( )->per_head( 0 ) ).");
    let fix =
        crate::support::model::Fix::new("ZCL_SHARE", "result = 100", "CHECK heads > 0.\n    result = 100", Some(&test));
    let model = Model::playing([Answer::Try(fix)]);
    use_model(&mut rig, &model);
    let (target, _service) = (class("ZCL_SHARE")?, rig.service(&[]).await?);
    let original = rig.colleague.active(&target).await?;
    let before = rig.colleague.0.run_tests(&target).await?;
    assert!(before.passed(), "{before:?}");
    rig.dumps("ZCL_RUN").await?;
    let case = rig.settled(0).await?;
    assert_eq!(case["evidence"], "proven", "{case}");

    let end = decide(&rig, "approve", &case).await?;
    assert!(end["state"] == "restored" && text(&end, "message").contains("LTC_OLD=>REFUSES_NOBODY"), "{end}");
    assert_eq!((rig.colleague.active(&target).await?, rig.colleague.0.is_inactive(&target).await?), (original, false));
    Ok(())
}

#[tokio::test]
async fn a_fix_adds_no_catch_all() -> Result<()> {
    let mut rig = orders_lab().await?;
    let swallowing = format!("try. {PRICING_STATEMENT} catch:\n Cx_Root. rv_percent = 0. endtry.");
    let model = Model::playing([Answer::Try(pricing_fix(&swallowing))]);
    use_model(&mut rig, &model);
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    assert!(case["verdict"] == "unsure" && case.to_string().contains("catch-all"), "{case}");
    assert_eq!(writes(&rig)?, [""; 0]);
    Ok(())
}

#[tokio::test]
async fn a_test_gets_past_a_commit_only_where_the_system_opts_in() -> Result<()> {
    let rig = orders_lab().await?;
    rig.colleague
        .edit(&pricing(), Include::Main, |old| old.replace("  METHOD tiers.", "  METHOD tiers.\n    COMMIT WORK."))
        .await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    let case = rig.json(&["analyze", "latest"]).await?;
    assert!(case["evidence"] == "checked" && case["test_source"].is_null(), "{case}");
    assert!(lab::effects(rig.folder())?.iter().all(|effect| !effect.in_test));

    rig.edit_configuration(|text| text.replace("writable = true", "writable = true\ntrials_may_write = true"))?;
    assert_eq!(rig.json(&["analyze", "latest"]).await?["evidence"], "proven");
    Ok(())
}

#[tokio::test]
async fn killed_at_any_step_the_watcher_goes_on_and_pays_for_no_answer_twice() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    let model = Model::playing([Answer::Try(pricing_fix(crate::engines::PRICING_GUARD))]);
    use_model(&mut rig, &model);
    rig.dumps(SMALL_ORDER.trigger).await?;
    let dying_at = |point: &str| {
        let mut command = rig.command(&["run"]);
        command.env("CRASH_AFTER", point);
        rehearsals::rig::Process::spawn(command)
    };
    for point in ["enter:answer", "testInclude", "beforePush", "push"] {
        assert_eq!(dying_at(point)?.ended().await?.code(), None, "{point}");
    }
    let mut service = dying_at("decision")?;
    service.wait_for_line("proposal pages").await?;
    assert!(tap(&phone.push("Fix ready").await?, "Approve").await.is_err());
    service.ended().await?;
    for point in ["writeFix", "enter:verify", "threadEnd"] {
        assert_eq!(dying_at(point)?.ended().await?.code(), None, "{point}");
    }
    let _service = rig.service(&[]).await?;
    phone.push("Fixed").await?;
    assert!(!rig.dumps(SMALL_ORDER.trigger).await?);
    assert_eq!(model.requests().len(), 1);
    Ok(())
}

#[tokio::test]
async fn an_approval_counts_once_and_a_get_never_decides() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    let push = phone.push("Fix ready").await?;
    let approve = button(&push, "Approve")?;
    let (url, body) = (text(approve, "url"), text(approve, "body"));
    assert_eq!(http().get(format!("{url}?{body}")).body(body.to_owned()).send().await?.status(), 405);
    let key = text(&case, "url").rsplit('=').next().unwrap();
    assert_eq!(http().post(url).body(format!("token={key}")).send().await?.status(), 404);
    assert_eq!(rig.settled(0).await?["state"], "awaiting_approval");

    let (first, second) = tokio::join!(tap(&push, "Approve"), tap(&push, "Approve"));
    phone.push("Fixed").await?;
    assert_eq!((first?, second?, tap(&push, "Approve").await?, tap(&push, "Reject").await?), (200, 200, 200, 409));
    assert_eq!(rig.requests()?.iter().filter(|r| r.method == "PUT" && r.path.contains("pricing/source")).count(), 1);
    Ok(())
}

#[tokio::test]
async fn nothing_leaves_the_host_unasked_and_no_secret_leaves_at_all() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    let model = Model::playing([Answer::verdict("unsure", "Asked.")]);
    let key = crate::support::model::KEY;
    rig.environment.extend([("ANTHROPIC_API_KEY".into(), key.into()), ("ANTHROPIC_BASE_URL".into(), model.url())]);
    let (service, case) = case_of(&rig, SMALL_ORDER).await?;
    assert!(case["drafted_by"] == "builtin (rules)" && model.requests().is_empty());

    let push = phone.push("Fix ready").await?;
    let page = http().get(text(&case, "url")).send().await?.text().await?;
    let token = text(button(&push, "Approve")?, "body").trim_start_matches("token=");
    let shown = rig.run(&["show", text(&case, "id")]).await?.stdout;
    for place in [&service.log()?, &page, &push.to_string(), &shown] {
        assert!(!place.contains(key) && !place.contains(lab::WATCHER.password), "{place}");
    }
    assert!(!service.log()?.contains(token) && !shown.contains(token));
    Ok(())
}
