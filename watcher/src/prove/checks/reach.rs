//! Which of the target's effects some statements can reach.
//!
//! Calls are followed by name alone, so this may find too much but not too little. It stops at the target's border.

use std::collections::BTreeSet;

use abap::{Method, Outline, Statement};

use super::effects::{Effect, called_procedure, effect_of};
use super::quote;

/// The first effect that a test reaches, in words. Making an instance or loading the class runs its constructors.
pub(super) fn effect_of_test(test: &Outline, target: &Outline) -> Option<String> {
    let runs_unasked = |method: &Method| method.name.ends_with("CONSTRUCTOR") || method.name == "LOAD-OF-PROGRAM";
    let constructors = target.methods.iter().filter(|method| runs_unasked(method) && !is_test_code(method, target));
    let starts = test.methods.iter().chain(constructors).flat_map(statements_of);
    let is_outward =
        |statement: &&Statement| effect_in(statement, target).is_some_and(|effect| effect != Effect::DynamicCall);
    let reached = reached(starts, target, true);
    let unread = || reached.iter().find(|statement| leaves_include(statement, target));
    let effect = reached.iter().copied().find(is_outward).map(|statement| describe(statement, target));
    effect.or_else(|| unread().map(|statement| format!("code in another include, {}", quote(statement))))
}

/// Whether it runs code of the target's own program that is not in the target's text, and so cannot be screened.
fn leaves_include(statement: &Statement, target: &Outline) -> bool {
    let is_elsewhere =
        |(name, program): (String, Option<&str>)| program.is_none() && target.method("", &name).is_none();
    (statement.starts_with("PERFORM") && called_procedure(statement).is_some_and(is_elsewhere))
        || (statement.starts_with("INCLUDE") && !statement.has_at(1, "TYPE") && !statement.has_at(1, "STRUCTURE"))
}

/// Each effect in the methods and macros that these statements call, in words.
pub(super) fn effects_from<'a>(
    starts: impl IntoIterator<Item = &'a Statement>,
    target: &'a Outline,
) -> BTreeSet<String> {
    let starts: Vec<&Statement> = starts.into_iter().collect();
    let called = reached(starts.iter().copied(), target, false).into_iter().skip(starts.len());
    called
        .filter(|statement| effect_in(statement, target).is_some())
        .map(|statement| describe(statement, target))
        .collect()
}

/// The effect of a statement in existing code, whose declarations tell an internal table from a database table.
pub(super) fn effect_in(statement: &Statement, target: &Outline) -> Option<Effect> {
    effect_of(statement, |name| {
        let members = target.definitions.iter().flat_map(|definition| &definition.members).map(|(_, member)| member);
        let mut statements = members.chain(&target.loose).chain(target.methods.iter().flat_map(|method| &method.body));
        let signatures = target.definitions.iter().flat_map(|class| class.signatures());
        let is_parameter = signatures
            .chain(target.methods.iter().filter_map(Method::own_signature))
            .any(|method| method.parameter(name).is_some_and(|parameter| parameter.typing != format!("TYPE {name}")));
        // `DATA ztab TYPE ztab` declares a work area for the database table.
        is_parameter || statements.any(|s| s.declared_names().contains(&name) && s.word_after("TYPE") != Some(name))
    })
}

/// The statements themselves, then all that they call. `through_dynamic_calls` lets such a call lead to any method.
fn reached<'a>(
    starts: impl Iterator<Item = &'a Statement>,
    target: &'a Outline,
    through_dynamic_calls: bool,
) -> Vec<&'a Statement> {
    let mut reached: Vec<&Statement> = starts.collect();
    let mut methods: Vec<&Method> = target.methods.iter().filter(|method| !is_test_code(method, target)).collect();
    let mut macros: Vec<_> = target.macros.iter().collect();
    let mut next = 0;
    while let Some(&statement) = reached.get(next) {
        let is_dynamic =
            statement.starts_with("CALL METHOD") && effect_of(statement, |_| true) == Some(Effect::DynamicCall);
        let calls_any = through_dynamic_calls && (is_dynamic || statement.starts_with("RAISE EVENT"));
        let names: Vec<&str> = statement
            .tokens
            .iter()
            .filter_map(|token| token.word())
            .flat_map(|name| with_aliased(name, target))
            .collect();
        let function = called_procedure(statement).map(|(name, _)| name);
        let is_called = |method: &mut &Method| {
            calls_any || names.contains(&own_name(&method.name)) || function.as_ref() == Some(&method.name)
        };
        reached.extend(methods.extract_if(.., is_called).flat_map(statements_of));
        reached.extend(macros.extract_if(.., |(name, _)| statement.tokens[0].is(name)).flat_map(|(_, body)| body));
        next += 1;
    }
    reached
}

/// The name without its interface, and the names that it is an alias for.
fn with_aliased<'a>(name: &'a str, target: &'a Outline) -> impl Iterator<Item = &'a str> {
    let members = target.definitions.iter().flat_map(|definition| &definition.members);
    let aliases = members.filter(move |(_, member)| member.has_at(0, "ALIASES") && member.word(1) == Some(name));
    aliases.filter_map(|(_, alias)| alias.word_after("FOR")).chain([name]).map(own_name)
}

fn own_name(method: &str) -> &str {
    method.rsplit('~').next().unwrap_or(method)
}

fn statements_of(method: &Method) -> impl Iterator<Item = &Statement> {
    [&method.header].into_iter().chain(&method.body)
}

/// A new test cannot call the classes that hold other tests. It can call their doubles.
fn is_test_code(method: &Method, target: &Outline) -> bool {
    target.definition(&method.class).is_some_and(|class| class.signatures().any(|method| method.is_test))
}

fn describe(statement: &Statement, target: &Outline) -> String {
    effect_in(statement, target).map(|effect| format!("{effect}, {}", quote(statement))).unwrap_or_default()
}
