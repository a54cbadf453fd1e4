//! Setting a watcher up and keeping it running: `init`, `doctor`, `lab install`, `unit`, secrets, logs and health.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use anyhow::Result;
use lab::app::{LARGE_ORDER, SMALL_ORDER};
use lab::{PACKAGE, WATCHER};
use rehearsals::rig::{Output, Process, Rig, cleared, wait_for};
use serde_json::Value;
use tokio::io::AsyncWriteExt;

use crate::scene::*;
use crate::support::ntfy::Ntfy;
use crate::support::process::{free_port, program};

/// The probes of `watcher doctor`, each as "status part". Every failure must come with a remedy.
async fn doctor(rig: &Rig, config: &str) -> Result<Vec<String>> {
    let output = rig.run(&["doctor", "--json", "--config", config]).await?;
    let probes: Vec<Value> = serde_json::from_str(&output.stdout).map_err(|_| anyhow::anyhow!("{output:?}"))?;
    let failed = Vec::from_iter(probes.iter().filter(|probe| probe["status"] == "failed"));
    assert!(failed.iter().all(|probe| probe["remedy"].is_string()), "{output:?}");
    assert_eq!(output.code, Some(i32::from(!failed.is_empty())), "{output:?}");
    Ok(probes.iter().map(|probe| format!("{} {}", text(probe, "status"), text(probe, "part"))).collect())
}

fn with_status<'a>(probes: &'a [String], status: &str) -> Vec<&'a str> {
    probes.iter().filter_map(|probe| probe.strip_prefix(status)?.strip_prefix(' ')).collect()
}

#[tokio::test]
async fn init_at_a_terminal_writes_a_configuration_that_doctor_finds_working() -> Result<()> {
    let (rig, ntfy) = (orders_lab().await?, Ntfy::start());
    rig.dumps(SMALL_ORDER.trigger).await?;
    // A `claude` that says it is signed in, and is the only program that `init` finds.
    let claude = rig.folder().join("claude");
    fs::write(&claude, "#!/bin/sh\n")?;
    fs::set_permissions(&claude, fs::Permissions::from_mode(0o755))?;
    let mut terminal = cleared(&program("script"));
    let line = format!("PATH='{}' '{PROGRAM}' init --config new/watcher.toml", rig.folder().display());
    terminal.args(["-qefc", &line, "screen"]).current_dir(rig.folder()).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut init = terminal.spawn()?;
    let mut keyboard = init.stdin.take().unwrap();
    let screen = || fs::read_to_string(rig.folder().join("screen")).unwrap_or_default();
    let traces = rig.folder().join("work");
    for (question, answer) in [
        ("name for the system", ""),
        ("Its address", "sap.invalid"),
        ("must start with", &rig.url),
        ("Its client", ""),
        ("own SAP user", "watcher"),
        ("Its password", WATCHER.password),
        ("Whose dumps", "demo, colleague"),
        ("Which packages", PACKAGE),
        ("May it run trials", "y"),
        ("work folder", traces.to_str().unwrap()),
        ("ntfy server", &ntfy.url),
        ("Where the phone", ""),
        ("Claude Code is signed in", "n"),
    ] {
        wait_for(question, async || Ok(screen().contains(question).then_some(()))).await?;
        keyboard.write_all(format!("{answer}\n").as_bytes()).await?;
    }
    assert!(init.wait().await?.success() && screen().contains("█▀"), "{}", screen());
    for file in ["new/watcher.toml", "new/sap-password"] {
        assert_eq!(fs::metadata(rig.folder().join(file))?.permissions().mode() & 0o077, 0);
    }

    let probes = doctor(&rig, "new/watcher.toml").await?;
    // No phone reaches loopback.
    assert_eq!(with_status(&probes, "failed"), ["page"]);
    assert_eq!(with_status(&probes, "not_probed"), ["DEV rights in the packages"]);
    let parts = "DEV logon, DEV feed, DEV clock, DEV dump text, DEV packages, DEV rights and trial class, DEV traces, engine, push";
    assert_eq!(with_status(&probes, "ok").join(", "), parts);
    let screen = screen();
    let topic = screen.lines().rev().find_map(|line| line.strip_prefix(&format!("{}/", ntfy.url))).unwrap();
    assert_eq!(ntfy.messages(topic).await[0]["title"], "Test push");
    assert!(writes_outside_trial(&rig)?.is_empty());
    assert_eq!(rig.run(&["init", "--config", "new/watcher.toml"]).await?.code, Some(1));
    Ok(())
}

#[tokio::test]
async fn doctor_shows_nothing_as_fine_that_it_could_not_try() -> Result<()> {
    let mut rig = lab_with(&["--release", "750"]).await?;
    let flags = format!("init --yes --config own.toml --url {} --user WATCHER --dump-users *", rig.url);
    let flags = format!("{flags} --packages ZNONE --writable --traces nowhere");
    rig.json(&Vec::from_iter(flags.split(' '))).await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    let unset = rig.run(&["doctor", "--config", "own.toml"]).await?;
    assert!(unset.code == Some(2) && unset.stderr.contains("SAP_PASSWORD"), "{unset:?}");

    rig.environment.push(("SAP_PASSWORD".into(), WATCHER.password.into()));
    let probes = doctor(&rig, "own.toml").await?;
    assert_eq!(with_status(&probes, "failed"), ["DEV packages", "DEV rights and trial class", "DEV traces"]);
    assert!(with_status(&probes, "not_probed").contains(&"DEV dump text"));

    rig.environment.push(("SAP_PASSWORD".into(), "wrong".into()));
    for _ in 0..2 {
        let probes = doctor(&rig, "own.toml").await?;
        assert_eq!(probes[..2], ["failed DEV logon", "not_probed DEV feed, clock, rights, packages and trial class"]);
    }
    assert_eq!(rig.requests()?.iter().filter(|request| request.status == 401).count(), 1);
    Ok(())
}

