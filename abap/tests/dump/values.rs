//! The rows under a variable's name, and the value they stand for.

use abap::dump::Value;

use crate::read;

#[test]
fn characters_come_from_the_hex_rows() {
    check(&["A#", "4A", "1C", "02", "00", "4100AC20"], text("A€"));
    check(&["7", "223", "007", "000", "000", "200020003700"], text("  7"));
    check(&["", "2", "0", "0", "0", "2000"], text(""));
    check(&["???", "333", "FFF", "000", "000", "3F003F003F00"], text("???"));
    check(&["<empty string>", "00000000", "00000000", "0000000000000000"], text(""));
}

#[test]
fn numbers_stay_as_printed() {
    check(&["12.50-", "020", "15D", "01250D"], Value::Number("12.50-".into()));
    check(&["7", "0000", "7000", "07000000"], Value::Number("7".into()));
}

#[test]
fn references_and_unassigned_field_symbols_are_no_text() {
    check(&[r"{O:9*\CLASS=ZCL_A}", "00", "90", "0900"], Value::Reference(r"{O:9*\CLASS=ZCL_A}".into()));
    check(&["???", "??????", "??????", "????????????"], Value::NotAssigned);
}

#[test]
fn a_structure_says_whether_it_is_whole() {
    let structure = |components: &[&str], complete| Value::Structure { components: strings(components), complete };
    check(&["{A ;{1;2};}", "40", "10", "4100"], structure(&["A", "{1;2}", ""], true));
    check(&["{A;B", "40", "10", "4100"], structure(&["A", "B"], false));
}

#[test]
fn a_table_has_its_length_and_the_rows_shown() {
    check(&["Table[initial]"], Value::Table { lines: 0, rows: vec![] });
    let rows = ["Table IT_3[9x2]", "fill = 9", "", "{1;2}", "00", "12", "0102", "", "{3;4}", "00", "34", "0304"];
    check(&rows, Value::Table { lines: 9, rows: vec![strings(&["1", "2"]), strings(&["3", "4"])] });
}

#[track_caller]
fn check(rows: &[&str], expected: Value) {
    let rows: String = rows.iter().map(|row| format!("|    {row} |\n")).collect();
    let dump = read(&format!("|Selected Variables |\n|No. 1 Ty. FORM |\n|Name  MAIN |\n|LV_A |\n{rows}"));
    assert_eq!(dump.variables().iter().map(|variable| &variable.value).collect::<Vec<_>>(), [&expected]);
}

fn text(value: &str) -> Value {
    Value::Text(value.into())
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.into()).collect()
}
