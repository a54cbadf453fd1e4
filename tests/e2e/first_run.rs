//! What a first run meets: package trees, old dumps, and systems that are less friendly than the lab is by default.

use abap::Include;
use anyhow::Result;
use lab::app::SMALL_ORDER;
use rehearsals::rig::{Rig, wait_for};

use crate::browser::code_of;
use crate::engines::{PRICING_GUARD, pricing_fix, use_model};
use crate::scene::*;
use crate::support::model::{Answer, Model};

/// Every quirk that a system with ADT and passwords can have.
pub const LEAST_FRIENDLY: &str = "no-logoff,atc-not-set-up,rearranges-classes,expired-is-401,decimal-comma,\
    fills-empty-includes,new-class-unreadable,tests-travel-alone";
const OLD: &str = "CL_ABAP_CHAR_UTILITIES";

/// Replaces the lab's own configuration by what `watcher init` writes for these flags.
pub async fn init(rig: &Rig, flags: &str) -> Result<()> {
    std::fs::remove_file(rig.folder().join("watcher.toml"))?;
    let line = format!("init --yes --client {} --user {} --dump-users * {flags}", lab::CLIENT, lab::WATCHER.user);
    rig.json(&Vec::from_iter(line.split(' '))).await.map(drop)
}

/// Holds the small order's dump, in a class that has no test include.
async fn lab_without_tests(quirks: &str) -> Result<Rig> {
    let mut files = lab::files(None)?;
    files.retain(|(name, _)| name == "zcl_dl_pricing.clas.abap");
    let run = classrun(SMALL_ORDER.trigger, "out->write( NEW zcl_dl_pricing( )->discount_percent( 5 ) ).");
    files.push(("zcl_dl_run_small_order.clas.abap".into(), run));
    let rig = Rig::with_sources(PROGRAM.as_ref(), &files, &["--quirk", quirks]).await?;
    rig.configure("[timing]\nretry = \"50ms\"").map(|()| rig)
}

