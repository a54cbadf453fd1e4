//! The test that repeats the failing call.

use abap::dump::Value;
use abap::{ObjectKind, TokenKind, statements};

use crate::scene::*;

const DIVIDES: &str = ">> result = 12 / heads.";

/// RUN also takes `input`, which is typed like this after these declarations.
fn taking(types: &str, typing: &str) -> Scene {
    let members =
        format!("{types}\nCLASS-METHODS run IMPORTING heads TYPE i input {typing} RETURNING VALUE(result) TYPE i.");
    dividing(&members, DIVIDES)
}

fn dividing(members: &str, body: &str) -> Scene {
    Scene::new(ZERO_DIVIDE, &shop(members, body)).with("HEADS", number("0"))
}

#[test]
fn the_whole_test_reads_like_one_that_a_developer_writes() {
    let expected = "\"! Repeats a call that ended in ITAB_LINE_NOT_FOUND.
CLASS ltc_case DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS call_that_dumped FOR TESTING RAISING cx_static_check.
ENDCLASS.

CLASS ltc_case IMPLEMENTATION.
  METHOD call_that_dumped.
    DATA prices TYPE zcl_shop=>ty_prices.
    DATA item TYPE zcl_shop=>ty_price-item.
    DATA result TYPE i.

    DATA(cut) = NEW zcl_shop( ).
    prices = VALUE #(
      ( item = 'TEA' amount = 3 )
      ( item = 'RICE' amount = 2 ) ).
    item = 'MILK'.

    result = cut->run(
      prices = prices
      item = item ).

    DATA expected LIKE result.
    cl_abap_unit_assert=>assert_equals( act = result exp = expected ).
  ENDMETHOD.
ENDCLASS.";
    assert_eq!(pricing(NO_LINE, "", ">> result = prices[ item = item ]-amount.").fix().test, expected);
}

#[test]
fn each_kind_of_argument_is_rebuilt() {
    let nested = "TYPES: BEGIN OF ty_line, id TYPE n LENGTH 3, price TYPE ty_price, END OF ty_line.";
    let included = "TYPES BEGIN OF ty_line. INCLUDE TYPE ty_price. TYPES note TYPE string. TYPES END OF ty_line.";
    let deep = "TYPES: BEGIN OF ty_bill, id TYPE i, lines TYPE ty_prices, END OF ty_bill.";
    let line = "VALUE #( id = '007' price-item = 'TEA' price-amount = 3 )";
    let cases = [
        ("", "TYPE i", number("7-"), "-7"),
        ("", "TYPE decfloat34", number("12.50-"), "'-12.50'"),
        ("", "TYPE d", text("20260301"), "'20260301'"),
        ("", "TYPE string", text("  it's `x`"), "`  it's ``x```"),
        ("", "TYPE ty_price", structure(&["12", "3"]), "VALUE #( item = '12' amount = 3 )"),
        ("", "TYPE ty_price", structure(&["", "3-"]), "VALUE #( amount = -3 )"),
        ("", "TYPE ty_prices", table(&[]), "VALUE #( )"),
        ("", "TYPE string_table", table(&[&["a"], &[""]]), "VALUE #( ( `a` ) ( `` ) )"),
        ("TYPES ty TYPE TABLE OF i WITH EMPTY KEY.", "TYPE ty", table(&[&["4"]]), "VALUE #( ( CONV #( 4 ) ) )"),
        (
            "TYPES ty TYPE RANGE OF i.",
            "TYPE ty",
            table(&[&["I", "EQ", "1", "0"]]),
            "VALUE #( ( sign = 'I' option = 'EQ' low = 1 high = 0 ) )",
        ),
        (nested, "TYPE ty_line", structure(&["007", "{TEA;3}"]), line),
        (nested, "TYPE ty_line", structure(&["007", "TEA", "3"]), line),
        (included, "TYPE ty_line", structure(&["TEA", "3", "x"]), "VALUE #( item = 'TEA' amount = 3 note = `x` )"),
        (deep, "TYPE ty_bill", structure(&["1", "Table[initial]"]), "VALUE #( id = 1 )"),
        (deep, "TYPE ty_bill-lines", table(&[&["TEA", "3"]]), "VALUE #( ( item = 'TEA' amount = 3 ) )"),
    ];
    for (types, typing, value, expected) in cases {
        let fix = taking(types, typing).with("INPUT", value).fix();
        fix.assert_test(&format!("input = {expected}. result = zcl_shop=>run( heads = heads input = input )."));
        assert!(!fix.behaviour_change.contains("only what the dump shows"), "{typing}");
    }
}

