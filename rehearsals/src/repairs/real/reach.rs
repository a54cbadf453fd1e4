//! Which tests depend on which safeguard. One run with a probe at each spares a run for all those that no test needs.

use std::collections::{BTreeMap, BTreeSet};

use abap::Include;
use anyhow::Result;

use super::safeguard::{self, Safeguard};
use crate::repairs::Labs;
use crate::repairs::files::{self, Files};
use crate::repairs::test_include::{self, OracleTest};

/// A failed assertion that lets its test go on is the one way to say something in the result of a test run.
const PROBE: &str = "CLASS zcl_rehearsal_probe DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    CLASS-METHODS pass IMPORTING name TYPE string VALUE(subrc) TYPE i RETURNING VALUE(unchanged) TYPE i.
ENDCLASS.
CLASS zcl_rehearsal_probe IMPLEMENTATION.
  METHOD pass.
    cl_abap_unit_assert=>fail( msg = name quit = 0 ).
    unchanged = subrc.
  ENDMETHOD.
ENDCLASS.";

pub struct Candidate {
    pub file: String,
    pub safeguard: Safeguard,
    /// The tests in which it turns the run aside.
    pub tests: BTreeSet<OracleTest>,
}

pub async fn candidates(labs: &Labs<'_>, sources: &Files, tests: &[OracleTest]) -> Result<Vec<Candidate>> {
    let has_code = |file: &str| {
        files::class_part(file).is_some_and(|(_, part)| matches!(part, Include::Main | Include::Implementations))
    };
    let code: Vec<(&String, &String)> = sources.iter().filter(|(file, _)| has_code(file)).collect();
    let name = |file: &str, number: usize| format!("{file}:{number}");

    let mut probed = sources.clone();
    probed.insert("zcl_rehearsal_probe.clas.abap".into(), PROBE.into());
    for (file, text) in &code {
        let probe = |number| {
            format!("sy-subrc = zcl_rehearsal_probe=>pass( name = `{}` subrc = sy-subrc ).", name(file, number))
        };
        probed.insert((*file).clone(), safeguard::with_probes(text, probe));
    }
    let results = test_include::run(&labs.start(&probed, None).await?.colleague, tests).await?;
    let mut passed = BTreeMap::<&str, BTreeSet<&OracleTest>>::new();
    for (test, alerts) in &results {
        for message in alerts.iter().filter_map(|alert| alert.title.split('\'').nth(1)) {
            passed.entry(message).or_default().insert(test);
        }
    }

    let safeguards =
        code.iter().flat_map(|(file, text)| Safeguard::all_in(text).into_iter().map(move |found| (*file, found)));
    let candidates = safeguards.map(|(file, safeguard)| {
        let tests = safeguard.probes.iter().filter_map(|number| passed.get(name(file, *number).as_str())).flatten();
        Candidate { file: file.clone(), tests: tests.copied().cloned().collect(), safeguard }
    });
    Ok(candidates.filter(|candidate| !candidate.tests.is_empty()).collect())
}
