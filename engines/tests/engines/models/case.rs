//! The case that the tests analyze, and the engines that analyze it.

use abap::dump::{Dump, Frame, SourceLine, Value, Variable};
use abap::{Object, ObjectName};
use engines::{Agent, AgentSettings, Api, Builtin, ModelSettings};
use playbooks::Playbooks;

use crate::model::{self, Fix, Model};

pub const CLASS: &str = "ZCL_FREIGHT";
pub const CALLER: &str = "ZCL_SHIPPING";
pub const TEST_CLASS: &str = "ltc_case_7";
pub const FAILING: &str = "share = parcel-cost / parcel-pieces.";
pub const MENDED: &str = "share = parcel-cost / nmax( val1 = 1 val2 = parcel-pieces ).";

pub const CALLER_SOURCE: &str = "CLASS zcl_shipping DEFINITION PUBLIC.
  PUBLIC SECTION.
    METHODS quote.
ENDCLASS.
CLASS zcl_shipping IMPLEMENTATION.
  METHOD quote.
    DATA(each) = NEW zcl_freight( )->share_of( VALUE #( cost = 12 ) ).
  ENDMETHOD.
ENDCLASS.";

pub const OLD_TESTS: &str = "CLASS ltc_old DEFINITION FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.
  PRIVATE SECTION.
    METHODS splits_evenly FOR TESTING.
ENDCLASS.
CLASS ltc_old IMPLEMENTATION.
  METHOD splits_evenly.
    cl_abap_unit_assert=>assert_equals( exp = 3 act = NEW zcl_freight( )->share_of( VALUE #( cost = 6 pieces = 2 ) ) ).
  ENDMETHOD.
ENDCLASS.";

/// The class, with this many other methods of 12 lines and this many other lines in the failing one.
pub fn source(other_methods: usize, other_lines: usize) -> String {
    let repeated = |count, text: &dyn Fn(usize) -> String| (0..count).map(text).collect::<String>();
    let steps = |count| repeated(count, &|n| format!("    total = total + {n} * lines( parcels ). \" one more step\n"));
    let declarations = repeated(other_methods, &|n| format!("      \"! Tariff {n}.\n      tariff_{n},\n"));
    let methods = repeated(other_methods, &|n| format!("  METHOD tariff_{n}.\n{}  ENDMETHOD.\n", steps(8)));
    format!(
        "CLASS zcl_freight DEFINITION PUBLIC.
  PUBLIC SECTION.
    TYPES ty_money TYPE p LENGTH 9 DECIMALS 2.
    TYPES: BEGIN OF ty_parcel,
             cost   TYPE ty_money,
             pieces TYPE i,
           END OF ty_parcel.
    METHODS:
{declarations}      \"! Bulk goods have no pieces and count as one.
      share_of IMPORTING parcel TYPE ty_parcel RETURNING VALUE(share) TYPE ty_money.
  PRIVATE SECTION.
    DATA parcels TYPE STANDARD TABLE OF ty_parcel.
    DATA total TYPE i.
    METHODS rounded.
ENDCLASS.
CLASS zcl_freight IMPLEMENTATION.
{methods}  METHOD share_of.
{}    {FAILING}
    rounded( ).
  ENDMETHOD.
  METHOD rounded.
    total = ceil( total ).
  ENDMETHOD.
ENDCLASS.",
        steps(other_lines)
    )
}

pub fn dump() -> Dump {
    let frame = |number, class: &str, procedure: &str, variables| Frame {
        number,
        include: Some(format!("{class:=<30}CM001")),
        line: Some(2),
        class: Some(class.into()),
        procedure: Some(procedure.into()),
        variables,
        ..Frame::default()
    };
    let variables = vec![variable("PARCEL-COST", "12.00"), variable("PARCEL-PIECES", "0")];
    Dump {
        runtime_error: Some("BCD_ZERODIVIDE".into()),
        include: Some(format!("{CLASS:=<30}CM001")),
        line: Some(2),
        procedure: Some("SHARE_OF".into()),
        source: vec![SourceLine { number: 2, text: FAILING.into(), stop: true }],
        stack_depth: Some(2),
        stack: vec![frame(2, CLASS, "SHARE_OF", variables), frame(1, CALLER, "QUOTE", Vec::new())],
        ..Dump::default()
    }
}

fn variable(name: &str, number: &str) -> Variable {
    Variable { name: name.into(), value: Value::Number(number.into()) }
}

pub fn class(name: &str) -> Object {
    Object::class(ObjectName::new(name).unwrap())
}

/// The one fix that the workbench lets through.
pub fn good_fix() -> Fix {
    Fix::new(CLASS, FAILING, MENDED, Some("CLASS {test_class} DEFINITION FOR TESTING. ENDCLASS."))
}

pub fn bad_fix() -> Fix {
    Fix { edits: Fix::new(CLASS, FAILING, "share = 0.", None).edits, ..good_fix() }
}

pub fn model_settings(model: &Model, api: Api) -> ModelSettings {
    ModelSettings { api, name: "claude-opus-5-5".into(), url: Some(model.url()), ..ModelSettings::default() }
}

pub fn builtin(settings: ModelSettings) -> Builtin {
    Builtin::with_model(settings, Some(model::KEY.into()), Playbooks::load(None).unwrap()).unwrap()
}

pub fn claude_settings(model: &Model) -> AgentSettings {
    AgentSettings { claude: model::claude(), url: Some(model.url()), ..AgentSettings::default() }
}

/// It has a dummy key, and so a home folder of its own.
pub fn claude(settings: AgentSettings) -> Agent {
    Agent::new(settings, Some(model::KEY.into()), Playbooks::load(None).unwrap()).unwrap()
}
