//! The lab as other systems: with another name, transportable, old or empty. And ATC.

use lab::{COLLEAGUE, DEMO, REQUEST_OF_COLLEAGUE, REQUEST_OF_WATCHER, Release, WATCHER};

use crate::client::{Answer, PRICING, STATEFUL, Session, classrun, folder_of, start};

async fn transport_check(session: &mut Session) -> Answer {
    session.post("cts/transportchecks", &format!("<abap><URI>/sap/bc/adt/{PRICING}</URI></abap>")).await
}

async fn write(session: &mut Session, request: &str) -> Answer {
    let (handle, source) = (session.lock(PRICING).await, format!("{PRICING}/source/main"));
    let text = session.get(&source).await.text;
    let path = format!("{source}?lockHandle={handle}&corrNr={request}");
    let answer = session.send("PUT", &path, &[STATEFUL], &text).await;
    session.unlock(PRICING, &handle).await;
    answer
}

#[tokio::test]
async fn a_request_holds_an_object_until_its_release_and_a_write_without_one_generates_one() {
    let (lab, _dir) = start(|options| options.transportable = true).await;
    let mut session = Session::open(&lab, WATCHER).await;
    let free = transport_check(&mut session).await;
    assert_eq!([free.first("DEVCLASS", ""), free.first("RECORDING", "")], ["ZDUMP_LAB", "X"]);
    assert_eq!(free.first("TRKORR", ""), REQUEST_OF_WATCHER);

    assert_eq!(write(&mut session, "LABK999999").await.status, 400);
    assert_eq!(write(&mut session, REQUEST_OF_COLLEAGUE).await.status, 200);
    assert_eq!(write(&mut session, REQUEST_OF_WATCHER).await.status, 409);
    let held = transport_check(&mut session).await;
    assert_eq!(held.first("TRKORR", ""), REQUEST_OF_COLLEAGUE);
    assert!(held.all("RECORDING", "").is_empty());
    let lock = session.try_lock(PRICING).await;
    assert_eq!(lock.first("CORRNR", ""), REQUEST_OF_COLLEAGUE);
    assert!(lock.all("IS_LOCAL", "").is_empty());
    session.unlock(PRICING, &lock.first("LOCK_HANDLE", "")).await;

    let request = format!("cts/transportrequests/{REQUEST_OF_COLLEAGUE}");
    let release = format!("{request}/newreleasejobs");
    assert_eq!(session.post(&release, "").await.first("checkReport", "status"), "abortrelapifail");
    session.activate(PRICING).await;
    assert_eq!(session.post(&release, "").await.first("checkReport", "status"), "released");
    let read = session.get(&request).await;
    assert_eq!([read.first("request", "status"), read.first("abap_object", "name")], ["R", "ZCL_DL_PRICING"]);
    assert_eq!(write(&mut session, REQUEST_OF_COLLEAGUE).await.status, 400);

    assert_eq!(write(&mut session, "").await.status, 200);
    let all = session.get("cts/transportrequests?user=*").await.all("request", "desc");
    assert_eq!(all, ["Fixes for short dumps", "Generated Request for Change Recording", "Work on the Orders app"]);
}

#[tokio::test]
async fn an_old_release_lists_dumps_under_its_name_but_has_no_detail_no_atc_and_keeps_no_lock() {
    let (lab, _dir) = start(|options| (options.name, options.release) = ("QAS".into(), Release::V750)).await;
    let mut session = Session::open(&lab, DEMO).await;
    assert!(session.cookies.contains_key("SAP_SESSIONID_QAS_001"));
    assert_eq!(session.run("ZCL_DL_RUN_SMALL_ORDER").await.status, 500);
    let feed = session.get("runtime/dumps").await;
    assert!(feed.text.contains("adt://QAS/") && feed.text.contains("labhost_QAS_00"));
    let dump = feed.dump_paths().remove(0);
    assert_eq!([session.get(&dump).await.status, session.get(&format!("{dump}/formatted")).await.status], [404, 404]);
    assert_eq!(session.post("atc/worklists", "").await.status, 404);
    assert_eq!(write(&mut session, "").await.status, 423);
}

#[tokio::test]
async fn an_empty_lab_takes_a_package_a_table_and_a_class_that_uses_it() {
    let (lab, _dir) = start(|options| options.empty = true).await;
    let mut session = Session::open(&lab, COLLEAGUE).await;
    assert_eq!(session.get("packages/%24zdump_lab").await.status, 404);
    assert_eq!(session.get(PRICING).await.status, 404);
    let package = r#"<package name="$ZOWN"><softwareComponent name="LOCAL"/></package>"#;
    assert_eq!(session.post("packages", package).await.status, 201);
    let table = r#"<blueSource name="ZNOTE"><packageRef name="$ZOWN"/></blueSource>"#;
    assert_eq!(session.post("ddic/tables", table).await.status, 201);
    session.save("ddic/tables/znote", "source/main", "define table znote {\n  id abap.int4;\n}").await;
    let refused = session.activate("ddic/tables/znote").await;
    assert_eq!(refused.all("msg", "href")[1], "/sap/bc/adt/ddic/tables/znote/source/main#start=2,0");
    let ddl = "define table znote {\n  key id : abap.int4 not null;\n  price : abap.dec(9,2);\n}";
    session.change("ddic/tables/znote", "source/main", ddl).await;

    assert_eq!(session.create_class("ZCL_NOTE", "$ZOWN").await.status, 201);
    let body = "DATA(row) = VALUE znote( id = 1 price = '2.50' ).\nINSERT znote FROM @row.\n\
                SELECT SINGLE price FROM znote INTO @DATA(price).\nout->write( |{ price }| ).";
    session.change("oo/classes/zcl_note", "source/main", &classrun("zcl_note", body).1).await;
    assert_eq!(session.run("ZCL_NOTE").await.text.trim(), "2.50");
}

#[tokio::test]
async fn atc_finds_an_unused_variable_and_a_select_of_all_columns() {
    let mut files = lab::files(None).unwrap();
    let body = "DATA idle TYPE i.\nSELECT * FROM zdl_order INTO TABLE @DATA(rows).\nout->write( lines( rows ) ).";
    files.push(classrun("zcl_untidy", body));
    let src = folder_of(&files);
    let (lab, _dir) = start(|options| options.src = Some(src.path().into())).await;
    let mut session = Session::open(&lab, WATCHER).await;
    let id = session.post("atc/worklists", "").await.text;
    let run = r#"<run><objectReference uri="/sap/bc/adt/oo/classes/zcl_untidy"/></run>"#;
    assert_eq!(session.post(&format!("atc/runs?worklistId={id}"), run).await.status, 200);
    let worklist = session.get(&format!("atc/worklists/{id}")).await;
    let mut places = worklist.all("finding", "location");
    places.sort();
    assert_eq!(places, [7, 8].map(|line| format!("/sap/bc/adt/oo/classes/zcl_untidy/source/main#start={line},0")));
}
