//! What a copy must take along: other classes, function groups, reports and text symbols.

use super::*;

#[tokio::test]
async fn classes_that_name_each_other_are_copied_together() -> Result<()> {
    let local = |body| class_file("lcl_helper", "", SHARE, &[("share", body)]).1.replacen(" PUBLIC", "", 1);
    let old_test = |call| test_class(&expects(call, "30")).replace("{test_class}", "ltc_old");
    let order = "INTERFACES zif_order. ALIASES share FOR zif_order~share. TYPES ty_count TYPE i.\n  \
                 PRIVATE SECTION.\n    CLASS-DATA gv_ready TYPE i.";
    let scene = Scene::of(vec![
        file(
            "zif_order.intf.abap",
            "INTERFACE zif_order PUBLIC.\n  METHODS share IMPORTING iv_count TYPE i RETURNING VALUE(rv_share) TYPE i.\n  \
             METHODS own RETURNING VALUE(ro_order) TYPE REF TO zcl_order.\nENDINTERFACE.",
        ),
        class_file(
            "zcl_order",
            "CREATE PRIVATE GLOBAL FRIENDS zcl_factory",
            order,
            &[("zif_order~share", "rv_share = lcl_helper=>share( iv_count )."), ("zif_order~own", "ro_order = me.")],
        ),
        file("zcl_order.clas.locals_imp.abap", &local(DIVISION)),
        file("zcl_order.clas.testclasses.abap", &old_test("zcl_factory=>make( )->own( )->share( 2 )")),
        class_file(
            "zcl_factory",
            "",
            "CLASS-METHODS make RETURNING VALUE(ri_order) TYPE REF TO zif_order.\n    \
             CLASS-METHODS split IMPORTING iv_count TYPE zcl_order=>ty_count RETURNING VALUE(rv_share) TYPE i.",
            &[("make", "ri_order = NEW zcl_order( )."), ("split", "rv_share = make( )->share( lcl_helper=>share( iv_count ) ).")],
        ),
        file("zcl_factory.clas.locals_imp.abap", &local("rv_share = iv_count - 1.")),
        file("zcl_factory.clas.testclasses.abap", &old_test("zcl_factory=>make( )->share( 2 )")),
        trigger("zcl_run", "zcl_factory=>split( 1 )."),
    ])
    .await?;
    let _service = scene.rig.service(&[]).await?;
    let edits = json!([
        { "include": "implementations", "old": DIVISION, "new": GUARDED },
        { "object": "ZCL_FACTORY", "include": "implementations", "old": "iv_count - 1", "new": "iv_count" },
    ]);
    let test = test_class(&format!(
        "{}\n    {}",
        expects("zcl_factory=>split( 1 )", "60"),
        expects("zcl_factory=>make( )->share( 0 )", "0")
    ));
    let case = scene.proposed("zcl_run", json!({ "target": "ZCL_ORDER", "edits": edits, "test": test })).await?;
    assert!(case["evidence"] == "proven" && case["changes"].as_array().is_some_and(|all| all.len() == 2), "{case}");
    assert!(case["evidence_details"].to_string().contains("All 2 tests that passed before"), "{case}");
    assert_eq!(decide(&scene.rig, "approve", &case).await?["state"], "fixed");
    assert!(!scene.rig.dumps("ZCL_RUN").await?);
    Ok(())
}

