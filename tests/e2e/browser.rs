//! A person decides on the page, in real Chromium at the size of a phone.

use anyhow::Result;
use lab::app::SMALL_ORDER;
use rehearsals::rig::{Output, cleared};
use serde_json::json;

use crate::engines::{PRICING_GUARD, pricing_fix, use_model};
use crate::scene::*;
use crate::support::browser::Browser;
use crate::support::model::{Answer, Fix, Model};
use crate::support::process::program;

const CODE_FIELD: &str = "Code from your authenticator app";

/// An authenticator app that shares no code with the watcher. `steps` is how far its clock is ahead.
pub async fn code_of(secret: &str, steps: u8) -> Result<String> {
    let app = "const [secret, steps] = process.argv.slice(1), digits = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';
        const bits = [...secret].map((c) => digits.indexOf(c).toString(2).padStart(5, '0')).join('');
        const key = Buffer.from(bits.match(/.{8}/g).map((byte) => parseInt(byte, 2))), step = Buffer.alloc(8);
        step.writeUInt32BE(Math.floor(Date.now() / 30000) + Number(steps), 4);
        const mac = require('node:crypto').createHmac('sha1', key).update(step).digest();
        console.log(String((mac.readUInt32BE(mac[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0'));";
    let mut node = cleared(&program("node"));
    node.args(["-e", app, secret, &steps.to_string()]);
    Ok(Output::of(node).await?.stdout.trim().to_owned())
}

#[tokio::test]
async fn a_fix_is_found_in_the_inbox_approved_followed_live_and_undone() -> Result<()> {
    let rig = orders_lab().await?;
    let original = rig.colleague.active(&pricing()).await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    let mut browser = Browser::start();
    assert!(browser.open(text(&rig.json(&["inbox"]).await?, "url")).contains("1 dump in the last 14 days"));
    let page = browser.click("GETWA_NOT_ASSIGNED");
    assert!(
        page.contains("Dumped with GETWA_NOT_ASSIGNED") && page.contains(text(&case["observed"], "after")),
        "{page}"
    );
    assert_eq!(browser.evaluate(include_str!("../browser/flaws.js")), json!([]));

    browser.click("Approve");
    browser.wait_for("its tests pass there");
    assert!(!rig.dumps(SMALL_ORDER.trigger).await?);
    assert!(browser.click("Before").contains("rv_percent = <ls_tier>-percent."));
    browser.go_to(text(&case, "url"));
    browser.click("Undo the fix");
    browser.click("Put the original back");
    browser.wait_for("is active again");
    assert_eq!(rig.colleague.active(&pricing()).await?, original);
    Ok(())
}

#[tokio::test]
async fn without_javascript_a_note_goes_to_the_engine_and_its_next_fix_is_approved() -> Result<()> {
    let with_if = "IF <ls_tier> IS ASSIGNED.\n      rv_percent = <ls_tier>-percent.\n    ENDIF.";
    let (mut rig, model) = (orders_lab().await?, Model::playing([Answer::Try(pricing_fix(PRICING_GUARD))]));
    use_model(&mut rig, &model);
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    model.play_for("We never use CHECK", [Answer::Try(pricing_fix(with_if))]);
    let mut browser = Browser::start();
    browser.open_on(text(&case, "url"), json!({ "javaScriptEnabled": false }));
    browser.click("Reject with a note");
    browser.fill("What should the next fix do differently?", "We never use CHECK.");
    browser.click("Reject and try again");

    assert!(text(&rig.settled(0).await?, "fixed_source").contains(with_if));
    browser.go_to(text(&case, "url"));
    browser.click("Approve");
    in_state(&rig, "fixed").await.map(drop)
}

#[tokio::test]
async fn with_named_approvers_only_a_fresh_code_decides_and_guessing_is_stopped() -> Result<()> {
    let mut rig = orders_lab().await?;
    let phone = Phone::for_rig(&mut rig);
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    let push = phone.push("Fix ready").await?;
    let secret = text(&rig.json(&["approver", "add", "Team lead"]).await?, "secret").to_owned();
    assert_eq!(tap(&push, "Approve").await?, 403);

    let mut browser = Browser::start();
    browser.open(text(&case, "url"));
    let mut with_code = |code: &str, button: &str| {
        browser.fill(CODE_FIELD, code);
        browser.click(button)
    };
    let wrong = code_of(&secret, 100).await?;
    (0..5).for_each(|_| assert!(with_code(&wrong, "Approve").contains("wrong or too old")));
    assert!(with_code(&code_of(&secret, 0).await?, "Approve").contains("Too many wrong codes"));
    phone.push("Wrong codes").await?;
    assert_eq!(rig.settled(0).await?["state"], "awaiting_approval");

    rig.json(&["approver", "unlock"]).await?;
    let code = code_of(&secret, 1).await?;
    with_code(&code, "Approve");
    browser.wait_for("its tests pass there");
    browser.click("Undo the fix");
    browser.fill(CODE_FIELD, &code);
    assert!(browser.click("Put the original back").contains("used already"));
    assert!(
        rig.settled(0).await?["state"] == "fixed" && rig.run(&["audit"]).await?.stdout.contains("approver Team lead")
    );
    Ok(())
}

#[tokio::test]
async fn an_expired_link_says_so_and_has_nothing_to_approve() -> Result<()> {
    let rig = orders_lab().await?;
    rig.set_timing("approval = \"100ms\"")?;
    let (_service, _) = case_of(&rig, SMALL_ORDER).await?;
    let mut browser = Browser::start();
    let page = browser.open(text(&in_state(&rig, "expired").await?, "url"));
    assert!(page.contains("Nobody decided in time") && page.contains("Offer again"), "{page}");
    assert_eq!(browser.evaluate("document.querySelectorAll('[formaction$=approve]').length"), 0);
    Ok(())
}

#[tokio::test]
async fn markup_in_a_dump_a_source_and_a_models_answer_stays_text() -> Result<()> {
    let markup = |from: &str| format!("</pre><img id={from} src=x onerror=alert(1)>");
    let mut rig = orders_lab().await?;
    let planted = format!("DATA(lv_note) = `{}`.\n    rv_percent = strlen( lv_note ) * 0.\n", markup("dump"));
    let plant = |text: &str| text.replace("rv_percent = <ls_tier>", &format!("{planted}    rv_percent = <ls_tier>"));
    rig.colleague.edit(&pricing(), abap::Include::Main, plant).await?;
    let fix = pricing_fix(&format!("\" {}\n    {PRICING_GUARD}", markup("source")));
    let model =
        Model::playing([Answer::Try(Fix { cause: markup("cause"), behaviour_change: markup("change"), ..fix })]);
    use_model(&mut rig, &model);
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;

    let mut browser = Browser::start();
    browser.open(text(&case, "url"));
    browser.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })");
    let page = browser.wait_for("LV_NOTE");
    for from in ["dump", "source", "cause", "change"] {
        assert!(page.contains(&markup(from)), "{from} in {page}");
    }
    assert_eq!(browser.evaluate("document.images.length"), 0);
    Ok(())
}
