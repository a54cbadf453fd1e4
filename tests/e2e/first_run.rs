//! What a first run meets: package trees, old dumps, and systems that are less friendly than the lab is by default.

use anyhow::Result;
use lab::app::SMALL_ORDER;
use rehearsals::rig::wait_for;

use crate::browser::code_of;
use crate::engines::{PRICING_GUARD, pricing_fix, use_model};
use crate::scene::*;
use crate::support::model::{Answer, Model};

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
async fn a_class_that_sap_rearranges_is_fixed_and_put_back() -> Result<()> {
    let rig =
        lab_with(&["--quirk", "rearranges-classes,no-logoff,atc-not-set-up,expired-is-401,decimal-comma"]).await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    assert_eq!(case["evidence"], "proven", "{case}");
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "fixed");
    assert_ne!(main_of(&rig.colleague.active(&pricing()).await?), text(&case, "fixed_source"));
    assert_eq!(decide(&rig, "undo", &case).await?["state"], "restored");
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    Ok(())
}

#[tokio::test]
async fn an_unreleased_object_goes_back_to_the_engine_until_an_approver_allows_it() -> Result<()> {
    const OLD: &str = "CL_ABAP_CHAR_UTILITIES";
    let mut rig = orders_lab().await?;
    let entry =
        serde_json::json!({ "objectKey": OLD, "state": "deprecated", "successors": [{ "objectKey": "CL_NEWER" }] });
    std::fs::write(rig.folder().join("apis.json"), format!(r#"{{"objectReleaseInfo": [{entry}]}}"#))?;
    let policy = "writable = true\nreleased_apis = \"apis.json\"\nreleased_only = true";
    rig.edit_configuration(|text| text.replace("writable = true", policy))?;
    let unreleased = format!("IF {OLD}=>newline IS NOT INITIAL.\n{PRICING_GUARD}\nENDIF.");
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
