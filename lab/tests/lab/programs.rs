//! Reports, includes, function modules and local classes: read, changed and run.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use lab::{DEMO, Lab};
use tempfile::TempDir;

use crate::client::{Session, classrun, folder_of, rows, runtime_error, start, stop_row, variable};

const FORMS: &str = "programs/includes/zstock_forms";
const RATE: &str = "functions/groups/zrates/fmodules/z_rate";
const IN_REPORT: &str = "?context=%2fsap%2fbc%2fadt%2fprograms%2fprograms%2fzstock";

/// The programs, and a classrun `ZCL_<n>` for each of `bodies`.
async fn serve(bodies: &[&str]) -> (Session, Lab, TempDir) {
    let mut files = lab::files(Some(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs"))).unwrap();
    files.extend(
        bodies.iter().enumerate().map(|(n, body)| classrun(&format!("zcl_{n}"), &format!("DATA n TYPE i.\n{body}"))),
    );
    let src = folder_of(&files);
    let (lab, dir) = start(|options| options.src = Some(src.path().into())).await;
    (Session::open(&lab, DEMO).await, lab, dir)
}

/// The rows of the call stack, each frame in one, with single blanks.
fn stack(dump: &str) -> Vec<String> {
    let chapter = rows(dump).into_iter().skip_while(|row| *row != "Active Calls/Events").skip(5);
    let rows = Vec::from_iter(chapter.take_while(|row| !row.starts_with("---")));
    rows.chunks(2).map(|frame| Vec::from_iter(frame.join(" ").split_whitespace()).join(" ")).collect()
}

async fn termination(session: &mut Session) -> String {
    let path = session.get("runtime/dumps?$top=1").await.dump_paths().remove(0);
    session.get(&path).await.all("link", "uri").into_iter().find(|uri| uri.starts_with("adt://")).unwrap()
}

#[tokio::test]
async fn programs_run_and_dump_with_their_own_frames() {
    let (mut session, _lab, _dir) = serve(&[
        "SUBMIT zstock WITH s_plant = 1 AND RETURN.\nDATA(total) = 21.\n\
         PERFORM per_day IN PROGRAM zstock USING total 7 CHANGING n.\nout->write( |{ n } { total }| ).\n\
         CALL FUNCTION 'Z_RATE' EXPORTING iv_count = 4 IMPORTING ev_rate = n.\nout->write( n ).\n\
         CALL FUNCTION 'Z_RATE' EXPORTING iv_count = -1 EXCEPTIONS negative = 3.\nout->write( sy-subrc ).",
        "TRY.\nSUBMIT zstock WITH p_days = 0 AND RETURN.\nCATCH cx_root.\nENDTRY.",
        "SUBMIT zstock AND RETURN.",
        "SUBMIT zstock WITH p_days = 99 AND RETURN.",
        "CALL FUNCTION 'Z_RATE' EXPORTING iv_count = 0 IMPORTING ev_rate = n.",
        "CALL FUNCTION 'Z_RATE' EXPORTING iv_count = 1 IMPORTING ev_rate = n.",
        "CALL FUNCTION 'Z_RATE'.",
    ])
    .await;
    let answer = session.run("ZCL_0").await;
    assert_eq!((answer.status, answer.text.as_str()), (200, "3 21\n15\n3\n"));
    let mut dump_of = async |class| {
        assert_eq!(session.run(class).await.status, 500);
        (session.last_dump().await, termination(&mut session).await)
    };

    let (dump, link) = dump_of("ZCL_1").await;
    assert_eq!(stack(&dump), ["2 FORM ZSTOCK ZSTOCK_FORMS 14 PER_DAY", "1 EVENT ZSTOCK ZSTOCK 20 START-OF-SELECTION"]);
    assert_eq!((variable(&dump, "IV_TOTAL"), variable(&dump, "LV_DAYS")), (Some("100"), Some("0")));
    assert_eq!(link, format!("adt://LAB/sap/bc/adt/{FORMS}/source/main{IN_REPORT}#start=14"));
    assert_eq!(stack(&dump_of("ZCL_2").await.0), ["1 EVENT ZSTOCK ZSTOCK 13 END-OF-SELECTION"]);
    assert_eq!(stack(&dump_of("ZCL_3").await.0)[0], "2 METHOD ZSTOCK ZSTOCK_FORMS 9 LCL_STOCK=>PEEK");

    let (dump, link) = dump_of("ZCL_4").await;
    assert_eq!(stack(&dump)[0], "3 FUNCTION SAPLZRATES LZRATESU01 15 Z_RATE");
    assert_eq!((stop_row(&dump), variable(&dump, "IV_TOTAL")), ("ev_rate = iv_total / iv_count.", Some("60")));
    assert!(rows(&dump).contains(&"3|*\"*\"Local Interface:"), "{dump}");
    assert_eq!(link, format!("adt://LAB/sap/bc/adt/{RATE}/source/main#start=15"));
    let (dump, link) = dump_of("ZCL_5").await;
    assert_eq!(stack(&dump)[0], "4 FORM SAPLZRATES LZRATESF01 2 REMEMBER");
    assert!(link.ends_with("/functions/groups/zrates/includes/lzratesf01/source/main#start=2"), "{link}");
    assert_eq!(runtime_error(&dump_of("ZCL_6").await.0), "CALL_FUNCTION_PARM_MISSING");
}

#[tokio::test]
async fn a_customer_exit_runs_in_saps_function_module_and_dumps_in_its_own_include() {
    let module = "FUNCTION exit_saplsales_001\n  CHANGING c_total TYPE i.\nINCLUDE zxsalesu01.\nINCLUDE zxsalesu02.\n\
                  c_total = c_total DIV 0.\nENDFUNCTION.\n";
    let library = folder_of(&[("xsales.fugr.exit_saplsales_001.abap", module)]);
    let exit = "LOOP AT VALUE string_table( ( `1` ) ( `0` ) ) INTO DATA(parts).\nc_total = 6 DIV parts.\nENDLOOP.\n";
    let call = classrun("zcl_0", "DATA n TYPE i.\nCALL FUNCTION 'EXIT_SAPLSALES_001' CHANGING c_total = n.");
    let src = folder_of(&[("zxsalesu01.prog.abap".to_owned(), exit.to_owned()), call]);
    let (lab, _dir) =
        start(|options| (options.src, options.lib) = (Some(src.path().into()), vec![library.path().into()])).await;
    let mut session = Session::open(&lab, DEMO).await;
    session.run("ZCL_0").await;
    let dump = session.last_dump().await;
    assert_eq!(stack(&dump)[0], "3 FUNCTION SAPLXSALES ZXSALESU01 2 EXIT_SAPLSALES_001");
    assert_eq!((stop_row(&dump), variable(&dump, "PARTS")), ("c_total = 6 DIV parts.", Some("0")));
    assert!(rows(&dump).iter().any(|row| row.starts_with("SY-TABIX") && row.ends_with('2')), "{dump}");

    let include = "programs/includes/zxsalesu01";
    session.save(include, "source/main", "\nc_unknown = 1.").await;
    assert!(session.activate(include).await.text.contains("zxsalesu01/source/main#start=2,"));
    session.change(include, "source/main", "c_total = 1.\n\n").await;
    session.run("ZCL_0").await;
    assert_eq!(stack(&session.last_dump().await)[0], "3 FUNCTION SAPLXSALES LXSALESU01 5 EXIT_SAPLSALES_001");
}

#[tokio::test]
async fn includes_and_function_modules_are_objects_of_their_own() {
    let call = "CALL FUNCTION 'Z_RATE' EXPORTING iv_count = 0 IMPORTING ev_rate = n.";
    let (mut session, _lab, _dir) = serve(&[call]).await;
    let found = session.get("repository/informationsystem/search?operation=quickSearch&query=z_rate").await;
    assert_eq!(found.all("objectReference", "uri"), [format!("/sap/bc/adt/{RATE}")]);
    assert_eq!(session.get(RATE).await.all("containerRef", "packageName"), [lab::PACKAGE]);
    assert_eq!(session.get(FORMS).await.all("contextRef", "name"), ["ZSTOCK"]);
    assert_eq!(session.get(&format!("{FORMS}/mainprograms")).await.all("objectReference", "name"), ["ZSTOCK"]);
    let users = format!("repository/informationsystem/usageReferences?uri=/sap/bc/adt/{RATE}");
    assert!(session.post(&users, "<usageReferenceRequest/>").await.text.contains("ZCL_0"));

    // A class's test and its local class reach the module, and the alert names each place.
    let local = format!(
        "CLASS lcl DEFINITION.\nPUBLIC SECTION.\nCLASS-METHODS run.\nENDCLASS.\n\
         CLASS lcl IMPLEMENTATION.\nMETHOD run.\nDATA n TYPE i.\n{call}\nENDMETHOD.\nENDCLASS.\n"
    );
    let test = "CLASS ltc DEFINITION FOR TESTING RISK LEVEL HARMLESS.\nPRIVATE SECTION.\nMETHODS zero FOR TESTING.\n\
                ENDCLASS.\nCLASS ltc IMPLEMENTATION.\nMETHOD zero.\nlcl=>run( ).\nENDMETHOD.\nENDCLASS.\n";
    session.change("oo/classes/zcl_0", "includes/implementations", &local).await;
    session.change("oo/classes/zcl_0", "includes/testclasses", test).await;
    let places = session.test("oo/classes/zcl_0").await.all("stackEntry", "description");
    let in_local = "Include: <ZCL_0=========================CCIMP> Line: <8> (RUN)";
    assert_eq!(places[..2], ["Include: <LZRATESU01> Line: <15> (Z_RATE)", in_local]);

    let source = session.get(&format!("{RATE}/source/main")).await.text;
    assert!(source.starts_with(
        "FUNCTION z_rate\r\n  IMPORTING\r\n    VALUE(iv_count) TYPE i\r\n    iv_total TYPE i DEFAULT 60\r\n"
    ));
    let handle = session.lock(RATE).await;
    let stored_form = include_str!("../programs/zrates.fugr.z_rate.abap");
    assert_eq!(session.put(&format!("{RATE}/source/main"), &handle, stored_form).await.status, 400);
    session.unlock(RATE, &handle).await;
    session.save(RATE, "source/main", &source.replace("/ iv_count", "/ iv_unknown")).await;
    assert!(session.activate(RATE).await.all("msg", "href")[1].contains("z_rate/source/main#start=15,"));
    session.change(RATE, "source/main", &source.replace("/ iv_count", "/ ( iv_count + 2 )")).await;
    assert_eq!(session.run("ZCL_0").await.status, 200);
    assert_eq!(session.get(&format!("{RATE}/source/main/versions")).await.all("id", ""), ["00000", "00001"]);

    let source = session.get(&format!("{FORMS}/source/main")).await.text;
    let check = |context: &str| {
        format!(
            r#"<checkObjectList><checkObject uri="/sap/bc/adt/{FORMS}{context}" version="active">
               <artifact uri="/sap/bc/adt/{FORMS}/source/main{context}"><content>{}</content></artifact>
               </checkObject></checkObjectList>"#,
            BASE64_STANDARD.encode(source.replace("/ iv_days", "/ gv_unknown"))
        )
    };
    assert_eq!(session.post("checkruns", &check("")).await.all("checkReport", "status"), ["notProcessed"]);
    assert!(session.post("checkruns", &check(IN_REPORT)).await.first("checkMessage", "uri").contains("#start=14,"));
    let passed = session.test("programs/programs/zstock").await;
    assert_eq!((passed.all("testMethod", "name"), passed.all("alert", "kind").len()), (vec!["A_WEEK".to_owned()], 0));
    session.change(FORMS, "source/main", &source.replace("/ iv_days", "* iv_days")).await;
    assert_eq!(session.test(FORMS).await.all("alert", "kind"), ["failedAssertion"]);
}
