//! Every way to an effect is seen, and what has none is left alone.

use abap::semantics::{Effect, Effect::*, Program};

use crate::{class, place, program};

const SAVE: &str = "DELETE FROM zrows.";

/// A program whose `run` holds these statements, among classes that each hide a write in another way.
fn around(statements: &str) -> Program {
    let method = |name: &str, body: &str| format!("METHOD {name}. {body} ENDMETHOD.\n");
    let members = "METHODS run. METHODS take IMPORTING any TYPE REF TO zcl_eager. EVENTS done. \
        DATA: store TYPE REF TO zif_store, base TYPE REF TO zcl_base, rows TYPE string_table, far TYPE zunread.";
    let own = class("zcl_a", "", members, &(method("run", &format!("{statements} RETURN.")) + &method("take", "")));
    let store = class(
        "zcl_store",
        "",
        "INTERFACES zif_store. ALIASES keep FOR zif_store~save. CLASS-METHODS deep RETURNING VALUE(n) TYPE i. \
         METHODS on_done FOR EVENT done OF zcl_a.",
        &[
            method("keep", SAVE),
            method("zif_store~peek", ""),
            method("deep", "NEW zcl_store( )->keep( )."),
            method("on_done", SAVE),
        ]
        .concat(),
    );
    let base =
        class("zcl_base", "", "METHODS hook. METHODS calm.", &(method("hook", "") + &method("calm", "calm( ).")));
    let sub = class("zcl_sub", "INHERITING FROM zcl_base", "METHODS hook REDEFINITION.", &method("hook", SAVE));
    let eager = class("zcl_eager", "", "METHODS constructor.", &method("constructor", SAVE));
    let heir = class("zcl_heir", "INHERITING FROM zcl_eager", "", "");
    let loaded = class(
        "zcl_loaded",
        "",
        "CLASS-METHODS: class_constructor, calm. CLASS-DATA n TYPE i. CONSTANTS c TYPE i VALUE 1.",
        &(method("class_constructor", SAVE) + &method("calm", "")),
    );
    let mut program = program(&[
        ("zcl_a.clas.abap", &own),
        (
            "zcl_a.clas.macros.abap",
            "DEFINE finish. COMMIT &1. END-OF-DEFINITION. DEFINE again. again. END-OF-DEFINITION.",
        ),
        ("zif_store.intf.abap", "INTERFACE zif_store PUBLIC. METHODS: save, peek. ENDINTERFACE."),
        ("zcl_store.clas.abap", &store),
        ("zcl_base.clas.abap", &base),
        ("zcl_sub.clas.abap", &sub),
        ("zcl_eager.clas.abap", &eager),
        ("zcl_heir.clas.abap", &heir),
        ("zcl_loaded.clas.abap", &loaded),
        ("zg.fugr.saplzg.abap", "INCLUDE lzgtop. INCLUDE lzguxx."),
        ("zg.fugr.lzgtop.abap", "FUNCTION-POOL zg. LOAD-OF-PROGRAM. COMMIT WORK."),
        ("zg.fugr.z_calm.abap", "FUNCTION z_calm. ENDFUNCTION."),
        ("zr.prog.abap", "REPORT zr. FORM save. INCLUDE zr_body. ENDFORM. FORM calm. ENDFORM."),
        ("zr_body.prog.abap", SAVE),
    ]);
    let of_sap = class("cl_quiet", "", "CLASS-METHODS run. CONSTANTS c TYPE i VALUE 1.", &method("run", ""));
    program.add_files([("cl_quiet.clas.abap", of_sap.as_str())], true);
    program
}

fn effect(statements: &str) -> Option<Effect> {
    let program = around(statements);
    let body = program.class("ZCL_A").unwrap().implementation("RUN").unwrap().body();
    body.into_iter().find_map(|place| place.effect()).map(|reached| reached.effect)
}

