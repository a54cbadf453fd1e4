//! The source of a test class, with its doubles. It needs no more than release 7.40, but for doubles of tables.

use std::collections::BTreeSet;

use super::NoCall;
use super::assertion::{Assertion, Expected};
use super::builder::DATABASE;
use super::call::{Call, DOUBLE, TEST_CLASS};
use crate::Briefing;

#[derive(Debug, Clone, PartialEq)]
pub struct Test {
    pub source: String,
    /// What it expects of the fixed code, in sentences.
    pub outcome: String,
}

pub fn write(briefing: &Briefing, call: &Call, expected: &Expected) -> Result<Test, NoCall> {
    let assertion = Assertion::about(call, expected)?;
    let mut outcome = format!("The new test repeats the call that dumped, and expects {}.", assertion.in_words);
    if !call.incomplete.is_empty() {
        outcome += &format!(" Of {} it passes only what the dump shows.", call.incomplete.join(", "));
    }
    Ok(Test { source: source(briefing, &[("call_that_dumped".into(), call, assertion)]), outcome })
}

/// One class with the methods `CALL_1`, `CALL_2` and so on, so that one trial answers for all of them.
pub fn write_all(briefing: &Briefing, calls: &[Call], expected: &Expected) -> Result<String, NoCall> {
    let method = |(call, number)| Ok((format!("call_{number}"), call, Assertion::about(call, expected)?));
    Ok(source(briefing, &calls.iter().zip(1..).map(method).collect::<Result<Vec<_>, _>>()?))
}

fn source(briefing: &Briefing, tests: &[(String, &Call, Assertion)]) -> String {
    let name = briefing.test_class.to_lowercase();
    let calls = || tests.iter().map(|(_, call, _)| call);
    let tables: BTreeSet<&String> = calls().flat_map(|call| &call.tables).collect();
    let (mut members, mut methods) = if tables.is_empty() { Default::default() } else { table_doubles(&tables) };
    let mut doubles = String::new();
    for ((method, call, assertion), letter) in tests.iter().zip(('a'..='z').cycle()) {
        // The test stays in the include, beside those of earlier dumps and their doubles.
        let double = format!("ltd{}_{letter}", name.trim_start_matches("ltc"));
        let paragraphs = [&call.declarations, &call.preparation, &assertion.call, &assertion.statements];
        let body: Vec<String> = paragraphs.iter().filter(|lines| !lines.is_empty()).map(|it| indented(it)).collect();
        members += &format!("    METHODS {method} FOR TESTING RAISING cx_static_check.\n");
        methods.push(format!("  METHOD {method}.\n{}  ENDMETHOD.\n", body.join("\n")).replace(DOUBLE, &double));
        doubles.extend(call.doubles.iter().map(|source| source.replace(DOUBLE, &double) + "\n\n"));
    }

    let friends = calls().find_map(|call| call.friend_of.as_ref());
    let friends = friends.map(|class| format!("CLASS {class} DEFINITION LOCAL FRIENDS {name}.\n")).unwrap_or_default();
    let is_named_early = !friends.is_empty() || doubles.contains(TEST_CLASS);
    let opening = if is_named_early { format!("CLASS {name} DEFINITION DEFERRED.\n{friends}\n") } else { friends };
    format!(
        "{opening}{doubles}\"! Repeats a call that ended in {error}.\n\
         CLASS {name} DEFINITION FINAL FOR TESTING RISK LEVEL HARMLESS DURATION SHORT.\n  \
           PRIVATE SECTION.\n{members}\
         ENDCLASS.\n\n\
         CLASS {name} IMPLEMENTATION.\n{methods}\
         ENDCLASS.",
        doubles = doubles.replace(TEST_CLASS, &name),
        error = briefing.dump.runtime_error.as_deref().unwrap_or_default(),
        methods = methods.join("\n"),
    )
}

/// The members and methods that replace these database tables, so that the test does not depend on their rows.
fn table_doubles(tables: &BTreeSet<&String>) -> (String, Vec<String>) {
    let members = format!(
        "    CLASS-DATA {DATABASE} TYPE REF TO if_osql_test_environment.\n    \
         CLASS-METHODS class_setup.\n    CLASS-METHODS class_teardown.\n    METHODS setup.\n"
    );
    let separator = if tables.len() > 2 { "\n      " } else { " " };
    let list: String = tables.iter().map(|table| format!("{separator}( '{table}' )")).collect();
    let methods = [
        ("class_setup", format!("{DATABASE} = cl_osql_test_environment=>create( VALUE #({list} ) )")),
        ("class_teardown", format!("{DATABASE}->destroy( )")),
        ("setup", format!("{DATABASE}->clear_doubles( )")),
    ];
    (members, methods.map(|(name, statement)| format!("  METHOD {name}.\n    {statement}.\n  ENDMETHOD.\n")).into())
}

fn indented(statements: &[String]) -> String {
    statements.iter().flat_map(|statement| statement.split('\n')).map(|line| format!("    {line}\n")).collect()
}
