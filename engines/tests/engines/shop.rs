//! What the scenes of the rules and of the reproduction are built from: one class, and the values of a dump.

use abap::dump::Value;

/// The class ZCL_SHOP with these members and a method RUN. A body can close it and open further methods.
pub fn shop(members: &str, body: &str) -> String {
    format!(
        "CLASS zcl_shop DEFINITION PUBLIC CREATE PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_price,
             item   TYPE c LENGTH 4,
             amount TYPE i,
           END OF ty_price,
           ty_prices TYPE STANDARD TABLE OF ty_price WITH EMPTY KEY.
    {members}
ENDCLASS.
CLASS zcl_shop IMPLEMENTATION.
  METHOD run.
    {body}
  ENDMETHOD.
ENDCLASS."
    )
}

pub fn number(digits: &str) -> Value {
    Value::Number(digits.into())
}

pub fn text(text: &str) -> Value {
    Value::Text(text.into())
}

/// A reference to an instance of this class.
pub fn object(id: u32, class: &str) -> Value {
    Value::Reference(format!(r"{{O:{id}*\CLASS={class}}}"))
}

pub fn structure(cells: &[&str]) -> Value {
    Value::Structure { components: strings(cells), complete: true }
}

pub fn table(rows: &[&[&str]]) -> Value {
    table_of(rows.len(), rows)
}

/// Of which the dump prints only these rows.
pub fn table_of(lines: usize, rows: &[&[&str]]) -> Value {
    Value::Table { lines, rows: rows.iter().map(|cells| strings(cells)).collect() }
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.into()).collect()
}
