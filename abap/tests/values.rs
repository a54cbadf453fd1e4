//! What the gate lets through, what it replaces, and what a stand-in keeps.

use abap::dump::{Dump, ExceptionObject, Frame, Value, Variable};
use abap::values::{Gate, Privacy, TestRun, Unmasked};
use abap::{Include, Object, ObjectName, Source, Sources};
use proptest::prelude::*;

const SOURCE: &str = "CLASS zcl_a IMPLEMENTATION. METHOD run. \" Ask Kowalczyk.
    IF ls_row-price = 0 AND iv_level = 'GOLD' AND iv_id(3) = `MAT`. rv = |<item>{ iv_text }</item>\\nTotal|. ENDIF.
    ENDMETHOD. ENDCLASS.";

fn gate_for(dump: Dump, is_strict: bool) -> Gate {
    let sources = Sources::from_iter([
        (Include::Main, Source::new(SOURCE)),
        (Include::TestClasses, Source::new("a = 'Okafor'.")),
    ]);
    let object = Object::class(ObjectName::new("ZCL_A").unwrap());
    Privacy::new("seed", is_strict, vec!["own-gold".into()]).gate(&Unmasked::new(dump), [(&object, &sources)])
}

fn dump_of<'a>(variables: impl IntoIterator<Item = (&'a str, Value)>) -> Dump {
    let variables = variables.into_iter().map(|(name, value)| Variable { name: name.into(), value }).collect();
    Dump { user: Some("DV01".into()), stack: vec![Frame { variables, ..Frame::default() }], ..Dump::default() }
}

fn values(gate: &Gate) -> Vec<String> {
    gate.dump().variables().iter().map(|variable| variable.value.to_string()).collect()
}

fn masked<const N: usize>(texts: [&str; N]) -> [String; N] {
    let gate = gate_for(dump_of(texts.map(|text| ("IV_A", Value::Text(text.into())))), false);
    values(&gate).try_into().unwrap()
}

fn shape(text: &str) -> String {
    let class = |c: char| match c {
        '0'..='9' => '9',
        _ if c.is_uppercase() => 'A',
        _ if c.is_lowercase() => 'a',
        _ if c.is_alphanumeric() => 'x',
        other => other,
    };
    text.chars().map(class).collect()
}

#[test]
fn what_is_not_known_to_be_harmless_gets_a_stand_in_of_its_shape() {
    for (text, personal) in [
        ("Kowalczyk", "walcz"),
        ("Okafor", "kafo"),
        ("Price", "rice"),
        ("Wu", "Wu"),
        ("ANN LEE", "LEE"),
        ("ZIMMER_ANNA", "MMER"),
        ("Müller-Lüdenscheid", "ller"),
        ("Иванов", "ванов"),
        ("山田太郎", "山田"),
        ("李", "李"),
        ("M e i e r", "e i e"),
        ("\\u5c71\\u7530", "7530"),
        ("%E5%B1%B1%E7%94%B0", "%E7%94%B0"),
        ("gold@item.total", "gold"),
        ("GB82 WEST 1234 5698 7654 32", "5698"),
        ("4111 1111 1111 1111", "1111"),
        ("+49 30 5550123", "0123"),
        ("030 55 50 123", "50 123"),
        ("0000471123", "1123"),
        ("19850317", "850317"),
        ("born 17.03.1985", "17.03"),
        ("a1b2c3d4e5z6", "b2c3"),
        ("changed by DV01", "DV01"),
        ("it holds own-gold too", "gold"),
    ] {
        let [result] = masked([text]);
        assert!(!result.contains(personal), "{text} became {result}");
        if !text.starts_with(['\\', '%']) {
            assert_eq!((shape(&result), result.len()), (shape(text), text.len()), "{result}");
        }
    }
}

#[test]
fn amounts_flags_short_codes_names_and_literals_pass() {
    for text in [
        "",
        "X",
        "EUR",
        "DE01",
        "000010",
        "1234.50",
        "1.234,50-",
        "20261224",
        "2026-02-30",
        "99991231",
        "2000000000",
        "2026-12-24T10:15:37Z",
        "ZI_ORDER_VH",
        "/NS/CL_A",
        "PRICE",
        "gold",
        "ivLevel",
        "{O:12*\\CLASS=ZCL_B}",
        "Table IT_7[3x40]",
        "<item>12</item>\\nTotal",
        "{\"price\": [1.5e10, -3, true, null]}",
    ] {
        assert_eq!(masked([text]), [text]);
    }
    let row = Value::Structure { components: vec!["123456".into(), "12345678".into()], complete: true };
    assert_eq!(
        values(&gate_for(dump_of([("A", Value::Number("12345678".into())), ("B", row)]), false)),
        ["12345678", "{123456;12345678}"]
    );
}

