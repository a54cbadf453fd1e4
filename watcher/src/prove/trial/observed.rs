//! The change in behaviour, read from the test. An assertion that passed says what the code really gave.

use abap::semantics::{Place, Program};
use abap::syntax::{Call, Callee, Expr, ExprKind, Kind, Slot};
use abap::{Include, Object, ObjectKind, ObjectName, Source, Sources};
use cases::Observed;
use cases::text::shorten;

use super::{Task, proof};

const LONGEST_INPUT: usize = 1500;
const LONGEST_RESULT: usize = 400;

/// `has_passed` says whether the test has run on the fixed code.
pub(super) fn observed(test: &str, task: &Task, has_passed: bool) -> Option<Observed> {
    let home = Object { kind: ObjectKind::Program, name: ObjectName::new("TEST").ok()? };
    let program = Program::of(&home, &Sources::from_iter([(Include::Main, Source::new(test))]));
    let class = program.classes_in(&home).into_iter().find(|class| class.name() == task.test_class)?;
    let first = class.methods().into_iter().find(|method| method.signature().is_test)?;
    let methods = ["SETUP", first.name()].into_iter().filter_map(|name| class.implementation(name));
    let body: Vec<Place> = methods.flat_map(|method| method.body()).collect();

    let whole = |place: Place| place.text() + ".";
    let (mut input, mut results) = (Vec::new(), Vec::new());
    for (at, &place) in body.iter().enumerate() {
        let Some((assertion, call)) = assertion(place) else {
            let is_bare = place.declaration().is_some_and(|declaration| declaration.value.is_none());
            if !is_bare && !matches!(place.kind, Kind::Try | Kind::Catch | Kind::EndTry) {
                input.push(whole(place));
            }
            continue;
        };
        if assertion == "FAIL" {
            let handler = body[at..].iter().find(|later| later.kind == Kind::Catch);
            let exception = handler.and_then(|handler| handler.statement().get(Slot::Class)?.name());
            results.extend(exception.map(|exception| format!("it raises {exception}")));
            continue;
        }
        let actual = ["ACT", "NUMBER", "TABLE"].into_iter().find_map(|name| call.argument(name));
        let actual = actual.or(call.arguments.iter().find(|argument| argument.name.is_none()).map(|it| &it.value));
        let written = |expr: &Expr| Vec::from_iter(place.text_of(expr).lines().map(str::trim)).join(" ");
        let is_call = actual.and_then(Expr::call).is_some_and(|call| !call.is_builtin());
        let subject = if is_call { "the result".to_owned() } else { actual.map_or("sy-subrc".into(), written) };
        input.extend(actual.filter(|_| is_call).map(written));
        let mut expected = call.argument("EXP").map(written);
        if let Some((setter, value)) = call.argument("EXP").and_then(|name| plain_value(name.name()?, &body[..at])) {
            input.retain(|line| *line != whole(setter));
            expected = Some(value);
        }
        results.push(match (assertion, expected) {
            ("ASSERT_EQUALS", Some(expected)) => format!("{subject} is {expected}"),
            (_, None) => {
                format!("{subject} is {}", assertion.trim_start_matches("ASSERT_").replace('_', " ").to_lowercase())
            }
            (_, Some(expected)) => format!("{subject} passes {assertion} with {expected}"),
        });
    }
    let results = shorten(&results.join(", and "), LONGEST_RESULT).into_owned();
    Some(Observed {
        input: shorten(&input.join("\n"), LONGEST_INPUT).into(),
        before: format!("Dumped with {}", proof::error(task)),
        after: format!("{} {results}", if has_passed { "Now" } else { "Not run yet. The test expects that" }),
    })
}

fn assertion<'p>(place: Place<'p>) -> Option<(&'p str, &'p Call)> {
    let call = place.statement().get(Slot::Call)?.call()?;
    match &call.callee {
        Callee::Static(class, method) if class == "CL_ABAP_UNIT_ASSERT" => Some((method, call)),
        _ => None,
    }
}

/// What a variable holds that is only declared and set once, and the statement that gives it that value.
fn plain_value<'p>(name: &str, before: &[Place<'p>]) -> Option<(Place<'p>, String)> {
    let is_it = |expr: &Expr| matches!(&expr.kind, ExprKind::Name(own) | ExprKind::Inline(own) if own == name);
    let uses =
        before.iter().copied().filter(|place| place.declares().contains(&name) || place.expressions().any(is_it));
    let (place, value) = match Vec::from_iter(uses)[..] {
        [only] if only.kind == Kind::Data => (only, only.statement().declaration()?.value.as_ref()),
        [.., last] if last.kind != Kind::Assign || !last.get(Slot::Target).is_some_and(is_it) => return None,
        [last] => (last, last.statement().get(Slot::Source)),
        [declaration, last] if declaration.kind == Kind::Data => (last, last.statement().get(Slot::Source)),
        _ => return None,
    };
    Some((place, value.map_or("initial".into(), |value| place.text_of(value).into())))
}

#[cfg(test)]
mod tests {
    use abap::dump::Dump;

    use super::*;

    #[test]
    fn a_test_tells_its_input_and_what_came_of_it() {
        let dump = Dump { runtime_error: Some("E".into()), ..Dump::default() };
        let task = Task { dump: abap::values::Masked::made_up(dump), test_class: "LTC".into(), changed: Vec::new() };
        for (body, input, after) in [
            (
                "cl_abap_unit_assert=>assert_equals( act = zcl=>f( n = 0 ) exp = '1.5' ).",
                "zcl=>f( n = 0 )",
                "the result is '1.5'",
            ),
            (
                "DATA r TYPE i. r = zcl=>f( 0 ). cl_abap_unit_assert=>assert_initial( r ).",
                "r = zcl=>f( 0 ).",
                "r is initial",
            ),
            (
                "DATA e LIKE r. e = 8. r = f( ). cl_abap_unit_assert=>assert_equals( act = r exp = e ).",
                "r = f( ).",
                "r is 8",
            ),
            ("DATA(e) = 8. r = f( ). cl_abap_unit_assert=>assert_equals( act = r exp = e ).", "r = f( ).", "r is 8"),
            ("DATA e TYPE i VALUE 8. cl_abap_unit_assert=>assert_equals( act = r exp = e ).", "", "r is 8"),
            ("DATA e LIKE r. cl_abap_unit_assert=>assert_equals( act = r exp = e ).", "", "r is initial"),
            (
                "DATA e LIKE r. r = f( e ). cl_abap_unit_assert=>assert_equals( act = r exp = e ).",
                "r = f( e ).",
                "r is e",
            ),
            ("TRY. zcl=>f( 0 ). cl_abap_unit_assert=>fail( ). CATCH zcx_a. ENDTRY.", "zcl=>f( 0 ).", "it raises ZCX_A"),
        ] {
            let test = format!(
                "CLASS ltc DEFINITION FOR TESTING. PRIVATE SECTION. METHODS run FOR TESTING. ENDCLASS.
                 CLASS ltc IMPLEMENTATION. METHOD run. {body} ENDMETHOD. ENDCLASS."
            );
            let expected =
                Observed { input: input.into(), before: "Dumped with E".into(), after: format!("Now {after}") };
            assert_eq!(observed(&test, &task, true), Some(expected));
            assert!(observed(&test, &task, false).unwrap().after.starts_with("Not run yet"));
        }
    }
}
