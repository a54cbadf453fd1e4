//! A live refresh brings the news, and leaves alone what the person is doing.

use super::*;

const ROWS: &str = "[...document.querySelectorAll('.rows .place')].map((place) => place.textContent).join(' ')";
const FOCUS: &str = "document.querySelector(':focus .place')?.textContent ?? document.activeElement.tagName";

/// Lets the page refresh, and returns the rows and buttons that take no tap right after it.
fn guarded_after(browser: &mut Browser, time: u32) -> Value {
    browser.evaluate(&format!(
        "document.getAnimations().forEach((guard) => guard.animationName === 'pulse' || guard.finish());
         pass({time}).then(() => [...document.querySelectorAll('.rows a, .choices button')]
             .filter((target) => getComputedStyle(target).pointerEvents === 'none')
             .map((target) => (target.querySelector('.place') ?? target).textContent))"
    ))
}

#[test]
fn rows_stay_put_under_a_finger_and_one_that_has_moved_takes_no_tap_and_keeps_the_focus() {
    let scene = Scene::start();
    let [_, second, _] = ["ZA", "ZB", "ZC"].map(|program| scene.proposed(program));
    let browser = &mut *scene.browser();
    browser.open_on(&scene.inbox(), stopped_clock());
    browser.tap_at(4, 4);
    browser.evaluate("document.querySelectorAll('.rows a')[1].focus()");
    assert_eq!([browser.evaluate(ROWS), browser.evaluate(FOCUS)], ["ZC ZB ZA", "ZB"]);

    scene.dump("ZB");
    assert_eq!(guarded_after(browser, 3000), json!([]));
    says(&browser.text(), "2 times");
    assert_eq!(browser.evaluate(ROWS), "ZC ZB ZA");

    assert_eq!(guarded_after(browser, 3000), json!(["ZB", "ZC"]));
    assert_eq!([browser.evaluate(ROWS), browser.evaluate(FOCUS)], ["ZB ZC ZA", "ZB"]);
    scene.play(&second, [decided(Decision::Reject)]);
    says(&browser.pass(3000), "Past");
    assert_eq!([browser.evaluate(ROWS), browser.evaluate(FOCUS)], ["ZC ZA ZB", "ZB"]);
}

#[test]
fn a_half_typed_note_outlasts_a_repeat_of_the_dump_and_the_end_of_its_question() {
    let scene = Scene::start();
    let (id, browser) = (scene.proposed("ZA"), &mut *scene.browser());
    let typed = "[document.activeElement.value, document.activeElement.checkVisibility()]";
    browser.open_on(&scene.link(&id), stopped_clock());
    browser.click("Reject with a note");
    browser.fill(NOTE_FIELD, "Raise  instead");
    (0..8).for_each(|_| browser.press("ArrowLeft"));
    scene.dump("ZA");
    says(&browser.pass(3000), "2 times");
    browser.press("X");
    assert_eq!(browser.evaluate(typed), json!(["Raise X instead", true]));

    scene.play(&id, [decided(Decision::Reject)]);
    says(&browser.pass(3000), "Rejected");
    assert_eq!(browser.evaluate(typed), json!(["Raise X instead", true]));
    browser.click("Start the analysis");
    assert_eq!(scene.case(&id).notes[0].text, "Raise X instead");
}

#[test]
fn the_buttons_stay_ready_through_a_repeat_but_not_when_the_question_changes() {
    let scene = Scene::start();
    let (id, browser) = (scene.proposed("ZA"), &mut *scene.browser());
    browser.open_on(&scene.link(&id), stopped_clock());
    browser.evaluate("document.querySelector('.yes').focus()");
    scene.dump("ZA");
    assert_eq!((guarded_after(browser, 3000), browser.evaluate(FOCUS)), (json!([]), json!("BUTTON")));

    scene.play(&id, [decided(Decision::Approve)]);
    assert_eq!(guarded_after(browser, 3000), json!(["Still broken", "Works"]));
    browser.press("Enter");
    assert_eq!(browser.evaluate(FOCUS), "BODY");
    says(&browser.click("Works"), "Confirmed");
}

#[test]
fn the_countdown_runs_and_a_renewed_link_says_that_it_has_ended() {
    let scene = Scene::start();
    let (id, browser) = (scene.proposed("ZA"), &mut *scene.browser());
    says(&browser.open_on(&scene.link(&id), stopped_clock()), "min left");
    let move_deadline = |case: &mut Case| {
        case.questions[0].expires = Timestamp::now() + SignedDuration::from_hours(3) + HOUR / 2;
        Ok(())
    };
    scene.store.change(&id, move_deadline).unwrap();
    says(&browser.pass(3000), "(3 hours left)");

    scene.store.renew_links(&Actor::LinkHolder).unwrap();
    lacks(&browser.pass(3000), "does not answer");
    assert!(browser.is_in_view("This link has ended"));
}
