//! A system whose ADT is inactive: its sources are read over SOAP RFC, and a fix is a patch.

use std::collections::BTreeSet;
use std::fs;
use std::sync::{Arc, Mutex};

use abap::{Object, ObjectKind, ObjectName};
use adt::{Client, Logon, Rfc};
use anyhow::Result;
use lab::app::SMALL_ORDER;
use lab::{COLLEAGUE, WATCHER};
use rehearsals::rig::{Output, Rig, cleared};

use crate::first_run::init;
use crate::scene::*;
use crate::support::process::{program, repository};

const CALL: &str = "DATA rate TYPE i.\nCALL FUNCTION 'Z_RATE' EXPORTING iv_count = 0 IMPORTING ev_rate = rate.";

#[tokio::test]
async fn a_saved_dump_gets_a_patch_from_sources_that_are_only_read() -> Result<()> {
    let src = tempfile::tempdir()?;
    let pricing_files = lab::files(None)?.into_iter().filter(|(name, _)| name.starts_with("zcl_dl_pricing"));
    let run = classrun(SMALL_ORDER.trigger, "out->write( NEW zcl_dl_pricing( )->discount_percent( 5 ) ).");
    let runs =
        [("zcl_dl_run_small_order.clas.abap".into(), run), ("zcl_rate.clas.abap".into(), classrun("zcl_rate", CALL))];
    pricing_files.chain(runs).try_for_each(|(name, text)| fs::write(src.path().join(name), text))?;
    for file in repository().join("lab/tests/programs").read_dir()?.flatten() {
        fs::copy(file.path(), src.path().join(file.file_name()))?;
    }
    let folder = src.path().to_str().unwrap();
    let (twin, mut rig) =
        (lab_with(&["--src", folder]).await?, lab_with(&["--src", folder, "--quirk", "no-adt,expired-is-401"]).await?);
    for (class, file) in [(SMALL_ORDER.trigger, "class.txt"), ("ZCL_RATE", "function.txt")] {
        assert!(twin.dumps(class).await?);
        let dumps = twin.colleague.0.dump_feed(&Default::default()).await?.entries;
        let id = &dumps.iter().find(|dump| dump.program.contains("PRICING") == (file == "class.txt")).unwrap().id;
        fs::write(rig.folder().join(file), twin.colleague.0.dump_text(id).await?)?;
    }
    assert!(rig.run(&["doctor"]).await?.stdout.contains(r#"set protocol = "rfc""#));
    holds_the_same_code(&rig, &twin).await?;

    init(&rig, &format!("--url {} --rfc", rig.url)).await?;
    rig.environment.push(("SAP_PASSWORD".into(), WATCHER.password.into()));
    let asked = Arc::new(Mutex::new(BTreeSet::new()));
    let record = asked.clone();
    let relay = rig.relay(move |call| {
        let module = call.body.split("<rfc:").nth(1).and_then(|rest| rest.split(' ').next()).unwrap_or_default();
        record.lock().unwrap().insert(format!("{} {module}", call.path()));
        async move { call.pass_on().await.ok() }
    });
    let _relay = relay.await?;
    let doctor = rig.run(&["doctor", "--report"]).await?;
    assert!(doctor.code == Some(0) && doctor.stdout.contains("CX_ROOT was read with its methods"), "{doctor:?}");
    let report = fs::read_to_string(rig.folder().join("doctor-report.json"))?;
    assert!(report.contains("RPY_PROGRAM_READ.Response/SOURCE_EXTENDED/item/LINE") && !report.contains("CX_ROOT"));

    for (file, blamed) in [("class.txt", "LT_TIERS"), ("function.txt", "ZCL_RATE")] {
        let case = rig.json(&["analyze", file]).await?;
        assert!(text(&case, "cause").contains(blamed) && case["evidence"].is_null(), "{case}");
        assert!(file != "class.txt" || text(&case, "message").contains("neither compiled nor run"), "{case}");
        fs::write(src.path().join("fix.patch"), text(&case, "patch"))?;
        let mut git = cleared(&program("git"));
        git.args(["apply", "-C1", "fix.patch"]).current_dir(src.path());
        let applied = Output::of(git).await?;
        assert_eq!(applied.code, Some(0), "{applied:?} {case}");
    }
    assert!(fs::read_to_string(src.path().join("zcl_dl_pricing.clas.abap"))?.contains("ASSIGNED"));
    assert!(rig.run(&["analyze", "latest"]).await?.stderr.contains("saved from ST22"));
    let modules = ["FUNCTION_EXISTS", "RFC_PING", "RPY_PROGRAM_READ"].map(|name| format!("/sap/bc/soap/rfc {name}"));
    assert_eq!(*asked.lock().unwrap(), modules.into());
    Ok(())
}

/// What RFC gives of each kind of object is what ADT gives, but for SAP's layout.
async fn holds_the_same_code(rig: &Rig, twin: &Rig) -> Result<()> {
    let [url, client, user, password] = [&rig.url, lab::CLIENT, COLLEAGUE.user, COLLEAGUE.password].map(str::to_owned);
    let rfc = Rfc::new(Client::new(Logon { url, client, user, password })?);
    for (kind, name) in [
        (ObjectKind::Class, "ZCL_DL_PRICING"),
        (ObjectKind::Interface, "IF_MESSAGE"),
        (ObjectKind::Program, "ZSTOCK"),
        (ObjectKind::ProgramInclude, "ZSTOCK_FORMS"),
        (ObjectKind::GroupInclude { group: ObjectName::new("ZRATES")? }, "LZRATESF01"),
    ] {
        let object = Object { kind, name: ObjectName::new(name)? };
        let sources = rfc.sources(&object).await?;
        assert!(sources.is_laid_out_from(&twin.colleague.active(&object).await?), "{sources:?}");
    }
    Ok(())
}
