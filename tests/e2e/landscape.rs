//! Systems as they stand in a real landscape: several, transported, old, namespaced, or behind SSH.

use abap::{Include, Object};
use anyhow::Result;
use lab::app::SMALL_ORDER;
use lab::{REQUEST_OF_COLLEAGUE, REQUEST_OF_WATCHER};
use rehearsals::rig::{Rig, class};
use serde_json::Value;

use crate::scene::*;
use crate::support::sshd::Sshd;

/// A development system, and a read-only QAS whose dumps are repaired there.
async fn two_systems() -> Result<(Rig, Rig)> {
    let (mut dev, qas) = tokio::try_join!(orders_lab(), lab_with(&["--name", "QAS", "--quirk", "rearranges-classes"]))?;
    let (url, work) = (&qas.url, qas.folder().join("work"));
    let line = format!("init --yes --repair-in lab --name QAS --url {url} --user WATCHER --dump-users DEMO --traces");
    dev.json(&Vec::from_iter(line.split(' ').chain(work.to_str()))).await?;
    dev.environment.push(("QAS_PASSWORD".into(), lab::WATCHER.password.into()));
    // A second application server, on which nothing happens.
    std::fs::create_dir(dev.folder().join("quiet"))?;
    dev.configure("[[system.traces]]\ndir = \"quiet\"")?;
    Ok((dev, qas))
}

async fn comment(rig: &Rig, object: &Object) -> Result<()> {
    rig.colleague.edit(object, Include::Main, |text| format!("\" Reviewed.\n{text}")).await
}

async fn objects_in(rig: &Rig, request: &str) -> Result<Vec<String>> {
    Ok(rig.organizer.request(request).await?.objects)
}

#[tokio::test]
async fn a_dump_of_a_read_only_system_is_repaired_in_its_development_system() -> Result<()> {
    let (dev, qas) = two_systems().await?;
    let doctor = dev.run(&["doctor"]).await?;
    assert!(doctor.code == Some(0) && doctor.stdout.contains("tried and repaired in lab"), "{doctor:?}");
    // SAP lays the class out anew, as an import does. That is no difference.
    qas.colleague.edit(&pricing(), Include::Main, |text| format!("\n{text}")).await?;
    assert!(qas.dumps(SMALL_ORDER.trigger).await?);
    let same = dev.json(&["analyze", "latest", "--system", "qas"]).await?;
    assert!(same["evidence"] == "proven" && !same.to_string().contains("differs"), "{same}");

    comment(&dev, &pricing()).await?;
    let mut service = dev.service(&[]).await?;
    service.wait_for_line("watching QAS").await?;

    let case = dev.settled(0).await?;
    assert_eq!(
        [text(&case, "system"), text(&case, "target_system"), text(&case, "evidence")],
        ["QAS", "LAB", "proven"]
    );
    let page = http().get(text(&case, "url")).send().await?.text().await?;
    assert!(page.contains("ZCL_DL_PRICING differs between QAS and LAB"), "{case}");
    let case = decide(&dev, "approve", &case).await?;
    let outcome = text(&case, "message");
    assert!(case["state"] == "fixed" && outcome.contains("LAB") && outcome.contains("QAS"), "{case}");
    assert!(!dev.dumps(SMALL_ORDER.trigger).await? && qas.dumps(SMALL_ORDER.trigger).await?);

    // Until the fix is transported, QAS goes on dumping. That is no new case, and no failure of the fix.
    let case = dev.case_where("the second dump", |case| case["count"] == 2).await?;
    assert!(case["state"] == "fixed" && dev.cases().await?.len() == 1, "{case}");
    let mut own = qas.requests()?.into_iter().filter(|request| request.user.as_deref() == Some(lab::WATCHER.user));
    assert!(own.all(|request| request.method == "GET"));

    let later = dev.json(&["analyze", "latest", "--system", "qas"]).await?;
    assert!(later["verdict"] == "already_changed" && text(&later, "message").contains("QAS"), "{later}");
    Ok(())
}

