//! What is masked, what is kept, and what a stand-in looks like.

use abap::dump::{Frame, Variable};

use super::stand_in::{iban_remainder, luhn_sum};
use super::*;

fn masked(strict: bool, variables: &[(&str, &str)]) -> Vec<String> {
    let variables =
        variables.iter().map(|(name, text)| Variable { name: (*name).into(), value: Value::Text((*text).into()) });
    let stack = vec![Frame { variables: variables.collect(), ..Frame::default() }];
    let mask = Mask::new("seed".into(), strict, vec!["own-password".into()]);
    let dump = mask.dump(&Dump { user: Some("USER01".into()), stack, ..Dump::default() });
    dump.variables().iter().map(|variable| variable.value.to_string()).collect()
}

fn shape(text: &str) -> String {
    let class = |c: char| match c {
        '0'..='9' => '9',
        _ if c.is_uppercase() => 'A',
        _ if c.is_lowercase() => 'a',
        other => other,
    };
    text.chars().map(class).collect()
}

#[test]
fn personal_values_become_stand_ins_of_the_same_shape() {
    for (name, text, personal) in [
        ("LV_A", "write to jürgen.x@example.org now", "jürgen.x@example.org"),
        ("LV_A", "DE89370400440532013000", "370400440532013000"),
        ("LV_A", "to GB82 WEST 1234 5698 7654 32", "5698 7654"),
        ("LV_A", "4111 1111 1111 1111", "1111 1111"),
        ("LV_A", "card 5500005555555559", "5500005555555559"),
        ("LV_A", "+49 30 5550123", "5550123"),
        ("LV_A", "call 030/5550123", "5550123"),
        ("LV_A", "changed by USER01", "USER01"),
        ("LV_A", "Authorization: Bearer abcDEF123456789xyz", "abcDEF123456789xyz"),
        ("LV_A", "https://host/x?password=hunter22&a=1", "hunter22"),
        ("LV_A", "it holds own-password too", "own-password"),
        ("LS_HEAD-ERNAM", "CLERK", "CLERK"),
        ("IV_CREATED_BY", "CLERK", "CLERK"),
        ("ME->MV_API_KEY", "k3y", "k3y"),
        ("IV_PHONE", "5550123", "5550123"),
    ] {
        let result = &masked(false, &[(name, text)])[0];
        assert!(!result.contains(personal), "{name} = {text} became {result}");
        assert_eq!(shape(result), shape(text));
    }
}

#[test]
fn business_values_and_object_names_stay() {
    for text in
        ["XYZ", "4500001234", "000000004500001234", "20261224", "2026-12-24", "ZI_USER01_VH", "1234.50", "01-02"]
    {
        assert_eq!(masked(false, &[("IV_VALUE", text)]), [text]);
    }
}

#[test]
fn equal_values_stay_equal_and_check_digits_stay_as_right_or_wrong() {
    let result = masked(
        false,
        &[
            ("IV_UNAME", "CLERK"),
            ("LV_A", "CLERK"),
            ("B", "DE89370400440532013000"),
            ("C", "DE00370400440532013000"),
            ("D", "4111111111111111"),
        ],
    );
    assert!(result[0] == result[1] && result[0] != "CLERK");
    assert!(result[2].starts_with("DE") && iban_remainder(&result[2]) == 1 && iban_remainder(&result[3]) != 1);
    assert!(result[4].starts_with('4') && luhn_sum(&result[4]) == 0);
}

#[test]
fn the_strict_setting_masks_every_text_but_flags() {
    let result = masked(true, &[("A", "Harbour Street 5"), ("B", "X"), ("C", "4500001234"), ("D", "")]);
    assert!(!result[0].contains("Harbour") && shape(&result[0]) == "Aaaaaaa Aaaaaa 9");
    assert!(result[2] != "4500001234" && shape(&result[2]) == "9999999999");
    assert_eq!((result[1].as_str(), result[3].as_str()), ("X", ""));
}
