//! Whole classes that were not written for these tests: the lab's app, and the repair cases in `../shared`.

use std::fs;
use std::path::Path;

use abap::ObjectKind;
use abap::dump::Dump;
use engines::{KeyField, MissingRow};

use super::scene::*;

#[test]
fn the_small_order_gets_a_guard() {
    let source = marked(&lab("zcl_dl_pricing.clas.abap"), "rv_percent = <");
    let fix = Scene::new(UNASSIGNED, &source).with("IV_QUANTITY", number("5")).fix();
    fix.assert_code("IF <ls_tier> IS ASSIGNED. rv_percent = <ls_tier>-percent. ENDIF.");
    fix.assert_test("iv_quantity = 5. rv_percent = cut->discount_percent( iv_quantity = iv_quantity ).");
}

#[test]
fn the_customer_value_help_loses_one_line() {
    let source = lab("zdl_customer_vh.ddls.asddls");
    let dump = Dump { runtime_error: Some(SHORTDUMP.into()), ..Dump::default() };
    let fix = Scene::about(ObjectKind::CdsView, "ZDL_CUSTOMER_VH", &source, dump).fix();
    let kept: Vec<&str> = source.lines().filter(|line| !line.contains("valueHelpDefinition")).collect();
    assert_eq!((fix.source, kept.len()), (kept.join("\n"), source.lines().count() - 1));
}

#[test]
fn the_foreign_order_lacks_a_rate() {
    let source = marked(&lab("zcl_dl_exchange.clas.abap"), "RAISE SHORTDUMP");
    let found = Scene::new(SHORTDUMP, &source).with("IV_CURRENCY", text("XYZ")).missing_row();
    assert_eq!(found, row("ZDL_RATE", "CURRENCY", "IV_CURRENCY", "XYZ"));
}

#[test]
fn ticket_average_gets_a_guard() {
    let Some(source) = shared("ticket-average/src/zcl_cs_ticket_stats.clas.abap") else { return };
    let tickets = table(&[&["O", "3"], &["O", "5"]]);
    let fix = Scene::new(ZERO_DIVIDE, &marked(&source, " DIV ")).with("IT_TICKETS", tickets).fix();
    fix.assert_code("ENDLOOP. IF lv_closed <> 0.");
    fix.assert_test("it_tickets = VALUE #( ( state = 'O' hours = 3 ) ( state = 'O' hours = 5 ) ).");
}

#[test]
fn number_prefix_missing_lacks_a_row() {
    let Some(source) = shared("number-prefix-missing/src/zcl_bc_document_id.clas.abap") else { return };
    for variable in ["MV_OFFICE", "ME->MV_OFFICE"] {
        let found =
            Scene::new(SHORTDUMP, &marked(&source, "RAISE SHORTDUMP")).with(variable, text("RIGA")).missing_row();
        assert_eq!(found, row("ZBC_DOC_PREFIX", "OFFICE", variable, "RIGA"));
    }
}

#[test]
fn dunning_fee_gets_the_right_variable_and_no_guard() {
    let Some(source) = shared("dunning-fee/src/zcl_ar_dunning.clas.abap") else { return };
    Scene::new(NO_LINE, &marked(&source, "levels["))
        .with("ITEM", structure(&["3", "75"]))
        .with("ME->LEVELS", table(&[&["1", "0"], &["2", "5"], &["3", "20"]]))
        .fix()
        .assert_code("fee = levels[ level = capped ]-fee.");
}

fn row(table: &str, column: &str, variable: &str, value: &str) -> MissingRow {
    let field = KeyField { column: column.into(), variable: Some(variable.into()), value: Some(value.into()) };
    MissingRow { table: table.into(), key: vec![field] }
}

fn marked(source: &str, stop: &str) -> String {
    source.lines().map(|line| format!("{}{line}\n", if line.contains(stop) { ">> " } else { "" })).collect()
}

fn lab(file: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../lab/app/src").join(file)).unwrap()
}

fn shared(file: &str) -> Option<String> {
    Some(fs::read_to_string(crate::shared::shared("cases")?.join(file)).unwrap())
}
