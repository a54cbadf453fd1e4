//! From a dump to the statement that made the bad value.

use abap::dump::{Dump, Frame, SourceLine, Value, Variable};
use abap::semantics::{Program, trace};

use crate::{class, place, program};

/// A dump whose frames stand at the statements that start like this, innermost first.
fn dump(program: &Program, error: &str, stack: &[&str], variables: Vec<(&str, Value)>) -> Dump {
    let frame = |start: &&str| {
        let (place, name) = (place(program, start), Some("ZA".to_owned()));
        let procedure = place.procedure().map(|own| own.name().to_owned());
        Frame { program: name.clone(), include: name, line: Some(place.line()), procedure, ..Frame::default() }
    };
    let mut stack: Vec<Frame> = stack.iter().map(frame).collect();
    stack[0].variables = variables.into_iter().map(|(name, value)| Variable { name: name.into(), value }).collect();
    let Frame { program, include, line, procedure, .. } = stack[0].clone();
    Dump { runtime_error: Some(error.into()), program, include, line, procedure, stack, ..Dump::default() }
}

/// A report with one statement on each line.
fn report(code: &str) -> Program {
    program(&[("za.prog.abap", &format!("REPORT za. {code}").replace(". ", ".\n"))])
}

/// The origin, the cause, and the similar places.
fn traced(code: &str, error: &str, stack: &[&str], variables: Vec<(&str, Value)>) -> String {
    let program = report(code);
    let slice = trace(&program, &dump(&program, error, stack, variables)).unwrap();
    let similar = Vec::from_iter(slice.similar().iter().map(|place| place.text()));
    format!("{} | {} | {}", slice.origin.text(), slice.cause, similar.join(", "))
}

#[test]
fn a_zero_is_followed_into_the_function_that_returned_it() {
    let code = "CLASS a DEFINITION. PUBLIC SECTION. CLASS-METHODS weeks IMPORTING days TYPE i RETURNING VALUE(n) TYPE i. ENDCLASS. \
        CLASS a IMPLEMENTATION. METHOD weeks. n = days DIV 7. ENDMETHOD. ENDCLASS. \
        FORM rate USING k. DATA(w) = a=>weeks( 3 ). x = 9 / k / w. ENDFORM. \
        FORM other. y = 1 / a=>weeks( 4 ). DATA(v) = a=>weeks( 5 ). CHECK v > 0. y = 2 / v. ENDFORM.";
    assert_eq!(
        traced(
            code,
            "COMPUTE_INT_ZERODIVIDE",
            &["x ="],
            vec![("K", Value::Number("2".into())), ("W", Value::Number("0".into()))]
        ),
        "n = days DIV 7 | The divisor w is 0. Line 12 gets w from A=>WEEKS. A=>WEEKS, line 8, sets n to days DIV 7. \
         | y = 1 / a=>weeks( 4 )"
    );
}

#[test]
fn a_duplicate_key_is_named_with_the_statement_that_made_it() {
    let code = "TYPES: BEGIN OF row, text TYPE string, id TYPE string, END OF row. DATA all TYPE HASHED TABLE OF row WITH UNIQUE KEY id. \
        FORM fill USING rows. all = rows. ENDFORM. \
        FORM key USING symbol CHANGING id. id = to_upper( symbol ). ENDFORM. \
        FORM main. DATA: new TYPE row, list TYPE TABLE OF row. PERFORM key USING `mW` CHANGING new-id. new-text = to_lower( `X` ). \
        APPEND new TO list. PERFORM fill USING list. ENDFORM.";
    let rows = [["a", "MW"], ["b", "KW"], ["c", "MW"]].map(|row| row.map(String::from).to_vec()).to_vec();
    assert_eq!(
        traced(code, "ITAB_DUPLICATE_KEY", &["all =", "PERFORM fill"], vec![("ROWS", Value::Table { lines: 3, rows })]),
        "id = to_upper( symbol ) | The table all is unique by ID, and the key 'MW' comes twice. \
         MAIN in ZA, line 15, passes list as ROWS. Line 14 fills list with new. Line 12 gets new-id from KEY in ZA. \
         KEY in ZA, line 8, sets id to to_upper( symbol ). | "
    );
}

