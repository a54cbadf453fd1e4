//! Whom a new test may call: the target, ABAP Unit, test doubles, and what it takes to build the arguments.

use std::collections::BTreeSet;

use abap::dump::{Dump, Value};
use abap::{Definition, Method, Object, ObjectKind, Outline, Statement};

use super::effects::{called_procedure, effect_of};
use super::{Screening, quote};

/// A name matches by its start.
const TEST_FRAMEWORKS: [&str; 6] = [
    "CL_ABAP_UNIT_ASSERT",
    "CL_ABAP_TESTDOUBLE",
    "CL_OSQL_TEST_ENVIRONMENT",
    "CL_CDS_TEST_ENVIRONMENT",
    "CL_FUNCTION_TEST_ENVIRONMENT",
    "CL_BOTD_",
];

pub(super) fn check(test: &Outline, target: &Object, code: &Outline, dump: &Dump, screening: &mut Screening) {
    // Of the existing test classes, the doubles may be used.
    let has_tests = |class: &Definition| class.signatures().any(|method| method.is_test);
    let own = test.definitions.iter().chain(code.definitions.iter().filter(|class| !has_tests(class)));
    let mut allowed: BTreeSet<String> = own.map(|class| class.name.clone()).collect();
    allowed.extend(argument_classes(code, dump));
    allowed.extend(fixture_classes(code).into_iter().map(str::to_owned));
    let is_allowed = |class: &str| {
        let is_exception =
            class.rsplit('/').next().is_some_and(|name| name.trim_start_matches(['Z', 'Y']).starts_with("CX_"));
        allowed.contains(class) || is_exception || TEST_FRAMEWORKS.iter().any(|name| class.starts_with(name))
    };

    let members =
        test.definitions.iter().flat_map(|class| class.members.iter().map(|(_, member)| member).chain([&class.header]));
    let statements: Vec<&Statement> = members.chain(test.methods.iter().flat_map(|method| &method.body)).collect();
    for statement in &statements {
        for class in called_classes(statement, &statements).into_iter().filter(|class| !is_allowed(class)) {
            screening.refuse(format!(
                "the test calls {class}, which is not {target}, ABAP Unit, a test double or the type of an argument"
            ));
        }
        if calls_through_attribute(statement, code) {
            screening.refuse(format!("the test calls one of the target's collaborators: {}", quote(statement)));
        }
    }
}

/// Whether this is a plain call of the target's function module, or of one of its subroutines in its own program.
pub(super) fn calls_procedure_of(target: &Object, code: &Outline, dump: &Dump, statement: &Statement) -> bool {
    let Some((name, program)) = called_procedure(statement) else { return false };
    let is_own_program = |program: &str| match &target.kind {
        ObjectKind::FunctionModule { group } | ObjectKind::GroupInclude { group } => group.function_pool() == program,
        _ => dump
            .stack
            .iter()
            .any(|frame| frame.object().as_ref() == Some(target) && frame.program.as_deref() == Some(program)),
    };
    let is_target = match statement.starts_with("PERFORM") {
        true => program.is_some_and(is_own_program) && code.method("", &name).is_some(),
        false => matches!(target.kind, ObjectKind::FunctionModule { .. }) && name == target.name.as_str(),
    };
    is_target && effect_of(statement, |_| false).is_none() && !statement.has("THROW")
}

/// The classes of which the existing harmless tests make instances, to build the target or its arguments.
fn fixture_classes(code: &Outline) -> Vec<&str> {
    let classes = code.definitions.iter().filter(|class| class.header.has("RISK LEVEL HARMLESS"));
    let of_class = classes.flat_map(|class| {
        let bodies = code.methods.iter().filter(|method| method.class == class.name).flat_map(|method| &method.body);
        let all: Vec<&Statement> = class.members.iter().map(|(_, member)| member).chain(bodies).collect();
        let making = all.iter().filter(|statement| statement.has("NEW") || statement.starts_with("CREATE OBJECT"));
        making.flat_map(|statement| called_classes(statement, &all)).collect::<Vec<_>>()
    });
    of_class.collect()
}