#[tokio::test]
async fn a_fix_goes_into_the_request_that_the_proposal_shows() -> Result<()> {
    let rig = lab_with(&["--transportable"]).await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    assert_eq!(case["transport"], REQUEST_OF_WATCHER);
    assert!(http().get(text(&case, "url")).send().await?.text().await?.contains(REQUEST_OF_WATCHER));
    assert!(objects_in(&rig, REQUEST_OF_WATCHER).await?.is_empty());
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "fixed");
    assert_eq!(objects_in(&rig, REQUEST_OF_WATCHER).await?, ["ZCL_DL_PRICING"]);

    // With the request gone, SAP would generate one for the undo.
    rig.organizer.release(REQUEST_OF_WATCHER).await?;
    rig.run(&["undo", text(&case, "id")]).await?;
    assert!(!rig.dumps(SMALL_ORDER.trigger).await?);
    assert_eq!(rig.organizer.requests().await?.len(), 2);
    Ok(())
}

#[tokio::test]
async fn a_changed_or_released_request_makes_the_case_stale() -> Result<()> {
    let rig = lab_with(&["--transportable"]).await?;
    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    let original = rig.colleague.active(&pricing()).await?;
    // The text ends as it was, but now the colleague's request holds the class.
    comment(&rig, &pricing()).await?;
    rig.colleague.edit(&pricing(), Include::Main, |_| main_of(&original).into()).await?;
    let is_stale = |case: Value, request| case["state"] == "stale" && text(&case, "message").contains(request);
    assert!(is_stale(decide(&rig, "approve", &case).await?, REQUEST_OF_WATCHER));

    rig.dumps(SMALL_ORDER.trigger).await?;
    let case = in_state(&rig, "awaiting_approval").await?;
    assert_eq!(case["transport"], REQUEST_OF_COLLEAGUE);
    rig.organizer.release(REQUEST_OF_COLLEAGUE).await?;
    assert!(is_stale(decide(&rig, "approve", &case).await?, REQUEST_OF_COLLEAGUE));

    rig.organizer.release(REQUEST_OF_WATCHER).await?;
    let case = rig.json(&["analyze", "latest"]).await?;
    assert!(text(&case, "message").contains("needs a transport request"), "{case}");
    assert!(writes_outside_trial(&rig)?.is_empty() && rig.organizer.requests().await?.len() == 2);
    Ok(())
}

#[tokio::test]
async fn release_750_gets_a_diagnosis_from_the_summary_and_the_reason() -> Result<()> {
    // Without variables, only a method that takes no arguments can have its call repeated.
    let pricing = lab::files(None)?.into_iter().find(|(name, _)| name == "zcl_dl_pricing.clas.abap").unwrap().1;
    let pricing = pricing.replacen("IMPORTING iv_quantity       TYPE i", "", 1).replace("<= iv_quantity", "<= 5");
    let src = tempfile::tempdir()?;
    std::fs::write(
        src.path().join("zcl_dl_pricing.clas.abap"),
        pricing.replace("percent( iv_quantity )", "percent( )"),
    )?;
    let run = classrun(SMALL_ORDER.trigger, "out->write( NEW zcl_dl_pricing( )->discount_percent( ) ).");
    std::fs::write(src.path().join("zcl_dl_run_small_order.clas.abap"), run)?;
    let rig = lab_with(&["--release", "750", "--src", src.path().to_str().unwrap()]).await?;

    let (_service, case) = case_of(&rig, SMALL_ORDER).await?;
    assert_eq!([text(&case, "state"), text(&case, "runtime_error")], ["diagnosed", "GETWA_NOT_ASSIGNED"], "{case}");
    assert!(text(&case, "place").contains("DISCOUNT_PERCENT") && text(&case, "message").contains("7.51"), "{case}");
    assert!(rig.json(&["show", text(&case, "id")]).await?.to_string().contains("only its summary"), "{case}");
    assert!(rig.run(&["dump", "latest"]).await?.stderr.contains("summary") && writes_outside_trial(&rig)?.is_empty());
    Ok(())
}

