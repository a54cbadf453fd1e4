//! The record of effects, and ABAP Unit in the programs that a trial needs.

use lab::DEMO;

use crate::client::{Session, classrun, folder_of, start};

const EFFECTS: [(&str, &str); 11] = [
    ("database_write", "INSERT zdl_rate FROM @( VALUE #( currency = 'AAA' ) )."),
    ("commit", "COMMIT WORK."),
    ("rollback", "ROLLBACK WORK."),
    ("lock", "DATA(name) = 'ENQUEUE_EZRATE'.\nCALL FUNCTION name."),
    ("rfc", "CALL FUNCTION 'Z_POST' DESTINATION 'ERP'."),
    ("update_task", "CALL FUNCTION 'Z_POST' IN UPDATE TASK."),
    ("job", "CALL FUNCTION 'JOB_OPEN'."),
    ("submit", "SUBMIT zabsent AND RETURN."),
    ("file", "OPEN DATASET 'rates.txt' FOR OUTPUT IN BINARY MODE."),
    ("system_call", "CALL 'SYSTEM' ID 'COMMAND' FIELD 'true'."),
    (
        "generated_code",
        "DATA: code TYPE string_table, name TYPE c LENGTH 40.\nGENERATE SUBROUTINE POOL code NAME name.",
    ),
];

/// Its first test writes to a double, and its second to the table.
const TESTS: &str = "FORM save.\nINSERT zdl_rate FROM @( VALUE #( currency = 'BBB' ) ).\nENDFORM.\n\
    CLASS ltc DEFINITION FOR TESTING RISK LEVEL HARMLESS.\nPRIVATE SECTION.\n\
    METHODS: doubled FOR TESTING, real FOR TESTING.\nENDCLASS.\nCLASS ltc IMPLEMENTATION.\nMETHOD doubled.\n\
    DATA(doubles) = cl_osql_test_environment=>create( VALUE #( ( 'ZDL_RATE' ) ) ).\nPERFORM save.\n\
    doubles->destroy( ).\nENDMETHOD.\nMETHOD real.\nPERFORM save.\nENDMETHOD.\nENDCLASS.\n";

#[tokio::test]
async fn each_effect_is_recorded_with_its_place() {
    let mut files = Vec::from_iter(EFFECTS.map(|(kind, body)| classrun(&format!("zcl_{kind}"), body)));
    files.extend(lab::files(None).unwrap().into_iter().filter(|(name, _)| name == "zdl_rate.tabl.xml"));
    files.push(("zgroup.fugr.lzgrouptop.abap".into(), "FUNCTION-POOL zgroup.\n".into()));
    files.push(("zgroup.fugr.lzgroupt99.abap".into(), TESTS.into()));
    let src = folder_of(&files);
    let (lab, dir) = start(|options| options.src = Some(src.path().into())).await;
    let mut session = Session::open(&lab, DEMO).await;
    for (kind, _) in EFFECTS {
        session.run(&format!("ZCL_{kind}")).await;
    }
    let effects = lab::effects(dir.path()).unwrap();
    assert_eq!(Vec::from_iter(effects.iter().map(|effect| &effect.kind)), EFFECTS.map(|(kind, _)| kind));
    assert_eq!((&*effects[1].stack[0], effects[1].line), ("ZCL_COMMIT=>IF_OO_ADT_CLASSRUN~MAIN", 7));

    let report = r#"<abapProgram name="ZTRIAL"><packageRef name="$TMP"/></abapProgram>"#;
    assert_eq!(session.post("programs/programs", report).await.status, 201);
    let source = format!("REPORT ztrial.\n{TESTS}START-OF-SELECTION.\nCOMMIT WORK.\n");
    session.change("programs/programs/ztrial", "source/main", &source).await;
    for object in ["programs/programs/ztrial", "functions/groups/zgroup"] {
        let answer = session.test(object).await;
        assert_eq!((answer.all("testMethod", "name").len(), answer.all("alert", "kind").len()), (2, 0), "{answer:?}");
    }
    let in_tests = lab::effects(dir.path()).unwrap().into_iter().filter(|effect| effect.in_test);
    assert_eq!(
        Vec::from_iter(in_tests.map(|effect| format!("{} {} {:?}", effect.program, effect.detail, effect.stack))),
        ["ZTRIAL", "SAPLZGROUP"].map(|program| format!(r#"{program} INSERT ZDL_RATE ["SAVE", "LTC=>REAL"]"#))
    );
}