#[test]
fn a_generic_parameter_gets_a_type_that_fits_its_value() {
    for (typing, value, expected) in [
        ("TYPE csequence", text("A"), "string"),
        ("TYPE c", text("A"), "c LENGTH 255"),
        ("TYPE n", text("007"), "n LENGTH 3"),
        ("TYPE numeric", number("7"), "i"),
        ("TYPE p", number("7.25"), "p LENGTH 16 DECIMALS 2"),
    ] {
        taking("", typing).with("INPUT", value).fix().assert_test(&format!("DATA input TYPE {expected}."));
    }
}

#[test]
fn what_the_dump_shows_only_in_part_is_named() {
    let long = Value::Table { lines: 40, rows: vec![vec!["TEA".into(), "3".into()]] };
    let by_component = taking("", "TYPE zdictionary_row").with("INPUT-SIZE", number("2"));
    by_component.fix().assert_test("input-size = 2.");
    for scene in [
        by_component,
        taking("", "TYPE ty_prices").with("INPUT", long),
        taking("", "TYPE REF TO zcl_shop").with("INPUT", Value::Reference(r"{O:3*\CLASS=ZCL_SHOP}".into())),
    ] {
        assert!(scene.fix().behaviour_change.ends_with("Of INPUT it passes only what the dump shows."));
    }
}

#[test]
fn a_dictionary_structure_is_filled_by_position() {
    let fix = taking("", "TYPE zdictionary_row").with("INPUT", structure(&["", "2"])).fix();
    fix.assert_test("heads = 0. ASSIGN COMPONENT 2 OF STRUCTURE input TO <component>. <component> = '2'.");
}

#[test]
fn an_argument_that_cannot_be_rebuilt_makes_the_rules_unsure() {
    taking("", "TYPE i").assert_unsure("the dump does not show the value of INPUT");
    taking("", "TYPE ANY TABLE").with("INPUT", prices()).assert_unsure("which type INPUT had");
    for (typing, value) in [
        ("TYPE ty_price", structure(&["A", "B", "3"])),
        ("TYPE ty_price", Value::Structure { components: vec!["TEA".into(), "3".into()], complete: false }),
        ("TYPE xstring", number("@@")),
        ("TYPE string", text("two\nlines")),
        ("TYPE i", number("1. COMMIT WORK")),
    ] {
        taking("", typing).with("INPUT", value).assert_unsure("the value of INPUT cannot be rebuilt");
    }
}

#[test]
fn text_from_the_dump_stays_text() {
    let texts = ["'. COMMIT WORK. \"", "`. COMMIT WORK. x = `", "|{ COMMIT }|", "\" COMMIT"].map(str::to_owned);
    for hostile in texts.into_iter().chain(["'`".repeat(120) + ". COMMIT WORK"]) {
        for scene in [
            taking("", "TYPE string").with("INPUT", text(&hostile)),
            taking("", "TYPE c").with("INPUT", text(&hostile)),
            taking("", "TYPE ty_prices").with("INPUT", table(&[&[&hostile, "1"]])),
            taking("", "TYPE ty_price").with("INPUT-ITEM", text("A")).with(&format!("INPUT-{hostile}"), text("COMMIT")),
        ] {
            let fix = scene.fix();
            let tokens: Vec<_> = statements(&fix.test).into_iter().flat_map(|statement| statement.tokens).collect();
            assert!(
                tokens.iter().all(|token| token.kind == TokenKind::Literal || token.text != "COMMIT"),
                "{}",
                fix.test
            );
            fix.assert_test("result = zcl_shop=>run( heads = heads input = input ).");
        }
    }
}

