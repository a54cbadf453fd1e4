//! A change of three objects is written, activated, transported and restored as a whole.

use std::fs;

use abap::{Include, Sources};
use anyhow::Result;
use futures_util::future::try_join_all;
use rehearsals::crashes::Route;
use rehearsals::rig::{Output, Process, Rig, cleared};
use serde_json::Value;

use crate::engines::use_model;
use crate::scene::*;
use crate::support::model::{Answer, Model};
use crate::support::process::program;

/// In a trial it ends at the fence before a dynamic name, so the fix breaks it in place only.
const PINS_THE_DUMP: &str = "CLASS ltc_tip DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS refuses_an_empty_table FOR TESTING.
ENDCLASS.
CLASS ltc_tip IMPLEMENTATION.
  METHOD refuses_an_empty_table.
    DATA(class) = `ZCL_TIP`.
    TRY.
        CALL METHOD (class)=>per_guest EXPORTING iv_guests = 0.
        cl_abap_unit_assert=>fail( ).
      CATCH cx_sy_no_handler.
    ENDTRY.
  ENDMETHOD.
ENDCLASS.";

async fn proposed(more_files: &[(&str, &str)], lab_arguments: &[&str]) -> Result<(Rig, Process, Value)> {
    let chain = Route::Three.subject();
    let answer = chain.answer()?.to_string().replace("TEST_CLASS", "{test_class}");
    let model = Model::playing([Answer::Conclude(answer.parse()?)]);
    let mut rig = Rig::with_sources(PROGRAM.as_ref(), &[chain.files(), more_files].concat(), lab_arguments).await?;
    rig.configure("[timing]\nretry = \"50ms\"")?;
    use_model(&mut rig, &model);
    let service = rig.service(&[]).await?;
    rig.dumps(chain.trigger()).await?;
    let case = rig.settled(0).await?;
    assert!(case["state"] == "awaiting_approval" && case["changes"].as_array().unwrap().len() == 3, "{case}");
    Ok((rig, service, case))
}

async fn saved(rig: &Rig) -> Result<Vec<Sources>> {
    try_join_all(Route::Three.subject().targets()?.iter().map(|object| rig.colleague.saved(object))).await
}

#[tokio::test]
async fn three_objects_have_three_diffs_one_patch_one_activation_and_one_transport() -> Result<()> {
    let (rig, _service, case) = proposed(&[], &["--transportable"]).await?;
    let (chain, original) = (Route::Three.subject(), saved(&rig).await?);
    let page = http().get(text(&case, "url")).send().await?.text().await?;
    assert!(chain.files()[..3].iter().all(|(file, _)| page.contains(&format!("<span>{file}</span>"))), "{page}");

    let activations = || {
        anyhow::Ok(
            rig.requests()?
                .iter()
                .filter(|request| {
                    request.path.ends_with("/activation")
                        && request.query.as_ref().is_some_and(|query| query.contains("Requested=true"))
                })
                .count(),
        )
    };
    // A command that needs the trial objects waits until they are emptied, which activates them.
    rig.run(&["doctor"]).await?;
    let before = activations()?;
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "fixed");
    assert!(activations()? == before + 1 && !rig.dumps(chain.trigger()).await?);
    assert_eq!(rig.organizer.request(text(&case, "transport")).await?.objects.len(), 3);

    let checkout = tempfile::tempdir()?;
    fs::create_dir(checkout.path().join("src"))?;
    chain.files().iter().try_for_each(|(name, text)| fs::write(checkout.path().join("src").join(name), text))?;
    let download = http().get(text(&case, "url").replace('?', "/fix.patch?")).send().await?.text().await?;
    git_apply(checkout.path(), &download).await?;
    for ((file, _), fixed) in chain.files().iter().zip(saved(&rig).await?) {
        assert_eq!(fs::read_to_string(checkout.path().join("src").join(file))?.trim_end(), main_of(&fixed));
    }

    assert_eq!(decide(&rig, "undo", &case).await?["state"], "restored");
    assert_eq!(saved(&rig).await?, original);
    Ok(())
}

#[tokio::test]
async fn a_change_that_fails_in_its_last_object_comes_back_whole() -> Result<()> {
    let (rig, _service, case) = proposed(&[("zcl_tip.clas.testclasses.abap", PINS_THE_DUMP)], &[]).await?;
    let (chain, original) = (Route::Three.subject(), saved(&rig).await?);
    let ended = decide(&rig, "approve", &case).await?;
    assert!(ended["state"] == "restored" && text(&ended, "message").contains("REFUSES_AN_EMPTY_TABLE"), "{ended}");
    for (object, original) in chain.targets()?.iter().zip(&original) {
        let source = format!("/{}/SOURCE/MAIN", object.name);
        assert_eq!(writes(&rig)?.iter().filter(|path| path.ends_with(&source)).count(), 2, "{object}");
        assert_eq!(rig.colleague.active(object).await?, *original);
    }
    assert!(saved(&rig).await? == original && rig.dumps(chain.trigger()).await?);
    Ok(())
}

#[tokio::test]
async fn a_colleague_in_the_last_object_keeps_all_three_from_being_written() -> Result<()> {
    let (rig, _service, case) = proposed(&[], &[]).await?;
    let (last, original) = (&Route::Three.subject().targets()?[2], saved(&rig).await?);
    let editor = rig.colleague.lock(last).await?;
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "applying");
    assert_eq!(saved(&rig).await?, original);
    rig.json(&["pause"]).await?;
    editor.close().await?;
    let draft = async || Ok(rig.colleague.draft(last, Include::Main, |old| format!("* theirs\n{old}")).await.ok());
    rehearsals::rig::wait_for("the colleague's draft", draft).await?;
    rig.json(&["resume"]).await?;
    in_state(&rig, "stale").await?;
    assert_eq!(saved(&rig).await?[..2], original[..2]);
    Ok(())
}

#[tokio::test]
async fn git_applies_a_patch_right_below_a_function_modules_signature() -> Result<()> {
    let in_git = "FUNCTION z_share.\n*\"------\n*\"*\"Local Interface:\n*\"  IMPORTING\n*\"     VALUE(N) TYPE  I\n*\"------\n  r = 1 / n.\n\nENDFUNCTION.\n";
    let over_adt = "FUNCTION z_share\n  IMPORTING\n    VALUE(n) TYPE i.\n\n\n  r = 1 / n.\n\nENDFUNCTION.";
    let fix = |text: &str| text.replace("  r = 1", "  CHECK n <> 0.\n  r = 1");
    let sources = |text: &str| Sources::from_iter([(Include::Main, abap::Source::new(text))]);
    let (object, _) = abap::Object::of_code(Some("SAPLZA"), "LZAU01", Some("Z_SHARE")).unwrap();
    let checkout = tempfile::tempdir()?;
    let file = checkout.path().join(object.file_name(Include::Main));
    fs::write(&file, in_git)?;
    let part = cases::ChangedObject {
        object,
        original: sources(over_adt),
        intended: sources(&fix(over_adt)),
        tests: Vec::new(),
    };
    git_apply(checkout.path(), &cases::Change::from(part).patch("")).await?;
    assert_eq!(fs::read_to_string(file)?, fix(in_git));
    Ok(())
}

async fn git_apply(checkout: &std::path::Path, patch: &str) -> Result<()> {
    fs::write(checkout.join("fix.patch"), patch)?;
    let mut git = cleared(&program("git"));
    git.args(["apply", "fix.patch"]).current_dir(checkout);
    assert_eq!(Output::of(git).await?.stderr, "", "{patch}");
    Ok(())
}
