//! A tap decides only what the person saw.

use super::*;

/// In milliseconds. The third comes when even a slow line has brought the next page.
const TAPS: [u32; 3] = [0, 300, 600];
const GUARD: f64 = 800.0;

/// Taps on `first`, where `second` then appears, and returns the page. The case must end in `state`.
fn double_tap(
    scene: &Scene,
    browser: &mut Browser,
    fresh: &mut dyn FnMut(&mut Browser) -> String,
    [first, second]: [&str; 2],
    state: State,
) -> String {
    loop {
        let id = fresh(browser);
        let (took, below) = browser.tap_repeatedly(first, &TAPS);
        // On a busy machine a tap can come so late that it rightly counts, or get lost. That shows nothing.
        if took < GUARD || scene.case(&id).state == state {
            assert_eq!((scene.case(&id).state, below), (state, json!([second])), "{first}");
            return browser.text();
        }
    }
}

#[test]
fn a_new_button_is_not_hit_by_a_tap_meant_for_the_old_one() {
    let scene = Scene::start();
    let (browser, mut programs) = (&mut *scene.browser(), (0..40).map(|number| format!("Z{number}")));
    for (has_script, latency) in [(true, 0), (true, 150), (false, 0), (false, 150)] {
        let viewport = json!({ "width": 390, "height": 480 });
        browser.open_on(
            "about:blank",
            json!({ "javaScriptEnabled": has_script, "latency": latency, "viewport": viewport }),
        );
        for (prepare, buttons, state) in [
            (Scene::expired as fn(&Scene, &str) -> String, ["Offer again", "Approve"], State::AwaitingApproval),
            (Scene::proposed, ["Approve", "Works"], State::AwaitingReclick),
        ] {
            let mut fresh = |browser: &mut Browser| {
                let id = prepare(&scene, &programs.next().expect("some double tap is on time"));
                browser.go_to(&scene.link(&id));
                id
            };
            // The first tap did count, whatever became of the second.
            lacks(&double_tap(&scene, browser, &mut fresh, buttons, state), NOT_COUNTED);
        }
    }
}

#[test]
fn a_cancelled_note_is_not_sent_and_an_empty_one_still_tries_again() {
    let scene = Scene::start();
    let browser = &mut *scene.browser();
    for (device, [one, other]) in [(json!({}), ["ZA", "ZB"]), (without_javascript(), ["ZC", "ZD"])] {
        let [cancelled, empty] = [one, other].map(|program| scene.proposed(program));
        browser.open_on(&scene.link(&cancelled), device);
        browser.click("Reject with a note");
        browser.fill(NOTE_FIELD, "Never mind.");
        browser.click("Reject with a note");
        lacks(&browser.click("Reject"), "Never mind");
        assert_eq!((scene.case(&cancelled).state, scene.case(&cancelled).notes.len()), (State::Rejected, 0));

        browser.go_to(&scene.link(&empty));
        says(&browser.click("Reject with a note"), "can only follow a note that states the result");
        says(&browser.click("Reject and try again"), "Trying again");
        assert_eq!(scene.case(&empty).state, State::Queued);
    }
}

#[test]
fn the_button_that_a_fold_brings_under_the_finger_takes_no_tap_either() {
    let scene = Scene::start();
    let (browser, mut programs) = (&mut *scene.browser(), (0..20).map(|number| format!("Z{number}")));
    browser.open_on("about:blank", without_javascript());
    let mut fresh = |browser: &mut Browser| {
        let id = scene.proposed(&programs.next().expect("some double tap is on time"));
        browser.go_to(&scene.link(&id));
        // Also when it has been open before.
        browser.click("Reject with a note");
        browser.click("Reject with a note");
        id
    };
    double_tap(&scene, browser, &mut fresh, ["Reject with a note", "Reject and try again"], State::AwaitingApproval);
}
