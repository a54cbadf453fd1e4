//! A field symbol that a failed lookup left unassigned.

use abap::dump::Value;

use crate::scene::*;

const READ: &str = "READ TABLE prices ASSIGNING FIELD-SYMBOL(<p>) WITH KEY item = item.";
const SILENT: &str = "The price list.";
const ALLOWS: &str = "An unlisted item costs nothing.";

fn after_read(comment: &str, rest: &str) -> Scene {
    pricing(UNASSIGNED, comment, &format!("{READ}\n{rest}"))
}

#[test]
fn every_kind_of_lookup_gets_its_guard() {
    for lookup in [
        READ,
        "field-symbols: <p> type ty_price.\nread table prices with key item = item assigning <p>.",
        "ASSIGN prices[ item = item ] TO FIELD-SYMBOL(<p>).",
        "LOOP AT prices ASSIGNING FIELD-SYMBOL(<p>) WHERE item = item. EXIT. ENDLOOP.",
        "LOOP AT prices ASSIGNING FIELD-SYMBOL(<q>).\nIF <q>-item = item. ASSIGN <q> TO FIELD-SYMBOL(<p>). ENDIF.\nENDLOOP.",
    ] {
        let fix = pricing(UNASSIGNED, SILENT, &format!("{lookup}\n>> result = <p>-amount.")).fix();
        fix.assert_code("IF <p> IS ASSIGNED. result = <p>-amount. ENDIF. ENDMETHOD.");
        assert!(fix.cause.starts_with("No line of PRICES matches, so <P> stays unassigned"), "{}", fix.cause);
    }
}

#[test]
fn uses_in_a_row_share_one_guard() {
    after_read(SILENT, ">> DATA(first) = <p>-amount.\nresult = <p>-amount.\nresult = first.")
        .fix()
        .assert_code("IF <p> IS ASSIGNED. DATA(first) = <p>-amount. result = <p>-amount. ENDIF. result = first.");
}

#[test]
fn in_a_loop_the_return_code_tells_a_miss_from_an_earlier_find() {
    let looped = |rest: &str| pricing(UNASSIGNED, SILENT, &format!("DO 2 TIMES.\n{READ}\n{rest}\nENDDO."));
    looped(">> result = <p>-amount.")
        .fix()
        .assert_code("IF sy-subrc = 0. result = <p>-amount. ELSE. CLEAR result. ENDIF.");
    looped("FIND 'A' IN item.\n>> result = <p>-amount.")
        .assert_unsure("can still point at the line of an earlier lookup");
}

#[test]
fn arithmetic_goes_on_with_zero_only_where_a_comment_allows_it() {
    let cases = [
        (">> result = 2 * <p>-amount.", "result = 2 * <p>-amount. ENDIF."),
        (">> result = result + <p>-amount.", "result = result + <p>-amount. ENDIF."),
        (">> result = 50 * ( 100 - <p>-amount ) / 100.", "ELSE. result = 50 * ( 100 - 0 ) / 100. ENDIF."),
        (">> DATA(sum) = 7 + <p>-amount.\nresult = sum.", "ELSE. sum = 7 + 0. ENDIF."),
    ];
    for (statement, expected) in cases {
        after_read(ALLOWS, statement).fix().assert_code(expected);
        after_read(SILENT, statement).assert_unsure("go on calculating with an empty value");
    }
}

