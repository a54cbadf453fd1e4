//! A deliberate dump after a database lookup.

use engines::MissingRow;

use crate::scene::*;

const SELECT: &str = "SELECT SINGLE amount FROM zprice WHERE item = @item INTO @result.";
const RAISE: &str = "\n>> RAISE SHORTDUMP TYPE zcx_shop.\n";

fn scene(body: &str) -> Scene {
    let error = match () {
        _ if body.contains(">> ASSERT") => "ASSERTION_FAILED",
        _ if body.contains(">> MESSAGE") => "MESSAGE_TYPE_X_TEXT",
        _ => SHORTDUMP,
    };
    pricing(error, "The price list.", body)
}

fn in_words(row: MissingRow) -> String {
    let key = row.key.iter().map(|field| format!(" {}={}", field.column, field.value.as_deref().unwrap_or("?")));
    row.table + &key.collect::<String>()
}

#[test]
fn every_way_to_dump_on_a_miss_names_table_and_key() {
    let buffer = "SELECT * FROM zprice INTO TABLE @DATA(all).";
    for body in [
        format!("{SELECT} IF sy-subrc <> 0. {RAISE} ENDIF."),
        format!("{SELECT} if not sy-subrc is initial. {RAISE} endif."),
        format!("{SELECT} IF sy-subrc = 0. result = 1. ELSE. {RAISE} ENDIF."),
        format!("{SELECT} IF sy-subrc = 0. RETURN. ENDIF. {RAISE}"),
        format!("{SELECT} IF result IS INITIAL. {RAISE} ENDIF."),
        format!("{SELECT}\n>> ASSERT sy-subrc = 0."),
        format!("{SELECT}\n>> ASSERT FIELDS item CONDITION sy-subrc EQ 0."),
        format!("{SELECT} IF sy-subrc NE 0.\n>> MESSAGE 'No price' TYPE 'X'.\nENDIF."),
        format!(
            "select amount into result from zprice up to 1 rows where item eq item. endselect. if sy-subrc = 4. {RAISE} endif."
        ),
        format!("SELECT COUNT(*) FROM zprice AS p WHERE p~item = @item INTO @DATA(n). IF n = 0. {RAISE} ENDIF."),
        format!("{buffer} READ TABLE all INTO DATA(row) WITH KEY item = item. IF sy-subrc <> 0. {RAISE} ENDIF."),
        format!("{buffer} ASSIGN all[ item = item ] TO FIELD-SYMBOL(<p>). IF <p> IS NOT ASSIGNED. {RAISE} ENDIF."),
        format!("{buffer} IF NOT line_exists( all[ item = item ] ). {RAISE} ENDIF."),
        format!("{buffer} TRY. result = all[ item = item ]-amount. CATCH cx_sy_itab_line_not_found. {RAISE} ENDTRY."),
    ] {
        let row = scene(&body).missing_row();
        assert_eq!(row.key[0].variable.as_deref(), Some("ITEM"), "{body}");
        assert_eq!(in_words(row), "ZPRICE ITEM=MILK", "{body}");
    }
}

#[test]
fn the_key_is_read_from_wherever_its_values_stand() {
    let members = "CONSTANTS retail TYPE c LENGTH 2 VALUE 'R1'. DATA shop TYPE string.
        METHODS run IMPORTING line TYPE ty_price shop TYPE string.";
    let body = format!(
        "SELECT SINGLE * FROM zprice INTO @DATA(row) WHERE list = @retail AND brand = 'O''NEIL' AND active = @abap_true
           AND item = @line-item AND shop = @me->shop AND spras = @sy-langu AND zone = @unseen AND day = @( today( ) ).
         IF sy-subrc <> 0. {RAISE} ENDIF."
    );
    let mut scene = Scene::new(SHORTDUMP, &shop(members, &body))
        .with("LINE", structure(&["MILK", "0"]))
        .with("SHOP", text("parameter"))
        .with("ME->SHOP", text("attribute"));
    scene.dump.system_fields.push(("SY-LANGU".into(), "E".into()));
    let expected = "ZPRICE LIST=R1 BRAND=O'NEIL ACTIVE=X ITEM=MILK SHOP=attribute SPRAS=E ZONE=? DAY=?";
    assert_eq!(in_words(scene.missing_row()), expected);
}