#[test]
fn every_direction_has_its_section_and_the_affected_output_is_asserted() {
    let members = "METHODS run IMPORTING heads TYPE i note TYPE string OPTIONAL
        EXPORTING rest TYPE i result TYPE i rows TYPE ANY TABLE CHANGING calls TYPE i.";
    dividing(members, DIVIDES).with("CALLS", number("2")).fix().assert_test(
        "calls = 2. cut->run( EXPORTING heads = heads IMPORTING rest = rest result = result CHANGING calls = calls ).
         DATA expected LIKE result.",
    );
}

#[test]
fn parameters_do_not_collide_with_the_names_of_the_test() {
    let members = "METHODS run IMPORTING heads TYPE i cut TYPE i RETURNING VALUE(expected) TYPE i.";
    let fix = dividing(members, ">> expected = cut / heads.").with("CUT", number("3")).fix();
    fix.assert_test("cut2 = 3. expected2 = cut->run( heads = heads cut = cut2 ). DATA expected LIKE expected2.");
}

#[test]
fn the_test_becomes_a_friend_only_when_it_must() {
    let run = "METHODS run IMPORTING heads TYPE i RETURNING VALUE(result) TYPE i.";
    let closed = shop(run, DIVIDES).replace("CREATE PUBLIC", "CREATE PRIVATE");
    for scene in [
        dividing(&format!("PRIVATE SECTION. {run}"), DIVIDES),
        dividing(&format!("PROTECTED SECTION. CLASS-{run}"), DIVIDES),
        Scene::new(ZERO_DIVIDE, &closed).with("HEADS", number("0")),
    ] {
        scene
            .fix()
            .assert_test("CLASS ltc_case DEFINITION DEFERRED. CLASS zcl_shop DEFINITION LOCAL FRIENDS ltc_case.");
    }
    assert!(!dividing(run, DIVIDES).fix().test.contains("FRIENDS"));
}

#[test]
fn the_object_is_built_as_it_was() {
    let members = "METHODS: constructor IMPORTING total TYPE i, run RETURNING VALUE(result) TYPE i, seat.
        PRIVATE SECTION. DATA: total TYPE i, heads TYPE i, tip TYPE i.";
    let body = ">> result = total * tip / heads. ENDMETHOD.
        METHOD seat. heads = heads + 1. ENDMETHOD.
        METHOD constructor. me->total = total. tip = total / 6.";
    let scene = dividing(members, body).with("ME->TOTAL", number("12")).with("TIP", number("2"));
    scene.fix().assert_test(
        "new_total = 12. DATA(cut) = NEW zcl_shop( total = new_total ). cut->heads = 0. cut->tip = 2. result = cut->run( ).",
    );
}

#[test]
fn without_an_output_the_attribute_or_the_caller_is_asserted() {
    let members = "METHODS outer IMPORTING guests TYPE i RETURNING VALUE(bill) TYPE i.
        PRIVATE SECTION. METHODS run IMPORTING heads TYPE i. DATA result TYPE i.";
    let outer = "ENDMETHOD. METHOD outer. run( guests ). bill = result.";
    dividing(members, &format!("{DIVIDES}\n{outer}"))
        .fix()
        .assert_test("cut->run( heads = heads ). DATA expected LIKE cut->result.");

    let local = format!(">> DATA(share) = 12 / heads.\nresult = share.\n{outer}");
    dividing(members, &format!(">> DATA(share) = 12 / heads.\nWRITE share.\n{outer}"))
        .assert_unsure("RUN has no result that a test could assert");
    let from_caller = dividing(members, &local).called_from("OUTER").with("GUESTS", number("0"));
    from_caller.fix().assert_test("guests = 0. bill = cut->outer( guests = guests ).");
}