#[tokio::test]
async fn a_namespaced_class_is_repaired_through_ssh() -> Result<()> {
    let in_namespace = |text: &str, slash| text.replace("zcl_dl_", &format!("{slash}lab{slash}cl_"));
    let files = lab::files(None)?.into_iter().filter(|(name, _)| name.contains("pricing"));
    let mut files = Vec::from_iter(files.map(|(name, text)| (in_namespace(&name, '#'), in_namespace(&text, '/'))));
    let run = classrun("/lab/cl_run", "out->write( NEW /lab/cl_pricing( )->discount_percent( 5 ) ).");
    files.push(("#lab#cl_run.clas.abap".into(), run));
    let rig = lab_of(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str())))).await?;
    let Sshd { port, user, key_file, known_hosts, .. } = &Sshd::start();
    let ssh = format!(
        r#"{{ host = "127.0.0.1", port = {port}, user = {user:?}, key_file = {key_file:?}, known_hosts = {known_hosts:?} }}"#
    );
    rig.edit_configuration(|text| {
        text.replace("[[system.traces]]", &format!("tunnel = {ssh}\n[[system.traces]]\nssh = {ssh}"))
    })?;

    let _service = rig.service(&[]).await?;
    assert!(rig.dumps("/LAB/CL_RUN").await?);
    let case = rig.settled(0).await?;
    assert_eq!([text(&case, "target"), text(&case, "evidence")], ["/LAB/CL_PRICING", "proven"]);
    assert_eq!(decide(&rig, "approve", &case).await?["state"], "fixed");
    assert_eq!(main_of(&rig.colleague.active(&class("/LAB/CL_PRICING")?).await?), text(&case, "fixed_source"));

    // The lab's port is open to the watcher too, so only a broken tunnel shows that it is the way taken.
    std::fs::write(known_hosts, "")?;
    let refused = rig.run(&["dump", "latest"]).await?;
    assert!(refused.code == Some(1) && refused.stderr.contains("host key"), "{refused:?}");
    Ok(())
}

#[tokio::test]
async fn a_dump_is_named_by_any_spelling_of_its_id_or_comes_as_a_file_from_elsewhere() -> Result<()> {
    let rig = orders_lab().await?;
    rig.dumps(SMALL_ORDER.trigger).await?;
    let id = rig.colleague.0.dump_feed(&Default::default()).await?.entries.remove(0).id;
    let (encoded, latest) = (id.to_string(), rig.json(&["dump", "latest"]).await?);
    for spelling in [
        encoded.clone(),
        encoded.replace("%20", " ")[..61].to_owned(),
        encoded.replace("%20", " "),
        Vec::from_iter(encoded.split("%20").filter(|part| !part.is_empty())).join(" "),
        format!("/sap/bc/adt/vit/runtime/dumps/{encoded}"),
        format!("adt://LAB/sap/bc/adt/runtime/dump/{encoded}#source"),
        format!("{}/sap/bc/adt/runtime/dump/{encoded}/formatted?sap-client=001", rig.url),
    ] {
        assert_eq!(rig.json(&["dump", &spelling]).await?, latest, "{spelling}");
    }

    let elsewhere = rig.colleague.0.dump_text(&id).await?.replace("labhost", "prdhost").replace("DEMO", "KUNZ");
    std::fs::write(rig.folder().join("from-prd.txt"), elsewhere.replace('\n', "\r\n"))?;
    assert_eq!(rig.json(&["analyze", "from-prd.txt"]).await?["evidence"], "proven");
    let guarded = "IF <ls_tier> IS ASSIGNED.\n rv_percent = <ls_tier>-percent.\n ENDIF.";
    rig.colleague
        .edit(&pricing(), Include::Main, |text| text.replace("rv_percent = <ls_tier>-percent.", guarded))
        .await?;
    let case = rig.json(&["analyze", "from-prd.txt"]).await?;
    assert!(case["verdict"] == "already_changed" && case["diff"].is_null(), "{case}");
    Ok(())
}
