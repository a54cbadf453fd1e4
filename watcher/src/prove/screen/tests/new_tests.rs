//! New tests on either side of each rule's border.

use super::*;

fn against(code: &str, test: &str) -> Screening {
    let target = Object::class(ObjectName::new("ZCL_A").unwrap());
    let program = Program::of(&target, &Sources::from_iter([(Include::Main, Source::new(code))]));
    let mut screening = Screening::default();
    screening.check_test(&with_tests(&program, &target, test), &target, test, "LTC_NEW", Role::Judges);
    screening
}

fn with_body(body: &str) -> Screening {
    against(&class("r = 1 / n."), &test_with(body))
}

#[test]
fn a_test_may_call_what_it_needs_and_raises_no_error_itself() {
    let scene = "zcl_helper=>run( ). NEW zcl_other( )->purge( ). CALL FUNCTION 'Z_B'. PERFORM fill IN PROGRAM zb.";
    assert_eq!(with_body(&format!("{scene} {GOOD_TEST}")).refusals, [""; 0]);
    for (added, reason) in [
        ("DATA(a) = COND i( WHEN 1 = 1 THEN THROW zcx_a( ) ).", "raises an error itself"),
        ("CALL FUNCTION 'Z_B' DESTINATION 'B'.", "a remote call"),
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
