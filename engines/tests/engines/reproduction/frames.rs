//! Which frames a test starts from, and in which order.

use super::scene::*;

const DIVIDES: &str = ">> result = 12 / heads.";
const RUN: &str = "METHODS run IMPORTING heads TYPE i RETURNING VALUE(result) TYPE i.";
const FRIENDS: &str = "CLASS ltc_case DEFINITION DEFERRED. CLASS zcl_shop DEFINITION LOCAL FRIENDS ltc_case.";

fn procedures(scene: &Scene) -> Vec<String> {
    scene.calls().unwrap().into_iter().map(|call| call.procedure).collect()
}

#[test]
fn the_test_becomes_a_friend_only_when_it_must() {
    let closed = shop(RUN, DIVIDES).replace("CREATE PUBLIC", "CREATE PRIVATE");
    for scene in [
        in_shop(&format!("PRIVATE SECTION. {RUN}"), DIVIDES),
        in_shop(&format!("PROTECTED SECTION. CLASS-{RUN}"), DIVIDES),
        Scene::of(&[("zcl_shop.clas.abap", &closed)]).frame("RUN"),
    ] {
        scene.with("HEADS", number("0")).assert_first(FRIENDS);
    }
    assert!(!in_shop(RUN, DIVIDES).with("HEADS", number("0")).sources()[0].contains("FRIENDS"));
}

#[test]
fn a_public_method_comes_first_if_the_dump_shows_all_its_input() {
    let members =
        format!("METHODS outer IMPORTING guests TYPE ty_prices RETURNING VALUE(bill) TYPE i. PRIVATE SECTION. {RUN}");
    let body = format!("{DIVIDES} ENDMETHOD.\nMETHOD outer.\n>> bill = run( lines( guests ) - 2 ).");
    let scene = || in_shop(&members, &body).with("HEADS", number("0")).frame("OUTER");
    assert_eq!(procedures(&scene().with("GUESTS", table(&[&["A", "1"], &["B", "2"]])))[..2], ["OUTER", "RUN"]);
    assert_eq!(procedures(&scene().with("GUESTS", table_of(2, &[&["A", "1"]])))[..2], ["RUN", "OUTER"]);
}

#[test]
fn a_method_that_declares_the_dumps_exception_comes_last() {
    let members = "METHODS run RETURNING VALUE(result) TYPE i RAISING zcx_closed. PRIVATE SECTION. METHODS outer.";
    let mut scene = in_shop(
        members,
        "CHECK result = 0.\n>> RAISE EXCEPTION TYPE zcx_closed. ENDMETHOD.\nMETHOD outer.\n>> run( ).",
    )
    .frame("OUTER");
    scene.dump.exception = Some("ZCX_CLOSED".into());
    assert_eq!(procedures(&scene), ["OUTER", "RUN"]);
}

#[test]
fn a_method_that_is_there_only_to_raise_the_exception_repeats_nothing() {
    let mut scene = in_shop("CLASS-METHODS run RAISING zcx_closed.", ">> RAISE EXCEPTION TYPE zcx_closed.");
    scene.dump.exception = Some("ZCX_CLOSED".into());
    scene.assert_no_call("RUN raises its exception whenever it is called");
}

#[test]
fn a_local_class_is_called_where_it_is_public_and_else_through_its_caller() {
    let local = |section: &str| {
        format!(
            "CLASS lcl_split DEFINITION. {section} SECTION. CLASS-{RUN} ENDCLASS.
             CLASS lcl_split IMPLEMENTATION.
               METHOD run.
                 {DIVIDES}
               ENDMETHOD.
             ENDCLASS."
        )
    };
    let global = shop(
        "METHODS run IMPORTING guests TYPE i RETURNING VALUE(bill) TYPE i.",
        ">> bill = lcl_split=>run( guests ).",
    );
    let scene = |section| {
        let files = [("zcl_shop.clas.abap", &*global), ("zcl_shop.clas.locals_imp.abap", &local(section))];
        Scene::of(&files).frame("LCL_SPLIT=>RUN").with("HEADS", number("0"))
    };
    scene("PUBLIC").assert_first("heads = 0. result = lcl_split=>run( heads = heads ).");
    scene("PRIVATE").assert_no_call("only the code of LCL_SPLIT can call RUN");
    // The outer frame does not list GUESTS, but the inner one shows what it was passed.
    scene("PRIVATE").frame("ZCL_SHOP=>RUN").assert_first("guests = 0. bill = cut->run( guests = guests ).");
}

