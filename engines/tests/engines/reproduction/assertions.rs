//! The test's call, and what it asserts.

use engines::StatedValue;
use engines::reproduction::{self, Expected};

use super::scene::*;

const DIVIDES: &str = ">> result = 12 / heads.";

fn dividing(members: &str) -> Scene {
    in_shop(members, DIVIDES).with("HEADS", number("0"))
}

fn returning(typing: &str) -> Scene {
    dividing(&format!("METHODS run IMPORTING heads TYPE i RETURNING VALUE(result) TYPE {typing}."))
}

fn observed(name: &str, value: &str) -> Expected {
    Expected::Observed(vec![StatedValue { name: name.into(), value: value.into() }])
}

#[test]
fn the_whole_test_reads_like_one_that_a_developer_writes() {
    let expected = "\"! Repeats a call that ended in COMPUTE_INT_ZERODIVIDE.
CLASS ltc_case DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS call_that_dumped FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_case IMPLEMENTATION.
  METHOD call_that_dumped.
    DATA cut TYPE REF TO zcl_shop.
    DATA prices TYPE zcl_shop=>ty_prices.
    DATA heads TYPE i.
    DATA result TYPE i.

    cut = NEW zcl_shop( ).
    prices = VALUE #(
      ( item = 'TEA' amount = 3 )
      ( item = 'RICE' amount = 2 ) ).
    heads = 0.

    result = cut->run(
      prices = prices
      heads = heads ).

    cl_abap_unit_assert=>assert_equals( act = result exp = 5 ).
  ENDMETHOD.
ENDCLASS.";
    let scene = dividing("METHODS run IMPORTING prices TYPE ty_prices heads TYPE i RETURNING VALUE(result) TYPE i.");
    let test = scene.with("PRICES", table(&[&["TEA", "3"], &["RICE", "2"]])).test(&observed("RESULT", "5"));
    assert_eq!(test.source, expected);
    assert!(test.outcome.ends_with("expects RESULT = 5. That was observed in the trial, so check that it is right."));
}

#[test]
fn each_part_of_a_result_states_its_own_value() {
    for (typing, act, message) in [
        ("i", "result", "RESULT = [{ result }]"),
        ("ty_price", "result-amount", "RESULT-AMOUNT = [{ result-amount }]"),
        ("ty_prices", "result", "RESULT = [{ lines( result ) }]"),
    ] {
        assert_has(
            &returning(typing).test(&Expected::Initial).source,
            &format!("cl_abap_unit_assert=>assert_initial( act = {act} msg = |observed {message}| quit = 0 )."),
        );
    }
}

#[test]
fn what_a_trial_stated_is_pinned_and_the_rest_stays_initial() {
    for (typing, name, value, expected) in [
        ("i", "RESULT", "-5", "assert_equals( act = result exp = -5 )"),
        ("string", "RESULT", "`. COMMIT WORK", "assert_equals( act = result exp = ```. COMMIT WORK` )"),
        ("decfloat34", "RESULT", "1.5", "assert_equals( act = |{ result }| exp = `1.5` )"),
        ("ty_prices", "RESULT", "2", "assert_equals( act = lines( result ) exp = 2 )"),
        ("ty_price", "RESULT-AMOUNT", "2", "assert_initial( result-item )"),
        ("REF TO zcl_shop", "RESULT", "bound", "assert_bound( result )"),
        ("string", "RESULT", &"cut short".repeat(30), "assert_not_initial( result )"),
    ] {
        assert_has(
            &returning(typing).test(&observed(name, value)).source,
            &format!("cl_abap_unit_assert=>{expected}."),
        );
    }
    assert!(!returning("i").calls().unwrap()[0].can_show(&Expected::Observed(Vec::new())));
}

#[test]
fn every_direction_has_its_section_and_the_affected_output_comes_first() {
    let members = "METHODS run IMPORTING heads TYPE i note TYPE string OPTIONAL
        EXPORTING rest TYPE i result TYPE i rows TYPE ANY TABLE CHANGING calls TYPE i.";
    let scene = dividing(members).with("CALLS", number("2"));
    assert_eq!(scene.calls().unwrap()[0].outputs(), ["RESULT", "REST", "CALLS"]);
    assert_has(
        &scene.test(&Expected::Stated { output: None, literal: "12".into() }).source,
        "calls = 2. cut->run( EXPORTING heads = heads IMPORTING rest = rest result = result CHANGING calls = calls ).
         DATA expected LIKE result. expected = 12. cl_abap_unit_assert=>assert_equals( act = result exp = expected ).",
    );
}

#[test]
fn parameters_do_not_collide_with_the_names_of_the_test() {
    let members = "METHODS run IMPORTING cut TYPE i RETURNING VALUE(expected) TYPE i.";
    in_shop(members, ">> expected = 1 / cut.")
        .with("CUT", number("0"))
        .assert_first("cut2 = 0. expected2 = cut->run( cut = cut2 ). DATA expected LIKE expected2.");
}

#[test]
fn a_method_with_no_result_shows_what_it_did_in_an_attribute() {
    dividing("METHODS run IMPORTING heads TYPE i. PRIVATE SECTION. DATA result TYPE i.")
        .assert_first("CLASS zcl_shop DEFINITION LOCAL FRIENDS ltc_case.")
        .assert_first("cut->run( heads = heads ). DATA expected LIKE cut->result.");

    let silent =
        in_shop("METHODS run IMPORTING heads TYPE i.", ">> DATA(share) = 12 / heads.").with("HEADS", number("0"));
    silent.assert_first("cut->run( heads = heads ). ENDMETHOD.");
    assert!(!silent.calls().unwrap()[0].can_show(&Expected::Initial));
}

#[test]
fn an_expected_exception_is_caught_in_the_way_of_its_kind() {
    let raises = |declared: &str, exception: &str| {
        dividing(&format!("METHODS run IMPORTING heads TYPE i RETURNING VALUE(result) TYPE i {declared}."))
            .test(&Expected::Raises(exception.into()))
    };
    assert_has(
        &raises("RAISING zcx_empty", "ZCX_EMPTY").source,
        "TRY. result = cut->run( heads = heads ). cl_abap_unit_assert=>fail( msg = 'ZCX_EMPTY was expected' ). CATCH zcx_empty.",
    );
    assert_has(
        &raises("EXCEPTIONS empty", "EMPTY").source,
        "cut->run( EXPORTING heads = heads RECEIVING result = result EXCEPTIONS empty = 1 ).
         cl_abap_unit_assert=>assert_equals( act = sy-subrc exp = 1 ).",
    );
}

#[test]
fn several_calls_share_one_class() {
    let calls = [returning("i"), returning("string")].map(|scene| scene.calls().unwrap().remove(0));
    let source = reproduction::write_all(&returning("i").briefing(), &calls, &Expected::Initial).unwrap();
    assert_has(
        &source,
        "METHODS call_1 FOR TESTING RAISING cx_static_check. METHODS call_2 FOR TESTING RAISING cx_static_check.",
    );
    assert_has(&source, "METHOD call_2. DATA cut TYPE REF TO zcl_shop. DATA heads TYPE i. DATA result TYPE string.");
}
