//! A person decides on the page, in real Chromium at the size of a phone.

use std::fs;

use anyhow::Result;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use lab::app::{SMALL_ORDER, UNKNOWN_CURRENCY};
use rehearsals::rig::{Output, Process, Relay, cleared, lab_environment, wait_for};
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
    // SAP counts from the method's start, and the diff from the file's.
    let in_diff = browser.evaluate("document.querySelector('.failing .number').textContent");
    assert!(page.contains(&format!("(line {} of the file)", in_diff.as_str().unwrap())), "{page}");
    assert_eq!(browser.evaluate(include_str!("../browser/flaws.js")), json!([]));

    browser.reload();
    browser.click("Approve");
    browser.wait_for("its tests pass there");
    assert!(!rig.dumps(SMALL_ORDER.trigger).await?);
    let before = browser.click("Before");
    assert!(before.contains("Before the fix") && before.contains("rv_percent = <ls_tier>-percent."), "{before}");
    browser.click("Back to the case");
    assert!(browser.click("After").contains("After the fix"));
    browser.click("Back to the case");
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

/// The relay's server must answer while the browser blocks this thread.
#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn neither_a_note_that_the_rules_cannot_follow_nor_a_restart_of_the_lab_is_a_dead_end() -> Result<()> {
    let mut rig = orders_lab().await?;
    let ntfy = Relay::start("", async |_| Some(StatusCode::FORBIDDEN.into_response())).await?;
    rig.environment.extend([("NTFY_URL".into(), ntfy.url.clone()), ("NTFY_TOPIC".into(), "tests".into())]);
    rig.set_timing("sweep = \"300ms\"")?;
    let (_service, fix) = case_of(&rig, SMALL_ORDER).await?;
    rig.dumps(UNKNOWN_CURRENCY.trigger).await?;
    let (data, mut browser) = (rig.settled(1).await?, Browser::start());

    browser.open(text(&data, "url"));
    browser.click("Analyze again");
    browser.fill("A note for the engine", "Ask the accounting team.");
    browser.click("Start the analysis");
    rig.settled(1).await?;
    let page = browser.reload();
    assert!(page.contains(text(&data, "data_action")) && page.contains("Ask the accounting team"), "{page}");

    browser.go_to(text(&fix, "url"));
    browser.click("Reject with a note");
    browser.fill("What should the next fix do differently?", "Make it nicer.");
    browser.click("Reject and try again");
    assert_eq!(rig.settled(0).await?["state"], "diagnosed");
    browser.reload();
    browser.click("Analyze again");
    browser.click("Start the analysis");
    assert_eq!(rig.settled(0).await?["fixed_source"], fix["fixed_source"]);

    rig.stop_lab().await?;
    browser.reload();
    browser.click("Approve");
    let page = browser.wait_for("Held up: SAP does not answer");
    assert!(["127.0.0.1", "os error", "`watcher"].iter().all(|raw| !page.contains(raw)), "{page}");
    browser.go_to(text(&rig.json(&["inbox"]).await?, "url"));
    for words in ["LAB cannot be reached", "do not go out", "Pause the watcher"] {
        browser.wait_for(words);
        assert!(browser.is_in_view(words), "{words}");
    }
    rig.start_lab_again().await?;
    in_state(&rig, "fixed").await?;
    wait_for("the warning to go", async || Ok((!browser.reload().contains("cannot be reached")).then_some(()))).await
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
    for steps in 100..105 {
        assert!(with_code(&code_of(&secret, steps).await?, "Approve").contains("wrong or too old"));
    }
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
async fn an_expired_link_has_nothing_to_approve_and_its_patch_applies_at_the_root_of_the_repository() -> Result<()> {
    let checkout = tempfile::tempdir()?;
    let run = classrun("zcl_run", "out->write( NEW zcl_dl_pricing( )->discount_percent( 5 ) ).");
    for (name, text) in lab::files(None)?.into_iter().chain([("zcl_run.clas.abap".into(), run)]) {
        let folder = checkout.path().join(if name.starts_with("zcl_dl_pricing.") { "src/sales/prices" } else { "src" });
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(name), text)?;
    }
    let rig = lab_with(&["--src", checkout.path().to_str().unwrap()]).await?;
    rig.edit_configuration(|text| text.replace(&format!("\"{}\"", lab::PACKAGE), &format!("\"{}/**\"", lab::PACKAGE)))?;
    rig.set_timing("approval = \"100ms\"")?;
    let _service = rig.service(&[]).await?;
    assert!(rig.dumps("ZCL_RUN").await?);
    let (case, mut browser) = (in_state(&rig, "expired").await?, Browser::start());
    let page = browser.open(text(&case, "url"));
    assert!(page.contains("Nobody decided in time") && page.contains("Offer again"), "{page}");
    assert_eq!(browser.evaluate("document.querySelectorAll('[formaction$=approve]').length"), 0);

    let patch = browser.evaluate("fetch(document.querySelector('[download]').href).then((file) => file.text())");
    fs::write(checkout.path().join("fix.patch"), patch.as_str().unwrap())?;
    let mut git = cleared(&program("git"));
    git.args(["apply", "fix.patch"]).current_dir(checkout.path());
    assert_eq!(Output::of(git).await?.stderr, "", "{patch}");
    let patched = fs::read_to_string(checkout.path().join("src/sales/prices/zcl_dl_pricing.clas.abap"))?;
    assert_eq!(patched.trim_end(), text(&case, "fixed_source").trim_end());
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

#[tokio::test]
async fn commands_beside_the_demo_reach_it_and_never_guess_between_it_and_an_installation() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let watcher = |arguments: &[&str]| {
        let mut command = cleared(PROGRAM.as_ref());
        command.args(arguments).current_dir(folder.path()).envs(lab_environment());
        command
    };
    let run = async |arguments: &[&str]| Output::of(watcher(arguments)).await;
    let mut demo = Process::spawn(watcher(&["demo"]))?;
    let line = demo.wait_for_line("The inbox is at").await?;
    assert!(demo.log()?.contains("In this folder, `watcher inbox`"));
    let inbox = run(&["inbox"]).await?;
    assert!(line.ends_with(inbox.stdout.trim()) && inbox.stderr.contains("about the demo"), "{inbox:?}");
    assert_eq!(run(&["cases", "--json"]).await?.json()?, json!([]));
    run(&["pause", "--json"]).await?.json()?;
    let is_paused =
        async || anyhow::Ok(http().get(inbox.stdout.trim()).send().await?.text().await?.contains("is paused"));
    assert!(is_paused().await?);

    let own = "[[system]]\nname = 'DEV'\nurl = 'http://127.0.0.1:1'\nclient = '001'\nuser = 'A'\npassword = 'none'";
    fs::write(folder.path().join("watcher.toml"), own)?;
    let refused = run(&["resume"]).await?;
    assert!(refused.code == Some(2) && refused.stderr.contains("Say which you mean"), "{refused:?}");
    run(&["resume", "--json", "--config", "watcher.toml"]).await?.json()?;
    assert!(is_paused().await?);

    let signpost = folder.path().join(".watcher-demo");
    let left_by_a_kill = fs::read(&signpost)?;
    assert!(demo.stop().await?.success() && !signpost.exists());
    fs::write(signpost, left_by_a_kill)?;
    assert_eq!(run(&["cases"]).await?.stderr, "");
    Ok(())
}
