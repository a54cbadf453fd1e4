//! Doubles for database tables and for other objects, filled from the dump.

use super::scene::*;

const RATES: &str = "INTERFACE zif_rates PUBLIC.
    DATA base TYPE string READ-ONLY.
    METHODS rate IMPORTING code TYPE string RETURNING VALUE(result) TYPE i.
    METHODS refresh.
    ENDINTERFACE.";

const TABLE_RATES: &str = "CLASS zcl_rates DEFINITION PUBLIC. PUBLIC SECTION. INTERFACES zif_rates. ENDCLASS.
    CLASS zcl_rates IMPLEMENTATION.
      METHOD zif_rates~rate. SELECT SINGLE factor FROM zrate WHERE code = @code INTO @result. ENDMETHOD.
      METHOD zif_rates~refresh. ENDMETHOD.
    ENDCLASS.";

fn selecting(body: &str) -> Scene {
    in_shop("CLASS-METHODS run IMPORTING item TYPE string RETURNING VALUE(result) TYPE i.", body)
        .with("ITEM", text("TEA"))
}

#[test]
fn a_table_gets_the_row_that_its_select_found_and_is_also_tried_as_it_is() {
    let scene = selecting(
        "DATA: size TYPE i, unit TYPE string.
         SELECT SINGLE pack, unit FROM zitem WHERE id = @item AND plant = 'A1' INTO (@size, @unit).
         >> result = 12 / size.",
    );
    let scene = scene.with("SIZE", number("0")).with("UNIT", text("BOX"));
    scene
        .assert_first("database = cl_osql_test_environment=>create( VALUE #( ( 'ZITEM' ) ) ).")
        .assert_first("zitem_rows = VALUE #( ( id = 'TEA' pack = 0 plant = 'A1' unit = 'BOX' ) ). database->insert_test_data( zitem_rows ).");
    assert!(!scene.sources()[1].contains("osql"));
}

#[test]
fn a_table_in_which_nothing_was_found_stays_empty() {
    let scene = selecting("SELECT SINGLE pack FROM zitem WHERE id = @item INTO @DATA(size).\n>> result = 12 / size.");
    let source = &scene.with("SIZE", number("0")).sources()[0];
    assert!(source.contains("( 'ZITEM' )") && !source.contains("insert_test_data"), "{source}");
}

#[test]
fn the_rows_of_an_internal_table_go_back_into_the_table_that_they_came_from() {
    selecting(
        "DATA prices TYPE ty_prices.
         SELECT * FROM zprice INTO CORRESPONDING FIELDS OF TABLE prices WHERE list = item.
         >> result = prices[ 3 ]-amount.",
    )
    .with("PRICES", table(&[&["A", "1"], &["B", "2"]]))
    .assert_first(
        "zprice_rows = VALUE #( ( amount = '1' item = 'A' list = 'TEA' ) ( amount = '2' item = 'B' list = 'TEA' ) ).",
    );
}

#[test]
fn a_select_in_a_call_that_had_ended_is_known_by_what_it_gave_back() {
    let members = "CLASS-METHODS run IMPORTING item TYPE string RETURNING VALUE(result) TYPE i.
        CLASS-METHODS size_of IMPORTING id TYPE string RETURNING VALUE(size) TYPE i.";
    let body = "DATA(pack) = size_of( item ).\n>> result = 12 / ( pack - 1 ). ENDMETHOD.
        METHOD size_of. SELECT SINGLE pack FROM zitem WHERE id = @id INTO @size.";
    in_shop(members, body)
        .with("ITEM", text("TEA"))
        .with("PACK", number("1"))
        .assert_first("zitem_rows = VALUE #( ( id = 'TEA' pack = 1 ) ).");
}