/// The classes in the target's parameters, and those of the objects that its parameters and attributes held in the dump.
fn argument_classes(code: &Outline, dump: &Dump) -> Vec<String> {
    let classes = code.definitions.iter().filter(|class| !class.is_for_testing());
    let signatures =
        classes.flat_map(|class| class.signatures()).chain(code.methods.iter().filter_map(Method::own_signature));
    let parameters: Vec<_> = signatures.flat_map(|method| method.parameters).collect();
    let declared = parameters.iter().filter_map(|parameter| parameter.typing.strip_prefix("TYPE REF TO "));
    let variables = dump.stack.iter().flat_map(|frame| &frame.variables);
    let passed = variables.filter(|variable| {
        let attribute = variable.name.trim_start_matches("ME->");
        parameters.iter().any(|parameter| parameter.name == variable.name)
            || code.definitions.iter().any(|class| class.attribute(attribute).is_some())
    });
    let held = passed.filter_map(|variable| match &variable.value {
        Value::Reference(text) => text.split_once("\\CLASS=").map(|(_, class)| class.trim_end_matches('}')),
        _ => None,
    });
    declared.chain(held).map(str::to_owned).collect()
}

/// The classes whose code this statement starts, by a static call, by making an instance or by inheriting.
fn called_classes<'a>(statement: &'a Statement, all: &[&'a Statement]) -> Vec<&'a str> {
    let type_of = |variable: &str| {
        let declaration = all.iter().find(|other| other.declared_names().contains(&variable) && other.has("REF TO"));
        declaration.and_then(|declaration| declaration.word_after("REF TO"))
    };
    let mut classes = Vec::from_iter(statement.word_after("INHERITING FROM"));
    for at in 0..statement.tokens.len() {
        let leads_to_call = || {
            let rest = &statement.tokens[statement.operand(at)];
            rest.iter().any(|token| token.is("(")) || (at == 2 && statement.starts_with("CALL METHOD"))
        };
        if statement.has_at(at + 1, "=>") && !statement.tokens[at].glued && leads_to_call() && !is_type(statement, at) {
            classes.extend(statement.word(at));
        } else if statement.has_at(at, "NEW #") && statement.assignment().is_some_and(|operator| operator + 1 == at) {
            classes.extend(statement.word(at - 2).and_then(type_of));
        } else if statement.has_at(at, "NEW") && statement.has_at(at + 2, "(") {
            classes.extend(statement.word(at + 1));
        }
    }
    if statement.starts_with("CREATE OBJECT") {
        let variable = statement.word(statement.operand(2).end - 1);
        classes.extend(statement.word_after("TYPE").or_else(|| type_of(variable?)));
    }
    classes
}

/// In `VALUE zif_a=>row( … )` the brackets hold a value, not a call.
fn is_type(statement: &Statement, at: usize) -> bool {
    let constructors = ["VALUE", "CONV", "CORRESPONDING", "COND", "SWITCH", "REF", "REDUCE", "FILTER", "EXACT", "NEW"];
    at > 0 && constructors.iter().any(|word| statement.has_at(at - 1, word))
}

/// `cut->store->delete( )` calls the store, not the target.
fn calls_through_attribute(statement: &Statement, code: &Outline) -> bool {
    (1..statement.tokens.len()).any(|at| {
        let is_selected = statement.has_at(at - 1, "->") || statement.has_at(at - 1, "=>");
        let is_attribute =
            statement.word(at).is_some_and(|name| code.definitions.iter().any(|class| class.attribute(name).is_some()));
        let is_own_method =
            statement.word(at + 2).is_some_and(|name| code.methods.iter().any(|method| method.name == name));
        is_selected && is_attribute && statement.has_at(at + 1, "->") && statement.has_at(at + 3, "(") && !is_own_method
    })
}