#[test]
fn a_personal_name_of_its_variable_withholds_what_would_pass() {
    let dump = dump_of([
        ("LS_HEAD-ERNAM", Value::Text("LEE".into())),
        ("IV_PIN", Value::Number("4711".into())),
        ("LV_A", Value::Text("LEE has 4711".into())),
    ]);
    let result = values(&gate_for(dump, false));
    assert!(result[0] != "LEE" && result[1] != "4711", "{result:?}");
    assert!(result[2].starts_with(&result[0]) && result[2].ends_with(&result[1]), "{result:?}");
}

#[test]
fn equal_values_stay_equal_in_any_case_and_inside_longer_texts() {
    let [name, capitals, sentence, joined, key, row, unit, small_unit, material] = masked([
        "Meier",
        "MEIER",
        "to Meier, now",
        "HerrMeier",
        "0000471123",
        "1000000471123EUR",
        "KG",
        "5 kg",
        "MAT98765",
    ]);
    assert!(name != "Meier" && capitals == name.to_uppercase());
    assert!(sentence.contains(&name) && joined.ends_with(&name), "{name} {sentence} {joined}");
    assert!(key.starts_with("00004") && row.contains(&key));
    assert_eq!([unit, small_unit], ["KG", "5 kg"]);
    assert!(material.starts_with("MAT9") && material != "MAT98765");
}

