//! The npm client `abap-adt-api`, written against real systems, as a judge of the lab's protocol.

use std::env;

use lab::WATCHER;
use lab::app::SMALL_ORDER;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::client::start_app;

#[tokio::test]
async fn abap_adt_api_lists_dumps_locks_writes_activates_and_runs_tests() {
    let (lab, _dir) = start_app().await;
    let output = Command::new("node")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/outside-client.js"))
        .args([&lab.url(), WATCHER.user, WATCHER.password, SMALL_ORDER.trigger])
        .env_clear()
        .env("PATH", env::var_os("PATH").unwrap())
        .output()
        .await
        .unwrap();
    assert!(output.status.success(), "Has tests/setup been run?\n{}", String::from_utf8_lossy(&output.stderr));
    let seen: Value = serde_json::from_slice(&output.stdout).unwrap();
    let expected = json!({
        "dumps": ["GETWA_NOT_ASSIGNED"],
        "found": ["ZCL_DL_PRICING"],
        "includes": 5,
        "users": ["ZCL_DL_ORDERS"],
        "transport": "LOCAL",
        "checked": ["E"],
        "brokenActivates": false,
        "inactive": ["ZCL_DL_PRICING"],
        "fixedActivates": true,
        "revisions": 2,
        "tests": { "DISCOUNT_LOWERS_THE_AMOUNT": 0, "FIRST_TIER_STARTS_AT_TEN": 0, "HIGHEST_TIER_WINS": 0 },
        "output": "Order 1002 comes to 42.50 EUR.\n",
        "created": "ZCL_CREATED",
    });
    assert_eq!(seen, expected);
}
