//! The dump reader. `fixtures/` holds one invented dump in each form; the tests paste, cut and damage it.

mod damage;
mod forms;
mod languages;
mod partial;
mod reports;
mod samples;
#[path = "../../../tests/support/shared.rs"]
mod shared;
mod values;

use abap::dump::Dump;

const LONG_TEXT: &str = include_str!("fixtures/long-text.txt");
const GERMAN: &str = include_str!("fixtures/long-text-german.txt");
const UNFORMATTED: &str = include_str!("fixtures/unformatted.txt");
const DOCUMENT: &str = include_str!("fixtures/document.xml");
const SUMMARY: &str = include_str!("fixtures/summary.html");
const SUMMARY_COPY: &str = include_str!("fixtures/summary-copy.txt");
const ERROR_PAGE: &str = include_str!("fixtures/error-page.html");
const BUG_REPORT: &str = include_str!("fixtures/bug-report.md");
const FORMS: [&str; 8] = [LONG_TEXT, GERMAN, UNFORMATTED, DOCUMENT, SUMMARY, SUMMARY_COPY, ERROR_PAGE, BUG_REPORT];

const ERROR: &str = "COMPUTE_INT_ZERODIVIDE";
const PROGRAM: &str = "ZCL_FREIGHT===================CP";
const INCLUDE: &str = "ZCL_FREIGHT===================CM002";

fn read(text: &str) -> Dump {
    Dump::read(text).unwrap_or_else(|error| panic!("{error}:\n{text}"))
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

#[track_caller]
fn assert_stops_in_the_method(dump: &Dump) {
    let names = [&dump.runtime_error, &dump.program, &dump.include, &dump.procedure].map(Option::as_deref);
    assert_eq!(names, [ERROR, PROGRAM, INCLUDE, "WEIGHT_PER_PARCEL"].map(Some));
    assert_eq!((dump.line, dump.stack_depth), (Some(4), Some(3)));
    let lines: Vec<_> = dump.stack.iter().map(|frame| frame.line).collect();
    assert_eq!(lines, [4, 27, 12].map(Some));
}

/// The text as Windows programs save it must read the same.
fn assert_encodings_change_nothing(name: &str, text: &str) {
    let windows = each_line(text, |line| format!("{line}\r"));
    let windows = if text.ends_with('\n') { &windows } else { windows.trim_end_matches(['\r', '\n']) };
    let marked = format!("\u{feff}{windows}");
    let files = [
        ("CRLF", windows.as_bytes().to_vec()),
        ("UTF-8 with a mark", marked.clone().into_bytes()),
        ("UTF-16LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("Windows-1252", encoding_rs::WINDOWS_1252.encode(windows).0.into_owned()),
    ];
    let original = read(text);
    for (form, bytes) in files {
        assert_eq!(Dump::from_bytes(&bytes).as_ref(), Ok(&original), "{name} as {form}");
    }
}
