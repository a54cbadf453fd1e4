//! The rows under a variable's name, and the value they stand for.

use abap::dump::{Dump, Target, Value};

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

#[test]
fn the_only_line_of_a_table_follows_the_kernels_fields_at_once() {
    let one_line = |line: &[&str], cell: &str| {
        let head = ["Table IT_3[1x4]", r"{O:5*\CLASS=ZCL_A}\DATA=KEYS", "ext2                    = 0x0000000000000000"];
        check(&[&head, line].concat(), Value::Table { lines: 1, rows: vec![strings(&[cell])] });
    };
    one_line(&["1000", "E000", "8300", "E8030000"], "1000");
    one_line(&["1234", "3333", "1234", "0000", "0000", "3100320033003400"], "1234");
    one_line(&[" 7", "23", "07", "00", "00", "20003700"], " 7");
    one_line(&["", "2", "0", "0", "0", "2000"], "");
    one_line(&["2", "0", "0", "0", "2000"], "");
    one_line(&["a = b", "62326", "10D02", "00000", "00000", "610020003D0020006200"], "a = b");
    one_line(&["#@", "04", "10", "0140"], "0140");
    one_line(&["{CB05}", "C0", "B5", "CB05"], "CB05");
}

#[test]
fn every_mention_of_a_table_has_the_rows_of_the_first() {
    let dump = frames(&[
        &[("IT_KEYS", &["Table IT_8[1x1]", "fill = 1", "{7}", "0", "7", "07"])],
        &[
            ("LT_KEYS", &["Table IT_8[1x1]"]),
            ("LT_OTHER", &["Table IT_9[1x1]"]),
            ("LS_DEEP", &["{A;Table IT_8[1x1]}", "40", "10", "4100"]),
        ],
    ]);
    let keys = Value::Table { lines: 1, rows: vec![strings(&["7"])] };
    assert_eq!(dump.stack[1].variables[0].value, keys);
    assert_eq!(dump.stack[1].variables[1].value, Value::Table { lines: 1, rows: vec![] });
    let Value::Structure { components, .. } = &dump.stack[1].variables[2].value else { panic!("{dump:?}") };
    assert_eq!(dump.table(&components[1]), Some(&keys));
}

#[test]
fn a_name_with_no_value_leaves_the_next_variable_alone() {
    let values: [&[&str]; 4] = [
        &["", "2", "0", "0", "0", "2000"],
        &["1000", "E000", "8300", "E8030000"],
        &["Table[initial]"],
        &["???", "??????", "??????", "????????????"],
    ];
    for rows in values {
        let alone = frames(&[&[("LS_ITEM-TEXT", rows)]]);
        assert_eq!(alone.variables().len(), 1);
        assert_eq!(frames(&[&[("%_ITAB_DELETE_LIST", &[]), ("FUNCN", &[]), ("LS_ITEM-TEXT", rows)]]), alone);
    }
}

#[test]
fn raw_bytes_keep_their_hex() {
    let dump = frames(&[&[("IV_ID", &["#@", "C4", "B0", "CB40"]), ("IV_NAME", &["A", "4", "1", "0", "0", "4100"])]]);
    assert_eq!(Vec::from_iter(&dump.stack[0].hex), [(&"IV_ID".to_owned(), &"CB40".to_owned())]);
}

#[test]
fn what_several_frames_show_of_one_object_is_gathered() {
    const SHOP: &str = r"{O:9*\CLASS-POOL=ZCL_A\CLASS=LCL_SHOP}";
    let (shop, number): (&[&str], &[&str]) = (&[SHOP, "0", "9", "09"], &["7", "0", "7", "07"]);
    let data: &[&str] = &[r"{A:9*\TYPE=I}", "0", "9", "09"];
    let dump = frames(&[
        &[("ME", shop), ("ME->STOCK", number), ("MEMO->SIZE", number)],
        &[("LO_SHOP", shop), ("LO_SHOP->STOCK", number), ("LO_SHOP->RATE", number), ("LR", data), ("LR->*", number)],
    ]);
    let names = |text| dump.behind(Target::of(text).unwrap()).into_iter().map(|(name, _)| name).collect::<Vec<_>>();
    assert_eq!(names(SHOP), ["STOCK", "RATE"]);
    assert_eq!(names(data[0]), ["*"]);
    assert_eq!(Target::of(SHOP).unwrap().name(), "LCL_SHOP");
    assert_eq!([Target::of("{O:initial}"), Target::of(r"FREED ITAB:{A:3*\TYPE=I}")], [None, None]);
}

/// A dump with these frames, innermost first. Each variable is its name and its rows.
fn frames(frames: &[&[(&str, &[&str])]]) -> Dump {
    let mut text = "|Selected Variables |\n".to_owned();
    for (number, variables) in (1..=frames.len()).rev().zip(frames) {
        text += &format!("|No. {number} Ty. FORM |\n|Name  MAIN |\n");
        for (name, rows) in *variables {
            text += &format!("|{name} |\n");
            text.extend(rows.iter().map(|row| format!("|    {row} |\n")));
        }
    }
    read(&text)
}

#[track_caller]
fn check(rows: &[&str], expected: Value) {
    let dump = frames(&[&[("LV_A", rows)]]);
    assert_eq!(dump.variables().iter().map(|variable| &variable.value).collect::<Vec<_>>(), [&expected]);
}

fn text(value: &str) -> Value {
    Value::Text(value.into())
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.into()).collect()
}
