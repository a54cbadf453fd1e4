//! New tests on either side of each rule's border.

use abap::dump::{Frame, Value, Variable};

use super::*;
use crate::prove::checks::screen_test;

const OLD_TESTS: &str = "CLASS ltd_old DEFINITION FOR TESTING. ENDCLASS.
    CLASS ltc_old DEFINITION FOR TESTING RISK LEVEL HARMLESS. PRIVATE SECTION. METHODS: one FOR TESTING, constructor. ENDCLASS.
    CLASS ltc_old IMPLEMENTATION.
      METHOD constructor. COMMIT WORK. ENDMETHOD.
      METHOD one. NEW zcl_fixture( ). CREATE OBJECT made TYPE zcl_made. zcl_helper=>run( ). ENDMETHOD.
    ENDCLASS.";

/// In the dump, a parameter, an attribute and a local variable each held an object.
fn against(code: &str, test: &str) -> Screening {
    let held = |(name, class): (&str, &str)| Variable {
        name: name.into(),
        value: Value::Reference(format!("{{O:1*\\CLASS={class}}}")),
    };
    let variables = [("ORDER", "ZCL_RUSH"), ("ME->STORE", "ZCL_DEPOT"), ("LOCAL", "ZCL_LOCAL")].map(held).into();
    let dump = Dump { stack: vec![Frame { variables, ..Frame::default() }], ..Dump::default() };
    let sources =
        Sources::from_iter([(Include::Main, Source::new(code)), (Include::TestClasses, Source::new(OLD_TESTS))]);
    let task = Task { dump, test_class: "LTC_NEW".into(), changed: Vec::new() };
    screen_test(&Object::class(ObjectName::new("ZCL_A").unwrap()), &sources, test, &task)
}

fn with_body(body: &str) -> Screening {
    against(&class("r = 1 / n."), &test_with(body))
}

#[test]
fn a_test_may_make_what_the_target_was_given_and_what_old_tests_make() {
    for added in [
        "NEW zcl_rush( ). NEW zcl_depot( ). NEW zcl_fixture( ). NEW zcl_made( ). NEW ltd_old( ). NEW /a/cx_b( ).",
        "DATA(a) = zcl_other=>constant. DATA b TYPE zcl_other=>row. DATA other TYPE REF TO zcl_other.",
        "a = zcl_other=>constant. a = store->purge( ). a = cut->store->run( 1 ).",
        "DATA other TYPE REF TO zcl_other. other = run( NEW #( ) ).",
        "DATA(cut) = NEW zcl_a( ). DATA(a) = cut->store->name. cut->store->run( 1 ). store->purge( ).",
    ] {
        let screening = with_body(&format!("{added} {GOOD_TEST}"));
        assert!(screening.refusals.is_empty() && screening.reached_effect.is_none(), "{added}\n{screening:?}");
    }
    for (added, reason) in [
        ("NEW zcl_local( ).", "calls ZCL_LOCAL"),
        ("NEW ltc_old( ).", "calls LTC_OLD"),
        ("zcl_helper=>run( ).", "calls ZCL_HELPER"),
        ("CREATE OBJECT any TYPE zcl_other.", "calls ZCL_OTHER"),
        ("DATA: a TYPE REF TO zcl_a, b TYPE REF TO zcl_other. CREATE OBJECT me->b.", "calls ZCL_OTHER"),
        ("zcl_a=>store->purge( ).", "collaborators"),
        ("DATA(a) = COND i( WHEN 1 = 1 THEN THROW zcx_a( ) ).", "raises an error itself"),
        ("\" \u{202E}\n", "control"),
    ] {
        assert_refused(with_body(&format!("{added} {GOOD_TEST}")), reason, added);
    }
}

#[test]
fn a_test_is_one_plain_class_with_its_doubles() {
    let (good, code) = (test_with(GOOD_TEST), class("r = 1 / n."));
    let double = |head: &str, body: &str| {
        format!(
            "CLASS ltd_a DEFINITION{head} ENDCLASS. CLASS ltd_a IMPLEMENTATION. METHOD m. {body} ENDMETHOD. ENDCLASS. {good}"
        )
    };
    let ordinary = double(" INHERITING FROM zcl_order.", "CHECK 1 = 2. RAISE EXCEPTION TYPE zcx_a.");
    assert_eq!(against(&code, &ordinary).refusals, [""; 0]);
    for (test, reason) in [
        (double(".", "ASSERT 1 = 2."), "raises an error itself"),
        (double(" INHERITING FROM zcl_other.", ""), "calls ZCL_OTHER"),
        (double(". METHODS m FOR TESTING.", ""), "test methods belong in LTC_NEW"),
        (good.replace("SHORT", "LONG"), "DURATION SHORT"),
        (good.replace("DEFINITION FOR TESTING", "DEFINITION"), "FOR TESTING RISK"),
        (good.replace("DEFINITION", "DEFINITION ABSTRACT"), "abstract or inherit"),
        (good.replace("DEFINITION", "DEFINITION INHERITING FROM zcl_a"), "abstract or inherit"),
        (good.replace("METHOD it.", "METHOD it BY KERNEL MODULE x."), "its own plain ABAP"),
        (format!("{good} CLASS zcl_a IMPLEMENTATION. METHOD run. ENDMETHOD. ENDCLASS."), "its own plain ABAP"),
        (format!("CLASS zcl_b DEFINITION DEFERRED. {good}"), "outside its classes"),
        (format!("CLASS ltc_new DEFINITION DEFERRED PUBLIC. {good}"), "outside its classes"),
        (format!("CLASS ltc_new DEFINITION LOAD. {good}"), "outside its classes"),
        (format!("CLASS zcl_a DEFINITION LOAD. {good}"), "outside its classes"),
        (format!("CLASS zcl_b DEFINITION LOCAL FRIENDS ltc_new. {good}"), "outside its classes"),
        (format!("CLASS zcl_a DEFINITION LOCAL FRIENDS ltc_new zcl_b. {good}"), "outside its classes"),
    ] {
        assert_refused(against(&code, &test), reason, &test);
    }
}