#[test]
fn every_way_to_an_effect_is_seen() {
    let cases: &[(Effect, &[&str])] = &[
        (
            DatabaseWrite,
            &[
                "UPDATE z SET a = 1.",
                "MODIFY z FROM row.",
                "DELETE z FROM row.",
                "INSERT z.",
                "MODIFY (name) FROM row.",
            ],
        ),
        (
            DatabaseWrite,
            &["DATA z TYPE z. MODIFY z FROM z.", "MODIFY far FROM row.", "EXPORT a = b TO DATABASE indx(zz) ID c."],
        ),
        (
            DatabaseWrite,
            &[
                "EXEC SQL. x ENDEXEC.",
                "CALL FUNCTION 'Z_CALM' IN UPDATE TASK.",
                "MODIFY ENTITIES OF z ENTITY e DELETE FROM k.",
            ],
        ),
        (
            DatabaseWrite,
            &[
                "store->save( ).",
                "base->hook( ).",
                "IF zcl_store=>deep( ) > 0. ENDIF.",
                "x = |{ zcl_store=>deep( ) }|.",
            ],
        ),
        (
            DatabaseWrite,
            &["SELECT a FROM z WHERE b = @( zcl_store=>deep( ) ) INTO @x.", "WRITE: / 'a', zcl_store=>deep( )."],
        ),
        (DatabaseWrite, &["NEW zcl_heir( ).", "take( NEW #( ) ).", "DATA o TYPE REF TO zcl_eager. CREATE OBJECT o."]),
        (
            DatabaseWrite,
            &["zcl_loaded=>calm( ).", "x = zcl_loaded=>n.", "RAISE EVENT done.", "PERFORM save IN PROGRAM zr."],
        ),
        (DatabaseWrite, &["DATA o TYPE REF TO object. CALL METHOD o->('HOOK')."]),
        (
            Commit,
            &[
                "finish WORK.",
                "WAIT UP TO 1 SECONDS.",
                "CALL FUNCTION 'Z_CALM'.",
                "CALL FUNCTION 'BAPI_TRANSACTION_COMMIT'.",
            ],
        ),
        (Lock, &["CALL FUNCTION 'ENQUEUE_EZ'.", "SELECT SINGLE FOR UPDATE * FROM z INTO r."]),
        (Rfc, &["CALL FUNCTION 'GUID_CREATE' DESTINATION 'X'.", "CALL FUNCTION 'GUID_CREATE' STARTING NEW TASK 'X'."]),
        (Job, &["SUBMIT zr AND RETURN.", "CALL TRANSACTION 'X'."]),
        (Mail, &["cl_bcs=>create_persistent( )."]),
        (File, &["OPEN DATASET f FOR OUTPUT IN BINARY MODE.", "TRANSFER a TO f.", "DELETE DATASET f."]),
        (System, &["CALL 'SYSTEM' ID 'COMMAND' FIELD c.", "CALL METHOD OF ole 'Run'."]),
        (Network, &["cl_http_client=>create_by_url( )."]),
        (GeneratedCode, &["GENERATE SUBROUTINE POOL t NAME n.", "INSERT REPORT n FROM t."]),
        (Dialog, &["CALL SCREEN 100."]),
        (Standard, &["cl_quiet=>run( )."]),
        (
            Unknown,
            &[
                "zcl_unread=>run( ).",
                "x = zcl_unread=>n.",
                "far->run( ).",
                "CALL FUNCTION name.",
                "PERFORM (name) IN PROGRAM zr.",
            ],
        ),
        (
            Unknown,
            &[
                "CALL METHOD me->(name).",
                "CALL METHOD ('ZCL_STORE')=>deep.",
                "CREATE OBJECT o TYPE (name).",
                "GET BADI b.",
            ],
        ),
        (
            Unknown,
            &[
                "mystery 1.",
                "again.",
                "INCLUDE zunread.",
                "SET HANDLER zcl_unread=>on_done FOR me.",
                "ASSIGN (name) TO <f>.",
            ],
        ),
        (Unknown, &["CALL TRANSFORMATION zx SOURCE XML a RESULT XML b.", "WRITE a TO b USING EDIT MASK '==ZEXIT'."]),
        (Unknown, &["DATA(n) = `CL_ABAP_MATH`. n = name. CALL METHOD (n)=>round."]),
    ];
    for (expected, all) in cases {
        all.iter().for_each(|statements| assert_eq!(effect(statements), Some(*expected), "{statements}"));
    }
}