#[test]
fn an_object_behind_an_interface_is_doubled_and_answers_as_it_did() {
    let members =
        "METHODS: constructor, run RETURNING VALUE(result) TYPE i. PRIVATE SECTION. DATA rates TYPE REF TO zif_rates.";
    let body = "DATA(rate) = rates->rate( rates->base ).\n>> result = 12 / ( rate - 3 ). ENDMETHOD.
        METHOD constructor. rates = NEW zcl_rates( ).";
    let scene = in_shop(members, body).beside("zif_rates.intf.abap", RATES).beside("zcl_rates.clas.abap", TABLE_RATES);
    scene
        .with("RATES", object(4, "ZCL_RATES"))
        .with("RATES->BASE", text("EUR"))
        .with("RATE", number("3"))
        .assert_first(
            "CLASS ltd_case_a1 DEFINITION FINAL FOR TESTING FRIENDS ltc_case. PUBLIC SECTION.
               INTERFACES zif_rates PARTIALLY IMPLEMENTED. DATA rate_answer TYPE i.
             ENDCLASS.
             CLASS ltd_case_a1 IMPLEMENTATION. METHOD zif_rates~rate. result = rate_answer. ENDMETHOD. ENDCLASS.",
        )
        .assert_first(
            "rates_double = NEW #( ). rates_double->rate_answer = 3. rates_double->zif_rates~base = `EUR`. cut->rates = rates_double.",
        )
        .assert_later("cut = NEW zcl_shop( ). result = cut->run( ).");
}

#[test]
fn an_abstract_class_gets_a_subclass() {
    let members = "METHODS run RETURNING VALUE(result) TYPE i. PROTECTED SECTION. METHODS heads ABSTRACT RETURNING VALUE(count) TYPE i.";
    let source = shop(members, "DATA(guests) = heads( ).\n>> result = 12 / ( guests - 2 ).")
        .replace("CREATE PUBLIC", "ABSTRACT");
    Scene::of(&[("zcl_shop.clas.abap", &source)])
        .frame("RUN")
        .with("GUESTS", number("2"))
        .assert_first("PROTECTED SECTION. METHODS heads REDEFINITION. ENDCLASS. CLASS ltd_case_a1 IMPLEMENTATION. METHOD heads. count = 2.")
        .assert_first("cut = NEW ltd_case_a1( ). result = cut->run( ).");
}

#[test]
fn a_function_module_of_saps_gives_back_what_it_gave_or_raises_what_it_raised() {
    let scene = selecting(
        "DATA size TYPE i.
         CALL FUNCTION 'PACK_READ' EXPORTING id = item IMPORTING pack = size EXCEPTIONS not_found = 4 OTHERS = 8.
         >> result = 12 / ( size MOD 2 ).
         CALL FUNCTION 'PACK_SAVE' IN UPDATE TASK.",
    );
    scene
        .clone()
        .with("SIZE", number("2"))
        .assert_first("functions = cl_function_test_environment=>create( VALUE #( ( 'PACK_READ' ) ) ).")
        .assert_first(
            "pack_answer = 2. pack_read_double = functions->get_double( 'PACK_READ' ).
             pack_read_double->configure_call( )->ignore_all_parameters( )->then_set_output(
               pack_read_double->create_output_configuration( )->set_exporting_parameter(
                 name = 'PACK' value = pack_answer ) ).",
        );
    assert!(!scene.sources()[1].contains("function_test"));

    let mut failed = scene.with("SIZE", number("0"));
    failed.dump.system_fields.push(("SY-SUBRC".into(), "4".into()));
    failed.assert_first(
        "pack_read_double->configure_call( )->ignore_all_parameters( )->then_raise_classic_exception( 'NOT_FOUND' ).",
    );
}

#[test]
fn the_rows_of_a_join_go_back_into_each_of_its_tables() {
    selecting(
        "SELECT p~qty, p~packs AS boxes FROM zhead AS h INNER JOIN zpos AS p ON p~id = h~id
           WHERE h~kind = @item INTO TABLE @DATA(found).
         >> result = found[ 3 ]-boxes.",
    )
    .with("FOUND", table(&[&["6", "2"], &["5", "0"]]))
    .assert_first("zhead_rows = VALUE #( ( id = '1' kind = 'TEA' ) ( id = '2' kind = 'TEA' ) ).")
    .assert_first("zpos_rows = VALUE #( ( id = '1' packs = '2' qty = '6' ) ( id = '2' packs = '0' qty = '5' ) ).");
}