#[tokio::test]
async fn function_modules_exits_and_local_classes_of_reports_are_proven_in_the_trial_program() -> Result<()> {
    let share = "<IMPORT><RSIMP><PARAMETER>IV_COUNT</PARAMETER><TYP>I</TYP></RSIMP></IMPORT>\
                 <EXPORT><RSEXP><PARAMETER>RV_SHARE</PARAMETER><TYP>I</TYP></RSEXP></EXPORT>";
    let with_tables = format!(
        "{share}<TABLES><RSTBL><PARAMETER>IT_RATES</PARAMETER><DBSTRUCT>ZDL_RATE</DBSTRUCT></RSTBL></TABLES>\
         <EXCEPTION><RSEXC><EXCEPTION>NO_RATES</EXCEPTION></RSEXC></EXCEPTION>"
    );
    let counting =
        format!("IF it_rates[] IS INITIAL.\n    RAISE no_rates.\n  ENDIF.\n  gv_calls = gv_calls + 1.\n  {DIVISION}");
    let call = |name: &str, more: &str| {
        format!(
            "DATA: lv_share TYPE i, lt_rates TYPE TABLE OF zdl_rate.\n    CALL FUNCTION '{name}' EXPORTING iv_count = 0 IMPORTING rv_share = lv_share{more}."
        )
    };
    let with_row =
        call("Z_RATES", " TABLES it_rates = lt_rates").replace("CALL", "APPEND INITIAL LINE TO lt_rates.\n    CALL");
    let local =
        class_file("lcl_split", "", SHARE, &[("share", &format!("{DIVISION}\n    rv_share = rv_share + p_extra."))]).1;
    let report = format!(
        "REPORT zsplit.\nPARAMETERS p_extra TYPE i.\n{}\nSTART-OF-SELECTION.\n  lcl_split=>share( 0 ).\n  COMMIT WORK.",
        local.replacen(" PUBLIC", "", 1)
    );
    let caller = call("Z_RATES", " TABLES it_rates = lt_rates") + "\n    rv_share = lv_share.";
    let files = vec![
        file("zsplit.prog.abap", &report),
        file("zxsharesu01.prog.abap", DIVISION),
        class_file("zcl_caller", "", SHARE, &[("share", &caller)]),
        trigger("zcl_tables", &with_row),
        trigger("zcl_raises", "zcl_caller=>share( 0 )."),
        trigger("zcl_exit", &call("EXIT_SAPLSHARES_001", "")),
        trigger("zcl_report", "SUBMIT zsplit AND RETURN."),
    ];
    let groups = [
        group("zrates", "z_rates", &with_tables, "DATA gv_calls TYPE i.", &counting),
        group("xshares", "exit_saplshares_001", share, "", "INCLUDE zxsharesu01."),
    ];
    let scene = Scene::of([files, groups.concat()].concat()).await?;
    let is_zero = expects("lv_share", "0");
    let handled =
        "it_rates = lt_rates EXCEPTIONS no_rates = 1.\n    IF sy-subrc = 1.\n      lv_share = -1.\n    ENDIF.";
    for (trigger, draft) in [
        (
            "zcl_tables",
            draft(
                "z_rates",
                DIVISION,
                GUARDED,
                &format!("{with_row}\n    {is_zero}\n    {}", expects("gv_calls", "1")),
            ),
        ),
        ("zcl_raises", draft("zcl_caller", "it_rates = lt_rates.", handled, &expects("zcl_caller=>share( 0 )", "-1"))),
        (
            "zcl_exit",
            draft("zxsharesu01", DIVISION, GUARDED, &format!("{}\n    {is_zero}", call("EXIT_SAPLSHARES_001", ""))),
        ),
        (
            "zcl_report",
            draft("zsplit", DIVISION, GUARDED, &format!("p_extra = 2.\n    {}", expects("lcl_split=>share( 0 )", "2"))),
        ),
    ] {
        let case = scene.analyzed(trigger, draft).await?;
        assert_eq!(case["evidence"], "proven", "{trigger}: {case}");
    }
    let program =
        abap::Object { kind: abap::ObjectKind::Program, name: abap::ObjectName::new(&format!("{TRIAL_CLASS}_PROG"))? };
    assert_eq!(main_of(&scene.rig.colleague.saved(&program).await?).lines().count(), 1);
    assert!(scene.effects_of_tests()?.is_empty() && writes_outside_trial(&scene.rig)?.is_empty());
    Ok(())
}

#[tokio::test]
async fn text_symbols_and_messages_read_in_the_copy_as_in_the_original() -> Result<()> {
    let texts = "<abapGit><asx:abap xmlns:asx=\"http://www.sap.com/abapxml\"><asx:values><VSEOCLASS><CLSNAME>ZCL_LABEL</CLSNAME></VSEOCLASS>\
                 <TPOOL><item><ID>I</ID><KEY>001</KEY><ENTRY>Each one's</ENTRY><LENGTH>20</LENGTH></item>\
                 <item><ID>I</ID><KEY>002</KEY><ENTRY>part</ENTRY><LENGTH>10</LENGTH></item></TPOOL></asx:values></asx:abap></abapGit>";
    let messages = "<abapGit><asx:abap xmlns:asx=\"http://www.sap.com/abapxml\"><asx:values><T100A><ARBGB>ZLABEL</ARBGB></T100A>\
                    <T100><T100><SPRSL>E</SPRSL><ARBGB>ZLABEL</ARBGB><MSGNR>001</MSGNR><TEXT>is &amp;1</TEXT></T100></T100></asx:values></asx:abap></abapGit>";
    let body = format!(
        "DATA rv_share TYPE i.\n    {DIVISION}\n    MESSAGE s001(zlabel) WITH |{{ rv_share }}| INTO rv_label.\n    \
         DATA lv_word TYPE string.\n    lv_word = 'share'(002).\n    CONCATENATE TEXT-001 lv_word rv_label INTO rv_label SEPARATED BY space."
    );
    let label = "CLASS-METHODS label IMPORTING iv_count TYPE i RETURNING VALUE(rv_label) TYPE string.";
    let class = class_file("zcl_label", "", label, &[("label", &body)]);
    let scene = Scene::of(vec![
        class,
        file("zcl_label.clas.xml", texts),
        file("zlabel.msag.xml", messages),
        trigger("zcl_run", "zcl_label=>label( 0 )."),
    ])
    .await?;
    let _service = scene.rig.service(&[]).await?;
    let test = expects("zcl_label=>label( 0 )", "`Each one's part is 0`");
    let case = scene.proposed("zcl_run", draft("zcl_label", DIVISION, GUARDED, &test)).await?;
    assert_eq!(case["evidence"], "proven", "{case}");
    assert_eq!(decide(&scene.rig, "approve", &case).await?["state"], "fixed");
    Ok(())
}
