//! Transport requests: finding the right one, and never letting SAP make one.

use abap::{Include, Source};
use adt::{Error, Transport, TransportCheck};

use crate::sap::*;
use crate::sessions::granted;

#[tokio::test]
async fn a_check_lists_the_requests_that_could_take_the_object_and_not_their_tasks() {
    let candidate = |number| {
        format!(
            "<CTS_REQUEST><TASK_HEADERS><CTS_TASK_HEADER><TRKORR>DEVK900099</TRKORR></CTS_TASK_HEADER></TASK_HEADERS>\
             <REQ_HEADER><TRKORR>{number}</TRKORR><TRSTATUS>D</TRSTATUS><AS4USER>WATCHER</AS4USER>\
             <AS4TEXT>Q&amp;A</AS4TEXT></REQ_HEADER></CTS_REQUEST>"
        )
    };
    let numbers = ["DEVK900001", "DEVK900003"];
    let fields = format!("<RECORDING>X</RECORDING><REQUESTS>{}</REQUESTS>", numbers.map(candidate).concat());
    let sap = Sap::answering(verdict(&(fields + &message("W")))).await;
    let candidates = numbers.map(|number| request(number, true)).into();
    assert_eq!(
        sap.client.transport_check(&class("/NS/CL_A"), "z<sales").await,
        Ok(TransportCheck { needs_request: true, locked_in: None, candidates })
    );

    let asked = &sap.calls()[0];
    assert_eq!(asked.path, "/sap/bc/adt/cts/transportchecks");
    assert!([asked.header("accept"), asked.header("content-type")].iter().all(|kind| kind.ends_with(".checkData")));
    let body = roxmltree::Document::parse(&asked.body).unwrap();
    let field = |name| body.descendants().find(|node| node.has_tag_name(name)).unwrap().text();
    assert_eq!(
        ["DEVCLASS", "OPERATION", "URI"].map(field),
        [Some("Z<SALES"), None, Some("/sap/bc/adt/oo/classes/%2fns%2fcl_a/source/main")]
    );
}

#[tokio::test]
async fn the_request_that_holds_only_the_tests_counts_too() {
    let held = |number| {
        verdict(&format!("<KORRFLAG>X</KORRFLAG><LOCKS><REQ_HEADER><TRKORR>{number}</TRKORR></REQ_HEADER></LOCKS>"))
    };
    let check = async |answers: [Answer; 2]| {
        let check = Sap::answering_in_turn(answers).await.client.transport_check(&class("ZCL_A"), "ZSALES").await;
        check.map(|check| check.locked_in.unwrap().number).map_err(|error| error.to_string())
    };
    assert_eq!(check([verdict("<KORRFLAG>X</KORRFLAG>"), held("DEVK2")]).await.unwrap(), "DEVK2");
    assert_eq!(check([held("DEVK1"), not_found()]).await.unwrap(), "DEVK1");
    assert!(check([held("DEVK1"), held("DEVK2")]).await.unwrap_err().contains("DEVK2 its tests"));
}

#[tokio::test]
async fn a_check_that_failed_or_says_nothing_never_reads_as_local() {
    for (reply, expected) in [
        (verdict(&format!("<KORRFLAG/><RESULT>S</RESULT>{}", message("E"))), "Not modifiable"),
        (verdict("<KORRFLAG/><RESULT>E</RESULT>"), "does not allow a change to ZCL_A"),
        (verdict(""), "gave no verdict"),
        (ok(""), "not XML"),
    ] {
        let error = Sap::answering(reply).await.client.transport_check(&class("ZCL_A"), "ZSALES").await.unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[tokio::test]
async fn a_request_is_found_by_its_own_number_or_a_tasks() {
    let header =
        |number, status| format!(r#"t:number="{number}" t:owner="WATCHER" t:desc="Q&amp;A" t:status="{status}""#);
    let task = r#"<t:task t:number="DEVK900002" t:owner="OTHER" t:status="R"/>"#;
    let (own, other) = (header("DEVK900001", "D"), header("DEVK900007", "D"));
    let modifiable = Some(request("DEVK900001", true));
    for (number, content, expected) in [
        (" devk900001", format!("<t:request {own}>{task}</t:request>"), modifiable.clone()),
        ("DEVK900002", format!("<t:request {own}/>{task}"), modifiable.clone()),
        ("DEVK900002", format!("<t:list><t:request {other}/><t:request {own}>{task}</t:request></t:list>"), modifiable),
        ("DEVK900001", format!("<t:list><t:request {other}/></t:list>"), None),
        ("DEVK900001", format!("<t:request {}/>", header("DEVK900001", "R")), Some(request("DEVK900001", false))),
        ("DEVK900001", format!("<t:request {}/>", header("DEVK900001", "N")), Some(request("DEVK900001", false))),
    ] {
        let sap = Sap::answering(ok(&format!(r#"<t:root xmlns:t="t">{content}</t:root>"#))).await;
        assert_eq!(sap.client.transport(number).await, Ok(expected), "{content}");
        assert_eq!(sap.calls()[0].path, format!("/sap/bc/adt/cts/transportrequests/{}", number.trim().to_uppercase()));
    }
}

#[tokio::test]
async fn an_unknown_request_is_none_and_what_is_no_number_is_not_asked_for() {
    let sap = Sap::answering(not_found()).await;
    for number in ["DEVK999999", "", "..", "DEVK900001/newreleasejobs"] {
        assert_eq!(sap.client.transport(number).await, Ok(None));
    }
    assert_eq!(sap.calls().len(), 1);
}

#[tokio::test]
async fn a_transported_object_is_written_only_once_a_request_is_named() {
    let sap = Sap::answering_in_turn([granted("<IS_LOCAL/><CORRNR/>"), not_found(), answer(201, ""), ok("")]).await;
    let mut session = sap.client.open_session().await.unwrap();
    let (mut lock, source) = (session.lock(&class("ZCL_A")).await.unwrap(), Source::new("a."));
    let refusal = Err(Error::NoTransport("ZCL_A".into()));
    assert_eq!(session.write(&lock, Include::Main, &source).await, refusal);
    lock.record_in(" ");
    assert_eq!(session.write(&lock, Include::TestClasses, &source).await, refusal);
    assert_eq!(sap.calls().len(), 1);

    lock.record_in("devk900001");
    session.write(&lock, Include::TestClasses, &source).await.unwrap();
    let [_, _, create, put] = &sap.calls()[..] else { panic!("{:?}", sap.calls()) };
    assert_eq!([create, put].map(|asked| asked.parameter("corrNr").unwrap()), ["DEVK900001"; 2]);
}

#[tokio::test]
async fn no_class_is_created_in_a_transported_package() {
    let sap = Sap::answering(ok(r#"<package><softwareComponent name="HOME"/></package>"#)).await;
    let created = sap.client.create_class(&class("ZCL_A").name, "ZSALES", "A").await;
    assert_eq!(created, Err(Error::NoTransport("package ZSALES".into())));
    assert!(sap.requests().iter().all(|asked| asked.method == "GET"));
}

fn verdict(fields: &str) -> Answer {
    ok(&format!("<abap><values><DATA>{fields}</DATA></values></abap>"))
}

fn message(severity: &str) -> String {
    format!(
        "<MESSAGES><CTS_MESSAGE><SEVERITY>{severity}</SEVERITY><TEXT>Not modifiable</TEXT></CTS_MESSAGE></MESSAGES>"
    )
}

fn request(number: &str, is_modifiable: bool) -> Transport {
    Transport { number: number.into(), owner: "WATCHER".into(), description: "Q&A".into(), is_modifiable }
}
