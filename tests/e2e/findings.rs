//! What ATC and the user's own checks find in a draft.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use abap::{Include, SourceHash};
use anyhow::Result;
use lab::app::SMALL_ORDER;
use rehearsals::rig::Rig;

use crate::engines::{PRICING_GUARD, pricing_fix, use_model};
use crate::scene::*;
use crate::support::model::{Answer, Model};
use crate::support::process::repository;

fn pin(rig: &Rig, command: &Path, more: &str) -> Result<()> {
    let hash = SourceHash::of(&fs::read_to_string(command)?);
    rig.configure(&format!("[[check]]\nname = \"house\"\ncommand = {command:?}\nsha256 = \"{hash}\"\n{more}"))
}

/// Lets a model try `first` and then the plain guard. Returns the evidence, and what the model was told in between.
async fn after_two_drafts(rig: &mut Rig, first: &str) -> Result<(String, String)> {
    let model = Model::playing([first, PRICING_GUARD].map(|new| Answer::Try(pricing_fix(new))));
    use_model(rig, &model);
    rig.dumps(SMALL_ORDER.trigger).await?;
    let case = rig.json(&["analyze", "latest"]).await?;
    assert!(text(&case, "fixed_source").contains(PRICING_GUARD) && model.requests().len() == 2, "{case}");
    Ok((case["evidence_details"].to_string(), model.requests().remove(1).text))
}

#[tokio::test]
async fn a_new_atc_finding_goes_back_to_the_engine_and_an_old_one_does_not() -> Result<()> {
    let mut rig = orders_lab().await?;
    let untidy = |text: &str| text.replacen("ENDMETHOD.", "DATA lv_old TYPE i. ENDMETHOD.", 1);
    rig.colleague.edit(&pricing(), Include::Main, untidy).await?;
    let (evidence, told) = after_two_drafts(&mut rig, &format!("DATA lv_new TYPE i.\n{PRICING_GUARD}")).await?;
    assert_eq!(told.matches("ATC, Unused variables").count(), 1, "{told}");
    assert!(evidence.contains("ATC finds nothing new"), "{evidence}");
    Ok(())
}

#[tokio::test]
async fn abaplint_judges_a_draft_by_the_users_own_rules() -> Result<()> {
    let mut rig = orders_lab().await?;
    // The class breaks the rule on line lengths already.
    let rules = r#"{ "global": { "files": "/src/**/*.*" }, "syntax": { "version": "v758", "errorNamespace": "^Z" },
                     "rules": { "exit_or_check": { "allowExit": false, "allowCheck": true }, "line_length": { "length": 70 } } }"#;
    fs::write(rig.folder().join("abaplint.json"), format!("\u{feff}{rules}"))?;
    symlink(repository().join("lab/worker/node_modules"), rig.folder().join("node_modules"))?;
    pin(&rig, &repository().join("examples/checks/abaplint.js"), "args = [\"abaplint.json\"]")?;
    let first = "IF <ls_tier> IS NOT ASSIGNED.\n      EXIT.\n    ENDIF.\n    rv_percent = <ls_tier>-percent.";
    let (evidence, told) = after_two_drafts(&mut rig, first).await?;
    assert!(told.contains("(exit_or_check)") && !told.contains("(line_length)"), "{told}");
    assert!(evidence.contains("The check house finds nothing new"), "{evidence}");
    Ok(())
}

#[tokio::test]
async fn a_check_that_cannot_be_run_blocks_the_proposal() -> Result<()> {
    let rig = orders_lab().await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    let (file, settings) = (rig.folder().join("check"), rig.folder().join("watcher.toml"));
    let unchecked = fs::read_to_string(&settings)?;
    for (body, added_later, timeout, complaint) in [
        ("echo []", "# changed", "1m", "is not the pinned file"),
        ("echo no licence >&2; exit 3", "", "1m", "no licence"),
        ("echo fine", "", "1m", "did not print a JSON array"),
        ("exec sleep 100", "", "100ms", "took more than"),
    ] {
        fs::write(&settings, &unchecked)?;
        fs::write(&file, format!("#!/bin/sh\n{body}\n"))?;
        fs::set_permissions(&file, fs::Permissions::from_mode(0o755))?;
        pin(&rig, &file, &format!("timeout = \"{timeout}\""))?;
        fs::write(&file, fs::read_to_string(&file)? + added_later)?;
        let output = rig.run(&["analyze", "latest"]).await?;
        assert!(output.code == Some(1) && output.stderr.contains(complaint), "{output:?}");
    }
    let _service = rig.service(&[]).await?;
    assert_eq!(rig.settled(0).await?["state"], "failed");
    Ok(())
}
