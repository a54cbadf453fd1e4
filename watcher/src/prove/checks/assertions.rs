//! A new test must assert something about what the target did.

use std::collections::BTreeSet;
use std::ops::Range;

use abap::{Blocks, Object, Outline, Statement};

use super::Screening;
use super::additions::written_by;
use super::effects::called_procedure;

pub(super) fn check(test: &Outline, class: &str, target: &Object, code: &Outline, screening: &mut Screening) {
    let flow = Flow::of(test, target, code);
    let asserts = |body: &[Statement]| (0..body.len()).any(|at| flow.is_asserted(body, at));
    if !test.methods.iter().any(|method| method.class == class && asserts(&method.body)) {
        screening.refuse(format!(
            "the test asserts nothing about a result of {target}. Compare one with CL_ABAP_UNIT_ASSERT, outside any IF"
        ));
    }
}

/// Where the target's results go.
struct Flow<'a> {
    /// The target's classes, and the variables that hold an instance of one.
    handles: BTreeSet<&'a str>,
    /// Variables that hold a result, and doubles, which may have recorded one.
    results: BTreeSet<&'a str>,
}

impl<'a> Flow<'a> {
    fn of(test: &'a Outline, target: &'a Object, code: &'a Outline) -> Self {
        let classes = code.definitions.iter().map(|class| class.name.as_str()).chain([target.name.as_str()]);
        let mut flow = Self { handles: classes.collect(), results: BTreeSet::new() };
        let members = test.definitions.iter().flat_map(|class| &class.members).map(|(_, member)| member);
        let statements: Vec<&Statement> = members.chain(test.methods.iter().flat_map(|method| &method.body)).collect();
        loop {
            let known = flow.handles.len() + flow.results.len();
            statements.iter().for_each(|statement| flow.follow(statement, test));
            if flow.handles.len() + flow.results.len() == known {
                return flow;
            }
        }
    }

    fn follow(&mut self, statement: &'a Statement, test: &Outline) {
        let made = statement.word_after("REF TO").or(statement.word_after("NEW")).or(statement.word_after("TYPE"));
        let mut variables = written_by(statement).chain(statement.declared_names());
        if self.has_result(statement, 0..statement.tokens.len())
            && !statement.starts_with_any(&["DATA", "FIELD-SYMBOLS", "TYPES"])
        {
            // A factory method's result is an instance again, and what is called on a result is a result too.
            self.results.extend(written_by(statement));
            self.results.extend(statement.has("EXCEPTIONS").then_some("SY"));
        } else if made.is_some_and(|class| self.handles.contains(class))
            && (statement.has("REF TO") || statement.has("NEW"))
        {
            self.handles.extend(variables.next());
        } else if made.is_some_and(|class| test.definition(class).is_some()) {
            self.results.extend(variables.next());
        }
    }

    /// Whether these tokens call the target or read from it, or read what it gave.
    fn has_result(&self, statement: &Statement, tokens: Range<usize>) -> bool {
        // A test may call no function module or subroutine but the target's.
        called_procedure(statement).is_some()
            || tokens.into_iter().any(|at| {
                let Some(name) = statement.tokens[at].root() else { return false };
                let is_parameter_name = at > 0 && statement.has_at(at + 1, "=");
                let is_type =
                    at > 0 && ["TYPE", "VALUE", "CONV", "OF"].iter().any(|word| statement.has_at(at - 1, word));
                let selects =
                    statement.tokens[statement.operand(at)].iter().any(|token| token.is("->") || token.is("=>"));
                !is_parameter_name
                    && ((self.handles.contains(name) && selects && !is_type) || self.results.contains(name))
            })
    }

    fn is_asserted(&self, body: &[Statement], at: usize) -> bool {
        let statement = &body[at];
        let blocks = Blocks::of(body);
        let conditions = blocks.conditions(at);
        let always_runs = conditions.iter().all(|&head| body[head].starts_with_any(&["TRY", "CATCH"]));
        let Some(name) = statement.after("CL_ABAP_UNIT_ASSERT =>").filter(|_| always_runs) else { return false };
        if statement.has("TOLERABLE") {
            return false;
        }
        if statement.has_at(name, "FAIL") {
            // The test expects an exception from the call before.
            let calls_target = |start: usize| body[start..at].iter().any(|s| self.has_result(s, 0..s.tokens.len()));
            return conditions.last().is_some_and(|&head| body[head].starts_with("TRY") && calls_target(head));
        }
        let actual = statement.argument("ACT").or(statement.argument("NUMBER")).or(statement.argument("TABLE"));
        let actual = actual.unwrap_or(name + 1..statement.tokens.len());
        let is_compared_to_itself = statement
            .argument("EXP")
            .is_some_and(|expected| statement.normal_of(expected) == statement.normal_of(actual.clone()));
        statement.word(name).is_some_and(|name| name.starts_with("ASSERT_"))
            && !is_compared_to_itself
            && self.has_result(statement, actual)
    }
}
