//! ABAP Unit runs.

use abap::Include;
use adt::{Alert, Position, StackEntry, TestRun};

use crate::sap::*;

const DUMP: &str = r#"<alerts><alert kind="runtimeAbortion" severity="fatal"><title>Failed</title>
  <details><detail text="outer"><details><detail text="Runtime Error: GETWA_NOT_ASSIGNED"/></details></detail></details>
  <stack><stackEntry uri="/sap/bc/adt/oo/classes/zcl_a/source/main#start=34,0;end=34,0"
    description="Include: &lt;ZCL_A=========================CM001&gt; Line: &lt;15&gt; (ZIF_A~RUN)"/></stack>
</alert></alerts>"#;

#[tokio::test]
async fn only_harmless_tests_run_in_a_session_of_their_own() {
    let sap = Sap::answering(ok("<runResult/>")).await;
    let run = sap.client.run_tests(&class("ZCL_A")).await.unwrap();
    assert!(!run.passed());
    let [_, call, logoff] = &sap.requests()[..] else { panic!("{:?}", sap.requests()) };
    assert_eq!(
        ["harmless", "dangerous", "critical"].map(|level| call.attributes(level).concat()),
        ["true", "false", "false"]
    );
    assert_eq!((logoff.path.as_str(), logoff.header("cookie")), (LOGOFF_PATH, call.header("cookie")));
}

#[tokio::test]
async fn an_alert_on_any_level_is_no_pass() {
    assert!(run_with(["", "", "", ""]).await.passed());
    for (level, expected) in [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]].into_iter().enumerate() {
        let run = run_with(std::array::from_fn(|index| if index == level { DUMP } else { "" })).await;
        assert_eq!([&run.alerts, &run.classes[0].alerts, &run.classes[0].methods[0].alerts].map(Vec::len), expected);
        assert!(!run.passed());
    }
}

#[tokio::test]
async fn an_alert_gives_both_ways_of_counting_lines() {
    let alert = run_with(["", "", DUMP, ""]).await.classes.remove(0).alerts.remove(0);
    assert_eq!(alert.details, ["outer", "Runtime Error: GETWA_NOT_ASSIGNED"]);
    let expected = StackEntry {
        position: Some(Position { object: class("ZCL_A"), include: Include::Main, line: 34 }),
        include_name: Some("ZCL_A=========================CM001".into()),
        include_line: Some(15),
        procedure: Some("ZIF_A~RUN".into()),
    };
    assert_eq!(alert.stack, [expected]);
}

#[test]
fn an_alert_names_whole_words_only() {
    let alert = Alert {
        title: "Exception Error <COMPUTE_INT_ZERODIVIDE>".into(),
        details: vec!["Class '/NS/CX_FAILED'.".into()],
        ..Alert::default()
    };
    assert!(alert.names("COMPUTE_INT_ZERODIVIDE") && alert.names("/ns/cx_failed"));
    assert!(!["ZERODIVIDE", "COMPUTE_INT", "CX_FAILED", ""].iter().any(|part| alert.names(part)));
}

/// A run of one test, with these alerts on the run, the program, the class and the method.
async fn run_with([run, program, test_class, method]: [&str; 4]) -> TestRun {
    let result = format!(
        r#"<runResult>{run}<program>{program}<testClasses><testClass name="LTC">{test_class}
        <testMethods><testMethod name="WORKS">{method}</testMethod></testMethods></testClass></testClasses></program></runResult>"#
    );
    Sap::answering(ok(&result)).await.client.run_tests(&class("ZCL_A")).await.unwrap()
}

#[tokio::test]
async fn the_two_texts_of_a_long_comparison_are_one_detail() {
    let details = r#"<detail text="Different"><detail text="Expected [ab]"/><detail text="Actual [ac]"/></detail>"#;
    let sap = Sap::answering(ok(&format!("<runResult><alerts><alert>{details}</alert></alerts></runResult>"))).await;
    let run = sap.client.run_tests(&class("ZCL_A")).await.unwrap();
    assert_eq!(run.alerts[0].details, ["Different", "Expected [ab] Actual [ac]"]);
}