#[test]
fn a_buffer_adds_the_condition_that_filled_it() {
    let members = "METHODS: run IMPORTING item TYPE string, load IMPORTING item TYPE string. DATA all TYPE ty_prices.";
    let body = format!(
        "READ TABLE all TRANSPORTING NO FIELDS WITH KEY item = item. IF sy-subrc <> 0. {RAISE} ENDIF. ENDMETHOD.
         METHOD load. SELECT * FROM zprice WHERE list = 'R1' AND kind = @item INTO TABLE @all."
    );
    let row = Scene::new(SHORTDUMP, &shop(members, &body)).with("ITEM", text("MILK")).missing_row();
    assert_eq!(in_words(row), "ZPRICE LIST=R1 KIND=? ITEM=MILK");
}

#[test]
fn the_cause_says_when_a_row_with_the_key_may_exist() {
    let cause = |body: String| scene(&body).conclusion().cause;
    assert_eq!(
        cause(format!("{SELECT} IF sy-subrc <> 0. {RAISE} ENDIF.")),
        "RUN finds no row in ZPRICE with ITEM = 'MILK' and then ends the program on purpose. The code works as intended."
    );
    let dated = SELECT.replace("INTO", "AND since <= @sy-datum INTO");
    assert!(cause(format!("{dated} IF sy-subrc <> 0. {RAISE} ENDIF.")).contains("further conditions"));
    assert!(cause(format!("{SELECT} IF result = 0. {RAISE} ENDIF.")).contains("leaves RESULT empty"));
}

#[test]
fn other_deliberate_dumps_are_explained_and_left_alone() {
    let not_a_miss = "not because a database lookup found nothing";
    let cases = [
        (RAISE.to_owned(), not_a_miss),
        (format!("{SELECT} IF sy-subrc = 0. {RAISE} ENDIF."), not_a_miss),
        (format!("{SELECT} IF result < 0. {RAISE} ENDIF."), not_a_miss),
        (format!("{SELECT} IF item IS INITIAL. {RAISE} ENDIF."), not_a_miss),
        (format!("{SELECT} IF sy-subrc <> 0 OR item = 'X'. {RAISE} ENDIF."), not_a_miss),
        (
            format!("{SELECT} AUTHORITY-CHECK OBJECT 'Z' ID 'A' FIELD item. IF sy-subrc <> 0. {RAISE} ENDIF."),
            not_a_miss,
        ),
        (format!("READ TABLE prices INTO DATA(p) WITH KEY item = item. IF sy-subrc <> 0. {RAISE} ENDIF."), not_a_miss),
        (format!("{} IF sy-subrc <> 0. {RAISE} ENDIF.", SELECT.replace("INTO", "OR item = '*' INTO")), "too involved"),
        (format!("{} IF sy-subrc <> 0. {RAISE} ENDIF.", SELECT.replace("WHERE", "WHERE NOT")), "too involved"),
    ];
    for (body, reason) in cases {
        scene(&body).assert_unsure(reason);
    }
}

#[test]
fn an_empty_key_points_at_the_caller() {
    let body = format!("{} IF sy-subrc <> 0. {RAISE} ENDIF.", SELECT.replace("INTO", "AND list = 'R1' INTO"));
    scene(&body).with("ITEM", text("")).assert_unsure("the caller may be at fault");
}

#[test]
fn an_exception_that_nobody_caught_also_names_the_row() {
    let body = format!("{SELECT} IF sy-subrc <> 0.\n>> RAISE EXCEPTION TYPE zcx_shop.\nENDIF.");
    assert_eq!(pricing("UNCAUGHT_EXCEPTION", "", &body).missing_row().table, "ZPRICE");
}
