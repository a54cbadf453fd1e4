//! The text of copies. `tests/e2e/trials` runs such copies in the lab.

use abap::{ObjectName, Source};

use super::*;

const TEST: &str =
    "CLASS ltc DEFINITION FOR TESTING RISK LEVEL HARMLESS. PRIVATE SECTION. METHODS it FOR TESTING. ENDCLASS.
    CLASS ltc IMPLEMENTATION. METHOD it. zcl_a=>run( ). ENDMETHOD. ENDCLASS.";

fn class(name: &str, additions: &str, body: &str) -> (String, String) {
    let text = format!(
        "CLASS {name} DEFINITION PUBLIC{additions}. PUBLIC SECTION. CLASS-METHODS: run RETURNING VALUE(r) TYPE i, save. ENDCLASS.
CLASS {name} IMPLEMENTATION.\nMETHOD run.\n{body}\nENDMETHOD.\nMETHOD save. COMMIT WORK. ENDMETHOD.\nENDCLASS."
    );
    (format!("{name}.clas.abap"), text)
}

fn copy_of(files: &[(String, String)], scope: CopyScope) -> FencedCopy {
    copy_marked(files, scope, None)
}

/// `line` is that of the dump in the class's main text.
fn copy_marked(files: &[(String, String)], scope: CopyScope, line: Option<u32>) -> FencedCopy {
    let mut program = Program::default();
    program.add_files(files.iter().map(|(name, text)| (name.as_str(), text.as_str())), false);
    let name = |name| ObjectName::new(name).unwrap();
    let (changed, tests) = ([Object::class(name("ZCL_A"))], Source::new(TEST));
    let program = &with_tests(&program, &changed[0], tests.as_str());
    let plan = Plan {
        program,
        changed: &changed,
        standard: &[],
        tests: tests.as_str(),
        stop: line.and_then(|line| program.place_at(&changed[0], Include::Main, line)),
        text_symbols: &TextSymbols::new(),
        names: &TrialNames { class: name("ZCL_TRIAL"), program: name("ZTRIAL") },
        may_write: false,
    };
    plan.copy(scope)
}

/// The body of the method as it is copied, with `#` for each fence.
fn fenced(body: &str) -> String {
    let copy = copy_of(&[class("zcl_a", "", body)], CopyScope::AllThatIsNeeded);
    let text = copy.sources.get(Include::Main).to_string();
    let text = (0..copy.fences.len()).fold(text, |text, number| text.replace(&signals::fence(number), "# "));
    text.split_once("METHOD run.\n").unwrap().1.split_once("\nENDMETHOD.").unwrap().0.to_owned()
}

#[test]
fn a_fence_stands_where_abap_allows_one_and_moves_no_line() {
    for expected in [
        "r = 1.\n# COMMIT WORK.",
        "DATA rows TYPE TABLE OF i. # DELETE: rows INDEX 1, ztab FROM TABLE rows.",
        "# CASE r. WHEN 1. WHEN cl_other=>get( ). ENDCASE.",
        "# WHILE cl_other=>next( ) = 1. ENDWHILE.",
        "# EXEC SQL. DELETE FROM ztab ENDEXEC.",
        "# this is no statement.",
        "DATA other TYPE REF TO cl_other. # CREATE OBJECT other. other->run( ).",
        "# r = cl_other=>count. r = if_other=>count. r = cl_abap_typedescr=>describe_by_data( r )->length.",
        "CALL METHOD other->(name). CALL METHOD other->('RUN'). ASSIGN other->(name) TO <a>.",
        "# CALL METHOD cl_other=>(name).\n# CALL METHOD ('CL_OTHER')=>run.\n# ASSIGN ('CL_OTHER=>A') TO <a>.",
        "CALL METHOD ('CL_ABAP_CONV_CODEPAGE')=>create_in.",
        "# CREATE OBJECT other TYPE (name).\n# CALL METHOD (name)=>(method).",
        "DATA rows TYPE TABLE OF i. MODIFY rows FROM r. SELECT SINGLE a FROM ztab INTO @r.",
    ] {
        assert_eq!(fenced(&expected.replace("# ", "")), expected);
    }
    assert_eq!(fenced("IF r = 1. ELSEIF cl_b=>is( ). ENDIF."), "IF r = 1. ELSEIF 1 = 1. # ELSEIF cl_b=>is( ). ENDIF.");
    assert_eq!(fenced("ASSIGN (name) TO <a>."), "IF name CS '=>'. # ENDIF. ASSIGN (name) TO <a>.");
    assert_eq!(
        fenced("name = 'CL_ABAP_CONV_IN_CE'.\nCALL METHOD (name)=>create."),
        "name = 'CL_ABAP_CONV_IN_CE'.\nIF name <> 'CL_ABAP_CONV_IN_CE'. # ENDIF. CALL METHOD (name)=>create."
    );
    assert!(fenced(&format!("r = 1.{} COMMIT WORK.", " r = 2.".repeat(33))).lines().all(|line| line.len() <= 255));
}

