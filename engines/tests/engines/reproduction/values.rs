//! Arguments, from the values that a dump shows.

use abap::TokenKind;
use abap::dump::Value;
use abap::syntax::Tree;
use engines::reproduction::Expected;

use super::scene::*;

/// RUN takes `input`, which is typed like this after these declarations.
fn taking(types: &str, typing: &str) -> Scene {
    let members = format!("{types}\nCLASS-METHODS run IMPORTING input {typing} RETURNING VALUE(result) TYPE i.");
    in_shop(&members, ">> result = 1 / 0.")
}

#[test]
fn each_kind_of_argument_is_rebuilt() {
    let nested = "TYPES: BEGIN OF ty_line, id TYPE n LENGTH 3, price TYPE ty_price, END OF ty_line.";
    let included = "TYPES BEGIN OF ty_line. INCLUDE TYPE ty_price. TYPES note TYPE string. TYPES END OF ty_line.";
    let deep = "TYPES: BEGIN OF ty_bill, id TYPE i, lines TYPE ty_prices, owner TYPE REF TO object, END OF ty_bill.";
    let keys = "TYPES: BEGIN OF ty_key, id TYPE x LENGTH 2, END OF ty_key, ty TYPE TABLE OF ty_key WITH EMPTY KEY.";
    let noted = "TYPES: BEGIN OF ty, note TYPE string, size TYPE i, code TYPE c LENGTH 2, END OF ty.";
    let line = "VALUE #( id = '007' price-item = 'TEA' price-amount = 3 )";
    let cases = [
        ("", "TYPE i", number("7-"), "-7"),
        ("", "TYPE decfloat34", number("12.50-"), "'-12.50'"),
        ("", "TYPE d", text("20260301"), "'20260301'"),
        ("", "TYPE string", text("  it's `x`"), "`  it's ``x```"),
        ("", "TYPE string", text("two\r\nlines"), r"`two` && |\r| && |\n| && `lines`"),
        ("", "TYPE ty_price", structure(&["12", "3"]), "VALUE #( item = '12' amount = 3 )"),
        ("", "TYPE ty_price", structure(&["", "3-"]), "VALUE #( amount = -3 )"),
        ("", "TYPE ty_prices", table(&[]), "VALUE #( )"),
        (
            "TYPES ty TYPE TABLE OF string WITH EMPTY KEY.",
            "TYPE ty",
            table(&[&["a"], &[""]]),
            "VALUE #( ( `a` ) ( `` ) )",
        ),
        ("TYPES ty TYPE TABLE OF i WITH EMPTY KEY.", "TYPE ty", table(&[&["4"]]), "VALUE #( ( CONV #( 4 ) ) )"),
        (
            "TYPES ty TYPE RANGE OF i.",
            "TYPE ty",
            table(&[&["I", "EQ", "1", "0"]]),
            "VALUE #( ( sign = 'I' option = 'EQ' low = 1 high = 0 ) )",
        ),
        (keys, "TYPE ty", table(&[&["0AFF"]]), "VALUE #( ( id = '0AFF' ) )"),
        (nested, "TYPE ty_line", structure(&["007", "{TEA;3}"]), line),
        (nested, "TYPE ty_line", structure(&["007", "TEA", "3"]), line),
        (included, "TYPE ty_line", structure(&["TEA", "3", "x"]), "VALUE #( item = 'TEA' amount = 3 note = `x` )"),
        (noted, "TYPE ty", structure(&["a", "b", "{c", "5", "XY"]), "VALUE #( note = `a;b;{c` size = 5 code = 'XY' )"),
        (deep, "TYPE ty_bill", structure(&["1", "Table[initial]", "{O:initial}"]), "VALUE #( id = 1 )"),
        (deep, "TYPE ty_bill-lines", table(&[&["TEA", "3"]]), "VALUE #( ( item = 'TEA' amount = 3 ) )"),
    ];
    for (types, typing, value, expected) in cases {
        let scene = taking(types, typing).with("INPUT", value);
        scene.assert_first(&format!("input = {expected}. result = zcl_shop=>run( input = input )."));
        assert!(scene.calls().unwrap()[0].is_faithful(), "{typing}");
    }
}

#[test]
fn raw_bytes_come_from_the_hex_rows() {
    for typing in ["TYPE xstring", "TYPE ty_id", "TYPE any"] {
        let mut scene = taking("TYPES ty_id TYPE x LENGTH 3.", typing).with("INPUT", number("@#A"));
        scene.last_frame().hex.insert("INPUT".into(), "400041".into());
        scene.assert_first("input = '400041'.");
    }
}

#[test]
fn a_generic_parameter_gets_a_type_that_fits_its_value() {
    for (typing, value, expected) in [
        ("TYPE csequence", text("A"), "string"),
        ("TYPE c", text("AB"), "c LENGTH 2"),
        ("TYPE n", text("007"), "n LENGTH 3"),
        ("TYPE numeric", number("7"), "i"),
        ("TYPE p", number("7.25"), "p LENGTH 16 DECIMALS 2"),
        ("TYPE ANY TABLE", table(&[&["a"]]), "STANDARD TABLE OF string WITH DEFAULT KEY"),
        ("TYPE any", Value::Reference("{A:initial}".into()), "REF TO data"),
        ("TYPE any", Value::Reference("{O:initial}".into()), "REF TO object"),
    ] {
        taking("", typing).with("INPUT", value).assert_first(&format!("DATA input TYPE {expected}."));
    }
}

