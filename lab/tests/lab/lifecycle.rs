//! Starting, stopping and restarting a lab, and its worker's installation and end.

use std::fs;

use lab::app::{LARGE_ORDER, SMALL_ORDER};
use lab::{DEMO, Error, Lab, Options};
use serde_json::{Value, json};

use crate::client::{PRICING, Session, classrun, folder_of, http, start, start_app};

#[tokio::test]
async fn sources_drafts_dumps_and_rows_survive_a_restart_but_locks_do_not() {
    let (lab, dir) = start_app().await;
    let mut session = Session::open(&lab, DEMO).await;
    session.run(LARGE_ORDER.trigger).await;
    session.run(SMALL_ORDER.trigger).await;
    let dump = session.last_dump().await;
    session.change(PRICING, "includes/macros", "* active\n").await;
    session.save(PRICING, "includes/macros", "* draft\n").await;
    session.lock(PRICING).await;
    assert!(matches!(Lab::start(Options::new(dir.path())).await, Err(Error::InUse(_))));
    assert!(lab.url().starts_with("http://127.0.0.1:"));
    lab.stop().await;

    let log = fs::read_to_string(dir.path().join("requests.jsonl")).unwrap();
    let mut last: Value = serde_json::from_str(log.lines().last().unwrap()).unwrap();
    last.as_object_mut().unwrap().retain(|key, _| key != "started" && key != "ended");
    let (path, query) = (format!("/sap/bc/adt/{PRICING}"), "_action=LOCK&accessMode=MODIFY");
    assert_eq!(last, json!({ "method": "POST", "path": path, "query": query, "user": "DEMO", "status": 200 }));

    let lab = Lab::start(Options::new(dir.path())).await.unwrap();
    let mut session = Session::open(&lab, DEMO).await;
    assert_eq!(session.last_dump().await, dump);
    assert_eq!(session.get(&format!("{PRICING}/includes/macros?version=active")).await.text, "* active\r\n");
    assert_eq!(session.get(&format!("{PRICING}/includes/macros")).await.text, "* draft\r\n");
    assert_eq!(session.try_lock(PRICING).await.status, 200);
    assert!(http().get(lab.orders_url()).send().await.unwrap().text().await.unwrap().contains("570.00 EUR"));
}

#[tokio::test]
async fn a_restart_takes_over_what_changed_in_the_source_folder() {
    let first = folder_of(&[classrun("zcl_kept", "out->write( 1 )."), classrun("zcl_gone", "")]);
    let (lab, dir) = start(|options| options.src = Some(first.path().into())).await;
    lab.stop().await;
    let second = folder_of(&[classrun("zcl_kept", "out->write( 2 ).")]);
    let mut options = Options::new(dir.path());
    options.src = Some(second.path().into());
    let lab = Lab::start(options).await.unwrap();
    let mut session = Session::open(&lab, DEMO).await;
    assert_eq!(session.run("ZCL_KEPT").await.text, "2\n");
    assert_eq!(session.get("oo/classes/zcl_gone").await.status, 404);
}

#[test]
fn unusable_source_folders_are_refused() {
    let with_javascript = folder_of(&[classrun("zcl_a", "WRITE '@kernel let unused;'.")]);
    assert!(matches!(lab::files(Some(with_javascript.path())), Err(Error::Kernel(_))));
    let without_abap = folder_of(&[("README.md", "")]);
    assert!(matches!(lab::files(Some(without_abap.path())), Err(Error::NoSources(_))));
    assert!(matches!(lab::files(Some(&without_abap.path().join("missing"))), Err(Error::File { .. })));
}

/// Starts itself twice as a child process that serves a lab, with a stand-in for npm that notes each call.
#[cfg(unix)]
#[tokio::test]
async fn labs_that_start_together_install_once_and_their_workers_die_with_them() {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Stdio;
    use std::time::Duration;

    use tokio::io::{AsyncBufReadExt, BufReader};

    if let Some(dir) = std::env::var_os("SERVE_LAB_IN") {
        let lab = Lab::start(Options::new(dir)).await.unwrap();
        println!("\n{}", lab.orders_url());
        return std::future::pending().await;
    }

    let packages = concat!(env!("CARGO_MANIFEST_DIR"), "/worker/node_modules");
    assert!(fs::exists(packages).unwrap(), "{packages} is missing. Run tests/setup.");
    let home = tempfile::tempdir().unwrap();
    let npm =
        format!("#!/bin/sh\necho $1 >> '{}/calls'\nsleep 1\nln -s '{packages}' node_modules\n", home.path().display());
    let tools = folder_of(&[("npm", npm)]);
    fs::set_permissions(tools.path().join("npm"), fs::Permissions::from_mode(0o755)).unwrap();
    let this_test = std::thread::current().name().unwrap().to_owned();

    let labs = ["one", "two"].map(|name| {
        tokio::process::Command::new(std::env::current_exe().unwrap())
            .args([&this_test, "--exact", "--nocapture"])
            .env_clear()
            .env("SERVE_LAB_IN", home.path().join(name))
            .env("PATH", format!("{}:{}", tools.path().display(), std::env::var("PATH").unwrap()))
            .env("XDG_CACHE_HOME", home.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap()
    });
    let mut progress = String::new();
    for mut lab in labs {
        let mut lines = BufReader::new(lab.stdout.take().unwrap()).lines();
        let mut orders = String::new();
        while !orders.starts_with("http") {
            orders = lines.next_line().await.unwrap().expect("the lab did not start");
        }
        assert_eq!(http().get(orders).send().await.unwrap().status(), 200);
        lab.start_kill().unwrap();
        // The worker shares the lab's stderr, so that pipe ends only when both have.
        let output = tokio::time::timeout(Duration::from_secs(20), lab.wait_with_output()).await;
        progress += &String::from_utf8_lossy(&output.expect("the worker outlived its lab").unwrap().stderr);
    }
    assert_eq!(fs::read_to_string(home.path().join("calls")).unwrap(), "ci\n");
    assert_eq!(progress.matches("Installing").count(), 1);
    assert!(home.path().join("dump-watcher").is_dir());
}

#[tokio::test]
async fn the_realistic_profile_delays_requests_side_by_side_and_logs_their_times() {
    let (lab, dir) = start(|options| options.profile = lab::Profile::Realistic).await;
    let (mut one, mut other) = (Session::open(&lab, DEMO).await, Session::open(&lab, DEMO).await);
    tokio::join!(one.activate(PRICING), other.activate(PRICING));
    let log = std::fs::read_to_string(dir.path().join("requests.jsonl")).unwrap();
    let times = Vec::from_iter(log.lines().map(|line| {
        let entry: serde_json::Value = serde_json::from_str(line).unwrap();
        entry["started"].as_i64().unwrap()..entry["ended"].as_i64().unwrap()
    }));
    for (time, least) in times.iter().zip([80_000, 80_000, 1_000_000, 1_000_000]) {
        assert!(time.end - time.start >= least, "{log}");
    }
    assert!(times[3].start < times[2].end, "{log}");
}
