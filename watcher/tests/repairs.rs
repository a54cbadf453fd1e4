//! A few cases of the repair benchmark, and the proof that its oracle can fail a fix.

use std::fs;
use std::path::Path;

use anyhow::Result;
use rehearsals::rig::{cleared, lab_environment};
use serde_json::Value;

async fn rehearse(arguments: &[&str]) -> Result<Value> {
    let mut command = cleared(Path::new(env!("CARGO_BIN_EXE_watcher")));
    command.envs(lab_environment());
    let folder = tempfile::tempdir()?;
    let output =
        command.current_dir(folder.path()).args(["rehearse", "repairs", "--json"]).args(arguments).output().await?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn outcomes(report: &Value) -> Vec<&str> {
    report["runs"].as_array().into_iter().flatten().filter_map(|run| run["outcome"].as_str()).collect()
}

#[tokio::test]
async fn the_rules_repair_code_and_leave_data_alone() -> Result<()> {
    let cases = ["freight-refactoring", "meter-average", "tax-code-missing"];
    let report = rehearse(&cases.map(|name| ["--only", name]).concat()).await?;
    assert_eq!(outcomes(&report), ["correct", "correct", "abstained"], "{report:#}");
    assert_eq!(report["runs"][2]["verdict"], "data_fix");
    let first = &report["runs"][0];
    assert!(first["right_origin"] == true && first["bytes_sent"] == 0, "{first}");
    assert!(first["first_request_bytes"].as_u64() > Some(1000), "{first}");
    Ok(())
}

#[tokio::test]
async fn the_include_of_a_customer_exit_is_proven_below_saps_own_frames() -> Result<()> {
    let report = rehearse(&["--only", "exit-short-reference"]).await?;
    assert!(outcomes(&report) == ["correct"] && report["runs"][0]["evidence"] == "proven", "{report:#}");
    Ok(())
}

#[tokio::test]
async fn a_fix_that_passes_its_own_test_and_fails_the_oracle_is_wrong() -> Result<()> {
    let (original, copy) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../rehearsals/cases/tuning/meter-average"), tempfile::tempdir()?);
    std::os::unix::fs::symlink(original.join("src"), copy.path().join("src"))?;
    for name in ["case.toml", "reference.abap"] {
        fs::copy(original.join(name), copy.path().join(name))?;
    }
    let oracle = fs::read_to_string(original.join("oracle.abap"))?;
    fs::write(
        copy.path().join("oracle.abap"),
        oracle.replacen("ENDMETHOD.", "cl_abap_unit_assert=>fail( ).\nENDMETHOD.", 1),
    )?;
    let report = rehearse(&[&copy.path().to_string_lossy()]).await?;
    assert_eq!(outcomes(&report), ["wrong"], "{report:#}");
    Ok(())
}
