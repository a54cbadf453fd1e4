//! What people put into a ticket, and what clients report of a dump.

use abap::dump::{Dump, NotADump};

use crate::*;

#[test]
fn the_names_are_found_on_lines_of_their_own_and_in_a_sentence() {
    for text in [
        "COMPUTE_INT_ZERODIVIDE\nCX_SY_ZERODIVIDE\n",
        "Runtime Errors\nCOMPUTE_INT_ZERODIVIDE\nExcept.\nCX_SY_ZERODIVIDE\n",
        "**Runtime error:**\n\n`COMPUTE_INT_ZERODIVIDE`\n\n**Exception:** CX_SY_ZERODIVIDE\n",
        "Since Monday the list dumps with COMPUTE_INT_ZERODIVIDE (CX_SY_ZERODIVIDE) for empty routes.",
        "ST22 shows COMPUTE_INT_ZERODIVIDE, exception CX_SY_ZERODIVIDE.\nCATCH CX_ROOT INTO lx_error.\n",
        "Me sale el error COMPUTE_INT_ZERODIVIDE con la excepción CX_SY_ZERODIVIDE.",
        "- COMPUTE_INT_ZERODIVIDE\n- CX_SY_ZERODIVIDE\n",
        "04.03.2025\t09:12:40\tLROJAS\t100\tCOMPUTE_INT_ZERODIVIDE\tCX_SY_ZERODIVIDE\tZLIST\n",
        "{code}Runtime Errors    COMPUTE_INT_ZERODIVIDE\nExcept.    CX_SY_ZERODIVIDE{code}\n",
    ] {
        let dump = read(text);
        assert_eq!(
            [&dump.runtime_error, &dump.exception].map(Option::as_deref),
            [ERROR, "CX_SY_ZERODIVIDE"].map(Some),
            "{text}"
        );
    }
    let two = "One job dumps with TIME_OUT and the other with CONVT_NO_NUMBER.";
    assert_eq!(Dump::read(two), Err(NotADump::Unrecognised));
}

#[test]
fn a_place_counts_only_in_the_sentence_that_names_the_error() {
    let place = |text: &str| {
        let Dump { program, include, line, .. } = read(text);
        (program, include, line)
    };
    let whole = (Some("ZLIST".into()), Some("ZLIST_F01".into()), Some(1204));
    assert_eq!(place("Short dump TIME_OUT in program ZLIST, include ZLIST_F01, line 1.204."), whole);
    assert_eq!(place("Short dump TIME_OUT. It works in program ZOTHER."), (None, None, None));
    assert_eq!(place("Short dump SYNTAX_ERROR in program ZCALLED."), (None, None, None));
}

#[test]
fn one_chapter_is_enough() {
    let happened = "What happened?\nThe current ABAP program \"ZLIST\" had to be\nterminated because of an error.\n";
    assert_eq!(read(happened).program.as_deref(), Some("ZLIST"));
    let source =
        read("It stops here:\n   11   total = 0.\n>>>>>   share = 1 / total.\n   13 ENDFORM.\n2 others too\n").source;
    assert_eq!(
        Vec::from_iter(source.iter().map(|line| (line.number, line.stop))),
        [(11, false), (12, true), (13, false)]
    );
}

#[test]
fn the_short_form_is_read_with_any_heading_and_thousands_mark() {
    let block = |labels: [&str; 4], line: &str, name: &str| {
        let [program, row, kind, module] = labels;
        format!("{program}   ZLIST\nInclude   ZLIST_F01\n{row}   {line}\n{kind}   (FORM)\n{module}   {name}\n")
    };
    let (english, spanish) =
        (["Program", "Row", "Module type", "Module Name"], ["Programa", "Línea", "Tipo", "Módulo"]);
    let caller = block(english, "7", "MAIN");
    for text in [
        block(english, "12.045", "TOTAL"),
        block(english, "12 045", "TOTAL"),
        block(spanish, "12\u{202f}045", "TOTAL"),
        block(["プログラム", "行", "タイプ", "名前"], "12,045", "TOTAL").replace("Include", "インクルード"),
        format!("Trigger Location of Exception\n{}", block(english, "12,045", "TOTAL")),
        format!(
            "Trigger Location of Runtime Error\n{}Missing RAISING Clause in Interface\n{caller}",
            block(english, "12045", "TOTAL")
        ),
        format!("Falta tratamiento\n{}Posición\n{}", block(spanish, "7", "MAIN"), block(spanish, "12.045", "TOTAL")),
    ] {
        let dump = read(&text);
        let names = [&dump.program, &dump.include, &dump.procedure].map(Option::as_deref);
        assert_eq!((names, dump.line), (["ZLIST", "ZLIST_F01", "TOTAL"].map(Some), Some(12045)), "{text}");
    }
    let only_the_caller = read(&format!("TIME_OUT\nMissing RAISING Clause in Interface\n{caller}"));
    assert_eq!(only_the_caller.line, None);
}

