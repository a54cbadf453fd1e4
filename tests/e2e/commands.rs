//! The commands that scripts rely on.

use anyhow::Result;
use lab::app::{SMALL_ORDER, VALUE_HELP};
use rehearsals::rig::{Output, cleared};

use crate::scene::*;
use crate::support::process::repository;

/// Runs the program in an empty folder, with no configuration.
async fn bare(arguments: &[&str]) -> Result<Output> {
    let folder = tempfile::tempdir()?;
    let mut command = cleared(PROGRAM.as_ref());
    command.args(arguments).current_dir(folder.path());
    let output = Output::of(command).await?;
    assert_eq!(folder.path().read_dir()?.count(), 0);
    Ok(output)
}

#[tokio::test]
async fn a_real_dump_file_is_read_and_diagnosed_with_no_system() -> Result<()> {
    let Some(file) = shared("dumps/adt-formatted-757-objref.txt") else { return Ok(()) };
    let dump = bare(&["dump", file.to_str().unwrap(), "--json"]).await?.json()?;
    assert!(text(&dump, "runtime_error").contains("OBJREF_NOT_ASSIGNED") && dump["line"].is_u64());
    assert_eq!(dump["stack"].as_array().map(Vec::len), dump["stack_depth"].as_u64().map(|depth| depth as usize));
    let case = bare(&["analyze", file.to_str().unwrap(), "--json"]).await?.json()?;
    assert!(case["state"] == "diagnosed" && text(&case, "cause").contains("object reference") && case["url"].is_null());
    Ok(())
}

#[tokio::test]
async fn exit_codes_tell_what_could_not_be_done_from_wrong_usage() -> Result<()> {
    let dump = repository().join("abap/tests/dump/fixtures/long-text.txt");
    let no_dump = repository().join("Cargo.toml");
    for (arguments, code, message) in [
        (&["dump", no_dump.to_str().unwrap()][..], 1, "Cargo.toml: this is not an ABAP short dump"),
        (&["dump", "nowhere.txt"], 1, "not a dump id"),
        (&[], 2, "no system is configured"),
        (&["cases"], 2, "no system is configured"),
        (&["cases", "--config", "nowhere.toml"], 2, "nowhere.toml"),
        (&["analyze", dump.to_str().unwrap(), "--engine", "langgraph"], 2, "needs a model"),
        (&["frobnicate"], 2, "frobnicate"),
    ] {
        let output = bare(arguments).await?;
        assert!(output.code == Some(code) && output.stderr.contains(message) && output.stdout.is_empty(), "{output:?}");
    }
    Ok(())
}

#[tokio::test]
async fn analyze_shows_a_proven_fix_and_offers_nothing() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    rig.dumps(SMALL_ORDER.trigger).await?;
    let dump = rig.json(&["dump", "latest"]).await?;
    assert_eq!((text(&dump, "procedure"), text(&dump["variables"], "IV_QUANTITY")), ("DISCOUNT_PERCENT", "5"));

    // Two at once share the trial class.
    let (first, second) = tokio::join!(rig.json(&["analyze", "latest"]), rig.json(&["analyze", "latest"]));
    for case in [first?, second?] {
        assert_eq!((text(&case, "state"), text(&case, "evidence")), ("diagnosed", "proven"));
    }
    assert!(rig.cases().await?.is_empty() && phone.pushes().await.is_empty() && writes_outside_trial(&rig)?.is_empty());
    // The trials' own dumps are newer, and are passed over.
    assert_eq!(rig.json(&["dump", "latest"]).await?, dump);
    Ok(())
}

#[tokio::test]
async fn reset_puts_the_lab_back_so_that_the_same_dump_makes_a_new_case() -> Result<()> {
    let rig = orders_lab().await?;
    let original = rig.colleague.active(&pricing()).await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    decide(&rig, "approve", &case).await?;
    assert_eq!(rig.json(&["reset"]).await?["objects"], serde_json::json!(["ZCL_DL_PRICING"]));
    assert_eq!(rig.colleague.active(&pricing()).await?, original);
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);
    assert_ne!(in_state(&rig, "awaiting_approval").await?["id"], case["id"]);

    rig.edit_configuration(|text| text.replace("[lab]", "").replace("demo_", "#"))?;
    assert_eq!(rig.run(&["reset"]).await?.code, Some(2));
    assert_eq!(rig.run(&["lab", "run", VALUE_HELP.trigger]).await?.code, Some(2));
    Ok(())
}
