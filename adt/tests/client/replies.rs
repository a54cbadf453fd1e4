//! Replies captured from real systems. They live outside the repository, in `../shared`.

use std::path::PathBuf;

use abap::dump::Dump;
use abap::{Include, Source};
use adt::{ClassRun, Error, Feed, FeedQuery, TestRun, Transport, TransportCheck};
use serde_json::Value as Json;

use crate::objects::view;
use crate::sap::*;
use crate::shared::shared;

struct Replies(PathBuf);

#[tokio::test]
async fn dump_feeds() {
    let Some(replies) = Replies::find() else { return };
    let whole = replies.serving(200, "dump-feed-36-entries.xml").await;
    let all = whole.client.dump_feed(&FeedQuery::default()).await.unwrap().entries;
    assert_eq!((all.len(), whole.calls().len()), (36, 1));
    assert_eq!(all.iter().filter(|entry| entry.user == "DEVELOPER").count(), 8);
    assert_eq!(all.iter().filter(|entry| entry.program.starts_with("????")).count(), 8);
    assert_eq!([&all[0].runtime_error, &all[0].program], ["OBJECTS_OBJREF_NOT_ASSIGNED", "ZABAPGIT"]);
    assert_eq!((all[0].published.to_string().as_str(), all[6].user.as_str()), ("2025-06-03T23:21:06Z", ""));
    let second = Dump::read(&all[1].summary).unwrap();
    assert_eq!((second.include.unwrap().ends_with("CM002"), second.line), (true, Some(24)));
    for entry in &all {
        let dump = Dump::read(&entry.summary).unwrap();
        assert_eq!(
            (dump.runtime_error, dump.user.unwrap_or_default()),
            (Some(entry.runtime_error.clone()), entry.user.clone())
        );
    }

    assert_eq!(replies.feed("dump-feed-empty.xml").await.entries, []);
    let german = &replies.feed("dump-feed-german-labels.xml").await.entries[0];
    assert_eq!(
        [&german.runtime_error, &german.program, &german.title],
        ["STRING_OFFSET_TOO_LARGE", "SAPLSUSR_CERTRULE", ""]
    );
    let paged = replies.serving(200, "dump-feed-paged.xml").await;
    assert_eq!(paged.client.dump_feed(&FeedQuery::default()).await.unwrap().entries.len(), 2);
    assert_eq!(paged.calls()[1].parameter("to").unwrap(), "20260924180817");
}

#[tokio::test]
async fn dump_details_read_as_dumps() {
    let Some(replies) = Replies::find() else { return };
    for (name, error) in [
        ("dump-detail-class-no-termination.xml", "COMPUTE_INT_ZERODIVIDE"),
        ("dump-detail-program-include.xml", "OBJECTS_OBJREF_NOT_ASSIGNED"),
        ("dump-detail-function-group.xml", "STRING_OFFSET_TOO_LARGE"),
    ] {
        assert_eq!(Dump::read(&replies.text(name)).unwrap().runtime_error.unwrap(), error);
    }
}

#[tokio::test]
async fn a_dump_detail_names_its_exception() {
    let Some(replies) = Replies::find() else { return };
    let dump = Dump::read(&replies.text("dump-detail-class-no-termination.xml")).unwrap();
    assert_eq!(dump.exception.unwrap(), "CX_SY_ZERODIVIDE");
}

#[tokio::test]
async fn transport_checks() {
    let Some(replies) = Replies::find() else { return };
    let check = async |name| replies.serving(200, name).await.client.transport_check(&class("ZCL_A"), "ANY").await;
    assert_eq!(
        check("transport-check-local.xml").await,
        Ok(TransportCheck { needs_request: false, locked_in: None, candidates: vec![] })
    );
    let request = Transport {
        number: "A4HK900160".into(),
        owner: "DEVELOPER".into(),
        description: "adt-py fixture capture".into(),
        is_modifiable: true,
    };
    assert_eq!(
        check("transport-check-in-request.xml").await,
        Ok(TransportCheck { needs_request: true, locked_in: Some(request), candidates: vec![] })
    );
}

#[tokio::test]
async fn repository() {
    let Some(replies) = Replies::find() else { return };
    let object = class("CL_ABAP_TYPEDESCR");
    for name in ["class-metadata-816.xml", "class-metadata-750.xml"] {
        let document = ok(&replies.text(name));
        let sap =
            Sap::answering_in_turn([document.clone(), document, ok(&replies.text("revisions-program.xml"))]).await;
        assert_eq!(sap.client.metadata(&object).await.unwrap().unwrap().package, "SABP_RTTI");
        let [newest, older] = &sap.client.revisions(&object).await.unwrap()[..] else { panic!("two revisions") };
        assert_eq!(sap.calls()[2].path, "/sap/bc/adt/oo/classes/cl_abap_typedescr/includes/main/versions");
        assert_eq!([&newest.id, &older.id], ["00000", "00001"]);
        assert_eq!((newest.author.as_deref(), newest.transport.as_deref()), (Some("DEVELOPER"), Some("A4HK900123")));
        assert_eq!(newest.updated.unwrap().to_string(), "2026-04-10T18:58:51Z");
    }

    let hits = replies.serving(200, "search-function-module.xml").await.client.search("Z*", 9).await.unwrap();
    assert_eq!((hits.len(), hits[0].adt_type.as_str(), hits[0].package.as_deref()), (2, "FUGR/FF", Some("$TEST")));
    let users = replies.serving(200, "where-used.xml").await.client.where_used(&object).await.unwrap();
    let [user] = &users[..] else { panic!("a class and its test include are one object: {users:?}") };
    assert_eq!(
        (&user.object, user.package.as_deref()),
        (&Some(class("ZCL_ABAPGIT_ABAP_LANGUAGE_VERS")), Some("$ABAPGIT_ENV"))
    );
    assert_eq!(replies.serving(200, "package-tmp.xml").await.client.package_is_local("ANY").await, Ok(true));
}

