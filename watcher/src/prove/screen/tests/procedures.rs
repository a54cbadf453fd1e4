//! Reports, function modules and RAP handlers.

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
    let test = call.map(|call| test_with(&format!("DATA r TYPE i. {call} cl_abap_unit_assert=>assert_initial( r ).")));
    screened(kind, old, &old.replace("r = 1 / n.", "CHECK n > 0. r = 1 / n."), test.as_deref(), "X")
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
fn a_test_asserts_what_a_procedure_gives_back() {
    let report = |call| guarded(ObjectKind::Program, REPORT, Some(call));
    let function = |call| guarded(function_module(), FUNCTION, Some(call));
    for screening in [
        report("PERFORM share USING 0 CHANGING r."),
        report("PERFORM share(zcl_a) USING 0 CHANGING r."),
        report("PERFORM keep. r = total."),
        function("CALL FUNCTION 'ZCL_A' EXPORTING n = 0 IMPORTING r = r."),
        function("CALL FUNCTION 'ZCL_A' TABLES rows = r."),
    ] {
        assert_eq!(screening.refusals, [""; 0]);
    }
    assert_refused(function("CALL FUNCTION 'ZCL_A' IMPORTING a = b EXPORTING n = r."), "asserts nothing", "");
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
