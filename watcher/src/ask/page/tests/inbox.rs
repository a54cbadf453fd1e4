//! The inbox shows what needs a person, and finds any case.

use proposal_web::Filter;

use super::*;

const ROWS: &str = "document.querySelectorAll('.rows a').length";

/// `ZSALES_0` to `ZSALES_59` in package ZSD of DEV, and `ZLEDGER` in ZFI of QAS, which alone has a fix.
fn fill(scene: &Scene) {
    scene.store.admit("DEV", (0..60).map(|number| arrival(&format!("ZSALES_{number}"))).collect()).unwrap();
    scene.store.admit("QAS", vec![arrival("ZLEDGER")]).unwrap();
    for case in scene.store.cases().unwrap() {
        scene.store.set_package(&case.id, if case.system == "DEV" { "ZSD" } else { "ZFI" }).unwrap();
    }
    scene.proposed("ZLEDGER");
}

#[test]
fn a_case_is_found_by_any_of_its_words_as_people_type_them() {
    let scene = Scene::start();
    fill(&scene);
    let id = scene.dump("ZLEDGER");
    for (search, expected) in [
        ("", 61),
        (" a_dump\u{a0}zsales_5 ", 11),
        ("ZSALES*_59", 1),
        ("“zledger”", 1),
        ("zfi", 1),
        ("fix ready, qas", 1),
        ("a cause", 1),
        (&id, 1),
        ("%", 0),
        ("zsales_5 zledger", 0),
        ("' OR 1 --", 0),
    ] {
        let filter = Filter { search: search.into(), ..Filter::default() };
        assert_eq!(scene.store.count_by_standing(&filter).unwrap().iter().sum::<u32>(), expected, "{search}");
        assert_eq!(scene.store.cases_by_urgency(&filter, 0, 100).unwrap().len(), expected as usize, "{search}");
    }
}

#[test]
fn without_javascript_the_cases_are_filtered_and_paged_and_a_case_leads_back_to_its_list() {
    let scene = Scene::start();
    fill(&scene);
    let browser = &mut *scene.browser();
    lacks(&browser.open_on(&scene.link(&scene.dump("ZLEDGER")), without_javascript()), "Back to the inbox");
    browser.go_to(&scene.inbox());
    browser.click("Filter by system, package or state");
    browser.choose("Package", "ZSD");
    says(&browser.click("Apply"), "60 cases match");
    assert_eq!(browser.evaluate(ROWS), 50);
    lacks(&browser.click("Next"), "Next");
    assert_eq!(browser.evaluate(ROWS), 10);

    browser.click("Filtered by ZSD");
    browser.choose("Package", "All");
    browser.choose("System", "QAS");
    browser.choose("State", "Fix ready");
    says(&browser.click("Apply"), "1 case matches");
    browser.click("A_DUMP");
    browser.click("Reject");
    says(&browser.click("Back to the inbox"), "Filtered by QAS, Fix ready\n\nNo case matches");
    says(&browser.click("Show all"), "In progress 60");

    let link = scene.link(&scene.dump("ZLEDGER"));
    says(&browser.go_to(&link), "Back to the inbox");
    scene.store.renew_links(&Actor::LinkHolder).unwrap();
    lacks(&browser.go_to(&scene.link(&scene.dump("ZLEDGER"))), "Back to the inbox");
}

#[test]
fn a_search_outlasts_the_live_refresh_and_trouble_comes_first_with_pause_beside_it() {
    let scene = Scene::start();
    scene.fixed("ZSALES");
    scene.store.admit("DEV", (0..1998).map(|_| arrival("ZSTORM")).collect()).unwrap();
    let browser = &mut *scene.browser();
    let page = browser.open_on(&scene.inbox(), stopped_clock());
    for words in ["1,999 dumps in the last 14 days", "New faults\n2", "Fixed\n1", "ZSTORM\n1,998 dumps in DEV"] {
        says(&page, words);
    }
    browser.fill("Search the cases", "zsales");
    says(&browser.click("Search"), "1 case matches");
    browser.fill("Search the cases", "zsales_");
    browser.click("Filter by system, package or state");
    browser.choose("State", "Fixed");
    browser.evaluate("document.querySelector('[name=search]').focus()");

    scene.dump("ZSALES_2");
    scene.dump("ZOTHER");
    scene.troubles.lock().unwrap().push("DEV cannot be reached.".into());
    says(&browser.pass(6000), "2 cases match");
    let form = "[document.activeElement.value, document.querySelector('[open] [name=state]').value]";
    assert_eq!((browser.evaluate(ROWS), browser.evaluate(form)), (json!(2), json!(["zsales_", "Fixed"])));
    assert!(browser.is_in_view("DEV cannot be reached") && browser.is_in_view("Pause the watcher"));
}
