//! The npm client `abap-adt-api`, written against real systems, as a judge of the lab's protocol.

use lab::WATCHER;
use lab::app::SMALL_ORDER;
use serde_json::json;

use crate::client::{run_script, start_app};

#[tokio::test]
async fn abap_adt_api_lists_dumps_locks_writes_activates_and_runs_tests() {
    let (lab, _dir) = start_app().await;
    let seen =
        run_script("outside-client.js", &[&lab.url(), WATCHER.user, WATCHER.password, SMALL_ORDER.trigger]).await;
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
