//! Code that is no tidy class: each kind is repaired with the best evidence that it allows.

use anyhow::Result;
use rehearsals::rig::Rig;
use serde_json::Value;

use crate::scene::*;

const GROUP: &str = r#"<abapGit><asx:abap xmlns:asx="http://www.sap.com/abapxml"><asx:values><FUNCTIONS><item>
  <FUNCNAME>Z_SHARE</FUNCNAME>
  <IMPORT><RSIMP><PARAMETER>IV_COUNT</PARAMETER><TYP>I</TYP></RSIMP></IMPORT>
  <EXPORT><RSEXP><PARAMETER>EV_SHARE</PARAMETER><TYP>I</TYP></RSEXP></EXPORT>
</item></FUNCTIONS></asx:values></asx:abap></abapGit>"#;

const FORM: &str = "FORM share USING iv_count TYPE i CHANGING cv_share TYPE i.\n  \" Returns 0 if the count is 0.\n  cv_share = 60 / iv_count.\nENDFORM.";
const CALLS_FORM: &str =
    "DATA: gv_count TYPE i, gv_share TYPE i.\nSTART-OF-SELECTION.\n  PERFORM share USING gv_count CHANGING gv_share.";

const WITH_LOCAL_CLASS: &str = "CLASS zcl_pool DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS share IMPORTING iv_count TYPE i RETURNING VALUE(rv_share) TYPE i.
ENDCLASS.
CLASS zcl_pool IMPLEMENTATION.
  METHOD share.
    rv_share = NEW lcl_split( )->share( iv_count ).
  ENDMETHOD.
ENDCLASS.";

fn local_class(parent: &str) -> String {
    format!(
        "CLASS lcl_split DEFINITION{parent}.
  PUBLIC SECTION.
    METHODS share IMPORTING iv_count TYPE i RETURNING VALUE(rv_share) TYPE i.
ENDCLASS.
CLASS lcl_split IMPLEMENTATION.
  METHOD share.
    \" Returns 0 if the count is 0.
    rv_share = 60 / iv_count.
  ENDMETHOD.
ENDCLASS."
    )
}

/// Takes the dump of `statement` to `fixed`, and back by an undo. Returns the case as it was proposed.
async fn repaired(files: &[(&str, &str)], statement: &str) -> Result<Value> {
    repaired_beside(&[], files, statement).await
}

/// `standard` are files that the lab runs as SAP's own.
async fn repaired_beside(standard: &[(&str, &str)], files: &[(&str, &str)], statement: &str) -> Result<Value> {
    let (run, library) = (classrun("zcl_run", statement), tempfile::tempdir()?);
    standard.iter().try_for_each(|(name, text)| std::fs::write(library.path().join(name), text))?;
    let (files, flag) =
        ([files, &[("zcl_run.clas.abap", &run)]].concat(), format!("--lib={}", library.path().display()));
    let flags = Vec::from_iter((!standard.is_empty()).then_some(flag.as_str()));
    let rig = Rig::with_sources(PROGRAM.as_ref(), &files, &flags).await?;
    assert!(rig.dumps("ZCL_RUN").await?);
    let effects = || std::fs::read_to_string(rig.folder().join("effects.jsonl")).unwrap_or_default();
    let (of_the_run, _service) = (effects(), rig.service(&[]).await?);
    let case = rig.settled(0).await?;
    assert!(case["state"] == "awaiting_approval" && writes_outside_trial(&rig)?.is_empty(), "{case}");
    assert_eq!(effects(), of_the_run, "a trial had an effect");
    let mut outcome = decide(&rig, "approve", &case).await?;
    if case["evidence"] == "checked" {
        outcome = decide(&rig, "works", &case).await?;
    }
    assert!(outcome["state"] == "fixed" && !rig.dumps("ZCL_RUN").await?, "{outcome}");
    assert_eq!(decide(&rig, "undo", &case).await?["state"], "restored");
    assert!(rig.dumps("ZCL_RUN").await?);
    Ok(case)
}

fn target_and_evidence(case: &Value) -> [&str; 2] {
    [text(case, "target"), text(case, "evidence")]
}

#[tokio::test]
async fn a_method_of_a_local_class_is_proven() -> Result<()> {
    let files = [("zcl_pool.clas.abap", WITH_LOCAL_CLASS), ("zcl_pool.clas.locals_imp.abap", &local_class(""))];
    let case = repaired(&files, "out->write( zcl_pool=>share( 0 ) ).").await?;
    assert_eq!(target_and_evidence(&case), ["ZCL_POOL", "proven"]);
    assert!(text(&case, "diff").contains("locals_imp"), "{case}");
    Ok(())
}