#[test]
fn a_generic_parameter_gets_the_type_of_the_callers_argument_even_if_only_the_caller_can_name_it() {
    let caller = "CLASS zcl_till DEFINITION PUBLIC. PRIVATE SECTION. METHODS close. ENDCLASS.
        CLASS zcl_till IMPLEMENTATION.
          METHOD close.
            DATA: BEGIN OF sale, day TYPE d, sum TYPE p LENGTH 5 DECIMALS 2, END OF sale.
            >> zcl_shop=>run( sale ).
          ENDMETHOD.
        ENDCLASS.";
    let scene = taking("", "TYPE any").with("INPUT", structure(&["20260301", "1.50"]));
    scene.beside("zcl_till.clas.abap", caller).frame("CLOSE").assert_first(
        "TYPES: BEGIN OF ty_structure, day TYPE d, sum TYPE p LENGTH 5 DECIMALS 2, END OF ty_structure.
         DATA input TYPE ty_structure. DATA result TYPE i.
         input = VALUE #( day = '20260301' sum = '1.50' ).",
    );
}

#[test]
fn a_table_inside_a_structure_gets_its_rows_from_where_the_dump_prints_them() {
    let deep = "TYPES: BEGIN OF ty_bill, id TYPE i, lines TYPE ty_prices, END OF ty_bill.";
    let mut scene = taking(deep, "TYPE ty_bill").with("INPUT", structure(&["1", "Table IT_7[1x12]"]));
    scene = scene.with("ELSEWHERE", table(&[&["TEA", "3"]]));
    scene.last_frame().table_ids.insert("ELSEWHERE".into(), 7);
    scene.assert_first("input = VALUE #( id = 1 lines = VALUE #( ( item = 'TEA' amount = 3 ) ) ).");
}

#[test]
fn the_row_at_which_a_loop_stood_joins_the_printed_ones_also_in_a_callee() {
    let members = "CLASS-METHODS run IMPORTING price TYPE ty_price. CLASS-DATA sum TYPE i.
        CLASS-METHODS total IMPORTING prices TYPE ty_prices RETURNING VALUE(result) TYPE i.";
    let body = ">> sum = 1 / price-amount. ENDMETHOD.
        METHOD total. LOOP AT prices ASSIGNING FIELD-SYMBOL(<price>).
        >> run( <price> ). ENDLOOP.";
    let scene = in_shop(members, body).with("PRICE", structure(&["SALT", "0"]));
    scene
        .frame("TOTAL")
        .with("PRICES", table_of(40, &[&["TEA", "3"]]))
        .assert_later("prices = VALUE #( ( item = 'TEA' amount = 3 ) ( item = 'SALT' amount = 0 ) ).")
        .assert_later("DO 38 TIMES. APPEND last_row TO prices. ENDDO.");
}

#[test]
fn a_row_that_the_dump_does_not_print_is_known_by_its_key_and_by_what_was_read_from_it() {
    let members = "CLASS-METHODS run IMPORTING item TYPE string CHANGING prices TYPE ty_prices.";
    let reading = |body: &str| in_shop(members, &format!("{body}\n>> DATA(share) = 1 / 0.")).with("ITEM", text("SALT"));
    let long = || table_of(40, &[&["TEA", "3"]]);
    let both = "prices = VALUE #( ( item = 'TEA' amount = 3 ) ( item = 'SALT' amount = 7 ) ).";
    let by_key = "READ TABLE prices WITH KEY item = item ASSIGNING FIELD-SYMBOL(<price>).";
    reading(by_key).with("PRICES", long()).with("<PRICE>-AMOUNT", number("7")).assert_first(both);
    reading("DATA(due) = prices[ item = item ]-amount.")
        .with("PRICES", long())
        .with("DUE", number("7"))
        .assert_first(both);
    reading("READ TABLE prices WITH KEY item = item REFERENCE INTO DATA(price). IF price->amount <> 7. RETURN. ENDIF.")
        .with("PRICES", long())
        .with("PRICE", Value::Reference(r"{A:4*\TYPE=%_T00000}".into()))
        .assert_first(both);
    reading(by_key)
        .with("PRICES", long())
        .with("<PRICE>", Value::NotAssigned)
        .assert_first("prices = VALUE #( ( item = 'TEA' amount = 3 ) ).");
    reading("READ TABLE prices WITH KEY item = item INTO DATA(price). DELETE prices INDEX sy-tabix.")
        .with("PRICES", table(&[]))
        .with("PRICE", structure(&["SALT", "7"]))
        .assert_first("prices = VALUE #( ( item = 'SALT' amount = 7 ) ).");
}

