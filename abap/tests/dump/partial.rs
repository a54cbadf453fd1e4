//! A part of a dump says less than the whole, and nothing else.

use abap::dump::Dump;

use crate::*;

#[test]
fn a_header_alone_names_what_is_missing() {
    let dump = read(LONG_TEXT.split("|Short Text").next().unwrap());
    assert_eq!([&dump.runtime_error, &dump.program].map(Option::as_deref), [ERROR, "ZFREIGHT_LIST"].map(Some));
    let lacks = ["the line where it stopped", "the user", "the source extract", "the call stack", "the variables"];
    assert_eq!(dump.missing(), lacks);
}

#[test]
fn a_stack_that_breaks_off_keeps_its_depth() {
    let dump = read(LONG_TEXT.split("|    2 FORM").next().unwrap());
    assert_eq!((dump.stack_depth, dump.stack.len()), (Some(3), 1));
    assert_eq!(dump.missing(), ["part of the call stack", "the variables"]);
}

#[test]
fn the_top_frame_stands_in_for_a_lost_termination_chapter() {
    let dump = read(from(LONG_TEXT, "|Active Calls/Events"));
    assert_eq!((dump.include.as_deref(), dump.line), (Some(INCLUDE), Some(4)));
    assert_eq!(dump.missing(), ["the runtime error", "the user", "the source extract"]);
}

#[test]
fn rows_from_the_middle_of_the_stack_are_not_the_stop() {
    for text in [from(BUG_REPORT, "2 FORM"), from(UNFORMATTED, "|Name              |N0|LO_TARIFF")] {
        let dump = read(text);
        assert_eq!((dump.stack.len(), dump.stack_depth, dump.line, &dump.program), (2, None, None, &None));
        assert_eq!(dump.variables(), []);
    }
}

#[test]
fn a_procedure_named_dump_does_not_make_its_program_a_runtime_error() {
    let dump = read("Active Calls/Events\n2 WRITE_DUMP ZLOG_WRITER ZLOG_WRITER 7\n");
    assert_eq!(dump.runtime_error, None);
    let dump = read("2 METHOD ZLOG ZLOG 7\n  LCL=>RUN\n1 WRITE_DUMP ZLOG_WRITER ZLOG_WRITER 9\n");
    assert_eq!(dump.runtime_error, None);
}

/// The program is left out: where the stop is lost, it is the one in the header.
#[test]
fn no_cut_changes_a_value() {
    for text in [LONG_TEXT, UNFORMATTED, SUMMARY, DOCUMENT] {
        let whole = read(text);
        let cuts = text.char_indices().step_by(text.len() / 500 + 1).map(|(index, _)| text.split_at(index));
        for part in cuts.flat_map(|(head, tail)| [head, tail]) {
            let Ok(dump) = Dump::read(part) else { continue };
            let agrees = facts(&dump).into_iter().zip(facts(&whole)).all(|(own, all)| own.is_none() || own == all);
            assert!(agrees, "{:?} from:\n{part}", facts(&dump));
            assert!(dump.variables().iter().all(|variable| whole.variables().contains(variable)), "{part}");
        }
    }
}

#[test]
fn a_file_cut_inside_a_character_is_still_utf8() {
    let inside = GERMAN.find("Zürich").unwrap() + 2;
    assert_eq!(Dump::from_bytes(&GERMAN.as_bytes()[..inside]).unwrap().short_text, read(GERMAN).short_text);
}

fn facts(dump: &Dump) -> Vec<Option<String>> {
    let names = [&dump.runtime_error, &dump.exception, &dump.include, &dump.procedure, &dump.user].map(Clone::clone);
    let numbers = [dump.line, dump.stack_depth].map(|number| number.map(|number| number.to_string()));
    names.into_iter().chain(numbers).collect()
}

fn from<'a>(text: &'a str, start: &str) -> &'a str {
    &text[text.find(start).unwrap()..]
}
