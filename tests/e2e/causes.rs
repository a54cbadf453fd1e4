//! A case names where the bad value came from, with a system and without one.

use std::path::Path;
use std::process::Output;

use abap::{Include, Object, ObjectName};
use anyhow::Result;
use serde_json::{Value, json};

use crate::scene::*;
use crate::support::process;

fn class(name: &str, comment: &str, declaration: &str, method: &str, body: &str) -> String {
    format!(
        "CLASS {name} DEFINITION PUBLIC FINAL CREATE PUBLIC.\n  PUBLIC SECTION.\n{comment}\
         \x20   CLASS-METHODS {method} {declaration} RETURNING VALUE(result) TYPE i.\nENDCLASS.\n\
         CLASS {name} IMPLEMENTATION.\n  METHOD {method}.\n    {body}\n  ENDMETHOD.\nENDCLASS.\n"
    )
}

fn calendar(body: &str) -> String {
    class("zcl_calendar", "", "IMPORTING days TYPE i", "weeks", body)
}

fn user_of_calendar(name: &str) -> String {
    let body = "DATA(weeks) = zcl_calendar=>weeks( days ).\n    result = 600 / weeks.";
    class(name, "", "IMPORTING days TYPE i", "per_week", body)
}

#[tokio::test]
async fn a_case_names_the_origin_its_last_change_and_the_same_fault_elsewhere() -> Result<()> {
    let rig = lab_of(&[
        ("zcl_calendar.clas.abap", &calendar("result = ( days + 6 ) DIV 7.")),
        ("zcl_rent.clas.abap", &user_of_calendar("zcl_rent")),
        ("zcl_lease.clas.abap", &user_of_calendar("zcl_lease")),
        ("zcl_run.clas.abap", &classrun("zcl_run", "out->write( zcl_rent=>per_week( 3 ) ).")),
        ("zcl_deep.clas.abap", &class("zcl_deep", "", "", "down", "result = down( ) + 1.")),
        ("zcl_dive.clas.abap", &classrun("zcl_dive", "out->write( zcl_deep=>down( ) ).")),
    ])
    .await?;
    let changed = Object::class(ObjectName::new("zcl_calendar")?);
    rig.colleague.edit(&changed, Include::Main, |_| calendar("result = days DIV 7.")).await?;

    assert!(rig.dumps("ZCL_RUN").await?);
    let case = rig.json(&["analyze", "latest"]).await?;
    let (origin, statement) = (&case["origin"], "result = 600 / weeks");
    let named = ["object", "procedure", "line", "statement"].map(|field| origin[field].clone());
    assert_eq!(json!(named), json!(["ZCL_CALENDAR", "WEEKS", 7, "result = days DIV 7"]), "{case}");
    assert!(text(origin, "last_change").contains("last changed by COLLEAGUE on 2"), "{origin}");
    assert!(text(&case, "cause").contains("gets weeks from ZCL_CALENDAR=>WEEKS"), "{case}");
    assert_eq!(
        case["similar"],
        json!([{ "object": "ZCL_LEASE", "procedure": "PER_WEEK", "line": 8, "statement": statement }])
    );

    assert!(rig.dumps("ZCL_DIVE").await?);
    let case = rig.json(&["analyze", "latest"]).await?;
    assert_eq!((text(&case, "verdict"), text(&case["origin"], "procedure")), ("unsure", "DOWN"), "{case}");
    assert!(text(&case, "cause").contains("recursion"), "{case}");
    Ok(())
}

const PASTED: &str = r#"Runtime Errors         COMPUTE_INT_ZERODIVIDE
Information on where terminated
    The termination occurred in ABAP program "ZCL_SHARE=====================CP", in "PER_HEAD".
    In the source code, the termination point is in line 2 of (Include)
    program "ZCL_SHARE=====================CM001".
"#;

fn analyze_in(folder: &Path, source: &str) -> Result<Output> {
    std::fs::write(folder.join("dump.txt"), PASTED)?;
    let mut command = std::process::Command::new(PROGRAM);
    Ok(command.env_clear().current_dir(folder).args(["analyze", "dump.txt", "--src", source, "--json"]).output()?)
}

#[test]
fn a_dump_file_and_a_checkout_give_a_diagnosis_and_a_patch_that_says_it_has_not_run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (checkout, comment) = (folder.path().join("checkout"), "    \"! Returns 0 if there are no heads.\n");
    let file = checkout.join("src/core/zcl_share.clas.abap");
    std::fs::create_dir_all(checkout.join("src/core"))?;
    let source = class("zcl_share", comment, "IMPORTING heads TYPE i", "per_head", "result = 600 / heads.");
    std::fs::write(&file, source.replace('\n', "\r\n"))?;

    let output = analyze_in(folder.path(), "checkout")?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let case: Value = serde_json::from_slice(&output.stdout)?;
    assert_eq!((text(&case["origin"], "procedure"), &case["origin"]["line"]), ("PER_HEAD", &json!(8)), "{case}");
    assert!(text(&case, "message").contains("has not run") && case.get("evidence").is_none(), "{case}");
    assert_eq!(folder.path().read_dir()?.count(), 2, "nothing is stored");

    std::fs::write(folder.path().join("fix.patch"), text(&case, "patch"))?;
    process::output(process::command("git").current_dir(&checkout).args([
        "apply",
        "--ignore-whitespace",
        "../fix.patch",
    ]));
    let patched = abap::Source::new(&std::fs::read_to_string(&file)?);
    assert_eq!(patched.as_str(), text(&case["changes"][0], "source"));
    assert_ne!(patched, abap::Source::new(&source));

    std::fs::create_dir(folder.path().join("empty"))?;
    let refused = analyze_in(folder.path(), "empty")?;
    assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("holds no abapGit file"));
    Ok(())
}