#[test]
fn a_data_reference_points_at_what_the_dump_shows_behind_it() {
    let reference = || Value::Reference(r"{A:4*\TYPE=%_T00000}".into());
    taking("", "TYPE REF TO ty_price")
        .with("INPUT", reference())
        .with("INPUT->AMOUNT", number("2"))
        .assert_first("input_data = VALUE #( amount = 2 ). input_ref = REF #( input_data ). input = input_ref.");
    let members = "CLASS-METHODS run IMPORTING input TYPE REF TO data RETURNING VALUE(result) TYPE i.";
    in_shop(members, "ASSIGN input->* TO FIELD-SYMBOL(<any>).\n>> result = 1 / <any>.")
        .with("INPUT", reference())
        .with("<ANY>", number("0"))
        .assert_first("DATA input_data TYPE i.")
        .assert_first("input_data = 0. input_ref = REF #( input_data ).");
}

#[test]
fn a_parameter_that_the_method_overwrote_gets_the_callers_value() {
    let members = "CLASS-METHODS run IMPORTING VALUE(left) TYPE i RETURNING VALUE(result) TYPE i.
        PRIVATE SECTION. CLASS-METHODS start.";
    let body = "left = left - 3.\n>> result = 1 / left. ENDMETHOD.\nMETHOD start. DATA stock TYPE i.\n>> run( stock ).";
    in_shop(members, body)
        .with("LEFT", number("0"))
        .frame("START")
        .with("STOCK", number("3"))
        .assert_first("left = 3.");
}

#[test]
fn what_the_dump_shows_only_in_part_is_named() {
    let cut = Value::Structure { components: vec!["TEA".into(), "3".into()], complete: false };
    for (scene, expected) in [
        (taking("", "TYPE zunread").with("INPUT-SIZE", number("2")), "input_value-size = 2. input = input_value."),
        (taking("", "TYPE ty_price").with("INPUT", cut), "input = VALUE #( item = 'TEA' )."),
        (taking("", "TYPE ty_prices").with("INPUT", table_of(9, &[&["", "3"]])), "input = VALUE #( ( amount = 3 ) )."),
        (
            taking("", "TYPE i").with("INPUT", number("1. COMMIT WORK")),
            "DATA result TYPE i. result = zcl_shop=>run( input = input ).",
        ),
    ] {
        scene.assert_first(expected);
        assert!(scene.test(&Expected::Initial).outcome.ends_with("Of INPUT it passes only what the dump shows."));
    }
}

#[test]
fn a_value_that_the_dump_does_not_show_is_left_initial_and_then_guessed() {
    taking("", "TYPE d")
        .assert_first("DATA result TYPE i. result = zcl_shop=>run( input = input ).")
        .assert_later("input = '20240115'.");
    taking("", "TYPE ANY TABLE").assert_no_call("which type INPUT had");
}

#[test]
fn a_structure_whose_type_cannot_be_read_is_filled_by_position() {
    taking("", "TYPE zunread")
        .with("INPUT", structure(&["", "2"]))
        .assert_first("ASSIGN COMPONENT 2 OF STRUCTURE input_value TO <component>. <component> = '2'.");
}

#[test]
fn rows_are_also_tried_backwards_when_the_dump_is_about_their_order() {
    let mut scene = taking("", "TYPE ty_prices").with("INPUT", table(&[&["A", "1"], &["B", "2"]]));
    scene.dump.runtime_error = Some("ITAB_ILLEGAL_SORT_ORDER".into());
    scene.assert_later("input = VALUE #( ( item = 'B' amount = 2 ) ( item = 'A' amount = 1 ) ).");
}

#[test]
fn text_from_the_dump_stays_text() {
    let texts =
        ["'. COMMIT WORK. \"", "`. COMMIT WORK. x = `", "|{ COMMIT }|", "\" COMMIT", "\nCOMMIT WORK.\n", "\u{2}COMMIT"];
    for hostile in texts.map(str::to_owned).into_iter().chain(["'`".repeat(120) + ". COMMIT WORK"]) {
        let reference = |kind| Value::Reference(format!(r"{{{kind}:1*\CLASS={hostile}}}"));
        for scene in [
            taking("", "TYPE string").with("INPUT", text(&hostile)),
            taking("", "TYPE c").with("INPUT", text(&hostile)),
            taking("", "TYPE xstring").with("INPUT", text(&hostile)),
            taking("", "TYPE any").with("INPUT", table(&[&[&hostile, "1"]])),
            taking("", "TYPE REF TO object").with("INPUT", reference('O')),
            taking("", "TYPE REF TO data").with("INPUT", reference('A')),
            taking("", "TYPE zunread").with("INPUT-ITEM", text("A")).with(&format!("INPUT-{hostile}"), text("COMMIT")),
        ] {
            for source in scene.sources() {
                let tree = Tree::parse(&source);
                let mut tokens = tree.statements().iter().flat_map(|statement| statement.tokens());
                assert!(tokens.all(|token| token.kind == TokenKind::Literal || token.text != "COMMIT"), "{source}");
                assert_has(&source, "result = zcl_shop=>run( input = input ).");
            }
        }
    }
}