fn list_an_unreleased_class(rig: &Rig) -> Result<()> {
    let entry =
        serde_json::json!({ "objectKey": OLD, "state": "deprecated", "successors": [{ "objectKey": "CL_NEWER" }] });
    let assert = serde_json::json!({ "objectKey": "CL_ABAP_UNIT_ASSERT", "state": "released" });
    Ok(std::fs::write(rig.folder().join("apis.json"), format!(r#"{{"objectReleaseInfo": [{entry}, {assert}]}}"#))?)
}

fn unreleased() -> String {
    format!("IF {OLD}=>newline IS NOT INITIAL.\n{PRICING_GUARD}\nENDIF.")
}

#[tokio::test]
async fn an_unfriendly_system_is_read_in_full_and_reported_without_its_names() -> Result<()> {
    let rig = lab_with(&["--quirk", "atc-not-set-up,no-logoff"]).await?;
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    let case = rig.json(&["analyze", "latest"]).await?;
    assert!(case["evidence"] == "proven" && case.to_string().contains("ATC has not judged the fix"), "{case}");

    let dump = rig.json(&["dump", "latest"]).await?;
    let manual = include_str!("../../docs/dumps.md").split("## ").find(|part| part.starts_with("Fields")).unwrap();
    let cells = manual.lines().filter_map(|row| row.split('|').nth(1));
    for field in cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)) {
        assert!(dump.get(field).is_some(), "{field}");
    }

    assert_eq!(rig.run(&["doctor", "--report"]).await?.code, Some(0));
    let report = std::fs::read_to_string(rig.folder().join("doctor-report.json"))?;
    assert!(report.contains("POST /sap/bc/adt/checkruns") && report.contains("feed/entry"), "{report}");
    for private in ["zcl_", "zdump", "127.0.0.1", "labhost", "watcher", "demo", "getwa", lab::WATCHER.password] {
        assert!(!report.to_lowercase().contains(private), "{private} in {report}");
    }
    Ok(())
}

#[tokio::test]
async fn a_busy_first_start_is_one_push_and_a_package_tree_sets_the_scope() -> Result<()> {
    let src = tempfile::tempdir()?;
    let classes = [("in/deep", "zcl_deep"), ("in", "zcl_in"), ("out", "zcl_out"), ("", "zcl_top"), ("", "zcl_late")];
    for (folder, name) in classes {
        std::fs::create_dir_all(src.path().join(folder))?;
        std::fs::write(src.path().join(folder).join(format!("{name}.clas.abap")), classrun(name, "ASSERT 1 = 2."))?;
    }
    let mut rig = lab_with(&["--src", src.path().to_str().unwrap()]).await?;
    let phone = Phone::for_rig(&mut rig);
    rig.edit_configuration(|text| {
        let line = text.lines().find(|line| line.starts_with("packages")).unwrap();
        text.replace(line, r#"packages = ["$ZDUMP_LAB_IN/**"]"#)
    })?;
    for (_, name) in &classes[..4] {
        assert!(rig.dumps(name).await?);
    }

    let _service = rig.service(&[]).await?;
    assert!(text(&phone.push("Watching LAB").await?, "message").contains("4 dumps, in 4 cases"));
    for place in 0..4 {
        let case = rig.settled(place).await?;
        let is_outside = ["ZCL_OUT", "ZCL_TOP"].iter().any(|name| text(&case, "place").contains(name));
        assert_eq!(case["verdict"] == "out_of_scope", is_outside, "{case}");
    }
    assert!(rig.dumps("zcl_late").await?);
    let is_late = |push: &serde_json::Value| push.to_string().contains("ZCL_LATE");
    let pushes = wait_for("the new case's push", async || {
        Ok(Some(phone.pushes().await).filter(|pushes| pushes.iter().any(is_late)))
    });
    assert_eq!(pushes.await?.len(), 2);
    Ok(())
}

#[tokio::test]
async fn a_class_without_tests_that_sap_rearranges_and_fills_is_fixed_and_put_back() -> Result<()> {
    let mut rig = lab_without_tests(LEAST_FRIENDLY).await?;
    let model = Model::playing([Answer::Try(pricing_fix(PRICING_GUARD))]);
    use_model(&mut rig, &model);
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    assert_eq!(case["evidence"], "proven", "{case}");
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "fixed");
    assert_ne!(main_of(&rig.colleague.active(&pricing()).await?), text(&case, "fixed_source"));
    assert_eq!(decide(&rig, "undo", &case).await?["state"], "restored");
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    Ok(())
}

/// `split` has no result, so a test must start in `share`, whose frame shows the table without its only row.
const SHARE: &str = "CLASS zcl_share DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: ty_id     TYPE x LENGTH 16,
           ty_counts TYPE STANDARD TABLE OF i WITH EMPTY KEY,
           BEGIN OF ty_share,
             amount TYPE p LENGTH 8 DECIMALS 2,
             each   TYPE i,
           END OF ty_share.
    METHODS share IMPORTING iv_id TYPE ty_id it_counts TYPE ty_counts RETURNING VALUE(rs_share) TYPE ty_share.
  PRIVATE SECTION.
    METHODS split IMPORTING it_parts TYPE ty_counts.
ENDCLASS.
CLASS zcl_share IMPLEMENTATION.
  METHOD share.
    CHECK iv_id IS NOT INITIAL.
    split( it_counts ).
    rs_share = VALUE #( amount = '1234.50' each = lines( it_counts ) ).
  ENDMETHOD.
  METHOD split.
    DATA(each) = 60 / ( it_parts[ 1 ] - 7 ).
  ENDMETHOD.
ENDCLASS.";

#[tokio::test]
async fn a_test_is_built_from_frames_and_results_as_sap_prints_them() -> Result<()> {
    let call = "NEW zcl_share( )->share( iv_id = '42010AEF4E9D1EDFB1C3A5D2E07788FE' it_counts = VALUE #( ( 7 ) ) ).";
    let files = [("zcl_share.clas.abap", SHARE), ("zcl_run.clas.abap", &classrun("zcl_run", call))];
    let rig = Rig::with_sources(PROGRAM.as_ref(), &files, &["--quirk", "decimal-comma"]).await?;
    assert!(rig.dumps("ZCL_RUN").await?);
    let case = rig.json(&["analyze", "latest"]).await?;
    let test = text(&case, "test_source");
    assert!(case["reproduced"] == true && test.contains("cut->share(") && test.contains("exp = '1234.50'"), "{case}");
    Ok(())
}

#[tokio::test]
async fn a_fix_goes_into_the_request_that_holds_only_the_test_include() -> Result<()> {
    let rig = lab_with(&["--transportable", "--quirk", "tests-travel-alone"]).await?;
    rig.colleague.edit(&pricing(), Include::TestClasses, |text| format!("\" Reviewed.\n{text}")).await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    assert_eq!(case["transport"], lab::REQUEST_OF_COLLEAGUE, "{case}");
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "fixed");
    Ok(())
}

