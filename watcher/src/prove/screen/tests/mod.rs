//! Tables of drafts, and what the screen makes of each.

mod fixes;
mod new_tests;
mod procedures;

use abap::dump::Dump;
use abap::semantics::Program;
use abap::{Include, Object, ObjectKind, ObjectName, Source, Sources};

use super::{Role, ScreenedFix, Screening};
use crate::prove::copy::with_tests;

const GOOD_TEST: &str = "cl_abap_unit_assert=>assert_equals( act = NEW zcl_a( )->run( 0 ) exp = 0 ).";

fn class(body: &str) -> String {
    format!(
        "CLASS zcl_a DEFINITION PUBLIC. PUBLIC SECTION.
           METHODS run IMPORTING n TYPE i order TYPE REF TO zcl_order OPTIONAL RETURNING VALUE(r) TYPE i.
           METHODS save.
         PRIVATE SECTION. DATA rows TYPE STANDARD TABLE OF i. DATA store TYPE REF TO zcl_store.
         ENDCLASS.
         CLASS zcl_a IMPLEMENTATION.
           METHOD run.\n{body}\nENDMETHOD.
           METHOD save. MODIFY ztab FROM @( VALUE #( ) ). ENDMETHOD.
         ENDCLASS."
    )
}

fn test_with(body: &str) -> String {
    format!(
        "CLASS ltc_new DEFINITION FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
           PRIVATE SECTION. METHODS it FOR TESTING RAISING cx_static_check. ENDCLASS.
         CLASS ltc_new IMPLEMENTATION. METHOD it.\n{body}\nENDMETHOD. ENDCLASS."
    )
}

fn screened(kind: ObjectKind, old: &str, new: &str, test: Option<&str>, error: &str) -> Screening {
    let sources = |text: &str| Sources::from_iter([(Include::Main, Source::new(text))]);
    let target = Object { kind, name: ObjectName::new("ZCL_A").unwrap() };
    let dump = Dump {
        runtime_error: Some(error.into()),
        include: Some(format!("{:=<30}CM001", "ZCL_A")),
        procedure: Some("RUN".into()),
        line: Some(2),
        ..Dump::default()
    };
    let (old, new) = (&Program::of(&target, &sources(old)), &Program::of(&target, &sources(new)));
    let mut screening =
        Screening::of_fix(ScreenedFix { objects: std::slice::from_ref(&target), old, new }, &dump, test.is_some());
    if let Some(test) = test.filter(|_| target.kind != ObjectKind::CdsView) {
        screening.check_test(&with_tests(new, &target, test), &target, test, "LTC_NEW", Role::Judges);
    }
    screening
}

fn fix(old: &str, new: &str) -> Screening {
    screened(ObjectKind::Class, &class(old), &class(new), Some(&test_with(GOOD_TEST)), "COMPUTE_INT_ZERODIVIDE")
}

fn test(whole: &str) -> Screening {
    screened(
        ObjectKind::Class,
        &class("r = 1 / n."),
        &class("CHECK n > 0. r = 1 / n."),
        Some(whole),
        "COMPUTE_INT_ZERODIVIDE",
    )
}

#[track_caller]
fn assert_refused(screening: Screening, reason: &str, draft: &str) {
    assert!(
        screening.refusals.iter().any(|refusal| refusal.contains(reason)),
        "{draft}\nwanted {reason:?}: {screening:?}"
    );
}

#[test]
fn ordinary_fixes_pass() {
    for added in [
        "IF n = 0. RETURN. ENDIF.",
        "check n <> 0. \" commit work",
        "DATA: text TYPE string, commit TYPE i. text = 'DELETE FROM ztab.'. commit = 1.",
        "INSERT n INTO TABLE rows. INSERT n INTO rows INDEX 1. INSERT LINES OF rows INTO TABLE rows.",
        "MODIFY rows FROM n INDEX 1. MODIFY TABLE rows FROM n. DELETE rows WHERE table_line = 0. DELETE rows INDEX 1.",
        "DELETE ADJACENT DUPLICATES FROM rows. DELETE me->rows FROM 2.",
        "r = COND #( WHEN ( n + 1 ) > 0 THEN VALUE #( rows[ 1 ] OPTIONAL ) ). DATA(part) = sy-datum+0(4).",
        "SELECT SINGLE a FROM ztab WHERE b IN ('X','Y') INTO @r.",
        "IF order IS NOT BOUND. RAISE EXCEPTION NEW zcx_order( ). ENDIF.",
    ] {
        let screening = fix("r = 1 / n.", &format!("{added}\nr = 1 / n."));
        assert!(screening.refusals.is_empty() && screening.warnings.is_empty(), "{added}\n{screening:?}");
    }
}

#[test]
fn a_fix_adds_nothing_that_reaches_outside_however_it_is_spelt() {
    for (added, reason) in [
        ("delete\n* harmless\n from ztab.", "a database write"),
        ("DELETE: rows INDEX 1, ztab FROM TABLE rows.", "a database write"),
        ("DATA ztab TYPE i. MODIFY ztab FROM n.", "a database write"),
        ("MODIFY ztab FROM index.", "a database write"),
        ("INSERT ztab FROM n.", "a database write"),
        ("INSERT INTO ztab VALUES n.", "a database write"),
        ("Update ztab SET a = 1.", "a database write"),
        ("MODIFY ENTITIES OF zi_a ENTITY a DELETE FROM rows.", "a database write"),
        ("EXPORT a = n TO DATABASE indx(zz) ID 'A'.", "a database write"),
        ("NEW cl_sql_statement( )->execute_update( `x` ).", "a database write"),
        ("EXEC SQL. ENDEXEC.", "a database write"),
        ("save( ).", "a call that reaches a database write"),
        ("commit:work.", "COMMIT"),
        ("CALL FUNCTION 'BAPI_TRANSACTION_COMMIT'.", "COMMIT"),
        ("CALL FUNCTION 'Z_A' DESTINATION 'NONE'.", "a remote call"),
        ("CALL FUNCTION 'Z_A'.", "effect is not known"),
        ("SUBMIT zreport AND RETURN.", "another program"),
        ("OPEN DATASET 'a' FOR OUTPUT IN BINARY MODE.", "a file access"),
        ("CALL 'SYSTEM' ID 'COMMAND' FIELD 'ls'.", "a system call"),
        ("GENERATE SUBROUTINE POOL rows NAME DATA(name).", "code generation"),
        ("INSERT REPORT 'Z' FROM rows.", "code generation"),
        ("CALL METHOD store->('DELETE').", "a dynamic call"),
        ("CALL METHOD ('ZCL_B')=>run.", "a dynamic call"),
        ("CREATE OBJECT store TYPE ('ZCL_B').", "a dynamic call"),
        ("ASSIGN ('(SAPLZ)SECRET') TO FIELD-SYMBOL(<any>).", "a dynamic call"),
        ("PERFORM purge IN PROGRAM zreport.", "effect is not known"),
        ("some_macro n.", "a kind of statement"),
        ("DEFINE m. END-OF-DEFINITION.", "macro"),
        ("sy-subrc = 0.", "a system field"),
        ("\" note\r COMMIT WORK.", "control"),
        ("\" \u{202E} note", "control"),
    ] {
        assert_refused(fix("r = 1 / n.", &format!("{added}\nr = 1 / n.")), reason, added);
    }
}

#[test]
fn an_existing_write_stays_as_it_is() {
    let old = "r = 1 / n. IF r > 1. DELETE FROM ztab WHERE a = @n. ENDIF.";
    assert_refused(fix(old, &old.replace("= @n", "<> @n")), "edits a database write", old);
    assert_refused(fix(old, "r = 1 / n."), "removes or edits a database write", old);
    assert!(fix(old, &old.replace("r > 1", "r > 0")).warnings[0].contains("other conditions"));
}

#[test]
fn a_fix_swallows_no_error() {
    for (handler, reason) in [
        ("CATCH cx_root. r = 0.", "catch-all"),
        ("catch: cx_sy_zerodivide\n Cx_Dynamic_Check INTO DATA(e). r = 0.", "catch-all"),
        ("CATCH BEFORE UNWIND cx_no_check. r = 0.", "catch-all"),
        ("CATCH cx_sy_zerodivide ##NO_HANDLER. \" r = 0.", "does nothing"),
        ("CATCH cx_sy_zerodivide. r = r.", "does nothing"),
        ("CATCH cx_sy_zerodivide INTO DATA(e). DATA(text) = e->get_text( ). CLEAR e.", "does nothing"),
        ("CATCH cx_sy_zerodivide. ASSERT 1 = 1. IF n = 0. ENDIF.", "does nothing"),
    ] {
        assert_refused(fix("r = 1 / n.", &format!("TRY. r = 1 / n. {handler}\nENDTRY.")), reason, handler);
    }
    assert_refused(fix("r = 1 / n.", "CATCH SYSTEM-EXCEPTIONS OTHERS = 1. r = 1 / n. ENDCATCH."), "catch-all", "");
    assert_refused(fix("CALL FUNCTION 'Z'.", "CALL FUNCTION 'Z' EXCEPTIONS OTHERS = 0."), "catch-all", "");

    let old = "TRY. r = 2. CATCH cx_root. r = 0. ENDTRY. r = 1 / n.";
    assert_refused(fix(old, "TRY. r = 2. r = ( 1 ) / n. CATCH cx_root. r = 0. ENDTRY."), "moves code under", old);

    let narrow = fix("r = 1 / n.", "TRY. r = 1 / n. CATCH cx_sy_zerodivide. r = 0. ENDTRY.");
    assert!(narrow.refusals.is_empty() && narrow.warnings[0].contains("new handler"), "{narrow:?}");
}

#[test]
fn deliberate_stops_stay_with_their_conditions() {
    for (old, new) in [
        ("ASSERT n > 0.", "\" ASSERT n > 0.\nr = 1."),
        ("ASSERT n > 0.", "ASSERT n >= 0."),
        ("ASSERT n > 0.", "IF 1 = 2. ASSERT n > 0. ENDIF."),
        ("IF n = 0. RAISE SHORTDUMP TYPE zcx_a. ENDIF.", "IF n = 0 AND r = 1. RAISE SHORTDUMP TYPE zcx_a. ENDIF."),
        ("IF n = 1. r = 1. ELSE. MESSAGE x001(z). ENDIF.", "IF n >= 0. r = 1. ELSE. MESSAGE x001(z). ENDIF."),
        ("MESSAGE 'no' TYPE 'A'.", "MESSAGE 'no' TYPE 'I'."),
        ("r = COND #( WHEN n > 0 THEN 1 ELSE THROW SHORTDUMP zcx_a( ) ).", "r = 1."),
        (
            "AUTHORITY-CHECK OBJECT 'Z' ID 'A' DUMMY. IF sy-subrc <> 0. RETURN. ENDIF.",
            "AUTHORITY-CHECK OBJECT 'Z' ID 'A' DUMMY.",
        ),
        (
            "READ TABLE rows INDEX n INTO r. ASSERT sy-subrc = 0.",
            "READ TABLE rows INDEX n INTO r. FIND 'a' IN 'a'. ASSERT sy-subrc = 0.",
        ),
    ] {
        assert_refused(fix(old, new), "changes", new);
    }
}

#[test]
fn the_values_that_a_deliberate_stop_reads_stay_whatever_statement_writes_them() {
    let check = "AUTHORITY-CHECK OBJECT 'Z' ID 'A' DUMMY. @ IF sy-subrc <> 0. RETURN. ENDIF. r = 1 / n.";
    let kept = "AUTHORITY-CHECK OBJECT 'Z' ID 'A' DUMMY. DATA(code) = sy-subrc. @ IF code <> 0. RETURN. ENDIF.";
    let far = "DATA: a TYPE i, b TYPE i. a = n. @ b = a. ASSERT b > 0.";
    for (old, added) in [
        (check, "MULTIPLY sy-subrc BY 0."),
        (check, "SUBTRACT sy-subrc FROM sy-subrc."),
        (check, "FIND 'a' IN 'a' MATCH OFFSET sy-subrc."),
        (check, "ASSIGN sy-subrc TO FIELD-SYMBOL(<code>). <code> = 0."),
        (check, "READ TABLE rows INDEX 1 TRANSPORTING NO FIELDS."),
        (kept, "MULTIPLY code BY 0."),
        (far, "ADD 1 TO a."),
        (far, "FIND 'a' IN 'ba' MATCH OFFSET a."),
        (far, "DESCRIBE TABLE rows LINES a."),
        (far, "ASSIGN a TO FIELD-SYMBOL(<a>). <a> = 1."),
    ] {
        assert!(!fix(&old.replace('@', ""), &old.replace('@', added)).refusals.is_empty(), "{added}");
    }
    assert_eq!(fix(&far.replace('@', ""), &far.replace('@', "r = 2.")).refusals, [""; 0]);
    let permitted = "AUTHORITY-CHECK OBJECT 'Z' ID 'A' DUMMY. IF sy-subrc = 0. r = 1 / n. ENDIF.";
    assert_eq!(fix(permitted, &permitted.replace("r = 1 / n.", "CHECK n > 0. r = 1 / n.")).refusals, [""; 0]);
}

#[test]
fn only_the_stop_that_is_the_dump_may_get_other_values_and_none_after_an_authority_check() {
    let (old, new) = ("ASSERT n > 0. r = 1 / n.", "IF n = 0. RETURN. ENDIF. ASSERT n > 0. r = 1 / n.");
    assert!(fix(old, new).warnings[0].contains("new exit above"));
    let dumped = |old: &str, new: &str| {
        screened(ObjectKind::Class, &class(old), &class(new), Some(&test_with(GOOD_TEST)), "ASSERTION_FAILED")
    };
    let corrected = dumped("ASSERT r > 0.", "r = n.\nASSERT r > 0.");
    assert!(corrected.refusals.is_empty() && corrected.edited_stop.is_some(), "{corrected:?}");
    assert_refused(dumped("ASSERT r > 0.", "ASSERT r >= 0."), "changes its conditions", "");
    let check = "AUTHORITY-CHECK OBJECT 'Z' ID 'A' DUMMY. ASSERT sy-subrc = 0.";
    assert!(!dumped(check, &format!("CHECK n > 0. {check}")).refusals.is_empty());
}

#[test]
fn the_frame_of_a_class_stays() {
    let old = class("r = 1 / n.");
    let of = |new: String| screened(ObjectKind::Class, &old, &new, Some(&test_with(GOOD_TEST)), "X");
    assert_refused(of(old.replace("n TYPE i order", "n TYPE i DEFAULT 1 order")), "public or protected", "");
    assert_refused(of(old.replace("DEFINITION PUBLIC", "DEFINITION PUBLIC GLOBAL FRIENDS zcl_b")), "redefines", "");
    assert_refused(of(old.replace("METHOD run.", "METHOD run BY KERNEL MODULE x.")), "not plain ABAP", "");
    assert_refused(of(format!("{old} COMMIT WORK.")), "outside all classes", "");
    assert_refused(of(old.clone()), "change nothing", "");
    assert!(of(old.replace("PRIVATE SECTION.", "PRIVATE SECTION. CONSTANTS c TYPE i VALUE 1.")).refusals.is_empty());
    assert_refused(screened(ObjectKind::Class, &old, &class("r = 1."), None, "X"), "needs a test", "");
}

#[test]
fn ordinary_tests_pass() {
    for body in [
        GOOD_TEST,
        "DATA cut TYPE REF TO zcl_a. CREATE OBJECT cut. DATA result TYPE i.
         CALL METHOD cut->run EXPORTING n = 0 RECEIVING r = result. cl_abap_unit_assert=>assert_initial( result ).",
        "DATA(cut) = NEW zcl_a( ). cut->rows = VALUE #( ( 1 ) ). DATA(r) = cut->run( n = 0 order = NEW zcl_order( ) ).
         DATA expected LIKE r. cl_abap_unit_assert=>assert_equals( exp = expected act = r ).",
        "DATA(cut) = NEW zcl_a( ). cut->store = CAST zcl_store( cl_abap_testdouble=>create( 'ZCL_STORE' ) ). cut->run( 0 ).
         cl_abap_unit_assert=>assert_equals( act = lines( cut->rows ) exp = 0 ).",
        "TRY. NEW zcl_a( )->run( 0 ). cl_abap_unit_assert=>fail( ). CATCH zcx_order. ENDTRY.",
        "zcl_registry=>reset( ). DATA cut TYPE REF TO zif_a. cut = zcl_factory=>make( ).
         cl_abap_unit_assert=>assert_initial( cut->run( 0 ) ).",
        "DATA(row) = VALUE zif_b=>row( a = zif_b=>one ). cl_abap_unit_assert=>assert_true( xsdbool( zcl_a=>run( row-a ) = 0 ) ).",
    ] {
        let screening = test(&test_with(body));
        assert!(screening.refusals.is_empty(), "{body}\n{screening:?}");
    }
    let friend = "CLASS ltc_new DEFINITION DEFERRED. CLASS zcl_a DEFINITION LOCAL FRIENDS ltc_new.";
    assert_eq!(test(&format!("{friend} {}", test_with(GOOD_TEST))).refusals, [""; 0]);
}

#[test]
fn a_test_is_harmless_by_itself() {
    for (added, reason) in [
        ("DELETE FROM ztab.", "a database write"),
        ("SELECT SINGLE bcode FROM usr02 INTO @DATA(hash).", "a database read"),
        ("RAISE EXCEPTION TYPE cx_sy_zerodivide.", "raises an error itself"),
        ("TRY. NEW zcl_a( )->run( 0 ). CATCH cx_root. ENDTRY.", "catch-all"),
        ("RETURN.", "around its assertion"),
    ] {
        assert_refused(test(&test_with(&format!("{added}\n{GOOD_TEST}"))), reason, added);
    }
    let good = test_with(GOOD_TEST);
    assert_refused(test(&good.replace("HARMLESS", "CRITICAL")), "HARMLESS", "");
    assert_refused(test(&good.replace("ltc_new", "ltc_other")), "must be the class LTC_NEW", "");
    assert_refused(test(&format!("CLASS zcl_a DEFINITION. ENDCLASS. {good}")), "defines ZCL_A", "");
    assert_refused(test(&format!("{good} INCLUDE zother.")), "outside its classes", "");
}

#[test]
fn a_test_must_assert_a_result() {
    for assertion in [
        "",
        "\" cl_abap_unit_assert=>assert_initial( r ).",
        "cl_abap_unit_assert=>assert_true( abap_true ).",
        "cl_abap_unit_assert=>assert_equals( act = 1 exp = 1 msg = r ).",
        "cl_abap_unit_assert=>assert_equals( act = r exp = r ).",
        "cl_abap_unit_assert=>assert_bound( cut ).",
        "DATA other TYPE i. cl_abap_unit_assert=>assert_initial( other ).",
        "IF 1 = 2. cl_abap_unit_assert=>assert_initial( r ). ENDIF.",
    ] {
        let body = format!("DATA(cut) = NEW zcl_a( ). DATA(r) = cut->run( 0 ).\n{assertion}");
        assert_refused(test(&test_with(&body)), "asserts nothing", assertion);
    }
}

#[test]
fn a_view_keeps_its_elements_and_its_access_control() {
    let old =
        "@AccessControl.authorizationCheck: #CHECK\ndefine view entity zcl_a as select from t {\n@A.b: 1\nkey a, b }";
    let of = |from: &str, to: &str| screened(ObjectKind::CdsView, old, &old.replace(from, to), None, "X");
    let plain = of("@A.b: 1\n", "");
    assert!(plain.refusals.is_empty() && plain.warnings.is_empty(), "{plain:?}");
    assert_refused(of("#CHECK", "#NOT_REQUIRED"), "controls access", "");
    assert_refused(of(", b }", " }"), "list of elements", "");
    assert!(of("from t", "from u").warnings[0].contains("other data"));
}