#[test]
fn an_instance_whose_class_is_not_named_is_one_of_the_copy() {
    assert_eq!(
        fenced("DATA a TYPE REF TO zcl_a. a = NEW #( ). CREATE OBJECT a."),
        "DATA a TYPE REF TO zcl_trial. a = NEW zcl_trial( ). CREATE OBJECT a TYPE zcl_trial."
    );
}

#[test]
fn the_statement_that_dumped_is_found_below_a_line_that_had_to_be_broken() {
    let long = format!("IF r = 1. COMMIT WORK. ENDIF.{}", " r = 2.".repeat(28));
    let copy = copy_marked(&[class("zcl_a", "", &format!("{long}\nr = 1 / r."))], CopyScope::Changed, Some(5));
    assert_eq!(copy.stop.unwrap().lines, 5..=5);
}

#[test]
fn only_what_names_a_copy_or_may_have_an_effect_is_copied() {
    let files = [
        class("zcl_a", "", "zcl_clean=>run( ). zcl_caller=>run( ). zcl_saver=>run( )."),
        class("zcl_clean", "", ""),
        class("zcl_caller", "", "DATA a TYPE REF TO zcl_a."),
        class("zcl_saver", "", "IF r = 1. UPDATE ztab SET a = 1. ENDIF."),
        class("zcl_unused", "", "zcl_a=>run( )."),
    ];
    let copied = |scope| Vec::from_iter(copy_of(&files, scope).copied.iter().map(Object::to_string));
    assert_eq!(copied(CopyScope::AllThatIsNeeded), ["ZCL_A", "ZCL_CALLER", "ZCL_SAVER"]);
    assert_eq!(copied(CopyScope::Changed), ["ZCL_A"]);
    let is_fenced = |scope, statement: &str| copy_of(&files, scope).fences.iter().any(|it| it.statement == statement);
    assert!(is_fenced(CopyScope::Changed, "zcl_saver=>run( )") && !is_fenced(CopyScope::Changed, "zcl_clean=>run( )"));
    assert!(is_fenced(CopyScope::Tests, "zcl_a=>run( )"));
}

#[test]
fn code_that_no_fence_could_precede_does_not_run() {
    let heir = copy_of(&[class("zcl_a", " INHERITING FROM cl_other", "")], CopyScope::AllThatIsNeeded);
    assert!(heir.fences.iter().any(|fence| fence.statement == "zcl_a=>run( )"));

    let old_test = TEST.replace("ltc", "ltc_old").replace("DEFINITION", "DEFINITION INHERITING FROM zcl_unread");
    let files = [
        class("zcl_a", "", ""),
        ("zcl_a.clas.testclasses.abap".into(), old_test),
        ("zcl_a.clas.locals_imp.abap".into(), "INCLUDE zunread.".into()),
    ];
    let copy = copy_of(&files, CopyScope::AllThatIsNeeded).sources;
    assert_eq!(copy.get(Include::TestClasses).as_str().matches("RISK LEVEL CRITICAL").count(), 1);
    assert!(copy.get(Include::Implementations).is_empty());
}