#[tokio::test]
async fn a_watcher_that_has_gone_blind_says_so_once_and_logs_json_without_secrets() -> Result<()> {
    let mut rig = orders_lab().await?;
    let (phone, port) = (Phone::for_rig(&mut rig), free_port());
    fs::write(rig.folder().join("secret"), format!("\u{feff}{}\r\nuser: WATCHER\r\n", WATCHER.password))?;
    rig.edit_configuration(|text| {
        text.replace(&format!("password = {:?}", WATCHER.password), "password_env = \"PW\"")
    })?;
    rig.configure(&format!("[page]\nport = {port}\n[secrets]\nPW = {{ file = \"secret\" }}"))?;
    rig.set_timing("blind = \"200ms\"\nsweep = \"50ms\"")?;
    let health =
        async || Ok::<_, anyhow::Error>(http().get(format!("http://127.0.0.1:{port}/health")).send().await?.status());

    let nobody = format!("http://127.0.0.1:{}", free_port());
    rig.edit_configuration(|text| text.replace(&rig.url, &nobody))?;
    let mut log = String::new();
    for _ in 0..2 {
        let mut service = Process::spawn(rig.command(&["run", "--log", "json"]))?;
        service.wait_for_line("cannot read the dump feed").await?;
        phone.push("Watcher is blind").await?;
        assert_eq!(health().await?, 503);
        service.stop().await?;
        log += &service.log()?;
    }

    let from_command = format!("command = \"echo {}\"", WATCHER.password);
    rig.edit_configuration(|text| text.replace(&nobody, &rig.url).replace("file = \"secret\"", &from_command))?;
    let service = rig.service(&["--log", "json"]).await?;
    phone.push("Watching again").await?;
    assert_eq!((health().await?.as_u16(), phone.pushes().await.len()), (200, 2));
    log += &service.log()?;
    log += &rig.run(&["run", "--log", "json"]).await?.stderr;
    let entries = log.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>();
    let entries = entries.map_err(|_| anyhow::anyhow!("{log}"))?;
    assert!(entries.iter().all(|entry| entry["time"].is_string() && entry["level"].is_string()));
    assert!(log.contains("another watcher is running") && !log.contains(WATCHER.password), "{log}");
    Ok(())
}

#[tokio::test]
async fn the_app_installs_on_an_empty_system_where_demo_and_reset_then_work() -> Result<()> {
    let rig = lab_with(&["--empty"]).await?;
    let demo = ["demo", "--yes", "--json", "--config", "watcher.toml"];
    assert!(rig.run(&demo).await?.stderr.contains("watcher lab install"));
    rig.json(&["lab", "install"]).await?;
    assert_eq!(rig.json(&["lab", "run", LARGE_ORDER.trigger]).await?["output"], "Order 1001 comes to 570.00 EUR.\n");

    let cases: Vec<Value> = serde_json::from_value(rig.run(&demo).await?.json()?)?;
    assert_eq!(Vec::from_iter(cases.iter().map(|case| text(case, "state"))), ["fixed", "fixed", "diagnosed", "fixed"]);
    assert_eq!(
        rig.json(&["reset"]).await?["objects"],
        serde_json::json!(["ZCL_DL_PRICING", "ZDL_CUSTOMER_VH", "ZDL_STATISTICS"])
    );
    assert!(rig.dumps(SMALL_ORDER.trigger).await?);

    // A class of somebody else's has a name that the next folder needs.
    rig.colleague.0.create_class(&"ZCL_TAKEN".to_owned().try_into()?, "$TMP", "Mine").await?;
    fs::create_dir(rig.folder().join("case"))?;
    for name in ["zcl_free", "zcl_taken"] {
        fs::write(rig.folder().join(format!("case/{name}.clas.abap")), classrun(name, "out->write( 1 )."))?;
    }
    let (before, install) = (writes(&rig)?, ["lab", "install", "--src", "case"]);
    assert!(rig.run(&install).await?.stderr.contains("ZCL_TAKEN exists in package $TMP") && writes(&rig)? == before);
    fs::remove_file(rig.folder().join("case/zcl_taken.clas.abap"))?;
    assert_eq!(rig.json(&install).await?["objects"], serde_json::json!(["ZCL_FREE"]));
    Ok(())
}

#[tokio::test]
async fn unit_writes_a_service_for_this_configuration_and_overwrites_no_other() -> Result<()> {
    let home = tempfile::Builder::new().prefix("50% & $more").tempdir()?;
    let run = async |line: &str| {
        let mut command = cleared(PROGRAM.as_ref());
        command.args(line.split(' ')).current_dir(home.path()).env("HOME", home.path());
        Output::of(command).await
    };
    assert_eq!(run("unit systemd").await?.code, Some(2));
    run("init --json --yes --url https://sap.invalid --user W --dump-users * --packages Z").await?.json()?;
    let file = text(&run("unit systemd --json").await?.json()?, "file").to_owned();
    let unit = fs::read_to_string(&file)?;
    assert!(
        unit.contains(&format!("ExecStart=\"{PROGRAM}\" \"run\" \"--config\"")) && unit.contains("50%% & $$more"),
        "{unit}"
    );
    fs::write(&file, "mine")?;
    assert_eq!((run("unit systemd").await?.code, fs::read_to_string(&file)?.as_str()), (Some(1), "mine"));
    assert!(run("unit launchd --print").await?.stdout.contains("50% &amp; $more"));
    Ok(())
}