#[test]
fn another_class_on_the_stack_may_set_the_scene_but_never_the_program_that_was_started() {
    let till = |interface: &str| {
        format!(
            "CLASS zcl_till DEFINITION PUBLIC. PUBLIC SECTION. INTERFACES {interface}. CLASS-METHODS close. ENDCLASS.
             CLASS zcl_till IMPLEMENTATION.
               METHOD close.
                 >> NEW zcl_shop( )->run( 0 ).
               ENDMETHOD.
               METHOD {interface}~main.
                 >> close( ).
               ENDMETHOD.
             ENDCLASS."
        )
    };
    let scene = |interface: &str| {
        let scene = in_shop(RUN, DIVIDES).beside("zcl_till.clas.abap", &till(interface));
        scene.frame("CLOSE").frame(&format!("{interface}~MAIN"))
    };
    scene("ZIF_STEP").assert_first("heads = 0.").assert_later("zcl_till=>close( ).");
    assert_eq!(procedures(&scene("IF_OO_ADT_CLASSRUN")), ["RUN"]);
}

#[test]
fn of_a_recursion_only_the_two_ends_are_tried() {
    let scene = (0..30)
        .fold(in_shop(RUN, ">> result = run( heads + 1 ).").with("HEADS", number("30")), |scene, depth| {
            scene.frame("RUN").with("HEADS", number(&(29 - depth).to_string()))
        });
    assert_eq!(scene.assert_first("heads = 30.").assert_later("heads = 0.").sources().len(), 2);
}

#[test]
fn an_interface_and_a_superclass_supply_signatures_and_types() {
    let interface = "INTERFACE zif_bill PUBLIC.
        TYPES: BEGIN OF ty_party, heads TYPE i, END OF ty_party.
        METHODS share IMPORTING party TYPE ty_party EXPORTING result TYPE i.
        ENDINTERFACE.";
    let source =
        shop("INTERFACES zif_bill. ALIASES split FOR zif_bill~share.", DIVIDES).replace(" run", " zif_bill~share");
    let scene = Scene::of(&[("zcl_shop.clas.abap", &source)]).frame("ZIF_BILL~SHARE").with("PARTY", structure(&["0"]));
    scene.assert_no_call("the declaration of ZIF_BILL~SHARE cannot be read");
    scene.beside("zif_bill.intf.abap", interface).assert_first("DATA party TYPE zif_bill=>ty_party.").assert_first(
        "party = VALUE #( heads = 0 ). cut->zif_bill~share( EXPORTING party = party IMPORTING result = result ).",
    );

    let base = "CLASS zcl_base DEFINITION PUBLIC. PUBLIC SECTION.
        TYPES ty_count TYPE i.
        METHODS constructor IMPORTING name TYPE string.
        METHODS run IMPORTING heads TYPE ty_count RETURNING VALUE(result) TYPE i.
        ENDCLASS.
        CLASS zcl_base IMPLEMENTATION. METHOD constructor. ENDMETHOD. METHOD run. ENDMETHOD. ENDCLASS.";
    let source = shop("METHODS run REDEFINITION.", DIVIDES).replace("CREATE PUBLIC", "INHERITING FROM zcl_base");
    Scene::of(&[("zcl_shop.clas.abap", &source), ("zcl_base.clas.abap", base)])
        .frame("ZCL_SHOP=>RUN")
        .with("HEADS", number("0"))
        .assert_first("DATA heads TYPE zcl_base=>ty_count.")
        .assert_first("cut = NEW zcl_shop( name = new_name ). heads = 0. result = cut->run( heads = heads ).");
}

#[test]
fn constructors_and_event_handlers_are_reached() {
    let renamed = |members: &str, name: &str| {
        let source = shop(members, DIVIDES).replace(" run", &format!(" {name}"));
        Scene::of(&[("zcl_shop.clas.abap", &source)]).frame(&name.to_uppercase()).with("HEADS", number("0"))
    };
    renamed("METHODS run IMPORTING heads TYPE i. DATA result TYPE i.", "constructor")
        .assert_first("cut = NEW zcl_shop( heads = heads ). DATA expected LIKE cut->result.");
    renamed("CLASS-METHODS run. PRIVATE SECTION. CLASS-DATA: result TYPE i, heads TYPE i.", "class_constructor")
        .assert_first(FRIENDS)
        .assert_first(
            "METHOD call_that_dumped. DATA(first_use) = zcl_shop=>result. DATA expected LIKE zcl_shop=>result.",
        );
    let handler = "EVENTS seated EXPORTING VALUE(heads) TYPE i. DATA result TYPE i.
        METHODS run FOR EVENT seated OF zcl_shop IMPORTING heads.";
    renamed(handler, "on_seated")
        .assert_first("DATA heads TYPE i.")
        .assert_first("heads = 0. cut->on_seated( heads = heads ).");
}
