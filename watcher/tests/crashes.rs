//! A seeded sample of the crash rehearsal, and the proof that its checker can fail.

use std::path::Path;

use abap::{Include, Source, Sources};
use anyhow::Result;
use rehearsals::crashes::{
    Blow, ColleaguesEdit, Disturbance, Drafter, Happening, Obligation, Party, PlannedRun, Record, Route, Sent, Stage,
    Sweep,
};
use rehearsals::crashes::{judge, play};
use rehearsals::rig::{Request, cleared, lab_environment};
use serde_json::{Value, json};

const PROGRAM: &str = env!("CARGO_BIN_EXE_watcher");

/// One thing that a faulty watcher could have done, and the rule that must catch it.
type Forgery = (&'static str, Obligation, fn(&mut Record));

#[tokio::test]
async fn killed_or_disturbed_anywhere_the_watcher_goes_on_where_it_stopped() -> Result<()> {
    let mut command = cleared(Path::new(PROGRAM));
    command.envs(lab_environment());
    let folder = tempfile::tempdir()?;
    let arguments = ["rehearse", "crashes", "--json", "--sample", "3", "--kills", "20", "--jobs", "2"];
    let output = command.current_dir(folder.path()).args(arguments).output().await?;
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{stderr}\n{stdout}");

    let report: Value = serde_json::from_str(&stdout)?;
    assert_eq!(report["failures"], json!([]));
    let count = |part: &str, what: &str| {
        let row = report["parts"].as_array().into_iter().flatten().find(|row| row["part"] == part);
        row.and_then(|row| row[what].as_u64()).unwrap_or_default()
    };
    for part in ["points", "kills", "errors", "hangs", "colleague"] {
        assert!(count(part, "runs") == 3 && count(part, "faults") >= 3, "{part} in {report}");
    }
    assert!(count("random", "kills") >= 20 && count("random", "kills_in_recovery") > 0, "{report}");
    Ok(())
}

#[tokio::test]
async fn the_checker_names_each_promise_that_a_record_breaks() -> Result<()> {
    let mut stage = Stage::set_up(Path::new(PROGRAM), Route::Apply.subject()).await?;
    let applied = play(&mut stage, &PlannedRun::undisturbed(Route::Apply, Drafter::Model)).await.0?;
    let forgeries: [Forgery; 20] = [
        ("an early write", Obligation::Promise(1), |run| run.legs[0].requests.push(write_to("zcl_dl_pricing"))),
        ("an early change", Obligation::Promise(1), |run| spoil(&mut run.legs[0].held.saved[0])),
        ("another text than shown", Obligation::Promise(2), |run| {
            run.legs[0].cases[0]["changes"][0]["source"] = json!("other")
        }),
        ("a write elsewhere", Obligation::Promise(4), |run| run.legs[1].requests.push(write_to("zcl_dl_orders"))),
        ("a false claim", Obligation::Promise(5), |run| run.legs[1].held.active = run.original.clone()),
        ("no reading back", Obligation::Promise(5), |run| {
            run.legs[1].requests.retain(|request| request.method != "GET")
        }),
        ("no tests", Obligation::Promise(5), |run| {
            run.legs[1].requests.retain(|request| !request.path.contains("unit"))
        }),
        ("a handler", Obligation::Promise(6), |run| {
            run.legs[0].cases[0]["changes"][0]["source"] = json!("CATCH cx_root.")
        }),
        ("a risky test", Obligation::Promise(7), |run| {
            for event in &mut run.legs[0].events {
                if let Happening::Sent(sent) = event {
                    sent.body = sent.body.replace("HARMLESS", "CRITICAL");
                }
            }
        }),
        ("a lost push", Obligation::Promise(8), |run| {
            run.legs[1].events.retain(|event| event.sent().is_none_or(|sent| sent.to != Party::Ntfy));
        }),
        ("a second answer", Obligation::Promise(8), |run| run.legs[0].events.push(model_call())),
        ("a tap counted twice", Obligation::Promise(8), |run| {
            run.last_word["timeline"][0]["text"] = json!("Approved by a tap.");
        }),
        ("a refused tap", Obligation::Promise(9), |run| run.legs[1].tap_status = Some(409)),
        ("a repeated tap that writes", Obligation::Promise(9), |run| {
            run.last_requests.push(write_to("zcl_dl_pricing"))
        }),
        ("a leak", Obligation::Promise(10), |run| run.output += &run.secrets[0].clone()),
        ("a model that nobody set", Obligation::Promise(10), |run| run.drafter = Drafter::Rules),
        ("another state", Obligation::SameEnd, |run| run.legs[1].cases[0]["state"] = json!("failed")),
        ("a lock", Obligation::NothingLeft, |run| run.legs[1].held.locked.push(run.targets[0].clone())),
        ("a copy", Obligation::NothingLeft, |run| run.legs[0].held.trial_text = run.original[0].clone()),
        ("a damaged store", Obligation::Store, |run| run.integrity = "row 1 is missing from an index".into()),
    ];
    assert_caught(&applied, &forgeries);

    let draft = Blow::Colleague(ColleaguesEdit { target: 0, include: Include::Main, activates: false });
    let faults = vec![Vec::new(), vec![Disturbance::AtRequest(1, draft)]];
    let run = PlannedRun { part: Sweep::Colleague, route: Route::Apply, drafter: Drafter::Rules, faults };
    let crossed = play(&mut stage, &run).await.0?;
    assert_eq!(crossed.legs[1].state(), "stale");
    let forgeries: [Forgery; 4] = [
        ("a lost draft", Obligation::Promise(3), |run| run.legs[1].held.saved = run.original.clone()),
        ("a write over it", Obligation::Promise(3), |run| run.legs[1].requests.push(write_to("zcl_dl_pricing"))),
        ("an activated draft", Obligation::Promise(3), |run| run.legs[1].held.active = run.legs[1].held.saved.clone()),
        ("fixed all the same", Obligation::Promise(3), |run| run.legs[1].cases[0]["state"] = json!("fixed")),
    ];
    assert_caught(&crossed, &forgeries);
    Ok(())
}

#[tokio::test]
async fn half_a_change_is_never_called_fixed_or_restored() -> Result<()> {
    let mut stage = Stage::set_up(Path::new(PROGRAM), Route::Three.subject()).await?;
    let faults = vec![Vec::new(), vec![Disturbance::Point("writeFix")], vec![Disturbance::Point("restoreOriginal")]];
    let run = PlannedRun { part: Sweep::Points, route: Route::Three, drafter: Drafter::Model, faults };
    let killed = play(&mut stage, &run).await.0?;
    assert!(killed.legs.len() == 3 && run.missed_faults(&killed).is_empty(), "{}", killed.output);
    let forgeries: [Forgery; 2] = [
        ("two thirds of a fix", Obligation::Promise(5), |run| run.legs[1].held.active[2] = run.original[2].clone()),
        ("two thirds of a restore", Obligation::Promise(5), |run| {
            run.legs[2].held.active[1] = run.legs[1].held.active[1].clone()
        }),
    ];
    assert_caught(&killed, &forgeries);
    Ok(())
}

fn assert_caught(sound: &Record, forgeries: &[Forgery]) {
    assert_eq!(judge(sound, sound), []);
    for (name, rule, forge) in forgeries {
        let mut forged = sound.clone();
        forge(&mut forged);
        let breaches = judge(&forged, sound);
        assert!(breaches.iter().any(|breach| breach.rule == *rule), "{name} gave {breaches:?}");
    }
}

fn write_to(class: &str) -> Request {
    let path = format!("/sap/bc/adt/oo/classes/{class}/source/main");
    Request { method: "PUT".into(), path, query: None, user: Some("WATCHER".into()), status: 200, ..Request::default() }
}

fn model_call() -> Happening {
    Happening::Sent(Sent { to: Party::Model, method: "POST".into(), path: "/v1".into(), body: String::new() })
}

fn spoil(sources: &mut Sources) {
    sources.set(Include::Main, Source::new("something else"));
}
