//! Reports, function modules and RAP handlers.

use abap::dump::Frame;

use super::*;

const REPORT: &str = "REPORT zcl_a. DATA total TYPE i.
    START-OF-SELECTION. PERFORM share USING 0 CHANGING total.
    FORM share USING n TYPE i CHANGING r TYPE i. r = 1 / n. ENDFORM.
    FORM keep. COMMIT WORK. ENDFORM.";
const FUNCTION: &str = "FUNCTION zcl_a IMPORTING n TYPE i EXPORTING r TYPE i. r = 1 / n. ENDFUNCTION.";

fn function_module() -> ObjectKind {
    ObjectKind::FunctionModule { group: ObjectName::new("ZGROUP").unwrap() }
}

fn guarded(kind: ObjectKind, old: &str, call: Option<&str>) -> Screening {
    let sources = |text: &str| Sources::from_iter([(Include::Main, Source::new(text))]);
    let frame = |name: &str| Frame { program: Some(name.into()), include: Some(name.into()), ..Frame::default() };
    let dump = Dump { stack: vec![frame("ZCL_A"), frame("ZCALLER")], ..Dump::default() };
    let test = call.map(|call| test_with(&format!("DATA r TYPE i. {call} cl_abap_unit_assert=>assert_initial( r ).")));
    let draft = Draft {
        target: &Object { kind, name: ObjectName::new("ZCL_A").unwrap() },
        original: &sources(old),
        fixed: &sources(&old.replace("r = 1 / n.", "CHECK n > 0. r = 1 / n.")),
        test: test.as_deref(),
    };
    screen(&draft, &Task { dump, test_class: "LTC_NEW".into(), changed: Vec::new() })
}

#[test]
fn a_report_keeps_its_signatures_and_its_selection_screen() {
    let of = |from: &str, to: &str| screened(ObjectKind::Program, REPORT, &REPORT.replace(from, to), None, "X");
    assert_eq!(of("total TYPE i", "total TYPE int8").refusals, [""; 0]);
    for (from, to, reason) in [
        ("USING n TYPE i", "USING n TYPE f", "changes a signature"),
        ("FORM keep.", "FORM more. ENDFORM. FORM keep.", "adds or removes a procedure"),
        ("REPORT zcl_a.", "REPORT zcl_a. INCLUDE zmore.", "outside all classes"),
        ("DATA total", "DATA BEGIN OF COMMON PART. DATA total", "outside all classes"),
        ("START-OF-SELECTION.", "START-OF-SELECTION. PARAMETERS p TYPE i.", "selection screen"),
    ] {
        assert_refused(of(from, to), reason, to);
    }
    let class = class("r = 1.");
    let with_data = screened(ObjectKind::Class, &class, &format!("DATA a. {class}"), None, "X");
    assert_refused(with_data, "outside all classes", "");
}

#[test]
fn a_test_calls_the_targets_own_procedures_and_no_others() {
    let report = |call| guarded(ObjectKind::Program, REPORT, Some(call));
    let function = |call| guarded(function_module(), FUNCTION, Some(call));
    for screening in [
        report("PERFORM share IN PROGRAM zcl_a USING 0 CHANGING r."),
        report("PERFORM share(zcl_a) USING 0 CHANGING r."),
        function("CALL FUNCTION 'ZCL_A' EXPORTING n = 0 IMPORTING r = r."),
        function("CALL FUNCTION 'ZCL_A' TABLES rows = r."),
        guarded(function_module(), REPORT, Some("PERFORM share IN PROGRAM saplzgroup CHANGING r.")),
    ] {
        assert!(screening.refusals.is_empty() && screening.reached_effect.is_none(), "{screening:?}");
    }
    for screening in [
        report("PERFORM share IN PROGRAM zcaller CHANGING r."),
        report("PERFORM other IN PROGRAM zcl_a CHANGING r."),
        report("CALL FUNCTION 'ZCL_A' IMPORTING r = r."),
        function("CALL FUNCTION 'Z_OTHER' IMPORTING r = r."),
        function("CALL FUNCTION 'ZCL_A' DESTINATION 'B' IMPORTING r = r."),
        function("CALL FUNCTION 'ZCL_A' EXPORTING n = COND #( WHEN 1 = 1 THEN THROW zcx_a( ) ) IMPORTING r = r."),
        guarded(function_module(), REPORT, Some("PERFORM share IN PROGRAM saplzother CHANGING r.")),
    ] {
        assert_refused(screening, "the test holds", "");
    }
    assert_refused(function("CALL FUNCTION 'ZCL_A' IMPORTING a = b EXPORTING n = r."), "asserts nothing", "");
    let named_like_the_result =
        guarded(ObjectKind::Program, &REPORT.replace("share", "r"), Some("PERFORM r(zcl_a) USING 0."));
    assert_refused(named_like_the_result, "asserts nothing", "");
    assert!(report("PERFORM keep IN PROGRAM zcl_a CHANGING r.").reached_effect.is_some());
    let loading = format!("{REPORT} LOAD-OF-PROGRAM. PERFORM keep.");
    assert!(guarded(ObjectKind::Program, &loading, Some("PERFORM share(zcl_a) CHANGING r.")).reached_effect.is_some());
    let committing = FUNCTION.replace("ENDFUNCTION", "COMMIT WORK. ENDFUNCTION");
    assert!(guarded(function_module(), &committing, Some("CALL FUNCTION 'ZCL_A'.")).reached_effect.is_some());
}

#[test]
fn only_what_no_test_can_call_is_fixed_without_one() {
    let local = |base: &str, body: &str| {
        format!(
            "CLASS l_{base} DEFINITION INHERITING FROM {base}. ENDCLASS.
             CLASS l_{base} IMPLEMENTATION. METHOD m. {body} ENDMETHOD. ENDCLASS."
        )
    };
    let handler = local("cl_abap_behavior_handler", "r = 1 / n.");
    assert_eq!(guarded(ObjectKind::Class, &(handler.clone() + &local("zcl_b", "")), None).refusals, [""; 0]);
    assert_eq!(guarded(ObjectKind::Program, REPORT, None).refusals, [""; 0]);
    assert_refused(guarded(ObjectKind::Class, &(handler + &local("zcl_b", "r = 1 / n.")), None), "needs a test", "");
    assert_refused(guarded(function_module(), FUNCTION, None), "needs a test", "");
}