#[test]
fn what_stays_in_memory_has_no_effect() {
    for statements in [
        "MODIFY rows FROM row. DELETE rows FROM 2. DELETE far WHERE a = 1. INSERT row INTO TABLE far.",
        "LOOP AT far INTO row. MODIFY far FROM row. ENDLOOP.",
        "SELECT * FROM z INTO TABLE rows. EXPORT a = b TO MEMORY ID c. x = 'COMMIT WORK'.",
        "store->peek( ). base->calm( ). NEW zcl_store( ). PERFORM calm IN PROGRAM zr.",
        "x = zcl_loaded=>c + cl_quiet=>c + lines( rows ). x = NEW i( 1 ).",
        "DATA(d) = cl_abap_typedescr=>describe_by_data( x ). x = d->get_relative_name( ).",
        "RAISE EXCEPTION TYPE cx_sy_zerodivide.",
        "DATA(n) = `CL_ABAP_CONV_OUT_CE`. CALL METHOD (n)=>create. ASSIGN ('CL_ABAP_TYPEDESCR=>TYPEKIND_INT8') TO <f>.",
        "CALL TRANSFORMATION id SOURCE a = rows RESULT XML b.",
    ] {
        assert_eq!(effect(statements), None, "{statements}");
    }
}

#[test]
fn an_effect_names_the_way_to_it() {
    let program = around("zcl_store=>deep( ).");
    let reached = place(&program, "zcl_store=>deep").effect().unwrap();
    assert_eq!(
        format!("{reached} {:?}", reached.through),
        "a database write in ZCL_STORE=>KEEP, line 3 [ZCL_STORE=>DEEP, ZCL_STORE=>KEEP]"
    );
}

#[test]
fn a_call_into_a_copy_needs_no_fence_unless_an_original_can_answer_it() {
    let needs_fence = |statements: &str| {
        let mut program = around(statements);
        let factory = class(
            "zcl_make",
            "",
            "CLASS-METHODS it RETURNING VALUE(r) TYPE REF TO zif_store.",
            "METHOD it. r = NEW zcl_store( ). ENDMETHOD.",
        );
        program.add_files([("zcl_make.clas.abap", factory.as_str())], false);
        let copied = ["ZCL_A", "ZCL_STORE"].map(|name| program.class(name).unwrap().object().clone());
        place(&program, "store->save").effect_outside(&copied).is_some()
    };
    assert!(!needs_fence("store = NEW zcl_store( ). store->save( )."));
    assert!(needs_fence("store = zcl_make=>it( ). store->save( )."));
}

#[test]
fn a_call_into_a_group_with_an_include_that_was_not_read_has_an_unknown_end() {
    let caller = class("zcl_a", "", "METHODS run.", "METHOD run. CALL FUNCTION 'Z_CALM'. ENDMETHOD.");
    let called = "FUNCTION z_calm. ENDFUNCTION.";
    let effect_after = |mark: fn(&mut Program, abap::semantics::Need)| {
        let mut program = program(&[("zcl_a.clas.abap", &caller), ("zg.fugr.z_calm.abap", called)]);
        let needs = program.lacks(&[program.function("Z_CALM").unwrap()]);
        needs.into_iter().for_each(|need| mark(&mut program, need));
        assert!(program.lacks(&[program.function("Z_CALM").unwrap()]).is_empty());
        program.class("ZCL_A").unwrap().implementation("RUN").unwrap().effect().map(|reached| reached.effect)
    };
    assert_eq!(effect_after(Program::mark_absent), None);
    assert_eq!(effect_after(Program::mark_unread), Some(Effect::Unknown));
}
