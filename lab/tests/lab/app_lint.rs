//! abaplint as a judge of the practice app, the RAP service included, which the lab itself does not run.

use serde_json::json;

use crate::client::run_script;

#[tokio::test]
async fn abaplint_finds_no_fault_in_the_apps_abapgit_folder() {
    let seen = run_script("app-lint.js", &[]).await;
    assert_eq!(
        seen,
        json!({ "types": ["BDEF", "CLAS", "DDLS", "DEVC", "INTF", "PROG", "SRVB", "SRVD", "TABL"], "findings": [] })
    );
}
