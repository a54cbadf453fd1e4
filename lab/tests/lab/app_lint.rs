//! abaplint as a judge of the practice app, the RAP service included, which the lab itself does not run.

use std::env;

use serde_json::{Value, json};
use tokio::process::Command;

#[tokio::test]
async fn abaplint_finds_no_fault_in_the_apps_abapgit_folder() {
    let output = Command::new("node")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/app-lint.js"))
        .env_clear()
        .env("PATH", env::var_os("PATH").unwrap())
        .output()
        .await
        .unwrap();
    assert!(output.status.success(), "Has tests/setup been run?\n{}", String::from_utf8_lossy(&output.stderr));
    let seen: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        seen,
        json!({ "types": ["BDEF", "CLAS", "DDLS", "DEVC", "INTF", "SRVB", "SRVD", "TABL"], "findings": [] })
    );
}
