//! ATC runs: only one that has checked the object to its end gives findings.

use adt::Error;

use crate::sap::*;

const FAILURE: &str = "<infos><info><type>TOOL_FAILURE</type><description>Not set up</description></info></infos>";

#[tokio::test]
async fn the_worklist_is_read_when_the_run_has_ended() {
    for [first, second, last] in [["Not Yet Started", "Running", "Completed"], ["scheduled", "running", "finished"]] {
        let worklist = ok(r#"<worklist><finding priority="2" messageTitle="Unused"/></worklist>"#);
        let sap = Sap::answering_in_turn([text("W1"), started(), run(first), run(second), run(last), worklist]).await;
        assert_eq!(sap.client.atc(&class("ZCL_A")).await.unwrap().unwrap()[0].text, "Unused");
        assert_eq!(sap.calls()[2].path, "/sap/bc/adt/atc/runs/R1");
    }
}

#[tokio::test]
async fn a_run_that_checked_nothing_is_not_clean() {
    for (answers, reason) in [
        (vec![ok(&format!("<worklistRun>{FAILURE}</worklistRun>"))], "Not set up"),
        (vec![started(), run("finished"), ok(&format!("<worklist><objects/>{FAILURE}</worklist>"))], "Not set up"),
        (vec![started(), run("Aborted")], "aborted"),
    ] {
        let sap = Sap::answering_in_turn([vec![text("W1")], answers].concat()).await;
        let error = sap.client.atc(&class("ZCL_A")).await.unwrap_err();
        assert!(matches!(&error, Error::Refused { message, .. } if message.contains(reason)), "{error:?}");
    }
}

fn started() -> Answer {
    answer(201, "").with("location", "/sap/bc/adt/atc/runs/R1")
}

fn run(status: &str) -> Answer {
    ok(&format!(r#"<run status="{status}"/>"#))
}