#[tokio::test]
async fn a_rap_handler_that_only_its_framework_can_call_is_checked() -> Result<()> {
    let base = "CLASS cl_abap_behavior_handler DEFINITION PUBLIC.\nENDCLASS.\n\
                CLASS cl_abap_behavior_handler IMPLEMENTATION.\nENDCLASS.";
    let handler = local_class(" INHERITING FROM cl_abap_behavior_handler");
    let files = [
        ("cl_abap_behavior_handler.clas.abap", base),
        ("zcl_pool.clas.abap", WITH_LOCAL_CLASS),
        ("zcl_pool.clas.locals_imp.abap", &handler),
    ];
    let case = repaired(&files, "out->write( zcl_pool=>share( 0 ) ).").await?;
    assert_eq!(target_and_evidence(&case), ["ZCL_POOL", "checked"]);
    Ok(())
}

#[tokio::test]
async fn a_function_module_is_proven_and_tested_from_the_trial_class() -> Result<()> {
    let files = [
        ("zshares.fugr.xml", GROUP),
        ("zshares.fugr.lzsharestop.abap", "FUNCTION-POOL zshares."),
        (
            "zshares.fugr.z_share.abap",
            "FUNCTION z_share.\n  \" Returns 0 if the count is 0.\n  ev_share = 60 / iv_count.\nENDFUNCTION.",
        ),
    ];
    let case =
        repaired(&files, "DATA n TYPE i. CALL FUNCTION 'Z_SHARE' EXPORTING iv_count = 0 IMPORTING ev_share = n.");
    assert_eq!(target_and_evidence(&case.await?), ["Z_SHARE", "proven"]);
    Ok(())
}

#[tokio::test]
async fn a_subroutine_of_a_report_is_proven() -> Result<()> {
    let report = format!("REPORT zshare.\n{CALLS_FORM}\n{FORM}");
    let case = repaired(&[("zshare.prog.abap", &report)], "SUBMIT zshare AND RETURN.").await?;
    assert_eq!(target_and_evidence(&case), ["ZSHARE", "proven"]);
    Ok(())
}

#[tokio::test]
async fn a_subroutine_in_an_include_is_proven() -> Result<()> {
    let report = format!("REPORT zshare.\n{CALLS_FORM}\nINCLUDE zshare_forms.");
    let files = [("zshare.prog.abap", report.as_str()), ("zshare_forms.prog.abap", FORM)];
    let case = repaired(&files, "SUBMIT zshare AND RETURN.").await?;
    assert_eq!(target_and_evidence(&case), ["ZSHARE_FORMS", "proven"]);
    Ok(())
}

#[tokio::test]
async fn an_event_block_is_checked_since_no_test_may_start_its_report() -> Result<()> {
    let report = "REPORT zshare.\nDATA: gv_count TYPE i, gv_share TYPE i.\nSTART-OF-SELECTION.\n  \" Returns 0 if the count is 0.\n  gv_share = 60 / gv_count.";
    let case = repaired(&[("zshare.prog.abap", report)], "SUBMIT zshare AND RETURN.").await?;
    assert_eq!(target_and_evidence(&case), ["ZSHARE", "checked"]);
    Ok(())
}

#[tokio::test]
async fn a_dump_inside_saps_code_is_repeated_on_a_fenced_copy_of_that_code() -> Result<()> {
    let ratio = "CLASS cl_ratio DEFINITION PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS percent IMPORTING part TYPE i whole TYPE i RETURNING VALUE(result) TYPE i.
ENDCLASS.
CLASS cl_ratio IMPLEMENTATION.
  METHOD percent.
    result = part * 100 / whole.
    IF result > 100. COMMIT WORK. ENDIF.
  ENDMETHOD.
ENDCLASS.";
    let report = "REPORT zscrap.
DATA: gv_part TYPE i, gv_whole TYPE i VALUE 400, gv_percent TYPE i.
START-OF-SELECTION.
  PERFORM scrap USING gv_part gv_whole CHANGING gv_percent.
FORM scrap USING part TYPE i whole TYPE i CHANGING percent TYPE i.
  percent = cl_ratio=>percent( part = whole whole = part ).
ENDFORM.";
    let (standard, files) = ([("cl_ratio.clas.abap", ratio)], [("zscrap.prog.abap", report)]);
    let case = repaired_beside(&standard, &files, "SUBMIT zscrap AND RETURN.").await?;
    assert_eq!(target_and_evidence(&case), ["ZSCRAP", "proven"]);
    Ok(())
}
