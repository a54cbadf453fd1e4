//! A move that does not count says so in view, and why.

use super::*;
use crate::store::totp::Seed;

const CODE_FIELD: &str = "Code from your authenticator app";

#[track_caller]
fn warns(browser: &mut Browser, words: &str, why: &str) {
    assert!(browser.is_in_view(words), "{}", browser.text());
    let red = "[...document.querySelectorAll('.setback, .problem')].map((warning) => warning.innerText).join()";
    let warnings = browser.evaluate(red);
    [words, why].into_iter().for_each(|part| says(warnings.as_str().unwrap(), part));
}

#[test]
fn an_old_button_a_renewed_link_and_a_held_object_are_each_named() {
    let scene = Scene::start();
    let (id, browser) = (scene.proposed("ZA"), &mut *scene.browser());
    browser.open_on(&scene.link(&id), stopped_clock());
    browser.click("Reject with a note");
    browser.fill(NOTE_FIELD, "Raise instead.");
    scene.play(&id, [decided(Decision::Approve), decided(Decision::Works)]);
    says(&browser.click("Reject and try again"), "Raise instead.");
    browser.pass(3000);
    warns(browser, NOT_COUNTED, "The button was old");

    let other = scene.dump("ZB");
    scene.play(&other, [Event::AnalysisStarted, proposed_for(&["ZA"], Evidence::Proven)]);
    browser.click("Undo the fix");
    browser.click("Put the original back");
    warns(browser, NOT_COUNTED, &format!("case {other} has an open proposal for ZA"));

    browser.go_to(&scene.link(&other));
    scene.store.renew_links(&Actor::LinkHolder).unwrap();
    says(&browser.click("Approve"), "The link was renewed");
    assert!(browser.is_in_view(NOT_COUNTED) && browser.evaluate("location.pathname") == "/refused/old-button");
    assert_eq!(scene.case(&other).state, State::AwaitingApproval);
}

#[test]
fn a_colleagues_edit_turns_an_undo_an_offer_and_an_approval_red() {
    let scene = Scene::start();
    let cases = [
        (scene.fixed("ZA"), &["Undo the fix", "Put the original back"][..], "nothing was undone"),
        (scene.expired("ZB"), &["Offer again"], "cannot be offered again"),
        (scene.proposed("ZC"), &["Approve"], "the fix is not in"),
    ];
    scene.is_edited.store(true, SeqCst);
    let browser = &mut *scene.browser();
    browser.open_on("about:blank", without_javascript());
    for (id, clicks, why) in cases {
        browser.go_to(&scene.link(&id));
        clicks.iter().for_each(|label| drop(browser.click(label)));
        warns(browser, "That did not go through", why);
    }
}

#[test]
fn a_wrong_code_is_refused_at_its_field_and_a_reload_does_not_count_it_again() {
    let scene = Scene::start();
    scene.store.enrol("Team lead", &Seed(vec![0; 20]), &Actor::LinkHolder).unwrap();
    let (id, browser) = (scene.proposed("ZA"), &mut *scene.browser());
    let wrong_codes = || scene.store.fact::<Vec<Timestamp>>("wrong_codes").unwrap().unwrap_or_default().len();
    browser.open_on(&scene.link(&id), without_javascript());
    // This form is at the foot of the page.
    browser.click("Mute this dump");
    browser.evaluate("document.querySelector('#mute [name=code]').value = '000001'");
    browser.click("Mute");
    warns(browser, NOT_COUNTED, "That code is wrong");

    browser.go_to(&scene.inbox());
    browser.click("Pause the watcher");
    browser.fill(CODE_FIELD, "000002");
    browser.click("Pause");
    warns(browser, NOT_COUNTED, "That code is wrong");

    browser.go_to(&scene.link(&id));
    browser.fill(CODE_FIELD, "000003");
    browser.click("Approve");
    says(browser.evaluate("location.search").as_str().unwrap(), "&refused=");
    browser.reload();
    warns(browser, NOT_COUNTED, "That code is wrong");
    assert_eq!((wrong_codes(), scene.case(&id).state), (3, State::AwaitingApproval));
}
