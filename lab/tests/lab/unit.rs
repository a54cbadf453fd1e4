//! ABAP Unit, run on a renamed copy of a class as the watcher does it.

use lab::WATCHER;

use crate::client::{PRICING, Session, start_app};

const TRIAL: &str = "oo/classes/zcl_trial";

fn test_class(name: &str, risk: &str, body: &str) -> String {
    format!(
        "CLASS {name} DEFINITION FOR TESTING RISK LEVEL {risk} DURATION SHORT.\nPRIVATE SECTION.\n\
         METHODS it FOR TESTING.\nENDCLASS.\nCLASS {name} IMPLEMENTATION.\nMETHOD it.\n{body}\nENDMETHOD.\nENDCLASS.\n"
    )
}

async fn copy_pricing(session: &mut Session) -> (String, String) {
    session.create_class("ZCL_TRIAL", "$TMP").await;
    let main = session.get(&format!("{PRICING}/source/main")).await.text.replace("zcl_dl_pricing", "zcl_trial");
    let tests =
        session.get(&format!("{PRICING}/includes/testclasses")).await.text.replace("zcl_dl_pricing", "zcl_trial");
    session.save(TRIAL, "source/main", &main).await;
    (main, tests)
}

#[tokio::test]
async fn a_dumping_test_is_reported_on_its_class_and_passes_after_the_fix() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, WATCHER).await;
    let (main, tests) = copy_pricing(&mut session).await;
    let friend = "CLASS ltc_dump DEFINITION DEFERRED.\nCLASS zcl_trial DEFINITION LOCAL FRIENDS ltc_dump.\n";
    let body = "DATA(cut) = NEW zcl_trial( ).\n\
                cl_abap_unit_assert=>assert_equals( act = lines( cut->tiers( ) ) exp = 3 ).\n\
                cl_abap_unit_assert=>assert_equals( act = cut->discount_percent( 5 ) exp = 0 ).";
    session.change(TRIAL, "includes/testclasses", &(tests + friend + &test_class("ltc_dump", "HARMLESS", body))).await;

    let result = session.test(TRIAL).await;
    assert_eq!(result.all("testClass", "name"), ["LTC_DUMP", "LTC_PRICING"]);
    assert_eq!(result.all("alert", "kind"), ["runtimeAbortion"]);
    assert_eq!(result.all("testMethod", "name").len(), 3, "only the other class lists methods");
    assert!(result.all("detail", "text").contains(&"Runtime Error: GETWA_NOT_ASSIGNED".to_owned()));
    assert_eq!(
        result.first("stackEntry", "description"),
        "Include: <ZCL_TRIAL=====================CM001> Line: <9> (DISCOUNT_PERCENT)"
    );
    let line = main.lines().position(|line| line.contains("= <ls_tier>-percent")).unwrap() + 1;
    assert_eq!(
        result.first("stackEntry", "uri"),
        format!("/sap/bc/adt/{TRIAL}/source/main#start={line},0;end={line},0")
    );
    assert!(session.last_dump().await.contains(r#"main program was "RS_AUNIT_SBOX_CLASS_TEST_INT""#));

    let fixed = main.replace("rv_percent = <", "CHECK <ls_tier> IS ASSIGNED. rv_percent = <");
    session.change(TRIAL, "source/main", &fixed).await;
    let result = session.test(TRIAL).await;
    assert_eq!((result.all("testMethod", "name").len(), result.all("alert", "kind").len()), (4, 0), "{result:?}");

    session.change(TRIAL, "includes/testclasses", "").await;
    assert!(session.test(TRIAL).await.all("program", "name").is_empty());
}

#[tokio::test]
async fn assertions_exceptions_and_risks_raise_their_own_alerts_and_no_dump() {
    let (lab, _dir) = start_app().await;
    let mut session = Session::open(&lab, WATCHER).await;
    copy_pricing(&mut session).await;
    let doubled = "DATA rates TYPE STANDARD TABLE OF zdl_rate WITH EMPTY KEY.\n\
        rates = VALUE #( ( currency = 'XYZ' rate = 2 ) ).\n\
        cl_osql_test_environment=>create( VALUE #( ( 'ZDL_RATE' ) ) )->insert_test_data( rates ).\n\
        DATA(euros) = zcl_dl_exchange=>in_euros( iv_amount = 4 iv_currency = 'XYZ' ).\n\
        cl_abap_unit_assert=>assert_equals( act = euros exp = 8 ).";
    let real = "SELECT COUNT( * ) FROM zdl_rate INTO @DATA(count).\n\
        cl_abap_unit_assert=>assert_equals( act = count exp = 3 ).";
    let classes = [
        ("ltc_a", "HARMLESS", "TRY.\ncl_abap_unit_assert=>assert_equals( act = 3 exp = 5 ).\nCATCH cx_root.\nENDTRY."),
        ("ltc_b", "HARMLESS", "DATA zero TYPE i.\nzero = 1 / zero."),
        ("ltc_c", "DANGEROUS", "cl_abap_unit_assert=>fail( )."),
        ("ltc_d", "HARMLESS", "cl_abap_unit_assert=>skip( 'not today' )."),
        ("ltc_e", "HARMLESS", doubled),
        ("ltc_f", "HARMLESS", real),
    ];
    session
        .change(TRIAL, "includes/testclasses", &classes.map(|(name, risk, body)| test_class(name, risk, body)).concat())
        .await;

    let result = session.test(TRIAL).await;
    assert_eq!(result.all("alert", "kind"), ["failedAssertion", "exception", "warning", "abortion"], "{result:?}");
    assert_eq!(result.all("detail", "text")[..2], ["Different values", "Expected [5] Actual [3]"]);
    assert!(result.first("stackEntry", "description").ends_with("CCAU> Line: <8> (IT)"));
    assert_eq!(result.all("title", "")[1], "Exception Error <COMPUTE_INT_ZERODIVIDE>");
    assert_eq!(result.all("testMethod", "name").len(), 5);
    assert!(session.get("runtime/dumps").await.dump_paths().is_empty());
}
