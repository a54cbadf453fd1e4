//! The change in behaviour, read from the test. An assertion that passed says what the code really gave.

use abap::{Outline, Sources, Statement};
use cases::Observed;
use cases::text::shorten;

use super::{Task, proof, with_test};

const LONGEST_INPUT: usize = 1500;
const LONGEST_RESULT: usize = 400;

/// `has_passed` says whether the test has run on the fixed code.
pub(super) fn observed(test: &str, task: &Task, has_passed: bool) -> Option<Observed> {
    let test = with_test(&Sources::default(), test);
    let (outline, source) = (Outline::of(&test), test.get(abap::Include::TestClasses).as_str());
    let first = outline.definition(&task.test_class)?.signatures().find(|method| method.is_test)?;
    let methods = ["SETUP", &first.name].into_iter().filter_map(|name| outline.method(&task.test_class, name));
    let body: Vec<&Statement> = methods.flat_map(|method| &method.body).collect();

    let whole = |statement: &Statement| statement.written(0..statement.tokens.len(), source) + ".";
    let (mut input, mut results) = (Vec::new(), Vec::new());
    for (at, statement) in body.iter().enumerate() {
        let written = |parameter| statement.argument(parameter).map(|tokens| statement.written(tokens, source));
        let Some(assertion) = statement.word_after("CL_ABAP_UNIT_ASSERT =>") else {
            let is_bare = statement.starts_with_any(&["DATA", "FIELD-SYMBOLS"]) && !statement.has("VALUE");
            if !is_bare && !statement.starts_with_any(&["TRY", "CATCH", "ENDTRY"]) {
                input.push(whole(statement));
            }
            continue;
        };
        if assertion == "FAIL" {
            let handler = body[at..].iter().find(|later| later.starts_with("CATCH"));
            results
                .extend(handler.and_then(|handler| handler.word(1)).map(|exception| format!("it raises {exception}")));
            continue;
        }
        let start = statement.after("(")?;
        let actual = ["ACT", "NUMBER", "TABLE"].into_iter().find_map(written);
        let actual = actual.unwrap_or_else(|| statement.written(start..statement.tokens.len() - 1, source));
        let is_call = actual.ends_with(')') && (actual.contains("=>") || actual.contains("->"));
        let subject = if is_call { "the result".to_owned() } else { actual.clone() };
        input.extend(is_call.then_some(actual));
        let mut expected = written("EXP");
        if let Some((setter, value)) = expected.as_ref().and_then(|name| plain_value(name, &body[..at], source)) {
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

/// What a variable holds that is only declared and set once, and the statement that gives it that value.
fn plain_value<'a>(variable: &str, before: &[&'a Statement], source: &str) -> Option<(&'a Statement, String)> {
    let name = variable.to_uppercase();
    let uses = Vec::from_iter(before.iter().copied().filter(|statement| statement.mentions(&name)));
    let (&last, earlier) = uses.split_last()?;
    let declares = |statement: &Statement| statement.declared_names() == [name.as_str()];
    let start = match (earlier, last.assignment()) {
        ([], Some(operator)) if declares(last) => Some(operator + 1),
        ([], None) if declares(last) && last.starts_with("DATA") => last.after("VALUE"),
        ([declaration], Some(1)) if declares(declaration) && last.tokens[0].is(&name) => Some(2),
        _ => return None,
    };
    Some((last, start.map_or("initial".into(), |start| last.written(start..last.tokens.len(), source))))
}

#[cfg(test)]
mod tests {
    use abap::dump::Dump;

    use super::*;

    #[test]
    fn a_test_tells_its_input_and_what_came_of_it() {
        let dump = Dump { runtime_error: Some("E".into()), ..Dump::default() };
        let task = Task { dump, test_class: "LTC".into(), changed: Vec::new() };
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
