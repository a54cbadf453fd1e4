//! Fixes on either side of each rule's border.

use super::*;

const OLD: &str = "r = 1 / n.";

#[track_caller]
fn assert_clean(screening: Screening, draft: &str) {
    assert!(screening.refusals.is_empty() && screening.warnings.is_empty(), "{draft}\n{screening:?}");
}

fn edited(old: &str, from: &str, to: &str) -> Screening {
    screened(ObjectKind::Class, old, &old.replace(from, to), Some(&test_with(GOOD_TEST)), "X")
}

#[test]
fn a_table_in_memory_is_told_from_one_in_the_database() {
    for added in [
        "INSERT INITIAL LINE INTO rows INDEX 1. INSERT n INTO TABLE rows. INSERT LINES OF rows FROM 2 INTO TABLE rows.",
        "INSERT rows INDEX 1. INSERT <rows>. INSERT me->rows. INSERT head-rows.",
        "MODIFY rows INDEX 1 FROM n. MODIFY rows FROM n TRANSPORTING a WHERE a = 1. MODIFY <rows> FROM n.",
        "run( tables = sy-index ). APPEND sy-index TO free.",
        "DELETE TABLE rows FROM n. DELETE head-rows FROM 2. DELETE rows TO 2.",
        "DATA(kept) = n. DATA(code) = sy-subrc. MOVE sy-subrc TO r. CALL METHOD run EXPORTING n = sy-index.",
        "run( EXPORTING n = sy-index IMPORTING r = r ). DO sy-index TIMES. ENDDO. LOOP AT rows INTO r TO sy-tabix. ENDLOOP.",
    ] {
        assert_clean(fix(OLD, &format!("{added} {OLD}")), added);
    }
    for (added, reason) in [
        ("INSERT ztab.", "write it with TABLE"),
        ("INSERT ztab FROM TABLE rows ACCEPTING DUPLICATE KEYS.", "a database write"),
        ("MODIFY ztab FROM TABLE index USING KEY x.", "a database write"),
        ("DELETE ztab where.", "a database write"),
        ("DELETE ztab.", "a database write"),
        ("DELETE ztab FROM where.", "a database write"),
        ("EXPORT a = n TO SHARED BUFFER indx(zz) ID 'A'.", "a database write"),
        ("SELECT SINGLE FOR UPDATE a FROM ztab INTO @r.", "a lock"),
        ("SELECT a FROM ztab CONNECTION other INTO TABLE @rows.", "a network call"),
        ("CALL FUNCTION 'Z_A' IN UPDATE TASK.", "a database write"),
        ("CALL FUNCTION name.", "a dynamic call"),
        ("PERFORM save ON COMMIT.", "COMMIT"),
        ("PERFORM undo ON ROLLBACK.", "COMMIT"),
        ("CLEAR sy-subrc.", "a system field"),
        ("MOVE 0 TO syst-subrc.", "a system field"),
        ("ASSIGN r TO sy-subrc.", "a system field"),
        ("run( IMPORTING r = sy-subrc ).", "a system field"),
        ("READ TABLE rows INDEX 1 INTO sy-subrc.", "a system field"),
        ("SPLIT 'a' AT 'b' INTO TABLE sy-msgv1.", "a system field"),
    ] {
        assert_refused(fix(OLD, &format!("{added} {OLD}")), reason, added);
    }
}

#[test]
fn the_parameters_of_an_old_call_may_change_and_its_kind_may_not() {
    let old = "CALL FUNCTION 'Z_A' EXPORTING a = 1.";
    assert_clean(fix(old, "CALL FUNCTION 'Z_A' EXPORTING a = 2."), old);
    assert_refused(fix(old, "CALL FUNCTION 'Z_B' EXPORTING a = 1."), "effect is not known", old);
    assert_refused(fix(old, "CALL FUNCTION 'Z_A' DESTINATION 'B'."), "a remote call", old);
    assert_clean(fix("save( ). r = 1.", "save( ). r = 2."), "a call that was there");
}

#[test]
fn statements_are_counted_and_methods_are_paired_by_name() {
    assert_refused(
        fix("COMMIT WORK.", "COMMIT WORK. COMMIT WORK."),
        "adds or edits a COMMIT or ROLLBACK: `COMMIT WORK`",
        "",
    );
    assert_clean(edited(&class(OLD), "METHOD save.", "METHOD helper. ENDMETHOD. METHOD save."), "a new method");
    assert_refused(fix("ASSERT rows IS INITIAL.", "CLEAR me->rows. ASSERT rows IS INITIAL."), "changes a value", "");
}

#[test]
fn a_handler_counts_as_empty_unless_something_outside_it_notices() {
    let with = |handler: &str| {
        let old = "DATA: seen TYPE i, unseen TYPE i. r = 1 / n. r = seen.";
        fix(old, &old.replace(OLD, &format!("TRY. {OLD} CATCH cx_sy_zerodivide. {handler} ENDTRY.")))
    };
    for handler in ["seen = 1.", "CLEAR r.", "RETURN.", "MESSAGE 'a' TYPE 'I'.", "run( 1 ).", "APPEND n TO rows."] {
        assert_eq!(with(handler).refusals, [""; 0], "{handler}");
    }
    for handler in ["unseen = 1.", "CLEAR unseen.", "MESSAGE 'a' TYPE 'I' INTO DATA(text)."] {
        assert_refused(with(handler), "does nothing", handler);
    }
    assert_refused(fix("run( ).", "run( EXCEPTIONS error_message = 1 )."), "catch-all", "");
    assert_clean(fix("run( EXCEPTIONS OTHERS = 1 ).", "r = 1. run( EXCEPTIONS OTHERS = 1 )."), "an old catch-all");
    assert_clean(
        fix(OLD, "DATA others TYPE i. others = 1. run( EXCEPTIONS failed = 1 ). r = sy-subrc."),
        "a named exception",
    );
    assert_refused(fix("run( ).", "run( EXCEPTIONS failed = 1 )."), "does nothing with sy-subrc", "");
}