#[test]
fn signs_of_a_logic_error_make_the_rules_unsure() {
    let cases = [
        (">> <p>-amount = 1.", "would lose more"),
        (">> IF <p>-amount IS INITIAL.\nresult = 1. ENDIF.", "would lose more"),
        (">> result = with_tax( <p>-amount ).", "would lose more"),
        (">> APPEND VALUE #( item = item amount = <p>-amount ) TO bill.", "would lose more"),
        ("result = 5.\n>> result = result * <p>-amount.", "would lose more"),
        (">> result = 100 / <p>-amount.", "0 is no neutral stand-in"),
        (">> result = 100 * <p>-factor.", "0 is no neutral stand-in"),
        (">> result = <p>-amount.\nCLEAR result.\nresult = <p>-amount.", "used again further down"),
        ("IF sy-subrc <> 0.\n>> result = <p>-amount.\nENDIF.", "checked already"),
        ("IF <p> IS NOT ASSIGNED. result = -1. ENDIF.\n>> result = <p>-amount.", "checked already"),
        ("UNASSIGN <p>.\n>> result = <p>-amount.", "then taken away"),
        ("CLEAR prices.\n>> result = <p>-amount.", "then taken away"),
        (
            "READ TABLE prices ASSIGNING FIELD-SYMBOL(<q>) INDEX 1.\n>> result = <p>-amount.",
            "<Q> gets a value that is never used",
        ),
        (">> APPEND: <p> TO bill, <p> TO copy.", "no single statement"),
        ("APPEND: 1 TO numbers,\n>> <p> TO bill.", "part of a chain"),
    ];
    for (rest, reason) in cases {
        after_read(ALLOWS, rest).assert_unsure(reason);
    }
}

#[test]
fn a_field_symbol_without_a_plain_lookup_makes_the_rules_unsure() {
    let cases = [
        ("FIELD-SYMBOLS <p> TYPE ty_price.".to_owned(), "nothing assigns <P>"),
        ("ASSIGN COMPONENT item OF STRUCTURE row TO FIELD-SYMBOL(<p>).".to_owned(), "the ASSIGN itself may be wrong"),
        (format!("IF item IS INITIAL. {READ} ENDIF."), "in one branch only"),
        (READ.replace('.', " BINARY SEARCH."), "not sorted by its key"),
        (READ.replace("WITH KEY item = item", "INDEX 3"), "counting error"),
    ];
    for (lookup, reason) in cases {
        pricing(UNASSIGNED, SILENT, &format!("{lookup}\n>> result = <p>-amount.")).assert_unsure(reason);
    }
    let deleting = "LOOP AT prices ASSIGNING FIELD-SYMBOL(<p>).\nDELETE prices.\n>> result = <p>-amount.\nENDLOOP.";
    pricing(UNASSIGNED, SILENT, deleting).assert_unsure("then taken away");
}

#[test]
fn of_two_field_symbols_the_dump_must_name_the_unassigned_one() {
    let rest = "DATA bill TYPE ty_prices.\nAPPEND INITIAL LINE TO bill ASSIGNING FIELD-SYMBOL(<line>).\n\
                >> <line>-amount = <p>-amount.";
    after_read(SILENT, rest).assert_unsure("which of the statement's field symbols");
    after_read(SILENT, rest).with("<P>-AMOUNT", Value::NotAssigned).fix().assert_code("IF <p> IS ASSIGNED.");
}

#[test]
fn a_scale_that_starts_above_the_input_gives_nothing() {
    let members = "\"! The bonus of the highest band reached. Under the first band there is none.
        METHODS run IMPORTING years TYPE i RETURNING VALUE(result) TYPE i.
        PRIVATE SECTION. METHODS bands RETURNING VALUE(result) TYPE ty_prices.";
    let body = "DATA(all) = bands( ).
        LOOP AT all ASSIGNING FIELD-SYMBOL(<band>) WHERE amount <= years. ENDLOOP.
        >> result = <band>-amount.
        ENDMETHOD. METHOD bands. result = VALUE #( ( amount = 5 ) ).";
    let scene = |members: &str| Scene::new(UNASSIGNED, &shop(members, body)).with("YEARS", number("2"));
    scene(members).fix().assert_code("IF <band> IS ASSIGNED. result = <band>-amount. ENDIF.");
    scene(&members.replace("there is none", "the lowest applies")).assert_unsure("say \"highest\"");
}