#[test]
fn a_constructor_is_called_by_creating_the_object() {
    let source =
        shop("METHODS run IMPORTING heads TYPE i. DATA result TYPE i.", DIVIDES).replace(" run", " constructor");
    Scene::new(ZERO_DIVIDE, &source)
        .with("HEADS", number("0"))
        .fix()
        .assert_test("DATA(cut) = NEW zcl_shop( heads = heads ).");
}

#[test]
fn an_interface_supplies_signature_types_and_comments() {
    let interface = "INTERFACE zif_bill PUBLIC.
        TYPES: BEGIN OF ty_party, heads TYPE i, END OF ty_party.
        \"! Per head.
        METHODS share IMPORTING party TYPE ty_party EXPORTING result TYPE i.
        ENDINTERFACE.";
    let source = shop("INTERFACES zif_bill.", ">> result = 12 / party-heads.").replace(" run", " zif_bill~share");
    let scene = |interface: &str| {
        Scene::new(ZERO_DIVIDE, &source).with("PARTY", structure(&["0"])).beside(
            ObjectKind::Interface,
            "ZIF_BILL",
            interface,
        )
    };
    let fix = scene(interface).fix();
    fix.assert_code("ELSE. CLEAR result. ENDIF.");
    fix.assert_test("DATA party TYPE zif_bill=>ty_party.");
    fix.assert_test(
        "party = VALUE #( heads = 0 ). cut->zif_bill~share( EXPORTING party = party IMPORTING result = result ).",
    );
    scene(&interface.replace("Per head.", "A party always has a host.")).assert_unsure("say \"always\"");
    Scene::new(ZERO_DIVIDE, &source).assert_unsure("the declaration of ZIF_BILL~SHARE cannot be read");
}

#[test]
fn a_superclass_supplies_signature_and_constructor() {
    let base = "CLASS zcl_base DEFINITION PUBLIC. PUBLIC SECTION.
        TYPES ty_count TYPE i.
        METHODS constructor IMPORTING name TYPE string.
        METHODS run IMPORTING heads TYPE ty_count RETURNING VALUE(result) TYPE i.
        ENDCLASS.
        CLASS zcl_base IMPLEMENTATION. METHOD constructor. ENDMETHOD. METHOD run. ENDMETHOD. ENDCLASS.";
    let source = shop("METHODS run REDEFINITION.", DIVIDES).replace("CREATE PUBLIC", "INHERITING FROM zcl_base");
    let fix =
        Scene::new(ZERO_DIVIDE, &source).with("HEADS", number("0")).beside(ObjectKind::Class, "ZCL_BASE", base).fix();
    fix.assert_test("DATA heads TYPE zcl_base=>ty_count.");
    fix.assert_test("DATA(cut) = NEW zcl_shop( name = new_name ). heads = 0. result = cut->run( heads = heads ).");
}

#[test]
fn a_stop_in_a_local_class_is_reached_through_the_global_one() {
    let local = "CLASS lcl_split DEFINITION. PUBLIC SECTION.
          CLASS-METHODS share IMPORTING heads TYPE i RETURNING VALUE(result) TYPE i.
        ENDCLASS.
        CLASS lcl_split IMPLEMENTATION.
          METHOD share.
            >> result = 12 / heads.
          ENDMETHOD.
        ENDCLASS.";
    let members = "METHODS run IMPORTING guests TYPE i RETURNING VALUE(bill) TYPE i.";
    let global = shop(members, "bill = lcl_split=>share( guests ).");
    let fix = Scene::new(ZERO_DIVIDE, local).inside(&global).with("GUESTS", number("0")).fix();
    fix.assert_code("METHOD share. IF heads <> 0.");
    fix.assert_test("guests = 0. bill = cut->run( guests = guests ).");
}