#[test]
fn a_result_is_followed_through_variables_and_doubles() {
    let asserting = |steps: &str, actual: &str| with_body(&format!("{steps} cl_abap_unit_assert=>{actual}."));
    for (steps, assertion) in [
        ("DO 2 TIMES. d = c. c = b. b = a. a = zcl_a=>run( 0 ). ENDDO.", "assert_initial( d )"),
        ("DO 2 TIMES. a = cut->run( 0 ). cut = NEW zcl_a( ). ENDDO.", "assert_initial( a )"),
        ("zcl_a=>run( EXCEPTIONS failed = 1 ).", "assert_equals( act = sy-subrc exp = 1 )"),
        ("DATA spy TYPE REF TO ltc_new.", "assert_initial( spy->calls )"),
        ("DATA(a) = zcl_a=>run( 0 ).", "assert_number_between( number = a lower = 1 upper = 2 )"),
    ] {
        assert_eq!(asserting(steps, assertion).refusals, [""; 0], "{steps}");
    }
    for (steps, assertion) in [
        ("DATA(a) = zcl_a=>run( 0 ).", "assert_initial( act = a level = if_aunit_constants=>tolerable )"),
        ("DATA(a) = zcl_a=>run( 0 ).", "skip( a )"),
        ("DATA(a) = zcl_a=>run( 0 ).", "assert_initial( lines( a = 1 ) )"),
        ("DATA(a) = VALUE zcl_a=>row( ).", "assert_initial( a )"),
        ("DATA a TYPE zcl_a.", "assert_initial( a->b )"),
        ("DATA a TYPE REF TO zcl_order.", "assert_initial( a->b )"),
        ("zcl_a=>run( 0 ).", "assert_initial( sy-subrc )"),
        ("zcl_a=>run( 0 ).", "fail( )"),
        ("TRY. DATA(a) = 1.", "fail( ). CATCH zcx_a. ENDTRY"),
        ("TRY. CATCH zcx_a. zcl_a=>run( 0 ).", "fail( ). ENDTRY"),
    ] {
        assert_refused(asserting(steps, assertion), "asserts nothing", steps);
    }
    let elsewhere = "CLASS ltd_a DEFINITION. ENDCLASS. CLASS ltd_a IMPLEMENTATION. METHOD m.";
    let test = format!("{elsewhere} {GOOD_TEST} ENDMETHOD. ENDCLASS. {}", test_with(""));
    assert_refused(against(&class(""), &test), "asserts nothing", &test);
}

#[test]
fn each_way_from_a_test_to_a_write_is_followed() {
    let reached = |code: String| against(&code, &test_with(GOOD_TEST)).reached_effect;
    for code in [
        class("").replace("METHOD save.", "METHOD class_constructor."),
        class("RAISE EVENT done."),
        class("").replace("METHOD run.", "METHOD run BY DATABASE PROCEDURE FOR HDB."),
        class("keep( ).").replace("METHODS save.", "ALIASES keep FOR zif_a~save.").replace("D save.", "D zif_a~save."),
        class("store_it.") + "DEFINE store_it. COMMIT WORK. END-OF-DEFINITION.",
        class("DATA ztab TYPE ztab. MODIFY ztab FROM ztab."),
        class("MODIFY ztab FROM n.").replace("n TYPE i order", "ztab TYPE ztab order"),
        class("INCLUDE zmore."),
        class("PERFORM elsewhere."),
    ] {
        assert!(reached(code.clone()).is_some(), "{code}");
    }
    for code in [
        class("ASSIGN (name) TO <any>. CALL METHOD me->run."),
        class("PERFORM own. PERFORM other IN PROGRAM zb.") + "FORM own. ENDFORM.",
        class("INCLUDE TYPE row. INCLUDE STRUCTURE row."),
        class("MODIFY list FROM n.").replace("n TYPE i order", "list TYPE rows order"),
        class("keep( ).").replace("METHODS save.", "ALIASES other FOR zif_a~save. DATA keep TYPE save."),
        class("CALL TRANSFORMATION id SOURCE a = n RESULT XML r. one( )."),
    ] {
        assert_eq!(reached(code.clone()), None, "{code}");
    }
}