#[test]
fn bytes_are_masked_as_the_text_that_they_hold() {
    let utf16 = |text: &str| hex::encode_upper(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let uuid = "FA163E8A1B2C1EDF9A8B7C6D5E4F3A21";
    let mut dump = dump_of([
        ("NAME", Value::Text("Jürgens".into())),
        ("XML", Value::Number("<item>J##rgens</item>".into())),
        ("WIDE", Value::Text(utf16("Jürgens"))),
        ("ID", Value::Number("##>##,####|m^O:!".into())),
        ("KEY", Value::Text(uuid.into())),
    ]);
    dump.stack[0].hex = [("XML".into(), hex::encode_upper("<item>Jürgens</item>")), ("ID".into(), uuid.into())].into();
    let gate = gate_for(dump, false);
    let (result, hex) = (values(&gate), &gate.dump().stack[0].hex);
    assert_eq!(hex["XML"], hex::encode_upper(format!("<item>{}</item>", result[0])));
    assert!(result[1].starts_with("<item>") && !result[1].contains("rgens"), "{result:?}");
    assert_eq!(result[2], utf16(&result[0]));
    assert!(hex["ID"] == result[4] && result[4] != uuid && hex::decode(&result[4]).unwrap().len() == 16);
}

#[test]
fn dates_keep_their_distance_and_check_digits_stay_right_or_wrong() {
    let remainder = |iban: &str| {
        let digits = iban[4..].chars().chain(iban[..4].chars()).map(|c| c.to_digit(36).unwrap());
        digits.fold(0, |rest, digit| (rest * if digit < 10 { 10 } else { 100 } + digit) % 97)
    };
    let [day, written, next, right, wrong] =
        masked(["19850317", "1985-03-17", "19850318", "DE89370400440532013000", "DE00370400440532013000"]);
    assert!(day == written.replace('-', "") && day < next && day.as_str() < "19850301", "{day} {written} {next}");
    assert!(right.starts_with("DE") && !right.contains("0532") && remainder(&right) == 1 && remainder(&wrong) != 1);
}

#[test]
fn the_words_of_sap_stay_in_a_message_and_its_values_do_not() {
    let sentence = "An exception has occurred in class \"CX_SY_CONVERSION_NO_NUMBER\". In program \"SAPL/NS/A_B\" the argument 'Nakamura' cannot be \
                    interpreted as a number";
    let attributes = vec![("(Short Text)".into(), sentence.into()), ("VALUE".into(), "Nakamura".into())];
    let dump = Dump {
        short_text: Some(sentence.into()),
        error_analysis: Some(sentence.into()),
        exceptions: vec![ExceptionObject { class: "CX_A".into(), attributes }],
        system_fields: vec![("SY-MSGV1".into(), "Nakamura".into()), ("SY-MSGID".into(), "ZORDERS".into())],
        ..Dump::default()
    };
    let gate = gate_for(dump.clone(), false);
    let stand_in = &gate.dump().system_fields[0].1;
    assert_ne!(stand_in, "Nakamura");
    assert_eq!(format!("{:?}", **gate.dump()), format!("{dump:?}").replace("Nakamura", stand_in));
    assert_eq!(gate.original(stand_in), Some(Unmasked::new("Nakamura".into())));
    assert!(!format!("{:?} {0:?}", Unmasked::new(dump).without_values()).contains("Nakamura"));
}

#[test]
fn a_word_of_saps_that_is_also_a_name_passes_only_where_it_is_saps() {
    let text = |text: &str| {
        let gate = gate_for(Dump { short_text: Some(text.into()), ..Dump::default() }, false);
        gate.dump().short_text.clone().unwrap()
    };
    for own in ["Field symbol has not been assigned yet.", "Test 'UNIT->EMPTY_ORDER' in Main Program 'ZCL_A'"] {
        assert_eq!(text(own), own);
    }
    assert!(!text("Field is not a number.").contains("Field"));
}

#[test]
fn a_result_of_the_tests_own_input_can_be_pinned_and_one_from_a_table_cannot() {
    let gate = gate_for(dump_of([("IV_A", Value::Text("Meier 98765432 a.b@corp.example".into()))]), false);
    let input = &values(&gate)[0];
    let (name, number) = (&input[..5], &input[6..14]);
    let test = format!("result = cut->run( `{input}` ).");
    let run = TestRun { test: &test, may_read_data: true };
    let observed = |value: &str, run| gate.observed(&Unmasked::new(value.into()), run).map(|value| value.to_string());
    for result in [
        input.clone(),
        format!("Total: {}{name}", name.to_uppercase()),
        name[..3].to_owned(),
        format!("00{number}"),
        hex::encode_upper(format!("<item>{name}</item>")),
        "price=-1234567.89".into(),
        "EUR".into(),
    ] {
        assert_eq!(observed(&result, run), Some(result));
    }
    for read in ["Nakamura", "Meier", "Wu", "87654321", &format!("{name}Nakamura")] {
        assert_eq!(observed(read, run), None, "{read}");
    }
    assert!(observed("q8Zk1Lw0PxA=", TestRun { may_read_data: false, ..run }).is_some());
    let alert = "Exception Error <COMPUTE_INT_PLUS_OVERFLOW>; Different values; Expected [12] Actual [Meier]";
    assert_eq!(*gate.alert(&Unmasked::new(alert.into()), run), alert.replace("Meier", name));
}

#[test]
fn the_strict_setting_masks_every_text_but_flags() {
    let texts = ["GOLD", "EUR", "4711", "X", ""];
    let result = values(&gate_for(dump_of(texts.map(|text| ("A", Value::Text(text.into())))), true));
    let is_same: Vec<bool> = result.iter().zip(texts).map(|(masked, text)| masked == text).collect();
    assert_eq!(is_same, [false, false, false, true, true]);
}

#[test]
fn a_note_loses_only_secrets_and_personal_forms() {
    let note = Privacy::new("seed", false, vec!["own-gold".into()]).scrub("Ask Meier at a.b@corp.example: own-gold");
    assert!(note.starts_with("Ask Meier at ") && !note.contains("corp") && !note.contains("gold"), "{note}");
}

fn json() -> impl Strategy<Value = serde_json::Value> {
    let text = r"([A-Za-z]{1,8}|[0-9]{1,9}|[ .,/@_%äß山\\\x01\x08\x0c\n-]|\x22){0,6}";
    let leaf = prop_oneof![
        text.prop_map(Into::into),
        any::<Option<bool>>().prop_map(Into::into),
        any::<i64>().prop_map(|number| (number >> (number & 63)).into()),
        (-1e3..1e3_f64, -30..30).prop_map(|(digits, power)| (digits * 10_f64.powi(power)).into()),
    ];
    leaf.prop_recursive(3, 12, 4, |inner| {
        let members = prop::collection::btree_map("[a-z]{4,8}", inner.clone(), 0..4);
        prop_oneof![
            prop::collection::vec(inner, 0..4).prop_map(Into::into),
            members.prop_map(|map| map.into_iter().collect())
        ]
    })
}

/// What a parser sees: the nodes, each with its type.
fn nodes(json: &serde_json::Value) -> Vec<String> {
    use serde_json::Value::{Array, Number, Object, String};
    let mut nodes = match json {
        Array(items) => items.iter().flat_map(nodes).chain(["array".into()]).collect(),
        Object(members) => members.values().flat_map(nodes).chain(["object".into()]).collect(),
        String(text) => vec![format!("text of {} bytes", text.len())],
        Number(_) => vec!["number".into()],
        keyword => vec![keyword.to_string()],
    };
    nodes.sort();
    nodes
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn any_text_keeps_its_length(text in r"(\PC|[0-9A-F]{1,9}|[ ./@_%\\-]|DE89|\+49){0,30}") {
        prop_assume!(!text.contains("\\u") && !text.contains("&#"));
        let [result] = masked([&text]);
        prop_assert_eq!(result.chars().count(), text.chars().count());
    }

    #[test]
    fn masked_json_has_the_same_nodes(json in json()) {
        let [result] = masked([&json.to_string()]);
        prop_assert_eq!(serde_json::from_str(&result).ok().as_ref().map(nodes), Some(nodes(&json)), "{}", result);
    }

    #[test]
    fn different_names_stay_different(first in "[A-Z][a-zäöü]{5,9}", second in "[A-Z][a-zäöü]{5,9}") {
        let [one, other] = masked([&first, &second]);
        prop_assert_eq!(one == other, first == second);
        prop_assert_ne!(one, first);
    }
}
