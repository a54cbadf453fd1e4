//! Drafts, syntax checks, activation and new objects.

use base64::prelude::{BASE64_STANDARD, Engine};
use lab::app::{LARGE_ORDER, VALUE_HELP};
use lab::{COLLEAGUE, WATCHER};

use crate::client::{Answer, PRICING, Session, VIEW, classrun, runtime_error, start_app};

async fn check(session: &mut Session, object: &str, text: &str) -> Answer {
    let body = format!(
        r#"<checkObjectList><checkObject uri="/sap/bc/adt/{object}" version="active">
           <artifact uri="/sap/bc/adt/{object}/source/main"><content>{}</content></artifact>
           </checkObject></checkObjectList>"#,
        BASE64_STANDARD.encode(text)
    );
    session.post("checkruns?reporters=abapCheckRun", &body).await
}

#[tokio::test]
async fn a_draft_is_normalised_and_runs_only_once_it_is_active() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, WATCHER).await;
    let source = format!("{PRICING}/source/main");
    let original = session.get(&source).await.text;
    let changed = original.replace("percent = 5 )", "percent = 10 )");
    session.save(PRICING, "source/main", &changed.replace("\r\n", " \t\n")).await;

    assert_eq!(session.get(&source).await.text, changed);
    assert_eq!(session.get(&format!("{source}?version=active")).await.text, original);
    assert_eq!(session.get(PRICING).await.first("abapClass", "version"), "inactive");
    assert_eq!(session.get("activation/inactiveobjects").await.all("ref", "name"), ["ZCL_DL_PRICING"]);
    assert!(Session::open(&lab, COLLEAGUE).await.get("activation/inactiveobjects").await.all("ref", "name").is_empty());
    assert!(session.run(LARGE_ORDER.trigger).await.text.contains("570.00"));

    assert_eq!(session.activate(PRICING).await.first("properties", "activationExecuted"), "true");
    assert!(session.run(LARGE_ORDER.trigger).await.text.contains("540.00"));
    assert_eq!(session.activate(PRICING).await.first("properties", "activationExecuted"), "false");

    let versions = session.get(&format!("{PRICING}/includes/main/versions")).await;
    assert_eq!(versions.all("name", ""), ["WATCHER", "COLLEAGUE"]);
    assert_eq!(session.get(&versions.all("content", "src")[1]).await.text, original);
}

#[tokio::test]
async fn a_failed_activation_answers_200_and_leaves_the_old_code_running() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, WATCHER).await;
    let original = session.get(&format!("{PRICING}/source/main")).await.text;
    let broken = original.replace("= <ls_tier>-percent", "= lv_nothing");
    let line = broken.lines().position(|line| line.contains("lv_nothing")).unwrap() + 1;

    assert!(check(&mut session, PRICING, &original).await.all("checkMessage", "type").is_empty());
    let checked = check(&mut session, PRICING, &broken).await;
    assert!(checked.first("checkMessage", "uri").contains(&format!("source/main#start={line},")), "{checked:?}");
    assert_eq!(check(&mut session, "oo/classes/zcl_nothing", "").await.first("checkReport", "status"), "notProcessed");

    for text in [broken.as_str(), "", "CLASS zcl_dl_pricing DEFINITION PUBLIC.", &original.replace("zcl_dl_p", "zcl_p")]
    {
        session.save(PRICING, "source/main", text).await;
        let failed = session.activate(PRICING).await;
        assert_eq!(failed.status, 200);
        assert!(failed.all("msg", "type").contains(&"E".to_owned()), "{text}: {failed:?}");
        assert_eq!(session.run(LARGE_ORDER.trigger).await.status, 200);
    }

    session
        .save(VIEW, "source/main", "define view entity ZDL_CUSTOMER_VH as select from zdl_customer { key nothing }")
        .await;
    let failed = session.activate(VIEW).await;
    assert_eq!(failed.first("properties", "activationExecuted"), "true");
    assert!(failed.all("msg", "type").contains(&"E".to_owned()));
}