#[test]
fn a_stack_row_may_be_joined_with_its_name() {
    for joint in [" ", "", "\t"] {
        assert_eq!(read(&BUG_REPORT.replace("\n  ", joint)), read(BUG_REPORT), "{joint:?}");
    }
    let dump = read("Active Calls/Events\n2\tFORM\tZLIST\tZLIST_F01\t2.419\tTOTAL\n");
    assert_eq!((dump.line, dump.procedure.as_deref()), (Some(2419), Some("TOTAL")));
}

#[test]
fn rfc_clients_give_the_error_and_the_short_text() {
    const TEXT: &str = "Division by zero in program SAPLZFREIGHT .";
    for (text, error) in [
        (format!("ABAPRuntimeError: RFC_ABAP_RUNTIME_FAILURE (rc=3): key={ERROR}, message={TEXT} [MSG: class=]"), true),
        (format!("{{\n  codeString: 'RFC_ABAP_RUNTIME_FAILURE',\n  key: '{ERROR}',\n  message: '{TEXT}'\n}}"), true),
        (format!(r#"{{"codeString":"RFC_ABAP_RUNTIME_FAILURE","key":"{ERROR}","message":"{TEXT}"}}"#), true),
        (format!("com.sap.conn.jco.JCoException: (104) {ERROR}: {TEXT} (raised by system DEV|host)"), true),
        (format!("{{'codeString': 'RFC_ABAP_RUNTIME_FAILURE', 'key': '{ERROR}', 'message': '{TEXT}'}}"), true),
        (format!("{{ name: 'ABAPError',\n  code: 3,\n  key: '{ERROR}',\n  message: '{TEXT}' }}"), true),
        (format!("rfcSDKError[{TEXT}, RFC_ABAP_RUNTIME_FAILURE, {ERROR}, , , ]"), true),
        (format!("(104) JCO_ERROR_SYSTEM_FAILURE: {TEXT} (Remote shortdump: {ERROR} in system [DEV])"), true),
        (format!("JCoException: (104) JCO_ERROR_SYSTEM_FAILURE: {TEXT}\n  at com.sap.Client.run"), false),
        (format!("SAP.Middleware.Connector.RfcAbapRuntimeException: {TEXT}"), false),
    ] {
        let (short_text, program) = (Some(TEXT.into()), Some("SAPLZFREIGHT".into()));
        let expected = Dump { runtime_error: error.then(|| ERROR.into()), short_text, program, ..Dump::default() };
        assert_eq!(read(&text), expected, "{text}");
    }
    let no_dump = "ABAPApplicationError: RFC_ABAP_EXCEPTION (rc=5): key=NOT_FOUND, message=No entry";
    assert_eq!(Dump::read(no_dump), Err(NotADump::Unrecognised));
}

#[test]
fn services_and_job_logs_give_the_runtime_error() {
    for text in [
        r#"<?xml version="1.0"?><error><code>X</code><message>Runtime Error: &apos;RARE_ERROR&apos;.</message></error>"#,
        r#"{"error":{"message":{"value":"Runtime Error: \u0027RARE_ERROR\u0027. The request has ended."}}}"#,
        r#"{"error":{"code":"","message":"ABAP Runtime error 'RARE_ERROR'"}}"#,
        r#"{"error":{"code":"X","message":"Runtime Error: \"RARE_ERROR\"."}}"#,
        "<error><message>Laufzeitfehler: 'RARE_ERROR'. Die Verarbeitung wurde beendet.</message></error>",
        "Interner Modus wurde mit Laufzeitfehler RARE_ERROR abgebrochen (siehe ST22)",
        "ABAP/4 processor: RARE_ERROR\nJob cancelled",
    ] {
        assert_eq!(read(text).runtime_error.as_deref(), Some("RARE_ERROR"), "{text}");
    }
    let by_code = |code| Dump::read(&format!(r#"{{"error":{{"code":"{code}","message":"Laufzeit"}}}}"#));
    assert_eq!(by_code(ERROR).unwrap().runtime_error.as_deref(), Some(ERROR));
    assert_eq!(read(&format!("<rfc:Error><type>{ERROR}</type></rfc:Error>")).runtime_error.as_deref(), Some(ERROR));
    assert_eq!(by_code("ZORDER_LOCKED"), Err(NotADump::Unrecognised));
}

#[test]
fn empty_lines_cost_nothing_and_too_many_others_are_refused() {
    assert_eq!(read(&(LONG_TEXT.to_owned() + &"\n".repeat(500_000))), read(LONG_TEXT));
    assert_eq!(Dump::read(&(LONG_TEXT.to_owned() + &"x\n".repeat(400_000))), Err(NotADump::TooManyLines));
}
