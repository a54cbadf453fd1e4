//! A new test must assert something about what the code did.

use std::collections::HashSet;

use abap::semantics::{Class, Place, VariableKind, is_harmless};
use abap::syntax::{Call, Callee, Expr, ExprKind, Kind};

/// `classes` are all that the test defines.
pub(super) fn asserts_a_result(test: Class, classes: &[Class]) -> bool {
    let all: Vec<Place> =
        classes.iter().flat_map(|class| class.procedures()).flat_map(|method| method.body()).collect();
    let mut results = ResultVariables::default();
    loop {
        let known = results.0.len();
        all.iter().for_each(|place| results.follow(*place));
        if results.0.len() == known {
            break;
        }
    }
    test.procedures().into_iter().flat_map(|method| method.body()).any(|place| results.is_asserted(place))
}

/// The test's variables that hold what the code gave.
#[derive(Default)]
struct ResultVariables<'p>(HashSet<&'p str>);

impl<'p> ResultVariables<'p> {
    fn follow(&mut self, place: Place<'p>) {
        let statement = place.statement();
        let read = statement.operands.iter().filter(|operand| operand.usage != abap::syntax::Usage::Write);
        if read.into_iter().any(|operand| self.is_in(place, &operand.expr)) {
            self.0.extend(statement.writes().into_iter().filter_map(|(target, _)| target.root()));
            let calls = statement.calls();
            self.0.extend(calls.iter().any(|call| call.exceptions().next().is_some()).then_some("SY"));
            // A subroutine can write to any of its arguments.
            let to_forms = calls.iter().filter(|call| matches!(call.callee, Callee::Form { .. }));
            self.0.extend(to_forms.flat_map(|call| &call.arguments).filter_map(|argument| argument.value.root()));
        }
    }

    /// Whether the expression calls the code, reads an object or the program's data, or reads a result.
    fn is_in(&self, place: Place, expr: &Expr) -> bool {
        let is_kept_by_code = |part| {
            place
                .variable(part)
                .is_some_and(|it| matches!(it.kind(), VariableKind::Global | VariableKind::StaticAttribute))
        };
        expr.walk().any(|part| match &part.kind {
            ExprKind::Call(call) => calls_code(call),
            ExprKind::Attribute(object, _) => object.name() != Some("ME"),
            ExprKind::Name(name) => self.0.contains(name.as_str()) || is_kept_by_code(part),
            ExprKind::Static(..) => is_kept_by_code(part),
            _ => false,
        })
    }

    fn is_asserted(&self, place: Place) -> bool {
        let conditions = place.conditions();
        let always_runs = conditions.iter().all(|head| matches!(head.kind, Kind::Try | Kind::Catch));
        let Some(call) = place.statement().calls().into_iter().next().filter(|_| always_runs) else { return false };
        let Callee::Static(class, method) = &call.callee else { return false };
        let is_tolerable = call
            .argument("LEVEL")
            .is_some_and(|level| level.path().is_none_or(|path| path.ends_with("TOLERABLE") || path.ends_with("LOW")));
        if class != "CL_ABAP_UNIT_ASSERT" || is_tolerable {
            return false;
        }
        if method == "FAIL" {
            // The test expects an exception from a call before.
            let block = place.tree().around(place.index()).next();
            let tried = block.filter(|block| block.head_of(place.index()) == block.start()).map(|block| block.start());
            let mut before = std::iter::successors(place.previous(), |it| it.previous());
            let makes_or_calls =
                |it: Place| it.calls().iter().any(|call| calls_code(call) || matches!(call.callee, Callee::New(_)));
            return tried.is_some_and(|start| before.any(|it| it.index() > start && makes_or_calls(it)));
        }
        let unnamed = call.arguments.iter().find(|argument| argument.name.is_none()).map(|argument| &argument.value);
        let actual = ["ACT", "NUMBER", "TABLE"].into_iter().find_map(|name| call.argument(name)).or(unnamed);
        match actual {
            _ if !method.starts_with("ASSERT_") => false,
            Some(actual) => call.argument("EXP") != Some(actual) && self.is_in(place, actual),
            None => method == "ASSERT_SUBRC" && self.0.contains("SY"),
        }
    }
}

fn calls_code(call: &Call) -> bool {
    match &call.callee {
        Callee::Static(class, _) => !is_harmless(class, ""),
        Callee::New(_) => false,
        _ => !call.is_builtin(),
    }
}
