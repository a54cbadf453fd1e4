//! Real and rewritten dumps against their model-labelled values. They live outside the repository, in `../shared`.

use std::fs;
use std::path::PathBuf;

use abap::dump::{Dump, Value};
use serde_json::Value as Json;

use crate::shared::shared;

#[test]
fn every_sample_gives_its_expected_values() {
    for (path, text) in samples() {
        let dump = Dump::read(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let found = serde_json::to_value(&dump).unwrap();
        let expected: Json = serde_json::from_slice(&fs::read(path.with_extension("expected.json")).unwrap()).unwrap();
        for (key, value) in expected.as_object().unwrap().iter().filter(|(key, _)| *key != "variables") {
            assert_eq!(&found[key], value, "{key} of {}", path.display());
        }
        for (name, value) in expected["variables"].as_object().into_iter().flatten() {
            let variable = dump.variables().iter().find(|variable| variable.name == *name);
            assert_eq!(
                variable.map(|v| v.value.to_string()).as_deref(),
                value.as_str(),
                "{name} of {}",
                path.display()
            );
        }
    }
}

#[test]
fn line_ends_and_encodings_change_nothing() {
    for (path, text) in samples() {
        crate::assert_encodings_change_nothing(&path.display().to_string(), &text);
    }
}

#[test]
fn the_whole_real_dump_is_read_in_full_and_its_other_forms_agree() {
    let Some(folder) = shared("dumps") else { return };
    let read = |name| Dump::from_bytes(&fs::read(folder.join(name)).unwrap()).unwrap();
    let long = read("adt-formatted-757-objref.txt");
    assert_eq!(long.missing(), [""; 0]);
    assert_eq!((long.source.len(), long.system_fields.len(), long.stack.len()), (50, 24, 7));

    let stop = long.source.iter().find(|line| line.stop).unwrap();
    assert_eq!(stop.number, 301);
    assert!(stop.text.ends_with(r#"= abap_true. " end of stack"#), "{}", stop.text);
    let table = long.variables().iter().find(|variable| variable.name == "%_SSCR[]").unwrap();
    let Value::Table { lines: 23, rows } = &table.value else { panic!("{table:?}") };
    assert_eq!((rows.len(), rows[2][6].as_str()), (5, "SC_TITLE"));

    let unformatted = read("adt-unformatted-757-objref.txt");
    assert_eq!(unformatted.stack, long.stack);
    assert_eq!(unformatted.system_fields, long.system_fields);

    let summary = read("adt-summary-757-objref.html");
    let places =
        |dump: &Dump| dump.stack.iter().map(|f| (f.procedure.clone(), f.include.clone(), f.line)).collect::<Vec<_>>();
    assert_eq!(places(&summary), places(&long));
    assert_eq!(summary.source.iter().find(|line| line.stop), Some(stop));
    assert_eq!(summary.short_text, long.short_text);
}

#[test]
fn only_the_dump_of_a_test_run_is_from_a_unit_test() {
    for (path, text) in samples() {
        let expected = path.ends_with("adt-summary-757-unit-test.html");
        assert_eq!(Dump::read(&text).unwrap().is_from_unit_test(), expected, "{}", path.display());
    }
}

#[test]
fn work_process_traces_are_no_dumps() {
    for file in shared("dumps").into_iter().flat_map(|folder| fs::read_dir(folder.join("traces")).unwrap()) {
        let path = file.unwrap().path();
        assert!(Dump::from_bytes(&fs::read(&path).unwrap()).is_err(), "{}", path.display());
    }
}

pub fn samples() -> Vec<(PathBuf, String)> {
    let Some(folder) = shared("dumps") else { return Vec::new() };
    let files = [folder.join("misread"), folder].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let files = files.map(|file| file.unwrap().path());
    let labelled = files.filter(|path| path.with_extension("expected.json").exists());
    let samples: Vec<_> = labelled.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect();
    assert!(!samples.is_empty(), "the folder of samples holds none");
    samples
}