#[test]
fn an_exception_is_blamed_on_the_call_that_does_not_handle_it() {
    let code = "CLASS a DEFINITION. PUBLIC SECTION. CLASS-METHODS: old IMPORTING n TYPE i EXCEPTIONS too_low, new RAISING cx_a. ENDCLASS. \
        CLASS a IMPLEMENTATION. METHOD old. IF n < 1. RAISE too_low. ENDIF. ENDMETHOD. METHOD new. RAISE EXCEPTION TYPE cx_a. ENDMETHOD. ENDCLASS. \
        FORM one. a=>old( 0 ). a=>old( 1 ). a=>old( EXPORTING n = 2 EXCEPTIONS OTHERS = 1 ). PERFORM two. ENDFORM. \
        FORM two RAISING cx_a. a=>new( ). ENDFORM.";
    assert_eq!(
        traced(code, "RAISE_EXCEPTION", &["RAISE too_low", "a=>old( 0"], Vec::new()),
        "a=>old( 0 ) | TOO_LOW is raised in a branch of \"IF n < 1\" in line 8. \
         ONE in ZA, line 17, calls A=>OLD without TOO_LOW under EXCEPTIONS. Line 17 passes 0 as N. | a=>old( 1 )"
    );
    assert_eq!(
        traced(code, "UNCAUGHT_EXCEPTION", &["RAISE EXCEPTION", "a=>new", "PERFORM two"], Vec::new()),
        "PERFORM two | ONE in ZA, line 20, neither catches CX_A nor passes it on with RAISING. | "
    );
}

#[test]
fn a_failed_lookup_is_the_origin_and_its_unchecked_twins_are_similar() {
    let code = "DATA t TYPE string_table. FIELD-SYMBOLS <a> TYPE string. \
        FORM one. READ TABLE t ASSIGNING FIELD-SYMBOL(<b>) INDEX 2. x = <b>. ENDFORM. \
        FORM two. READ TABLE t ASSIGNING FIELD-SYMBOL(<c>) INDEX 3. y = <c>. ENDFORM. \
        FORM three. READ TABLE t ASSIGNING FIELD-SYMBOL(<d>) INDEX 4. IF sy-subrc = 0. z = <d>. ENDIF. ENDFORM.";
    assert_eq!(
        traced(code, "GETWA_NOT_ASSIGNED", &["x ="], Vec::new()),
        "READ TABLE t ASSIGNING FIELD-SYMBOL(<b>) INDEX 2 | The field symbol <b> is not assigned. \
         Line 5 fills <b> only if it finds a row: READ TABLE t ASSIGNING FIELD-SYMBOL(<b>) INDEX 2. | y = <c>"
    );
}

#[test]
fn a_failed_cast_names_both_classes() {
    let held = Value::Reference(r"{O:7*\CLASS=ZCL_SERVICE}".into());
    let code = "FORM one USING item. DATA goods TYPE REF TO zcl_goods. goods ?= item. ENDFORM.";
    assert_eq!(
        traced(code, "MOVE_CAST_ERROR", &["goods ?="], vec![("ITEM", held)]),
        "goods ?= item | The reference item holds an instance of ZCL_SERVICE, which cannot be cast to ZCL_GOODS. | "
    );
}

#[test]
fn too_much_work_is_blamed_on_the_statement_that_causes_it() {
    let table = |lines| vec![("T", Value::Table { lines, rows: Vec::new() })];
    for (code, error, stack, variables, origin, words) in [
        (
            "DATA n TYPE i. WHILE n < 9. x = 1. ENDWHILE.",
            "TIME_OUT",
            &["x ="][..],
            Vec::new(),
            "WHILE",
            "nothing in the loop changes",
        ),
        (
            "DO. DO. EXIT. ENDDO. APPEND 1 TO t. ENDDO.",
            "TSV_TNEW_PAGE_ALLOC_FAILED",
            &["APPEND"],
            Vec::new(),
            "DO",
            "neither TIMES",
        ),
        (
            "LOOP AT t INTO r. APPEND r TO t. ENDLOOP.",
            "TSV_TNEW_PAGE_ALLOC_FAILED",
            &["APPEND"],
            Vec::new(),
            "APPEND",
            "inside the loop over",
        ),
        (
            "LOOP AT t INTO r. PERFORM f. ENDLOOP. FORM f. SELECT SINGLE * FROM z INTO r. ENDFORM.",
            "TIME_OUT",
            &["SELECT", "PERFORM"],
            Vec::new(),
            "SELECT",
            "each pass",
        ),
        (
            "SELECT * FROM z INTO TABLE u FOR ALL ENTRIES IN t WHERE k = t-k.",
            "TSV_TNEW_PAGE_ALLOC_FAILED",
            &["SELECT"],
            table(0),
            "SELECT",
            "is empty",
        ),
        (
            "SELECT * FROM z INTO TABLE u WHERE k IN t.",
            "DBSQL_STMNT_TOO_LARGE",
            &["SELECT"],
            table(40_000),
            "SELECT",
            "40000 lines",
        ),
        ("FORM f. PERFORM f. ENDFORM.", "SYSTEM_NO_ROLL", &["PERFORM"; 3], Vec::new(), "PERFORM", "recursion"),
    ] {
        let found = traced(code, error, stack, variables);
        assert!(found.starts_with(origin) && found.contains(words), "{code}: {found}");
    }
    let program = report("SELECT * FROM z INTO TABLE u FOR ALL ENTRIES IN t WHERE k = t-k.");
    assert!(!trace(&program, &dump(&program, "DBSQL_SQL_ERROR", &["SELECT"], table(3))).unwrap().is_explained);
}

