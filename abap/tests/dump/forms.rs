//! Each form of the same dump, and what pasting does to it.

use abap::dump::{Dump, MAX_BYTES, NotADump, SourceLine, Value};

use crate::*;

#[test]
fn the_long_text_is_read_in_full() {
    let dump = read(LONG_TEXT);
    assert_stops_in_the_method(&dump);
    assert_eq!(dump.missing(), [""; 0]);
    assert_eq!(
        [&dump.exception, &dump.user, &dump.main_program, &dump.short_text, &dump.error_analysis].map(Option::as_deref),
        ["CX_SY_ZERODIVIDE", "TESTER", "ZFREIGHT_LIST", "Division by zero", "An operand of a division was zero."]
            .map(Some)
    );
    assert_eq!(dump.source[1].text, "  DATA(label) = |{ iv_city } / { iv_route }|.");
    assert_eq!(
        dump.source[3],
        SourceLine { number: 4, text: "  rv_weight = iv_weight / iv_parcels.".into(), stop: true }
    );
    assert_eq!(dump.system_fields[0], ("SY-SUBRC".into(), "4".into()));
    assert_eq!(dump.exceptions[0].attributes[1], ("OPERATION".into(), "/".into()));
    let values: Vec<String> = dump.variables().iter().map(|variable| variable.value.to_string()).collect();
    let note = "Fragile | this side up, hand over at the rear door only and ring twice, since the front desk is closed";
    assert_eq!(values, ["Zürich", "0", "1200", "0070", note, "{12;40}", "{O:initial}"]);
    assert_eq!(dump.stack[1].variables[0].value, Value::Text("Bern".into()));
}

#[test]
fn german_and_unformatted_give_the_same_frames() {
    let english = read(LONG_TEXT);
    for dump in [GERMAN, UNFORMATTED].map(read) {
        assert_stops_in_the_method(&dump);
        assert_eq!((&dump.stack, &dump.user, &dump.exception), (&english.stack, &english.user, &english.exception));
    }
}

#[test]
fn boxes_with_titles_in_another_language_are_known_by_what_they_hold() {
    let titles = ["Source Code Extract", "Contents of system fields", "Active Calls/Events", "Selected Variables"];
    let foreign = titles.iter().fold(LONG_TEXT.to_owned(), |text, title| text.replace(title, "Autre chapitre"));
    assert_eq!(read(&foreign), read(LONG_TEXT));
}

#[test]
fn the_summary_and_a_copy_of_it_lack_only_the_variables() {
    for dump in [SUMMARY, SUMMARY_COPY].map(read) {
        assert_stops_in_the_method(&dump);
        assert_eq!(dump.missing(), ["the variables"]);
        assert_eq!((dump.source, dump.user.as_deref()), (read(LONG_TEXT).source, Some("TESTER")));
    }
}

#[test]
fn the_document_gives_no_line_because_its_link_counts_differently() {
    let expected = Dump {
        runtime_error: Some(ERROR.into()),
        exception: Some("CX_SY_ZERODIVIDE".into()),
        program: Some(PROGRAM.into()),
        user: Some("TESTER".into()),
        ..Dump::default()
    };
    assert_eq!(read(DOCUMENT), expected);
}

#[test]
fn messages_about_a_dump_give_the_little_they_hold() {
    assert_eq!(read(ERROR_PAGE), Dump { short_text: Some("Division by zero".into()), ..Dump::default() });
    for message in [
        "Runtime Error: 'TIME_OUT'. The OData request was not finished.",
        "02.03.2026 08:15:30 Internal session terminated with runtime error TIME_OUT (see ST22)",
    ] {
        assert_eq!(read(message), Dump { runtime_error: Some("TIME_OUT".into()), ..Dump::default() });
    }
}

#[test]
fn a_bug_report_with_stack_rows_gives_the_position() {
    assert_stops_in_the_method(&read(BUG_REPORT));
}

#[test]
fn the_older_sentence_and_the_short_form_give_the_position() {
    for text in [
        "Termination occurred in the ABAP program \"ZOLD \" - in \"TOTAL\".\nIn the source code you have the \
         termination point in line 9\nof the (Include) program \"ZOLD_F01 \".",
        "Trigger Location of Runtime Error\nProgram  ZOLD\nInclude  ZOLD_F01\nRow  9\nModule Name  TOTAL\n",
    ] {
        let dump = read(text);
        let names = [&dump.program, &dump.include, &dump.procedure].map(Option::as_deref);
        assert_eq!((names, dump.line), (["ZOLD", "ZOLD_F01", "TOTAL"].map(Some), Some(9)));
    }
}

#[test]
fn pasting_loses_neither_position_nor_values() {
    let without_boxes = each_line(LONG_TEXT, |line| line.trim_matches(['|', '-']).to_owned());
    let pastes = [
        ("fenced", format!("It fails:\n```\n{LONG_TEXT}```\nThanks")),
        ("in a pre element", format!("<pre><code>{LONG_TEXT}</code></pre>")),
        ("double-spaced", LONG_TEXT.replace('\n', "\n\n")),
        ("no-break spaces", LONG_TEXT.replace(' ', "\u{a0}")),
        ("blanks collapsed", each_line(LONG_TEXT, |line| line.split_whitespace().collect::<Vec<_>>().join(" "))),
        ("first column lost", each_line(LONG_TEXT, |line| line.chars().skip(1).collect())),
        ("CR line ends", LONG_TEXT.replace('\n', "\r")),
        ("indented", each_line(LONG_TEXT, |line| format!("    {line}"))),
        ("quoted in a mail", each_line(LONG_TEXT, |line| format!("> {line}"))),
        ("without boxes", without_boxes),
    ];
    let original = read(LONG_TEXT);
    for (paste, text) in pastes {
        println!("{paste}");
        let dump = read(&text);
        assert_stops_in_the_method(&dump);
        assert_eq!(dump.variables()[..4], original.variables()[..4]);
    }
}

#[test]
fn line_ends_and_encodings_change_nothing() {
    for (index, text) in FORMS.into_iter().enumerate() {
        assert_encodings_change_nothing(&format!("form {index}"), text);
    }
}

#[test]
fn a_second_dump_in_the_file_is_not_mixed_in() {
    let without_variables = LONG_TEXT.split("|Selected Variables").next().unwrap();
    assert_eq!(read(&format!("{without_variables}{GERMAN}")), read(without_variables));
    assert_eq!(read(&UNFORMATTED.repeat(2)), read(UNFORMATTED));
}

#[test]
fn other_files_are_refused() {
    for file in [
        &b""[..],
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"REPORT zhello.\n* Program ZHELLO\nTRY.\nCATCH cx_sy_zerodivide.\nENDTRY.\n",
        b"### What happened?\nThe button does nothing.\n",
        b"A  ** RABAX: level LEV_RX_ERROR_SAVE completed.\n",
        b"|Name|ID|Town|\n|Depot|AP|BERN|\n",
        b"<html><body><h4>Log on</h4></body></html>",
        b"{\"error\": \"TIME_OUT\"}",
    ] {
        assert_eq!(Dump::from_bytes(file), Err(NotADump::Unrecognised), "{}", file.escape_ascii());
    }
}

#[test]
fn a_dump_over_the_size_limit_is_refused() {
    let text = LONG_TEXT.to_owned() + &" ".repeat(MAX_BYTES + 1 - LONG_TEXT.len());
    assert_eq!(Dump::read(&text), Err(NotADump::TooLarge));
    assert_eq!(Dump::from_bytes(text.as_bytes()), Err(NotADump::TooLarge));
}