#[tokio::test]
async fn the_value_help_works_once_its_annotation_is_gone() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, WATCHER).await;
    let original = session.get(&format!("{VIEW}/source/main")).await.text;
    let without: String = original.split_inclusive('\n').filter(|line| !line.contains("valueHelpDefinition")).collect();
    let commented = original.replace("@Consumption", "// @Consumption");
    let elsewhere = original.replace("name: 'ZDL_CUSTOMER_VH'", "name: 'ZDL_OTHER'");
    let dotted = without.replace("key ", "@Consumption.valueHelpDefinition: [{ entity.name: 'zdl_customer_vh' }] key ");
    for (text, status) in [(without, 200), (dotted, 500), (commented, 200), (original, 500), (elsewhere, 200)] {
        session.change(VIEW, "source/main", &text).await;
        let answer = session.run(VALUE_HELP.trigger).await;
        assert_eq!((answer.status, answer.text.contains("Harbour Bakery")), (status, status == 200), "{text}");
    }
}

#[tokio::test]
async fn a_caller_breaks_and_heals_with_the_class_it_calls() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, WATCHER).await;
    let exchange = "oo/classes/zcl_dl_exchange";
    let original = session.get(&format!("{exchange}/source/main")).await.text;
    session.change(exchange, "source/main", &original.replace("in_euros", "renamed")).await;
    session.run(LARGE_ORDER.trigger).await;
    assert_eq!(runtime_error(&session.last_dump().await), "SYNTAX_ERROR");
    session.change(exchange, "source/main", &original).await;
    assert_eq!(session.run(LARGE_ORDER.trigger).await.status, 200);
}

#[tokio::test]
async fn a_new_class_is_inactive_and_has_no_test_include() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, WATCHER).await;
    assert_eq!(session.create_class("ZCL_NEW", "$TMP").await.status, 201);
    assert_eq!(session.create_class("ZCL_NEW", "$TMP").await.first("type", "id"), "ExceptionResourceAlreadyExists");
    for (name, package) in [("CL_NEW", "$TMP"), ("ZCL_../X", "$TMP"), ("ZCL_OTHER", "ZNOTHING")] {
        assert_eq!(session.create_class(name, package).await.status, 400, "{name}");
    }
    assert_eq!(session.try_lock("oo/classes/cl_lab_value_help").await.status, 403);

    let handle = session.lock("oo/classes/zcl_new").await;
    let refused = session.put("oo/classes/zcl_new/includes/testclasses", &handle, "").await;
    assert_eq!((refused.status, refused.first("type", "id").as_str()), (500, "ExceptionResourceSaveFailure"));
    session.unlock("oo/classes/zcl_new", &handle).await;

    // A draft that names another of the user's inactive objects brings up the pre-audit, and nothing is activated.
    session.create_class("ZCL_USER", "$TMP").await;
    session.save("oo/classes/zcl_user", "source/main", &classrun("zcl_user", "NEW zcl_new( ).").1).await;
    assert_eq!(session.activate("oo/classes/zcl_user").await.all("ref", "name"), ["ZCL_NEW", "ZCL_USER"]);
    assert!(session.run("ZCL_USER").await.text.starts_with("Error:"));
}

#[tokio::test]
async fn javascript_cannot_be_saved_checked_or_put_together_by_a_macro() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, WATCHER).await;
    let class = "oo/classes/zcl_new";
    session.create_class("ZCL_NEW", "$TMP").await;
    let (_, plain) = classrun("zcl_new", "WRITE '@KERNEL let unused;'.");
    assert!(check(&mut session, class, &plain).await.first("checkMessage", "shortText").contains("@KERNEL"));
    let handle = session.lock(class).await;
    assert_eq!(session.put(&format!("{class}/source/main"), &handle, &plain).await.status, 400);
    session.unlock(class, &handle).await;

    let (_, pieces) = classrun("zcl_new", "DEFINE m.\nWRITE '@&1 let unused;'.\nEND-OF-DEFINITION.\nm KERNEL.");
    session.save(class, "source/main", &pieces).await;
    assert!(session.activate(class).await.text.contains("@KERNEL is refused"));
}