#[tokio::test]
async fn a_fix_and_its_test_in_an_abap_cloud_object_are_held_to_that_language_version() -> Result<()> {
    let mut rig = lab_without_tests("abap-cloud").await?;
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    list_an_unreleased_class(&rig)?;
    init(&rig, &format!("--url {} --packages $ZDUMP* --writable --released-apis apis.json", rig.url)).await?;
    rig.environment.push(("SAP_PASSWORD".into(), lab::WATCHER.password.into()));
    let mut obsolete = pricing_fix(PRICING_GUARD);
    obsolete.test =
        obsolete.test.map(|test| test.replace("cl_abap_unit", "DATA n TYPE i.\nMOVE 5 TO n.\ncl_abap_unit"));
    let model = Model::playing([pricing_fix(&unreleased()), obsolete, pricing_fix(PRICING_GUARD)].map(Answer::Try));
    use_model(&mut rig, &model);

    let case = rig.json(&["analyze", "latest"]).await?;
    assert!(case["evidence"] == "proven" && !text(&case, "test_source").contains("MOVE"), "{case}");
    let requests = model.requests();
    assert!(requests[1].text.contains("Use CL_NEWER") && requests[2].text.contains("ABAP language version"));
    Ok(())
}

#[tokio::test]
async fn an_unreleased_object_goes_back_to_the_engine_until_an_approver_allows_it() -> Result<()> {
    let mut rig = orders_lab().await?;
    list_an_unreleased_class(&rig)?;
    let policy = "writable = true\nreleased_apis = \"apis.json\"\nreleased_only = true";
    rig.edit_configuration(|text| text.replace("writable = true", policy))?;
    let unreleased = unreleased();
    let model = Model::playing([&unreleased, PRICING_GUARD, &unreleased].map(|new| Answer::Try(pricing_fix(new))));
    use_model(&mut rig, &model);
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    let case = rig.json(&["analyze", "latest"]).await?;
    assert!(!text(&case, "fixed_source").contains(OLD) && model.requests()[1].text.contains("Use CL_NEWER"), "{case}");

    let allow =
        async |code: &str| rig.run(&["allow-api", OLD, "--reason", "Nothing else has it", "--code", code]).await;
    assert!(allow("123456").await?.stderr.contains("named approver"));
    let enrolled = rig.json(&["approver", "add", "Lead"]).await?;
    assert_eq!(allow("no code").await?.code, Some(1));
    assert_eq!(allow(&code_of(text(&enrolled, "secret"), 0).await?).await?.code, Some(0));
    let case = rig.json(&["analyze", "latest"]).await?;
    assert!(case["warnings"].to_string().contains("by approver Lead: Nothing else has it"), "{case}");
    assert!(rig.run(&["audit"]).await?.stdout.contains("Nothing else has it"));
    Ok(())
}
