//! What a further dump in the same code reads from SAP.

use std::time::Duration;

use abap::Include;
use anyhow::Result;
use rehearsals::rig::{Rig, class};
use serde_json::Value;

use crate::scene::*;

const METHODS: [&str; 3] = ["first", "second", "third"];
const FEES: &str = "CLASS zcl_fees DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS fee RETURNING VALUE(result) TYPE i.
ENDCLASS.
CLASS zcl_fees IMPLEMENTATION.
  METHOD fee.
    result = 3.
  ENDMETHOD.
ENDCLASS.";

/// Each of its methods calls `zcl_fees`, and can divide by zero.
fn shares() -> String {
    let signature = "IMPORTING heads TYPE i RETURNING VALUE(result) TYPE i";
    let declared =
        METHODS.map(|name| format!("    \"! Returns 0 if there are no heads.\n    CLASS-METHODS {name} {signature}."));
    let body = "    DATA(sum) = 9 + zcl_fees=>fee( ).\n    result = sum / heads.";
    let implemented = METHODS.map(|name| format!("  METHOD {name}.\n{body}\n  ENDMETHOD."));
    format!(
        "CLASS zcl_shares DEFINITION PUBLIC FINAL CREATE PUBLIC.\n  PUBLIC SECTION.\n{}\nENDCLASS.\n\
         CLASS zcl_shares IMPLEMENTATION.\n{}\nENDCLASS.",
        declared.join("\n"),
        implemented.join("\n")
    )
}

/// The case of a dump in the method at this place, and the texts that the watcher got, but the trial class's.
async fn dump_in(rig: &Rig, place: usize) -> Result<(Value, Vec<String>)> {
    let before = rig.requests()?.len();
    assert!(rig.dumps(&format!("zcl_run_{}", METHODS[place])).await?);
    let case = rig.settled(place).await?;
    let own = rig
        .requests()?
        .into_iter()
        .skip(before)
        .filter(|it| it.user.as_deref() == Some(lab::WATCHER.user) && it.status == 200);
    let paths = own.filter_map(|it| Some(it.path.to_lowercase().split_once("/oo/classes/")?.1.to_owned()));
    let is_text = |path: &String| path.contains('/') && !path.ends_with("/versions") && !path.contains("_trial/");
    Ok((case, paths.filter(is_text).collect()))
}

#[tokio::test]
async fn a_further_dump_reads_only_the_texts_that_have_changed_and_goes_by_those() -> Result<()> {
    let run = |name| classrun(&format!("zcl_run_{name}"), &format!("out->write( zcl_shares=>{name}( 0 ) )."));
    let mut files = Vec::from(METHODS.map(|name| (format!("zcl_run_{name}.clas.abap"), run(name))));
    files.extend([("zcl_fees.clas.abap".into(), FEES.into()), ("zcl_shares.clas.abap".into(), shares())]);
    let rig = Rig::with_sources(PROGRAM.as_ref(), &files, &[]).await?;
    // What was changed a moment ago is never taken as known.
    tokio::time::sleep(Duration::from_secs(3)).await;

    let mut service = rig.service(&[]).await?;
    let (case, mut read) = dump_in(&rig, 0).await?;
    assert_eq!(case["evidence"], "proven", "{case:#}");
    read.sort();
    assert!(read.contains(&"zcl_fees/source/main".into()) && read.windows(2).all(|two| two[0] != two[1]), "{read:?}");
    decide(&rig, "reject", &case).await?;
    service.stop().await?;

    let _service = rig.service(&[]).await?;
    let (case, read) = dump_in(&rig, 1).await?;
    assert_eq!((text(&case, "evidence"), read), ("proven", Vec::new()));
    decide(&rig, "reject", &case).await?;

    // A trial that went by the known text would run this statement.
    let commits = |text: &str| text.replace("result = 3.", "COMMIT WORK.\n    result = 3.");
    rig.colleague.edit(&class("zcl_fees")?, Include::Main, commits).await?;
    let (case, read) = dump_in(&rig, 2).await?;
    assert!(case.to_string().contains("COMMIT WORK") && case["evidence"] != "proven", "{case:#}");
    assert_eq!(read, ["zcl_fees/source/main"]);
    Ok(())
}
