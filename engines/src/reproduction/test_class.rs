//! The source of a test class, with its doubles. It needs no more than release 7.40, but for SAP's own doubles.

use std::collections::BTreeSet;

use super::NoCall;
use super::assertion::{Assertion, Expected};
use super::builder::{DATABASE, FUNCTIONS};
use super::call::{Call, DOUBLE, TEST_CLASS};
use crate::Briefing;

/// SAP's frameworks for doubles, without `cl_` or `if_`. They came with releases 7.52 and 7.56.
pub(super) const FOR_TABLES: &str = "osql_test_environment";
pub(super) const FOR_FUNCTIONS: &str = "function_test_environment";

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
    let (tables, functions) = (calls().flat_map(|call| &call.tables), calls().flat_map(|call| &call.functions));
    let (mut members, mut methods) = environments(&tables.collect(), &functions.collect());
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

/// The members and methods that put SAP's doubles in the place of these database tables and function modules.
fn environments(tables: &BTreeSet<&String>, functions: &BTreeSet<&String>) -> (String, Vec<String>) {
    let (mut members, mut create, mut clear) = (String::new(), Vec::new(), Vec::new());
    for (attribute, framework, names) in [(DATABASE, FOR_TABLES, tables), (FUNCTIONS, FOR_FUNCTIONS, functions)] {
        if names.is_empty() {
            continue;
        }
        let separator = if names.len() > 1 { "\n  " } else { " " };
        let list: String = names.iter().map(|name| format!("{separator}( '{name}' )")).collect();
        members += &format!("    CLASS-DATA {attribute} TYPE REF TO if_{framework}.\n");
        create.push(format!("{attribute} = cl_{framework}=>create( VALUE #({list} ) )."));
        clear.push(format!("{attribute}->clear_doubles( )."));
    }
    let destroy = Vec::from_iter((!tables.is_empty()).then(|| format!("{DATABASE}->destroy( ).")));
    let all = [("CLASS-", "class_setup", create), ("CLASS-", "class_teardown", destroy), ("", "setup", clear)];
    let mut methods = Vec::new();
    for (level, name, body) in all.iter().filter(|(.., body)| !body.is_empty()) {
        members += &format!("    {level}METHODS {name}.\n");
        methods.push(format!("  METHOD {name}.\n{}  ENDMETHOD.\n", indented(body)));
    }
    (members, methods)
}

fn indented(statements: &[String]) -> String {
    statements.iter().flat_map(|statement| statement.split('\n')).map(|line| format!("    {line}\n")).collect()
}
