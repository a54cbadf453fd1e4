//! What the rules make of a trial's objection.

use engines::Objection;

use crate::scene::*;

/// RUN leaves one part of its result empty and fills another.
fn filling(result_type: &str, rest: &str) -> Scene {
    let members = format!("METHODS run IMPORTING heads TYPE i RETURNING VALUE(result) TYPE {result_type}.");
    let body = format!("\" 0 without guests\n>> DATA(share) = 12 / heads.\n{rest}");
    Scene::new(ZERO_DIVIDE, &shop(&members, &body)).with("HEADS", number("0"))
}

#[test]
fn a_result_that_is_not_initial_is_pinned_and_flagged() {
    let cases = [
        ("i", "result = share - 5.", "5-", "expected = -5."),
        ("decfloat34", "result = share + '1.5'.", "1.5", "expected = '1.5'."),
        ("string", "result = |1{ share }|.", "10", "expected = `10`."),
        ("ty_price-item", "result = |1{ share }|.", "10", "expected = '10'."),
        (
            "ty_prices",
            "APPEND VALUE #( amount = share ) TO result.",
            "1",
            "cl_abap_unit_assert=>assert_equals( act = lines( result ) exp = 1 ).",
        ),
        (
            "ty_price",
            "result = VALUE #( item = 'TEA' amount = share ).",
            "item=TEA, amount=0",
            "cl_abap_unit_assert=>assert_equals( act = |item={ result-item }, amount={ result-amount }| \
             exp = `item=TEA, amount=0` ).",
        ),
    ];
    for (result_type, rest, actual, expected) in cases {
        let fix = filling(result_type, rest).observing(actual).fix();
        fix.assert_test(expected);
        assert!(fix.behaviour_change.contains("observed in the trial, so check"), "{}", fix.behaviour_change);
    }
}

#[test]
fn any_other_objection_ends_the_attempt_and_is_passed_on() {
    let scene = || filling("i", "result = share.");
    scene().refused(Objection::BreaksTests(vec!["LTC_OLD->RAISES".into()])).assert_unsure("LTC_OLD->RAISES");
    scene().refused(Objection::PassesWithoutFix).assert_unsure("does not reproduce the dump");
    scene().observing("1").observing("2").assert_unsure("still fails with the fix");
    let dumps_again = Objection::StillFails { failure: "CONVT_NO_NUMBER".into(), actual: None };
    scene().refused(dumps_again).assert_unsure("CONVT_NO_NUMBER");
}

#[test]
fn a_changed_source_starts_the_draft_afresh() {
    let fix = filling("i", "result = share.").observing("7").refused(Objection::SourceChanged).fix();
    assert!(!fix.test.contains("expected = 7"), "{}", fix.test);
}
