//! The object that a method is called on, and objects as arguments.

use abap::dump::Value;

use super::scene::*;

const RUN: &str = "METHODS run RETURNING VALUE(result) TYPE i.";

#[test]
fn the_object_is_built_as_it_was_and_then_as_it_starts() {
    let members = format!(
        "{RUN} METHODS: constructor IMPORTING total TYPE i, seat. PRIVATE SECTION. DATA: total TYPE i, heads TYPE i, tip TYPE i."
    );
    let body = ">> result = total * tip / ( heads - 4 ). ENDMETHOD.
        METHOD seat. heads = heads + 1. ENDMETHOD.
        METHOD constructor. me->total = total. tip = total / 6.";
    in_shop(&members, body)
        .with("ME->TOTAL", number("12"))
        .with("TIP", number("2"))
        .with("HEADS", number("4"))
        .assert_first("new_total = 12. cut = NEW zcl_shop( total = new_total ). cut->heads = 4. cut->tip = 2. result = cut->run( ).")
        .assert_later("cut = NEW zcl_shop( total = new_total ). result = cut->run( ).");
}

#[test]
fn the_branch_in_which_it_stood_tells_an_attribute_that_the_dump_does_not_list() {
    let members =
        format!("{RUN} CONSTANTS by_head TYPE c VALUE 'H'. DATA: mode TYPE c, is_open TYPE abap_bool, tables TYPE i.");
    let body = "CHECK tables > 0. IF is_open = abap_true. CASE mode. WHEN 'A'. WHEN by_head.\n>> result = 1 / 0.\nENDCASE. ENDIF.";
    in_shop(&members, body)
        .assert_first("cut->mode = 'H'. cut->is_open = 'X'. result = cut->run( ).")
        .assert_later("cut->tables = 1.");
}

#[test]
fn a_class_that_only_its_factory_may_create_is_made_by_that_and_set_through_its_setter() {
    let rate = "CLASS zcl_rate DEFINITION PUBLIC CREATE PRIVATE. PUBLIC SECTION.
          DATA: code TYPE string READ-ONLY, factor TYPE i READ-ONLY.
          CLASS-METHODS of IMPORTING code TYPE string RETURNING VALUE(rate) TYPE REF TO zcl_rate.
          METHODS: constructor IMPORTING code TYPE string, set_factor IMPORTING new TYPE i.
        ENDCLASS.
        CLASS zcl_rate IMPLEMENTATION.
          METHOD of. CREATE OBJECT rate EXPORTING code = code. ENDMETHOD.
          METHOD constructor. me->code = code. ENDMETHOD.
          METHOD set_factor. factor = new. ENDMETHOD.
        ENDCLASS.";
    let members =
        "CLASS-METHODS run IMPORTING rate TYPE REF TO zcl_rate same TYPE REF TO zcl_rate none TYPE REF TO zcl_rate.";
    in_shop(members, ">> DATA(share) = strlen( rate->code ) / ( same->factor - 2 ).")
        .beside("zcl_rate.clas.abap", rate)
        .with("RATE", object(7, "ZCL_RATE"))
        .with("SAME", object(7, "ZCL_RATE"))
        .with("NONE", Value::Reference("{O:initial}".into()))
        .with("RATE->CODE", text("EUR"))
        .with("SAME->FACTOR", number("2"))
        .assert_first(
            "new_code = `EUR`. rate_object ?= zcl_rate=>of( code = new_code ). factor = 2. rate_object->set_factor( factor ).
             rate = rate_object. same = rate_object. zcl_shop=>run( rate = rate same = same none = none ).",
        );
}

#[test]
fn an_object_inside_a_row_is_made_before_the_table() {
    let members = "TYPES: BEGIN OF ty_branch, id TYPE i, shop TYPE REF TO zcl_shop, END OF ty_branch,
        ty_branches TYPE STANDARD TABLE OF ty_branch WITH EMPTY KEY.
        CLASS-METHODS run IMPORTING branches TYPE ty_branches.";
    in_shop(members, ">> DATA(share) = 1 / 0.")
        .with("BRANCHES", table(&[&["1", r"{O:3*\CLASS=ZCL_SHOP}"], &["2", "{O:initial}"]]))
        .assert_first("shop_object = NEW zcl_shop( ). branches = VALUE #( ( id = 1 shop = shop_object ) ( id = 2 ) ).");
}

#[test]
fn objects_that_hold_each_other_do_not_make_the_test_endless() {
    let members =
        format!("{RUN} METHODS constructor IMPORTING parent TYPE REF TO zcl_shop. DATA parent TYPE REF TO zcl_shop.");
    let scene = in_shop(&members, ">> result = parent->run( ). ENDMETHOD. METHOD constructor. me->parent = parent.");
    let scene = scene.with("ME", object(1, "ZCL_SHOP")).with("PARENT", object(1, "ZCL_SHOP"));
    assert!(scene.sources().iter().all(|source| source.lines().count() < 60), "{:#?}", scene.sources());
}

#[test]
fn the_existing_tests_show_how_to_build_it() {
    let tests = "CLASS ltc_old DEFINITION FOR TESTING RISK LEVEL HARMLESS DURATION SHORT. PRIVATE SECTION.
          DATA cut TYPE REF TO zcl_shop. DATA unused TYPE i. METHODS setup.
        ENDCLASS.
        CLASS ltc_old IMPLEMENTATION. METHOD setup. cut = NEW #( ). cut->open( 'north' ). ENDMETHOD. ENDCLASS.";
    let scene = in_shop(
        &format!("{RUN} METHODS open IMPORTING door TYPE string."),
        ">> result = 1 / 0. ENDMETHOD. METHOD open.",
    );
    scene
        .clone()
        .beside("zcl_shop.clas.testclasses.abap", tests)
        .assert_later("cut = NEW #( ). cut->open( 'north' ). cut2 ?= cut. result = cut2->run( ).");
    let dangerous = scene.beside("zcl_shop.clas.testclasses.abap", &tests.replace("HARMLESS", "DANGEROUS"));
    assert_eq!(dangerous.sources().len(), 1);
}
