//! No move leads to a dead end, and the page says what is so.

use cases::{Diagnosis, MissingData, MissingRow, Verdict};

use super::*;

#[test]
fn unmute_puts_the_proposal_back_and_its_approval_outlasts_a_long_pause() {
    let scene = Scene::start();
    let (id, browser) = (scene.proposed("ZA"), &mut *scene.browser());
    browser.open_on(&scene.link(&id), stopped_clock());
    for label in ["Mute this dump", "Mute", "Unmute this dump"] {
        browser.click(label);
    }
    says(&browser.click("Unmute"), "Fix ready");

    scene.store.set_paused(true, &Actor::LinkHolder).unwrap();
    let page = browser.click("Approve");
    says(&page, "Held by the pause");
    lacks(page.split("Timeline").next().unwrap(), "Writing");
    scene.store.set_fact("paused_at", &(Timestamp::now() - HOUR * 5)).unwrap();
    let five_hours_pass = |case: &mut Case| {
        case.questions.iter_mut().for_each(|question| question.expires -= HOUR * 5);
        Ok(())
    };
    scene.store.change(&id, five_hours_pass).unwrap();
    browser.go_to(&scene.inbox());
    says(&browser.click("Resume"), "Try it again");
}

#[test]
fn whatever_only_a_person_can_move_on_waits_until_it_is_marked_as_done() {
    let scene = Scene::start();
    let (data, failed) = (scene.dump("ZDATA"), scene.dump("ZFAILED"));
    let missing = vec![MissingData { row: MissingRow { table: "ZRATES".into(), key: Vec::new() }, is_personal: false }];
    let diagnosis = Diagnosis { missing, ..Diagnosis::by_triage(Verdict::DataFix, "A cause.".into()) };
    let diagnosed = Event::Diagnosed { diagnosis, fix: None, advice: String::new(), settled_at: None };
    scene.play(&data, [Event::AnalysisStarted, diagnosed]);
    scene.play(&failed, [Event::AnalysisStarted, Event::GaveUp { reason: "SAP does not answer".into() }]);
    scene.expired("ZLATE");
    let browser = &mut *scene.browser();
    let page = browser.open_on(&scene.inbox(), without_javascript());
    ["Waiting for you 3", "Data missing", "Failed", "Expired"].into_iter().for_each(|words| says(&page, words));
    lacks(&page, "Past");

    says(&browser.click("ZDATA"), "table ZRATES");
    says(&browser.click("It is done"), "Marked as done");
    let page = browser.click("Back to the inbox");
    ["Waiting for you 2", "Past 1"].into_iter().for_each(|words| says(&page, words));
}

#[test]
fn the_page_does_not_deny_a_fix_that_is_in_sap_or_promise_one_that_may_be_gone() {
    let scene = Scene::start();
    let (taken_out, kept) = (scene.fixed("ZA"), scene.proposed("ZB"));
    let dump = scene.case(&taken_out).latest_dump();
    scene.play(&taken_out, [Event::Reopened { dump, reason: "It dumped again.", is_edited: true }]);
    scene.is_edited.store(true, SeqCst);
    for event in [decided(Decision::Approve), Event::WriteBegins { passed_before: Vec::new() }] {
        scene.store.record(&kept, event).unwrap();
    }
    work(&scene.store, true);

    let browser = &mut *scene.browser();
    let message = "document.getElementById('message').innerText";
    browser.open_on(&scene.link(&taken_out), stopped_clock());
    says(browser.evaluate(message).as_str().unwrap(), "the fix may be gone");
    browser.go_to(&scene.link(&kept));
    browser.click("Keep the object as it is");
    browser.click("Keep it");
    let dump = scene.case(&kept).latest_dump();
    let again = Event::Reopened { dump, reason: "The source has changed.", is_edited: false };
    scene.play(&kept, [again, Event::AnalysisStarted, Event::GaveUp { reason: "SAP does not answer".into() }]);
    let page = browser.pass(3000);
    says(&page, "Nothing more was changed");
    ["Nothing was changed", "watcher undo", "watcher keep"].into_iter().for_each(|words| lacks(&page, words));
}
