//! What the rules make of their trials.

use engines::{Objection, Verdict};

use super::scene::*;

const GUARD: &str = "IF heads <> 0.";

fn documented(comment: &str, body: &str) -> Scene {
    sharing(&format!("\" {comment}\n{body}"))
}

#[test]
fn a_result_that_follows_from_the_documented_step_is_pinned() {
    let mut scene = documented("No heads, no share", ">> DATA(share) = total / heads.\nresult = share - 5.");
    scene.script.gives.insert(GUARD.into(), "5-".into());
    let fix = scene.fix();
    assert!(fix.test.contains("-5"), "{}", fix.test);
}

#[test]
fn a_result_that_the_documentation_contradicts_is_not_pinned() {
    let mut scene =
        documented("Returns 0 if there are no heads", ">> DATA(share) = total / heads.\nresult = share - 5.");
    scene.script.gives.insert(GUARD.into(), "5-".into());
    scene.fix().assert_code("IF heads = 0. RETURN. ENDIF.");
}

#[test]
fn a_test_that_the_fix_mends_is_a_source() {
    let mut scene = sharing(">> result = total / heads.");
    scene.script.mended_tests = vec!["LTC_SHOP=>NO_HEADS".into()];
    let Verdict::CodeFix { draft, .. } = scene.conclusion().verdict else { panic!("no proposal") };
    assert!(draft.expected_from.unwrap().to_string().starts_with("an existing test: LTC_SHOP=>NO_HEADS"));
}

#[test]
fn a_guard_that_lets_no_input_through_is_no_proposal_though_it_mends_a_test() {
    let mut scene = sharing(">> result = total / heads.");
    scene.script.mended_tests = vec!["LTC_SHOP=>NO_HEADS".into()];
    scene.script.nothing_gets_through = true;
    assert!(matches!(scene.conclusion().verdict, Verdict::Suggestion { .. }));
}

#[test]
fn an_objection_is_passed_on_with_the_test() {
    let scene = documented("No heads, no result", ">> result = total / heads.");
    let scene = (0..3).fold(scene, |scene, _| scene.refused(Objection::NewFindings(vec!["line too long".into()])));
    scene.assert_unsure("line too long");
    assert!(scene.conclusion().reproduction.is_some_and(|own| own.test.contains("run(")));
}

#[test]
fn a_changed_source_starts_the_draft_afresh() {
    let scene = || documented("No heads, no result", ">> result = total / heads.");
    scene().refused(Objection::SourceChanged).fix().assert_code(GUARD);
    (0..3).fold(scene(), |scene, _| scene.refused(Objection::SourceChanged)).assert_unsure("kept changing");
}

#[test]
fn a_yes_turns_the_suggestion_into_the_proposal() {
    let mut scene = sharing(">> result = total / heads.");
    let Verdict::Suggestion { draft: suggested, .. } = scene.conclusion().verdict else { panic!("no suggestion") };
    scene.script.notes = vec!["Yes".into()];
    let Verdict::CodeFix { draft, .. } = scene.conclusion().verdict else { panic!("no proposal") };
    assert_eq!((draft.target, draft.test), (suggested.target, suggested.test));
}