#[tokio::test]
async fn checks_and_activations() {
    let Some(replies) = Replies::find() else { return };
    let object = class("ZCL_ADTPY_FIXTURE");
    assert_eq!(replies.serving(200, "check-clean.xml").await.client.check_syntax(&object, &[]).await, Ok(vec![]));
    let findings = replies.serving(200, "check-error.xml").await.client.check_syntax(&object, &[]).await.unwrap();
    assert_eq!(findings.iter().map(|finding| (finding.is_error, finding.line)).collect::<Vec<_>>(), [(true, Some(9))]);

    let activate = async |name, object| replies.serving(200, name).await.client.activate(&object).await.unwrap();
    assert_eq!(activate("activation-ok.xml", object.clone()).await, []);
    assert_eq!(activate("activation-nothing-to-do.xml", object.clone()).await, []);
    let [error] = &activate("activation-syntax-error.xml", object.clone()).await[..] else { panic!("one error") };
    assert_eq!((error.text.as_str(), error.line), (r#"Field "UNDEFINED_VAR" is unknown."#, None));
    // The capture is of a program. Its line counts only once the link points into the activated object.
    let of_class = replies.text("activation-syntax-error.xml").replace("programs/programs/z_", "oo/classes/zcl_");
    assert_eq!(Sap::answering(ok(&of_class)).await.client.activate(&object).await.unwrap()[0].line, Some(2));
    let errors = activate("activation-cds-failed.xml", view("ZADTPY_ACT1_V")).await;
    assert_eq!(errors.iter().map(|error| error.line).collect::<Vec<_>>(), [None, None, None, Some(9)]);

    let list = ok(&replies.text("inactive-objects.xml"));
    let sap = Sap::answering_in_turn([list.clone(), ok(""), list.clone(), list]).await;
    assert_eq!(sap.client.activate(&class("CL_HELLO_WORLD")).await, Ok(vec![]));
    assert_eq!(sap.calls()[1].attributes("name"), ["CL_HELLO_WORLD"; 3]);
    assert_eq!(sap.client.is_inactive(&class("CL_HELLO_WORLD")).await, Ok(true));
    assert_eq!(sap.client.is_inactive(&class("CL_HELLO")).await, Ok(false));
}

#[tokio::test]
async fn test_runs() {
    let Some(replies) = Replies::find() else { return };
    let green = replies.test_run("unit-passed.xml").await;
    assert_eq!(
        (green.passed(), green.classes[0].name.as_str(), green.classes[0].methods.len()),
        (true, "LTCL_TEST", 4)
    );

    let red = replies.test_run("unit-failed-assertion.xml").await;
    let [fails, passes] = &red.classes[0].methods[..] else { panic!("two methods") };
    assert_eq!((fails.alerts[0].details[1].as_str(), passes.alerts.len()), ("Expected [5] Actual [3]", 0));

    let dumped = replies.test_run("unit-runtime-abortion-750.xml").await;
    assert!(dumped.classes[0].methods.is_empty() && dumped.classes[0].alerts[0].names("GETWA_NOT_ASSIGNED"));
    assert_eq!(dumped.classes[0].alerts[0].stack[0].include_line, Some(10));

    let empty = replies.test_run("unit-empty-816.xml").await;
    let no_tests = replies.test_run("unit-no-tests-alert.xml").await;
    let broken = replies.test_run("unit-syntax-error.xml").await;
    let skipped = replies.test_run("unit-skipped.xml").await;
    assert_eq!((&empty, no_tests.alerts[0].kind.as_str()), (&TestRun::default(), "noTestClasses"));
    assert_eq!([&broken.alerts[0].kind, &broken.alerts[0].severity], ["warning", "critical"]);
    assert_eq!(broken.alerts[0].stack[0].include_line, Some(428));
    assert_eq!(skipped.classes[0].methods[0].alerts[0].kind, "abortion");
    assert!(![red, dumped, empty, no_tests, broken, skipped].iter().any(TestRun::passed));
}

/// The capture is a rendering in JSON, so its texts are put back into the XML that SAP sends.
#[tokio::test]
async fn a_dumping_test_on_release_816() {
    let Some(replies) = Replies::find() else { return };
    let capture: Json = serde_json::from_str(&replies.text("unit-runtime-abortion-816.json")).unwrap();
    let each = |list: &Json, element: &dyn Fn(&Json) -> String| -> String {
        list.as_array().into_iter().flatten().map(element).collect()
    };
    // A JSON string prints with its quotes.
    let quoted = |text: &Json| html_escape::encode_text(&text.to_string()).into_owned();
    let alert = |alert: &Json| {
        let details = each(&alert["details"], &|text| format!("<detail text={}/>", quoted(text)));
        let stack = each(&alert["stack"], &|entry| {
            format!("<stackEntry uri={} description={}/>", entry["uri"], quoted(&entry["description"]))
        });
        format!("<alert kind={}><details>{details}</details><stack>{stack}</stack></alert>", alert["kind"])
    };
    let classes = each(&capture["classes"], &|class| {
        let (name, alerts) = (&class["name"], each(&class["alerts"], &alert));
        let methods = each(&class["testMethods"], &|method| format!("<testMethod name={}/>", method["name"]));
        format!("<testClass name={name}><alerts>{alerts}</alerts><testMethods>{methods}</testMethods></testClass>")
    });
    let sap = Sap::answering(ok(&format!("<runResult><program>{classes}</program></runResult>"))).await;

    let run = sap.client.run_tests(&class("ZCL_DL_PRICING")).await.unwrap();
    let [dumped, green] = &run.classes[..] else { panic!("two classes") };
    assert_eq!((dumped.name.as_str(), dumped.methods.len()), ("LTC_DUMP_REPRO", 0));
    assert!(dumped.alerts[0].names("GETWA_NOT_ASSIGNED") && !run.passed());
    let top = &dumped.alerts[0].stack[0];
    assert_eq!((top.include_line, top.position.as_ref().unwrap().line), (Some(15), 34));
    assert_eq!((green.name.as_str(), green.methods.len(), green.alerts.len()), ("LTC_PRICING", 1, 0));
}

#[tokio::test]
async fn locks_and_errors() {
    let Some(replies) = Replies::find() else { return };
    let reply = |status, name| answer(status, &replies.text(name));
    let sap = Sap::answering_in_turn([
        reply(403, "error-lock-held-403.xml"),
        reply(200, "lock-local.xml").with("set-cookie", "sap-contextid=7"),
        reply(423, "error-lock-handle-423.xml"),
        reply(500, "error-no-test-include-500.xml"),
        reply(404, "error-package-404.xml"),
        reply(400, "error-dump-query-400.xml"),
        reply(500, "error-classrun-dump-500.html"),
        reply(200, "error-logon-401.html"),
    ])
    .await;
    let kind = |error| if let Error::Refused { kind, .. } = error { kind } else { None };
    let (object, source, client) = (class("ZCL_A"), Source::new("a."), &sap.client);

    let mut session = client.open_session().await.unwrap();
    assert_eq!(session.lock(&object).await.unwrap_err(), Error::Locked { holder: Some("MARIAN".into()) });
    let lock = session.lock(&object).await.unwrap();
    assert!(lock.is_local);
    assert_eq!(session.write(&lock, Include::Main, &source).await, Err(Error::LockLost));
    assert_eq!(sap.calls()[2].parameter("lockHandle").unwrap(), "AD111DBD5E2316FBF7AA949C8B2AEC2B5C27CD4E");
    assert_eq!(
        kind(session.write(&lock, Include::Main, &source).await.unwrap_err()).unwrap(),
        "ExceptionResourceSaveFailure"
    );
    assert!(matches!(client.package_is_local("ZNONE").await, Err(Error::NotFound(_))));
    assert_eq!(kind(client.dump_feed(&FeedQuery::default()).await.unwrap_err()).unwrap(), "ExceptionInvalidData");
    let Ok(ClassRun::Dumped { short_text }) = client.run_class(&object.name).await else { panic!("a dump") };
    assert!(short_text.starts_with("Division by 0 (type I or INT8) (Message 20260924131739vhcala4hci"), "{short_text}");
    assert_eq!(client.metadata(&object).await, Err(Error::LogonRefused));

    // On a lock request, a similar page is how release 7.50 reports a conflict.
    let refusing = replies.serving(401, "error-logon-401.html").await;
    let mut session = refusing.client.open_session().await.unwrap();
    assert_eq!(session.lock(&object).await.unwrap_err(), Error::LogonRefused);
}

impl Replies {
    fn find() -> Option<Self> {
        shared("adt/replies").map(Self)
    }

    fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.join(name)).unwrap()
    }

    async fn serving(&self, status: u16, name: &str) -> Sap {
        Sap::answering(answer(status, &self.text(name))).await
    }

    async fn feed(&self, name: &str) -> Feed {
        self.serving(200, name).await.client.dump_feed(&FeedQuery::default()).await.unwrap()
    }

    async fn test_run(&self, name: &str) -> TestRun {
        self.serving(200, name).await.client.run_tests(&class("ZCL_A")).await.unwrap()
    }
}
