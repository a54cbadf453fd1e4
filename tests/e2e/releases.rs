//! Releases that serve no dump feed, or no variables.

use std::fs;

use anyhow::{Context, Result};
use rehearsals::rig::{Rig, wait_for};
use serde_json::Value;

use crate::scene::*;

/// Only a test that knows the dump's text comes to the statement.
const LABEL: &str = r#"CLASS zcl_label DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS title RETURNING VALUE(rv_title) TYPE string.
    "! A code that is too short has no plant, so the result is empty.
    CLASS-METHODS plant IMPORTING iv_code TYPE string RETURNING VALUE(rv_plant) TYPE string.
ENDCLASS.
CLASS zcl_label IMPLEMENTATION.
  METHOD title.
    CLEAR rv_title.
    rv_title = `Label`.
  ENDMETHOD.
  METHOD plant.
    CHECK iv_code CP 'P*'.
    rv_plant = iv_code+1(4).
  ENDMETHOD.
ENDCLASS."#;

#[tokio::test]
async fn release_740_is_repaired_from_its_trace_and_a_dropped_file() -> Result<()> {
    let run = classrun("zcl_run", "out->write( zcl_label=>plant( `P10` ) ).");
    let files = [("zcl_label.clas.abap", LABEL), ("zcl_run.clas.abap", &run)];
    let rig = Rig::with_sources(PROGRAM.as_ref(), &files, &["--release=740", "--quirk=keeps-locks"]).await?;
    let doctor = rig.run(&["doctor"]).await?;
    assert!(doctor.code != Some(0) && doctor.stdout.contains("Set dump_folder"), "{doctor:?}");
    assert!(rig.run(&["dump", "latest"]).await?.stderr.contains("has no dump feed. Save the dump from ST22"));
    rig.edit_configuration(|text| text.replace(r#"["DEMO"]"#, "[\"*\"]\ndump_folder = \"dumps\""))?;

    let _service = rig.service(&[]).await?;
    assert!(rig.dumps("ZCL_RUN").await?);
    let traced = in_state(&rig, "diagnosed").await?;
    assert_eq!(traced["place"], "ZCL_LABEL=>PLANT, line 3");
    assert!(text(&traced, "message").contains("into the dump_folder"), "{traced}");

    let (saved, folder) = (fs::read_dir(rig.folder().join("st22"))?.next(), rig.folder().join("dumps"));
    let saved = fs::read_to_string(saved.context("the lab saved no dump")??.path())?;
    // As SAP GUI for Windows saves it, and one time too many.
    let utf16 = format!("\u{feff}{}", saved.replace('\n', "\r\n"));
    for name in ["Dump vom März.TXT", "copy.txt"] {
        fs::write(folder.join(name), Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)))?;
    }
    fs::write(folder.join("notes.txt"), "It dumped again.")?;
    let case = in_state(&rig, "awaiting_approval").await?;
    assert!(case["id"] == traced["id"] && case["evidence"] == "proven", "{case}");
    let is_tidy = async || Ok((fs::read_dir(&folder)?.count() == 2).then_some(()));
    wait_for("only read/ and refused/ to be left", is_tidy).await?;
    assert!(fs::read_to_string(folder.join("refused/notes.txt.reason.txt"))?.contains("not an ABAP short dump"));
    assert_eq!(fs::read_dir(folder.join("read"))?.count(), 1);

    let outcome = decide(&rig, "approve", &case).await?;
    assert_eq!(outcome["state"], "fixed", "{outcome:#}");
    assert!(!rig.dumps("ZCL_RUN").await?);
    assert_eq!(Vec::from_iter(rig.cases().await?.iter().map(|case| &case["state"])), [&Value::from("fixed")]);
    Ok(())
}