#[test]
fn only_a_move_under_a_handler_that_swallows_is_refused() {
    let body = |inside: &str, handler: &str, outside: &str| format!("TRY. r = 2. {inside} {handler} ENDTRY. {outside}");
    let (empty, narrow) = ("CATCH cx_sy_zerodivide.", "CATCH cx_sy_zerodivide. r = 0.");
    assert_refused(fix(&body("", empty, OLD), &body(OLD, empty, "")), "moves code under", empty);
    assert_clean(fix(&body("", narrow, OLD), &body(OLD, narrow, "")), "under a narrow handler");
    assert_clean(fix(&body("", empty, OLD), &body("r = 3.", empty, OLD)), "new code inside");
    assert_clean(fix(&body("", empty, OLD), &body("", empty, "r = 3.")), "an edit outside");
}

#[test]
fn only_messages_that_may_abort_are_protected() {
    for message in ["MESSAGE 'a' TYPE 'I'.", "MESSAGE e001(z).", "MESSAGE x001(z) INTO DATA(text)."] {
        assert_clean(fix(message, OLD), message);
    }
    for message in ["MESSAGE 'a' TYPE 'x'.", "MESSAGE 'a' TYPE sy-msgty.", "MESSAGE a001(z)."] {
        assert_refused(fix(message, OLD), "or changes its conditions", message);
    }
    let check = "AUTHORITY-CHECK OBJECT 'Z' ID 'A' DUMMY.";
    assert_clean(fix(check, &format!("r = 1. {check}")), "a check at the end");
    assert_clean(fix("ASSERT n > 0. r = 1.", "ASSERT n > 0. r = 2."), "an edit behind an assertion");
    let read = "READ TABLE rows INDEX n INTO r. IF sy-subrc = 0. r = 1. ELSE. ASSERT 1 = 2. ENDIF.";
    assert_refused(fix(read, &read.replace("INDEX n", "INDEX 1")), "changes a value", read);
    assert_clean(fix(read, &read.replace("r = 1.", "CLEAR store.")), "another branch");
    let thrown = fix("ASSERT n > 0.", "r = COND #( WHEN n = 0 THEN THROW zcx_a( ) ). ASSERT n > 0.");
    assert!(thrown.warnings.iter().any(|warning| warning.contains("new exit above")), "{thrown:?}");
}

#[test]
fn tests_macros_and_methods_in_another_language_stay() {
    let old = class(OLD)
        + "CLASS ltc_old DEFINITION FOR TESTING. PRIVATE SECTION. METHODS one FOR TESTING. ENDCLASS.
           CLASS ltc_old IMPLEMENTATION. METHOD one. DATA(a) = 1. ENDMETHOD. ENDCLASS.
           DEFINE twice. &1 = 2. END-OF-DEFINITION.";
    assert_refused(edited(&old, "DATA(a) = 1", "DATA(a) = 2"), "existing tests", "");
    assert_refused(edited(&old, "&1 = 2", "&1 = 3"), "a macro", "");
    assert_refused(edited(&old, OLD, "twice r."), "a kind of statement", "");
    assert_refused(edited(&old, "METHOD save.", "METHOD run. ENDMETHOD. METHOD save."), "twice", "");
    assert_refused(edited(&old, "PRIVATE SECTION. DATA", "PRIVATE SECTION. EVENTS e. DATA"), "a kind of statement", "");

    let old = class(OLD).replace("METHOD save.", "METHOD save BY DATABASE PROCEDURE FOR HDB.");
    assert_clean(edited(&old, OLD, "r = 2."), "beside a database procedure");
    assert_refused(edited(&old, "ztab", "zother"), "not plain ABAP", "");
    let old = class(OLD).replace("METHOD save.", "METHOD save. ENDMETHOD. METHOD save.");
    assert_clean(edited(&old, OLD, "r = 2."), "beside a method that was there twice");
}

#[test]
fn the_size_of_a_draft_is_bounded() {
    let with_comment = |bytes: usize| fix(OLD, &format!("*{}\n{OLD}", "x".repeat(bytes - 1)));
    assert_clean(with_comment(20_000), "at the limit");
    assert_refused(with_comment(20_001), "more than 20000 bytes", "");
}

#[test]
fn a_view_takes_no_test_and_an_interface_no_fix() {
    let view = "define view entity zcl_a as select from t { key a }";
    let with_test = screened(ObjectKind::CdsView, view, &format!("@A.b: 1\n{view}"), Some("x"), "X");
    assert_refused(with_test, "takes no test", "");
    assert_refused(screened(ObjectKind::CdsView, view, &view.replace("zcl_a", "zb"), None, "X"), "name, kind", "");
    assert_refused(screened(ObjectKind::Interface, "a.", "b.", None, "X"), "an interface is public", "");
    assert_eq!(fix(OLD, "COMMIT WORK. \" \u{202E}").refusals.len(), 1, "hidden characters end the screening");
}
