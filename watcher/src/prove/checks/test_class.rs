//! The shape of a new test: one harmless class with the given name, and hand-written doubles if need be.

use abap::{Definition, Include, Object, Outline, Source, Sources, Statement};

use super::additions::objection_to;
use super::handlers::catches_all;
use super::{Screening, assertions, quote, test_calls};
use crate::prove::trial::Task;

/// A local class under any other name could stand in for a global one, such as the target or ABAP Unit.
const DOUBLE_PREFIXES: [&str; 3] = ["LTD_", "LTH_", "LCL_"];

/// Returns the test's outline.
pub(super) fn check(test: &str, target: &Object, code: &Outline, task: &Task, screening: &mut Screening) -> Outline {
    let test = Outline::of(&Sources::from_iter([(Include::TestClasses, Source::new(test))]));
    let name = task.test_class.as_str();
    match test.definition(name) {
        Some(class)
            if class.is_for_testing()
                && class.header.has("RISK LEVEL HARMLESS")
                && class.header.has("DURATION SHORT") => {}
        _ => screening
            .refuse(format!("the test must be the class {name}, FOR TESTING RISK LEVEL HARMLESS DURATION SHORT")),
    }
    for class in &test.definitions {
        check_definition(class, name, screening);
    }
    for statement in test.loose.iter().filter(|statement| !is_introduction(statement, target, &test)) {
        screening.refuse(format!("the test has a statement outside its classes: {}", quote(statement)));
    }
    for member in test.definitions.iter().flat_map(|class| &class.members).map(|(_, member)| member) {
        objection_to(member, code)
            .into_iter()
            .for_each(|objection| screening.refuse(format!("the test holds {objection}")));
    }
    for method in &test.methods {
        if method.header.tokens.len() > 2 || test.definition(&method.class).is_none() {
            screening
                .refuse(format!("the test has a method that is not its own plain ABAP: {}", quote(&method.header)));
        }
        let is_call_of_target =
            |statement: &Statement| test_calls::calls_procedure_of(target, code, &task.dump, statement);
        for statement in method.body.iter().filter(|statement| !is_call_of_target(statement)) {
            check_statement(statement, method.class == name, code, screening);
        }
    }
    test_calls::check(&test, target, code, &task.dump, screening);
    assertions::check(&test, name, target, code, screening);
    test
}

fn check_definition(class: &Definition, test_name: &str, screening: &mut Screening) {
    let name = &class.name;
    let is_test_class = name == test_name;
    if !is_test_class && !DOUBLE_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
        screening.refuse(format!("the test defines {name}. Name a test double LTD_…"));
    }
    if class.signatures().any(|method| method.is_test) != is_test_class {
        screening.refuse(format!("test methods belong in {test_name}, and it needs at least one"));
    }
    if is_test_class && (class.header.has("INHERITING FROM") || class.header.has("ABSTRACT")) {
        screening.refuse("the test class may not be abstract or inherit");
    }
}

/// `CLASS test DEFINITION DEFERRED`, or `CLASS target DEFINITION LOCAL FRIENDS test`.
fn is_introduction(statement: &Statement, target: &Object, test: &Outline) -> bool {
    let is_own = |at: usize| statement.word(at).is_some_and(|name| test.definition(name).is_some());
    let defers = is_own(1) && statement.has_at(2, "DEFINITION DEFERRED") && statement.tokens.len() == 4;
    let befriends = statement.word(1) == Some(target.name.as_str())
        && statement.has_at(2, "DEFINITION LOCAL FRIENDS")
        && (5..statement.tokens.len()).all(is_own);
    statement.starts_with("CLASS") && (defers || befriends)
}

fn check_statement(statement: &Statement, is_in_test_class: bool, code: &Outline, screening: &mut Screening) {
    let is_exception_of_double = !is_in_test_class && statement.starts_with("RAISE EXCEPTION");
    let objection = if statement.starts_with_any(&["SELECT", "READ ENTITIES", "READ ENTITY"]) {
        // A failed assertion would carry the rows to the model.
        Some(format!("a database read: {}", quote(statement)))
    } else if (statement.starts_with_any(&["RAISE", "ASSERT", "MESSAGE"]) || statement.has("THROW"))
        && !is_exception_of_double
    {
        Some(format!("a statement that raises an error itself: {}", quote(statement)))
    } else if catches_all(statement) {
        Some(format!("a catch-all: {}", quote(statement)))
    } else if is_in_test_class && statement.starts_with_any(&["RETURN", "CHECK", "EXIT", "CONTINUE"]) {
        Some(format!("a way around its assertion: {}", quote(statement)))
    } else {
        objection_to(statement, code)
    };
    objection.into_iter().for_each(|objection| screening.refuse(format!("the test holds {objection}")));
}
