//! Reading an ABAP Unit run: which tests passed, and what went wrong with the others.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use abap::semantics::Program;
use abap::values::{self, Gate, Unmasked};
use abap::{Object, Sources};
use adt::{Alert, TestRun};
use regex::Regex;

/// The run with every text of its alerts passed through the gate. `tests` is their source.
pub fn masked(mut run: TestRun, gate: &Gate, tests: &str) -> TestRun {
    for text in alerts_mut(&mut run).flat_map(|alert| alert.details.iter_mut().chain([&mut alert.title])) {
        let source = values::TestRun { test: tests, may_read_data: true };
        *text = gate.alert(&Unmasked::new(std::mem::take(text)), source).into_inner();
    }
    run
}

pub fn alerts_mut(run: &mut TestRun) -> impl Iterator<Item = &mut Alert> {
    let classes = run.classes.iter_mut();
    let of_classes =
        classes.flat_map(|it| it.methods.iter_mut().flat_map(|method| &mut method.alerts).chain(&mut it.alerts));
    of_classes.chain(&mut run.alerts)
}

/// The tests that ran with no alert on any level, each as `CLASS=>METHOD`.
pub fn passed(run: &TestRun) -> BTreeSet<String> {
    let classes = run.classes.iter().filter(|class| class.alerts.is_empty() && !run.alerts.iter().any(is_serious));
    let tests = classes.flat_map(|class| {
        let methods = class.methods.iter().filter(|method| method.alerts.is_empty());
        methods.map(|method| test_name(&class.name, &method.name))
    });
    tests.collect()
}

/// The tests that the source declares, whether or not they run. Those of an abstract class run under other names.
pub fn declared(object: &Object, sources: &Sources) -> BTreeSet<String> {
    let program = Program::of(object, sources);
    let classes = program.classes_in(object).into_iter().filter(|class| class.is_for_testing() && !class.is_abstract());
    let tests = classes.flat_map(|class| {
        // A superclass that is not at hand may bring any number of tests.
        let unseen = class.lineage().last().and_then(|eldest| eldest.superclass_name()).map(|_| "*");
        let methods = class.lineage().into_iter().flat_map(|class| class.methods());
        let names = methods.filter(|method| method.signature().is_test).map(|method| method.name()).chain(unseen);
        names.map(move |method| test_name(class.name(), method))
    });
    tests.collect()
}

fn test_name(class: &str, method: &str) -> String {
    format!("{class}=>{method}").to_uppercase()
}

/// The alerts that kept this test from passing. A dump takes its whole class down, and lists no methods.
pub fn alerts_of<'a>(run: &'a TestRun, test: &str) -> Vec<&'a Alert> {
    let (class_name, method_name) = test.split_once("=>").unwrap_or((test, ""));
    let classes = run.classes.iter().filter(|class| class.name.eq_ignore_ascii_case(class_name));
    let own = classes.flat_map(|class| {
        let methods = class.methods.iter().filter(|method| method.name.eq_ignore_ascii_case(method_name));
        methods.flat_map(|method| &method.alerts).chain(&class.alerts)
    });
    own.chain(run.alerts.iter().filter(|alert| is_serious(alert))).collect()
}

/// For each of these tests that did not pass, its name and the reason.
pub fn failures<'a>(run: &TestRun, tests: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let passed = passed(run);
    let reason = |test| alerts_of(run, test).first().map_or("it did not run".into(), |alert| describe(alert));
    tests.into_iter().filter(|test| !passed.contains(*test)).map(|test| format!("{test} ({})", reason(test))).collect()
}

pub fn describe(alert: &Alert) -> String {
    const MOST_CHARACTERS: usize = 400;
    let parts = [&alert.title].into_iter().chain(&alert.details).map(|part| part.trim().trim_end_matches('.'));
    parts.collect::<Vec<_>>().join("; ").chars().take(MOST_CHARACTERS).collect()
}

/// The value that a failed assertion saw, for a test that does not state it itself.
pub fn value_in_saps_words(alert: &Alert) -> Option<String> {
    static VALUES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?s)Expected \[.*\] Actual \[(.*)\]").expect("the pattern is valid"));
    alert.details.iter().find_map(|detail| Some(VALUES.captures(detail)?[1].to_owned()))
}

/// A run also reports that a class has no tests, and other things that take nothing from a pass.
fn is_serious(alert: &Alert) -> bool {
    alert.severity != "tolerable"
}
