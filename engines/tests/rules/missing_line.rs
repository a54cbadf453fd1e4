//! A table expression that finds no line.

use crate::scene::*;

fn scene(body: &str) -> Scene {
    pricing(NO_LINE, "The price list.", body)
}

#[test]
fn a_table_expression_is_guarded_by_line_exists() {
    let cases = [
        (">> result = prices[ item = item ]-amount.", "result = prices[ item = item ]-amount. ENDIF."),
        (">> data(price) = prices[ item = item ].\nresult = price-amount.", "ENDIF. result = price-amount."),
        (
            ">> DATA(price) = prices[ item = item ].\nresult = prices[ item = item ]-amount.\nresult = price-amount.",
            "DATA(price) = prices[ item = item ]. result = prices[ item = item ]-amount. ENDIF.",
        ),
    ];
    for (body, expected) in cases {
        let fix = scene(body).fix();
        fix.assert_code("METHOD run. IF line_exists( prices[ item = item ] ).");
        fix.assert_code(expected);
    }
}

#[test]
fn an_index_is_guarded_only_for_an_empty_table() {
    let first = || scene(">> result = prices[ 3 ]-amount.");
    first().with("PRICES", table(&[])).fix().assert_code("IF line_exists( prices[ 3 ] ).");
    first().assert_unsure("counting error");
}

#[test]
fn signs_of_a_logic_error_make_the_rules_unsure() {
    let read = ">> result = prices[ item = item ]-amount.";
    let cases = [
        (">> result = prices[ amount = result + 1 ]-amount.".to_owned(), "the key for PRICES is calculated"),
        ("DATA(next) = strlen( item ) + 1.\n>> result = prices[ amount = next ]-amount.".into(), "is calculated"),
        (
            "DATA wanted TYPE i.\n>> result = prices[ amount = wanted ]-amount.".into(),
            "nothing ever gives the key WANTED",
        ),
        (format!("DATA(size) = lines( prices ).\n{read}"), "SIZE gets a value that is never used"),
        (
            "DATA own TYPE ty_prices.\nIF lines( own ) > 9. ENDIF.\n>> result = own[ item = item ]-amount.".into(),
            "ever fills OWN",
        ),
        (">> result = prices[ item = item ]-amount * prices[ 1 ]-amount.".into(), "several table expressions"),
        (">> result = prices[ item = code_of( item ) ]-amount.".into(), "calls a method"),
        (">> result = list( item )->rows[ item = item ]-amount.".into(), "calls a method"),
        (">> prices[ item = item ]-amount = 1.".into(), "would lose more"),
        (">> result = result + prices[ item = item ]-amount.".into(), "go on calculating"),
        (format!("{read}\nCLEAR result.\nresult = prices[ item = item ]-amount."), "read again further down"),
        (">> result = VALUE #( prices[ item = item ]-amount OPTIONAL ).".into(), "no single statement"),
    ];
    for (body, reason) in cases {
        scene(&body).assert_unsure(reason);
    }
    let from_database = scene("SELECT * FROM zprice INTO TABLE @DATA(own).\n>> result = own[ item = item ]-amount.");
    assert_eq!(from_database.missing_row().table, "ZPRICE");
}

#[test]
fn a_key_that_only_differs_in_form_shows_a_missing_conversion() {
    let read = || scene(">> result = prices[ item = item ]-amount.");
    read().with("ITEM", text("tea")).assert_unsure("holds 'TEA', which differs from the key 'tea' only in its form");
    read().with("ITEM", text("42")).with("PRICES", table(&[&["0042", "1"]])).assert_unsure("only in its form");
}

#[test]
fn a_public_table_may_be_filled_from_outside() {
    let members = "DATA prices TYPE ty_prices. METHODS run RETURNING VALUE(result) TYPE i.";
    let source = shop(members, ">> result = me->prices[ item = 'MILK' ]-amount.");
    let fix = Scene::new(NO_LINE, &source).with("ME->PRICES", prices()).fix();
    fix.assert_code("IF line_exists( me->prices[ item = 'MILK' ] ).");
    fix.assert_test("cut->prices = VALUE #( ( item = 'TEA' amount = 3 ) ( item = 'RICE' amount = 2 ) ).");
    assert!(!fix.test.contains("FRIENDS"));
}