#[test]
fn a_dump_in_sap_code_is_traced_to_the_customers_call() {
    let program = report("FORM f. DATA(factor) = 0. CALL FUNCTION 'SAP_CONVERT' EXPORTING by = factor. ENDFORM.");
    let mut dump = dump(&program, "BCD_ZERODIVIDE", &["CALL"], Vec::new());
    (dump.program, dump.include, dump.procedure) =
        (Some("SAPLSC".into()), Some("LSCU01".into()), Some("SAP_CONVERT".into()));
    let (program_name, include, procedure) = (dump.program.clone(), dump.include.clone(), dump.procedure.clone());
    dump.stack.insert(0, Frame { program: program_name, include, procedure, line: dump.line, ..Frame::default() });
    let slice = trace(&program, &dump).unwrap();
    assert_eq!(
        format!("{} | {}", slice.origin.line(), slice.cause),
        "4 | The dump is inside SAPLSC, SAP_CONVERT, line 4. The nearest customer code on the call stack is F in ZA, \
         line 4: CALL FUNCTION 'SAP_CONVERT' EXPORTING by = factor. Line 3 sets factor to 0."
    );
}

#[test]
fn the_failing_statement_is_followed_when_it_moves_and_missed_when_it_goes() {
    let line = |number, text: &str| SourceLine { number, text: text.into(), stop: number == 3 };
    let dump = Dump {
        include: Some(format!("{:=<30}CM007", "ZCL_A")),
        procedure: Some("RUN".into()),
        line: Some(3),
        source: vec![line(1, "METHOD run."), line(2, "a = 1."), line(3, "b= a / c.")],
        ..Dump::default()
    };
    for (body, expected) in [
        ("a = 1.\nb = a / c.", (Some(1), false)),
        ("a = 1.\nc = 2.\n  b = a / c.", (Some(2), true)),
        ("a = 1.\nb = a.", (None, true)),
    ] {
        let program =
            program(&[("zcl_a.clas.abap", &class("zcl_a", "", "", &format!("METHOD run.\n{body}\nENDMETHOD.")))]);
        let stop = program.stop(&dump).unwrap();
        assert_eq!((stop.place.and_then(|place| place.position()), stop.differs), expected, "{body}");
    }
}

#[test]
fn a_function_module_is_found_though_a_dump_counts_its_signature_differently() {
    let source =
        "FUNCTION z_share\n  IMPORTING VALUE(n) TYPE i\n  EXPORTING VALUE(r) TYPE i.\n  r = 1 / n.\nENDFUNCTION.";
    let line = |number, text: &str| SourceLine { number, text: text.into(), stop: number == 9 };
    let dump = Dump {
        program: Some("SAPLZA".into()),
        include: Some("LZAU01".into()),
        procedure: Some("Z_SHARE".into()),
        line: Some(9),
        source: vec![line(8, "*\"------"), line(9, "r = 1 / n."), line(10, "ENDFUNCTION.")],
        ..Dump::default()
    };
    let program = program(&[("za.fugr.z_share.abap", source)]);
    let stop = program.stop(&dump).unwrap();
    assert_eq!((stop.place.map(|place| place.line()), stop.differs), (Some(4), false));
}

#[test]
fn a_syntax_error_names_the_broken_include_with_its_line_and_the_compilers_message() {
    let include = format!("{:=<30}CM004", "ZCL_A");
    let text = format!(
        "Runtime Errors  SYNTAX_ERROR\nWhat happened?\n    In include \"{include}  \", in line 2 of program\n     \"ZCL_A\", \
         the following syntax errors\n    have occurred:\n    Type \"TY_GONE\" is unknown.\n"
    );
    let broken =
        class("zcl_a", "", "", "METHOD a.\nDATA x TYPE i.\nENDMETHOD.\nMETHOD b.\nDATA x TYPE ty_gone.\nENDMETHOD.");
    let program = program(&[("za.prog.abap", "REPORT za. zcl_a=>a( )."), ("zcl_a.clas.abap", &broken)]);
    let syntax_error = Dump::read(&text).unwrap().syntax_error;
    let slice =
        trace(&program, &Dump { syntax_error, ..dump(&program, "SYNTAX_ERROR", &["zcl_a=>"], Vec::new()) }).unwrap();
    assert_eq!(slice.origin.text(), "DATA x TYPE ty_gone");
    assert_eq!(
        slice.cause,
        format!("The include {include} of class ZCL_A does not compile. Line 2: Type \"TY_GONE\" is unknown.")
    );
}
